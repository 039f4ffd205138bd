#include "realizer/speech/mouth.h"

#include "realizer/speech/lipsync.h"

/* ---- Playing a voice ---- */

/* Audio that was sent to the listener cannot be recalled, so a stop may take this long. */
static const BmlTime slice = MILLISECONDS(40);

enum { FADE_MILLISECONDS = 10 };

/* How far from a phone the mouth is still shaped by it, and how long lip sync takes to settle. */
static const BmlTime influence = MILLISECONDS(160), warm_up = MILLISECONDS(300);

/* The head starts to move this long before the stressed word. */
static const BmlTime stress_lead = MILLISECONDS(80);
static const BmlTime shortest_stressed_vowel = MILLISECONDS(110);

enum { KEPT_FRAMES = 16 };

/* Plays a voice, a slice at a time. Each slice sends its audio to the listener, and looks just far
 * enough ahead to estimate the mouth's pose and to find the coming stresses. */
struct VoicePlayer {
    VoicePlayback *playback; /* NULL once it is over */
    const Block *block;
    Listener *listener;
    BmlTime origin;   /* the character's time at the voice's time 0, as of the last pause */
    BmlTime position; /* on the voice's clock: the end of the last slice */
    size_t next_word;
    bool fades_in; /* it goes on after a pause, from the middle of a sound */

    /* Lip sync from audio runs only where the timings do not give the visemes. */
    bool uses_lipsync;
    size_t lipsync_offset; /* the index of the sample at which it was started */
    int64_t next_step;     /* on the voice's clock */
    LipSync lipsync;
    LipSyncFrame frames[KEPT_FRAMES]; /* a ring buffer, indexed by step */
};

/* When the next slice is due, or the voice ends; BML_NEVER while it waits for audio, or is over. */
static BmlTime voice_player_next_event(const VoicePlayer *player) {
    const Voice *voice = player && player->playback ? player->playback->voice : NULL;
    return voice && (player->position < voice->length || voice->is_complete)
               ? player->origin + player->position
               : BML_NEVER;
}

typedef enum { FADE_NONE, FADE_IN, FADE_OUT } SoundFade;

static void emit_sound(const VoicePlayer *player, BmlTime from, BmlTime until, SoundFade fade) {
    const Voice *voice = player->playback->voice;
    int rate = voice_sample_rate(voice);
    if (!rate || !player->listener->callbacks.on_sound) {
        return;
    }
    size_t first = samples_in(from, rate);
    BmlSound sound = {NULL, player->origin + duration_of_samples(first, rate), rate,
                      audio_at(&voice->audio, first),
                      samples_in(earlier(until, voice->length), rate) - first};
    int16_t faded[HIGHEST_SAMPLE_RATE / 1000 * FADE_MILLISECONDS + 1];
    assert(!fade || sound.count <= COUNT_OF(faded));
    for (size_t i = 0; fade && i < sound.count; i++) {
        float gain = smooth_step((float)sound.count, 0, (float)i);
        faded[i] = (int16_t)((float)sound.samples[i] * (fade == FADE_OUT ? gain : 1 - gain));
    }
    sound.samples = fade ? faded : sound.samples;
    if (sound.count > 0) {
        listener_play(player->listener, player->block, sound);
    }
}

/* The audio fades out after the slice that has already been sent. */
static void voice_player_cut(VoicePlayer *player, BmlTime now) {
    VoicePlayback *playback = player->playback;
    if (player->position > playback_last_pause(playback).from) {
        emit_sound(player, player->position, player->position + MILLISECONDS(FADE_MILLISECONDS),
                   FADE_OUT);
    }
    playback->silenced = playback->paused == BML_NEVER ? now : BML_NEVER;
}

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
    const Audio *audio = &voice->audio;
    size_t offset = player->lipsync_offset;
    size_t first = audio->freed > offset ? audio->freed : offset;
    SampleWindow window = {player->uses_lipsync ? audio_at(audio, first) : NULL, first - offset,
                           audio_count(audio) - offset};
    while (player->uses_lipsync && (player->next_step - 1) * LIPSYNC_STEP <= player->position &&
           (voice->is_complete || lipsync_samples_needed(&player->lipsync) <= window.end)) {
        LipSyncFrame *frame = &player->frames[player->next_step % KEPT_FRAMES];
        *frame = lipsync_step(&player->lipsync, window);
        stress = frame->is_stressed ? player->next_step * LIPSYNC_STEP : stress;
        player->next_step++;
    }
    return stress;
}

/* The pose estimated from the audio at `time`, on the character's clock. */
static void voice_player_sample(const VoicePlayer *player, BmlTime time,
                                float mouth[ARTICULATOR_COUNT]) {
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

/* Returns the time of a coming stress, or BML_NEVER. */
static BmlTime voice_player_update(VoicePlayer *player, BmlTime now) {
    const Voice *voice = player->playback->voice;
    player->origin = player->playback->start + playback_last_pause(player->playback).delay;
    if (voice_player_next_event(player) <= now && player->position >= voice->length) {
        player->playback = NULL;
        return BML_NEVER;
    }
    if (voice_player_next_event(player) <= now) {
        BmlTime from = later(player->position, now - player->origin);
        BmlTime length = player->fades_in ? MILLISECONDS(FADE_MILLISECONDS) : slice;
        player->playback->sent = player->position = earlier(from + length, voice->length);
        emit_sound(player, from, player->position, player->fades_in ? FADE_IN : FADE_NONE);
        player->fades_in = false;
    }
    BmlTime stress = run_lipsync(player);
    if (voice->marks.words.count > 0) {
        stress = stressed_word(player);
    } else if (voice->alignment.tier >= TIER_VISEMES && voice->alignment.phones.count > 0) {
        stress = stressed_vowel(player);
    }
    return stress == BML_NEVER ? stress : later(player->origin + stress, now);
}

/* ---- The articulators ---- */

static const BmlTime residual_duration = MILLISECONDS(150);

_Static_assert((int)ARTICULATOR_COUNT <= (int)MAX_COMPONENTS, "a track has a component for each");

void mouth_init(Mouth *mouth) {
    *mouth = (Mouth){0};
    track_init(&mouth->residual, ARTICULATOR_COUNT, NULL);
}

void mouth_clear(Mouth *mouth) {
    curves_clear(&mouth->curves);
    free(mouth->player);
    mouth->player = NULL;
}

bool mouth_has_voice(const Mouth *mouth) {
    return mouth->player && mouth->player->playback;
}

const Block *mouth_voice_block(const Mouth *mouth) {
    return mouth_has_voice(mouth) ? mouth->player->block : NULL;
}

static void sample_curves(const Mouth *mouth, BmlTime time, float articulators[ARTICULATOR_COUNT]) {
    float from_audio[ARTICULATOR_COUNT];
    bool has_audio_pose = mouth->player && mouth->player->uses_lipsync;
    if (has_audio_pose) {
        voice_player_sample(mouth->player, time, from_audio);
    }
    curves_sample(&mouth->curves, time - mouth->start, has_audio_pose ? from_audio : NULL,
                  articulators);
}

void mouth_articulate(const Mouth *mouth, BmlTime time, float articulators[ARTICULATOR_COUNT]) {
    float residual[ARTICULATOR_COUNT] = {0};
    if (!track_has_arrived(&mouth->residual, time)) {
        track_sample(&mouth->residual, time, ARTICULATOR_COUNT, residual);
    }
    sample_curves(mouth, time, articulators);
    for (int i = 0; i < ARTICULATOR_COUNT; i++) {
        articulators[i] = maximum(articulators[i] + minimum(residual[i], 0), 0);
        residual[i] = maximum(residual[i], 0);
    }
    /* A new closure displaces what is left of an old one of the other kind. */
    float room = 1 - articulators[MOUTH_SEALED] - articulators[MOUTH_TUCKED];
    for (int i = 0; i < ARTICULATOR_COUNT; i++) {
        float left = i >= MOUTH_SEALED ? room : 1 - articulators[i];
        articulators[i] = clamp(articulators[i] + residual[i] * left, 0, 1);
    }
}

/* Starts fading out the gap between the pose that the mouth `was` in and the one that its curves
 * give now. Lips are light and stop at once, so their velocity is not carried over. */
static void fade_out_gap(Mouth *mouth, const float *was, BmlTime now) {
    static const float zeros[ARTICULATOR_COUNT] = {0};
    float is[ARTICULATOR_COUNT];
    sample_curves(mouth, now, is);
    float room = 1 - minimum(is[MOUTH_SEALED], was[MOUTH_SEALED]) -
                 minimum(is[MOUTH_TUCKED], was[MOUTH_TUCKED]);
    float gaps[ARTICULATOR_COUNT];
    for (int i = 0; i < ARTICULATOR_COUNT; i++) {
        gaps[i] = was[i] - is[i];
        gaps[i] /= gaps[i] > 0 ? maximum(i >= MOUTH_SEALED ? room : 1 - is[i], gaps[i]) : 1;
    }
    track_move_from(&mouth->residual, (Span){now, residual_duration}, gaps, zeros, zeros);
}

static void cut_off(Mouth *mouth, BmlTime now) {
    float articulators[ARTICULATOR_COUNT];
    mouth_articulate(mouth, now, articulators);
    if (mouth_has_voice(mouth)) {
        voice_player_cut(mouth->player, now);
    }
    mouth_clear(mouth);
    mouth->start = now;
    fade_out_gap(mouth, articulators, now);
}

/* Compiles the voice's phones from its last pause on. */
static void compile_voice(Mouth *mouth, BmlTime now) {
    const VoicePlayback *playback = mouth->player->playback;
    const Voice *voice = playback->voice;
    Pause pause = playback_last_pause(playback);
    mouth->revision = voice->revision;
    mouth->start = playback->start + pause.delay + pause.from;
    curves_clear(&mouth->curves);
    mouth->curves = curves_compile(
        (PhoneRange){voice->alignment.phones, pause.from, voice->length, true}, now - mouth->start);
}

void mouth_start(Mouth *mouth, const Speech *speech, const Schedule *schedule, const Block *block,
                 Listener *listener) {
    cut_off(mouth, schedule->sync[SYNC_START]);
    mouth->block = schedule->block;
    if (speech->playback) {
        assert(speech->playback->start != BML_NEVER);
        mouth->player = memory_allocate(sizeof *mouth->player);
        VoicePlayback *playback = speech->playback;
        *mouth->player =
            (VoicePlayer){playback,
                          block,
                          listener,
                          .origin = playback->start + playback_last_pause(playback).delay,
                          .position = playback->sent,
                          .next_word = voice_words_before(playback->voice, playback->sent),
                          .fades_in = playback->sent > 0};
        compile_voice(mouth, mouth->start);
    } else {
        const Phones *phones = &speech->phones;
        assert(phones->count > 0);
        mouth->curves = curves_compile(
            (PhoneRange){*phones, 0, phones->items[phones->count - 1].end, speech->anticipates}, 0);
    }
}

void mouth_end_block(Mouth *mouth, uint64_t block) {
    if (mouth->block == block) {
        mouth->curves.source.phones = (Phones){0};
        if (mouth->player) {
            mouth->player->playback = NULL;
        }
    }
}

void mouth_interrupt(Mouth *mouth, Interruption interruption) {
    if (mouth->block == interruption.block) {
        cut_off(mouth, interruption.time);
    }
}

static BmlTime next_batch(const Mouth *mouth) {
    BmlTime time = curves_next_batch(&mouth->curves);
    return time == BML_NEVER ? time : mouth->start + time;
}

BmlTime mouth_next_event(const Mouth *mouth) {
    return earlier(next_batch(mouth), voice_player_next_event(mouth->player));
}

/* Takes in a new chunk. One that comes in good time changes nothing that is showing. After a late
 * one, the lips ease over to the new curves. */
static BmlTime recompile_voice(Mouth *mouth, BmlTime now) {
    const float unnoticed = 0.002F;
    float was[ARTICULATOR_COUNT];
    float is[ARTICULATOR_COUNT];
    mouth_articulate(mouth, now, was);
    compile_voice(mouth, now);
    BmlTime stress = voice_player_update(mouth->player, now);
    mouth_articulate(mouth, now, is);
    bool has_jumped = false;
    for (int i = 0; i < ARTICULATOR_COUNT; i++) {
        has_jumped |= fabsf(is[i] - was[i]) > unnoticed;
    }
    if (has_jumped) {
        fade_out_gap(mouth, was, now);
    }
    return stress;
}

BmlTime mouth_update(Mouth *mouth, BmlTime now) {
    if (mouth_has_voice(mouth) && mouth->revision != mouth->player->playback->voice->revision) {
        return recompile_voice(mouth, now);
    }
    if (next_batch(mouth) <= now) {
        curves_compile_batch(&mouth->curves, now - mouth->start);
    }
    return voice_player_next_event(mouth->player) <= now ? voice_player_update(mouth->player, now)
                                                         : BML_NEVER;
}

Span mouth_talking(const Mouth *mouth) {
    return (Span){mouth->start, mouth->curves.length};
}

BmlTime mouth_settles(const Mouth *mouth) {
    return mouth_has_voice(mouth)
               ? BML_NEVER
               : later(mouth->start + mouth->curves.settles, span_end(mouth->residual.span));
}

/* ---- From articulators to controls ---- */

/* How the articulators drive one shape. All numbers are percentages. */
typedef struct {
    Shape shape;
    float gains[2 * SIMD_LANES];
    float yields;           /* how much speech reduces the expression's weight */
    float yields_to_pucker; /* how much puckered lips reduce it further */
    /* During each kind of closure, the weight is scaled by `keeps` and raised by `adds`. */
    struct Override {
        float keeps, adds;
    } sealed, tucked;
} ShapeRow;

// clang-format off
#define ONE(name, ...) {SHAPE_##name, __VA_ARGS__}
#define TWO(name, ...) ONE(name##Left, __VA_ARGS__), ONE(name##Right, __VA_ARGS__)
#define FROM(articulator, gain) {[MOUTH_##articulator] = (gain)}

static const ShapeRow shape_rows[] = {
    /*                                            yields  sealed    tucked */
    ONE(jawOpen,         FROM(JAW, 100),         60,  0, { 0,  3}, { 0, 10}),
    ONE(mouthPucker,     FROM(PUCKER, 100),      40,  0, {70,  0}, {35,  0}),
    ONE(mouthFunnel,     FROM(FUNNEL, 100),      40,  0, { 0,  0}, { 0,  0}),
    TWO(mouthStretch,    FROM(SPREAD, 45),       30, 80, { 0,  0}, {50,  0}),
    TWO(mouthSmile,      FROM(SPREAD, 30),       10, 70, {55,  0}, {70,  0}),
    TWO(mouthUpperUp,    FROM(TEETH, 40),        30, 50, { 0,  0}, { 0, 32}),
    TWO(mouthLowerDown,  FROM(TEETH, 70),        30, 50, { 0,  0}, { 0,  0}),
    TWO(mouthPress,      {0},                    80,  0, {30, 35}, { 0,  0}),
    ONE(mouthRollLower,  {0},                    70,  0, {30, 20}, { 0, 65}),
    ONE(mouthRollUpper,  {0},                    70,  0, {30, 20}, { 0,  0}),
    ONE(mouthShrugUpper, {0},                    30,  0, { 0,  0}, {50,  0}),
    ONE(tongueOut,       FROM(TONGUE_OUT, 100),  0,   0, { 0,  0}, { 0,  0}),
    ONE(tongueUp,        FROM(TONGUE_UP, 100),   0,   0, {100, 0}, {100, 0}),
};
// clang-format on

static float from_percent(float percent) {
    return percent * 0.01F;
}

_Static_assert((int)MOUTH_VISEMES <= 2 * SIMD_LANES, "there is a gain for each articulator");

static float change_by(struct Override override, float weight, float speech_gain) {
    return weight * from_percent(override.keeps) + speech_gain * from_percent(override.adds) -
           weight;
}

/* `speech_gain` is 1, or 0 if visemes show the speech, and the expression need only make way. */
static float shape_weight(const ShapeRow *row, const float *articulators, float expression,
                          float speech_gain) {
    float spoken = from_percent(
        simd_sum(simd_load(articulators) * simd_load(row->gains) +
                 simd_load(&articulators[SIMD_LANES]) * simd_load(&row->gains[SIMD_LANES])));
    expression *= 1 - articulators[MOUTH_ACTIVE] * from_percent(row->yields);
    expression *= 1 - articulators[MOUTH_PUCKER] * from_percent(row->yields_to_pucker);
    float weight = mix(expression, 1, speech_gain * spoken);
    return weight + articulators[MOUTH_SEALED] * change_by(row->sealed, weight, speech_gain) +
           articulators[MOUTH_TUCKED] * change_by(row->tucked, weight, speech_gain);
}

/* Artists model each viseme at its most emphatic, so ordinary speech uses only part of it. */
static void write_visemes(const float *articulators, float *visemes) {
    const float ordinary = 0.72F;
    float openness = ordinary * (1 - articulators[MOUTH_SEALED] - articulators[MOUTH_TUCKED]);
    for (Viseme viseme = 0; viseme < VISEME_COUNT; viseme++) {
        visemes[viseme] = articulators[MOUTH_VISEMES + viseme] * openness;
    }
    visemes[VISEME_LIPS_SHUT] += articulators[MOUTH_SEALED];
    visemes[VISEME_LIP_TO_TEETH] += articulators[MOUTH_TUCKED];
}

/* How far an avatar's own emotion may open the mouth between closures, as a share of jawOpen. */
static const float emotion_opening = 0.15F;

void mouth_apply(const Mouth *mouth, bool as_visemes, BmlTime time, float controls[CONTROL_COUNT]) {
    if (time >= mouth_settles(mouth)) {
        return;
    }
    float articulators[ARTICULATOR_COUNT];
    mouth_articulate(mouth, time, articulators);
    for (const ShapeRow *row = shape_rows; row < shape_rows + COUNT_OF(shape_rows); row++) {
        controls[row->shape] =
            clamp(shape_weight(row, articulators, controls[row->shape], as_visemes ? 0 : 1), 0, 1);
    }
    /* mouthClose undoes the jaw's parting of the lips. Any more would push them through. */
    controls[SHAPE_mouthClose] = controls[SHAPE_jawOpen] * articulators[MOUTH_SEALED];
    float closure = articulators[MOUTH_SEALED] + articulators[MOUTH_TUCKED];
    controls[CONTROL_SPEECH] =
        minimum(mix(articulators[MOUTH_ACTIVE] * (1 - emotion_opening), 1, closure), 1);
    if (as_visemes) {
        write_visemes(articulators, &controls[CONTROL_VISEMES]);
    }
}
