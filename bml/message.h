/* A message from a client, read and checked. */
#pragma once

#include "bml/script.h"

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
    MESSAGE_KIND_COUNT,
} MessageKind;

typedef struct {
    Optional fps;
    FrameFormat format;
    bool events; /* every sender's blocks and progress */
    bool will_acknowledge;
} Subscription;

struct BmlMessage {
    MessageKind kind;
    Report report; /* the errors of an invalid message, or else warnings */
    char *id;      /* NULL if it has none */
    struct {
        bool given;
        BmlTime time;
    } at; /* its arrival, for `render` */

    Composition composition;
    Script *script;
    Subscription subscription;
    int64_t frame; /* the one that is acknowledged */
    char *avatar;  /* the name of the one to wear */
    char *face;    /* the name of the one to watch; NULL for the body */
};

/* A position in a text, counted from 1. Columns count characters. */
typedef struct {
    size_t line, column;
} TextPosition;

/* bml_message_parse_in, for text that begins at `origin` in a file. No limit may be 0. */
BmlMessage *message_parse_at(const BmlDialect *dialect, const char *text, size_t length,
                             TextPosition origin);

/* An invalid message, for input that was turned away before it could be parsed. */
BmlMessage *message_create_refusal(const char *reason);

/* Makes the message an invalid one, and returns the report that is to say why. */
Report *message_refuse(BmlMessage *message);

/* Whether it changes a character, rather than what its sender is told. */
bool message_acts(const BmlMessage *message);
