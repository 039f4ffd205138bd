#include "bml/language/vocabulary.h"

#include <stddef.h>

// clang-format off
#define WORD(P, name) {#name, P##_##name},
#define WORDS(...) .words = (const Word[]){__VA_ARGS__ {NULL, 0}}

const Vocabulary
    compositions = {"composition",
        WORDS(COMPOSITIONS(WORD, COMPOSITION) {"OVERWRITE", COMPOSITION_MERGE},)},
    priorities = {"priority", WORDS(PRIORITIES(WORD, PRIORITY))},
    sides = {"side", WORDS(SIDES(WORD, SIDE))},
    dominant_sides = {"hand", WORDS(WORD(SIDE, RIGHT) WORD(SIDE, LEFT))},
    lexemes = {"lexeme", WORDS(LEXEMES(WORD, LEXEME)), .prefix = "NMF_"},
    emotions = {"emotion", WORDS(EMOTIONS(WORD, EMOTION))},
    influences = {"influence", WORDS(INFLUENCES(WORD, INFLUENCE))},
    gaze_targets = {"target", WORDS(WORD(DIRECTION_WORD, FRONT) DIRECTION_WORDS(WORD, DIRECTION_WORD) {"CAMERA", DIRECTION_WORD_FRONT},)},
    offset_directions = {"direction", WORDS(DIRECTION_WORDS(WORD, DIRECTION_WORD))},
    head_lexemes = {"head lexeme", WORDS(HEAD_LEXEMES(WORD, HEAD)), .prefix = "NMF_"},
    body_stances = {"stance", WORDS(STANCES(WORD, STANCE))},
    body_leans = {"lean", WORDS(LEANS(WORD, LEAN))},
    arm_poses = {"pose of the arms", WORDS(ARM_POSES(WORD, LIMB)), .prefix = "ARMS_"},
    leg_poses = {"pose of the legs", WORDS(LEG_POSES(WORD, LIMB)), .prefix = "LEGS_"},
    rule_sets = {"set of rules", WORDS({"bmld", RULES_JSON}, {"BML", RULES_BML10},)},
    hands = {"hand", WORDS(HANDS(WORD, HAND))},
    hand_modes = {"mode", WORDS({"RIGHT_HAND", HAND_RIGHT}, {"LEFT_HAND", HAND_LEFT}, {"BOTH_HANDS", HAND_BOTH},)},
    character_states = {"state", WORDS({"idle", STATE_IDLE}, {"listening", STATE_LISTENING},
        {"thinking", STATE_THINKING}, {"speaking", STATE_SPEAKING},)},
    body_movements = {"body movement", WORDS(BODY_MOVEMENTS(WORD, BODY)
        {"TF", BODY_TILT_FORWARD}, {"TB", BODY_TILT_BACKWARD},
        {"TL", BODY_TILT_LEFT}, {"TR", BODY_TILT_RIGHT},
        {"RL", BODY_ROTATE_LEFT}, {"RR", BODY_ROTATE_RIGHT},)},
    sites = {"location", WORDS(SITES(WORD, SITE))},
    site_sides = {"side", WORDS(SITE_SIDES(WORD, SITE_SIDE))},
    handshapes = {"handshape", WORDS(HANDSHAPES(WORD, HANDSHAPE))},
    thumbshapes = {"thumbshape", WORDS(THUMBSHAPES(WORD, THUMBSHAPE))},
    thumb_sources = {"part of the thumb", WORDS(WORD(PART, TIP) WORD(PART, PAD))},
    bends = {"bend", WORDS(BENDS(WORD, BEND))},
    hand_parts = {"hand location", WORDS(HAND_PARTS(WORD, PART))},
    arm_parts = {"hand or arm location", WORDS(ARM_PARTS(WORD, PART))},
    aspects = {"side", WORDS(ASPECTS(WORD, ASPECT))},
    motions = {"motion", WORDS(MOTIONS(WORD, MOTION))},
    wrist_modes = {"wrist mode", WORDS(
        WORD(WRIST, NOD) WORD(WRIST, SWING) WORD(WRIST, TWIST) WORD(WRIST, ALL)
        {"STIR_CW", WRIST_NOD | WRIST_SWING}, {"STIR_CCW", WRIST_NOD | WRIST_SWING | WRIST_REVERSED},
        {"NODDING", WRIST_NOD}, {"SWINGING", WRIST_SWING}, {"TWISTING", WRIST_TWIST},)};
// clang-format on

/* An ActionUnit's lexemes. A HALVED one has no lexeme for each side, but can be shown on one. */
#define WHOLE(name) LEXEME_##name, LEXEME_NONE, LEXEME_NONE
#define HALVED(name) LEXEME_##name, LEXEME_##name, LEXEME_##name
#define SIDED(name) LEXEME_##name, LEXEME_##name##_LEFT, LEXEME_##name##_RIGHT
#define ONE_SIDED(name) LEXEME_##name##_LEFT, LEXEME_##name##_LEFT, LEXEME_##name##_RIGHT

const ActionUnit action_units[] = {
    {1, WHOLE(INNER_BROW_RAISER)},
    {2, SIDED(BROW_RAISER)},
    {4, SIDED(BROW_LOWERER)},
    {5, SIDED(UPPER_LID_RAISER)},
    {6, HALVED(CHEEK_RAISER)},
    {7, HALVED(LID_TIGHTENER)},
    {9, HALVED(NOSE_WRINKLER)},
    {10, SIDED(UPPER_LIP_RAISER)},
    {12, SIDED(LIP_CORNER_PULLER)},
    {14, SIDED(DIMPLER)},
    {15, SIDED(LIP_CORNER_DEPRESSOR)},
    {16, SIDED(LOWER_LIP_DEPRESSOR)},
    {17, WHOLE(CHIN_RAISER)},
    {18, SIDED(LIP_PUCKERER)},
    {19, WHOLE(TONGUE_SHOW)},
    {20, HALVED(LIP_STRETCHER)},
    {21, WHOLE(NECK_TIGHTENER)},
    {22, WHOLE(LIP_FUNNELER)},
    {23, WHOLE(LIP_TIGHTENER)},
    {24, HALVED(LIP_PRESSOR)},
    {25, WHOLE(LIPS_PART)},
    {26, WHOLE(JAW_DROP)},
    {27, WHOLE(MOUTH_STRETCH)},
    {28, WHOLE(LIP_SUCK)},
    {29, WHOLE(JAW_THRUST)},
    {30, ONE_SIDED(JAW_SIDEWAYS)},
    {32, WHOLE(LIP_BITE)},
    {33, SIDED(CHEEK_BLOW)},
    {34, SIDED(CHEEK_BLOW)},
    {35, SIDED(CHEEK_SUCK)},
    {36, ONE_SIDED(TONGUE_BULGE)},
    {37, WHOLE(LIP_WIPE)},
    {38, WHOLE(NOSTRIL_DILATOR)},
    {39, WHOLE(NOSTRIL_COMPRESSOR)},
    {43, HALVED(EYES_CLOSED)},
    {44, HALVED(SQUINT)},
    {45, HALVED(BLINK)},
    {46, ONE_SIDED(WINK)},
    {0},
};
