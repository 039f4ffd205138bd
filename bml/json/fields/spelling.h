/* Matching what people type against the language's names. Letter case and surrounding space
 * never matter. */
#pragma once

#include "bml/language/vocabulary.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char *text; /* not NUL-terminated */
    size_t length;
} Token;

/* `text` without the space around it. */
Token token_of(const char *text);

bool token_is(Token token, const char *name);

/* The token's word, or NULL. */
const Word *token_find(Token token, const Vocabulary *vocabulary);

/* The best of the names offered so far. Start with only `token` set. */
typedef struct {
    Token token;
    const char *name;
    int edits;
} Nearest;

void nearest_offer(Nearest *nearest, const char *name);
void nearest_offer_words(Nearest *nearest, const Vocabulary *vocabulary);
