/* Plans what a character does by itself while it speaks, as behaviours of low priority. It works a
 * second ahead of the voice, on as much of it as has arrived, and so never delays it. The same seed
 * and the same messages give the same plan. Times are on the character's clock. */
#pragma once

#include "realizer/planner/head_and_face.h"
#include "realizer/planner/strokes.h"

typedef struct {
    float expressivity;           /* of a speech that gives none */
    BmlTime next_event;           /* or BML_NEVER */
    struct PlannedSpeech *speech; /* NULL while none is being planned */
    Repertoire *built_in;         /* for a block that was read with no context; made when needed */

    /* What lasts from one speech to the next. */
    Speaker speaker;
    StrokePlan strokes;
    HeadPlan head;
    BmlTime next_breath, next_shift;
    BodyMovement last_shift;
} Planner;

void planner_init(Planner *planner, LowPriority *low, uint64_t seed);
void planner_clear(Planner *planner);

/* Call it as any speech starts. It and its block must last until planner_end_block. */
void planner_start_speech(Planner *planner, const Speech *speech, const Block *block, BmlTime now);

/* Call it when a block ends or is interrupted. */
void planner_end_block(Planner *planner, const Block *block);

/* Call it in each instant, after the timeline's events. */
void planner_update(Planner *planner, BmlTime now);
