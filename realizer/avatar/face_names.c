#include "realizer/avatar/face_names.h"

#include <string.h>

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

#define AS(control, name) {control, .terms = {{name, 100}}}
#define EITHER(control, first, second) AS(control, first), AS(control, second)
#define SHARED(shape, name) {S(shape##Left), .terms = {{name, 50}}}, {S(shape##Right), .terms = {{name, 50}}}
#define EACH(shape, name) AS(S(shape##Left), name "_L"), AS(S(shape##Right), name "_R")
#define BOTH(shape, name) {S(shape), .terms = {{name "_L", 100}, {name "_R", 100}}}
#define QUARTERS(shape, name) \
    {S(shape), .terms = {{name "_Up_L", 100}, {name "_Up_R", 100}, {name "_Down_L", 100}, {name "_Down_R", 100}}}
#define WHOLE(viseme, name) {V(viseme), {{name, 100}}, AS_WHOLE_NAME}
#define EMOTION(emotion, name) {E(emotion), {{name, 100}}, AS_WHOLE_NAME}
#define UNQUALIFIED(shape, name) \
    {S(shape##Left), {{name "_L", 100}}, UNLESS_OF_ANOTHER_PART}, \
    {S(shape##Right), {{name "_R", 100}}, UNLESS_OF_ANOTHER_PART}

/* Character Creator's visemes shape only the lips. */
#define WITH_JAW(viseme, name, percent, jaw) {V(viseme), .terms = {{name, percent}, {"Jaw_Open", jaw}}}

/* VALID marks a side with a first letter. Its teeth and tongue have targets of their own, mostly with the lips' names under a prefix, so the same rows match them. */
#define VALID_SIDES(shape, name, percent) \
    {S(shape##Left), .terms = {{"L" name "_h", percent}}}, {S(shape##Right), .terms = {{"R" name "_h", percent}}}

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

    /* Daz, before VALID, whose "S_h" is also the end of its "SH". */
    AS(V(OPEN), "CTRLvAA"), EITHER(V(MID), "CTRLvEH", "CTRLvEE"), EITHER(V(CLOSE), "CTRLvIY", "CTRLvIH"),
    AS(V(ROUNDED), "CTRLvOW"), EITHER(V(PURSED), "CTRLvUW", "CTRLvW"), AS(V(LIPS_SHUT), "CTRLvM"),
    AS(V(LIP_TO_TEETH), "CTRLvF"), AS(V(TONGUE_RAISED), "CTRLvL"), AS(V(TONGUE_STOP), "CTRLvT"),
    AS(V(TONGUE_OUT), "CTRLvTH"), AS(V(HISS), "CTRLvS"), AS(V(HUSH), "CTRLvSH"), AS(V(BACK), "CTRLvK"),
    EACH(eyeBlink, "eCTRLEyesClosed"), SHARED(eyeBlink, "eCTRLEyesClosed"),
    AS(S(jawOpen), "eCTRLMouthOpen"), SHARED(mouthSmile, "eCTRLMouthSmile"),
    BOTH(browInnerUp, "eCTRLBrowInnerUp-Down"), EACH(browOuterUp, "eCTRLBrowOuterUp-Down"),
    EACH(browDown, "eCTRLBrowSqueeze"),

    /* VALID. */
    AS(V(OPEN), "AE_AA_h"), AS(V(MID), "Ax_E_h"), AS(V(CLOSE), "TD_I_h"), AS(V(ROUNDED), "UH_OO_h"),
    AS(V(PURSED), "UW_U_h"), AS(V(LIP_TO_TEETH), "FV_h"), AS(V(HISS), "S_h"), AS(V(HUSH), "SH_CH_h"),
    AS(V(BACK), "KG_h"), AS(V(BREATH), "H_EST_h"),
    {V(LIPS_SHUT), .terms = {{"MPB_Up_h", 100}, {"MPB_Down_h", 100}, {"t_MPB_h", 100}}},
    {V(TONGUE_STOP), .terms = {{"TD_I_h", 70}, {"Up_tg_h", 40}}},
    {V(TONGUE_RAISED), .terms = {{"TD_I_h", 70}, {"LLL_In_tg_h", 70}}},
    {V(TONGUE_OUT), .terms = {{"TD_I_h", 80}, {"OutMiddle_tg_h", 25}}},
    VALID_SIDES(eyeBlink, "eyeClose", 100), VALID_SIDES(eyeWide, "eyeOpen", 55),
    VALID_SIDES(eyeSquint, "lowLid", 55), VALID_SIDES(cheekSquint, "squint", 35),
    {S(mouthSmileLeft), .terms = {{"LsmileClose_h", 80}, {"LsmileOpen_h", 45}}},
    {S(mouthSmileRight), .terms = {{"RsmileClose_h", 80}, {"RsmileOpen_h", 45}}},
    {S(mouthFunnel), .terms = {{"UW_U_h", 60}, {"SH_CH_h", 50}}},
    VALID_SIDES(mouthFrown, "mouthSad", 100),
    VALID_SIDES(mouthDimple, "lipCorner", 80), VALID_SIDES(mouthStretch, "lipSide", 80),
    VALID_SIDES(mouthUpperUp, "lipUp", 75), VALID_SIDES(mouthLowerDown, "lipDown", 100),
    VALID_SIDES(noseSneer, "disgust", 80), VALID_SIDES(cheekPuff, "blow", 100),
    {S(browOuterUpLeft), .terms = {{"LLbrowUp_h", 100}}}, {S(browOuterUpRight), .terms = {{"RRbrowUp_h", 100}}},
    {S(browInnerUp), .terms = {{"LbrowUp_h", 100}, {"RbrowUp_h", 100}}},
    {S(browDownLeft), .terms = {{"LbrowDown_h", 100}, {"LLbrowDown_h", 40}}},
    {S(browDownRight), .terms = {{"RbrowDown_h", 100}, {"RRbrowDown_h", 40}}},
    AS(S(jawOpen), "MouthOpen_h"), AS(S(jawForward), "JawFront_h"),
    AS(S(jawLeft), "Ljaw_h"), AS(S(jawRight), "Rjaw_h"),
    AS(S(mouthPucker), "Kiss_h"), AS(S(mouthShrugLower), "Chin_h"),
    AS(S(mouthRollUpper), "MPB_Up_h"), AS(S(mouthRollLower), "MPB_Down_h"),
    SHARED(mouthPress, "JawCompress_h"),
    {S(nostrilDilate), .terms = {{"Lnostril_h", 100}, {"Rnostril_h", 100}}},
    {S(neckTighten), .terms = {{"LneckTension_h", 100}, {"RneckTension_h", 100}}},
    AS(S(tongueOut), "OutMiddle_tg_h"), AS(S(tongueUp), "Up_tg_h"), AS(S(tongueWide), "Compress_tg_h"),
    AS(S(tongueLeft), "Left_In_tg_h"), AS(S(tongueRight), "Right_In_tg_h"),

    /* Character Creator. */
    WITH_JAW(OPEN, "V_Open", 100, 65), WITH_JAW(MID, "V_Wide", 60, 38), WITH_JAW(CLOSE, "V_Wide", 100, 16),
    WITH_JAW(ROUNDED, "V_Tight_O", 70, 45), WITH_JAW(PURSED, "V_Tight_O", 100, 16),
    WITH_JAW(HUSH, "V_Affricate", 100, 9), WITH_JAW(TONGUE_OUT, "V_Tongue_Out", 60, 22),
    WITH_JAW(TONGUE_RAISED, "V_Tongue_Raise", 70, 24), WITH_JAW(TONGUE_STOP, "V_Lip_Open", 70, 14),
    AS(V(LIPS_SHUT), "V_Explosive"), AS(V(LIP_TO_TEETH), "V_Dental_Lip"),
    QUARTERS(mouthPucker, "Mouth_Pucker"), QUARTERS(mouthFunnel, "Mouth_Funnel"),
    BOTH(mouthRollUpper, "Mouth_Roll_In_Upper"), BOTH(mouthRollLower, "Mouth_Roll_In_Lower"),
    EACH(mouthUpperUp, "Mouth_Up_Upper"), EACH(mouthLowerDown, "Mouth_Down_Lower"),
    BOTH(mouthTighten, "Mouth_Tighten"), BOTH(neckTighten, "Neck_Tighten"), BOTH(nostrilDilate, "Nostril_Dilate"),
    EACH(browDown, "Brow_Drop"), EACH(browOuterUp, "Brow_Raise_Outer"), BOTH(browInnerUp, "Brow_Raise_Inner"),
    EACH(cheekSquint, "Cheek_Raise"),

    /* Mixamo. */
    EACH(browDown, "BrowsDown"), EACH(eyeWide, "EyesWide"), EACH(noseSneer, "NoseScrunch"),
    {S(browOuterUpLeft), .terms = {{"BrowsUp_L", 60}}}, {S(browOuterUpRight), .terms = {{"BrowsUp_R", 60}}},
    {S(browInnerUp), .terms = {{"BrowsUp_L", 50}, {"BrowsUp_R", 50}}},
    EACH(mouthUpperUp, "UpperLipUp"), EACH(mouthLowerDown, "LowerLipDown"), EACH(mouth, "Midmouth"),
    BOTH(mouthPucker, "MouthNarrow"), AS(S(jawForward), "JawForeward"),
    AS(S(mouthRollUpper), "UpperLipIn"), AS(S(mouthRollLower), "LowerLipIn"),
    {S(mouthFunnel), .terms = {{"UpperLipOut", 100}, {"LowerLipOut", 100}}},
    UNQUALIFIED(eyeBlink, "Blink"), UNQUALIFIED(eyeSquint, "Squint"),
    UNQUALIFIED(mouthSmile, "Smile"), UNQUALIFIED(mouthFrown, "Frown"),

    /* Names that many use. */
    SHARED(eyeBlink, "blink"), SHARED(eyeBlink, "eyesClosed"), SHARED(eyeBlink, "EYE_Close"),
    AS(S(jawOpen), "mouthOpen"), SHARED(mouthSmile, "mouthSmile"), BOTH(browInnerUp, "browInnerUp"),
    EMOTION(HAPPINESS, "happy"), EMOTION(HAPPINESS, "joy"), EMOTION(ANGER, "angry"), EMOTION(SADNESS, "sad"),
    EMOTION(SADNESS, "sorrow"), EMOTION(SURPRISE, "surprised"),

    /* Oculus's with no prefix, and the five vowels and the blink of Japanese models. */
    WHOLE(OPEN, "aa"), WHOLE(MID, "E"), WHOLE(CLOSE, "ih"), WHOLE(ROUNDED, "oh"), WHOLE(PURSED, "ou"),
    WHOLE(LIPS_SHUT, "PP"), WHOLE(LIP_TO_TEETH, "FF"), WHOLE(TONGUE_RAISED, "nn"), WHOLE(TONGUE_STOP, "DD"),
    WHOLE(TONGUE_OUT, "TH"), WHOLE(HISS, "SS"), WHOLE(HUSH, "CH"), WHOLE(BACK, "kk"),
    WHOLE(OPEN, "A"), WHOLE(CLOSE, "I"), WHOLE(PURSED, "U"), WHOLE(ROUNDED, "O"),
    WHOLE(OPEN, "あ"), WHOLE(CLOSE, "い"), WHOLE(PURSED, "う"), WHOLE(MID, "え"), WHOLE(ROUNDED, "お"),
    {S(eyeBlinkLeft), {{"まばたき", 50}}, AS_WHOLE_NAME}, {S(eyeBlinkRight), {{"まばたき", 50}}, AS_WHOLE_NAME},
    {.control = NONE},
};

#define FROM(control, source, percent) {control, {{source, percent}}}
#define SIDES_FROM(shape, source, percent) FROM(S(shape##Left), source, percent), FROM(S(shape##Right), source, percent)
#define EACH_FROM(shape, source, percent) \
    FROM(S(shape##Left), S(source##Left), percent), FROM(S(shape##Right), S(source##Right), percent)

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
    return control == CONTROL_SPEECH || emotion == EMOTION_NONE || emotion == EMOTION_NEUTRAL
               ? NULL
               : vocabulary_name(&emotions, (int)emotion);
}

bool is_of_another_part(const Name *name, int length, int shape) {
    static const struct {
        const char *word, *part; /* `part` is how the names of that part's shapes begin */
    } parts[] = {
        {"eye", "eye"},     {"eyes", "eye"},   {"wink", "eye"},
        {"brow", "brow"},   {"brows", "brow"}, {"eyebrow", "brow"},
        {"cheek", "cheek"}, {"nose", "nose"},  {"mouth", "mouth"},
    };
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (name_has_at(name, name->length - length - (int)strlen(parts[i].word), parts[i].word)) {
            return strncmp(shape_names[shape], parts[i].part, strlen(parts[i].part)) != 0;
        }
    }
    return false;
}
