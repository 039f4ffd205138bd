/* The parts of the body that behaviours compete for. */
#pragma once

#include "bml/model/behaviour.h"

enum {
    USES_LEFT_ARM = 1 << 0,
    USES_RIGHT_ARM = 1 << 1,
    USES_TRUNK = 1 << 2,
    USES_HEAD = 1 << 3,
    USES_GAZE = 1 << 4,
    USES_LEXEMES = 1 << 5,
    USES_EMOTION = 1 << 6,

    USES_ARMS = USES_LEFT_ARM | USES_RIGHT_ARM,
    USES_FACE = USES_LEXEMES | USES_EMOTION,
    USES_ALL = 2 * USES_EMOTION - 1,
};

typedef unsigned BodyParts; /* USES_ bits */

static inline BodyParts uses_arm(Side side) {
    return side == SIDE_LEFT ? USES_LEFT_ARM : USES_RIGHT_ARM;
}

static inline BodyParts uses_hand(Hand hand, Side dominant) {
    return (hand_includes(hand, dominant, SIDE_LEFT) ? USES_LEFT_ARM : 0U) |
           (hand_includes(hand, dominant, SIDE_RIGHT) ? USES_RIGHT_ARM : 0U);
}
