#include "realizer/arm/postures.h"

/* Directions are left, up and out. */
typedef struct {
    Site site;
    Flank flank;
    float distance;
    Direction displace;
    float displace_metres;
    Direction extfidir, palmor;
    BendName bend;
    float elbow_raise;
} Holding;

// clang-format off
static const Holding
    akimbo =   {SITE_STOMACH, FLANK_RR, 0, {-2, -3, -3}, 0.11F, {1, -2, 2}, {1, 0, 0}, BEND_HALF_BENT, 0.05F},
    spread =   {SITE_STOMACH, FLANK_RR, 0.3F, {-3, -1, 0}, 0.15F, {-2, 0, 3}, {1, 2, 0}, BEND_STRAIGHT, 0},
    on_thigh = {SITE_BELOW_STOMACH, FLANK_R, 0.1F, {-1, 0, 0}, 0.05F, {0, -1, 4}, {0, -1, 0}, BEND_STRAIGHT, 0},

    /* The right forearm lies over the left. */
    crossed[2] = {
        {SITE_STOMACH, FLANK_NONE, 0.02F, {1, 1, 0}, 0.06F, {4, 0, -1}, {1, 0, 0}, BEND_HALF_BENT, 0},
        {SITE_STOMACH, FLANK_NONE, 0.13F, {1, 2, 0}, 0.09F, {4, 1, -2}, {1, 0, 0}, BEND_HALF_BENT, 0},
    };
// clang-format on

Gesture posture_gesture(LimbPose pose, Side side, bool is_low) {
    const Holding *const holdings[LIMB_COUNT] = {[LIMB_NEUTRAL] = is_low ? &on_thigh : NULL,
                                                 [LIMB_OPEN] = &spread,
                                                 [LIMB_CROSSED] = &crossed[side == SIDE_RIGHT],
                                                 [LIMB_AKIMBO] = &akimbo};
    const Holding *holding = holdings[pose];
    if (!holding) {
        return (Gesture){0};
    }
    return (Gesture){
        .parts = GESTURE_LOCATION | GESTURE_EXTFIDIR | GESTURE_PALMOR | GESTURE_HANDSHAPE |
                 GESTURE_ELBOW,
        .leader = side == SIDE_LEFT ? HAND_LEFT : HAND_RIGHT,
        .elbow_raise = {true, holding->elbow_raise},
        .distance = {true, holding->distance},
        .location = {{holding->site},
                     {holding->flank},
                     holding->displace,
                     holding->displace_metres},
        .extfidirs = {holding->extfidir},
        .palmors = {holding->palmor},
        .fingers = {.forms = {{HANDSHAPE_FLAT, .main_bend = holding->bend},
                              {HANDSHAPE_FINGER_2345, .main_bend = BEND_ROUND}}},
    };
}
