/* faceLexeme, faceFacs, face and faceShift. */
#include "base/vocabulary.h"
#include "bml/bml10/elements.h"

static const double amounts[2] = {0, 1};
static const double usual_amount = 0.5;

/* A name may have several rows. Any other is looked for among this language's own. */
// clang-format off
static const struct {
    const char *name, *lexeme;
    double share;
} rows[] = {
    {"OBLIQUE_BROWS", "INNER_BROW_RAISER", 1},           {"OBLIQUE_BROWS", "BROW_LOWERER", 0.5},
    {"RAISE_BROWS", "ARCH", 1},
    {"RAISE_LEFT_BROW", "BROW_RAISER_LEFT", 1},          {"RAISE_RIGHT_BROW", "BROW_RAISER_RIGHT", 1},
    {"LOWER_BROWS", "BROW_LOWERER", 1},
    {"LOWER_LEFT_BROW", "BROW_LOWERER_LEFT", 1},         {"LOWER_RIGHT_BROW", "BROW_LOWERER_RIGHT", 1},
    {"RAISE_MOUTH_CORNERS", "LIP_CORNER_PULLER", 1},
    {"RAISE_LEFT_MOUTH_CORNER", "LIP_CORNER_PULLER_LEFT", 1},    {"RAISE_RIGHT_MOUTH_CORNER", "LIP_CORNER_PULLER_RIGHT", 1},
    {"LOWER_MOUTH_CORNERS", "LIP_CORNER_DEPRESSOR", 1},
    {"LOWER_LEFT_MOUTH_CORNER", "LIP_CORNER_DEPRESSOR_LEFT", 1}, {"LOWER_RIGHT_MOUTH_CORNER", "LIP_CORNER_DEPRESSOR_RIGHT", 1},
    {"OPEN_MOUTH", "JAW_DROP", 1},                       {"OPEN_LIPS", "LIPS_PART", 1},
    {"WIDEN_EYES", "UPPER_LID_RAISER", 1},               {"CLOSE_EYES", "EYES_CLOSED", 1},
};
// clang-format on

static cJSON *add_entry(Element element, const XmlNode *node, const char *lexeme, double amount) {
    cJSON *list = cJSON_GetObjectItem(element.json, "lexeme");
    cJSON *entry = cJSON_CreateObject();
    cJSON_AddStringToObject(entry, "lexeme", lexeme);
    cJSON_AddNumberToObject(entry, "amount", fmin(amount, amounts[1]));
    cJSON_AddItemToArray(list ? list : cJSON_AddArrayToObject(element.json, "lexeme"), entry);
    lowering_map_part(element.lowering, entry, node);
    return entry;
}

static bool refuse_lexeme(Lowering *lowering, const XmlNode *node, const char *name) {
    Nearest nearest = {.token = token_of(name)};
    for (size_t i = 0; i < COUNT_OF(rows) && !report_is_full(lowering->report); i++) {
        nearest_offer(&nearest, rows[i].name);
    }
    return bml10_warn(lowering, node, FAULT_OTHER,
                      "unknown face lexeme \"%s\"; the nearest is \"%s\"", excerpt(name).text,
                      nearest.name ? nearest.name : "");
}

static bool add_lexeme(Element element, const XmlNode *node, double factor) {
    const char *name = bml10_require(element.lowering, node, "lexeme");
    double amount = 0;
    if (!name || !bml10_number(element.lowering, node, "amount", amounts, usual_amount, &amount)) {
        return false;
    }
    Token token = token_of(name);
    bool is_known = false;
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        if (token_is(token, rows[i].name)) {
            is_known = add_entry(element, node, rows[i].lexeme, amount * factor * rows[i].share);
        }
    }
    if (!is_known && node == element.node && token_find(token, &emotions)) {
        cJSON_AddStringToObject(element.json, "emotion", name);
        return cJSON_AddNumberToObject(element.json, "amount", amount);
    }
    if (!is_known && token_find(token, &lexemes)) {
        return add_entry(element, node, name, amount * factor);
    }
    return is_known || refuse_lexeme(element.lowering, node, name);
}

static bool add_action_unit(Element element, const XmlNode *node, double factor) {
    double number = 0;
    double amount = 0;
    if (!bml10_require(element.lowering, node, "au") ||
        !bml10_number(element.lowering, node, "au", bml10_any_number, 0, &number) ||
        !bml10_number(element.lowering, node, "amount", amounts, usual_amount, &amount)) {
        return false;
    }
    const ActionUnit *unit = action_units;
    while (unit->number && unit->number != number) {
        unit++;
    }
    if (!unit->number) {
        return bml10_warn(element.lowering, node, FAULT_OTHER,
                          "the face cannot show action unit %g", number);
    }
    cJSON *entry =
        add_entry(element, node, vocabulary_name(&lexemes, (int)unit->both), amount * factor);
    const char *side = xml_attribute(node, "side");
    if (side && unit->left == LEXEME_NONE && !token_is(token_of(side), "BOTH")) {
        bml10_warn(element.lowering, node, FAULT_OTHER,
                   "action unit %d has no sides; both are moved", unit->number);
    } else if (side) {
        cJSON_AddStringToObject(entry, "side", side);
    }
    return true;
}

static bool add_overshoot(Element element) {
    static const double range[2] = {0, 2};
    double overshoot = 0;
    return bml10_number(element.lowering, element.node, "overshoot", range, 0, &overshoot) &&
           (overshoot == 0 || cJSON_AddNumberToObject(element.json, "overshoot", overshoot));
}

bool bml10_lower_face_lexeme(Element element) {
    return add_lexeme(element, element.node, 1) && add_overshoot(element);
}

bool bml10_lower_face_facs(Element element) {
    return add_action_unit(element, element.node, 1) && add_overshoot(element);
}

/* At its usual amount, a face shows its parts as they are written. */
bool bml10_lower_face(Element element) {
    double amount = 0;
    if (!bml10_number(element.lowering, element.node, "amount", amounts, usual_amount, &amount)) {
        return false;
    }
    bool has_parts = false;
    bool is_whole = true;
    XML_FOREACH(part, element.node) {
        bool is_unit = bml10_is(part, "facs") || bml10_is(part, "faceFacs");
        if (is_unit || bml10_is(part, "lexeme") || bml10_is(part, "faceLexeme")) {
            bml10_warn_of_attributes(element.lowering, part,
                                     is_unit ? " au side amount id " : " lexeme amount id ");
            is_whole &=
                (is_unit ? add_action_unit : add_lexeme)(element, part, amount / usual_amount);
            has_parts = true;
        }
    }
    if (!has_parts) {
        cJSON_AddStringToObject(element.json, "emotion", "NEUTRAL");
    }
    return (is_whole || !element.is_required) &&
           (!has_parts || cJSON_HasObjectItem(element.json, "lexeme")) && add_overshoot(element);
}
