#include "bml/sigml/sentence.h"

#include "bml/sigml/grammar.h"
#include "bml/sigml/manual/player.h"
#include "bml/sigml/nonmanual/tiers.h"
#include "bml/sigml/score/gestures.h"

#include <math.h>

static const double rise_seconds = 0.55, transition_seconds = 0.35;
static const double hold_seconds = 0.08, last_hold_seconds = 0.3;
static const double face_lead_seconds = 0.2; /* before the hands arrive */
static const double longest_sign_seconds = 120;

static double needed_by_tiers(Lowering *lowering, const XmlNode *sign) {
    double seconds = 0;
    GRAMMAR_FOREACH(half, sign) {
        seconds = fmax(seconds, xml_is(half, "sign_nonmanual") ? tiers_seconds(lowering, half) : 0);
    }
    return seconds;
}

static double play_hands(Lowering *lowering, Score *score, const XmlNode *sign, Stretch approach) {
    double end = approach.start;
    GRAMMAR_FOREACH(half, sign) {
        if (xml_is(half, "sign_manual")) {
            Stretch next = {end, end + transition_seconds};
            end = play_manual(lowering, score, half, end > approach.start ? next : approach);
        }
    }
    return fmax(end, approach.end);
}

/* A hand that is needed again waits in front of the belly, out of the other's way. */
static void wait_between_uses(Sentence *sentence, Score *score, const XmlNode *sign, Side hand) {
    double *idle_since = &sentence->idle_since[hand];
    for (size_t count = score->steps.count;;) {
        Stretch use = {INFINITY, 0};
        for (size_t i = 0; i < count; i++) {
            const Step *step = &score->steps.items[i];
            if (step->hand == hand && step->relax > *idle_since && step->time.start < use.start) {
                use = (Stretch){step->time.start, step->relax};
            }
        }
        if (use.end == 0) {
            return;
        }
        if (*idle_since > 0 && use.start > *idle_since) {
            Locus waiting = {{SITE_STOMACH, SITE_BELOW_STOMACH}, .gap = GAP_CLOSE};
            waiting.flanks[0] = waiting.flanks[1] = hand == SIDE_LEFT ? FLANK_L : FLANK_R;
            Stretch time = {*idle_since, fmin(*idle_since + rise_seconds, use.start)};
            score_add(score, (Step){STEP_PLACE, hand, time, use.start, sign, .locus = waiting});
        }
        *idle_since = use.end;
    }
}

static bool is_within_limits(Lowering *lowering, const XmlNode *sign, const Score *score,
                             double seconds) {
    if (score->is_overfull) {
        lowering_warn(lowering, sign, "this sign is past the limit of %d moves", MAX_SIGN_STEPS);
    } else if (!(seconds <= longest_sign_seconds)) {
        lowering_warn(lowering, sign, "this sign is past the limit of %g seconds",
                      longest_sign_seconds);
    }
    return !score->is_overfull && seconds <= longest_sign_seconds;
}

static void write_sign(Sentence *sentence, Lowering *lowering, Score *score, const XmlNode *sign,
                       Stretch of_face, double speed) {
    const char *gloss = xml_attribute(sign, "gloss");
    if (gloss) {
        lowering_add_gloss(lowering, sign, gloss);
    }
    FOR_EACH_HAND(hand) {
        score_release(score, hand, of_face.end);
        wait_between_uses(sentence, score, sign, hand);
    }
    gestures_write(lowering, score);
    GRAMMAR_FOREACH(half, sign) {
        if (xml_is(half, "sign_nonmanual")) {
            tiers_write(lowering, half, of_face, speed);
        }
    }
    sentence->end = of_face.end;
}

bool sentence_add(Sentence *sentence, Lowering *lowering, const XmlNode *sign, bool is_last) {
    Element element = {lowering, sign};
    grammar_check(lowering, sign);
    double start = sentence->end;
    Stretch approach = {start, start + (start > 0 ? transition_seconds : rise_seconds)};
    Score score = {0};
    double face_seconds = needed_by_tiers(lowering, sign);
    double face_delay = approach.end - face_lead_seconds - start;
    double end = play_hands(lowering, &score, sign, approach);
    end =
        fmax(end + (is_last ? last_hold_seconds : hold_seconds), start + face_delay + face_seconds);

    double speed = sentence->speed * attribute_factor(element, "speed") /
                   attribute_factor(element, "timescale");
    if (attribute_text(element, "duration")) {
        speed *= (end - start) / attribute_factor(element, "duration");
    }
    end = score_hasten(&score, 0, (Stretch){start, end}, speed);
    bool is_empty = score.steps.count == 0 && face_seconds == 0;
    if (is_empty) {
        lowering_warn(lowering, sign, "this sign has nothing that can be played");
    }
    bool plays = !is_empty && is_within_limits(lowering, sign, &score, end - start);
    sentence->is_past_limit |= !is_empty && !plays;
    if (plays) {
        sentence->ready = start > 0 ? sentence->ready : approach.end / speed;
        write_sign(sentence, lowering, &score, sign, (Stretch){start + face_delay / speed, end},
                   speed);
    }
    free(score.steps.items);
    return plays;
}
