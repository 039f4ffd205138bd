/* A track is a few numbers on their way to a target. A new move takes over at any moment:
 *
 *   value = target + gap × fade(t) + velocity × carry(t) + arc × bump(t)
 *
 * It stores the gap in position and velocity and forgets the old move. All three terms are
 * exactly zero on arrival, so nothing snaps and nothing depends on when frames were drawn.
 */
#pragma once

#include "realizer/motion/curves.h"

enum { MAX_LANES = 27 };

typedef struct {
    int lanes;
    Span span;
    BmlTime carry; /* how long the inherited velocity lasts */
    float target[MAX_LANES];
    float gap[MAX_LANES];
    float velocity[MAX_LANES]; /* a second */
    float arc[MAX_LANES];      /* how far the path bows at its middle; 0 unless set after a move */
} Track;

/* A track at rest on `values`, or on zeros for NULL. */
void track_init(Track *track, int lanes, const float *values);

void track_sample(const Track *track, BmlTime time, float *values);

/* Heads for `target` over `span`, whose duration must be positive. */
void track_move(Track *track, Span span, const float *target);

/* The same, from a state that the caller measured at the span's start. */
void track_launch(Track *track, Span span, const float *from, const float *velocity,
                  const float *target);

/* Follows the same path from `now` on, `factor` times slower. */
void track_slow(Track *track, BmlTime now, double factor);
