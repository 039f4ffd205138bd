/* Turning what has just been asked of an arm into moves, at a speed that joints can make. */
#pragma once

#include "realizer/arm/flight.h"

/* The parts of a Wish. One behaviour holds each at a time. */
typedef enum { WISH_PLACE, WISH_FACING, WISH_FINGERS, WISH_PART_COUNT } WishPart;

/* What changed at one instant. New strokes and fades are known by starting then. */
typedef struct {
    bool any;
    BmlTime durations[WISH_PART_COUNT]; /* as asked; 0 for a part that did not change */
} Changes;

/* What planning remembers from one instant to the next. */
typedef struct {
    BmlTime facing_due; /* when the last change of orientation arrives */
    BmlTime revisit;    /* when to plan again with no changes, or BML_NEVER */
} Outlook;

typedef struct {
    const BmlRig *rig;
    Side side;
    const Limb *limb;
    const Wish *wish;
    const Head *head;
    BmlTime now;
} Situation;

/* Starts the moves. If they would turn a joint faster than 1,500 degrees a second, they are
 * lengthened until they do not. */
void plan_moves(Situation situation, const Changes *changes, Flight *flight, Outlook *outlook);
