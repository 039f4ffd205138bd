#include "bml/model/behaviour.h"

const AimTarget *behaviour_aim_target(const Behaviour *behaviour) {
    if (behaviour->kind == KIND_GAZE) {
        return &behaviour->gaze.target;
    }
    return behaviour->kind == KIND_POINTING ? &behaviour->pointing.target : NULL;
}

bool behaviour_needs_scheduler(const Behaviour *behaviour) {
    return behaviour->pins.count > 0 || behaviour->target_place ||
           kind_is_composite(behaviour->kind) ||
           (behaviour->kind == KIND_SPEECH && behaviour->speech.voice_spec);
}

BmlTime composite_time(const Behaviour *composite, BmlTime written, bool is_arrival) {
    const BmlTime *from = composite->composite.phases;
    const BmlTime *to = composite->sync;
    Sync next = SYNC_START;
    while (next < SYNC_COUNT && (is_arrival ? from[next] < written : from[next] <= written)) {
        next++;
    }
    if (next == SYNC_START || next == SYNC_COUNT) {
        return to[next == SYNC_START ? SYNC_START : SYNC_END];
    }
    double share = (double)(written - from[next - 1]) / (double)(from[next] - from[next - 1]);
    return to[next - 1] + time_scaled(to[next] - to[next - 1], share);
}
