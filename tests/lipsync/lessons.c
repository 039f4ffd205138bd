#include "tests/lipsync/lessons.h"

#include "base/math/curves.h"
#include "bml/speech/lips.h"
#include "realizer/speech/visemes.h"

#include <complex.h>

static float ratio_of(float decibels) {
    return powf(10, decibels / 20);
}

/* ---- The sound ---- */

typedef struct {
    int sample_rate; /* not the take's own, which makes the speaker larger or smaller */
    float *samples;
    size_t count;
} Signal;

/* From white noise to a rumble, or the drone of a fan. */
static void add_noise(Signal signal, size_t first, float size, Dice *dice) {
    float kept = 1 - ratio_of(dice_between(dice, -42, 0));
    float drone_hertz = dice_says(dice, 0.4F) ? 80 * exp2f(dice_between(dice, 0, 4.5F)) : 0;
    float angle = 2 * (float)M_PI * drone_hertz / (float)signal.sample_rate;
    float complex turn =
        (drone_hertz > 0 ? dice_between(dice, 0.88F, 0.98F) : kept) * cexpf(I * angle);
    float gain = sqrtf(1 - square(cabsf(turn)));
    float hiss = ratio_of(dice_between(dice, -45, 0));
    float fade_samples = dice_says(dice, 0.2F) ? dice_between(dice, 1, 8000) : 1;
    float complex ringing = 0;
    for (size_t i = first; i < signal.count; i++) {
        float white = dice_between(dice, -size, size);
        ringing = turn * ringing + white;
        float faded_in = minimum((float)(i - first) / fade_samples, 1);
        signal.samples[i] += faded_in * (gain * crealf(ringing) + hiss * white);
    }
}

/* The mains, with their harmonics. */
static void add_hum(Signal signal, size_t first, float size, Dice *dice) {
    static const float mains_hertz[] = {50, 60, 100, 120};
    size_t period = (size_t)((float)signal.sample_rate / DICE_PICK(dice, mains_hertz));
    size_t harmonics = 1 + dice_below(dice, dice_says(dice, 0.7F) ? 6 : 40);
    float fall = dice_between(dice, 0.7F, 2);
    float *wave = memory_allocate_array(period, sizeof(float));
    for (size_t harmonic = 1; harmonic <= harmonics; harmonic++) {
        float amplitude = size * dice_between(dice, 0.3F, 1) / powf((float)harmonic, fall);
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
static void add_room(Signal signal, Dice *dice) {
    enum { ECHOES = 4 };
    float strength = dice_between(dice, 0.04F, 0.22F);
    size_t delays[ECHOES];
    for (int echo = 0; echo < ECHOES; echo++) {
        delays[echo] = (size_t)(dice_between(dice, 0.002F, 0.05F) * (float)signal.sample_rate);
    }
    for (size_t i = 0; i < signal.count; i++) {
        for (int echo = 0; echo < ECHOES; echo++) {
            float earlier_sample = i >= delays[echo] ? signal.samples[i - delays[echo]] : 0;
            signal.samples[i] += (echo % 2 ? strength : -strength) * earlier_sample;
        }
    }
}

static int16_t *record(Signal signal, Dice *dice) {
    const float speech_size = 4000;
    if (dice_says(dice, 0.3F)) {
        add_room(signal, dice);
    }
    /* A stream may begin with digital silence before its microphone opens. */
    size_t first = dice_says(dice, 0.15F) ? dice_below(dice, (size_t)signal.sample_rate / 2) : 0;
    if (dice_says(dice, 0.65F)) {
        add_noise(signal, first, speech_size * ratio_of(dice_between(dice, -55, -10)), dice);
    }
    if (dice_says(dice, 0.25F)) {
        add_hum(signal, first, speech_size * ratio_of(dice_between(dice, -45, -8)), dice);
    }
    float gain = ratio_of(dice_between(dice, -32, 3));
    int16_t *samples = memory_allocate_array(signal.count, sizeof(int16_t));
    for (size_t i = 0; i < signal.count; i++) {
        samples[i] = (int16_t)rintf(clamp(gain * signal.samples[i], INT16_MIN, INT16_MAX));
    }
    return samples;
}

/* ---- Its colour: a smooth curve over the bands, in bels ---- */

enum { RIPPLES = 6 };

typedef struct {
    float fixed[BAND_COUNT];  /* the microphone, and the speaker's timbre */
    float drifts[2][RIPPLES]; /* a person says no sound twice alike; smoothed once and twice */
    float drift_bels;
} Colour;

static float ripple_at(int ripple, int band) {
    return cosf((float)M_PI * (float)ripple * ((float)band + 0.5F) / BAND_COUNT);
}

static Colour choose_colour(Dice *dice) {
    Colour colour = {.drift_bels = dice_between(dice, 0, 1.5F)};
    for (int ripple = 1; ripple < RIPPLES; ripple++) {
        float bels = dice_between(dice, -1, 1) * 0.75F / (float)ripple;
        for (int band = 0; band < BAND_COUNT; band++) {
            colour.fixed[band] += bels * ripple_at(ripple, band);
        }
    }
    colour.fixed[0] -= dice_says(dice, 0.2F) ? dice_between(dice, 0, 1.5F) : 0; /* a telephone */
    return colour;
}

/* Only what stands out of the background drifts. */
static void tint(Colour *colour, const Hearing *hearing, SimdFloat levels[BAND_VECTORS],
                 Dice *dice) {
    for (int ripple = 0; ripple < RIPPLES; ripple++) {
        float push = dice_between(dice, -1, 1) * colour->drift_bels * (ripple ? 1.0F : 2.0F);
        colour->drifts[0][ripple] = mix(colour->drifts[0][ripple], push, 0.2F);
        colour->drifts[1][ripple] = mix(colour->drifts[1][ripple], colour->drifts[0][ripple], 0.3F);
    }
    for (int band = 0; band < BAND_COUNT; band++) {
        float level = levels[band / SIMD_LANES][band % SIMD_LANES];
        float drift = 0;
        for (int ripple = 0; ripple < RIPPLES; ripple++) {
            drift += colour->drifts[1][ripple] * ripple_at(ripple, band);
        }
        float tinted = level + colour->fixed[band];
        float voice =
            hearing->hops
                ? smooth_step(0.7F, 2,
                              tinted - hearing->noise[band / SIMD_LANES][band % SIMD_LANES])
                : 0;
        levels[band / SIMD_LANES][band % SIMD_LANES] =
            level > SILENT_LEVEL ? maximum(tinted + voice * drift / 2, SILENT_LEVEL) : level;
    }
}

/* ---- The lesson ---- */

static Phones phones_of(const Take *take, Signal signal, size_t lead) {
    double scale = (double)take->sample_rate / signal.sample_rate;
    BmlTime start = time_from_seconds((double)lead / signal.sample_rate);
    BmlTime end = start;
    Lips lips = {0};
    lips_add_sound(&lips, sound_of_phoneme("sil"), 0, start);
    ARRAY_FOREACH(phoneme, take->phonemes) {
        end = start + time_from_seconds(scale * phoneme->end_seconds);
        Sound shapes = sound_of_phoneme(phoneme->name);
        if (shapes.kind == SOUND_UNKNOWN) {
            shapes = (Sound){.kind = SOUND_CONTINUED};
        }
        lips_add_sound(&lips, shapes, start + time_from_seconds(scale * phoneme->start_seconds),
                       end);
    }
    lips_add_sound(&lips, sound_of_phoneme("sil"), end, end + BML_SECOND);
    return lips.phones;
}

/* A closure counts as its viseme, in place of the rest of the mixture. What a weak vowel leaves
 * over counts as a pause, since the mouth is not at rest. */
static void read_shares(const Utterance *utterance, BmlTime time, float shares[SHARE_COUNT]) {
    float mouth[ARTICULATOR_COUNT];
    utterance_sample(utterance, time, NULL, mouth);
    float open = 1 - mouth[MOUTH_SEALED] - mouth[MOUTH_TUCKED];
    for (int i = 0; i < SHARE_COUNT; i++) {
        shares[i] = open * mouth[MOUTH_VISEMES + VISEME_REST + i];
    }
    shares[VISEME_LIPS_SHUT - VISEME_REST] += mouth[MOUTH_SEALED];
    shares[VISEME_LIP_TO_TEETH - VISEME_REST] += mouth[MOUTH_TUCKED];
    shares[0] += open * (1 - mouth[MOUTH_BUSY]);
    float left_over = 1;
    for (int i = 0; i < SHARE_COUNT; i++) {
        left_over -= shares[i];
    }
    shares[VISEME_PAUSE - VISEME_REST] += left_over;
}

static float choose_pause_seconds(Dice *dice) {
    return dice_between(dice, 0, dice_says(dice, 0.15F) ? 3 : 0.3F);
}

void lessons_add(Hops *hops, const Take *take, Dice *dice) {
    float pace = expf(dice_between(dice, -0.16F, 0.22F));
    Signal signal = {.sample_rate = (int)((float)take->sample_rate * pace)};
    size_t lead = dice_says(dice, 0.3F)
                      ? 0
                      : (size_t)(choose_pause_seconds(dice) * (float)signal.sample_rate);
    signal.count = lead + take->samples.count +
                   (size_t)(choose_pause_seconds(dice) * (float)signal.sample_rate);
    signal.samples = memory_allocate_array(signal.count, sizeof(float));
    for (size_t i = 0; i < take->samples.count; i++) {
        signal.samples[lead + i] = take->samples.items[i];
    }
    int16_t *samples = record(signal, dice);
    Phones phones = phones_of(take, signal, lead);
    BmlTime end = phones.items[phones.count - 1].end;
    Utterance utterance = utterance_compile((Passage){phones, 0, end, true}, 0);
    Bands bands;
    bands_init(&bands, signal.sample_rate);
    Hearing hearing = {0};
    Colour colour = choose_colour(dice);
    size_t closing = bands_samples_in(&bands, HOPS_PER_SECOND / 8);
    while (bands_samples_in(&bands, bands.hops) < signal.count + closing) {
        Hop hop = {.is_first = bands.hops == 0};
        SimdFloat levels[BAND_VECTORS];
        bands_measure(&bands, samples, signal.count, levels);
        tint(&colour, &hearing, levels, dice);
        hearing_take(&hearing, levels, &hop.cues);
        read_shares(&utterance, (bands.hops - RNN_DELAY_HOPS) * BML_SECOND / HOPS_PER_SECOND,
                    hop.shares);
        ARRAY_PUSH(*hops, hop);
    }
    utterance_clear(&utterance);
    free(phones.items);
    free(samples);
    free(signal.samples);
}
