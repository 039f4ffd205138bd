#include "realizer/planner/hands.h"

/* A rest is held this long, or until this long after the speech's end. */
static const BmlTime rest_hold = MILLISECONDS(4500), rest_linger = MILLISECONDS(1100);

/* After this long without an accent, the hands are left to fall. */
static const BmlTime longest_pause = MILLISECONDS(1500);

/* Seated, the hands must clear the thighs. */
float hands_height(const Speaker *speaker, float standing) {
    const float lift = 0.11F;
    const float lowest_seated = 0.1F;
    const float easy = 0.1F;
    const float highest = 0.2F;
    float height = speaker->is_seated ? maximum(standing + lift, lowest_seated) : standing;
    return soft_limit(height, easy, highest);
}

void hands_notice_losses(HandPlan *plan, const Speaker *speaker) {
    FOR_EACH_SIDE(side, SIDE_BOTH) {
        PlannedHand *hand = &plan->sides[side_index(side)];
        if (hand->started < speaker->writer.now &&
            !low_priority_holds_arm(speaker->writer.low, side, speaker->writer.now)) {
            *hand = (PlannedHand){0};
        }
    }
}

/* ---- Rests ---- */

/* A quiet speaker keeps coming back to the same rest. */
static Choice choose_rest(HandPlan *plan, Speaker *speaker) {
    if (plan_chance(&speaker->writer, square(speaker->expressivity))) {
        plan->rest_turn += 1 + plan_chance(&speaker->writer, 0.5F);
    }
    return choice_in_turn(speaker, &speaker_rule(speaker, RULE_REST)->one_hand, plan->rest_turn);
}

/* A quiet speaker's rest is narrower, and has a small `amount`, by which the body sways less. */
static Variation vary_rest(Speaker *speaker, bool rises) {
    const float lift_from_lap = 0.12F; /* so that the fingers clear the thigh as they turn */
    const float quietest_amount = 0.2F;
    const float narrowest = -0.05F;
    const float widest = -0.01F;
    Variation variation = {.size_change = mix(quietest_amount, 1, speaker->expressivity) - 1};
    variation.height = hands_height(speaker, speaker->habits.height / 2 +
                                                 plan_between(&speaker->writer, -0.06F, 0.04F));
    variation.height += rises && speaker->is_seated ? lift_from_lap : 0;
    variation.width = mix(narrowest, widest, speaker->expressivity) +
                      plan_between(&speaker->writer, -0.02F, 0.02F);
    return variation;
}

static void plan_rest(HandPlan *plan, Speaker *speaker, Side side, BmlTime start) {
    PlanWriter *writer = &speaker->writer;
    PlannedHand *hand = &plan->sides[side_index(side)];
    Choice rest = choose_rest(plan, speaker);
    start = later(start, plan_earliest(writer));
    bool rises = !hand_is_up(hand, start);
    BmlTime arrival = start + time_scaled(rest.stroke, plan_between(writer, 0.85F, 1.25F)) +
                      (rises ? RISE_FROM_HANGING : 0);
    BmlTime linger = rest_linger + plan_seconds(writer, 0, 0.3F);
    BmlTime relax = later(arrival, speaker_until(speaker, arrival + rest_hold, linger));
    if (rest.entry) {
        plan_gesture(writer, rest.entry, hand_on(side), vary_rest(speaker, rises),
                     (PlannedTimes){start, .stroke = arrival, relax, relax + FALL_TO_HANGING});
    }
    BmlTime stay = plan_seconds(writer, mix(4, 1.2F, speaker->expressivity),
                                mix(4.4F, 3, speaker->expressivity));
    *hand = (PlannedHand){start, start, relax, arrival + stay, .risen = rises ? arrival : 0};
}

static void plan_drop(HandPlan *plan, Speaker *speaker, Side side, BmlTime start) {
    Choice drop = choice_draw(speaker, &speaker_rule(speaker, RULE_DROP)->one_hand, &plan->recent);
    start = later(start, plan_earliest(&speaker->writer));
    BmlTime arrival = start + time_scaled(drop.stroke, plan_between(&speaker->writer, 0.9F, 1.15F));
    if (drop.entry) {
        plan_gesture(&speaker->writer, drop.entry, hand_on(side), (Variation){0},
                     (PlannedTimes){start, .stroke = arrival, arrival});
    }
    plan->sides[side_index(side)] = (PlannedHand){start, .free_from = start};
}

static bool should_hang(const HandPlan *plan, const Speaker *speaker, Side side) {
    return !speaker->is_seated && plan->passage.other_hangs &&
           plan->passage.side == other_side(side);
}

void hands_plan_rests(HandPlan *plan, Speaker *speaker, BmlTime until) {
    const BmlTime in_time = MILLISECONDS(50);
    const BmlTime longest_linger = MILLISECONDS(1800);
    BmlTime now = speaker->writer.now;
    hands_notice_losses(plan, speaker);
    FOR_EACH_SIDE(side, SIDE_BOTH) {
        PlannedHand *hand = &plan->sides[side_index(side)];
        if (!hand_is_up(hand, now)) {
            continue;
        }
        BmlTime due = earlier(hand->rest_due, hand->held_until - in_time);
        if (speaker->end < hand->held_until - longest_linger) { /* the end was not known then */
            due = earlier(due, later(speaker->end, hand->free_from));
        }
        if (due > earlier(until, speaker->end)) {
            continue;
        }
        bool is_over = due - plan->last_accent > longest_pause;
        if (should_hang(plan, speaker, side) || (is_over && !speaker->is_seated)) {
            plan_drop(plan, speaker, side, due);
        } else if (!is_over || hand->is_in_unit) {
            plan_rest(plan, speaker, side, due);
        }
    }
}

/* ---- Passages ---- */

/* The hands take turns at working alone. */
bool hands_begin_passage(HandPlan *plan, Speaker *speaker, const Accent *accent) {
    const BmlTime wait_for_phrase = MILLISECONDS(1500);
    if (accent->start < plan->passage.end + (accent->before ? 0 : wait_for_phrase)) {
        return false;
    }
    PlanWriter *writer = &speaker->writer;
    Passage *passage = &plan->passage;
    Side single = passage->last_single ? other_side(passage->last_single)
                                       : body_status(writer->low->body).dominant;
    bool has_both =
        plan_chance(writer, passage->side == SIDE_BOTH ? square(speaker->habits.both_hands) / 2
                                                       : speaker->habits.both_hands);
    passage->side = has_both ? SIDE_BOTH : single;
    passage->last_single = has_both ? passage->last_single : single;
    passage->other_hangs =
        plan_chance(writer, speaker->habits.drops * square(speaker->expressivity));
    passage->end =
        accent->start + (has_both ? plan_seconds(writer, 3, 7) : plan_seconds(writer, 2, 4.5F));
    return true;
}

/* A few words are not worth it. */
void hands_raise(HandPlan *plan, Speaker *speaker, BmlTime start) {
    const BmlTime shortest_speech = MILLISECONDS(1500);
    FOR_EACH_SIDE(side, SIDE_BOTH) {
        if (!hand_is_up(&plan->sides[side_index(side)], start) &&
            !should_hang(plan, speaker, side) && speaker->end - start > shortest_speech) {
            plan_rest(plan, speaker, side,
                      later(start, plan->sides[side_index(side)].started) +
                          plan_seconds(&speaker->writer, 0.01F, 0.25F));
        }
    }
}
