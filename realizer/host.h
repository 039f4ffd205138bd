/* The trunk and the head together: what is solved first, since the face and the arms ride on it. */
#pragma once

#include "realizer/head/head.h"
#include "realizer/trunk/footing.h"
#include "realizer/trunk/trunk.h"

typedef struct {
    Vector lean;
    HeadPose head;
} HostPose;

/* Most of the time neither moves. So the pose that they will stop in is solved once, beforehand. */
typedef struct {
    BmlTime still_from;
    HostPose still;
    Bearing still_look;
    bool stands_still; /* at ease, from then on */
    const BmlRig *rig;
    Trunk trunk;
    Head head;
    Channel footing;
} Host;

void host_init(Host *host, const BmlRig *rig);

/* Frees the nods and the sways. It may go on being used. */
void host_clear(Host *host);

/* Call the first after any change to the trunk or the head. Until the second, sampling is slower.
 */
static inline void host_disturb(Host *host) {
    host->still_from = BML_NEVER;
}

void host_prepare(Host *host, BmlTime now);

/* How many curves a pose has to add up, beside the gaze. */
int host_layers(const Host *host, BmlTime now);

HostPose host_solve(const Host *host, BmlTime time);

static inline HostPose host_at(const Host *host, BmlTime time) {
    return time >= host->still_from ? host->still : host_solve(host, time);
}

/* Where the posture and the gaze put the hips and the feet. Returns false if that is at rest. */
bool host_straddle(const Host *host, BmlTime time, Straddle *straddle);

/* Of the eyes within the head, for the `pose` at that `time`. */
Bearing host_look(const Host *host, const HostPose *pose, BmlTime time);
