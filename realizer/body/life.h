/* Idle motion: breathing, weight shifts, glances and small movements of the head and the brows, in
 * a style that depends on the character's State. It is a function of the seed and the time, added
 * to the solved pose. So it has no events, and costs nothing while no frames are sampled.
 *
 * Each LifePart is suppressed while a behaviour uses that part of the body. The weight shift never
 * is: it moves the upper body without turning it, so contacts and gaze angles stay as they are. */
#pragma once

#include "bml/language/vocabulary.h"
#include "realizer/pose/pose.h"

typedef enum {
    LIFE_EYES,
    LIFE_GLANCES, /* other than those of STATE_THINKING */
    LIFE_HEAD,
    LIFE_FACE,
    LIFE_TRUNK, /* its breathing and its lean */
    LIFE_NODS,  /* of a listener who has no voice to go by */
    LIFE_COUNT,
} LifePart;

typedef struct {
    BmlTime since, until;
    float gain; /* of the part at `since`, 0 to 1 */
} Suppression;

enum { KEPT_BEATS = 2 };

typedef struct {
    uint64_t seed;
    float former_amount, amount;
    BmlTime amount_changed;
    Suppression suppressions[LIFE_COUNT];

    State chosen;    /* by the client; it takes effect at life_update */
    State attention; /* to a voice that is heard, or STATE_NONE. It outranks `chosen` */
    State state;     /* one of those, or STATE_SPEAKING while a voice plays */
    float former_shares[STATE_COUNT]; /* each state's weight in the crossfade at `state_changed` */
    BmlTime state_changed;
    BmlTime beats[KEPT_BEATS]; /* the starts of stressed words, the latest first */
} Life;

/* `amount` scales all of the motion, from 0 to 1. */
void life_init(Life *life, uint64_t seed, float amount);

/* Eases to `amount` over a second. */
void life_set_amount(Life *life, float amount, BmlTime now);
float life_amount(const Life *life, BmlTime time);

/* Call it at the end of each instant. STATE_THINKING ends when a voice begins. */
void life_update(Life *life, bool has_voice, BmlTime now);

/* Sets the state that a heard voice calls for, until the client next chooses one. */
static inline void life_attend(Life *life, State state) {
    life->attention = state;
}

/* Each character has a side that it looks to when it thinks. */
static inline bool life_thinks_to_left(const Life *life) {
    return life->seed & 1;
}

/* Keeps `part` still from `now` to `until`, which may be BML_NEVER. A past `until` frees it. */
void life_suppress(Life *life, LifePart part, BmlTime now, BmlTime until);

/* Accents a stressed word, which starts now or later. */
void life_beat(Life *life, BmlTime start);

/* These add `amount` times the motion to `pose`. The first moves the hips and the pelvis. The
 * second moves the trunk, the shoulders, the neck, the head, the look and the face. */
void life_shift_weight(const Life *life, const BmlRig *rig, float amount, BmlTime time, Pose *pose);
void life_apply(const Life *life, float amount, BmlTime time, Pose *pose);
