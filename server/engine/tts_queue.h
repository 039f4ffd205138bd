/* Decides which sentence the voice worker synthesizes next. Characters take turns, a sentence each,
 * and each offers the sentence that it needs soonest. */
#pragma once

#include "server/engine/instance.h"
#include "server/voice/supervisor.h"

typedef struct TtsQueue TtsQueue;

/* `chunk` is the text of a `chunk` message, and is borrowed. It is NULL if the worker failed. */
typedef void TtsCallback(TtsQueue *queue, Instance *instance, uint64_t ticket, const char *chunk);

struct TtsQueue {
    Engine *engine;
    Supervisor supervisor;
    uint64_t ticket; /* of the sentence that is being synthesized for the engine's `tts_active` */
    TtsCallback *on_synthesized;
};

/* A queue must not be moved once initialised. */
void tts_queue_init(TtsQueue *queue, uv_loop_t *loop, Engine *engine, TtsCallback *on_synthesized);
void tts_queue_close(TtsQueue *queue);

/* Starts on the next sentence if the worker is idle. Call it after an instance takes a block. */
void tts_queue_poll(TtsQueue *queue);
