/* What the parts of the planner share: the speaker's habits, and the speech that is being planned.
 */
#pragma once

#include "realizer/planner/accents.h"
#include "realizer/planner/writer.h"

/* Drawn from the seed, so that two characters are two people. */
typedef struct {
    float size, tempo;   /* of gestures, as factors */
    float height, width; /* where they are made; see Variation */
    float both_hands;    /* the chance that a passage takes both */
    float drops;         /* the chance that an idle hand hangs, and does not rest in front */
    float head, face;    /* factors of their movements */
    float looks_away;    /* the chance at the start of a sentence */
} Habits;

typedef struct {
    PlanWriter writer;
    Habits habits;
    const Repertoire *repertoire;
    float expressivity; /* above 0 */
    float energy;       /* of the present phrase; a factor of size and of rate, near 1 */
    BmlTime end;        /* of the speech, or BML_NEVER while more may come */
    bool is_seated;     /* or crouching */
    bool is_live;       /* its sound arrives too late for strokes to be prepared */
} Speaker;

static inline const ConversationRule *speaker_rule(const Speaker *speaker, FixedRule rule) {
    return speaker->repertoire->rules.items[rule];
}

/* `time`, or else `linger` after the speech's end if that comes first. */
static inline BmlTime speaker_until(const Speaker *speaker, BmlTime time, BmlTime linger) {
    return speaker->end == BML_NEVER ? time : earlier(time, speaker->end + linger);
}
