#include "realizer/speech/voice_player.h"

#include "base/math/curves.h"

#include <assert.h>

/* Audio that was sent to the listener cannot be recalled, so a stop may take this long. */
static const BmlTime slice = MILLISECONDS(40);

enum { FADE_MILLISECONDS = 10 };

/* How far from a phone the mouth is still shaped by it, and how long lip sync takes to settle. */
static const BmlTime influence = MILLISECONDS(160), warm_up = MILLISECONDS(300);

/* The head starts to move this long before the stressed word. */
static const BmlTime stress_lead = MILLISECONDS(80);
static const BmlTime shortest_stressed_vowel = MILLISECONDS(110);

VoicePlayer *voice_player_create(VoicePlayback *playback, const Block *block, Listener *listener) {
    assert(playback->start != BML_NEVER);
    VoicePlayer *player = memory_allocate(sizeof *player);
    *player = (VoicePlayer){playback, block, listener, .origin = playback->start};
    return player;
}

BmlTime voice_player_next_event(const VoicePlayer *player) {
    const Voice *voice = player->playback ? player->playback->voice : NULL;
    return voice && (player->position < voice->length || voice->is_complete)
               ? player->origin + player->position
               : BML_NEVER;
}

/* ---- Sound ---- */

static void emit_sound(const VoicePlayer *player, BmlTime from, BmlTime until, bool fades) {
    const Voice *voice = player->playback->voice;
    int rate = voice_sample_rate(voice);
    if (!rate || !player->listener->callbacks.on_sound) {
        return;
    }
    size_t first = samples_in(from, rate);
    BmlSound sound = {NULL, player->origin + duration_of_samples(first, rate), rate,
                      voice->samples.items + first,
                      samples_in(earlier(until, voice->length), rate) - first};
    int16_t faded[HIGHEST_SAMPLE_RATE / 1000 * FADE_MILLISECONDS + 1];
    assert(!fades || sound.count <= COUNT_OF(faded));
    for (size_t i = 0; fades && i < sound.count; i++) {
        faded[i] =
            (int16_t)((float)sound.samples[i] * smooth_step((float)sound.count, 0, (float)i));
    }
    sound.samples = fades ? faded : sound.samples;
    if (sound.count > 0) {
        listener_play(player->listener, player->block, sound);
    }
}

void voice_player_cut(VoicePlayer *player, BmlTime now) {
    if (!player->playback) {
        return;
    }
    if (player->position > playback_last_pause(player->playback).from) {
        emit_sound(player, player->position, player->position + MILLISECONDS(FADE_MILLISECONDS),
                   true);
    }
    player->playback->silenced = now;
    player->playback = NULL;
}

/* ---- Lip sync from audio ---- */

static bool needs_lipsync(const Voice *voice, BmlTime time) {
    const Phones *phones = &voice->alignment.phones;
    if (!voice_sample_rate(voice) || voice->alignment.tier < TIER_VISEMES) {
        return voice_sample_rate(voice) != 0;
    }
    for (const Phone *phone = phones_at(phones, time - influence - slice);
         phone < phones->items + phones->count && phone->start < time + influence; phone++) {
        if (phone->viseme == VISEME_FROM_AUDIO) {
            return true;
        }
    }
    return false;
}

/* Runs lip sync up to the next slice, or as far as there is audio. Returns when a stress began, on
 * the voice's clock, or BML_NEVER. */
static BmlTime run_lipsync(VoicePlayer *player) {
    const Voice *voice = player->playback->voice;
    bool was_running = player->uses_lipsync;
    player->uses_lipsync = needs_lipsync(voice, player->position);
    if (player->uses_lipsync && !was_running) {
        player->next_step = later(player->position - warm_up, 0) / LIPSYNC_STEP;
        player->lipsync_offset =
            samples_in(player->next_step * LIPSYNC_STEP, voice_sample_rate(voice));
        lipsync_init(&player->lipsync, voice_sample_rate(voice));
    }
    BmlTime stress = BML_NEVER;
    size_t count = voice->samples.count - player->lipsync_offset;
    while (player->uses_lipsync && (player->next_step - 1) * LIPSYNC_STEP <= player->position &&
           (voice->is_complete || lipsync_samples_needed(&player->lipsync) <= count)) {
        LipSyncFrame *frame = &player->frames[player->next_step % KEPT_FRAMES];
        *frame =
            lipsync_step(&player->lipsync, voice->samples.items + player->lipsync_offset, count);
        stress = frame->is_stressed ? player->next_step * LIPSYNC_STEP : stress;
        player->next_step++;
    }
    return stress;
}

void voice_player_sample(const VoicePlayer *player, BmlTime time, float mouth[ARTICULATOR_COUNT]) {
    BmlTime last = later(player->next_step - 1, 0);
    BmlTime first = later(player->next_step - KEPT_FRAMES, 0);
    time = earlier(later(time - player->origin, first * LIPSYNC_STEP), last * LIPSYNC_STEP);
    const float *before = player->frames[time / LIPSYNC_STEP % KEPT_FRAMES].mouth;
    const float *after = player->frames[earlier(time / LIPSYNC_STEP + 1, last) % KEPT_FRAMES].mouth;
    float fraction = (float)(time % LIPSYNC_STEP) / (float)LIPSYNC_STEP;
    for (int i = 0; i < ARTICULATOR_COUNT; i++) {
        mouth[i] = mix(before[i], after[i], fraction);
    }
}

/* ---- Stress ---- */

static BmlTime stressed_word(VoicePlayer *player) {
    const MarkList *words = &player->playback->voice->marks.words;
    BmlTime stress = BML_NEVER;
    for (; player->next_word < words->count &&
           words->items[player->next_word]->time < player->position + stress_lead;
         player->next_word++) {
        const Mark *word = words->items[player->next_word];
        stress = word->is_stressed ? word->time - stress_lead : stress;
    }
    return stress;
}

static BmlTime stressed_vowel(const VoicePlayer *player) {
    const Phone *phone =
        phones_at(&player->playback->voice->alignment.phones, player->position + stress_lead);
    bool is_long =
        viseme_is_vowel(phone->viseme) && phone->end - phone->start >= shortest_stressed_vowel;
    return is_long && phone->start > player->position ? phone->start - stress_lead : BML_NEVER;
}

BmlTime voice_player_update(VoicePlayer *player, BmlTime now) {
    const Voice *voice = player->playback->voice;
    player->origin = player->playback->start + playback_last_pause(player->playback).delay;
    if (voice_player_next_event(player) <= now && player->position >= voice->length) {
        player->playback = NULL;
        return BML_NEVER;
    }
    if (voice_player_next_event(player) <= now) {
        BmlTime from = later(player->position, now - player->origin);
        player->position = earlier(from + slice, voice->length);
        emit_sound(player, from, player->position, false);
    }
    BmlTime stress = run_lipsync(player);
    if (voice->marks.words.count > 0) {
        stress = stressed_word(player);
    } else if (voice->alignment.tier >= TIER_VISEMES && voice->alignment.phones.count > 0) {
        stress = stressed_vowel(player);
    }
    return stress == BML_NEVER ? stress : later(player->origin + stress, now);
}
