/* The language as tables: every key of every message and behaviour. */
#pragma once

#include "base/json/field.h"
#include "bml/json/notation.h"
#include "bml/model/message.h"

/* What the behaviour forms fill: the behaviour, and the fields that need converting or combining.
 */
typedef struct {
    Behaviour behaviour;
    Timing timing;
    LexemeEntries lexemes;
    const ActionUnit *action_unit;
    Side action_side;
    Transcript transcript;
    const char *say;
    VoiceChoice choice;
    Chunk chunk;
    bool is_stream, is_silent, reports_words;
    const char *name;                    /* of an animation, or of a gesture in the library */
    LimbPose arms, legs;                 /* for both sides */
    Hand hand, mode;                     /* of a named gesture, or of a pointing */
    int repetition;                      /* of a named gesture */
    float speed;                         /* of a sentence of signs */
    Contact sources[2], destinations[2]; /* the compact spellings, which outrank the others */
} BehaviourFields;

/* What reading a written-out gesture needs of its form. A sign has many such gestures, and the form
 * has about 90 fields, so this is worked out once for a context. */
typedef struct GestureForm {
    bool is_prepared;
    FormIndex index;
    BehaviourFields defaults;
} GestureForm;

/* Changes nothing if it is prepared already. */
void gesture_form_prepare(GestureForm *prepared);

/* What the message forms fill. */
typedef struct {
    char *id, *tag;
    TimeValue at, start;
    Composition composition;
    Rules rules;
    const char *character_id, *text;
    int64_t handle;
    const char *name;
    Position position;
    bool removes;
    VoiceChoice choice;
    Chunk chunk;
    Numbers activity;
} Envelope;

/* A behaviour type's word has its BehaviourKind as its value, plus any of these bits. */
enum { TYPE_KIND_MASK = 0xF, TYPE_SHIFTS = 0x10, TYPE_HEAD_ONLY = 0x20 };

/* For a field's `enables`: which part of a gesture it enables depends on its value. */
enum { ENABLES_BY_VALUE = 1 << 30 };

extern const Vocabulary behaviour_types;
extern const Form behaviour_forms[KIND_COUNT];
extern const Form lexeme_entry_form;

/* What a message that gives only the type would leave, before its times are filled in. */
BehaviourFields default_fields(BehaviourKind kind);

/* Words have a MessageKind as their value. */
extern const Vocabulary message_types;
#define MESSAGE_TYPE_NAMES                                                                         \
    "behaviours, stop, subscribe, unsubscribe, ack, avatar, list, ping, query, chunk, hear, "      \
    "target, voice, pause, resume, check or xml"
extern const Form message_forms[MESSAGE_KIND_COUNT];

/* A behaviour sent with no envelope may carry the envelope's keys itself. */
extern const Form lone_behaviour_envelope;
extern const Vocabulary lone_behaviour_keys;
