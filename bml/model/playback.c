#include "bml/model/playback.h"
#include "base/text.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

/* Audio that arrives no faster than it is played is delayed by this much, so that lip sync can look
 * ahead and the next chunk may be a little late. */
static const BmlTime jitter_buffer = MILLISECONDS(120);

/* A chunk that is at least this long needs no such delay. */
static const BmlTime long_chunk = BML_SECOND;

/* ---- Text ---- */

char *playback_next_sentence(const VoicePlayback *playback, bool *is_last) {
    const SayText *say_text = &playback->voice_spec->say_text;
    size_t index = playback->sentences;
    assert(index < say_text->sentence_ends.count);
    size_t first = index ? say_text->sentence_ends.items[index - 1] : 0;
    TextStream stream;
    FILE *out = text_stream_open(&stream);
    for (size_t i = first; i < say_text->sentence_ends.items[index]; i++) {
        const char *word = say_text->words.items[i];
        size_t length = (size_t)earlier((int64_t)say_text_spoken_bytes(word), MAX_WORD_BYTES);
        while (continues_character(word[length])) {
            length--;
        }
        fprintf(out, "%s%.*s", i > first ? "\t" : "", (int)length, word);
    }
    *is_last = index + 1 == say_text->sentence_ends.count;
    return text_stream_close(&stream);
}

/* Used when there is no synthesizer: times the words at an ordinary pace, with no sound. */
static Synthesis mouth_in_silence(const BmlSentence *sentence) {
    const BmlTime pause = MILLISECONDS(300);
    Synthesis made = {0};
    Timings *words = &made.chunk.tiers[TIER_WORDS];
    BmlTime time = 0;
    for (const char *next = sentence->words; *next; next += *next == '\t') {
        char *word = memory_checked(strndup(next, strcspn(next, "\t")));
        BmlTime end = time + word_usual_duration(word);
        ARRAY_PUSH(*words, (TimedText){word, time, end, STRESS_UNKNOWN});
        time = end;
        next += strlen(word);
    }
    ARRAY_PUSH(*words, (TimedText){memory_copy_text(""), time, time + pause, STRESS_NONE});
    return made;
}

/* Returns false if the synthesizer will give the sentence later. */
static bool synthesize_sentence(VoicePlayback *playback, BmlTime now, Report *report) {
    const VoiceSpec *spec = playback->voice_spec;
    BmlSentence sentence = {0};
    char *words = playback_next_sentence(playback, &sentence.is_last);
    sentence.words = words;
    Synthesis made = spec->synthesizer.call ? spec->synthesizer.call(&spec->synthesizer, &sentence)
                                            : mouth_in_silence(&sentence);
    const char *failure = made.failure ? made.failure : voice_refusal(playback->voice, &made.chunk);
    if (failure) {
        report_add(report, NULL, "the speech ends before \"%s\": %s", excerpt(words).text, failure);
        playback->sentences = spec->say_text.sentence_ends.count - 1;
    }
    if (!made.comes_later) {
        playback_feed(playback, failure ? &(Chunk){0} : &made.chunk, now, report);
    }
    chunk_clear(&made.chunk);
    free(made.failure);
    free(words);
    return !made.comes_later;
}

/* ---- Any voice ---- */

VoicePlayback *playback_create(const VoiceSpec *spec, BmlTime now, Report *report) {
    VoicePlayback *playback = memory_allocate(sizeof *playback);
    *playback = (VoicePlayback){
        spec,       spec->voice,        .wanted = 1,          .due = BML_NEVER, .ready = BML_NEVER,
        .fed = now, .start = BML_NEVER, .silenced = BML_NEVER};
    if (!spec->voice && spec->source == SOURCE_TEXT) {
        playback->voice =
            voice_create(&spec->say_text, spec->synthesizer.call ? SOURCE_TEXT : SOURCE_TIMINGS);
        while (!playback->voice->is_complete && synthesize_sentence(playback, now, report)) {
        }
    } else if (!spec->voice) {
        playback->voice = voice_create(&spec->say_text, spec->source);
        playback_feed(playback, &spec->chunk, now, report);
    }
    playback->ready = playback->voice->is_complete ? now : playback->ready;
    return playback;
}

void playback_destroy(VoicePlayback *playback) {
    if (playback) {
        voice_destroy(playback->voice_spec->voice ? NULL : playback->voice);
        free(playback->pauses.items);
        free(playback->referenced_words.items);
        free(playback->unreached.items);
        free(playback->newly_reached.items);
        free(playback);
    }
}

size_t playback_bytes(const VoicePlayback *playback) {
    return sizeof *playback + playback->pauses.capacity * sizeof(Pause) +
           (playback->voice_spec->voice ? 0 : voice_bytes(playback->voice));
}

static void list_reached_marks(VoicePlayback *playback) {
    const Marks *marks = &playback->voice->marks;
    while (playback->listed_marks < marks->marks.count) {
        ARRAY_PUSH(playback->unreached, marks->marks.items[playback->listed_marks++]);
    }
    while (playback->voice_spec->reports_words && playback->listed_words < marks->words.count) {
        ARRAY_PUSH(playback->unreached, marks->words.items[playback->listed_words++]);
    }
    playback->newly_reached.count = 0;
    ARRAY_FOREACH(mark, playback->unreached) {
        if (voice_mark_time(playback->voice, *mark) != BML_NEVER) {
            ARRAY_PUSH(playback->newly_reached, *mark);
        }
    }
    ARRAY_KEEP(mark, playback->unreached, voice_mark_time(playback->voice, *mark) == BML_NEVER);
}

void playback_feed(VoicePlayback *playback, const Chunk *given, BmlTime now, Report *report) {
    Voice *voice = playback->voice;
    assert(!voice->is_complete);
    Chunk chunk = *given;
    if (playback->voice_spec->source == SOURCE_TEXT) {
        chunk.is_relative = true;
        chunk.is_last = ++playback->sentences == playback->voice_spec->say_text.sentence_ends.count;
    }
    Pause last = playback_last_pause(playback);
    BmlTime old_length = voice->length;
    BmlTime reached = playback->start == BML_NEVER ? -1 : now - playback->start - last.delay;
    bool has_run_out = reached >= old_length && voice->source != SOURCE_TIMINGS;
    voice_add(voice, &chunk, has_run_out ? old_length : later(reached + 1, last.from), report,
              NULL);
    playback->fed = now;
    list_reached_marks(playback);

    bool is_buffered = voice->is_complete || voice->length - old_length >= long_chunk ||
                       voice->source == SOURCE_TEXT;
    BmlTime wait = is_buffered ? 0 : jitter_buffer;
    if (has_run_out && (voice->length > old_length || voice->is_complete)) {
        /* What was due at this very instant has been reported already. */
        ARRAY_PUSH(playback->pauses,
                   (Pause){old_length, now + later(wait, 1) - playback->start - old_length});
    }
    if (playback->ready == BML_NEVER && (voice->length >= playback->wanted || voice->is_complete)) {
        playback->ready = now + wait;
    }
}

void playback_report_word(VoicePlayback *playback, const Mark *mark) {
    bool is_new = mark->text != NULL;
    ARRAY_FOREACH(referenced_words, playback->referenced_words) {
        is_new &= *referenced_words != mark;
    }
    if (is_new) {
        ARRAY_PUSH(playback->referenced_words, mark);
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
