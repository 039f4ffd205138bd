/* Reading one JSON value as the type of its field, as leniently as is unambiguous. */
#pragma once

#include "bml/json/fields/field.h"

struct Value {
    Reader reader;
    const Field *field;
    const cJSON *json;
    const Path *path;
};

/* Fills `out`, whose C type follows from the field's. Returns false after reporting why not. */
bool value_read(Value value, void *out);

/* Reports that the value is not `expected` ("a number"), and returns false. */
bool value_refuse(Value value, const char *expected);

/* ---- Pieces for other readers ---- */

enum { MAX_NUMBER_BYTES = 64 };

/* A finite number, or a string that holds one. These report nothing. */
bool json_as_number(const cJSON *json, double *number);
bool json_as_whole(const cJSON *json, double minimum, double maximum, int *whole);

/* A string's own text, or a whole number's digits written into `buffer`; NULL for the rest. */
const char *json_as_text(const cJSON *json, char buffer[MAX_NUMBER_BYTES]);

Value value_element(Value array, const cJSON *element, const Path *path);

/* These read as that type, whatever the field's own, with the field's words, form or range. */
bool value_read_word(Value value, void *out);
bool value_read_sync(Value value, void *out);
bool value_read_position(Value value, void *out);
bool value_read_object(Value value, void *out);
bool value_read_floats(Value value, float *floats, int count, const char *expected);
