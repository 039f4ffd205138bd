#include "bml/sigml/nonmanual/codes.h"

// clang-format off
#define FACE(name, amount) {ACTION_FACE, LEXEME_##name, amount}
#define HEAD(name, amount) {ACTION_HEAD, HEAD_##name, amount}
#define GAZE(name) {ACTION_GAZE, DIRECTION_WORD_##name, 1}
#define BODY(name, amount) {ACTION_BODY, BODY_##name, amount}
#define RAISE(side, amount) {ACTION_RAISE, SIDE_##side, amount}
#define HUNCH(side, amount) {ACTION_HUNCH, SIDE_##side, amount}

#define HELD(...) .rhythm = RHYTHM_HELD, .actions = {__VA_ARGS__}
#define ONCE(...) .rhythm = RHYTHM_ONCE, .actions = {__VA_ARGS__}
#define REPEATED(...) .rhythm = RHYTHM_REPEATED, .actions = {__VA_ARGS__}
#define IN_TURN(...) .rhythm = RHYTHM_IN_TURN, .actions = {__VA_ARGS__}
#define SAYS(sampa) .sounds = (sampa)

static const Code shoulders[] = {
    {"UL", HELD(RAISE(LEFT, 0.5))}, {"UR", HELD(RAISE(RIGHT, 0.5))}, {"UB", HELD(RAISE(BOTH, 0.5))},
    {"HL", HELD(HUNCH(LEFT, 0.6))}, {"HR", HELD(HUNCH(RIGHT, 0.6))}, {"HB", HELD(HUNCH(BOTH, 0.6))},
    {"SL", ONCE(RAISE(LEFT, 0.6))}, {"SR", ONCE(RAISE(RIGHT, 0.6))}, {"SB", ONCE(RAISE(BOTH, 0.6))},
};

static const Code trunk[] = {
    {"RL", HELD(BODY(ROTATE_LEFT, 0.9))}, {"RR", HELD(BODY(ROTATE_RIGHT, 0.9))},
    {"TL", HELD(BODY(TILT_LEFT, 0.5))}, {"TR", HELD(BODY(TILT_RIGHT, 0.5))},
    {"TF", HELD(BODY(TILT_FORWARD, 0.6))}, {"TB", HELD(BODY(TILT_BACKWARD, 0.5))},
    {"ST", HELD(BODY(TILT_BACKWARD, 0.1))},
    {"RD", HELD(BODY(TILT_FORWARD, 0.4), HUNCH(BOTH, 0.5))},
    {"SI", IN_TURN(RAISE(BOTH, 0.25), BODY(TILT_FORWARD, 0.25))},
    {"HE", ONCE(BODY(TILT_BACKWARD, 0.25), RAISE(BOTH, 0.25))},
};

/* LI makes the head follow the eyes. It has no action, and sets the gaze's influence instead. */
static const Code head[] = {
    {"NO", HELD(HEAD(NOD, 0.35))}, {"SH", HELD(HEAD(SHAKE, 0.35))},
    {"NU", ONCE(HEAD(TILT_BACKWARD, 0.35))}, {"ND", ONCE(HEAD(TILT_FORWARD, 0.35))},
    {"SL", HELD(HEAD(ROTATE_LEFT, 0.4))}, {"SR", HELD(HEAD(ROTATE_RIGHT, 0.4))},
    {"TL", HELD(HEAD(TILT_LEFT, 0.35))}, {"TR", HELD(HEAD(TILT_RIGHT, 0.35))},
    {"NF", HELD(HEAD(TILT_FORWARD, 0.35))}, {"NB", HELD(HEAD(TILT_BACKWARD, 0.35))},
    {"PF", HELD(HEAD(FORWARD, 0.45))}, {"PB", HELD(HEAD(BACKWARD, 0.4))},
    {"LI", .rhythm = RHYTHM_HELD},
};

/* HD, HI and HC look at the hands. They look at where the hands usually are, and do not track. */
static const Code gazes[] = {
    {"AD", HELD(GAZE(FRONT))}, {"FR", HELD(GAZE(FRONT))}, {"NO", HELD(GAZE(FRONT))},
    {"UP", HELD(GAZE(UP))}, {"DN", HELD(GAZE(DOWN))}, {"LE", HELD(GAZE(LEFT))}, {"RI", HELD(GAZE(RIGHT))},
    {"LU", HELD(GAZE(UP_LEFT))}, {"LD", HELD(GAZE(DOWN_LEFT))},
    {"RU", HELD(GAZE(UP_RIGHT))}, {"RD", HELD(GAZE(DOWN_RIGHT))},
    {"HD", HELD(GAZE(DOWN_RIGHT))}, {"HI", HELD(GAZE(DOWN_LEFT))}, {"HC", HELD(GAZE(DOWN))},
    {"RO", IN_TURN(GAZE(UP_RIGHT), GAZE(UP), GAZE(UP_LEFT))},
};

static const Code brows[] = {
    {"RB", HELD(FACE(ARCH, 0.9))},
    {"RR", HELD(FACE(BROW_RAISER_RIGHT, 1))}, {"RL", HELD(FACE(BROW_RAISER_LEFT, 1))},
    {"FU", HELD(FACE(BROW_LOWERER, 1))}, {"DN", HELD(FACE(BROW_LOWERER, 0.6))},
};

static const Code lids[] = {
    {"WB", HELD(FACE(UPPER_LID_RAISER, 1))},
    {"WR", HELD(FACE(UPPER_LID_RAISER_RIGHT, 1))}, {"WL", HELD(FACE(UPPER_LID_RAISER_LEFT, 1))},
    {"SB", HELD(FACE(EYES_CLOSED, 0.35), FACE(SQUINT, 0.5))},
    {"SR", HELD(FACE(WINK_RIGHT, 0.45))}, {"SL", HELD(FACE(WINK_LEFT, 0.45))},
    {"CB", HELD(FACE(EYES_CLOSED, 1))},
    {"CR", HELD(FACE(WINK_RIGHT, 1))}, {"CL", HELD(FACE(WINK_LEFT, 1))},
    {"TB", HELD(FACE(EYES_CLOSED, 1), FACE(CHEEK_RAISER, 0.8), FACE(BROW_LOWERER, 0.5))},
    {"TR", HELD(FACE(WINK_RIGHT, 1), FACE(BROW_LOWERER_RIGHT, 0.6))},
    {"TL", HELD(FACE(WINK_LEFT, 1), FACE(BROW_LOWERER_LEFT, 0.6))},
    {"BB", .rhythm = RHYTHM_AT_END, .actions = {FACE(BLINK, 1)}},
};

static const Code nose[] = {
    {"WR", HELD(FACE(NOSE_WRINKLER, 0.8))}, {"TW", REPEATED(FACE(NOSE_WRINKLER, 0.6))},
    {"WI", HELD(FACE(NOSTRIL_DILATOR, 1))},
};

/* D is for the teeth, J the jaw, L the lips, C the cheeks and T the tongue. */
static const Code mouth[] = {
    {"D01", SAYS("i:s:")}, {"D02", SAYS("f::")}, {"D03", SAYS("Ef:")}, {"D04", SAYS("af:")},
    {"D05", REPEATED(FACE(JAW_DROP, 0.2)), SAYS("s::")},
    {"D06", REPEATED(FACE(JAW_DROP, 0.2), FACE(UPPER_LIP_RAISER, 0.6))},
    {"D07", SAYS("a:s")}, {"D08", HELD(FACE(LIP_STRETCHER, 0.7)), SAYS("a:s")}, {"D09", SAYS("fa:n")},

    {"J01", IN_TURN(FACE(JAW_SIDEWAYS_LEFT, 0.7), FACE(JAW_SIDEWAYS_RIGHT, 0.7), FACE(JAW_SIDEWAYS_LEFT, 0.7))},
    {"J02", REPEATED(FACE(JAW_DROP, 0.25), FACE(LIP_PRESSOR, 0.8))},
    {"J03", HELD(FACE(JAW_THRUST, 0.8), FACE(JAW_DROP, 0.3), FACE(LOWER_LIP_DEPRESSOR, 0.5))},
    {"J04", SAYS("gagaga")},

    {"L01", SAYS("S::")}, {"L02", SAYS("pr::")}, {"L03", SAYS("pr")},
    {"L04", HELD(FACE(LIP_PUCKERER, 0.6), FACE(LIP_TIGHTENER, 0.6))},
    {"L05", SAYS("O::")}, {"L06", SAYS("u::")}, {"L07", SAYS("o:a")}, {"L08", SAYS("boam")},
    {"L09", SAYS("bam")}, {"L10", SAYS("boa")}, {"L11", SAYS("ba:")}, {"L12", SAYS("bi:")},
    {"L13", SAYS("pi:")}, {"L14", SAYS("pS:")}, {"L15", SAYS("bs:i")}, {"L16", SAYS("pf:")},
    {"L17", SAYS("p@")}, {"L18", SAYS("p@p@p@")},
    {"L19", HELD(FACE(LIP_FUNNELER, 0.4)), SAYS("pu:")},
    {"L20", HELD(FACE(CHEEK_BLOW, 0.7)), SAYS("pu:")},
    {"L21", SAYS("ph:")}, {"L22", ONCE(FACE(CHEEK_BLOW, 0.5)), SAYS("ph")},
    {"L23", SAYS("m::")}, {"L24", HELD(FACE(LIP_PRESSOR, 0.8)), SAYS("m@m:")}, {"L25", SAYS("m:@m:")},
    {"L26", HELD(FACE(UPPER_LIP_RAISER_RIGHT, 0.9))},
    {"L27", SAYS("@lm:")}, {"L28", IN_TURN(FACE(LIP_WIPE, 0.7), FACE(LIP_PRESSOR, 0.8))},
    {"L29", HELD(FACE(LIP_STRETCHER, 0.6), FACE(LIP_PRESSOR, 0.6))},
    {"L30", HELD(FACE(LIP_CORNER_DEPRESSOR, 0.7), FACE(LIP_PUCKERER, 0.3))},
    {"L31", HELD(FACE(LIP_PRESSOR, 0.6), FACE(DIMPLER, 0.5), FACE(LIP_CORNER_DEPRESSOR, 0.3))},

    {"C01", HELD(FACE(CHEEK_BLOW, 1))}, {"C02", HELD(FACE(CHEEK_BLOW, 0.9), FACE(LIP_PUCKERER, 0.3))},
    {"C03", ONCE(FACE(CHEEK_BLOW, 1))}, {"C04", HELD(FACE(CHEEK_BLOW_RIGHT, 1))},
    {"C05", ONCE(FACE(CHEEK_BLOW_RIGHT, 1), FACE(LIPS_PART, 0.3))}, {"C06", ONCE(FACE(CHEEK_BLOW_RIGHT, 1))},
    {"C07", HELD(FACE(CHEEK_SUCK, 1))}, {"C08", HELD(FACE(CHEEK_SUCK, 0.9), FACE(LIP_FUNNELER, 0.4))},
    {"C09", HELD(FACE(TONGUE_BULGE_RIGHT, 1))}, {"C10", REPEATED(FACE(TONGUE_BULGE_RIGHT, 1))},
    {"C11", REPEATED(FACE(CHEEK_BLOW_RIGHT, 0.9))}, {"C12", HELD(FACE(CHIN_RAISER, 0.7), FACE(JAW_THRUST, 0.3))},
    {"C13", REPEATED(FACE(CHEEK_BLOW, 0.5), FACE(JAW_DROP, 0.2))},

    {"T01", SAYS("l::")}, {"T02", HELD(FACE(TONGUE_SHOW, 0.35), FACE(LIPS_PART, 0.5))},
    {"T03", SAYS("l@l@l")}, {"T04", ONCE(FACE(TONGUE_SHOW, 0.8), FACE(JAW_DROP, 0.25))},
    {"T05", HELD(FACE(TONGUE_SHOW, 0.7), FACE(JAW_DROP, 0.5))},
    {"T06", REPEATED(FACE(TONGUE_SHOW, 0.7), FACE(JAW_DROP, 0.35))},
    {"T07", SAYS("lalala")}, {"T08", SAYS("alalal")}, {"T09", SAYS("als")}, {"T10", SAYS("lf:")},
    {"T11", SAYS("laf")}, {"T12", HELD(FACE(TONGUE_SHOW, 0.4), FACE(JAW_SIDEWAYS_RIGHT, 0.5), FACE(LIPS_PART, 0.5))},
    {"T13", HELD(FACE(TONGUE_SHOW, 0.4), FACE(TONGUE_WIDE, 0.7), FACE(JAW_DROP, 0.25))},
    {"T14", REPEATED(FACE(LIP_WIPE, 0.7))}, {"T15", REPEATED(FACE(TONGUE_UP, 0.8)), SAYS("a:::")},
    {"T16", HELD(FACE(TONGUE_SHOW, 0.4), FACE(LIP_PUCKERER, 0.6))},
    {"T17", ONCE(FACE(TONGUE_SHOW, 0.8)), SAYS("a::")},
};
// clang-format on

NameTable codes_of(const char *element) {
    const struct CodeTable {
        const char *name;
        NameTable codes;
    } tables[] = {
        {"shoulder_movement", TABLE(shoulders)},
        {"body_movement", TABLE(trunk)},
        {"head_movement", TABLE(head)},
        {"eye_gaze", TABLE(gazes)},
        {"eye_brows", TABLE(brows)},
        {"eye_lids", TABLE(lids)},
        {"nose", TABLE(nose)},
        {"mouth_gesture", TABLE(mouth)},
    };
    const struct CodeTable *table = name_table_find(TABLE(tables), element);
    return table ? table->codes : (NameTable){0};
}
