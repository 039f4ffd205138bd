#include "bml/sigml/steps.h"

void steps_add(StepList *steps, Step step) {
    assert((step.hand == SIDE_LEFT || step.hand == SIDE_RIGHT) && step.source);
    steps->is_overfull |= steps->count == MAX_SIGN_STEPS;
    if (!steps->is_overfull) {
        ARRAY_PUSH(*steps, step);
    }
}

void steps_add_offset(StepList *steps, Side hand, Vec3d offset, Interval time,
                      const XmlNode *source) {
    const double least_metres = 0.002;
    StepStroke stroke = {vec3d_unit(offset), vec3d_length(offset), .keeps_length = true};
    if (stroke.metres >= least_metres) {
        steps_add(steps, (Step){STEP_STROKE, hand, time, .source = source, .stroke = stroke});
    }
}

void steps_retime(StepList *steps, size_t first, Interval from, Interval to) {
    double scale = from.end > from.start ? interval_seconds(to) / interval_seconds(from) : 1;
    FOR_STEPS_FROM(step, steps, first) {
        if (step->time.start >= from.start) {
            step->time.start = to.start + (step->time.start - from.start) * scale;
            step->time.end = to.start + (step->time.end - from.start) * scale;
            step->relax = step->relax > 0 ? to.start + (step->relax - from.start) * scale : 0;
        }
    }
}

double steps_speed_up(StepList *steps, size_t first, Interval from, double speed) {
    assert(speed > 0);
    if (speed == 1) {
        return from.end;
    }
    Interval to = {from.start, from.start + interval_seconds(from) / speed};
    steps_retime(steps, first, from, to);
    FOR_STEPS_FROM(step, steps, first) {
        if (step->kind == STEP_OSCILLATION) {
            step->oscillation.hertz *= speed;
        }
    }
    return to.end;
}

void steps_release(StepList *steps, Side hand, double relax) {
    ARRAY_FOREACH(step, *steps) {
        step->relax = step->hand == hand && step->relax == 0 ? relax : step->relax;
    }
}

/* ---- Mirroring ---- */

static Site site_mirrored(Site site) {
    static const Site pairs[][2] = {
        {SITE_EYEBROW_LEFT, SITE_EYEBROW_RIGHT}, {SITE_EYE_LEFT, SITE_EYE_RIGHT},
        {SITE_EAR_LEFT, SITE_EAR_RIGHT},         {SITE_EARLOBE_LEFT, SITE_EARLOBE_RIGHT},
        {SITE_CHEEK_LEFT, SITE_CHEEK_RIGHT},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        if (site == pairs[i][0] || site == pairs[i][1]) {
            return pairs[i][site == pairs[i][0]];
        }
    }
    return site;
}

/* An odd number of mirrors turns clockwise into anticlockwise. */
static void mirror_stroke(StepStroke *stroke, Symmetry symmetry) {
    Vec3d *vectors[] = {&stroke->direction, &stroke->bulge, &stroke->radial, &stroke->major_axis,
                        &stroke->zigzag};
    for (size_t i = 0; i < COUNT_OF(vectors); i++) {
        *vectors[i] = vec3d_mirror(*vectors[i], symmetry);
    }
    stroke->sweep_degrees *= (symmetry.left_right ^ symmetry.up_down ^ symmetry.in_out) ? -1 : 1;
}

Step step_mirrored(Step step, Symmetry symmetry) {
    static const SiteSide opposite[SITE_SIDE_COUNT] = {[SITE_SIDE_RR] = SITE_SIDE_LL,
                                                       [SITE_SIDE_R] = SITE_SIDE_L,
                                                       [SITE_SIDE_L] = SITE_SIDE_R,
                                                       [SITE_SIDE_LL] = SITE_SIDE_RR};
    step.hand = opposite_hand(step.hand);
    for (size_t i = 0; i < 2; i++) {
        if (step.kind == STEP_EXTFIDIR || step.kind == STEP_PALMOR) {
            step.directions[i].left *= -1;
        } else if (step.kind == STEP_LOCATION) {
            step.location.sites[i] = site_mirrored(step.location.sites[i]);
            step.location.site_sides[i] = opposite[step.location.site_sides[i]];
        }
    }
    if (step.kind == STEP_STROKE) {
        mirror_stroke(&step.stroke, symmetry);
    } else if (step.kind == STEP_OSCILLATION) {
        step.oscillation.is_reversed ^= symmetry.left_right;
    }
    return step;
}

/* ---- Strokes ---- */

/* The unit vector from a circle's centre to its end. */
static Vec3d final_radial(const StepStroke *circle) {
    Basis basis = basis_by_yaw(circle->direction);
    double start_degrees = clock_degrees(basis_to_local(basis, circle->radial));
    return basis_to_signer(basis, clock_direction(start_degrees + circle->sweep_degrees));
}

StepStroke step_stroke_reversed(StepStroke stroke) {
    if (stroke.sweep_degrees == 0) {
        stroke.direction = vec3d_scale(stroke.direction, -1);
    } else {
        stroke.radial = final_radial(&stroke);
        stroke.sweep_degrees *= -1;
    }
    return stroke;
}

Vec3d step_stroke_offset(const StepStroke *stroke) {
    if (stroke->sweep_degrees == 0) {
        return vec3d_scale(stroke->direction, stroke->metres);
    }
    Vec3d chord = vec3d_add(final_radial(stroke), stroke->radial, -1);
    if (vec3d_is_nonzero(stroke->major_axis)) {
        chord = vec3d_add(vec3d_scale(chord, stroke->axis_ratio), stroke->major_axis,
                          vec3d_dot(chord, stroke->major_axis) * (1 - stroke->axis_ratio));
    }
    return vec3d_scale(chord, stroke->metres);
}

/* ---- What a hand holds ---- */

Step step_to_neutral_space(Side hand, Interval time, const XmlNode *source) {
    StepLocation neutral = {{SITE_CHEST}, {site_side_of_hand(hand)}, .proximity = PROXIMITY_NORMAL};
    return (Step){STEP_LOCATION, hand, time, .source = source, .location = neutral};
}

static double start_of(const StepList *steps, int index) {
    return index == NONE ? -INFINITY : steps->items[index].time.start;
}

HeldPosture steps_held_posture(const StepList *steps, Side hand, size_t count) {
    assert(count <= steps->count);
    HeldPosture posture = {.steps = {NONE, NONE, NONE, NONE, NONE}};
    int *held = posture.steps;
    for (size_t i = 0; i < count; i++) {
        const Step *step = &steps->items[i];
        if ((int)step->kind < POSTURE_KIND_COUNT && step->relax == 0 &&
            (step->hand == hand || step->kind == STEP_CONSTELLATION) &&
            step->time.start >= start_of(steps, held[step->kind])) {
            held[step->kind] = (int)i;
        }
    }
    /* A new location ends the constellation and the strokes before it. */
    double located = start_of(steps, held[STEP_LOCATION]);
    if (start_of(steps, held[STEP_CONSTELLATION]) < located) {
        held[STEP_CONSTELLATION] = NONE;
    }
    for (size_t i = 0; i < count; i++) {
        const Step *step = &steps->items[i];
        if (step->kind == STEP_STROKE && step->hand == hand && step->relax == 0 &&
            step->time.start >= located) {
            Vec3d *sum =
                &posture.offsets[step->time.start >= start_of(steps, held[STEP_CONSTELLATION])];
            *sum = vec3d_add(*sum, step_stroke_offset(&step->stroke), 1);
            posture.stroke_count++;
        }
    }
    return posture;
}

const Step *steps_held(const StepList *steps, Side hand, StepKind kind) {
    assert((int)kind < POSTURE_KIND_COUNT);
    int index = steps_held_posture(steps, hand, steps->count).steps[kind];
    return index == NONE ? NULL : &steps->items[index];
}
