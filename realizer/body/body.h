/* All the moving parts of a character. body.c handles the timeline's events, and layers.c samples.
 * Time only moves forward: each `now` is at least the last. */
#pragma once

#include "realizer/arm/arms.h"
#include "realizer/arm/sampling.h"
#include "realizer/body/life.h"
#include "realizer/body/parts.h"
#include "realizer/body/secondary.h"
#include "realizer/face/expression.h"
#include "realizer/face/eyes.h"
#include "realizer/speech/mouth.h"

/* The targets that a body can look and point at, and the listener that gets its voice. Both belong
 * to the character. */
typedef struct {
    const TargetTable *targets;
    Listener *listener;
} Environment;

typedef struct {
    const BmlRig *rig;
    Environment environment;
    Life life;
    Expression expression;
    Blinks blinks;
    Mouth mouth;
    bool spine_changed; /* at this instant, in any way */
    bool redirected;    /* by a new motion of the head or the trunk that the arms must allow for */
    Spine spine;
    ArmCache arm_cache;
    Arms arms;
    Secondary secondary;
    void *warnings; /* a tsearch tree of those that the running blocks have been given */
} Body;

void body_init(Body *body, const BmlRig *rig, Environment environment, BmlOptions options);
void body_clear(Body *body);

/* The calls for one instant are body_enter; then any starts, interruptions, ends and moves of
 * targets; then body_commit. `upcoming` is the next queued block, or NULL. */
void body_enter(Body *body, BmlTime now, const Block *upcoming);

/* Adds a warning to `report` if the behaviour, or a part of it, cannot be played. Returns false
 * if none of it is played. A behaviour of low priority has no `block` and no `report`. */
bool body_start(Body *body, const Behaviour *behaviour, const Schedule *schedule,
                const Block *block, Report *report);

void body_interrupt(Body *body, Interruption interruption, BodyParts parts);

/* The parts that a shift has given a pose to keep. */
BodyParts body_shifted_parts(const Body *body);

void body_end_block(Body *body, uint64_t block);
void body_follow(Body *body, const PlacedTarget *target, BmlTime now);
void body_commit(Body *body, BmlTime now);

/* After any number of instants, this frees finished motions and fills the caches of still poses. It
 * saves memory and time, and changes no pose. Returns when it is worth calling again, or BML_NEVER.
 */
BmlTime body_pause(Body *body, BmlTime now);

/* The settings that last from one behaviour to the next. */
typedef struct {
    State state;
    float life; /* 0 to 1 */
    Side dominant;
} BodyStatus;

BodyStatus body_status(const Body *body);

/* Whether it sits or crouches, or is on its way to. Its thighs are then under its hands. */
bool body_is_low(const Body *body);

/* The next instant that the body itself needs, or BML_NEVER. */
BmlTime body_next_event(const Body *body);

/* When every behaviour that has started is over, or BML_NEVER if that is not yet known. */
BmlTime body_settles(const Body *body);

/* Fills in the pose at `time`, and returns the hips' offset from rest, in metres. `face` is the
 * rig's, or any other map for which the weights, the jaw and the eyes are wanted. */
Vector body_sample(const Body *body, const FaceMap *face, BmlTime time, BmlPose *exported);

/* The same offset alone, for far less work. */
Vector body_hips_offset(const Body *body, BmlTime time);
