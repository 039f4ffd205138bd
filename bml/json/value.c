#include "bml/json/value.h"

#include "bml/bounds.h"
#include "bml/language/behaviour.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { MAX_NUMBER_BYTES = 64, MAX_DIRECTION_LETTERS = 64, MOST_WORDS_TO_LIST = 12 };

static const char *describe(const cJSON *json) {
    static const struct {
        int type;
        const char *description;
    } descriptions[] = {{cJSON_Array, "this array"},
                        {cJSON_Object, "an object"},
                        {cJSON_True, "true"},
                        {cJSON_False, "false"}};
    for (size_t i = 0; i < COUNT_OF(descriptions); i++) {
        if (json->type & descriptions[i].type) {
            return descriptions[i].description;
        }
    }
    return "null";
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

static Value element_of(Value array, const cJSON *element, const Path *path) {
    return (Value){array.reader, array.field, element, path};
}

/* ---- Numbers and flags ---- */

/* A finite number, or a string that holds one. */
static bool as_number(const cJSON *json, double *number) {
    cJSON *inner = NULL;
    if (cJSON_IsString(json) && strnlen(json->valuestring, MAX_NUMBER_BYTES) < MAX_NUMBER_BYTES) {
        json = inner = cJSON_ParseWithOpts(json->valuestring, NULL, true);
    }
    *number = cJSON_GetNumberValue(json);
    cJSON_Delete(inner);
    return isfinite(*number);
}

static bool as_whole(const cJSON *json, double minimum, double maximum, int *whole) {
    double number = 0;
    if (!as_number(json, &number) || number != floor(number) || number < minimum ||
        number > maximum) {
        return false;
    }
    *whole = (int)number;
    return true;
}

static bool read_in_range(Value value, double *number) {
    const Field *field = value.field;
    if (!as_number(value.json, number)) {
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

static bool read_whole(Value value, void *out) {
    double number = 0;
    if (!as_number(value.json, &number) || number != floor(number)) {
        return value_refuse(value, "a whole number");
    }
    if (!read_in_range(value, &number)) {
        return false;
    }
    *(int *)out = (int)number;
    return true;
}

static bool read_optional(Value value, void *out) {
    Optional *optional = out;
    optional->given = read_number(value, &optional->value);
    return optional->given;
}

static bool read_floats(Value value, float *floats, int count, const char *expected) {
    if (!cJSON_IsArray(value.json) || cJSON_GetArraySize(value.json) != count) {
        return value_refuse(value, expected);
    }
    for (int i = 0; i < count; i++) {
        const cJSON *element = cJSON_GetArrayItem(value.json, i);
        if (!read_number(element_of(value, element, PATH_INDEX(value.path, (size_t)i)),
                         &floats[i])) {
            return false;
        }
    }
    return true;
}

static bool read_pair(Value value, void *out) {
    Pair *pair = out;
    pair->given = read_floats(value, pair->values, 2, "an array of two numbers");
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
        if (!read_number(element_of(value, element, PATH_INDEX(value.path, numbers->count)),
                         &number)) {
            return false;
        }
        ARRAY_PUSH(*numbers, number);
    }
    return true;
}

/* What a negative sync point means depends on its neighbours, so timing_resolve judges those. */
static bool read_time(Value value, void *out) {
    const Field *field = value.field;
    double seconds = 0;
    if (!as_number(value.json, &seconds)) {
        return value_refuse(value, "a number of seconds");
    }
    if (fabs(seconds) > field->maximum || (field->strict && seconds < field->minimum)) {
        return reader_refuse(value.reader, value.path,
                             "%g is outside the limits of 0 to %.0f seconds", seconds,
                             field->maximum);
    }
    *(Moment *)out = (Moment){value.json->string, time_from_seconds(seconds)};
    return true;
}

static bool read_flag(Value value, void *out) {
    Token token = token_of(cJSON_IsString(value.json) ? value.json->valuestring : "");
    int whole = 0;
    bool is_true = cJSON_IsTrue(value.json) || token_is(token, "true");
    bool is_false = cJSON_IsFalse(value.json) || token_is(token, "false");
    if (!is_true && !is_false && !as_whole(value.json, 0, 1, &whole)) {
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

/* A string's own text, or a whole number's digits written into `buffer`; NULL for the rest. */
static const char *as_text(const cJSON *json, char buffer[MAX_NUMBER_BYTES]) {
    const double largest_exact = 0x1p53;
    if (cJSON_IsNumber(json) && fabs(json->valuedouble) <= largest_exact &&
        json->valuedouble == floor(json->valuedouble)) {
        snprintf(buffer, MAX_NUMBER_BYTES, "%.0f", json->valuedouble);
        return buffer;
    }
    return cJSON_GetStringValue(json);
}

static bool read_id(Value value, void *out) {
    char digits[MAX_NUMBER_BYTES];
    const char *id = as_text(value.json, digits);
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
    size_t used = 0;
    for (size_t i = 0; vocabulary->words[i].name; i++) {
        if (i == MOST_WORDS_TO_LIST || used >= size) {
            list[0] = '\0';
            return;
        }
        used +=
            (size_t)snprintf(list + used, size - used, "%s%s%s", i ? ", " : " (one of ",
                             vocabulary->words[i].name, vocabulary->words[i + 1].name ? "" : ")");
    }
}

static bool read_word(Value value, void *out) {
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

/* ---- The gesture language's own notations ---- */

static bool add_letter(Direction *direction, char letter) {
    static const char letters[] = "lrudoiLRUDOI";
    const char *found = strchr(letters, letter);
    if (!found) {
        return false;
    }
    int *axes[] = {&direction->left, &direction->up, &direction->out};
    ptrdiff_t index = found - letters;
    *axes[index / 2 % 3] += index % 2 ? -1 : 1;
    return true;
}

static bool read_direction(Value value, void *out) {
    Token token = token_of(cJSON_IsString(value.json) ? value.json->valuestring : "");
    Direction direction = {0};
    bool valid = token.length > 0 && token.length <= MAX_DIRECTION_LETTERS;
    for (size_t i = 0; valid && i < token.length; i++) {
        valid = add_letter(&direction, token.text[i]);
    }
    if (!valid) {
        return value_refuse(value, "the letters U, D, L, R, I and O, as in \"UL\"");
    }
    if (!direction_is_given(direction)) {
        return value_refuse(value, "letters that do not cancel out");
    }
    *(Direction *)out = direction;
    return true;
}

static bool read_flat_direction(Value value, void *out) {
    if (!read_direction(value, out)) {
        return false;
    }
    Direction *direction = out;
    if (direction->out) {
        direction->out = 0;
        report_add(value.reader.report, value.path,
                   "%s takes only U, D, L and R; the I or O in \"%s\" is ignored",
                   value.field->name, excerpt(value.json->valuestring).text);
    }
    return true;
}

static bool read_finger(Value value, void *out) {
    return as_whole(value.json, 1, FINGER_COUNT, out) ||
           value_refuse(value, "a finger from 1 (the thumb) to 5");
}

static bool read_fingers(Value value, void *out) {
    char digits[MAX_NUMBER_BYTES];
    const char *text = as_text(value.json, digits);
    Token token = token_of(text ? text : "?");
    FingerSet set = {.given = true};
    for (size_t i = 0; i < token.length; i++) {
        int finger = token.text[i] - '0';
        if (finger < value.field->minimum || finger > FINGER_COUNT) {
            return value_refuse(value, value.field->minimum > 1
                                           ? "digits from 2 to 5, as in \"23\""
                                           : "digits from 1 to 5, as in \"23\"");
        }
        set.bits |= 1U << (finger - 1);
    }
    *(FingerSet *)out = set;
    return true;
}

static bool read_bend(Value value, void *out) {
    static const char expected[] =
        "a bend's name, three digits such as \"099\", or three fractions";
    Bend *bend = out;
    if (cJSON_IsArray(value.json)) {
        bend->form = BEND_BY_FRACTIONS;
        return read_floats(value, bend->joints, FINGER_JOINT_COUNT, expected);
    }
    char digits[MAX_NUMBER_BYTES];
    const char *text = as_text(value.json, digits);
    Token token = token_of(text ? text : "");
    if (isalpha((unsigned char)token.text[0])) {
        bend->form = BEND_BY_NAME;
        return read_word(value, &bend->name);
    }
    if (token.length != FINGER_JOINT_COUNT || strspn(token.text, "0123456789") != token.length) {
        return value_refuse(value, expected);
    }
    bend->form = BEND_BY_DIGITS;
    for (size_t i = 0; i < FINGER_JOINT_COUNT; i++) {
        bend->joints[i] = (float)(token.text[i] - '0');
    }
    return true;
}

/* [finger_]PART[_SIDE], where a part's own name may hold an underscore. */
static bool read_contact(Value value, void *out) {
    Token token = token_of(cJSON_IsString(value.json) ? value.json->valuestring : "");
    Contact contact = {0};
    if (token.length > 2 && strchr("12345", token.text[0]) && token.text[1] == '_') {
        contact.finger = token.text[0] - '0';
        token = (Token){token.text + 2, token.length - 2};
    }
    const char *bar = memrchr(token.text, '_', token.length);
    size_t head = bar ? (size_t)(bar - token.text) : 0;
    const Word *aspect =
        bar ? token_find((Token){bar + 1, token.length - head - 1}, &aspects) : NULL;
    const Word *part = token_find(aspect ? (Token){token.text, head} : token, value.field->words);
    if (!part) {
        return value_refuse(value,
                            "a contact such as \"2_TIP\", \"2_PAD_PALMAR\" or \"HAND_BACK\"");
    }
    contact.part = (Part)part->value;
    contact.aspect = aspect ? (Aspect)aspect->value : ASPECT_NONE;
    *(Contact *)out = contact;
    return true;
}

static bool read_wrist_mode(Value value, void *out) {
    double number = 0;
    if (!as_number(value.json, &number)) {
        return read_word(value, out);
    }
    return as_whole(value.json, 0, WRIST_ALL, out) ||
           value_refuse(value, "a mode's name, or a sum of 1 (twist), 2 (nod) and 4 (swing)");
}

/* ---- The face's ---- */

static bool read_action_unit(Value value, void *out) {
    double number = 0;
    if (!as_number(value.json, &number)) {
        return value_refuse(value, "the number of a FACS action unit");
    }
    const ActionUnit *nearest = action_units;
    for (const ActionUnit *unit = action_units; unit->number; unit++) {
        nearest = fabs(unit->number - number) < fabs(nearest->number - number) ? unit : nearest;
    }
    if (nearest->number != number) {
        return reader_refuse(value.reader, value.path,
                             "the face has no action unit %g; the nearest is %d", number,
                             nearest->number);
    }
    *(const ActionUnit **)out = nearest;
    return true;
}

static bool read_object(Value value, void *out) {
    Given given;
    return cJSON_IsObject(value.json)
               ? form_read(value.reader, value.field->form, value.json, value.path, out, &given)
               : value_refuse(value, "an object");
}

static bool read_lexeme_entry(Value value, LexemeEntries *entries) {
    LexemeEntry entry = {0};
    if (!(cJSON_IsObject(value.json) ? read_object(value, &entry)
                                     : read_word(value, &entry.lexeme))) {
        return false;
    }
    ARRAY_PUSH(*entries, entry);
    return true;
}

static bool read_lexemes(Value value, void *out) {
    LexemeEntries *entries = out;
    if (!cJSON_IsArray(value.json)) {
        return read_lexeme_entry(value, entries);
    }
    size_t index = 0;
    const cJSON *element = NULL;
    cJSON_ArrayForEach(element, value.json) {
        Value entry = element_of(value, element, PATH_INDEX(value.path, index++));
        entry.reader.consequence = "; this entry is dropped";
        read_lexeme_entry(entry, entries);
    }
    return entries->count > 0 ||
           reader_refuse(value.reader, value.path, "this array has no lexeme that can be played");
}

bool value_read(Value value, void *out) {
    static bool (*const readers[FIELD_TYPE_COUNT])(Value, void *) = {
        [FIELD_ELSEWHERE] = read_nothing,
        [FIELD_LABEL] = read_nothing,
        [FIELD_TEXT] = read_text,
        [FIELD_ID] = read_id,
        [FIELD_FLAG] = read_flag,
        [FIELD_WHOLE] = read_whole,
        [FIELD_NUMBER] = read_number,
        [FIELD_OPTIONAL] = read_optional,
        [FIELD_PAIR] = read_pair,
        [FIELD_NUMBERS] = read_numbers,
        [FIELD_TIME] = read_time,
        [FIELD_WORD] = read_word,
        [FIELD_DIRECTION] = read_direction,
        [FIELD_FLAT_DIRECTION] = read_flat_direction,
        [FIELD_FINGER] = read_finger,
        [FIELD_FINGERS] = read_fingers,
        [FIELD_BEND] = read_bend,
        [FIELD_CONTACT] = read_contact,
        [FIELD_WRIST_MODE] = read_wrist_mode,
        [FIELD_ACTION_UNIT] = read_action_unit,
        [FIELD_LEXEMES] = read_lexemes,
        [FIELD_OBJECT] = read_object,
    };
    return readers[value.field->type](value, out);
}
