#include "realizer/planner/hands.h"

#include "bml/model/composite.h"

/* At the highest expressivity, a usual accent gets a stroke about this long after the last. */
static const float usual_seconds_between_strokes = 0.6F;
static const BmlTime shortest_between_strokes = MILLISECONDS(330);

/* The time from a gesture's start to its stroke. */
static const BmlTime shortest_preparation = MILLISECONDS(430),
                     rise_from_hanging = MILLISECONDS(130);
static const double least_ease = 0.76; /* the share of its natural time that a gesture needs */
static const BmlTime shortest_pulse = MILLISECONDS(150), recoil = MILLISECONDS(380);

/* A stroke that would be later than this after its vowel begins is not made. */
static const BmlTime latest_beat = MILLISECONDS(30);

static const BmlTime gesture_hold = MILLISECONDS(2600), rest_hold = MILLISECONDS(4500);
static const BmlTime gesture_linger = MILLISECONDS(450), rest_linger = MILLISECONDS(1100);
static const BmlTime fall = MILLISECONDS(950);

/* After this long without an accent, the hands are left to fall. */
static const BmlTime longest_pause = MILLISECONDS(1500);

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
    return speaker->repertoire->rules.items[rule];
}

/* In arm lengths. Seated, the hands must clear the thighs. */
static float height_for(const Speaker *speaker, float standing) {
    const float lift = 0.09F, lowest_seated = 0.05F, easy = 0.1F, highest = 0.2F;
    float height = speaker->is_seated ? maximum(standing + lift, lowest_seated) : standing;
    return soft_limit(height, easy, highest);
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
    const float least_liking = 0.1F, recent_share = 0.04F;
    const LexiconEntry *chosen = NULL;
    float total = 0;
    for (int i = 0; i < choices->count; i++) {
        const LexiconEntry *entry =
            &speaker->repertoire->gestures.entries.items[choices->entries[i]];
        float liking = (float)random_unit(speaker->writer.seed, RANDOM_LIKING, choices->entries[i]);
        float weight = (least_liking + liking * square(liking)) *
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

/* A quiet speaker keeps coming back to the same rest. */
static Choice choose_rest(HandPlan *plan, Speaker *speaker) {
    const GestureChoices *rests = &fixed_rule(speaker, RULE_REST)->one_hand;
    if (rests->count == 0) {
        return (Choice){0};
    }
    if (plan_chance(&speaker->writer, square(speaker->expressivity))) {
        plan->rest_turn += 1 + plan_chance(&speaker->writer, 0.5F);
    }
    int entry = rests->entries[plan->rest_turn % (unsigned)rests->count];
    return describe(&speaker->repertoire->gestures.entries.items[entry]);
}

static void plan_rest(HandPlan *plan, Speaker *speaker, Side side, BmlTime start) {
    PlanWriter *writer = &speaker->writer;
    PlannedHand *hand = &plan->sides[side_index(side)];
    const float quietest_rest = 0.2F; /* its amount, by which the body sways */
    Choice rest = choose_rest(plan, speaker);
    start = later(start, plan_earliest(writer));
    BmlTime arrival = start + time_scaled(rest.stroke, plan_between(writer, 0.85F, 1.25F)) +
                      (is_up(hand, start) ? 0 : rise_from_hanging);
    BmlTime relax = later(arrival, speaker_until(speaker, arrival + rest_hold,
                                                 rest_linger + plan_seconds(writer, 0, 0.3F)));
    Variation variation = {.height = height_for(speaker, speaker->habits.height / 2 +
                                                             plan_between(writer, -0.06F, 0.04F))};
    variation.width =
        mix(-0.05F, -0.01F, speaker->expressivity) + plan_between(writer, -0.02F, 0.02F);
    variation.size_change = mix(quietest_rest, 1, speaker->expressivity) - 1;
    if (rest.entry) {
        plan_gesture(writer, rest.entry, hand_on(side), variation,
                     (PlannedTimes){start, .stroke = arrival, relax, relax + fall});
    }
    *hand = (PlannedHand){start, start, relax,
                          .rest_due =
                              arrival + plan_seconds(writer, mix(4, 1.2F, speaker->expressivity),
                                                     mix(4.4F, 3, speaker->expressivity))};
}

static void plan_drop(HandPlan *plan, Speaker *speaker, Side side, BmlTime start) {
    Choice drop = choose(plan, speaker, &fixed_rule(speaker, RULE_DROP)->one_hand);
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
    const BmlTime in_time = MILLISECONDS(50), longest_linger = MILLISECONDS(1800);
    BmlTime now = speaker->writer.now;
    notice_lost_hands(plan, speaker);
    FOR_EACH_SIDE(side, SIDE_BOTH) {
        PlannedHand *hand = &plan->sides[side_index(side)];
        if (!is_up(hand, now)) {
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
static void begin_passage(HandPlan *plan, Speaker *speaker, BmlTime start) {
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
    passage->end = start + (has_both ? plan_seconds(writer, 3, 7) : plan_seconds(writer, 2, 4.5F));
}

/* A speaker who has more than a few words to say brings the hands up. */
static void raise_hands(HandPlan *plan, Speaker *speaker, BmlTime start) {
    const BmlTime shortest_speech = MILLISECONDS(1500);
    FOR_EACH_SIDE(side, SIDE_BOTH) {
        if (!is_up(&plan->sides[side_index(side)], start) && !should_hang(plan, speaker, side) &&
            speaker->end - start > shortest_speech) {
            plan_rest(plan, speaker, side,
                      later(start, plan->sides[side_index(side)].started) +
                          plan_seconds(&speaker->writer, 0.01F, 0.25F));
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
    Side single = plan->passage.side == SIDE_BOTH ? SIDE_NONE : plan->passage.side;
    float both = (single ? 0.06F : 0.72F) * speaker->energy * (0.5F + target.strength);
    if (rule->both_hands.count > 0 && (rule->one_hand.count == 0 || plan_chance(writer, both))) {
        return SIDE_BOTH;
    }
    if (rule->alternates && (plan->last_side == SIDE_LEFT || plan->last_side == SIDE_RIGHT)) {
        return other_side(plan->last_side);
    }
    Side side = plan_chance(writer, 0.5F) ? SIDE_LEFT : SIDE_RIGHT;
    return single                                                                ? single
           : free_from(plan, speaker, side) + shortest_preparation > target.time ? other_side(side)
                                                                                 : side;
}

/* `ease` is the share of its natural time that the gesture has. A hurried one is smaller, and
 * nearer to its usual place. */
static Variation vary(Speaker *speaker, float strength, Side used, float ease) {
    const float smallest = 0.5F, largest = 1.08F; /* by expressivity */
    const float lowest = -0.12F;                  /* arm lengths, at no expressivity */
    const float room_for_both = 0.03F;
    PlanWriter *writer = &speaker->writer;
    const Habits *habits = &speaker->habits;
    float scatter = speaker->expressivity * speaker->energy * square(ease);
    float size = mix(smallest, largest, speaker->expressivity) * habits->size * speaker->energy *
                 mix(0.8F, 1.15F, strength) * plan_between(writer, 0.85F, 1.15F);
    Variation variation = {.size_change = soft_limit(size, 1.05F, 1.35F) * ease - 1};
    variation.height = height_for(speaker, lowest * (1 - speaker->expressivity) + habits->height +
                                               scatter * plan_between(writer, -0.12F, 0.17F));
    variation.width = habits->width + (used == SIDE_BOTH ? room_for_both : 0) +
                      scatter * plan_between(writer, -0.08F, 0.06F);
    return variation;
}

static void note_stroke(HandPlan *plan, Speaker *speaker, Side side, BmlTime done) {
    PlannedHand *hand = &plan->sides[side_index(side)];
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
static void plan_echo(HandPlan *plan, Speaker *speaker, Side side, BmlTime stroke) {
    const PlannedHand *hand = &plan->sides[side_index(side)];
    Choice pulse = choose(plan, speaker, &fixed_rule(speaker, RULE_PULSE)->one_hand);
    BmlTime earliest = later(free_from(plan, speaker, side), stroke - 2 * pulse.stroke);
    if (pulse.entry && is_up(hand, stroke + recoil) && stroke < hand->rest_due &&
        earliest + pulse.stroke <= stroke &&
        plan_chance(&speaker->writer, 0.7F * speaker->expressivity)) {
        write_pulse(speaker, pulse, side, plan_between(&speaker->writer, 0.3F, 0.7F), earliest,
                    stroke);
    }
}

/* Returns false if the rule has no gesture that can be made in time. */
static bool plan_stroke(HandPlan *plan, Speaker *speaker, const ConversationRule *rule,
                        Target target) {
    Side used = choose_sides(plan, speaker, rule, target);
    Choice choice = choose(plan, speaker, used == SIDE_BOTH ? &rule->both_hands : &rule->one_hand);
    used = choice.is_two_handed ? SIDE_BOTH : used;
    BmlTime earliest = free_from(plan, speaker, used);
    BmlTime rise =
        is_up(&plan->sides[used == SIDE_LEFT ? 0 : 1], target.time) ? 0 : rise_from_hanging;
    BmlTime stroke =
        later(target.time, earliest + rise +
                               later(shortest_preparation, time_scaled(choice.stroke, least_ease)));
    bool is_repeat =
        choice.entry && stroke - last_made(plan, choice.entry->script) < shortest_between_repeats;
    if (!choice.entry || stroke > target.latest ||
        (is_repeat && !rule->alternates && rule != fixed_rule(speaker, RULE_BEAT))) {
        return false;
    }
    BmlTime preparation = time_scaled(
        choice.stroke, speaker->habits.tempo * plan_between(&speaker->writer, 0.95F, 1.25F));

    BmlTime start = later(earliest, stroke - earlier(preparation + rise, LONGEST_PREPARATION));
    float ease = minimum((float)(stroke - start - rise) / (float)later(choice.stroke, 1), 1);
    BmlTime done = stroke + choice.follow_through;
    BmlTime relax =
        later(done + gesture_linger, speaker_until(speaker, done + gesture_hold, gesture_linger));
    write_gesture(speaker, choice, used, vary(speaker, target.strength, used, ease),
                  (PlannedTimes){start, .stroke = stroke, relax, relax + fall});
    FOR_EACH_SIDE(side, used) {
        plan->sides[side_index(side)] =
            (PlannedHand){start, .held_until = relax, .is_in_unit = true};
        note_stroke(plan, speaker, side, done);
    }
    if (used != SIDE_BOTH) {
        plan_echo(plan, speaker, other_side(used), stroke);
    }
    remember(plan, choice.entry->script, stroke);
    plan->last_stroke = stroke;
    plan->last_side = used;
    plan->pulses = 0;
    return true;
}

/* A pulse beats in the place and the shape of the last gesture. Returns false if there is none. */
static bool plan_pulse(HandPlan *plan, Speaker *speaker, Target target) {
    const BmlTime longest_wait = MILLISECONDS(900), shortest_recoil = MILLISECONDS(120);
    const float pulse_size = 1.25F;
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
    const float stronger_by = 0.05F, far_stronger_by = 0.22F;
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
static bool wants_beat(const HandPlan *plan, Speaker *speaker, Target target) {
    const float least_strength = 0.36F, most_urge = 1.6F;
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

static bool plan_beat(HandPlan *plan, Speaker *speaker, const Accent *accent, Target target) {
    const float pulse_chance = 0.4F;
    const ConversationRule *beat = fixed_rule(speaker, RULE_BEAT);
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

bool hands_plan_accent(HandPlan *plan, Speaker *speaker, const QueuedAccent *accents,
                       size_t count) {
    const BmlTime longest_passage_overrun = MILLISECONDS(1500); /* while it waits for a phrase */
    const Accent *accent = &accents->accent;
    notice_lost_hands(plan, speaker);
    Target target = {accent->time - plan_seconds(&speaker->writer, 0, 0.05F),
                     accent->time + latest_beat, accent->strength};
    bool has_stroke = false;
    bool begins_passage =
        accent->start >= plan->passage.end + (accent->before ? 0 : longest_passage_overrun);
    if (begins_passage) {
        begin_passage(plan, speaker, accent->start);
    }
    if (!should_wait(speaker, accents, count)) {
        /* Nothing can be prepared before a speech's first word, or before a live one has arrived.
         */
        bool is_sudden = accent->time < plan_earliest(&speaker->writer) + shortest_preparation;
        BmlTime latest = speaker->is_live ? accent->end + shortest_preparation
                         : is_sudden      ? later(accent->end, accent->start + LONGEST_PREPARATION)
                                          : target.latest;
        has_stroke = (wants_meaning(speaker, accents) &&
                      plan_stroke(plan, speaker, accent->rule,
                                  (Target){target.time, latest, target.strength})) ||
                     plan_beat(plan, speaker, accent, target);
    }
    if ((begins_passage || accent->before == BOUNDARY_SENTENCE) &&
        plan_chance(&speaker->writer, 4 * speaker->expressivity)) {
        raise_hands(
            plan, speaker,
            later(accent->start - LONGEST_PREPARATION / 2, plan_earliest(&speaker->writer)));
    }
    plan->last_accent = accent->end;
    return has_stroke;
}
