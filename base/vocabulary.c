#include "base/vocabulary.h"

enum { COMPARED_LETTERS = 32 };

/* The bytes of the space that the first `length` of `text` end with, or 0. */
static size_t space_before(const char *text, size_t length) {
    if (length >= 2 && space_length(&text[length - 2]) == 2) {
        return 2;
    }
    return length >= 1 && space_length(&text[length - 1]) == 1;
}

Token token_trim(const char *text) {
    while (space_length(text) > 0) {
        text += space_length(text);
    }
    size_t length = strlen(text);
    for (size_t space; (space = space_before(text, length)) > 0;) {
        length -= space;
    }
    return (Token){text, length};
}

static Token without_prefix(Token token, const char *prefix) {
    size_t length = prefix ? strlen(prefix) : 0;
    if (prefix && token.length > length && token_is((Token){token.text, length}, prefix)) {
        return (Token){token.text + length, token.length - length};
    }
    return token;
}

const Word *token_find(Token token, const Vocabulary *vocabulary) {
    token = without_prefix(token, vocabulary->prefix);
    for (const Word *word = vocabulary->words; word->name; word++) {
        if (token_is_listed(token, word->name)) {
            return word;
        }
    }
    return NULL;
}

static int least(int a, int b) {
    return a < b ? a : b;
}

/* Insertions and deletions cost 1, as does swapping two neighbours. A substitution costs 2, so
 * that a name which contains the token ("SMILE_TEETH" for "SMILE") beats one of similar length. */
static int count_edits(Token token, const char *name) {
    const char *text = token.text;
    int rows = token.length < COMPARED_LETTERS ? (int)token.length : COMPARED_LETTERS;
    int columns = (int)strnlen(name, COMPARED_LETTERS);
    int edits[COMPARED_LETTERS + 1][COMPARED_LETTERS + 1] = {{0}};
    for (int i = 0; i <= rows; i++) {
        for (int k = 0; k <= columns; k++) {
            if (i == 0 || k == 0) {
                edits[i][k] = i + k;
                continue;
            }
            int best = least(edits[i - 1][k], edits[i][k - 1]) + 1;
            if (small_letter(text[i - 1]) == small_letter(name[k - 1])) {
                best = least(best, edits[i - 1][k - 1]);
            }
            if (i > 1 && k > 1 && small_letter(text[i - 1]) == small_letter(name[k - 2]) &&
                small_letter(text[i - 2]) == small_letter(name[k - 1])) {
                best = least(best, edits[i - 2][k - 2] + 1);
            }
            edits[i][k] = best;
        }
    }
    return edits[rows][columns];
}

void nearest_offer(Nearest *nearest, const char *name) {
    int edits = count_edits(nearest->token, name);
    if (!nearest->name || edits < nearest->edits) {
        nearest->name = name;
        nearest->edits = edits;
    }
}

void nearest_offer_words(Nearest *nearest, const Vocabulary *vocabulary) {
    nearest->token = without_prefix(nearest->token, vocabulary->prefix);
    for (const Word *word = vocabulary->words; word->name; word++) {
        nearest_offer(nearest, word->name);
    }
}

const char *vocabulary_name(const Vocabulary *vocabulary, int value) {
    const Word *word = vocabulary->words;
    while (word->value != value) {
        word++;
    }
    return word->name;
}
