#include "bml/speech/voice_input.h"

#include "bml/language/limits.h"
#include "bml/speech/timings.h"

#include <string.h>
#include <utf8proc.h>

/* Timings that end further than this past the audio get a warning: they may be in milliseconds. */
static const BmlTime overrun_allowed = BML_SECOND;

static VoiceSource source_after(const Voice *voice, const Chunk *chunk) {
    if (voice->source != SOURCE_UNKNOWN) {
        return voice->source;
    }
    if (chunk->audio.bytes.length > 0 || chunk->audio.format.sample_rate ||
        chunk_has_timings(chunk)) {
        return SOURCE_AUDIO;
    }
    bool has_text = chunk->say && *chunk->say;
    return has_text || (chunk->is_last && (chunk->say || voice->text.text.items)) ? SOURCE_TEXT
           : chunk->is_last                                                       ? SOURCE_AUDIO
                                                                                  : SOURCE_UNKNOWN;
}

/* ---- Refusals ---- */

static size_t phone_count_bound(const Chunk *chunk) {
    size_t count = chunk->tiers[TIER_VISEMES].count + chunk->tiers[TIER_PHONEMES].count;
    for (Tier tier = TIER_WORDS; tier <= TIER_CHARACTERS; tier++) {
        ARRAY_FOREACH(timed, chunk->tiers[tier]) {
            count += strlen(timed->text);
        }
    }
    return count;
}

static const char *exceeded_sound_limit(const Voice *voice, const Chunk *chunk) {
    return voice->alignment.phones.count + phone_count_bound(chunk) > MAX_SOUNDS
               ? "the speech is past the limit of 100000 sounds and letters"
               : NULL;
}

static bool has_too_much_text(const Voice *voice, const Chunk *chunk) {
    size_t count = timings_count_unplayed(voice);
    if (chunk->say && count + strlen(chunk->say) > MAX_MARKS) {
        SayText read = {0};
        Report ignored = {0};
        say_text_add(&read, chunk->say, true, MAX_MARKS, &ignored, NULL);
        count += read.words.count + read.marks.count;
        say_text_clear(&read);
        report_clear(&ignored);
    }
    return chunk->say && count > MAX_MARKS;
}

static const char *exceeded_limit(const Voice *voice, const Chunk *chunk) {
    size_t text_bytes = chunk->say ? strlen(chunk->say) : 0;
    size_t marks = chunk->tiers[TIER_WORDS].count + chunk->tiers[TIER_MARKS].count;
    if (marks > 0 && timings_count_unplayed(voice) + marks > MAX_MARKS) {
        return "the speech is past the limit of " MAX_MARKS_TEXT;
    }
    if (voice->revision > 0 && text_bytes > 0 &&
        voice->text.text.count + text_bytes > MAX_STREAMED_TEXT_BYTES) {
        return "the stream is past the limit of 1 MiB of text";
    }
    if (chunk->audio.bytes.length > 0 && voice->length >= MAX_STREAM_SECONDS * BML_SECOND) {
        return "the stream is past the limit of a day";
    }
    return exceeded_sound_limit(voice, chunk);
}

static const char *misfit(const Voice *voice, const Chunk *chunk) {
    bool has_audio = chunk->audio.bytes.length > 0;
    if (has_audio && voice->source == SOURCE_TIMINGS) {
        return "a \"silent\" speech takes no audio";
    }
    return voice->source == SOURCE_TEXT && (has_audio || chunk_has_timings(chunk))
               ? "this stream is of text, since its first chunk had no audio; to send a transcript "
                 "before its audio, give the speech a \"sampleRate\""
               : exceeded_limit(voice, chunk);
}

bool voice_accepts(Voice *voice, const Chunk *chunk, Report *report, const Path *path) {
    if (has_too_much_text(voice, chunk)) {
        report_add(report, PATH_KEY(path, "say"), "this is past the limit of " MAX_MARKS_TEXT);
        return false;
    }
    const char *refusal = misfit(voice, chunk);
    if (refusal) {
        report_add(report, path, "%s", refusal);
    }
    return !refusal && audio_accepts(&voice->audio, chunk->audio, chunk->is_last, report, path);
}

/* ---- Adding ---- */

static ChunkContext context_of(Voice *voice, const Chunk *chunk, ChunkPlace place) {
    return (ChunkContext){voice, chunk->is_relative ? voice->length : 0, place.unplayed,
                          place.report, place.path};
}

static char *add_audio(Voice *voice, const Chunk *chunk, bool is_last) {
    bool had_none = audio_count(&voice->audio) == 0;
    bool is_whole = is_last && voice->revision == 0;
    char *fault = audio_add(&voice->audio, chunk->audio, is_last,
                            is_whole ? MAX_DECODED_SECONDS : MAX_DECODED_CHUNK_SECONDS);
    if (had_none && voice_sample_rate(voice) && voice->length > 0) {
        audio_delay(&voice->audio, voice->length); /* earlier sentences had timings alone */
    }
    return fault;
}

/* The voice's length after the chunk. A stream that ends with no audio at all is mouthed from its
 * timings. A silent stream never pauses, so it lasts at least until `unplayed`. */
static BmlTime length_after(const ChunkContext *context, const Chunk *chunk) {
    const Voice *voice = context->voice;
    if (voice_sample_rate(voice)) {
        return audio_length(&voice->audio);
    }
    if (voice->source <= SOURCE_AUDIO && !voice->has_all_input) {
        return 0;
    }
    const Timings *marks = &chunk->tiers[TIER_MARKS];
    BmlTime last = later(voice->source == SOURCE_TEXT ? 0 : context->unplayed,
                         marks->count ? context->origin + marks->items[marks->count - 1].start : 0);
    BmlTime end = later(later(voice->length, voice->alignment.timed_end), last + (last > 0));
    return earlier(end, MAX_STREAM_SECONDS * BML_SECOND);
}

static void warn_at_end(const ChunkContext *context) {
    const Voice *voice = context->voice;
    const Mark *unplaced = voice->placed_text_marks < voice->text_marks.count
                               ? voice->text_marks.items[voice->placed_text_marks]
                               : NULL;
    if (unplaced && unplaced->word < voice->text.words.count) {
        report_add(context->report, context->path,
                   "no \"words\" or \"characters\" time the word after the mark \"%s\", so it is "
                   "put at the end",
                   excerpt(unplaced->name).text);
    }
    if (voice->alignment.timed_end > voice->length + overrun_allowed) {
        report_add(context->report, context->path,
                   "the timings run to %g seconds, and the audio ends at %g",
                   time_to_seconds(voice->alignment.timed_end), time_to_seconds(voice->length));
    }
    if (voice->source == SOURCE_TEXT && voice->length == 0) {
        report_add(context->report, PATH_KEY(context->path, "say"),
                   "the text has nothing to speak, so the speech is over at once");
    }
    if (voice->source == SOURCE_AUDIO && voice->length == 0 && voice->text.words.count > 0) {
        report_add(context->report, PATH_KEY(context->path, "say"),
                   "this is the transcript of a stream that brought no audio, so it is not spoken; "
                   "a stream of text has no \"sampleRate\"");
    }
}

static void finish_change(const ChunkContext *context, const Chunk *chunk) {
    Voice *voice = context->voice;
    voice->length = length_after(context, chunk);
    alignment_extend(&voice->alignment, voice->length);
    voice->revision++;
    voice->can_align &= !voice->has_all_input || voice_sample_rate(voice);
    VoiceWork work = voice_work(voice);
    if (!voice->is_complete && voice->has_all_input &&
        (work == WORK_NONE || work == WORK_PHONEMES)) {
        voice->is_complete = true;
        warn_at_end(context);
    }
}

static void add_text(const ChunkContext *context, const char *text, bool is_closed) {
    SayText *say_text = &context->voice->text;
    if (text || say_text->unfinished) {
        say_text_add(say_text, text ? text : "", is_closed, MAX_MARKS, context->report,
                     PATH_KEY(context->path, "say"));
    }
    timings_read_text(context);
}

static void join_halves(const ChunkContext *context, const Chunk *chunk) {
    const int32_t first_paired = 0x10000;
    Voice *voice = context->voice;
    if (voice->first_half && chunk->halves.leading) {
        char character[sizeof "\U0010FFFF"] = "";
        utf8proc_encode_char(first_paired +
                                 (voice->first_half - FIRST_HALF) * (SECOND_HALF - FIRST_HALF) +
                                 chunk->halves.leading - SECOND_HALF,
                             (uint8_t *)character);
        add_text(context, character, false);
    } else if (voice->first_half || chunk->halves.leading) {
        report_add(context->report, PATH_KEY(context->path, "say"),
                   "half of a surrogate pair has no other half, and is passed over");
    }
    voice->first_half = chunk->halves.trailing;
}

char *voice_add(Voice *voice, const Chunk *chunk, ChunkPlace place) {
    assert(!voice->has_all_input);
    ChunkContext context = context_of(voice, chunk, place);
    /* A speech's own `say` may be a transcript, so only a chunk makes it a stream of text. */
    VoiceSource source = source_after(voice, chunk);
    voice->source = source == SOURCE_TEXT && voice->revision == 0 ? voice->source : source;
    char *fault = voice->borrows_audio || source == SOURCE_TEXT
                      ? NULL
                      : add_audio(voice, chunk, chunk->is_last);
    Chunk rest = *chunk;
    voice->has_all_input = rest.is_last = chunk->is_last || fault;
    if (chunk->say || rest.is_last) {
        join_halves(&context, chunk);
    }
    add_text(&context, chunk->say, rest.is_last);
    timings_add_given(&context, &rest);
    finish_change(&context, chunk);
    return fault;
}

void voice_close_word(Voice *voice, ChunkPlace place) {
    add_text(&(ChunkContext){voice, 0, place.unplayed, place.report, place.path}, "", true);
    voice->revision++;
}

/* Each answer's audio is whole, and may be in a format of its own. */
static char *add_answered_audio(Voice *voice, const Chunk *chunk) {
    voice->audio.place = (AudioPlace){0};
    Report refusal = {0};
    char *fault = audio_accepts(&voice->audio, chunk->audio, true, &refusal, NULL)
                      ? add_audio(voice, chunk, true)
                      : memory_copy_text(refusal.issues.items->message);
    report_clear(&refusal);
    return fault;
}

char *voice_add_answer(Voice *voice, const Chunk *chunk, ChunkPlace place) {
    VoiceWork work = voice_work(voice);
    assert(work != WORK_NONE);
    const char *limit = exceeded_sound_limit(voice, chunk);
    if (limit) {
        return memory_copy_text(limit);
    }
    ChunkContext context = context_of(voice, chunk, place);
    char *fault = work == WORK_SYNTHESIS ? add_answered_audio(voice, chunk) : NULL;
    if (fault) {
        return fault;
    }
    ARRAY_FOREACH(warning, chunk->warnings) {
        if (!voice->last_warning || strcmp(voice->last_warning, *warning) != 0) {
            report_add(place.report, PATH_KEY(place.path, "say"), "%s", *warning);
            free(voice->last_warning);
            voice->last_warning = memory_copy_text(*warning);
        }
    }
    timings_add_answer(&context, chunk, work);
    if (work == WORK_SYNTHESIS && chunk->is_last && voice->has_all_input) {
        voice->answered_words = voice->text.words.count;
    }
    finish_change(&context, &(Chunk){0});
    if (work == WORK_SYNTHESIS && chunk->tiers[TIER_WORDS].count > 0) {
        voice->answered_time = voice->length;
    }
    return NULL;
}

void voice_stop_aligning(Voice *voice, ChunkPlace place) {
    voice->can_align = false;
    finish_change(&(ChunkContext){voice, 0, place.unplayed, place.report, place.path}, &(Chunk){0});
}
