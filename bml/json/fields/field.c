#include "bml/json/fields/field.h"

#include "bml/json/fields/value.h"
#include "bml/text.h"

#include <assert.h>

bool reader_refuse(Reader reader, const Path *path, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report_add_list(reader.report, path, reader.consequence, format, arguments);
    va_end(arguments);
    return false;
}

Token json_token(const cJSON *json) {
    return token_of(cJSON_IsString(json) ? json->valuestring : "");
}

const cJSON *json_member(const cJSON *object, const char *name) {
    const cJSON *found = NULL;
    const cJSON *item = NULL;
    cJSON_ArrayForEach(item, object) {
        char first = item->string[0];
        bool may_be = small_letter(first) == small_letter(*name) || space_length(item->string) > 0;
        if (may_be && token_is(token_of(item->string), name) && !cJSON_IsNull(item)) {
            found = item;
        }
    }
    return found;
}

void form_fill_defaults(const Form *form, void *out) {
    FOR_EACH_FIELD(field, form) {
        void *member = (char *)out + field->offset;
        if (field->type == FIELD_NUMBER) {
            *(float *)member = (float)field->fallback;
        } else if (field->type == FIELD_WORD || field->type == FIELD_WHOLE) {
            *(int *)member = (int)field->fallback;
        } else if (field->type == FIELD_FLAG) {
            *(bool *)member = field->fallback != 0;
        }
    }
}

static const Field *find_field(const Form *form, Token key) {
    FOR_EACH_FIELD(field, form) {
        if (token_is_listed(key, field->name)) {
            return field;
        }
    }
    return NULL;
}

static void warn_of_unknown_key(Reader reader, const Form *form, const char *key,
                                const Path *path) {
    Nearest nearest = {.token = token_of(key)};
    if (form->open || report_is_full(reader.report) ||
        (form->other_keys && token_find(nearest.token, form->other_keys))) {
        return;
    }
    FOR_EACH_FIELD(field, form) {
        nearest_offer(&nearest, field->name);
    }
    if (form->other_keys) {
        nearest_offer_words(&nearest, form->other_keys);
    }
    report_add(reader.report, PATH_KEY(path, key), "unknown key \"%s\"%s; the nearest is \"%s\"",
               excerpt(key).text, reader.is_strict ? "" : " is ignored", nearest.name);
}

static struct GivenField *find_given(Given *given, const Field *field) {
    for (size_t i = 0; i < given->count; i++) {
        if (given->items[i].field == field) {
            return &given->items[i];
        }
    }
    return NULL;
}

static void match_keys(Reader reader, const Form *form, const cJSON *object, const Path *path,
                       Given *given) {
    given->count = 0;
    const cJSON *item = NULL;
    cJSON_ArrayForEach(item, object) {
        const Field *field = find_field(form, token_of(item->string));
        if (!field) {
            warn_of_unknown_key(reader, form, item->string, path);
            continue;
        }
        if (cJSON_IsNull(item)) {
            continue;
        }
        struct GivenField *entry = find_given(given, field);
        if (entry) {
            report_add(reader.report, PATH_KEY(path, item->string),
                       "\"%s\" is given more than once%s", field->name,
                       reader.is_strict ? "" : "; the last one counts");
        } else {
            assert(given->count < MAX_FIELDS);
            entry = &given->items[given->count++];
        }
        *entry = (struct GivenField){field, item};
    }
}

bool form_read(Reader reader, const Form *form, const cJSON *object, const Path *path, void *out,
               Given *given) {
    match_keys(reader, form, object, path, given);
    bool usable = true;
    for (size_t i = 0; i < given->count; i++) {
        const Field *field = given->items[i].field;
        const cJSON *item = given->items[i].item;
        Value value = {reader, field, item, PATH_KEY(path, item->string)};
        usable = value_read(value, (char *)out + field->offset) && usable;
    }
    FOR_EACH_FIELD(field, form) {
        if (field->required && !find_given(given, field)) {
            usable = reader_refuse(reader, PATH_KEY(path, field->name), "\"%s\" is missing",
                                   field->name);
        }
    }
    return usable;
}
