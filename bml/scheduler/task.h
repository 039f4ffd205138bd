/* The scheduler's state: one task for each behaviour and constraint of a block. */
#pragma once

#include "bml/model/script.h"
#include "bml/scheduler/point.h"

/* What a pin refers to. */
typedef struct {
    const Pin *pin;
    enum { BOUND_TO_NUMBER, BOUND_TO_TASK, BOUND_TO_OTHER_BLOCK } kind;
    int task;         /* for BOUND_TO_TASK, and otherwise NONE */
    Point point;      /* of that task; for a number, `offset` is the time from the block's start */
    Match match;      /* in the other block; it owns its `block_id` */
    bool is_backward; /* that task in turn depends on an earlier point of this one */
} Binding;

typedef struct {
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
} Task;

typedef ARRAY(VoicePlayback *) VoicePlaybacks;

typedef struct Scheduler {
    Script *source;
    ARRAY(Task) tasks; /* in the order of the source's behaviours */
    ARRAY(int) order;  /* each task after those that it refers to, except in a cycle */
    VoicePlaybacks playbacks;
    size_t awaited_words; /* references to words whose times the last solution lacked */
    bool is_intricate;    /* stretching cost too much once, and is not tried again */
} Scheduler;

static inline bool task_is_dropped(const Task *task) {
    return task->is_failed && task->fixed_count == 0;
}

static inline bool task_is_constraint(const Task *task) {
    return task->behaviour->kind == KIND_CONSTRAINT;
}

PointSet task_points(const Task *task);

/* A copy that borrows from the source, with the task's times, voice and hand. */
Behaviour task_behaviour(const Task *task);

/* Marks the task failed, and warns of that at `place`. Call it once for a task. */
void task_fail(Task *task, Report *report, const char *place, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/* The time that a binding stands for, in the last solution, from a block that starts at `start` on
 * the character's clock; or BML_NEVER. */
BmlTime binding_time(const Scheduler *scheduler, const Binding *binding, BmlTime start);

typedef struct {
    char text[sizeof(Excerpt) + 2];
} PinName;

/* The pin's reference in quotation marks, or its number of seconds. */
PinName pin_name(const Pin *pin);
