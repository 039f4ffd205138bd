/* Every moving part of a character, behind the handful of calls that the timeline's events need.
 * Time only moves forward: each `now` is at least the last. */
#pragma once

#include "realizer/arm/arms.h"
#include "realizer/arm/sampling.h"
#include "realizer/face/blink.h"
#include "realizer/face/expression.h"
#include "realizer/life/life.h"
#include "realizer/speech/mouth.h"

/* What it looks and points at, and who hears it. */
typedef struct {
    const TargetTable *targets;
    Listener *listener;
} Surroundings;

typedef struct {
    const BmlRig *rig;
    Surroundings surroundings;
    Life life;
    Expression expression;
    Blinks blinks;
    Mouth mouth;
    bool redirected;  /* the head or the trunk, at this instant */
    bool interrupted; /* anything, at this instant */
    Spine spine;
    StillArms still_arms;
    Arms arms;
} Body;

void body_init(Body *body, const BmlRig *rig, Surroundings surroundings, BmlOptions options);
void body_clear(Body *body);

/* One instant goes: body_enter, then any starts, interruptions, ends and moves of targets, then
 * body_commit. `upcoming` is the next queued block, or NULL. */
void body_enter(Body *body, BmlTime now, const Block *upcoming);
void body_start(Body *body, const Behaviour *behaviour, const Schedule *schedule,
                const Block *block, Report *report);
void body_interrupt(Body *body, Interruption interruption);
void body_end_block(Body *body, uint64_t block);
void body_follow(Body *body, const PlacedTarget *target, BmlTime now);
void body_commit(Body *body, BmlTime now);

/* After any number of instants, this frees what is over and readies what is still. It saves memory
 * and time, and changes no pose. Returns when it is worth calling again, or BML_NEVER. */
BmlTime body_pause(Body *body, BmlTime now);

/* What lasts from one behaviour to the next, at the present instant. */
typedef struct {
    State state;
    float life; /* 0 to 1 */
    Side dominant;
} BodyStatus;

BodyStatus body_status(const Body *body);

/* The next instant that the body itself needs, or BML_NEVER. */
BmlTime body_next_event(const Body *body);

/* When all that it was asked to do is over, or BML_NEVER if that is not yet known. */
BmlTime body_settles(const Body *body);

/* `face` is the rig's, or any other that the weights, the jaw and the eyes are wanted for. */
void body_sample(const Body *body, const FaceMap *face, BmlTime time, BmlPose *pose);

/* From their place at rest. */
Vector body_hips_offset(const Body *body, BmlTime time);
