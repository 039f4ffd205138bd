/* Times and keys of the JSON behaviours that a sign becomes. */
#pragma once

#include "base/vocabulary.h"

#include <cJSON.h>
#include <math.h>

/* Seconds from the start of the sentence. */
typedef struct {
    double start, end;
} Interval;

static inline double interval_seconds(Interval time) {
    return time.end - time.start;
}

/* Adds a number, to four decimals. Adding zero turns -0 into 0. */
static inline void add_rounded(cJSON *behaviour, const char *key, double number) {
    cJSON_AddNumberToObject(behaviour, key, round(number * 1e4) / 1e4 + 0.0);
}

/* Takes `item`, and replaces any value that the key has. */
static inline void set_item(cJSON *behaviour, const char *key, cJSON *item) {
    cJSON_DeleteItemFromObjectCaseSensitive(behaviour, key);
    cJSON_AddItemToObject(behaviour, key, item);
}

/* Does nothing if `text` is empty. */
static inline void set_text(cJSON *behaviour, const char *key, const char *text) {
    if (*text) {
        set_item(behaviour, key, cJSON_CreateString(text));
    }
}

/* Does nothing if `value` is the vocabulary's _NONE. */
static inline void set_word(cJSON *behaviour, const char *key, const Vocabulary *words, int value) {
    set_text(behaviour, key, value ? vocabulary_name(words, value) : "");
}
