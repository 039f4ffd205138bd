/* The behaviours of one message, with everything that they cause put in order of time.
 * A sealed script is read-only, and any number of blocks may play it. If its times depend on
 * anything else it is only a draft, from which plan/plan.h makes scripts that can be played. */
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

/* When a script has work for a hand. A first is BML_NEVER, and a last 0, if there is none. */
typedef struct {
    BmlTime first_start, last_relax;
    BmlTime first_location, last_location; /* their starts */
} HandUse;

typedef struct Script {
    atomic_uint references;
    ARRAY(Behaviour) behaviours;
    ARRAY(const Behaviour *) named; /* those with ids, by id */
    struct Script *source;          /* that the behaviours borrow from, or NULL */
    bool is_draft;
    Rules rules;
    char *character_id; /* as BML 1.0 gave it, or NULL */
    BmlTime delay;      /* of a draft: nothing starts before this */
    ARRAY(Cue) cues;
    BmlTime length;
    HandUse hand_uses[HAND_COUNT];
    Side dominant;         /* as its earliest `config` sets it, or SIDE_NONE */
    bool outlasts_its_end; /* it has a shift, a `config` or a state */
    size_t bytes;          /* about what it holds */
} Script;

/* An empty script with one reference, the caller's. */
Script *script_create(void);

/* Call once, after pushing the behaviours. Every sync point moves later by `delay`. */
void script_seal(Script *script, BmlTime delay);

/* Whether that is one of the points that the behaviour reports. */
bool script_has_point(const Script *script, const Behaviour *behaviour, Sync sync);

/* Adds cues for the fresh marks of a voice in a script that only the caller holds. Returns false,
 * having added none, if one is not later than `elapsed` or a new script would cost less. */
bool script_cue_fresh(Script *script, const struct VoicePlayback *playback, BmlTime elapsed);

/* Of the first behaviour with that id, or NONE. */
int script_index_of(const Script *script, const char *id);

/* Warns of each behaviour of a sealed script whose id an earlier behaviour has too. */
void script_report_duplicate_ids(const Script *script, Report *report);

Script *script_retain(Script *script);

/* Frees the script with its last reference. NULL is allowed. */
void script_release(Script *script);

/* What the script asks of the hand on `side`, if it begins at `start` with that
 * `dominant` side. */
HandUse script_hand_use(const Script *script, BmlTime start, Side dominant, Side side);
