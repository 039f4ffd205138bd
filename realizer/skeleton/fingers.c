/* Finding the fingers. They are the chains that reach farthest from the hand. The thumb begins
 * nearest to the wrist, and the others follow it in order across the hand. Names outrank that. */
#include "realizer/skeleton/bones.h"

#include <string.h>

/* Room for a bone in the palm, and for markers at the end. */
enum { MOST_BONES_IN_A_DIGIT = 8 };

/* The thumb's first joint is nearer to the wrist than this share of the knuckles' distance. */
static const float farthest_thumb = 0.8F;

/* As shares of the forearm. Bones that are nearer together than the shortest are at one place. */
static const float shortest_bone = 0.01F, farthest_skin = 0.4F;

typedef struct {
    int nodes[MOST_BONES_IN_A_DIGIT]; /* from the hand outwards */
    int count;
    float order; /* how far it is from the thumb's side */
} DigitChain;

typedef struct {
    const Bones *bones;
    int hand;
    float forearm; /* its length, or 0 */
    DigitChain chains[FINGER_COUNT];
    int count;
} HandChains;

static int tip_of(const DigitChain *chain) {
    return chain->nodes[chain->count - 1];
}

/* Whether a chain other than `own`, which may be NULL, runs through the node. */
static bool is_shared(const HandChains *hand, const DigitChain *own, int node) {
    bool shared = false;
    for (const DigitChain *chain = hand->chains; chain < hand->chains + hand->count; chain++) {
        shared |= chain != own &&
                  (tip_of(chain) == node || bone_is_under(hand->bones, tip_of(chain), node));
    }
    return shared;
}

/* From a tip up to the hand, or to where it joins another chain. Empty if it is too long. */
static DigitChain chain_to(const HandChains *hand, const DigitChain *own, int tip) {
    int upward[MOST_BONES_IN_A_DIGIT];
    DigitChain chain = {0};
    int count = 0;
    for (int node = tip; node != hand->hand && !is_shared(hand, own, node);
         node = hand->bones->items[node].parent) {
        if (count == MOST_BONES_IN_A_DIGIT) {
            return chain;
        }
        upward[count++] = node;
    }
    while (count > 0) {
        chain.nodes[chain.count++] = upward[--count];
    }
    return chain;
}

/* A prop's bone is far from the wrist, or its skin is far from it. */
static bool is_finger_sized(const HandChains *hand, const DigitChain *chain) {
    bool fits = bone_distance(hand->bones, hand->hand, tip_of(chain)) <
                LONGEST_HAND_FOREARMS * hand->forearm;
    for (int i = 0; i < chain->count; i++) {
        const Bone *bone = &hand->bones->items[chain->nodes[i]];
        fits &=
            bone->skin.weight == 0 || magnitude(subtract(skin_centre(bone->skin), bone->position)) <
                                          farthest_skin * hand->forearm;
    }
    return fits;
}

/* Adds the farthest-reaching new chain of at least `fewest_bones`. Returns whether there was one.
 */
static bool add_chain(HandChains *hand, int fewest_bones) {
    const Bones *bones = hand->bones;
    DigitChain best = {0};
    float farthest = 0;
    ARRAY_FOREACH(node, bones->candidates) {
        const Bone *tip = &bones->items[*node];
        float distance = bone_distance(bones, hand->hand, *node);
        if (distance > farthest && tip->branches == 0 && bone_is_under(bones, *node, hand->hand) &&
            bone_deforms(bones, *node)) {
            DigitChain chain = chain_to(hand, NULL, *node);
            if (chain.count >= fewest_bones && is_finger_sized(hand, &chain)) {
                farthest = distance;
                best = chain;
            }
        }
    }
    if (best.count > 0) {
        hand->chains[hand->count++] = best;
    }
    return best.count > 0;
}

/* A single bone is a corrective one or holds a prop, unless it is the thumb of a mitten. */
static void find_chains(HandChains *hand) {
    while (hand->count < FINGER_COUNT && add_chain(hand, 2)) {
    }
    bool is_simple = hand->count == 1;
    while (is_simple && hand->count < FINGER_COUNT && add_chain(hand, 1)) {
    }
    for (DigitChain *chain = hand->chains; chain < hand->chains + hand->count; chain++) {
        *chain = chain_to(hand, chain, tip_of(chain));
    }
}

/* A bone in the palm is longer than the way from the wrist to it. */
static DigitChain without_palm(const HandChains *hand, DigitChain chain) {
    if (chain.count > FINGER_JOINT_COUNT &&
        bone_distance(hand->bones, chain.nodes[0], chain.nodes[1]) >
            bone_distance(hand->bones, hand->hand, chain.nodes[0])) {
        memmove(chain.nodes, chain.nodes + 1, (size_t)--chain.count * sizeof *chain.nodes);
    }
    return chain;
}

static Vector to_knuckle(const HandChains *hand, const DigitChain *chain) {
    return bone_offset(hand->bones, hand->hand, without_palm(hand, *chain).nodes[0]);
}

/* NULL if the hand has none. */
static const DigitChain *find_thumb(const HandChains *hand) {
    const DigitChain *nearest = hand->chains;
    float sum = 0;
    for (const DigitChain *chain = hand->chains; chain < hand->chains + hand->count; chain++) {
        float distance = magnitude(to_knuckle(hand, chain));
        nearest = distance < magnitude(to_knuckle(hand, nearest)) ? chain : nearest;
        sum += distance;
    }
    float own = magnitude(to_knuckle(hand, nearest));
    bool is_near = own * (float)(hand->count - 1) < farthest_thumb * (sum - own);
    return is_near || hand->count == FINGER_COUNT ? nearest : NULL;
}

static int compare_orders(const void *a, const void *b) {
    return COMPARE(((const DigitChain *)a)->order, ((const DigitChain *)b)->order);
}

/* Fills in `digits` from the thumb to the little finger. With no thumb, the index is foremost. */
static void sort_chains(const HandChains *hand, Vector forward, DigitChain digits[FINGER_COUNT]) {
    const DigitChain *thumb = find_thumb(hand);
    Vector knuckles = {0};
    int count = 0;
    for (const DigitChain *chain = hand->chains; chain < hand->chains + hand->count; chain++) {
        if (chain != thumb) {
            digits[INDEX_FINGER + count++] = without_palm(hand, *chain);
            knuckles = add(knuckles, to_knuckle(hand, chain));
        }
    }
    Vector radial = forward;
    if (thumb) {
        digits[THUMB] = *thumb;
        radial =
            project_on_plane(bone_offset(hand->bones, hand->hand, tip_of(thumb)), unit(knuckles));
    }
    for (DigitChain *finger = &digits[INDEX_FINGER]; finger < &digits[INDEX_FINGER + count];
         finger++) {
        finger->order = -dot(bone_offset(hand->bones, hand->hand, finger->nodes[0]), radial);
    }
    qsort(&digits[INDEX_FINGER], (size_t)count, sizeof *digits, compare_orders);
}

/* Its length, or 0. */
static float forearm_of(const Bones *bones, Side side) {
    int lower = node_of(bones, first_arm_joint(side) + ARM_LOWER);
    int hand = node_of(bones, first_arm_joint(side) + ARM_HAND);
    return lower == NONE || hand == NONE ? 0 : bone_distance(bones, lower, hand);
}

/* Whether a finger other than the thumb has a known name. Then all of them do. */
static bool has_named_finger(const Bones *bones, int hand) {
    bool has = false;
    ARRAY_FOREACH(node, bones->candidates) {
        has |= bones->items[*node].label.kind > BONE_DIGIT + THUMB &&
               bone_is_under(bones, *node, hand);
    }
    return has;
}

/* The chain's first bone that is past the joint before it. */
static float fit_in_chain(const Bones *bones, const BoneQuery *query, int node) {
    const DigitChain *chain = query->context;
    int before = node_of(bones, joint_table[query->joint].parent);
    float least = shortest_bone * forearm_of(bones, joint_side(query->joint));
    for (int i = 0; i < chain->count; i++) {
        if (bone_is_under(bones, chain->nodes[i], before) &&
            bone_distance(bones, before, chain->nodes[i]) > least) {
            return (float)(node == chain->nodes[i]);
        }
    }
    return 0;
}

/* The digit's own chain, if names have put its first bone in one. */
static const DigitChain *chain_through(const DigitChain digits[FINGER_COUNT], const Bones *bones,
                                       int node) {
    for (const DigitChain *chain = digits; chain < digits + FINGER_COUNT; chain++) {
        if (chain->count > 0 && bone_is_under(bones, tip_of(chain), node)) {
            return chain;
        }
    }
    return NULL;
}

void bones_find_fingers(Bones *bones, Side side, Vector forward) {
    int arm = first_arm_joint(side);
    HandChains hand = {bones, node_of(bones, arm + ARM_HAND), .forearm = forearm_of(bones, side)};
    if (hand.hand == NONE) {
        return;
    }
    DigitChain digits[FINGER_COUNT] = {0};
    find_chains(&hand);
    if (hand.count > 1 || hand.chains[0].count >= FINGER_JOINT_COUNT) {
        sort_chains(&hand, forward, digits);
    }
    bool is_named = has_named_finger(bones, hand.hand);
    for (int digit = 0; digit < FINGER_COUNT; digit++) {
        const DigitChain *chain = is_named ? NULL : &digits[digit];
        for (int bone = 0; bone < FINGER_JOINT_COUNT; bone++) {
            int joint = arm + digit_joint(digit, bone);
            bones_choose(bones, (BoneQuery){joint, chain ? fit_in_chain : NULL,
                                            joint_table[joint].parent, true, chain});
            chain = chain_through(digits, bones, node_of(bones, joint));
        }
    }
}
