/* Up to four arms part of the way through being solved, one in each slot. They may be the two arms
 * at one instant, or one arm at several. Slots to spare repeat the first. */
#pragma once

#include "realizer/arm/ik/collider.h"
#include "realizer/arm/ik/skin.h"
#include "realizer/arm/trajectory/trajectory.h"

/* In arm space. */
typedef struct {
    Reaches reach;
    SimdWrist wrist;
    SimdRotation hand;
} Poses;

/* What is asked of an arm at one instant. */
typedef struct {
    Vector target;
    ArmAngles arm_angles;
    Rotation hand; /* the frame that the stance's lock holds */
    Lifts lifts;
} Aim;

typedef struct {
    Collider collider;
    Aim aim;
    const Trajectory *trajectory;
    BmlTime time;
    const FingerPose *fingers; /* in place of the flight's, or NULL */
} Subject;

typedef struct {
    int count;
    Subject subjects[SIMD_LANES];

    Reachers arms;
    SimdVector target;
    SimdFloat swivel;
    Poses poses;

    /* Its reach, the body, a tether or a failing lock has had a say, so the arm may turn far more
     * sharply than its flight does. */
    SimdMask is_hindered;
    int work; /* beyond that of a free arm, in the units of plan/ration.c */
} IkBatch;

/* Fills in the rest from the subjects, with their wrists out of the body. */
void batch_begin(IkBatch *batch);

/* Moves the wrists. Each hand keeps its orientation, locked or not. So all that follows the
 * beginning depends on its angles alone, and a move that starts from those angles is continuous. */
void batch_nudge(IkBatch *batch, const SimdVector *offset);

/* Moves the hands out of the body. */
void batch_collide(IkBatch *batch);

/* The move that takes the subject's hand out of the body, if its frame is `hand`. */
Vector subject_push(const Subject *subject, Transform hand);

ArmPose batch_pose(const IkBatch *batch, int lane);

static inline Transform poses_hand(const Poses *poses, int lane) {
    return (Transform){rotation_in(&poses->hand, lane), vector_in(&poses->reach.wrist, lane)};
}
