#include "bml/sigml/nonmanual.h"

#include "bml/model/behaviour.h"

static const double onset_seconds = 0.25, release_seconds = 0.3, blink_seconds = 0.15;
static const double head_stroke_seconds = 0.35;
static const double phoneme_seconds = 0.1, mouthing_intensity = 0.7;
static const double most_mouthing_stretch = 1.5; /* the factor by which it slows to fill a sign */
static const double big_amount = 1.3;
static const double shift_seconds = 0.15; /* by which a tier may start or end early or late */
enum { PULSE_COUNT = 3 };                 /* of RHYTHM_REPEATED */

/* ---- What each code asks of the face, the head and the trunk ---- */

/* How an action is written as a behaviour. */
typedef struct {
    const char *type, *key;
    const Vocabulary *words; /* of `key` */
    const char *peak_key, *amount_key;
    double most_amount;
} ActionForm;

static const ActionForm face_form = {"faceLexeme", "lexeme", &lexemes, "attackPeak", "amount", 4};
static const ActionForm head_form = {"head", "lexeme", &head_lexemes, "ready", "amount", 4};
static const ActionForm gaze_form = {"gaze", "target", &gaze_targets, "ready", NULL, 0};
static const ActionForm raise_form = {"gesture", "hand", &sides, "attackPeak", "shoulderRaise", 1};
static const ActionForm hunch_form = {"gesture", "hand", &sides, "attackPeak", "shoulderHunch", 1};
static const ActionForm body_form = {"gesture",    "bodyMovement", &body_movements,
                                     "attackPeak", "amount",       4};

typedef struct {
    const ActionForm *form; /* NULL past a code's last action */
    int value;              /* one of the form's words */
    double amount;
} Action;

typedef enum {
    RHYTHM_HELD,
    RHYTHM_ONCE,     /* there and back */
    RHYTHM_REPEATED, /* there and back, several times */
    RHYTHM_IN_TURN,  /* the actions, one after another */
    RHYTHM_AT_END,   /* a blink as the item ends */
} Rhythm;

static const double least_seconds[] = {
    [RHYTHM_HELD] = 0.3,     [RHYTHM_ONCE] = 0.5,    [RHYTHM_REPEATED] = 0.75,
    [RHYTHM_IN_TURN] = 0.75, [RHYTHM_AT_END] = 0.15,
};

typedef struct {
    const char *name;
    Rhythm rhythm;
    Action actions[3];
    char sounds[8]; /* SAMPA that is mouthed meanwhile */
} Code;

// clang-format off
#define FACE(name, amount) {&face_form, LEXEME_##name, amount}
#define HEAD(name, amount) {&head_form, HEAD_##name, amount}
#define GAZE(name) {&gaze_form, DIRECTION_WORD_##name, 1}
#define BODY(name, amount) {&body_form, BODY_##name, amount}
#define RAISE(side, amount) {&raise_form, SIDE_##side, amount}
#define HUNCH(side, amount) {&hunch_form, SIDE_##side, amount}

#define HELD(...) .rhythm = RHYTHM_HELD, .actions = {__VA_ARGS__}
#define ONCE(...) .rhythm = RHYTHM_ONCE, .actions = {__VA_ARGS__}
#define REPEATED(...) .rhythm = RHYTHM_REPEATED, .actions = {__VA_ARGS__}
#define IN_TURN(...) .rhythm = RHYTHM_IN_TURN, .actions = {__VA_ARGS__}
#define SAYS(sampa) .sounds = {sampa}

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

/* ---- Mouthing ---- */

/* Each phoneme of a speech's `text`, and the SAMPA letters that look like it on the lips. Vowels
 * are capitals, so that no word is taken for English spelling. */
static const struct {
    char phoneme;
    const char *sampa;
} sounds[] = {
    {'A', "aAV{6"}, {'@', "@7"}, {'E', "eE3"},  {'I', "iI1M"}, {'O', "oOQ092&8"}, {'U', "uUyY}"},
    {'w', "wHW"},   {'y', "jC"}, {'p', "p"},    {'b', "bB"},   {'m', "mF"},       {'f', "f"},
    {'v', "vP"},    {'t', "t"},  {'D', "d4"},   {'T', "TD"},   {'s', "s"},        {'z', "z"},
    {'S', "SZ"},    {'n', "nJ"}, {'l', "lLK5"}, {'r', "rR"},   {'k', "kcqxX"},    {'g', "gG"},
    {'G', "N"},     {'h', "h?"}, {':', ":"},    {' ', " #"},
};

/* Stress, syllables, ties and diacritics, which the lips do not show. */
static const char invisible[] = "\"%'.-_~=`\\^,";

/* 0 if the letter is no sound. */
static char phoneme_of(char letter) {
    for (size_t i = 0; i < COUNT_OF(sounds); i++) {
        if (strchr(sounds[i].sampa, letter)) {
            return sounds[i].phoneme;
        }
    }
    return 0;
}

/* At speed 1. */
static double mouthing_seconds(const char *sampa) {
    size_t count = 0;
    for (; *sampa; sampa++) {
        count += phoneme_of(*sampa) != 0;
    }
    return (double)count * phoneme_seconds;
}

/* Adds a speech, and warns of the first character that is not SAMPA. */
static void write_mouthing(Element source, const char *sampa, Interval time) {
    char *text = memory_allocate(strlen(sampa) + 1);
    size_t length = 0;
    const char *unknown = NULL;
    for (const char *letter = sampa; *letter; letter++) {
        text[length] = phoneme_of(*letter);
        unknown = unknown || text[length] || strchr(invisible, *letter) ? unknown : letter;
        length += text[length] != 0;
    }
    if (unknown) {
        lowering_warn(source.lowering, source.node,
                      "\"%.*s\" in \"%s\" is not SAMPA, and is left out",
                      (int)character_length(unknown), unknown, excerpt(sampa).text);
    }
    if (length > 0) {
        cJSON *speech = lowering_add(source.lowering, source.node, "speech");
        cJSON_AddStringToObject(speech, "text", text);
        add_rounded(speech, "start", time.start);
        add_rounded(speech, "sentT", interval_seconds(time));
        add_rounded(speech, "sentInt", mouthing_intensity);
    }
    free(text);
}

/* ---- Reading an item ---- */

/* NULL if the item has no code that is known. Some dictionaries put the head's codes on a
 * <shoulder_movement> inside the <head_tier>. */
static const Code *code_of(Element item) {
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
    const struct CodeTable *table = name_table_find(TABLE(tables), item.node->name);
    bool is_directed = xml_is(item.node, "eye_gaze") && !attribute_text(item, "movement");
    const char *name = is_directed ? "direction" : "movement";
    if (!table || !attribute_require(item, name)) {
        return NULL;
    }
    bool is_misplaced =
        xml_is(item.node, "shoulder_movement") && xml_is(item.node->parent, "head_tier");
    const Code *of_head = name_table_find(TABLE(head), attribute_text(item, name));
    return is_misplaced && of_head ? of_head : attribute_row(item, name, table->codes);
}

static const char *picture_of(Element item) {
    const char *picture = attribute_text(item, "picture");
    return picture && xml_is(item.node, "mouth_picture") ? picture : "";
}

static bool swings_head(Action action) {
    return action.form == &head_form && (action.value == HEAD_NOD || action.value == HEAD_SHAKE);
}

/* At speed 1. A `_par` item needs as long as its longest child. */
static double item_seconds(Lowering *lowering, const XmlNode *node) {
    Element item = {lowering, node};
    double seconds = mouthing_seconds(picture_of(item));
    GRAMMAR_FOREACH(child, node) {
        seconds = fmax(seconds, item_seconds(lowering, child));
    }
    const Code *code = code_of(item);
    if (code) {
        seconds =
            swings_head(code->actions[0]) ? 2 * head_stroke_seconds : least_seconds[code->rhythm];
        seconds = fmax(seconds, mouthing_seconds(code->sounds));
    } else if (xml_is(node, "neutral")) {
        seconds = least_seconds[RHYTHM_HELD];
    }
    return seconds / attribute_factor(item, "speed");
}

static double tier_seconds(Lowering *lowering, const XmlNode *tier) {
    double seconds = 0;
    GRAMMAR_FOREACH(item, tier) {
        seconds += item_seconds(lowering, item);
    }
    return seconds;
}

double tiers_seconds(Element sign) {
    double seconds = 0;
    GRAMMAR_FOREACH(part, sign.node) {
        if (xml_is(part, "sign_nonmanual")) {
            GRAMMAR_FOREACH(tier, part) {
                seconds = fmax(seconds, tier_seconds(sign.lowering, tier));
            }
        }
    }
    return seconds;
}

/* ---- Writing a code ---- */

/* What the items of a tier share. */
typedef struct {
    Lowering *lowering;
    double speed;
    bool head_follows_eyes, fits_mouthing;
} TierScope;

typedef struct {
    double start, peak, relax, end;
} SyncTimes;

static void write_action(const TierScope *tier, const XmlNode *source, Action action,
                         SyncTimes times) {
    assert(action.form && action.value != 0);
    const ActionForm *form = action.form;
    cJSON *behaviour = lowering_add(tier->lowering, source, form->type);
    set_word(behaviour, form->key, form->words, action.value);
    if (form == &gaze_form) {
        set_text(behaviour, "influence", tier->head_follows_eyes ? "HEAD" : "EYES");
    } else {
        add_rounded(behaviour, form->amount_key, fmin(action.amount, form->most_amount));
    }
    if (swings_head(action)) {
        double strokes = (times.relax - times.peak) * tier->speed / head_stroke_seconds;
        double room = (times.relax - times.peak) / time_to_seconds(QUICKEST_HEAD_STROKE);
        add_rounded(behaviour, "repetition", fmax(fmin(ceil(strokes), floor(room) - 1), 0));
    }
    add_rounded(behaviour, "start", times.start);
    add_rounded(behaviour, form->peak_key, times.peak);
    add_rounded(behaviour, "relax", times.relax);
    add_rounded(behaviour, "end", times.end);
}

static Interval slice_of(Interval time, size_t index, size_t count) {
    double seconds = interval_seconds(time) / (double)count;
    return (Interval){time.start + seconds * (double)index,
                      time.start + seconds * (double)(index + 1)};
}

static SyncTimes held_over(Interval time, double speed) {
    double onset = fmin(onset_seconds / speed, interval_seconds(time) * 0.8);
    return (SyncTimes){time.start, time.start + onset, time.end, time.end + release_seconds};
}

static SyncTimes pulse_over(Interval time) {
    double seconds = interval_seconds(time);
    return (SyncTimes){time.start, time.start + 0.45 * seconds, time.start + 0.55 * seconds,
                       time.end};
}

static void write_code(const TierScope *tier, Element item, const Code *code, Interval time) {
    double speed = tier->speed * attribute_factor(item, "speed");
    double amount =
        attribute_factor(item, "amount") * (attribute_flag(item, "big") ? big_amount : 1);
    size_t count = 0;
    while (count < COUNT_OF(code->actions) && code->actions[count].form) {
        count++;
    }
    for (size_t pulse = 0; pulse < (code->rhythm == RHYTHM_REPEATED ? PULSE_COUNT : 1); pulse++) {
        for (size_t i = 0; i < count; i++) {
            double shut = fmax(time.end - blink_seconds, time.start);
            const SyncTimes timings[] = {
                [RHYTHM_HELD] = held_over(time, speed),
                [RHYTHM_ONCE] = pulse_over(time),
                [RHYTHM_REPEATED] = pulse_over(slice_of(time, pulse, PULSE_COUNT)),
                [RHYTHM_IN_TURN] = held_over(slice_of(time, i, count), speed),
                [RHYTHM_AT_END] = {shut, time.end, time.end, time.end + blink_seconds},
            };
            Action action = code->actions[i];
            action.amount *= amount;
            write_action(tier, item.node, action, timings[code->rhythm]);
        }
    }
}

/* ---- Writing a tier ---- */

static void write_item(const TierScope *tier, const XmlNode *node, Interval time) {
    if (lowering_is_full(tier->lowering)) {
        return;
    }
    Element item = {tier->lowering, node};
    const Code *code = code_of(item);
    if (strstr(node->name, "_par")) {
        GRAMMAR_FOREACH(child, node) {
            write_item(tier, child, time);
        }
    } else if (code) {
        write_code(tier, item, code, time);
        write_mouthing(item, code->sounds, time);
    } else {
        double longest = item_seconds(tier->lowering, node) / tier->speed * most_mouthing_stretch;
        time.end = tier->fits_mouthing ? time.end : fmin(time.end, time.start + longest);
        write_mouthing(item, picture_of(item), time);
    }
}

static Interval time_of_tier(Element element, Interval time, double speed) {
    static const Word starts[] = {{"slight_delay", 1}, {"start_slightly_ahead", -1}};
    static const Word ends[] = {{"lasts_longer", 1}, {"ends_before", -1}};
    double shift = fmin(shift_seconds / speed, interval_seconds(time) / 4);
    time.start += shift * attribute_word(element, "presynchronization", TABLE(starts), 0);
    time.end += shift * attribute_word(element, "postsynchronization", TABLE(ends), 0);
    return (Interval){fmax(time.start, 0), time.end};
}

static bool links_head_to_eyes(const XmlNode *node) {
    const char *movement = xml_is(node, "head_movement") ? xml_attribute(node, "movement") : NULL;
    bool links = movement && token_is(token_of(movement), "LI");
    GRAMMAR_FOREACH(child, node) {
        links |= links_head_to_eyes(child);
    }
    return links;
}

static void write_nonmanual(Lowering *lowering, const XmlNode *nonmanual, Interval time,
                            double speed) {
    TierScope tier = {lowering, speed, .head_follows_eyes = links_head_to_eyes(nonmanual)};
    GRAMMAR_FOREACH(node, nonmanual) {
        Element element = {lowering, node};
        tier.fits_mouthing = attribute_flag(element, "fitpicturetomanual");
        Interval own = time_of_tier(element, time, speed);
        double needed = tier_seconds(lowering, node);
        double scale = needed > 0 ? interval_seconds(own) / needed : 0;
        GRAMMAR_FOREACH(item, node) {
            own.end = own.start + item_seconds(lowering, item) * scale;
            write_item(&tier, item, own);
            own.start = own.end;
        }
    }
}

void tiers_write(Element sign, Interval time, double speed) {
    assert(speed > 0);
    GRAMMAR_FOREACH(part, sign.node) {
        if (xml_is(part, "sign_nonmanual")) {
            write_nonmanual(sign.lowering, part, time, speed);
        }
    }
}
