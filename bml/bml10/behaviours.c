#include "bml/bml10/behaviours.h"

#include "bml/bml10/faces.h"

/* ---- Gaze, head, arms and waiting ---- */

static bool copy_required(Element element, const char *name) {
    bml10_copy(element, name);
    return bml10_require(element, name) != NULL;
}

/* Three numbers with commas or space between them, as a new JSON array; NULL for any other text. */
static cJSON *position_in(const char *text) {
    static const char separators[] = ", ";
    char *copy = memory_copy_text(text);
    char *rest = NULL;
    double metres[3];
    int count = 0;
    const char *piece = strtok_r(copy, separators, &rest);
    while (piece && count < 3 && xml_read_number(piece, &metres[count])) {
        count++;
        piece = strtok_r(NULL, separators, &rest);
    }
    cJSON *position = count == 3 && !piece ? cJSON_CreateDoubleArray(metres, count) : NULL;
    free(copy);
    return position;
}

static bool add_target(Element element) {
    const char *target = bml10_require(element, "target");
    cJSON *position = target ? position_in(target) : NULL;
    return position ? cJSON_AddItemToObject(element.json, "target", position)
                    : target && cJSON_AddStringToObject(element.json, "target", target);
}

/* Copies an optional attribute as JSON spells it. Scripts in use write NECK for HEAD, and the
 * standard's diagonals have no underscore. The rows with NULL are how the standard's parser writes
 * an attribute that was left out. */
static void copy_respelled(Element element, const char *name) {
    static const char *const spellings[][3] = {
        {"influence", "", NULL},
        {"influence", "NECK", "HEAD"},
        {"offsetDirection", "NONE", NULL},
        {"offsetDirection", "UPLEFT", "UP_LEFT"},
        {"offsetDirection", "UPRIGHT", "UP_RIGHT"},
        {"offsetDirection", "DOWNLEFT", "DOWN_LEFT"},
        {"offsetDirection", "DOWNRIGHT", "DOWN_RIGHT"},
    };
    const char *given = xml_attribute(element.node, name);
    const char *value = given;
    for (size_t i = 0; given && i < COUNT_OF(spellings); i++) {
        if (strcmp(name, spellings[i][0]) == 0 && token_is(token_of(given), spellings[i][1])) {
            value = spellings[i][2];
        }
    }
    if (value) {
        cJSON_AddStringToObject(element.json, name, value);
    }
}

static bool lower_gaze(Element element) {
    if (!bml10_number(element, "offsetAngle", ANY_NUMBER, &(double){0})) {
        return false;
    }
    copy_respelled(element, "influence");
    bml10_copy(element, "offsetAngle");
    copy_respelled(element, "offsetDirection");
    return add_target(element);
}

static bool lower_head(Element element) {
    const double full_amount = 0.7; /* the JSON amount for BML's 1 */
    const double seconds_per_cycle = 0.5;
    const double start_and_end_seconds = 0.7;
    double amount = 0;
    double cycles = 0;
    if (!bml10_number(element, "amount", AMOUNT, &amount) ||
        !bml10_number(element, "repetition", (NumberRule){1, 100, 1}, &cycles)) {
        return false;
    }
    cJSON_AddNumberToObject(element.json, "amount", amount * full_amount);
    cJSON_AddNumberToObject(element.json, "repetition", round(cycles) - 1);
    cJSON_AddNumberToObject(element.json, "duration",
                            start_and_end_seconds + round(cycles) * seconds_per_cycle);
    return copy_required(element, "lexeme");
}

static bool lower_gesture_or_pointing(Element element) {
    bml10_copy(element, "mode");
    return xml_is(element.node, "pointing") ? add_target(element)
                                            : copy_required(element, "lexeme");
}

/* The standard's reference parser calls the duration max-wait. */
static bool lower_wait(Element element) {
    const char *duration = xml_attribute(element.node, "duration");
    duration = duration ? duration : xml_attribute(element.node, "max-wait");
    if (duration) {
        cJSON_AddItemToObject(element.json, "duration", bml10_sync(element, duration));
    }
    return true;
}

static bool refuse_locomotion(Element element) {
    return bml10_warn(element, FAULT_UNSUPPORTED,
                      "the character does not walk, so <locomotion> is not played");
}

/* ---- Postures ---- */

/* The JSON key that a <pose> sets, by its part and the prefix of its lexeme. */
// clang-format off
#define ARMS "ARMS_", &arm_poses
#define LEGS "LEGS_", &leg_poses
#define LEANING "LEANING_", &body_leans

static const struct PoseRow {
    const char *part, *key, *prefix;
    const Vocabulary *poses;
} pose_rows[] = {
    {"ARMS", "arms", ARMS}, {"LEFT_ARM", "leftArm", ARMS}, {"RIGHT_ARM", "rightArm", ARMS},
    {"LEGS", "legs", LEGS}, {"LEFT_LEG", "leftLeg", LEGS}, {"RIGHT_LEG", "rightLeg", LEGS},
    {"WHOLEBODY", "arms", ARMS}, {"WHOLEBODY", "legs", LEGS}, {"WHOLEBODY", "lean", LEANING},
    {"HEAD", "lean", LEANING},
};
// clang-format on

static bool set_once(Element part, const char *key, const char *value) {
    if (cJSON_HasObjectItem(part.json, key)) {
        return bml10_warn(part, FAULT_PARSING,
                          "this <%s> is of a part that has one already, and is ignored",
                          part.node->name);
    }
    lowering_map_part(part.lowering, cJSON_AddStringToObject(part.json, key, value), part.node);
    return true;
}

/* NULL unless the lexeme is the row's prefix and then one of its poses. */
static const Word *find_pose(const struct PoseRow *row, Token lexeme) {
    size_t length = strlen(row->prefix);
    return lexeme.length > length && token_is((Token){lexeme.text, length}, row->prefix)
               ? token_find((Token){lexeme.text + length, lexeme.length - length}, row->poses)
               : NULL;
}

static bool add_pose(Element element) {
    bml10_warn_of_attributes(element, " part lexeme id ");
    const char *part = bml10_require(element, "part");
    const char *lexeme = part ? bml10_require(element, "lexeme") : NULL;
    for (size_t i = 0; lexeme && i < COUNT_OF(pose_rows); i++) {
        const Word *pose = find_pose(&pose_rows[i], token_of(lexeme));
        if (pose && token_is(token_of(part), pose_rows[i].part)) {
            return set_once(element, pose_rows[i].key, pose->name);
        }
    }
    return lexeme && bml10_warn(element, FAULT_OTHER,
                                "there is no pose \"%s\" of the part \"%s\"; it is ignored",
                                excerpt(lexeme).text, excerpt(part).text);
}

static bool add_stance(Element element) {
    bml10_warn_of_attributes(element, " type id ");
    const char *type = bml10_require(element, "type");
    if (type && token_is(token_of(type), "LYING")) {
        return bml10_warn(element, FAULT_OTHER,
                          "the character cannot lie down; the behaviour is dropped");
    }
    return type && set_once(element, "stance", type);
}

/* The poses were written for their stance, so a stance that cannot be played drops them too. */
static bool lower_posture(Element element) {
    bool has_parts = false;
    bool is_any_played = false;
    XML_FOREACH(node, element.node) {
        bool is_stance = bml10_is(node, "stance");
        if (is_stance || bml10_is(node, "pose")) {
            bool is_played = (is_stance ? add_stance : add_pose)(bml10_part(element, node));
            if (!is_played && (is_stance || element.is_required)) {
                return false;
            }
            has_parts = true;
            is_any_played |= is_played;
        }
    }
    return has_parts ? is_any_played
                     : bml10_warn(element, FAULT_PARSING, "<%s> needs a <stance> or a <pose>",
                                  element.node->name);
}

/* ---- Speech. Its <text>, or the SSML of its best <description>, becomes a `say`. ---- */

/* A space goes after each "<", so that `say` does not take it for the start of a mark. */
static void write_text(FILE *out, const char *text) {
    for (; *text; text++) {
        fputs(*text == '<' ? "< " : (char[]){*text, '\0'}, out);
    }
}

/* The attribute that names a mark, or NULL if `node` is not one. */
static const char *mark_key(const XmlNode *node) {
    if (xml_is(node, "sync")) {
        return "id";
    }
    return xml_is(node, "mark") ? "name" : NULL;
}

static const char *mark_name(const XmlNode *node) {
    return mark_key(node) ? xml_attribute(node, mark_key(node)) : NULL;
}

static void write_mark(Element mark, FILE *out) {
    const char *id = bml10_require(mark, mark_key(mark.node));
    if (id && strpbrk(id, "<>\"")) {
        bml10_warn(mark, FAULT_PARSING, "a mark's name cannot have <, > or a quotation mark");
    } else if (id) {
        fprintf(out, "<sync id=\"%s\"/>", id);
    }
}

/* Punctuation is the voice's only way to pause. It has none for stress or pitch, so the other SSML
 * elements give only their text. */
static void write_contents(Element owner, FILE *out) {
    for (const XmlNode *node = owner.node->child; node; node = node->next) {
        if (node->text) {
            write_text(out, node->text);
        } else if (mark_key(node)) {
            write_mark(bml10_part(owner, node), out);
        } else if (xml_is(node, "sub") && xml_attribute(node, "alias")) {
            write_text(out, xml_attribute(node, "alias"));
        } else if (!xml_is_listed(node->name, " desc meta metadata ")) {
            write_contents(bml10_part(owner, node), out);
            fputs(xml_is(node, "break") ? " , " : "", out);
            fputs(xml_is_listed(node->name, " s p ") ? " . " : "", out);
        }
    }
}

/* The next element under `root`, in the order of the document. */
static const XmlNode *next_under(const XmlNode *root, const XmlNode *node) {
    const XmlNode *next = xml_element_from(node->child);
    for (; !next && node != root; node = node->parent) {
        next = xml_element_from(node->next);
    }
    return next;
}

/* Whether `level` has the marks of the <text> `core` in the same order, perhaps among others. */
static bool has_marks_of(const XmlNode *level, const XmlNode *core) {
    const XmlNode *own = level;
    for (const XmlNode *node = core; node && own; node = next_under(core, node)) {
        const char *wanted = mark_name(node);
        while (wanted && own && !(mark_name(own) && strcmp(mark_name(own), wanted) == 0)) {
            own = next_under(level, own);
        }
    }
    return own != NULL;
}

/* The <speak> of a <description> in SSML; NULL for any other element. */
static const XmlNode *speak_in(const XmlNode *node) {
    const char *type = bml10_is(node, "description") ? xml_attribute(node, "type") : NULL;
    const XmlNode *speak = xml_element_from(node->child);
    bool is_ssml = type && token_is(token_of(type), "application/ssml+xml");
    return is_ssml && xml_is(speak, "speak") ? speak : NULL;
}

/* The description of highest priority, or else `core`, which may be NULL. The standard asks that
 * every level give the same sync points, so one that lacks the core's marks is skipped. */
static const XmlNode *best_level(Element element, const XmlNode *core) {
    const XmlNode *best = core;
    double highest = core ? 0 : -INFINITY;
    XML_FOREACH(node, element.node) {
        const XmlNode *speak = speak_in(node);
        double priority = 0;
        if (speak && bml10_number(bml10_part(element, node), "priority", ANY_NUMBER, &priority) &&
            priority > highest && has_marks_of(speak, core)) {
            best = speak;
            highest = priority;
        }
    }
    return best;
}

static bool lower_speech(Element element) {
    const XmlNode *core = NULL;
    XML_FOREACH(node, element.node) {
        if (core && bml10_is(node, "text")) {
            bml10_warn(bml10_part(element, node), FAULT_PARSING,
                       "a <speech> has one <text>, so this one is not spoken");
        } else if (bml10_is(node, "text")) {
            core = node;
        }
    }
    const XmlNode *level = best_level(element, core);
    if (!level) {
        return bml10_warn(element, FAULT_PARSING, "<speech> needs a <text>");
    }
    TextStream stream;
    write_contents(bml10_part(element, level), text_stream_open(&stream));
    char *text = text_stream_close(&stream);
    Token trimmed = token_of(text);
    text[trimmed.text - text + (ptrdiff_t)trimmed.length] = '\0';
    cJSON *say = cJSON_AddStringToObject(element.json, "say", trimmed.length ? trimmed.text : " ");
    lowering_map_part(element.lowering, say, level);
    free(text);
    return true;
}

/* ---- Any behaviour ---- */

#define ENDS " start end "
#define FACE " start attackPeak relax end "
#define HOLD " start ready relax end "
#define STROKE " start ready strokeStart stroke strokeEnd relax end "

typedef struct {
    const char *name, *type;                         /* in XML, and in JSON */
    const char *sync_points, *attributes, *children; /* lists, as xml_is_listed takes them */
    const char *required;                            /* the attribute that it must have, or NULL */
    bool (*lower)(Element element);                  /* returns false to drop the behaviour */
    double seconds;                                  /* its default duration, or 0 for its type's */
} BehaviourRow;

// clang-format off
static const BehaviourRow behaviour_rows[] = {
    {"faceLexeme",   "face",      FACE, " lexeme amount overshoot ",  "", "lexeme", bml10_lower_face_part, 2},
    {"faceFacs",     "face",      FACE, " au side amount overshoot ", "", "au", bml10_lower_face_part, 2},
    {"face",         "face",      FACE, " amount overshoot ", " lexeme faceLexeme facs faceFacs ", NULL, bml10_lower_face, 2},
    {"faceShift",    "faceShift", ENDS, " amount overshoot ", " lexeme faceLexeme facs faceFacs ", NULL, bml10_lower_face, 0.6},
    {"gaze",         "gaze",      HOLD, " target influence offsetAngle offsetDirection ", "", "target", lower_gaze, 0},
    {"gazeShift",    "gazeShift", ENDS, " target influence offsetAngle offsetDirection ", "", "target", lower_gaze, 0.7},
    {"headDirectionShift", "headDirectionShift", ENDS, " target ", "", "target", lower_gaze, 0.7},
    {"head",         "head",      STROKE, " lexeme repetition amount ", "", "lexeme", lower_head, 0},
    {"gesture",      "gesture",   STROKE, " lexeme mode ", "", "lexeme", lower_gesture_or_pointing, 0},
    {"pointing",     "pointing",  STROKE, " target mode ", "", "target", lower_gesture_or_pointing, 0},
    {"posture",      "posture",   HOLD, "", " stance pose ", NULL, lower_posture, 0},
    {"postureShift", "postureShift", ENDS, "", " stance pose ", NULL, lower_posture, 1.5},
    {"speech",       "speech",    ENDS, "", " text ", NULL, lower_speech, 0},
    {"wait",         "wait",      ENDS, " duration max-wait ", "", NULL, lower_wait, 0},
    {"locomotion",   "wait",      ENDS, " target manner ", "", "target", refuse_locomotion, 0},
};
// clang-format on

static void warn_of_unknown_content(Element element, const BehaviourRow *row) {
    char *known = memory_format(" id %s%s", row->sync_points, row->attributes);
    bml10_warn_of_attributes(element, known);
    free(known);
    XML_FOREACH(child, element.node) {
        if (!bml10_is(child, "description") &&
            !(bml10_is_standard(child) && xml_is_listed(child->name, row->children))) {
            bml10_warn_of_element(bml10_part(element, child));
        }
    }
}

static bool add_timing(Element element, const BehaviourRow *row) {
    for (const XmlAttribute *given = element.node->attributes; given->name; given++) {
        if (!*given->space && xml_is_listed(given->name, row->sync_points)) {
            cJSON *sync = bml10_sync(element, given->value);
            cJSON_AddItemToObject(element.json, given->name, sync);
            if (cJSON_IsString(sync) && !strchr(given->value, ':')) {
                return bml10_warn(element, FAULT_PARSING,
                                  "%s=\"%s\" is neither a number of seconds nor a point such as "
                                  "\"wave:stroke\"; the behaviour is dropped",
                                  given->name, excerpt(given->value).text);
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

bool bml10_lower_behaviour(Element element) {
    const XmlNode *node = element.node;
    const BehaviourRow *row = NULL;
    for (size_t i = 0; !row && i < COUNT_OF(behaviour_rows); i++) {
        row = bml10_is(node, behaviour_rows[i].name) ? &behaviour_rows[i] : NULL;
    }
    if (!row) {
        return bml10_warn_of_element(element);
    }
    const char *id = bml10_id(element);
    if (id && is_id_taken(element.lowering, id)) {
        return bml10_warn(element, FAULT_PARSING,
                          "the id \"%s\" is taken; the behaviour is dropped", excerpt(id).text);
    }
    element.json = lowering_add(element.lowering, node, row->type);
    if (id && *id) {
        cJSON_AddStringToObject(element.json, "id", id);
    } else {
        bml10_warn(element, FAULT_PARSING, "<%s> has no id, so its progress is not reported",
                   node->name);
    }
    if (element.is_required) {
        cJSON_AddTrueToObject(element.json, "required");
    }
    warn_of_unknown_content(element, row);
    bool is_played = add_timing(element, row) && row->lower(element);
    if (is_played) {
        lowering_keep_element(element.lowering, node, row->name, row->required);
    } else {
        lowering_remove_last(element.lowering);
    }
    return is_played;
}
