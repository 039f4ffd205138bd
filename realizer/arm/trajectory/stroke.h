/* Directed and circular motions: offsets of the wrist that add up. */
#pragma once

#include "base/math/geometry.h"
#include "realizer/motion/schedule.h"

/* A path from the origin, in metres. It is the sum of a line, a bulge, an arc and a zigzag. */
typedef struct {
    Vector travel;
    Vector bulge; /* at the middle */

    Vector zero, quarter; /* from the arc's centre to where its angle is 0, and 90 degrees */
    float first_angle, sweep;

    Vector zigzag; /* to a crest */
    float zigzag_cycles;
} Course;

/* How long the course takes if it is asked to take `duration`. One that `leads_on` to another is
 * still slowing down when that one starts, so that the hand does not stop between them. */
BmlTime course_duration(const Course *course, BmlTime duration, bool leads_on);

typedef struct {
    Ownership ownership;
    bool ends_block; /* it is part of the hand's last return to rest in its block */
    bool is_posture; /* and so gives way to another posture */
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

typedef struct {
    Course course;
    BmlTime begun; /* unlike its spans, this stays put when it is slowed */
    Span spans[STROKE_SPAN_COUNT];
    Lease lease;
    BmlTime deadline; /* its release waits no longer than this for it to finish */
} Stroke;

#define FOR_EACH_SPAN(span, stroke)                                                                \
    for (__typeof__((stroke)->spans[0]) *(span) = (stroke)->spans;                                 \
         (span) < (stroke)->spans + STROKE_SPAN_COUNT; (span)++)

Vector stroke_offset(const Stroke *stroke, BmlTime time);

/* When the stroke has been taken back, or BML_NEVER if that has not begun. */
static inline BmlTime stroke_end(const Stroke *stroke) {
    BmlTime time = BML_NEVER;
    for (StrokeSpan fade = STROKE_RELAXED; fade < STROKE_SPAN_COUNT; fade++) {
        time = earlier(time, span_end(stroke->spans[fade]));
    }
    return time;
}
