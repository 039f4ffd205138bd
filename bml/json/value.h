/* Reading one JSON value as the type of its field, as leniently as is unambiguous. */
#pragma once

#include "bml/json/field.h"

typedef struct {
    Reader reader;
    const Field *field;
    const cJSON *json;
    const Path *path;
} Value;

/* Fills `out`, whose C type follows from the field's. Returns false after reporting why not. */
bool value_read(Value value, void *out);

/* Reports that the value is not `expected` ("a number"), and returns false. */
bool value_refuse(Value value, const char *expected);
