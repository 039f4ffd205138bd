/* posture and postureShift. */
#include "base/vocabulary.h"
#include "bml/bml10/elements.h"

/* The key that a pose of each part sets, by how its lexeme begins. */
// clang-format off
static const struct {
    const char *part, *prefix, *key;
} rows[] = {
    {"ARMS", "ARMS_", "arms"},      {"LEFT_ARM", "ARMS_", "leftArm"}, {"RIGHT_ARM", "ARMS_", "rightArm"},
    {"LEGS", "LEGS_", "legs"},      {"LEFT_LEG", "LEGS_", "leftLeg"}, {"RIGHT_LEG", "LEGS_", "rightLeg"},
    {"WHOLEBODY", "ARMS_", "arms"}, {"WHOLEBODY", "LEGS_", "legs"},
    {"WHOLEBODY", "LEANING_", "lean"}, {"HEAD", "LEANING_", "lean"},
};
// clang-format on

static const Vocabulary *vocabulary_of(const char *prefix) {
    return strcmp(prefix, "ARMS_") == 0   ? &arm_poses
           : strcmp(prefix, "LEGS_") == 0 ? &leg_poses
                                          : &body_leans;
}

static bool set(Element element, const XmlNode *node, const char *key, const char *value) {
    if (cJSON_HasObjectItem(element.json, key)) {
        return bml10_warn(element.lowering, node, FAULT_PARSING,
                          "this <%s> is of a part that has one already, and is ignored",
                          node->name);
    }
    lowering_map_part(element.lowering, cJSON_AddStringToObject(element.json, key, value), node);
    return true;
}

static bool add_pose(Element element, const XmlNode *node) {
    bml10_warn_of_attributes(element.lowering, node, " part lexeme id ");
    const char *part = bml10_require(element.lowering, node, "part");
    const char *lexeme = part ? bml10_require(element.lowering, node, "lexeme") : NULL;
    for (size_t i = 0; lexeme && i < COUNT_OF(rows); i++) {
        Token name = token_of(lexeme);
        size_t length = strlen(rows[i].prefix);
        const Word *pose =
            name.length > length && token_is((Token){name.text, length}, rows[i].prefix)
                ? token_find((Token){name.text + length, name.length - length},
                             vocabulary_of(rows[i].prefix))
                : NULL;
        if (pose && token_is(token_of(part), rows[i].part)) {
            return set(element, node, rows[i].key, pose->name);
        }
    }
    return lexeme && bml10_warn(element.lowering, node, FAULT_OTHER,
                                "there is no pose \"%s\" of the part \"%s\"; it is ignored",
                                excerpt(lexeme).text, excerpt(part).text);
}

static bool add_stance(Element element, const XmlNode *node) {
    bml10_warn_of_attributes(element.lowering, node, " type id ");
    const char *type = bml10_require(element.lowering, node, "type");
    if (type && token_is(token_of(type), "LYING")) {
        return bml10_warn(element.lowering, node, FAULT_OTHER,
                          "the character cannot lie down; the behaviour is dropped");
    }
    return type && set(element, node, "stance", type);
}

/* Poses were meant for their stance, so without it they are not played either. */
bool bml10_lower_posture(Element element) {
    bool has_parts = false;
    bool has_something = false;
    XML_FOREACH(node, element.node) {
        bool is_stance = bml10_is(node, "stance");
        if (!is_stance && !bml10_is(node, "pose")) {
            continue;
        }
        bool is_played = (is_stance ? add_stance : add_pose)(element, node);
        if (!is_played && (is_stance || element.is_required)) {
            return false;
        }
        has_parts = true;
        has_something |= is_played;
    }
    return has_parts ? has_something
                     : bml10_warn(element.lowering, element.node, FAULT_PARSING,
                                  "<%s> needs a <stance> or a <pose>", element.node->name);
}
