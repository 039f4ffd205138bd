#include "realizer/planner/strokes.h"

/* At the highest expressivity, a usual accent gets a stroke about this long after the last. */
static const float usual_seconds_between_strokes = 0.6F;
static const BmlTime shortest_between_strokes = MILLISECONDS(330);

/* From a gesture's start to its stroke: at least this long, and this share of its natural time. */
static const BmlTime shortest_preparation = MILLISECONDS(430);
static const double least_ease = 0.76;

/* From a pulse's start to its stroke, and from there to its end. */
static const BmlTime shortest_pulse = MILLISECONDS(150), recoil = MILLISECONDS(380);

/* A stroke that would be later than this after its vowel begins is not made. */
static const BmlTime latest_beat = MILLISECONDS(30);

/* A gesture is held this long, or until this long after the speech's end. */
static const BmlTime gesture_hold = MILLISECONDS(2600), gesture_linger = MILLISECONDS(450);

/* A gesture with a meaning is not made again so soon. */
static const BmlTime shortest_between_repeats = MILLISECONDS(5000);

enum { MAX_PULSES = 3 };

/* When a stroke should land, and the latest that it may. */
typedef struct {
    BmlTime time, latest;
    float strength;
} Target;

static BmlTime free_from(const StrokePlan *plan, const Speaker *speaker, Side used) {
    BmlTime time = plan_earliest(&speaker->writer);
    FOR_EACH_SIDE(side, used) {
        time = later(time, plan->hands.sides[side_index(side)].free_from);
    }
    return time;
}

/* The extra time for a stroke, if a hand is not up by then. */
static BmlTime time_to_rise(const StrokePlan *plan, Side used, BmlTime stroke) {
    bool hangs = false;
    FOR_EACH_SIDE(side, used) {
        const PlannedHand *hand = &plan->hands.sides[side_index(side)];
        hangs |= !hand_is_up(hand, stroke) || stroke - shortest_preparation / 2 < hand->risen;
    }
    return hangs ? RISE_FROM_HANGING : 0;
}

static Side choose_sides(const StrokePlan *plan, Speaker *speaker, const ConversationRule *rule,
                         Target target) {
    PlanWriter *writer = &speaker->writer;
    Side single = plan->hands.passage.side == SIDE_BOTH ? SIDE_NONE : plan->hands.passage.side;
    const float both_in_single_passage = 0.06F;
    const float both_in_double_passage = 0.72F;
    float both = (single ? both_in_single_passage : both_in_double_passage) * speaker->energy *
                 (0.5F + target.strength);
    if (rule->both_hands.count > 0 && (rule->one_hand.count == 0 || plan_chance(writer, both))) {
        return SIDE_BOTH;
    }
    if (rule->alternates && (plan->last_side == SIDE_LEFT || plan->last_side == SIDE_RIGHT)) {
        return other_side(plan->last_side);
    }
    Side side = plan_chance(writer, 0.5F) ? SIDE_LEFT : SIDE_RIGHT;
    bool is_busy = free_from(plan, speaker, side) + shortest_preparation > target.time;
    return single ? single : is_busy ? other_side(side) : side;
}

/* `ease` is the share of its natural time that the gesture has. A hurried one is smaller, and
 * nearer to its usual place. */
static Variation vary(Speaker *speaker, float strength, Side used, float ease) {
    const float smallest = 0.5F; /* by expressivity */
    const float largest = 1.08F; /* by expressivity */
    const float lowest = -0.12F; /* arm lengths, at no expressivity */
    const float room_for_both = 0.03F;
    PlanWriter *writer = &speaker->writer;
    const Habits *habits = &speaker->habits;
    float scatter = speaker->expressivity * speaker->energy * square(ease);
    float size = mix(smallest, largest, speaker->expressivity) * habits->size * speaker->energy *
                 mix(0.8F, 1.15F, strength) * plan_between(writer, 0.85F, 1.15F);
    Variation variation = {.size_change = soft_limit(size, 1.05F, 1.35F) * ease - 1};
    variation.height = hands_height(speaker, lowest * (1 - speaker->expressivity) + habits->height +
                                                 scatter * plan_between(writer, -0.12F, 0.17F));
    variation.width = habits->width + (used == SIDE_BOTH ? room_for_both : 0) +
                      scatter * plan_between(writer, -0.08F, 0.06F);
    return variation;
}

static void note_stroke(StrokePlan *plan, Speaker *speaker, Side side, BmlTime done) {
    PlannedHand *hand = &plan->hands.sides[side_index(side)];
    hand->free_from = done;
    hand->rest_due = done + plan_seconds(&speaker->writer, 0.15F, 0.6F);
}

/* Two hands are never quite alike: the second is a little smaller, lower and earlier. */
static void write_gesture(Speaker *speaker, Choice choice, Side used, Variation variation,
                          PlannedTimes times) {
    PlanWriter *writer = &speaker->writer;
    Side dominant = body_status(writer->low->body).dominant;
    plan_gesture(writer, choice.entry, hand_on(used == SIDE_BOTH ? dominant : used), variation,
                 times);
    if (used == SIDE_BOTH && !choice.is_two_handed) {
        variation.size_change -= plan_between(writer, 0, 0.25F);
        variation.height -= speaker->is_seated ? 0 : plan_between(writer, -0.02F, 0.07F);
        times.stroke -= plan_seconds(writer, 0, 0.04F);
        plan_gesture(writer, choice.entry, hand_on(other_side(dominant)), variation, times);
    }
}

static void write_pulse(Speaker *speaker, Choice pulse, Side used, float size, BmlTime earliest,
                        BmlTime stroke) {
    plan_gesture(&speaker->writer, pulse.entry, used == SIDE_BOTH ? HAND_BOTH : hand_on(used),
                 (Variation){.size_change = size - 1},
                 (PlannedTimes){later(earliest, stroke - pulse.stroke), .stroke = stroke,
                                .end = stroke + recoil});
}

/* A hand that rests in front often echoes the other's stroke. */
static void plan_echo(StrokePlan *plan, Speaker *speaker, Side side, BmlTime stroke) {
    const PlannedHand *hand = &plan->hands.sides[side_index(side)];
    Choice pulse =
        choice_draw(speaker, &speaker_rule(speaker, RULE_PULSE)->one_hand, &plan->hands.recent);
    BmlTime earliest = later(free_from(plan, speaker, side), stroke - 2 * pulse.stroke);
    if (pulse.entry && hand_is_up(hand, stroke + recoil) && stroke < hand->rest_due &&
        earliest + pulse.stroke <= stroke &&
        plan_chance(&speaker->writer, 0.7F * speaker->expressivity)) {
        write_pulse(speaker, pulse, side, plan_between(&speaker->writer, 0.3F, 0.7F), earliest,
                    stroke);
    }
}

/* A gesture that has been found time for. */
typedef struct {
    Choice choice;
    Side used;
    BmlTime earliest, rise, time; /* its earliest start, time_to_rise, and its stroke */
    float strength;
} PlannedStroke;

static void commit_stroke(StrokePlan *plan, Speaker *speaker, const PlannedStroke *stroke) {
    BmlTime natural = stroke->choice.stroke;
    BmlTime preparation =
        time_scaled(natural, speaker->habits.tempo * plan_between(&speaker->writer, 0.95F, 1.25F));
    BmlTime start = later(stroke->earliest,
                          stroke->time - earlier(preparation + stroke->rise, LONGEST_PREPARATION));
    float ease =
        minimum((float)(stroke->time - start - stroke->rise) / (float)later(natural, 1), 1);
    BmlTime done = stroke->time + stroke->choice.follow_through;
    BmlTime relax =
        later(done + gesture_linger, speaker_until(speaker, done + gesture_hold, gesture_linger));
    write_gesture(speaker, stroke->choice, stroke->used,
                  vary(speaker, stroke->strength, stroke->used, ease),
                  (PlannedTimes){start, .stroke = stroke->time, relax, relax + FALL_TO_HANGING});
    FOR_EACH_SIDE(side, stroke->used) {
        plan->hands.sides[side_index(side)] =
            (PlannedHand){start, .held_until = relax, .is_in_unit = true};
        note_stroke(plan, speaker, side, done);
    }
    if (stroke->used != SIDE_BOTH) {
        plan_echo(plan, speaker, other_side(stroke->used), stroke->time);
    }
    recent_add(&plan->hands.recent, stroke->choice, stroke->time);
    plan->last_stroke = stroke->time;
    plan->last_side = stroke->used;
    plan->pulses = 0;
}

/* Returns false if the rule has no gesture that can be made in time. */
static bool plan_stroke(StrokePlan *plan, Speaker *speaker, const ConversationRule *rule,
                        Target target) {
    Side used = choose_sides(plan, speaker, rule, target);
    Choice choice = choice_draw(speaker, used == SIDE_BOTH ? &rule->both_hands : &rule->one_hand,
                                &plan->hands.recent);
    if (!choice.entry) {
        return false;
    }
    used = choice.is_two_handed ? SIDE_BOTH : used;
    PlannedStroke stroke = {choice, used, free_from(plan, speaker, used),
                            time_to_rise(plan, used, target.time), .strength = target.strength};
    BmlTime needed =
        stroke.rise + later(shortest_preparation, time_scaled(choice.stroke, least_ease));
    stroke.time = later(target.time, stroke.earliest + needed);
    bool may_repeat = rule->alternates || rule == speaker_rule(speaker, RULE_BEAT);
    bool is_repeat =
        stroke.time - recent_time(&plan->hands.recent, choice.entry) < shortest_between_repeats;
    bool is_made = stroke.time <= target.latest && (may_repeat || !is_repeat);
    if (is_made) {
        commit_stroke(plan, speaker, &stroke);
    }
    return is_made;
}

/* A pulse beats in the place and the shape of the last gesture. Returns false if there is none. */
static bool plan_pulse(StrokePlan *plan, Speaker *speaker, Target target) {
    const BmlTime longest_wait = MILLISECONDS(900);
    const BmlTime shortest_recoil = MILLISECONDS(120);
    const float pulse_size = 1.25F;
    BmlTime earliest = free_from(plan, speaker, plan->last_side);
    bool may_pulse = plan->pulses < MAX_PULSES && earliest + shortest_pulse <= target.time &&
                     target.time - plan->last_stroke < longest_wait;
    FOR_EACH_SIDE(side, plan->last_side) {
        const PlannedHand *hand = &plan->hands.sides[side_index(side)];
        may_pulse &= hand->is_in_unit && hand_is_up(hand, target.time + recoil);
    }
    Choice pulse = may_pulse ? choice_draw(speaker, &speaker_rule(speaker, RULE_PULSE)->one_hand,
                                           &plan->hands.recent)
                             : (Choice){0};
    if (!pulse.entry) {
        return false;
    }
    write_pulse(speaker, pulse, plan->last_side,
                pulse_size * (1 + vary(speaker, target.strength, plan->last_side, 1).size_change),
                earliest, target.time);
    FOR_EACH_SIDE(side, plan->last_side) {
        note_stroke(plan, speaker, side, target.time + shortest_recoil);
    }
    plan->last_stroke = target.time;
    plan->pulses++;
    return true;
}

/* ---- Accents ---- */

/* As a share of the rate at the highest expressivity. */
static float stroke_rate(const Speaker *speaker) {
    return speaker->expressivity * mix(0.25F, 1, speaker->expressivity);
}

static bool wants_meaning(const Speaker *speaker, const QueuedAccent *queued) {
    const ConversationRule *rule = queued->accent.rule;
    return rule && rule->one_hand.count + rule->both_hands.count > 0 &&
           queued->luck < rule->chance * stroke_rate(speaker);
}

/* Whether a stroke on the first accent would leave no time for a better one. */
static bool should_wait(const Speaker *speaker, const QueuedAccent *accents, size_t count) {
    const float stronger_by = 0.05F;
    const float far_stronger_by = 0.22F;
    const BmlTime worth_waiting = MILLISECONDS(580);
    bool is_meant = wants_meaning(speaker, accents);
    for (size_t i = 1; i < count; i++) {
        BmlTime gap = accents[i].accent.time - accents->accent.time;
        bool outranks = is_meant ? wants_meaning(speaker, &accents[i]) &&
                                       accents[i].accent.rule->chance > accents->accent.rule->chance
                                 : wants_meaning(speaker, &accents[i]);
        float margin = gap < shortest_between_strokes ? stronger_by : far_stronger_by;
        bool is_stronger =
            !is_meant && accents[i].accent.strength > accents->accent.strength + margin;
        if ((outranks && gap < shortest_preparation) || (is_stronger && gap < worth_waiting)) {
            return true;
        }
    }
    return false;
}

/* The urge for a beat grows with the accent's strength and with the time since the last stroke. */
static bool wants_beat(const StrokePlan *plan, Speaker *speaker, Target target) {
    const float least_strength = 0.36F;
    const float most_urge = 1.6F;
    BmlTime gap = target.time - plan->last_stroke;
    float rate = stroke_rate(speaker) * speaker->energy / usual_seconds_between_strokes;
    float urge = target.strength * minimum((float)time_to_seconds(gap) * rate, most_urge);
    return gap >= shortest_between_strokes && target.strength >= least_strength &&
           urge > plan_between(&speaker->writer, 0.25F, 0.7F);
}

/* An accent that arrived too late is taken to be followed by another. */
static Target predicted(const Speaker *speaker, Target late) {
    const BmlTime usual_foot = MILLISECONDS(480);
    BmlTime now = plan_earliest(&speaker->writer);
    return (Target){later(late.time + usual_foot, now + shortest_preparation),
                    now + LONGEST_PREPARATION, late.strength};
}

static bool plan_beat(StrokePlan *plan, Speaker *speaker, const Accent *accent, Target target) {
    const float pulse_chance = 0.4F;
    const ConversationRule *beat = speaker_rule(speaker, RULE_BEAT);
    if (speaker->is_live && target.time < plan_earliest(&speaker->writer) + shortest_pulse) {
        target = predicted(speaker, target);
    }
    if (!wants_beat(plan, speaker, target)) {
        return false;
    }
    bool prefers_pulse = !accent->before && plan_chance(&speaker->writer, pulse_chance);
    if ((prefers_pulse && plan_pulse(plan, speaker, target)) ||
        plan_stroke(plan, speaker, beat, target) || plan_pulse(plan, speaker, target)) {
        return true;
    }
    return speaker->is_live && plan_stroke(plan, speaker, beat, predicted(speaker, target));
}

/* Nothing can be prepared before a speech's first words, or before a live one has arrived. So a
 * gesture with a meaning may then be late, and one that is nearly always made may miss its word. */
static bool plan_meaning(StrokePlan *plan, Speaker *speaker, const Accent *accent, Target target) {
    const float nearly_always = 0.75F;
    BmlTime prepared = plan_earliest(&speaker->writer) + LONGEST_PREPARATION;
    if (speaker->is_live) {
        target.latest = accent->end + shortest_preparation;
    } else if (accent->time < prepared) {
        target.latest = later(accent->end, accent->rule->chance >= nearly_always ? prepared : 0);
    }
    return plan_stroke(plan, speaker, accent->rule, target);
}

bool strokes_plan_accent(StrokePlan *plan, Speaker *speaker, const QueuedAccent *accents,
                         size_t count) {
    const float always_raises_from = 0.25F; /* an expressivity */
    PlanWriter *writer = &speaker->writer;
    const Accent *accent = &accents->accent;
    hands_notice_losses(&plan->hands, speaker);
    bool begins_passage = hands_begin_passage(&plan->hands, speaker, accent);
    Target target = {accent->time - plan_seconds(writer, 0, 0.05F), accent->time + latest_beat,
                     accent->strength};
    bool has_stroke =
        !should_wait(speaker, accents, count) &&
        ((wants_meaning(speaker, accents) && plan_meaning(plan, speaker, accent, target)) ||
         plan_beat(plan, speaker, accent, target));
    if ((begins_passage || accent->before == BOUNDARY_SENTENCE) &&
        plan_chance(writer, speaker->expressivity / always_raises_from)) {
        hands_raise(&plan->hands, speaker,
                    later(accent->start - LONGEST_PREPARATION / 2, plan_earliest(writer)));
    }
    plan->hands.last_accent = accent->end;
    return has_stroke;
}
