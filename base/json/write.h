/* A struct to JSON, by its field table. */
#pragma once

#include "base/json/field.h"

/* The inverse of form_read: adds to `object` each field whose member of `in` is not its default. It
 * leaves out text, times, arrays of numbers, objects, and custom fields that have no `write`. */
void form_write(const Form *form, const void *in, cJSON *object);
