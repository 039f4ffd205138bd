/* When a behaviour plays, which block it belongs to, and what it owns meanwhile. */
#pragma once

#include "base/math/curves.h"
#include "bml/language/timing.h"

typedef struct {
    uint64_t block;
    BmlTime sync[SYNC_COUNT]; /* on the character's clock; the start is now */
    bool shift;               /* its target becomes the new rest value */
} Schedule;

/* The durations of the attack and the release. Neither is ever 0, so a move cannot be over at the
 * instant that it begins. */
static inline BmlTime schedule_attack(const Schedule *schedule) {
    return later(schedule->sync[SYNC_READY] - schedule->sync[SYNC_START], 1);
}

static inline BmlTime schedule_release(const Schedule *schedule) {
    return later(schedule->sync[SYNC_END] - schedule->sync[SYNC_RELAX], 1);
}

/* A block that was removed at `time`. Whatever it owns eases out. */
typedef struct {
    uint64_t block;
    BmlTime time;
} Interruption;

/* Which block controls something that only one behaviour can control at a time. */
typedef struct {
    uint64_t block;    /* the last owner; interrupting it also hastens the return to rest */
    Span release;      /* the return to rest; UNSCHEDULED once it has begun */
    BmlTime shift_due; /* a shift that is interrupted before this time is undone */
} Ownership;

#define UNOWNED ((Ownership){.release = UNSCHEDULED})

static inline Ownership ownership_of(const Schedule *schedule) {
    return (Ownership){schedule->block,
                       {schedule->sync[SYNC_RELAX], schedule_release(schedule)},
                       schedule->shift ? schedule->sync[SYNC_READY] : 0};
}

/* Delays the release until `arrival`, so that a late move is still made in full. */
static inline void ownership_delay_release(Ownership *ownership, BmlTime arrival) {
    ownership->release.start = later(ownership->release.start, arrival);
}

/* Whether the interruption undoes the owner's shift. */
static inline bool ownership_loses_shift(const Ownership *ownership, Interruption interruption) {
    return ownership->block == interruption.block && interruption.time < ownership->shift_due;
}

/* If the owner is the interrupted block, begins a release of `duration` at the interruption. */
static inline void ownership_interrupt(Ownership *ownership, Interruption interruption,
                                       BmlTime duration) {
    if (ownership->block == interruption.block) {
        *ownership = (Ownership){.release = {interruption.time, duration}};
    }
}
