/* The pairs of chains in a skeleton that look most like arms, or like legs. A limb is three bones
 * with two long parts of about one length. Nothing here depends on the model's axes or unit. */
#pragma once

#include "realizer/skeleton/bones.h"

enum { UPPER, LOWER, END };

enum { MOST_PAIRS = 32 };

typedef struct {
    const int *first_joint; /* left, right */
    float length;           /* as a share of the skeleton's diameter */
    float balance;          /* the lower part's length over the upper's */
    float width;            /* between the pair's roots, as a share of a limb's length */
    float stem;             /* the longest bone before it, such as a collarbone, as a share of it */
    bool (*has_typical_end)(const Bones *bones, int lower, int end);
} LimbKind;

extern const LimbKind arm_kind, leg_kind;

typedef struct {
    float score; /* first, so that it can be ranked */
    int nodes[LIMB_BONES];
    float lengths[2];
} LimbChain;

typedef struct {
    float score;
    LimbChain limbs[2]; /* left, then right, if their names tell */
} LimbPair;

static inline float length_of(const LimbChain *limb) {
    return limb->lengths[UPPER] + limb->lengths[LOWER];
}

/* Whether they share no bone, and neither hangs from the other. */
static inline bool are_apart(const Bones *bones, const LimbChain *first, const LimbChain *second) {
    int one = first->nodes[UPPER];
    int other = second->nodes[UPPER];
    return one != other && first->nodes[END] != second->nodes[END] &&
           !bone_is_under(bones, one, other) && !bone_is_under(bones, other, one);
}

/* From the right limb's root to the left's. */
static inline Vector across(const Bones *bones, const LimbPair *pair) {
    return bone_offset(bones, pair->limbs[1].nodes[UPPER], pair->limbs[0].nodes[UPPER]);
}

/* Fills in the best pairs, best first, and returns how many there are. */
size_t limb_pairs_find(const Bones *bones, const LimbKind *kind, LimbPair best[MOST_PAIRS]);
