/* What can be told of speech from its writing: where words are, and roughly how they look. */
#pragma once

#include "bml/speech/phonemes.h"

enum { MAX_WORD_BYTES = 200 };

typedef enum {
    SIGN_SPACE,
    SIGN_PUNCTUATION,
    SIGN_LETTER,    /* or a digit, or an accent */
    SIGN_IDEOGRAPH, /* of a script that has no spaces, so each counts as a word */
} SignKind;

SignKind writing_kind(uint32_t character);

/* Whether `text` has anything but space and punctuation. */
bool writing_has_word(const char *text);

/* The small ASCII letter that a Latin one is built on, or 0 for any other character. */
char writing_base_letter(uint32_t character);

/* A word without the punctuation round it, in small letters. The caller frees it. */
char *writing_name_word(const char *word);

/* Whether a speaker would be likely to stress a word that has that name and lasts that long. */
bool writing_suggests_stress(const char *name, BmlTime duration);

typedef struct {
    uint32_t character;
    BmlTime start, end;
} Letter;

/* Fills one phone for each sound of a word, at its letters' times, and returns how many that is: at
 * most `count`, which is at most MAX_WORD_BYTES. The rules are English where languages differ.
 * Letters that are not Latin get VISEME_HEARD. */
size_t writing_sound_out(const Letter *letters, size_t count, Phone *phones);

/* The same for a word of which only the whole is timed. */
size_t writing_sound_out_word(const char *word, BmlTime start, BmlTime end, Phone *phones);

/* How long it would take to say at an ordinary pace. */
BmlTime writing_usual_duration(const char *word);
