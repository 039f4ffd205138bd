/* An arm's motion as functions of time. Sampling it makes no choices.
 *
 * The wrist travels through space, in a near-straight line. The elbow and the wrist's angles travel
 * through joint space, where no route can flip or leave the joints' range. As they arrive, the
 * hand locks on to its orientation in the body's space, and holds that while the wrist moves on.
 */
#pragma once

#include "realizer/arm/hand/hull.h"
#include "realizer/arm/trajectory/lifts.h"
#include "realizer/arm/trajectory/stroke.h"
#include "realizer/arm/trajectory/wiggle.h"
#include "realizer/motion/track.h"

/* Each running stroke is paid for on every frame. Real signs have a handful. */
enum { MOST_STROKES = 64 };

/* Those before TRACK_CLEARANCE bring the arm to somewhere that needs a stance of its own. */
typedef enum {
    TRACK_PLACE,                                /* a Placing */
    TRACK_CONSTELLATION,                        /* the offset that brings the hand to the other */
    TRACK_LIFTS,                                /* one for each Lift */
    TRACK_CLEARANCE = TRACK_LIFTS + LIFT_COUNT, /* the offset that keeps it out of the other */
    TRACK_SLACK, /* what is left of the pull of a tether that was let go */
    TRACK_ARM_ANGLES,
    TRACK_FINGERS,
    TRACK_COUNT,
} TrackName;

/* A point that rides on the head by some share. `on_head` is its place there, times that share. */
typedef union {
    struct {
        Vector point, on_head;
        float head_share;
    };
    float components[7];
} Placing;

typedef union {
    struct {
        float swivel;
        Wrist wrist;
        float lock;
    };
    float components[5];
} ArmAngles;

typedef struct {
    Track all[TRACK_COUNT];
    Rotation hand; /* the frame that the lock holds */
} Tracks;

/* keepUpdatingContact: from `engaged` on, the wrist gives way so that `own` stays where it is. */
typedef struct {
    enum { ATTACHMENT_NONE, ATTACHMENT_TO_PLACE, ATTACHMENT_TO_HAND } kind;
    BmlTime begun; /* strokes from then on move the contact */
    Span engaged;
    Contact own[2];
    Placing place;    /* to a place: the point. To the other hand: the offset from it */
    Contact other[2]; /* on the other arm */
    float share;      /* of the gap, which this hand closes */
} Attachment;

/* All in arm space. */
typedef struct {
    const Limb *limb;
    ARRAY(Stroke) strokes;
    Wiggles wiggles;
    Attachment attachment;
    Tracks tracks;

    /* Fingers are still for most of the time, so these are kept for the pose that they head for. */
    Aabb sweep; /* round the hull all the way there */
    Hull hull;
    Rotation finger_joints[ARM_JOINT_COUNT - ARM_DIGITS];
} Trajectory;

void trajectory_init(Trajectory *trajectory, const Limb *limb, Vector wrist, ArmAngles arm_angles,
                     Rotation hand, const FingerPose *fingers);

/* Frees the strokes and the wiggles. It may go on being used. */
void trajectory_clear(Trajectory *trajectory);

void trajectory_move_place(Trajectory *trajectory, Span span, Placing wrist);
void trajectory_move_fingers(Trajectory *trajectory, Span span, const FingerPose *fingers);

/* Makes everything but the wiggles follow the same path from `now` on, `factor`
 * times slower. */
void trajectory_slow(Trajectory *trajectory, BmlTime now, double factor);

Vector placing_point(Placing placing, Transform head);
Vector trajectory_offset(const Trajectory *trajectory, TrackName name, BmlTime time);
Lifts trajectory_lifts(const Trajectory *trajectory, BmlTime time);
ArmAngles trajectory_arm_angles(const Trajectory *trajectory, BmlTime time);

/* These three leave out fingerplay. The hull is either the flight's own, or `spare`. */
FingerPose trajectory_fingers(const Trajectory *trajectory, BmlTime time);
const Hull *trajectory_hull(const Trajectory *trajectory, BmlTime time, Hull *spare);

/* Round the hull, perhaps loosely, and far cheaper. */
static inline Aabb trajectory_hand_aabb(const Trajectory *trajectory, BmlTime time) {
    return track_has_arrived(&trajectory->tracks.all[TRACK_FINGERS], time) ? trajectory->hull.aabb
                                                                           : trajectory->sweep;
}

/* Sets the rotations of the digits' joints, as fingers_rotations does. */
void trajectory_finger_joints(const Trajectory *trajectory, BmlTime time, Rotation *joints);

/* The sum of the strokes that began at `since` or later. */
Vector trajectory_strokes(const Trajectory *trajectory, BmlTime since, BmlTime time);

/* Where the wrist is sent at `time`, before its berth, its tether and the body have their say. */
Vector trajectory_wrist(const Trajectory *trajectory, Transform head, BmlTime time);

/* When the arm next arrives somewhere after `now`, or BML_NEVER. */
BmlTime trajectory_next_arrival(const Trajectory *trajectory, BmlTime now);

/* The last arrival of any track or stroke. */
BmlTime trajectory_last_arrival(const Trajectory *trajectory);

/* From then on, nothing in it changes with time. */
BmlTime trajectory_still_from(const Trajectory *trajectory);

/* How many curves a pose has to add up, beside the tracks. */
int trajectory_layers(const Trajectory *trajectory, BmlTime now);

/* Asks for the memory that posing will read. Among many characters it has left the cache since the
 * last frame, and fetching it all at once hides most of the wait. */
void trajectory_prefetch(const Trajectory *trajectory);
