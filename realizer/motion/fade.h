/* The strength of a behaviour that adds to others. It is a product of three eases, so cutting it
 * short at any moment is smooth and needs no record of where it was. */
#pragma once

#include "realizer/motion/schedule.h"

typedef struct {
    uint64_t block;
    Span rise, fall, cut;
} Fade;

/* In by `ready`, out from `relax` to `end`, with neither ramp shorter than `least`. */
static inline Fade fade_of(const Schedule *schedule, BmlTime least) {
    Span rise = {schedule->sync[SYNC_START], later(schedule_attack(schedule), least)};
    Span fall = {later(schedule->sync[SYNC_RELAX], span_end(rise)),
                 later(schedule_release(schedule), least)};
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

/* When it is zero for good. */
static inline BmlTime fade_end(const Fade *fade) {
    return earlier(span_end(fade->fall), span_end(fade->cut));
}
