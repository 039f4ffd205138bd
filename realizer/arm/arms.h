/* Both arms, and what concerns the two together: dominance, constellations, and keeping apart. */
#pragma once

#include "bml/timeline.h"
#include "realizer/arm/arm.h"

typedef struct {
    Arm sides[2];
    Habits habits;

    /* The latest constellation. It is solved again whenever a hand changes before it has arrived.
     */
    Meeting meeting;
    BmlTime meeting_begun;
    bool meeting_is_new; /* it has not been planned for */

    BmlTime plan_due;      /* even if nothing changes, or BML_NEVER */
    BmlTime charged_until; /* for the plans so far */
} Arms;

void arms_init(Arms *arms, const BmlRig *rig);
void arms_clear(Arms *arms);

/* One instant goes: arms_release, then any starts and interruptions, then arms_plan.
 * `upcoming` is the next queued block, or NULL. */
void arms_release(Arms *arms, BmlTime now, const Block *upcoming);
void arms_start(Arms *arms, const Gesture *gesture, const Schedule *schedule, const Block *block);
void arms_interrupt(Arms *arms, Interruption interruption);

/* `host_redirected` says that the head or the trunk has been given something new to do. */
void arms_plan(Arms *arms, Host host, BmlTime now, bool host_redirected);

BmlTime arms_next_event(const Arms *arms);
BmlTime arms_settle(const Arms *arms);

/* Sets the normalized local rotations of every joint from the shoulders to the fingertips. */
void arms_sample(const Arms *arms, Host host, const Instant *instant, Rotation joints[JOINT_COUNT]);
