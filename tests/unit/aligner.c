/* Forced alignment, of speech that flite makes, and whose times are therefore known. */
#include "server/voice/aligner.h"
#include "server/voice/alignment/model.h"
#include "tests/unit/support/random_show.h"
#include "tests/unit/support/suite.h"

#include <flite/flite.h>

cst_voice *register_cmu_us_slt(const char *folder);

enum { FLITE_HZ = 16000, CLOSE = MILLISECONDS(60), NEAR = MILLISECONDS(100) };

/* Two of its words are in no dictionary. */
static const char line[] = "Maybe Zorblat found five blimfy maps";

typedef struct {
    ARRAY(int16_t) samples;
    int rate;
    TimingList words, lip_sounds; /* the truth */
} Recording;

static Sound sound_of(const Recording *recording) {
    return (Sound){recording->samples.items, recording->samples.count, recording->rate};
}

static BmlTime length_of(const Recording *recording) {
    return duration_of_samples(recording->samples.count, recording->rate);
}

static void add_tone(Recording *recording, double seconds, double level) {
    for (int i = 0; i < seconds * recording->rate; i++) {
        ARRAY_PUSH(recording->samples,
                   (int16_t)(level * sin(2 * M_PI * 440 * i / recording->rate)));
    }
}

static Timing timing_of(const cst_item *item, BmlTime offset, const char *start, const char *end) {
    return (Timing){memory_copy_text(item_name(item)),
                    offset + time_from_seconds(ffeature_float(item, start)),
                    offset + time_from_seconds(ffeature_float(item, end)), EMPHASIS_UNKNOWN};
}

static void add_speech(Recording *recording, const char *text) {
    cst_utterance *utterance = flite_synth_text(text, register_cmu_us_slt(NULL));
    BmlTime offset = length_of(recording);
    for (cst_item *word = utt_rel_head(utterance, "Word"); word; word = item_next(word)) {
        ARRAY_PUSH(recording->words,
                   timing_of(word, offset, "R:SylStructure.daughter1.daughter1.R:Segment.p.end",
                             "R:SylStructure.daughtern.daughtern.end"));
    }
    for (cst_item *phone = utt_rel_head(utterance, "Segment"); phone; phone = item_next(phone)) {
        if (strstr("p b m f v", item_name(phone))) {
            ARRAY_PUSH(recording->lip_sounds, timing_of(phone, offset, "p.end", "end"));
        }
    }
    const cst_wave *wave = utt_wave(utterance);
    for (int64_t i = 0; i * FLITE_HZ / recording->rate < wave->num_samples; i++) {
        ARRAY_PUSH(recording->samples, wave->samples[i * FLITE_HZ / recording->rate]);
    }
    delete_utterance(utterance);
}

static void recording_clear(Recording *recording) {
    free(recording->samples.items);
    timings_clear(&recording->words);
    timings_clear(&recording->lip_sounds);
}

static TimingList words_of(const char *text) {
    TimingList words = {0};
    for (; *text; text += strspn(text, " ")) {
        ARRAY_PUSH(words, (Timing){.text = strndup(text, strcspn(text, " "))});
        text += strcspn(text, " ");
    }
    return words;
}

static void expect_in_order(TimingList timings, size_t count, BmlTime length) {
    BmlTime time = 0;
    for (size_t i = 0; i < count; i++) {
        ck_assert(time <= timings.items[i].start && timings.items[i].start <= timings.items[i].end);
        time = timings.items[i].end;
    }
    ck_assert_int_le(time, length);
}

static Aligned align(Sound sound, TimingList *words, const char *lang, AlignMode mode) {
    static Aligner *aligner;
    aligner = aligner ? aligner : aligner_create();
    Aligned aligned = aligner_align(aligner, sound, words, lang, mode);
    BmlTime length =
        mode == ALIGN_TIMED_WORDS ? BML_NEVER : duration_of_samples(sound.count, sound.sample_rate);
    expect_in_order(*words, aligned.word_count, length);
    expect_in_order(aligned.phonemes, aligned.phonemes.count, length);
    ck_assert(mode == ALIGN_BEGINNING || aligned.word_count == words->count);
    return aligned;
}

static void expect_starts(const Recording *truth, TimingList words, BmlTime tolerance) {
    for (size_t i = 0; i < truth->words.count; i++) {
        EXPECT_NEAR(words.items[i].start, truth->words.items[i].start, tolerance);
    }
}

/* Clears the result. */
static void expect_lip_sounds(const Recording *truth, Aligned *aligned) {
    ck_assert_ptr_null(aligned->warning);
    ARRAY_FOREACH(sound, truth->lip_sounds) {
        bool is_found = false;
        ARRAY_FOREACH(phoneme, aligned->phonemes) {
            is_found |= !strcasecmp(phoneme->text, sound->text) && phoneme->start < sound->end &&
                        phoneme->end > sound->start;
        }
        EXPECT(is_found, "no %s at %g s", sound->text, time_to_seconds(sound->start));
    }
    timings_clear(&aligned->phonemes);
}

/* Clears the recording. */
static void expect_aligned(Recording *recording, const char *text) {
    TimingList words = words_of(text);
    Aligned aligned = align(sound_of(recording), &words, "en-GB", ALIGN_WHOLE);
    expect_starts(recording, words, NEAR);
    expect_lip_sounds(recording, &aligned);
    timings_clear(&words);
    recording_clear(recording);
}

START_TEST(words_and_phonemes_are_found_at_any_rate_and_in_noise) {
    static const int rates[] = {8000, 44100};
    uint64_t seed = 1;
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        Recording recording = {.rate = rates[i]};
        add_speech(&recording, line);
        ARRAY_FOREACH(sample, recording.samples) {
            *sample = (int16_t)(*sample * 0.5 + 400 * (double)i * (random_share(&seed) - 0.5));
        }
        expect_aligned(&recording, "“Maybé, ZORBLAT found five (blimfy) maps!”");
    }
}

START_TEST(bursts_of_static_do_not_spoil_the_rest) {
    Recording recording = {.rate = FLITE_HZ};
    uint64_t seed = 1;
    add_speech(&recording, line);
    for (size_t i = 0; i < recording.samples.count; i++) {
        int16_t *sample = &recording.samples.items[i];
        bool is_static = i % (FLITE_HZ * 2 / 5) > FLITE_HZ / 3;
        *sample = (int16_t)(is_static ? 60000 * (random_share(&seed) - 0.5) : *sample * 0.3);
    }
    expect_aligned(&recording, line);
}

START_TEST(tones_and_silence_are_passed_over_in_a_sound_of_several_windows) {
    Recording recording = {.rate = FLITE_HZ};
    add_tone(&recording, 2, 8000);
    add_speech(&recording, "Buy some fish");
    add_tone(&recording, 16, 0);
    add_speech(&recording, "before five");
    expect_aligned(&recording, "Buy some fish before five");
}

START_TEST(a_live_stream_times_each_word_soon_after_it_ends) {
    Recording recording = {.rate = FLITE_HZ};
    add_speech(&recording, line);
    TimingList words = words_of("Maybe Zorblat found five blimfy maps under the stairs");
    size_t timed = 0;
    BmlTime start = 0;
    for (BmlTime now = MILLISECONDS(500); now <= length_of(&recording); now += MILLISECONDS(500)) {
        TimingList rest = {words.items + timed, words.count - timed, 0};
        Sound window = {recording.samples.items + samples_in(start, FLITE_HZ),
                        samples_in(now - start, FLITE_HZ), FLITE_HZ};
        Aligned aligned = align(window, &rest, "en", ALIGN_BEGINNING);
        ck_assert_ptr_null(aligned.warning);
        for (size_t i = 0; i < aligned.word_count; i++, timed++) {
            ck_assert_uint_lt(timed, recording.words.count);
            EXPECT_NEAR(start + rest.items[i].end, recording.words.items[timed].end, CLOSE);
            ck_assert_int_lt(now - (start + rest.items[i].end), BML_SECOND);
        }
        start += aligned.word_count ? rest.items[aligned.word_count - 1].end : 0;
        timings_clear(&aligned.phonemes);
    }
    ck_assert_uint_ge(timed, recording.words.count - 1);
    timings_clear(&words);
    recording_clear(&recording);
}

START_TEST(a_transcript_may_be_behind_its_sound) {
    Recording recording = {.rate = FLITE_HZ};
    add_speech(&recording, line);
    TimingList words = words_of("Maybe Zorblat");
    Aligned aligned = align(sound_of(&recording), &words, "en", ALIGN_BEGINNING);
    ck_assert_uint_eq(aligned.word_count, 2);
    EXPECT_NEAR(words.items[1].end, recording.words.items[1].end, CLOSE);
    timings_clear(&aligned.phonemes);
    timings_clear(&words);
    recording_clear(&recording);
}

START_TEST(timed_words_keep_their_times_and_get_phonemes) {
    Recording recording = {.rate = FLITE_HZ};
    add_speech(&recording, line);
    Timing second = recording.words.items[1];
    Aligned aligned = align(sound_of(&recording), &recording.words, "en", ALIGN_TIMED_WORDS);
    ck_assert(recording.words.items[1].start == second.start &&
              recording.words.items[1].end == second.end);
    ck_assert_str_eq(aligned.phonemes.items[1].text, "EY1");
    expect_lip_sounds(&recording, &aligned);
    recording_clear(&recording);
}

START_TEST(timed_words_over_a_tone_or_no_sound_have_their_phonemes_spread) {
    static const char *const expected[] = {"M", "AE1", "P"};
    for (int variant = 0; variant < 4; variant++) {
        Recording recording = {.rate = 24000};
        add_tone(&recording, variant == 3 ? 0.2 : 0, 0);
        add_tone(&recording, variant == 0 ? 0 : 0.9, variant == 1 ? 0 : 8000);
        TimingList words = words_of("map");
        words.items[0].start = MILLISECONDS(200);
        words.items[0].end = MILLISECONDS(800);
        Aligned aligned = align(sound_of(&recording), &words, "en", ALIGN_TIMED_WORDS);
        ck_assert_uint_eq(aligned.phonemes.count, COUNT_OF(expected));
        for (size_t i = 0; i < COUNT_OF(expected); i++) {
            ck_assert_str_eq(aligned.phonemes.items[i].text, expected[i]);
            ck_assert_int_eq(aligned.phonemes.items[i].start, MILLISECONDS(200) * (BmlTime)(i + 1));
        }
        timings_clear(&aligned.phonemes);
        timings_clear(&words);
        recording_clear(&recording);
    }
}

START_TEST(other_languages_and_wrong_texts_are_spread_over_the_speech) {
    Recording recording = {.rate = FLITE_HZ};
    add_tone(&recording, 0.5, 0);
    add_speech(&recording, line);
    TimingList words = words_of("Usually children choose their own shoes");
    for (int variant = 0; variant < 4; variant++) {
        bool is_english = variant % 2;
        Aligned aligned = align(sound_of(&recording), &words, is_english ? "en" : "es",
                                variant < 2 ? ALIGN_WHOLE : ALIGN_BEGINNING);
        ck_assert_int_eq(aligned.warning != NULL, is_english);
        ck_assert_uint_eq(aligned.phonemes.count, 0);
        ck_assert_uint_ge(aligned.word_count, 3);
        EXPECT_NEAR(words.items[0].start, recording.words.items[0].start, CLOSE);
        EXPECT_NEAR(words.items[2].end, recording.words.items[2].end, MILLISECONDS(400));
    }
    timings_clear(&words);
    recording_clear(&recording);
}

START_TEST(any_words_and_any_sound_get_times_in_order) {
    static const char *const pieces[] = {" ",
                                         " ",
                                         "'",
                                         "-",
                                         "a",
                                         "The",
                                         "xq",
                                         "42",
                                         "好",
                                         "é",
                                         "e\u0301",
                                         "ß",
                                         "🎉",
                                         "(2)",
                                         "\n",
                                         "%s",
                                         "wwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwww"};
    Recording recording = {.rate = 11025};
    add_speech(&recording, "Hello there");
    for (uint64_t run = 1; run <= 36; run++) {
        uint64_t seed = run;
        TextStream stream;
        FILE *out = text_stream_open(&stream);
        for (int i = (int)(random_share(&seed) * 12); i > 0; i--) {
            size_t choices = COUNT_OF(pieces);
            fputs(pieces[(size_t)(random_share(&seed) * (double)choices)], out);
        }
        char *text = text_stream_close(&stream);
        TimingList words = words_of(text);
        for (size_t i = 0; i < words.count; i++) {
            words.items[i].start = MILLISECONDS(200) * (BmlTime)i;
            words.items[i].end = words.items[i].start + time_from_seconds(random_share(&seed) / 5);
        }
        Sound sound = sound_of(&recording);
        sound.count = (size_t)(pow(random_share(&seed), 3) * (double)sound.count);
        Aligned aligned = align(sound, &words, run % 4 ? "en" : "zh", (AlignMode)(run % 3));
        timings_clear(&aligned.phonemes);
        timings_clear(&words);
        free(text);
    }
    recording_clear(&recording);
}

START_TEST(a_missing_model_is_not_fatal) {
    ck_assert_ptr_null(model_load("/nonexistent"));
}

SUITE("aligner", words_and_phonemes_are_found_at_any_rate_and_in_noise,
      bursts_of_static_do_not_spoil_the_rest,
      tones_and_silence_are_passed_over_in_a_sound_of_several_windows,
      a_live_stream_times_each_word_soon_after_it_ends, a_transcript_may_be_behind_its_sound,
      timed_words_keep_their_times_and_get_phonemes,
      timed_words_over_a_tone_or_no_sound_have_their_phonemes_spread,
      other_languages_and_wrong_texts_are_spread_over_the_speech,
      any_words_and_any_sound_get_times_in_order, a_missing_model_is_not_fatal)
