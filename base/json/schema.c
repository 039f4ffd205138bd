#include "base/json/schema.h"

#include "base/json/syntax.h"
#include "base/limits.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

cJSON *schema_parse(const char *format, ...) {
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

cJSON *schema_with(cJSON *object, const char *key, cJSON *value) {
    cJSON_AddItemToObject(object, key, value);
    return object;
}

cJSON *schema_any_of(cJSON *first, cJSON *second) {
    cJSON *choices = cJSON_CreateArray();
    cJSON_AddItemToArray(choices, first);
    cJSON_AddItemToArray(choices, second);
    return schema_with(cJSON_CreateObject(), "anyOf", choices);
}

cJSON *schema_or_else(cJSON *choice, cJSON *another) {
    assert(cJSON_HasObjectItem(choice, "anyOf"));
    cJSON_AddItemToArray(cJSON_GetObjectItem(choice, "anyOf"), another);
    return choice;
}

cJSON *schema_array_of(cJSON *items) {
    return schema_with(schema_parse("{'type':'array'}"), "items", items);
}

cJSON *schema_tuple_of(cJSON *items, int count) {
    return schema_with(schema_parse("{'type':'array','minItems':%d,'maxItems':%d}", count, count),
                       "items", items);
}

cJSON *schema_reference(const char *name) {
    return schema_parse("{'$ref':'#/definitions/%s'}", name);
}

cJSON *schema_some_words(const Vocabulary *vocabulary, int mask, int value) {
    cJSON *names = cJSON_CreateArray();
    for (const Word *word = vocabulary->words; word->name; word++) {
        if ((word->value & mask) == value) {
            cJSON_AddItemToArray(names, cJSON_CreateString(word->name));
        }
    }
    return schema_with(cJSON_CreateObject(), "enum", names);
}

cJSON *schema_words(const Vocabulary *vocabulary) {
    return schema_some_words(vocabulary, 0, 0);
}

cJSON *schema_number(const Field *field, const char *type) {
    cJSON *schema = schema_parse("{'type':'%s'}", type);
    cJSON_AddNumberToObject(schema, "minimum", field->minimum);
    cJSON_AddNumberToObject(schema, "maximum", field->maximum);
    return schema;
}

cJSON *schema_id(const Field *field) {
    (void)field;
    return schema_any_of(
        schema_parse("{'type':'string','minLength':1,'maxLength':%d}", MAX_ID_BYTES),
        schema_parse("{'type':'integer'}"));
}

static cJSON *value_schema(const Field *field) {
    if (field->make_schema) {
        return field->make_schema(field);
    }
    if (field->schema) {
        return schema_parse("%s", field->schema);
    }
    switch (field->type) {
    case FIELD_ELSEWHERE:
    case FIELD_LABEL:
        return cJSON_CreateObject();
    case FIELD_TEXT:
        return schema_parse("{'type':'string','minLength':1}");
    case FIELD_ID:
        return schema_id(field);
    case FIELD_FLAG:
        return schema_parse("{'type':'boolean'}");
    case FIELD_WHOLE:
    case FIELD_COUNT:
        return schema_number(field, "integer");
    case FIELD_NUMBER:
    case FIELD_OPTIONAL:
    case FIELD_TIME:
        return schema_number(field, "number");
    case FIELD_PAIR:
        return schema_tuple_of(schema_number(field, "number"), 2);
    case FIELD_NUMBERS:
        return schema_array_of(schema_number(field, "number"));
    case FIELD_WORD:
        return schema_words(field->words);
    case FIELD_OBJECT:
    case FIELD_CUSTOM:
    case FIELD_TYPE_COUNT:
        break;
    }
    return schema_object(field->form);
}

static cJSON *field_schema(const Field *field) {
    cJSON *schema = value_schema(field);
    cJSON_AddStringToObject(schema, "description", field->description);
    if (field->type == FIELD_NUMBER ||
        (field->type == FIELD_WHOLE && field->default_value >= field->minimum)) {
        cJSON_AddNumberToObject(schema, "default", field->default_value);
    } else if (field->type == FIELD_FLAG) {
        cJSON_AddBoolToObject(schema, "default", field->default_value != 0);
    } else if (field->type == FIELD_WORD && field->default_value != 0) {
        cJSON_AddStringToObject(schema, "default",
                                vocabulary_name(field->words, (int)field->default_value));
    }
    return schema;
}

static cJSON *with_unless_empty(cJSON *object, const char *key, cJSON *array) {
    if (array->child) {
        return schema_with(object, key, array);
    }
    cJSON_Delete(array);
    return object;
}

cJSON *schema_object(const Form *form) {
    cJSON *properties = cJSON_CreateObject();
    cJSON *required = cJSON_CreateArray();
    cJSON *one_needed = cJSON_CreateArray();
    FOR_EACH_FIELD(field, form) {
        schema_with(properties, field->name, field_schema(field));
        if (field->required) {
            cJSON_AddItemToArray(required, cJSON_CreateString(field->name));
        }
        if (field->enables) {
            cJSON_AddItemToArray(one_needed, schema_parse("{'required':['%s']}", field->name));
        }
    }
    cJSON *schema =
        schema_parse("{'type':'object','additionalProperties':%s}", form->open ? "true" : "false");
    schema_with(schema, "properties", properties);
    return with_unless_empty(with_unless_empty(schema, "required", required), "anyOf", one_needed);
}

cJSON *schema_typed_object(const Form *form, cJSON *types) {
    cJSON *schema = schema_object(form);
    cJSON_ReplaceItemInObjectCaseSensitive(cJSON_GetObjectItem(schema, "properties"), "type",
                                           types);
    return schema;
}

cJSON *schema_requiring(cJSON *object, const char *key) {
    cJSON *required = cJSON_GetObjectItem(object, "required");
    cJSON_AddItemToArray(required ? required : cJSON_AddArrayToObject(object, "required"),
                         cJSON_CreateString(key));
    return object;
}

char *schema_print(const char *title, cJSON *body) {
    cJSON *schema =
        schema_parse("{'$schema':'http://json-schema.org/draft-07/schema#','title':'%s'}", title);
    json_move_members(schema, body);
    char *text = memory_checked(cJSON_Print(schema));
    cJSON_Delete(schema);
    return text;
}

static cJSON *part_schema(const SchemaPart *part) {
    if (part->form) {
        return schema_object(part->form);
    }
    return part->words ? schema_words(part->words) : schema_parse("%s", part->fragment);
}

char *schema_print_file(const char *title, const Form *form, const SchemaPart *parts) {
    cJSON *all = cJSON_CreateObject();
    for (const SchemaPart *part = parts; part->name; part++) {
        schema_with(all, part->name, part_schema(part));
    }
    return schema_print(title, schema_with(schema_object(form), "definitions", all));
}
