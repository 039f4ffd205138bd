#include "bml/language/timing.h"

#include "base/vocabulary.h"

typedef struct {
    BmlTime length;
    double ready_share; /* of the length */
    double relax_share; /* of what is left after `ready` */
    const char *names[SYNC_COUNT];
} Defaults;

#define ENDS [SYNC_START] = "start", [SYNC_END] = "end"
#define HOLD(ready) ENDS, [SYNC_READY] = (ready), [SYNC_RELAX] = "relax"
#define STROKE                                                                                     \
    [SYNC_STROKE_START] = "strokeStart", [SYNC_STROKE] = "stroke", [SYNC_STROKE_END] = "strokeEnd"

static const Defaults kind_defaults[KIND_COUNT] = {
    [KIND_FACE] = {MILLISECONDS(1000), 0.25, 0.5, {HOLD("attackPeak")}},
    [KIND_GESTURE] = {MILLISECONDS(1500), 0.25, 0.5, {HOLD("attackPeak")}},
    [KIND_GAZE] = {MILLISECONDS(2000), 1.0 / 3, 0.5, {HOLD("ready")}},
    [KIND_HEAD] = {MILLISECONDS(2000), 0.25, 2.0 / 3, {HOLD("ready"), STROKE}},
    [KIND_BLINK] = {MILLISECONDS(500), 0, 0, {ENDS}},
    [KIND_SPEECH] = {0, 0, 0, {ENDS}},
    [KIND_ANIMATION] = {MILLISECONDS(2000), 0, 0, {ENDS}},
    [KIND_NAMED_GESTURE] = {0, 0, 0, {HOLD("ready"), STROKE}},
    [KIND_POINTING] = {0, 0, 0, {HOLD("ready"), STROKE}},
    [KIND_SIGN] = {0, 0, 0, {HOLD("ready")}},
    [KIND_POSTURE] = {MILLISECONDS(4000), 0.3, 0.57, {HOLD("ready")}},
    [KIND_STATE] = {0, 0, 0, {ENDS}},
    [KIND_WAIT] = {0, 0, 0, {ENDS}},
};

const char *sync_name(BehaviourKind kind, Sync sync) {
    return kind_defaults[kind].names[sync];
}

Sync sync_named(BehaviourKind kind, const char *name) {
    Token token = token_of(name);
    for (Sync sync = SYNC_START; sync < SYNC_COUNT; sync++) {
        if (sync_name(kind, sync) && token_is(token, sync_name(kind, sync))) {
            return sync;
        }
    }
    bool is_peak =
        token_is(token, "ready") || token_is(token, "attackPeak") || token_is(token, "stroke");
    return is_peak && sync_name(kind, SYNC_READY) ? SYNC_READY : SYNC_COUNT;
}

static void resolve_start(TimeValue *start, Report *report, const Path *path) {
    if (start->time < -ROUNDING_SLACK) {
        report_add(report, PATH_KEY(path, start->key),
                   "%g is before the block starts; 0 is used instead",
                   time_to_seconds(start->time));
    }
    start->time = later(start->time, 0);
}

/* With `duration` in place of `end`, the inner points count from the behaviour's own start. */
static void apply_duration(Timing *timing) {
    if (!timing->duration.key || timing->points[SYNC_END].key) {
        return;
    }
    timing->points[SYNC_END] = timing->duration;
    for (Sync sync = SYNC_READY; sync <= SYNC_END; sync++) {
        timing->points[sync].time += timing->points[SYNC_START].time;
    }
}

/* The default length, or more if that would leave no time after the last point given. */
static BmlTime default_end(const TimeValue *points, const Defaults *defaults) {
    BmlTime end = points[SYNC_START].time + defaults->length;
    BmlTime last = 0;
    for (Sync sync = SYNC_READY; sync < SYNC_END; sync++) {
        last = points[sync].key ? later(last, points[sync].time) : last;
    }
    return last < end ? end : last + defaults->length / 2;
}

static void put_in_order(TimeValue *points, Report *report, const Path *path) {
    BmlTime start = points[SYNC_START].time;
    BmlTime end = points[SYNC_END].time;
    BmlTime previous = start;
    for (TimeValue *point = &points[SYNC_READY]; point < &points[SYNC_END]; point++) {
        if (!point->key) {
            continue;
        }
        if (point->time < start - ROUNDING_SLACK) {
            report_add(report, PATH_KEY(path, point->key),
                       "%g is before the behaviour's start, %g, and is ignored; sync points count "
                       "from the block's start",
                       time_to_seconds(point->time), time_to_seconds(start));
            point->key = NULL;
            continue;
        }
        BmlTime ordered = earlier(later(point->time, previous), end);
        if (llabs(ordered - point->time) > BML_MILLISECOND) {
            report_add(report, PATH_KEY(path, point->key), "%g is %s; %g is used instead",
                       time_to_seconds(point->time),
                       point->time > end ? "after the end" : "before the point that it follows",
                       time_to_seconds(ordered));
        }
        previous = point->time = ordered;
    }
}

/* Puts a missing point at `wanted`, or as near as the points around it allow. */
static void fill(TimeValue *points, Sync sync, BmlTime wanted) {
    if (points[sync].key) {
        return;
    }
    for (Sync other = SYNC_START; other < SYNC_COUNT; other++) {
        if (points[other].key) {
            wanted = other < sync ? later(wanted, points[other].time)
                                  : earlier(wanted, points[other].time);
        }
    }
    points[sync] = (TimeValue){"", .time = wanted};
}

static BmlTime between(TimeValue from, TimeValue to, double share) {
    return from.time + time_scaled(to.time - from.time, share);
}

static BmlTime given_or(TimeValue value, BmlTime otherwise) {
    return value.key ? value.time : otherwise;
}

/* If the stroke is given, the default `ready` and `relax` leave time to make it and to come back.
 */
static void fill_inner_points(TimeValue *points, const Defaults *defaults) {
    TimeValue start = points[SYNC_START];
    TimeValue stroke = points[SYNC_STROKE];
    TimeValue end = points[SYNC_END];
    BmlTime ready = between(start, end, defaults->ready_share);
    ready = stroke.key ? earlier(ready, between(start, stroke, 0.5)) : ready;
    fill(points, SYNC_READY, given_or(points[SYNC_STROKE_START], ready));
    BmlTime relax = between(points[SYNC_READY], end, defaults->relax_share);
    relax = stroke.key ? later(relax, between(stroke, end, 0.5)) : relax;
    fill(points, SYNC_RELAX, given_or(points[SYNC_STROKE_END], relax));
    fill(points, SYNC_STROKE_START, points[SYNC_READY].time);
    fill(points, SYNC_STROKE_END, points[SYNC_RELAX].time);
    fill(points, SYNC_STROKE, between(points[SYNC_STROKE_START], points[SYNC_STROKE_END], 0.5));
}

void timing_choose_peak(Timing *timing, BehaviourKind kind) {
    TimeValue *points = timing->points;
    bool prefers_attack_peak = kind == KIND_FACE || kind == KIND_GESTURE;
    if (timing->attack_peak.key && (prefers_attack_peak || !points[SYNC_READY].key)) {
        points[SYNC_READY] = timing->attack_peak;
    }
    if (kind == KIND_GESTURE) {
        points[SYNC_READY] = points[SYNC_READY].key ? points[SYNC_READY] : points[SYNC_STROKE];
        points[SYNC_STROKE] = (TimeValue){0};
    }
}

bool timing_resolve(Timing timing, BehaviourKind kind, bool shift, Report *report, const Path *path,
                    BmlTime sync[SYNC_COUNT]) {
    TimeValue *points = timing.points;
    TimeValue *start = &points[SYNC_START];
    TimeValue *end = &points[SYNC_END];
    resolve_start(start, report, path);
    apply_duration(&timing);
    if (end->key && end->time < start->time - BML_MILLISECOND) {
        report_add(report, PATH_KEY(path, end->key),
                   "the end, %g, is before the start, %g; the behaviour is dropped",
                   time_to_seconds(end->time), time_to_seconds(start->time));
        return false;
    }
    *start = (TimeValue){"", .time = start->time};
    *end = (TimeValue){
        "", .time = later(given_or(*end, default_end(points, &kind_defaults[kind])), start->time)};
    put_in_order(points, report, path);

    if (shift && (kind == KIND_GAZE || kind == KIND_POSTURE)) {
        for (Sync inner = SYNC_READY; inner < SYNC_END; inner++) {
            points[inner] = *end;
        }
    } else if (shift && kind == KIND_FACE) {
        fill(points, SYNC_READY, end->time);
    }
    fill_inner_points(points, &kind_defaults[kind]);
    for (Sync point = SYNC_START; point < SYNC_COUNT; point++) {
        sync[point] = points[point].time;
    }
    return true;
}

void timing_prolong_attack(const Timing *timing, BmlTime sync[SYNC_COUNT]) {
    const BmlTime longest_return = MILLISECONDS(300);
    const double return_share = 0.15;
    if (timing->points[SYNC_READY].key) {
        return;
    }
    if (!timing->points[SYNC_RELAX].key) {
        sync[SYNC_RELAX] =
            sync[SYNC_END] -
            earlier(time_scaled(sync[SYNC_END] - sync[SYNC_START], return_share), longest_return);
    }
    for (Sync point = SYNC_READY; point < SYNC_RELAX; point++) {
        sync[point] = sync[SYNC_RELAX];
    }
}
