#include "realizer/skeleton/limb_pairs.h"

#include <string.h>

/* How many of each are kept for the next step, and how far up a chain a part may reach. */
enum { MOST_LIMBS = 128, MOST_LOOSE_ENDS = 16, MOST_BONES_IN_A_PART = 6 };

static bool has_fingers(const Bones *bones, int lower, int end) {
    (void)lower;
    return bones->items[end].branches > 1;
}

/* A foot turns aside from the shin, and a skirt's chain goes straight on. */
static bool turns_aside(const Bones *bones, int lower, int end) {
    const float least_turn = DEGREES(30);
    Vector onward = unit(bone_onward(bones, end));
    return is_nonzero(onward) &&
           dot(onward, unit(bone_offset(bones, lower, end))) < cosf(least_turn);
}

const LimbKind arm_kind = {upper_arms, 0.3F, 0.9F, 0.6F, 0.45F, has_fingers};
const LimbKind leg_kind = {thighs, 0.4F, 1, 0.25F, 0.3F, turns_aside};

/* Of the logarithms of a kind's ratios. */
static const float balance_spread = 0.3F, width_spread = 0.45F;

/* Items of one size that each begin with a score, best first. */
typedef struct {
    void *items;
    size_t item_size, capacity, count;
} Ranking;

#define RANKING(array) ((Ranking){(array), sizeof *(array), COUNT_OF(array), 0})

static float score_at(const Ranking *ranking, size_t place) {
    return *(const float *)((const char *)ranking->items + place * ranking->item_size);
}

static void keep_best(Ranking *ranking, const void *item) {
    float score = *(const float *)item;
    size_t place = ranking->count;
    while (place > 0 && score > score_at(ranking, place - 1)) {
        place--;
    }
    if (place < ranking->capacity && isfinite(score)) {
        ranking->count += ranking->count < ranking->capacity;
        char *slot = (char *)ranking->items + place * ranking->item_size;
        memmove(slot + ranking->item_size, slot, (ranking->count - 1 - place) * ranking->item_size);
        memcpy(slot, item, ranking->item_size);
    }
}

/* ---- One limb ---- */

typedef struct {
    const Bones *bones;
    const LimbKind *kind;
    float diameter;
    Ranking limbs;
} LimbSearch;

/* Twice the farthest that a deforming bone is from their centre. */
static float diameter_of(const Bones *bones) {
    Box box = EMPTY_BOX;
    ARRAY_FOREACH(node, bones->candidates) {
        box = bone_deforms(bones, *node) ? box_with(box, bones->items[*node].position) : box;
    }
    float radius = 0;
    ARRAY_FOREACH(node, bones->candidates) {
        Vector offset = subtract(bones->items[*node].position, midpoint(box.low, box.high));
        radius = bone_deforms(bones, *node) ? fmaxf(radius, magnitude(offset)) : radius;
    }
    return 2 * radius;
}

/* The bones inside a part are twist bones, which lie along it. One that does not is a joint, and
 * so is one just before the part's end, which is then a bone in the palm or the heel. */
static float cost_of_part(const Bones *bones, int from, int to) {
    const float each_bone = 0.25F;
    const float each_length_aside = 8;
    const float each_fork = 1;
    const float near_end = 0.12F;
    const float each_near_end = 1.25F;
    Vector part = bone_offset(bones, from, to);
    float cost = 0;
    for (int node = bones->items[to].parent; node != from; node = bones->items[node].parent) {
        Vector aside = project_on_plane(bone_offset(bones, from, node), unit(part));
        cost += each_bone + each_length_aside * magnitude(aside) / magnitude(part) +
                (bone_distance(bones, node, to) < near_end * magnitude(part) ? each_near_end : 0) +
                (bones->items[node].branches > 1 ? each_fork : 0);
    }
    return cost;
}

/* A long bone before the limb, with nothing else on it, is the limb's true beginning, and a long
 * chain after it has its true end. */
static float cost_of_shape(const LimbSearch *search, const LimbChain *limb) {
    const float each_shortening = 2; /* by a factor of e */
    const float longest_end = 0.6F;  /* a hand or a foot, as a share of the limb */
    const float most_unequal = 2.5F;
    const float excess_spread = 0.15F;
    const Bones *bones = search->bones;
    const LimbKind *kind = search->kind;
    float balance = limb->lengths[LOWER] / limb->lengths[UPPER];
    const BoneLabel *lower = &bones->items[limb->nodes[LOWER]].label;
    if ((!lower->kind || lower->is_vague) &&
        !(balance < most_unequal && balance > 1 / most_unequal)) {
        return INFINITY;
    }
    int before = bones->items[limb->nodes[UPPER]].parent;
    float stem = before != NONE && bones->items[before].branches == 1
                     ? bone_distance(bones, before, limb->nodes[UPPER]) / length_of(limb)
                     : 0;
    return misfit(logf(balance / kind->balance), balance_spread) +
           misfit(fmaxf(stem - kind->stem, 0), excess_spread) +
           misfit(fmaxf(bones->items[limb->nodes[END]].reach / length_of(limb) - longest_end, 0),
                  excess_spread) +
           each_shortening * fmaxf(logf(search->diameter * kind->length / length_of(limb)), 0);
}

/* A bone that is plainly named as another, or hangs from the head, is in no limb whatever its
 * shape. */
static float evidence_in_limb(const Bones *bones, int node, int joint) {
    const Bone *bone = &bones->items[node];
    bool is_another =
        bone->label.kind && !bone->label.is_vague && bone->label.kind != bone_kind_of_joint(joint);
    return !bone->is_taken && (is_another || bone->is_on_head) ? -INFINITY
                                                               : bone_evidence(bones, node, joint);
}

/* Tries each bone above `lower` as the upper one. `cost` is that of the lower part. */
static void offer_limbs(LimbSearch *search, int lower, int end, float cost) {
    const float of_a_typical_end = 1;
    const Bones *bones = search->bones;
    int joint = search->kind->first_joint[0];
    float score = evidence_in_limb(bones, lower, joint + LOWER) +
                  evidence_in_limb(bones, end, joint + END) - cost +
                  (search->kind->has_typical_end(bones, lower, end) ? of_a_typical_end : 0);
    int upper = bones->items[lower].parent;
    for (int step = 0; upper != NONE && step < MOST_BONES_IN_A_PART; step++) {
        LimbChain limb = {
            .nodes = {upper, lower, end},
            .lengths = {bone_distance(bones, upper, lower), bone_distance(bones, lower, end)}};
        limb.score = score + evidence_in_limb(bones, upper, joint) -
                     cost_of_part(bones, upper, lower) - cost_of_shape(search, &limb);
        keep_best(&search->limbs, &limb);
        upper = bones->items[upper].parent;
    }
}

static void offer_chains(LimbSearch *search) {
    const Bones *bones = search->bones;
    ARRAY_FOREACH(end, bones->candidates) {
        int lower = bones->items[*end].parent;
        for (int step = 0; lower != NONE && step < MOST_BONES_IN_A_PART; step++) {
            offer_limbs(search, lower, *end, cost_of_part(bones, lower, *end));
            lower = bones->items[lower].parent;
        }
    }
}

/* In a rig made for IK, a foot or a hand may be its own target, and hang from the root. It carries
 * on from a chain that stops short. */
static void offer_loose_end(LimbSearch *search, int end) {
    const float cost = 0.5F;
    const float sharpest_bend = DEGREES(45);
    const Bones *bones = search->bones;
    ARRAY_FOREACH(lower, bones->candidates) {
        const Bone *bone = &bones->items[*lower];
        if (bone->branches == 0 && bone->skin.weight > 0 && bone->parent != NONE &&
            !bone_is_under(bones, *lower, end) &&
            dot(unit(bone_offset(bones, bone->parent, *lower)),
                unit(bone_offset(bones, *lower, end))) > cosf(sharpest_bend)) {
            offer_limbs(search, *lower, end, cost);
        }
    }
}

static void offer_loose_ends(LimbSearch *search) {
    const Bones *bones = search->bones;
    int count = 0;
    ARRAY_FOREACH(end, bones->candidates) {
        const Bone *bone = &bones->items[*end];
        bool is_near_root = bone->parent == NONE || bones->items[bone->parent].skin.weight == 0 ||
                            bones->items[bone->parent].parent == NONE;
        if (bone->skin.weight > 0 && is_near_root && count++ < MOST_LOOSE_ENDS) {
            offer_loose_end(search, *end);
        }
    }
}

/* ---- A pair ---- */

/* Positive for the left, by the overrides or else the names. */
static int named_side(const Bones *bones, const LimbKind *kind, const LimbChain *limb) {
    const int given = 2 * LIMB_BONES;
    int sum = 0;
    for (int i = 0; i < LIMB_BONES; i++) {
        Side side = bones->items[limb->nodes[i]].label.side;
        sum += (side == SIDE_LEFT) - (side == SIDE_RIGHT) +
               given * (bones->skeleton->nodes[kind->first_joint[0] + i] == limb->nodes[i]) -
               given * (bones->skeleton->nodes[kind->first_joint[1] + i] == limb->nodes[i]);
    }
    return sum;
}

/* Lengths are compared, and not positions, since the rest pose may not be symmetric. A pair
 * is only as good as its worse limb, so that one named arm does not vouch for any chain. */
static LimbPair pair_of(const LimbSearch *search, const LimbChain *first, const LimbChain *second) {
    const float each_length_unequal = 15;
    const float one_side = 6;
    int named[] = {named_side(search->bones, search->kind, first),
                   named_side(search->bones, search->kind, second)};
    LimbPair pair =
        named[0] >= named[1] ? (LimbPair){0, {*first, *second}} : (LimbPair){0, {*second, *first}};
    float unequal = fabsf(first->lengths[UPPER] - second->lengths[UPPER]) +
                    fabsf(first->lengths[LOWER] - second->lengths[LOWER]);
    float width = magnitude(across(search->bones, &pair)) / length_of(first);
    pair.score = 2 * fminf(first->score, second->score) -
                 each_length_unequal * unequal / length_of(first) -
                 misfit(logf(width / search->kind->width), width_spread) -
                 (named[0] * named[1] > 0 ? one_side : 0);
    return pair;
}

size_t limb_pairs_find(const Bones *bones, const LimbKind *kind, LimbPair best[MOST_PAIRS]) {
    LimbChain limbs[MOST_LIMBS];
    LimbSearch search = {bones, kind, diameter_of(bones), RANKING(limbs)};
    offer_chains(&search);
    offer_loose_ends(&search);
    Ranking pairs = {best, sizeof *best, MOST_PAIRS, 0};
    for (size_t i = 0; i < search.limbs.count; i++) {
        for (size_t j = i + 1; j < search.limbs.count; j++) {
            if (are_apart(bones, &limbs[i], &limbs[j])) {
                LimbPair pair = pair_of(&search, &limbs[i], &limbs[j]);
                keep_best(&pairs, &pair);
            }
        }
    }
    return pairs.count;
}
