/* The scheduler's state: one task for each behaviour and constraint of a block, and the points that
 * their pins refer to. */
#pragma once

#include "bml/model/playback.h"
#include "bml/model/script.h"

/* The points that one behaviour offers. It borrows what it points to. */
typedef struct {
    BehaviourKind kind;
    const BmlTime *sync; /* SYNC_COUNT times from the block's start; NULL for no behaviour */
    const Marks *marks;  /* the words and marks of a voice, or NULL */
    const VoicePlayback *playback; /* times them; if NULL, they count from the behaviour's start */
} PointSet;

/* A sync point, or a word or mark, which counts from SYNC_START. */
typedef struct {
    enum { POINT_ABSENT, POINT_AWAITED /* a stream may yet bring it */, POINT_FOUND } status;
    Sync sync;
    const Mark *mark;
    BmlTime offset; /* the reference's own */
} Point;

/* This is the one way to find what a reference names, whether the behaviour's block has only
 * numbers, is being scheduled, or has ended. */
Point point_find(PointSet set, const Reference *reference);

/* How long after its sync point a found point is, or BML_NEVER until its audio has come. */
BmlTime point_offset(PointSet set, Point point);

/* The point's time from the block's start, or BML_NEVER while that is not known. */
BmlTime point_time(PointSet set, Point point);

/* The result of looking for a point in other blocks. */
typedef struct {
    enum {
        MATCH_NO_BEHAVIOUR,
        MATCH_NO_POINT,
        MATCH_REMOVED,   /* its block was, or is about to be, before the point's time was known */
        MATCH_CUT_OFF,   /* its block was stopped before the point */
        MATCH_FORGOTTEN, /* its block has ended, and is remembered only in part */
        MATCH_FOUND,
    } outcome;
    BmlTime time;    /* if found: on the character's clock, or BML_NEVER while not known */
    uint64_t handle; /* of the block in which it was found, if that had not ended */
} Match;

typedef struct Task Task;

/* What a pin refers to: a task of this block, a point of another block, or else a number. */
typedef struct {
    const Pin *pin;
    Task *task;
    Point point; /* of that task; for a number, `offset` is the time from the block's start */
    Match match; /* in the other block */
    bool is_in_other_block;
    bool is_backward; /* that task in turn depends on an earlier point of this one */
} Binding;

/* Why a task has failed in the solution under way, until the warning has been written. */
typedef struct {
    enum { CAUSE_NONE, CAUSE_ORPHANED, CAUSE_CONFLICT, CAUSE_TOO_LATE, CAUSE_BUDGET } cause;
    const Binding *binding; /* its own, that refers to a dropped task or is in the conflict */
    char *others;           /* the names of the conflict's other pins, each after a comma; owned */
    const Task *rival;      /* another constraint in the conflict, or NULL */
} Verdict;

struct Task {
    const Behaviour *behaviour;
    ARRAY(Binding) bindings; /* one for each pin */
    VoicePlayback *playback;
    BmlTime times[SYNC_COUNT]; /* the last solution, from the block's start; see time_is_known */
    Sync fixed_count;  /* once it has begun, so many of its times are final; 0 before that */
    Hand hand;         /* the free hand, if it has been moved to that; or HAND_NONE */
    bool is_held_open; /* it began before its end was known */
    bool is_in_cycle;  /* of references, which under BML's rules may yet all hold */
    bool is_cleared;   /* it has been checked for conflicts */
    bool is_late;      /* its sender has been warned that it plays later than its pins say */
    bool is_failed;    /* it is dropped; or if it has begun, it ends */

    /* While bind.c orders the tasks. */
    bool is_ordered;
    Binding *followed; /* the binding that the search is following, once it has entered the task */

    /* Its part in the problem, which problem_build fills in afresh. */
    BmlTime pace[SYNC_COUNT]; /* its natural times, from its start */
    Sync known_count;         /* so many of its points can be timed yet */
    unsigned keys;            /* bit n: sync point n is a key point */
    unsigned pinned;          /* bit n: the policy counts sync point n as pinned */
    int nodes[SYNC_COUNT];    /* of its key points; STN_ORIGIN for one that cannot move */
    bool is_constrained;      /* a constraint refers to it */
    BmlTime lateness;         /* how much later it plays than its pins say */
    Verdict verdict;
};

typedef ARRAY(VoicePlayback *) VoicePlaybacks;

typedef struct Scheduler {
    Script *source;
    ARRAY(Task) tasks;   /* in the order of the source's behaviours */
    ARRAY(Task *) order; /* each task after those that it refers to, except in a cycle */
    VoicePlaybacks playbacks;
    size_t
        size; /* what solving costs: its behaviours, with those in named gestures, and their pins */
    bool is_intricate; /* stretching cost too much once, and is not tried again */

    /* As of the last solution. */
    size_t awaited_words; /* references to words whose times are not known */
    bool is_final;        /* every end is known */
    bool is_empty;        /* no behaviour is left */
} Scheduler;

static inline bool task_is_dropped(const Task *task) {
    return task->is_failed && task->fixed_count == 0;
}

static inline bool task_is_constraint(const Task *task) {
    return task->behaviour->kind == KIND_CONSTRAINT;
}

static inline bool task_is_played(const Task *task) {
    return !task_is_dropped(task) && !task_is_constraint(task);
}

PointSet task_points(const Task *task);

/* A copy that borrows from the source, with the task's times, voice and hand. */
Behaviour task_behaviour(const Task *task);

/* Marks the task failed, and warns of that at `place`. Call it once for a task. */
void task_fail(Task *task, Report *report, const char *place, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/* The time that a binding stands for, in the last solution, from a block that starts at `start` on
 * the character's clock; or BML_NEVER. */
BmlTime binding_time(const Binding *binding, BmlTime start);

typedef struct {
    char text[sizeof(Excerpt) + 2];
} PinName;

/* The pin's reference in quotation marks, or its number of seconds. */
PinName pin_name(const Pin *pin);
