/* Names of bones and shapes, reduced to what every exporter's spelling has in common:
 * "mixamorig:LeftForeArm", "lowerarm_l", "blendShape1.eyeBlink_L", "AK_25_JawOpen". */
#pragma once

#include "bml/language/vocabulary.h"

#include <stdbool.h>
#include <stddef.h>

enum { MAX_NAME_LETTERS = 96 };

/* The letters of its words in lower case, with no digits or punctuation. */
typedef struct {
    char letters[MAX_NAME_LETTERS + 1];
    bool begins_word[MAX_NAME_LETTERS + 1];
    int length;
    Side side;       /* bones only: the word that gave it is left out of the letters */
    int number;      /* bones only: the first after the last word, or -1 */
    int first_digit; /* of that number as it is written, or -1 */
} Name;

/* Leaves out words that say only that it is a bone, and parts "LEye" into two. NULL gives an
 * empty name. */
Name name_of_bone(const char *text);

/* Whether `text` can be cut before `offset` without parting a word. */
bool name_may_part_at(const char *text, size_t offset);

/* Spells a last word of L or R in full. */
Name name_of_shape(const char *text);

/* `letters` are one or more whole words, in lower case and run together. */
bool name_ends_with(const Name *name, const char *letters);
bool name_contains(const Name *name, const char *letters);
bool name_has_at(const Name *name, int start, const char *letters);
