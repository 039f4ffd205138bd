/* What the gesture suites share. They measure by forward kinematics, in metres and degrees. */
#pragma once

#include "realizer/rig/rig.h"
#include "tests/unit/support/suite.h"

#define HELD "'type':'gesture','attackPeak':0.5,'relax':5,'end':6"
#define IN_FRONT HELD ",'locationBodyArm':'CHEST','side':'R','distance':0.4"
#define STROKE "'type':'gesture','motion':'DIRECTED','start':1,'attackPeak':2,'relax':3,'end':4"

#define LATER(start, peak)                                                                         \
    "'type':'gesture','start':" #start ",'attackPeak':" #peak ",'relax':5,'end':6"

#define EXPECT_POINT(point, expected, metres)                                                      \
    EXPECT_BETWEEN(metres_between(point, expected), 0, metres)

static const char *const fingers[] = {"Thumb", "Index", "Middle", "Ring", "Little"};

static inline Vector wrist(void) {
    return position("rightHand");
}

static inline Vector chin(void) {
    return carry("head", player_rig()->anatomy.sites[SITE_CHIN][SITE_SIDE_NONE].point);
}

/* Plays one behaviour on a fresh character, up to its hold. */
#define POSE(...) (player_reset(), send(__VA_ARGS__), go(0.9))

static inline float curl_of(int finger) {
    Vector line =
        subtract(fingertip("right", fingers[finger]), position("right%sProximal", fingers[finger]));
    return degrees_between(line, hand_direction("right"));
}
