/* Makes behaviours of low priority, exactly as the JSON that write_planned gives for them would be
 * read, and queues them. It also draws the planner's random numbers. */
#pragma once

#include "bml/model/lexicon.h"
#include "realizer/motion/random_streams.h"
#include "realizer/planner/low_priority.h"

/* Times are on the character's clock. */
typedef struct {
    LowPriority *low;
    uint64_t seed;
    RandomStream stream;
    int64_t draws;

    BmlTime now;
    uint64_t block, sender;
    BmlTime origin;     /* from which the block's times count */
    BmlTime last_start; /* a behaviour that started later would make the block longer */

    BmlPlanListener *listener; /* or NULL */
    void *user;
} PlanWriter;

/* A behaviour's sync points, of which 0 is one that is not given. If `start` has passed, they all
 * move later, or the behaviour is left out. */
typedef struct {
    BmlTime start, ready, stroke, relax, end;
} PlannedTimes;

/* The earliest that a behaviour can start. It is after this instant, so that it makes no difference
 * which of the instant's messages came first. */
static inline BmlTime plan_earliest(const PlanWriter *writer) {
    return writer->now + BML_MILLISECOND;
}

/* Each of these draws a new random number. */
float plan_between(PlanWriter *writer, float low, float high);
BmlTime plan_seconds(PlanWriter *writer, float low, float high);
bool plan_chance(PlanWriter *writer, float chance);
size_t plan_index(PlanWriter *writer, size_t count);

void plan_gesture(const PlanWriter *writer, const LexiconEntry *gesture, Hand hand,
                  Variation variation, PlannedTimes times);
void plan_body(const PlanWriter *writer, BodyMovement movement, float amount, PlannedTimes times);
void plan_head(const PlanWriter *writer, HeadMove move, PlannedTimes times);
void plan_lexeme(const PlanWriter *writer, Lexeme lexeme, float amount, PlannedTimes times);
void plan_emotion(const PlanWriter *writer, Emotion emotion, float amount, PlannedTimes times);

/* The eyes look that way, and the head turns by `head_amount` after them. */
void plan_look_away(const PlanWriter *writer, DirectionWord direction, float head_amount,
                    PlannedTimes times);
