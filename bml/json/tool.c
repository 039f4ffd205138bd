#include "bml/json/tool.h"

#include <cJSON.h>

static const char about[] = "Makes your character speak and move. All behaviours in data play "
                            "together. To land a gesture or a nod on a "
                            "word, give the speech an id and set stroke to \"ID:word\"; the speech "
                            "waits for the arm if need be. One gesture "
                            "in a sentence is plenty. Left and right are the character's own.";

static const char time_about[] =
    "Seconds, or a reference: \"line:there\" (a word), \"line:there#2\", \"line:end+0.2\".";

static cJSON *add_property(cJSON *properties, const char *name, const char *type,
                           const char *description) {
    cJSON *property = cJSON_AddObjectToObject(properties, name);
    cJSON_AddStringToObject(property, "type", type);
    if (description) {
        cJSON_AddStringToObject(property, "description", description);
    }
    return property;
}

static void offer(cJSON *property, const char *const *names, size_t count) {
    cJSON_AddItemToObject(property, "enum", cJSON_CreateStringArray(names, (int)count));
}

/* Without their aliases. */
static void offer_words(cJSON *property, const Vocabulary *vocabulary) {
    cJSON *names = cJSON_AddArrayToObject(property, "enum");
    for (const Word *word = vocabulary->words; word->name; word++) {
        if (vocabulary_name(vocabulary, word->value) == word->name) {
            cJSON_AddItemToArray(names, cJSON_CreateString(word->name));
        }
    }
}

static void add_lexemes(cJSON *properties, const Lexicon *gestures) {
    static const char *const head_moves[] = {"NOD", "SHAKE", "TILT"};
    Names names = lexicon_names(gestures);
    for (size_t i = 0; i < COUNT_OF(head_moves); i++) {
        ARRAY_PUSH(names, head_moves[i]);
    }
    offer(add_property(properties, "lexeme", "string",
                       "For head: NOD, SHAKE or TILT. For gesture: any of the rest."),
          names.items, names.count);
    free(names.items);
}

static void describe_behaviour(cJSON *schema, const Lexicon *gestures) {
    static const char *const types[] = {"speech", "gesture",  "head", "face",
                                        "gaze",   "pointing", "state"};
    cJSON_AddStringToObject(schema, "type", "object");
    cJSON *properties = cJSON_AddObjectToObject(schema, "properties");
    offer(add_property(properties, "type", "string", NULL), types, COUNT_OF(types));
    add_property(properties, "id", "string", "For others to refer to it by.");
    add_property(properties, "say", "string",
                 "For speech: plain English. <sync id=\"NAME\"/> adds a point to refer to.");
    add_lexemes(properties, gestures);
    offer_words(add_property(properties, "mode", "string", "For gesture and pointing."),
                &hand_modes);
    offer_words(add_property(properties, "emotion", "string", "For face."), &emotions);
    add_property(properties, "amount", "number", "For face, 0 to 1; for head, 0.1 to 0.5.");
    add_property(properties, "target", "string",
                 "For gaze and pointing: FRONT, LEFT, RIGHT, UP, DOWN, or the name of a thing that "
                 "you were told of.");
    offer_words(add_property(properties, "state", "string", "For state; it lasts until the next."),
                &character_states);
    add_property(properties, "start", "string", time_about);
    add_property(properties, "stroke", "string",
                 "For gesture, head and pointing: when it peaks, written like start.");
    add_property(properties, "end", "string", "Written like start. Not for speech.");
    cJSON_AddItemToObject(schema, "required", cJSON_CreateStringArray((const char *[]){"type"}, 1));
    cJSON_AddFalseToObject(schema, "additionalProperties");
}

char *tool_print(const Lexicon *gestures) {
    cJSON *tool = memory_checked(cJSON_CreateObject());
    cJSON_AddStringToObject(tool, "name", "perform");
    cJSON_AddStringToObject(tool, "description", about);
    cJSON *schema = add_property(tool, "input_schema", "object", NULL);
    cJSON *properties = cJSON_AddObjectToObject(schema, "properties");
    offer_words(
        add_property(
            properties, "composition", "string",
            "APPEND waits for what is playing, REPLACE cuts it off, and MERGE plays alongside."),
        &compositions);
    describe_behaviour(
        cJSON_AddObjectToObject(add_property(properties, "data", "array", NULL), "items"),
        gestures);
    cJSON_AddItemToObject(schema, "required",
                          cJSON_CreateStringArray((const char *[]){"composition", "data"}, 2));
    cJSON_AddFalseToObject(schema, "additionalProperties");
    char *text = memory_checked(cJSON_Print(tool));
    cJSON_Delete(tool);
    return text;
}
