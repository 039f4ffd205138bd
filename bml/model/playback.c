#include "bml/model/playback.h"

#include "bml/speech/voice_input.h"

#include <assert.h>
#include <string.h>

/* Audio that arrives no faster than it is played is delayed by this much, so that lip sync can look
 * ahead and the next chunk may be a little late. */
static const BmlTime jitter_buffer = MILLISECONDS(120);

/* A chunk that is at least this long needs no such delay. */
static const BmlTime long_chunk = BML_SECOND;

static bool owns_voice(const VoicePlayback *playback) {
    return playback->voice != playback->voice_spec->voice;
}

VoicePlayback *playback_create(const VoiceSpec *spec, BmlTime now, Report *report) {
    VoicePlayback *playback = memory_allocate(sizeof *playback);
    *playback = (VoicePlayback){spec,
                                spec->voice,
                                .asking.is_urgent = true,
                                .wanted = 1,
                                .due = BML_NEVER,
                                .ready = now,
                                .fed = now,
                                .text_fed = now,
                                .start = BML_NEVER,
                                .silenced = BML_NEVER,
                                .paused = BML_NEVER};
    if (spec->voice && voice_work(spec->voice) == WORK_NONE) {
        return playback;
    }
    playback->voice = voice_create(spec->source, spec->aligner.is_set);
    playback->ready = BML_NEVER;
    if (spec->voice) {
        playback->voice->audio = spec->voice->audio;
        playback->voice->borrows_audio = true;
    }
    Report known = {0}; /* reading a whole speech has given its warnings already */
    playback_feed(playback, &spec->chunk, now, spec->is_stream ? report : &known);
    report_clear(&known);
    return playback;
}

void playback_destroy(VoicePlayback *playback) {
    if (playback) {
        voice_destroy(owns_voice(playback) ? playback->voice : NULL);
        free(playback->failure);
        free(playback->pauses.items);
        free(playback->referenced_words.items);
        free(playback->unreached.items);
        free(playback->newly_reached.items);
        free(playback);
    }
}

size_t playback_bytes(const VoicePlayback *playback) {
    return sizeof *playback + playback->pauses.capacity * sizeof(Pause) +
           (owns_voice(playback) ? voice_bytes(playback->voice) : 0);
}

/* ---- Changes to the voice ---- */

static void list_reached_marks(VoicePlayback *playback) {
    const Marks *marks = &playback->voice->marks;
    while (playback->listed_marks < marks->marks.count) {
        ARRAY_PUSH(playback->unreached, marks->marks.items[playback->listed_marks++]);
    }
    while (playback->voice_spec->reports_words && playback->listed_words < marks->words.count) {
        ARRAY_PUSH(playback->unreached, marks->words.items[playback->listed_words++]);
    }
    ARRAY_FOREACH(mark, playback->unreached) {
        if (voice_mark_time(playback->voice, *mark) != BML_NEVER) {
            ARRAY_PUSH(playback->newly_reached, *mark);
        }
    }
    ARRAY_KEEP(mark, playback->unreached, voice_mark_time(playback->voice, *mark) == BML_NEVER);
}

/* How things stood before a change. */
typedef struct {
    BmlTime now, length;
    bool was_complete, has_run_out;
    ChunkPlace place;
} Change;

/* The voice's time at `now` if it had not run out, or -1 before its start. */
static BmlTime clock_at(const VoicePlayback *playback, BmlTime now) {
    if (playback->start == BML_NEVER || playback->paused != BML_NEVER) {
        return playback->sent - 1;
    }
    return now - playback->start - playback_last_pause(playback).delay;
}

static Change begin_change(VoicePlayback *playback, BmlTime now, Report *report) {
    Voice *voice = playback->voice;
    BmlTime reached = clock_at(playback, now);
    bool has_run_out = reached >= voice->length && voice->source != SOURCE_TIMINGS;
    BmlTime unplayed =
        has_run_out ? voice->length : later(reached + 1, playback_last_pause(playback).from);
    return (Change){now, voice->length, voice->is_complete, has_run_out, {unplayed, report, NULL}};
}

/* Whole audio waits until the beginning of its transcript has been aligned. */
static BmlTime playable_length(const VoicePlayback *playback) {
    const Voice *voice = playback->voice;
    return voice->borrows_audio ? voice->answered_time : voice->length;
}

static void end_change(VoicePlayback *playback, Change change, bool is_buffered) {
    const Voice *voice = playback->voice;
    list_reached_marks(playback);
    is_buffered |= voice->is_complete || voice->length - change.length >= long_chunk;
    BmlTime wait = is_buffered ? 0 : jitter_buffer;
    if (change.has_run_out &&
        (voice->length > change.length || voice->is_complete != change.was_complete)) {
        /* What was due at this very instant has been reported already. */
        ARRAY_PUSH(playback->pauses, (Pause){change.length, change.now + later(wait, 1) -
                                                                playback->start - change.length});
    }
    if (playback->ready == BML_NEVER &&
        (playable_length(playback) >= playback->wanted || voice->is_complete)) {
        playback->ready = change.now + wait;
    }
}

/* The mouth borrows the phones, so they may change only when the voice's revision does. */
static void forget_played_phones(VoicePlayback *playback, BmlTime now) {
    const BmlTime kept = 3 * BML_SECOND;
    alignment_forget_before(&playback->voice->alignment, playback_played(playback, now) - kept);
}

void playback_feed(VoicePlayback *playback, const Chunk *chunk, BmlTime now, Report *report) {
    forget_played_phones(playback, now);
    Change change = begin_change(playback, now, report);
    char *fault = voice_add(playback->voice, chunk, change.place);
    if (fault) {
        report_add(report, PATH_KEY(NULL, "audio"), "%s; the speech ends there", fault);
    }
    free(fault);
    playback->fed = now;
    playback->text_fed = chunk->say && *chunk->say ? now : playback->text_fed;
    playback->asking.has_news = true;
    end_change(playback, change, false);
}

char *playback_add_answer(VoicePlayback *playback, const Chunk *chunk, BmlTime now,
                          Report *report) {
    Change change = begin_change(playback, now, report);
    char *fault = voice_add_answer(playback->voice, chunk, change.place);
    if (!fault) {
        forget_played_phones(playback, now);
        playback->fed = playback->voice->length > change.length ? now : playback->fed;
        end_change(playback, change, chunk->tiers[TIER_WORDS].count > 0);
    }
    return fault;
}

void playback_close_word(VoicePlayback *playback, BmlTime now, Report *report) {
    Change change = begin_change(playback, now, report);
    voice_close_word(playback->voice, change.place);
    playback->asking.has_news = true;
    end_change(playback, change, true);
}

void playback_stop_aligning(VoicePlayback *playback, BmlTime now, Report *report) {
    Change change = begin_change(playback, now, report);
    voice_stop_aligning(playback->voice, change.place);
    end_change(playback, change, true);
}

/* The earlier pauses are needed only for the times of words and marks. */
static void forget_pauses(VoicePlayback *playback, BmlTime horizon) {
    Pause *pauses = playback->pauses.items;
    size_t half = playback->pauses.count / 2;
    if (half > 0 && pauses[half].from < horizon && marks_count(&playback->voice->marks) == 0) {
        playback->pauses.count -= half;
        memmove(pauses, pauses + half, playback->pauses.count * sizeof *pauses);
    }
}

/* It goes by what has been sent and not by the clock, so that it does not matter when it is called.
 */
bool playback_free_played(VoicePlayback *playback) {
    const BmlTime most_sent_ahead = MILLISECONDS(50);
    if (!owns_voice(playback)) {
        return false;
    }
    size_t capacity = playback->voice->audio.samples.capacity;
    forget_pauses(playback, voice_free_played(playback->voice, playback->sent - most_sent_ahead));
    return playback->voice->audio.samples.capacity != capacity;
}

/* ---- Pausing ---- */

bool playback_can_pause(const VoicePlayback *playback) {
    const Voice *voice = playback->voice;
    return playback->paused == BML_NEVER && playback->silenced == BML_NEVER &&
           (!voice->is_complete || playback->sent < voice->length);
}

void playback_pause(VoicePlayback *playback, BmlTime now) {
    assert(playback_can_pause(playback));
    if (playback->voice->source == SOURCE_TIMINGS) { /* its clock runs on past its timings */
        playback->sent = later(playback->sent, clock_at(playback, now) + 1);
    }
    playback->paused = now;
}

void playback_resume(VoicePlayback *playback, BmlTime now) {
    assert(playback->paused != BML_NEVER);
    playback->paused = BML_NEVER;
    playback->fed = now;
    if (playback->start != BML_NEVER) {
        BmlTime delay =
            later(now + 1 - playback->start - playback->sent, playback_last_pause(playback).delay);
        ARRAY_PUSH(playback->pauses, (Pause){playback->sent, delay});
    }
}

/* ---- Times ---- */

void playback_report_word(VoicePlayback *playback, const Mark *mark) {
    bool is_new = mark->text != NULL;
    ARRAY_FOREACH(referenced_words, playback->referenced_words) {
        is_new &= *referenced_words != mark;
    }
    if (is_new) {
        ARRAY_PUSH(playback->referenced_words, mark);
    }
}

static BmlTime delayed(const VoicePlayback *playback, BmlTime time) {
    size_t low = 0; /* pauses before this are before `time` */
    for (size_t high = playback->pauses.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (playback->pauses.items[middle].from <= time) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low == 0 || time == BML_NEVER ? time : time + playback->pauses.items[low - 1].delay;
}

BmlTime playback_offset(const VoicePlayback *playback, BmlTime time) {
    bool is_held = playback->paused != BML_NEVER && time >= playback->sent;
    return is_held ? BML_NEVER : delayed(playback, time);
}

static BmlTime playable_end(const VoicePlayback *playback) {
    return earlier(playback->voice->length,
                   playback->paused == BML_NEVER ? BML_NEVER : playback->sent);
}

BmlTime playback_known_length(const VoicePlayback *playback) {
    return delayed(playback, playable_end(playback));
}

BmlTime playback_played(const VoicePlayback *playback, BmlTime now) {
    BmlTime until = earlier(now, playback->silenced);
    BmlTime played = playable_end(playback);
    if (until <= playback->start) {
        return 0;
    }
    for (size_t i = playback->pauses.count; i > 0; i--) {
        Pause pause = playback->pauses.items[i - 1];
        if (until - playback->start - pause.delay >= pause.from) {
            return earlier(played, until - playback->start - pause.delay);
        }
        played = earlier(played, pause.from);
    }
    return earlier(played, until - playback->start);
}
