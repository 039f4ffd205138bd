/* An arm's motion as functions of time. Sampling it makes no choices.
 *
 * The wrist travels through space, in a near-straight line. The elbow and the wrist's angles travel
 * through joint space, where no route can flip or leave the joints' range. As they arrive, the
 * hand locks on to its orientation in the body's space, and holds that while the wrist moves on.
 */
#pragma once

#include "bml/memory.h"
#include "realizer/arm/posture.h"
#include "realizer/head/head.h"
#include "realizer/motion/schedule.h"
#include "realizer/motion/track.h"

/* Each running stroke is paid for on every frame. Real signs have a handful. */
enum { MOST_STROKES = 64 };

typedef struct {
    Tenure tenure;
    bool ends_block; /* it is part of the hand's last return to rest in its block */
} Lease;

/* A stroke goes out, stays, and is taken back by any of three fades. One that has begun cannot be
 * retimed smoothly, so each cause has its own. */
typedef enum {
    STROKE_OUT,
    STROKE_RELAXED,
    STROKE_CANCELLED,
    STROKE_STOPPED,
    STROKE_SPAN_COUNT
} StrokeSpan;

/* A directed motion. */
typedef struct {
    Course course;
    Span spans[STROKE_SPAN_COUNT];
    Lease lease;
} Stroke;

#define FOR_EACH_SPAN(span, stroke)                                                                \
    for (__typeof__((stroke)->spans[0]) *(span) = (stroke)->spans;                                 \
         (span) < (stroke)->spans + STROKE_SPAN_COUNT; (span)++)

/* When the stroke has been taken back, or BML_NEVER if that has not begun. */
BmlTime stroke_end(const Stroke *stroke);

typedef struct {
    Track place;  /* the wrist, and how it rides on the head */
    Track stance; /* the elbow's swivel, the wrist's angles, and the lock */
    Track fingers;
    Rotation hand; /* the frame that the lock holds, in arm space */
} Tracks;

typedef struct {
    Tracks tracks;
    ARRAY(Stroke) strokes;
} Flight;

void flight_init(Flight *flight, const Posture *posture, const FingerPose *fingers);
void flight_clear(Flight *flight);

void flight_move_place(Flight *flight, Span span, Vector wrist, const Place *place);
void flight_move_stance(Flight *flight, const Limb *limb, Carriage head, Span span,
                        const Posture *posture);

/* Makes everything but the fingers follow the same path from `now` on, `factor` times slower. */
void flight_slow(Flight *flight, BmlTime now, double factor);

/* Where the wrist is sent at `time`. Here and below, `head` and the result are in arm space. */
Vector flight_wrist(const Flight *flight, Carriage head, BmlTime time);

/* Whether the head moves the wrist at all, from `now` on. */
bool flight_rides_on_head(const Flight *flight, BmlTime now);

/* When the wrist next arrives somewhere after `now`, or BML_NEVER. */
BmlTime flight_next_arrival(const Flight *flight, BmlTime now);

/* The last arrival of anything that is scheduled. */
BmlTime flight_last_arrival(const Flight *flight);

/* Normalized local rotations, from the shoulder to the hand. */
void flight_sample_arm(const Flight *flight, const Limb *limb, Carriage head, BmlTime time,
                       Rotation joints[ARM_DIGITS]);
