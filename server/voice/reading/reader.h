/* What the rules of reading share: a plain text, and the words that have been made of it.
 *
 * A rule looks at the text at `at`. If that is of its kind, it says it and returns where it ends,
 * and no part is cut inside it. If not, it says nothing and returns NULL. */
#pragma once

#include "server/voice/reading/markdown.h"

/* How good a place is to end a part, from the worst. */
typedef enum {
    BREAK_IN_SPAN, /* in a link or in code */
    BREAK_TIGHT,   /* beside a number, a symbol or an abbreviation */
    BREAK_WORD,
    BREAK_PHRASE, /* before a conjunction or a preposition */
    BREAK_CLAUSE,
    BREAK_SENTENCE,
    BREAK_LINE,
    BREAK_PARAGRAPH,
} Break;

/* A longer word is not spoken. A digit is as long as a word of several letters. */
enum { MAX_WORD_LETTERS = 120, MAX_WORD_DIGITS = 20 };

typedef struct {
    const WrittenText *written;
    const PlainText *plain;
    bool is_english;
    bool is_american; /* the month comes first, and "101" has no "and" */

    Reading reading;        /* so far; a word past the last written one has `word_count` */
    size_t early_warnings;  /* how many came before the first word */
    size_t letters;         /* spoken so far */
    Break next_break;       /* what follows the last thing that was read */
    size_t heard;           /* counts all that was said, punctuated or warned of */
    const char *heard_end;  /* where the last of that ends */
    const char *number_end; /* of the last number, amount, date or time */
    char opening[8];        /* quotes and brackets for the next word */
    size_t marks;           /* the bytes of punctuation after the last word */
} Reader;

typedef const char *Rule(Reader *reader, const char *at);

Origin reader_origin(const Reader *reader, const char *at);

/* How many written words end at or before that offset. */
size_t written_words_before(const WrittenText *written, size_t offset);

/* Says the words, which spaces part, for the text at `at`. */
void say(Reader *reader, const char *at, const char *words);

/* Says the text from `at` to `end` as one word. */
void say_as_written(Reader *reader, const char *at, const char *end);

/* Adds punctuation to the last word, if there is one. */
void punctuate(Reader *reader, const char *marks);

/* Adds a warning, which it then owns. Past a few, one more says that there are others. */
void reading_warn(Reading *reading, char *warning);

/* Warns that the text from `at` to `end` is not spoken, and why. Returns `end`. */
const char *pass_over(Reader *reader, const char *at, const char *end, const char *reason);
