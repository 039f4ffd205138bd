/* An arm's planned motion, as pure functions of time. All is in arm space, metres and radians.
 *
 * The wrist is interpolated in space, along a nearly straight line. The elbow's swivel and the
 * wrist's angles are interpolated in joint space, where no path can flip or leave the joints'
 * range. As they arrive, the hand locks on to its orientation in arm space, and keeps that while
 * the wrist moves on.
 */
#pragma once

#include "realizer/arm/hand/fingers.h"
#include "realizer/arm/hand/wrist.h"
#include "realizer/motion/fade.h"
#include "realizer/motion/track.h"

/* For each hand at once, since each costs time on every frame. Real signs have a handful. */
enum { MAX_STROKES = 64, MAX_OSCILLATIONS = 16 };

/* ---- Strokes (DIRECTED or CIRCULAR) offset the wrist along a path, and add up ---- */

/* A path from the origin, in metres of arm space: the sum of a line, a bulge, an arc and a zigzag.
 */
typedef struct {
    Vector travel;
    Vector bulge;             /* at the middle */
    Vector zero, quarter;     /* from the arc's centre to where its angle is 0, and 90 degrees */
    float first_angle, sweep; /* radians */
    Vector zigzag;            /* to a crest */
    float zigzag_cycles;
} StrokePath;

/* The behaviour that owns a stroke or a part of an arm's goal. */
typedef struct {
    Ownership ownership;
    bool ends_block; /* its release is part of the hand's last return to rest in the block */
    bool is_posture; /* another posture may take it over */
} Owner;

/* A stroke goes out, stays, and is faded away by a release, a new location or an interruption. A
 * fade that has begun cannot be retimed smoothly, so each cause has its own span. */
typedef enum {
    STROKE_OUT,
    STROKE_RELAXED,
    STROKE_CANCELLED,
    STROKE_STOPPED,
    STROKE_SPAN_COUNT
} StrokeSpan;

typedef struct {
    StrokePath path;
    BmlTime begun; /* unlike the spans, this does not change when the stroke is slowed */
    Span spans[STROKE_SPAN_COUNT];
    Owner owner;
    BmlTime deadline; /* the latest time until which its release waits for it to finish */
} Stroke;

#define FOR_EACH_SPAN(span, stroke)                                                                \
    for (__typeof__((stroke)->spans[0]) *(span) = (stroke)->spans;                                 \
         (span) < (stroke)->spans + STROKE_SPAN_COUNT; (span)++)

/* How long a path takes if it is asked to take `duration`. A stroke that chains to the next is
 * still slowing down when that one starts, so that the hand does not stop between them. */
BmlTime stroke_duration(const StrokePath *path, BmlTime duration, bool chains_to_next);

/* When the stroke has faded away, or BML_NEVER if no fade has begun. */
static inline BmlTime stroke_end(const Stroke *stroke) {
    BmlTime time = BML_NEVER;
    for (StrokeSpan fade = STROKE_RELAXED; fade < STROKE_SPAN_COUNT; fade++) {
        time = earlier(time, span_end(stroke->spans[fade]));
    }
    return time;
}

/* ---- Oscillations (WRIST or FINGERPLAY) swing joints, and cross-fade with their kind ---- */

typedef struct {
    bool is_fingerplay;
    float hertz;
    Wrist wrist; /* radians each way; twist and deviation lag flexion by a quarter cycle */
    float fingers[FINGER_COUNT]; /* radians from straightest to most bent */
} Waveform;

typedef struct {
    Waveform wave;
    Fade fade;
} Oscillation;

typedef ARRAY(Oscillation) Oscillations;

enum { OSCILLATION_QUARTERS = 4 };

/* A waveform that is too fast for the joints keeps its frequency and loses amplitude. Returns
 * false, and starts nothing, if MAX_OSCILLATIONS are playing or fading out. */
bool oscillations_start(Oscillations *oscillations, Waveform wave, const Schedule *schedule);
void oscillations_interrupt(Oscillations *oscillations, Interruption interruption);

/* What all of an arm's oscillations are doing at one instant. */
typedef struct {
    float strength;    /* the sum of their weights, each from 0 to 1 */
    float wrist_speed; /* the most that they may add to the wrist, in radians a second */
    bool plays_fingers;
} OscillationSummary;

OscillationSummary oscillations_at(const Oscillations *oscillations, BmlTime time);

/* Adds the oscillations at `time`. A `quarter` from 0 to 3, in place of NONE, puts each at that
 * point of its cycle instead. */
Wrist oscillations_turn_wrist(const Oscillations *oscillations, BmlTime time, int quarter,
                              Wrist wrist);

/* ---- The whole trajectory ---- */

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
        float swivel; /* of the elbow; see chains_solve */
        Wrist wrist;
        float lock; /* the weight, 0 to 1, of the hand's locked orientation against `wrist` */
    };
    float components[5];
} ArmAngles;

/* All that decides an arm's joints, short of collision: the target of IK, or a key pose. */
typedef struct {
    Vector position; /* of the wrist */
    ArmAngles arm_angles;
    Rotation hand; /* the orientation that the hand locks on to */
    JointOffsets joint_offsets;
} IkTarget;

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
 * local rotations, shoulder to hand, to the solver's. See plan/speed.c. */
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

void trajectory_init(Trajectory *trajectory, const Limb *limb, IkTarget at,
                     const FingerPose *fingers);
void trajectory_move_place(Trajectory *trajectory, Span span, AnchoredPoint wrist);
void trajectory_move_fingers(Trajectory *trajectory, Span span, const FingerPose *fingers);

/* Makes the tracks, strokes and attachment follow the same path `factor` times slower from `now`.
 */
void trajectory_slow(Trajectory *trajectory, BmlTime now, double factor);

/* Where the point is when the head has moved by `head` from the T-pose. */
Vector anchored_position(AnchoredPoint anchored, Transform head);

/* The value of a track that holds an offset. */
Vector trajectory_offset(const Trajectory *trajectory, TrackName name, BmlTime time);

/* These two leave out fingerplay. The second returns the cached spheres, or fills in `spare`. */
FingerPose trajectory_fingers(const Trajectory *trajectory, BmlTime time);
const HandSpheres *trajectory_hand_spheres(const Trajectory *trajectory, BmlTime time,
                                           HandSpheres *spare);

/* With fingerplay. `quarter` is as for oscillations_turn_wrist. */
FingerPose trajectory_played_fingers(const Trajectory *trajectory, BmlTime time, int quarter);

/* Bounds the hand's spheres in its frame, perhaps loosely, at far less cost. */
static inline Aabb trajectory_hand_aabb(const Trajectory *trajectory, BmlTime time) {
    return track_has_arrived(&trajectory->tracks.all[TRACK_FINGERS], time)
               ? trajectory->hand_spheres.aabb
               : trajectory->sweep;
}

/* Sets the rotations of the digits' joints, as fingers_rotations does. */
void trajectory_finger_joints(const Trajectory *trajectory, BmlTime time, Rotation *joints);

/* The sum of the strokes that began at `since` or later. */
Vector trajectory_strokes(const Trajectory *trajectory, BmlTime since, BmlTime time);

/* The target before clearance, attachment and collision are applied. */
IkTarget trajectory_target(const Trajectory *trajectory, Transform head, BmlTime time);

/* The first time after `now` at which the arm needs a key pose, or BML_NEVER. */
BmlTime trajectory_next_arrival(const Trajectory *trajectory, BmlTime now);

/* The last arrival of any track, stroke or cross-fade. */
BmlTime trajectory_last_arrival(const Trajectory *trajectory);

/* The same, counting the oscillations too. */
BmlTime trajectory_settles(const Trajectory *trajectory);

/* The time from which nothing in the trajectory changes. */
static inline BmlTime trajectory_still_from(const Trajectory *trajectory) {
    return later(trajectory_settles(trajectory), span_end(trajectory->attachment.engaged));
}

/* How many additive curves a solve has to evaluate from `now`, as a measure of its cost. */
int trajectory_curve_count(const Trajectory *trajectory, BmlTime now);

/* Prefetches what a solve will read. With many characters it has left the cache since the last
 * frame, and fetching it all at once hides most of the wait. */
void trajectory_prefetch(const Trajectory *trajectory);
