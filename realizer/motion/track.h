/* A track is a few numbers on their way to a target. A new move takes over at any moment:
 *
 *   value = target + gap × fade(t) + velocity × carry(t) + arc × bump(t)
 *
 * It stores the gap in position and velocity and forgets the old move. All three terms are
 * exactly zero on arrival, so nothing snaps and nothing depends on when frames were drawn.
 */
#pragma once

#include "realizer/motion/curves.h"
#include "realizer/motion/wide.h"

enum { MAX_LANES = 28 };

/* The terms of SLOTS lanes. A track's come in order, so sampling reads only as many as it has. */
typedef struct {
    Wide target, gap;
    Wide velocity; /* a second */
    Wide arc;      /* how far the path bows at its middle */
} Terms;

typedef struct {
    Span span;
    BmlTime carry; /* how long the inherited velocity lasts */
    int lanes;
    Terms terms[MAX_LANES / SLOTS];
} Track;

/* A track at rest on `values`, or on zeros for NULL. */
void track_init(Track *track, int lanes, const float *values);

static inline bool track_has_arrived(const Track *track, BmlTime time) {
    return time >= span_end(track->span);
}

static inline float track_target(const Track *track, int lane) {
    return track->terms[lane / SLOTS].target[lane % SLOTS];
}

/* What multiplies each term at one instant. */
typedef struct {
    float fade, carry, bump;
} Phase;

Phase track_phase(const Track *track, BmlTime time);

/* `lanes` is the track's own number. As a constant, it lets this unroll. */
static inline void track_sample(const Track *track, BmlTime time, int lanes, float *values) {
    Wide sums[MAX_LANES / SLOTS];
    if (track_has_arrived(track, time)) {
        for (int i = 0; i * SLOTS < lanes; i++) {
            sums[i] = track->terms[i].target;
        }
    } else {
        Phase phase = track_phase(track, time);
        for (int i = 0; i * SLOTS < lanes; i++) {
            const Terms *terms = &track->terms[i];
            sums[i] = terms->target + terms->gap * phase.fade + terms->velocity * phase.carry +
                      terms->arc * phase.bump;
        }
    }
    memcpy(values, sums, (size_t)lanes * sizeof *values);
}

/* Heads for `target` over `span`, whose duration must be positive. */
void track_move(Track *track, Span span, const float *target);

/* The same, from a state that the caller measured at the span's start. */
void track_launch(Track *track, Span span, const float *from, const float *velocity,
                  const float *target);

/* Takes a move that is less than half done to a nearby target instead, at the same time. Returns
 * false for any other. One that was begun afresh each time its target stirred would never get
 * going. */
bool track_bend(Track *track, BmlTime now, const float *target);

/* Adds to the first SLOTS lanes, at all times. */
static inline void track_shift(Track *track, Wide offset) {
    track->terms[0].target += offset;
}

/* Adds to the bow of the first SLOTS lanes. A move begins with none. */
static inline void track_bow(Track *track, Wide arc) {
    track->terms[0].arc += arc;
}

/* Follows the same path from `now` on, `factor` times slower. */
void track_slow(Track *track, BmlTime now, double factor);
