/* What a living body does unasked: it breathes, shifts its weight, and looks about, in a way that
 * depends on its state. All of it is a function of the seed and the time, laid on top of the solved
 * pose. So it has no events, and costs nothing while nobody watches.
 *
 * Each part is hushed while a behaviour has a use for it. The weight shift never is: it carries
 * everything above the waist along unturned, so no contact and no aim can tell. */
#pragma once

#include "base/math/geometry.h"
#include "realizer/head/attention.h"

typedef enum {
    HUSH_EYES,
    HUSH_GLANCES, /* those that are not part of thinking */
    HUSH_HEAD,
    HUSH_BROWS,
    HUSH_BREATH,
    HUSH_COUNT,
} HushedPart;

typedef struct {
    BmlTime since, until;
    float from; /* how much was left at `since` */
} Hush;

enum { KEPT_BEATS = 2 };

typedef struct {
    uint64_t seed;
    float former_amount, amount;
    BmlTime amount_changed;
    Hush hushes[HUSH_COUNT];

    State chosen, state; /* they differ while a voice plays */
    float former_shares[STATE_COUNT];
    BmlTime state_changed;
    BmlTime beats[KEPT_BEATS]; /* their starts, the latest first */
} Life;

/* `amount` runs from 0 to 1. */
void life_init(Life *life, uint64_t seed, float amount);

/* Eases to it. */
void life_set_amount(Life *life, float amount, BmlTime now);

static inline bool life_is_on(const Life *life) {
    return life->amount > 0 || life->former_amount > 0;
}

/* Call the second at the end of each instant. Thinking ends when a voice begins. */
void life_choose(Life *life, State state);
void life_update(Life *life, bool has_voice, BmlTime now);

/* Keeps that part still from now `until` then, which may be BML_NEVER, or past. */
void life_hush(Life *life, HushedPart part, BmlTime now, BmlTime until);

/* A stressed word, which is not before now. */
void life_beat(Life *life, BmlTime start);

typedef struct {
    float left, ahead; /* from -1 to 1 */
    float amount;      /* of life, which they have been scaled by */
} Weight;

Weight life_weight(const Life *life, BmlTime time);

typedef struct {
    LookAngles head;
    LookAngles eyes;                /* in the body's space */
    float brows_raised, brows_knit; /* 0 to 1 */
    float breath;                   /* 0 out, 1 in */
} IdleOffsets;

IdleOffsets life_sample(const Life *life, BmlTime time);
