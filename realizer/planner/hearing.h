/* Listens to the other person's voice. The sound is reduced to when there is a voice, and is not
 * kept. From that alone the character attends, nods at pauses, and looks away to think at the end.
 * What arrives is heard from then on, after what came before it, at its own pace. */
#pragma once

#include "bml/model/message.h"
#include "realizer/planner/writer.h"

/* Times are on the character's clock. */
typedef struct {
    PlanWriter writer;
    BmlTime next_event; /* or BML_NEVER */

    struct VoiceDetector *detector; /* made for the first audio */
    Numbers activity;               /* of the last message; see BmlMessage */
    bool was_last;
    BmlTime arrived, heard_until; /* that message's arrival, and the end of what has arrived */

    /* The stretches of voice that are yet to begin. One that takes no time ends the turn. */
    ARRAY(Span) coming;
    size_t next;

    State state;                   /* STATE_LISTENING, STATE_THINKING or STATE_NONE */
    BmlTime talked, talked_at_nod; /* how much voice the turn has had */
    BmlTime nod_due, turn_end, thinking_end;
} Hearing;

void hearing_init(Hearing *hearing, LowPriority *low, uint64_t seed);
void hearing_clear(Hearing *hearing);

/* Takes a `hear` message. Returns false after reporting why it is refused. */
bool hearing_add(Hearing *hearing, const BmlMessage *message, BmlTime now, Report *report);

/* About the memory of what is yet to be heard. */
static inline size_t hearing_bytes(const Hearing *hearing) {
    return hearing->coming.capacity * sizeof(Span);
}

/* Forgets what is yet to be heard, and stops attending. */
void hearing_stop(Hearing *hearing);

/* Call it in each instant. */
void hearing_update(Hearing *hearing, BmlTime now);
