/* When each behaviour plays. Everything starts as early as it can, at its own pace; pins then
 * stretch what lies between them. Where that leaves a point too early, its root is delayed and all
 * is laid out again, until nothing moves. */
#include "bml/language/limits.h"
#include "bml/scheduler/acts.h"

#include <stdio.h>
#include <string.h>

enum { MOST_ROUNDS = 100 };

/* Between a pinned start and a pinned peak, a move gets up to this long if the peak can wait. */
static const BmlTime longest_preparation = MILLISECONDS(600);

/* Sums of offsets may be out by rounding. */
static const BmlTime tolerance = BML_MILLISECOND;

typedef struct {
    Scheduler *scheduler;
    BmlTime start, floor;
    bool has_started;
    Report *report;
    bool is_generous; /* with time to prepare */
    bool is_judging;  /* nothing may move any more, so what is too early is at fault */
    BmlTime *delays;  /* for the next round; NULL if nothing may move */
    bool has_moved;
    bool is_first_round;
} Solving;

typedef struct {
    Sync sync;
    Point point;
    const Pin *pin; /* NULL for a start that is not pinned */
} Anchor;

/* One act, as it is being laid out. */
typedef struct {
    Act *act;
    Anchor anchors[SYNC_COUNT + 1];
    int count;
    Point points[SYNC_COUNT];
} Layout;

/* Returns whether the point can be made that much later. */
static bool push(Solving *solving, Point point, BmlTime amount) {
    const Act *root = point.root == NONE ? NULL : &solving->scheduler->acts.items[point.root];
    if (!root || root->fixed_points > 0 || solving->is_judging || !solving->delays) {
        return false;
    }
    solving->delays[point.root] = later(solving->delays[point.root], root->delay + amount);
    solving->has_moved = true;
    return true;
}

/* Asks that `second` be at least `gap` after `first`. Returns false if it is before it for good. */
static bool keep_after(Solving *solving, Point first, Point second, BmlTime gap) {
    if (!time_is_known(first.time) || !time_is_known(second.time)) {
        return true;
    }
    BmlTime lack = first.time + gap - second.time;
    return lack <= 0 || (first.root != second.root && push(solving, second, lack)) ||
           !solving->is_judging || first.time - second.time <= tolerance;
}

static Point point_of(const Solving *solving, const Tie *tie) {
    if (tie->kind != TIE_INSIDE) {
        return (Point){tie_given_time(tie, solving->start), NONE};
    }
    return tie->spot.outcome == SPOT_FOUND
               ? act_point(&solving->scheduler->acts.items[tie->act], tie->spot)
               : (Point){BML_NEVER, NONE};
}

/* ---- Faults ---- */

typedef struct {
    char text[2 * sizeof(Excerpt)];
} Description;

static Description describe(const Pin *pin, BmlTime time) {
    Description result;
    if (pin && pin->reference.text) {
        snprintf(result.text, sizeof result.text, "%s (at %g)", pin_name(pin).text,
                 time_to_seconds(time));
    } else {
        snprintf(result.text, sizeof result.text, "%g", time_to_seconds(time));
    }
    return result;
}

static void fail_for_order(const Solving *solving, Act *act, Anchor first, Anchor second) {
    BehaviourKind kind = act->behaviour->kind;
    act_fail(act, solving->report, second.pin->place,
             "impossible timing: %s is %s, which %s its %s, %s", sync_name(kind, second.sync),
             describe(second.pin, second.point.time).text,
             kind == KIND_SPEECH ? "is less than the speech's own length after" : "is before",
             sync_name(kind, first.sync), describe(first.pin, first.point.time).text);
}

/* ---- One behaviour ---- */

static void take_natural_pace(Act *act) {
    const BmlTime *sync = act->behaviour->sync;
    const VoicePlayback *playback = act->playback;
    for (Sync point = SYNC_READY; point < SYNC_COUNT; point++) {
        act->pace[point] = sync[point] - sync[SYNC_START];
        if (playback) {
            act->pace[point] = playback->voice->is_complete
                                   ? playback_offset(playback, playback->voice->length)
                                   : FOREVER;
        }
    }
}

/* A backward tie is a round behind, so the rounds go on until it stays put. */
static bool is_awaited(Solving *solving, Tie *tie, BmlTime time) {
    if (!tie->is_backward) {
        return false;
    }
    time = time_is_known(time) ? time : BML_NEVER;
    solving->has_moved |= solving->is_first_round || time != tie->last_time;
    tie->last_time = time;
    return solving->is_first_round;
}

static void find_anchors(Solving *solving, Layout *layout, int index) {
    const Act *act = layout->act;
    const Behaviour *behaviour = act->behaviour;
    if (act->ties.count == 0 || act->is_in_cycle || act->ties.items->act == index ||
        act->ties.items->is_backward) {
        Point start = {behaviour->sync[SYNC_START] + act->delay,
                       behaviour->is_anchored ? NONE : index};
        layout->anchors[layout->count++] = (Anchor){SYNC_START, start, NULL};
    }
    if (act->is_in_cycle) {
        return;
    }
    ARRAY_FOREACH(tie, act->ties) {
        Point point = point_of(solving, tie);
        for (int i = 0; tie->act == index && i < layout->count; i++) {
            Point own = layout->anchors[i].point;
            if (layout->anchors[i].sync == tie->spot.sync) {
                point = (Point){time_is_known(own.time) ? own.time + tie->spot.offset : own.time,
                                own.root};
            }
        }
        if (!is_awaited(solving, tie, point.time)) {
            layout->anchors[layout->count++] = (Anchor){tie->pin->sync, point, tie->pin};
        }
    }
}

/* The phase that takes any spare time between two points, by its last point; or SYNC_COUNT if all
 * share it. Waiting is natural, and a slow-motion attack is not. */
static Sync slack_between(const Layout *layout, Sync first, Sync last) {
    static const Sync holds[] = {SYNC_RELAX, SYNC_STROKE_START};
    for (size_t i = 0; i < COUNT_OF(holds) && act_can_hold(layout->act); i++) {
        if (first < holds[i] && holds[i] <= last) {
            return holds[i];
        }
    }
    return layout->act->pace[last] == layout->act->pace[first] ? last : SYNC_COUNT;
}

static void stretch(Layout *layout, Anchor first, Anchor last) {
    const BmlTime *pace = layout->act->pace;
    BmlTime usual = pace[last.sync] - pace[first.sync];
    BmlTime asked = later(last.point.time - first.point.time, 0);
    Sync slack = asked >= usual ? slack_between(layout, first.sync, last.sync) : SYNC_COUNT;
    for (Sync sync = first.sync + 1; sync <= last.sync; sync++) {
        BmlTime offset = pace[sync] - pace[first.sync];
        Point point = {offset + (sync >= slack ? asked - usual : 0),
                       sync >= slack || sync == last.sync ? last.point.root : first.point.root};
        if (slack == SYNC_COUNT) {
            point.time = time_scaled(asked, (double)offset / (double)usual);
            point.root = sync == last.sync || point.root == last.point.root ? point.root : NONE;
        }
        layout->points[sync] = (Point){first.point.time + point.time, point.root};
    }
}

static void hang_from(Layout *layout, Anchor anchor, Sync first) {
    for (Sync sync = first; sync < SYNC_COUNT; sync++) {
        layout->points[sync] =
            (Point){anchor.point.time + layout->act->pace[sync] - layout->act->pace[anchor.sync],
                    anchor.point.root};
    }
}

/* Speech keeps its pace, so a second pin moves the other side. An end that is still too late is
 * waited for in silence. */
static void join_rigidly(Solving *solving, Layout *layout, Anchor first, Anchor second) {
    Point own = layout->points[second.sync];
    if (!keep_after(solving, own, second.point, 0)) {
        fail_for_order(solving, layout->act, first, second);
    } else if (time_is_known(own.time) && time_is_known(second.point.time) &&
               second.point.time > own.time) {
        layout->points[second.sync] = second.point;
    }
}

/* Returns false if the behaviour cannot begin until more is known. */
static bool join(Solving *solving, Layout *layout, Anchor first, Anchor *second) {
    if (layout->act->behaviour->kind == KIND_SPEECH) {
        join_rigidly(solving, layout, first, *second);
        return true;
    }
    if (!time_is_known(first.point.time) || !time_is_known(second->point.time)) {
        second->point = (Point){FOREVER + layout->act->pace[second->sync], NONE};
        if (time_is_known(first.point.time) &&
            slack_between(layout, first.sync, second->sync) != SYNC_RELAX) {
            /* What cannot hold is played at its own pace, and only its end waits. */
            layout->points[SYNC_END] = second->point;
            return second->sync == SYNC_END && layout->act->behaviour->kind != KIND_ANIMATION;
        }
    }
    bool prepares = solving->is_generous && first.sync == SYNC_START && second->sync <= SYNC_STROKE;
    BmlTime gap = prepares ? earlier(layout->act->pace[second->sync], longest_preparation) : 0;
    if (!keep_after(solving, first.point, second->point, gap)) {
        fail_for_order(solving, layout->act, first, *second);
    }
    stretch(layout, first, *second);
    hang_from(layout, (Anchor){second->sync, layout->points[second->sync], NULL}, second->sync);
    return true;
}

/* If its first pin cannot be put off, the preparation is hurried. If that pin itself is too early,
 * it is a mistake in a new block, but only news that came late in one that is running. */
static void keep_above_floor(Solving *solving, Layout *layout) {
    Anchor first = layout->anchors[0];
    BmlTime lack = solving->floor - layout->points[SYNC_START].time;
    if (lack <= 0 || push(solving, first.point, lack)) {
        return;
    }
    if (first.point.time >= solving->floor && layout->act->behaviour->kind != KIND_SPEECH) {
        layout->points[SYNC_START] = (Point){solving->floor, NONE};
        stretch(layout, (Anchor){SYNC_START, layout->points[SYNC_START], NULL}, first);
        return;
    }
    for (Sync sync = SYNC_START; sync < SYNC_COUNT; sync++) {
        layout->points[sync].time += lack;
    }
    if (!solving->is_judging || lack <= tolerance || !first.pin) {
        return;
    }
    Description pin = describe(first.pin, first.point.time);
    if (solving->has_started) {
        solving->report->subject = layout->act->behaviour->id;
        report_add(
            solving->report, PATH_WHOLE(first.pin->place),
            "its times were known too late to keep to %s; the behaviour is %g seconds behind",
            pin.text, time_to_seconds(lack));
        solving->report->subject = NULL;
    } else {
        act_fail(layout->act, solving->report, first.pin->place,
                 "impossible timing: %s is %s, so it would have to begin %g seconds before its "
                 "block does",
                 sync_name(layout->act->behaviour->kind, first.sync), pin.text,
                 time_to_seconds(lack));
    }
}

static bool lay_out(Solving *solving, Layout *layout) {
    Anchor *anchors = layout->anchors;
    if (!time_is_known(anchors->point.time) || !time_is_known(layout->act->pace[anchors->sync])) {
        return false;
    }
    hang_from(layout, anchors[0], SYNC_START);
    for (int i = 1; i < layout->count; i++) {
        if (!join(solving, layout, anchors[i - 1], &anchors[i])) {
            return false;
        }
    }
    return true;
}

/* Only the points that were not known when it began are left to place. */
static void place_rest(Solving *solving, Layout *layout) {
    Act *act = layout->act;
    Solving harmless = {.scheduler = solving->scheduler};
    if (act->playback) {
        hang_from(layout, (Anchor){SYNC_START, act->points[SYNC_START], NULL}, SYNC_START);
    } else if (act->is_failed || !lay_out(&harmless, layout)) {
        hang_from(layout, (Anchor){act->fixed_points, {solving->floor, NONE}, NULL}, SYNC_START);
    }
    for (Sync sync = act->fixed_points; sync < SYNC_COUNT; sync++) {
        BmlTime earliest = later(solving->floor, act->points[sync - 1].time);
        act->points[sync] = (Point){later(layout->points[sync].time, earliest), NONE};
    }
}

static void place(Solving *solving, int index) {
    Layout layout = {.act = &solving->scheduler->acts.items[index]};
    Act *act = layout.act;
    find_anchors(solving, &layout, index);
    if (act->fixed_points > 0) {
        place_rest(solving, &layout);
        return;
    }
    bool is_placed = lay_out(solving, &layout);
    if (is_placed) {
        keep_above_floor(solving, &layout);
    }
    const Pin *pin = act->behaviour->pins.items;
    if (is_placed && solving->is_judging && pin &&
        layout.points[SYNC_START].time > MAX_SYNC_SECONDS * BML_SECOND) {
        act_fail(act, solving->report, pin->place, "this is past the limit of %d seconds",
                 MAX_SYNC_SECONDS);
    }
    for (Sync sync = SYNC_START; sync < SYNC_COUNT; sync++) {
        act->points[sync] = is_placed ? layout.points[sync] : (Point){BML_NEVER, NONE};
    }
}

/* Each of its points is held against the first. */
static void constrain(Solving *solving, Act *act) {
    Relation relation = act->behaviour->relation;
    const Tie *first = act->ties.items;
    for (const Tie *tie = first + 1; tie < first + act->ties.count; tie++) {
        Point mark = point_of(solving, first);
        Point point = point_of(solving, tie);
        if ((relation != RELATION_BEFORE && !keep_after(solving, mark, point, 0)) ||
            (relation != RELATION_AFTER && !keep_after(solving, point, mark, 0))) {
            static const char *const words[] = {[RELATION_TOGETHER] = "at the same time as",
                                                [RELATION_BEFORE] = "before",
                                                [RELATION_AFTER] = "after"};
            act_fail(act, solving->report, tie->pin->place, "%s: %s cannot be %s %s",
                     solving->scheduler->is_too_intricate
                         ? "the block is too intricate to change any pace for it"
                         : "impossible timing",
                     describe(tie->pin, point.time).text, words[relation],
                     describe(first->pin, mark.time).text);
        }
    }
}

/* ---- All of them ---- */

static void run_round(Solving *solving) {
    Scheduler *scheduler = solving->scheduler;
    solving->has_moved = false;
    ARRAY_FOREACH(index, scheduler->order) {
        Act *act = &scheduler->acts.items[*index];
        act_follow_failures(scheduler, act, solving->report);
        if (act_is_dropped(act) || act->fixed_points == SYNC_COUNT) {
            continue;
        }
        if (act->behaviour->kind == KIND_CONSTRAINT) {
            constrain(solving, act);
        } else {
            place(solving, *index);
        }
    }
}

static void set_delays(Scheduler *scheduler, const BmlTime *delays) {
    for (size_t i = 0; i < scheduler->acts.count; i++) {
        scheduler->acts.items[i].delay = delays[i];
    }
}

/* Returns whether it came to rest. If not, some points chase each other for ever. */
static bool relax(Solving *solving, const BmlTime *initial) {
    memcpy(solving->delays, initial, solving->scheduler->acts.count * sizeof *initial);
    solving->is_judging = false;
    solving->has_moved = true;
    for (int round = 0; round < MOST_ROUNDS && solving->has_moved; round++) {
        set_delays(solving->scheduler, solving->delays);
        solving->is_first_round = round == 0;
        run_round(solving);
    }
    solving->is_first_round = false;
    return !solving->has_moved;
}

static size_t count_failures(const Scheduler *scheduler) {
    size_t count = 0;
    ARRAY_FOREACH(act, scheduler->acts) {
        count += act->is_failed;
    }
    return count;
}

void acts_solve(Scheduler *scheduler, BmlTime start, BmlTime floor, bool has_started,
                Report *report) {
    const int most_attempts = 3;
    size_t count = scheduler->acts.count;
    BmlTime *initial = memory_allocate_array(count, sizeof *initial);
    for (size_t i = 0; has_started && i < count; i++) {
        initial[i] = scheduler->acts.items[i].delay;
    }
    Solving solving = {scheduler, start,
                       floor,     has_started,
                       report,    .delays = memory_allocate_array(count, sizeof *initial)};
    /* What is dropped must not leave the others delayed for its sake. */
    size_t failures = SIZE_MAX;
    for (int attempt = 0; attempt < most_attempts && failures != count_failures(scheduler);
         attempt++) {
        ARRAY_FOREACH(act, scheduler->acts) {
            if (act->fixed_points == 0 || act->playback) {
                take_natural_pace(act);
            }
        }
        if (scheduler->draft->rules == RULES_BML10) {
            acts_fit(scheduler, start, floor, initial, report);
        }
        failures = count_failures(scheduler);
        solving.is_generous = true;
        if (!relax(&solving, initial)) {
            solving.is_generous = false;
            relax(&solving, initial);
        }
        solving.is_judging = true;
        run_round(&solving);
    }
    free(solving.delays);
    free(initial);
}
