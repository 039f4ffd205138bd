/* The text of a `say`, split into words and sentences, with the marks between its words. */
#pragma once

#include "base/report.h"

typedef struct {
    char *id;
    size_t word; /* the index of the word that follows it */
} SayTextMark;

/* It owns its strings. A zeroed one is empty. */
typedef struct {
    ARRAY(char *) words;         /* as written, with their punctuation */
    ARRAY(size_t) sentence_ends; /* word counts. A long sentence is split at its clauses */
    ARRAY(SayTextMark) marks;
} SayText;

/* Reads UTF-8 text with `<sync id="…"/>` marks. Returns NULL, or why the text cannot be said.
 * Warnings are reported under `path`. Clear the result either way. */
const char *say_text_read(const char *text, SayText *say_text, Report *report, const Path *path);
void say_text_clear(SayText *say_text);
size_t say_text_bytes(const SayText *say_text);

/* How many bytes of a word are spoken: up to 120 letters, or 20 digits. Spelling out a hash would
 * occupy the shared synthesizer for seconds. */
size_t say_text_spoken_bytes(const char *word);
