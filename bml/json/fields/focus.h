/* Reading what a gaze or a pointing is aimed at. */
#pragma once

#include "bml/json/fields/value.h"

/* A custom field that fills a Focus. */
bool focus_read(Value value, void *out);
