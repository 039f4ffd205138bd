#include "realizer/arm/pointing.h"

#include "base/math/curves.h"

static const float furthest_out = DEGREES(89), furthest_across = DEGREES(55),
                   steepest = DEGREES(75);

/* In arm lengths. The elbow stays a little bent, and the hand below the line of sight. */
static const float longest_reach = 0.86F, shortest_reach = 0.4F, hand_room = 0.45F, sag = 0.14F;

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

Vector pointing_far_point(const BmlRig *rig, Target direction) {
    const float metres = 3;
    const Vector turned = {{1.4F, 0.9F, 1}}; /* about 55 degrees aside, or 40 up */
    Direction way = target_directions[direction];
    Vector shoulders = VECTOR(0, rig->limbs[0].shoulder.y, 0);
    return add_scaled(
        shoulders, VECTOR(turned.x * (float)way.left, turned.y * (float)way.up, turned.z), metres);
}

/* In arm space, moved round the shoulder to where the arm can follow. */
static Vector reachable_point(Performer performer, const Gesture *gesture) {
    const Limb *limb = &performer.rig->limbs[side_index(performer.side)];
    const float *metres = gesture->pointed_at.metres;
    Vector away = subtract(in_arm_space(VECTOR(metres[0], metres[1], metres[2]), performer.side),
                           limb->shoulder);
    float out = clamp(atan2f(away.x, away.z), -furthest_across, furthest_out);
    float up = clamp(atan2f(away.y, hypotf(away.x, away.z)), -steepest, steepest);
    float distance = maximum(magnitude(away), (shortest_reach + hand_room) * limb->length);
    return add_scaled(limb->shoulder, VECTOR(sinf(out) * cosf(up), sinf(up), cosf(out) * cosf(up)),
                      distance);
}

static Vector wrist_for(const Limb *limb, Vector point) {
    Vector away = subtract(point, limb->shoulder);
    float reach = minimum(longest_reach * limb->length, magnitude(away) - hand_room * limb->length);
    Vector below = across(scale(Y_AXIS, -sag * limb->length), unit(away));
    return add(add_scaled(limb->shoulder, unit(away), reach), below);
}

Place pointing_place(Performer performer, const Gesture *gesture) {
    const Limb *limb = &performer.rig->limbs[side_index(performer.side)];
    return (Place){true, .placing.point = wrist_for(limb, reachable_point(performer, gesture)),
                   .outward = Z_AXIS, .target = gesture->pointed_target};
}

/* It is the finger that points, and that lies beside the line from the wrist to the knuckles. */
Facing pointing_facing(Performer performer, const Gesture *gesture) {
    const Limb *limb = &performer.rig->limbs[side_index(performer.side)];
    Vector point = reachable_point(performer, gesture);
    Vector wrist = wrist_for(limb, point);
    Facing facing = {unit(subtract(point, wrist)), unit(VECTOR(-0.6F, -1, 0))};
    Vector knuckle = add(wrist, rotate(facing_frame(facing), limb->digits[INDEX_FINGER].base));
    facing.pointing = unit(subtract(point, knuckle));
    facing.pointing.z = maximum(facing.pointing.z, 0);
    return facing;
}
