/* Reads written text, which may be Markdown, as a person would read it aloud: the next sentence or
 * clause of it, as plain words that any synthesizer can say. It keeps nothing between calls. */
#pragma once

#include "base/memory.h"
#include "libbml.h"

/* A speech's text, as far as it is known. Offsets are in bytes. Written word i is the text from
 * ends[i - 1], or for the first from `start`, to ends[i]. So it includes the space and the symbols
 * before it, and it is complete. */
typedef struct {
    const char *text; /* UTF-8, from the speech's beginning; it may go on past the last word */
    size_t start;     /* what is before this has been read already */
    const size_t *ends;
    size_t word_count; /* at least 1 */
    bool is_last;      /* no more text will follow */
    bool is_urgent;    /* the voice has nothing else to say, so a clause will do */
    const char *lang;  /* a BCP 47 tag */
} WrittenText;

typedef struct {
    char *text;     /* it has no space inside, and has the punctuation that a voice should hear */
    size_t written; /* the index of the written word that it is, or is a part of; never falls */
    bool is_joined; /* no space comes before it, in a script that has none */
} SpokenWord;

/* It owns its strings. */
typedef struct {
    size_t taken;            /* how many written words it covers; 0 if more text must come first */
    ARRAY(SpokenWord) words; /* none for a written word that is not spoken */
    BmlTime pause;           /* the silence that a person would leave after it */
    ARRAY(char *) warnings;  /* of what it covers and cannot be spoken */
} Reading;

/* The next part to synthesize. It takes at least one word if the text is last, or is long. */
Reading reading_next(const WrittenText *written);

/* All the written words at once, as a transcript is read. */
Reading reading_all(const WrittenText *written);

void reading_clear(Reading *reading);
