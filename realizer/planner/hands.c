#include "realizer/planner/hands.h"

#include "bml/model/composite.h"

/* At the highest expressivity, a usual accent gets a stroke about this long after the last. */
static const float usual_seconds_between_strokes = 0.6F;
static const BmlTime shortest_between_strokes = MILLISECONDS(330);

/* The time from a gesture's start to its stroke. */
static const BmlTime shortest_preparation = MILLISECONDS(430),
                     rise_from_hanging = MILLISECONDS(130);
static const BmlTime shortest_pulse = MILLISECONDS(150);

/* A stroke that would be later than this after its vowel begins is not made. */
static const BmlTime latest_beat = MILLISECONDS(30);

/* A stream's accent that came too late is taken to be followed by another at about this distance.
 */
static const BmlTime usual_foot = MILLISECONDS(480);

static const BmlTime gesture_hold = MILLISECONDS(2600), rest_hold = MILLISECONDS(4500);
static const BmlTime gesture_linger = MILLISECONDS(450), rest_linger = MILLISECONDS(1100);
static const BmlTime fall = MILLISECONDS(950);

/* After this long without an accent, the hands are left to fall. */
static const BmlTime longest_pause = MILLISECONDS(2000);

/* A gesture with a meaning is not made again so soon. */
static const BmlTime shortest_between_repeats = MILLISECONDS(5000);

enum { MAX_PULSES = 3 };

#define FOR_EACH_SIDE(side, used)                                                                  \
    for (Side side = (used) == SIDE_RIGHT ? SIDE_RIGHT : SIDE_LEFT;                                \
         (side) <= ((used) == SIDE_LEFT ? SIDE_LEFT : SIDE_RIGHT); (side)++)

static Hand hand_on(Side side) {
    return side == SIDE_LEFT ? HAND_LEFT : HAND_RIGHT;
}

static const ConversationRule *fixed_rule(const Speaker *speaker, FixedRule rule) {
    return &speaker->repertoire->rules.items[rule];
}

/* ---- The library ---- */

/* What the planner needs to know of a named gesture. */
typedef struct {
    const LexiconEntry *entry; /* NULL if there is none */
    BmlTime stroke;            /* from its start */
    BmlTime follow_through;    /* from the stroke to the arrival of its last move */
    bool is_two_handed;
} Choice;

static Choice describe(const LexiconEntry *entry) {
    BmlTime phases[SYNC_COUNT];
    composite_find_phases(entry->script, phases);
    Choice choice = {entry, .stroke = phases[SYNC_STROKE]};
    ARRAY_FOREACH(part, entry->script->behaviours) {
        if (part->kind == KIND_GESTURE && part->gesture.parts & GESTURE_PLAYED_BY_ARM) {
            choice.follow_through =
                later(choice.follow_through, part->sync[SYNC_READY] - choice.stroke);
            choice.is_two_handed |= hand_includes(part->gesture.hand, SIDE_RIGHT, SIDE_LEFT);
        }
    }
    return choice;
}

/* When the gesture was last made, if it is among the recent ones; otherwise -FOREVER. */
static BmlTime last_made(const HandPlan *plan, const Script *script) {
    for (size_t i = 0; i < REMEMBERED_GESTURES; i++) {
        if (plan->recent[i].script == script) {
            return plan->recent[i].time;
        }
    }
    return -FOREVER;
}

/* Each speaker has favourites, and avoids what it has just done. */
static Choice choose(const HandPlan *plan, Speaker *speaker, const GestureChoices *choices) {
    const float least_liking = 0.15F, recent_share = 0.04F;
    const LexiconEntry *chosen = NULL;
    float total = 0;
    for (int i = 0; i < choices->count; i++) {
        const LexiconEntry *entry =
            &speaker->repertoire->gestures.entries.items[choices->entries[i]];
        float liking = (float)random_unit(speaker->writer.seed, RANDOM_LIKING, choices->entries[i]);
        float weight = (least_liking + square(liking)) *
                       (last_made(plan, entry->script) > 0 ? recent_share : 1);
        total += weight;
        chosen = plan_chance(&speaker->writer, weight / total) || !chosen ? entry : chosen;
    }
    return chosen ? describe(chosen) : (Choice){0};
}

static void remember(HandPlan *plan, const Script *script, BmlTime time) {
    memmove(plan->recent + 1, plan->recent, sizeof plan->recent - sizeof *plan->recent);
    plan->recent->script = script;
    plan->recent->time = time;
}

/* ---- Rests ---- */

static bool is_up(const PlannedHand *hand, BmlTime time) {
    return time < hand->held_until;
}

/* A `stop` or another behaviour may have taken a hand that the plan has up. */
static void notice_lost_hands(HandPlan *plan, const Speaker *speaker) {
    FOR_EACH_SIDE(side, SIDE_BOTH) {
        PlannedHand *hand = &plan->sides[side_index(side)];
        if (hand->started < speaker->writer.now &&
            !low_priority_holds_arm(speaker->writer.low, side, speaker->writer.now)) {
            *hand = (PlannedHand){0};
        }
    }
}

/* A hand that `drops` passes through the rest, and hangs. */
static void plan_rest(HandPlan *plan, Speaker *speaker, Side side, BmlTime start, bool drops) {
    PlanWriter *writer = &speaker->writer;
    PlannedHand *hand = &plan->sides[side_index(side)];
    Choice rest = choose(plan, speaker, &fixed_rule(speaker, RULE_REST)->one_hand);
    start = later(start, plan_earliest(writer));
    BmlTime arrival = start + time_scaled(rest.stroke, plan_between(writer, 0.85F, 1.25F) +
                                                           (is_up(hand, start) ? 0 : 0.2F));
    BmlTime relax =
        drops ? arrival
              : later(arrival, speaker_until(speaker, arrival + rest_hold,
                                             rest_linger + plan_seconds(writer, 0, 0.3F)));
    Variation variation = {.height =
                               speaker->habits.height / 2 + plan_between(writer, -0.03F, 0.05F),
                           .width = plan_between(writer, -0.01F, 0.04F)};
    if (rest.entry) {
        plan_gesture(writer, rest.entry, hand_on(side), variation,
                     (PlannedTimes){start, .stroke = arrival, relax, relax + fall});
    }
    *hand =
        (PlannedHand){start, start, relax,
                      .rest_due = drops ? BML_NEVER : arrival + plan_seconds(writer, 1.8F, 3.6F)};
}

void hands_plan_rests(HandPlan *plan, Speaker *speaker, BmlTime until) {
    const BmlTime in_time = MILLISECONDS(50), longest_linger = MILLISECONDS(1800);
    BmlTime now = speaker->writer.now;
    notice_lost_hands(plan, speaker);
    FOR_EACH_SIDE(side, SIDE_BOTH) {
        PlannedHand *hand = &plan->sides[side_index(side)];
        if (!is_up(hand, now) || hand->rest_due == BML_NEVER) {
            continue;
        }
        BmlTime due = earlier(hand->rest_due, hand->held_until - in_time);
        if (speaker->end < hand->held_until - longest_linger) { /* the end was not known then */
            due = earlier(due, later(speaker->end, hand->free_from));
        }
        if (due <= earlier(until, speaker->end)) {
            bool is_over = due - plan->last_accent > longest_pause;
            plan_rest(plan, speaker, side, due,
                      is_over || (hand->is_in_unit &&
                                  plan_chance(&speaker->writer,
                                              speaker->habits.drops * speaker->expressivity)));
        }
    }
}

/* A speaker who has more than a few words to say brings both hands up. */
static void raise_hanging_hands(HandPlan *plan, Speaker *speaker, BmlTime start) {
    const BmlTime shortest_speech = MILLISECONDS(1500);
    FOR_EACH_SIDE(side, SIDE_BOTH) {
        if (!is_up(&plan->sides[side_index(side)], start) &&
            speaker->end - start > shortest_speech) {
            plan_rest(plan, speaker, side, start + plan_seconds(&speaker->writer, 0, 0.25F), false);
        }
    }
}

/* ---- Strokes ---- */

/* When a stroke should land, and the latest that it may. */
typedef struct {
    BmlTime time, latest;
    float strength;
} Target;

static BmlTime free_from(const HandPlan *plan, const Speaker *speaker, Side used) {
    BmlTime time = plan_earliest(&speaker->writer);
    FOR_EACH_SIDE(side, used) {
        time = later(time, plan->sides[side_index(side)].free_from);
    }
    return time;
}

static Side choose_sides(const HandPlan *plan, Speaker *speaker, const ConversationRule *rule,
                         Target target) {
    PlanWriter *writer = &speaker->writer;
    float both = speaker->habits.both_hands * speaker->energy * (0.5F + target.strength);
    if (rule->both_hands.count > 0 && (rule->one_hand.count == 0 || plan_chance(writer, both))) {
        return SIDE_BOTH;
    }
    if (rule->alternates && (plan->last_side == SIDE_LEFT || plan->last_side == SIDE_RIGHT)) {
        return other_side(plan->last_side);
    }
    Side dominant = body_status(writer->low->body).dominant;
    Side side =
        plan_chance(writer, speaker->habits.dominant_hand) ? dominant : other_side(dominant);
    return free_from(plan, speaker, side) + shortest_preparation > target.time ? other_side(side)
                                                                               : side;
}

static Variation vary(Speaker *speaker, Target target, Side used) {
    const float smallest = 0.5F, largest = 1.2F; /* by expressivity */
    const float lowest = -0.1F, highest = 0.02F; /* arm lengths, by expressivity */
    const float room_for_both = 0.04F;
    PlanWriter *writer = &speaker->writer;
    float scatter = speaker->expressivity * speaker->energy;
    float size = mix(smallest, largest, speaker->expressivity) * speaker->habits.size *
                 speaker->energy * mix(0.8F, 1.15F, target.strength) *
                 plan_between(writer, 0.85F, 1.15F);
    return (Variation){minimum(size, 1.6F) - 1,
                       mix(lowest, highest, speaker->expressivity) + speaker->habits.height +
                           scatter * plan_between(writer, -0.08F, 0.16F),
                       speaker->habits.width + (used == SIDE_BOTH ? room_for_both : 0) +
                           scatter * plan_between(writer, -0.02F, 0.13F)};
}

static void note_stroke(HandPlan *plan, Speaker *speaker, Side side, BmlTime done) {
    PlannedHand *hand = &plan->sides[side_index(side)];
    hand->free_from = done;
    hand->rest_due = done + plan_seconds(&speaker->writer, 0.2F, 0.75F);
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
        variation.height -= plan_between(writer, -0.02F, 0.07F);
        times.stroke -= plan_seconds(writer, 0, 0.04F);
        plan_gesture(writer, choice.entry, hand_on(other_side(dominant)), variation, times);
    }
}

/* Returns false if the rule has no gesture that can be made in time. */
static bool plan_stroke(HandPlan *plan, Speaker *speaker, const ConversationRule *rule,
                        Target target) {
    Side used = choose_sides(plan, speaker, rule, target);
    Choice choice = choose(plan, speaker, used == SIDE_BOTH ? &rule->both_hands : &rule->one_hand);
    used = choice.is_two_handed ? SIDE_BOTH : used;
    BmlTime earliest = free_from(plan, speaker, used);
    BmlTime stroke = later(target.time, earliest + shortest_preparation);
    bool is_repeat =
        choice.entry && stroke - last_made(plan, choice.entry->script) < shortest_between_repeats;
    if (!choice.entry || stroke > target.latest ||
        (is_repeat && !rule->alternates && rule != fixed_rule(speaker, RULE_BEAT))) {
        return false;
    }
    BmlTime preparation = time_scaled(
        choice.stroke, speaker->habits.tempo * plan_between(&speaker->writer, 0.9F, 1.15F));
    preparation += is_up(&plan->sides[used == SIDE_LEFT ? 0 : 1], stroke) ? 0 : rise_from_hanging;
    BmlTime start = later(earliest, stroke - earlier(preparation, LONGEST_PREPARATION));
    BmlTime done = stroke + choice.follow_through;
    BmlTime relax =
        later(done + gesture_linger, speaker_until(speaker, done + gesture_hold, gesture_linger));
    write_gesture(speaker, choice, used, vary(speaker, target, used),
                  (PlannedTimes){start, .stroke = stroke, relax, relax + fall});
    FOR_EACH_SIDE(side, used) {
        plan->sides[side_index(side)] =
            (PlannedHand){start, .held_until = relax, .is_in_unit = true};
        note_stroke(plan, speaker, side, done);
    }
    remember(plan, choice.entry->script, stroke);
    plan->last_stroke = stroke;
    plan->last_side = used;
    plan->pulses = 0;
    return true;
}

/* A pulse beats in the place and the shape of the last gesture. Returns false if there is none. */
static bool plan_pulse(HandPlan *plan, Speaker *speaker, Target target) {
    const BmlTime longest_wait = MILLISECONDS(900), recoil = MILLISECONDS(380),
                  shortest_recoil = MILLISECONDS(120);
    BmlTime earliest = free_from(plan, speaker, plan->last_side);
    bool may_pulse = plan->pulses < MAX_PULSES && earliest + shortest_pulse <= target.time &&
                     target.time - plan->last_stroke < longest_wait;
    FOR_EACH_SIDE(side, plan->last_side) {
        const PlannedHand *hand = &plan->sides[side_index(side)];
        may_pulse &= hand->is_in_unit && is_up(hand, target.time + recoil);
    }
    Choice pulse =
        may_pulse ? choose(plan, speaker, &fixed_rule(speaker, RULE_PULSE)->one_hand) : (Choice){0};
    if (!pulse.entry) {
        return false;
    }
    Variation variation = {.size_change = vary(speaker, target, plan->last_side).size_change};
    plan_gesture(&speaker->writer, pulse.entry,
                 plan->last_side == SIDE_BOTH ? HAND_BOTH : hand_on(plan->last_side), variation,
                 (PlannedTimes){later(earliest, target.time - pulse.stroke), .stroke = target.time,
                                .end = target.time + recoil});
    FOR_EACH_SIDE(side, plan->last_side) {
        note_stroke(plan, speaker, side, target.time + shortest_recoil);
    }
    plan->last_stroke = target.time;
    plan->pulses++;
    return true;
}

/* ---- Accents ---- */

static bool wants_meaning(const Speaker *speaker, const QueuedAccent *queued) {
    const float share_at_low_expressivity = 0.15F;
    const ConversationRule *rule = queued->accent.rule;
    return rule && rule->one_hand.count + rule->both_hands.count > 0 &&
           queued->luck < rule->chance * mix(share_at_low_expressivity, 1, speaker->expressivity);
}

/* Whether a stroke on the first accent would leave no time for a better one. */
static bool should_wait(const Speaker *speaker, const QueuedAccent *accents, size_t count) {
    const float clearly_stronger = 0.05F;
    bool is_meant = wants_meaning(speaker, accents);
    for (size_t i = 1; i < count; i++) {
        BmlTime gap = accents[i].accent.time - accents->accent.time;
        bool outranks = is_meant ? wants_meaning(speaker, &accents[i]) &&
                                       accents[i].accent.rule->chance > accents->accent.rule->chance
                                 : wants_meaning(speaker, &accents[i]);
        bool is_stronger =
            !is_meant && accents[i].accent.strength > accents->accent.strength + clearly_stronger;
        if ((outranks && gap < shortest_preparation) ||
            (is_stronger && gap < shortest_between_strokes)) {
            return true;
        }
    }
    return false;
}

/* The urge for a beat grows with the accent's strength and with the time since the last stroke. */
static bool wants_beat(const HandPlan *plan, Speaker *speaker, Target target) {
    const float least_strength = 0.3F, most_urge = 1.6F;
    BmlTime gap = target.time - plan->last_stroke;
    float rate =
        powf(speaker->expressivity, 1.4F) * speaker->energy / usual_seconds_between_strokes;
    float urge = target.strength * minimum((float)time_to_seconds(gap) * rate, most_urge);
    return gap >= shortest_between_strokes && target.strength >= least_strength &&
           urge > plan_between(&speaker->writer, 0.25F, 0.7F);
}

static bool plan_beat(HandPlan *plan, Speaker *speaker, const Accent *accent, Target target) {
    const float pulse_chance = 0.4F;
    const ConversationRule *beat = fixed_rule(speaker, RULE_BEAT);
    if (speaker->is_live && target.time < plan_earliest(&speaker->writer) + shortest_pulse) {
        target.time = target.latest =
            later(target.time + usual_foot, plan_earliest(&speaker->writer) + shortest_preparation);
    }
    if (!wants_beat(plan, speaker, target)) {
        return false;
    }
    bool prefers_pulse = !accent->before && plan_chance(&speaker->writer, pulse_chance);
    if ((prefers_pulse && plan_pulse(plan, speaker, target)) ||
        plan_stroke(plan, speaker, beat, target) || plan_pulse(plan, speaker, target)) {
        return true;
    }
    target.time = target.latest =
        later(target.time + usual_foot, plan_earliest(&speaker->writer) + shortest_preparation);
    return speaker->is_live && plan_stroke(plan, speaker, beat, target);
}

bool hands_plan_accent(HandPlan *plan, Speaker *speaker, const QueuedAccent *accents,
                       size_t count) {
    const Accent *accent = &accents->accent;
    notice_lost_hands(plan, speaker);
    Target target = {accent->time - plan_seconds(&speaker->writer, 0, 0.05F),
                     accent->time + latest_beat, accent->strength};
    bool has_stroke = false;
    if (!should_wait(speaker, accents, count)) {
        /* Nothing can be prepared before a speech's first word, or before a live one has arrived.
         */
        bool is_sudden = accent->time < plan_earliest(&speaker->writer) + shortest_preparation;
        BmlTime latest = speaker->is_live ? accent->end + shortest_preparation
                         : is_sudden      ? accent->end
                                          : target.latest;
        has_stroke = (wants_meaning(speaker, accents) &&
                      plan_stroke(plan, speaker, accent->rule,
                                  (Target){target.time, latest, target.strength})) ||
                     plan_beat(plan, speaker, accent, target);
    }
    if (accent->before == BOUNDARY_SENTENCE &&
        plan_chance(&speaker->writer, 4 * speaker->expressivity)) {
        raise_hanging_hands(
            plan, speaker,
            later(accent->start - LONGEST_PREPARATION / 2, plan_earliest(&speaker->writer)));
    }
    plan->last_accent = accent->end;
    return has_stroke;
}
