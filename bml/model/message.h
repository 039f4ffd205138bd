/* A message from a client, read and checked. */
#pragma once

#include "base/text.h"
#include "bml/model/lexicon.h"

typedef enum {
    MESSAGE_INVALID,
    MESSAGE_BEHAVIOURS,
    MESSAGE_STOP,
    MESSAGE_SUBSCRIBE,
    MESSAGE_UNSUBSCRIBE,
    MESSAGE_AVATAR,
    MESSAGE_LIST,
    MESSAGE_ACK,
    MESSAGE_PING,
    MESSAGE_CHUNK,
    MESSAGE_TARGET,
    MESSAGE_XML, /* only while it is read: it becomes what it holds */
    MESSAGE_KIND_COUNT,
} MessageKind;

typedef struct {
    Optional fps;
    FrameFormat format;
    bool events; /* every sender's blocks and progress */
    bool will_acknowledge;
    bool audio;
} Subscription;

struct BmlMessage {
    MessageKind kind;
    Report report; /* the errors of an invalid message, or else warnings */
    char *id;      /* NULL if it has none */
    struct {
        bool given;
        BmlTime time;
    } at; /* its arrival, for `render` */

    bool is_bml; /* it came as XML that is BML 1.0, or was meant to be */
    Composition composition;
    Script *script;
    Subscription subscription;
    int64_t frame;     /* the one that is acknowledged */
    char *name;        /* of the avatar to wear, or of a target */
    Position position; /* of that target; not given if it is to be removed */
    Chunk chunk;       /* of a chunk */
    uint64_t ticket;   /* of the voice that a chunk is for, if a synthesizer made it */
    char *face;        /* the name of the one to watch; NULL for the body */
    char *json;        /* what it was read from or lowered to, if the language keeps that */
};

/* What messages may say: a dialect, and what only this program can add to one. */
typedef struct {
    BmlDialect dialect;             /* no limit may be 0 */
    const Lexicon *gestures;        /* may be NULL */
    const struct Dictionary *signs; /* likewise */

    /* A `say` is given its voice as it is read, a line of prose_sentence at a time; or later, by
     * chunks with its ticket; or with neither, it is mouthed in silence. */
    Chunk (*synthesize)(const char *sentence);
    bool synthesizes_later;

    bool keeps_json;
} BmlContext;

/* bml_message_parse_in, for JSON or XML that begins at `origin` in a file. */
BmlMessage *message_parse_at(const BmlContext *context, const char *text, size_t length,
                             TextPosition origin);

static inline BmlMessage *message_parse(const BmlContext *context, const char *text,
                                        size_t length) {
    return message_parse_at(context, length ? text : "", length, (TextPosition){1, 1});
}

/* An invalid message, for input that was turned away before it could be parsed. */
BmlMessage *message_create_refusal(const char *reason);

/* Makes the message an invalid one, and returns the report that is to say why. */
Report *message_refuse(BmlMessage *message);

/* Adds what was found when it met a character. If they are errors, it becomes invalid. */
void message_add_issues(BmlMessage *message, const BmlIssue *issues, size_t count, bool are_errors);

/* Whether it changes a character, rather than what its sender is told. */
bool message_acts(const BmlMessage *message);
