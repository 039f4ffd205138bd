#include "bml/bml10/faces.h"

/* The standard's lexemes, and last those that scripts in use add, as JSON's. A name with several
 * rows shows them all. */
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
    {"SMILE", "LIP_CORNER_PULLER", 1},                   {"SMILE", "CHEEK_RAISER", 0.5},
    {"FROWN", "BROW_LOWERER", 1},                        {"FROWN", "LIP_CORNER_DEPRESSOR", 0.5},
    {"FURROW", "BROW_LOWERER", 1},
};

/* What scripts in use call the emotions. */
static const Vocabulary everyday_emotions = {"emotion", .words = (const Word[]){
    {"HAPPY", EMOTION_HAPPINESS}, {"JOY", EMOTION_HAPPINESS}, {"SAD", EMOTION_SADNESS},
    {"ANGRY", EMOTION_ANGER}, {"AFRAID", EMOTION_FEAR}, {"SURPRISED", EMOTION_SURPRISE},
    {"DISGUSTED", EMOTION_DISGUST}, {NULL, 0},
}};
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

/* JSON's own lexemes are taken too, and so are its emotions if the element `is_alone` and not
 * one of several parts of a <face>. `factor` scales the amount. */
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
    const Word *emotion = token_find(token, &emotions);
    emotion = emotion ? emotion : token_find(token, &everyday_emotions);
    if (emotion && !is_alone) {
        return bml10_warn(element, FAULT_OTHER,
                          "\"%s\" is an emotion, so it must be the only part of its face",
                          excerpt(name).text);
    }
    if (emotion) {
        cJSON_AddStringToObject(element.json, "emotion",
                                vocabulary_name(&emotions, emotion->value));
        return cJSON_AddNumberToObject(element.json, "amount", fmin(amount * factor, AMOUNT.most));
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

bool bml10_lower_face_part(Element element) {
    bool is_unit = xml_is(element.node, "faceFacs");
    return (is_unit ? add_action_unit(element, 1) : add_lexeme(element, 1, true)) &&
           add_overshoot(element);
}

static bool is_action_unit(const XmlNode *node) {
    return bml10_is(node, "facs") || bml10_is(node, "faceFacs");
}

static bool is_part(const XmlNode *node) {
    return is_action_unit(node) || bml10_is(node, "lexeme") || bml10_is(node, "faceLexeme");
}

static bool add_part(Element part, double factor, bool is_alone) {
    bool is_unit = is_action_unit(part.node);
    bml10_warn_of_attributes(part, is_unit ? " au side amount id " : " lexeme amount id ");
    return is_unit ? add_action_unit(part, factor) : add_lexeme(part, factor, is_alone);
}

/* At the default amount, a face shows its parts at their own amounts. */
bool bml10_lower_face(Element element) {
    double amount = 0;
    if (!bml10_number(element, "amount", AMOUNT, &amount)) {
        return false;
    }
    size_t parts = 0;
    XML_FOREACH(node, element.node) {
        parts += is_part(node);
    }
    size_t shown = 0;
    XML_FOREACH(node, element.node) {
        shown += is_part(node) &&
                 add_part(bml10_part(element, node), amount / AMOUNT.otherwise, parts == 1);
    }
    if (parts == 0) {
        cJSON_AddStringToObject(element.json, "emotion", "NEUTRAL");
    }
    return (shown == parts || (shown > 0 && !element.is_required)) && add_overshoot(element);
}
