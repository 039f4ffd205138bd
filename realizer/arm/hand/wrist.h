/* The hand's rotation from the forearm, as the wrist's three anatomical angles, in radians. */
#pragma once

#include "base/math/simd_geometry.h"

typedef struct {
    float twist;     /* of the forearm: 0 is a handshake, and positive turns the palm down */
    float flexion;   /* towards the palm */
    float deviation; /* towards the thumb */
} Wrist;

/* The hand's frame, in the frame of the untwisted forearm. */
Rotation wrist_rotation(Wrist wrist);

/* The angles within range that come nearest to `hand`. Direction is kept in preference to roll. */
Wrist wrist_nearest(Rotation hand);

/* ---- Four wrists at once, one in each SIMD lane ---- */

typedef struct {
    SimdFloat twist, flexion, deviation;
} SimdWrist;

static inline Wrist wrist_in(const SimdWrist *wrists, int lane) {
    return (Wrist){wrists->twist[lane], wrists->flexion[lane], wrists->deviation[lane]};
}

static inline void put_wrist(SimdWrist *wrists, int lane, Wrist wrist) {
    wrists->twist[lane] = wrist.twist;
    wrists->flexion[lane] = wrist.flexion;
    wrists->deviation[lane] = wrist.deviation;
}

SimdRotation wrists_rotation(SimdWrist wrist);

/* The inverse of wrists_rotation, with the twist within half a turn of `near_twist`. It is unstable
 * when the hand points back along the forearm. */
SimdWrist wrists_from_rotation(SimdRotation hand, SimdFloat near_twist);

/* Clamps to the joint's range. Continuous. */
SimdWrist wrists_limited(SimdWrist wrist);

/* 0 when straight, and 1 at the edge of the range. */
SimdFloat wrists_bend_share(SimdWrist wrist);
SimdFloat wrists_twist_share(SimdWrist wrist);
