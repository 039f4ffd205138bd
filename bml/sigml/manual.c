/* Each `read_` function that takes a `start` adds the steps of one element from that time, in
 * seconds, and returns when the element ends. */
#include "bml/sigml/manual.h"

/* By Size: normal, small, big. */
static const double line_metres[SIZE_COUNT] = {0.12, 0.06, 0.2};
static const double line_seconds[SIZE_COUNT] = {0.32, 0.25, 0.42};
static const double bulge_fractions[SIZE_COUNT] = {0.35, 0.2, 0.6}; /* of a line's length */
static const double radius_metres[SIZE_COUNT] = {0.055, 0.03, 0.1};
static const double turn_seconds[SIZE_COUNT] = {0.55, 0.42, 0.7};
static const double axis_ratios[SIZE_COUNT] = {0.5, 0.65, 0.35};
static const double zigzag_metres[SIZE_COUNT] = {0.045, 0.03, 0.07};
static const double wrist_intensities[SIZE_COUNT] = {0.22, 0.13, 0.33};

static const double zigzag_slowdown = 2.2;
static const double least_turns = 0.5; /* a shorter arc takes as long as this */
static const double oscillation_seconds = 0.8, wrist_hertz = 3.5, finger_hertz = 4;
static const double finger_intensity = 0.5;
static const double posture_change_seconds = 0.3;
static const double still_seconds = 0.3; /* for which a posture with no motion is held */
static const size_t most_strokes = 64;   /* that an arm follows from one location */

/* The values of `ellipse_direction`, in the plane at right angles to the stroke's direction. */
static const struct Slant {
    const char *name;
    Vec3d local;
} slants[] = {{"h", {1, 0, 0}}, {"v", {0, 1, 0}}, {"ul", {1, 1, 0}}, {"ur", {-1, 1, 0}}};

static double read_motion(const Scope *scope, const XmlNode *node, double start);

/* Reads the motions among the children of `element`, one after another. */
static double read_sequence(const Scope *scope, Element element, double start) {
    GRAMMAR_FOREACH(child, element.node) {
        start = read_motion(scope, child, start);
    }
    return start;
}

/* ---- Lines and circles ---- */

/* Out of phase, the left hand starts from the far side of its path. If this is the sign's first
 * motion, the hand goes there during the approach. */
static void put_out_of_phase(const Scope *scope, Step *left) {
    StepStroke *stroke = &left->stroke;
    Vec3d far_side = step_stroke_offset(stroke);
    if (stroke->sweep_degrees == 0) {
        *stroke = step_stroke_reversed(*stroke);
    } else {
        far_side = vec3d_scale(stroke->radial, -2 * stroke->metres);
        stroke->radial = vec3d_scale(stroke->radial, -1);
    }
    if (left->time.start == scope->approach.end) {
        steps_add_offset(scope->steps, SIDE_LEFT, far_side, scope->approach, left->source);
    }
}

/* `seconds` is what the stroke would take with no zigzag. Returns its end. */
static double add_stroke(const Scope *scope, const XmlNode *node, StepStroke stroke, double start,
                         double seconds) {
    double end = start + seconds * (vec3d_is_nonzero(stroke.zigzag) ? zigzag_slowdown : 1);
    Step step = {STEP_STROKE, SIDE_RIGHT, {start, end}, .source = node, .stroke = stroke};
    if (scope->hands == SIDE_BOTH &&
        (stroke.sweep_degrees != 0 ? scope->opposes_cycles : scope->opposes_lines)) {
        Step left = step_mirrored(step, scope->symmetry);
        put_out_of_phase(scope, &left);
        steps_add(scope->steps, step);
        steps_add(scope->steps, left);
    } else {
        scope_add(scope, step);
    }
    return end;
}

/* A unit vector, or zero after a warning. */
static Vec3d read_direction(Element element, const char *name, const char *second_name) {
    if (!attribute_require(element, name)) {
        return (Vec3d){0};
    }
    Vec3d second = attribute_direction(element, second_name);
    return vec3d_bisect(attribute_direction(element, name), second);
}

/* The zigzag's width in metres along the unit vector `across`, or zero if there is none. */
static Vec3d read_zigzag(Element element, Vec3d across) {
    static const Word styles[] = {{"zigzag", true}, {"wavy", true}};
    bool zigzags = attribute_word(element, "zigzag_style", TABLE(styles), false);
    return vec3d_scale(across, zigzags ? zigzag_metres[attribute_size(element, "zigzag_size")] : 0);
}

static double read_line(const Scope *scope, Element element, double start) {
    Size size = attribute_size(element, "size");
    StepStroke line = {read_direction(element, "direction", "second_direction"),
                       .metres = line_metres[size]};
    if (!vec3d_is_nonzero(line.direction)) {
        return start;
    }
    Vec3d curve = attribute_direction(element, "curve");
    line.bulge = vec3d_scale(vec3d_unit(basis_to_signer(basis_by_swing(line.direction), curve)),
                             line.metres * bulge_fractions[attribute_size(element, "curve_size")]);

    /* By default, a zigzag lies in a plane that the addressee can see. */
    const struct Slant *slant = attribute_row(element, "ellipse_direction", TABLE(slants));
    Vec3d across = fabs(line.direction.left) > 0.5 ? UPWARD : LEFTWARD;
    across = basis_to_signer(basis_by_yaw(line.direction), slant ? slant->local : across);
    line.zigzag = read_zigzag(element, vec3d_unit(across));
    return add_stroke(scope, element.node, line, start, line_seconds[size]);
}

static double read_clock_degrees(Element element, const char *name, double otherwise) {
    Vec3d local = attribute_direction(element, name);
    return local.left != 0 || local.up != 0 ? round(clock_degrees(local)) : otherwise;
}

static double read_circle(const Scope *scope, Element element, double start) {
    Size size = attribute_size(element, "size");
    StepStroke circle = {read_direction(element, "axis", "second_axis"),
                         .metres = radius_metres[size]};
    if (!vec3d_is_nonzero(circle.direction)) {
        return start;
    }
    Basis basis = basis_by_yaw(circle.direction);
    double first = read_clock_degrees(element, "start", 0);
    double arc = fmod(read_clock_degrees(element, "end", first) - first + 720, 360);
    int extra_turns =
        attribute_flag(element, "clockplus") + attribute_flag(element, "second_clockplus");
    circle.sweep_degrees = (arc == 0 ? 360 : arc) + 360 * extra_turns;
    circle.radial = basis_to_signer(basis, clock_direction(first));
    const struct Slant *slant = attribute_row(element, "ellipse_direction", TABLE(slants));
    if (slant) {
        circle.major_axis = vec3d_unit(basis_to_signer(basis, slant->local));
        circle.axis_ratio = axis_ratios[attribute_size(element, "ellipse_size")];
    }
    circle.zigzag = read_zigzag(element, circle.direction);
    return add_stroke(scope, element.node, circle, start,
                      turn_seconds[size] * fmax(circle.sweep_degrees / 360, least_turns));
}

static double read_cross(const Scope *scope, Element element, double start) {
    static const struct Cross {
        const char *name;
        Vec3d legs[3]; /* in lengths of one bar */
    } crosses[] = {
        {"plus", {{0, -1, 0}, {0.5, 0.5, 0}, {-1, 0, 0}}},
        {"x", {{-0.7, -0.7, 0}, {0, 0.7, 0}, {0.7, -0.7, 0}}},
    };
    Size size = attribute_size(element, "size");
    const struct Cross *cross = attribute_row(element, "cross", TABLE(crosses));
    cross = cross ? cross : &crosses[0];
    for (size_t i = 0; i < COUNT_OF(cross->legs); i++) {
        StepStroke line = {vec3d_unit(cross->legs[i]),
                           .metres = vec3d_length(cross->legs[i]) * line_metres[size]};
        start = add_stroke(scope, element.node, line, start, line_seconds[size]);
    }
    return start;
}

/* ---- Oscillations ---- */

/* Out of phase, the left hand starts half a cycle late. */
static double add_oscillation(const Scope *scope, const XmlNode *node, StepOscillation oscillation,
                              double start) {
    size_t left = scope->steps->count + 1;
    Interval time = {start, start + oscillation_seconds};
    scope_add(scope,
              (Step){STEP_OSCILLATION, .time = time, .source = node, .oscillation = oscillation});
    if (scope->opposes_cycles && left < scope->steps->count) {
        scope->steps->items[left].time.start += 0.5 / oscillation.hertz;
    }
    return time.end;
}

static double read_wrist_motion(const Scope *scope, Element element, double start) {
    static const Word modes[] = {
        {"nodding", WRIST_NOD},
        {"swinging", WRIST_SWING},
        {"twisting", WRIST_TWIST},
        {"stircw", WRIST_NOD | WRIST_SWING},
        {"stirccw", WRIST_NOD | WRIST_SWING | WRIST_REVERSED},
    };
    attribute_require(element, "motion");
    StepOscillation wrist = {attribute_word(element, "motion", TABLE(modes), 0),
                             .hertz = wrist_hertz};
    wrist.intensity = wrist_intensities[attribute_size(element, "size")];
    return wrist.wrist_mode ? add_oscillation(scope, element.node, wrist, start) : start;
}

static double read_fingerplay(const Scope *scope, Element element, double start) {
    StepOscillation play = {.intensity = finger_intensity, .hertz = finger_hertz};
    play.fingers = attribute_digits(element, "digits");
    play.exempted = attribute_digits(element, "exempteddigits");
    return add_oscillation(scope, element.node, play, start);
}

/* ---- Motions that end at a target ---- */

/* Whether `step` is a stroke that runs while its hand goes to `target`. */
static bool runs_towards(const Step *step, const Step *target) {
    return step->kind == STEP_STROKE && step->hand == target->hand && !step->stroke.keeps_length &&
           step->time.end > target->time.start + CONSTELLATION_LAG_SECONDS &&
           step->time.start < target->time.end - CONSTELLATION_LAG_SECONDS &&
           step->time.start >= target->time.start - 4 * CONSTELLATION_LAG_SECONDS;
}

/* Such strokes only shape the path, and must not move its end. A single line keeps its curve and
 * loses its length. Anything else is cancelled by a line back. */
static void end_strokes_at(StepList *steps, size_t first, Step target) {
    Vec3d back = {0};
    size_t count = 0;
    StepStroke *last = NULL;
    FOR_STEPS_FROM(step, steps, first) {
        if (runs_towards(step, &target)) {
            back = vec3d_add(back, step_stroke_offset(&step->stroke), -1);
            last = &step->stroke;
            last->keeps_length = true;
            count++;
        }
    }
    if (count == 1 && last->sweep_degrees == 0) {
        last->metres = 0;
    } else if (target.kind == STEP_LOCATION) {
        steps_add_offset(steps, target.hand, back, target.time, target.source);
    }
}

/* Hands that meet halfway keep their strokes, which decide where they meet. */
static void end_strokes_at_targets(StepList *steps, size_t first) {
    for (size_t i = first, count = steps->count; i < count; i++) {
        Step step = steps->items[i];
        if (step.kind == STEP_LOCATION ||
            (step.kind == STEP_CONSTELLATION && !step.constellation.is_mutual)) {
            end_strokes_at(steps, first, step);
        }
    }
}

static double read_targeted(const Scope *scope, Element element, double start) {
    size_t first = scope->steps->count;
    Scope inner = *scope;
    inner.opposes_lines = false;
    Interval whole = {start, read_sequence(&inner, element, start)};
    whole.end = whole.end > start ? whole.end : start + posture_change_seconds;
    Interval last_stroke = whole;
    FOR_STEPS_FROM(step, scope->steps, first) {
        last_stroke.start =
            fmax(last_stroke.start, step->kind == STEP_STROKE ? step->time.start : 0);
    }
    postures_read_locations(scope, element.node, last_stroke);
    postures_read_handconfigs(scope, element.node, whole);
    end_strokes_at_targets(scope->steps, first);
    return whole.end;
}

/* ---- Motions that are made of others ---- */

/* <par_motion> or <split_motion>. Each child is stretched to last as long as the longest. */
static double read_parallel(const Scope *scope, Element element, double start) {
    typedef struct {
        size_t first; /* the index of its first step */
        double end;
    } Child;
    bool is_split = xml_is(element.node, "split_motion");

    /* Beside a circle or a repetition, a line carries both hands along together. */
    Scope inner = *scope;
    inner.opposes_lines &= !xml_has_child(element.node, "circularmotion") &&
                           !xml_has_child(element.node, "rpt_motion");
    ARRAY(Child) children = {0};
    Interval whole = {start, start};
    GRAMMAR_FOREACH(motion, element.node) {
        Scope own = is_split ? scope_of_split(scope, children.count) : inner;
        Child child = {.first = scope->steps->count};
        child.end = read_motion(&own, motion, start);
        whole.end = fmax(whole.end, child.end);
        ARRAY_PUSH(children, child);
    }
    StepList remaining = *scope->steps; /* a view, which ends with each child in turn */
    for (size_t i = children.count; i-- > 0;) {
        Child child = children.items[i];
        steps_retime(&remaining, child.first, (Interval){start, child.end}, whole);
        remaining.count = child.first;
    }
    end_strokes_at_targets(scope->steps, remaining.count);
    free(children.items);
    return whole.end;
}

static double read_repeated(const Scope *scope, Element element, double start) {
    Scope inner = *scope;
    inner.opposes_lines = false;
    inner.opposes_cycles |=
        attribute_flag(element, "alternating") || attribute_flag(element, "second_alternating");
    size_t first = scope->steps->count;
    Interval time = {start, read_sequence(&inner, element, start)};
    return repetition_read(scope, element, first, time, inner.opposes_cycles);
}

/* ---- Any motion ---- */

/* <nomotion> is an empty sequence, and <changeposture> a targeted motion with nothing in it. */
static const struct MotionRow {
    const char *name;
    double (*read)(const Scope *scope, Element element, double start);
} motion_rows[] = {
    {"directedmotion", read_line},   {"circularmotion", read_circle},
    {"crossmotion", read_cross},     {"wristmotion", read_wrist_motion},
    {"fingerplay", read_fingerplay}, {"changeposture", read_targeted},
    {"nomotion", read_sequence},     {"no_motion", read_sequence},
    {"seq_motion", read_sequence},   {"par_motion", read_parallel},
    {"split_motion", read_parallel}, {"tgt_motion", read_targeted},
    {"rpt_motion", read_repeated},
};

/* Each is a flag, and in older files a value of `manner`. */
static const struct MannerRow {
    const char *name;
    double speed, pause_seconds;
} manners[] = {
    {"fast", 1.5, 0}, {"slow", 0.6, 0}, {"tense", 0.6, 0}, {"rest", 1, 0.3}, {"halt", 1.2, 0.12},
};

/* Passes over an element that is no motion. */
static double read_motion(const Scope *scope, const XmlNode *node, double start) {
    const struct MotionRow *row = name_table_find(TABLE(motion_rows), node->name);
    if (!row || scope->steps->is_overfull) {
        return start;
    }
    Element element = element_of(scope, node);
    const struct MannerRow *named = attribute_row(element, "manner", TABLE(manners));
    double speed = attribute_factor(element, "speed");
    double pause_seconds = 0;
    for (size_t i = 0; i < COUNT_OF(manners); i++) {
        if (attribute_flag(element, manners[i].name) || named == &manners[i]) {
            speed *= manners[i].speed;
            pause_seconds += manners[i].pause_seconds;
        }
    }
    size_t first = scope->steps->count;
    Interval time = {start, row->read(scope, element, start)};
    return steps_speed_up(scope->steps, first, time, speed) + pause_seconds;
}

/* ---- The parts of a sign ---- */

/* A part of a sign has the flags of the whole, unless it gives its own. */
static bool inherited_flag(Element part, const char *name) {
    while (!xml_attribute(part.node, name) && xml_is(part.node->parent, "sign_manual")) {
        part.node = part.node->parent;
    }
    return attribute_flag(part, name);
}

static bool uses_hand(const StepList *steps, size_t first, Side hand) {
    FOR_STEPS_FROM(step, steps, first) {
        if (step->hand == hand || step->kind == STEP_CONSTELLATION) {
            return true;
        }
    }
    return false;
}

/* Releases a hand that the part does not use, and locates one that it uses with no location. The
 * part's steps begin at index `first`, and its motions at `first_motion`. */
static void finish_part(const Scope *scope, const XmlNode *manual, size_t first,
                        size_t first_motion) {
    StepList *steps = scope->steps;
    bool holds_over = attribute_flag(element_of(scope, manual), "holdover");
    FOR_EACH_HAND(hand) {
        bool is_used = uses_hand(steps, first, hand);
        if (!is_used && !holds_over) {
            steps_release(steps, hand, scope->approach.start);
        }
        if (is_used && steps_held_posture(steps, hand, first_motion).steps[STEP_LOCATION] == NONE) {
            steps_add(steps, step_to_neutral_space(hand, scope->approach, manual));
        }
        if (steps_held_posture(steps, hand, steps->count).stroke_count > most_strokes) {
            lowering_warn(scope->lowering, manual,
                          "a hand makes only the first %zu strokes from one location",
                          most_strokes);
        }
    }
}

static double read_part(Element part, StepList *steps, Interval approach) {
    const XmlNode *manual = part.node;
    Scope scope = {part.lowering, steps, .approach = approach};
    scope.symmetry.left_right = inherited_flag(part, "lr_symm");
    scope.symmetry.up_down = inherited_flag(part, "ud_symm");
    scope.symmetry.in_out = inherited_flag(part, "oi_symm");
    Side alone = inherited_flag(part, "nondominant") ? SIDE_LEFT : SIDE_RIGHT;
    scope.opposes_lines = scope.opposes_cycles = inherited_flag(part, "outofphase");
    scope.hands = inherited_flag(part, "both_hands") ? SIDE_BOTH : alone;

    /* A left hand that has a posture of its own is in the sign, though it may not move. */
    Scope shaping = scope;
    if (scope.hands == SIDE_RIGHT &&
        (xml_has_child(manual, "split_handconfig") || xml_has_child(manual, "split_location"))) {
        shaping.hands = SIDE_BOTH;
    }
    size_t first = steps->count;
    postures_read_handconfigs(&shaping, manual, approach);
    postures_read_locations(&scope, manual, approach);
    size_t first_motion = steps->count;
    double end = read_sequence(&scope, part, approach.end);
    finish_part(&scope, manual, first, first_motion);
    return end > approach.end ? end : end + still_seconds;
}

static bool has_posture_or_motion(const XmlNode *manual) {
    GRAMMAR_FOREACH(child, manual) {
        if (!xml_is(child, "sign_manual")) {
            return true;
        }
    }
    return false;
}

double manual_read(Lowering *lowering, StepList *steps, const XmlNode *owner, Interval approach) {
    bool is_manual = xml_is(owner, "sign_manual");
    double end = approach.start;
    if (is_manual && has_posture_or_motion(owner)) {
        end = read_part((Element){lowering, owner}, steps, approach);
    }
    GRAMMAR_FOREACH(part, owner) {
        if (xml_is(part, "sign_manual") && !(is_manual && steps->is_overfull)) {
            Interval next = {end, end + TRANSITION_SECONDS};
            end = manual_read(lowering, steps, part, end > approach.start ? next : approach);
        }
    }
    return end;
}
