#include "server/voice/tts_queue.h"

#include "realizer/character.h"
#include "server/voice/worker.h"

/* For guessing when the turn of a text will come, before those ahead of it have been made. */
static const BmlTime usual_word = MILLISECONDS(300);

/* NULL if all have been made. */
static VoicePlayback *most_urgent(const Timeline *timeline) {
    VoicePlayback *best = NULL;
    BmlTime best_due = BML_NEVER;
    BmlTime queue_end = 0;
    const Block *block = NULL;
    TAILQ_FOREACH(block, &timeline->unheard, unheard_link) {
        BmlTime start =
            block->stage == STAGE_BEHIND ? later(block->start, queue_end) : block->start;
        ARRAY_FOREACH(item, *scheduler_playbacks(block->scheduler)) {
            const Voice *voice = (*item)->voice;
            queue_end = later(queue_end, start + (BmlTime)voice->marks.words.count * usual_word);
            if ((*item)->ticket && !voice->is_complete && start + voice->length < best_due) {
                best = *item;
                best_due = start + voice->length;
            }
        }
    }
    return best;
}

/* The sentence that begins with the first word that has no time yet. */
static char *next_request(const VoicePlayback *playback) {
    const Prose *prose = &playback->voice_spec->prose;
    size_t index = 0;
    while (index + 1 < prose->sentence_ends.count &&
           prose->sentence_ends.items[index] <= playback->voice->timed_words) {
        index++;
    }
    char *sentence = prose_sentence(prose, index);
    char *request = worker_request(sentence, index + 1 == prose->sentence_ends.count);
    free(sentence);
    return request;
}

void tts_queue_go_on(TtsQueue *tts_queue) {
    Engine *engine = tts_queue->engine;
    while (!tts_queue->worker_process.is_busy && !TAILQ_EMPTY(&engine->talkers)) {
        Instance *instance = TAILQ_FIRST(&engine->talkers);
        const VoicePlayback *playback = most_urgent(character_timeline_view(instance->character));
        instance_set_talking(instance, false);
        if (playback) {
            engine->prompted = instance;
            tts_queue->ticket = playback->ticket;
            worker_process_ask(&tts_queue->worker_process, next_request(playback));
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
