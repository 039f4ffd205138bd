/* Sync points: which ones each kind of behaviour has, and where the missing ones go. */
#pragma once

#include "bml/clock.h"
#include "bml/report.h"

typedef enum {
    KIND_FACE,
    KIND_BLINK,
    KIND_GAZE,
    KIND_HEAD,
    KIND_SPEECH,
    KIND_GESTURE,
    KIND_ANIMATION,
    KIND_COUNT,
} BehaviourKind;

typedef enum {
    SYNC_START,
    SYNC_READY, /* called attackPeak on faces and gestures */
    SYNC_STROKE_START,
    SYNC_STROKE,
    SYNC_STROKE_END,
    SYNC_RELAX,
    SYNC_END,
    SYNC_COUNT,
} Sync;

/* A time as the message gave it. */
typedef struct {
    const char *key; /* as spelled there; NULL if it was not given */
    BmlTime time;
} Moment;

typedef struct {
    Moment points[SYNC_COUNT];
    Moment attack_peak; /* stands in for `ready` */
    Moment duration;
} Timing;

/* The name of a point in progress reports, or NULL if the kind does not have it. */
const char *sync_name(BehaviourKind kind, Sync sync);

/* Fills in every point of `sync`, in order. Points that are out of order are moved, with a
 * warning under `path`. Returns false, with a warning, if the behaviour ends before it starts. */
bool timing_resolve(Timing timing, BehaviourKind kind, bool shift, Report *report, const Path *path,
                    BmlTime sync[SYNC_COUNT]);

/* For a resolved circle, whose attack is its whole point. Unless `timing` gave the peak, the attack
 * lasts until `relax`, and that leaves only a short return unless it was given. */
void timing_prolong_attack(const Timing *timing, BmlTime sync[SYNC_COUNT]);
