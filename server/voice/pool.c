#include "server/voice/pool.h"

#include "base/clock.h"
#include "server/common/metrics.h"
#include "server/common/uptime.h"

#include <string.h>

/* A request is taken this long before it is needed. A block with references waits for 10 s of its
 * speech, and each sentence that is made ahead holds memory. */
static const BmlTime lookahead = 15 * BML_SECOND;

/* While others are busy, the last idle worker is kept for what is needed within this time. */
static const BmlTime urgent = 2 * BML_SECOND;

/* The first workers have no limit, since an engine may be fetching a voice. */
enum { RESTART_PATIENCE_MILLISECONDS = 60000 };

static void dispatch(VoicePool *pool);

/* ---- Workers ---- */

typedef struct {
    size_t starting, idle, busy;
    PoolWorker *first_idle, *free_place;
} WorkerCounts;

static WorkerCounts count_workers(VoicePool *pool) {
    WorkerCounts counts = {0};
    for (size_t i = pool->options.max_workers; i-- > 0;) {
        PoolWorker *worker = &pool->workers[i];
        if (!worker->process) {
            counts.free_place = worker;
        } else if (worker->state == WORKER_IDLE) {
            counts.idle++;
            counts.first_idle = worker;
        } else {
            ++*(worker->state == WORKER_BUSY ? &counts.busy : &counts.starting);
        }
    }
    return counts;
}

static void note_voices(VoicePool *pool, WorkerLine kind, const char *text) {
    if (!pool->voices && kind == WORKER_VOICES) {
        pool->voices = memory_checked(cJSON_Parse(text));
    } else if (!pool->voices && !pool->start_failure) {
        pool->start_failure = memory_copy_text(text);
    }
}

static void on_line(void *user, WorkerLine kind, const char *text) {
    PoolWorker *worker = user;
    PoolWorker was = *worker;
    VoicePool *pool = worker->pool;
    bool has_failed = kind == WORKER_FAILURE;
    if (kind != WORKER_PART) {
        *worker = (PoolWorker){pool, worker->process, .state = WORKER_IDLE};
    }
    metric_add(METRIC_SENTENCES, kind == WORKER_ANSWER && strstr(text, "\"audio\":"));
    if (was.state == WORKER_STARTING) {
        note_voices(pool, kind, text);
    } else if (was.requester && (*text || has_failed)) {
        pool->options.answer(was.requester, was.ticket, has_failed ? NULL : text,
                             has_failed ? text : NULL);
    }
    dispatch(pool);
}

static Requester *most_urgent(const VoicePool *pool) {
    Requester *best = TAILQ_FIRST(&pool->waiting);
    Requester *other = NULL;
    TAILQ_FOREACH(other, &pool->waiting, link) {
        best = other->due < best->due ? other : best;
    }
    return best;
}

/* Otherwise a broken installation would start workers for ever, and its blocks would wait. */
static void fail_most_urgent(VoicePool *pool, const char *failure) {
    Requester *requester = most_urgent(pool);
    BmlVoiceRequest request;
    if (requester && pool->options.take(requester, &request)) {
        pool->options.answer(requester, request.ticket, NULL, failure);
    }
}

static void start_worker(VoicePool *pool, PoolWorker *place, uint64_t patience_milliseconds);

static void on_worker_exit(void *user) {
    PoolWorker *worker = user;
    VoicePool *pool = worker->pool;
    PoolWorker ended = *worker;
    *worker = (PoolWorker){0};
    WorkerCounts counts = count_workers(pool);
    pool->is_dispatching = true;
    if (ended.state != WORKER_STARTING) {
        start_worker(pool, worker, RESTART_PATIENCE_MILLISECONDS);
    } else if (counts.idle + counts.busy == 0) {
        note_voices(pool, WORKER_FAILURE, "the voice's process could not be started");
        fail_most_urgent(pool, "the voice's process could not be started");
    }
    if (ended.requester) {
        pool->options.answer(ended.requester, ended.ticket, NULL,
                             "the voice failed on this text, and has been started again");
    }
    pool->is_dispatching = false;
    if (ended.state != WORKER_STARTING || counts.idle + counts.busy == 0) {
        dispatch(pool);
    }
}

static void start_worker(VoicePool *pool, PoolWorker *place, uint64_t patience_milliseconds) {
    *place = (PoolWorker){pool, .state = WORKER_STARTING};
    place->process = worker_process_start(pool->loop, pool->options.flags, pool->options.flag_count,
                                          patience_milliseconds,
                                          (WorkerListener){on_line, on_worker_exit, place});
}

/* ---- Dispatching ---- */

static void on_timer(uv_timer_t *timer) {
    VoicePool *pool = timer->data;
    pool->wake = BML_NEVER;
    dispatch(pool);
}

static void wake_by(VoicePool *pool, BmlTime time) {
    if (time < pool->wake) {
        pool->wake = time;
        BmlTime wait = later(time - uptime_of_loop(pool->loop), 0);
        uv_timer_start(&pool->timer, on_timer, (uint64_t)(wait / BML_MILLISECOND) + 1, 0);
    }
}

/* Whether a request that is needed at `due` can be given to a worker now. If not, this starts
 * another worker or sets the timer, as need be. */
static bool prepare_for(VoicePool *pool, BmlTime due) {
    WorkerCounts counts = count_workers(pool);
    BmlTime lead = counts.idle == 1 && counts.busy > 0 ? urgent : lookahead;
    if (due - lead > uptime()) {
        wake_by(pool, due - lead);
        return false;
    }
    if (counts.idle == 0 && counts.starting == 0 && counts.free_place) {
        start_worker(pool, counts.free_place, RESTART_PATIENCE_MILLISECONDS);
    }
    return counts.idle > 0;
}

static void dispatch(VoicePool *pool) {
    pool->is_dispatching = true;
    for (Requester *next = NULL; (next = most_urgent(pool)) && prepare_for(pool, next->due);) {
        PoolWorker *worker = count_workers(pool).first_idle;
        BmlVoiceRequest request;
        if (pool->options.take(next, &request)) {
            worker->state = WORKER_BUSY;
            worker->requester = next;
            worker->ticket = request.ticket;
            worker_process_ask(worker->process, &request);
        }
    }
    pool->is_dispatching = false;
}

void pool_set_due(VoicePool *pool, Requester *requester, BmlTime due) {
    bool is_waiting = due != BML_NEVER;
    if (is_waiting && !requester->is_waiting) {
        TAILQ_INSERT_TAIL(&pool->waiting, requester, link);
    } else if (!is_waiting && requester->is_waiting) {
        TAILQ_REMOVE(&pool->waiting, requester, link);
    }
    requester->is_waiting = is_waiting;
    requester->due = due;
    if (is_waiting && !pool->is_dispatching && prepare_for(pool, due)) {
        dispatch(pool);
    }
}

void pool_forget(VoicePool *pool, Requester *requester) {
    pool_set_due(pool, requester, BML_NEVER);
    for (size_t i = 0; i < pool->options.max_workers; i++) {
        if (pool->workers[i].requester == requester) {
            pool->workers[i].requester = NULL;
        }
    }
}

/* ---- Starting and stopping ---- */

void pool_init(VoicePool *pool, uv_loop_t *loop, PoolOptions options) {
    assert(options.max_workers >= 1 && options.max_workers <= MAX_VOICE_WORKERS);
    *pool = (VoicePool){loop, options, .wake = BML_NEVER};
    TAILQ_INIT(&pool->waiting);
    uv_timer_init(loop, &pool->timer);
    pool->timer.data = pool;
}

/* flite's workers start in an instant. Another engine's may take seconds, so a second is kept
 * ready. They start in turn, so that only one fetches a voice. */
bool pool_start(VoicePool *pool, const bool *is_stopped) {
    size_t count = pool->options.flag_count > 0 && pool->options.max_workers > 1 ? 2 : 1;
    for (size_t i = 0; i < count && !pool->start_failure && !*is_stopped; i++) {
        start_worker(pool, &pool->workers[i], 0);
        while (count_workers(pool).starting > 0 && !*is_stopped) {
            uv_run(pool->loop, UV_RUN_ONCE);
        }
    }
    return !pool->start_failure && !*is_stopped;
}

void pool_close(VoicePool *pool) {
    for (size_t i = 0; i < pool->options.max_workers; i++) {
        if (pool->workers[i].process) {
            worker_process_stop(pool->workers[i].process);
        }
    }
    uv_close((uv_handle_t *)&pool->timer, NULL);
    cJSON_Delete(pool->voices);
    free(pool->start_failure);
}
