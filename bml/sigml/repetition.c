/* <rpt_motion>: copies the steps of a motion forwards, backwards, or for the other hand. */
#include "bml/sigml/manual.h"

static const double return_fraction = 0.8; /* of a pass's time */
static const double longest_return_seconds = 0.3;

/* By Size: normal, small, big. */
static const double shift_metres[SIZE_COUNT] = {0.08, 0.045, 0.13};
static const double growth_factors[SIZE_COUNT] = {1.35, 1.2, 1.6};

typedef enum {
    PASS_NONE,
    PASS_AGAIN,    /* back to the start, and again */
    PASS_CONTINUE, /* again, from where the last pass ended */
    PASS_REVERSE,
    PASS_SWAP, /* back to the start, and again with the hands' roles exchanged */
} Pass;

static const struct Pattern {
    const char *name;
    Pass passes[4]; /* after the first; they end with PASS_NONE */
    bool is_scattered;
} patterns[] = {
    {"fromstart", {PASS_AGAIN}, false},
    {"fromstart_several", {PASS_AGAIN, PASS_AGAIN}, false},
    {"manyrandom", {PASS_AGAIN, PASS_AGAIN, PASS_AGAIN}, true},
    {"continue", {PASS_CONTINUE}, false},
    {"continue_several", {PASS_CONTINUE, PASS_CONTINUE}, false},
    {"reverse", {PASS_REVERSE}, false},
    {"tofroto", {PASS_REVERSE, PASS_CONTINUE}, false},
    {"swap", {PASS_SWAP}, false},
};

/* Metres by which a scattered pattern moves each new start. */
static const Vec3d scatter[] = {{-0.03, 0.015, 0}, {0.05, -0.01, 0}, {-0.02, -0.025, 0}};

/* The steps that are repeated. Any that start before `time` belong to the sign's approach. */
typedef struct {
    StepList *steps;
    const XmlNode *source;
    size_t first, end; /* indices; `end` is just past them */
    Interval time;
} Original;

/* Whether the hand, or with SIDE_BOTH either, has a step of a kind from `lowest` to `highest`. */
static bool has_step(const Original *original, Side hand, StepKind lowest, StepKind highest) {
    for (size_t i = original->first; i < original->end; i++) {
        const Step *step = &original->steps->items[i];
        bool is_shared = step->kind == STEP_CONSTELLATION && step->constellation.is_mutual;
        if ((step->hand == hand || hand == SIDE_BOTH || is_shared) && step->kind >= lowest &&
            step->kind <= highest) {
            return true;
        }
    }
    return false;
}

static bool relocates(const Original *original, Side hand) {
    return has_step(original, hand, STEP_LOCATION, STEP_CONSTELLATION);
}

/* ---- Returning to the start ---- */

static void copy_step(StepList *steps, int index, Interval time) {
    assert(index >= 0 && (size_t)index < steps->count);
    Step step = steps->items[index];
    step.time = time;
    steps_add(steps, step);
}

/* Takes the hand to where it was before the original, and `shift` metres further. A new location
 * ends the hand's strokes and its constellation, so those are added again. */
static void restore_location(const Original *original, Side hand, Vec3d shift, Interval time) {
    StepList *steps = original->steps;
    HeldPosture before = steps_held_posture(steps, hand, original->first);
    if (before.steps[STEP_LOCATION] == NONE) {
        steps_add(steps, step_to_neutral_space(hand, time, original->source));
    } else {
        copy_step(steps, before.steps[STEP_LOCATION], time);
    }
    steps_add_offset(steps, hand, before.offsets[0], time, original->source);
    int constellation = before.steps[STEP_CONSTELLATION];
    if (constellation != NONE) {
        time.start += fmin(CONSTELLATION_LAG_SECONDS, interval_seconds(time) / 2);
        if (steps->items[constellation].hand == hand) {
            copy_step(steps, constellation, time);
        }
    }
    steps_add_offset(steps, hand, vec3d_add(before.offsets[1], shift, 1), time, original->source);
}

static Vec3d total_offset(const HeldPosture *posture) {
    return vec3d_add(posture->offsets[0], posture->offsets[1], 1);
}

/* Restores the handshapes and orientations from before the original. Unless `shifts` is NULL, it
 * also takes each hand back to where it was, plus its shift in metres. */
static void return_to_start(const Original *original, const Vec3d *shifts, Interval time) {
    StepList *steps = original->steps;
    size_t count = steps->count;
    FOR_EACH_HAND(hand) {
        if (!has_step(original, hand, STEP_HANDSHAPE, STEP_OSCILLATION)) {
            continue;
        }
        HeldPosture before = steps_held_posture(steps, hand, original->first);
        HeldPosture now = steps_held_posture(steps, hand, count);
        for (StepKind kind = STEP_HANDSHAPE; kind <= STEP_PALMOR; kind++) {
            if (before.steps[kind] != NONE && before.steps[kind] != now.steps[kind]) {
                copy_step(steps, before.steps[kind], time);
            }
        }
        if (shifts && relocates(original, hand)) {
            restore_location(original, hand, shifts[hand], time);
        } else if (shifts) {
            Vec3d goal = vec3d_add(total_offset(&before), shifts[hand], 1);
            steps_add_offset(steps, hand, vec3d_add(goal, total_offset(&now), -1), time,
                             original->source);
        }
    }
}

/* ---- Passes. Each function returns when its pass ends. ---- */

static Step resized(Step step, double scale) {
    if (step.kind == STEP_STROKE) {
        step.stroke.metres *= scale;
        step.stroke.bulge = vec3d_scale(step.stroke.bulge, scale);
    } else if (step.kind == STEP_OSCILLATION) {
        step.oscillation.intensity *= scale;
    }
    return step;
}

static double add_forward_pass(const Original *original, double start, double scale, bool swaps) {
    for (size_t i = original->first; i < original->end; i++) {
        Step step = resized(original->steps->items[i], scale);
        if (step.time.start >= original->time.start) {
            step.time.start += start - original->time.start;
            step.time.end += start - original->time.start;
            steps_add(original->steps,
                      swaps ? step_mirrored(step, (Symmetry){.left_right = true}) : step);
        }
    }
    return start + interval_seconds(original->time);
}

/* A handshape or an orientation is undone by the one before it. Locations are not retraced: the
 * hand goes back to its first, and its strokes keep only their curves. */
static double add_reverse_pass(const Original *original, double start, double scale) {
    StepList *steps = original->steps;
    Interval whole = {start, start + interval_seconds(original->time)};
    for (size_t i = original->end; i-- > original->first;) {
        Step step = resized(steps->items[i], scale);
        if (step.time.start < original->time.start) {
            continue;
        }
        step.time = (Interval){start + (original->time.end - step.time.end),
                               start + (original->time.end - step.time.start)};
        int before = step.kind <= STEP_PALMOR
                         ? steps_held_posture(steps, step.hand, i).steps[step.kind]
                         : NONE;
        if (before != NONE) {
            copy_step(steps, before, step.time);
        } else if (step.kind == STEP_STROKE) {
            step.stroke = step_stroke_reversed(step.stroke);
            if (relocates(original, step.hand) &&
                vec3d_is_nonzero(step_stroke_offset(&step.stroke))) {
                step.stroke.metres = 0;
            }
            steps_add(steps, step);
        } else if (step.kind == STEP_OSCILLATION) {
            step.oscillation.is_reversed = !step.oscillation.is_reversed;
            steps_add(steps, step);
        }
    }
    FOR_EACH_HAND(hand) {
        if (relocates(original, hand)) {
            restore_location(original, hand, (Vec3d){0}, whole);
        }
    }
    return whole.end;
}

/* ---- The whole repetition ---- */

typedef struct {
    const struct Pattern *pattern;
    Vec3d shift;                 /* metres by which the right hand's start moves at each pass */
    double growth, shift_growth; /* factors by which the motion and the shift grow at each pass */
    bool takes_turns;            /* the left hand goes out as the right comes back */
} Repetition;

static bool is_cycle(const Step *step) {
    return step->kind == STEP_OSCILLATION ||
           (step->kind == STEP_STROKE && step->stroke.sweep_degrees != 0 &&
            fmod(step->stroke.sweep_degrees, 360) == 0);
}

/* Whether the original is only whole circles and oscillations, each of which lasts throughout. */
static bool is_cyclic(const Original *original) {
    for (size_t i = original->first; i < original->end; i++) {
        const Step *step = &original->steps->items[i];
        bool lasts = step->time.end == original->time.end &&
                     (step->time.start == original->time.start || step->kind == STEP_OSCILLATION);
        if (step->time.start >= original->time.start && !(is_cycle(step) && lasts)) {
            return false;
        }
    }
    return true;
}

/* Cycles are made longer and not copied, so that there is no pause between them. */
static double extend_cycles(const Original *original, const struct Pattern *pattern) {
    size_t passes = 1;
    while (pattern->passes[passes - 1]) {
        passes++;
    }
    double end = original->time.start + interval_seconds(original->time) * (double)passes;
    FOR_STEPS_FROM(step, original->steps, original->first) {
        step->time.end = is_cycle(step) ? end : step->time.end;
        if (is_cycle(step) && step->kind == STEP_STROKE) {
            step->stroke.sweep_degrees *= (double)passes;
        }
    }
    return end;
}

static double add_passes(const Scope *scope, const Original *original, Repetition repetition) {
    const Pass *passes = repetition.pattern->passes;
    double seconds = interval_seconds(original->time);
    double return_seconds =
        repetition.takes_turns ? seconds : fmin(seconds * return_fraction, longest_return_seconds);
    double time = original->time.end;
    double scale = 1;
    Vec3d shift = {0};
    for (size_t i = 0; passes[i] && !scope->steps->is_overfull; i++) {
        scale *= repetition.growth;
        shift = vec3d_add(shift, repetition.shift, pow(repetition.shift_growth, (double)i));
        shift = repetition.pattern->is_scattered ? vec3d_add(shift, scatter[i], 1) : shift;
        if (passes[i] == PASS_REVERSE) {
            time = add_reverse_pass(original, time, scale);
            continue;
        }
        Vec3d left = scope->hands == SIDE_BOTH ? vec3d_mirror(shift, scope->symmetry) : shift;
        Vec3d shifts[] = {[SIDE_RIGHT] = shift, [SIDE_LEFT] = left};
        size_t count = scope->steps->count;
        if (i == 0 || passes[i - 1] != PASS_REVERSE) {
            return_to_start(original, passes[i] == PASS_CONTINUE ? NULL : shifts,
                            (Interval){time, time + return_seconds});
        }
        time += scope->steps->count > count ? return_seconds : 0;
        time = add_forward_pass(original, time, scale, passes[i] == PASS_SWAP);
    }
    return time;
}

static double repeat(const Scope *scope, const Original *original, Repetition repetition) {
    const struct Pattern *pattern = repetition.pattern;
    bool are_passes_alike =
        (pattern->passes[0] == PASS_AGAIN || pattern->passes[0] == PASS_CONTINUE) &&
        !pattern->is_scattered && repetition.growth == 1 && !vec3d_is_nonzero(repetition.shift);
    return are_passes_alike && is_cyclic(original) ? extend_cycles(original, pattern)
                                                   : add_passes(scope, original, repetition);
}

/* Returns by how many seconds the motion has grown. */
static double delay_left_hand(StepList *steps, size_t first, double seconds) {
    bool has_left = false;
    FOR_STEPS_FROM(step, steps, first) {
        if (step->hand == SIDE_LEFT) {
            step->time = (Interval){step->time.start + seconds, step->time.end + seconds};
            has_left = true;
        }
    }
    return has_left ? seconds : 0;
}

static double read_growth(Element element, const char *name, const char *size_name) {
    static const Word trends[] = {{"increasing", 1}, {"decreasing", -1}};
    int exponent = attribute_word(element, name, TABLE(trends), 0);
    return pow(growth_factors[attribute_size(element, size_name)], exponent);
}

double repetition_read(const Scope *scope, Element element, size_t first, Interval time,
                       bool alternates) {
    assert(first <= scope->steps->count);
    Original original = {scope->steps, element.node, first, scope->steps->count, time};
    const struct Pattern *named = attribute_row(element, "repetition", TABLE(patterns));
    Repetition repetition = {.pattern = named ? named : &patterns[0]};
    double metres = shift_metres[attribute_size(element, "baseshift_size")];
    repetition.shift =
        vec3d_scale(vec3d_unit(attribute_direction(element, "repetition_baseshift")), metres);
    repetition.growth = read_growth(element, "repetition_incrdecr", "repetition_incrdecr_size");
    repetition.shift_growth = read_growth(element, "baseshift_incrdecr", "baseshift_incrdecr_size");

    /* Hands that alternate in cycles were put out of phase as the cycles were read. */
    repetition.takes_turns =
        alternates && !is_cyclic(&original) &&
        !has_step(&original, SIDE_BOTH, STEP_CONSTELLATION, STEP_CONSTELLATION);

    /* Two repetitions from the start mean "many times", and not three times three. */
    const struct Pattern *second = attribute_row(element, "second_repetition", TABLE(patterns));
    if (second && second->passes[0] == PASS_AGAIN && repetition.pattern->passes[0] == PASS_AGAIN &&
        !repetition.pattern->is_scattered && !vec3d_is_nonzero(repetition.shift)) {
        static const struct Pattern many = {"many", {PASS_AGAIN, PASS_AGAIN, PASS_AGAIN}, false};
        repetition.pattern = &many;
        second = NULL;
    }
    double end = repeat(scope, &original, repetition);
    if (second) {
        original.end = scope->steps->count;
        original.time.end = end;
        end = repeat(scope, &original, (Repetition){second, .growth = 1, .shift_growth = 1});
    }
    return end + (repetition.takes_turns
                      ? delay_left_hand(scope->steps, first, interval_seconds(time))
                      : 0);
}
