/* An arm's motion as functions of time. Sampling it makes no choices.
 *
 * The wrist travels through space, in a near-straight line. The elbow and the wrist's angles travel
 * through joint space, where no route can flip or leave the joints' range. As they arrive, the
 * hand locks on to its orientation in the body's space, and holds that while the wrist moves on.
 */
#pragma once

#include "realizer/arm/flight/lifts.h"
#include "realizer/arm/flight/stroke.h"
#include "realizer/arm/flight/wiggle.h"
#include "realizer/arm/hand/hull.h"
#include "realizer/motion/track.h"

/* Each running stroke is paid for on every frame. Real signs have a handful. */
enum { MOST_STROKES = 64 };

/* Those before TRACK_BERTH bring the arm to somewhere that needs a stance of its own. */
typedef enum {
    TRACK_PLACE,                            /* a Placing */
    TRACK_MEETING,                          /* the offset that brings the hand to the other */
    TRACK_LIFTS,                            /* one for each Lift */
    TRACK_BERTH = TRACK_LIFTS + LIFT_COUNT, /* the offset that keeps it out of the other */
    TRACK_SLACK, /* what is left of the pull of a tether that was let go */
    TRACK_STANCE,
    TRACK_FINGERS,
    TRACK_COUNT,
} TrackName;

/* A point that rides on the head by some share. `on_head` is its place there, times that share. */
typedef union {
    struct {
        Vector point, on_head;
        float head_share;
    };
    float lanes[7];
} Placing;

typedef union {
    struct {
        float swivel;
        Wrist wrist;
        float lock;
    };
    float lanes[5];
} Stance;

typedef struct {
    Track all[TRACK_COUNT];
    Rotation hand; /* the frame that the lock holds */
} Tracks;

/* keepUpdatingContact: from `engaged` on, the wrist gives way so that `own` stays where it is. */
typedef struct {
    enum { TETHER_NONE, TETHER_TO_PLACE, TETHER_TO_HAND } kind;
    BmlTime begun; /* strokes from then on move the contact */
    Span engaged;
    Contact own[2];
    Placing place;    /* to a place: the point. To the other hand: the offset from it */
    Contact other[2]; /* on the other arm */
    float share;      /* of the gap, which this hand closes */
} Tether;

/* All in arm space. */
typedef struct {
    const Limb *limb;
    ARRAY(Stroke) strokes;
    Wiggles wiggles;
    Tether tether;
    Tracks tracks;

    /* Fingers are still for most of the time, so these are kept for the pose that they head for. */
    Extent sweep; /* round the hull all the way there */
    Hull hull;
    Rotation finger_joints[ARM_JOINT_COUNT - ARM_DIGITS];
} Flight;

void flight_init(Flight *flight, const Limb *limb, Vector wrist, Stance stance, Rotation hand,
                 const FingerPose *fingers);

/* Frees the strokes and the wiggles. It may go on being used. */
void flight_clear(Flight *flight);

void flight_move_place(Flight *flight, Span span, Placing wrist);
void flight_move_fingers(Flight *flight, Span span, const FingerPose *fingers);

/* Makes everything but the wiggles follow the same path from `now` on, `factor`
 * times slower. */
void flight_slow(Flight *flight, BmlTime now, double factor);

Vector placing_point(Placing placing, Carriage head);
Vector flight_offset(const Flight *flight, TrackName name, BmlTime time);
Lifts flight_lifts(const Flight *flight, BmlTime time);
Stance flight_stance(const Flight *flight, BmlTime time);

/* These three leave out fingerplay. The hull is either the flight's own, or `spare`. */
FingerPose flight_fingers(const Flight *flight, BmlTime time);
const Hull *flight_hull(const Flight *flight, BmlTime time, Hull *spare);

/* Round the hull, perhaps loosely, and far cheaper. */
static inline Extent flight_hand_extent(const Flight *flight, BmlTime time) {
    return track_has_arrived(&flight->tracks.all[TRACK_FINGERS], time) ? flight->hull.extent
                                                                       : flight->sweep;
}

/* Sets the rotations of the digits' joints, as fingers_rotations does. */
void flight_finger_joints(const Flight *flight, BmlTime time, Rotation *joints);

/* The sum of the strokes that began at `since` or later. */
Vector flight_strokes(const Flight *flight, BmlTime since, BmlTime time);

/* Where the wrist is sent at `time`, before its berth, its tether and the body have their say. */
Vector flight_wrist(const Flight *flight, Carriage head, BmlTime time);

/* When the arm next arrives somewhere after `now`, or BML_NEVER. */
BmlTime flight_next_arrival(const Flight *flight, BmlTime now);

/* The last arrival of any track or stroke. */
BmlTime flight_last_arrival(const Flight *flight);

/* From then on, nothing in it changes with time. */
BmlTime flight_still_from(const Flight *flight);

/* How many curves a pose has to add up, beside the tracks. */
int flight_layers(const Flight *flight, BmlTime now);

/* Asks for the memory that posing will read. Among many characters it has left the cache since the
 * last frame, and fetching it all at once hides most of the wait. */
void flight_prefetch(const Flight *flight);
