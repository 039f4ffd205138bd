#include "bml/speech/voice.h"

#include "base/text.h"

#include <string.h>

Voice *voice_create(VoiceSource source, bool can_align) {
    Voice *voice = memory_allocate(sizeof *voice);
    voice->source = source;
    voice->can_align = can_align;
    return voice;
}

void voice_destroy(Voice *voice) {
    if (!voice) {
        return;
    }
    if (!voice->borrows_audio) {
        audio_clear(&voice->audio);
    }
    say_text_clear(&voice->text);
    marks_clear(&voice->marks);
    free(voice->alignment.phones.items);
    free(voice->text_marks.items);
    free(voice->last_warning);
    free(voice->letters.items);
    free(voice->letter_starts.items);
    free(voice);
}

size_t voice_bytes(const Voice *voice) {
    return sizeof *voice + (voice->borrows_audio ? 0 : audio_bytes(&voice->audio)) +
           say_text_bytes(&voice->text) + voice->marks.bytes +
           voice->letter_starts.capacity * sizeof(BmlTime) +
           2 * voice->alignment.phones.capacity * sizeof(Phone); /* the mouth takes a copy */
}

VoiceWork voice_work(const Voice *voice) {
    bool has_text = voice->answered_words < voice->text.words.count;
    bool aligns = voice->source == SOURCE_AUDIO && voice->can_align;
    if (voice->was_cut || (voice->source != SOURCE_TEXT && !aligns)) {
        return WORK_NONE;
    }
    if (voice->given_tier == TIER_WORDS) {
        bool has_words = voice->answered_words < voice->timed_words && voice_sample_rate(voice);
        return has_words ? WORK_PHONEMES : WORK_NONE;
    }
    if (!has_text || voice->given_tier > TIER_WORDS) {
        return WORK_NONE;
    }
    return aligns ? WORK_TRANSCRIPT : WORK_SYNTHESIS;
}

BmlTime voice_expected_length(const Voice *voice) {
    const BmlTime quick_word = MILLISECONDS(250);
    size_t words =
        voice_work(voice) == WORK_SYNTHESIS ? voice->text.words.count - voice->answered_words : 0;
    return voice->length + (BmlTime)words * quick_word;
}

static void count_passed(const MarkList *list, size_t *passed, BmlTime time) {
    while (*passed < list->count && list->items[*passed]->time < time) {
        ++*passed;
    }
}

size_t voice_words_before(const Voice *voice, BmlTime time) {
    size_t count = voice->passed_words;
    count_passed(&voice->marks.words, &count, time);
    return count;
}

/* Lip sync and the planner look a little way back. A transcript may come well after its audio. */
BmlTime voice_free_played(Voice *voice, BmlTime played) {
    const BmlTime kept = 3 * BML_SECOND;
    const BmlTime kept_for_transcript = 15 * BML_SECOND;
    bool has_transcript = voice->source == SOURCE_AUDIO && voice->text.text.items;
    BmlTime horizon = played - (has_transcript ? kept_for_transcript : kept);
    if (!voice->borrows_audio) {
        audio_free_before(&voice->audio, horizon);
    }
    count_passed(&voice->marks.words, &voice->passed_words, played);
    count_passed(&voice->marks.marks, &voice->passed_marks, played);
    return horizon;
}

void voice_cut(Voice *voice, BmlTime length) {
    voice->length = earlier(voice->length, length);
    voice->was_cut = voice->has_all_input = voice->is_complete = true;
    voice->revision++;
}

/* ---- What was heard ---- */

/* Takes over `word`. */
static void count_heard(BmlHeard *heard, const char *word, size_t count) {
    free((char *)heard->word);
    heard->word = word;
    heard->word_count += count;
}

/* Sound may be played before its words have been timed. They are then taken to be said slowly. */
static size_t count_untimed_words(const Voice *voice, BmlTime played) {
    const double slowness = 1.2;
    VoiceWork work = voice_work(voice);
    size_t index = voice->answered_words;
    BmlTime time = voice->answered_time;
    for (; (work == WORK_SYNTHESIS || work == WORK_TRANSCRIPT) && time < played &&
           index < voice->text.words.count;
         index++) {
        char *word = say_text_word(&voice->text, index);
        time += time_scaled(word_usual_duration(word), slowness);
        free(word);
    }
    return index - voice->answered_words;
}

static void write_text(const Voice *voice, size_t count, FILE *out, BmlHeard *heard) {
    if (count > 0) {
        fputs(heard->word ? " " : "", out);
        fwrite(voice->text.text.items, 1, voice->text.words.items[count - 1].end, out);
        count_heard(heard, say_text_word(&voice->text, count - 1), count);
    }
}

static void write_word(const char *text, size_t letters, bool is_joined, FILE *out,
                       BmlHeard *heard) {
    size_t length = 0;
    for (; text[length] && letters > 0; letters--) {
        length += character_length(text + length);
    }
    fprintf(out, "%s%.*s", heard->word && !is_joined ? " " : "", (int)length, text);
    count_heard(heard, memory_checked(strndup(text, length)), 1);
}

static size_t letters_begun(const Voice *voice, const Mark *word, BmlTime played) {
    size_t count = 1;
    while (count < word->letter_count &&
           voice->letter_starts.items[word->first_letter + count] < played) {
        count++;
    }
    return word->letter_count ? count : SIZE_MAX;
}

/* A word whose characters have not all arrived. */
static void write_spelling(const Voice *voice, BmlTime played, FILE *out, BmlHeard *heard) {
    size_t count = 0;
    while (count < voice->letters.count && voice->letters.items[count].start < played) {
        count++;
    }
    if (voice->word_tier != TIER_WORDS && text_has_word(voice->spelling) && count > 0) {
        write_word(voice->spelling, text_is_unspaced(voice->spelling) ? count : SIZE_MAX,
                   voice->is_spelling_joined, out, heard);
    }
}

void voice_write_heard(const Voice *voice, BmlTime played, FILE *out, BmlHeard *heard) {
    const MarkList *words = &voice->marks.words;
    size_t begun = 0;
    while (begun < voice->timed_words && words->items[begun]->start < played) {
        begun++;
    }
    size_t from_text = begun < voice->words_from_text ? begun : voice->words_from_text;
    size_t untimed = begun == voice->timed_words ? count_untimed_words(voice, played) : 0;
    write_text(voice, from_text + untimed, out, heard);
    for (size_t i = from_text; i < begun; i++) {
        const Mark *word = words->items[i];
        write_word(word->text, letters_begun(voice, word, played), word->is_joined, out, heard);
    }
    write_spelling(voice, played, out, heard);
}
