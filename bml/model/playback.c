#include "bml/model/playback.h"

/* Audio that comes no faster than it is played is held back this long. That lets the lips see what
 * is coming, and the next chunk be a little late. */
static const BmlTime lead = MILLISECONDS(120);

/* With this much in hand there is no need. */
static const BmlTime ample = BML_SECOND;

VoicePlayback *playback_create(const VoiceSpec *voice_spec, BmlTime now, Report *report) {
    VoicePlayback *playback = memory_allocate(sizeof *playback);
    *playback =
        (VoicePlayback){voice_spec,   voice_spec->voice, .wanted = 1,        .due = BML_NEVER,
                        .ready = now, .fed = now,        .start = BML_NEVER, .silenced = BML_NEVER};
    if (!playback->voice) {
        playback->voice = voice_create(&voice_spec->prose, voice_spec->source);
        playback->ready = BML_NEVER;
        playback_feed(playback, &voice_spec->chunk, now, report);
    }
    return playback;
}

void playback_destroy(VoicePlayback *playback) {
    if (playback) {
        voice_destroy(playback->voice_spec->voice ? NULL : playback->voice);
        free(playback->pauses.items);
        free(playback->cited.items);
        free(playback->ahead.items);
        free(playback->fresh.items);
        free(playback);
    }
}

size_t playback_bytes(const VoicePlayback *playback) {
    return sizeof *playback + playback->pauses.capacity * sizeof(Pause) +
           (playback->voice_spec->voice ? 0 : voice_bytes(playback->voice));
}

static void find_fresh(VoicePlayback *playback) {
    const Marks *marks = &playback->voice->marks;
    while (playback->listed_marks < marks->marks.count) {
        ARRAY_PUSH(playback->ahead, marks->marks.items[playback->listed_marks++]);
    }
    while (playback->voice_spec->reports_words && playback->listed_words < marks->words.count) {
        ARRAY_PUSH(playback->ahead, marks->words.items[playback->listed_words++]);
    }
    playback->fresh.count = 0;
    ARRAY_FOREACH(mark, playback->ahead) {
        if (voice_mark_time(playback->voice, *mark) != BML_NEVER) {
            ARRAY_PUSH(playback->fresh, *mark);
        }
    }
    ARRAY_KEEP(mark, playback->ahead, voice_mark_time(playback->voice, *mark) == BML_NEVER);
}

void playback_feed(VoicePlayback *playback, const Chunk *chunk, BmlTime now, Report *report) {
    Voice *voice = playback->voice;
    Pause last = playback_last_pause(playback);
    BmlTime had = voice->length;
    BmlTime reached = playback->start == BML_NEVER ? -1 : now - playback->start - last.delay;
    bool has_run_out = reached >= had && voice->source != SOURCE_TIMINGS;
    voice_add(voice, chunk, has_run_out ? had : later(reached + 1, last.from), report, NULL);
    playback->fed = now;
    find_fresh(playback);

    bool is_in_hand =
        voice->is_complete || voice->length - had >= ample || voice->source == SOURCE_TEXT;
    BmlTime wait = is_in_hand ? 0 : lead;
    if (has_run_out && (voice->length > had || voice->is_complete)) {
        /* What was due at this very instant has been reported already. */
        ARRAY_PUSH(playback->pauses, (Pause){had, now + later(wait, 1) - playback->start - had});
    }
    if (playback->ready == BML_NEVER && (voice->length >= playback->wanted || voice->is_complete)) {
        playback->ready = now + wait;
    }
}

void playback_cite(VoicePlayback *playback, const Mark *mark) {
    bool is_new = mark->text != NULL;
    ARRAY_FOREACH(cited, playback->cited) {
        is_new &= *cited != mark;
    }
    if (is_new) {
        ARRAY_PUSH(playback->cited, mark);
    }
}

BmlTime playback_offset(const VoicePlayback *playback, BmlTime time) {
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

BmlTime playback_played(const VoicePlayback *playback, BmlTime now) {
    BmlTime until = earlier(now, playback->silenced);
    BmlTime played = playback->voice->length;
    if (until <= playback->start) {
        return 0;
    }
    for (size_t i = playback->pauses.count; i > 0; i--) {
        Pause pause = playback->pauses.items[i - 1];
        if (until - playback->start - pause.delay >= pause.from) {
            return earlier(played, until - playback->start - pause.delay);
        }
        played = pause.from;
    }
    return earlier(played, until - playback->start);
}
