/* Written words: where they begin and end, and a rough guess at their phones from their spelling.
 */
#pragma once

#include "bml/speech/phonemes.h"

enum { MAX_WORD_BYTES = 200 };

typedef enum {
    CHAR_SPACE,
    CHAR_PUNCTUATION,
    CHAR_LETTER,    /* or a digit, or an accent */
    CHAR_IDEOGRAPH, /* of Chinese or Japanese; each counts as a word */
} CharClass;

CharClass char_class(uint32_t character);

/* Whether it is a letter of a script that puts no spaces between words, such as Chinese or Thai. */
bool char_is_unspaced(uint32_t character);

/* Whether any of its characters is. */
bool text_is_unspaced(const char *text);

/* Whether `text` has anything but space and punctuation. */
bool text_has_word(const char *text);

/* The word without the punctuation round it or the address of its Markdown link, and with ASCII in
 * lower case. The caller frees it. */
char *word_key(const char *word);

/* Whether a word with that key and duration is likely to be stressed. */
bool word_seems_stressed(const char *key, BmlTime duration);

typedef struct {
    uint32_t character;
    BmlTime start, end;
} Letter;

/* Fills in a word's phones at its letters' times, and returns how many: at most `count`, which is
 * at most MAX_WORD_BYTES. The spelling rules are English. Letters that are not Latin get
 * VISEME_FROM_AUDIO. */
size_t letters_to_phones(const Letter *letters, size_t count, Phone *phones);

/* The same for a word whose letters are not timed. `phones` must have room for MAX_WORD_BYTES. */
size_t word_to_phones(const char *word, BmlTime start, BmlTime end, Phone *phones);

/* How long the word takes to say at an ordinary pace. */
BmlTime word_usual_duration(const char *word);
