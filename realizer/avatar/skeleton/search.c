/* Finding the joints' nodes. Limbs are found by their names. Tools do not agree on the spine's
 * names, so the spine is found as the path from the hips to the head. */
#include "realizer/avatar/names/bones.h"
#include "realizer/avatar/names/words.h"
#include "realizer/avatar/skeleton/skeleton.h"

typedef struct {
    Skeleton *skeleton;
    const Scene *scene;
    BoneGuess *guesses; /* for each node */
} Search;

/* The node of a kind with the highest score; of equals, the nearest to the root. */
static int find(const Search *search, BoneKind kind, Side side, int parent) {
    int best = NONE;
    int best_score = NONE;
    ARRAY_FOREACH(node, search->scene->order) {
        BoneGuess guess = search->guesses[*node];
        bool is_under = parent != NONE && scene_is_under(search->scene, *node, parent);
        int score = guess.score + (is_under ? SCORE_UNDER_PARENT : 0);
        if (guess.kind == kind && guess.side == side &&
            (score > best_score || (score == best_score && search->scene->nodes[*node].depth <
                                                               search->scene->nodes[best].depth))) {
            best = *node;
            best_score = score;
        }
    }
    return best;
}

static int find_under(const Search *search, BoneKind kind, Side side, int parent) {
    int node = parent == NONE ? NONE : find(search, kind, side, parent);
    return node != NONE && scene_is_under(search->scene, node, parent) ? node : NONE;
}

/* As find_under, and failing that under the parent's Rigify twin. */
static int find_under_or_twin(const Search *search, BoneKind kind, Side side, int parent) {
    int own = find_under(search, kind, side, parent);
    return own != NONE || parent == NONE
               ? own
               : find_under(search, kind, side, skeleton_twin_of(search->scene, parent));
}

static void set_if_unset(const Search *search, int joint, int node) {
    int *chosen = &search->skeleton->nodes[joint];
    *chosen = *chosen == NONE ? node : *chosen;
}

static void find_chain(const Search *search, int first_joint, BoneKind first_kind, int count,
                       Side side) {
    int parent = NONE;
    for (int i = 0; i < count; i++) {
        set_if_unset(search, first_joint + i, find(search, first_kind + (BoneKind)i, side, parent));
        int node = search->skeleton->nodes[first_joint + i];
        parent = node == NONE ? parent : node;
    }
}

/* Where bones are named for their joints, the "shoulder" before the "elbow" is the upper arm. */
static void find_upper_arm_by_shoulder(const Search *search, Side side) {
    int *arm = &search->skeleton->nodes[first_arm_joint(side)];
    if (arm[ARM_UPPER] != NONE || arm[ARM_LOWER] == NONE) {
        return;
    }
    const Node *nodes = search->scene->nodes;
    int node = nodes[arm[ARM_LOWER]].parent;
    while (node != NONE && search->guesses[node].kind != BONE_ARM + ARM_SHOULDER) {
        node = nodes[node].parent;
    }
    Name lower = name_of_bone(nodes[arm[ARM_LOWER]].name);
    if (node != arm[ARM_SHOULDER] || name_ends_with(&lower, "elbow")) {
        arm[ARM_UPPER] = node;
        arm[ARM_SHOULDER] = node == arm[ARM_SHOULDER] ? NONE : arm[ARM_SHOULDER];
    }
}

static void find_digit(const Search *search, Side side, int digit) {
    int arm = first_arm_joint(side);
    int parent = arm + ARM_HAND;
    for (int bone = 0; bone < FINGER_JOINT_COUNT; bone++) {
        int joint = arm + digit_joint(digit, bone);
        set_if_unset(search, joint,
                     find_under_or_twin(search, BONE_DIGIT + (BoneKind)digit, side,
                                        search->skeleton->nodes[parent]));
        parent = joint;
    }
}

/* ---- The spine ---- */

static int parent_of(const Search *search, int node) {
    return node == NONE ? NONE : search->scene->nodes[node].parent;
}

static int common_ancestor(const Search *search, int first, int second) {
    while (first != NONE && second != NONE && !scene_is_under(search->scene, second, first)) {
        first = parent_of(search, first);
    }
    return second == NONE ? NONE : first;
}

/* Rigify calls every bone from the hips to the head "spine". The fifth is the neck. */
static void find_numbered_spine(const Search *search) {
    enum { RIGIFY_NECK = 4, RIGIFY_MOST_BONES = 8 };
    int chain[RIGIFY_MOST_BONES];
    int count = 0;
    for (int node = find(search, BONE_SPINE, SIDE_NONE, NONE);
         node != NONE && count < RIGIFY_MOST_BONES;
         node = find_under(search, BONE_SPINE, SIDE_NONE, node)) {
        chain[count++] = node;
    }
    if (count > RIGIFY_NECK + 1 && find_under(search, BONE_HEAD, SIDE_NONE, chain[0]) == NONE) {
        set_if_unset(search, JOINT_HIPS, chain[0]);
        set_if_unset(search, JOINT_NECK, chain[RIGIFY_NECK]);
        set_if_unset(search, JOINT_HEAD, chain[count - 1]);
    }
}

/* The first, the middle and the last of the nodes between the hips and the neck. */
static void find_trunk(const Search *search) {
    const int *nodes = search->skeleton->nodes;
    int hips = nodes[JOINT_HIPS];
    int top = nodes[JOINT_NECK] != NONE ? nodes[JOINT_NECK] : nodes[JOINT_HEAD];
    if (hips == NONE || top == NONE || !scene_is_under(search->scene, top, hips)) {
        return;
    }
    ARRAY(int) path = {0};
    for (int node = parent_of(search, top); node != hips; node = parent_of(search, node)) {
        const Node *between = &search->scene->nodes[node];
        if (between->is_skin_joint || !search->scene->nodes[top].is_skin_joint) {
            ARRAY_PUSH(path, node);
        }
    }
    size_t count = path.count;
    set_if_unset(search, JOINT_SPINE, count >= 1 ? path.items[count - 1] : NONE);
    set_if_unset(search, JOINT_CHEST, count >= 2 ? path.items[(count - 1) / 2] : NONE);
    set_if_unset(search, JOINT_UPPER_CHEST, count >= 3 ? path.items[0] : NONE);
    free(path.items);
}

static void find_spine(const Search *search) {
    const int *nodes = search->skeleton->nodes;
    find_numbered_spine(search);
    set_if_unset(search, JOINT_HIPS, find(search, BONE_HIPS, SIDE_NONE, NONE));
    set_if_unset(search, JOINT_NECK, find(search, BONE_NECK, SIDE_NONE, nodes[JOINT_HIPS]));
    set_if_unset(search, JOINT_HEAD, find(search, BONE_HEAD, SIDE_NONE, nodes[JOINT_NECK]));
    set_if_unset(search, JOINT_HIPS,
                 common_ancestor(search, nodes[JOINT_LEFT_LEG], nodes[JOINT_HEAD]));
    find_trunk(search);
}

void skeleton_find_by_names(Skeleton *skeleton) {
    const Scene *scene = skeleton->scene;
    Search search = {skeleton, scene, bone_names_guess(scene)};
    for (Side side = SIDE_LEFT; side <= SIDE_RIGHT; side++) {
        find_chain(&search, first_leg_joint(side), BONE_LEG, LEG_JOINT_COUNT, side);
        find_chain(&search, first_arm_joint(side), BONE_ARM, ARM_DIGITS, side);
        find_upper_arm_by_shoulder(&search, side);
        for (int digit = 0; digit < FINGER_COUNT; digit++) {
            find_digit(&search, side, digit);
        }
    }
    find_spine(&search);

    /* Eye bones that are not under the head are aim targets. */
    int head = skeleton->nodes[JOINT_HEAD];
    set_if_unset(&search, JOINT_LEFT_EYE, find_under_or_twin(&search, BONE_EYE, SIDE_LEFT, head));
    set_if_unset(&search, JOINT_RIGHT_EYE, find_under_or_twin(&search, BONE_EYE, SIDE_RIGHT, head));
    set_if_unset(&search, JOINT_JAW, find_under_or_twin(&search, BONE_JAW, SIDE_NONE, head));
    free(search.guesses);
}
