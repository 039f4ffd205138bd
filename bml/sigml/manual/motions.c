/* Motions that are made of others, and the manner of any. */
#include "bml/sigml/grammar.h"
#include "bml/sigml/manual/player.h"

#include <math.h>
#include <string.h>

static const double posture_change_seconds = 0.3;

/* ---- Ending at a target ---- */

static bool leads_to(const Step *step, const Step *target) {
    return step->kind == STEP_STROKE && step->hand == target->hand && !step->trace.is_exact &&
           step->time.end > target->time.start + MEETING_LAG_SECONDS &&
           step->time.start < target->time.end - MEETING_LAG_SECONDS &&
           step->time.start >= target->time.start - 4 * MEETING_LAG_SECONDS;
}

/* Strokes that run while a hand goes to a place only shape its way there. One line keeps its curve
 * and loses its length; anything else is balanced by a line back. */
static void aim_at(Score *score, size_t first, Step target) {
    Bearing sum = {0};
    size_t count = 0;
    Trace *last = NULL;
    FOR_STEPS_FROM(step, score, first) {
        if (leads_to(step, &target)) {
            sum = bearing_add(sum, trace_offset(&step->trace), -1);
            last = &step->trace;
            last->is_exact = true;
            count++;
        }
    }
    if (count == 1 && last->sweep_degrees == 0) {
        last->metres = 0;
    } else if (target.kind == STEP_PLACE) {
        score_add_offset(score, target.hand, sum, target.time, target.source);
    }
}

/* Hands that meet halfway keep their strokes, which say where that is. */
static void aim_strokes(Score *score, size_t first) {
    for (size_t i = first, count = score->steps.count; i < count; i++) {
        Step step = score->steps.items[i];
        if (step.kind == STEP_PLACE || (step.kind == STEP_MEETING && !step.rendezvous.is_mutual)) {
            aim_at(score, first, step);
        }
    }
}

static double play_targeted(const Player *player, const XmlNode *node, double start) {
    size_t first = player->score->steps.count;
    Player direct = *player;
    direct.opposes_lines = false;
    Stretch whole = {start, play_sequence(&direct, node, start)};
    whole.end = whole.end > start ? whole.end : start + posture_change_seconds;
    Stretch last_leg = whole;
    FOR_STEPS_FROM(step, player->score, first) {
        last_leg.start = fmax(last_leg.start, step->kind == STEP_STROKE ? step->time.start : 0);
    }
    GRAMMAR_FOREACH(child, node) {
        take_location(player, child, last_leg);
    }
    GRAMMAR_FOREACH(child, node) {
        take_handconfig(player, child, whole);
    }
    aim_strokes(player->score, first);
    return whole.end;
}

/* ---- In a row, and at once ---- */

double play_sequence(const Player *player, const XmlNode *node, double start) {
    GRAMMAR_FOREACH(child, node) {
        start = is_motion(child) ? play_motion(player, child, start) : start;
    }
    return start;
}

/* Each child is stretched to last as long as the longest. */
static double play_together(const Player *player, const XmlNode *node, double start, bool splits) {
    typedef struct {
        size_t first;
        double end;
    } Strand;
    Score *score = player->score;
    ARRAY(Strand) strands = {0};
    double end = start;
    GRAMMAR_FOREACH(child, node) {
        Player branch = splits ? player_of_branch(player, strands.count) : *player;
        Strand strand = {score->steps.count, play_motion(&branch, child, start)};
        end = fmax(end, strand.end);
        ARRAY_PUSH(strands, strand);
    }
    Score earlier = *score;
    for (size_t i = strands.count; i-- > 0;) {
        Strand strand = strands.items[i];
        score_retime(&earlier, strand.first, (Stretch){start, strand.end}, (Stretch){start, end});
        earlier.steps.count = strand.first;
    }
    aim_strokes(score, earlier.steps.count);
    free(strands.items);
    return end;
}

/* Beside something that goes round or repeats, a line carries both hands along together. */
static double play_parallel(const Player *player, const XmlNode *node, double start) {
    Player inner = *player;
    GRAMMAR_FOREACH(child, node) {
        inner.opposes_lines &= !xml_is(child, "circularmotion") && !xml_is(child, "rpt_motion");
    }
    return play_together(&inner, node, start, false);
}

static double play_split(const Player *player, const XmlNode *node, double start) {
    return play_together(player, node, start, true);
}

static double play_change(const Player *player, const XmlNode *node, double start) {
    (void)player, (void)node;
    return start + posture_change_seconds;
}

static double play_nothing(const Player *player, const XmlNode *node, double start) {
    (void)player, (void)node;
    return start;
}

/* ---- Any motion ---- */

static const struct MotionRow {
    const char *name;
    double (*play)(const Player *, const XmlNode *, double start);
} motion_rows[] = {
    {"directedmotion", play_line},   {"circularmotion", play_circle},
    {"crossmotion", play_cross},     {"wristmotion", play_wrist},
    {"fingerplay", play_fingers},    {"changeposture", play_change},
    {"nomotion", play_nothing},      {"no_motion", play_nothing},
    {"seq_motion", play_sequence},   {"par_motion", play_parallel},
    {"split_motion", play_split},    {"tgt_motion", play_targeted},
    {"rpt_motion", play_repetition},
};

/* Each is a flag, and in older files the value of `state_change`. */
static const struct StateChangeRow {
    const char *name;
    double speed, pause_seconds;
} manners[] = {
    {"fast", 1.5, 0}, {"slow", 0.6, 0}, {"tense", 0.6, 0}, {"rest", 1, 0.3}, {"halt", 1.2, 0.12},
};

bool is_motion(const XmlNode *node) {
    return rows_find(ROWS(motion_rows), node->name) != NULL;
}

double play_motion(const Player *player, const XmlNode *node, double start) {
    if (player->score->is_overfull) {
        return start;
    }
    Element element = element_of(player, node);
    const struct StateChangeRow *named = attribute_row(element, "manner", ROWS(manners));
    double speed = attribute_factor(element, "speed");
    double pause = 0;
    for (const struct StateChangeRow *state_change = manners;
         state_change < manners + COUNT_OF(manners); state_change++) {
        if (attribute_flag(element, state_change->name) || state_change == named) {
            speed *= state_change->speed;
            pause += state_change->pause_seconds;
        }
    }
    size_t first = player->score->steps.count;
    const struct MotionRow *row = rows_find(ROWS(motion_rows), node->name);
    Stretch time = {start, row->play(player, node, start)};
    return score_hasten(player->score, first, time, speed) + pause;
}
