#include "realizer/avatar/names/bones.h"

#include "base/vocabulary.h"
#include "realizer/avatar/names/words.h"

#include <limits.h>
#include <string.h>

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
                                           "master", "half", "bulge"};
static const char *const end_words[] = {"end", "tip", "nub"};
// clang-format on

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

/* ---- The prefix ---- */

enum { MOST_PREFIX_BYTES = 128, FEWEST_NAMES_FOR_A_PREFIX = 8 };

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
    for (size_t offset = 0; total >= FEWEST_NAMES_FOR_A_PREFIX && offset < MOST_PREFIX_BYTES &&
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
    bool is_helper = has_any(name, helper_words, COUNT_OF(helper_words));
    bool is_plain_thigh = kind == BONE_LEG + LEG_UPPER && !name_ends_with(name, "hip");
    return (BoneGuess){node->skin == NONE ? kind : BONE_NONE, name->side,
                       SCORE_SKIN_JOINT * node->is_skin_joint + SCORE_NO_HELPER * !is_helper +
                           SCORE_LIKELIER * is_plain_thigh};
}

/* Prefers a finger's bone that has more of the finger under it, which a corrective bone has not. */
static void favour_digits_that_go_on(const Scene *scene, BoneGuess *guesses) {
    unsigned *digits_under = memory_allocate_array((size_t)scene->count, sizeof(unsigned));
    for (size_t at = scene->order.count; at-- > 0;) {
        int node = scene->order.items[at];
        unsigned own =
            guesses[node].kind >= BONE_DIGIT ? 1U << (guesses[node].kind - BONE_DIGIT) : 0;
        guesses[node].score += digits_under[node] & own ? SCORE_LIKELIER : 0;
        if (scene->nodes[node].parent != NONE) {
            digits_under[scene->nodes[node].parent] |= digits_under[node] | own;
        }
    }
    free(digits_under);
}

BoneGuess *bone_names_guess(const Scene *scene) {
    BoneGuess *guesses = memory_allocate_array((size_t)scene->count, sizeof(BoneGuess));
    Token prefix = common_prefix(scene);
    int thumb = thumb_number(scene, prefix);
    ARRAY_FOREACH(node, scene->order) {
        Name name = name_after(prefix, &scene->nodes[*node]);
        guesses[*node] = guess_of(&scene->nodes[*node], &name, thumb);
    }
    favour_digits_that_go_on(scene, guesses);
    return guesses;
}
