/* Secondary motion: what the rest of the body adds to a named gesture. The trunk, the shoulders and
 * the hips lead the hand, the wrist and the fingers lag behind it, and a hold drifts. Shifts of
 * weight and breaths that a behaviour asks for are played here too.
 *
 * It is added to the solved pose, and turns the body as a whole from the waist up. So it costs the
 * arms' planner nothing, and a hand that touches the chest or the head stays there. */
#pragma once

#include "realizer/arm/arms.h"
#include "realizer/pose/pose.h"

/* How one move of the wrist bends the hand: back while it travels, and on past it as it stops. */
typedef struct {
    Span span;
    Vector bend; /* a rotation vector in arm space, for the hand in the T-pose */
    float curl;  /* of the fingers, in radians */
} HandLag;

enum { KEPT_LAGS = 4 };

typedef struct {
    Vector destination; /* of the wrist's last move, in arm space */
    uint64_t seed;      /* of its drift */
    BmlTime origin;     /* when that began */
    bool was_posed;     /* a posture had it before this move */
    HandLag lags[KEPT_LAGS];
} FollowedArm;

/* A `bodyMovement` that is a shift of weight or a breath. */
typedef struct {
    float left, breath;
    Fade fade;
} WeightOrBreath;

typedef struct {
    BmlTime settles; /* from when it adds nothing; BML_NEVER while it follows a hand */
    uint64_t seed;   /* for the next drift */
    ARRAY(WeightOrBreath) movements;
    Track lead;
    FollowedArm arms[2];
} Secondary;

void secondary_init(Secondary *secondary, uint64_t seed);

/* Frees the movements. It stays usable. */
void secondary_clear(Secondary *secondary);

/* Starts a gesture's SHIFT_LEFT, SHIFT_RIGHT or INHALE. Returns NULL, or a static warning if it is
 * ignored because too many are playing. */
const char *secondary_start(Secondary *secondary, const Arms *arms, const Gesture *gesture,
                            const Schedule *schedule);

void secondary_interrupt(Secondary *secondary, Interruption interruption);

/* Call it whenever the arms have been planned. */
void secondary_follow(Secondary *secondary, const Arms *arms, BmlTime now);

static inline void secondary_prefetch(const Secondary *secondary) {
    memory_prefetch(secondary, offsetof(Secondary, lead.terms[3]));
    memory_prefetch(secondary->arms, sizeof secondary->arms);
    ARRAY_PREFETCH(secondary->movements);
}

/* The first moves the hips and the pelvis. The second moves everything above them, and the look. */
void secondary_move_hips(const Secondary *secondary, const BmlRig *rig, BmlTime time, Pose *pose);
void secondary_apply(const Secondary *secondary, BmlTime time, Pose *pose);
