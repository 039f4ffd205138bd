#include "bml/json/schema.h"

#include "bml/bounds.h"
#include "bml/json/forms.h"

#include <stdio.h>
#include <string.h>

static const char *const kind_names[KIND_COUNT] = {
    [KIND_FACE] = "face",
    [KIND_BLINK] = "blink",
    [KIND_GAZE] = "gaze",
    [KIND_HEAD] = "head",
    [KIND_SPEECH] = "speech",
    [KIND_GESTURE] = "gesture",
    [KIND_ANIMATION] = "animation",
    [KIND_ROUTINE] = "namedGesture",
    [KIND_POINTING] = "pointing",
    [KIND_POSTURE] = "posture",
    [KIND_STATE] = "state",
    [KIND_WAIT] = "wait",
    [KIND_CONSTRAINT] = "constraint",
    [KIND_SIGN] = "sign",
};

static cJSON *fragment(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Parses formatted JSON that is written with single quotes. */
static cJSON *fragment(const char *format, ...) {
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    text = memory_checked(length < 0 ? NULL : text);
    for (char *quote = strchr(text, '\''); quote; quote = strchr(quote, '\'')) {
        *quote = '"';
    }
    cJSON *json = memory_checked(cJSON_Parse(text));
    free(text);
    return json;
}

static cJSON *with(cJSON *object, const char *key, cJSON *value) {
    cJSON_AddItemToObject(object, key, value);
    return object;
}

static cJSON *any_of(cJSON *first, cJSON *second) {
    cJSON *choices = cJSON_CreateArray();
    cJSON_AddItemToArray(choices, first);
    cJSON_AddItemToArray(choices, second);
    return with(cJSON_CreateObject(), "anyOf", choices);
}

static cJSON *or_else(cJSON *choice, cJSON *another) {
    cJSON_AddItemToArray(cJSON_GetObjectItem(choice, "anyOf"), another);
    return choice;
}

static cJSON *array_of(cJSON *items) {
    return with(fragment("{'type':'array'}"), "items", items);
}

static cJSON *tuple_of(cJSON *items, int count) {
    return with(fragment("{'type':'array','minItems':%d,'maxItems':%d}", count, count), "items",
                items);
}

static cJSON *reference(const char *name) {
    return fragment("{'$ref':'#/definitions/%s'}", name);
}

/* The words whose value, under `mask`, is `value`. A mask of 0 takes all. */
static cJSON *some_words(const Vocabulary *vocabulary, int mask, int value) {
    cJSON *names = cJSON_CreateArray();
    for (const Word *word = vocabulary->words; word->name; word++) {
        if ((word->value & mask) == value) {
            cJSON_AddItemToArray(names, cJSON_CreateString(word->name));
        }
    }
    return with(cJSON_CreateObject(), "enum", names);
}

static cJSON *words(const Vocabulary *vocabulary) {
    return some_words(vocabulary, 0, 0);
}

static cJSON *ranged(const Field *field, const char *type) {
    cJSON *schema = fragment("{'type':'%s'}", type);
    cJSON_AddNumberToObject(schema, "minimum", field->minimum);
    cJSON_AddNumberToObject(schema, "maximum", field->maximum);
    return schema;
}

static void print_alternatives(FILE *out, const Vocabulary *vocabulary) {
    for (const Word *word = vocabulary->words; word->name; word++) {
        fprintf(out, "%s%s", word == vocabulary->words ? "" : "|", word->name);
    }
}

static cJSON *contact(const Field *field) {
    char *pattern = NULL;
    size_t size = 0;
    FILE *out = memory_checked(open_memstream(&pattern, &size));
    fputs("^([1-5]_)?(", out);
    print_alternatives(out, field->words);
    fputs(")(_(", out);
    print_alternatives(out, &aspects);
    fputs("))?$", out);
    fclose(out);
    cJSON *schema = fragment("{'type':'string','pattern':'%s'}", pattern);
    free(pattern);
    return schema;
}

static cJSON *action_unit(void) {
    cJSON *numbers = cJSON_CreateArray();
    for (const ActionUnit *unit = action_units; unit->number; unit++) {
        cJSON_AddItemToArray(numbers, cJSON_CreateNumber(unit->number));
    }
    return with(cJSON_CreateObject(), "enum", numbers);
}

static cJSON *object_schema(const Form *form);

static cJSON *value_schema(const Field *field) {
    if (field->schema) {
        return fragment("%s", field->schema);
    }
    switch (field->type) {
    case FIELD_ELSEWHERE: /* `data`; callers replace `type` */
        return or_else(any_of(reference("list"), reference("behaviour")), reference("block"));
    case FIELD_LABEL:
        return cJSON_CreateObject();
    case FIELD_TEXT:
        return fragment("{'type':'string','minLength':1}");
    case FIELD_ID:
        return any_of(fragment("{'type':'string','minLength':1,'maxLength':%d}", MAX_ID_BYTES),
                      fragment("{'type':'integer'}"));
    case FIELD_FLAG:
        return fragment("{'type':'boolean'}");
    case FIELD_WHOLE:
    case FIELD_COUNT:
        return ranged(field, "integer");
    case FIELD_NUMBER:
    case FIELD_OPTIONAL:
    case FIELD_TIME:
        return ranged(field, "number");
    case FIELD_SYNC:
        return reference("sync");
    case FIELD_POSITION:
        return tuple_of(ranged(field, "number"), 3);
    case FIELD_PAIR:
        return tuple_of(ranged(field, "number"), 2);
    case FIELD_NUMBERS:
        return array_of(ranged(field, "number"));
    case FIELD_WORD:
        return words(field->words);
    case FIELD_DIRECTION:
        return fragment("{'type':'string','pattern':'^[UDLRIOudlrio]+$'}");
    case FIELD_FLAT_DIRECTION:
        return fragment("{'type':'string','pattern':'^[UDLRudlr]+$'}");
    case FIELD_FINGER:
        return fragment("{'enum':[1,2,3,4,5,'1','2','3','4','5']}");
    case FIELD_FINGERS:
        return fragment("{'type':'string','pattern':'^[%d-5]*$'}", (int)field->minimum);
    case FIELD_BEND:
        return or_else(
            any_of(words(field->words), fragment("{'type':'string','pattern':'^[0-9]{3}$'}")),
            tuple_of(ranged(field, "number"), FINGER_JOINT_COUNT));
    case FIELD_CONTACT:
        return contact(field);
    case FIELD_WRIST_MODE:
        return any_of(words(field->words),
                      fragment("{'type':'integer','minimum':0,'maximum':%d}", WRIST_ALL));
    case FIELD_ACTION_UNIT:
        return action_unit();
    case FIELD_LEXEMES:
        return any_of(reference("lexemeEntry"),
                      with(array_of(reference("lexemeEntry")), "minItems", cJSON_CreateNumber(1)));
    case FIELD_OBJECT:
    case FIELD_CUSTOM:
    case FIELD_TYPE_COUNT:
        break;
    }
    return object_schema(field->form);
}

static cJSON *field_schema(const Field *field) {
    cJSON *schema = value_schema(field);
    cJSON_AddStringToObject(schema, "description", field->about);
    if (field->type == FIELD_NUMBER ||
        (field->type == FIELD_WHOLE && field->fallback >= field->minimum)) {
        cJSON_AddNumberToObject(schema, "default", field->fallback);
    } else if (field->type == FIELD_FLAG) {
        cJSON_AddBoolToObject(schema, "default", field->fallback != 0);
    } else if (field->type == FIELD_WORD && field->fallback != 0) {
        cJSON_AddStringToObject(schema, "default",
                                vocabulary_name(field->words, (int)field->fallback));
    }
    return schema;
}

static cJSON *with_unless_empty(cJSON *object, const char *key, cJSON *array) {
    if (array->child) {
        return with(object, key, array);
    }
    cJSON_Delete(array);
    return object;
}

static cJSON *object_schema(const Form *form) {
    cJSON *properties = cJSON_CreateObject();
    cJSON *required = cJSON_CreateArray();
    cJSON *one_needed = cJSON_CreateArray();
    FOR_EACH_FIELD(field, form) {
        with(properties, field->name, field_schema(field));
        if (field->required) {
            cJSON_AddItemToArray(required, cJSON_CreateString(field->name));
        }
        if (field->makes) {
            cJSON_AddItemToArray(one_needed, fragment("{'required':['%s']}", field->name));
        }
    }
    cJSON *schema =
        fragment("{'type':'object','additionalProperties':%s}", form->open ? "true" : "false");
    with(schema, "properties", properties);
    return with_unless_empty(with_unless_empty(schema, "required", required), "anyOf", one_needed);
}

static cJSON *typed_schema(const Form *form, cJSON *types) {
    cJSON *schema = object_schema(form);
    cJSON_ReplaceItemInObjectCaseSensitive(cJSON_GetObjectItem(schema, "properties"), "type",
                                           types);
    return schema;
}

static cJSON *message_schema(MessageKind kind) {
    return typed_schema(&message_forms[kind], some_words(&message_types, ~0, (int)kind));
}

/* One type has two forms: a gesture may be written out, or named. */
static cJSON *of_kind(BehaviourKind kind) {
    cJSON *form = reference(kind_names[kind]);
    return kind == KIND_GESTURE ? any_of(form, reference(kind_names[KIND_ROUTINE])) : form;
}

static cJSON *with_timings(cJSON *all) {
    return with(all, "timings", array_of(object_schema(&timed_form)));
}

static cJSON *block_schema(void) {
    cJSON *schema = message_schema(MESSAGE_BEHAVIOURS);
    cJSON *holders =
        fragment("[{'required':['data']},{'required':['behaviours']},{'required':['behaviors']}]");
    for (const Word *type = behaviour_types.words; type->name; type++) {
        BehaviourKind kind = (BehaviourKind)(type->value & TYPE_KIND_MASK);
        with(cJSON_GetObjectItem(schema, "properties"), type->name,
             any_of(of_kind(kind), array_of(of_kind(kind))));
        cJSON_AddItemToArray(holders, fragment("{'required':['%s']}", type->name));
    }
    return with(schema, "anyOf", holders);
}

static cJSON *definitions(void) {
    cJSON *all = with(cJSON_CreateObject(), "block", block_schema());
    cJSON *behaviour = fragment("{'type':'object','required':['type'],'anyOf':[]}");
    with(all, "list", array_of(any_of(reference("behaviour"), reference("label"))));
    with(all, "label", fragment("{'type':'object','required':['gloss'],'maxProperties':1}"));
    with(all, "behaviour", behaviour);
    for (BehaviourKind kind = 0; kind < KIND_COUNT; kind++) {
        cJSON *types = some_words(&behaviour_types, TYPE_KIND_MASK,
                                  kind == KIND_ROUTINE ? KIND_GESTURE : (int)kind);
        with(all, kind_names[kind], typed_schema(&behaviour_forms[kind], types));
        or_else(behaviour, reference(kind_names[kind]));
    }
    with(all, "lexemeEntry", any_of(words(&lexemes), object_schema(&lexeme_entry_form)));
    with(all, "sync",
         any_of(fragment("{'type':'number','minimum':0,'maximum':%d}", MAX_SYNC_SECONDS),
                fragment("{'type':'string','pattern':'^.+:.+$'}")));
    with(all, "aim",
         or_else(any_of(words(&gaze_targets),
                        fragment("{'type':'string','minLength':1,'maxLength':%d}", MAX_NAME_BYTES)),
                 tuple_of(fragment("{'type':'number','minimum':%d,'maximum':%d}", -MAX_METRES,
                                   MAX_METRES),
                          3)));
    return with_timings(all);
}

static cJSON *with_type_required(cJSON *schema) {
    cJSON *required = cJSON_GetObjectItem(schema, "required");
    required = required ? required : cJSON_AddArrayToObject(schema, "required");
    cJSON_AddItemToArray(required, cJSON_CreateString("type"));
    return schema;
}

/* Takes over `body`. */
static char *print_titled(const char *title, cJSON *body) {
    cJSON *schema =
        fragment("{'$schema':'http://json-schema.org/draft-07/schema#','title':'%s'}", title);
    while (body->child) {
        cJSON *member = cJSON_DetachItemViaPointer(body, body->child);
        with(schema, member->string, member);
    }
    char *text = memory_checked(cJSON_Print(schema));
    cJSON_Delete(body);
    cJSON_Delete(schema);
    return text;
}

char *schema_print(MessageKind kind) {
    cJSON *body =
        kind == MESSAGE_BEHAVIOURS
            ? with(or_else(any_of(reference("block"), reference("list")), reference("behaviour")),
                   "definitions", definitions())
            : with_type_required(message_schema(kind));
    if (kind == MESSAGE_CHUNK) {
        with(body, "definitions", with_timings(cJSON_CreateObject()));
    }
    return print_titled(vocabulary_name(&message_types, (int)kind), body);
}

static cJSON *part_schema(const SchemaPart *part) {
    if (part->form) {
        return object_schema(part->form);
    }
    return part->words ? words(part->words) : fragment("%s", part->fragment);
}

char *schema_print_file(const char *title, const Form *form, const SchemaPart *parts) {
    cJSON *all = cJSON_CreateObject();
    for (const SchemaPart *part = parts; part->name; part++) {
        with(all, part->name, part_schema(part));
    }
    return print_titled(title, with(object_schema(form), "definitions", all));
}
