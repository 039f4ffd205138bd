#include "realizer/speech/speaker.h"

#include "realizer/motion/curves.h"

/* Nothing that has been given to the listener is taken back, so this is how long a stop may take.
 */
static const BmlTime slice = MILLISECONDS(40);

enum { FADE_MILLISECONDS = 10 };

/* How far from a phone the mouth is still shaped by it, and how long the ear takes to adjust. */
static const BmlTime influence = MILLISECONDS(160), warm_up = MILLISECONDS(300);

/* The head sets off before the word that it is to land on. */
static const BmlTime stress_lead = MILLISECONDS(80);
static const BmlTime shortest_stressed_vowel = MILLISECONDS(110);

Speaker *speaker_create(Recital *recital, const char *block, const BmlListener *listener) {
    Speaker *speaker = memory_allocate(sizeof *speaker);
    speaker->recital = recital;
    speaker->block = block;
    speaker->listener = listener;
    speaker->origin = recital->start;
    return speaker;
}

BmlTime speaker_next_event(const Speaker *speaker) {
    const Voice *voice = speaker->recital ? speaker->recital->voice : NULL;
    return voice && (speaker->position < voice->length || voice->is_complete)
               ? speaker->origin + speaker->position
               : BML_NEVER;
}

/* ---- Sound ---- */

static void give_sound(const Speaker *speaker, BmlTime from, BmlTime until, bool fades) {
    const Voice *voice = speaker->recital->voice;
    int rate = voice_sample_rate(voice);
    if (!rate || !speaker->listener->on_sound) {
        return;
    }
    size_t first = pcm_index(from, rate);
    BmlSound sound = {speaker->block, speaker->origin + pcm_duration(first, rate), rate,
                      voice->samples.items + first,
                      pcm_index(earlier(until, voice->length), rate) - first};
    int16_t faded[HIGHEST_SAMPLE_RATE / 1000 * FADE_MILLISECONDS + 1];
    for (size_t i = 0; fades && i < sound.count; i++) {
        faded[i] =
            (int16_t)((float)sound.samples[i] * smooth_step((float)sound.count, 0, (float)i));
    }
    sound.samples = fades ? faded : sound.samples;
    if (sound.count > 0) {
        speaker->listener->on_sound(speaker->listener->context, &sound);
    }
}

void speaker_cut(Speaker *speaker, BmlTime now) {
    if (speaker->recital && speaker->position > recital_last_pause(speaker->recital).from) {
        give_sound(speaker, speaker->position, speaker->position + MILLISECONDS(FADE_MILLISECONDS),
                   true);
    }
    if (speaker->recital) {
        speaker->recital->silenced = now;
        speaker->recital = NULL;
    }
}

/* ---- Listening ---- */

static bool needs_ear(const Voice *voice, BmlTime time) {
    const Phones *phones = &voice->lips.phones;
    if (!voice_sample_rate(voice) || voice->lips.tier < TIER_VISEMES) {
        return voice_sample_rate(voice) != 0;
    }
    for (const Phone *phone = phones_at(phones, time - influence - slice);
         phone < phones->items + phones->count && phone->start < time + influence; phone++) {
        if (phone->viseme == VISEME_HEARD) {
            return true;
        }
    }
    return false;
}

/* Hears as far as the next slice, or as the audio allows. Returns when a stress began, on the
 * voice's clock, or BML_NEVER. */
static BmlTime listen_on(Speaker *speaker) {
    const Voice *voice = speaker->recital->voice;
    bool was_listening = speaker->is_listening;
    speaker->is_listening = needs_ear(voice, speaker->position);
    if (speaker->is_listening && !was_listening) {
        speaker->next_step = later(speaker->position - warm_up, 0) / EAR_STEP;
        speaker->ear_offset = pcm_index(speaker->next_step * EAR_STEP, voice_sample_rate(voice));
        ear_init(&speaker->ear, voice_sample_rate(voice));
    }
    BmlTime stress = BML_NEVER;
    size_t count = voice->samples.count - speaker->ear_offset;
    while (speaker->is_listening && (speaker->next_step - 1) * EAR_STEP <= speaker->position &&
           (voice->is_complete || ear_samples_needed(&speaker->ear) <= count)) {
        Heard *heard = &speaker->heard[speaker->next_step % HEARD_STEPS];
        *heard = ear_step(&speaker->ear, voice->samples.items + speaker->ear_offset, count);
        stress = heard->is_stressed ? speaker->next_step * EAR_STEP : stress;
        speaker->next_step++;
    }
    return stress;
}

void speaker_sample(const Speaker *speaker, BmlTime time, float mouth[ARTICULATOR_COUNT]) {
    BmlTime last = later(speaker->next_step - 1, 0);
    BmlTime first = later(speaker->next_step - HEARD_STEPS, 0);
    time = earlier(later(time - speaker->origin, first * EAR_STEP), last * EAR_STEP);
    const float *before = speaker->heard[time / EAR_STEP % HEARD_STEPS].mouth;
    const float *after = speaker->heard[earlier(time / EAR_STEP + 1, last) % HEARD_STEPS].mouth;
    float share = (float)(time % EAR_STEP) / (float)EAR_STEP;
    for (int i = 0; i < ARTICULATOR_COUNT; i++) {
        mouth[i] = mix(before[i], after[i], share);
    }
}

/* ---- Stress ---- */

static BmlTime stressed_word(Speaker *speaker) {
    const MarkList *words = &speaker->recital->voice->marks.words;
    BmlTime stress = BML_NEVER;
    for (; speaker->next_word < words->count &&
           words->items[speaker->next_word]->time < speaker->position + stress_lead;
         speaker->next_word++) {
        const Mark *word = words->items[speaker->next_word];
        stress = word->is_stressed ? word->time - stress_lead : stress;
    }
    return stress;
}

static BmlTime stressed_vowel(const Speaker *speaker) {
    const Phone *phone =
        phones_at(&speaker->recital->voice->lips.phones, speaker->position + stress_lead);
    bool is_long =
        viseme_is_vowel(phone->viseme) && phone->end - phone->start >= shortest_stressed_vowel;
    return is_long && phone->start > speaker->position ? phone->start - stress_lead : BML_NEVER;
}

BmlTime speaker_update(Speaker *speaker, BmlTime now) {
    const Voice *voice = speaker->recital->voice;
    speaker->origin = speaker->recital->start + recital_last_pause(speaker->recital).delay;
    if (speaker_next_event(speaker) <= now && speaker->position >= voice->length) {
        speaker->recital = NULL;
        return BML_NEVER;
    }
    if (speaker_next_event(speaker) <= now) {
        BmlTime from = later(speaker->position, now - speaker->origin);
        speaker->position = earlier(from + slice, voice->length);
        give_sound(speaker, from, speaker->position, false);
    }
    BmlTime stress = listen_on(speaker);
    if (voice->marks.words.count > 0) {
        stress = stressed_word(speaker);
    } else if (voice->lips.tier >= TIER_VISEMES && voice->lips.phones.count > 0) {
        stress = stressed_vowel(speaker);
    }
    return stress == BML_NEVER ? stress : later(speaker->origin + stress, now);
}
