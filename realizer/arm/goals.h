/* What a gesture asks of one arm, in that arm's space: dominance, symmetry and the language's
 * letters and names end here. */
#pragma once

#include "bml/language/gesture.h"
#include "realizer/arm/trajectory/trajectory.h"
#include "realizer/rig/rig.h"

typedef struct {
    bool given; /* if not, the hand is free to go where its orientation is easy */
    Placing placing;
    Vector outward;
    float nearness; /* 1 on the skin, and 0 well clear of it */

    /* The part of the hand that goes to the point, or midway between two. The wrist if none. */
    Contact contacts[2];
    bool keeps_updating;
    bool is_casual; /* a posture's, where no contact is meant */
    int target;     /* the number of the one that it points at, or 0 */
} Place;

/* Unit vectors, or zero for whatever comes naturally. */
typedef struct {
    Vector pointing; /* extfidir */
    Vector roll;     /* palmor: where the palm would face with the fingers pointing out */
} Facing;

static inline bool facing_is_asked(Facing facing) {
    return is_nonzero(facing.pointing) || is_nonzero(facing.roll);
}

/* The hand's frame for a `pointing` and a `roll`, neither of them zero. */
Rotation facing_frame(Facing facing);

/* A hand constellation. */
typedef struct {
    Side source_side;
    bool is_mutual; /* the other hand comes halfway */
    Contact sources[2], destinations[2];
    Vector apart; /* from the destination to the source, in the source's space */
    bool keeps_updating;
} Constellation;

/* What `config` sets. */
typedef struct {
    Side dominant;
    float bend_range;
} GestureConfig;

/* The arm that reads a gesture. */
typedef struct {
    const BmlRig *rig;
    Side side;
    bool is_dominant;
} Performer;

/* The arm on `side` reads a mirrored gesture as the other arm would, since arm space is mirrored.
 */
Performer goal_performer(const BmlRig *rig, Side side, Side dominant, const Gesture *gesture);

Place goal_place(Performer performer, const Gesture *gesture);
Facing goal_facing(Performer performer, const Gesture *gesture);
Fingers goal_fingers(Performer performer, const Gesture *gesture);
Constellation goal_constellation(const BmlRig *rig, GestureConfig gesture_config,
                                 const Gesture *gesture);

/* For a directed or circular motion that is asked to take `duration`. */
Course goal_course(Performer performer, const Gesture *gesture, BmlTime duration);

/* For a wrist motion or fingerplay. */
Wave goal_wave(Performer performer, const Gesture *gesture);
