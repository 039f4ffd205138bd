#include "server/voice/prompter.h"

#include "realizer/character.h"
#include "server/voice/worker.h"

/* For guessing when the turn of a text will come, before those ahead of it have been made. */
static const BmlTime usual_word = MILLISECONDS(300);

/* NULL if all have been made. */
static Recital *most_urgent(const Timeline *timeline) {
    Recital *best = NULL;
    BmlTime best_due = BML_NEVER;
    BmlTime queue_end = 0;
    const Block *block = NULL;
    TAILQ_FOREACH(block, &timeline->unheard, unheard_link) {
        BmlTime start =
            block->stage == STAGE_BEHIND ? later(block->start, queue_end) : block->start;
        ARRAY_FOREACH(item, *plan_recitals(block->plan)) {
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
static char *next_request(const Recital *recital) {
    const Prose *prose = &recital->voicing->prose;
    size_t index = 0;
    while (index + 1 < prose->sentence_ends.count &&
           prose->sentence_ends.items[index] <= recital->voice->timed_words) {
        index++;
    }
    char *sentence = prose_sentence(prose, index);
    char *request = worker_request(sentence, index + 1 == prose->sentence_ends.count);
    free(sentence);
    return request;
}

void prompter_go_on(Prompter *prompter) {
    Stage *stage = prompter->stage;
    while (!prompter->booth.is_busy && !TAILQ_EMPTY(&stage->talkers)) {
        Actor *actor = TAILQ_FIRST(&stage->talkers);
        const Recital *recital = most_urgent(character_timeline_view(actor->character));
        actor_set_talking(actor, false);
        if (recital) {
            stage->prompted = actor;
            prompter->ticket = recital->ticket;
            booth_ask(&prompter->booth, next_request(recital));
        }
    }
}

static void on_answer(Booth *booth, BmlBytes line) {
    Prompter *prompter = OWNER_OF(booth, Prompter, booth);
    Actor *actor = prompter->stage->prompted;
    prompter->stage->prompted = NULL;
    if (actor) {
        actor_set_talking(actor, false);
        actor_set_talking(actor, true);
        prompter->on_delivered(prompter, (Delivered){actor, prompter->ticket, line});
    }
    prompter_go_on(prompter);
}

void prompter_init(Prompter *prompter, uv_loop_t *loop, Stage *stage,
                   void (*on_delivered)(Prompter *, Delivered)) {
    *prompter = (Prompter){stage, .on_delivered = on_delivered};
    booth_init(&prompter->booth, loop, on_answer);
}

void prompter_close(Prompter *prompter) {
    booth_close(&prompter->booth);
}
