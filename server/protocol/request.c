#include "server/protocol/request.h"

#include "base/json/schema.h"
#include "base/json/syntax.h"
#include "base/limits.h"

#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <string.h>

static bool read_texts(Value value, void *out) {
    bool are_texts = cJSON_IsArray(value.json);
    const cJSON *text = NULL;
    cJSON_ArrayForEach(text, value.json) {
        are_texts &= cJSON_IsString(text);
    }
    if (!are_texts) {
        return value_refuse(value, "an array of messages, each as a string");
    }
    if (cJSON_GetArraySize(value.json) > MAX_CHECKED_MESSAGES) {
        return reader_refuse(value.reader, value.path,
                             "the script is past the limit of %d messages", MAX_CHECKED_MESSAGES);
    }
    *(const cJSON **)out = value.json;
    return true;
}

// clang-format off
static const Vocabulary types = {"message type", .words = (const Word[]){
    {"behaviours", REQUEST_BEHAVIOURS}, {"stop", REQUEST_STOP}, {"chunk", REQUEST_CHUNK}, {"hear", REQUEST_HEAR},
    {"target", REQUEST_TARGET}, {"avatar", REQUEST_AVATAR}, {"subscribe", REQUEST_SUBSCRIBE}, {"unsubscribe", REQUEST_UNSUBSCRIBE},
    {"ack", REQUEST_ACK}, {"list", REQUEST_LIST}, {"ping", REQUEST_PING}, {"query", REQUEST_QUERY},
    {"pause", REQUEST_PAUSE}, {"resume", REQUEST_RESUME}, {"voice", REQUEST_VOICE}, {"check", REQUEST_CHECK},
    {0},
}};

static const Vocabulary encodings = {"format", .words = (const Word[]){{"json", FRAMES_JSON}, {"binary", FRAMES_BINARY}, {0}}};
static const Vocabulary envelope_keys = {"key", .words = (const Word[]){{"type", 0}, {"id", 0}, {"at", 0}, {"tag", 0}, {0}}};

#define AT(kind, member) .type = FIELD_##kind, .offset = offsetof(Request, member)

static const Field subscribe_fields[] = {
    {"fps", "Frames a second; by default, the daemon's --fps.", AT(OPTIONAL, subscription.fps), .minimum = MIN_FPS, .maximum = MAX_FPS},
    {"format", "How frames are encoded.", AT(WORD, subscription.encoding), .words = &encodings, .default_value = FRAMES_JSON},
    {"face", "A 2D face to watch in place of the body: emoji, pig, or one given with --face.", AT(TEXT, subscription.face)},
    {"ack", "The client will acknowledge frames, and gets none that are over a second ahead of that.", AT(FLAG, subscription.will_acknowledge)},
    {"events", "Also reports every other sender's blocks and progress.", AT(FLAG, subscription.events)},
    {"audio", "Also sends the voice.", AT(FLAG, subscription.audio)},
    {"settings", "Also sends the character's avatar, state, mood and shifts, at once and whenever they change.", AT(FLAG, subscription.settings)},
    {"outlines", "Also sends the behaviours and sync points of every block, those that are running or queued first.", AT(FLAG, subscription.outlines)},
    {0},
};

static const Field ack_fields[] = {
    {"seq", "The last frame that has arrived.", AT(COUNT, frame), .maximum = 1e15, .strict = true, .required = true},
    {0},
};

static const Field avatar_fields[] = {
    {"name", "The avatar that the character is to use.", AT(TEXT, avatar), .required = true},
    {"unlessChosen", "Changes nothing if the character has had an avatar message without this key.", AT(FLAG, unless_chosen)},
    {0},
};

static const Field check_fields[] = {
    {"messages", "A script's messages, each as its text. None of them is played.", AT(CUSTOM, texts), .read = read_texts, .schema = "{'type':'array','items':{'type':'string'}}", .required = true},
    {0},
};
// clang-format on

static Form form_of(RequestType type) {
    assert(type >= REQUEST_AVATAR && type < REQUEST_TYPE_COUNT);
    static const Field *const fields[REQUEST_TYPE_COUNT] = {[REQUEST_SUBSCRIBE] = subscribe_fields,
                                                            [REQUEST_ACK] = ack_fields,
                                                            [REQUEST_AVATAR] = avatar_fields,
                                                            [REQUEST_CHECK] = check_fields};
    return (Form){.tables = {fields[type]}, .other_keys = &envelope_keys};
}

Request *request_create(RequestType type) {
    Request *request = memory_allocate(sizeof *request);
    request->type = type;
    request->envelope.at = BML_NEVER;
    return request;
}

static Request *parse_alone(const BmlContext *context, BmlBytes text, TextPosition origin) {
    BmlMessage *message =
        bml_context_parse_at(context, text.data, text.length, origin.line, origin.column);
    Request *request = request_create(REQUEST_BEHAVIOURS);
    request->message = message;
    request->envelope = bml_message_envelope(message);
    request->is_refused = request->has_parse_errors = !bml_message_is_valid(message);
    size_t count = 0;
    const BmlIssue *issues = bml_message_issues(message, &count);
    report_copy(&request->issues, issues, count);

    /* The fields are read even if the envelope is bad, so that the error lists every fault. */
    const char *name = request->envelope.type;
    const Word *type = name ? token_find(token_of(name), &types) : NULL;
    request->type = type && !request->is_refused ? (RequestType)type->value : REQUEST_BEHAVIOURS;
    if (type && type->value >= REQUEST_AVATAR) {
        Form form = form_of((RequestType)type->value);
        request->json = memory_checked(json_parse(text, origin, INT_MAX, &request->issues));
        request->is_refused |= !form_read((Reader){&request->issues, .consequence = ""}, &form,
                                          request->json, NULL, request, NULL);
    }
    if (request->type == REQUEST_VOICE) {
        request->json = memory_checked(json_parse(text, origin, INT_MAX, &request->issues));
        request->voice = cJSON_GetStringValue(json_member(request->json, "voice"));
    }
    return request;
}

Request *request_parse(const BmlContext *context, BmlBytes text, TextPosition origin) {
    Request *request = parse_alone(context, text, origin);
    const cJSON *part = NULL;
    cJSON_ArrayForEach(part, request->texts) {
        BmlBytes bytes = {part->valuestring, strlen(part->valuestring)};
        ARRAY_PUSH(request->parts, parse_alone(context, bytes, (TextPosition){1, 1}));
    }
    return request;
}

void request_destroy(Request *request) {
    if (request) {
        ARRAY_FOREACH(part, request->parts) {
            request_destroy(*part);
        }
        free(request->parts.items);
        report_clear(&request->issues);
        bml_message_destroy(request->message);
        cJSON_Delete(request->json);
        free(request);
    }
}

void request_refuse(Request *request, const char *key, const char *format, ...) {
    request->is_refused = true;
    request->has_parse_errors = false;
    report_clear(&request->issues);
    va_list arguments;
    va_start(arguments, format);
    report_add_list(&request->issues, key ? PATH_KEY(NULL, key) : NULL, "", format, arguments);
    va_end(arguments);
}

/* The schemas of the envelope's keys are copied from libbml's schema of `stop`. */
char *request_schema(const BmlContext *context, const char *type) {
    const Word *word = token_find(token_of(type), &types);
    if (!word || word->value < REQUEST_AVATAR) {
        return bml_context_schema(context, type);
    }
    char *stop_text = bml_context_schema(context, "stop");
    cJSON *stop = memory_checked(cJSON_Parse(stop_text));
    Form form = form_of((RequestType)word->value);
    cJSON *schema = schema_object(&form);
    cJSON *properties = cJSON_GetObjectItem(schema, "properties");
    schema_with(properties, "type", schema_some_words(&types, ~0, word->value));
    for (const Word *key = envelope_keys.words + 1; key->name; key++) {
        schema_with(properties, key->name,
                    cJSON_DetachItemFromObject(cJSON_GetObjectItem(stop, "properties"), key->name));
    }
    cJSON_Delete(stop);
    free(stop_text);
    return schema_print(word->name, schema_requiring(schema, "type"));
}

/* ---- Routes ---- */

_Static_assert(MAX_NAME_BYTES == 64, "the error names the limit");
const char route_not_found[] =
    "no such path; use / or /characters/NAME, with a name of 1 to 64 bytes "
    "and no slash or control character in it";

bool route_is_name(const char *name) {
    for (const char *letter = name; *letter; letter++) {
        if (*letter == '/' || iscntrl((unsigned char)*letter)) {
            return false;
        }
    }
    return *name && strlen(name) <= MAX_NAME_BYTES;
}

const char *route_character(const char *path) {
    static const char prefix[] = "/characters/";
    if (strcmp(path, "/") == 0) {
        return DEFAULT_CHARACTER;
    }
    bool has_prefix = strncmp(path, prefix, strlen(prefix)) == 0;
    return has_prefix && route_is_name(path + strlen(prefix)) ? path + strlen(prefix) : NULL;
}
