#include "bml/sigml/grammar.h"

#include "base/vocabulary.h"

typedef enum {
    IS_HALF = 1 << 0, /* of a sign */
    IS_MANUAL = 1 << 1,
    IS_HANDCONFIG = 1 << 2,
    IS_SITE = 1 << 3,
    IS_HAND_PART = 1 << 4,
    IS_POSTURE = 1 << 5,
    IS_MOTION = 1 << 6,
    IS_TIER = 1 << 7,
    IS_ITEM = 1 << 8,
} Role;

typedef struct {
    const char *name;
    unsigned roles, holds;
    const char *attributes; /* each between spaces */
} Rule;

/* Those called approx_, abs_, def_locname and realspace only loosen or label what is played. */
#define STATE_CHANGE " speed fast slow tense rest halt manner abs_motion def_locname "
#define PATH STATE_CHANGE "size zigzag_style zigzag_size ellipse_direction ellipse_size "
#define PLACE                                                                                      \
    " location side contact second_location second_side def_locname approx_location "              \
    "approx_second_location "
#define TIER(name)                                                                                 \
    {                                                                                              \
        name "_tier", IS_TIER, IS_ITEM,                                                            \
            " presynchronization postsynchronization fitpicturetomanual "                          \
    }
#define TOGETHER(name)                                                                             \
    { name "_par", IS_ITEM, IS_ITEM, "" }
#define ITEM(name, attributes)                                                                     \
    { name, IS_ITEM, 0, " speed amount " attributes " " }
#define FACE_ITEM(name) ITEM(name, "movement big")

// clang-format off
static const Rule rules[] = {
    {"handconfig", IS_HANDCONFIG | IS_POSTURE, 0,
     " handshape mainbend thumbpos ceeopening second_handshape second_mainbend second_thumbpos"
     " second_ceeopening specialfingers exempteddigits bend1 bend2 bend3 bend4 bend5 contactpair"
     " contactkind second_contactpair second_contactkind thumbbetween thumbenclosed thumbcontact"
     " opposedfinger extfidir second_extfidir palmor second_palmor approx_shape second_approx_shape"
     " approx_extfidir approx_palmor abs_extfidir abs_palmor def_locname "},
    {"split_handconfig", IS_POSTURE, IS_HANDCONFIG, ""},
    {"location_bodyarm", IS_SITE | IS_POSTURE, IS_HAND_PART, PLACE},
    {"location_hand", IS_HAND_PART | IS_POSTURE, IS_HAND_PART, PLACE "digits second_digits "},
    {"split_location", IS_POSTURE, IS_SITE | IS_HAND_PART, ""},
    {"handconstellation", IS_POSTURE, IS_SITE | IS_HAND_PART, " contact "},

    {"directedmotion", IS_MOTION, 0, PATH "direction second_direction curve curve_size "},
    {"circularmotion", IS_MOTION, 0, PATH "axis second_axis start end clockplus second_clockplus "},
    {"wristmotion", IS_MOTION, 0, STATE_CHANGE "motion size "},
    {"fingerplay", IS_MOTION, 0, STATE_CHANGE "digits exempteddigits "},
    {"crossmotion", IS_MOTION, 0, STATE_CHANGE "cross size "},
    {"changeposture", IS_MOTION, 0, STATE_CHANGE},
    {"nomotion", IS_MOTION, 0, STATE_CHANGE},
    {"no_motion", IS_MOTION, 0, STATE_CHANGE},
    {"seq_motion", IS_MOTION, IS_MOTION, STATE_CHANGE "fused "},
    {"par_motion", IS_MOTION, IS_MOTION, STATE_CHANGE},
    {"split_motion", IS_MOTION, IS_MOTION, STATE_CHANGE},
    {"tgt_motion", IS_MOTION, IS_MOTION | IS_POSTURE, STATE_CHANGE},
    {"rpt_motion", IS_MOTION, IS_MOTION,
     STATE_CHANGE "repetition second_repetition alternating second_alternating repetition_baseshift"
     " baseshift_size baseshift_incrdecr baseshift_incrdecr_size repetition_incrdecr"
     " repetition_incrdecr_size "},

    {"hamgestural_sign", 0, IS_HALF, " gloss speed timescale duration "},
    {"sign_manual", IS_HALF | IS_MANUAL, IS_MANUAL | IS_POSTURE | IS_MOTION,
     " both_hands nondominant holdover lr_symm ud_symm oi_symm outofphase realspace "},
    {"sign_nonmanual", IS_HALF, IS_TIER, ""},

    TIER("mouthing"), TIER("facialexpr"), TIER("eyegaze"), TIER("head"), TIER("shoulder"),
    TIER("body"), TIER("extra"),
    TOGETHER("mouthing"), TOGETHER("facial_expr"), TOGETHER("eye"), TOGETHER("head"),
    TOGETHER("shoulder"), TOGETHER("body"), TOGETHER("extra"),
    ITEM("mouth_picture", "picture"), ITEM("eye_gaze", "direction movement"),
    FACE_ITEM("mouth_gesture"), FACE_ITEM("eye_brows"), FACE_ITEM("eye_lids"), FACE_ITEM("nose"),
    FACE_ITEM("head_movement"), FACE_ITEM("shoulder_movement"), FACE_ITEM("body_movement"),
    ITEM("neutral", ""),
};
// clang-format on

/* NULL if there is none. */
static const Rule *rule_of(const XmlNode *element) {
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        if (rules[i].name[0] == element->name[0] && xml_is(element, rules[i].name)) {
            return &rules[i];
        }
    }
    return NULL;
}

bool grammar_allows(const XmlNode *element) {
    const Rule *own = rule_of(element);
    const Rule *owner = rule_of(element->parent);
    return own && owner && (own->roles & owner->holds);
}

const XmlNode *grammar_from(const XmlNode *node) {
    while (node && !(node->name && grammar_allows(node))) {
        node = node->next;
    }
    return node;
}

static bool lists(const char *list, const char *name) {
    for (const char *found = list; (found = strstr(found, name)); found++) {
        if (found[-1] == ' ' && found[strlen(name)] == ' ') {
            return true;
        }
    }
    return false;
}

/* A flag that is off asks for nothing. */
static void check_attributes(Lowering *lowering, const XmlNode *element) {
    const char *played = rule_of(element)->attributes;
    for (const XmlAttribute *given = element->attributes; given->name; given++) {
        if (!*given->space && !lists(played, given->name) &&
            !token_is(token_of(given->value), "false")) {
            lowering_warn(lowering, element, "the attribute \"%s\" of <%s> is not played",
                          excerpt(given->name).text, element->name);
        }
    }
}

static void warn_of_text(Lowering *lowering, const XmlNode *node) {
    Token text = token_of(node->text);
    if (text.length > 0) {
        Excerpt line = excerpt(text.text);
        lowering_warn(lowering, node, "the text \"%.*s\" in <%s> is ignored",
                      (int)strcspn(line.text, "\n"), line.text, node->parent->name);
    }
}

void grammar_check(Lowering *lowering, const XmlNode *sign) {
    check_attributes(lowering, sign);
    for (const XmlNode *node = sign->child; node; node = node->next) {
        if (node->text) {
            warn_of_text(lowering, node);
        } else if (grammar_allows(node)) {
            grammar_check(lowering, node);
        } else {
            lowering_warn(lowering, node, "<%s> is not played inside <%s>",
                          excerpt(node->name).text, sign->name);
        }
    }
}
