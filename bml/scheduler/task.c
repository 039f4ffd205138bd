#include "bml/scheduler/task.h"

#include <stdio.h>
#include <string.h>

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

BmlTime binding_time(const Scheduler *scheduler, const Binding *binding, BmlTime start) {
    if (binding->kind == BOUND_TO_TASK) {
        const Task *target = &scheduler->tasks.items[binding->task];
        return task_is_dropped(target) ? BML_NEVER
                                       : point_time(task_points(target), binding->point);
    }
    if (binding->kind == BOUND_TO_NUMBER) {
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
