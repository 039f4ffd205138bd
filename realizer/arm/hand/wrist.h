/* The hand's rotation from the forearm, as the three angles that a wrist has. */
#pragma once

#include "realizer/motion/wide_geometry.h"

typedef struct {
    float twist;     /* of the forearm: 0 is a handshake, and positive turns the palm down */
    float flexion;   /* towards the palm */
    float deviation; /* towards the thumb */
} Wrist;

/* The hand's frame, in the frame of the untwisted forearm. */
Rotation wrist_rotation(Wrist wrist);

/* The wrist in range that comes nearest to `hand`, giving up roll before direction. */
Wrist wrist_nearest(Rotation hand);

/* ---- Four at once ---- */

typedef struct {
    Wide twist, flexion, deviation;
} WideWrist;

static inline WideWrist wide_wrist(Wrist wrist) {
    return (WideWrist){wide(wrist.twist), wide(wrist.flexion), wide(wrist.deviation)};
}

static inline Wrist wrist_in(const WideWrist *wrists, int slot) {
    return (Wrist){wrists->twist[slot], wrists->flexion[slot], wrists->deviation[slot]};
}

static inline void put_wrist(WideWrist *wrists, int slot, Wrist wrist) {
    wrists->twist[slot] = wrist.twist;
    wrists->flexion[slot] = wrist.flexion;
    wrists->deviation[slot] = wrist.deviation;
}

WideRotation wrists_rotation(WideWrist wrist);

/* The inverse of that, with the twist within half a turn of `near_twist`. It is unstable when the
 * hand points back along the forearm. */
WideWrist wrists_from_rotation(WideRotation hand, Wide near_twist);

/* Clamps to the joint's range. Continuous. */
WideWrist wrists_limited(WideWrist wrist);

/* 0 when straight, and 1 at the edge of the range. */
Wide wrists_bend_share(WideWrist wrist);
Wide wrists_twist_share(WideWrist wrist);
