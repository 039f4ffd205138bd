/* What each stream of random_unit is for. Add new ones at the end: the numbers are hashed, so a
 * change of order changes every character's motion. */
#pragma once

#include "base/math/random.h"

typedef enum {
    RANDOM_BLINK_MOMENT,
    RANDOM_BLINK_AT_REST,
    RANDOM_PICK,
    RANDOM_WEIGHT,
    RANDOM_SWAY,
    RANDOM_BREATH,
    RANDOM_SACCADE,
    RANDOM_GLANCE,
    RANDOM_DRIFT,
    RANDOM_BUSTLE,
    RANDOM_NOD,
    RANDOM_BEAT,
    RANDOM_TRUNK_SWAY,
    RANDOM_HOLD_DRIFT,
    RANDOM_HABITS,
    RANDOM_LIKING,
    RANDOM_PLAN,
    RANDOM_HEARING,
} RandomStream;
