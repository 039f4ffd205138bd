/* Finding the joints' nodes. Limbs are found by their names. Tools do not agree on the spine's
 * names, so the spine is found as the path from the hips to the head. */
#include "realizer/avatar/name_words.h"
#include "realizer/avatar/skeleton.h"

#include <limits.h>
#include <string.h>

/* ---- What one name says ---- */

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

/* Parts of a score. Each outweighs the sum of those before it. */
enum { SCORE_LIKELIER = 1, SCORE_NO_HELPER = 2, SCORE_SKIN_JOINT = 4, SCORE_UNDER_PARENT = 8 };

typedef struct {
    BoneKind kind;
    Side side;
    int score; /* the highest wins among nodes of one kind */
} BoneGuess;

enum { MOST_ENDINGS = 5 };

// clang-format off
static const char *const endings[BONE_KIND_COUNT][MOST_ENDINGS + 1] = {
    [BONE_HIPS] = {"hips", "hip", "pelvis"},
    [BONE_SPINE] = {"spine"},
    [BONE_NECK] = {"neck", "necktwist", "necklower"},
    [BONE_HEAD] = {"head"},
    [BONE_JAW] = {"jaw", "jawroot", "lowerjaw"},
    [BONE_EYE] = {"eye", "eyeball", "eyesmplhf"},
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

/* Words in the names of control bones and of end markers, which deform no skin. */
static const char *const helper_words[] = {"org", "mch", "ik", "fk", "ctrl", "tweak", "pole", "target",
                                           "master", "half", "bulge", NULL};
static const char *const end_words[] = {"end", "tip", "nub", NULL};
static const char *const palm_words[] = {"metacarpal", "inhand", "palm", NULL};
// clang-format on

static bool has_any(const Name *name, const char *const *words) {
    while (*words && !name_contains(name, *words)) {
        words++;
    }
    return *words != NULL;
}

/* Some rigs have a bone in the palm before each finger. In a thumb, that bone is the first. */
static bool is_finger_joint(const Name *name, BoneKind kind) {
    bool is_in_palm = has_any(name, palm_words) || name->number == 0;
    return (kind == BONE_DIGIT || !is_in_palm) && !has_any(name, end_words);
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

/* ---- The prefix ---- */

enum { FEWEST_NAMES_FOR_A_PREFIX = 8 };

typedef ARRAY(const char *) Texts;

/* The names of limbs and of the spine, on either side. Only these decide the prefix, since hair and
 * clothes can outnumber them under other prefixes. */
static Texts names_of_limbs(const Scene *scene) {
    Texts texts = {0};
    ARRAY_FOREACH(node, scene->order) {
        Name name = name_of_bone(scene->nodes[*node].name);
        name.side = SIDE_NONE;
        BoneKind central = kind_of(&name);
        name.side = SIDE_LEFT;
        BoneKind sided = kind_of(&name);
        if (scene->nodes[*node].skin == NONE && (central || (sided && sided < BONE_DIGIT))) {
            ARRAY_PUSH(texts, scene->nodes[*node].name);
        }
    }
    return texts;
}

static char commonest_byte(const Texts *texts, size_t offset) {
    size_t counts[UCHAR_MAX + 1] = {0};
    unsigned char best = 0;
    ARRAY_FOREACH(text, *texts) {
        unsigned char byte = (unsigned char)(*text)[offset];
        counts[byte]++;
        best = counts[byte] > counts[best] ? byte : best;
    }
    return (char)best;
}

/* The whole words that over three quarters of the limbs' names begin with. They may sound like a
 * side or a finger, as "Avatar_R_" and "Ring_Girl:" do. */
static Token common_prefix(const Scene *scene) {
    Texts texts = names_of_limbs(scene);
    size_t total = texts.count;
    Token prefix = {"", 0};
    for (size_t offset = 0; total >= FEWEST_NAMES_FOR_A_PREFIX && offset < MAX_MODEL_NAME_BYTES &&
                            4 * texts.count > 3 * total;
         offset++) {
        prefix =
            name_has_boundary_at(texts.items[0], offset) ? (Token){texts.items[0], offset} : prefix;
        char byte = commonest_byte(&texts, offset);
        ARRAY_KEEP(text, texts, byte && (*text)[offset] == byte);
    }
    free(texts.items);
    return prefix;
}

static Name name_after(Token prefix, const Node *node) {
    bool has_prefix = node->name && strncmp(node->name, prefix.text, prefix.length) == 0;
    return name_of_bone(has_prefix ? node->name + prefix.length : node->name);
}

/* ---- Guesses ---- */

/* 3ds Max's "Finger0" is the thumb, and so is MakeHuman's "finger1". NONE for any other name. */
static int finger_number(const Name *name) {
    return name->side && name_ends_with(name, "finger") ? name->first_digit : NONE;
}

static int thumb_number(const Scene *scene, Token prefix) {
    ARRAY_FOREACH(node, scene->order) {
        Name name = name_after(prefix, &scene->nodes[*node]);
        if (finger_number(&name) == 0 || kind_of(&name) == BONE_DIGIT) {
            return 0;
        }
    }
    return 1;
}

/* A skinned mesh's node is no bone, though it is often called Head. A "hip" is the thigh only if
 * nothing else is, since some rigs have one between the hips and each thigh. */
static BoneGuess guess_of(const Node *node, const Name *name, int thumb) {
    BoneKind kind = kind_of(name);
    int digit = finger_number(name) - thumb;
    if (!kind && digit >= 0 && digit < FINGER_COUNT) {
        kind = BONE_DIGIT + (BoneKind)digit;
    }
    bool is_helper = has_any(name, helper_words);
    bool is_plain_thigh = kind == BONE_LEG + LEG_UPPER && !name_ends_with(name, "hip");
    return (BoneGuess){node->skin == NONE ? kind : BONE_NONE, name->side,
                       SCORE_SKIN_JOINT * node->is_skin_joint + SCORE_NO_HELPER * !is_helper +
                           SCORE_LIKELIER * is_plain_thigh};
}

/* Prefers a finger's bone that has more of the finger under it, which a corrective bone has not. */
static void favour_digits_that_go_on(const Scene *scene, BoneGuess *guesses) {
    unsigned *digits_under = gltf_allocate(scene->gltf, scene->count, sizeof(unsigned));
    for (size_t at = scene->order.count; at-- > 0;) {
        int node = scene->order.items[at];
        unsigned own =
            guesses[node].kind >= BONE_DIGIT ? 1U << (guesses[node].kind - BONE_DIGIT) : 0;
        guesses[node].score += digits_under[node] & own ? SCORE_LIKELIER : 0;
        if (scene->nodes[node].parent != NONE) {
            digits_under[scene->nodes[node].parent] |= digits_under[node] | own;
        }
    }
}

static void warn_of_long_name(const Scene *scene) {
    ARRAY_FOREACH(node, scene->order) {
        const char *name = scene->nodes[*node].name;
        if (name && strlen(name) > MAX_MODEL_NAME_BYTES) {
            report_add(scene->gltf->report, PATH_OF(scene->gltf->nodes, *node),
                       "this name, and any like it, is past the limit of %d bytes, so the search "
                       "for bones ignores its start",
                       MAX_MODEL_NAME_BYTES);
            return;
        }
    }
}

/* One for each of the file's nodes. */
static BoneGuess *guess_all(const Scene *scene) {
    BoneGuess *guesses = gltf_allocate(scene->gltf, scene->count, sizeof(BoneGuess));
    Token prefix = common_prefix(scene);
    int thumb = thumb_number(scene, prefix);
    ARRAY_FOREACH(node, scene->order) {
        Name name = name_after(prefix, &scene->nodes[*node]);
        guesses[*node] = guess_of(&scene->nodes[*node], &name, thumb);
    }
    favour_digits_that_go_on(scene, guesses);
    return guesses;
}

/* ---- Limbs ---- */

typedef struct {
    int *nodes; /* the skeleton's */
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
    int *chosen = &search->nodes[joint];
    *chosen = *chosen == NONE ? node : *chosen;
}

static void find_chain(const Search *search, int first_joint, BoneKind first_kind, int count,
                       Side side) {
    int parent = NONE;
    for (int i = 0; i < count; i++) {
        set_if_unset(search, first_joint + i, find(search, first_kind + (BoneKind)i, side, parent));
        int node = search->nodes[first_joint + i];
        parent = node == NONE ? parent : node;
    }
}

/* Where bones are named for their joints, the "shoulder" before the "elbow" is the upper arm. */
static void find_upper_arm_by_shoulder(const Search *search, Side side) {
    int *arm = &search->nodes[first_arm_joint(side)];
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
        set_if_unset(
            search, joint,
            find_under_or_twin(search, BONE_DIGIT + (BoneKind)digit, side, search->nodes[parent]));
        parent = joint;
    }
}

/* ---- The spine ---- */

static int common_ancestor(const Search *search, int first, int second) {
    while (first != NONE && second != NONE && !scene_is_under(search->scene, second, first)) {
        first = search->scene->nodes[first].parent;
    }
    return second == NONE ? NONE : first;
}

/* Rigify calls every bone from the hips to the head "spine". The fifth is the neck. */
static void find_numbered_spine(const Search *search) {
    enum { RIGIFY_NECK = 4, RIGIFY_MOST_BONES = 8 };
    int chain[RIGIFY_MOST_BONES];
    int count = 0;
    int node = find(search, BONE_SPINE, SIDE_NONE, NONE);
    while (node != NONE && count < RIGIFY_MOST_BONES) {
        chain[count++] = node;
        node = find_under(search, BONE_SPINE, SIDE_NONE, node);
    }
    if (count > RIGIFY_NECK + 1 && find_under(search, BONE_HEAD, SIDE_NONE, chain[0]) == NONE) {
        if (node != NONE && search->nodes[JOINT_HEAD] == NONE) {
            report_add(search->scene->gltf->report, PATH_OF(search->scene->gltf->nodes, node),
                       "this node is past the limit of %d spine bones, so the one before it is "
                       "used as head; name the head with --overrides",
                       RIGIFY_MOST_BONES);
        }
        set_if_unset(search, JOINT_HIPS, chain[0]);
        set_if_unset(search, JOINT_NECK, chain[RIGIFY_NECK]);
        set_if_unset(search, JOINT_HEAD, chain[count - 1]);
    }
}

/* The first, the middle and the last of the nodes between the hips and the neck. */
static void find_trunk(const Search *search) {
    const int *nodes = search->nodes;
    int hips = nodes[JOINT_HIPS];
    int top = nodes[JOINT_NECK] != NONE ? nodes[JOINT_NECK] : nodes[JOINT_HEAD];
    if (hips == NONE || top == NONE || !scene_is_under(search->scene, top, hips)) {
        return;
    }
    ARRAY(int) path = {0};
    for (int node = search->scene->nodes[top].parent; node != hips;
         node = search->scene->nodes[node].parent) {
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
    const int *nodes = search->nodes;
    find_numbered_spine(search);
    set_if_unset(search, JOINT_HIPS, find(search, BONE_HIPS, SIDE_NONE, NONE));
    set_if_unset(search, JOINT_NECK, find(search, BONE_NECK, SIDE_NONE, nodes[JOINT_HIPS]));
    set_if_unset(search, JOINT_HEAD, find(search, BONE_HEAD, SIDE_NONE, nodes[JOINT_NECK]));
    set_if_unset(search, JOINT_HIPS,
                 common_ancestor(search, nodes[JOINT_LEFT_LEG], nodes[JOINT_HEAD]));
    find_trunk(search);
}

void skeleton_search(Skeleton *skeleton) {
    const Scene *scene = skeleton->scene;
    Search search = {skeleton->nodes, scene, guess_all(scene)};
    warn_of_long_name(scene);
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
}
