#include "bml/scheduler/task.h"

#include <assert.h>
#include <string.h>

Point point_find(PointSet set, const Reference *reference) {
    Sync sync = sync_named(set.kind, reference->point);
    if (sync != SYNC_COUNT || !set.marks) {
        return (Point){sync != SYNC_COUNT ? POINT_FOUND : POINT_ABSENT, sync,
                       .offset = reference->offset};
    }
    const Mark *whole = reference->offset ? marks_find(set.marks, reference->whole_point) : NULL;
    const Mark *mark = whole ? whole : marks_find(set.marks, reference->point);
    if (mark) {
        return (Point){POINT_FOUND, SYNC_START, mark, whole ? 0 : reference->offset};
    }
    const Voice *voice = set.playback ? set.playback->voice : NULL;
    bool may_come =
        voice && !(voice->source == SOURCE_TEXT ? voice->has_all_input : voice->is_complete);
    return (Point){.status = may_come ? POINT_AWAITED : POINT_ABSENT};
}

BmlTime point_offset(PointSet set, Point point) {
    assert(point.status == POINT_FOUND);
    BmlTime offset = point.mark ? point.mark->time : 0;
    if (point.mark && set.playback) {
        offset = playback_offset(set.playback, voice_mark_time(set.playback->voice, point.mark));
    }
    return time_is_known(offset) ? offset + point.offset : BML_NEVER;
}

BmlTime point_time(PointSet set, Point point) {
    BmlTime offset = point.status == POINT_FOUND ? point_offset(set, point) : BML_NEVER;
    return time_is_known(offset) && time_is_known(set.sync[point.sync])
               ? set.sync[point.sync] + offset
               : BML_NEVER;
}

PointSet task_points(const Task *task) {
    return (PointSet){task->behaviour->kind, task->times,
                      task->playback ? &task->playback->voice->marks : NULL, task->playback};
}

Behaviour task_behaviour(const Task *task) {
    Behaviour behaviour = *task->behaviour;
    behaviour.is_borrowed = true;
    memcpy(behaviour.sync, task->times, sizeof behaviour.sync);
    if (task->playback) {
        behaviour.speech.playback = task->playback;
    } else if (task->hand) {
        *(behaviour.kind == KIND_POINTING ? &behaviour.pointing.hand : &behaviour.composite.hand) =
            task->hand;
    }
    return behaviour;
}

void task_fail(Task *task, Report *report, const char *place, const char *format, ...) {
    const char *consequence =
        task->fixed_count ? "; the behaviour ends" : "; the behaviour is dropped";
    va_list arguments;
    va_start(arguments, format);
    report->subject = task->behaviour->id;
    report->category = place == task->behaviour->target_place ? FAULT_TARGET : FAULT_TIMING;
    report_add_list(report, PATH_WHOLE(place),
                    task_is_constraint(task) ? "; the constraint is dropped" : consequence, format,
                    arguments);
    report->subject = NULL;
    report->category = FAULT_OTHER;
    va_end(arguments);
    task->is_failed = true;
}

BmlTime binding_time(const Binding *binding, BmlTime start) {
    if (binding->task) {
        return task_is_dropped(binding->task)
                   ? BML_NEVER
                   : point_time(task_points(binding->task), binding->point);
    }
    if (!binding->is_in_other_block) {
        return binding->point.offset;
    }
    return binding->match.time == BML_NEVER ? BML_NEVER : binding->match.time - start;
}

PinName pin_name(const Pin *pin) {
    PinName name;
    if (pin->reference.text) {
        snprintf(name.text, sizeof name.text, "\"%s\"", excerpt(pin->reference.text).text);
    } else {
        snprintf(name.text, sizeof name.text, "%g", time_to_seconds(pin->time));
    }
    return name;
}
