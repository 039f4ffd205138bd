/* Shares the engine thread among the characters that are due, as a multilevel feedback queue. Those
 * that have used least time recently run first, so under overload costly characters are delayed and
 * cheap ones stay on time. */
#pragma once

#include "server/common/uptime.h"

#include <sys/queue.h>

typedef TAILQ_HEAD(, Task) Tasks;

/* One character's entry. Zeroed at first. */
typedef struct Task {
    float recent_microseconds; /* the time that it has used, decaying with a half-life */
    BmlTime last_run;
    Tasks *level;      /* the list in which it is waiting, or NULL */
    BmlTime queued_at; /* the queue's `busy_time` when it began to wait */
    TAILQ_ENTRY(Task) link;
} Task;

enum { LEVEL_COUNT = 12 };

typedef struct {
    uv_idle_t idle;
    Tasks levels[LEVEL_COUNT]; /* each is for twice the recent time of the one before */
    BmlTime busy_time; /* spent running tasks; a pause of the whole process does not count */
    void (*run)(Task *task);
} RunQueue;

/* A queue must not be moved once initialised. `run` must call run_queue_remove on its task. */
void run_queue_init(RunQueue *queue, uv_loop_t *loop, void (*run)(Task *task));
void run_queue_close(RunQueue *queue);

/* The task must not be waiting already. */
void run_queue_add(RunQueue *queue, Task *task);

/* Returns the time that other tasks ran while this one waited: 0 if it was not waiting. */
BmlTime run_queue_remove(const RunQueue *queue, Task *task);
