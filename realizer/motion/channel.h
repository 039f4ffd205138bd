/* A track that one behaviour holds at a time: it goes to the target, stays until `relax`, and
 * returns to a rest value that `shift` can move. A newcomer takes over for good. */
#pragma once

#include "realizer/motion/schedule.h"
#include "realizer/motion/track.h"

/* The shortest time that a move may take: `least`, plus `per_unit` for its longest lane. */
typedef struct {
    BmlTime least, per_unit;
    bool hurries;        /* always takes just that long, as the eyes do */
    BmlTime interrupted; /* the return after an interruption */
} Pace;

typedef struct {
    const Pace *pace;
    Track track;
    Ownership ownership;
    float rest[MAX_COMPONENTS], former_rest[MAX_COMPONENTS];
} Channel;

/* At rest on zeros. `pace` must outlive the channel. */
void channel_init(Channel *channel, int components, const Pace *pace);

void channel_start(Channel *channel, const float *target, const Schedule *schedule);
void channel_interrupt(Channel *channel, Interruption interruption);

/* For a target that has moved: heads for it afresh, in no less than `least`, and changes no tenure.
 */
void channel_steer(Channel *channel, const float *target, BmlTime now, BmlTime least);

/* Begins the return to rest if it is due. Call it at channel_next_event. */
void channel_update(Channel *channel, BmlTime now);

static inline BmlTime channel_next_event(const Channel *channel) {
    return channel->ownership.release.start;
}

/* When it stops moving, or BML_NEVER while it is held. */
BmlTime channel_settles(const Channel *channel);
