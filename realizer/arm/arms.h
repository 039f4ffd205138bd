/* Both arms, and what concerns the two together: dominance, constellations, and keeping apart. */
#pragma once

#include "bml/timeline/block.h"
#include "realizer/arm/arm.h"
#include "realizer/arm/plan/budget.h"

typedef struct {
    Arm sides[2];
    GestureConfig gesture_config;

    /* The latest constellation. It is solved again whenever a hand changes before it has arrived.
     */
    Constellation constellation;
    BmlTime constellation_begun;
    bool constellation_is_new; /* it has not been planned for */

    BmlTime plan_due; /* even if nothing changes, or BML_NEVER */
    PlanBudget budget;
} Arms;

void arms_init(Arms *arms, const BmlRig *rig);

/* Frees the strokes and the wiggles. They may go on being used. */
void arms_clear(Arms *arms);

/* One instant goes: arms_release, then any starts and interruptions, then arms_plan.
 * `upcoming` is the next queued block, or NULL. */
void arms_release(Arms *arms, BmlTime now, const Block *upcoming);

/* Returns NULL, or a static sentence that gives the limit past which a hand ignored the gesture's
 * motion. The gesture's other parts still play. */
const char *arms_start(Arms *arms, const Gesture *gesture, const Schedule *schedule,
                       const Block *block);
void arms_interrupt(Arms *arms, Interruption interruption);

/* `spine_redirected` says that the head or the trunk has been given something new to do.
 * Returns whether the flights may have changed at this instant. */
bool arms_plan(Arms *arms, Spine *spine, BmlTime now, bool spine_redirected);

BmlTime arms_next_event(const Arms *arms);
BmlTime arms_settle(const Arms *arms);

static inline Trajectories arms_trajectories(const Arms *arms, const Spine *spine) {
    return (Trajectories){
        spine,
        {(Trajectory *)&arms->sides[0].trajectory, (Trajectory *)&arms->sides[1].trajectory},
        NULL};
}
