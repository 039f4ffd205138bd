/* Matching what people type against lists of names. Letter case and surrounding space
 * never matter. */
#pragma once

#include "base/text.h"

#include <string.h>

typedef struct {
    const char *name;
    int value;
} Word;

typedef struct {
    const char *noun;   /* what one value is called in a warning */
    const Word *words;  /* usual names, then aliases, then a NULL name */
    const char *prefix; /* may stand before any word; NULL if there is none */
} Vocabulary;

/* The usual name of `value`, which must be in the vocabulary. */
const char *vocabulary_name(const Vocabulary *vocabulary, int value);

typedef struct {
    const char *text; /* not NUL-terminated */
    size_t length;
} Token;

/* What token_of does, without its shortcut. */
Token token_trim(const char *text);

/* `text` without the space around it. Most begin and end with a printable ASCII character. */
static inline Token token_of(const char *text) {
    size_t length = strlen(text);
    bool is_bare = (signed char)text[0] > ' ' && (signed char)text[length - 1] > ' ';
    return is_bare ? (Token){text, length} : token_trim(text);
}

static inline bool token_is(Token token, const char *name) {
    for (size_t i = 0; i < token.length; i++) {
        if (token.text[i] != name[i] && small_letter(token.text[i]) != small_letter(name[i])) {
            return false;
        }
    }
    return name[token.length] == '\0';
}

/* The first two letters, without the bit that tells their case. */
static inline unsigned initials_of(const char *text) {
    uint16_t letters;
    memcpy(&letters, text, sizeof letters);
    return letters & ~(0x101U * ('a' ^ 'A'));
}

/* token_is for searching a long list, where most names begin otherwise. `name` is not empty. */
static inline bool token_is_listed(Token token, const char *name) {
    return (token.length < 2 || initials_of(token.text) == initials_of(name)) &&
           token_is(token, name);
}

/* The token's word, or NULL. */
const Word *token_find(Token token, const Vocabulary *vocabulary);

/* For "the nearest is...": the name with the least edit distance so far. Start with only `token`
 * set. */
typedef struct {
    Token token;
    const char *name;
    int edits;
} Nearest;

void nearest_offer(Nearest *nearest, const char *name);
void nearest_offer_words(Nearest *nearest, const Vocabulary *vocabulary);
