/* Shares the engine thread between the characters that are due. Those that have had least of it
 * lately go first, so under overload the costly ones wait and the modest ones stay on time. */
#pragma once

#include "server/common/uptime.h"

#include <sys/queue.h>

typedef TAILQ_HEAD(, Turn) Turns;

/* One character's place. Zeroed at first. */
typedef struct Turn {
    float recent_microseconds; /* of running, fading with a half-life */
    BmlTime last_run;
    Turns *rank;           /* where it is waiting, or NULL */
    BmlTime worked_before; /* by the rota, when it began to wait */
    TAILQ_ENTRY(Turn) link;
} Turn;

enum { RANK_COUNT = 12 };

typedef struct {
    uv_idle_t idle;
    Turns ranks[RANK_COUNT]; /* each for twice the recent time of the one before */
    BmlTime worked;          /* in all; a pause of the whole process does not count */
    void (*run)(Turn *turn);
} RunQueue;

/* A rota must not be moved once initialised. `run` must call run_queue_withdraw. */
void run_queue_init(RunQueue *run_queue, uv_loop_t *loop, void (*run)(Turn *turn));
void run_queue_close(RunQueue *run_queue);

/* The turn will be run as soon as it is the most deserving. It must not be waiting already. */
void run_queue_enter(RunQueue *run_queue, Turn *turn);

/* Returns how long it has waited for others to run: 0 if it was not waiting. */
BmlTime run_queue_withdraw(const RunQueue *run_queue, Turn *turn);
