#include "realizer/motion/track.h"

/* Inherited velocity overshoots in proportion to how long it lasts. These caps keep that to
 * about a fifth of the interrupted move, however slow the new one is. */
static const BmlTime longest_carry = MILLISECONDS(250);
static const double carry_fraction_of_last_move = 0.6;

static int term_count(const Track *track) {
    return (track->components + SIMD_LANES - 1) / SIMD_LANES;
}

/* The `index`th group of SIMD_LANES of `values`, with zeros past the track's last component. */
static SimdFloat components_at(const Track *track, int index, const float *values) {
    SimdFloat components = {0};
    for (int lane = 0; lane < SIMD_LANES && index * SIMD_LANES + lane < track->components; lane++) {
        components[lane] = values[index * SIMD_LANES + lane];
    }
    return components;
}

void track_init(Track *track, int components, const float *values) {
    assert(components > 0 && components <= MAX_COMPONENTS);
    *track = (Track){.components = components};
    for (int i = 0; values && i < term_count(track); i++) {
        track->terms[i].target = components_at(track, i, values);
    }
}

static Span carry_span(const Track *track) {
    return (Span){track->span.start, track->carry};
}

TrackBasis track_basis(const Track *track, BmlTime time) {
    float done = span_ease(track->span, time);
    float c = span_fraction(carry_span(track), time);
    float carry_seconds = (float)track->carry * (1.0F / BML_SECOND);
    return (TrackBasis){1 - done, carry_seconds * c * square(1 - c) * (1 - c) * (1 + 3 * c),
                        4 * done * (1 - done)};
}

/* The derivative of track_sample, in units a second. */
static void measure_velocity(const Track *track, BmlTime time, float *velocity) {
    float u = span_fraction(track->span, time);
    float c = span_fraction(carry_span(track), time);
    float ease_rate =
        u < 1 ? 30 * square(u * (1 - u)) / (float)time_to_seconds(track->span.duration) : 0;
    float carry_rate = square(1 - c) * (1 - 3 * c) * (1 + 5 * c);
    float bump_rate = 4 * ease_rate * (1 - 2 * minimum_jerk(u));
    for (int i = 0; i < term_count(track); i++) {
        const TrackTerms *terms = &track->terms[i];
        simd_store(&velocity[(size_t)i * SIMD_LANES],
                   -terms->gap * ease_rate + terms->velocity * carry_rate + terms->arc * bump_rate);
    }
}

void track_move_from(Track *track, Span span, const float *from, const float *velocity,
                     const float *target) {
    assert(span.duration > 0 && span.start != BML_NEVER);
    BmlTime carry = earlier(span.duration, longest_carry);
    if (span.start == track->span.start && track->carry > 0) {
        carry = earlier(carry, track->carry);
    } else if (span.start < span_end(track->span)) {
        carry = earlier(carry, time_scaled(track->span.duration, carry_fraction_of_last_move));
    }
    track->carry = carry;
    track->span = span;
    for (int i = 0; i < term_count(track); i++) {
        SimdFloat to = components_at(track, i, target);
        assert(isfinite(simd_sum(to)));
        track->terms[i] = (TrackTerms){.target = to,
                                       .gap = components_at(track, i, from) - to,
                                       .velocity = components_at(track, i, velocity)};
    }
}

void track_move(Track *track, Span span, const float *target) {
    float from[MAX_COMPONENTS] = {0};
    float velocity[MAX_COMPONENTS] = {0};
    track_sample(track, span.start, track->components, from);
    measure_velocity(track, span.start, velocity);
    track_move_from(track, span, from, velocity, target);
}

void track_slow(Track *track, BmlTime now, double factor) {
    if (span_end(track->span) > now) {
        track->span = span_slowed(track->span, now, factor);
        track->carry = time_scaled(track->carry, factor);
        for (int i = 0; i < term_count(track); i++) {
            track->terms[i].velocity /= (float)factor;
        }
    }
}

bool track_retarget(Track *track, BmlTime now, const float *target) {
    const float nearby = 0.1F;
    float fade = track_basis(track, now).fade;
    bool can_retarget = fade > 0.5F;
    for (int component = 0; component < track->components; component++) {
        can_retarget &= fabsf(target[component] - track_target(track, component)) < nearby;
    }
    for (int i = 0; can_retarget && i < term_count(track); i++) {
        SimdFloat step = components_at(track, i, target) - track->terms[i].target;
        track->terms[i].target += step;
        track->terms[i].gap -= step / fade;
    }
    return can_retarget;
}
