/* The points that an utterance offers: its words, and the marks that were put between them. */
#pragma once

#include "base/memory.h"
#include "libbml.h"

typedef struct {
    char *name;        /* as progress reports it: a mark's id, or "there", "there#2"... */
    char *key;         /* what it is found by: its name without a number */
    char *text;        /* a word as it was written; NULL for a mark */
    BmlTime time;      /* in the utterance; BML_NEVER until that is known */
    size_t word;       /* its index, or for a mark in a text that of the word after it */
    size_t order;      /* in which they were added */
    size_t occurrence; /* of a word, from 1; 0 for a mark */
    size_t count;      /* in the first of a word: how often that word occurs */
    bool is_stressed;
} Mark;

typedef ARRAY(Mark *) MarkList;

/* Zeroed, it is empty. */
typedef struct {
    MarkList words, marks;
    void *by_key; /* a tree of <search.h> */
    size_t bytes;
} Marks;

void marks_clear(Marks *marks);

static inline size_t marks_count(const Marks *marks) {
    return marks->words.count + marks->marks.count;
}

/* These copy the text, and leave the time unknown. */
Mark *marks_add_word(Marks *marks, const char *text);

/* NULL if the id is taken, as "start" and "end" always are. */
Mark *marks_add_mark(Marks *marks, const char *id);

/* A mark by its id; or else a word in any letter case, its second occurrence as "word#2", or the
 * third word as "#3". NULL if there is none. */
const Mark *marks_find(const Marks *marks, const char *name);
