/* When a behaviour plays, and for whom. */
#pragma once

#include "base/math/curves.h"
#include "bml/language/timing.h"

typedef struct {
    uint64_t block;
    BmlTime sync[SYNC_COUNT]; /* on the character's clock; the start is now */
    bool shift;
} Schedule;

/* Neither is ever 0, so a move cannot be over at the instant that it begins. */
static inline BmlTime schedule_attack(const Schedule *schedule) {
    return later(schedule->sync[SYNC_READY] - schedule->sync[SYNC_START], 1);
}

static inline BmlTime schedule_release(const Schedule *schedule) {
    return later(schedule->sync[SYNC_END] - schedule->sync[SYNC_RELAX], 1);
}

/* A block that was removed at `time`. Whatever it holds eases out. */
typedef struct {
    uint64_t block;
    BmlTime time;
} Interruption;

/* A behaviour's hold on something that only one can have. */
typedef struct {
    uint64_t block;    /* the last holder, which is still answerable for its return to rest */
    Span release;      /* unscheduled once that return has begun */
    BmlTime shift_due; /* of a holder that shifts; interrupted before then, it shifts nothing */
} Ownership;

#define VACANT ((Ownership){.release = UNSCHEDULED})

static inline Ownership ownership_of(const Schedule *schedule) {
    return (Ownership){schedule->block,
                       {schedule->sync[SYNC_RELAX], schedule_release(schedule)},
                       schedule->shift ? schedule->sync[SYNC_READY] : 0};
}

/* A move that arrives late is still made in full: the release waits for it. */
static inline void ownership_await(Ownership *ownership, BmlTime arrival) {
    ownership->release.start = later(ownership->release.start, arrival);
}

static inline bool ownership_loses_shift(const Ownership *ownership, Interruption interruption) {
    return ownership->block == interruption.block && interruption.time < ownership->shift_due;
}

/* Brings the release forward to the interruption, if it is that block's. */
static inline void ownership_interrupt(Ownership *ownership, Interruption interruption,
                                       BmlTime duration) {
    if (ownership->block == interruption.block) {
        *ownership = (Ownership){.release = {interruption.time, duration}};
    }
}
