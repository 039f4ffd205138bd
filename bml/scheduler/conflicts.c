/* BML 1.0's rule for two behaviours that need one part of the body: the earlier block wins, and
 * within a block one that is required, or else whichever is listed first. */
#include "bml/scheduler/acts.h"

static Claim claim_of_act(const Act *act, BmlTime start, const TargetTable *targets) {
    Behaviour behaviour = *act->behaviour;
    BmlTime sync[SYNC_COUNT];
    for (Sync point = SYNC_START; point < SYNC_COUNT; point++) {
        sync[point] = start + act->points[point].time;
    }
    if (act->playback) {
        behaviour.speech.playback = act->playback;
    }
    return claim_of(&behaviour, sync, targets);
}

static void yield(Act *act, const Claim *winner, const char *part, Report *report) {
    const char *name = winner->block ? winner->block : winner->behaviour;
    act_fail(act, report, act->behaviour->place, "%s\"%s\" has %s at that time",
             winner->block ? "the earlier block " : "",
             excerpt(name ? name : "a behaviour before it").text, part);
}

/* The first `earlier_count` claims are other blocks'. Returns whether it gets its parts. */
static bool contend(Act *act, Claim claim, Claims *claims, size_t earlier_count, Report *report) {
    bool is_new = !act->is_unopposed && !act->is_failed;
    act->is_unopposed = true;
    for (size_t i = 0; is_new && claim.parts && i < claims->count; i++) {
        const char *part = claims_clash(&claims->items[i], &claim, i >= earlier_count);
        if (part) {
            yield(act, &claims->items[i], part, report);
            return false;
        }
    }
    if (claim.parts && !act->is_failed) {
        ARRAY_PUSH(*claims, claim);
    }
    return true;
}

bool scheduler_settle_conflicts(Scheduler *scheduler, BmlTime start, Claims *claims,
                                const TargetTable *targets, Report *report) {
    static const bool required_first[] = {true, false};
    size_t earlier_count = claims->count;
    bool has_dropped = false;
    for (size_t turn = 0; turn < COUNT_OF(required_first); turn++) {
        ARRAY_FOREACH(act, scheduler->acts) {
            if (act->behaviour->is_required == required_first[turn] && !act_is_dropped(act) &&
                time_is_known(act->points[SYNC_START].time)) {
                has_dropped |=
                    !contend(act, claim_of_act(act, start, targets), claims, earlier_count, report);
            }
        }
    }
    return has_dropped;
}
