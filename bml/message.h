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
    MESSAGE_KIND_COUNT,
} MessageKind;

typedef struct {
    Optional fps;
    FrameFormat format;
    bool events; /* every sender's blocks and progress */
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
    char *avatar; /* the name of the one to wear */
    char *face;   /* the name of the one to watch; NULL for the body */
};

/* A position in a text, counted from 1. Columns count characters. */
typedef struct {
    size_t line, column;
} TextPosition;

/* bml_message_parse_in, for text that begins at `origin` in a file. */
BmlMessage *message_parse_at(const BmlDialect *dialect, const char *text, size_t length,
                             TextPosition origin);

/* An invalid message, for input that was turned away before it could be parsed. */
BmlMessage *message_create_refusal(const char *reason);

/* The refusal of a message longer than MAX_MESSAGE_BYTES. */
BmlMessage *message_create_too_long(void);
