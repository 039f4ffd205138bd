/* The sync points of a speech: its words, and the marks between them. */
#pragma once

#include "base/memory.h"
#include "libbml.h"

typedef struct {
    char *name;         /* as progress reports it: a mark's id, or "there", "there#2"... */
    char *key;          /* its name without the "#2" */
    char *text;         /* a word as it was written; NULL for a mark */
    BmlTime time;       /* on the voice's clock; BML_NEVER until it is known */
    BmlTime start, end; /* of a word, once its time is known. `time` is later if that came late */
    size_t word;        /* a word's index; for a mark in a text, the next word's */
    size_t order;       /* its place among all the words and marks, as they were added */
    size_t occurrence;  /* which occurrence of the word this is, from 1; 0 for a mark */
    size_t count;       /* in a word's first occurrence: how many there are */

    /* In a script without spaces, where each letter was timed: their places in its voice's list. */
    size_t first_letter;
    uint8_t letter_count;

    bool is_joined; /* no space comes before the word */
    bool is_stressed;
    char symbols[15]; /* punctuation and emoji beside a word that are not in its text */
} Mark;

typedef ARRAY(Mark *) MarkList;

/* Zeroed, it is empty. */
typedef struct {
    MarkList words, marks;
    void *by_key; /* a tree of <search.h> */
    size_t bytes; /* about how much memory it owns */
} Marks;

void marks_clear(Marks *marks);

static inline size_t marks_count(const Marks *marks) {
    return marks->words.count + marks->marks.count;
}

/* These two copy the text, and leave the time unknown. `marks` owns the result. */
Mark *marks_add_word(Marks *marks, const char *text);

/* NULL if the id is taken, as "start" and "end" always are. */
Mark *marks_add_mark(Marks *marks, const char *id);

/* Finds a mark by its id, or else a word: in any letter case, its second occurrence as "word#2", or
 * the third word as "#3". NULL if there is none. */
const Mark *marks_find(const Marks *marks, const char *name);
