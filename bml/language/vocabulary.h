/* The language's enumerated values. Each list yields a C enum and the words that name its values.
 * In every enum, 0 is `_NONE`: the message did not say. */
#pragma once

#include "base/vocabulary.h"

// clang-format off
#define COMPOSITIONS(X, P) X(P, MERGE) X(P, APPEND) X(P, REPLACE) X(P, CONTINUE)

#define PRIORITIES(X, P) X(P, NORMAL) X(P, LOW)

#define SIDES(X, P) X(P, LEFT) X(P, RIGHT) X(P, BOTH)

#define LEXEMES(X, P) \
    X(P, ARCH) X(P, BROW_LOWERER) X(P, BROW_LOWERER_LEFT) X(P, BROW_LOWERER_RIGHT) \
    X(P, BROW_RAISER) X(P, BROW_RAISER_LEFT) X(P, BROW_RAISER_RIGHT) \
    X(P, INNER_BROW_RAISER) X(P, OUTER_BROW_RAISER) \
    X(P, SQUINT) X(P, BLINK) X(P, EYES_CLOSED) X(P, LID_TIGHTENER) \
    X(P, UPPER_LID_RAISER) X(P, UPPER_LID_RAISER_LEFT) X(P, UPPER_LID_RAISER_RIGHT) \
    X(P, WINK_LEFT) X(P, WINK_RIGHT) \
    X(P, CHEEK_RAISER) X(P, CHEEK_SUCK) X(P, CHEEK_SUCK_LEFT) X(P, CHEEK_SUCK_RIGHT) \
    X(P, CHEEK_BLOW) X(P, CHEEK_BLOW_LEFT) X(P, CHEEK_BLOW_RIGHT) \
    X(P, NOSE_WRINKLER) X(P, NOSTRIL_DILATOR) X(P, NOSTRIL_COMPRESSOR) \
    X(P, LIP_CORNER_DEPRESSOR) X(P, LIP_CORNER_DEPRESSOR_LEFT) X(P, LIP_CORNER_DEPRESSOR_RIGHT) \
    X(P, LIP_CORNER_PULLER) X(P, LIP_CORNER_PULLER_LEFT) X(P, LIP_CORNER_PULLER_RIGHT) \
    X(P, LIP_STRETCHER) X(P, LIP_FUNNELER) X(P, LIP_TIGHTENER) \
    X(P, LIP_PUCKERER) X(P, LIP_PUCKERER_LEFT) X(P, LIP_PUCKERER_RIGHT) \
    X(P, LIP_PRESSOR) X(P, LIPS_PART) X(P, LIP_SUCK) X(P, LIP_SUCK_UPPER) X(P, LIP_SUCK_LOWER) \
    X(P, LOWER_LIP_DEPRESSOR) X(P, LOWER_LIP_DEPRESSOR_LEFT) X(P, LOWER_LIP_DEPRESSOR_RIGHT) \
    X(P, UPPER_LIP_RAISER) X(P, UPPER_LIP_RAISER_LEFT) X(P, UPPER_LIP_RAISER_RIGHT) \
    X(P, CHIN_RAISER) X(P, DIMPLER) X(P, DIMPLER_LEFT) X(P, DIMPLER_RIGHT) X(P, LIP_BITE) \
    X(P, SMILE_TEETH) X(P, SMILE_TEETH_WIDE) X(P, SMILE_CLOSED) \
    X(P, ROUND_OPEN) X(P, ROUND_CLOSED) X(P, MOUTH_STRETCH) X(P, CLOSE_TIGHT) \
    X(P, JAW_DROP) X(P, JAW_THRUST) X(P, JAW_SIDEWAYS_LEFT) X(P, JAW_SIDEWAYS_RIGHT) \
    X(P, TONGUE_BULGE_LEFT) X(P, TONGUE_BULGE_RIGHT) \
    X(P, TONGUE_UP) X(P, TONGUE_SHOW) X(P, TONGUE_WIDE) X(P, LIP_WIPE) X(P, NECK_TIGHTENER)

#define EMOTIONS(X, P) \
    X(P, HAPPINESS) X(P, SURPRISE) X(P, FEAR) X(P, ANGER) X(P, DISGUST) X(P, CONTEMPT) \
    X(P, SADNESS) X(P, NEUTRAL)

/* How much of the body a gaze turns. Each includes those before it. */
#define INFLUENCES(X, P) X(P, EYES) X(P, HEAD) X(P, NECK) X(P, SHOULDER) X(P, WAIST) X(P, WHOLE)

/* The directions that a gaze or a pointing may name in place of a target. */
#define DIRECTION_WORDS(X, P) \
    X(P, UP) X(P, DOWN) X(P, LEFT) X(P, RIGHT) \
    X(P, UP_LEFT) X(P, UP_RIGHT) X(P, DOWN_LEFT) X(P, DOWN_RIGHT)

#define HEAD_LEXEMES(X, P) \
    X(P, NOD) X(P, SHAKE) X(P, TILT) X(P, TILT_LEFT) X(P, TILT_RIGHT) X(P, TILT_FORWARD) \
    X(P, TILT_BACKWARD) X(P, FORWARD) X(P, BACKWARD) X(P, ROTATE_LEFT) X(P, ROTATE_RIGHT)

#define HANDS(X, P) X(P, RIGHT) X(P, LEFT) X(P, BOTH) X(P, DOMINANT) X(P, NON_DOMINANT)

#define BODY_MOVEMENTS(X, P) \
    X(P, TILT_FORWARD) X(P, TILT_BACKWARD) X(P, TILT_LEFT) X(P, TILT_RIGHT) \
    X(P, ROTATE_LEFT) X(P, ROTATE_RIGHT) X(P, SHIFT_LEFT) X(P, SHIFT_RIGHT) X(P, INHALE)

/* Places on the head and the trunk: the values of `locationBodyArm`. */
#define SITES(X, P) \
    X(P, HEAD) X(P, HEAD_TOP) X(P, FOREHEAD) \
    X(P, EYEBROWS_LINE) X(P, EYEBROW) X(P, EYEBROW_LEFT) X(P, EYEBROW_RIGHT) \
    X(P, EYES_LINE) X(P, EYE) X(P, EYE_LEFT) X(P, EYE_RIGHT) \
    X(P, EAR) X(P, EAR_LEFT) X(P, EAR_RIGHT) X(P, EARLOBE) X(P, EARLOBE_LEFT) X(P, EARLOBE_RIGHT) \
    X(P, CHEEK) X(P, CHEEK_LEFT) X(P, CHEEK_RIGHT) \
    X(P, NOSE) X(P, BELOW_NOSE) X(P, MOUTH) X(P, CHIN) X(P, UNDER_CHIN) X(P, NECK) \
    X(P, SHOULDER_TOP) X(P, SHOULDER_LINE) X(P, SHOULDER) X(P, SHOULDER_LEFT) X(P, SHOULDER_RIGHT) \
    X(P, CHEST) X(P, STOMACH) X(P, BELOW_STOMACH) X(P, NEUTRAL)

/* A site's `side`: far right, right, left, far left. */
#define SITE_SIDES(X, P) X(P, RR) X(P, R) X(P, L) X(P, LL)

#define HANDSHAPES(X, P) \
    X(P, FIST) X(P, FINGER_2) X(P, FINGER_23) X(P, FINGER_23_SPREAD) X(P, FINGER_2345) X(P, FLAT) \
    X(P, PINCH_12) X(P, PINCH_12_OPEN) X(P, PINCH_ALL) X(P, CEE_12) X(P, CEE_12_OPEN) X(P, CEE_ALL)

#define THUMBSHAPES(X, P) X(P, DEFAULT) X(P, OUT) X(P, OPPOSED) X(P, ACROSS) X(P, TOUCH)

#define BENDS(X, P) \
    X(P, STRAIGHT) X(P, HALF_BENT) X(P, BENT) X(P, ROUND) X(P, HOOKED) X(P, DOUBLE_BENT) \
    X(P, DOUBLE_HOOKED)

#define HAND_PARTS(X, P) \
    X(P, TIP) X(P, PAD) X(P, MID) X(P, BASE) X(P, THUMB_BALL) X(P, HAND) X(P, WRIST)
#define ARM_PARTS(X, P) HAND_PARTS(X, P) X(P, FOREARM) X(P, ELBOW) X(P, UPPER_ARM)

/* The sides of a part of the hand or arm. */
#define ASPECTS(X, P) \
    X(P, PALMAR) X(P, BACK) X(P, RADIAL) X(P, ULNAR) X(P, RIGHT) X(P, LEFT) X(P, FRONT)

#define MOTIONS(X, P) X(P, DIRECTED) X(P, CIRCULAR) X(P, FINGERPLAY) X(P, WRIST)

#define STATES(X, P) X(P, IDLE) X(P, LISTENING) X(P, THINKING) X(P, SPEAKING)

#define STANCES(X, P) X(P, STANDING) X(P, SITTING) X(P, CROUCHING)
#define LEANS(X, P) X(P, NEUTRAL) X(P, FORWARD) X(P, BACKWARD)
#define LEG_POSES(X, P) X(P, NEUTRAL) X(P, OPEN) X(P, CROSSED)
#define ARM_POSES(X, P) LEG_POSES(X, P) X(P, AKIMBO)

#define ENUMERATOR(P, name) P##_##name,
#define ENUMERATORS(LIST, P) P##_NONE, LIST(ENUMERATOR, P)

typedef enum { ENUMERATORS(COMPOSITIONS, COMPOSITION) } Composition;
typedef enum { ENUMERATORS(PRIORITIES, PRIORITY) } Priority;
typedef enum { ENUMERATORS(SIDES, SIDE) } Side;
typedef enum { ENUMERATORS(LEXEMES, LEXEME) LEXEME_COUNT } Lexeme;
typedef enum { ENUMERATORS(EMOTIONS, EMOTION) EMOTION_COUNT } Emotion;
typedef enum { ENUMERATORS(INFLUENCES, INFLUENCE) INFLUENCE_COUNT } Influence;
typedef enum { ENUMERATORS(DIRECTION_WORDS, DIRECTION_WORD) DIRECTION_WORD_FRONT, DIRECTION_WORD_COUNT } DirectionWord;
typedef enum { ENUMERATORS(HEAD_LEXEMES, HEAD) HEAD_LEXEME_COUNT } HeadLexeme;
typedef enum { ENUMERATORS(HANDS, HAND) HAND_COUNT } Hand;
typedef enum { ENUMERATORS(BODY_MOVEMENTS, BODY) } BodyMovement;
typedef enum { ENUMERATORS(SITES, SITE) SITE_COUNT } Site;
typedef enum { ENUMERATORS(SITE_SIDES, SITE_SIDE) SITE_SIDE_COUNT } SiteSide;
typedef enum { ENUMERATORS(HANDSHAPES, HANDSHAPE) HANDSHAPE_COUNT } Handshape;
typedef enum { ENUMERATORS(THUMBSHAPES, THUMBSHAPE) THUMBSHAPE_COUNT } Thumbshape;
typedef enum { ENUMERATORS(BENDS, BEND) BEND_COUNT } BendName;
typedef enum { ENUMERATORS(ARM_PARTS, PART) PART_COUNT } Part;
typedef enum { ENUMERATORS(ASPECTS, ASPECT) ASPECT_COUNT } Aspect;
typedef enum { ENUMERATORS(MOTIONS, MOTION) MOTION_COUNT } Motion;
typedef enum { ENUMERATORS(STATES, STATE) STATE_COUNT } State;
typedef enum { ENUMERATORS(STANCES, STANCE) } BodyStance;
typedef enum { ENUMERATORS(LEANS, LEAN) } BodyLean;
typedef enum { ENUMERATORS(ARM_POSES, LIMB) LIMB_COUNT } LimbPose;
// clang-format on

/* Bits, because messages may give their sum. */
enum { WRIST_TWIST = 1, WRIST_NOD = 2, WRIST_SWING = 4, WRIST_ALL = 7, WRIST_REVERSED = 8 };

/* Whose rules a block is played by: this language's own, or those of BML 1.0. */
typedef enum { RULES_JSON, RULES_BML10 } Rules;

extern const Vocabulary compositions, priorities, sides, dominant_sides, lexemes, emotions,
    influences, gaze_targets, offset_directions, head_lexemes, hands, body_movements, sites,
    site_sides, handshapes, thumbshapes, thumb_sources, bends, hand_parts, arm_parts, aspects,
    motions, wrist_modes, hand_modes, character_states, body_stances, body_leans, arm_poses,
    leg_poses, rule_sets;

/* A FACS action unit that the face can show. */
typedef struct {
    int number;
    Lexeme both, left, right; /* `left` and `right` are LEXEME_NONE if the unit has no sides */
} ActionUnit;

/* Ends with number 0. */
extern const ActionUnit action_units[];
