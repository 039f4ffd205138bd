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

static void add_phoneme(Take *take, const char *name, size_t length, double start_seconds) {
    Phoneme phoneme = {"sil", start_seconds, start_seconds};
    if (*name) {
        snprintf(phoneme.name, sizeof phoneme.name, "%.*s", (int)length, name);
    }
    if (take->phonemes.count > 0) {
        take->phonemes.items[take->phonemes.count - 1].end_seconds = start_seconds;
    }
    ARRAY_PUSH(take->phonemes, phoneme);
}

static void finish(Take *take) {
    if (take->phonemes.count == 0) {
        errx(1, "the voice said nothing");
    }
    Phoneme *last = &take->phonemes.items[take->phonemes.count - 1];
    last->end_seconds = fmax(last->start_seconds, (double)take->samples.count / take->sample_rate);
}

static void add_samples(Take *take, const short *samples, int count) {
    for (int i = 0; i < count; i++) {
        ARRAY_PUSH(take->samples, samples[i]);
    }
}

static Take record_flite(cst_voice *voice, Delivery delivery, const char *text) {
    flite_feat_set_float(voice->features, "duration_stretch", 1 / delivery.speed);
    flite_feat_set_float(voice->features, "f0_shift", delivery.pitch);
    cst_utterance *utterance = flite_synth_text(text, voice);
    const cst_wave *wave = utt_wave(utterance);
    Take take = {.sample_rate = wave->sample_rate};
    add_samples(&take, wave->samples, wave->num_samples);
    double start = 0;
    for (const cst_item *item = relation_head(utt_relation(utterance, "Segment")); item;
         item = item_next(item)) {
        const char *name = item_feat_string(item, "name");
        name = strcmp(name, "y") == 0 ? "Y" : name; /* the small letter is a vowel in IPA */
        add_phoneme(&take, name, strlen(name), start);
        start = item_feat_float(item, "end");
    }
    delete_utterance(utterance);
    finish(&take);
    return take;
}

static int on_espeak_audio(short *samples, int count, espeak_EVENT *events) {
    Take *take = events->user_data;
    add_samples(take, samples, count);
    for (const espeak_EVENT *event = events; event->type != espeakEVENT_LIST_TERMINATED; event++) {
        /* A change of language is reported as a phoneme in brackets. */
        if (event->type == espeakEVENT_PHONEME && event->id.string[0] != '(') {
            add_phoneme(take, event->id.string, sizeof event->id.string,
                        (double)event->sample / take->sample_rate);
        }
    }
    return 0;
}

static Take record_espeak(Delivery delivery, const char *text) {
    static int sample_rate;
    if (!sample_rate) {
        sample_rate =
            espeak_Initialize(AUDIO_OUTPUT_SYNCHRONOUS, 0, NULL,
                              espeakINITIALIZE_PHONEME_EVENTS | espeakINITIALIZE_PHONEME_IPA);
        espeak_SetSynthCallback(on_espeak_audio);
    }
    if (espeak_SetVoiceByName(delivery.voice) != EE_OK) {
        errx(1, "there is no voice \"%s\"", delivery.voice);
    }
    espeak_SetParameter(espeakRATE, (int)(espeakRATE_NORMAL * delivery.speed), 0);
    espeak_SetParameter(espeakPITCH, (int)(100 * delivery.pitch) - 50, 0);
    Take take = {.sample_rate = sample_rate};
    add_phoneme(&take, "", 0, 0);
    espeak_Synth(text, strlen(text) + 1, 0, POS_CHARACTER, 0, espeakCHARS_UTF8 | espeakENDPAUSE,
                 NULL, &take);
    finish(&take);
    return take;
}

Take take_record(Delivery delivery, const char *text) {
    for (size_t i = 0; i < COUNT_OF(flite_voices); i++) {
        if (strcmp(delivery.voice, flite_voices[i].name) == 0) {
            return record_flite(flite_voices[i].load(NULL), delivery, text);
        }
    }
    return record_espeak(delivery, text);
}

void take_clear(Take *take) {
    ARRAY_CLEAR(take->samples);
    ARRAY_CLEAR(take->phonemes);
}
