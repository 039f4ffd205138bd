#include "bml/sigml/nonmanual/tiers.h"

#include "base/text.h"
#include "bml/model/behaviour.h"
#include "bml/sigml/common/grammar.h"
#include "bml/sigml/nonmanual/codes.h"

#include <assert.h>

static const double onset_seconds = 0.25, release_seconds = 0.3, blink_seconds = 0.15;
static const double head_stroke_seconds = 0.35;
static const double phoneme_seconds = 0.1, mouthing_intensity = 0.7;
static const double most_mouthing_stretch = 1.5; /* the factor by which it slows to fill a sign */
static const double big_amount = 1.3;
static const double shift_seconds = 0.15; /* by which a tier may start or end early or late */
enum { PULSE_COUNT = 3 };                 /* of RHYTHM_REPEATED */

static const double least_seconds[] = {
    [RHYTHM_HELD] = 0.3,     [RHYTHM_ONCE] = 0.5,    [RHYTHM_REPEATED] = 0.75,
    [RHYTHM_IN_TURN] = 0.75, [RHYTHM_AT_END] = 0.15,
};

/* What the items of a tier share. */
typedef struct {
    Lowering *lowering;
    double speed;
    bool head_follows_eyes, fits_mouthing;
} TierScope;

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
    NameTable codes = codes_of(item.node->name);
    bool is_directed = xml_is(item.node, "eye_gaze") && !attribute_text(item, "movement");
    const char *name = is_directed ? "direction" : "movement";
    if (codes.count == 0 || !attribute_require(item, name)) {
        return NULL;
    }
    const Code *of_head = name_table_find(codes_of("head_movement"), attribute_text(item, name));
    if (of_head && xml_is(item.node, "shoulder_movement") &&
        xml_is(item.node->parent, "head_tier")) {
        return of_head;
    }
    return attribute_row(item, name, codes);
}

static const char *picture_of(Element item) {
    const char *picture = attribute_text(item, "picture");
    return picture && xml_is(item.node, "mouth_picture") ? picture : "";
}

static bool swings_head(Action action) {
    return action.kind == ACTION_HEAD && (action.value == HEAD_NOD || action.value == HEAD_SHAKE);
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
        seconds = fmax(seconds, mouthing_seconds(code->sounds ? code->sounds : ""));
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

typedef struct {
    double start, peak, relax, end;
} SyncTimes;

static void write_action(const TierScope *tier, const XmlNode *source, Action action,
                         SyncTimes times) {
    static const struct ActionForm {
        const char *type, *key;
        const Vocabulary *words;
        const char *amount_key;
        double most_amount;
    } forms[ACTION_KIND_COUNT] = {
        [ACTION_FACE] = {"faceLexeme", "lexeme", &lexemes, "amount", 4},
        [ACTION_HEAD] = {"head", "lexeme", &head_lexemes, "amount", 4},
        [ACTION_GAZE] = {"gaze", "target", &gaze_targets, NULL, 0},
        [ACTION_BODY] = {"gesture", "bodyMovement", &body_movements, "amount", 4},
        [ACTION_RAISE] = {"gesture", "hand", &sides, "shoulderRaise", 1},
        [ACTION_HUNCH] = {"gesture", "hand", &sides, "shoulderHunch", 1},
    };
    assert(action.kind != ACTION_NONE && action.value != 0);
    const struct ActionForm *form = &forms[action.kind];
    cJSON *behaviour = lowering_add(tier->lowering, source, form->type);
    set_word(behaviour, form->key, form->words, action.value);
    if (action.kind == ACTION_GAZE) {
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
    add_rounded(behaviour,
                action.kind == ACTION_HEAD || action.kind == ACTION_GAZE ? "ready" : "attackPeak",
                times.peak);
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
    while (count < COUNT_OF(code->actions) && code->actions[count].kind) {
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
        write_mouthing(item, code->sounds ? code->sounds : "", time);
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
