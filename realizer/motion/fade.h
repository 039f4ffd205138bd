/* The weight of an additive behaviour over time. It is the product of three eases, so it can be cut
 * short smoothly at any moment with no record of its value then. */
#pragma once

#include "realizer/motion/schedule.h"

typedef struct {
    uint64_t block;
    Span rise, fall;
    Span cut; /* the fade-out after an interruption */
} Fade;

/* Fades in by `ready`, and out from `relax` to `end`. Each ramp lasts at least `shortest`. */
static inline Fade fade_of(const Schedule *schedule, BmlTime shortest) {
    Span rise = {schedule->sync[SYNC_START], later(schedule_attack(schedule), shortest)};
    Span fall = {later(schedule->sync[SYNC_RELAX], span_end(rise)),
                 later(schedule_release(schedule), shortest)};
    return (Fade){schedule->block, rise, fall, UNSCHEDULED};
}

/* 0 to 1. */
static inline float fade_at(const Fade *fade, BmlTime time) {
    return span_ease(fade->rise, time) * (1 - span_ease(fade->fall, time)) *
           (1 - span_ease(fade->cut, time));
}

static inline void fade_interrupt(Fade *fade, Interruption interruption, BmlTime duration) {
    if (fade->block == interruption.block) {
        fade->cut = (Span){interruption.time, duration};
    }
}

/* The time from which the weight stays zero. */
static inline BmlTime fade_end(const Fade *fade) {
    return earlier(span_end(fade->fall), span_end(fade->cut));
}
