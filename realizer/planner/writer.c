#include "realizer/planner/writer.h"

#include "bml/json/forms.h"
#include "bml/json/write_behaviour.h"
#include "bml/model/composite.h"

/* A behaviour that would be later than this is left out. */
static const BmlTime longest_delay = MILLISECONDS(600);

float plan_between(PlanWriter *writer, float low, float high) {
    return mix(low, high, (float)random_unit(writer->seed, writer->stream, writer->draws++));
}

BmlTime plan_seconds(PlanWriter *writer, float low, float high) {
    return time_from_seconds(plan_between(writer, low, high));
}

bool plan_chance(PlanWriter *writer, float chance) {
    return plan_between(writer, 0, 1) < chance;
}

size_t plan_index(PlanWriter *writer, size_t count) {
    return (size_t)plan_between(writer, 0, (float)count) % count;
}

/* To two decimals, for a person who edits the plan. Adding zero turns -0 into 0. */
static float rounded(float amount) {
    return (float)(round(amount * 100.0) / 100 + 0.0);
}

/* Fills in the points as a message would give them, in whole milliseconds from the origin. Returns
 * false if the behaviour cannot be played in time. */
static bool give_points(const PlanWriter *writer, PlannedTimes times,
                        TimeValue points[SYNC_COUNT]) {
    const BmlTime given[SYNC_COUNT] = {
        times.start, times.ready, [SYNC_STROKE] = times.stroke, [SYNC_RELAX] = times.relax,
        times.end};
    BmlTime delay = later(plan_earliest(writer) - times.start, 0);
    BmlTime previous = 0;
    for (Sync sync = SYNC_START; sync < SYNC_COUNT; sync++) {
        if (given[sync] || sync == SYNC_START) {
            BmlTime time =
                (given[sync] + delay - writer->origin) / BML_MILLISECOND * BML_MILLISECOND;
            previous = later(previous, sync == SYNC_START
                                           ? earlier(time, writer->last_start - writer->origin)
                                           : time);
            points[sync] = (TimeValue){"", .time = previous};
        }
    }
    return delay <= longest_delay && writer->origin + points[SYNC_START].time > writer->now;
}

/* A named gesture's `sync` has its natural pace. */
static void write(const PlanWriter *writer, Behaviour *behaviour, PlannedTimes times) {
    Timing timing = {0};
    if (!give_points(writer, times, timing.points)) {
        return;
    }
    if (behaviour->kind == KIND_NAMED_GESTURE) {
        composite_fit(timing.points, behaviour->sync);
    } else {
        timing_resolve(timing, behaviour->kind, false, NULL, NULL, behaviour->sync);
    }
    behaviour->priority = PRIORITY_LOW;
    for (Sync sync = SYNC_START; sync < SYNC_COUNT; sync++) {
        behaviour->sync[sync] += writer->origin;
        behaviour->anchors |= (timing.points[sync].key ? 1U : 0U) << sync;
    }
    if (low_priority_add(writer->low, behaviour, writer->block, writer->now) && writer->listener) {
        char *json = write_planned(behaviour, writer->origin);
        writer->listener(writer->user, writer->sender, json);
        free(json);
    }
}

void plan_gesture(const PlanWriter *writer, const LexiconEntry *gesture, Hand hand,
                  Variation variation, PlannedTimes times) {
    Behaviour behaviour = {KIND_NAMED_GESTURE,
                           .composite = {gesture->script, hand,
                                         .amount = rounded(clamp(1 + variation.size_change, 0, 2)),
                                         .height = rounded(variation.height),
                                         .width = rounded(variation.width), .name = gesture->name}};
    composite_find_phases(gesture->script, behaviour.composite.phases);
    memcpy(behaviour.sync, behaviour.composite.phases, sizeof behaviour.sync);
    write(writer, &behaviour, times);
}

void plan_body(const PlanWriter *writer, BodyMovement movement, float amount, PlannedTimes times) {
    Behaviour behaviour = default_fields(KIND_GESTURE).behaviour;
    behaviour.gesture.parts = GESTURE_BODY;
    behaviour.gesture.body_movement = movement;
    behaviour.gesture.body_amount = rounded(amount);
    write(writer, &behaviour, times);
}

void plan_head(const PlanWriter *writer, HeadMove move, PlannedTimes times) {
    move.amount = rounded(move.amount);
    move.stroke_pinned = times.stroke != 0;
    write(writer, &(Behaviour){KIND_HEAD, .head = move}, times);
}

void plan_lexeme(const PlanWriter *writer, Lexeme lexeme, float amount, PlannedTimes times) {
    LexemeUse use = {lexeme, SIDE_BOTH, rounded(amount)};
    write(writer, &(Behaviour){KIND_FACE, .face = {.lexemes = {&use, 1, 1}, .amount = use.amount}},
          times);
}

void plan_emotion(const PlanWriter *writer, Emotion emotion, float amount, PlannedTimes times) {
    write(writer, &(Behaviour){KIND_FACE, .face = {emotion, .amount = rounded(amount)}}, times);
}

void plan_look_away(const PlanWriter *writer, DirectionWord direction, float head_amount,
                    PlannedTimes times) {
    const BmlTime head_return = MILLISECONDS(200); /* longer than the eyes' */
    Behaviour gaze = default_fields(KIND_GAZE).behaviour;
    gaze.gaze.influence = INFLUENCE_EYES;
    gaze.gaze.target.direction = direction;
    snprintf(gaze.gaze.target.name, sizeof gaze.gaze.target.name, "%s",
             vocabulary_name(&gaze_targets, (int)direction));
    write(writer, &gaze, times);
    times.end += head_return;
    HeadLexeme turn = word_directions[direction].left > 0 ? HEAD_ROTATE_LEFT : HEAD_ROTATE_RIGHT;
    plan_head(writer, (HeadMove){turn, .amount = head_amount}, times);
}
