/* Finding the arms and legs: the pair of each that stand to one another as a body's do. */
#include "realizer/skeleton/limb_pairs.h"

enum { MOST_BONES = 10000 };

/* The trunk, from the thighs to the upper arms, as a share of a leg's length. The spread is of that
 * share's logarithm. */
static const float usual_trunk = 0.65F, trunk_spread = 0.45F;

/* The least scores that are believed. */
static const float least_arms = -8, least_arms_alone = -4, least_legs = -13;

/* Lower scores get a warning. */
static const float doubtful_arms = -3.5F, doubtful_arms_alone = 1, doubtful_legs = -8;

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
    size_t arm_count = limb_pairs_find(bones, &arm_kind, arms);
    size_t leg_count = limb_pairs_find(bones, &leg_kind, legs);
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
