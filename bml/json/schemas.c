/* The JSON Schemas of the language's messages. */
#include "base/json/schema.h"
#include "bml/json/forms.h"
#include "bml/json/read_chunk.h"
#include "bml/json/tool.h"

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

char *bml_context_schema(const BmlContext *context, const char *type) {
    const Word *word = token_find(token_of(type), &message_types);
    if (!word) {
        return tool_print(token_of(type), context->gestures);
    }
    return word->value != MESSAGE_TRANSPORT ? print_message_schema((MessageKind)word->value) : NULL;
}
