/* Names of bones and blendshapes as lower-case words, so that exporters' spellings can be compared:
 * "mixamorig:LeftForeArm", "lowerarm_l", "blendShape1.eyeBlink_L", "AK_25_JawOpen". */
#pragma once

#include "bml/language/vocabulary.h"

/* Only this much of a name is read, from its end. A last "R" grows into "right". */
enum { MAX_MODEL_NAME_BYTES = 256, MAX_NAME_LETTERS = MAX_MODEL_NAME_BYTES + sizeof "right" };

/* A name's letters, without digits or punctuation. */
typedef struct {
    char letters[MAX_NAME_LETTERS];
    bool begins_word[MAX_NAME_LETTERS];
    int length;
    Side side;       /* bones only; the word for the side is not in `letters` */
    int number;      /* bones only: the number after the last word, or -1 */
    int first_digit; /* of that number as it is written, or -1 */
} Name;

/* Drops words such as "bone" and "joint", and single letters as in "spineA", and splits "LEye" and
 * "左目" in two. NULL gives an empty name. */
Name name_of_bone(const char *text);

/* Whether a word boundary lies just before `offset`. */
bool name_has_boundary_at(const char *text, size_t offset);

/* A last word of L or R becomes "left" or "right". */
Name name_of_shape(const char *text);

/* `letters` are one or more whole words, in lower case and run together. */
bool name_ends_with(const Name *name, const char *letters);
bool name_contains(const Name *name, const char *letters);
bool name_has_at(const Name *name, int start, const char *letters);
