#include "bml/json/notation.h"

#include "base/json/numbers.h"
#include "base/json/schema.h"
#include "bml/language/reference.h"
#include "bml/model/behaviour.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MAX_DIRECTION_LETTERS = 64 };

/* ---- Gestures ---- */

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

bool notation_direction(Value value, void *out) {
    Token token = json_token(value.json);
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

bool notation_flat_direction(Value value, void *out) {
    if (!notation_direction(value, out)) {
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

bool notation_finger(Value value, void *out) {
    return json_as_whole(value.json, 1, FINGER_COUNT, out) ||
           value_refuse(value, "a finger from 1 (the thumb) to 5");
}

bool notation_fingers(Value value, void *out) {
    char digits[MAX_NUMBER_BYTES];
    const char *text = json_as_text(value.json, digits);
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

bool notation_bend(Value value, void *out) {
    static const char expected[] =
        "a bend's name, three digits such as \"099\", or three fractions";
    Bend *bend = out;
    if (cJSON_IsArray(value.json)) {
        bend->form = BEND_BY_FRACTIONS;
        return value_read_floats(value, bend->joints, FINGER_JOINT_COUNT, expected);
    }
    char digits[MAX_NUMBER_BYTES];
    const char *text = json_as_text(value.json, digits);
    Token token = token_of(text ? text : "");
    if (isalpha((unsigned char)token.text[0])) {
        bend->form = BEND_BY_NAME;
        return value_read_word(value, &bend->name);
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
bool notation_contact(Value value, void *out) {
    Token token = json_token(value.json);
    Contact contact = {0};
    if (token.length > 2 && strchr("12345", token.text[0]) && token.text[1] == '_') {
        contact.finger = token.text[0] - '0';
        token = (Token){token.text + 2, token.length - 2};
    }
    const char *underscore = memrchr(token.text, '_', token.length);
    size_t head = underscore ? (size_t)(underscore - token.text) : 0;
    const Word *aspect =
        underscore ? token_find((Token){underscore + 1, token.length - head - 1}, &aspects) : NULL;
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

bool notation_wrist_mode(Value value, void *out) {
    double number = 0;
    if (!json_as_number(value.json, &number)) {
        return value_read_word(value, out);
    }
    return json_as_whole(value.json, 0, WRIST_ALL, out) ||
           value_refuse(value, "a mode's name, or a sum of 1 (twist), 2 (nod) and 4 (swing)");
}

/* ---- Faces ---- */

bool notation_action_unit(Value value, void *out) {
    double number = 0;
    if (!json_as_number(value.json, &number)) {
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

static bool read_lexeme_entry(Value value, LexemeEntries *entries) {
    LexemeEntry entry = {0};
    if (!(cJSON_IsObject(value.json) ? value_read_object(value, &entry)
                                     : value_read_word(value, &entry.lexeme))) {
        return false;
    }
    ARRAY_PUSH(*entries, entry);
    return true;
}

bool notation_lexemes(Value value, void *out) {
    LexemeEntries *entries = out;
    if (!cJSON_IsArray(value.json)) {
        return read_lexeme_entry(value, entries);
    }
    size_t index = 0;
    const cJSON *element = NULL;
    cJSON_ArrayForEach(element, value.json) {
        Value entry = value_element(value, element, PATH_INDEX(value.path, index++));
        entry.reader.consequence = "; this entry is dropped";
        read_lexeme_entry(entry, entries);
    }
    return entries->count > 0 ||
           reader_refuse(value.reader, value.path, "this array has no lexeme that can be played");
}

/* ---- Times, places and tags ---- */

bool notation_sync(Value value, void *out) {
    if (!cJSON_IsString(value.json) || json_as_number(value.json, &(double){0})) {
        return value_read_time(value, out);
    }
    Reference reference;
    if (!reference_read(value.json->valuestring, &reference)) {
        return value_refuse(value, "a number of seconds, or a reference such as \"nod:end+0.2\"");
    }
    reference_clear(&reference);
    *(TimeValue *)out = (TimeValue){value.json->string, .reference = value.json->valuestring};
    return true;
}

bool notation_position(Value value, void *out) {
    Position *position = out;
    position->given =
        value_read_floats(value, position->metres, 3, "an array of x, y and z in metres");
    return position->given;
}

bool notation_aim_target(Value value, void *out) {
    AimTarget *aim = out;
    if (cJSON_IsArray(value.json)) {
        return notation_position(value, &aim->position);
    }
    Token name = json_token(value.json);
    if (name.length == 0 || name.length > MAX_NAME_BYTES) {
        return value_refuse(value, "a direction or a target's name in quotes, or [x, y, z]");
    }
    const Word *direction = token_find(name, &gaze_targets);
    aim->direction = direction ? (DirectionWord)direction->value : DIRECTION_WORD_NONE;
    memcpy(aim->name, name.text, name.length);
    return true;
}

bool notation_tag(Value value, void *out) {
    char **tag = out;
    if (!value_read_id(value, tag)) {
        return false;
    }
    if (cJSON_IsString(value.json)) {
        free(*tag);
        *tag = memory_checked(cJSON_PrintUnformatted(value.json));
    }
    return true;
}

/* ---- Writing ---- */

cJSON *notation_write_direction(const Field *field, const void *member) {
    (void)field;
    const Direction *direction = member;
    const int counts[] = {direction->left, -direction->left, direction->up,
                          -direction->up,  direction->out,   -direction->out};
    char letters[MAX_DIRECTION_LETTERS + 1] = "";
    size_t length = 0;
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        for (int k = 0; k < counts[i]; k++) {
            letters[length++] = "LRUDOI"[i];
        }
    }
    return length ? cJSON_CreateString(letters) : NULL;
}

cJSON *notation_write_finger(const Field *field, const void *member) {
    (void)field;
    return *(const int *)member ? cJSON_CreateNumber(*(const int *)member) : NULL;
}

cJSON *notation_write_fingers(const Field *field, const void *member) {
    (void)field;
    const FingerSet *set = member;
    char digits[FINGER_COUNT + 1] = "";
    for (int i = 0; i < FINGER_COUNT; i++) {
        digits[strlen(digits)] = (char)(set->bits >> i & 1 ? '1' + i : '\0');
    }
    return set->given ? cJSON_CreateString(digits) : NULL;
}

cJSON *notation_write_bend(const Field *field, const void *member) {
    const Bend *bend = member;
    if (bend->form == BEND_BY_DIGITS) {
        char digits[FINGER_JOINT_COUNT + 1] = "";
        for (int i = 0; i < FINGER_JOINT_COUNT; i++) {
            digits[i] = (char)('0' + (int)bend->joints[i]);
        }
        return cJSON_CreateString(digits);
    }
    if (bend->form == BEND_BY_NAME) {
        return cJSON_CreateString(vocabulary_name(field->words, (int)bend->name));
    }
    return bend->form == BEND_BY_FRACTIONS ? json_floats(bend->joints, FINGER_JOINT_COUNT) : NULL;
}

cJSON *notation_write_contact(const Field *field, const void *member) {
    const Contact *contact = member;
    if (!contact->part) {
        return NULL;
    }
    char text[sizeof "2_THUMB_BALL_PALMAR"];
    snprintf(text, sizeof text, "%.0d%s%s%s%s", contact->finger, contact->finger ? "_" : "",
             vocabulary_name(field->words, (int)contact->part), contact->aspect ? "_" : "",
             contact->aspect ? vocabulary_name(&aspects, (int)contact->aspect) : "");
    return cJSON_CreateString(text);
}

cJSON *notation_write_aim_target(const Field *field, const void *member) {
    (void)field;
    const AimTarget *aim = member;
    if (aim->position.given) {
        return json_floats(aim->position.metres, 3);
    }
    return *aim->name ? cJSON_CreateString(aim->name) : NULL;
}

/* ---- Schemas ---- */

static void print_alternatives(FILE *out, const Vocabulary *vocabulary) {
    for (const Word *word = vocabulary->words; word->name; word++) {
        fprintf(out, "%s%s", word == vocabulary->words ? "" : "|", word->name);
    }
}

cJSON *notation_contact_schema(const Field *field) {
    TextStream stream;
    FILE *out = text_stream_open(&stream);
    fputs("^([1-5]_)?(", out);
    print_alternatives(out, field->words);
    fputs(")(_(", out);
    print_alternatives(out, &aspects);
    fputs("))?$", out);
    char *pattern = text_stream_close(&stream);
    cJSON *schema = schema_parse("{'type':'string','pattern':'%s'}", pattern);
    free(pattern);
    return schema;
}

cJSON *notation_action_unit_schema(const Field *field) {
    (void)field;
    cJSON *numbers = cJSON_CreateArray();
    for (const ActionUnit *unit = action_units; unit->number; unit++) {
        cJSON_AddItemToArray(numbers, cJSON_CreateNumber(unit->number));
    }
    return schema_with(cJSON_CreateObject(), "enum", numbers);
}

cJSON *notation_position_schema(const Field *field) {
    return schema_tuple_of(schema_number(field, "number"), 3);
}

cJSON *notation_fingers_schema(const Field *field) {
    return schema_parse("{'type':'string','pattern':'^[%d-5]*$'}", (int)field->minimum);
}

cJSON *notation_bend_schema(const Field *field) {
    return schema_or_else(schema_any_of(schema_words(field->words),
                                        schema_parse("{'type':'string','pattern':'^[0-9]{3}$'}")),
                          schema_tuple_of(schema_number(field, "number"), FINGER_JOINT_COUNT));
}

cJSON *notation_wrist_mode_schema(const Field *field) {
    return schema_any_of(schema_words(field->words),
                         schema_parse("{'type':'integer','minimum':0,'maximum':%d}", WRIST_ALL));
}

cJSON *notation_lexemes_schema(const Field *field) {
    (void)field;
    return schema_any_of(schema_reference("lexemeEntry"),
                         schema_with(schema_array_of(schema_reference("lexemeEntry")), "minItems",
                                     cJSON_CreateNumber(1)));
}
