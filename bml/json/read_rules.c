#include "bml/json/read_rules.h"

#include "base/json/lookup.h"
#include "base/json/syntax.h"

enum { RULES_VERSION = 1, MAX_RULES = 1000 };

static bool read_gestures(Value value, void *out) {
    const Lexicon *lexicon = value.reader.context;
    if (!cJSON_IsArray(value.json) || cJSON_GetArraySize(value.json) > MAX_RULE_GESTURES) {
        return value_refuse(value, "an array of up to 32 gestures' names");
    }
    GestureChoices *choices = out;
    choices->count = 0;
    const cJSON *item = NULL;
    cJSON_ArrayForEach(item, value.json) {
        Value element = value_element(value, item, PATH_INDEX(value.path, (size_t)choices->count));
        if (!cJSON_IsString(item)) {
            return value_refuse(element, "a name in quotes");
        }
        Lookup lookup = lookup_of(item->valuestring);
        ARRAY_FOREACH(entry, lexicon->entries) {
            lookup_offer(&lookup, entry->name, (int)(entry - lexicon->entries.items));
        }
        if (!lookup_succeeded(&lookup, element, "gesture")) {
            return false;
        }
        choices->entries[choices->count++] = lookup.found;
    }
    return true;
}

// clang-format off
#define AT(kind, member) .type = FIELD_##kind, .offset = offsetof(ConversationRule, member)
static const Form rule_form = {.tables = {(const Field[]){
    {"words",      "Words, phrases and symbols.", .type = FIELD_ELSEWHERE},
    {"chance",     "Of a gesture.", AT(NUMBER, chance), .maximum = 1},
    {"oneHand",    "Gestures for one hand.", AT(CUSTOM, one_hand), .read = read_gestures},
    {"bothHands",  "Gestures for both.", AT(CUSTOM, both_hands), .read = read_gestures},
    {"alternates", "The hands take turns.", AT(FLAG, alternates)},
    {"head",       "A head lexeme.", AT(WORD, head), .words = &head_lexemes},
    {"lexeme",     "A face lexeme.", AT(WORD, lexeme), .words = &lexemes},
    {"emotion",    "For the sentence.", AT(WORD, emotion), .words = &emotions},
    {"amount",     "Of the emotion.", AT(NUMBER, amount), .maximum = 1},
    {"negates",    "It reverses the emotion of the words after it.", AT(FLAG, negates)},
    {"contrasts",  "It takes back the good news before it.", AT(FLAG, contrasts)},
    {0},
}}};

static const Form file_form = {.tables = {(const Field[]){
    {"version", "Of the format.", .type = FIELD_COUNT, .minimum = 1, .maximum = 1e9, .required = true},
    {"rules",   "Each under its name.", .type = FIELD_ELSEWHERE, .required = true},
    {0},
}}};
// clang-format on

static void check_words(Reader reader, const cJSON *words, const Path *path) {
    if (words && !cJSON_IsArray(words)) {
        value_refuse((Value){reader, NULL, words, path}, "an array of words");
        return;
    }
    size_t index = 0;
    const cJSON *word = NULL;
    cJSON_ArrayForEach(word, words) {
        char digits[MAX_NUMBER_BYTES];
        const char *text = json_as_text(word, digits);
        const char *refusal = text ? pattern_refusal(text) : "expected a word in quotes";
        if (refusal) {
            reader_refuse(reader, PATH_INDEX(path, index), "%s", refusal);
        }
        index++;
    }
}

static void check_rule(Reader reader, const cJSON *json, const Path *path) {
    if (!cJSON_IsObject(json)) {
        value_refuse((Value){reader, NULL, json, path}, "a rule, as an object");
        return;
    }
    form_read(reader, &rule_form, json, path, &(ConversationRule){0}, NULL);
    check_words(reader, json_member(json, "words"), PATH_KEY(path, "words"));
}

static void check_file(Reader reader, const cJSON *root, size_t room) {
    int64_t version = 0;
    if (!cJSON_IsObject(root)) {
        value_refuse((Value){reader, NULL, root, NULL}, "an object");
        return;
    }
    if (!form_read(reader, &file_form, root, NULL, &version, NULL)) {
        return;
    }
    const cJSON *rules = json_member(root, "rules");
    const Path *path = PATH_KEY(NULL, "rules");
    if (version != RULES_VERSION) {
        reader_refuse(reader, PATH_KEY(NULL, "version"), "this bmld reads version %d",
                      RULES_VERSION);
    } else if (!cJSON_IsObject(rules)) {
        value_refuse((Value){reader, NULL, rules, path},
                     "an object, with each rule under its name");
    } else if ((size_t)cJSON_GetArraySize(rules) > room) {
        reader_refuse(reader, path, "these are past the limit of %d rules in all", MAX_RULES);
    } else {
        for (const cJSON *rule = rules->child; rule; rule = rule->next) {
            check_rule(reader, rule, PATH_KEY(path, rule->string));
        }
    }
}

static void add_rule(Reader reader, const cJSON *json, Repertoire *repertoire) {
    int index = repertoire_find_rule(repertoire, json->string);
    index = index == NONE ? repertoire_add_rule(repertoire, token_of(json->string)) : index;
    form_read(reader, &rule_form, json, NULL, repertoire->rules.items[index], NULL);
    const cJSON *word = NULL;
    cJSON_ArrayForEach(word, json_member(json, "words")) {
        char digits[MAX_NUMBER_BYTES];
        repertoire_add_pattern(repertoire, json_as_text(word, digits), index);
    }
}

bool read_rules(BmlBytes file, Repertoire *repertoire, Report *report) {
    Reader reader = {report, .consequence = "", &repertoire->gestures, .is_strict = true};
    cJSON *root = json_parse_file(file, report);
    if (root) {
        check_file(reader, root, MAX_RULES - repertoire->rules.count);
    }
    bool is_valid = report->issues.count == 0;
    for (const cJSON *rule = is_valid ? json_member(root, "rules")->child : NULL; rule;
         rule = rule->next) {
        add_rule(reader, rule, repertoire);
    }
    cJSON_Delete(root);
    return is_valid;
}
