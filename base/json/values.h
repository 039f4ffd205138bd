/* The C types that optional fields fill. Each is zero when its key is absent. */
#pragma once

#include "base/memory.h"
#include "libbml.h"

typedef struct {
    bool given;
    float value;
} Optional;

typedef struct {
    bool given;
    float values[2];
} Pair;

typedef ARRAY(float) Numbers;

typedef struct {
    const char *key; /* as spelled in the JSON; NULL if it is absent */
    BmlTime time;
    const char *reference; /* names another time in place of `time`, or is NULL */
} TimeValue;
