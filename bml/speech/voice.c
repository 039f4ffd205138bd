#include "bml/speech/voice.h"

#include "base/text.h"
#include "bml/language/limits.h"

#include <assert.h>
#include <string.h>

/* Timings that end further than this past the audio get a warning: they may be in milliseconds. */
static const BmlTime overrun_allowed = BML_SECOND;

void chunk_clear(Chunk *chunk) {
    for (Tier tier = 0; tier < TIER_COUNT; tier++) {
        ARRAY_FOREACH(timed, chunk->tiers[tier]) {
            free(timed->text);
        }
        free(chunk->tiers[tier].items);
    }
    free((char *)chunk->audio.data);
    *chunk = (Chunk){0};
}

size_t chunk_bytes(const Chunk *chunk) {
    size_t bytes = chunk->audio.length;
    for (Tier tier = 0; tier < TIER_COUNT; tier++) {
        ARRAY_FOREACH(timed, chunk->tiers[tier]) {
            bytes += sizeof *timed + strlen(timed->text);
        }
    }
    return bytes;
}

bool chunk_has_timings(const Chunk *chunk) {
    size_t count = 0;
    for (Tier tier = 0; tier < TIER_COUNT; tier++) {
        count += chunk->tiers[tier].count;
    }
    return count > 0;
}

Voice *voice_create(const SayText *say_text, VoiceSource source) {
    Voice *voice = memory_allocate(sizeof *voice);
    *voice = (Voice){source, .say_text = say_text};
    memcpy(voice->opening, say_text->opening, sizeof voice->opening);
    ARRAY_FOREACH(written, say_text->marks) {
        Mark *mark = marks_add_mark(&voice->marks, written->id);
        if (mark) {
            mark->word = written->word;
        }
    }
    voice->say_text_marks = voice->marks.marks.count;
    for (size_t i = 0; source == SOURCE_TEXT && i < say_text->words.count; i++) {
        marks_add_word(&voice->marks, say_text->words.items[i]);
    }
    return voice;
}

void voice_destroy(Voice *voice) {
    if (voice) {
        marks_clear(&voice->marks);
        free(voice->samples.items);
        free(voice->alignment.phones.items);
        free(voice->letters.items);
        free(voice);
    }
}

size_t voice_bytes(const Voice *voice) {
    return sizeof *voice + voice->samples.capacity * sizeof(int16_t) + voice->marks.bytes +
           2 * voice->alignment.phones.capacity * sizeof(Phone); /* the mouth takes a copy */
}

/* ---- Audio ---- */

static size_t phone_count_bound(const Chunk *chunk) {
    size_t count = chunk->tiers[TIER_VISEMES].count + chunk->tiers[TIER_PHONEMES].count;
    for (Tier tier = TIER_WORDS; tier <= TIER_CHARACTERS; tier++) {
        ARRAY_FOREACH(timed, chunk->tiers[tier]) {
            count += strlen(timed->text);
        }
    }
    return count;
}

const char *voice_refusal(const Voice *voice, const Chunk *chunk) {
    PcmFormat format = pcm_format_after(voice->decoder.format, chunk->format);
    if (chunk->audio.length > 0 && voice->source == SOURCE_TIMINGS) {
        return "a \"silent\" speech takes no audio";
    }
    if (chunk->audio.length > 0 && !format.sample_rate) {
        return "audio that is not a WAV file needs a \"sampleRate\"";
    }
    if (voice->samples.count > 0 && format.sample_rate != voice_sample_rate(voice)) {
        return "the sample rate is not that of the audio before it";
    }
    if (voice->samples.count + pcm_sample_count(format, chunk->audio.length) >
        (size_t)MAX_SPEECH_SECONDS * (size_t)later(format.sample_rate, LOWEST_SAMPLE_RATE)) {
        return "the speech is past the limit of an hour";
    }
    size_t words = voice->source == SOURCE_TEXT ? 0 : chunk->tiers[TIER_WORDS].count;
    if (marks_count(&voice->marks) + words + chunk->tiers[TIER_MARKS].count > MAX_MARKS) {
        return "the speech is past the limit of " MAX_MARKS_TEXT;
    }
    return voice->alignment.phones.count + phone_count_bound(chunk) > MAX_SOUNDS
               ? "the speech is past the limit of 100000 sounds and letters"
               : NULL;
}

static void add_audio(Voice *voice, const Chunk *chunk) {
    PcmFormat format = pcm_format_after(voice->decoder.format, chunk->format);
    PcmFormat old = voice->decoder.format;
    if (format.channels != old.channels || format.encoding != old.encoding) {
        voice->decoder.partial_length = 0;
    }
    voice->decoder.format = format;
    if (chunk->audio.length > 0) {
        /* Earlier sentences may have had timings alone. They keep their length, as silence. */
        while (voice->samples.count < samples_in(voice->length, format.sample_rate)) {
            ARRAY_PUSH(voice->samples, 0);
        }
        pcm_decode(&voice->decoder, chunk->audio, &voice->samples);
    }
}

/* ---- Timings ---- */

typedef struct {
    Voice *voice;
    BmlTime origin; /* of the chunk's times */
    BmlTime unplayed;
    Report *report;
    const Path *path;
} ChunkContext;

static void place_say_text_marks(Voice *voice, size_t up_to_word, BmlTime time) {
    Mark **marks = voice->marks.marks.items;
    while (voice->placed_marks < voice->say_text_marks &&
           marks[voice->placed_marks]->word <= up_to_word) {
        marks[voice->placed_marks++]->time = time;
    }
}

/* The index in the text of a word that a speech service timed. The service may have spelt "$25" out
 * as three words, so they are matched by key. One that is not found counts as part of the next. */
static size_t find_in_say_text(Voice *voice, const Mark *word) {
    const size_t most_skipped = 4;
    size_t first = voice->say_text_reached;
    for (size_t i = first; voice->placed_marks < voice->say_text_marks &&
                           i < voice->say_text->words.count && i <= first + most_skipped;
         i++) {
        char *name = word_key(voice->say_text->words.items[i]);
        bool is_same = strcmp(name, word->key) == 0;
        free(name);
        if (is_same) {
            voice->say_text_reached = i + 1;
            return i;
        }
    }
    return first;
}

/* Symbols that are timed by themselves go with the word before them, as far as it has room. */
static void keep_symbols(Voice *voice, const char *text) {
    if (voice->timed_words > 0) {
        Mark *word = voice->marks.words.items[voice->timed_words - 1];
        text_append_whole(word->symbols, sizeof word->symbols, text);
    } else {
        text_append_whole(voice->opening, sizeof voice->opening, text);
    }
}

static void time_word(const ChunkContext *context, Tier tier, TimedText timed) {
    Voice *voice = context->voice;
    MarkList *words = &voice->marks.words;
    voice->word_tier = voice->word_tier ? voice->word_tier : tier;
    if (tier != voice->word_tier) {
        return;
    }
    if (!text_has_word(timed.text)) {
        keep_symbols(voice, timed.text);
        return;
    }
    if (voice->source != SOURCE_TEXT && marks_count(&voice->marks) < MAX_MARKS) {
        marks_add_word(&voice->marks, timed.text);
    } else if (voice->source != SOURCE_TEXT && !voice->has_warned_of_word_limit) {
        voice->has_warned_of_word_limit = true;
        report_add(context->report, context->path,
                   "from \"%s\" on, words are mouthed but are not sync points: the speech is past "
                   "the limit of " MAX_MARKS_TEXT,
                   excerpt(timed.text).text);
    }
    if (voice->timed_words < words->count) {
        size_t index = voice->timed_words++;
        Mark *word = words->items[index];
        word->time =
            later(timed.start, later(context->unplayed, index ? words->items[index - 1]->time : 0));
        word->end = later(timed.end, word->time);
        word->is_stressed = timed.stress ? timed.stress == STRESS_GIVEN
                                         : word_seems_stressed(word->name, timed.end - timed.start);
        place_say_text_marks(voice,
                             voice->source == SOURCE_TEXT ? index : find_in_say_text(voice, word),
                             word->time);
    }
}

/* In a silent speech, letters that are not Latin get a neutral vowel, so that the mouth moves. */
static void add_spelt_phones(Voice *voice, Phone *phones, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (voice->source == SOURCE_TIMINGS && phones[i].viseme == VISEME_FROM_AUDIO) {
            phones[i].viseme = VISEME_MID;
        }
        alignment_add_phone(&voice->alignment, phones[i]);
    }
}

/* A word's phones are replaced as it grows, since later letters change the earlier ones' sounds. */
static void align_letters(Voice *voice) {
    if (voice->letters.count > 0 && voice->alignment.tier == TIER_CHARACTERS) {
        Phone phones[MAX_WORD_BYTES];
        add_spelt_phones(voice, phones,
                         letters_to_phones(voice->letters.items, voice->letters.count, phones));
    }
}

static void end_word(const ChunkContext *context) {
    Voice *voice = context->voice;
    size_t count = voice->letters.count;
    if (count > 0) {
        const Letter *letters = voice->letters.items;
        align_letters(voice);
        time_word(
            context, TIER_CHARACTERS,
            (TimedText){voice->spelling, letters->start, letters[count - 1].end, STRESS_UNKNOWN});
    }
    voice->letters.count = 0;
    voice->spelling[0] = '\0';
}

static void add_characters(const ChunkContext *context, TimedText timed) {
    Voice *voice = context->voice;
    double bytes = (double)strlen(timed.text);
    for (size_t at = 0, length = 0; timed.text[at]; at += length) {
        length = character_length(&timed.text[at]);
        Letter letter = {code_point(&timed.text[at]),
                         timed.start + time_scaled(timed.end - timed.start, (double)at / bytes),
                         timed.start +
                             time_scaled(timed.end - timed.start, (double)(at + length) / bytes)};
        CharClass kind = char_class(letter.character);
        if (kind == CHAR_SPACE || kind == CHAR_IDEOGRAPH ||
            strlen(voice->spelling) + length > MAX_WORD_BYTES) {
            end_word(context);
        }
        if (kind != CHAR_SPACE) {
            strncat(voice->spelling, &timed.text[at], length);
            ARRAY_PUSH(voice->letters, letter);
        }
    }
}

static void add_mark(const ChunkContext *context, TimedText timed) {
    Mark *mark = marks_add_mark(&context->voice->marks, timed.text);
    if (mark) {
        mark->time = later(timed.start, context->unplayed);
    } else {
        report_add(context->report, PATH_KEY(context->path, "marks"),
                   "the speech already has a point named \"%s\"; this mark is passed over",
                   excerpt(timed.text).text);
    }
}

static void add_timing(const ChunkContext *context, Tier tier, TimedText timed) {
    Voice *voice = context->voice;
    bool shapes_mouth = tier == voice->alignment.tier;
    if (tier == TIER_MARKS) {
        add_mark(context, timed);
    } else if (tier == TIER_WORDS) {
        time_word(context, tier, timed);
        if (shapes_mouth) {
            Phone phones[MAX_WORD_BYTES];
            add_spelt_phones(voice, phones,
                             word_to_phones(timed.text, timed.start, timed.end, phones));
        }
    } else if (tier == TIER_CHARACTERS) {
        add_characters(context, timed);
    } else if (shapes_mouth) {
        Articulation articulation = tier == TIER_VISEMES ? articulation_of_viseme(timed.text)
                                                         : articulation_of_phoneme(timed.text);
        alignment_add_articulation(&voice->alignment, articulation, timed.start, timed.end);
    }
}

/* A phoneme or viseme with no end lasts until the next. A word or character may be followed by a
 * silence, so it lasts no longer than slow speech would take. */
static BmlTime end_of(Tier tier, const TimedText *timed, const Timings *list) {
    const double slowest = 1.6;
    BmlTime next = timed + 1 < list->items + list->count ? timed[1].start : BML_NEVER;
    if (timed->end != BML_NEVER || tier >= TIER_VISEMES) {
        return timed->end != BML_NEVER ? timed->end : next;
    }
    return earlier(later(next, timed->start),
                   timed->start + time_scaled(word_usual_duration(timed->text), slowest));
}

/* Whether the word is complete. No letter will follow "there.", though a digit may follow "3.". */
static bool closes_word(const char *spelling) {
    size_t length = strlen(spelling);
    return length > 1 && strchr(".,;:!?", spelling[length - 1]) &&
           (spelling[length - 2] < '0' || spelling[length - 2] > '9');
}

static void add_timings(const ChunkContext *context, const Chunk *chunk) {
    Alignment *alignment = &context->voice->alignment;
    for (Tier tier = alignment->tier; tier < TIER_COUNT; tier++) {
        alignment->tier = chunk->tiers[tier].count > 0 ? tier : alignment->tier;
    }
    for (Tier tier = 0; tier < TIER_COUNT; tier++) {
        ARRAY_FOREACH(timed, chunk->tiers[tier]) {
            BmlTime end = end_of(tier, timed, &chunk->tiers[tier]);
            end += end == BML_NEVER ? 0 : context->origin;
            add_timing(
                context, tier,
                (TimedText){timed->text, timed->start + context->origin, end, timed->stress});
        }
    }
    if (chunk->is_last || closes_word(context->voice->spelling)) {
        end_word(context);
    } else if (chunk->tiers[TIER_CHARACTERS].count > 0) {
        align_letters(context->voice);
    }
}

/* The voice's length after the chunk. A stream that ends with no audio at all is mouthed from its
 * timings. A silent stream never pauses, so it lasts at least until `unplayed`. */
static BmlTime length_after(const ChunkContext *context, const Chunk *chunk) {
    const Voice *voice = context->voice;
    if (voice->samples.count > 0) {
        return duration_of_samples(voice->samples.count, voice_sample_rate(voice));
    }
    if (voice->source == SOURCE_AUDIO && !chunk->is_last) {
        return 0;
    }
    const Timings *marks = &chunk->tiers[TIER_MARKS];
    BmlTime last = later(context->unplayed,
                         marks->count ? context->origin + marks->items[marks->count - 1].start : 0);
    BmlTime end = later(later(voice->length, voice->alignment.timed_end), last + (last > 0));
    return earlier(end, MAX_SPEECH_SECONDS * BML_SECOND);
}

void voice_add(Voice *voice, const Chunk *chunk, BmlTime unplayed, Report *report,
               const Path *path) {
    assert(!voice->is_complete);
    ChunkContext context = {voice, chunk->is_relative ? voice->length : 0, unplayed, report, path};
    add_audio(voice, chunk);
    add_timings(&context, chunk);
    voice->length = length_after(&context, chunk);
    alignment_extend(&voice->alignment, voice->length);
    assert(marks_count(&voice->marks) <= MAX_MARKS);
    voice->is_complete = chunk->is_last;
    voice->revision++;
    const Mark *unplaced = voice->placed_marks < voice->say_text_marks
                               ? voice->marks.marks.items[voice->placed_marks]
                               : NULL;
    if (chunk->is_last && unplaced && unplaced->word < voice->say_text->words.count) {
        report_add(report, path,
                   "no \"words\" or \"characters\" time the word after the mark \"%s\", so it is "
                   "put at the end",
                   excerpt(unplaced->name).text);
    }
    if (chunk->is_last && voice->alignment.timed_end > voice->length + overrun_allowed) {
        report_add(report, path, "the timings run to %g seconds, and the audio ends at %g",
                   time_to_seconds(voice->alignment.timed_end), time_to_seconds(voice->length));
    }
}
