#include "bml/timeline/requests.h"

/* A synthesizer is offered this much text, and takes a sentence or a clause of it. */
enum { OFFERED_BYTES = 4096 };

/* This much text is offered even if it has nothing that could end a clause. */
enum { LONG_CLAUSE_BYTES = 160 };

/* An aligner gets this much sound, and a stream's again whenever it has grown by the step. */
static const BmlTime window = 10 * BML_SECOND, longest_window = 15 * BML_SECOND,
                     window_step = MILLISECONDS(500);

/* With this many words, a window that has none of them is no fault of a transcript that lags. */
enum { WORDS_TO_FILL_WINDOW = 20 };

/* The sound round words that the sender has timed. */
static const BmlTime word_margin = MILLISECONDS(100);

void request_clear(OwnedRequest *owned) {
    free(owned->text);
    free(owned->word_ends.items);
    free(owned->word_times.items);
    memset(owned, 0, sizeof *owned);
}

/* ---- When to ask ---- */

static bool has_sound_of(const Voice *voice, const Mark *word) {
    return voice->has_all_input || word->end <= voice->length;
}

bool request_is_ready(const VoicePlayback *playback) {
    const Asking *asking = &playback->asking;
    const Voice *voice = playback->voice;
    VoiceWork work = voice_work(voice);
    if (work == WORK_NONE || playback->failure || asking->is_out || !asking->has_news) {
        return false;
    }
    if (work == WORK_PHONEMES) {
        return has_sound_of(voice, voice->marks.words.items[voice->answered_words]);
    }
    if (work == WORK_SYNTHESIS) {
        return voice->has_all_input || voice->text.last_break > voice->answered_bytes ||
               voice->text.text.count - voice->answered_bytes >= LONG_CLAUSE_BYTES;
    }
    bool has_grown = voice->length - asking->window_end >= window_step ||
                     voice->text.words.count > asking->words_seen;
    return voice->has_all_input ||
           (has_grown && voice->length - voice->answered_time >= window_step);
}

void request_note_answer(VoicePlayback *playback, const Chunk *answer) {
    Asking *asking = &playback->asking;
    bool has_words = answer->tiers[TIER_WORDS].count > 0;
    bool has_audio = answer->audio.bytes.length > 0;
    asking->is_out = has_audio && !has_words && !answer->is_last;
    asking->has_news |= has_words || asking->may_skip;
    asking->is_urgent &= !(has_words && playback->voice->length > 0);
    asking->window_start += !has_words && asking->may_skip ? window / 2 : 0;
}

/* ---- What to ask ---- */

/* Returns whether it has offered all that are left. */
static bool offer_text(const Voice *voice, size_t most_bytes, OwnedRequest *owned) {
    const SayText *text = &voice->text;
    size_t index = voice->answered_words;
    size_t end = voice->answered_bytes;
    for (; index < text->words.count && end - voice->answered_bytes < most_bytes; index++) {
        end = text->words.items[index].end;
        ARRAY_PUSH(owned->word_ends, end);
    }
    bool is_all = index == text->words.count;
    size_t length = is_all ? text->text.count : text->words.items[index].end;
    if (is_all && voice->has_all_input) {
        owned->word_ends.items[owned->word_ends.count - 1] = length;
    }
    const char *after = text->unfinished                           ? text->unfinished
                        : text->is_closed && !voice->has_all_input ? " "
                                                                   : "";
    owned->text = memory_format("%.*s%s", (int)length, text->text.items, is_all ? after : "");
    owned->request.start = voice->answered_bytes;
    return is_all;
}

/* Returns when the last of them ends. */
static BmlTime offer_timed_words(const Voice *voice, BmlTime until, OwnedRequest *owned) {
    TextStream stream;
    FILE *out = text_stream_open(&stream);
    size_t length = 0;
    for (size_t i = voice->answered_words; i < voice->timed_words; i++) {
        const Mark *word = voice->marks.words.items[i];
        if (length > 0 &&
            (word->end > until || length > OFFERED_BYTES || !has_sound_of(voice, word))) {
            break;
        }
        length += (size_t)fprintf(out, "%s%s", length > 0 ? " " : "", word->text);
        ARRAY_PUSH(owned->word_ends, length);
        ARRAY_PUSH(owned->word_times, word->start);
        ARRAY_PUSH(owned->word_times, word->end);
    }
    owned->text = text_stream_close(&stream);
    return owned->word_times.items[owned->word_times.count - 1];
}

static void offer_sound(const Voice *voice, BmlTime from, BmlTime until, BmlVoiceRequest *request) {
    const Audio *audio = &voice->audio;
    int rate = audio->sample_rate;
    size_t end = samples_in(earlier(earlier(until, from + longest_window), voice->length), rate);
    end = end > audio->freed ? end : audio->freed;
    size_t first = (size_t)earlier(later((int64_t)samples_in(from, rate), (int64_t)audio->freed),
                                   (int64_t)end);
    request->samples = audio_at(audio, first);
    request->sample_count = end - first;
    request->sample_rate = rate;
    request->offset = duration_of_samples(first, rate);
}

static void ask_for_transcript(VoicePlayback *playback, OwnedRequest *owned) {
    const Voice *voice = playback->voice;
    Asking *asking = &playback->asking;
    BmlTime from = later(later(asking->window_start, voice->answered_time),
                         duration_of_samples(voice->audio.freed, voice_sample_rate(voice)));
    bool is_last = voice->has_all_input && voice->length <= from + longest_window;
    asking->window_start = from;
    asking->window_end = is_last ? voice->length : earlier(from + window, voice->length);
    offer_text(voice, is_last ? SIZE_MAX : OFFERED_BYTES, owned);
    offer_sound(voice, from, asking->window_end, &owned->request);
    owned->request.is_last = is_last;
    asking->words_seen = voice->text.words.count;
    asking->may_skip = !is_last && asking->window_end == from + window &&
                       (voice->has_all_input || owned->word_ends.count >= WORDS_TO_FILL_WINDOW);
}

static void ask_for_phonemes(const Voice *voice, OwnedRequest *owned) {
    BmlTime from = later(voice->marks.words.items[voice->answered_words]->start - word_margin, 0);
    BmlTime end = offer_timed_words(voice, from + window, owned);
    offer_sound(voice, from, end + word_margin, &owned->request);
    owned->request.is_last = true;
}

static const char *unless_empty(const char *text) {
    return *text ? text : NULL;
}

/* The character's language belongs to its voice, so a speech that names another does without. */
static void choose_voice(const VoicePlayback *playback, BmlVoiceRequest *request) {
    const VoiceChoice *own = &playback->voice_spec->choice;
    const VoiceChoice *usual = &playback->usual_choice;
    request->voice = unless_empty(own->voice);
    request->usual_voice = unless_empty(usual->voice);
    request->lang = unless_empty(*own->lang || *own->voice ? own->lang : usual->lang);
    request->rate = own->rate > 0 ? own->rate : usual->rate > 0 ? usual->rate : 1;
}

void request_make(VoicePlayback *playback, OwnedRequest *owned) {
    assert(request_is_ready(playback));
    const Voice *voice = playback->voice;
    Asking *asking = &playback->asking;
    BmlVoiceRequest *request = &owned->request;
    request_clear(owned);
    asking->is_out = true;
    asking->has_news = asking->may_skip = false;
    if (voice_work(voice) == WORK_SYNTHESIS) {
        request->is_last = offer_text(voice, OFFERED_BYTES, owned) && voice->has_all_input;
        request->is_urgent = asking->is_urgent;
        request->offset = voice->length;
    } else if (voice_work(voice) == WORK_TRANSCRIPT) {
        ask_for_transcript(playback, owned);
    } else {
        ask_for_phonemes(voice, owned);
    }
    request->ticket = asking->ticket;
    request->text = owned->text;
    request->word_ends = owned->word_ends.items;
    request->word_count = owned->word_ends.count;
    request->word_times = owned->word_times.items;
    choose_voice(playback, request);
}

/* ---- Which is needed first ---- */

/* When the answer is needed, if the voice starts at `start`. */
static BmlTime due_of(const VoicePlayback *playback, BmlTime start, BmlTime now) {
    const Voice *voice = playback->voice;
    BmlTime done = voice->source == SOURCE_TEXT ? voice->length : voice->answered_time;
    if (playback->paused != BML_NEVER) {
        return later(start, now) + later(done - playback->sent, 0);
    }
    return start + playback_offset(playback, done);
}

/* The block, if it starts at `start`. Returns when it is expected to end. */
static BmlTime consider(const Block *block, BmlTime start, BmlTime now, UrgentRequest *best) {
    /* A voice that cannot start until more of it is made yields to those that are about to run out.
     */
    const BmlTime longest_yield = 5 * BML_SECOND;
    BmlTime end = start;
    for (size_t i = 0; block->scheduler && i < scheduler_playbacks(block->scheduler)->count; i++) {
        VoicePlayback *playback = scheduler_playbacks(block->scheduler)->items[i];
        bool is_placed = playback->due != BML_NEVER && playback->ready != BML_NEVER;
        BmlTime voice_start = playback->due != BML_NEVER ? start + playback->due : later(end, now);
        BmlTime due = due_of(playback, voice_start, now);
        due = is_placed ? due : earlier(due, later(voice_start, now) + longest_yield);
        if (due < best->due && request_is_ready(playback)) {
            *best = (UrgentRequest){due, playback};
        }
        end = later(end,
                    later(voice_start + playback_last_pause(playback).delay, now - playback->sent) +
                        voice_expected_length(playback->voice));
    }
    return end;
}

UrgentRequest requests_most_urgent(const Timeline *timeline, BmlTime now) {
    UrgentRequest best = {.due = BML_NEVER};
    BmlTime turn = later(queue_next_turn(timeline).handover, now);
    bool may_be_blocked = false;
    const Block *block = NULL;
    TAILQ_FOREACH(block, &timeline->awaiting_audio, audio_link) {
        may_be_blocked |= block->stage == STAGE_BLOCKED;
        if (block->stage != STAGE_BLOCKED) {
            BmlTime start = block->stage == STAGE_UNREADY ? later(block->start, now) : block->start;
            turn = later(turn, consider(block, start, now, &best));
        }
    }
    for (block = may_be_blocked ? TAILQ_FIRST(&timeline->blocked) : NULL; block && turn < best.due;
         block = TAILQ_NEXT(block, link)) {
        turn = later(turn, block->start);
        turn = later(consider(block, turn, now, &best), turn + block->blocked_length);
    }
    return best;
}

/* ---- With no synthesizer ---- */

Chunk request_answer_in_silence(const VoicePlayback *playback, const BmlVoiceRequest *request) {
    const BmlTime pause = MILLISECONDS(300);
    const Voice *voice = playback->voice;
    Chunk answer = {.is_relative = true};
    Timings *words = &answer.tiers[TIER_WORDS];
    BmlTime time = 0;
    for (size_t i = 0; i < request->word_count; i++) {
        char *word = say_text_word(&voice->text, voice->answered_words + i);
        BmlTime end = time + time_scaled(word_usual_duration(word), 1 / request->rate);
        ARRAY_PUSH(*words, (TimedText){word, time, end, STRESS_UNKNOWN});
        time = end;
        if (i + 1 == request->word_count || strchr(".!?", word[strlen(word) - 1])) {
            time += pause;
            ARRAY_PUSH(*words, (TimedText){memory_copy_text(""), end, time, STRESS_NONE});
        }
    }
    return answer;
}
