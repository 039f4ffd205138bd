#include "bml/sigml/manual/manual.h"

#include "bml/sigml/common/grammar.h"
#include "bml/sigml/manual/motions.h"
#include "bml/sigml/manual/postures.h"

static const double still_seconds = 0.3; /* for which a posture with no motion is held */
static const size_t most_strokes = 64;   /* that an arm follows from one location */

/* A part of a sign has the flags of the whole, unless it gives its own. */
static bool inherited_flag(Lowering *lowering, const XmlNode *manual, const char *name) {
    while (!xml_attribute(manual, name) && xml_is(manual->parent, "sign_manual")) {
        manual = manual->parent;
    }
    return attribute_flag((Element){lowering, manual}, name);
}

static void read_flags(Scope *scope, const XmlNode *manual) {
    Lowering *lowering = scope->lowering;
    scope->symmetry.left_right = inherited_flag(lowering, manual, "lr_symm");
    scope->symmetry.up_down = inherited_flag(lowering, manual, "ud_symm");
    scope->symmetry.in_out = inherited_flag(lowering, manual, "oi_symm");
    Side alone = inherited_flag(lowering, manual, "nondominant") ? SIDE_LEFT : SIDE_RIGHT;
    scope->opposes_lines = scope->opposes_cycles = inherited_flag(lowering, manual, "outofphase");
    scope->hands = inherited_flag(lowering, manual, "both_hands") ? SIDE_BOTH : alone;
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

static double read_part(Lowering *lowering, StepList *steps, const XmlNode *manual,
                        Interval approach) {
    Scope scope = {lowering, steps, .approach = approach};
    read_flags(&scope, manual);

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
    double end = motions_read_sequence(&scope, manual, approach.end);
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
        end = read_part(lowering, steps, owner, approach);
    }
    GRAMMAR_FOREACH(part, owner) {
        if (xml_is(part, "sign_manual") && !(is_manual && steps->is_overfull)) {
            Interval next = {end, end + TRANSITION_SECONDS};
            end = manual_read(lowering, steps, part, end > approach.start ? next : approach);
        }
    }
    return end;
}
