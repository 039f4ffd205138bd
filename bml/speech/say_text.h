/* The text of a `say`, as far as it has arrived: its words, and the marks between them. It may be
 * cut anywhere, and gives the same words. */
#pragma once

#include "base/report.h"

/* Room for the punctuation and emoji that stand alone beside a word. */
typedef char Symbols[15];

/* Offsets are bytes of the text. */
typedef struct {
    size_t start, length; /* with any punctuation that touches it */
    size_t end;           /* after any symbols that are read out with it, as in "5 €" */
    Symbols symbols;      /* between it and the next word, as far as they fit */
} SayWord;

typedef struct {
    char *id;
    size_t word; /* the index of the word that follows it */
} SayTextMark;

/* A zeroed one is empty. */
typedef struct {
    ARRAY(char) text; /* as it was written, without its marks; a NUL follows it */
    char *unfinished; /* what follows that, and may be the beginning of a word or a tag; or NULL */
    ARRAY(SayWord) words;
    ARRAY(SayTextMark) marks;
    Symbols opening;   /* before the first word */
    size_t last_break; /* the offset after the last thing that may end a clause, or 0 */
    bool is_closed;    /* its end was said to be that of a word */
    bool follows_mark, is_in_code;
} SayText;

/* How much text a stream may bring in all. */
enum { MAX_STREAMED_TEXT_BYTES = 1 << 20 };

/* Adds UTF-8 text with `<sync id="…"/>` marks. With `is_closed`, its end is the end of a word. It
 * stops once it has added more than `most` words and marks. Warnings go under `path`. */
void say_text_add(SayText *say_text, const char *text, bool is_closed, size_t most, Report *report,
                  const Path *path);
void say_text_clear(SayText *say_text);
size_t say_text_bytes(const SayText *say_text);

/* Whether the unfinished word ends a clause. */
typedef enum {
    ENDING_OTHER,
    ENDING_POSSIBLE, /* as "3." does, unless "14" follows */
    ENDING_LIKELY,   /* as "example." does, unless "org" follows */
} TextEnding;

TextEnding say_text_ending(const SayText *say_text);

/* The caller frees it. */
char *say_text_word(const SayText *say_text, size_t index);
