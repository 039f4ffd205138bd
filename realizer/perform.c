/* Gives a character its messages, and the sentences that a synthesizer makes for it. */
#include "realizer/character.h"

/* ---- Messages ---- */

void bml_character_set_admission(BmlCharacter *character, BmlAdmission *admit, void *user) {
    character->admit = admit;
    character->admission_user = user;
}

/* Returns false, with the refusal as the only issue, if `added` may not join `kept`. */
static bool admit(BmlCharacter *character, BmlQueue kept, BmlQueue added) {
    const char *refusal =
        character->admit ? character->admit(character->admission_user, kept, added) : NULL;
    if (refusal) {
        report_clear(&character->issues);
        report_add(&character->issues, NULL, "%s", refusal);
    }
    return refusal == NULL;
}

/* A REPLACE makes its own room, so that a character whose queue is full can still be redirected. */
static bool admit_block(BmlCharacter *character, const Block *block) {
    BmlTime length = time_is_known(block->script->length) ? block->script->length : 0;
    return admit(character,
                 block->composition == COMPOSITION_REPLACE ? (BmlQueue){0}
                                                           : bml_character_queue(character),
                 (BmlQueue){1, block->bytes, block->start + length});
}

/* Returns NULL if the block is refused. */
static const Block *add_block(BmlCharacter *character, const BmlMessage *message, uint64_t sender) {
    Timeline *timeline = &character->timeline;
    Block *block = timeline_propose(timeline, character->now, message, sender, &character->issues);
    if (block && admit_block(character, block)) {
        if (block->composition == COMPOSITION_REPLACE) {
            low_priority_stop(&character->low, 0, character->now);
        }
        timeline_submit(timeline, character->now, block);
        return block;
    }
    if (block) {
        block_destroy(block);
    }
    return NULL;
}

static BlockName block_name(const BmlMessage *message) {
    return (BlockName){message->id, (uint64_t)message->handle};
}

/* The key by which the message names its block, for an error. */
static const char *naming_key(const BmlMessage *message) {
    return message->handle ? "handle" : "id";
}

static BmlOutcome stop(BmlCharacter *character, const BmlMessage *message) {
    size_t removed = timeline_stop(&character->timeline, character->now, block_name(message));
    bool is_for_all = !message->id && !message->handle;
    if (is_for_all) {
        low_priority_stop(&character->low, 0, character->now);
        hearing_stop(&character->hearing);
    }
    if (removed > 0 || is_for_all) {
        return BML_STOPPED;
    }
    report_add(&character->issues, PATH_KEY(NULL, naming_key(message)),
               "no running or queued block has this %s",
               message->id && message->handle ? "id and handle" : naming_key(message));
    return BML_NO_SUCH_BLOCK;
}

static BmlOutcome feed(BmlCharacter *character, PendingVoice awaited, const Chunk *chunk) {
    const size_t most_growth = 2; /* 8-bit audio is kept as 16-bit */
    size_t bytes = most_growth * chunk_bytes(chunk);
    if (bytes > 0 &&
        !admit(character, bml_character_queue(character), (BmlQueue){.bytes = bytes})) {
        return BML_REFUSED;
    }
    const char *refusal = voice_refusal(awaited.playback->voice, chunk);
    if (refusal) {
        report_add(&character->issues, NULL, "%s", refusal);
        return BML_REFUSED;
    }
    timeline_feed(&character->timeline, character->now, awaited, chunk);
    return BML_DONE;
}

static BmlOutcome add_chunk(BmlCharacter *character, const BmlMessage *message) {
    PendingVoice awaited = timeline_find_voice(&character->timeline, 0, block_name(message));
    if (awaited.block) {
        return feed(character, awaited, &message->chunk);
    }
    const Path *path = PATH_KEY(NULL, naming_key(message));
    if (message->id || message->handle) {
        report_add(&character->issues, path,
                   "no running or queued block with this %s has an open stream",
                   naming_key(message));
    } else {
        report_add(&character->issues, path, "no running or queued block has an open stream");
    }
    return BML_REFUSED;
}

static BmlOutcome hear(BmlCharacter *character, const BmlMessage *message) {
    if (!admit(character, bml_character_queue(character),
               (BmlQueue){.bytes = message->activity.count * sizeof(Span)})) {
        return BML_REFUSED;
    }
    const char *refusal = hearing_add(&character->hearing, message, character->now);
    if (refusal) {
        report_add(&character->issues, NULL, "%s", refusal);
    }
    return refusal ? BML_REFUSED : BML_DONE;
}

static BmlOutcome place_target(BmlCharacter *character, const BmlMessage *message) {
    TargetTable *targets = &character->timeline.targets;
    const Path *path = PATH_KEY(NULL, "name");
    if (!message->position.given) {
        if (!targets_remove(targets, message->name)) {
            report_add(&character->issues, path, "no target has this name");
        }
    } else {
        const PlacedTarget *target = targets_place(targets, message->name, message->position);
        if (target) {
            body_follow(&character->body, target, character->now);
        } else {
            report_add(&character->issues, path, "the character is past the limit of %d targets",
                       MAX_TARGETS);
        }
    }
    return character->issues.issues.count ? BML_REFUSED : BML_DONE;
}

BmlReceipt bml_character_perform(BmlCharacter *character, const BmlMessage *message,
                                 uint64_t sender) {
    character_wake(character);
    report_clear(&character->issues);
    BmlReceipt receipt = {.outcome = BML_IGNORED};
    const Block *accepted = NULL;
    if (message->kind == MESSAGE_BEHAVIOURS) {
        accepted = add_block(character, message, sender);
        receipt = accepted
                      ? (BmlReceipt){BML_ACCEPTED, accepted->id, accepted->start, accepted->end}
                      : (BmlReceipt){.outcome = BML_REFUSED};
    } else if (message->kind == MESSAGE_STOP) {
        receipt.outcome = stop(character, message);
    } else if (message->kind == MESSAGE_CHUNK) {
        receipt.outcome = add_chunk(character, message);
    } else if (message->kind == MESSAGE_HEAR) {
        receipt.outcome = hear(character, message);
    } else if (message->kind == MESSAGE_TARGET) {
        receipt.outcome = place_target(character, message);
    }
    character->timeline.listener.block = accepted;
    return receipt;
}

const BmlIssue *bml_character_issues(const BmlCharacter *character, size_t *count) {
    *count = character->issues.issues.count;
    return character->issues.issues.items;
}

/* ---- Sentences ---- */

/* NULL if no text is waiting for the synthesizer. */
static const VoicePlayback *most_urgent_text(const Timeline *timeline) {
    const BmlTime usual_word = MILLISECONDS(300); /* for what is not synthesized yet */
    const VoicePlayback *best = NULL;
    BmlTime best_due = BML_NEVER;
    BmlTime queue_end = 0;
    const Block *block = NULL;
    TAILQ_FOREACH(block, &timeline->awaiting_audio, audio_link) {
        BmlTime start =
            block->stage == STAGE_BLOCKED ? later(block->start, queue_end) : block->start;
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

bool bml_character_next_sentence(BmlCharacter *character, BmlSentence *sentence) {
    const VoicePlayback *playback = most_urgent_text(&character->timeline);
    free(character->sentence);
    character->sentence = playback ? playback_next_sentence(playback, &sentence->is_last) : NULL;
    sentence->words = character->sentence;
    sentence->ticket = playback ? playback->ticket : 0;
    return playback != NULL;
}

BmlOutcome bml_character_add_sentence(BmlCharacter *character, uint64_t ticket,
                                      const BmlMessage *chunk, const char *failure) {
    Timeline *timeline = &character->timeline;
    character_wake(character);
    report_clear(&character->issues);
    PendingVoice awaited =
        ticket ? timeline_find_voice(timeline, ticket, (BlockName){0}) : (PendingVoice){0};
    if (!awaited.block) {
        return BML_NO_SUCH_BLOCK;
    }
    failure = chunk ? message_why_no_chunk(chunk) : failure;
    if (chunk && !failure && feed(character, awaited, &chunk->chunk) == BML_DONE) {
        return BML_DONE;
    }
    if (character->issues.issues.count == 0) {
        report_add(&character->issues, NULL, "%s", failure ? failure : "the synthesizer failed");
    }
    timeline_abandon(timeline, character->now, awaited.block,
                     character->issues.issues.items->message);
    return BML_REFUSED;
}
