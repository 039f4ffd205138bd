#include "realizer/avatar/face/dialects.h"

// clang-format off
#define S(name) SHAPE_##name
#define V(name) (CONTROL_VISEMES + VISEME_##name)
#define E(name) (CONTROL_EMOTIONS + EMOTION_##name)

/* Oculus's names, where it has one. */
static const char *const viseme_names[VISEME_COUNT] = {
    [VISEME_OPEN] = "viseme_aa",         [VISEME_MID] = "viseme_E",
    [VISEME_CLOSE] = "viseme_I",         [VISEME_ROUNDED] = "viseme_O",
    [VISEME_PURSED] = "viseme_U",        [VISEME_LIPS_SHUT] = "viseme_PP",
    [VISEME_LIP_TO_TEETH] = "viseme_FF", [VISEME_TONGUE_RAISED] = "viseme_nn",
    [VISEME_TONGUE_STOP] = "viseme_DD",  [VISEME_TONGUE_OUT] = "viseme_TH",
    [VISEME_HISS] = "viseme_SS",         [VISEME_HUSH] = "viseme_CH",
    [VISEME_BACK] = "viseme_kk",         [VISEME_BREATH] = "viseme_h",
    [VISEME_PAUSE] = "viseme_pause",
};

const PresetRow preset_rows[] = {
    {V(OPEN), "aa"}, {V(MID), "ee"}, {V(CLOSE), "ih"}, {V(ROUNDED), "oh"}, {V(PURSED), "ou"},
    {S(eyeBlinkLeft), "blinkLeft"}, {S(eyeBlinkRight), "blinkRight"},
    {E(HAPPINESS), "happy"}, {E(ANGER), "angry"}, {E(SADNESS), "sad"}, {E(SURPRISE), "surprised"},
    {NONE, NULL},
};

#define AS(control, name) {control, {{name, 100}}}
#define EITHER(control, first, second) AS(control, first), AS(control, second)
#define SHARED(shape, name) {S(shape##Left), {{name, 50}}}, {S(shape##Right), {{name, 50}}}

/* VALID marks a side with a first letter, and moves the teeth and the tongue by targets of their
 * own. Most of those are the lips' names under a prefix, and so are found with them. */
#define VALID_SIDES(shape, name, percent) \
    {S(shape##Left), {{"L" name "_h", percent}}}, {S(shape##Right), {{"R" name "_h", percent}}}

const SpellingRow spelling_rows[] = {
    /* Oculus, as Ready Player Me and Rocketbox spell it, and then as VRChat does. */
    AS(V(CLOSE), "viseme_ih"), AS(V(ROUNDED), "viseme_oh"), AS(V(PURSED), "viseme_ou"),
    EITHER(V(OPEN), "v_aa", "VI_aa"), EITHER(V(MID), "v_e", "VI_E"), AS(V(MID), "v_ee"),
    EITHER(V(CLOSE), "v_ih", "VI_I"), EITHER(V(ROUNDED), "v_oh", "VI_O"),
    EITHER(V(PURSED), "v_ou", "VI_U"), EITHER(V(LIPS_SHUT), "v_pp", "VI_PP"),
    EITHER(V(LIP_TO_TEETH), "v_ff", "VI_FF"), EITHER(V(TONGUE_RAISED), "v_nn", "VI_nn"),
    EITHER(V(TONGUE_STOP), "v_dd", "VI_DD"), EITHER(V(TONGUE_OUT), "v_th", "VI_TH"),
    EITHER(V(HISS), "v_ss", "VI_SS"), EITHER(V(HUSH), "v_ch", "VI_CH"), EITHER(V(BACK), "v_kk", "VI_KK"),

    /* VRoid, outside a VRM. */
    AS(V(OPEN), "MTH_A"), AS(V(MID), "MTH_E"), AS(V(CLOSE), "MTH_I"), AS(V(ROUNDED), "MTH_O"),
    AS(V(PURSED), "MTH_U"), AS(S(eyeBlinkLeft), "EYE_Close_L"), AS(S(eyeBlinkRight), "EYE_Close_R"),
    AS(E(HAPPINESS), "ALL_Joy"), AS(E(ANGER), "ALL_Angry"), AS(E(SADNESS), "ALL_Sorrow"),
    AS(E(SURPRISE), "ALL_Surprised"),

    /* VALID. */
    AS(V(OPEN), "AE_AA_h"), AS(V(MID), "Ax_E_h"), AS(V(CLOSE), "TD_I_h"), AS(V(ROUNDED), "UH_OO_h"),
    AS(V(PURSED), "UW_U_h"), AS(V(LIP_TO_TEETH), "FV_h"), AS(V(HISS), "S_h"), AS(V(HUSH), "SH_CH_h"),
    AS(V(BACK), "KG_h"), AS(V(BREATH), "H_EST_h"),
    {V(LIPS_SHUT), {{"MPB_Up_h", 100}, {"MPB_Down_h", 100}, {"t_MPB_h", 100}}},
    {V(TONGUE_STOP), {{"TD_I_h", 70}, {"Up_tg_h", 40}}},
    {V(TONGUE_RAISED), {{"TD_I_h", 70}, {"LLL_In_tg_h", 70}}},
    {V(TONGUE_OUT), {{"TD_I_h", 80}, {"OutMiddle_tg_h", 25}}},
    VALID_SIDES(eyeBlink, "eyeClose", 100), VALID_SIDES(eyeWide, "eyeOpen", 55),
    VALID_SIDES(eyeSquint, "lowLid", 55), VALID_SIDES(cheekSquint, "squint", 35),
    {S(mouthSmileLeft), {{"LsmileClose_h", 80}, {"LsmileOpen_h", 45}}},
    {S(mouthSmileRight), {{"RsmileClose_h", 80}, {"RsmileOpen_h", 45}}},
    {S(mouthFunnel), {{"UW_U_h", 60}, {"SH_CH_h", 50}}},
    VALID_SIDES(mouthFrown, "mouthSad", 100),
    VALID_SIDES(mouthDimple, "lipCorner", 80), VALID_SIDES(mouthStretch, "lipSide", 80),
    VALID_SIDES(mouthUpperUp, "lipUp", 75), VALID_SIDES(mouthLowerDown, "lipDown", 100),
    VALID_SIDES(noseSneer, "disgust", 80), VALID_SIDES(cheekPuff, "blow", 100),
    {S(browOuterUpLeft), {{"LLbrowUp_h", 100}}}, {S(browOuterUpRight), {{"RRbrowUp_h", 100}}},
    {S(browInnerUp), {{"LbrowUp_h", 100}, {"RbrowUp_h", 100}}},
    {S(browDownLeft), {{"LbrowDown_h", 100}, {"LLbrowDown_h", 40}}},
    {S(browDownRight), {{"RbrowDown_h", 100}, {"RRbrowDown_h", 40}}},
    AS(S(jawOpen), "MouthOpen_h"), AS(S(jawForward), "JawFront_h"),
    AS(S(jawLeft), "Ljaw_h"), AS(S(jawRight), "Rjaw_h"),
    AS(S(mouthPucker), "Kiss_h"), AS(S(mouthShrugLower), "Chin_h"),
    AS(S(mouthRollUpper), "MPB_Up_h"), AS(S(mouthRollLower), "MPB_Down_h"),
    SHARED(mouthPress, "JawCompress_h"),
    {S(nostrilDilate), {{"Lnostril_h", 100}, {"Rnostril_h", 100}}},
    {S(neckTighten), {{"LneckTension_h", 100}, {"RneckTension_h", 100}}},
    AS(S(tongueOut), "OutMiddle_tg_h"), AS(S(tongueUp), "Up_tg_h"), AS(S(tongueWide), "Compress_tg_h"),
    AS(S(tongueLeft), "Left_In_tg_h"), AS(S(tongueRight), "Right_In_tg_h"),

    /* Character Creator, Mixamo, and names that many use. */
    AS(S(eyeBlinkLeft), "blink_L"), AS(S(eyeBlinkRight), "blink_R"),
    SHARED(eyeBlink, "blink"), SHARED(eyeBlink, "eyesClosed"), SHARED(eyeBlink, "EYE_Close"),
    AS(S(jawOpen), "mouthOpen"), AS(S(mouthSmileLeft), "smile_L"), AS(S(mouthSmileRight), "smile_R"),
    SHARED(mouthSmile, "mouthSmile"),
    AS(S(browDownLeft), "Brow_Drop_L"), AS(S(browDownRight), "Brow_Drop_R"),
    AS(S(browOuterUpLeft), "Brow_Raise_Outer_L"), AS(S(browOuterUpRight), "Brow_Raise_Outer_R"),
    {S(browInnerUp), {{"Brow_Raise_Inner_L", 100}, {"Brow_Raise_Inner_R", 100}}},
    {S(browInnerUp), {{"browInnerUp_L", 100}, {"browInnerUp_R", 100}}},
    AS(S(cheekSquintLeft), "Cheek_Raise_L"), AS(S(cheekSquintRight), "Cheek_Raise_R"),
    {.control = NONE},
};

#define FROM(control, lender, percent) {control, {{lender, percent}}}
#define SIDES_FROM(shape, lender, percent) FROM(S(shape##Left), lender, percent), FROM(S(shape##Right), lender, percent)
#define EACH_FROM(shape, lender, percent) \
    FROM(S(shape##Left), S(lender##Left), percent), FROM(S(shape##Right), S(lender##Right), percent)

const StandInRow stand_in_rows[] = {
    /* Consonants and missing vowels, from the vowels. */
    FROM(V(ROUNDED), V(PURSED), 100), FROM(V(ROUNDED), V(OPEN), 70), FROM(V(PURSED), V(ROUNDED), 60),
    FROM(V(MID), V(OPEN), 55), FROM(V(CLOSE), V(MID), 60),
    FROM(V(LIP_TO_TEETH), V(CLOSE), 25), FROM(V(TONGUE_STOP), V(CLOSE), 50), FROM(V(HISS), V(CLOSE), 60),
    FROM(V(TONGUE_RAISED), V(MID), 45), FROM(V(TONGUE_OUT), V(MID), 40),
    {V(HUSH), {{V(PURSED), 45}, {V(CLOSE), 35}}},
    FROM(V(BACK), V(OPEN), 35), FROM(V(BREATH), V(OPEN), 45), FROM(V(PAUSE), V(OPEN), 14),

    /* Shapes beyond ARKit's, from ARKit's. */
    {S(cheekPuff), {{S(cheekPuffLeft), 100}, {S(cheekPuffRight), 100}}},
    {S(cheekPuffLeft), {{S(cheekPuff), 60}, {S(mouthRight), 30}}},
    {S(cheekPuffRight), {{S(cheekPuff), 60}, {S(mouthLeft), 30}}},
    SIDES_FROM(cheekSuck, S(mouthPucker), 20),
    {S(tongueBulgeLeft), {{S(cheekPuffLeft), 55}, {S(jawLeft), 40}}},
    {S(tongueBulgeRight), {{S(cheekPuffRight), 55}, {S(jawRight), 40}}},
    {S(nostrilDilate), {{S(noseSneerLeft), 25}, {S(noseSneerRight), 25}}},

    /* The mouth of an avatar that can only talk, and the face of one that has only emotions. */
    FROM(S(jawOpen), V(OPEN), 100), FROM(S(mouthPucker), V(PURSED), 90), FROM(S(mouthFunnel), V(ROUNDED), 60),
    SIDES_FROM(mouthStretch, V(CLOSE), 40), SIDES_FROM(mouthLowerDown, V(CLOSE), 20),
    SIDES_FROM(mouthUpperUp, V(CLOSE), 15), SIDES_FROM(mouthPress, V(LIPS_SHUT), 35),
    FROM(S(mouthRollLower), V(LIP_TO_TEETH), 60),
    FROM(S(mouthLeft), S(jawLeft), 50), FROM(S(mouthRight), S(jawRight), 50),
    SIDES_FROM(mouthSmile, E(HAPPINESS), 35), SIDES_FROM(mouthSmile, V(CLOSE), 35),
    SIDES_FROM(mouthFrown, E(SADNESS), 30), SIDES_FROM(browDown, E(ANGER), 35),
    SIDES_FROM(browOuterUp, E(SURPRISE), 15), SIDES_FROM(eyeWide, E(SURPRISE), 15),
    EACH_FROM(eyeSquint, eyeBlink, 25),
    {.control = NONE},
};
// clang-format on

const char *control_name(int control) {
    if (control < CONTROL_VISEMES) {
        return shape_names[control];
    }
    if (control < CONTROL_EMOTIONS) {
        return viseme_names[control - CONTROL_VISEMES];
    }
    Emotion emotion = (Emotion)(control - CONTROL_EMOTIONS);
    return emotion == EMOTION_NONE || emotion == EMOTION_NEUTRAL
               ? NULL
               : vocabulary_name(&emotions, (int)emotion);
}
