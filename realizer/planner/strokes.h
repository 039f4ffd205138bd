/* Decides which accents get a stroke of the hands, and plans it. */
#pragma once

#include "realizer/planner/hands.h"

/* A stroke is prepared for at most this long. */
#define LONGEST_PREPARATION MILLISECONDS(800)

/* Zeroed, there has been none. */
typedef struct {
    HandPlan hands;
    BmlTime last_stroke;
    Side last_side; /* of the last gesture; SIDE_BOTH if it had both hands */
    int pulses;     /* since that gesture */
} StrokePlan;

/* An accent that waits to be planned. */
typedef struct {
    Accent accent;
    float luck; /* 0 to 1; its rule's gesture is made if this is below the rule's chance */
} QueuedAccent;

/* Decides whether the first of `count` accents gets a stroke, and plans it. The others are those
 * that follow. Returns whether it did. */
bool strokes_plan_accent(StrokePlan *plan, Speaker *speaker, const QueuedAccent *accents,
                         size_t count);
