/* BML 1.0's rule for two behaviours that need one part of the body: the earlier block wins, and
 * within a block whichever is listed first. */
#include "bml/plan/acts.h"

static Claim claim_of_act(const Act *act, BmlTime start, const World *world) {
    Behaviour behaviour = *act->behaviour;
    BmlTime sync[SYNC_COUNT];
    for (Sync point = SYNC_START; point < SYNC_COUNT; point++) {
        sync[point] = start + act->points[point].time;
    }
    if (act->recital) {
        behaviour.speech.recital = act->recital;
    }
    return claim_of(&behaviour, sync, world);
}

static void yield(Act *act, const Claim *winner, const char *part, Report *report) {
    const char *name = winner->block ? winner->block : winner->behaviour;
    act_fail(act, report, act->behaviour->place, "%s\"%s\" has %s at that time",
             winner->block ? "the earlier block " : "",
             excerpt(name ? name : "a behaviour before it").text, part);
}

bool plan_settle_conflicts(Plan *plan, BmlTime start, Claims *claims, const World *world,
                           Report *report) {
    size_t earlier_count = claims->count;
    bool has_dropped = false;
    ARRAY_FOREACH(act, plan->acts) {
        if (act_is_dropped(act) || !time_is_known(act->points[SYNC_START].time)) {
            continue;
        }
        Claim claim = claim_of_act(act, start, world);
        for (size_t i = 0;
             claim.parts && i < claims->count && !act->is_failed && !act->is_unopposed; i++) {
            const char *part = claims_clash(&claims->items[i], &claim, i >= earlier_count);
            if (part) {
                yield(act, &claims->items[i], part, report);
                has_dropped = true;
            }
        }
        act->is_unopposed = true;
        if (claim.parts && !act->is_failed) {
            ARRAY_PUSH(*claims, claim);
        }
    }
    return has_dropped;
}
