/* Plays the behaviours of low priority: those in a block, and those that the planner and the
 * listener make. Each plays with whatever parts of the body no other behaviour wants, gives up a
 * part as soon as one does, and may outlast its block. Times are on the character's clock. */
#pragma once

#include "bml/timeline/timeline.h"
#include "realizer/body/body.h"
#include "realizer/face2d/face_set.h"

typedef struct {
    /* The character's own. */
    Timeline *timeline;
    Body *body;
    FaceSet *face_set;

    ARRAY(struct LowBlock) blocks;         /* running blocks that have some yet to start */
    ARRAY(struct LowBehaviour) behaviours; /* waiting or playing, in order of start */
    uint64_t last_owner;
    BmlTime next_event; /* or BML_NEVER */
    BmlTime all_over;   /* when the memory can be freed, or BML_NEVER if there is none */
} LowPriority;

void low_priority_init(LowPriority *low, Timeline *timeline, Body *body, FaceSet *face_set);
void low_priority_clear(LowPriority *low);

/* Call these as a block starts and as it ends, whether or not it was interrupted. */
void low_priority_start_block(LowPriority *low, const Block *block);
void low_priority_end_block(LowPriority *low, const Block *block);

/* Copies a behaviour that starts `now` or later, as one of the block with that serial, or of none
 * for 0. Returns false if too many are waiting or playing. */
bool low_priority_add(LowPriority *low, const Behaviour *behaviour, uint64_t block, BmlTime now);

/* Call it before any other behaviour starts, to free the parts that it needs. */
void low_priority_give_way(LowPriority *low, const Behaviour *starting, BmlTime now);

/* Eases out those of the block with that serial, which then starts no more; or for 0, all that are
 * waiting or playing. */
void low_priority_stop(LowPriority *low, uint64_t block, BmlTime now);

/* Whether one of them has put that hand in its place, and is keeping it there. */
bool low_priority_holds_arm(const LowPriority *low, Side side, BmlTime now);

/* Starts what is due. Call it in each instant, after the timeline's events. */
void low_priority_update(LowPriority *low, BmlTime now);
