/* Four floats, one in each lane, that one SSE2 or NEON instruction works on. The operators are the
 * compiler's, and take a plain float on either side. Every operation is exactly rounded, so a
 * lane's result depends neither on the other lanes nor on the processor. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { SIMD_LANES = 4 };

typedef float SimdFloat __attribute__((vector_size(SIMD_LANES * sizeof(float))));

/* The result of a comparison: -1 in the lanes where it is true, and 0 in the others. */
typedef int32_t SimdMask __attribute__((vector_size(sizeof(SimdFloat))));

/* Loads `member` from each of the SIMD_LANES structs that the array `each` points at. */
#define SIMD_GATHER(each, member)                                                                  \
    ((SimdFloat){(each)[0]->member, (each)[1]->member, (each)[2]->member, (each)[3]->member})

static inline SimdFloat simd_splat(float value) {
    return (SimdFloat){value, value, value, value};
}

static inline SimdFloat simd_load(const float values[SIMD_LANES]) {
    SimdFloat loaded;
    memcpy(&loaded, values, sizeof loaded);
    return loaded;
}

static inline void simd_store(float values[SIMD_LANES], SimdFloat stored) {
    memcpy(values, &stored, sizeof stored);
}

/* `value` in the lanes where `mask` is true, and 0 in the others. */
static inline SimdFloat simd_where(SimdMask mask, SimdFloat value) {
    return (SimdFloat)(mask & (SimdMask)value);
}

static inline SimdFloat simd_select(SimdMask mask, SimdFloat then, SimdFloat otherwise) {
    return (SimdFloat)((mask & (SimdMask)then) | (~mask & (SimdMask)otherwise));
}

#ifdef __SSE2__

/* Bit n is set if the mask is true in lane n. */
static inline unsigned mask_bits(SimdMask mask) {
    return (unsigned)_mm_movemask_ps((SimdFloat)mask);
}

static inline SimdFloat simd_minimum(SimdFloat a, SimdFloat b) {
    return _mm_min_ps(a, b); // NOLINT(portability-simd-intrinsics)
}

static inline SimdFloat simd_maximum(SimdFloat a, SimdFloat b) {
    return _mm_max_ps(a, b); // NOLINT(portability-simd-intrinsics)
}

static inline SimdFloat simd_sqrt(SimdFloat value) {
    return _mm_sqrt_ps(value);
}

#else

static inline unsigned mask_bits(SimdMask mask) {
    SimdMask bits = mask & (SimdMask){1, 2, 4, 8};
    return (unsigned)(bits[0] + bits[1] + bits[2] + bits[3]);
}

static inline SimdFloat simd_minimum(SimdFloat a, SimdFloat b) {
    return simd_select(a < b, a, b);
}

static inline SimdFloat simd_maximum(SimdFloat a, SimdFloat b) {
    return simd_select(a > b, a, b);
}

static inline SimdFloat simd_sqrt(SimdFloat value) {
    return (SimdFloat){sqrtf(value[0]), sqrtf(value[1]), sqrtf(value[2]), sqrtf(value[3])};
}

#endif

static inline bool simd_any(SimdMask mask) {
    return mask_bits(mask) != 0;
}

static inline int first_lane(unsigned bits) {
    return __builtin_ctz(bits | 1U << SIMD_LANES);
}

/* Declares `lane`, and loops over the lanes in which the mask is true. */
#define FOR_EACH_LANE(lane, mask)                                                                  \
    for (int lanes_left = (int)mask_bits(mask), lane;                                              \
         (lane) = first_lane((unsigned)lanes_left), lanes_left; lanes_left &= lanes_left - 1)

/* ---- Across the lanes ---- */

static inline float simd_sum(SimdFloat value) {
    return (value[0] + value[2]) + (value[1] + value[3]);
}

static inline float simd_max_lane(SimdFloat value) {
    SimdFloat pairs = simd_maximum(value, (SimdFloat){value[2], value[3], value[0], value[1]});
    return pairs[0] > pairs[1] ? pairs[0] : pairs[1];
}

/* Swaps rows and columns. */
static inline void simd_transpose(SimdFloat rows[SIMD_LANES]) {
    const SimdFloat pairs[] = {{rows[0][0], rows[1][0], rows[0][1], rows[1][1]},
                               {rows[2][0], rows[3][0], rows[2][1], rows[3][1]},
                               {rows[0][2], rows[1][2], rows[0][3], rows[1][3]},
                               {rows[2][2], rows[3][2], rows[2][3], rows[3][3]}};
    rows[0] = (SimdFloat){pairs[0][0], pairs[0][1], pairs[1][0], pairs[1][1]};
    rows[1] = (SimdFloat){pairs[0][2], pairs[0][3], pairs[1][2], pairs[1][3]};
    rows[2] = (SimdFloat){pairs[2][0], pairs[2][1], pairs[3][0], pairs[3][1]};
    rows[3] = (SimdFloat){pairs[2][2], pairs[2][3], pairs[3][2], pairs[3][3]};
}

/* ---- Lane by lane ---- */

static inline SimdFloat simd_square(SimdFloat value) {
    return value * value;
}

static inline SimdFloat simd_abs(SimdFloat value) {
    return (SimdFloat)((SimdMask)value & INT32_MAX);
}

/* `value`, negated where `sign` is negative. */
static inline SimdFloat simd_flip_sign(SimdFloat value, SimdFloat sign) {
    return (SimdFloat)((SimdMask)value ^ ((SimdMask)sign & INT32_MIN));
}

static inline SimdFloat simd_positive(SimdFloat value) {
    return simd_maximum(value, simd_splat(0));
}

static inline SimdFloat simd_clamp(SimdFloat value, float low, float high) {
    return simd_minimum(simd_maximum(value, simd_splat(low)), simd_splat(high));
}

/* Towards zero. The value must fit an int. */
static inline SimdFloat simd_truncated(SimdFloat value) {
    return __builtin_convertvector(__builtin_convertvector(value, SimdMask), SimdFloat);
}

static inline SimdFloat simd_rounded(SimdFloat value) {
    return simd_truncated(value + simd_flip_sign(simd_splat(0.5F), value));
}

static inline SimdFloat simd_mix(SimdFloat from, SimdFloat to, SimdFloat fraction) {
    return from + (to - from) * fraction;
}

static inline SimdFloat simd_smooth_step(float from, float to, SimdFloat value) {
    SimdFloat u = simd_clamp((value - from) * (1 / (to - from)), 0, 1);
    return u * u * (3 - 2 * u);
}

/* See soft_limit. */
static inline SimdFloat simd_soft_limit(SimdFloat value, SimdFloat knee, SimdFloat limit) {
    SimdFloat size = simd_abs(value);
    SimdFloat excess = simd_positive(size - knee);
    SimdFloat room = limit - knee;
    return simd_flip_sign(simd_minimum(size, knee) + room * excess / (room + excess), value);
}

/* ---- Trigonometry: minimax polynomials, within 4e-7 ---- */

typedef struct {
    SimdFloat sine, cosine;
} Sines;

/* The sine and cosine of half an angle, which a quaternion is made of. */
typedef Sines HalfAngle;

/* Takes the square of an angle, in radians, that is within 206 degrees of zero. The result's sine
 * is divided by the angle. */
static inline HalfAngle half_angle_of_square(SimdFloat squared) {
    SimdFloat fourth = squared * squared;
    return (HalfAngle){
        0.5F + squared * ((-0.0208332983F + 2.60394594e-4F * squared) +
                          (-1.54548391e-6F + 4.98638443e-9F * squared) * fourth),
        1 + squared * ((-0.124999505F + 2.60379338e-3F * squared) +
                       (-2.16137265e-5F + 8.87156359e-8F * squared) * fourth),
    };
}

static inline HalfAngle half_angle(SimdFloat angle) {
    HalfAngle half = half_angle_of_square(angle * angle);
    return (HalfAngle){half.sine * angle, half.cosine};
}

/* Takes any angle, in whole turns of 2 pi. */
static inline Sines sines_of_turns(SimdFloat turns) {
    HalfAngle half = half_angle(2 * (float)M_PI * (turns - simd_rounded(turns)));
    return (Sines){2 * half.sine * half.cosine, 1 - 2 * simd_square(half.sine)};
}

/* atan2 for arguments that are not negative: 0 to pi / 2. */
static inline SimdFloat simd_atan2_positive(SimdFloat rise, SimdFloat run) {
    const float least_divisor = 1e-18F;
    SimdFloat t =
        simd_minimum(rise, run) / simd_maximum(simd_maximum(rise, run), simd_splat(least_divisor));
    SimdFloat squared = t * t;
    SimdFloat fourth = squared * squared;
    SimdFloat angle = t + t * squared *
                              ((-0.333253948F + 0.198618567F * squared) +
                               fourth * ((-0.133988034F + 0.0821678328F * squared) +
                                         fourth * (-0.0355199443F + 0.00737402645F * squared)));
    return simd_select(rise > run, (float)M_PI_2 - angle, angle);
}

static inline SimdFloat simd_atan2(SimdFloat y, SimdFloat x) {
    SimdFloat angle = simd_atan2_positive(simd_abs(y), simd_abs(x));
    return simd_flip_sign(simd_select(x < 0, (float)M_PI - angle, angle), y);
}
