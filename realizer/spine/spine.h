/* The trunk and the head together: what is solved first, since the face and the arms ride on it. */
#pragma once

#include "realizer/head/head.h"
#include "realizer/trunk/footing.h"
#include "realizer/trunk/trunk.h"

typedef struct {
    Vector lean;
    HeadPose head;
} SpinePose;

/* Most of the time neither moves. So the pose that they will stop in is solved once, beforehand. */
typedef struct {
    BmlTime still_from;
    SpinePose still;
    LookAngles still_look;
    bool stands_still; /* at ease, from then on */
    const BmlRig *rig;
    Trunk trunk;
    Head head;
    Channel footing;
} Spine;

void spine_init(Spine *spine, const BmlRig *rig);

/* Frees the nods and the sways. It may go on being used. */
void spine_clear(Spine *spine);

/* Call the first after any change to the trunk or the head. Until the second, sampling is slower.
 */
static inline void spine_disturb(Spine *spine) {
    spine->still_from = BML_NEVER;
}

void spine_prepare(Spine *spine, BmlTime now);

/* How many curves a pose has to add up, beside the gaze. */
int spine_layers(const Spine *spine, BmlTime now);

SpinePose spine_solve(const Spine *spine, BmlTime time);

static inline SpinePose spine_at(const Spine *spine, BmlTime time) {
    return time >= spine->still_from ? spine->still : spine_solve(spine, time);
}

/* Where the posture and the gaze put the hips and the feet. Returns false if that is at rest. */
bool spine_leg_targets(const Spine *spine, BmlTime time, LegTargets *leg_targets);

/* Of the eyes within the head, for the `pose` at that `time`. */
LookAngles spine_look(const Spine *spine, const SpinePose *pose, BmlTime time);
