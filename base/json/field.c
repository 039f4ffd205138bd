#include "base/json/field.h"

#include "base/clock.h"
#include "base/limits.h"
#include "base/text.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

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

bool json_is_blank(const cJSON *json) {
    return cJSON_IsString(json) && token_of(json->valuestring).length == 0;
}

const cJSON *json_member(const cJSON *object, const char *name) {
    const int initial = small_letter(*name);
    const cJSON *found = NULL;
    const cJSON *item = NULL;
    cJSON_ArrayForEach(item, object) {
        /* For speed: most keys begin with a small letter that is not the name's. */
        bool is_other = *item->string >= 'a' && *item->string <= 'z' && *item->string != initial;
        if (!is_other && token_is(token_of(item->string), name) && !cJSON_IsNull(item)) {
            found = item;
        }
    }
    return found;
}

void form_fill_defaults(const Form *form, void *out) {
    FOR_EACH_FIELD(field, form) {
        void *member = (char *)out + field->offset;
        if (field->type == FIELD_NUMBER) {
            *(float *)member = (float)field->default_value;
        } else if (field->type == FIELD_WORD || field->type == FIELD_WHOLE) {
            *(int *)member = (int)field->default_value;
        } else if (field->type == FIELD_FLAG) {
            *(bool *)member = field->default_value != 0;
        }
    }
}

/* The slot that has the key's field, or else the empty one where that field would go. */
static size_t find_slot(const FormIndex *index, Token key) {
    size_t hash = key.length ? (size_t)small_letter(key.text[0]) * 37 +
                                   (size_t)small_letter(key.text[key.length - 1]) * 11 + key.length
                             : 0;
    size_t slot = hash % COUNT_OF(index->slots);
    while (index->slots[slot] && !token_is(key, index->slots[slot]->name)) {
        slot = (slot + 1) % COUNT_OF(index->slots);
    }
    return slot;
}

FormIndex form_index(const Form *form) {
    FormIndex index = {0};
    static_assert(MAX_FIELDS < COUNT_OF(index.slots), "a search ends at an empty slot");
    FOR_EACH_FIELD(field, form) {
        index.slots[find_slot(&index, (Token){field->name, strlen(field->name)})] = field;
        index.has_required |= field->required;
    }
    return index;
}

const Field *form_find_field(const Form *form, Token key) {
    if (form->index) {
        return form->index->slots[find_slot(form->index, key)];
    }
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

static struct GivenField *find_given(GivenFields *given, const Field *field) {
    for (size_t i = 0; i < given->count; i++) {
        if (given->items[i].field == field) {
            return &given->items[i];
        }
    }
    return NULL;
}

/* `field` is NULL for an unknown key. */
static bool is_absent(Reader reader, const Field *field, const cJSON *item) {
    if (item->type & cJSON_NULL) {
        return field || reader.skips_blanks;
    }
    return reader.skips_blanks && !(field && field->required) && json_is_blank(item);
}

static void match_keys(Reader reader, const Form *form, const cJSON *object, const Path *path,
                       GivenFields *given) {
    given->count = 0;
    const cJSON *item = NULL;
    cJSON_ArrayForEach(item, object) {
        const Field *field = form_find_field(form, token_of(item->string));
        if (is_absent(reader, field, item)) {
            continue;
        }
        if (!field) {
            warn_of_unknown_key(reader, form, item->string, path);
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
               GivenFields *given) {
    assert(cJSON_IsObject(object));
    GivenFields unwanted;
    given = given ? given : &unwanted;
    match_keys(reader, form, object, path, given);
    bool usable = true;
    Path key = {.parent = path};
    Value value = {reader, .path = &key};
    for (size_t i = 0; i < given->count; i++) {
        value.field = given->items[i].field;
        value.json = given->items[i].item;
        value.reader.skips_blanks = reader.skips_blanks && value.field->form;
        key.key = value.json->string;
        usable = value_read(value, (char *)out + value.field->offset) && usable;
    }
    if (form->index && !form->index->has_required) {
        return usable;
    }
    FOR_EACH_FIELD(field, form) {
        if (field->required && !find_given(given, field)) {
            usable = reader_refuse(reader, PATH_KEY(path, field->name), "\"%s\" is missing",
                                   field->name);
        }
    }
    return usable;
}

static const char *describe(const cJSON *json) {
    if (cJSON_IsBool(json)) {
        return cJSON_IsTrue(json) ? "true" : "false";
    }
    if (cJSON_IsArray(json)) {
        return "this array";
    }
    return cJSON_IsObject(json) ? "an object" : "null";
}

bool value_refuse(Value value, const char *expected) {
    const cJSON *json = value.json;
    if (cJSON_IsString(json)) {
        return reader_refuse(value.reader, value.path, "expected %s, not \"%s\"", expected,
                             excerpt(json->valuestring).text);
    }
    if (cJSON_IsNumber(json)) {
        return reader_refuse(value.reader, value.path, "expected %s, not %g", expected,
                             json->valuedouble);
    }
    return reader_refuse(value.reader, value.path, "expected %s, not %s", expected, describe(json));
}

Value value_element(Value array, const cJSON *element, const Path *path) {
    return (Value){array.reader, array.field, element, path};
}

/* ---- Numbers and flags ---- */

bool json_as_number(const cJSON *json, double *number) {
    if (cJSON_IsNumber(json)) {
        *number = json->valuedouble;
        return isfinite(*number);
    }
    cJSON *inner = NULL;
    Token token = json_token(json);
    if (token.length > 0 && token.length < MAX_NUMBER_BYTES) {
        /* cJSON, unlike strtod, ignores the locale, but it wants a digit or a minus sign first. */
        char text[MAX_NUMBER_BYTES + 1];
        size_t plus = token.text[0] == '+' && token.text[1] != '-';
        snprintf(text, sizeof text, "%s%.*s",
                 token.text[plus] == '.' && token.length > plus + 1 ? "0" : "",
                 (int)(token.length - plus), token.text + plus);
        json = inner = cJSON_ParseWithOpts(text, NULL, true);
    }
    *number = cJSON_GetNumberValue(json);
    cJSON_Delete(inner);
    return isfinite(*number);
}

bool json_as_whole(const cJSON *json, double minimum, double maximum, int *whole) {
    double number = 0;
    if (!json_as_number(json, &number) || number != floor(number) || number < minimum ||
        number > maximum) {
        return false;
    }
    *whole = (int)number;
    return true;
}

static bool read_in_range(Value value, double *number) {
    const Field *field = value.field;
    assert(field->minimum <= field->maximum);
    if (!json_as_number(value.json, number)) {
        return value_refuse(value, "a finite number");
    }
    double clamped = fmin(fmax(*number, field->minimum), field->maximum);
    if (clamped != *number && field->strict) {
        return reader_refuse(value.reader, value.path, "%g is outside the limits of %g to %g",
                             *number, field->minimum, field->maximum);
    }
    if (clamped != *number) {
        report_add(value.reader.report, value.path, "%g is outside %g to %g; %g is used instead",
                   *number, field->minimum, field->maximum, clamped);
    }
    *number = clamped;
    return true;
}

static bool read_number(Value value, void *out) {
    double number = 0;
    if (!read_in_range(value, &number)) {
        return false;
    }
    *(float *)out = (float)number;
    return true;
}

static bool read_count(Value value, void *out) {
    double number = 0;
    if (!json_as_number(value.json, &number) || number != floor(number)) {
        return value_refuse(value, "a whole number");
    }
    if (!read_in_range(value, &number)) {
        return false;
    }
    *(int64_t *)out = (int64_t)number;
    return true;
}

static bool read_whole(Value value, void *out) {
    int64_t count = 0;
    if (!read_count(value, &count)) {
        return false;
    }
    *(int *)out = (int)count;
    return true;
}

static bool read_optional(Value value, void *out) {
    Optional *optional = out;
    optional->given = read_number(value, &optional->value);
    return optional->given;
}

bool value_read_floats(Value value, float *floats, int count, const char *expected) {
    if (!cJSON_IsArray(value.json) || cJSON_GetArraySize(value.json) != count) {
        return value_refuse(value, expected);
    }
    for (int i = 0; i < count; i++) {
        const cJSON *element = cJSON_GetArrayItem(value.json, i);
        if (!read_number(value_element(value, element, PATH_INDEX(value.path, (size_t)i)),
                         &floats[i])) {
            return false;
        }
    }
    return true;
}

static bool read_pair(Value value, void *out) {
    Pair *pair = out;
    pair->given = value_read_floats(value, pair->values, 2, "an array of two numbers");
    return pair->given;
}

static bool read_numbers(Value value, void *out) {
    if (!cJSON_IsArray(value.json)) {
        return value_refuse(value, "an array of numbers");
    }
    Numbers *numbers = out;
    const cJSON *element = NULL;
    cJSON_ArrayForEach(element, value.json) {
        float number = 0;
        if (!read_number(value_element(value, element, PATH_INDEX(value.path, numbers->count)),
                         &number)) {
            return false;
        }
        ARRAY_PUSH(*numbers, number);
    }
    return true;
}

/* A negative time is left to the caller, unless the field is strict. */
bool value_read_time(Value value, void *out) {
    const Field *field = value.field;
    double seconds = 0;
    if (!json_as_number(value.json, &seconds)) {
        return value_refuse(value, "a number of seconds");
    }
    if (fabs(seconds) > field->maximum || (field->strict && seconds < field->minimum)) {
        return reader_refuse(value.reader, value.path,
                             "%g is outside the limits of 0 to %.0f seconds", seconds,
                             field->maximum);
    }
    *(TimeValue *)out = (TimeValue){value.json->string, .time = time_from_seconds(seconds)};
    return true;
}

static bool read_flag(Value value, void *out) {
    Token token = json_token(value.json);
    int whole = 0;
    bool is_true = cJSON_IsTrue(value.json) || token_is(token, "true");
    bool is_false = cJSON_IsFalse(value.json) || token_is(token, "false");
    if (!is_true && !is_false && !json_as_whole(value.json, 0, 1, &whole)) {
        return value_refuse(value, "true or false");
    }
    *(bool *)out = is_true || whole;
    return true;
}

/* ---- Text and words ---- */

static bool read_nothing(Value value, void *out) {
    (void)value;
    (void)out;
    return true;
}

static bool read_text(Value value, void *out) {
    if (!cJSON_IsString(value.json) || !*value.json->valuestring) {
        return value_refuse(value, "a string of one or more characters");
    }
    *(const char **)out = value.json->valuestring;
    return true;
}

const char *json_as_text(const cJSON *json, char buffer[MAX_NUMBER_BYTES]) {
    const double largest_exact = 0x1p53;
    if (cJSON_IsNumber(json) && fabs(json->valuedouble) <= largest_exact &&
        json->valuedouble == floor(json->valuedouble)) {
        snprintf(buffer, MAX_NUMBER_BYTES, "%.0f", json->valuedouble);
        return buffer;
    }
    return cJSON_GetStringValue(json);
}

bool value_read_id(Value value, void *out) {
    char digits[MAX_NUMBER_BYTES];
    const char *id = json_as_text(value.json, digits);
    if (!id || !*id) {
        return value_refuse(value, "a string of one or more characters");
    }
    if (strlen(id) > MAX_ID_BYTES) {
        return reader_refuse(value.reader, value.path, "this id is past the limit of %d bytes",
                             MAX_ID_BYTES);
    }
    free(*(char **)out);
    *(char **)out = memory_copy_text(id);
    return true;
}

/* " (one of A, B, C)" for a small vocabulary, and "" for a large one. */
static void list_words(const Vocabulary *vocabulary, char *list, size_t size) {
    const size_t most_listed = 12;
    size_t used = 0;
    for (size_t i = 0; vocabulary->words[i].name; i++) {
        if (i == most_listed || used >= size) {
            list[0] = '\0';
            return;
        }
        used +=
            (size_t)snprintf(list + used, size - used, "%s%s%s", i ? ", " : " (one of ",
                             vocabulary->words[i].name, vocabulary->words[i + 1].name ? "" : ")");
    }
}

bool value_read_word(Value value, void *out) {
    const Vocabulary *vocabulary = value.field->words;
    if (!cJSON_IsString(value.json)) {
        return value_refuse(value, "a name in quotes");
    }
    Nearest nearest = {.token = token_of(value.json->valuestring)};
    const Word *word = token_find(nearest.token, vocabulary);
    if (word) {
        *(int *)out = word->value;
        return true;
    }
    if (report_is_full(value.reader.report)) {
        return false;
    }
    char list[256];
    list_words(vocabulary, list, sizeof list);
    nearest_offer_words(&nearest, vocabulary);
    return reader_refuse(value.reader, value.path, "unknown %s \"%s\"; the nearest is \"%s\"%s",
                         vocabulary->noun, excerpt(value.json->valuestring).text, nearest.name,
                         list);
}

bool value_read_object(Value value, void *out) {
    return cJSON_IsObject(value.json)
               ? form_read(value.reader, value.field->form, value.json, value.path, out, NULL)
               : value_refuse(value, "an object");
}

static bool read_custom(Value value, void *out) {
    assert(value.field->read);
    return value.field->read(value, out);
}

bool value_read(Value value, void *out) {
    static bool (*const readers[FIELD_TYPE_COUNT])(Value, void *) = {
        [FIELD_ELSEWHERE] = read_nothing, [FIELD_LABEL] = read_nothing,
        [FIELD_TEXT] = read_text,         [FIELD_ID] = value_read_id,
        [FIELD_FLAG] = read_flag,         [FIELD_WHOLE] = read_whole,
        [FIELD_COUNT] = read_count,       [FIELD_NUMBER] = read_number,
        [FIELD_OPTIONAL] = read_optional, [FIELD_PAIR] = read_pair,
        [FIELD_NUMBERS] = read_numbers,   [FIELD_TIME] = value_read_time,
        [FIELD_WORD] = value_read_word,   [FIELD_OBJECT] = value_read_object,
        [FIELD_CUSTOM] = read_custom,
    };
    return readers[value.field->type](value, out);
}
