#include "realizer/speech/voice_player.h"

#include "base/math/curves.h"

/* Nothing that has been given to the listener is taken back, so this is how long a stop may take.
 */
static const BmlTime slice = MILLISECONDS(40);

enum { FADE_MILLISECONDS = 10 };

/* How far from a phone the mouth is still shaped by it, and how long the ear takes to adjust. */
static const BmlTime influence = MILLISECONDS(160), warm_up = MILLISECONDS(300);

/* The head sets off before the word that it is to land on. */
static const BmlTime stress_lead = MILLISECONDS(80);
static const BmlTime shortest_stressed_vowel = MILLISECONDS(110);

VoicePlayer *voice_player_create(VoicePlayback *playback, const Block *block, Listener *listener) {
    VoicePlayer *voice_player = memory_allocate(sizeof *voice_player);
    voice_player->playback = playback;
    voice_player->block = block;
    voice_player->listener = listener;
    voice_player->origin = playback->start;
    return voice_player;
}

BmlTime voice_player_next_event(const VoicePlayer *voice_player) {
    const Voice *voice = voice_player->playback ? voice_player->playback->voice : NULL;
    return voice && (voice_player->position < voice->length || voice->is_complete)
               ? voice_player->origin + voice_player->position
               : BML_NEVER;
}

/* ---- Sound ---- */

static void give_sound(const VoicePlayer *voice_player, BmlTime from, BmlTime until, bool fades) {
    const Voice *voice = voice_player->playback->voice;
    int rate = voice_sample_rate(voice);
    if (!rate || !voice_player->listener->callbacks.on_sound) {
        return;
    }
    size_t first = pcm_index(from, rate);
    BmlSound sound = {NULL, voice_player->origin + pcm_duration(first, rate), rate,
                      voice->samples.items + first,
                      pcm_index(earlier(until, voice->length), rate) - first};
    int16_t faded[HIGHEST_SAMPLE_RATE / 1000 * FADE_MILLISECONDS + 1];
    for (size_t i = 0; fades && i < sound.count; i++) {
        faded[i] =
            (int16_t)((float)sound.samples[i] * smooth_step((float)sound.count, 0, (float)i));
    }
    sound.samples = fades ? faded : sound.samples;
    if (sound.count > 0) {
        listener_play(voice_player->listener, voice_player->block, sound);
    }
}

void voice_player_cut(VoicePlayer *voice_player, BmlTime now) {
    if (voice_player->playback &&
        voice_player->position > playback_last_pause(voice_player->playback).from) {
        give_sound(voice_player, voice_player->position,
                   voice_player->position + MILLISECONDS(FADE_MILLISECONDS), true);
    }
    if (voice_player->playback) {
        voice_player->playback->silenced = now;
        voice_player->playback = NULL;
    }
}

/* ---- Listening ---- */

static bool needs_lipsync(const Voice *voice, BmlTime time) {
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
static BmlTime listen_on(VoicePlayer *voice_player) {
    const Voice *voice = voice_player->playback->voice;
    bool was_listening = voice_player->is_listening;
    voice_player->is_listening = needs_lipsync(voice, voice_player->position);
    if (voice_player->is_listening && !was_listening) {
        voice_player->next_step = later(voice_player->position - warm_up, 0) / LIPSYNC_STEP;
        voice_player->lipsync_offset =
            pcm_index(voice_player->next_step * LIPSYNC_STEP, voice_sample_rate(voice));
        lipsync_init(&voice_player->lipsync, voice_sample_rate(voice));
    }
    BmlTime stress = BML_NEVER;
    size_t count = voice->samples.count - voice_player->lipsync_offset;
    while (voice_player->is_listening &&
           (voice_player->next_step - 1) * LIPSYNC_STEP <= voice_player->position &&
           (voice->is_complete || lipsync_samples_needed(&voice_player->lipsync) <= count)) {
        Heard *heard = &voice_player->heard[voice_player->next_step % HEARD_STEPS];
        *heard = lipsync_step(&voice_player->lipsync,
                              voice->samples.items + voice_player->lipsync_offset, count);
        stress = heard->is_stressed ? voice_player->next_step * LIPSYNC_STEP : stress;
        voice_player->next_step++;
    }
    return stress;
}

void voice_player_sample(const VoicePlayer *voice_player, BmlTime time,
                         float mouth[ARTICULATOR_COUNT]) {
    BmlTime last = later(voice_player->next_step - 1, 0);
    BmlTime first = later(voice_player->next_step - HEARD_STEPS, 0);
    time = earlier(later(time - voice_player->origin, first * LIPSYNC_STEP), last * LIPSYNC_STEP);
    const float *before = voice_player->heard[time / LIPSYNC_STEP % HEARD_STEPS].mouth;
    const float *after =
        voice_player->heard[earlier(time / LIPSYNC_STEP + 1, last) % HEARD_STEPS].mouth;
    float share = (float)(time % LIPSYNC_STEP) / (float)LIPSYNC_STEP;
    for (int i = 0; i < ARTICULATOR_COUNT; i++) {
        mouth[i] = mix(before[i], after[i], share);
    }
}

/* ---- Stress ---- */

static BmlTime stressed_word(VoicePlayer *voice_player) {
    const MarkList *words = &voice_player->playback->voice->marks.words;
    BmlTime stress = BML_NEVER;
    for (; voice_player->next_word < words->count &&
           words->items[voice_player->next_word]->time < voice_player->position + stress_lead;
         voice_player->next_word++) {
        const Mark *word = words->items[voice_player->next_word];
        stress = word->is_stressed ? word->time - stress_lead : stress;
    }
    return stress;
}

static BmlTime stressed_vowel(const VoicePlayer *voice_player) {
    const Phone *phone = phones_at(&voice_player->playback->voice->lips.phones,
                                   voice_player->position + stress_lead);
    bool is_long =
        viseme_is_vowel(phone->viseme) && phone->end - phone->start >= shortest_stressed_vowel;
    return is_long && phone->start > voice_player->position ? phone->start - stress_lead
                                                            : BML_NEVER;
}

BmlTime voice_player_update(VoicePlayer *voice_player, BmlTime now) {
    const Voice *voice = voice_player->playback->voice;
    voice_player->origin =
        voice_player->playback->start + playback_last_pause(voice_player->playback).delay;
    if (voice_player_next_event(voice_player) <= now && voice_player->position >= voice->length) {
        voice_player->playback = NULL;
        return BML_NEVER;
    }
    if (voice_player_next_event(voice_player) <= now) {
        BmlTime from = later(voice_player->position, now - voice_player->origin);
        voice_player->position = earlier(from + slice, voice->length);
        give_sound(voice_player, from, voice_player->position, false);
    }
    BmlTime stress = listen_on(voice_player);
    if (voice->marks.words.count > 0) {
        stress = stressed_word(voice_player);
    } else if (voice->lips.tier >= TIER_VISEMES && voice->lips.phones.count > 0) {
        stress = stressed_vowel(voice_player);
    }
    return stress == BML_NEVER ? stress : later(voice_player->origin + stress, now);
}
