#include "server/engine/tts_queue.h"

#include "server/voice/worker.h"

void tts_queue_go_on(TtsQueue *tts_queue) {
    Engine *engine = tts_queue->engine;
    while (!tts_queue->worker_process.is_busy && !TAILQ_EMPTY(&engine->talkers)) {
        Instance *instance = TAILQ_FIRST(&engine->talkers);
        instance_set_talking(instance, false);
        BmlSentence sentence;
        if (bml_character_next_sentence(instance->character, &sentence)) {
            engine->prompted = instance;
            tts_queue->ticket = sentence.ticket;
            worker_process_ask(&tts_queue->worker_process, worker_request(&sentence));
        }
    }
}

static void on_answer(WorkerProcess *worker_process, BmlBytes line) {
    TtsQueue *tts_queue = OWNER_OF(worker_process, TtsQueue, worker_process);
    Instance *instance = tts_queue->engine->prompted;
    tts_queue->engine->prompted = NULL;
    if (instance) {
        instance_set_talking(instance, false);
        instance_set_talking(instance, true);
        tts_queue->on_delivered(tts_queue, (Delivered){instance, tts_queue->ticket, line});
    }
    tts_queue_go_on(tts_queue);
}

void tts_queue_init(TtsQueue *tts_queue, uv_loop_t *loop, Engine *engine,
                    void (*on_delivered)(TtsQueue *, Delivered)) {
    *tts_queue = (TtsQueue){engine, .on_delivered = on_delivered};
    worker_process_init(&tts_queue->worker_process, loop, on_answer);
}

void tts_queue_close(TtsQueue *tts_queue) {
    worker_process_close(&tts_queue->worker_process);
}
