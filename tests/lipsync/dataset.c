#include "tests/lipsync/dataset.h"

#include "base/math/curves.h"
#include "bml/speech/alignment.h"
#include "realizer/speech/viseme_curves.h"

#include <complex.h>

static float ratio_of(float decibels) {
    return powf(10, decibels / 20);
}

/* ---- Noise, hum and echoes ---- */

typedef struct {
    int sample_rate; /* differs from the utterance's, to make the speaker larger or smaller */
    float *samples;
    size_t count;
} Signal;

/* From white noise to a rumble, or the drone of a fan. */
static void add_noise(Signal signal, size_t first, float size, Rng *rng) {
    float kept = 1 - ratio_of(rng_between(rng, -42, 0));
    float drone_hertz = rng_chance(rng, 0.4F) ? 80 * exp2f(rng_between(rng, 0, 4.5F)) : 0;
    float angle = 2 * (float)M_PI * drone_hertz / (float)signal.sample_rate;
    float complex turn =
        (drone_hertz > 0 ? rng_between(rng, 0.88F, 0.98F) : kept) * cexpf(I * angle);
    float gain = sqrtf(1 - square(cabsf(turn)));
    float hiss = ratio_of(rng_between(rng, -45, 0));
    float fade_samples = rng_chance(rng, 0.2F) ? rng_between(rng, 1, 8000) : 1;
    float complex ringing = 0;
    for (size_t i = first; i < signal.count; i++) {
        float white = rng_between(rng, -size, size);
        ringing = turn * ringing + white;
        float faded_in = minimum((float)(i - first) / fade_samples, 1);
        signal.samples[i] += faded_in * (gain * crealf(ringing) + hiss * white);
    }
}

/* The mains, with their harmonics. */
static void add_hum(Signal signal, size_t first, float size, Rng *rng) {
    static const float mains_hertz[] = {50, 60, 100, 120};
    size_t period = (size_t)((float)signal.sample_rate / RNG_PICK(rng, mains_hertz));
    size_t harmonics = 1 + rng_below(rng, rng_chance(rng, 0.7F) ? 6 : 40);
    float fall = rng_between(rng, 0.7F, 2);
    float *wave = memory_allocate_array(period, sizeof(float));
    for (size_t harmonic = 1; harmonic <= harmonics; harmonic++) {
        float amplitude = size * rng_between(rng, 0.3F, 1) / powf((float)harmonic, fall);
        for (size_t i = 0; i < period; i++) {
            wave[i] += amplitude * sinf(2 * (float)M_PI * (float)(harmonic * i) / (float)period);
        }
    }
    for (size_t i = first; period > 0 && i < signal.count; i++) {
        signal.samples[i] += wave[i % period];
    }
    free(wave);
}

/* Echoes that go round a few delays, as between a room's walls. */
static void add_room(Signal signal, Rng *rng) {
    enum { ECHOES = 4 };
    float strength = rng_between(rng, 0.04F, 0.22F);
    size_t delays[ECHOES];
    for (int echo = 0; echo < ECHOES; echo++) {
        delays[echo] = (size_t)(rng_between(rng, 0.002F, 0.05F) * (float)signal.sample_rate);
    }
    for (size_t i = 0; i < signal.count; i++) {
        for (int echo = 0; echo < ECHOES; echo++) {
            float earlier_sample = i >= delays[echo] ? signal.samples[i - delays[echo]] : 0;
            signal.samples[i] += (echo % 2 ? strength : -strength) * earlier_sample;
        }
    }
}

static int16_t *degrade(Signal signal, Rng *rng) {
    const float speech_size = 4000;
    if (rng_chance(rng, 0.3F)) {
        add_room(signal, rng);
    }
    /* A stream may begin with digital silence before its microphone opens. */
    size_t first = rng_chance(rng, 0.15F) ? rng_below(rng, (size_t)signal.sample_rate / 2) : 0;
    if (rng_chance(rng, 0.65F)) {
        add_noise(signal, first, speech_size * ratio_of(rng_between(rng, -55, -10)), rng);
    }
    if (rng_chance(rng, 0.25F)) {
        add_hum(signal, first, speech_size * ratio_of(rng_between(rng, -45, -8)), rng);
    }
    float gain = ratio_of(rng_between(rng, -32, 3));
    int16_t *samples = memory_allocate_array(signal.count, sizeof(int16_t));
    for (size_t i = 0; i < signal.count; i++) {
        samples[i] = (int16_t)rintf(clamp(gain * signal.samples[i], INT16_MIN, INT16_MAX));
    }
    return samples;
}

/* ---- Equalization: a smooth curve over the bands, in bels ---- */

enum { RIPPLES = 6 };

typedef struct {
    float fixed[BAND_COUNT];  /* the microphone, and the speaker's timbre */
    float drifts[2][RIPPLES]; /* a slow random change; low-passed once and twice */
    float drift_bels;
} Equalizer;

static float ripple_at(int ripple, int band) {
    return cosf((float)M_PI * (float)ripple * ((float)band + 0.5F) / BAND_COUNT);
}

static Equalizer random_equalizer(Rng *rng) {
    Equalizer equalizer = {.drift_bels = rng_between(rng, 0, 1.5F)};
    for (int ripple = 1; ripple < RIPPLES; ripple++) {
        float bels = rng_between(rng, -1, 1) * 0.75F / (float)ripple;
        for (int band = 0; band < BAND_COUNT; band++) {
            equalizer.fixed[band] += bels * ripple_at(ripple, band);
        }
    }
    equalizer.fixed[0] -= rng_chance(rng, 0.2F) ? rng_between(rng, 0, 1.5F) : 0; /* a telephone */
    return equalizer;
}

/* Only what stands out of the background drifts. */
static void equalize(Equalizer *equalizer, const LevelStats *stats, SimdFloat levels[BAND_VECTORS],
                     Rng *rng) {
    for (int ripple = 0; ripple < RIPPLES; ripple++) {
        float push = rng_between(rng, -1, 1) * equalizer->drift_bels * (ripple ? 1.0F : 2.0F);
        equalizer->drifts[0][ripple] = mix(equalizer->drifts[0][ripple], push, 0.2F);
        equalizer->drifts[1][ripple] =
            mix(equalizer->drifts[1][ripple], equalizer->drifts[0][ripple], 0.3F);
    }
    for (int band = 0; band < BAND_COUNT; band++) {
        float level = levels[band / SIMD_LANES][band % SIMD_LANES];
        float drift = 0;
        for (int ripple = 0; ripple < RIPPLES; ripple++) {
            drift += equalizer->drifts[1][ripple] * ripple_at(ripple, band);
        }
        float equalized = level + equalizer->fixed[band];
        float voice =
            stats->hops
                ? smooth_step(0.7F, 2,
                              equalized - stats->noise[band / SIMD_LANES][band % SIMD_LANES])
                : 0;
        levels[band / SIMD_LANES][band % SIMD_LANES] =
            level > SILENT_LEVEL ? maximum(equalized + voice * drift / 2, SILENT_LEVEL) : level;
    }
}

/* ---- Examples ---- */

static Phones phones_of(const Utterance *utterance, Signal signal, size_t lead) {
    double scale = (double)utterance->sample_rate / signal.sample_rate;
    BmlTime start = time_from_seconds((double)lead / signal.sample_rate);
    BmlTime end = start;
    Alignment alignment = {0};
    alignment_add_articulation(&alignment, articulation_of_phoneme("sil"), 0, start);
    ARRAY_FOREACH(phoneme, utterance->phonemes) {
        end = start + time_from_seconds(scale * phoneme->end_seconds);
        Articulation articulation = articulation_of_phoneme(phoneme->name);
        if (articulation.kind == ARTICULATION_UNKNOWN) {
            articulation = (Articulation){.kind = ARTICULATION_CONTINUED};
        }
        alignment_add_articulation(&alignment, articulation,
                                   start + time_from_seconds(scale * phoneme->start_seconds), end);
    }
    alignment_add_articulation(&alignment, articulation_of_phoneme("sil"), end, end + BML_SECOND);
    return alignment.phones;
}

/* A closure counts as its viseme, in place of the rest of the mixture. A weak vowel's visemes add
 * up to less than 1, and the remainder counts as a pause, since the mouth is not at rest. */
static void read_targets(const VisemeCurves *curves, BmlTime time, float outputs[OUTPUT_COUNT]) {
    float mouth[ARTICULATOR_COUNT];
    curves_sample(curves, time, NULL, mouth);
    float open = 1 - mouth[MOUTH_SEALED] - mouth[MOUTH_TUCKED];
    for (int i = 0; i < OUTPUT_COUNT; i++) {
        outputs[i] = open * mouth[MOUTH_VISEMES + VISEME_REST + i];
    }
    outputs[VISEME_LIPS_SHUT - VISEME_REST] += mouth[MOUTH_SEALED];
    outputs[VISEME_LIP_TO_TEETH - VISEME_REST] += mouth[MOUTH_TUCKED];
    outputs[0] += open * (1 - mouth[MOUTH_ACTIVE]);
    float left_over = 1;
    for (int i = 0; i < OUTPUT_COUNT; i++) {
        left_over -= outputs[i];
    }
    outputs[VISEME_PAUSE - VISEME_REST] += left_over;
}

static float choose_pause_seconds(Rng *rng) {
    return rng_between(rng, 0, rng_chance(rng, 0.15F) ? 3 : 0.3F);
}

/* Adds the utterance, with a random speaker's size, microphone, room and noise. */
static void add_examples(Dataset *dataset, const Utterance *utterance, Rng *rng) {
    float pace = expf(rng_between(rng, -0.16F, 0.22F));
    Signal signal = {.sample_rate = (int)((float)utterance->sample_rate * pace)};
    size_t lead =
        rng_chance(rng, 0.3F) ? 0 : (size_t)(choose_pause_seconds(rng) * (float)signal.sample_rate);
    signal.count = lead + utterance->samples.count +
                   (size_t)(choose_pause_seconds(rng) * (float)signal.sample_rate);
    signal.samples = memory_allocate_array(signal.count, sizeof(float));
    for (size_t i = 0; i < utterance->samples.count; i++) {
        signal.samples[lead + i] = utterance->samples.items[i];
    }
    int16_t *samples = degrade(signal, rng);
    Phones phones = phones_of(utterance, signal, lead);
    BmlTime end = phones.items[phones.count - 1].end;
    VisemeCurves curves = curves_compile((PhoneRange){phones, 0, end, true}, 0);
    FilterBank bank;
    filter_bank_init(&bank, signal.sample_rate);
    LevelStats stats = {0};
    Equalizer equalizer = random_equalizer(rng);
    size_t closing = filter_bank_samples_in(&bank, HOPS_PER_SECOND / 8);
    while (filter_bank_samples_in(&bank, bank.hops) < signal.count + closing) {
        Example example = {.is_first = bank.hops == 0};
        SimdFloat levels[BAND_VECTORS];
        filter_bank_measure(&bank, samples, signal.count, levels);
        equalize(&equalizer, &stats, levels, rng);
        features_extract(&stats, levels, &example.features);
        read_targets(&curves, (bank.hops - RNN_DELAY_HOPS) * BML_SECOND / HOPS_PER_SECOND,
                     example.outputs);
        ARRAY_PUSH(*dataset, example);
    }
    curves_clear(&curves);
    free(phones.items);
    free(samples);
    free(signal.samples);
}

/* ---- What is spoken, and by whom ---- */

/* Held out for testing: flite's rms; the languages de, es, fi, hi, it, ja, pl, ru, sw and tr; and
 * the variants Andy, f2, f4, klatt2, linda, m1, m3, m7, paul and steph. */
static const char *const languages[] = {"en-us", "en", "fr", "pt-br", "nl", "sv", "cs",
                                        "hu",    "ro", "id", "eo",    "ca", "hr", "et",
                                        "cy",    "da", "eu", "lv",    "sq", "af"};
static const char *const variants[] = {
    "m2",      "m4",       "m5",     "m6",      "m8",     "f1",     "f3",      "f5",
    "klatt",   "klatt3",   "klatt4", "adam",    "Alicia", "Annie",  "anika",   "aunty",
    "belinda", "benjamin", "boris",  "croak",   "david",  "edward", "grandma", "grandpa",
    "iven",    "john",     "max",    "Michael", "quincy", "rob",    "travis",  "zac"};

/* What each pass adds. A voice that is slow to synthesize has each utterance used several times. */
typedef struct {
    const char *voice; /* NULL for any of espeak-ng's */
    int utterances, variations;
} Source;

static const Source sources[] = {{"slt", 1, 5}, {"awb", 1, 5}, {"kal16", 6, 1}, {NULL, 11, 1}};

enum { PASSES = 250, HELD_VOWELS_IN_PASS = 4, LONGEST_TEXT = 1024 };

/* Nonsense has every sound beside every other, in any language that has these letters. */
static void make_up_text(char text[LONGEST_TEXT], Rng *rng) {
    static const char *const onsets[] = {
        "",  "",  "b", "p", "m", "f",  "v",  "t",  "d",  "n",  "l", "r", "s", "z", "sh", "ch", "j",
        "k", "g", "h", "w", "y", "th", "st", "pr", "bl", "kr", "t", "n", "s", "d", "l",  "k"};
    static const char *const vowels[] = {"a", "a",  "a",  "e",  "e",  "i",  "i",  "o", "o",
                                         "u", "oo", "ee", "ah", "ai", "ou", "oa", "aw"};
    static const char *const codas[] = {"",  "",  "",  "",  "",  "",  "",   "n", "m",
                                        "s", "t", "l", "r", "k", "p", "ng", "d"};
    static const char *const small_words[] = {"the", "a",    "of",   "to", "and", "in",  "is",
                                              "you", "that", "it",   "we", "for", "are", "with",
                                              "I",   "do",   "have", "no", "see"};
    static const char *const gaps[] = {" ", " ", " ", " ",  " ",  " ", " ",
                                       " ", " ", " ", ", ", ", ", "? "};
    char *end = text;
    for (size_t words = 1 + rng_below(rng, rng_chance(rng, 0.2F) ? 2 : 20); words > 0; words--) {
        if (rng_chance(rng, 0.3F)) {
            end = stpcpy(stpcpy(end, RNG_PICK(rng, small_words)), " ");
        }
        for (size_t syllables = 1 + rng_below(rng, 3); syllables > 0; syllables--) {
            end = stpcpy(end, RNG_PICK(rng, onsets));
            end = stpcpy(end, RNG_PICK(rng, vowels));
            end = stpcpy(end, RNG_PICK(rng, codas));
        }
        end = stpcpy(end, RNG_PICK(rng, gaps));
    }
}

/* espeak-ng starts a plosive at its burst, but the mouth closes for the silence before that. */
static void start_plosives_earlier(Utterance *utterance) {
    for (size_t i = 1; i < utterance->phonemes.count; i++) {
        Phoneme *phoneme = &utterance->phonemes.items[i];
        if (strchr("ptkbd", phoneme->name[0]) || strncmp(phoneme->name, "ɡ", strlen("ɡ")) == 0) {
            phoneme->start_seconds -=
                fmin(0.025, (phoneme->start_seconds - phoneme[-1].start_seconds) / 2);
            phoneme[-1].end_seconds = phoneme->start_seconds;
        }
    }
}

/* Many services trim their audio, so that it begins with the first sound. */
static void trim(Utterance *utterance) {
    double seconds = utterance->phonemes.items[0].end_seconds;
    size_t count = (size_t)(seconds * utterance->sample_rate);
    utterance->samples.count -= count;
    memmove(utterance->samples.items, utterance->samples.items + count,
            utterance->samples.count * sizeof(int16_t));
    ARRAY_FOREACH(phoneme, utterance->phonemes) {
        phoneme->start_seconds = fmax(phoneme->start_seconds - seconds, 0);
        phoneme->end_seconds -= seconds;
    }
}

static void add_held_vowels(Dataset *dataset, Rng *rng) {
    Utterance utterance = utterance_of_held_vowels(rng);
    add_examples(dataset, &utterance, rng);
    utterance_clear(&utterance);
}

static void add_speech(Dataset *dataset, const char *voice, int variations, Rng *rng) {
    char text[LONGEST_TEXT];
    make_up_text(text, rng);
    const char *language = RNG_PICK(rng, languages);
    char *name = memory_format("%s+%s", language, RNG_PICK(rng, variants));
    VoiceSettings settings = {.voice = voice ? voice : name};
    settings.speed =
        strlen(text) < 16 ? rng_between(rng, 0.25F, 1) : rng_between(rng, 0.75F, 1.35F);
    settings.pitch = rng_between(rng, 0.7F, 1.5F);
    Utterance utterance = utterance_synthesize(settings, text);
    if (!voice) {
        start_plosives_earlier(&utterance);
    }
    if (rng_chance(rng, 0.3F)) {
        trim(&utterance);
    }
    for (int i = 0; i < variations; i++) {
        add_examples(dataset, &utterance, rng);
    }
    utterance_clear(&utterance);
    free(name);
}

Dataset dataset_make(Rng *rng) {
    Dataset dataset = {0};
    for (int pass = 0; pass < PASSES; pass++) {
        for (const Source *source = sources; source < sources + COUNT_OF(sources); source++) {
            for (int i = 0; i < source->utterances; i++) {
                add_speech(&dataset, source->voice, source->variations, rng);
            }
        }
        for (int i = 0; i < HELD_VOWELS_IN_PASS; i++) {
            add_held_vowels(&dataset, rng);
        }
    }
    return dataset;
}
