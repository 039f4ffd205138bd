#include "server/run_queue.h"

/* Between slices the loop reads mail, finds who else is due, and wakes the network. */
static const BmlTime slice = MILLISECONDS(2);

/* A run that seems longer was probably cut into by the system. */
static const BmlTime longest_credible_run = MILLISECONDS(20);

static const BmlTime half_life = BML_SECOND;
static const float first_rank_microseconds = 250;

/* Recent time goes on fading while a turn waits, which is worth a rank every half-life. */
static Turn *most_deserving(const RunQueue *run_queue) {
    Turn *best = NULL;
    BmlTime least = BML_NEVER;
    for (int rank = 0; rank < RANK_COUNT; rank++) {
        Turn *first = TAILQ_FIRST(&run_queue->ranks[rank]);
        if (first && first->worked_before + rank * half_life < least) {
            best = first;
            least = first->worked_before + rank * half_life;
        }
    }
    return best;
}

static void on_idle(uv_idle_t *idle) {
    RunQueue *run_queue = idle->data;
    BmlTime now = uptime();
    Turn *turn = NULL;
    for (BmlTime end = now + slice; (turn = most_deserving(run_queue)) && now < end;) {
        BmlTime start = now;
        run_queue->run(turn);
        now = uptime();
        BmlTime spent = earlier(now - start, longest_credible_run);
        float fading = exp2f((float)(turn->last_run - now) / (float)half_life);
        turn->recent_microseconds = turn->recent_microseconds * fading + (float)spent;
        turn->last_run = now;
        run_queue->worked += spent;
    }
    if (!turn) {
        uv_idle_stop(idle);
    }
}

void run_queue_init(RunQueue *run_queue, uv_loop_t *loop, void (*run)(Turn *turn)) {
    *run_queue = (RunQueue){.run = run};
    for (int rank = 0; rank < RANK_COUNT; rank++) {
        TAILQ_INIT(&run_queue->ranks[rank]);
    }
    uv_idle_init(loop, &run_queue->idle);
    run_queue->idle.data = run_queue;
}

void run_queue_close(RunQueue *run_queue) {
    uv_close((uv_handle_t *)&run_queue->idle, NULL);
}

void run_queue_enter(RunQueue *run_queue, Turn *turn) {
    int rank = ilogbf(1 + turn->recent_microseconds / first_rank_microseconds);
    turn->rank = &run_queue->ranks[earlier(rank, RANK_COUNT - 1)];
    turn->worked_before = run_queue->worked;
    TAILQ_INSERT_TAIL(turn->rank, turn, link);
    uv_idle_start(&run_queue->idle, on_idle);
}

BmlTime run_queue_withdraw(const RunQueue *run_queue, Turn *turn) {
    if (!turn->rank) {
        return 0;
    }
    TAILQ_REMOVE(turn->rank, turn, link);
    turn->rank = NULL;
    return run_queue->worked - turn->worked_before;
}
