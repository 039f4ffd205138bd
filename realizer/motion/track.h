/* A track is a few numbers on their way to a target. A new move takes over at any moment:
 *
 *   value = target + gap × fade(t) + velocity × carry(t) + arc × bump(t)
 *
 * It stores the gap in position and velocity and forgets the old move. All three terms are
 * exactly zero on arrival, so nothing snaps and nothing depends on when frames were drawn.
 */
#pragma once

#include "base/math/curves.h"
#include "base/math/simd.h"

enum { MAX_COMPONENTS = 28 };

/* The terms of SLOTS lanes. A track's come in order, so sampling reads only as many as it has. */
typedef struct {
    SimdFloat target, gap;
    SimdFloat velocity; /* a second */
    SimdFloat arc;      /* how far the path bows at its middle */
} Terms;

typedef struct {
    Span span;
    BmlTime carry; /* how long the inherited velocity lasts */
    int components;
    Terms terms[MAX_COMPONENTS / SIMD_LANES];
} Track;

/* A track at rest on `values`, or on zeros for NULL. */
void track_init(Track *track, int components, const float *values);

static inline bool track_has_arrived(const Track *track, BmlTime time) {
    return time >= span_end(track->span);
}

static inline float track_target(const Track *track, int component) {
    return track->terms[component / SIMD_LANES].target[component % SIMD_LANES];
}

/* What multiplies each term at one instant. */
typedef struct {
    float fade, carry, bump;
} Phase;

Phase track_phase(const Track *track, BmlTime time);

/* `components` is the track's own number. As a constant, it lets this unroll. */
static inline void track_sample(const Track *track, BmlTime time, int components, float *values) {
    SimdFloat sums[MAX_COMPONENTS / SIMD_LANES];
    if (track_has_arrived(track, time)) {
        for (int i = 0; i * SIMD_LANES < components; i++) {
            sums[i] = track->terms[i].target;
        }
    } else {
        Phase phase = track_phase(track, time);
        for (int i = 0; i * SIMD_LANES < components; i++) {
            const Terms *terms = &track->terms[i];
            sums[i] = terms->target + terms->gap * phase.fade + terms->velocity * phase.carry +
                      terms->arc * phase.bump;
        }
    }
    memcpy(values, sums, (size_t)components * sizeof *values);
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
static inline void track_shift(Track *track, SimdFloat offset) {
    track->terms[0].target += offset;
}

/* Adds to the bow of the first SLOTS lanes. A move begins with none. */
static inline void track_bow(Track *track, SimdFloat arc) {
    track->terms[0].arc += arc;
}

/* Follows the same path from `now` on, `factor` times slower. */
void track_slow(Track *track, BmlTime now, double factor);
