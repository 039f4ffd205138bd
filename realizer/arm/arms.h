/* Both arms, and what concerns the two together: dominance, constellations, and keeping apart. */
#pragma once

#include "bml/timeline/block.h"
#include "realizer/arm/arm.h"
#include "realizer/arm/plan/ration.h"

typedef struct {
    Arm sides[2];
    Habits habits;

    /* The latest constellation. It is solved again whenever a hand changes before it has arrived.
     */
    Meeting meeting;
    BmlTime meeting_begun;
    bool meeting_is_new; /* it has not been planned for */

    BmlTime plan_due; /* even if nothing changes, or BML_NEVER */
    Ration ration;
} Arms;

void arms_init(Arms *arms, const BmlRig *rig);

/* Frees the strokes and the wiggles. They may go on being used. */
void arms_clear(Arms *arms);

/* One instant goes: arms_release, then any starts and interruptions, then arms_plan.
 * `upcoming` is the next queued block, or NULL. */
void arms_release(Arms *arms, BmlTime now, const Block *upcoming);
void arms_start(Arms *arms, const Gesture *gesture, const Schedule *schedule, const Block *block);
void arms_interrupt(Arms *arms, Interruption interruption);

/* `host_redirected` says that the head or the trunk has been given something new to do.
 * Returns whether the flights may have changed at this instant. */
bool arms_plan(Arms *arms, Host *host, BmlTime now, bool host_redirected);

BmlTime arms_next_event(const Arms *arms);
BmlTime arms_settle(const Arms *arms);

static inline Flights arms_flights(const Arms *arms, const Host *host) {
    return (Flights){
        host, {(Flight *)&arms->sides[0].flight, (Flight *)&arms->sides[1].flight}, NULL};
}
