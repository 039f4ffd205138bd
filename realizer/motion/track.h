/* A track is a few numbers that move to a target. A new move can take over at any moment:
 *
 *   value = target + gap × fade(t) + velocity × carry(t) + arc × bump(t)
 *
 * A takeover stores the gap in position and velocity, and forgets the old move (inertialization).
 * All three terms are exactly zero on arrival, so nothing snaps and nothing depends on when frames
 * were drawn.
 */
#pragma once

#include "base/math/curves.h"
#include "base/math/simd.h"

enum { MAX_COMPONENTS = 28 };

/* The terms of SIMD_LANES components. They lie together, so a short track reads little memory. */
typedef struct {
    SimdFloat target, gap;
    SimdFloat velocity; /* in units a second */
    SimdFloat arc;      /* how far the path curves aside at its middle */
} TrackTerms;

typedef struct {
    Span span;     /* of the current move */
    BmlTime carry; /* how long the inherited velocity lasts */
    int components;
    TrackTerms terms[MAX_COMPONENTS / SIMD_LANES];
} Track;

/* A track at rest on `values`, or on zeros for NULL. */
void track_init(Track *track, int components, const float *values);

static inline bool track_has_arrived(const Track *track, BmlTime time) {
    return time >= span_end(track->span);
}

static inline float track_target(const Track *track, int component) {
    assert(component >= 0 && component < track->components);
    return track->terms[component / SIMD_LANES].target[component % SIMD_LANES];
}

/* The values of the three basis functions at one instant. */
typedef struct {
    float fade, carry, bump;
} TrackBasis;

TrackBasis track_basis(const Track *track, BmlTime time);

/* `components` must be the track's own count. Passing it as a constant lets the loops unroll. */
static inline void track_sample(const Track *track, BmlTime time, int components, float *values) {
    assert(components == track->components);
    SimdFloat sums[MAX_COMPONENTS / SIMD_LANES];
    if (track_has_arrived(track, time)) {
        for (int i = 0; i * SIMD_LANES < components; i++) {
            sums[i] = track->terms[i].target;
        }
    } else {
        TrackBasis basis = track_basis(track, time);
        for (int i = 0; i * SIMD_LANES < components; i++) {
            const TrackTerms *terms = &track->terms[i];
            sums[i] = terms->target + terms->gap * basis.fade + terms->velocity * basis.carry +
                      terms->arc * basis.bump;
        }
    }
    memcpy(values, sums, (size_t)components * sizeof *values);
}

/* Starts a move to `target` over `span`, whose duration must be positive. */
void track_move(Track *track, Span span, const float *target);

/* Like track_move, from a position and a velocity (units a second) that the caller measured at the
 * span's start. */
void track_move_from(Track *track, Span span, const float *from, const float *velocity,
                     const float *target);

/* If the move is less than half done and `target` is near its old one, redirects it without
 * changing its arrival time, and returns true. Restarting instead, each time that a target moves,
 * would keep the move from ever gaining speed. */
bool track_retarget(Track *track, BmlTime now, const float *target);

/* Offsets the first SIMD_LANES components over the whole move. */
static inline void track_offset(Track *track, SimdFloat offset) {
    track->terms[0].target += offset;
}

/* Adds to the arc of the first SIMD_LANES components. A move begins with no arc. */
static inline void track_add_arc(Track *track, SimdFloat arc) {
    track->terms[0].arc += arc;
}

/* Makes the rest of the move take `factor` times as long, on the same path. */
void track_slow(Track *track, BmlTime now, double factor);
