#include "bml/timeline/voices.h"

#include "bml/language/limits.h"
#include "bml/model/message.h"
#include "bml/timeline/requests.h"
#include "bml/timeline/review.h"

/* ---- Workers that answer at once ---- */

static char *add_answer(VoicePlayback *playback, const Chunk *answer, BmlTime now, Report *report) {
    char *fault = playback_add_answer(playback, answer, now, report);
    request_note_answer(playback, answer);
    return fault;
}

static void give_up_aligning(VoicePlayback *playback, const char *cause, BmlTime now,
                             Report *report) {
    report_add(report, NULL, "the words are not aligned with the audio: %s", cause);
    playback_stop_aligning(playback, now, report);
}

static char *ask_once(VoicePlayback *playback, VoiceHook hook, BmlTime now, Report *report) {
    Asking before = playback->asking;
    OwnedRequest owned = {0};
    request_make(playback, &owned);
    char *failure = NULL;
    BmlMessage *message = hook.is_set ? hook.function(hook.user, &owned.request, &failure) : NULL;
    if (!hook.is_set) {
        Chunk silence = request_answer_in_silence(playback, &owned.request);
        failure = add_answer(playback, &silence, now, report);
        chunk_clear(&silence);
    } else if (message) {
        const char *fault = message_why_no_chunk(message);
        free(failure);
        failure =
            fault ? memory_copy_text(fault) : add_answer(playback, &message->chunk, now, report);
    } else {
        playback->asking = before;
    }
    bml_message_destroy(message);
    request_clear(&owned);
    return failure;
}

/* Asks until the worker leaves a request for later. Returns NULL, or why the synthesizer failed,
 * which the caller frees. */
static char *ask_now(VoicePlayback *playback, BmlTime now, Report *report) {
    bool synthesizes = playback->voice->source == SOURCE_TEXT;
    VoiceHook hook =
        synthesizes ? playback->voice_spec->synthesizer : playback->voice_spec->aligner;
    char *failure = NULL;
    for (bool has_answered = hook.function || !hook.is_set;
         has_answered && !failure && request_is_ready(playback);) {
        unsigned revision = playback->voice->revision;
        failure = ask_once(playback, hook, now, report);
        has_answered = playback->voice->revision != revision;
    }
    if (failure && !synthesizes) {
        give_up_aligning(playback, failure, now, report);
        free(failure);
        return NULL;
    }
    return failure;
}

bool voices_begin(const Timeline *timeline, BmlTime now, Block *block, Report *report) {
    char *failure = NULL;
    ARRAY_FOREACH(playback, *scheduler_playbacks(block->scheduler)) {
        (*playback)->usual_choice = timeline->usual_voice;
        /* Better lips are not worth a place that a stream or a text would be refused. */
        if ((*playback)->voice->is_complete && voice_work((*playback)->voice) != WORK_NONE &&
            timeline->awaiting_audio_count >= MAX_BLOCKS_AWAITING_AUDIO / 2) {
            playback_stop_aligning(*playback, now, report);
        }
        failure = failure ? failure : ask_now(*playback, now, report);
    }
    bool can_play = failure == NULL;
    if (failure) {
        report_add(report, NULL, "%s", failure);
    }
    free(failure);
    return can_play;
}

/* ---- Finding ---- */

void voices_give_tickets(Timeline *timeline, Block *block) {
    ARRAY_FOREACH(playback, *scheduler_playbacks(block->scheduler)) {
        Asking *asking = &(*playback)->asking;
        VoiceWork work = voice_work((*playback)->voice);
        if (work != WORK_NONE && work != asking->work) {
            asking->ticket = ++timeline->last_ticket;
            asking->work = work;
            asking->is_out = false;
        }
    }
}

static BlockVoice find(const Timeline *timeline, uint64_t ticket, BlockName name) {
    Block *block = NULL;
    TAILQ_FOREACH(block, &timeline->awaiting_audio, audio_link) {
        ARRAY_FOREACH(playback, *scheduler_playbacks(block->scheduler)) {
            const Voice *voice = (*playback)->voice;
            if (ticket ? (*playback)->asking.ticket == ticket && voice_work(voice) != WORK_NONE &&
                             !(*playback)->failure
                       : !voice->has_all_input && block_has_name(block, name)) {
                return (BlockVoice){block, *playback};
            }
        }
    }
    return (BlockVoice){0};
}

BlockVoice voices_find_stream(const Timeline *timeline, BlockName name) {
    return find(timeline, 0, name);
}

BlockVoice voices_find_ticket(const Timeline *timeline, uint64_t ticket) {
    return ticket ? find(timeline, ticket, (BlockName){0}) : (BlockVoice){0};
}

/* ---- Changes ---- */

/* How a voice stood before it was changed. */
typedef struct {
    BlockVoice voice;
    BmlTime now;
    Pause pause;
    Report report;
} Update;

static Update begin_update(BlockVoice voice, BmlTime now) {
    review_fix_begun(voice.block, now);
    voice.playback->newly_reached.count = 0;
    return (Update){voice, now, .pause = playback_last_pause(voice.playback)};
}

static void abandon(Timeline *timeline, BmlTime now, Block *block, const char *cause) {
    Report report = {0};
    report_add(&report, NULL, "%s", cause);
    listener_notify(&timeline->listener, block, BML_FAILED, &report);
    queue_remove(timeline, now, block);
    review_all(timeline, now);
}

/* What was made before the failure is played first. */
static void fail_synthesis(Timeline *timeline, BmlTime now, BlockVoice voice, const char *cause) {
    VoicePlayback *playback = voice.playback;
    if (playback->ready == BML_NEVER || playback->failure || playback->voice_spec->has_old_rules) {
        abandon(timeline, now, voice.block, cause);
    } else {
        playback->failure = memory_copy_text(cause);
        review_all(timeline, now);
    }
}

/* Most chunks move nothing, and only bring more words to report. This adds their cues. It returns
 * false if the block must be solved again instead. */
static bool extend_script(Update *update) {
    Block *block = update->voice.block;
    const VoicePlayback *playback = update->voice.playback;
    return block->stage >= STAGE_WAITING && !playback->voice->is_complete &&
           playback_last_pause(playback).delay == update->pause.delay &&
           bind_words(block->scheduler, &update->report) == block->scheduler->awaited_words &&
           script_cue_newly_reached(block->script, playback, update->now - block->start);
}

static void end_update(Timeline *timeline, Update *update) {
    Block *block = update->voice.block;
    char *failure = ask_now(update->voice.playback, update->now, &update->report);
    block->is_stale = block->is_stale || !extend_script(update);
    listener_notify(&timeline->listener, block, BML_WARNED, &update->report);
    voices_give_tickets(timeline, block);
    review_note_change(timeline, block);
    if (failure) {
        fail_synthesis(timeline, update->now, update->voice, failure);
    } else {
        review_all(timeline, update->now);
    }
    free(failure);
}

void voices_feed(Timeline *timeline, BmlTime now, BlockVoice voice, const Chunk *chunk) {
    Update update = begin_update(voice, now);
    playback_feed(voice.playback, chunk, now, &update.report);
    end_update(timeline, &update);
}

char *voices_answer(Timeline *timeline, BmlTime now, BlockVoice voice, const Chunk *chunk) {
    Update update = begin_update(voice, now);
    char *fault = add_answer(voice.playback, chunk, now, &update.report);
    if (!fault) {
        end_update(timeline, &update);
    }
    return fault;
}

void voices_fail(Timeline *timeline, BmlTime now, BlockVoice voice, const char *cause) {
    if (voice.playback->voice->source == SOURCE_TEXT) {
        fail_synthesis(timeline, now, voice, cause);
        return;
    }
    Update update = begin_update(voice, now);
    give_up_aligning(voice.playback, cause, now, &update.report);
    end_update(timeline, &update);
}

/* ---- Deadlines ---- */

static void change_at_deadline(Timeline *timeline, BmlTime now, Deadline deadline) {
    VoicePlayback *playback = deadline.voice.playback;
    Update update = begin_update(deadline.voice, now);
    if (deadline.kind == DEADLINE_CUT_OFF) {
        voice_cut(playback->voice, playback_played(playback, now));
    } else if (deadline.kind == DEADLINE_WORD) {
        playback_close_word(playback, now, &update.report);
    } else if (deadline.kind == DEADLINE_URGENT) {
        playback->asking.is_urgent = playback->asking.has_news = true;
    } else {
        report_add(&update.report, NULL,
                   "no %s has come for %d seconds, so the speech is ended; a stream's final "
                   "chunk has \"last\":true",
                   playback->voice->source == SOURCE_TEXT ? "text" : "audio",
                   STREAM_TIMEOUT_SECONDS);
        playback_feed(playback, &(Chunk){.is_last = true}, now, &update.report);
    }
    end_update(timeline, &update);
}

void voices_meet_deadline(Timeline *timeline, BmlTime now) {
    Deadline deadline = deadlines_find_first(timeline);
    if (deadline.time > now) {
        review_all(timeline, now);
    } else if (deadline.kind == DEADLINE_WORKER) {
        voices_fail(timeline, now, deadline.voice,
                    "the voice has not got to this text in two minutes");
    } else if (deadline.kind == DEADLINE_FAILURE) {
        abandon(timeline, now, deadline.voice.block, deadline.voice.playback->failure);
    } else if (deadline.kind == DEADLINE_PAUSE) {
        abandon(timeline, now, deadline.voice.block,
                "the speech has been paused for five minutes, with no \"resume\" or \"stop\"");
    } else {
        change_at_deadline(timeline, now, deadline);
    }
}

void voices_free_played(Timeline *timeline, uint64_t handle) {
    Block *block = queue_find(timeline, (BlockName){.handle = handle});
    ARRAY_FOREACH(playback, *scheduler_playbacks(block->scheduler)) {
        if (playback_free_played(*playback)) {
            review_note_change(timeline, block);
        }
    }
}

/* ---- Pauses ---- */

static bool has_no_end(const void *timeline, uint64_t handle) {
    const Block *block = queue_find(timeline, (BlockName){.handle = handle});
    return block && block->end == BML_NEVER;
}

static bool pause_voices(Block *block, BmlTime now) {
    bool has_paused = false;
    ARRAY_FOREACH(playback, *scheduler_playbacks(block->scheduler)) {
        if (playback_can_pause(*playback)) {
            playback_pause(*playback, now);
            has_paused = true;
        }
    }
    scheduler_free_paused(block->scheduler);
    return has_paused;
}

/* A block refers only to older ones, so one pass finds all whose times the pause makes unknown. */
size_t voices_pause(Timeline *timeline, BmlTime now, BlockName name, PauseListener *listener,
                    void *user) {
    size_t count = 0;
    Block *block = NULL;
    TAILQ_FOREACH(block, &timeline->by_age, age_link) {
        bool has_room =
            block->end == BML_NEVER || count == 0 || timeline->open_count < MAX_OPEN_BLOCKS;
        if (!block->scheduler || !has_room) {
            continue;
        }
        review_fix_begun(block, now);
        bool is_moved = count > 0 && bind_forget_times(block->scheduler, now, has_no_end, timeline);
        bool is_behind_pause = count > 0 && block->stage == STAGE_BLOCKED;
        bool is_paused =
            block_has_name(block, name) && !is_behind_pause && pause_voices(block, now);
        block->is_stale |= is_moved || is_paused;
        if ((is_moved || is_paused) && block->end != BML_NEVER) {
            queue_reopen(timeline, now, block);
        }
        if (is_paused) {
            listener(user, block);
            count++;
        }
    }
    review_all(timeline, now);
    return count;
}

/* When its voices were last paused, or -1 if none is paused or it does not have the name. */
static BmlTime pause_time(const Block *block, BlockName name) {
    BmlTime time = -1;
    for (size_t i = 0; block->scheduler && i < scheduler_playbacks(block->scheduler)->count; i++) {
        BmlTime paused = scheduler_playbacks(block->scheduler)->items[i]->paused;
        time = paused != BML_NEVER && block_has_name(block, name) ? later(time, paused) : time;
    }
    return time;
}

/* Voices of different pauses would cut each other off, so only the latest pause is undone. */
size_t voices_resume(Timeline *timeline, BmlTime now, BlockName name, PauseListener *listener,
                     void *user) {
    size_t count = 0;
    Block *block = NULL;
    BmlTime latest = 0;
    TAILQ_FOREACH(block, &timeline->by_age, age_link) {
        latest = later(latest, pause_time(block, name));
    }
    TAILQ_FOREACH(block, &timeline->by_age, age_link) {
        if (pause_time(block, name) != latest) {
            continue;
        }
        review_fix_begun(block, now);
        ARRAY_FOREACH(playback, *scheduler_playbacks(block->scheduler)) {
            if ((*playback)->paused != BML_NEVER) {
                playback_resume(*playback, now);
            }
        }
        block->is_stale = true;
        listener(user, block);
        count++;
    }
    review_all(timeline, now);
    return count;
}
