#include "realizer/face/recipes.h"

#include "base/math/curves.h"

#include <float.h>

static void blend_add(Blend *blend, Shape shape, float value) {
    blend->weighted[shape] += value * fabsf(value);
    blend->total[shape] += fabsf(value);
}

/* FLT_MIN avoids a division by zero without a branch, so the loop vectorises. */
void blend_resolve(const Blend *blend, float *restrict weights) {
    for (Shape shape = 0; shape < SHAPE_COUNT; shape++) {
        weights[shape] = clamp(blend->weighted[shape] / (blend->total[shape] + FLT_MIN), 0, 1);
    }
}

/* ---- Lexemes ---- */

enum { MAX_TERMS = 16 };

typedef struct {
    Shape shape;
    unsigned char percent;                 /* 0 ends the list */
    Side side;                             /* the half of the face that it moves */
    enum { THROUGHOUT, EARLY, LATE } when; /* in the sweep */
} Term;

/* A lexeme has its own terms, or else is one `half` of the lexeme `whole`. */
typedef struct {
    Term terms[MAX_TERMS];
    Lexeme whole;
    Side half;
} Recipe;

// clang-format off
#define ONE(name, amount) {.shape = SHAPE_##name, .percent = (amount), .side = SIDE_BOTH}
#define TWO(name, amount) \
    {.shape = SHAPE_##name##Left, .percent = (amount), .side = SIDE_LEFT}, \
    {.shape = SHAPE_##name##Right, .percent = (amount), .side = SIDE_RIGHT}
#define RECIPE(name, ...) [LEXEME_##name] = {.terms = {__VA_ARGS__}}
#define HALVES(name) \
    [LEXEME_##name##_LEFT] = {.whole = LEXEME_##name, .half = SIDE_LEFT}, \
    [LEXEME_##name##_RIGHT] = {.whole = LEXEME_##name, .half = SIDE_RIGHT}
#define WITH_HALVES(name, ...) RECIPE(name, __VA_ARGS__), HALVES(name)

static const Recipe recipes[LEXEME_COUNT] = {
    RECIPE(ARCH, ONE(browInnerUp, 100), TWO(browOuterUp, 100)),
    RECIPE(INNER_BROW_RAISER, ONE(browInnerUp, 100)),
    RECIPE(OUTER_BROW_RAISER, TWO(browOuterUp, 100)),
    WITH_HALVES(BROW_RAISER, TWO(browOuterUp, 100)),
    WITH_HALVES(BROW_LOWERER, TWO(browDown, 100)),

    WITH_HALVES(UPPER_LID_RAISER, TWO(eyeWide, 100)),
    RECIPE(LID_TIGHTENER, TWO(eyeSquint, 85), TWO(eyeBlink, 12)),
    RECIPE(SQUINT, TWO(eyeSquint, 100), TWO(eyeBlink, 35), TWO(cheekSquint, 35)),
    RECIPE(EYES_CLOSED, TWO(eyeBlink, 100)),
    RECIPE(BLINK, TWO(eyeBlink, 100), TWO(eyeSquint, 45), TWO(cheekSquint, 30), TWO(browDown, 25)),
    RECIPE(WINK_LEFT, ONE(eyeBlinkLeft, 100), ONE(eyeSquintLeft, 40), ONE(cheekSquintLeft, 50)),
    RECIPE(WINK_RIGHT, ONE(eyeBlinkRight, 100), ONE(eyeSquintRight, 40), ONE(cheekSquintRight, 50)),

    RECIPE(CHEEK_RAISER, TWO(cheekSquint, 100), TWO(eyeSquint, 45)),
    WITH_HALVES(CHEEK_SUCK, TWO(cheekSuck, 100), ONE(mouthPucker, 25)),
    RECIPE(CHEEK_BLOW, ONE(cheekPuff, 100), TWO(mouthPress, 20)),
    RECIPE(CHEEK_BLOW_LEFT, ONE(cheekPuffLeft, 100), ONE(mouthPressLeft, 20)),
    RECIPE(CHEEK_BLOW_RIGHT, ONE(cheekPuffRight, 100), ONE(mouthPressRight, 20)),

    RECIPE(NOSE_WRINKLER, TWO(noseSneer, 100), TWO(mouthUpperUp, 20), TWO(browDown, 20)),
    RECIPE(NOSTRIL_DILATOR, ONE(nostrilDilate, 100)),
    RECIPE(NOSTRIL_COMPRESSOR, ONE(nostrilCompress, 100)),

    WITH_HALVES(LIP_CORNER_PULLER, TWO(mouthSmile, 100)),
    WITH_HALVES(LIP_CORNER_DEPRESSOR, TWO(mouthFrown, 100)),
    WITH_HALVES(UPPER_LIP_RAISER, TWO(mouthUpperUp, 100)),
    WITH_HALVES(LOWER_LIP_DEPRESSOR, TWO(mouthLowerDown, 100)),
    WITH_HALVES(DIMPLER, TWO(mouthDimple, 100)),
    RECIPE(LIP_STRETCHER, TWO(mouthStretch, 100)),
    RECIPE(LIP_FUNNELER, ONE(mouthFunnel, 100)),
    RECIPE(LIP_TIGHTENER, ONE(mouthTighten, 100), ONE(mouthPucker, 35), TWO(mouthPress, 35), ONE(mouthRollLower, 15), ONE(mouthRollUpper, 15)),
    RECIPE(LIP_PRESSOR, TWO(mouthPress, 100)),
    RECIPE(LIP_PUCKERER, ONE(mouthPucker, 100)),
    RECIPE(LIP_PUCKERER_LEFT, ONE(mouthPucker, 80), ONE(mouthLeft, 60)),
    RECIPE(LIP_PUCKERER_RIGHT, ONE(mouthPucker, 80), ONE(mouthRight, 60)),
    RECIPE(LIPS_PART, TWO(mouthLowerDown, 35), TWO(mouthUpperUp, 20), ONE(jawOpen, 8)),
    RECIPE(LIP_SUCK, ONE(mouthRollLower, 100), ONE(mouthRollUpper, 100)),
    RECIPE(LIP_SUCK_UPPER, ONE(mouthRollUpper, 100)),
    RECIPE(LIP_SUCK_LOWER, ONE(mouthRollLower, 100)),
    RECIPE(LIP_BITE, ONE(mouthRollLower, 90), ONE(jawOpen, 12), TWO(mouthUpperUp, 35)),
    RECIPE(CHIN_RAISER, ONE(mouthShrugLower, 100), ONE(mouthShrugUpper, 35)),

    RECIPE(SMILE_CLOSED, TWO(mouthSmile, 80), TWO(mouthPress, 25)),
    RECIPE(SMILE_TEETH, TWO(mouthSmile, 60), TWO(mouthUpperUp, 25), TWO(mouthLowerDown, 25), ONE(jawOpen, 8)),
    RECIPE(SMILE_TEETH_WIDE, TWO(mouthSmile, 100), TWO(mouthUpperUp, 35), TWO(mouthLowerDown, 40), ONE(jawOpen, 18)),
    RECIPE(ROUND_CLOSED, ONE(mouthPucker, 75), ONE(mouthFunnel, 35), ONE(jawOpen, 10)),
    RECIPE(ROUND_OPEN, ONE(mouthPucker, 60), ONE(mouthFunnel, 45), ONE(jawOpen, 50)),
    RECIPE(CLOSE_TIGHT, ONE(mouthPucker, 50), ONE(mouthRollLower, 65), ONE(mouthRollUpper, 65)),

    RECIPE(JAW_DROP, ONE(jawOpen, 60)),
    RECIPE(MOUTH_STRETCH, ONE(jawOpen, 100), TWO(mouthLowerDown, 30)),
    RECIPE(JAW_THRUST, ONE(jawForward, 100)),
    RECIPE(JAW_SIDEWAYS_LEFT, ONE(jawLeft, 100)),
    RECIPE(JAW_SIDEWAYS_RIGHT, ONE(jawRight, 100)),

    RECIPE(TONGUE_SHOW, ONE(tongueOut, 100), ONE(jawOpen, 25)),
    RECIPE(TONGUE_UP, ONE(tongueUp, 100), ONE(jawOpen, 35)),
    RECIPE(TONGUE_WIDE, ONE(tongueWide, 100), ONE(tongueOut, 50), ONE(jawOpen, 30)),
    RECIPE(TONGUE_BULGE_LEFT, ONE(tongueBulgeLeft, 100)),
    RECIPE(TONGUE_BULGE_RIGHT, ONE(tongueBulgeRight, 100)),
    RECIPE(LIP_WIPE, ONE(tongueOut, 55), ONE(tongueUp, 60), ONE(jawOpen, 18),
           {SHAPE_tongueRight, 100, SIDE_BOTH, EARLY}, {SHAPE_tongueLeft, 100, SIDE_BOTH, LATE}),
    RECIPE(NECK_TIGHTENER, ONE(neckTighten, 100), TWO(mouthStretch, 25), TWO(mouthFrown, 20)),
};
// clang-format on

void lexeme_blend(LexemeUse use, float sweep, Blend *blend) {
    assert(use.lexeme < LEXEME_COUNT && sweep >= 0 && sweep <= 1);
    const Recipe *recipe = &recipes[use.lexeme];
    Side side = use.side;
    if (recipe->whole) {
        side = recipe->half;
        recipe = &recipes[recipe->whole];
    }
    const float presence[] = {
        [THROUGHOUT] = 1,
        [EARLY] = clamp(1 - 2 * sweep, 0, 1),
        [LATE] = clamp(2 * sweep - 1, 0, 1),
    };
    for (const Term *term = recipe->terms; term < recipe->terms + MAX_TERMS && term->percent;
         term++) {
        if (side == SIDE_BOTH || term->side == SIDE_BOTH || term->side == side) {
            blend_add(blend, term->shape,
                      use.amount * presence[term->when] * (float)term->percent / 100);
        }
    }
}

/* ---- Emotions ---- */

typedef struct {
    Emotion emotion;
    float valence, arousal;
    Term terms[MAX_TERMS];
} Anchor;

// clang-format off
/* Anticlockwise from the positive valence axis. */
static const Anchor anchors[ANCHOR_COUNT] = {
    {EMOTION_HAPPINESS, 0.95F, 0.23F, {TWO(mouthSmile, 80), TWO(cheekSquint, 55), TWO(eyeSquint, 35),
        TWO(mouthDimple, 15), TWO(mouthUpperUp, 28), TWO(mouthLowerDown, 32), ONE(jawOpen, 5),
        TWO(browOuterUp, 12)}},
    {EMOTION_SURPRISE, 0.22F, 0.98F, {ONE(browInnerUp, 90), TWO(browOuterUp, 90), TWO(eyeWide, 80),
        ONE(jawOpen, 45), ONE(mouthPucker, 20), ONE(mouthFunnel, 10)}},
    {EMOTION_FEAR, -0.25F, 0.98F, {ONE(browInnerUp, 100), TWO(browDown, 30), TWO(eyeWide, 100),
        TWO(mouthStretch, 65), TWO(mouthFrown, 30), TWO(mouthLowerDown, 25), ONE(jawOpen, 22)}},
    {EMOTION_ANGER, -0.76F, 0.64F, {TWO(browDown, 100), TWO(eyeWide, 30), TWO(eyeSquint, 60),
        TWO(noseSneer, 40), TWO(mouthFrown, 40), TWO(mouthPress, 45), ONE(nostrilDilate, 50)}},
    {EMOTION_DISGUST, -0.96F, 0.23F, {TWO(browDown, 55), TWO(noseSneer, 85), TWO(mouthUpperUp, 65),
        TWO(mouthFrown, 50), TWO(mouthLowerDown, 20), TWO(eyeSquint, 65), TWO(cheekSquint, 35),
        TWO(eyeBlink, 15)}},
    {EMOTION_CONTEMPT, -0.98F, -0.21F, {ONE(mouthSmileLeft, 45), ONE(mouthDimpleLeft, 75),
        ONE(cheekSquintLeft, 25), TWO(eyeBlink, 12)}},
    {EMOTION_SADNESS, -0.81F, -0.57F, {ONE(browInnerUp, 90), TWO(browDown, 35), TWO(mouthFrown, 80),
        ONE(mouthShrugLower, 35), TWO(eyeBlink, 20)}},
    /* Without these two, calm would be half a smile and half grief. */
    {EMOTION_NONE, 0, -1, {TWO(eyeBlink, 45), ONE(jawOpen, 4)}},                       /* drowsy */
    {EMOTION_NONE, 0.71F, -0.7F, {TWO(mouthSmile, 40), TWO(cheekSquint, 20), TWO(eyeBlink, 22)}}, /* content */
};
// clang-format on

/* The anticlockwise angle from an anchor to a point: 0 to 2 pi. */
static float angle_from(const Anchor *anchor, float valence, float arousal) {
    float angle = atan2f(anchor->valence * arousal - anchor->arousal * valence,
                         anchor->valence * valence + anchor->arousal * arousal);
    return angle < 0 ? angle + 2 * (float)M_PI : angle;
}

/* Weights the two anchors on either side of a point. Towards the centre, both fade to zero. */
static void weigh_point(float valence, float arousal, float amount, float *weights) {
    int before = 0;
    for (int i = 1; i < ANCHOR_COUNT; i++) {
        if (angle_from(&anchors[i], valence, arousal) <
            angle_from(&anchors[before], valence, arousal)) {
            before = i;
        }
    }
    int after = (before + 1) % ANCHOR_COUNT;
    const Anchor *from = &anchors[before];
    const Anchor *to = &anchors[after];
    float fraction = clamp(
        angle_from(from, valence, arousal) / angle_from(from, to->valence, to->arousal), 0, 1);
    float rim =
        mix(hypotf(from->valence, from->arousal), hypotf(to->valence, to->arousal), fraction);
    float strength = fminf(hypotf(valence, arousal) / rim, 1);
    weights[before] = amount * strength * (1 - fraction);
    weights[after] = amount * strength * fraction;
}

void emotion_weights(const Face *face, float weights[ANCHOR_COUNT]) {
    for (int i = 0; i < ANCHOR_COUNT; i++) {
        weights[i] = face->emotion && anchors[i].emotion == face->emotion ? face->amount : 0;
    }
    if (!face->emotion) {
        weigh_point(face->valaro.values[0], face->valaro.values[1], face->amount, weights);
    }
}

float emotion_valence(const Face *face) {
    float valence = face->emotion ? 0 : face->valaro.values[0];
    for (int i = 0; face->emotion && i < ANCHOR_COUNT; i++) {
        valence = anchors[i].emotion == face->emotion ? anchors[i].valence : valence;
    }
    return valence * face->amount;
}

Emotion emotion_nearest(const Face *face) {
    if (face->amount <= 0 || face->emotion) {
        return face->amount > 0 ? face->emotion : EMOTION_NEUTRAL;
    }
    const float *point = face->valaro.values;
    Emotion nearest = EMOTION_NEUTRAL;
    float least = hypotf(point[0], point[1]);
    for (const Anchor *anchor = anchors; anchor < anchors + ANCHOR_COUNT; anchor++) {
        float distance = hypotf(point[0] - anchor->valence, point[1] - anchor->arousal);
        if (anchor->emotion && distance < least) {
            nearest = anchor->emotion;
            least = distance;
        }
    }
    return nearest;
}

void emotion_blend(const float weights[ANCHOR_COUNT], const bool has_preset[EMOTION_COUNT],
                   float presets[EMOTION_COUNT], Blend *blend) {
    float sums[SHAPE_COUNT] = {0};
    for (int i = 0; i < ANCHOR_COUNT; i++) {
        if (has_preset[anchors[i].emotion]) {
            presets[anchors[i].emotion] = weights[i];
            continue;
        }
        const Term *terms = anchors[i].terms;
        for (int j = 0; weights[i] != 0 && j < MAX_TERMS && terms[j].percent; j++) {
            sums[terms[j].shape] += weights[i] * (float)terms[j].percent / 100;
        }
    }
    for (Shape shape = 0; shape < SHAPE_COUNT; shape++) {
        blend_add(blend, shape, sums[shape]);
    }
}
