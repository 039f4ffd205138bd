/* <rpt_motion>: the steps of a motion, copied forwards, backwards, or for the other hand. */
#include "bml/sigml/manual/player.h"

#include <math.h>
#include <string.h>

static const double return_share = 0.8, longest_return_seconds = 0.3;
static const double shift_metres[SIZE_COUNT] = {0.08, 0.045, 0.13};
static const double growths[SIZE_COUNT] = {1.35, 1.2, 1.6};

/* Each letter is one more pass: back to the start and Again, on from Here, in Reverse, or back and
 * with the hands Swapped. */
static const struct Pattern {
    const char *name, *passes;
    bool wanders;
} patterns[] = {
    {"fromstart", "A", false},         {"fromstart_several", "AA", false},
    {"manyrandom", "AAA", true},       {"continue", "H", false},
    {"continue_several", "HH", false}, {"reverse", "R", false},
    {"tofroto", "RH", false},          {"swap", "S", false},
};

/* Metres by which "manyrandom" moves each new start. */
static const Bearing wanderings[] = {{-0.03, 0.015, 0}, {0.05, -0.01, 0}, {-0.02, -0.025, 0}};

/* The steps that are repeated. */
typedef struct {
    Score *score;
    const XmlNode *source;
    size_t first, last; /* `last` is just past them */
    Stretch time;
} Body;

static double seconds_of(Stretch time) {
    return time.end - time.start;
}

static bool has_step(const Body *body, Side hand, StepKind lowest, StepKind highest) {
    for (size_t i = body->first; i < body->last; i++) {
        const Step *step = &body->score->steps.items[i];
        bool is_shared = step->kind == STEP_MEETING && step->rendezvous.is_mutual;
        if ((step->hand == hand || hand == SIDE_BOTH || is_shared) && step->kind >= lowest &&
            step->kind <= highest) {
            return true;
        }
    }
    return false;
}

/* ---- Going back ---- */

static void retake(Score *score, int index, Stretch time) {
    Step step = score->steps.items[index];
    step.time = time;
    score_add(score, step);
}

static void restore_fingers_and_facing(Score *score, const Holding *then, const Holding *now,
                                       Stretch time) {
    for (StepKind kind = STEP_SHAPE; kind <= STEP_ROLL; kind++) {
        if (then->steps[kind] != NONE && then->steps[kind] != now->steps[kind]) {
            retake(score, then->steps[kind], time);
        }
    }
}

static Bearing total_offset(const Holding *holding) {
    return bearing_add(holding->offsets[0], holding->offsets[1], 1);
}

/* A new place ends the hand's strokes and its meeting, so those are laid out again. */
static void restore_place(const Body *body, Side hand, const Holding *then, Bearing shift,
                          Stretch time) {
    Score *score = body->score;
    if (then->steps[STEP_PLACE] == NONE) {
        score_add(score, (Step){STEP_PLACE, hand, time, .source = body->source,
                                .locus = locus_neutral(hand)});
    } else {
        retake(score, then->steps[STEP_PLACE], time);
    }
    score_add_offset(score, hand, then->offsets[0], time, body->source);
    int meeting = then->steps[STEP_MEETING];
    time.start += meeting == NONE ? 0 : fmin(MEETING_LAG_SECONDS, seconds_of(time) / 2);
    if (meeting != NONE && score->steps.items[meeting].hand == hand) {
        retake(score, meeting, time);
    }
    score_add_offset(score, hand, bearing_add(then->offsets[1], shift, 1), time, body->source);
}

/* Takes the hands to where the body began, and `shifts` further. With no shifts, they stay. */
static void go_back(const Body *body, const Bearing *shifts, Stretch time) {
    Score *score = body->score;
    size_t count = score->steps.count;
    FOR_EACH_HAND(hand) {
        Holding then = score_holding(score, hand, body->first);
        Holding now = score_holding(score, hand, count);
        if (!has_step(body, hand, STEP_SHAPE, STEP_WIGGLE)) {
            continue;
        }
        restore_fingers_and_facing(score, &then, &now, time);
        if (shifts && has_step(body, hand, STEP_PLACE, STEP_MEETING)) {
            restore_place(body, hand, &then, shifts[hand], time);
        } else if (shifts) {
            Bearing home = bearing_add(total_offset(&then), shifts[hand], 1);
            score_add_offset(score, hand, bearing_add(home, total_offset(&now), -1), time,
                             body->source);
        }
    }
}

/* ---- Passes. Each returns when it ends. ---- */

static Step resized(Step step, double scale) {
    if (step.kind == STEP_STROKE) {
        step.trace.metres *= scale;
        step.trace.bulge = bearing_scaled(step.trace.bulge, scale);
    } else if (step.kind == STEP_WIGGLE) {
        step.waggle.intensity *= scale;
    }
    return step;
}

static double go_forwards(const Body *body, double start, double scale, bool swaps) {
    for (size_t i = body->first; i < body->last; i++) {
        Step step = resized(body->score->steps.items[i], scale);
        if (step.time.start >= body->time.start) {
            step.time.start += start - body->time.start;
            step.time.end += start - body->time.start;
            score_add(body->score,
                      swaps ? step_mirrored(step, (Symmetry){.left_right = true}) : step);
        }
    }
    return start + seconds_of(body->time);
}

/* A change of posture is undone by the posture before it. Places are not retraced: the hand goes
 * back to its first by the same curves. */
static double go_backwards(const Body *body, double start, double scale) {
    Score *score = body->score;
    Stretch whole = {start, start + seconds_of(body->time)};
    for (size_t i = body->last; i-- > body->first;) {
        Step step = resized(score->steps.items[i], scale);
        if (step.time.start < body->time.start) {
            continue;
        }
        step.time = (Stretch){start + (body->time.end - step.time.end),
                              start + (body->time.end - step.time.start)};
        int before =
            step.kind <= STEP_ROLL ? score_holding(score, step.hand, i).steps[step.kind] : NONE;
        if (before != NONE) {
            retake(score, before, step.time);
        } else if (step.kind == STEP_STROKE) {
            step.trace = trace_reversed(step.trace);
            step.trace.metres *= has_step(body, step.hand, STEP_PLACE, STEP_MEETING) &&
                                         bearing_is_given(trace_offset(&step.trace))
                                     ? 0
                                     : 1;
            score_add(score, step);
        } else if (step.kind == STEP_WIGGLE) {
            step.waggle.is_reflected = !step.waggle.is_reflected;
            score_add(score, step);
        }
    }
    FOR_EACH_HAND(hand) {
        if (has_step(body, hand, STEP_PLACE, STEP_MEETING)) {
            Holding then = score_holding(score, hand, body->first);
            restore_place(body, hand, &then, (Bearing){0}, whole);
        }
    }
    return whole.end;
}

/* ---- The element ---- */

typedef struct {
    const struct Pattern *pattern;
    Bearing shift;               /* of the right hand's start, from one pass to the next */
    double growth, shift_growth; /* factors, likewise */
    bool takes_turns;
} Scheme;

static double read_growth(Element element, const char *name, const char *size_name) {
    static const Word trends[] = {{"increasing", 1}, {"decreasing", -1}};
    return pow(growths[attribute_size(element, size_name)],
               attribute_word(element, name, ROWS(trends), 0));
}

static bool is_cycle(const Step *step) {
    return step->kind == STEP_WIGGLE ||
           (step->kind == STEP_STROKE && step->trace.sweep_degrees != 0 &&
            fmod(step->trace.sweep_degrees, 360) == 0);
}

/* Whether it is only whole circles and oscillations, which last from its start to its end. */
static bool is_cyclic(const Body *body) {
    for (size_t i = body->first; i < body->last; i++) {
        const Step *step = &body->score->steps.items[i];
        bool spans_it = step->time.end == body->time.end &&
                        (step->time.start == body->time.start || step->kind == STEP_WIGGLE);
        if (step->time.start >= body->time.start && !(is_cycle(step) && spans_it)) {
            return false;
        }
    }
    return true;
}

/* What goes round keeps going, with no pause between its turns. */
static double prolong(const Body *body, size_t passes) {
    double end = body->time.start + seconds_of(body->time) * (double)passes;
    FOR_STEPS_FROM(step, body->score, body->first) {
        if (is_cycle(step)) {
            step->time.end = end;
        }
        if (is_cycle(step) && step->kind == STEP_STROKE) {
            step->trace.sweep_degrees *= (double)passes;
        }
    }
    return end;
}

static double repeat(const Player *player, const Body *body, Scheme scheme) {
    double seconds = seconds_of(body->time);
    double return_seconds =
        scheme.takes_turns ? seconds : fmin(seconds * return_share, longest_return_seconds);
    double time = body->time.end;
    double scale = 1;
    Bearing shift = {0};
    for (size_t i = 0; scheme.pattern->passes[i] && !body->score->is_overfull; i++) {
        char pass = scheme.pattern->passes[i];
        scale *= scheme.growth;
        shift = bearing_add(shift, scheme.shift, pow(scheme.shift_growth, (double)i));
        shift = scheme.pattern->wanders ? bearing_add(shift, wanderings[i], 1) : shift;
        if (pass == 'R') {
            time = go_backwards(body, time, scale);
            continue;
        }
        Bearing shifts[] = {[SIDE_RIGHT] = shift, [SIDE_LEFT] = shift};
        if (player->hands == SIDE_BOTH) {
            shifts[SIDE_LEFT] = bearing_mirrored(shift, player->symmetry);
        }
        size_t count = body->score->steps.count;
        if (i == 0 || scheme.pattern->passes[i - 1] != 'R') {
            go_back(body, pass == 'H' ? NULL : shifts, (Stretch){time, time + return_seconds});
        }
        time += body->score->steps.count > count ? return_seconds : 0;
        time = go_forwards(body, time, scale, pass == 'S');
    }
    return time;
}

static double delay_left(Score *score, size_t first, double seconds) {
    bool moved = false;
    FOR_STEPS_FROM(step, score, first) {
        if (step->hand == SIDE_LEFT) {
            step->time = (Stretch){step->time.start + seconds, step->time.end + seconds};
            moved = true;
        }
    }
    return moved ? seconds : 0;
}

static double apply(const Player *player, const Body *body, Scheme scheme) {
    const char *passes = scheme.pattern->passes;
    bool is_plain = !passes[strspn(passes, "AH")] && !scheme.pattern->wanders &&
                    scheme.growth == 1 && !bearing_is_given(scheme.shift);
    return is_plain && is_cyclic(body) ? prolong(body, strlen(passes) + 1)
                                       : repeat(player, body, scheme);
}

/* Hands that alternate in circles are on opposite sides of them. In anything else, the left starts
 * when the right has made one pass, and so goes out as that comes back. */
double play_repetition(const Player *player, const XmlNode *node, double start) {
    Element element = element_of(player, node);
    Score *score = player->score;
    bool alternates = attribute_flag(element, "alternating") ||
                      attribute_flag(element, "second_alternating") || player->opposes_cycles;
    Player inner = *player;
    inner.opposes_lines = false;
    inner.opposes_cycles = alternates;
    Body body = {score, node, .first = score->steps.count};
    body.time = (Stretch){start, play_sequence(&inner, node, start)};
    body.last = score->steps.count;

    Scheme scheme = {
        attribute_row(element, "repetition", ROWS(patterns)),
        bearing_scaled(bearing_unit(attribute_bearing(element, "repetition_baseshift")),
                       shift_metres[attribute_size(element, "baseshift_size")]),
        read_growth(element, "repetition_incrdecr", "repetition_incrdecr_size"),
        read_growth(element, "baseshift_incrdecr", "baseshift_incrdecr_size"),
        alternates && !is_cyclic(&body) && !has_step(&body, SIDE_BOTH, STEP_MEETING, STEP_MEETING),
    };
    const struct Pattern *second = attribute_row(element, "second_repetition", ROWS(patterns));
    double pass_seconds = seconds_of(body.time);
    scheme.pattern = scheme.pattern ? scheme.pattern : &patterns[0];

    /* Two repetitions from the start mean "many times", and not three times three. */
    if (second && *second->passes == 'A' && *scheme.pattern->passes == 'A' &&
        !scheme.pattern->wanders && !bearing_is_given(scheme.shift)) {
        static const struct Pattern many = {"many", "AAA", false};
        scheme.pattern = &many;
        second = NULL;
    }
    double end = apply(player, &body, scheme);
    if (second) {
        body = (Body){score, node, body.first, score->steps.count, {start, end}};
        end = apply(player, &body, (Scheme){second, .growth = 1, .shift_growth = 1});
    }
    return end + (scheme.takes_turns ? delay_left(score, body.first, pass_seconds) : 0);
}
