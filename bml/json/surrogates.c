#include "bml/json/surrogates.h"

#include <string.h>

enum { ESCAPE_BYTES = sizeof "\\uD800" - 1 };

/* The code unit of the escape at `at`, or 0. */
static uint16_t escape_at(BmlBytes json, size_t at) {
    char digits[sizeof "D800"] = "";
    if (at + ESCAPE_BYTES >= json.length || json.data[at + 1] != 'u') {
        return 0;
    }
    memcpy(digits, json.data + at + 2, sizeof digits - 1);
    return (uint16_t)strtoul(digits, NULL, 16);
}

BmlBytes surrogates_remove(BmlBytes json, CutPair *halves) {
    char *copy = memory_allocate(json.length + 1);
    size_t length = 0;
    for (size_t at = 0; at < json.length; at++) {
        uint16_t unit = json.data[at] == '\\' ? escape_at(json, at) : 0;
        bool is_first =
            unit >= FIRST_HALF && unit < SECOND_HALF && json.data[at + ESCAPE_BYTES] == '"';
        bool is_second =
            unit >= SECOND_HALF && unit < PAST_HALVES && at > 0 && json.data[at - 1] == '"';
        if (is_first || is_second) {
            *(is_first ? &halves->trailing : &halves->leading) = unit;
            at += ESCAPE_BYTES - 1;
            continue;
        }
        if (json.data[at] == '\\' && at + 1 < json.length) {
            copy[length++] = json.data[at++];
        }
        copy[length++] = json.data[at];
    }
    if (length == json.length) {
        free(copy);
        return (BmlBytes){0};
    }
    return (BmlBytes){copy, length};
}
