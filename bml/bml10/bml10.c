/* The block, and the behaviours that need no file of their own. */
#include "base/vocabulary.h"
#include "bml/bml10/elements.h"

bool bml10_is_root(const XmlNode *root) {
    return xml_is(root, "bml");
}

/* ---- Behaviours ---- */

static void copy(Element element, const char *name) {
    const char *value = xml_attribute(element.node, name);
    if (value) {
        cJSON_AddStringToObject(element.json, name, value);
    }
}

static bool copy_required(Element element, const char *name) {
    copy(element, name);
    return bml10_require(element.lowering, element.node, name) != NULL;
}

/* Real scripts write NECK for HEAD. The standard's diagonals have no underscore. */
static bool lower_gaze(Element element) {
    static const char *const spellings[][3] = {
        {"influence", "NECK", "HEAD"},
        {"offsetDirection", "UPLEFT", "UP_LEFT"},
        {"offsetDirection", "UPRIGHT", "UP_RIGHT"},
        {"offsetDirection", "DOWNLEFT", "DOWN_LEFT"},
        {"offsetDirection", "DOWNRIGHT", "DOWN_RIGHT"},
    };
    double angle = 0;
    if (!bml10_number(element.lowering, element.node, "offsetAngle", bml10_any_number, 0, &angle)) {
        return false;
    }
    copy(element, "influence");
    copy(element, "offsetAngle");
    copy(element, "offsetDirection");
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        const char *value = xml_attribute(element.node, spellings[i][0]);
        if (value && token_is(token_of(value), spellings[i][1])) {
            cJSON_ReplaceItemInObject(element.json, spellings[i][0],
                                      cJSON_CreateString(spellings[i][2]));
        }
    }
    return copy_required(element, "target");
}

static bool lower_head(Element element) {
    static const double amounts[2] = {0, 1};
    static const double counts[2] = {1, 100};
    const double full_amount = 0.7;
    const double seconds_a_cycle = 0.5;
    const double seconds_besides = 0.7;
    double amount = 0;
    double cycles = 0;
    if (!bml10_number(element.lowering, element.node, "amount", amounts, 0.5, &amount) ||
        !bml10_number(element.lowering, element.node, "repetition", counts, 1, &cycles)) {
        return false;
    }
    cJSON_AddNumberToObject(element.json, "amount", amount * full_amount);
    cJSON_AddNumberToObject(element.json, "repetition", round(cycles) - 1);
    cJSON_AddNumberToObject(element.json, "duration",
                            seconds_besides + round(cycles) * seconds_a_cycle);
    return copy_required(element, "lexeme");
}

static bool lower_gesture(Element element) {
    copy(element, "mode");
    return copy_required(element, "lexeme");
}

static bool lower_pointing(Element element) {
    copy(element, "mode");
    return copy_required(element, "target");
}

/* The reference parser spells it max-wait. */
static bool lower_wait(Element element) {
    const char *duration = xml_attribute(element.node, "duration");
    duration = duration ? duration : xml_attribute(element.node, "max-wait");
    return !duration || cJSON_AddItemToObject(element.json, "duration",
                                              bml10_sync(element.lowering, element.node, duration));
}

static bool refuse_locomotion(Element element) {
    return bml10_warn(element.lowering, element.node, FAULT_UNSUPPORTED,
                      "the character does not walk, so <locomotion> is not played");
}

#define TWO " start end "
#define FACE " start attackPeak relax end "
#define HOLD " start ready relax end "
#define STROKE " start ready strokeStart stroke strokeEnd relax end "

/* Its lists of names are as bml10_lists takes them. */
typedef struct {
    const char *name, *type;
    const char *points, *attributes, *children;
    bool (*lower)(Element element);
    double seconds; /* its natural length, if that is not its type's */
} Row;

// clang-format off
static const Row rows[] = {
    {"faceLexeme",   "face",      FACE, " lexeme amount overshoot ",  "", bml10_lower_face_lexeme, 2},
    {"faceFacs",     "face",      FACE, " au side amount overshoot ", "", bml10_lower_face_facs, 2},
    {"face",         "face",      FACE, " amount overshoot ", " lexeme faceLexeme facs faceFacs ", bml10_lower_face, 2},
    {"faceShift",    "faceShift", TWO,  " amount overshoot ", " lexeme faceLexeme facs faceFacs ", bml10_lower_face, 0.6},
    {"gaze",         "gaze",      HOLD, " target influence offsetAngle offsetDirection ", "", lower_gaze, 0},
    {"gazeShift",    "gazeShift", TWO,  " target influence offsetAngle offsetDirection ", "", lower_gaze, 0.7},
    {"headDirectionShift", "headDirectionShift", TWO, " target ", "", lower_gaze, 0.7},
    {"head",         "head",      STROKE, " lexeme repetition amount ", "", lower_head, 0},
    {"gesture",      "gesture",   STROKE, " lexeme mode ", "", lower_gesture, 0},
    {"pointing",     "pointing",  STROKE, " target mode ", "", lower_pointing, 0},
    {"posture",      "posture",   HOLD, "", " stance pose ", bml10_lower_posture, 0},
    {"postureShift", "postureShift", TWO, "", " stance pose ", bml10_lower_posture, 1.5},
    {"speech",       "speech",    TWO,  "", " text ", bml10_lower_speech, 0},
    {"wait",         "wait",      TWO,  " duration max-wait ", "", lower_wait, 0},
    {"locomotion",   "wait",      TWO,  " target manner ", "", refuse_locomotion, 0},
};
// clang-format on

static const Row *row_of(const XmlNode *node) {
    for (const Row *row = rows; row < rows + COUNT_OF(rows); row++) {
        if (bml10_is(node, row->name)) {
            return row;
        }
    }
    return NULL;
}

static void warn_of_strangers(Element element, const Row *row) {
    char *known = memory_format(" id %s%s", row->points, row->attributes);
    bml10_warn_of_attributes(element.lowering, element.node, known);
    free(known);
    XML_FOREACH(child, element.node) {
        if (!bml10_is(child, "description") &&
            !(bml10_owns(child) && bml10_lists(row->children, child->name))) {
            bml10_warn_of_element(element.lowering, child);
        }
    }
}

static bool add_timing(Element element, const Row *row) {
    for (const XmlAttribute *attribute = element.node->attributes; attribute->name; attribute++) {
        if (!*attribute->space && bml10_lists(row->points, attribute->name)) {
            cJSON *sync = bml10_sync(element.lowering, element.node, attribute->value);
            cJSON_AddItemToObject(element.json, attribute->name, sync);
            if (cJSON_IsString(sync) && !strchr(attribute->value, ':')) {
                return bml10_warn(element.lowering, element.node, FAULT_PARSING,
                                  "%s=\"%s\" is neither a number of seconds nor a point such as "
                                  "\"wave:stroke\"; the behaviour is dropped",
                                  attribute->name, excerpt(attribute->value).text);
            }
        }
    }
    if (row->seconds > 0) {
        cJSON_AddNumberToObject(element.json, "duration", row->seconds);
    }
    return true;
}

static bool is_id_taken(const Lowering *lowering, const char *id) {
    const cJSON *other = NULL;
    cJSON_ArrayForEach(other, lowering->data) {
        const char *other_id = cJSON_GetStringValue(cJSON_GetObjectItem(other, "id"));
        if (other_id && strcmp(other_id, id) == 0) {
            return true;
        }
    }
    return false;
}

static bool lower_behaviour(Lowering *lowering, const XmlNode *node, bool is_required) {
    const Row *row = row_of(node);
    const char *id = xml_attribute(node, "id");
    if (!row) {
        bml10_warn_of_element(lowering, node);
        return false;
    }
    if (id && is_id_taken(lowering, id)) {
        return bml10_warn(lowering, node, FAULT_PARSING,
                          "the id \"%s\" is taken; the behaviour is dropped", excerpt(id).text);
    }
    Element element = {lowering, node, lowering_add(lowering, node, row->type), is_required};
    if (id && *id) {
        cJSON_AddStringToObject(element.json, "id", id);
    } else {
        bml10_warn(lowering, node, FAULT_PARSING, "<%s> has no id, so its progress is not reported",
                   node->name);
    }
    if (is_required) {
        cJSON_AddTrueToObject(element.json, "required");
    }
    warn_of_strangers(element, row);
    bool is_played = add_timing(element, row) && row->lower(element);
    if (!is_played) {
        lowering_remove_last(lowering);
    }
    return is_played;
}

/* ---- The block ---- */

typedef struct {
    Lowering *lowering;
    bool takes_constraints; /* and not behaviours */
    bool lacks_required;
} Pass;

/* Past the limit of behaviours the message is refused, so the rest would be wasted work. */
static void lower_children(Pass *pass, const XmlNode *owner, bool is_required) {
    Lowering *lowering = pass->lowering;
    XML_FOREACH(node, owner) {
        bool is_constraint = bml10_is(node, "constraint");
        if (bml10_is(node, "required")) {
            lower_children(pass, node, true);
        } else if (is_constraint == pass->takes_constraints &&
                   lowering->source_map.count <= MAX_NOTED_ELEMENTS) {
            lowering->report->subject = xml_attribute(node, "id");
            bool is_played = is_constraint ? bml10_lower_constraint(lowering, node, is_required)
                                           : lower_behaviour(lowering, node, is_required);
            lowering->report->subject = NULL;
            pass->lacks_required |= is_required && !is_played;
        }
    }
}

/* Older scripts write APPEND-AFTER(a,b), and waiting for every block is the nearest to that. */
static void lower_composition(Element block) {
    const char *composition = xml_attribute(block.node, "composition");
    Token token = token_of(composition ? composition : "MERGE");
    const Word *word = token_find(token, &compositions);
    if (!word) {
        bool waits = strncasecmp(token.text, "APPEND", strlen("APPEND")) == 0 ||
                     strncasecmp(token.text, "CHUNK", strlen("CHUNK")) == 0;
        word = token_find(token_of(waits ? "APPEND" : "MERGE"), &compositions);
        bml10_warn(block.lowering, block.node, FAULT_FOREIGN_ATTRIBUTE,
                   "composition=\"%s\" is not BML 1.0's, and is taken for %s",
                   excerpt(composition).text, word->name);
    }
    cJSON_AddStringToObject(block.json, "composition", word->name);
}

static bool lower_envelope(Element block) {
    const char *id = bml10_require(block.lowering, block.node, "id");
    if (!id) {
        return false;
    }
    if (strcmp(id, "bml") == 0 || strlen(id) > MAX_ID_BYTES) {
        return bml10_warn(block.lowering, block.node, FAULT_PARSING,
                          "a block's id cannot be \"bml\", or longer than %d bytes", MAX_ID_BYTES);
    }
    cJSON_AddStringToObject(block.json, "id", id);
    cJSON_AddStringToObject(block.json, "rules", "BML");
    const char *character = xml_attribute(block.node, "characterId");
    if (character && *character) {
        copy(block, "characterId");
    }
    copy(block, "at");
    bml10_warn_of_attributes(block.lowering, block.node, " id characterId composition at ");
    lower_composition(block);
    return bml10_owns(block.node) ||
           bml10_warn(block.lowering, block.node, FAULT_PARSING,
                      "this <bml> is of %s; BML 1.0's is of " BML10_NAMESPACE,
                      excerpt(block.node->space).text);
}

bool bml10_lower(Lowering *lowering, const XmlNode *root) {
    if (!lower_envelope((Element){lowering, root, .json = lowering->message})) {
        return false;
    }
    cJSON_AddItemToObject(lowering->message, "data",
                          cJSON_DetachItemViaPointer(lowering->message, lowering->data));
    Pass pass = {.lowering = lowering};
    lower_children(&pass, root, false);
    pass.takes_constraints = true;
    lower_children(&pass, root, false);
    if (lowering->source_map.count > MAX_NOTED_ELEMENTS) {
        return bml10_warn(lowering, root, FAULT_PARSING,
                          "the block is past the limit of %d elements", MAX_NOTED_ELEMENTS);
    }
    return !pass.lacks_required || bml10_warn(lowering, root, FAULT_OTHER, LACKS_REQUIRED);
}
