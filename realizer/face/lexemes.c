#include "realizer/face/lexemes.h"

#include "base/math/curves.h"

#include <assert.h>

enum { MAX_TERMS = 8 };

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
