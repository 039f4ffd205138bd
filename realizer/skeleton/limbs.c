/* Finding the arms and legs. A limb is three bones in a chain, with two long parts of about one
 * length. The best limbs are paired, and the best pair of arms and pair of legs that stand to each
 * other as a body's do are chosen. None of it depends on the model's axes or unit. */
#include "realizer/skeleton/bones.h"

#include <string.h>

enum { UPPER, LOWER, END };

enum { MOST_BONES = 10000 };

/* How many of each are kept for the next step, and how far up a chain a part may reach. */
enum { MOST_LIMBS = 128, MOST_PAIRS = 32, MOST_LOOSE_ENDS = 16, MOST_BONES_IN_A_PART = 6 };

typedef struct {
    const int *first_joint; /* left, right */
    float length;           /* as a share of the skeleton's diameter */
    float balance;          /* the lower part's length over the upper's */
    float width;            /* between the pair's roots, as a share of a limb's length */
    float stem;             /* the longest bone before it, such as a collarbone, as a share of it */
    bool (*has_typical_end)(const Bones *bones, int lower, int end);
} LimbKind;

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

static const LimbKind arm_kind = {upper_arms, 0.3F, 0.9F, 0.6F, 0.45F, has_fingers};
static const LimbKind leg_kind = {thighs, 0.4F, 1, 0.25F, 0.3F, turns_aside};

/* The trunk, from the thighs to the upper arms, as a share of a leg's length. */
static const float usual_trunk = 0.65F;

/* Of the logarithms of those ratios. */
static const float balance_spread = 0.3F, width_spread = 0.45F, trunk_spread = 0.45F;

/* The least scores that are believed. */
static const float least_arms = -8, least_arms_alone = -4, least_legs = -13;

/* Lower scores get a warning. */
static const float doubtful_arms = -3.5F, doubtful_arms_alone = 1, doubtful_legs = -8;

typedef struct {
    float score; /* first, for keep_best */
    int nodes[LIMB_BONES];
    float lengths[2];
} LimbChain;

typedef struct {
    float score;
    LimbChain limbs[2];
} LimbPair;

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

static float length_of(const LimbChain *limb) {
    return limb->lengths[UPPER] + limb->lengths[LOWER];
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

static bool are_apart(const Bones *bones, const LimbChain *first, const LimbChain *second) {
    int one = first->nodes[UPPER];
    int other = second->nodes[UPPER];
    return one != other && first->nodes[END] != second->nodes[END] &&
           !bone_is_under(bones, one, other) && !bone_is_under(bones, other, one);
}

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

static Vector across(const Bones *bones, const LimbPair *pair) {
    return bone_offset(bones, pair->limbs[1].nodes[UPPER], pair->limbs[0].nodes[UPPER]);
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

/* Returns how many it found. */
static size_t find_pairs(const Bones *bones, const LimbKind *kind, LimbPair best[MOST_PAIRS]) {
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

/* ---- A body ---- */

static Vector middle_of(const Bones *bones, const LimbPair *pair, int bone) {
    return midpoint(bones->items[pair->limbs[0].nodes[bone]].position,
                    bones->items[pair->limbs[1].nodes[bone]].position);
}

static int fork_of(const Bones *bones, const LimbPair *pair) {
    return bones_fork(bones, pair->limbs[0].nodes[UPPER], pair->limbs[1].nodes[UPPER]);
}

/* Whether a bone that carries neither arm lies above the middle of the shoulders, with a fair
 * amount of skin. Long hair has only the eyes above it. */
static bool has_head(const Bones *bones, const LimbPair *arms, Vector trunk) {
    const float least_height = 0.05F;
    const float most_aside = 0.1F;
    Vector shoulders = middle_of(bones, arms, UPPER);
    Vector left = unit(across(bones, arms));
    int fork = fork_of(bones, arms);
    float least_weight = fork == NONE ? 0 : bones->items[fork].skin.weight / 2;
    ARRAY_FOREACH(node, bones->candidates) {
        Vector offset =
            scale(subtract(bones->items[*node].position, shoulders), 1 / magnitude(trunk));
        if (dot(offset, unit(trunk)) > least_height && fabsf(dot(offset, left)) < most_aside &&
            bones->items[*node].branch.weight >= least_weight &&
            !bone_is_under(bones, arms->limbs[0].nodes[UPPER], *node) &&
            !bone_is_under(bones, arms->limbs[1].nodes[UPPER], *node)) {
            return true;
        }
    }
    return false;
}

/* The legs' score, given these arms. Legs that lie across the trunk cost little, so that an animal
 * is found whole, and refused for what it is. */
static float score_of_legs(const Bones *bones, const LimbPair *arms, const LimbPair *legs) {
    const float crooked = 4;
    const float raised = 1.5F;
    const float hung_from_head = 6;
    const float headless = 4;
    for (int i = 0; i < 4; i++) {
        if (!are_apart(bones, &arms->limbs[i / 2], &legs->limbs[i % 2])) {
            return -INFINITY;
        }
    }
    Vector hips = middle_of(bones, legs, UPPER);
    Vector trunk = subtract(middle_of(bones, arms, UPPER), hips);
    Vector sideways = unit(across(bones, legs));
    float skew =
        1 - fabsf(dot(sideways, unit(across(bones, arms)))) + fabsf(dot(sideways, unit(trunk)));
    float rise = 1 + dot(unit(subtract(middle_of(bones, legs, END), hips)), unit(trunk));
    return legs->score - (has_head(bones, arms, trunk) ? 0 : headless) - crooked * skew -
           raised * rise -
           misfit(logf(magnitude(trunk) / length_of(&legs->limbs[0]) / usual_trunk), trunk_spread) -
           (bone_is_under(bones, fork_of(bones, legs), fork_of(bones, arms)) ? hung_from_head : 0);
}

/* Without legs, two chains are arms only if a third goes to the head, and they fit worse as legs.
 */
static bool are_of_a_bust(const Bones *bones, const LimbPair *arms, const LimbPair *as_legs) {
    int fork = fork_of(bones, arms);
    bool are_legs = as_legs && as_legs->score > arms->score && fork_of(bones, as_legs) == fork;
    return arms->score > least_arms_alone && fork != NONE && bones->items[fork].branches > 2 &&
           !are_legs;
}

/* Where the fingers hang from the forearm, the chain has ended in one of them, and there is no
 * hand. */
static bool ends_in_a_finger(const Bones *bones, const LimbChain *arm) {
    const Bone *end = &bones->items[arm->nodes[END]];
    return end->label.kind != BONE_ARM + ARM_HAND && end->branches == 1 && end->parent != NONE &&
           end->parent == arm->nodes[LOWER] && bones->items[end->parent].branches > 2;
}

static void assign_pair(Bones *bones, const LimbKind *kind, const LimbPair *pair) {
    for (int side = 0; side < 2; side++) {
        const LimbChain *limb = &pair->limbs[side];
        int count = kind == &arm_kind && ends_in_a_finger(bones, limb) ? END : LIMB_BONES;
        for (int i = 0; i < count; i++) {
            if (!skeleton_has(bones->skeleton, kind->first_joint[side] + i)) {
                bones_assign(bones, kind->first_joint[side] + i, limb->nodes[i]);
            }
        }
    }
}

/* `legs_score` is NAN for a bust. */
static void warn_if_doubtful(const Bones *bones, const LimbPair *arms, float legs_score) {
    bool is_named = bones->items[arms->limbs[0].nodes[LOWER]].label.kind == BONE_ARM + ARM_LOWER;
    bool is_doubtful = isnan(legs_score)
                           ? arms->score < doubtful_arms_alone
                           : arms->score < doubtful_arms || legs_score < doubtful_legs;
    if (is_doubtful && !is_named) {
        report_add(bones->scene->gltf->report, NULL,
                   "its limbs have an unusual shape and no known names, so they are a guess; check "
                   "them with `bmld rig`, and correct them with --overrides");
    }
}

static void find_by_shape(Bones *bones) {
    LimbPair arms[MOST_PAIRS];
    LimbPair legs[MOST_PAIRS];
    size_t arm_count = find_pairs(bones, &arm_kind, arms);
    size_t leg_count = find_pairs(bones, &leg_kind, legs);
    const LimbPair *best_arms =
        arm_count > 0 && are_of_a_bust(bones, arms, leg_count > 0 ? legs : NULL) ? arms : NULL;
    const LimbPair *best_legs = NULL;
    float most = best_arms ? best_arms->score + least_legs : -INFINITY;
    for (size_t i = 0; i < arm_count && arms[i].score > least_arms; i++) {
        for (size_t j = 0; j < leg_count; j++) {
            float score = score_of_legs(bones, &arms[i], &legs[j]);
            if (score > least_legs && arms[i].score + score > most) {
                best_arms = &arms[i];
                best_legs = &legs[j];
                most = arms[i].score + score;
            }
        }
    }
    if (best_arms) {
        warn_if_doubtful(bones, best_arms, best_legs ? most - best_arms->score : NAN);
        assign_pair(bones, &arm_kind, best_arms);
    }
    if (best_legs) {
        assign_pair(bones, &leg_kind, best_legs);
    }
}

/* For a limb that is short of a bone, or has no fellow. */
static void complete_by_names(Bones *bones, int first_joint) {
    int above = NONE;
    for (int joint = first_joint; joint < first_joint + LIMB_BONES; joint++) {
        bones_choose(bones, (BoneQuery){joint, .above = above});
        above = node_of(bones, joint) == NONE ? above : joint;
    }
}

void bones_find_limbs(Bones *bones) {
    if (bones->candidates.count <= MOST_BONES) {
        find_by_shape(bones);
    } else {
        report_add(bones->scene->gltf->report, NULL,
                   "past the limit of %d bones, limbs are found by their names alone", MOST_BONES);
    }
    for (int side = 0; side < 2; side++) {
        complete_by_names(bones, thighs[side]);
        complete_by_names(bones, upper_arms[side]);
    }
}
