/* Sync points: which ones each kind of behaviour has, and where the missing ones go. */
#pragma once

#include "base/clock.h"
#include "base/json/values.h"
#include "base/report.h"
#include "bml/language/fault.h"

typedef enum {
    KIND_FACE,
    KIND_BLINK,
    KIND_GAZE,
    KIND_HEAD,
    KIND_SPEECH,
    KIND_GESTURE,
    KIND_ANIMATION,
    KIND_NAMED_GESTURE,
    KIND_POINTING,
    KIND_POSTURE,
    KIND_STATE,
    KIND_WAIT,
    KIND_SIGN, /* a sentence of a dictionary's signs */
    KIND_CONSTRAINT,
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

/* Converters that add up fractions of a second leave errors up to about this size. */
#define ROUNDING_SLACK MILLISECONDS(50)

/* The time of a point that waits on audio yet to come. Unlike BML_NEVER, it can be added to. */
#define FOREVER (INT64_C(1) << 50)

static inline bool time_is_known(BmlTime time) {
    return time < FOREVER / 2;
}

typedef struct {
    TimeValue points[SYNC_COUNT];
    TimeValue attack_peak; /* stands in for `ready` */
    TimeValue duration;
} Timing;

/* The name of a point in progress reports, or NULL if the kind does not have it. */
const char *sync_name(BehaviourKind kind, Sync sync);

/* The point that a reference means by `name`, in any letter case, or SYNC_COUNT. Where a kind has
 * one peak, "ready", "attackPeak" and "stroke" all name it. */
Sync sync_named(BehaviourKind kind, const char *name);

/* Chooses `ready` from among "ready", "attackPeak" and "stroke". Call it before timing_resolve. */
void timing_choose_peak(Timing *timing, BehaviourKind kind);

/* Fills in every point of `sync`, in order. Points that are out of order are moved, with a
 * warning under `path`. Returns false, with a warning, if the behaviour ends before it starts. */
bool timing_resolve(Timing timing, BehaviourKind kind, bool shift, Report *report, const Path *path,
                    BmlTime sync[SYNC_COUNT]);

/* For a circular motion, which is drawn during its attack; call it after timing_resolve. Unless the
 * peak was given, the attack lasts until `relax`, which by default comes shortly before the end. */
void timing_prolong_attack(const Timing *timing, BmlTime sync[SYNC_COUNT]);
