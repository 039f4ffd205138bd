#include "bml/sigml/sigml.h"

#include "bml/sigml/gestures.h"
#include "bml/sigml/manual.h"
#include "bml/sigml/nonmanual.h"

static const double rise_seconds = 0.55; /* from rest to the first sign's posture */
static const double hold_seconds = 0.08, last_hold_seconds = 0.3;
static const double face_lead_seconds = 0.2; /* the tiers start this long before the hands arrive */
static const double longest_sign_seconds = 120;

/* An idle hand that is needed again waits in front of the belly, out of the other's way. */
static void add_waits(Sentence *sentence, StepList *steps, const XmlNode *sign, Side hand) {
    double *idle_since = &sentence->idle_since[hand];
    for (size_t count = steps->count;;) {
        Interval next_use = {INFINITY, 0};
        for (size_t i = 0; i < count; i++) {
            const Step *step = &steps->items[i];
            if (step->hand == hand && step->relax > *idle_since &&
                step->time.start < next_use.start) {
                next_use = (Interval){step->time.start, step->relax};
            }
        }
        if (next_use.end == 0) {
            return;
        }
        if (*idle_since > 0 && next_use.start > *idle_since) {
            StepLocation belly = {{SITE_STOMACH, SITE_BELOW_STOMACH},
                                  {site_side_of_hand(hand), site_side_of_hand(hand)},
                                  .proximity = PROXIMITY_CLOSE};
            Interval time = {*idle_since, fmin(*idle_since + rise_seconds, next_use.start)};
            steps_add(steps,
                      (Step){STEP_LOCATION, hand, time, next_use.start, sign, .location = belly});
        }
        *idle_since = next_use.end;
    }
}

static bool is_within_limits(Element sign, const StepList *steps, double seconds) {
    if (steps->is_overfull) {
        lowering_warn(sign.lowering, sign.node, "this sign is past the limit of %d moves",
                      MAX_SIGN_STEPS);
    } else if (!(seconds <= longest_sign_seconds)) {
        lowering_warn(sign.lowering, sign.node, "this sign is past the limit of %g seconds",
                      longest_sign_seconds);
    }
    return !steps->is_overfull && seconds <= longest_sign_seconds;
}

/* The sign ends with its tiers, which take `face_time`. */
static void write_sign(Sentence *sentence, Element sign, StepList *steps, Interval face_time,
                       double speed) {
    assert(isfinite(face_time.end) && face_time.end >= sentence->end);
    const char *gloss = xml_attribute(sign.node, "gloss");
    if (gloss) {
        lowering_add_gloss(sign.lowering, sign.node, gloss);
    }
    FOR_EACH_HAND(hand) {
        steps_release(steps, hand, face_time.end);
        add_waits(sentence, steps, sign.node, hand);
    }
    gestures_write(sign.lowering, steps);
    tiers_write(sign, face_time, speed);
    sentence->end = face_time.end;
}

static bool add_gestural_sign(Sentence *sentence, Element sign, bool is_last) {
    grammar_check(sign.lowering, sign.node);
    double start = sentence->end;
    Interval approach = {start, start + (start > 0 ? TRANSITION_SECONDS : rise_seconds)};
    StepList steps = {0};
    double face_seconds = tiers_seconds(sign);
    double face_delay = approach.end - face_lead_seconds - start;
    double end = fmax(manual_read(sign.lowering, &steps, sign.node, approach), approach.end);
    end =
        fmax(end + (is_last ? last_hold_seconds : hold_seconds), start + face_delay + face_seconds);

    double speed =
        sentence->speed * attribute_factor(sign, "speed") / attribute_factor(sign, "timescale");
    if (attribute_text(sign, "duration")) {
        speed *= (end - start) / attribute_factor(sign, "duration");
    }
    end = steps_speed_up(&steps, 0, (Interval){start, end}, speed);
    bool is_empty = steps.count == 0 && face_seconds == 0;
    if (is_empty) {
        lowering_warn(sign.lowering, sign.node, "this sign has nothing that can be played");
    }
    bool plays = !is_empty && is_within_limits(sign, &steps, end - start);
    sentence->is_past_limit |= !is_empty && !plays;
    if (plays) {
        sentence->ready = start > 0 ? sentence->ready : approach.end / speed;
        write_sign(sentence, sign, &steps, (Interval){start + face_delay / speed, end}, speed);
    }
    free(steps.items);
    return plays;
}

bool sentence_add(Sentence *sentence, Lowering *lowering, const XmlNode *sign, bool is_last) {
    assert(sentence->speed > 0);
    if (xml_is(sign, "hamgestural_sign")) {
        return add_gestural_sign(sentence, (Element){lowering, sign}, is_last);
    }
    if (xml_is(sign, "hns_sign")) {
        const char *gloss = xml_attribute(sign, "gloss");
        lowering_warn(lowering, sign,
                      "the sign \"%s\" is in HamNoSys tokens (<hns_sign>), and is not played; "
                      "convert it to Gestural SiGML (<hamgestural_sign>)",
                      excerpt(gloss ? gloss : "").text);
    } else {
        lowering_warn(lowering, sign, "<%s> is not played; a sign is a <hamgestural_sign>",
                      excerpt(sign->name).text);
    }
    return false;
}

/* ---- Documents ---- */

bool sigml_is_root(const XmlNode *root) {
    return xml_is(root, "sigml") || xml_is(root, "hamgestural_sign") || xml_is(root, "hns_sign");
}

bool sigml_is_mentioned(BmlBytes text) {
    return memmem(text.data, text.length, "<sigml", strlen("<sigml")) ||
           memmem(text.data, text.length, "_sign", strlen("_sign"));
}

const XmlNode *sigml_first_sign(const XmlNode *root) {
    return strcmp(root->name, "sigml") == 0 ? xml_element_from(root->child) : root;
}

const XmlNode *sigml_next_sign(const XmlNode *sign) {
    return xml_element_from(sign->next);
}

bool sigml_lower(Lowering *lowering, const XmlNode *root) {
    Sentence sentence = {.speed = 1};
    cJSON_AddStringToObject(lowering->message, "composition", "APPEND");
    for (const XmlNode *sign = sigml_first_sign(root);
         sign && !lowering_is_full(lowering) && !sentence.is_past_limit;
         sign = sigml_next_sign(sign)) {
        sentence_add(&sentence, lowering, sign, !sigml_next_sign(sign));
    }
    if (!sigml_first_sign(root)) {
        lowering_warn(lowering, root, "<sigml> holds no sign");
    }
    return sentence.end > 0 && !sentence.is_past_limit;
}
