#include "bml/sigml/element.h"

/* ---- The grammar ---- */

typedef enum {
    IS_SIGN_PART = 1 << 0, /* manual or non-manual */
    IS_MANUAL = 1 << 1,
    IS_HANDCONFIG = 1 << 2,
    IS_SITE = 1 << 3,
    IS_HAND_PART = 1 << 4,
    IS_POSTURE = 1 << 5,
    IS_MOTION = 1 << 6,
    IS_TIER = 1 << 7,
    IS_ITEM = 1 << 8, /* of a tier */
} Category;

typedef struct {
    const char *name;
    unsigned categories, children; /* Category bits: its own, and those that it may hold */
    const char *attributes;        /* as xml_is_listed takes them */
} Rule;

// clang-format off
/* approx_*, abs_*, def_locname and realspace only loosen or label a sign. They are accepted, and
 * change nothing. */
#define MANNER " speed fast slow tense rest halt manner abs_motion def_locname "
#define PATH MANNER "size zigzag_style zigzag_size ellipse_direction ellipse_size "
#define LOCATION " location side contact second_location second_side def_locname approx_location" \
    " approx_second_location "
#define TIER(name) {name "_tier", IS_TIER, IS_ITEM, \
    " presynchronization postsynchronization fitpicturetomanual "}
#define PARALLEL(name) {name "_par", IS_ITEM, IS_ITEM, ""}
#define ITEM(name, attributes) {name, IS_ITEM, 0, " speed amount " attributes " "}
#define FACE_ITEM(name) ITEM(name, "movement big")

static const Rule rules[] = {
    {"handconfig", IS_HANDCONFIG | IS_POSTURE, 0,
     " handshape mainbend thumbpos ceeopening second_handshape second_mainbend second_thumbpos"
     " second_ceeopening specialfingers exempteddigits bend1 bend2 bend3 bend4 bend5 contactpair"
     " contactkind second_contactpair second_contactkind thumbbetween thumbenclosed thumbcontact"
     " opposedfinger extfidir second_extfidir palmor second_palmor approx_shape second_approx_shape"
     " approx_extfidir approx_palmor abs_extfidir abs_palmor def_locname "},
    {"split_handconfig", IS_POSTURE, IS_HANDCONFIG, ""},
    {"location_bodyarm", IS_SITE | IS_POSTURE, IS_HAND_PART, LOCATION},
    {"location_hand", IS_HAND_PART | IS_POSTURE, IS_HAND_PART, LOCATION "digits second_digits "},
    {"split_location", IS_POSTURE, IS_SITE | IS_HAND_PART, ""},
    {"handconstellation", IS_POSTURE, IS_SITE | IS_HAND_PART, " contact "},

    {"directedmotion", IS_MOTION, 0, PATH "direction second_direction curve curve_size "},
    {"circularmotion", IS_MOTION, 0, PATH "axis second_axis start end clockplus second_clockplus "},
    {"wristmotion", IS_MOTION, 0, MANNER "motion size "},
    {"fingerplay", IS_MOTION, 0, MANNER "digits exempteddigits "},
    {"crossmotion", IS_MOTION, 0, MANNER "cross size "},
    {"changeposture", IS_MOTION, 0, MANNER},
    {"nomotion", IS_MOTION, 0, MANNER},
    {"no_motion", IS_MOTION, 0, MANNER},
    {"seq_motion", IS_MOTION, IS_MOTION, MANNER "fused "},
    {"par_motion", IS_MOTION, IS_MOTION, MANNER},
    {"split_motion", IS_MOTION, IS_MOTION, MANNER},
    {"tgt_motion", IS_MOTION, IS_MOTION | IS_POSTURE, MANNER},
    {"rpt_motion", IS_MOTION, IS_MOTION,
     MANNER "repetition second_repetition alternating second_alternating repetition_baseshift"
     " baseshift_size baseshift_incrdecr baseshift_incrdecr_size repetition_incrdecr"
     " repetition_incrdecr_size "},

    {"hamgestural_sign", 0, IS_SIGN_PART, " gloss speed timescale duration "},
    {"sign_manual", IS_SIGN_PART | IS_MANUAL, IS_MANUAL | IS_POSTURE | IS_MOTION,
     " both_hands nondominant holdover lr_symm ud_symm oi_symm outofphase realspace "},
    {"sign_nonmanual", IS_SIGN_PART, IS_TIER, ""},

    TIER("mouthing"), TIER("facialexpr"), TIER("eyegaze"), TIER("head"), TIER("shoulder"),
    TIER("body"), TIER("extra"),
    PARALLEL("mouthing"), PARALLEL("facial_expr"), PARALLEL("eye"), PARALLEL("head"),
    PARALLEL("shoulder"), PARALLEL("body"), PARALLEL("extra"),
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

static bool is_played(const XmlNode *element) {
    const Rule *own = rule_of(element);
    const Rule *owner = rule_of(element->parent);
    return own && owner && (own->categories & owner->children);
}

const XmlNode *grammar_next(const XmlNode *node) {
    while (node && !(node->name && is_played(node))) {
        node = node->next;
    }
    return node;
}

/* An unknown flag that is "false" asks for nothing, so it gets no warning. */
static void check_attributes(Lowering *lowering, const XmlNode *element) {
    const char *played = rule_of(element)->attributes;
    for (const XmlAttribute *given = element->attributes; given->name; given++) {
        if (!*given->space && !xml_is_listed(given->name, played) &&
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
        } else if (is_played(node)) {
            grammar_check(lowering, node);
        } else {
            lowering_warn(lowering, node, "<%s> is not played inside <%s>",
                          excerpt(node->name).text, sign->name);
        }
    }
}

/* ---- Attributes ---- */

static const char *name_at(NameTable table, size_t index) {
    const char *name = NULL;
    memcpy((void *)&name, (const char *)table.rows + index * table.row_size, sizeof name);
    return name;
}

const void *name_table_find(NameTable table, const char *name) {
    Token token = token_of(name);
    for (size_t i = 0; i < table.count; i++) {
        if (token_is(token, name_at(table, i))) {
            return (const char *)table.rows + i * table.row_size;
        }
    }
    return NULL;
}

const char *attribute_text(Element element, const char *name) {
    const char *text = xml_attribute(element.node, name);
    return text && token_of(text).length > 0 ? text : NULL;
}

void attribute_refuse(Element element, const char *name, const char *expected) {
    lowering_warn(element.lowering, element.node, "%s=\"%s\" of <%s> is ignored; it takes %s", name,
                  excerpt(xml_attribute(element.node, name)).text, element.node->name, expected);
}

bool attribute_require(Element element, const char *name) {
    if (!attribute_text(element, name)) {
        lowering_warn(element.lowering, element.node, "<%s> is not played: it has no \"%s\"",
                      element.node->name, name);
    }
    return attribute_text(element, name) != NULL;
}

const void *attribute_row(Element element, const char *name, NameTable table) {
    const char *text = attribute_text(element, name);
    const void *row = text ? name_table_find(table, text) : NULL;
    if (text && !row && !report_is_full(element.lowering->report)) {
        Nearest nearest = {.token = token_of(text)};
        for (size_t i = 0; i < table.count; i++) {
            nearest_offer(&nearest, name_at(table, i));
        }
        lowering_warn(element.lowering, element.node,
                      "%s=\"%s\" of <%s> is unknown, and is ignored; the nearest is \"%s\"", name,
                      excerpt(text).text, element.node->name, nearest.name);
    }
    return row;
}

int attribute_word(Element element, const char *name, NameTable words, int otherwise) {
    const Word *word = attribute_row(element, name, words);
    return word ? word->value : otherwise;
}

bool attribute_flag(Element element, const char *name) {
    static const Word flags[] = {{"true", true}, {"false", false}, {"1", true}, {"0", false}};
    return attribute_word(element, name, TABLE(flags), false);
}

double attribute_factor(Element element, const char *name) {
    const char *text = attribute_text(element, name);
    double factor = 1;
    if (text && !(xml_read_number(text, &factor) && factor >= 0.1 && factor <= 10)) {
        attribute_refuse(element, name, "a number from 0.1 to 10, with a decimal point");
        return 1;
    }
    return factor;
}

Size attribute_size(Element element, const char *name) {
    static const Word sizes[] = {{"small", SIZE_SMALL}, {"big", SIZE_BIG}};
    return (Size)attribute_word(element, name, TABLE(sizes), SIZE_NORMAL);
}

Vec3d attribute_direction(Element element, const char *name) {
    static const char letters[] = "lrudoiLRUDOI";
    const char *text = attribute_text(element, name);
    Token token = token_of(text ? text : "");
    bool are_letters = strspn(token.text, letters) == token.length;
    double sums[3] = {0};
    for (size_t i = 0; are_letters && i < token.length; i++) {
        ptrdiff_t index = strchr(letters, token.text[i]) - letters;
        sums[index / 2 % 3] += index % 2 ? -1 : 1;
    }
    Vec3d direction = {sums[0], sums[1], sums[2]};
    if (text && !vec3d_is_nonzero(direction)) {
        attribute_refuse(element, name, "the letters u, d, l, r, i and o, as in \"ul\"");
    }
    return direction;
}

Digits attribute_digits(Element element, const char *name) {
    const char *text = attribute_text(element, name);
    Digits digits = {""};
    if (text && text[strspn(text, "12345, ")]) {
        attribute_refuse(element, name, "fingers from 1 to 5, as in \"23\"");
        return digits;
    }
    for (size_t count = 0; text && *text; text++) {
        if (*text >= '1' && !strchr(digits.text, *text)) {
            digits.text[count++] = *text;
        }
    }
    return digits;
}
