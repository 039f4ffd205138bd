#include "tests/lipsync/voices.h"

#include <err.h>
#include <espeak-ng/speak_lib.h>
#include <flite/flite.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

cst_voice *register_cmu_us_slt(const char *folder);
cst_voice *register_cmu_us_awb(const char *folder);
cst_voice *register_cmu_us_rms(const char *folder);
cst_voice *register_cmu_us_kal16(const char *folder);

static const struct {
    const char *name;
    cst_voice *(*load)(const char *folder);
} flite_voices[] = {{"slt", register_cmu_us_slt},
                    {"awb", register_cmu_us_awb},
                    {"rms", register_cmu_us_rms},
                    {"kal16", register_cmu_us_kal16}};

static void add_phoneme(Utterance *utterance, const char *name, size_t length,
                        double start_seconds) {
    Phoneme phoneme = {"sil", start_seconds, start_seconds};
    if (*name) {
        snprintf(phoneme.name, sizeof phoneme.name, "%.*s", (int)length, name);
    }
    if (utterance->phonemes.count > 0) {
        utterance->phonemes.items[utterance->phonemes.count - 1].end_seconds = start_seconds;
    }
    ARRAY_PUSH(utterance->phonemes, phoneme);
}

static void finish(Utterance *utterance) {
    if (utterance->phonemes.count == 0) {
        errx(1, "the voice said nothing");
    }
    Phoneme *last = &utterance->phonemes.items[utterance->phonemes.count - 1];
    last->end_seconds =
        fmax(last->start_seconds, (double)utterance->samples.count / utterance->sample_rate);
}

static void add_samples(Utterance *utterance, const short *samples, int count) {
    for (int i = 0; i < count; i++) {
        ARRAY_PUSH(utterance->samples, samples[i]);
    }
}

static Utterance synthesize_flite(cst_voice *voice, VoiceSettings settings, const char *text) {
    flite_feat_set_float(voice->features, "duration_stretch", 1 / settings.speed);
    flite_feat_set_float(voice->features, "f0_shift", settings.pitch);
    cst_utterance *synthesis = flite_synth_text(text, voice);
    const cst_wave *wave = utt_wave(synthesis);
    Utterance utterance = {.sample_rate = wave->sample_rate};
    add_samples(&utterance, wave->samples, wave->num_samples);
    double start = 0;
    for (const cst_item *item = relation_head(utt_relation(synthesis, "Segment")); item;
         item = item_next(item)) {
        const char *name = item_feat_string(item, "name");
        name = strcmp(name, "y") == 0 ? "Y" : name; /* the small letter is a vowel in IPA */
        add_phoneme(&utterance, name, strlen(name), start);
        start = item_feat_float(item, "end");
    }
    delete_utterance(synthesis);
    finish(&utterance);
    return utterance;
}

static int on_espeak_audio(short *samples, int count, espeak_EVENT *events) {
    Utterance *utterance = events->user_data;
    add_samples(utterance, samples, count);
    for (const espeak_EVENT *event = events; event->type != espeakEVENT_LIST_TERMINATED; event++) {
        /* A change of language is reported as a phoneme in brackets. */
        if (event->type == espeakEVENT_PHONEME && event->id.string[0] != '(') {
            add_phoneme(utterance, event->id.string, sizeof event->id.string,
                        (double)event->sample / utterance->sample_rate);
        }
    }
    return 0;
}

static Utterance synthesize_espeak(VoiceSettings settings, const char *text) {
    static int sample_rate;
    if (!sample_rate) {
        sample_rate =
            espeak_Initialize(AUDIO_OUTPUT_SYNCHRONOUS, 0, NULL,
                              espeakINITIALIZE_PHONEME_EVENTS | espeakINITIALIZE_PHONEME_IPA);
        espeak_SetSynthCallback(on_espeak_audio);
    }
    if (espeak_SetVoiceByName(settings.voice) != EE_OK) {
        errx(1, "there is no voice \"%s\"", settings.voice);
    }
    espeak_SetParameter(espeakRATE, (int)(espeakRATE_NORMAL * settings.speed), 0);
    espeak_SetParameter(espeakPITCH, (int)(100 * settings.pitch) - 50, 0);
    Utterance utterance = {.sample_rate = sample_rate};
    add_phoneme(&utterance, "", 0, 0);
    espeak_Synth(text, strlen(text) + 1, 0, POS_CHARACTER, 0, espeakCHARS_UTF8 | espeakENDPAUSE,
                 NULL, &utterance);
    finish(&utterance);
    return utterance;
}

Utterance utterance_synthesize(VoiceSettings settings, const char *text) {
    for (size_t i = 0; i < COUNT_OF(flite_voices); i++) {
        if (strcmp(settings.voice, flite_voices[i].name) == 0) {
            return synthesize_flite(flite_voices[i].load(NULL), settings, text);
        }
    }
    return synthesize_espeak(settings, text);
}

void utterance_clear(Utterance *utterance) {
    ARRAY_CLEAR(utterance->samples);
    ARRAY_CLEAR(utterance->phonemes);
}

/* ---- Held vowels ---- */

enum { SAMPLE_RATE = 16000, FORMANT_COUNT = 4 };

/* Of a speaker between a man's size and a woman's. */
static const struct Vowel {
    Phoneme phoneme;
    float formants_hertz[FORMANT_COUNT];
} vowels[] = {
    {{.name = "a"}, {780, 1300, 2600, 3700}}, {{.name = "e"}, {500, 2000, 2700, 3700}},
    {{.name = "i"}, {300, 2400, 3100, 3800}}, {{.name = "o"}, {500, 880, 2600, 3600}},
    {{.name = "u"}, {330, 820, 2400, 3600}},
};

static void add_formant(float *samples, size_t count, float hertz, float width_hertz) {
    float radius = expf(-(float)M_PI * width_hertz / SAMPLE_RATE);
    float gain = 2 * radius * cosf(2 * (float)M_PI * hertz / SAMPLE_RATE);
    for (size_t i = 2; i < count; i++) {
        samples[i] += gain * samples[i - 1] - radius * radius * samples[i - 2];
    }
}

/* A sawtooth through the formants. */
static void add_vowel(Utterance *utterance, float pitch_hertz, Rng *rng) {
    const struct Vowel *vowel = &RNG_PICK(rng, vowels);
    size_t count = (size_t)(rng_between(rng, 0.15F, 1.2F) * SAMPLE_RATE);
    float *samples = memory_allocate_array(count, sizeof(float));
    float glide = rng_between(rng, -0.1F, 0.1F);
    float turns = 0;
    for (size_t i = 0; i < count; i++) {
        turns += pitch_hertz * (1 + glide * (float)i / (float)count) / SAMPLE_RATE;
        turns -= floorf(turns);
        samples[i] = turns - 0.5F;
    }
    for (int i = 0; i < FORMANT_COUNT; i++) {
        float hertz = vowel->formants_hertz[i] * rng_between(rng, 0.92F, 1.08F);
        add_formant(samples, count, hertz, rng_between(rng, 0.7F, 1.5F) * (60 + 0.03F * hertz));
    }
    float most = 0;
    for (size_t i = 0; i < count; i++) {
        most = fmaxf(most, fabsf(samples[i]));
    }
    Phoneme phoneme = vowel->phoneme;
    phoneme.start_seconds = (double)utterance->samples.count / SAMPLE_RATE;
    float fade_samples = rng_between(rng, 0.005F, 0.05F) * SAMPLE_RATE;
    for (size_t i = 0; i < count; i++) {
        float fade = fminf((float)(i < count / 2 ? i : count - i) / fade_samples, 1);
        ARRAY_PUSH(utterance->samples, (int16_t)(12000 * fade * samples[i] / most));
    }
    phoneme.end_seconds = (double)utterance->samples.count / SAMPLE_RATE;
    ARRAY_PUSH(utterance->phonemes, phoneme);
    free(samples);
}

Utterance utterance_of_held_vowels(Rng *rng) {
    Utterance utterance = {.sample_rate = SAMPLE_RATE};
    float pitch_hertz = 85 * exp2f(rng_between(rng, 0, 2));
    for (size_t count = 1 + rng_below(rng, 2); count > 0; count--) {
        add_vowel(&utterance, pitch_hertz, rng);
    }
    return utterance;
}
