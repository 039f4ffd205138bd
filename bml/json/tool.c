#include "bml/json/tool.h"

#include "base/json/schema.h"
#include "bml/json/forms.h"

static const char tool_description[] =
    "Makes your character speak and move. All behaviours in data play "
    "together. To land a gesture or a nod on a "
    "word, give the speech an id and set stroke to \"ID:word\"; the speech "
    "waits for the arm if need be. One gesture "
    "in a sentence is plenty. Left and right are the character's own.";

static const char time_description[] =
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

static void add_enum(cJSON *property, const char *const *names, size_t count) {
    cJSON_AddItemToObject(property, "enum", cJSON_CreateStringArray(names, (int)count));
}

/* Lists the usual names, and not the aliases. */
static void add_enum_of_words(cJSON *property, const Vocabulary *vocabulary) {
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
    add_enum(add_property(properties, "lexeme", "string",
                          "For head: NOD, SHAKE or TILT. For gesture: any of the rest."),
             names.items, names.count);
    free(names.items);
}

static void describe_behaviour(cJSON *schema, const Lexicon *gestures) {
    static const char *const types[] = {"speech", "gesture",  "head", "face",
                                        "gaze",   "pointing", "state"};
    cJSON_AddStringToObject(schema, "type", "object");
    cJSON *properties = cJSON_AddObjectToObject(schema, "properties");
    add_enum(add_property(properties, "type", "string", NULL), types, COUNT_OF(types));
    add_property(properties, "id", "string", "For others to refer to it by.");
    add_property(properties, "say", "string",
                 "For speech: what to say. <sync id=\"NAME\"/> adds a point to refer to.");
    add_property(properties, "expressivity", "number",
                 "For speech: adds gestures by itself. 0 is none, 0.3 calm, 1 a storyteller.");
    add_lexemes(properties, gestures);
    add_enum_of_words(add_property(properties, "mode", "string", "For gesture and pointing."),
                      &hand_modes);
    add_enum_of_words(add_property(properties, "emotion", "string", "For face."), &emotions);
    add_property(properties, "amount", "number",
                 "For face, 0 to 1; for head, 0.1 to 0.5; for gesture, 0.5 to 2.");
    add_property(properties, "target", "string",
                 "For gaze and pointing: FRONT, LEFT, RIGHT, UP, DOWN, or the name of a thing that "
                 "you were told of.");
    add_enum_of_words(
        add_property(properties, "state", "string", "For state; it lasts until the next."),
        &character_states);
    add_property(properties, "start", "string", time_description);
    add_property(properties, "stroke", "string",
                 "For gesture, head and pointing: when it peaks, written like start.");
    add_property(properties, "end", "string", "Written like start. Not for speech.");
    cJSON_AddItemToObject(schema, "required", cJSON_CreateStringArray((const char *[]){"type"}, 1));
    cJSON_AddFalseToObject(schema, "additionalProperties");
}

static cJSON *describe_block(const Lexicon *gestures) {
    cJSON *schema = schema_parse("{'type':'object'}");
    cJSON *properties = cJSON_AddObjectToObject(schema, "properties");
    add_enum_of_words(
        add_property(properties, "composition", "string",
                     "Use CONTINUE, which goes straight on from what you said last. APPEND first "
                     "lets all motion end, REPLACE cuts it off, and MERGE plays alongside."),
        &compositions);
    describe_behaviour(
        cJSON_AddObjectToObject(add_property(properties, "data", "array", NULL), "items"),
        gestures);
    schema_requiring(schema_requiring(schema, "composition"), "data");
    cJSON_AddFalseToObject(schema, "additionalProperties");
    return schema;
}

/* ---- Each vendor's subset of JSON Schema ---- */

/* Rewrites one schema, and not those inside it. `is_optional` is for an optional property. */
typedef void Adapter(cJSON *schema, bool is_optional);

static bool requires_key(const cJSON *object, const char *key) {
    const cJSON *name = NULL;
    cJSON_ArrayForEach(name, json_member(object, "required")) {
        if (token_is(json_token(name), key)) {
            return true;
        }
    }
    return false;
}

static void adapt_all(cJSON *schema, bool is_optional, Adapter *adapt) {
    cJSON *property = NULL;
    cJSON_ArrayForEach(property, json_member(schema, "properties")) {
        adapt_all(property, !requires_key(schema, property->string), adapt);
    }
    cJSON *items = cJSON_GetObjectItem(schema, "items");
    if (items) {
        adapt_all(items, false, adapt);
    }
    adapt(schema, is_optional);
}

static void move_enum_to_description(cJSON *schema) {
    char *names = memory_checked(cJSON_PrintUnformatted(json_member(schema, "enum")));
    cJSON *description = cJSON_GetObjectItem(schema, "description");
    char *text = memory_format("One of %s. %s", names, cJSON_GetStringValue(description));
    cJSON_SetValuestring(description, text);
    cJSON_DeleteItemFromObject(schema, "enum");
    free(text);
    free(names);
}

/* In strict mode every key is required, so an optional one takes null. */
static void adapt_to_openai(cJSON *schema, bool is_optional) {
    /* OpenAI limits the size of longer enums, and a user may load any number of gestures. */
    const int most_enum_values = 250;
    cJSON *values = cJSON_GetObjectItem(schema, "enum");
    if (is_optional) {
        const char *type = cJSON_GetStringValue(json_member(schema, "type"));
        cJSON_ReplaceItemInObject(schema, "type", schema_parse("['%s','null']", type));
    }
    if (cJSON_GetArraySize(values) + is_optional > most_enum_values) {
        move_enum_to_description(schema);
    } else if (values && is_optional) {
        cJSON_AddItemToArray(values, cJSON_CreateNull());
    }
    cJSON_DeleteItemFromObject(schema, "required");
    const cJSON *property = NULL;
    cJSON_ArrayForEach(property, json_member(schema, "properties")) {
        schema_requiring(schema, property->string);
    }
}

/* Gemini takes a part of OpenAPI 3.0's Schema, with its types in capitals. `nullable` lets a model
 * that fills in every key leave a number or an enum unused. */
static void adapt_to_gemini(cJSON *schema, bool is_optional) {
    for (char *letter = cJSON_GetStringValue(json_member(schema, "type")); *letter; letter++) {
        *letter = (char)(*letter - 'a' + 'A');
    }
    cJSON_DeleteItemFromObject(schema, "additionalProperties");
    if (json_member(schema, "enum")) {
        cJSON_AddStringToObject(schema, "format", "enum");
    }
    if (is_optional) {
        cJSON_AddTrueToObject(schema, "nullable");
    }
}

static const struct Vendor {
    const char *name;
    const char *heading; /* JSON in single quotes */
    const char *schema_key;
    Adapter *adapt;
} vendors[] = {
    {"tool", "{'name':'perform'}", "input_schema", NULL},
    {"tool-openai", "{'type':'function','name':'perform','strict':true}", "parameters",
     adapt_to_openai},
    {"tool-gemini", "{'name':'perform'}", "parameters", adapt_to_gemini},
};

static char *print_for(const struct Vendor *vendor, const Lexicon *gestures) {
    cJSON *schema = describe_block(gestures);
    if (vendor->adapt) {
        adapt_all(schema, false, vendor->adapt);
    }
    cJSON *tool = schema_parse("%s", vendor->heading);
    cJSON_AddStringToObject(tool, "description", tool_description);
    char *text = memory_checked(cJSON_Print(schema_with(tool, vendor->schema_key, schema)));
    cJSON_Delete(tool);
    return text;
}

char *tool_print(Token name, const Lexicon *gestures) {
    for (size_t i = 0; i < COUNT_OF(vendors); i++) {
        if (token_is(name, vendors[i].name)) {
            return print_for(&vendors[i], gestures);
        }
    }
    return NULL;
}
