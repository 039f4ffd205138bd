#include "bml/bml10/faces.h"

#include "base/vocabulary.h"

/* The standard's lexemes, as JSON's. A name with several rows shows them all. */
// clang-format off
static const struct {
    const char *name, *lexeme;
    double weight;
} standard_lexemes[] = {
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

static cJSON *add_entry(Element element, const char *lexeme, double amount) {
    cJSON *list = cJSON_GetObjectItem(element.json, "lexeme");
    cJSON *entry = cJSON_CreateObject();
    cJSON_AddStringToObject(entry, "lexeme", lexeme);
    cJSON_AddNumberToObject(entry, "amount", fmin(amount, AMOUNT.most));
    cJSON_AddItemToArray(list ? list : cJSON_AddArrayToObject(element.json, "lexeme"), entry);
    lowering_map_part(element.lowering, entry, element.node);
    return entry;
}

static bool refuse_lexeme(Element element, const char *name) {
    Nearest nearest = {.token = token_of(name)};
    for (size_t i = 0; i < COUNT_OF(standard_lexemes) && !report_is_full(element.lowering->report);
         i++) {
        nearest_offer(&nearest, standard_lexemes[i].name);
    }
    return bml10_warn(element, FAULT_OTHER, "unknown face lexeme \"%s\"; the nearest is \"%s\"",
                      excerpt(name).text, nearest.name ? nearest.name : "");
}

/* JSON's own lexemes are taken too, and so are its emotions if the element `is_alone` and not a
 * part of a <face>. `factor` scales the amount. */
static bool add_lexeme(Element element, double factor, bool is_alone) {
    const char *name = bml10_require(element, "lexeme");
    double amount = 0;
    if (!name || !bml10_number(element, "amount", AMOUNT, &amount)) {
        return false;
    }
    Token token = token_of(name);
    bool is_known = false;
    for (size_t i = 0; i < COUNT_OF(standard_lexemes); i++) {
        if (token_is(token, standard_lexemes[i].name)) {
            is_known = add_entry(element, standard_lexemes[i].lexeme,
                                 amount * factor * standard_lexemes[i].weight);
        }
    }
    if (!is_known && is_alone && token_find(token, &emotions)) {
        cJSON_AddStringToObject(element.json, "emotion", name);
        return cJSON_AddNumberToObject(element.json, "amount", amount);
    }
    if (!is_known && token_find(token, &lexemes)) {
        return add_entry(element, name, amount * factor);
    }
    return is_known || refuse_lexeme(element, name);
}

static bool add_action_unit(Element element, double factor) {
    double number = 0;
    double amount = 0;
    if (!bml10_require(element, "au") || !bml10_number(element, "au", ANY_NUMBER, &number) ||
        !bml10_number(element, "amount", AMOUNT, &amount)) {
        return false;
    }
    const ActionUnit *unit = action_units;
    while (unit->number && unit->number != number) {
        unit++;
    }
    if (!unit->number) {
        return bml10_warn(element, FAULT_OTHER, "the face cannot show action unit %g", number);
    }
    cJSON *entry = add_entry(element, vocabulary_name(&lexemes, (int)unit->both), amount * factor);
    const char *side = xml_attribute(element.node, "side");
    if (side && unit->left == LEXEME_NONE && !token_is(token_of(side), "BOTH")) {
        bml10_warn(element, FAULT_OTHER, "action unit %d has no sides; both are moved",
                   unit->number);
    } else if (side) {
        cJSON_AddStringToObject(entry, "side", side);
    }
    return true;
}

static bool add_overshoot(Element element) {
    double overshoot = 0;
    return bml10_number(element, "overshoot", (NumberRule){0, 2, 0}, &overshoot) &&
           (overshoot == 0 || cJSON_AddNumberToObject(element.json, "overshoot", overshoot));
}

bool bml10_lower_face_lexeme(Element element) {
    return add_lexeme(element, 1, true) && add_overshoot(element);
}

bool bml10_lower_face_facs(Element element) {
    return add_action_unit(element, 1) && add_overshoot(element);
}

/* At the default amount, a face shows its parts at their own amounts. */
bool bml10_lower_face(Element element) {
    double amount = 0;
    if (!bml10_number(element, "amount", AMOUNT, &amount)) {
        return false;
    }
    bool has_parts = false;
    bool is_whole = true;
    XML_FOREACH(node, element.node) {
        bool is_unit = bml10_is(node, "facs") || bml10_is(node, "faceFacs");
        if (is_unit || bml10_is(node, "lexeme") || bml10_is(node, "faceLexeme")) {
            Element part = bml10_part(element, node);
            double factor = amount / AMOUNT.otherwise;
            bml10_warn_of_attributes(part, is_unit ? " au side amount id " : " lexeme amount id ");
            is_whole &= is_unit ? add_action_unit(part, factor) : add_lexeme(part, factor, false);
            has_parts = true;
        }
    }
    if (!has_parts) {
        cJSON_AddStringToObject(element.json, "emotion", "NEUTRAL");
    }
    return (is_whole || !element.is_required) &&
           (!has_parts || cJSON_HasObjectItem(element.json, "lexeme")) && add_overshoot(element);
}
