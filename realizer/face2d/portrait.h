/* One character as one 2D face. All that it keeps is when each rule's state began and ended, and
 * that changes only at events, so it is the same whoever watches, from when, and at what rate. */
#pragma once

#include "realizer/face2d/temper.h"

/* Whether the temper is as a rule asks. */
typedef struct {
    BmlTime began;    /* its loop or its holds count from here */
    BmlTime changed;  /* when `is_present` last did */
    float share_then; /* how far it had faded in by then */
    bool is_present;
} Presence;

typedef struct {
    const BmlFace *face;
    BmlOptions options;
    Presence *presences; /* one for each rule */
    BmlTime next_change; /* when the mood next crosses one of the rules' bounds */
} Portrait;

/* `face` must outlive it. */
Portrait portrait_create(const BmlFace *face, BmlOptions options, const Temper *temper,
                         BmlTime now);
void portrait_clear(Portrait *portrait);

/* Call it at each of the temper's events, and at `next_change`. */
void portrait_update(Portrait *portrait, const Temper *temper, BmlTime now);

/* Fills in one layer for each of the face's. */
void portrait_sample(const Portrait *portrait, const Temper *temper,
                     const float inputs[INPUT_COUNT], BmlTime time, BmlLayer *layers);
