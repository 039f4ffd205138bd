#include "realizer/skeleton/bone_names.h"

#include "realizer/skeleton/name_words.h"

#include <limits.h>
#include <string.h>

/* ---- What one name says ---- */

enum { MOST_ENDINGS = 6 };

// clang-format off
static const char *const endings[BONE_KIND_COUNT][MOST_ENDINGS + 1] = {
    [BONE_HIPS] = {"hips", "hip", "pelvis"},
    [BONE_SPINE] = {"spine"},
    [BONE_NECK] = {"neck", "necktwist", "necklower", "首"},
    [BONE_HEAD] = {"head", "頭"},
    [BONE_JAW] = {"jaw", "jawroot", "lowerjaw"},
    [BONE_EYE] = {"eye", "eyeball", "eyesmplhf", "目"},
    [BONE_LEG + LEG_UPPER] = {"upperleg", "upleg", "thigh", "thighbend", "hip", "足"},
    [BONE_LEG + LEG_LOWER] = {"lowerleg", "leg", "calf", "shin", "knee", "ひざ"},
    [BONE_LEG + LEG_FOOT] = {"foot", "ankle", "足首"},
    [BONE_LEG + LEG_TOES] = {"toes", "toe", "toebase", "ball", "つま先"},
    [BONE_ARM + ARM_SHOULDER] = {"shoulder", "clavicle", "collar", "肩"},
    [BONE_ARM + ARM_UPPER] = {"upperarm", "arm", "shldr", "shldrbend", "腕"},
    [BONE_ARM + ARM_LOWER] = {"lowerarm", "forearm", "elbow", "forearmbend", "ひじ"},
    [BONE_ARM + ARM_HAND] = {"hand", "wrist", "fist", "手首"},
    /* A digit's word may be anywhere in its name. */
    [BONE_DIGIT] = {"thumb"}, {"index"}, {"middle", "mid"}, {"ring"}, {"little", "pinky", "pinkie"},
};

static const char *const vague_endings[] = {"spine", "neck", "hip", "leg", "shoulder", "arm", NULL};
static const char *const control_words[] = {"org", "mch", "ik", "fk", "ctrl", "control", "tweak", "pole",
                                            "target", "master", "half", "bulge", NULL};
static const char *const accessory_words[] = {"hair", "skirt", "coat", "cape", "cloth", "sleeve", "tail", "wing",
                                              "ear", "breast", "twist", "roll", "weapon", "prop", "slot", "socket",
                                              "face", "chin", "lip", "nose", "tongue", "teeth", "brow", "lid",
                                              "handslot", "髪", "スカート", NULL};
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

typedef struct {
    BoneKind kind;
    const char *word; /* from the table of endings */
} Match;

/* The longest ending wins, so that a ForeArm is not an Arm. */
static Match match_of(const Name *name) {
    Match best = {BONE_NONE, ""};
    for (BoneKind kind = BONE_HIPS; kind < BONE_KIND_COUNT; kind++) {
        bool side_fits = (kind >= BONE_EYE) == (name->side != SIDE_NONE);
        for (const char *const *ending = endings[kind]; side_fits && *ending; ending++) {
            bool matches = kind < BONE_DIGIT ? name_ends_with(name, *ending)
                                             : !best.kind && name_contains(name, *ending) &&
                                                   is_finger_joint(name, kind);
            if (matches && strlen(*ending) > strlen(best.word)) {
                best = (Match){kind, *ending};
            }
        }
    }
    return best;
}

static bool is_vague(const char *word) {
    const char *const *ending = vague_endings;
    while (*ending && strcmp(*ending, word) != 0) {
        ending++;
    }
    return *ending != NULL;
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
        BoneKind central = match_of(&name).kind;
        name.side = SIDE_LEFT;
        BoneKind sided = match_of(&name).kind;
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

/* ---- Labels ---- */

/* 3ds Max's "Finger0" is the thumb, and so is MakeHuman's "finger1". NONE for any other name. */
static int finger_number(const Name *name) {
    return name->side && name_ends_with(name, "finger") ? name->first_digit : NONE;
}

/* NONE if the numbers do not tell fingers apart, as those of "Finger.001" and "Finger.002" do not.
 * Nor do they if one finger's number is under another's. */
static int thumb_number(const Scene *scene, Token prefix) {
    int *numbers = gltf_allocate(scene->gltf, scene->count, sizeof(int));
    int highest = 0;
    bool starts_at_zero = false;
    ARRAY_FOREACH(node, scene->order) {
        Name name = name_after(prefix, &scene->nodes[*node]);
        int number = numbers[*node] = finger_number(&name);
        int parent = scene->nodes[*node].parent;
        if (number != NONE && parent != NONE && numbers[parent] != NONE &&
            numbers[parent] != number) {
            return NONE;
        }
        highest = number > highest ? number : highest;
        starts_at_zero |= number == 0 || match_of(&name).kind == BONE_DIGIT;
    }
    return highest == 0 ? NONE : !starts_at_zero;
}

/* A skinned mesh's node is no bone, though it is often called Head. */
static bool is_only_a_mesh(const Scene *scene, int node) {
    int child = scene_first_child(scene, node);
    return scene->nodes[node].skin != NONE && (child == NONE || !scene->nodes[child].is_skin_joint);
}

static BoneLabel label_of(const Name *name, int thumb) {
    Match match = match_of(name);
    int digit = thumb == NONE ? NONE : finger_number(name) - thumb;
    if (!match.kind && digit >= 0 && digit < FINGER_COUNT) {
        match.kind = BONE_DIGIT + (BoneKind)digit;
    }
    return (BoneLabel){
        .kind = match.kind,
        .side = name->side,
        .has_words = name->length > 0,
        .is_vague = is_vague(match.word),
        .is_control = has_any(name, control_words),
        .is_accessory = !match.kind && (has_any(name, accessory_words) || has_any(name, end_words)),
    };
}

static void mark_repeat(const Scene *scene, BoneLabel *labels, int node) {
    BoneLabel *own = &labels[node];
    int above = scene->nodes[node].parent;
    while (above != NONE && !labels[above].kind) {
        above = scene->nodes[above].parent;
    }
    if (above != NONE && labels[above].kind == own->kind && labels[above].side == own->side &&
        labels[above].is_control == own->is_control && labels[above].is_vague == own->is_vague) {
        own->is_repeat = labels[above].is_repeated = true;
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

BoneLabel *bone_labels(const Scene *scene) {
    BoneLabel *labels = gltf_allocate(scene->gltf, scene->count, sizeof(BoneLabel));
    Token prefix = common_prefix(scene);
    int thumb = thumb_number(scene, prefix);
    ARRAY_FOREACH(node, scene->order) {
        Name name = name_after(prefix, &scene->nodes[*node]);
        labels[*node] = is_only_a_mesh(scene, *node) ? (BoneLabel){0} : label_of(&name, thumb);
        if (labels[*node].kind) {
            mark_repeat(scene, labels, *node);
        }
    }
    warn_of_long_name(scene);
    return labels;
}

/* ---- Kinds ---- */

BoneKind bone_kind_of_joint(int joint) {
    static const BoneKind central[JOINT_LEFT_LEG] = {
        BONE_HIPS, BONE_SPINE, BONE_SPINE, BONE_SPINE, BONE_NECK,
        BONE_HEAD, BONE_EYE,   BONE_EYE,   BONE_JAW,
    };
    int in_arm = joint_in_arm(joint);
    if (in_arm >= ARM_DIGITS) {
        return BONE_DIGIT + (BoneKind)((in_arm - ARM_DIGITS) / FINGER_JOINT_COUNT);
    }
    if (in_arm != NONE) {
        return BONE_ARM + (BoneKind)in_arm;
    }
    return joint < JOINT_LEFT_LEG
               ? central[joint]
               : BONE_LEG + (BoneKind)((joint - JOINT_LEFT_LEG) % LEG_JOINT_COUNT);
}

static int part_of(BoneKind kind) {
    return (kind > BONE_HEAD) + (kind >= BONE_LEG) + (kind >= BONE_ARM) + (kind >= BONE_DIGIT);
}

bool bone_kinds_share_a_part(BoneKind first, BoneKind second) {
    return part_of(first) == part_of(second);
}
