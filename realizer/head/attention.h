/* Where the eyes, the head and the neck are aimed. Each is held separately, in the body's space,
 * so the eyes keep their target whatever the head does. */
#pragma once

#include "bml/language/behaviour.h"
#include "realizer/motion/channel.h"

/* Radians. */
typedef struct {
    float left, up, roll; /* a positive roll lowers the left ear */
} Bearing;

typedef enum { AIM_EYES, AIM_HEAD, AIM_NECK, AIM_COUNT } AimedPart;

typedef struct {
    Channel parts[AIM_COUNT];
} Attention;

void attention_init(Attention *attention);
void attention_start(Attention *attention, const Gaze *gaze, const Schedule *schedule);
void attention_interrupt(Attention *attention, Interruption interruption);

/* Handles what is due. Call it at attention_next_event. */
void attention_update(Attention *attention, BmlTime now);
BmlTime attention_next_event(const Attention *attention);
BmlTime attention_settles(const Attention *attention);

/* When the moves that have begun are over. A part may still be held then. */
BmlTime attention_arrival(const Attention *attention);

Bearing attention_sample(const Attention *attention, AimedPart part, BmlTime time);
