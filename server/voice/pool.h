/* The voice workers, and the characters that wait for them. What is needed soonest is made first,
 * and nothing is made long before it is needed. Nothing here blocks, apart from the start. */
#pragma once

#include "base/memory.h"
#include "server/voice/worker_process.h"

#include <cJSON.h>
#include <sys/queue.h>

enum { DEFAULT_VOICE_WORKERS = 4, MAX_VOICE_WORKERS = 64 };

/* A character, as the pool knows it. Zeroed, it has no request. */
typedef struct Requester {
    bool is_waiting;
    BmlTime due; /* of its most urgent request, on the daemon's clock */
    TAILQ_ENTRY(Requester) link;
} Requester;

typedef struct {
    const char *const *flags; /* the values of --voice */
    size_t flag_count;
    size_t max_workers;

    /* Gives the requester's most urgent request, or returns false. Both of these must then call
     * pool_set_due. */
    bool (*take)(Requester *requester, BmlVoiceRequest *request);

    /* Gives it a chunk, or else a failure. Both are borrowed. */
    void (*answer)(Requester *requester, uint64_t ticket, const char *chunk, const char *failure);
} PoolOptions;

typedef struct {
    struct VoicePool *pool;
    WorkerProcess *process; /* NULL if this place is free */
    enum { WORKER_STARTING, WORKER_IDLE, WORKER_BUSY } state;
    Requester *requester; /* whose request it has; NULL if that is no longer wanted */
    uint64_t ticket;
} PoolWorker;

typedef struct VoicePool {
    uv_loop_t *loop;
    PoolOptions options;
    PoolWorker workers[MAX_VOICE_WORKERS];
    TAILQ_HEAD(, Requester) waiting;
    uv_timer_t timer;
    BmlTime wake; /* when that goes off, or BML_NEVER */
    bool is_dispatching;
    cJSON *voices;       /* as the first worker listed them */
    char *start_failure; /* or why it could not */
} VoicePool;

/* A pool must not be moved once initialised. */
void pool_init(VoicePool *pool, uv_loop_t *loop, PoolOptions options);

/* Starts the first workers, and runs the loop until their engines are ready or it is stopped.
 * Returns false if they are not; `start_failure` then says why, unless the loop was stopped. */
bool pool_start(VoicePool *pool, const bool *is_stopped);

/* Kills the workers. No answer comes after this. Run the loop afterwards, to close the handles. */
void pool_close(VoicePool *pool);

/* Says when the requester's most urgent request is needed, or BML_NEVER if it has none. That
 * request may be taken before this returns. */
void pool_set_due(VoicePool *pool, Requester *requester, BmlTime due);

/* Drops the requester's waiting and the answers that are being made for it. */
void pool_forget(VoicePool *pool, Requester *requester);
