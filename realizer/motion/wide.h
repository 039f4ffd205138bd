/* Four numbers that are worked on at once, each in its own slot, by one SSE2 or NEON instruction.
 * The operators are the compiler's, and take a plain float on either side. Every step is exactly
 * rounded, so a slot's result depends neither on its neighbours nor on the processor. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { SLOTS = 4 };

typedef float Wide __attribute__((vector_size(SLOTS * sizeof(float))));

/* What comparing gives: -1 in the slots where it holds, and 0 in the others. */
typedef int32_t Mask __attribute__((vector_size(sizeof(Wide))));

/* One member of each of the things that an array of SLOTS pointers points at. */
#define WIDE_OF(each, member)                                                                      \
    ((Wide){(each)[0]->member, (each)[1]->member, (each)[2]->member, (each)[3]->member})

static inline Wide wide(float value) {
    return (Wide){value, value, value, value};
}

static inline Wide wide_load(const float values[SLOTS]) {
    Wide loaded;
    memcpy(&loaded, values, sizeof loaded);
    return loaded;
}

static inline void wide_store(float values[SLOTS], Wide stored) {
    memcpy(values, &stored, sizeof stored);
}

static inline Wide wide_where(Mask holds, Wide value) {
    return (Wide)(holds & (Mask)value);
}

static inline Wide wide_select(Mask holds, Wide then, Wide otherwise) {
    return (Wide)((holds & (Mask)then) | (~holds & (Mask)otherwise));
}

#ifdef __SSE2__

/* Bit n is set if it holds in slot n. */
static inline unsigned mask_bits(Mask holds) {
    return (unsigned)_mm_movemask_ps((Wide)holds);
}

static inline Wide wide_minimum(Wide a, Wide b) {
    return _mm_min_ps(a, b); // NOLINT(portability-simd-intrinsics)
}

static inline Wide wide_maximum(Wide a, Wide b) {
    return _mm_max_ps(a, b); // NOLINT(portability-simd-intrinsics)
}

static inline Wide wide_root(Wide value) {
    return _mm_sqrt_ps(value);
}

#else

static inline unsigned mask_bits(Mask holds) {
    Mask bits = holds & (Mask){1, 2, 4, 8};
    return (unsigned)(bits[0] + bits[1] + bits[2] + bits[3]);
}

static inline Wide wide_minimum(Wide a, Wide b) {
    return wide_select(a < b, a, b);
}

static inline Wide wide_maximum(Wide a, Wide b) {
    return wide_select(a > b, a, b);
}

static inline Wide wide_root(Wide value) {
    return (Wide){sqrtf(value[0]), sqrtf(value[1]), sqrtf(value[2]), sqrtf(value[3])};
}

#endif

static inline bool any(Mask holds) {
    return mask_bits(holds) != 0;
}

static inline int first_slot(unsigned bits) {
    return __builtin_ctz(bits | 1U << SLOTS);
}

/* Declares `slot`, which is each one where the mask holds. */
#define FOR_EACH_SLOT(slot, holds)                                                                 \
    for (int slots_left = (int)mask_bits(holds), slot;                                             \
         (slot) = first_slot((unsigned)slots_left), slots_left; slots_left &= slots_left - 1)

/* ---- Across the slots ---- */

static inline float wide_sum(Wide value) {
    return (value[0] + value[2]) + (value[1] + value[3]);
}

static inline float wide_most(Wide value) {
    Wide pairs = wide_maximum(value, (Wide){value[2], value[3], value[0], value[1]});
    return pairs[0] > pairs[1] ? pairs[0] : pairs[1];
}

/* Swaps rows and columns. */
static inline void wide_transpose(Wide rows[SLOTS]) {
    const Wide pairs[] = {{rows[0][0], rows[1][0], rows[0][1], rows[1][1]},
                          {rows[2][0], rows[3][0], rows[2][1], rows[3][1]},
                          {rows[0][2], rows[1][2], rows[0][3], rows[1][3]},
                          {rows[2][2], rows[3][2], rows[2][3], rows[3][3]}};
    rows[0] = (Wide){pairs[0][0], pairs[0][1], pairs[1][0], pairs[1][1]};
    rows[1] = (Wide){pairs[0][2], pairs[0][3], pairs[1][2], pairs[1][3]};
    rows[2] = (Wide){pairs[2][0], pairs[2][1], pairs[3][0], pairs[3][1]};
    rows[3] = (Wide){pairs[2][2], pairs[2][3], pairs[3][2], pairs[3][3]};
}

/* ---- Slot by slot ---- */

static inline Wide wide_square(Wide value) {
    return value * value;
}

static inline Wide wide_absolute(Wide value) {
    return (Wide)((Mask)value & INT32_MAX);
}

/* `value`, negated where `sign` is negative. */
static inline Wide wide_signed(Wide value, Wide sign) {
    return (Wide)((Mask)value ^ ((Mask)sign & INT32_MIN));
}

/* 0 in place of what is negative. */
static inline Wide wide_positive(Wide value) {
    return wide_maximum(value, wide(0));
}

static inline Wide wide_clamp(Wide value, float low, float high) {
    return wide_minimum(wide_maximum(value, wide(low)), wide(high));
}

/* Towards zero. The value must fit an int. */
static inline Wide wide_truncated(Wide value) {
    return __builtin_convertvector(__builtin_convertvector(value, Mask), Wide);
}

static inline Wide wide_rounded(Wide value) {
    return wide_truncated(value + wide_signed(wide(0.5F), value));
}

static inline Wide wide_mix(Wide from, Wide to, Wide share) {
    return from + (to - from) * share;
}

static inline Wide wide_smooth_step(float from, float to, Wide value) {
    Wide u = wide_clamp((value - from) * (1 / (to - from)), 0, 1);
    return u * u * (3 - 2 * u);
}

/* See soft_limit. */
static inline Wide wide_soft_limit(Wide value, Wide knee, Wide limit) {
    Wide size = wide_absolute(value);
    Wide excess = wide_positive(size - knee);
    Wide room = limit - knee;
    return wide_signed(wide_minimum(size, knee) + room * excess / (room + excess), value);
}

/* ---- Trigonometry ----
 * Minimax polynomials, within 4e-7. A quaternion needs the sine and cosine of half its angle. */

typedef struct {
    Wide sine, cosine;
} Sines;

typedef Sines HalfAngle;

/* For angles within 206 degrees of zero, given squared. The sine comes divided by the angle. */
static inline HalfAngle half_angle_of_square(Wide squared) {
    Wide fourth = squared * squared;
    return (HalfAngle){
        0.5F + squared * ((-0.0208332983F + 2.60394594e-4F * squared) +
                          (-1.54548391e-6F + 4.98638443e-9F * squared) * fourth),
        1 + squared * ((-0.124999505F + 2.60379338e-3F * squared) +
                       (-2.16137265e-5F + 8.87156359e-8F * squared) * fourth),
    };
}

static inline HalfAngle half_angle(Wide angle) {
    HalfAngle half = half_angle_of_square(angle * angle);
    return (HalfAngle){half.sine * angle, half.cosine};
}

/* Of any angle, given in turns. */
static inline Sines sines_of_turns(Wide turns) {
    HalfAngle half = half_angle(2 * (float)M_PI * (turns - wide_rounded(turns)));
    return (Sines){2 * half.sine * half.cosine, 1 - 2 * wide_square(half.sine)};
}

/* The angle of a point that has neither coordinate negative: 0 to a quarter turn. */
static inline Wide wide_slope_angle(Wide rise, Wide run) {
    const float least_divisor = 1e-18F;
    Wide t = wide_minimum(rise, run) / wide_maximum(wide_maximum(rise, run), wide(least_divisor));
    Wide squared = t * t;
    Wide fourth = squared * squared;
    Wide angle = t + t * squared *
                         ((-0.333253948F + 0.198618567F * squared) +
                          fourth * ((-0.133988034F + 0.0821678328F * squared) +
                                    fourth * (-0.0355199443F + 0.00737402645F * squared)));
    return wide_select(rise > run, (float)M_PI_2 - angle, angle);
}

static inline Wide wide_atan2(Wide y, Wide x) {
    Wide angle = wide_slope_angle(wide_absolute(y), wide_absolute(x));
    return wide_signed(wide_select(x < 0, (float)M_PI - angle, angle), y);
}
