/* The hand's rotation from the forearm, as the three angles that a wrist has. */
#pragma once

#include "realizer/motion/geometry.h"

typedef struct {
    float twist;     /* of the forearm: 0 is a handshake, and positive turns the palm down */
    float flexion;   /* towards the palm */
    float deviation; /* towards the thumb */
} Wrist;

/* The hand's frame, in the frame of the untwisted forearm. */
Rotation wrist_rotation(Wrist wrist);

/* The inverse of wrist_rotation, with the twist within half a turn of `near_twist`. It is
 * unstable when the hand points back along the forearm. */
Wrist wrist_from_rotation(Rotation hand, float near_twist);

/* Clamps to the joint's range. Continuous. */
Wrist wrist_limited(Wrist wrist);

/* The wrist in range that comes nearest to `hand`, giving up roll before direction. */
Wrist wrist_nearest(Rotation hand);

/* 0 when straight, and 1 at the edge of the range. */
float wrist_bend_share(Wrist wrist);
float wrist_twist_share(Wrist wrist);
