#include "bml/sigml/score/score.h"

#include <math.h>

void score_add(Score *score, Step step) {
    score->is_overfull |= score->steps.count == MAX_SIGN_STEPS;
    if (!score->is_overfull) {
        ARRAY_PUSH(score->steps, step);
    }
}

void score_add_offset(Score *score, Side hand, Bearing offset, Stretch time,
                      const XmlNode *source) {
    const double least_metres = 0.002;
    Trace trace = {bearing_unit(offset), bearing_length(offset), .is_exact = true};
    if (trace.metres >= least_metres) {
        score_add(score, (Step){STEP_STROKE, hand, time, .source = source, .trace = trace});
    }
}

/* A step that leads in to `from` keeps its time. */
void score_retime(Score *score, size_t first, Stretch from, Stretch to) {
    double scale = from.end > from.start ? (to.end - to.start) / (from.end - from.start) : 1;
    FOR_STEPS_FROM(step, score, first) {
        if (step->time.start >= from.start) {
            step->time.start = to.start + (step->time.start - from.start) * scale;
            step->time.end = to.start + (step->time.end - from.start) * scale;
            step->relax = step->relax > 0 ? to.start + (step->relax - from.start) * scale : 0;
        }
    }
}

double score_hasten(Score *score, size_t first, Stretch from, double speed) {
    if (speed == 1) {
        return from.end;
    }
    Stretch to = {from.start, from.start + (from.end - from.start) / speed};
    score_retime(score, first, from, to);
    FOR_STEPS_FROM(step, score, first) {
        if (step->kind == STEP_WIGGLE) {
            step->waggle.hertz *= speed;
        }
    }
    return to.end;
}

void score_release(Score *score, Side hand, double time) {
    ARRAY_FOREACH(step, score->steps) {
        step->relax = step->hand == hand && step->relax == 0 ? time : step->relax;
    }
}

/* ---- Mirrors ---- */

static Site site_mirrored(Site site) {
    static const Site twins[][2] = {
        {SITE_EYEBROW_LEFT, SITE_EYEBROW_RIGHT}, {SITE_EYE_LEFT, SITE_EYE_RIGHT},
        {SITE_EAR_LEFT, SITE_EAR_RIGHT},         {SITE_EARLOBE_LEFT, SITE_EARLOBE_RIGHT},
        {SITE_CHEEK_LEFT, SITE_CHEEK_RIGHT},
    };
    for (size_t i = 0; i < COUNT_OF(twins); i++) {
        if (site == twins[i][0] || site == twins[i][1]) {
            return twins[i][site == twins[i][0]];
        }
    }
    return site;
}

static bool reflects(Symmetry symmetry) {
    return symmetry.left_right ^ symmetry.up_down ^ symmetry.in_out;
}

static Trace trace_mirrored(Trace trace, Symmetry symmetry) {
    Bearing *bearings[] = {&trace.heading, &trace.bulge, &trace.spoke, &trace.major, &trace.weave};
    for (size_t i = 0; i < COUNT_OF(bearings); i++) {
        *bearings[i] = bearing_mirrored(*bearings[i], symmetry);
    }
    trace.sweep_degrees *= reflects(symmetry) ? -1 : 1;
    return trace;
}

Step step_mirrored(Step step, Symmetry symmetry) {
    static const Flank opposite[FLANK_COUNT] = {
        [FLANK_RR] = FLANK_LL, [FLANK_R] = FLANK_L, [FLANK_L] = FLANK_R, [FLANK_LL] = FLANK_RR};
    step.hand = opposite_hand(step.hand);
    for (size_t i = 0; i < 2; i++) {
        if (step.kind == STEP_POINTING || step.kind == STEP_ROLL) {
            step.directions[i].left *= -1;
        } else if (step.kind == STEP_PLACE) {
            step.locus.sites[i] = site_mirrored(step.locus.sites[i]);
            step.locus.flanks[i] = opposite[step.locus.flanks[i]];
        }
    }
    if (step.kind == STEP_STROKE) {
        step.trace = trace_mirrored(step.trace, symmetry);
    } else if (step.kind == STEP_WIGGLE) {
        step.waggle.is_reflected ^= symmetry.left_right;
    }
    return step;
}

/* ---- Paths ---- */

static Bearing last_spoke(const Trace *trace) {
    Frame frame = frame_by_yaw(trace->heading);
    double start_degrees = bearing_angle(frame_draw(frame, trace->spoke));
    return frame_place(frame, bearing_at_angle(start_degrees + trace->sweep_degrees));
}

Trace trace_reversed(Trace trace) {
    if (trace.sweep_degrees == 0) {
        trace.heading = bearing_scaled(trace.heading, -1);
    } else {
        trace.spoke = last_spoke(&trace);
        trace.sweep_degrees *= -1;
    }
    return trace;
}

Bearing trace_offset(const Trace *trace) {
    if (trace->sweep_degrees == 0) {
        return bearing_scaled(trace->heading, trace->metres);
    }
    Bearing chord = bearing_add(last_spoke(trace), trace->spoke, -1);
    if (bearing_is_given(trace->major)) {
        chord = bearing_add(bearing_scaled(chord, trace->flatness), trace->major,
                            bearing_dot(chord, trace->major) * (1 - trace->flatness));
    }
    return bearing_scaled(chord, trace->metres);
}

/* ---- What a hand holds ---- */

Locus locus_neutral(Side hand) {
    return (Locus){{SITE_CHEST}, {hand == SIDE_LEFT ? FLANK_L : FLANK_R}, .gap = GAP_USUAL};
}

static double start_of(const Score *score, int index) {
    return index == NONE ? -INFINITY : score->steps.items[index].time.start;
}

Holding score_holding(const Score *score, Side hand, size_t count) {
    Holding holding = {.steps = {NONE, NONE, NONE, NONE, NONE}};
    int *held = holding.steps;
    for (size_t i = 0; i < count; i++) {
        const Step *step = &score->steps.items[i];
        if ((int)step->kind < POSTURE_KIND_COUNT && step->relax == 0 &&
            (step->hand == hand || step->kind == STEP_MEETING) &&
            step->time.start >= start_of(score, held[step->kind])) {
            held[step->kind] = (int)i;
        }
    }
    double placed = start_of(score, held[STEP_PLACE]);
    held[STEP_MEETING] = start_of(score, held[STEP_MEETING]) < placed ? NONE : held[STEP_MEETING];
    for (size_t i = 0; i < count; i++) {
        const Step *step = &score->steps.items[i];
        if (step->kind == STEP_STROKE && step->hand == hand && step->relax == 0 &&
            step->time.start >= placed) {
            Bearing *sum =
                &holding.offsets[step->time.start >= start_of(score, held[STEP_MEETING])];
            *sum = bearing_add(*sum, trace_offset(&step->trace), 1);
            holding.stroke_count++;
        }
    }
    return holding;
}
