/* The behaviours of one message, and their cues in order of time. A sealed script is read-only, and
 * any number of blocks may play it. If its times depend on anything outside it, it has no cues, and
 * bml/scheduler/ makes scripts from it that can be played. */
#pragma once

#include "bml/model/behaviour.h"

#include <stdatomic.h>

/* A behaviour's start, or another of its sync points if it has an id to report it under. */
typedef struct {
    BmlTime time; /* from the block's start */
    const Behaviour *behaviour;
    Sync sync;
    const Mark *mark; /* in place of a sync point, a word or a mark of its voice */
} Cue;

/* The dominant hand that the cue sets, or SIDE_NONE. */
static inline Side cue_dominant(const Cue *cue) {
    return cue->sync == SYNC_START && cue->behaviour->kind == KIND_GESTURE
               ? cue->behaviour->gesture.config.dominant
               : SIDE_NONE;
}

/* When a script uses a hand. If it never does, a first time is BML_NEVER, and a last time 0. */
typedef struct {
    BmlTime first_start, last_relax;
    BmlTime first_location, last_location; /* the starts of those gestures */
} HandUse;

typedef struct Script {
    atomic_uint references;
    ARRAY(Behaviour) behaviours;
    /* Those of low priority, in order of start. They have no cues, and need no scheduler. */
    ARRAY(Behaviour) low_priority;
    ARRAY(const Behaviour *) named; /* those with ids, by id */
    struct Script *source;          /* of a scheduler's solution, whose behaviours borrow from it */
    bool needs_scheduler;           /* its times depend on something outside it */
    Rules rules;
    char *character_id; /* as BML 1.0 gave it, or NULL */
    BmlTime delay;      /* nothing starts before this */
    ARRAY(Cue) cues;
    BmlTime length;
    HandUse hand_uses[HAND_COUNT];
    bool sets_dominant;    /* it has such a `config` */
    Side dominant;         /* as its earliest cue sets it, or SIDE_NONE */
    bool outlasts_its_end; /* it has a shift, a `config` or a state */
    bool may_sign;         /* see behaviour_may_be_sign */
    size_t bytes;          /* about what it holds */
} Script;

/* Frees what the behaviour owns, which may include a script. */
void behaviour_clear(Behaviour *behaviour);

/* An empty script with one reference, the caller's. */
Script *script_create(void);

/* Call once, after pushing the behaviours. Every sync point moves later by `delay`. */
void script_seal(Script *script, BmlTime delay);

/* Whether the behaviour reports that sync point. */
bool script_has_point(const Script *script, const Behaviour *behaviour, Sync sync);

/* Adds cues for the marks and words that a voice's last chunk reached, to a script that only the
 * caller holds. Returns false, and adds none, if one is due by `elapsed` (from the block's start)
 * or is paused, or there are so many that a new script would cost less. */
bool script_cue_newly_reached(Script *script, const struct VoicePlayback *playback,
                              BmlTime elapsed);

/* The index of the first behaviour with that id, or NONE. */
int script_index_of(const Script *script, const char *id);

/* Warns of each behaviour of a sealed script whose id an earlier behaviour has too. */
void script_report_duplicate_ids(const Script *script, Report *report);

Script *script_retain(Script *script);

/* Frees the script with its last reference. NULL is allowed. */
void script_release(Script *script);

/* What the script asks of the hand on `side`, if it begins at `start` with that
 * `dominant` side. */
HandUse script_hand_use(const Script *script, BmlTime start, Side dominant, Side side);
