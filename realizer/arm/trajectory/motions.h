/* The additive motions that a gesture's `motion` starts.
 *
 * A stroke (DIRECTED or CIRCULAR) offsets the wrist along a path, and strokes add up. An
 * oscillation (WRIST or FINGERPLAY) swings joints, and cross-fades with the last of its kind.
 */
#pragma once

#include "realizer/arm/hand/fingers.h"
#include "realizer/arm/hand/wrist.h"
#include "realizer/motion/fade.h"

/* For each hand at once, since each costs time on every frame. Real signs have a handful. */
enum { MAX_STROKES = 64, MAX_OSCILLATIONS = 16 };

/* ---- Strokes ---- */

/* A path from the origin, in metres of arm space: the sum of a line, a bulge, an arc and a zigzag.
 */
typedef struct {
    Vector travel;
    Vector bulge;             /* at the middle */
    Vector zero, quarter;     /* from the arc's centre to where its angle is 0, and 90 degrees */
    float first_angle, sweep; /* radians */
    Vector zigzag;            /* to a crest */
    float zigzag_cycles;
} StrokePath;

/* The behaviour that owns a stroke or a part of an arm's goal. */
typedef struct {
    Ownership ownership;
    bool ends_block; /* its release is part of the hand's last return to rest in the block */
    bool is_posture; /* another posture may take it over */
} Owner;

/* A stroke goes out, stays, and is faded away by a release, a new location or an interruption. A
 * fade that has begun cannot be retimed smoothly, so each cause has its own span. */
typedef enum {
    STROKE_OUT,
    STROKE_RELAXED,
    STROKE_CANCELLED,
    STROKE_STOPPED,
    STROKE_SPAN_COUNT
} StrokeSpan;

typedef struct {
    StrokePath path;
    BmlTime begun; /* unlike the spans, this does not change when the stroke is slowed */
    Span spans[STROKE_SPAN_COUNT];
    Owner owner;
    BmlTime deadline; /* the latest time until which its release waits for it to finish */
} Stroke;

#define FOR_EACH_SPAN(span, stroke)                                                                \
    for (__typeof__((stroke)->spans[0]) *(span) = (stroke)->spans;                                 \
         (span) < (stroke)->spans + STROKE_SPAN_COUNT; (span)++)

/* How long a path takes if it is asked to take `duration`. A stroke that `chains_to_next` to
 * another is still slowing down when that one starts, so that the hand does not stop between them.
 */
BmlTime stroke_duration(const StrokePath *path, BmlTime duration, bool chains_to_next);

/* Metres, in arm space. */
Vector stroke_offset(const Stroke *stroke, BmlTime time);

/* When the stroke has faded away, or BML_NEVER if no fade has begun. */
static inline BmlTime stroke_end(const Stroke *stroke) {
    BmlTime time = BML_NEVER;
    for (StrokeSpan fade = STROKE_RELAXED; fade < STROKE_SPAN_COUNT; fade++) {
        time = earlier(time, span_end(stroke->spans[fade]));
    }
    return time;
}

/* ---- Oscillations ---- */

typedef struct {
    bool is_fingerplay;
    float hertz;
    Wrist wrist; /* radians each way; twist and deviation lag flexion by a quarter cycle */
    float fingers[FINGER_COUNT]; /* radians from straightest to most bent */
} Waveform;

typedef struct {
    Waveform wave;
    Fade fade;
} Oscillation;

typedef ARRAY(Oscillation) Oscillations;

enum { OSCILLATION_QUARTERS = 4 };

/* A waveform that is too fast for the joints keeps its frequency and loses amplitude. Returns
 * false, and starts nothing, if MAX_OSCILLATIONS are playing or fading out. */
bool oscillations_start(Oscillations *oscillations, Waveform wave, const Schedule *schedule);
void oscillations_interrupt(Oscillations *oscillations, Interruption interruption);

/* When the last one has faded out. */
BmlTime oscillations_settle(const Oscillations *oscillations);

/* How far they have faded in, from 0 to 1. */
float oscillations_strength(const Oscillations *oscillations, BmlTime time);

/* The most that they may add to the wrist's speed at `time`, in radians a second. */
float oscillations_wrist_speed(const Oscillations *oscillations, BmlTime time);

bool oscillations_play_fingers(const Oscillations *oscillations, BmlTime time);

/* These add the oscillations at `time`. A `quarter` from 0 to 3, in place of NONE, puts each at
 * that point of its cycle instead. */
void oscillations_bend_fingers(const Oscillations *oscillations, BmlTime time, int quarter,
                               FingerPose *fingers);
Wrist oscillations_turn_wrist(const Oscillations *oscillations, BmlTime time, int quarter,
                              Wrist wrist);
