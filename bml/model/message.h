/* A message from a client, read and checked; and the context in which it is read. */
#pragma once

#include "base/text.h"
#include "bml/model/repertoire.h"

typedef enum {
    MESSAGE_INVALID,
    MESSAGE_BEHAVIOURS,
    MESSAGE_STOP,
    MESSAGE_PAUSE,
    MESSAGE_RESUME,
    MESSAGE_VOICE,
    MESSAGE_CHUNK,
    MESSAGE_HEAR,
    MESSAGE_TARGET,
    MESSAGE_XML,       /* only while it is read: it becomes the message that it holds */
    MESSAGE_TRANSPORT, /* for a server, such as `subscribe`; only its envelope is read */
    MESSAGE_KIND_COUNT,
} MessageKind;

struct BmlMessage {
    MessageKind kind;
    Report report;    /* the errors of an invalid message, or else warnings */
    const char *type; /* its usual name; static */
    char *id;         /* NULL if it has none */
    char *tag;        /* as JSON; NULL if it has none */
    BmlTime at;       /* its arrival, for `render`; BML_NEVER if it has none */
    bool is_bml_xml;  /* it came as XML that is BML 1.0, or was meant to be */
    char *json;       /* what it was read from or lowered to, if the context keeps that */

    /* By kind. */
    Composition composition;
    Script *script;
    Repertoire *repertoire; /* its context's, retained; or NULL */
    int64_t handle;         /* of the block that it is for, or 0 */
    VoiceChoice choice;     /* of a voice */
    Chunk chunk;            /* of a chunk or a hear */
    Numbers activity;       /* of a hear: seconds of silence and of voice, in turn */
    char *name;             /* of a target */
    Position position;      /* of that target; not given if it is to be removed */
};

struct BmlContext {
    BmlDialect dialect;     /* no limit is 0 */
    Repertoire *repertoire; /* NULL if the context lasts for only one message */
    Lexicon *gestures;      /* the repertoire's, if there is one */
    struct Dictionary *signs;
    struct GestureForm *gesture_form;
    VoiceHook synthesizer, aligner;
    const BmlDecoder *decoder; /* or NULL */
    bool has_old_speech_rules, ignores_mistyped_keys, keeps_json;
    Report issues; /* of the last addition */
};

/* Why the answer of a synthesizer or an aligner cannot be used, or NULL if it is a chunk. */
const char *message_why_no_chunk(const BmlMessage *answer);
