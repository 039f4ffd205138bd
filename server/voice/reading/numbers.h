/* Numbers as they are written in English, and their words, which are ICU's. */
#pragma once

#include "server/voice/reading/reader.h"

typedef enum { CARDINAL, ORDINAL, YEAR, NUMBER_FORM_COUNT } NumberForm;

/* Such as "1,200", "3.14", ".5", "1 1/2" or "¾". */
typedef struct {
    const char *start, *end;
    const char *whole_end;      /* after the digits before any point or fraction */
    int64_t whole;              /* NONE if it is too long to be a quantity */
    const char *decimals;       /* the digits after the point, or NULL */
    int numerator, denominator; /* 0 without a fraction */
} Number;

/* Returns false if no number begins at `at`. */
bool number_parse(const char *at, Number *number);

/* Whether it is only digits, with no separator. */
bool number_is_plain(const Number *number);

/* Whether a unit after it is singular. */
bool number_is_singular(const Number *number);

/* The value of the digits at `at` if there are from `fewest` to `most` of them, or else NONE. */
int digits_value(const char *at, int fewest, int most);

void say_number(Reader *reader, const Number *number);
void say_integer(Reader *reader, const char *at, int64_t value, NumberForm form);

/* Says each digit from `at` to `end`, or warns if they are too many. */
void say_digits(Reader *reader, const char *at, const char *end);

/* Makes the last word, a number, plural: "nineties", "thirds". */
void make_plural(Reader *reader);
