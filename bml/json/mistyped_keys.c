#include "bml/json/mistyped_keys.h"

enum {
    NAMES_A_BLOCK =
        1 << MESSAGE_STOP | 1 << MESSAGE_PAUSE | 1 << MESSAGE_RESUME | 1 << MESSAGE_CHUNK,
    SCALAR = cJSON_String | cJSON_Number,
    CONTAINER = cJSON_Array | cJSON_Object,
    MAX_KEY_LETTERS = 32,
};

/* A key without which a message does more. Each list ends with NULL. */
typedef struct {
    const char *name;
    unsigned kinds;           /* a bit for each MessageKind that has it */
    int types;                /* of cJSON; a key with any other value is not meant as this one */
    const char *spellings[8]; /* these, and slips in typing them, are meant as it */
    const char *unless[4];    /* with one of these keys, nothing is lost by ignoring the rest */
    const char *consequence;  /* of leaving it out */
} NarrowingKey;

// clang-format off
static const NarrowingKey narrowing_keys[] = {
    {"handle", NAMES_A_BLOCK, SCALAR | CONTAINER, {"handle"}, {"handle"}, "could reach other blocks"},
    {"id",     NAMES_A_BLOCK, SCALAR | CONTAINER, {"id", "name", "block", "identifier"}, {"id", "handle"}, "could reach other blocks"},
    {"voice",  1 << MESSAGE_VOICE, SCALAR, {"voice", "name", "speaker", "engine"}, {"voice", "lang", "rate"}, "resets the voice"},
    {"lang",   1 << MESSAGE_VOICE, SCALAR, {"lang", "language", "locale"}, {"voice", "lang", "rate"}, "resets the voice"},
    {"rate",   1 << MESSAGE_VOICE, cJSON_Number, {"rate", "speed"}, {"voice", "lang", "rate"}, "resets the voice"},
    {"data",   1 << MESSAGE_BEHAVIOURS, CONTAINER, {"data", "behaviours", "behaviors", "gesture", "speech", "face", "gaze"}, {NULL}, "removes every block and plays nothing"},
};

/* These may stand alone or before a spelling, as in "blockId". A "requestId" names no block. */
static const char *const subjects[] = {
    "block", "bml", "behaviour", "behavior", "target", "speech", "stream", "gesture", "animation", "voice", NULL,
};
// clang-format on

/* One letter is added, left out, changed, or swapped with the next. */
static bool is_slip_of(const char *key, const char *spelling) {
    Nearest nearest = {.token = token_of(key)};
    nearest_offer(&nearest, spelling);
    return nearest.edits <= (strlen(key) == strlen(spelling) ? 2 : 1);
}

/* These are a slip away from "id", but have their own meanings: "ip", "pid", "uid" and so on. */
static bool is_other_identifier(const char *key) {
    return strcmp(key, "ip") == 0 || (key[0] && key[0] != 'i' && strcmp(key + 1, "id") == 0);
}

static bool is_spelling_of(const char *key, const NarrowingKey *narrowing) {
    bool is_spelling = false;
    for (const char *const *spelling = narrowing->spellings; *spelling; spelling++) {
        is_spelling |= is_slip_of(key, *spelling);
    }
    return is_spelling && !is_other_identifier(key);
}

static bool is_meant_as(const char *given, const NarrowingKey *narrowing) {
    char key[MAX_KEY_LETTERS + 1] = "";
    for (size_t length = 0; *given && length < MAX_KEY_LETTERS; given++) {
        if (!strchr("_-. ", *given)) {
            key[length++] = (char)small_letter(*given);
        }
    }
    bool is_meant = is_spelling_of(key, narrowing);
    for (const char *const *subject = subjects; *subject; subject++) {
        if (strncmp(key, *subject, strlen(*subject)) == 0) {
            const char *rest = key + strlen(*subject);
            is_meant |=
                *rest ? is_spelling_of(rest, narrowing) : strcmp(narrowing->name, "id") == 0;
        }
    }
    return is_meant;
}

static bool has_any(const cJSON *object, const char *const *keys) {
    while (*keys && !json_member(object, *keys)) {
        keys++;
    }
    return *keys != NULL;
}

static bool check_key(Reader reader, const Form *form, const cJSON *object,
                      const NarrowingKey *narrowing) {
    const cJSON *item = NULL;
    cJSON_ArrayForEach(item, object) {
        if (item->type & narrowing->types && !form_find_field(form, token_of(item->string)) &&
            is_meant_as(item->string, narrowing) && !has_any(object, narrowing->unless)) {
            report_clear(reader.report);
            return reader_refuse(
                reader, PATH_KEY(NULL, item->string),
                "unknown key \"%s\"; the nearest is \"%s\", without which this message %s",
                excerpt(item->string).text, narrowing->name, narrowing->consequence);
        }
    }
    return true;
}

bool mistyped_keys_check(Reader reader, MessageKind kind, const cJSON *object) {
    for (const NarrowingKey *key = narrowing_keys; key < narrowing_keys + COUNT_OF(narrowing_keys);
         key++) {
        if (key->kinds & 1U << kind && !check_key(reader, &message_forms[kind], object, key)) {
            return false;
        }
    }
    return true;
}
