/* The JSON Schemas of the language's messages, and a tool for a language model to call. */
#include "base/json/schema.h"
#include "bml/json/forms.h"
#include "bml/json/read_chunk.h"

/* ---- Messages ---- */

static const char *const kind_names[KIND_COUNT] = {
    [KIND_FACE] = "face",
    [KIND_BLINK] = "blink",
    [KIND_GAZE] = "gaze",
    [KIND_HEAD] = "head",
    [KIND_SPEECH] = "speech",
    [KIND_GESTURE] = "gesture",
    [KIND_ANIMATION] = "animation",
    [KIND_NAMED_GESTURE] = "namedGesture",
    [KIND_POINTING] = "pointing",
    [KIND_POSTURE] = "posture",
    [KIND_STATE] = "state",
    [KIND_WAIT] = "wait",
    [KIND_CONSTRAINT] = "constraint",
    [KIND_SIGN] = "sign",
};

static cJSON *message_schema(MessageKind kind) {
    return schema_typed_object(&message_forms[kind],
                               schema_some_words(&message_types, ~0, (int)kind));
}

/* One type has two forms: a gesture may be written out, or named. */
static cJSON *of_kind(BehaviourKind kind) {
    cJSON *form = schema_reference(kind_names[kind]);
    return kind == KIND_GESTURE
               ? schema_any_of(form, schema_reference(kind_names[KIND_NAMED_GESTURE]))
               : form;
}

static cJSON *with_timings(cJSON *all) {
    return schema_with(all, "timings", schema_array_of(schema_object(&timed_form)));
}

static cJSON *block_schema(void) {
    cJSON *schema = message_schema(MESSAGE_BEHAVIOURS);
    cJSON *holders = schema_parse(
        "[{'required':['data']},{'required':['behaviours']},{'required':['behaviors']}]");
    for (const Word *type = behaviour_types.words; type->name; type++) {
        BehaviourKind kind = (BehaviourKind)(type->value & TYPE_KIND_MASK);
        schema_with(cJSON_GetObjectItem(schema, "properties"), type->name,
                    schema_any_of(of_kind(kind), schema_array_of(of_kind(kind))));
        cJSON_AddItemToArray(holders, schema_parse("{'required':['%s']}", type->name));
    }
    return schema_with(schema, "anyOf", holders);
}

static cJSON *definitions(void) {
    cJSON *all = schema_with(cJSON_CreateObject(), "block", block_schema());
    cJSON *behaviour = schema_parse("{'type':'object','required':['type'],'anyOf':[]}");
    schema_with(
        all, "list",
        schema_array_of(schema_any_of(schema_reference("behaviour"), schema_reference("label"))));
    schema_with(all, "label",
                schema_parse("{'type':'object','required':['gloss'],'maxProperties':1}"));
    schema_with(all, "behaviour", behaviour);
    for (BehaviourKind kind = 0; kind < KIND_COUNT; kind++) {
        cJSON *types = schema_some_words(&behaviour_types, TYPE_KIND_MASK,
                                         kind == KIND_NAMED_GESTURE ? KIND_GESTURE : (int)kind);
        schema_with(all, kind_names[kind], schema_typed_object(&behaviour_forms[kind], types));
        schema_or_else(behaviour, schema_reference(kind_names[kind]));
    }
    schema_with(all, "lexemeEntry",
                schema_any_of(schema_words(&lexemes), schema_object(&lexeme_entry_form)));
    schema_with(
        all, "sync",
        schema_any_of(schema_parse("{'type':'number','minimum':0,'maximum':%d}", MAX_SYNC_SECONDS),
                      schema_parse("{'type':'string','pattern':'^.+:.+$'}")));
    schema_with(
        all, "aim",
        schema_or_else(schema_any_of(schema_words(&gaze_targets),
                                     schema_parse("{'type':'string','minLength':1,'maxLength':%d}",
                                                  MAX_NAME_BYTES)),
                       schema_tuple_of(schema_parse("{'type':'number','minimum':%d,'maximum':%d}",
                                                    -MAX_METRES, MAX_METRES),
                                       3)));
    return with_timings(all);
}

static char *print_message_schema(MessageKind kind) {
    cJSON *body = kind == MESSAGE_BEHAVIOURS
                      ? schema_with(schema_or_else(schema_any_of(schema_reference("block"),
                                                                 schema_reference("list")),
                                                   schema_reference("behaviour")),
                                    "definitions", definitions())
                      : schema_requiring(message_schema(kind), "type");
    if (kind == MESSAGE_CHUNK) {
        schema_with(body, "definitions", with_timings(cJSON_CreateObject()));
    }
    return schema_print(vocabulary_name(&message_types, (int)kind), body);
}

/* ---- The tool: the keys that a talking character needs, in a flat schema for model APIs ---- */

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
                 "For speech: plain English. <sync id=\"NAME\"/> adds a point to refer to.");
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

static char *print_tool(const Lexicon *gestures) {
    cJSON *tool = memory_checked(cJSON_CreateObject());
    cJSON_AddStringToObject(tool, "name", "perform");
    cJSON_AddStringToObject(tool, "description", tool_description);
    cJSON *schema = add_property(tool, "input_schema", "object", NULL);
    cJSON *properties = cJSON_AddObjectToObject(schema, "properties");
    add_enum_of_words(
        add_property(properties, "composition", "string",
                     "Use CONTINUE, which goes straight on from what you said last. APPEND first "
                     "lets all motion end, REPLACE cuts it off, and MERGE plays alongside."),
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

char *bml_context_schema(const BmlContext *context, const char *type) {
    if (token_is(token_of(type), "tool")) {
        return print_tool(context->gestures);
    }
    const Word *word = token_find(token_of(type), &message_types);
    return word && word->value != MESSAGE_TRANSPORT ? print_message_schema((MessageKind)word->value)
                                                    : NULL;
}
