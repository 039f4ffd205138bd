/* One message from a client, whether by WebSocket, by POST or from a file. libbml parses the
 * messages that are for a character, and the envelope of any other. The fields of the daemon's own
 * messages, such as `subscribe`, are read here. */
#pragma once

#include "base/json/values.h"
#include "base/report.h"
#include "base/text.h"

#include <cJSON.h>

enum { MIN_FPS = 1, MAX_FPS = 1000, MAX_CHECKED_MESSAGES = 10000 };

/* The order matters: those up to REQUEST_AVATAR change a character, those from it on are the
 * daemon's own, and the three after it are about subscriptions. */
typedef enum {
    REQUEST_BEHAVIOURS,
    REQUEST_STOP,
    REQUEST_PAUSE,
    REQUEST_RESUME,
    REQUEST_VOICE,
    REQUEST_CHUNK,
    REQUEST_HEAR,
    REQUEST_TARGET,
    REQUEST_AVATAR,
    REQUEST_SUBSCRIBE,
    REQUEST_UNSUBSCRIBE,
    REQUEST_ACK,
    REQUEST_LIST,
    REQUEST_PING,
    REQUEST_QUERY,
    REQUEST_CHECK,
    REQUEST_TYPE_COUNT,
} RequestType;

#define REQUEST_TYPE_NAMES                                                                         \
    "behaviours, stop, subscribe, unsubscribe, ack, avatar, list, ping, query, chunk, hear, "      \
    "target, voice, pause, resume, check or xml"

typedef enum { FRAMES_JSON = 1, FRAMES_BINARY } FrameEncoding;

typedef struct {
    Optional fps;
    FrameEncoding encoding;
    const char *face; /* NULL for the body */
    bool events;      /* it wants every sender's blocks and progress */
    bool will_acknowledge;
    bool audio, settings, outlines;
} Subscription;

typedef struct Request {
    RequestType type;
    bool is_refused;
    bool has_parse_errors; /* `issues` are the errors of `message` */
    Report issues;         /* errors if it is refused, and otherwise warnings */
    BmlMessage *message;   /* NULL if it was not read from a text */
    BmlEnvelope envelope;

    /* The daemon's own fields. Their strings belong to `json`. */
    cJSON *json;
    Subscription subscription;
    int64_t frame; /* of an `ack` */
    const char *avatar;
    bool unless_chosen;
    const char *voice; /* of a `voice`, or NULL */

    /* Of a `check`: its array of texts, and each of them parsed. */
    const cJSON *texts;
    ARRAY(struct Request *) parts;
} Request;

/* Never returns NULL. `origin` is where the text begins in its file. Any thread may call it. */
Request *request_parse(const BmlContext *context, BmlBytes text, TextPosition origin);

/* A request with no text, whose fields are all absent. */
Request *request_create(RequestType type);

/* NULL is allowed. */
void request_destroy(Request *request);

/* Replaces the request's issues by one error, at `key`, or for NULL about the whole message. */
void request_refuse(Request *request, const char *key, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

static inline bool request_changes_character(const Request *request) {
    return !request->is_refused && request->type <= REQUEST_AVATAR;
}

/* As bml_context_schema, but for the daemon's own messages too. */
char *request_schema(const BmlContext *context, const char *type);

/* ---- The character that a URL path names ---- */

#define DEFAULT_CHARACTER "default"

/* Whether `name` is a valid name for a character, an avatar or a face. */
bool route_is_name(const char *name);

/* `path` is decoded, and has no query. Returns NULL if it names no character. The name points into
 * `path`, or is static. */
const char *route_character(const char *path);

/* The error for a path that names no character. */
extern const char route_not_found[];
