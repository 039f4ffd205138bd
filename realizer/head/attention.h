/* Where the eyes, the head, the neck and the trunk are aimed. Each is held separately, in the
 * body's space, so the eyes keep their target whatever the head does. */
#pragma once

#include "bml/model/behaviour.h"
#include "realizer/motion/channel.h"

/* Radians. */
typedef struct {
    float left, up, roll; /* a positive roll lowers the left ear */
} LookAngles;

typedef enum { AIM_EYES, AIM_HEAD, AIM_NECK, AIM_TRUNK, AIM_COUNT } AimedPart;

/* Where a point lies from the eyes, which depends on whether the head turns to it too. */
typedef struct {
    int target; /* the number of the one that is there, or 0 */
    LookAngles with_eyes, with_head;
} Sight;

/* What a part has to do if a target moves. */
typedef struct {
    int target;
    Influence influence;
    LookAngles offset;
} Following;

typedef struct {
    Channel parts[AIM_COUNT];
    struct Followings {
        Following held, rest, former_rest;
    } followings[AIM_COUNT];
} Attention;

void attention_init(Attention *attention);

/* `sight` is NULL for a gaze that is at a direction. */
void attention_start(Attention *attention, const Gaze *gaze, const Sight *sight,
                     const Schedule *schedule);

/* A target has moved. Returns whether any part is following it. */
bool attention_follow(Attention *attention, const Sight *sight, BmlTime now);

/* Whether the eyes' rest has been shifted to somewhere in particular. */
bool attention_is_shifted(const Attention *attention);

void attention_interrupt(Attention *attention, Interruption interruption);

/* Handles what is due. Call it at attention_next_event. */
void attention_update(Attention *attention, BmlTime now);
BmlTime attention_next_event(const Attention *attention);
BmlTime attention_settles(const Attention *attention);

/* When the moves that have begun are over. A part may still be held then. */
BmlTime attention_arrival(const Attention *attention);

/* Radians to the left. The hips' turn is part of the chest's. */
typedef struct {
    float chest, hips;
} Swivel;

Swivel attention_swivel(const Attention *attention, BmlTime time);

LookAngles attention_sample(const Attention *attention, AimedPart part, BmlTime time);
