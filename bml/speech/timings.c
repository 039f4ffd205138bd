#include "bml/speech/timings.h"

#include "base/text.h"
#include "bml/language/limits.h"

#include <string.h>

size_t timings_count_unplayed(const Voice *voice) {
    size_t untimed =
        voice_work(voice) == WORK_TRANSCRIPT ? voice->text.words.count - voice->answered_words : 0;
    return marks_count(&voice->marks) + untimed - voice->passed_words - voice->passed_marks;
}

/* ---- The text's words and marks ---- */

static Mark *add_mark(const ChunkContext *context, const char *key, const char *id) {
    Mark *mark = marks_add_mark(&context->voice->marks, id);
    if (!mark) {
        report_add(context->report, PATH_KEY(context->path, key),
                   "the speech already has a point named \"%s\"; this mark is passed over",
                   excerpt(id).text);
    }
    return mark;
}

/* The last word so far may have gained symbols. */
static void add_text_words(Voice *voice, size_t count) {
    for (size_t i = voice->words_from_text - (voice->words_from_text > 0); i < count; i++) {
        if (i == voice->words_from_text) {
            char *text = say_text_word(&voice->text, voice->words_from_text++);
            marks_add_word(&voice->marks, text);
            free(text);
        }
        memcpy(voice->marks.words.items[i]->symbols, voice->text.words.items[i].symbols,
               sizeof(Symbols));
    }
}

void timings_read_text(const ChunkContext *context) {
    Voice *voice = context->voice;
    while (voice->read_text_marks < voice->text.marks.count) {
        const SayTextMark *written = &voice->text.marks.items[voice->read_text_marks++];
        Mark *mark = add_mark(context, "say", written->id);
        if (mark) {
            mark->word = written->word;
            ARRAY_PUSH(voice->text_marks, mark);
        }
    }
    if (voice->source == SOURCE_TEXT) {
        add_text_words(voice, voice->text.words.count);
    }
}

static void place_text_marks(Voice *voice, size_t up_to_word, BmlTime time) {
    Mark **marks = voice->text_marks.items;
    while (voice->placed_text_marks < voice->text_marks.count &&
           marks[voice->placed_text_marks]->word <= up_to_word) {
        marks[voice->placed_text_marks++]->time = time;
    }
}

/* The index in the text of a word that a speech service timed. The service may have spelt "$25" out
 * as three words, so they are matched by key. One that is not found counts as part of the next. */
static size_t find_in_text(Voice *voice, const Mark *word) {
    const size_t most_skipped = 4;
    size_t first = voice->matched_words;
    const SayText *text = &voice->text;
    size_t count = text->words.count + (text->unfinished != NULL);
    for (size_t i = first; i < count && i <= first + most_skipped; i++) {
        char *written =
            i < text->words.count ? say_text_word(text, i) : memory_copy_text(text->unfinished);
        char *key = word_key(written);
        bool is_same = strcmp(key, word->key) == 0;
        free(key);
        free(written);
        if (is_same) {
            voice->matched_words = i + 1;
            return i;
        }
    }
    return first;
}

/* ---- Words ---- */

static Mark *time_next_word(const ChunkContext *context, TimedText timed) {
    Voice *voice = context->voice;
    size_t index = voice->timed_words++;
    Mark **words = voice->marks.words.items;
    Mark *word = words[index];
    word->time = later(timed.start, later(context->unplayed, index ? words[index - 1]->time : 0));
    word->start = later(timed.start, index ? words[index - 1]->start : 0);
    word->end = later(timed.end, word->time);
    word->is_stressed = timed.stress ? timed.stress == STRESS_GIVEN
                                     : word_seems_stressed(word->name, timed.end - timed.start);
    return word;
}

/* Symbols that are timed by themselves go with the word before them, as far as it has room. */
static void keep_symbols(Voice *voice, const char *text) {
    Mark *word = voice->timed_words ? voice->marks.words.items[voice->timed_words - 1] : NULL;
    text_append_whole(word ? word->symbols : voice->text.opening, sizeof(Symbols), text);
}

static void warn_of_word_limit(const ChunkContext *context, const char *text) {
    if (!context->voice->has_warned_of_word_limit) {
        context->voice->has_warned_of_word_limit = true;
        report_add(context->report, context->path,
                   "from \"%s\" on, words are mouthed but are not sync points: the speech is past "
                   "the limit of " MAX_MARKS_TEXT,
                   excerpt(text).text);
    }
}

/* The aligner may have timed the first words of a transcript before the sender did. */
static bool is_aligned_already(const Voice *voice, TimedText timed) {
    return voice->words_from_text > 0 &&
           (timed.start + timed.end) / 2 <
               voice->marks.words.items[voice->words_from_text - 1]->end;
}

/* Returns NULL if it makes no word. */
static Mark *add_given_word(const ChunkContext *context, Tier tier, TimedText timed) {
    Voice *voice = context->voice;
    voice->word_tier = voice->word_tier ? voice->word_tier : tier;
    if (tier != voice->word_tier || is_aligned_already(voice, timed)) {
        return NULL;
    }
    if (!text_has_word(timed.text)) {
        keep_symbols(voice, timed.text);
        return NULL;
    }
    if (timings_count_unplayed(voice) >= MAX_MARKS) {
        warn_of_word_limit(context, timed.text);
        return NULL;
    }
    marks_add_word(&voice->marks, timed.text);
    Mark *word = time_next_word(context, timed);
    word->is_joined = word->word > 0 && char_is_unspaced(code_point(timed.text));
    place_text_marks(voice, find_in_text(voice, word), word->time);
    return word;
}

/* ---- Phones ---- */

/* In a silent speech, letters that are not Latin get a neutral vowel, so that the mouth moves. */
static void add_spelt_phones(Voice *voice, Phone *phones, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (voice->source != SOURCE_AUDIO && phones[i].viseme == VISEME_FROM_AUDIO) {
            phones[i].viseme = VISEME_MID;
        }
        alignment_add_phone(&voice->alignment, phones[i]);
    }
}

static void add_phones(Voice *voice, Tier tier, TimedText timed) {
    if (tier == TIER_WORDS) {
        Phone phones[MAX_WORD_BYTES];
        add_spelt_phones(voice, phones, word_to_phones(timed.text, timed.start, timed.end, phones));
    } else {
        Articulation articulation = tier == TIER_VISEMES ? articulation_of_viseme(timed.text)
                                                         : articulation_of_phoneme(timed.text);
        alignment_add_articulation(&voice->alignment, articulation, timed.start, timed.end);
    }
}

/* ---- Characters ---- */

/* A word's phones are replaced as it grows, since later letters change the earlier ones' sounds. */
static void align_letters(Voice *voice) {
    if (voice->letters.count > 0 && voice->alignment.tier == TIER_CHARACTERS) {
        Phone phones[MAX_WORD_BYTES];
        add_spelt_phones(voice, phones,
                         letters_to_phones(voice->letters.items, voice->letters.count, phones));
    }
}

/* In a script without spaces a word may be a whole phrase, of which only a part is heard. */
static void keep_letter_starts(Voice *voice, Mark *word) {
    word->first_letter = voice->letter_starts.count;
    word->letter_count = (uint8_t)voice->letters.count;
    ARRAY_FOREACH(letter, voice->letters) {
        ARRAY_PUSH(voice->letter_starts, letter->start);
    }
}

static void end_word(const ChunkContext *context) {
    Voice *voice = context->voice;
    size_t count = voice->letters.count;
    if (count == 0) {
        return;
    }
    const Letter *letters = voice->letters.items;
    align_letters(voice);
    Mark *word = add_given_word(
        context, TIER_CHARACTERS,
        (TimedText){voice->spelling, letters->start, letters[count - 1].end, STRESS_UNKNOWN});
    if (word) {
        word->is_joined = voice->is_spelling_joined;
    }
    if (word && count > 1 && text_is_unspaced(word->text)) {
        keep_letter_starts(voice, word);
    }
    voice->letters.count = 0;
    voice->spelling[0] = '\0';
    voice->is_spelling_joined = true;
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
        if (kind == CHAR_SPACE) {
            voice->is_spelling_joined = false;
        } else {
            strncat(voice->spelling, &timed.text[at], length);
            ARRAY_PUSH(voice->letters, letter);
        }
    }
}

/* Whether the word is complete. No letter will follow "there.", though a digit may follow "3.". */
static bool closes_word(const char *spelling) {
    size_t length = strlen(spelling);
    return length > 1 && strchr(".,;:!?", spelling[length - 1]) &&
           (spelling[length - 2] < '0' || spelling[length - 2] > '9');
}

/* ---- Chunks ---- */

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

static TimedText on_voice_clock(const ChunkContext *context, const Chunk *chunk, Tier tier,
                                const TimedText *timed) {
    BmlTime end = end_of(tier, timed, &chunk->tiers[tier]);
    return (TimedText){timed->text, timed->start + context->origin,
                       end == BML_NEVER ? end : end + context->origin, timed->stress};
}

static Tier most_exact_tier(const Chunk *chunk) {
    Tier tier = TIER_COUNT - 1;
    while (tier > TIER_MARKS && chunk->tiers[tier].count == 0) {
        tier--;
    }
    return tier;
}

static void add_given(const ChunkContext *context, Tier tier, TimedText timed) {
    if (tier == TIER_MARKS) {
        Mark *mark = add_mark(context, "marks", timed.text);
        if (mark) {
            mark->time = later(timed.start, context->unplayed);
        }
        return;
    }
    if (tier == TIER_CHARACTERS) {
        add_characters(context, timed);
        return;
    }
    if (tier == TIER_WORDS) {
        add_given_word(context, tier, timed);
    }
    if (tier == context->voice->alignment.tier) {
        add_phones(context->voice, tier, timed);
    }
}

void timings_add_given(const ChunkContext *context, const Chunk *chunk) {
    Voice *voice = context->voice;
    if (most_exact_tier(chunk) > voice->given_tier) {
        voice->alignment.tier = voice->given_tier = most_exact_tier(chunk);
    }
    for (Tier tier = 0; tier < TIER_COUNT; tier++) {
        ARRAY_FOREACH(timed, chunk->tiers[tier]) {
            add_given(context, tier, on_voice_clock(context, chunk, tier, timed));
        }
    }
    if (chunk->is_last || closes_word(voice->spelling)) {
        end_word(context);
    } else if (chunk->tiers[TIER_CHARACTERS].count > 0) {
        align_letters(voice);
    }
}

/* ---- Answers ---- */

static void add_answered_word(const ChunkContext *context, TimedText timed, VoiceWork work) {
    Voice *voice = context->voice;
    size_t index = voice->answered_words++;
    voice->answered_time = later(voice->answered_time, timed.end);
    if (work != WORK_PHONEMES) {
        add_text_words(voice, index + 1);
        place_text_marks(voice, index, time_next_word(context, timed)->time);
        voice->answered_bytes = voice->text.words.items[index].end;
        voice->matched_words = index + 1;
    }
}

static void add_answered_phones(const ChunkContext *context, const Chunk *chunk, Tier tier) {
    ARRAY_FOREACH(timed, chunk->tiers[tier]) {
        add_phones(context->voice, tier, on_voice_clock(context, chunk, tier, timed));
    }
}

/* Replaces the spelt phones of the words that have just been answered, and keeps those after. */
static void replace_phones(const ChunkContext *context, const Chunk *chunk, BmlTime start) {
    Voice *voice = context->voice;
    Phones later_phones = alignment_copy_from(&voice->alignment, voice->answered_time);
    alignment_add_phone(&voice->alignment, (Phone){start, later(voice->answered_time, start),
                                                   VISEME_FROM_AUDIO, DEFAULT_INTENSITY});
    add_answered_phones(context, chunk, TIER_PHONEMES);
    ARRAY_FOREACH(phone, later_phones) {
        alignment_add_phone(&voice->alignment, *phone);
    }
    free(later_phones.items);
}

/* Where an answer has no phonemes, the sound gives better lips than the words' spelling does. */
void timings_add_answer(const ChunkContext *context, const Chunk *chunk, VoiceWork work) {
    Voice *voice = context->voice;
    size_t first = voice->answered_words;
    ARRAY_FOREACH(timed, chunk->tiers[TIER_WORDS]) {
        if (*timed->text && voice_work(voice) == work) {
            add_answered_word(context, on_voice_clock(context, chunk, TIER_WORDS, timed), work);
        }
    }
    Tier tier = most_exact_tier(chunk) < TIER_VISEMES ? TIER_WORDS : most_exact_tier(chunk);
    if (work == WORK_PHONEMES && voice->answered_words > first) {
        replace_phones(context, chunk, voice->marks.words.items[first]->start);
    } else if (work != WORK_PHONEMES && (tier > TIER_WORDS || !voice_sample_rate(voice))) {
        voice->alignment.tier = (Tier)later(voice->alignment.tier, tier);
        add_answered_phones(context, chunk, tier);
    }
}
