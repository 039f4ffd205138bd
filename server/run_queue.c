#include "server/run_queue.h"

#include <assert.h>

/* Between slices, the loop reads inboxes, runs timers and wakes the network. */
static const BmlTime slice = MILLISECONDS(2);

/* A run that takes longer was probably preempted by the operating system. */
static const BmlTime longest_credible_run = MILLISECONDS(20);

static const BmlTime half_life = BML_SECOND;
static const float first_level_microseconds = 250;

/* A task's recent time goes on decaying while it waits, so it gains a level every half-life. */
static Task *next_task(const RunQueue *queue) {
    Task *best = NULL;
    BmlTime least = BML_NEVER;
    for (int level = 0; level < LEVEL_COUNT; level++) {
        Task *first = TAILQ_FIRST(&queue->levels[level]);
        if (first && first->queued_at + level * half_life < least) {
            best = first;
            least = first->queued_at + level * half_life;
        }
    }
    return best;
}

static void on_idle(uv_idle_t *idle) {
    RunQueue *queue = idle->data;
    BmlTime now = uptime();
    Task *task = NULL;
    for (BmlTime end = now + slice; (task = next_task(queue)) && now < end;) {
        BmlTime start = now;
        queue->run(task);
        assert(!task->level);
        now = uptime();
        BmlTime spent = earlier(now - start, longest_credible_run);
        float decay = exp2f((float)(task->last_run - now) / (float)half_life);
        task->recent_microseconds = task->recent_microseconds * decay + (float)spent;
        task->last_run = now;
        queue->busy_time += spent;
    }
    if (!task) {
        uv_idle_stop(idle);
    }
}

void run_queue_init(RunQueue *queue, uv_loop_t *loop, void (*run)(Task *task)) {
    *queue = (RunQueue){.run = run};
    for (int level = 0; level < LEVEL_COUNT; level++) {
        TAILQ_INIT(&queue->levels[level]);
    }
    uv_idle_init(loop, &queue->idle);
    queue->idle.data = queue;
}

void run_queue_close(RunQueue *queue) {
    uv_close((uv_handle_t *)&queue->idle, NULL);
}

void run_queue_add(RunQueue *queue, Task *task) {
    assert(!task->level);
    int level = ilogbf(1 + task->recent_microseconds / first_level_microseconds);
    task->level = &queue->levels[earlier(level, LEVEL_COUNT - 1)];
    task->queued_at = queue->busy_time;
    TAILQ_INSERT_TAIL(task->level, task, link);
    uv_idle_start(&queue->idle, on_idle);
}

BmlTime run_queue_remove(const RunQueue *queue, Task *task) {
    if (!task->level) {
        return 0;
    }
    TAILQ_REMOVE(task->level, task, link);
    task->level = NULL;
    return queue->busy_time - task->queued_at;
}
