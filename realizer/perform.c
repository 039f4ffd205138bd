/* Gives a character its messages, and the answers of its synthesizer and its aligner. */
#include "bml/speech/voice_input.h"
#include "bml/timeline/voices.h"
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
    return admit(character,
                 block->composition == COMPOSITION_REPLACE ? (BmlQueue){0}
                                                           : bml_character_queue(character),
                 (BmlQueue){1, block->bytes, timeline_earliest_end(&character->timeline, block)});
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

static BmlOutcome pause_or_resume(BmlCharacter *character, const BmlMessage *message) {
    bool pauses = message->kind == MESSAGE_PAUSE;
    size_t count = (pauses ? voices_pause : voices_resume)(
        &character->timeline, character->now, block_name(message),
        pauses ? character_pause_speech : character_resume_speech, character);
    if (count > 0) {
        return BML_DONE;
    }
    bool is_named = message->id || message->handle;
    report_add(&character->issues, is_named ? PATH_KEY(NULL, naming_key(message)) : NULL,
               "no running or queued block%s%s has a voice that is %s",
               is_named ? " with this " : "", is_named ? naming_key(message) : "",
               pauses ? "unfinished and not paused already" : "paused");
    return BML_REFUSED;
}

static bool admit_chunk(BmlCharacter *character, const Chunk *chunk) {
    const size_t most_growth = 2; /* 8-bit audio is kept as 16-bit */
    size_t bytes = most_growth * chunk_bytes(chunk);
    return bytes == 0 ||
           admit(character, bml_character_queue(character), (BmlQueue){.bytes = bytes});
}

static BmlOutcome add_chunk(BmlCharacter *character, const BmlMessage *message) {
    BlockVoice stream = voices_find_stream(&character->timeline, block_name(message));
    if (stream.block) {
        if (!admit_chunk(character, &message->chunk) ||
            !voice_accepts(stream.playback->voice, &message->chunk, &character->issues, NULL)) {
            return BML_REFUSED;
        }
        voices_feed(&character->timeline, character->now, stream, &message->chunk);
        return BML_DONE;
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
    return hearing_add(&character->hearing, message, character->now, &character->issues)
               ? BML_DONE
               : BML_REFUSED;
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
    } else if (message->kind == MESSAGE_PAUSE || message->kind == MESSAGE_RESUME) {
        receipt.outcome = pause_or_resume(character, message);
    } else if (message->kind == MESSAGE_VOICE) {
        character->timeline.usual_voice = message->choice;
        receipt.outcome = BML_DONE;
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

/* ---- Requests and answers ---- */

BmlTime bml_character_request_due(const BmlCharacter *character) {
    return requests_most_urgent(&character->timeline, character->now).due;
}

bool bml_character_take_request(BmlCharacter *character, BmlVoiceRequest *request) {
    VoicePlayback *playback = requests_most_urgent(&character->timeline, character->now).playback;
    if (playback) {
        request_make(playback, &character->request);
        *request = character->request.request;
    }
    return playback != NULL;
}

BmlOutcome bml_character_answer(BmlCharacter *character, uint64_t ticket, const BmlMessage *chunk,
                                const char *failure) {
    Timeline *timeline = &character->timeline;
    character_wake(character);
    report_clear(&character->issues);
    request_clear(&character->request);
    BlockVoice voice = voices_find_ticket(timeline, ticket);
    if (!voice.block) {
        return BML_NO_SUCH_BLOCK;
    }
    failure = chunk ? message_why_no_chunk(chunk) : failure ? failure : "the voice failed";
    char *fault = NULL;
    if (!failure && admit_chunk(character, &chunk->chunk)) {
        failure = fault = voices_answer(timeline, character->now, voice, &chunk->chunk);
    }
    if (failure) {
        report_add(&character->issues, NULL, "%s", failure);
    }
    free(fault);
    if (character->issues.issues.count == 0) {
        return BML_DONE;
    }
    voices_fail(timeline, character->now, voice, character->issues.issues.items->message);
    return BML_REFUSED;
}
