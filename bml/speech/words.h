/* Written words: where they begin and end, a rough guess at their phones from their spelling, and
 * the text of a `say`. */
#pragma once

#include "base/report.h"
#include "bml/speech/phonemes.h"

enum { MAX_WORD_BYTES = 200 };

typedef enum {
    CHAR_SPACE,
    CHAR_PUNCTUATION,
    CHAR_LETTER,    /* or a digit, or an accent */
    CHAR_IDEOGRAPH, /* of a script that has no spaces, so each counts as a word */
} CharClass;

CharClass char_class(uint32_t character);

/* Whether `text` has anything but space and punctuation. */
bool text_has_word(const char *text);

/* The word without the punctuation round it, and with ASCII in lower case. The caller frees it. */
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

/* ---- The text of a `say`, split into words and sentences, with the marks between its words ----
 */

typedef struct {
    char *id;
    size_t word; /* the index of the word that follows it */
} SayTextMark;

/* It owns its strings. A zeroed one is empty. */
typedef struct {
    ARRAY(char *) words;         /* as written, with their punctuation */
    ARRAY(size_t) sentence_ends; /* word counts. A long sentence is split at its clauses */
    ARRAY(SayTextMark) marks;
    char opening[16]; /* punctuation and emoji before the first word, as far as they fit */
} SayText;

/* Reads UTF-8 text with `<sync id="…"/>` marks. Returns NULL, or why the text cannot be said.
 * Warnings are reported under `path`. Clear the result either way. */
const char *say_text_read(const char *text, SayText *say_text, Report *report, const Path *path);
void say_text_clear(SayText *say_text);
size_t say_text_bytes(const SayText *say_text);

/* How many bytes of a word are spoken: up to 120 letters, or 20 digits. Spelling out a hash would
 * occupy the shared synthesizer for seconds. */
size_t say_text_spoken_bytes(const char *word);
