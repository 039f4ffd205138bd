/* Limbs are found by the last words of their names, whatever stands before them. The spine's names
 * agree on nothing between tools, so it is found as the path from the hips to the head. */
#include "realizer/avatar/names.h"
#include "realizer/avatar/skeleton/skeleton.h"

#include <string.h>

typedef enum {
    BONE_NONE,
    BONE_HIPS,
    BONE_SPINE,
    BONE_NECK,
    BONE_HEAD,
    BONE_JAW,
    BONE_EYE, /* from here on they have a side */
    BONE_LEG,
    BONE_ARM = BONE_LEG + LEG_JOINT_COUNT,
    BONE_DIGIT = BONE_ARM + ARM_DIGITS,
    BONE_KIND_COUNT = BONE_DIGIT + FINGER_COUNT,
} BoneKind;

enum { MOST_ENDINGS = 5 };

// clang-format off
static const char *const endings[BONE_KIND_COUNT][MOST_ENDINGS + 1] = {
    [BONE_HIPS] = {"hips", "hip", "pelvis"},
    [BONE_SPINE] = {"spine"},
    [BONE_NECK] = {"neck", "necktwist", "necklower"},
    [BONE_HEAD] = {"head"},
    [BONE_JAW] = {"jaw", "jawroot", "lowerjaw"},
    [BONE_EYE] = {"eye", "eyeball"},
    [BONE_LEG + LEG_UPPER] = {"upperleg", "upleg", "thigh", "thighbend", "hip"},
    [BONE_LEG + LEG_LOWER] = {"lowerleg", "leg", "calf", "shin", "knee"},
    [BONE_LEG + LEG_FOOT] = {"foot", "ankle"},
    [BONE_LEG + LEG_TOES] = {"toes", "toe", "toebase", "ball"},
    [BONE_ARM + ARM_SHOULDER] = {"shoulder", "clavicle", "collar"},
    [BONE_ARM + ARM_UPPER] = {"upperarm", "arm", "shldr", "shldrbend"},
    [BONE_ARM + ARM_LOWER] = {"lowerarm", "forearm", "elbow", "forearmbend"},
    [BONE_ARM + ARM_HAND] = {"hand", "wrist"},
    /* A digit's word may be anywhere in its name. */
    [BONE_DIGIT] = {"thumb"}, {"index"}, {"middle", "mid"}, {"ring"}, {"little", "pinky", "pinkie"},
};

/* Words of bones that steer others, or mark an end, and move no skin themselves. */
static const char *const helper_words[] = {"org", "mch", "ik", "fk", "ctrl", "tweak", "pole", "target"};
static const char *const end_words[] = {"end", "tip", "nub"};
// clang-format on

typedef struct {
    BoneKind kind;
    Side side;
    int merit; /* among nodes of one kind */
} Label;

typedef struct {
    Skeleton *skeleton;
    const Scene *scene;
    Label *labels; /* for each node */
} Search;

static bool has_any(const Name *name, const char *const *words, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (name_contains(name, words[i])) {
            return true;
        }
    }
    return false;
}

/* Some rigs have a bone in the palm before each finger. In a thumb, that bone is the first. */
static bool is_finger_joint(const Name *name, BoneKind kind) {
    bool is_in_palm = name_contains(name, "metacarpal") || name_contains(name, "inhand") ||
                      name_contains(name, "palm") || name->number == 0;
    return (kind == BONE_DIGIT || !is_in_palm) && !has_any(name, end_words, COUNT_OF(end_words));
}

/* The longest ending wins, so that a ForeArm is not an Arm. */
static BoneKind kind_of(const Name *name) {
    BoneKind best = BONE_NONE;
    size_t longest = 0;
    for (BoneKind kind = BONE_HIPS; kind < BONE_KIND_COUNT; kind++) {
        bool side_fits = (kind >= BONE_EYE) == (name->side != SIDE_NONE);
        for (const char *const *ending = endings[kind]; side_fits && *ending; ending++) {
            bool matches = kind < BONE_DIGIT ? name_ends_with(name, *ending)
                                             : !best && name_contains(name, *ending) &&
                                                   is_finger_joint(name, kind);
            if (matches && strlen(*ending) > longest) {
                best = kind;
                longest = strlen(*ending);
            }
        }
    }
    return best;
}

/* A skinned mesh's node moves nothing, though it is often called Head. */
static Label label_of(const Node *node) {
    Name name = name_of_bone(node->name);
    bool is_helper = has_any(&name, helper_words, COUNT_OF(helper_words));
    return (Label){node->skin == NONE ? kind_of(&name) : BONE_NONE, name.side,
                   2 * node->is_skin_joint + !is_helper};
}

/* The best node of a kind; of equals, the nearest to the root. Being under `parent` counts most. */
static int find(const Search *search, BoneKind kind, Side side, int parent) {
    const int merit_of_parent = 4;
    int best = NONE;
    int best_merit = NONE;
    ARRAY_FOREACH(node, search->scene->order) {
        Label label = search->labels[*node];
        bool is_under = parent != NONE && scene_is_under(search->scene, *node, parent);
        int merit = label.merit + (is_under ? merit_of_parent : 0);
        if (label.kind == kind && label.side == side &&
            (merit > best_merit || (merit == best_merit && search->scene->nodes[*node].depth <
                                                               search->scene->nodes[best].depth))) {
            best = *node;
            best_merit = merit;
        }
    }
    return best;
}

static int find_under(const Search *search, BoneKind kind, Side side, int parent) {
    int node = parent == NONE ? NONE : find(search, kind, side, parent);
    return node != NONE && scene_is_under(search->scene, node, parent) ? node : NONE;
}

static void offer(const Search *search, int joint, int node) {
    int *chosen = &search->skeleton->nodes[joint];
    *chosen = *chosen == NONE ? node : *chosen;
}

static void find_chain(const Search *search, int first_joint, BoneKind first_kind, int count,
                       Side side) {
    int parent = NONE;
    for (int i = 0; i < count; i++) {
        offer(search, first_joint + i, find(search, first_kind + (BoneKind)i, side, parent));
        int node = search->skeleton->nodes[first_joint + i];
        parent = node == NONE ? parent : node;
    }
}

static void find_digit(const Search *search, Side side, int digit) {
    int arm = first_arm_joint(side);
    int parent = arm + ARM_HAND;
    for (int bone = 0; bone < FINGER_JOINT_COUNT; bone++) {
        int joint = arm + digit_joint(digit, bone);
        offer(search, joint,
              find_under(search, BONE_DIGIT + (BoneKind)digit, side,
                         search->skeleton->nodes[parent]));
        parent = joint;
    }
}

/* ---- The spine ---- */

static int parent_of(const Search *search, int node) {
    return node == NONE ? NONE : search->scene->nodes[node].parent;
}

static int fork_of(const Search *search, int first, int second) {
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
        offer(search, JOINT_HIPS, chain[0]);
        offer(search, JOINT_NECK, chain[RIGIFY_NECK]);
        offer(search, JOINT_HEAD, chain[count - 1]);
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
    offer(search, JOINT_SPINE, count >= 1 ? path.items[count - 1] : NONE);
    offer(search, JOINT_CHEST, count >= 2 ? path.items[(count - 1) / 2] : NONE);
    offer(search, JOINT_UPPER_CHEST, count >= 3 ? path.items[0] : NONE);
    free(path.items);
}

static void find_spine(const Search *search) {
    const int *nodes = search->skeleton->nodes;
    find_numbered_spine(search);
    offer(search, JOINT_HIPS, find(search, BONE_HIPS, SIDE_NONE, NONE));
    offer(search, JOINT_NECK, find(search, BONE_NECK, SIDE_NONE, nodes[JOINT_HIPS]));
    offer(search, JOINT_HEAD, find(search, BONE_HEAD, SIDE_NONE, nodes[JOINT_NECK]));
    offer(search, JOINT_HIPS, fork_of(search, nodes[JOINT_LEFT_LEG], nodes[JOINT_HEAD]));
    find_trunk(search);
}

void skeleton_find_by_names(Skeleton *skeleton) {
    const Scene *scene = skeleton->scene;
    Search search = {skeleton, scene, memory_allocate_array((size_t)scene->count, sizeof(Label))};
    ARRAY_FOREACH(node, scene->order) {
        search.labels[*node] = label_of(&scene->nodes[*node]);
    }
    for (Side side = SIDE_LEFT; side <= SIDE_RIGHT; side++) {
        find_chain(&search, first_leg_joint(side), BONE_LEG, LEG_JOINT_COUNT, side);
        find_chain(&search, first_arm_joint(side), BONE_ARM, ARM_DIGITS, side);
        for (int digit = 0; digit < FINGER_COUNT; digit++) {
            find_digit(&search, side, digit);
        }
    }
    find_spine(&search);

    /* Eye bones that are not on the head are targets to aim at. */
    int head = skeleton->nodes[JOINT_HEAD];
    offer(&search, JOINT_LEFT_EYE, find_under(&search, BONE_EYE, SIDE_LEFT, head));
    offer(&search, JOINT_RIGHT_EYE, find_under(&search, BONE_EYE, SIDE_RIGHT, head));
    offer(&search, JOINT_JAW, find_under(&search, BONE_JAW, SIDE_NONE, head));
    free(search.labels);
}
