/* How English words are pronounced: by the CMU dictionary, or else by flite's rules. */
#pragma once

#include "base/memory.h"

#include <stdbool.h>

typedef struct {
    char
        name[4]; /* ARPABET, with a stress digit if it is known; "" for a sound that is not known */
} Phoneme;

typedef ARRAY(Phoneme) Pronunciation;

/* One run of letters in a word, such as the "known" of "well-known". */
typedef struct {
    size_t word;
    ARRAY(Pronunciation) variants; /* at least one, the commonest first; none is empty */
} WordPart;

typedef ARRAY(WordPart) WordParts;

typedef struct Dictionary Dictionary;

/* Without PocketSphinx's dictionary in that folder, it has only flite's. */
Dictionary *dictionary_open(const char *folder);
void dictionary_close(Dictionary *dictionary);

/* Appends the parts of `text`, which is UTF-8, as those of word number `word`. Punctuation has
 * none. Digits and other scripts get sounds that are not known. */
void dictionary_pronounce(const Dictionary *dictionary, const char *text, size_t word,
                          WordParts *parts);

void word_parts_clear(WordParts *parts);
