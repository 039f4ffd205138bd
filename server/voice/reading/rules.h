/* The rules of reading (see reader.h), by the file that has them. */
#pragma once

#include "server/voice/reading/reader.h"

/* ---- For every language ---- */

/* words.c */
Rule read_overlong_word; /* passes it over */
Rule read_address;       /* a URL, of which only the host is said */
Rule read_unspaced_word;
Rule read_foreign_word; /* any character that is not punctuation, in a language but English */
Rule read_foreign_sign; /* the same, where it begins with a minus sign */

/* Gives the whole text to the word breaker. It must come before read_unspaced_word. */
void words_begin(const PlainText *plain);

/* punctuation.c */
Rule read_punctuation;
bool is_closing_mark(const char *at); /* punctuation that goes with the word before it */
Rule read_markup; /* what is left of Markdown: a table's bars, brackets, footnotes, bullets */

/* ---- For English ---- */

/* dates.c */
Rule read_date, read_time;

/* money.c */
Rule read_money;
bool begins_amount(const char *at); /* a number, perhaps after a currency's symbol */

/* units.c: from the end of a number, with any space */
const char *read_unit(Reader *reader, const char *at, bool is_singular);
bool begins_unit(const char *at);
Rule read_per; /* the "/month" after an amount */

/* quantities.c */
Rule read_phone_number, read_version, read_quantity, read_roman_numeral;

/* abbreviations.c */
Rule read_abbreviation, read_initials;

/* Passes the dot of the abbreviation that was just said, and notes if it also ends a sentence. */
const char *after_abbreviation(Reader *reader, const char *dot);

/* symbols.c */
Rule read_dash, read_symbol;
Rule read_unknown_symbol; /* any character, which it passes over */
bool follows_operator(const char *at);

/* words.c */
Rule read_english_word;
