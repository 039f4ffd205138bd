/* A track that one behaviour owns at a time. It moves to the target, stays until `relax`, and
 * returns to a rest value that `shift` can change. A behaviour that is taken over never resumes. */
#pragma once

#include "realizer/motion/schedule.h"
#include "realizer/motion/track.h"

/* A move takes at least a fixed time, plus `per_unit` times the largest change in a component. */
typedef struct {
    BmlTime min_duration, per_unit;
    bool always_shortest;       /* always takes that shortest time, as the eyes do */
    BmlTime interrupt_duration; /* the duration of the return to rest after an interruption */
} MoveTiming;

typedef struct {
    const MoveTiming *timing;
    Track track;
    Ownership ownership;
    float rest[MAX_COMPONENTS];
    float former_rest[MAX_COMPONENTS]; /* before the last shift, which may yet be undone */
} Channel;

/* Starts at rest on zeros. `timing` must outlive the channel. */
void channel_init(Channel *channel, int components, const MoveTiming *timing);

void channel_start(Channel *channel, const float *target, const Schedule *schedule);
void channel_interrupt(Channel *channel, Interruption interruption);

/* Follows a target that has moved. A fresh move takes at least `shortest`. The owner is
 * unchanged. */
void channel_retarget(Channel *channel, const float *target, BmlTime now, BmlTime shortest);

/* Begins the return to rest if it is due. Call it at channel_next_event. */
void channel_update(Channel *channel, BmlTime now);

static inline BmlTime channel_next_event(const Channel *channel) {
    return channel->ownership.release.start;
}

/* When the channel stops moving, or BML_NEVER while a release is still to come. */
BmlTime channel_settles(const Channel *channel);
