#include "bml/sigml/nonmanual/tiers.h"

#include "base/vocabulary.h"
#include "bml/model/behaviour.h"
#include "bml/sigml/grammar.h"
#include "bml/sigml/nonmanual/codes.h"
#include "bml/sigml/nonmanual/mouthing.h"

#include <math.h>
#include <string.h>

static const double onset_seconds = 0.25, release_seconds = 0.3, blink_seconds = 0.15;
static const double head_stroke_seconds = 0.35;
static const double most_drawl = 1.5; /* of mouthing, to fill a longer sign */
static const double big_amount = 1.3, shift_seconds = 0.15;
enum { PULSE_COUNT = 3 };

static const double least_seconds[] = {
    [RHYTHM_HELD] = 0.3,     [RHYTHM_ONCE] = 0.5,    [RHYTHM_REPEATED] = 0.75,
    [RHYTHM_IN_TURN] = 0.75, [RHYTHM_AT_END] = 0.15,
};

/* What the items of a tier share. */
typedef struct {
    Lowering *lowering;
    double speed;
    bool head_follows_eyes, fits_mouthing;
} Lane;

/* ---- Reading an item ---- */

static bool is_group(const XmlNode *item) {
    return strstr(item->name, "_par") != NULL;
}

/* NULL if it has none that is known. Some dictionaries have the head's codes on the shoulders'
 * element, in the head's tier. */
static const Code *code_of(Element item) {
    Rows codes = codes_of(item.node->name);
    bool is_directed = xml_is(item.node, "eye_gaze") && !attribute_text(item, "movement");
    const char *name = is_directed ? "direction" : "movement";
    if (codes.count == 0 || !attribute_require(item, name)) {
        return NULL;
    }
    const Code *of_head = rows_find(codes_of("head_movement"), attribute_text(item, name));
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

static bool swings_head(Act act) {
    return act.kind == ACT_HEAD && (act.value == HEAD_NOD || act.value == HEAD_SHAKE);
}

static double item_seconds(Lowering *lowering, const XmlNode *node) {
    Element item = {lowering, node};
    double seconds = mouthing_seconds(picture_of(item));
    GRAMMAR_FOREACH(child, node) {
        seconds = fmax(seconds, item_seconds(lowering, child));
    }
    const Code *code = code_of(item);
    if (code) {
        seconds =
            swings_head(code->acts[0]) ? 2 * head_stroke_seconds : least_seconds[code->rhythm];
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

double tiers_seconds(Lowering *lowering, const XmlNode *nonmanual) {
    double seconds = 0;
    GRAMMAR_FOREACH(tier, nonmanual) {
        seconds = fmax(seconds, tier_seconds(lowering, tier));
    }
    return seconds;
}

/* ---- Writing an act ---- */

typedef struct {
    double start, peak, relax, end;
} Swell;

static void write_act(const Lane *tier, const XmlNode *source, Act act, Swell swell) {
    static const struct {
        const char *type, *key;
        const Vocabulary *words;
        const char *amount_key;
        double most;
    } forms[ACT_KIND_COUNT] = {
        [ACT_FACE] = {"faceLexeme", "lexeme", &lexemes, "amount", 4},
        [ACT_HEAD] = {"head", "lexeme", &head_lexemes, "amount", 4},
        [ACT_GAZE] = {"gaze", "target", &gaze_targets, NULL, 0},
        [ACT_BODY] = {"gesture", "bodyMovement", &body_movements, "amount", 4},
        [ACT_RAISE] = {"gesture", "hand", &sides, "shoulderRaise", 1},
        [ACT_HUNCH] = {"gesture", "hand", &sides, "shoulderHunch", 1},
    };
    cJSON *behaviour = lowering_add(tier->lowering, source, forms[act.kind].type);
    cJSON_AddStringToObject(behaviour, forms[act.kind].key,
                            vocabulary_name(forms[act.kind].words, act.value));
    if (act.kind == ACT_GAZE) {
        cJSON_AddStringToObject(behaviour, "influence", tier->head_follows_eyes ? "HEAD" : "EYES");
    } else {
        add_rounded(behaviour, forms[act.kind].amount_key, fmin(act.amount, forms[act.kind].most));
    }
    if (swings_head(act)) {
        double strokes = (swell.relax - swell.peak) * tier->speed / head_stroke_seconds;
        double room = (swell.relax - swell.peak) / time_to_seconds(QUICKEST_HEAD_STROKE);
        add_rounded(behaviour, "repetition", fmax(fmin(ceil(strokes), floor(room) - 1), 0));
    }
    add_rounded(behaviour, "start", swell.start);
    add_rounded(behaviour, act.kind == ACT_HEAD || act.kind == ACT_GAZE ? "ready" : "attackPeak",
                swell.peak);
    add_rounded(behaviour, "relax", swell.relax);
    add_rounded(behaviour, "end", swell.end);
}

static Stretch slice_of(Stretch time, size_t index, size_t count) {
    double seconds = (time.end - time.start) / (double)count;
    return (Stretch){time.start + seconds * (double)index,
                     time.start + seconds * (double)(index + 1)};
}

static Swell held_over(Stretch time, double speed) {
    double onset = fmin(onset_seconds / speed, (time.end - time.start) * 0.8);
    return (Swell){time.start, time.start + onset, time.end, time.end + release_seconds};
}

static Swell pulse_over(Stretch time) {
    double seconds = time.end - time.start;
    return (Swell){time.start, time.start + 0.45 * seconds, time.start + 0.55 * seconds, time.end};
}

static void write_code(const Lane *tier, Element item, const Code *code, Stretch time) {
    double speed = tier->speed * attribute_factor(item, "speed");
    double amount =
        attribute_factor(item, "amount") * (attribute_flag(item, "big") ? big_amount : 1);
    size_t count = 0;
    while (count < COUNT_OF(code->acts) && code->acts[count].kind) {
        count++;
    }
    for (size_t pulse = 0; pulse < (code->rhythm == RHYTHM_REPEATED ? PULSE_COUNT : 1); pulse++) {
        for (size_t i = 0; i < count; i++) {
            double shut = fmax(time.end - blink_seconds, time.start);
            const Swell swells[] = {
                [RHYTHM_HELD] = held_over(time, speed),
                [RHYTHM_ONCE] = pulse_over(time),
                [RHYTHM_REPEATED] = pulse_over(slice_of(time, pulse, PULSE_COUNT)),
                [RHYTHM_IN_TURN] = held_over(slice_of(time, i, count), speed),
                [RHYTHM_AT_END] = {shut, time.end, time.end, time.end + blink_seconds},
            };
            Act act = code->acts[i];
            act.amount *= amount;
            write_act(tier, item.node, act, swells[code->rhythm]);
        }
    }
}

/* ---- Writing a tier ---- */

static void write_item(const Lane *tier, const XmlNode *node, Stretch time) {
    if (lowering_is_full(tier->lowering)) {
        return;
    }
    Element item = {tier->lowering, node};
    const Code *code = code_of(item);
    if (is_group(node)) {
        GRAMMAR_FOREACH(child, node) {
            write_item(tier, child, time);
        }
    } else if (code) {
        write_code(tier, item, code, time);
        mouthing_write(item, code->sounds ? code->sounds : "", time);
    } else {
        double drawled = item_seconds(tier->lowering, node) / tier->speed * most_drawl;
        time.end = tier->fits_mouthing ? time.end : fmin(time.end, time.start + drawled);
        mouthing_write(item, picture_of(item), time);
    }
}

static Stretch time_of_tier(Element element, Stretch time, double speed) {
    static const Word starts[] = {{"slight_delay", 1}, {"start_slightly_ahead", -1}};
    static const Word ends[] = {{"lasts_longer", 1}, {"ends_before", -1}};
    double shift = fmin(shift_seconds / speed, (time.end - time.start) / 4);
    time.start += shift * attribute_word(element, "presynchronization", ROWS(starts), 0);
    time.end += shift * attribute_word(element, "postsynchronization", ROWS(ends), 0);
    return (Stretch){fmax(time.start, 0), time.end};
}

static bool links_head_to_eyes(const XmlNode *node) {
    const char *movement = xml_is(node, "head_movement") ? xml_attribute(node, "movement") : NULL;
    bool links = movement && token_is(token_of(movement), "LI");
    GRAMMAR_FOREACH(child, node) {
        links |= links_head_to_eyes(child);
    }
    return links;
}

void tiers_write(Lowering *lowering, const XmlNode *nonmanual, Stretch time, double speed) {
    Lane tier = {lowering, speed, .head_follows_eyes = links_head_to_eyes(nonmanual)};
    GRAMMAR_FOREACH(node, nonmanual) {
        Element element = {lowering, node};
        tier.fits_mouthing = attribute_flag(element, "fitpicturetomanual");
        Stretch own = time_of_tier(element, time, speed);
        double needed = tier_seconds(lowering, node);
        double scale = needed > 0 ? (own.end - own.start) / needed : 0;
        GRAMMAR_FOREACH(item, node) {
            own.end = own.start + item_seconds(lowering, item) * scale;
            write_item(&tier, item, own);
            own.start = own.end;
        }
    }
}
