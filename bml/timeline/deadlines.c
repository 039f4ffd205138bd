#include "bml/timeline/deadlines.h"

/* How long text must stop for its last word to be taken as finished. More of it comes within some
 * tens of milliseconds, as a rule. The first sound cannot wait as long as a later one. */
static const BmlTime first_word_wait = MILLISECONDS(80), word_wait = MILLISECONDS(400),
                     doubtful_word_wait = 2 * BML_SECOND;

/* A slow synthesizer makes a clause in this time. */
static const BmlTime urgent_lead = MILLISECONDS(700);

/* When it will have played all that it has. A speech that is timed by another block does not need
 * its audio until that time is known. */
static BmlTime time_of_running_out(const Block *block, const VoicePlayback *playback) {
    if (block->stage == STAGE_UNREADY) {
        return block->start;
    }
    if (playback->due == BML_NEVER) {
        return bind_awaits_other_blocks(block->scheduler) ? BML_NEVER : block->start;
    }
    return block->start + playback->due + playback_known_length(playback);
}

static BmlTime word_deadline(const VoicePlayback *playback) {
    const Voice *voice = playback->voice;
    TextEnding ending = say_text_ending(&voice->text);
    if (voice->source != SOURCE_TEXT || ending == ENDING_OTHER) {
        return BML_NEVER;
    }
    BmlTime usual_wait = voice->answered_words == 0 ? first_word_wait : word_wait;
    return playback->text_fed + (ending == ENDING_LIKELY ? usual_wait : doubtful_word_wait);
}

static void find_times(const Block *block, const VoicePlayback *playback, BmlTime *times) {
    const Voice *voice = playback->voice;
    times[DEADLINE_WORD] = word_deadline(playback);
    if (playback->paused != BML_NEVER) {
        times[DEADLINE_PAUSE] = playback->paused + PAUSE_TIMEOUT_SECONDS * BML_SECOND;
        return;
    }
    if (!voice->is_complete && playback->voice_spec->is_stream &&
        !playback->voice_spec->has_old_rules) {
        times[DEADLINE_CUT_OFF] = playback->silenced;
    }
    BmlTime needed = voice->is_complete ? BML_NEVER : time_of_running_out(block, playback);
    if (needed == BML_NEVER) {
        return;
    }
    if (playback->failure) {
        times[DEADLINE_FAILURE] = needed;
        return;
    }
    if (voice->has_all_input) {
        times[DEADLINE_WORKER] = later(needed, playback->fed) + WORKER_TIMEOUT_SECONDS * BML_SECOND;
        return;
    }
    times[DEADLINE_SENDER] = later(needed, playback->fed) + STREAM_TIMEOUT_SECONDS * BML_SECOND;
    if (voice->source == SOURCE_TEXT && !playback->asking.is_urgent) {
        times[DEADLINE_URGENT] = needed - urgent_lead;
    }
}

Deadline deadlines_find_first(const Timeline *timeline) {
    Deadline first = {.time = BML_NEVER};
    Block *block = NULL;
    TAILQ_FOREACH(block, &timeline->open, open_link) {
        ARRAY_FOREACH(playback, *scheduler_playbacks(block->scheduler)) {
            BmlTime times[DEADLINE_KIND_COUNT];
            for (DeadlineKind kind = 0; kind < DEADLINE_KIND_COUNT; kind++) {
                times[kind] = BML_NEVER;
            }
            find_times(block, *playback, times);
            for (DeadlineKind kind = 0; kind < DEADLINE_KIND_COUNT; kind++) {
                if (times[kind] < first.time) {
                    first = (Deadline){times[kind], kind, {block, *playback}};
                }
            }
        }
    }
    return first;
}
