/* Up to four arms part of the way through being solved, one in each slot. They may be the two arms
 * at one instant, or one arm at several. Slots to spare repeat the first. */
#pragma once

#include "realizer/arm/flight/flight.h"
#include "realizer/arm/pose/mount.h"
#include "realizer/arm/pose/skin.h"

/* In arm space. */
typedef struct {
    Reaches reach;
    WideWrist wrist;
    WideRotation hand;
} Poses;

/* What is asked of an arm at one instant. */
typedef struct {
    Vector target;
    Stance stance;
    Rotation hand; /* the frame that the stance's lock holds */
    Lifts lifts;
} Aim;

typedef struct {
    Mount mount;
    Aim aim;
    const Flight *flight;
    BmlTime time;
    const FingerPose *fingers; /* in place of the flight's, or NULL */
} Subject;

typedef struct {
    int count;
    Subject subjects[SLOTS];

    Reachers arms;
    WideVector target;
    Wide swivel;
    Poses poses;

    /* Its reach, the body, a tether or a failing lock has had a say, so the arm may turn far more
     * sharply than its flight does. */
    Mask is_hindered;
    int work; /* beyond that of a free arm, in the units of plan/ration.c */
} Draft;

/* Fills in the rest from the subjects, with their wrists out of the body. */
void draft_begin(Draft *draft);

/* Moves the wrists. Each hand keeps its orientation, locked or not. So all that follows the
 * beginning depends on its angles alone, and a move that starts from those angles is continuous. */
void draft_nudge(Draft *draft, const WideVector *offset);

/* Moves the hands out of the body. */
void draft_collide(Draft *draft);

/* The move that takes the subject's hand out of the body, if its frame is `hand`. */
Vector subject_push(const Subject *subject, Carriage hand);

ArmPose draft_pose(const Draft *draft, int slot);

static inline Carriage poses_hand(const Poses *poses, int slot) {
    return (Carriage){rotation_in(&poses->hand, slot), vector_in(&poses->reach.wrist, slot)};
}
