/* What lasts in a character, as its 2D faces see it: a mood, an emotion and an animation. */
#pragma once

#include "bml/model/behaviour.h"
#include "realizer/face2d/definition/definition.h"
#include "realizer/motion/channel.h"

typedef struct {
    Channel feeling;
    Emotion emotion; /* from its behaviour's start until it has eased out */

    Animation animation;
    Span animated; /* unscheduled when none is running */
    uint64_t animation_block;
} Temper;

void temper_init(Temper *temper);

/* Takes up emotions and animations. Returns false for any other behaviour. */
bool temper_start(Temper *temper, const Behaviour *behaviour, const Schedule *schedule);
void temper_interrupt(Temper *temper, Interruption interruption);

/* Handles what is due. Call it at temper_next_event. */
void temper_update(Temper *temper, BmlTime now);
BmlTime temper_next_event(const Temper *temper);

/* From 0, miserable, to 100, elated. */
float temper_mood(const Temper *temper, BmlTime time);

/* When the mood's present move first takes it out of `bounds` after `now`, or BML_NEVER. */
BmlTime temper_mood_leaves(const Temper *temper, Interval bounds, BmlTime now);

static inline bool interval_holds(Interval interval, float value) {
    return value >= interval.low && value <= interval.high;
}

/* The running animation's name, or NULL; and its counter, or 0. */
const char *temper_animation(const Temper *temper);
float temper_animation_frame(const Temper *temper, BmlTime time);
