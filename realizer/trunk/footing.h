/* How the body stands or sits: what a posture does below the shoulders. */
#pragma once

#include "bml/model/behaviour.h"
#include "realizer/motion/channel.h"
#include "realizer/trunk/legs.h"

/* Each is 0 in one who stands at ease, and 1 when it is in full. */
typedef enum {
    FOOTING_SITS,
    FOOTING_CROUCHES,
    FOOTING_LEANS, /* forward; backward is negative */
    FOOTING_LEFT_OPEN,
    FOOTING_RIGHT_OPEN,
    FOOTING_LEFT_CROSSED,
    FOOTING_RIGHT_CROSSED,
    FOOTING_COMPONENT_COUNT,
} FootingComponent;

typedef struct {
    float components[FOOTING_COMPONENT_COUNT];
} Footing;

void footing_init(Channel *channel);

/* What the posture does not say stays as it is at rest. */
void footing_start(Channel *channel, const BodyPosture *posture, const Schedule *schedule);

Footing footing_at(const Channel *channel, BmlTime time);

/* Where it is heading. */
Footing footing_ahead(const Channel *channel);

bool footing_is_at_ease(const Footing *footing);

/* Radians that the trunk bends forward. */
float footing_bow(const Footing *footing);

/* Where it puts the hips and the feet, which stay flat on the ground. */
LegTargets footing_leg_targets(const BmlRig *rig, const Footing *footing);
