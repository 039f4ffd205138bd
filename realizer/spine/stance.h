/* Standing, sitting and crouching: what a posture does to the trunk, the hips and the feet, and the
 * legs' IK, which keeps the feet on the ground while the hips move. */
#pragma once

#include "bml/model/behaviour.h"
#include "realizer/motion/channel.h"
#include "realizer/pose/pose.h"

enum { STANCE_COMPONENTS = 7 };

/* Blend weights: all 0 when standing at rest, and 1 in full. Arrays are the left leg, then the
 * right. A Channel animates them. */
typedef union {
    struct {
        float sitting, crouching;
        float lean; /* 1 forward, -1 backward */
        float open[2], crossed[2];
    };
    float components[STANCE_COMPONENTS];
} Stance;

void stance_init(Channel *channel);

/* Whatever the posture leaves out keeps the channel's rest value. */
void stance_start(Channel *channel, const BodyPosture *posture, const Schedule *schedule);

static inline Stance stance_at(const Channel *channel, BmlTime time) {
    Stance stance;
    track_sample(&channel->track, time, STANCE_COMPONENTS, stance.components);
    return stance;
}

/* The stance at the end of the present move. */
static inline Stance stance_target(const Channel *channel) {
    return stance_at(channel, span_end(channel->track.span));
}

bool stance_is_rest(const Stance *stance);

/* Radians that the trunk bends forward. */
float stance_pitch(const Stance *stance);

/* Sets every member of `legs` but the pelvis, with the feet flat on the ground. Returns the hips'
 * offset from rest, in metres. */
Vector stance_solve(const Stance *stance, const BmlRig *rig, LegTargets *legs);

/* From the hip to the ankle, in metres. */
static inline float legs_length(const BmlRig *rig) {
    const Vector *leg = &rig->anatomy.joints[JOINT_LEFT_LEG];
    return fabsf(leg[LEG_UPPER].y - leg[LEG_FOOT].y);
}

/* Turns the hips by `pose->legs.pelvis`, and the spine back by as much. Then sets the thighs, the
 * shins and the feet so that each foot lies flat at its target, or as near as the leg reaches. */
void legs_solve(const BmlRig *rig, Pose *pose);
