/* Decides which sentence the voice is to make next. Characters take turns, a sentence each, and of
 * one character's sentences the one that is needed soonest goes first. */
#pragma once

#include "server/engine/instance.h"
#include "server/voice/worker_process.h"

/* What came of one sentence. */
typedef struct {
    Instance *instance;
    uint64_t ticket;
    BmlBytes chunk; /* as the booth gives it */
} Delivered;

typedef struct TtsQueue {
    Engine *engine;
    WorkerProcess worker_process;
    uint64_t ticket; /* of the sentence that is being made, for the stage's `prompted` actor */
    void (*on_delivered)(struct TtsQueue *tts_queue, Delivered delivered);
} TtsQueue;

/* A prompter must not be moved once initialised. */
void tts_queue_init(TtsQueue *tts_queue, uv_loop_t *loop, Engine *engine,
                    void (*on_delivered)(TtsQueue *, Delivered));
void tts_queue_close(TtsQueue *tts_queue);

/* Call it when an actor may have been given something to say. */
void tts_queue_go_on(TtsQueue *tts_queue);
