/* What a gesture asks of one arm, in that arm's space: dominance, symmetry and the language's
 * letters and names end here. */
#pragma once

#include "bml/language/gesture.h"
#include "realizer/rig/rig.h"

typedef struct {
    bool given; /* if not, the hand is free to go where its orientation is easy */
    Vector point;
    Vector outward;
    float nearness; /* 1 on the skin, and 0 well clear of it */

    /* The part of the hand that goes to the point, or midway between two. The wrist if none. */
    Contact contacts[2];

    /* How far the point rides on the head, and the place on the head times that share. */
    float head_share;
    Vector head_point;
} Place;

/* Unit vectors, or zero for whatever comes naturally. */
typedef struct {
    Vector pointing; /* extfidir */
    Vector roll;     /* palmor: where the palm would face with the fingers pointing out */
} Facing;

/* A directed motion: metres in all, and to the side at its middle. */
typedef struct {
    Vector travel, bulge;
} Course;

/* The arm that reads a gesture. */
typedef struct {
    const BmlRig *rig;
    Side side;
    bool is_dominant;
} Performer;

Place goal_place(Performer performer, const Gesture *gesture);
Facing goal_facing(Performer performer, const Gesture *gesture);
Course goal_course(Performer performer, const Gesture *gesture);

/* The hand's frame for a `pointing` and a `roll`, neither of them zero. */
Rotation facing_frame(Facing facing);
