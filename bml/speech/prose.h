/* The text of a `say`: words, in sentences, with marks between them. */
#pragma once

#include "base/report.h"

typedef struct {
    char *id;
    size_t word; /* the index of the one that follows it */
} ProseMark;

/* It owns its strings. A zeroed one is empty. */
typedef struct {
    ARRAY(char *) words;         /* as written, each with the punctuation beside it */
    ARRAY(size_t) sentence_ends; /* counts of words. A long sentence is cut at its clauses */
    ARRAY(ProseMark) marks;
} Prose;

/* Reads UTF-8 text with `<sync id="…"/>` marks. Returns NULL, or why it cannot be said; lesser
 * faults are reported under `path`. Clear the prose either way. */
const char *prose_read(const char *text, Prose *prose, Report *report, const Path *path);
void prose_clear(Prose *prose);
size_t prose_bytes(const Prose *prose);

/* How much of a word is to be spoken: up to 120 letters, or 20 digits. A hash would keep the voice
 * from everyone else for seconds. */
size_t prose_spoken_bytes(const char *word);

/* One line: that sentence's words, with a tab between each two. The caller frees it. */
char *prose_sentence(const Prose *prose, size_t index);
