#include "realizer/motion/track.h"

#include <string.h>

/* Inherited velocity overshoots in proportion to how long it lasts. These caps keep that to
 * about a fifth of the interrupted move, however slow the new one is. */
static const BmlTime longest_carry = MILLISECONDS(250);
static const double carry_share_of_last_move = 0.6;

void track_init(Track *track, int lanes, const float *values) {
    *track = (Track){.lanes = lanes};
    if (values) {
        memcpy(track->target, values, (size_t)lanes * sizeof *values);
    }
}

static Span carry_span(const Track *track) {
    return (Span){track->span.start, track->carry};
}

void track_sample(const Track *track, BmlTime time, float *values) {
    float u = span_share(track->span, time);
    float c = span_share(carry_span(track), time);
    float done = minimum_jerk(u);
    float carried =
        (float)time_to_seconds(track->carry) * c * square(1 - c) * (1 - c) * (1 + 3 * c);
    float bump = 4 * done * (1 - done);
    for (int i = 0; i < track->lanes; i++) {
        values[i] = track->target[i] + track->gap[i] * (1 - done) + track->velocity[i] * carried +
                    track->arc[i] * bump;
    }
}

/* The derivative of track_sample, in units a second. */
static void measure_velocity(const Track *track, BmlTime time, float *velocity) {
    float u = span_share(track->span, time);
    float c = span_share(carry_span(track), time);
    float doing =
        u < 1 ? 30 * square(u * (1 - u)) / (float)time_to_seconds(track->span.duration) : 0;
    float carrying = square(1 - c) * (1 - 3 * c) * (1 + 5 * c);
    float bumping = 4 * doing * (1 - 2 * minimum_jerk(u));
    for (int i = 0; i < track->lanes; i++) {
        velocity[i] =
            -track->gap[i] * doing + track->velocity[i] * carrying + track->arc[i] * bumping;
    }
}

void track_launch(Track *track, Span span, const float *from, const float *velocity,
                  const float *target) {
    BmlTime carry = earlier(span.duration, longest_carry);
    if (span.start == track->span.start && track->carry > 0) {
        carry = earlier(carry, track->carry);
    } else if (span.start < span_end(track->span)) {
        carry = earlier(carry, time_scaled(track->span.duration, carry_share_of_last_move));
    }
    track->carry = carry;
    track->span = span;
    for (int i = 0; i < track->lanes; i++) {
        track->target[i] = target[i];
        track->gap[i] = from[i] - target[i];
        track->velocity[i] = velocity[i];
        track->arc[i] = 0;
    }
}

void track_move(Track *track, Span span, const float *target) {
    float from[MAX_LANES] = {0};
    float velocity[MAX_LANES] = {0};
    track_sample(track, span.start, from);
    measure_velocity(track, span.start, velocity);
    track_launch(track, span, from, velocity, target);
}

void track_slow(Track *track, BmlTime now, double factor) {
    if (span_end(track->span) > now) {
        track->span = span_slowed(track->span, now, factor);
        track->carry = time_scaled(track->carry, factor);
        for (int i = 0; i < track->lanes; i++) {
            track->velocity[i] /= (float)factor;
        }
    }
}
