/* The inputs of 2D faces that behaviours set, and that activate rules: the mood, the emotion and
 * the running animation. */
#pragma once

#include "bml/model/behaviour.h"
#include "realizer/face2d/definition.h"
#include "realizer/motion/channel.h"

typedef struct {
    Channel channel; /* of the valence */
    Emotion emotion; /* from its behaviour's start until it has eased out */

    Animation animation;
    Span animated; /* unscheduled when none is running */
    uint64_t animation_block;
} StateInputs;

void state_inputs_init(StateInputs *state);

/* Returns false, and does nothing, unless the behaviour is an emotion or an animation. */
bool state_inputs_start(StateInputs *state, const Behaviour *behaviour, const Schedule *schedule);
void state_inputs_interrupt(StateInputs *state, Interruption interruption);

/* Handles what is due. Call it at state_inputs_next_event. */
void state_inputs_update(StateInputs *state, BmlTime now);
BmlTime state_inputs_next_event(const StateInputs *state);

/* From 0, miserable, to 100, elated. */
float state_inputs_mood(const StateInputs *state, BmlTime time);

/* When the mood's present transition first leaves `bounds` after `now`, or BML_NEVER. */
BmlTime state_inputs_mood_leaves(const StateInputs *state, Interval bounds, BmlTime now);

/* The running animation's name, or NULL; and its counter, or 0. */
const char *state_inputs_animation(const StateInputs *state);
float state_inputs_animation_frame(const StateInputs *state, BmlTime time);
