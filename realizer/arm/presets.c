#include "realizer/arm/presets.h"

Gesture pointing_gesture(Hand hand, Vector point, int target) {
    Position position = {true, {point.x, point.y, point.z}};
    Hand right_or_either = position_is_leftward((Position){true, {-point.x, point.y, point.z}})
                               ? HAND_RIGHT
                               : HAND_DOMINANT;
    Hand nearer = position_is_leftward(position) ? HAND_LEFT : right_or_either;
    return (Gesture){
        .parts = GESTURE_LOCATION | GESTURE_EXTFIDIR | GESTURE_PALMOR | GESTURE_HANDSHAPE,
        .hand = hand ? hand : nearer,
        .pointed_at = position,
        .pointed_target = target,
        .fingers.forms[0].shape = HANDSHAPE_FINGER_2,
    };
}

Vector pointing_far_point(const BmlRig *rig, DirectionWord direction) {
    const float metres = 3;
    const Vector turned = {{1.4F, 0.9F, 1}}; /* about 55 degrees aside, or 40 up */
    Direction way = word_directions[direction];
    Vector shoulders = VECTOR(0, rig->limbs[0].shoulder.y, 0);
    return add_scaled(
        shoulders, VECTOR(turned.x * (float)way.left, turned.y * (float)way.up, turned.z), metres);
}

/* Written for the right arm. Directions are {left, up, out}. */
typedef struct {
    Site site;
    SiteSide site_side;
    float distance;
    Direction displace;
    float displace_metres;
    Direction extfidir, palmor;
    BendName bend;
    float elbow_raise;
} ArmPreset;

// clang-format off
static const ArmPreset
    akimbo =   {SITE_STOMACH, SITE_SIDE_RR, 0, {-2, -3, -3}, 0.11F, {1, -2, 2}, {1, 0, 0}, BEND_HALF_BENT, 0.05F},
    spread =   {SITE_STOMACH, SITE_SIDE_RR, 0.3F, {-3, -1, 0}, 0.15F, {-2, 0, 3}, {1, 2, 0}, BEND_STRAIGHT, 0},
    on_thigh = {SITE_BELOW_STOMACH, SITE_SIDE_R, 0.1F, {-3, 2, 0}, 0.06F, {0, 1, 20}, {0, -1, 0}, BEND_STRAIGHT, 0},

    /* The right forearm lies over the left. */
    crossed[2] = {
        {SITE_STOMACH, SITE_SIDE_NONE, 0.02F, {1, 1, 0}, 0.06F, {4, 0, -1}, {1, 0, 0}, BEND_HALF_BENT, 0},
        {SITE_STOMACH, SITE_SIDE_NONE, 0.13F, {1, 2, 0}, 0.09F, {4, 1, -2}, {1, 0, 0}, BEND_HALF_BENT, 0},
    };
// clang-format on

Gesture posture_gesture(LimbPose pose, Side side, bool is_low) {
    const ArmPreset *const presets[LIMB_COUNT] = {[LIMB_NEUTRAL] = is_low ? &on_thigh : NULL,
                                                  [LIMB_OPEN] = &spread,
                                                  [LIMB_CROSSED] = &crossed[side == SIDE_RIGHT],
                                                  [LIMB_AKIMBO] = &akimbo};
    const ArmPreset *preset = presets[pose];
    if (!preset) {
        return (Gesture){0};
    }
    return (Gesture){
        .parts = GESTURE_LOCATION | GESTURE_EXTFIDIR | GESTURE_PALMOR | GESTURE_HANDSHAPE |
                 GESTURE_ELBOW,
        .main_hand = side == SIDE_LEFT ? HAND_LEFT : HAND_RIGHT,
        .elbow_raise = {true, preset->elbow_raise},
        .distance = {true, preset->distance},
        .location = {{preset->site},
                     {preset->site_side},
                     preset->displace,
                     preset->displace_metres},
        .extfidirs = {preset->extfidir},
        .palmors = {preset->palmor},
        .fingers = {.forms = {{HANDSHAPE_FLAT, .main_bend = preset->bend},
                              {HANDSHAPE_FINGER_2345, .main_bend = BEND_ROUND}}},
    };
}
