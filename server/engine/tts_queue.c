#include "server/engine/tts_queue.h"

#include "server/voice/worker.h"

void tts_queue_poll(TtsQueue *queue) {
    Engine *engine = queue->engine;
    while (!queue->supervisor.is_busy && !TAILQ_EMPTY(&engine->tts_waiting)) {
        Instance *instance = TAILQ_FIRST(&engine->tts_waiting);
        instance_set_tts_waiting(instance, false);
        BmlSentence sentence;
        if (bml_character_next_sentence(instance->character, &sentence)) {
            engine->tts_active = instance;
            queue->ticket = sentence.ticket;
            supervisor_request(&queue->supervisor, worker_request(&sentence));
        }
    }
}

static void on_answer(Supervisor *supervisor, const char *line) {
    TtsQueue *queue = OWNER_OF(supervisor, TtsQueue, supervisor);
    Instance *instance = queue->engine->tts_active;
    queue->engine->tts_active = NULL;
    if (instance) {
        /* To the back of the queue. */
        instance_set_tts_waiting(instance, false);
        instance_set_tts_waiting(instance, true);
        queue->on_synthesized(queue, instance, queue->ticket, line);
    }
    tts_queue_poll(queue);
}

void tts_queue_init(TtsQueue *queue, uv_loop_t *loop, Engine *engine, TtsCallback *on_synthesized) {
    *queue = (TtsQueue){engine, .on_synthesized = on_synthesized};
    supervisor_init(&queue->supervisor, loop, on_answer);
}

void tts_queue_close(TtsQueue *queue) {
    supervisor_close(&queue->supervisor);
}
