/* Converts a gesture to goals for one arm, in arm space (see rig/limb.h). Dominance, symmetry and
 * the language's letters and names are all resolved here. */
#pragma once

#include "bml/language/gesture.h"
#include "realizer/arm/ik/trajectory.h"
#include "realizer/rig/rig.h"

/* Where the hand should be. */
typedef struct {
    bool given; /* if not, the hand may go wherever its orientation is comfortable */
    AnchoredPoint anchored;
    Vector outward; /* the unit normal of the skin there */
    float nearness; /* 1 on the skin, and 0 well clear of it */

    /* The part of the hand that goes to the point, or midway between two. The wrist if none. */
    Contact contacts[2];
    bool keeps_updating;
    bool is_loose;   /* it comes from a named gesture, so the rest of the body follows it */
    bool is_neutral; /* it is where a posture lets the hand rest, such as on the thigh */
    bool is_posture; /* it comes from a posture, so no exact contact is meant */
    int target;      /* the number of the target that the hand points at, or 0 */
    float size;      /* of a loose one: its gesture's `amount` */
} Place;

/* Whether a written-out gesture, a sign or a pointing asked for it. */
static inline bool place_is_exact(const Place *place) {
    return place->given && !place->is_loose && !place->is_posture;
}

/* Each is a unit vector, or zero to leave the choice to the planner. */
typedef struct {
    Vector direction; /* extfidir: from the wrist to the knuckles */
    Vector roll;      /* palmor: where the palm would face with the fingers pointing out */
} Orientation;

/* Solving a handshape is expensive, so it is put off until a plan needs the result. */
typedef struct {
    bool is_unsolved; /* the goal's `fingers` are out of date */
    float bend_range;
    HandshapeSpec fingers;
} PendingHandshape;

/* Everything that behaviours currently ask of an arm. */
typedef struct {
    Place place;
    Orientation orientation;
    FingerPose fingers;
    Vector constellation; /* metres from the place to where the hand meets the other */
    JointOffsets joint_offsets;
    PendingHandshape pending;
} ArmGoal;

/* A hand constellation: a point on the source hand goes to a point on the other arm. */
typedef struct {
    Side source_side;
    bool is_mutual; /* the other hand comes halfway */
    Contact sources[2], destinations[2];
    Vector apart; /* metres from the destination to the source, in the source arm's space */
    bool keeps_updating;
    BmlTime begun;
} Constellation;

/* What `config` sets. */
typedef struct {
    Side dominant;
    float bend_range;
} GestureConfig;

/* A gesture, as one arm plays it. */
typedef struct {
    const Gesture *gesture;
    const BmlRig *rig;
    const Limb *limb;
    Side side;
    bool is_dominant;
    Symmetry symmetry; /* none for the dominant arm */
} ArmGesture;

static inline bool orientation_is_given(Orientation orientation) {
    return is_nonzero(orientation.direction) || is_nonzero(orientation.roll);
}

static inline bool goal_is_hanging(const ArmGoal *goal) {
    return !goal->place.given && !orientation_is_given(goal->orientation);
}

/* The hand's frame in arm space. Neither the direction nor the roll may be zero. */
Rotation orientation_frame(Orientation orientation);

/* A mirrored gesture gets the other arm's side: arm space is mirrored, so that mirrors it. */
ArmGesture arm_gesture(const BmlRig *rig, Side side, Side dominant, const Gesture *gesture);

/* A gesture's `pointed_at` decides both of these. The arm points as near as it can to a point that
 * is behind it or far across the body. */
Place goal_place(ArmGesture asked);
Orientation goal_orientation(ArmGesture asked);

PendingHandshape goal_handshape(ArmGesture asked, float bend_range);
Constellation goal_constellation(const BmlRig *rig, Side dominant, const Gesture *gesture);

/* For a directed or circular motion that is asked to take `duration`. */
StrokePath goal_stroke_path(ArmGesture asked, BmlTime duration);

/* For a wrist motion or fingerplay. */
Waveform goal_waveform(ArmGesture asked);
