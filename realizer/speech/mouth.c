#include "realizer/speech/mouth.h"

static const BmlTime remnant_life = MILLISECONDS(150);

/* How one shape answers to the articulators. All numbers are percentages. */
typedef struct {
    Shape shape;
    float gains[2 * SIMD_LANES];
    float yields;           /* what the expression gives up while the mouth is busy */
    float yields_to_pucker; /* and on top of that, to rounded lips */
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

static float share(float percent) {
    return percent * 0.01F;
}

_Static_assert((int)MOUTH_VISEMES <= 2 * SIMD_LANES, "there is a gain for each articulator");
_Static_assert((int)ARTICULATOR_COUNT <= (int)MAX_COMPONENTS, "the remnant has a lane for each");

void mouth_init(Mouth *mouth) {
    *mouth = (Mouth){0};
    track_init(&mouth->remnant, ARTICULATOR_COUNT, NULL);
}

void mouth_clear(Mouth *mouth) {
    utterance_clear(&mouth->utterance);
    free(mouth->voice_player);
    mouth->voice_player = NULL;
}

static void sample_utterance(const Mouth *mouth, BmlTime time,
                             float articulators[ARTICULATOR_COUNT]) {
    float heard[ARTICULATOR_COUNT];
    bool is_heard = mouth->voice_player && mouth->voice_player->is_listening;
    if (is_heard) {
        voice_player_sample(mouth->voice_player, time, heard);
    }
    utterance_sample(&mouth->utterance, time - mouth->start, is_heard ? heard : NULL, articulators);
}

void mouth_articulate(const Mouth *mouth, BmlTime time, float articulators[ARTICULATOR_COUNT]) {
    float remnant[ARTICULATOR_COUNT] = {0};
    if (!track_has_arrived(&mouth->remnant, time)) {
        track_sample(&mouth->remnant, time, ARTICULATOR_COUNT, remnant);
    }
    sample_utterance(mouth, time, articulators);
    for (int i = 0; i < ARTICULATOR_COUNT; i++) {
        articulators[i] = maximum(articulators[i] + minimum(remnant[i], 0), 0);
        remnant[i] = maximum(remnant[i], 0);
    }
    /* A new closure displaces what is left of an old one of the other kind. */
    float room = 1 - articulators[MOUTH_SEALED] - articulators[MOUTH_TUCKED];
    for (int i = 0; i < ARTICULATOR_COUNT; i++) {
        float left = i >= MOUTH_SEALED ? room : 1 - articulators[i];
        articulators[i] = clamp(articulators[i] + remnant[i] * left, 0, 1);
    }
}

/* Fades out the difference between what the mouth `was` doing and what its utterance does now. Lips
 * are light and stop at once, so only their position is handed on. */
static void hand_on(Mouth *mouth, const float *was, BmlTime now) {
    static const float zeros[ARTICULATOR_COUNT] = {0};
    float is[ARTICULATOR_COUNT];
    sample_utterance(mouth, now, is);
    float room = 1 - minimum(is[MOUTH_SEALED], was[MOUTH_SEALED]) -
                 minimum(is[MOUTH_TUCKED], was[MOUTH_TUCKED]);
    float gaps[ARTICULATOR_COUNT];
    for (int i = 0; i < ARTICULATOR_COUNT; i++) {
        gaps[i] = was[i] - is[i];
        gaps[i] /= gaps[i] > 0 ? maximum(i >= MOUTH_SEALED ? room : 1 - is[i], gaps[i]) : 1;
    }
    track_launch(&mouth->remnant, (Span){now, remnant_life}, gaps, zeros, zeros);
}

static void fall_silent(Mouth *mouth, BmlTime now) {
    float articulators[ARTICULATOR_COUNT];
    mouth_articulate(mouth, now, articulators);
    if (mouth->voice_player) {
        voice_player_cut(mouth->voice_player, now);
    }
    mouth_clear(mouth);
    mouth->start = now;
    hand_on(mouth, articulators, now);
}

/* What has been said since the voice last paused. */
static void compile_voice(Mouth *mouth, BmlTime now) {
    const VoicePlayback *playback = mouth->voice_player->playback;
    const Voice *voice = playback->voice;
    Pause pause = playback_last_pause(playback);
    mouth->revision = voice->revision;
    mouth->start = playback->start + pause.delay + pause.from;
    utterance_clear(&mouth->utterance);
    mouth->utterance = utterance_compile(
        (Passage){voice->lips.phones, pause.from, voice->length, true}, now - mouth->start);
}

void mouth_start(Mouth *mouth, const Speech *speech, const Schedule *schedule,
                 VoicePlayer *voice_player) {
    fall_silent(mouth, schedule->sync[SYNC_START]);
    mouth->block = schedule->block;
    mouth->voice_player = voice_player;
    if (voice_player) {
        compile_voice(mouth, mouth->start);
    } else {
        const Phones *phones = &speech->phones;
        mouth->utterance = utterance_compile(
            (Passage){*phones, 0, phones->items[phones->count - 1].end, speech->anticipates}, 0);
    }
}

void mouth_end_block(Mouth *mouth, uint64_t block) {
    if (mouth->block == block) {
        mouth->utterance.source.phones = (Phones){0};
        if (mouth->voice_player) {
            mouth->voice_player->playback = NULL;
        }
    }
}

void mouth_interrupt(Mouth *mouth, Interruption interruption) {
    if (mouth->block == interruption.block) {
        fall_silent(mouth, interruption.time);
    }
}

static BmlTime next_stretch(const Mouth *mouth) {
    BmlTime time = utterance_next_stretch(&mouth->utterance);
    return time == BML_NEVER ? time : mouth->start + time;
}

BmlTime mouth_next_event(const Mouth *mouth) {
    return earlier(next_stretch(mouth),
                   mouth->voice_player ? voice_player_next_event(mouth->voice_player) : BML_NEVER);
}

/* Audio that comes in good time changes nothing that is showing. Otherwise the lips ease over. */
static BmlTime take_in_more(Mouth *mouth, BmlTime now) {
    const float unnoticed = 0.002F;
    float was[ARTICULATOR_COUNT];
    float is[ARTICULATOR_COUNT];
    mouth_articulate(mouth, now, was);
    compile_voice(mouth, now);
    BmlTime stress = voice_player_update(mouth->voice_player, now);
    mouth_articulate(mouth, now, is);
    bool has_jumped = false;
    for (int i = 0; i < ARTICULATOR_COUNT; i++) {
        has_jumped |= fabsf(is[i] - was[i]) > unnoticed;
    }
    if (has_jumped) {
        hand_on(mouth, was, now);
    }
    return stress;
}

BmlTime mouth_update(Mouth *mouth, BmlTime now) {
    if (mouth_has_voice(mouth) &&
        mouth->revision != mouth->voice_player->playback->voice->revision) {
        return take_in_more(mouth, now);
    }
    if (next_stretch(mouth) <= now) {
        utterance_compile_stretch(&mouth->utterance, now - mouth->start);
    }
    return mouth->voice_player && voice_player_next_event(mouth->voice_player) <= now
               ? voice_player_update(mouth->voice_player, now)
               : BML_NEVER;
}

Span mouth_talking(const Mouth *mouth) {
    return (Span){mouth->start, mouth->utterance.length};
}

BmlTime mouth_settles(const Mouth *mouth) {
    return mouth_has_voice(mouth)
               ? BML_NEVER
               : later(mouth->start + mouth->utterance.settles, span_end(mouth->remnant.span));
}

static float change_by(struct Override override, float weight, float voice) {
    return weight * share(override.keeps) + voice * share(override.adds) - weight;
}

/* With a `voice` of 0, the expression makes way for speech and nothing is added. */
static float shape_weight(const ShapeRow *row, const float *articulators, float expression,
                          float voice) {
    float spoken =
        share(simd_sum(simd_load(articulators) * simd_load(row->gains) +
                       simd_load(&articulators[SIMD_LANES]) * simd_load(&row->gains[SIMD_LANES])));
    expression *= 1 - articulators[MOUTH_BUSY] * share(row->yields);
    expression *= 1 - articulators[MOUTH_PUCKER] * share(row->yields_to_pucker);
    float weight = mix(expression, 1, voice * spoken);
    return weight + articulators[MOUTH_SEALED] * change_by(row->sealed, weight, voice) +
           articulators[MOUTH_TUCKED] * change_by(row->tucked, weight, voice);
}

/* Artists draw each viseme at its most emphatic, so ordinary speech uses only some of it. */
static void give_visemes(const float *articulators, float *visemes) {
    const float ordinary = 0.72F;
    float openness = ordinary * (1 - articulators[MOUTH_SEALED] - articulators[MOUTH_TUCKED]);
    for (Viseme viseme = 0; viseme < VISEME_COUNT; viseme++) {
        visemes[viseme] = articulators[MOUTH_VISEMES + viseme] * openness;
    }
    visemes[VISEME_LIPS_SHUT] += articulators[MOUTH_SEALED];
    visemes[VISEME_LIP_TO_TEETH] += articulators[MOUTH_TUCKED];
}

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
    if (as_visemes) {
        give_visemes(articulators, &controls[CONTROL_VISEMES]);
    }
}
