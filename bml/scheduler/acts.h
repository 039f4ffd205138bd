/* The inside of a plan, shared by its files. */
#pragma once

#include "bml/scheduler/scheduler.h"

/* Every point hangs, at a fixed distance, either from the block's start or from the start of a
 * behaviour that nothing pins: its root. To make a point later is to delay its root. */
typedef struct {
    BmlTime time; /* from the block's start; see time_is_known */
    int root;     /* an act, or NONE */
} Point;

/* One of a behaviour's sync points, or one of its voice's marks. */
typedef struct {
    enum { SPOT_NONE, SPOT_NOT_YET, SPOT_FOUND } outcome;
    Sync sync;
    const Mark *mark;
    BmlTime offset;
} Spot;

/* What a pin names. */
typedef struct {
    const Pin *pin;
    enum { TIE_FIXED, TIE_INSIDE, TIE_OUTSIDE } kind;
    int act;
    Spot spot;
    bool is_backward;  /* the act that it names is laid out later, since that hangs from an earlier
                          point of this one */
    BmlTime last_time; /* of a backward one, in the round before */
    Sighting sighting; /* with its own copy of the id */
} Tie;

/* One behaviour of the draft. */
typedef struct {
    const Behaviour *behaviour;
    ARRAY(Tie) ties;
    VoicePlayback *playback;
    BmlTime pace[SYNC_COUNT]; /* its points from its start, where no two pins stretch it */
    Point points[SYNC_COUNT];
    BmlTime delay;     /* as a root */
    Sync fixed_points; /* so many were known when it had started; 0 until it has */
    bool is_held_open; /* it began before its end was known */
    bool is_in_cycle;  /* of references that may yet all hold; fit.c alone places it */
    bool is_unopposed; /* it has been held against the others that need the same parts */
    bool is_failed;    /* if it has not started, it is dropped; if it has, it ends */
} Act;

struct Scheduler {
    Script *draft;
    ARRAY(Act) acts;
    ARRAY(int) order; /* each act after those that it names */
    VoicePlaybacks playbacks;
    size_t awaited_ties;   /* at the last solution */
    bool is_too_intricate; /* to be fitted */
};

static inline bool act_is_dropped(const Act *act) {
    return act->is_failed && act->fixed_points == 0;
}

/* Whether it can wait at its target for as long as need be. */
static inline bool act_can_hold(const Act *act) {
    const Behaviour *behaviour = act->behaviour;
    return sync_name(behaviour->kind, SYNC_RELAX) && behaviour->kind != KIND_HEAD &&
           !behaviour->shift;
}

/* Warns, unless it has failed already. */
void act_fail(Act *act, Report *report, const char *place, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/* Fails it if it names an act that is dropped. */
void act_follow_failures(const Scheduler *scheduler, Act *act, Report *report);

typedef struct {
    char text[sizeof(Excerpt) + 2];
} PinName;

/* Its reference in quotation marks, or its number. */
PinName pin_name(const Pin *pin);

/* Finding the nearest name is slow, and one message may have a thousand faults. */
static inline bool is_worth_a_hint(const Report *report) {
    const size_t most_hints = 4;
    return report->issues.count < most_hints;
}

/* ---- ties.c ---- */

/* Ties each pin, orders the acts, and drops those in cycles. */
void ties_create(Scheduler *scheduler, const char *block_id, Report *report);

/* Looks for the points that have not been found, since more words may have come. */
void ties_bind(Scheduler *scheduler, Report *report);

/* How many are to a word or mark of this block whose time in its voice is not known. */
size_t ties_count_awaited(const Scheduler *scheduler);

Spot spot_find(const Behaviour *behaviour, const VoicePlayback *playback,
               const Reference *reference);

/* For a spot that was found: how long after its sync point it is, and when. */
BmlTime spot_offset(const Act *act, Spot spot);
Point act_point(const Act *act, Spot spot);

/* For a tie to a number or to another block: its time from `start`, or BML_NEVER. */
BmlTime tie_given_time(const Tie *tie, BmlTime start);

/* ---- fit.c ---- */

/* Changes the paces of the acts that have not begun, and gives each a delay, so that all pins and
 * constraints hold. Drops the constraints and cycles that never can. */
void acts_fit(Scheduler *scheduler, BmlTime start, BmlTime floor, BmlTime *delays, Report *report);

/* ---- solve.c ---- */

/* Fills in every act's points. Nothing new may start before `floor`. */
void acts_solve(Scheduler *scheduler, BmlTime start, BmlTime floor, bool has_started,
                Report *report);
