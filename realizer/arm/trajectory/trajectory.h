/* An arm's planned motion, as pure functions of time. All is in arm space, metres and radians.
 *
 * The wrist is interpolated in space, along a nearly straight line. The elbow's swivel and the
 * wrist's angles are interpolated in joint space, where no path can flip or leave the joints'
 * range. As they arrive, the hand locks on to its orientation in arm space, and keeps that while
 * the wrist moves on.
 */
#pragma once

#include "realizer/arm/hand/spheres.h"
#include "realizer/arm/trajectory/motions.h"
#include "realizer/motion/track.h"

/* elbowRaise, shoulderRaise and shoulderHunch, which are added to the angles that IK finds. */
typedef enum { OFFSET_ELBOW, OFFSET_SHRUG, OFFSET_HUNCH, OFFSET_COUNT } JointOffset;

typedef struct {
    float angles[OFFSET_COUNT];
} JointOffsets;

/* Each arrival of a track before TRACK_CLEARANCE gets a key pose of its own. */
typedef enum {
    TRACK_PLACE,         /* an AnchoredPoint */
    TRACK_CONSTELLATION, /* the offset that brings the hand to the other */
    TRACK_JOINT_OFFSETS, /* one for each JointOffset */
    TRACK_CLEARANCE =
        TRACK_JOINT_OFFSETS + OFFSET_COUNT, /* the offset that keeps it out of the other */
    TRACK_DETACH,                           /* the fading offset of an attachment that has ended */
    TRACK_ARM_ANGLES,
    TRACK_FINGERS,
    TRACK_COUNT,
} TrackName;

/* A point that follows the head's motion with a weight from 0 to 1, like a skinned vertex. */
typedef union {
    struct {
        Vector point;
        Vector on_head; /* the point on the head, times `head_share` */
        float head_share;
    };
    float components[7];
} AnchoredPoint;

/* What is still free once the wrist's position is fixed. */
typedef union {
    struct {
        float swivel; /* of the elbow; see chain_solve */
        Wrist wrist;
        float lock; /* the weight, 0 to 1, of the hand's locked orientation against `wrist` */
    };
    float components[5];
} ArmAngles;

typedef struct {
    Track all[TRACK_COUNT];
    Rotation hand; /* the orientation that the hand locks on to */
} Tracks;

/* keepUpdatingContact: a constraint that moves the wrist so that `own` stays in contact. */
typedef struct {
    enum { ATTACHMENT_NONE, ATTACHMENT_TO_PLACE, ATTACHMENT_TO_HAND } kind;
    BmlTime begun; /* strokes that begin from then on move the contact */
    Span engaged;  /* over which its weight rises to `share` */
    Contact own[2];
    AnchoredPoint place; /* to a place: the point. To the other hand: the offset from `other` */
    Contact other[2];    /* on the other arm */
    float share;         /* of the gap, which this hand closes */
} Attachment;

/* The last resort against a joint that turns too fast: over `span`, the output fades from these
 * local rotations, shoulder to hand, to the solver's. See plan/speed.h. */
typedef struct {
    Span span;
    Rotation from[ARM_DIGITS];
} CrossFade;

typedef struct {
    const Limb *limb;
    ARRAY(Stroke) strokes;
    Oscillations oscillations;
    CrossFade cross_fade;
    Attachment attachment;
    Tracks tracks;

    /* Fingers are still for most of the time, so these are cached for their target pose. */
    Aabb sweep; /* bounds the hand throughout the fingers' move */
    HandSpheres hand_spheres;
    Rotation finger_joints[ARM_JOINT_COUNT - ARM_DIGITS];
} Trajectory;

void trajectory_init(Trajectory *trajectory, const Limb *limb, Vector wrist, ArmAngles arm_angles,
                     Rotation hand, const FingerPose *fingers);

/* Frees the strokes and the oscillations. The trajectory stays usable. */
void trajectory_clear(Trajectory *trajectory);

void trajectory_move_place(Trajectory *trajectory, Span span, AnchoredPoint wrist);
void trajectory_move_fingers(Trajectory *trajectory, Span span, const FingerPose *fingers);

/* Makes the tracks, strokes and attachment follow the same path `factor` times slower from `now`.
 */
void trajectory_slow(Trajectory *trajectory, BmlTime now, double factor);

/* Where the point is when the head has moved by `head` from the T-pose. */
Vector anchored_position(AnchoredPoint anchored, Transform head);

/* The value of a track that holds an offset. */
Vector trajectory_offset(const Trajectory *trajectory, TrackName name, BmlTime time);
JointOffsets trajectory_joint_offsets(const Trajectory *trajectory, BmlTime time);
ArmAngles trajectory_arm_angles(const Trajectory *trajectory, BmlTime time);

/* These two leave out fingerplay. The second returns the cached spheres, or fills in `spare`. */
FingerPose trajectory_fingers(const Trajectory *trajectory, BmlTime time);
const HandSpheres *trajectory_hand_spheres(const Trajectory *trajectory, BmlTime time,
                                           HandSpheres *spare);

/* Bounds those spheres in the hand's frame, perhaps loosely, at far less cost. */
static inline Aabb trajectory_hand_aabb(const Trajectory *trajectory, BmlTime time) {
    return track_has_arrived(&trajectory->tracks.all[TRACK_FINGERS], time)
               ? trajectory->hand_spheres.aabb
               : trajectory->sweep;
}

/* Sets the rotations of the digits' joints, as fingers_rotations does. */
void trajectory_finger_joints(const Trajectory *trajectory, BmlTime time, Rotation *joints);

/* The sum of the strokes that began at `since` or later. */
Vector trajectory_strokes(const Trajectory *trajectory, BmlTime since, BmlTime time);

/* The wrist's target, before clearance, attachment and collision are applied. */
Vector trajectory_wrist(const Trajectory *trajectory, Transform head, BmlTime time);

/* The first time after `now` at which the arm needs a key pose, or BML_NEVER. */
BmlTime trajectory_next_arrival(const Trajectory *trajectory, BmlTime now);

/* The last arrival of any track, stroke or cross-fade. */
BmlTime trajectory_last_arrival(const Trajectory *trajectory);

/* The time from which nothing in the trajectory changes. */
BmlTime trajectory_still_from(const Trajectory *trajectory);

/* How many additive curves a solve has to evaluate from `now`, as a measure of its cost. */
int trajectory_curve_count(const Trajectory *trajectory, BmlTime now);

/* Prefetches what a solve will read. With many characters it has left the cache since the last
 * frame, and fetching it all at once hides most of the wait. */
void trajectory_prefetch(const Trajectory *trajectory);
