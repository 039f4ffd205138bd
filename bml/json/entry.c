#include "bml/json/entry.h"

#include <string.h>

const char *entry_key(const Entry *entry, const char *name) {
    for (size_t i = 0; i < entry->given->count; i++) {
        if (strcmp(entry->given->items[i].field->name, name) == 0) {
            return entry->given->items[i].item->string;
        }
    }
    return name;
}

static void add_pin(Entry *entry, Sync sync, TimeValue given, const Path *path) {
    Pin pin = {sync, .time = later(given.time, 0), .place = path_text(path)};
    if (given.time < -ROUNDING_SLACK) {
        report_add(entry->reader.report, path, "%g is before the block starts; 0 is used instead",
                   time_to_seconds(given.time));
    }
    if (given.reference) {
        reference_read(given.reference, &pin.reference);
    }
    ARRAY_PUSH(entry->fields.behaviour.pins, pin);
}

/* Its inner points keep their proportions when it is moved or stretched. */
static bool has_own_pace(BehaviourKind kind) {
    return kind_is_composite(kind) || kind == KIND_POINTING;
}

/* Its `end` has no effect on how long it lasts. */
static bool has_own_length(BehaviourKind kind) {
    return kind == KIND_SPEECH || kind == KIND_STATE;
}

/* Turns the points that fix the behaviour within its block into pins. When a `duration` is given,
 * the inner points count from the behaviour's start, so they stay in `timing`. */
static void take_pins(Entry *entry, Timing *timing, bool has_reference) {
    bool is_bml10 = entry->rules == RULES_BML10;
    BehaviourKind kind = entry->fields.behaviour.kind;
    TimeValue *points = timing->points;
    bool counts_from_start = timing->duration.key && !points[SYNC_END].key && !has_own_pace(kind);
    if (!has_reference && !points[SYNC_START].key && !points[SYNC_STROKE].key &&
        (points[SYNC_RELAX].key || points[SYNC_END].key)) {
        add_pin(entry, SYNC_START, (TimeValue){0}, entry->path); /* the default start is 0 */
    }
    for (Sync sync = SYNC_START; sync < SYNC_COUNT; sync++) {
        bool is_pace = sync > SYNC_START && !points[sync].reference && !is_bml10 &&
                       (counts_from_start || has_own_length(kind));
        if (points[sync].key && !is_pace) {
            add_pin(entry, sync, points[sync], PATH_KEY(entry->path, points[sync].key));
            points[sync] = (TimeValue){0};
        }
    }
}

/* No scheduler sees a behaviour of low priority, and it may outlast its block. */
static bool read_low_priority_timing(Entry *entry) {
    Behaviour *behaviour = &entry->fields.behaviour;
    Timing timing = entry->fields.timing;
    for (const TimeValue *point = timing.points; point < timing.points + SYNC_COUNT; point++) {
        if (point->reference) {
            return reader_refuse(entry->reader, PATH_KEY(entry->path, point->key),
                                 "a behaviour of LOW priority takes its times as numbers");
        }
    }
    if (behaviour->id) {
        report_add(entry->reader.report, PATH_OF(entry, "id"),
                   "a behaviour of LOW priority reports no progress, and cannot be referred to");
    }
    return has_own_pace(behaviour->kind) ||
           timing_resolve(timing, behaviour->kind, false, entry->reader.report, entry->path,
                          behaviour->sync);
}

bool entry_read_timing(Entry *entry) {
    Behaviour *behaviour = &entry->fields.behaviour;
    if (behaviour->kind == KIND_CONSTRAINT) {
        return true;
    }
    timing_choose_peak(&entry->fields.timing, behaviour->kind);
    if (behaviour->priority == PRIORITY_LOW) {
        return read_low_priority_timing(entry);
    }
    Timing timing = entry->fields.timing;
    /* Under BML 1.0's rules, a number is a reference to the block's start, with an offset. */
    bool has_reference = entry->rules == RULES_BML10;
    for (Sync sync = SYNC_START; sync < SYNC_COUNT; sync++) {
        has_reference |= timing.points[sync].reference != NULL;
        bool is_anchor =
            timing.points[sync].key &&
            (sync == SYNC_START || (!timing.duration.key && !has_own_length(behaviour->kind)));
        behaviour->anchors |= (unsigned)is_anchor << sync;
    }
    if (has_reference || has_own_pace(behaviour->kind)) {
        take_pins(entry, &timing, has_reference);
        behaviour->anchors = 0;
    }
    return timing_resolve(timing, behaviour->kind, behaviour->shift, entry->reader.report,
                          entry->path, behaviour->sync);
}

void entry_end_after(Entry *entry, BmlTime length) {
    BmlTime *sync = entry->fields.behaviour.sync;
    for (Sync point = SYNC_READY; point <= SYNC_END; point++) {
        sync[point] = sync[SYNC_START] + length;
    }
}

void entry_set_pace(Entry *entry, const BmlTime phases[SYNC_COUNT]) {
    TimeValue duration = entry->fields.timing.duration;
    double factor = duration.key ? (double)later(duration.time, 0) / (double)phases[SYNC_END] : 1;
    for (Sync sync = SYNC_START; sync < SYNC_COUNT; sync++) {
        entry->fields.behaviour.sync[sync] = time_scaled(phases[sync], factor);
    }
}

/* ---- Constraints ---- */

static bool read_points(Entry *entry, const cJSON *points, const Path *path) {
    static const Field field = {"point", .type = FIELD_CUSTOM, .read = notation_sync,
                                .maximum = MAX_SYNC_SECONDS};
    Value list = {entry->reader, &field, points, path};
    if (!cJSON_IsArray(points)) {
        return value_refuse(list, "an array of sync points");
    }
    size_t index = 0;
    const cJSON *point = NULL;
    cJSON_ArrayForEach(point, points) {
        const Path *inner = PATH_INDEX(path, index++);
        TimeValue given = {0};
        if (!value_read(value_element(list, point, inner), &given)) {
            return false;
        }
        add_pin(entry, SYNC_START, given, inner);
    }
    return true;
}

bool entry_finish_constraint(Entry *entry) {
    Behaviour *behaviour = &entry->fields.behaviour;
    TimeValue after = entry->fields.timing.points[SYNC_START];
    TimeValue before = entry->fields.timing.points[SYNC_END];
    if (after.key && before.key) {
        return reader_refuse(entry->reader, entry->path,
                             "a constraint takes \"before\" or \"after\", not both");
    }
    if (after.key || before.key) {
        TimeValue mark = after.key ? after : before;
        behaviour->relation = after.key ? RELATION_AFTER : RELATION_BEFORE;
        add_pin(entry, SYNC_START, mark, PATH_KEY(entry->path, mark.key));
    }
    free(behaviour->id); /* a constraint has no sync points of its own */
    behaviour->id = NULL;
    return read_points(entry, json_member(entry->json, "points"), PATH_OF(entry, "points")) &&
           (behaviour->pins.count >= 2 || reader_refuse(entry->reader, PATH_OF(entry, "points"),
                                                        "a constraint needs two points to relate"));
}
