/* Kinds of characters, and steps through a plain text (see markdown.h). What takes a pointer looks
 * at the UTF-8 character there, and what takes a char knows only ASCII. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

static inline bool is_one_of(char byte, const char *bytes) {
    return byte && strchr(bytes, byte);
}

static inline bool is_space(char byte) {
    return byte == ' ' || byte == '\n';
}

static inline bool is_digit(char byte) {
    return byte >= '0' && byte <= '9';
}

static inline bool is_alphanumeric(char byte) {
    return is_digit(byte) || (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z');
}

bool is_letter(const char *at); /* or an accent */
bool is_lower(const char *at);
bool is_upper(const char *at);
bool is_blank(const char *at);     /* any white space, or a control character */
bool is_invisible(const char *at); /* such as a soft hyphen */
bool is_emoji(const char *at);     /* or a part of one */
bool is_unspaced(const char *at);  /* a letter of a script that has no spaces */

static inline bool is_letter_or_digit(const char *at) {
    return is_digit(*at) || is_letter(at);
}

/* Whether the character is one of those in the UTF-8 string. */
bool character_is_in(const char *at, const char *characters);

const char *previous_character(const char *at);
const char *digits_end(const char *at);
const char *letters_end(const char *at); /* of those that are not unspaced */
const char *word_end(const char *at);    /* the next space, or the end */

/* Where the letters begin that end at `at`, or at a space just before it. */
const char *previous_word(const char *at);

static inline const char *skip_space(const char *at) {
    return at + (*at == ' ');
}

/* What follows `prefix` at `at`, or NULL if it is not there. */
static inline const char *after_prefix(const char *at, const char *prefix) {
    return *at == *prefix && strncmp(at, prefix, strlen(prefix)) == 0 ? at + strlen(prefix) : NULL;
}

/* The same, but NULL also if a letter or a digit follows. */
const char *after_word(const char *at, const char *word);

/* Whether the letters at `at` are, in any case, one of the words of a list that spaces part. */
bool word_is_in(const char *at, const char *list);
