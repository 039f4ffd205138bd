#include "realizer/arm/arms.h"

#include "realizer/arm/plan/clearance.h"
#include "realizer/arm/plan/constellation.h"

#include <assert.h>

#define FOR_EACH_ARM(arm, arms)                                                                    \
    for (__typeof__((arms)->sides[0]) *(arm) = (arms)->sides; (arm) < (arms)->sides + 2; (arm)++)

static const float usual_bend_range = 9;

void arms_init(Arms *arms, const BmlRig *rig) {
    *arms = (Arms){.gesture_config = {SIDE_RIGHT, usual_bend_range}, .plan_due = BML_NEVER};
    for (Side side = SIDE_LEFT; side <= SIDE_RIGHT; side++) {
        arm_init(&arms->sides[side_index(side)], rig, side);
    }
}

void arms_clear(Arms *arms) {
    FOR_EACH_ARM(arm, arms) {
        trajectory_clear(&arm->trajectory);
    }
}

/* ---- Events ---- */

/* Skips blocks that take no time, such as a lone `config`, but only so many, to bound the cost. */
static NextUse next_use_of(const Block *block, Side dominant, Side side) {
    const int max_empty_blocks = 64;
    for (int i = 0; i < max_empty_blocks && block && block->script->length == 0; i++) {
        dominant = block->script->dominant ? block->script->dominant : dominant;
        block = TAILQ_NEXT(block, link);
    }
    if (!block) {
        return NO_NEXT_USE;
    }
    HandUse use = script_hand_use(block->script, block->start, dominant, side);
    return (NextUse){block->serial, use.first_start,
                     use.first_location == BML_NEVER ? use.first_start : use.first_location};
}

void arms_release(Arms *arms, BmlTime now, const Block *upcoming) {
    FOR_EACH_ARM(arm, arms) {
        if (arm_next_event(arm) <= now) {
            arm_release(arm, now, next_use_of(upcoming, arms->gesture_config.dominant, arm->side));
        }
    }
}

const char *arms_start(Arms *arms, const Gesture *gesture, const Schedule *schedule,
                       const Block *block) {
    GestureConfig *config = &arms->gesture_config;
    config->dominant = gesture->config.dominant ? gesture->config.dominant : config->dominant;
    if (gesture->config.bend_range.given) {
        config->bend_range = gesture->config.bend_range.value;
    }
    if (gesture->parts & GESTURE_CONSTELLATION) {
        arms->constellation = goal_constellation(arms->sides->rig, config->dominant, gesture);
        arms->constellation_begun = schedule->sync[SYNC_START];
        arms->constellation_is_new = true;
    }
    const char *ignored = NULL;
    FOR_EACH_ARM(arm, arms) {
        bool is_named = hand_includes(gesture->hand, config->dominant, arm->side);
        unsigned parts =
            gesture->parts & (is_named ? GESTURE_PLAYED_BY_ARM : GESTURE_CONSTELLATION);
        if (parts) {
            HandUse use = script_hand_use(block->script, block->start, config->dominant, arm->side);
            const char *reason = arm_start(arm, gesture, parts, *config, schedule, use);
            ignored = reason ? reason : ignored;
        }
    }
    return ignored;
}

void arms_interrupt(Arms *arms, Interruption interruption) {
    FOR_EACH_ARM(arm, arms) {
        arm_interrupt(arm, interruption);
        arm->plan.guard_at = interruption.time; /* the head or the trunk may change course */
    }
}

BmlTime arms_next_event(const Arms *arms) {
    BmlTime time = arms->plan_due;
    FOR_EACH_ARM(arm, arms) {
        time = earlier(time, earlier(arm_next_event(arm), arm->plan.guard_at));
    }
    return time;
}

BmlTime arms_settle(const Arms *arms) {
    return arms->plan_due == BML_NEVER
               ? later(arm_settles(&arms->sides[0]), arm_settles(&arms->sides[1]))
               : BML_NEVER;
}

/* ---- Constellations ---- */

/* One plan, for both arms. */
typedef struct {
    Arms *arms;
    Trajectories trajectories;
    BmlTime now;
} PairPlanner;

static ArmPlanner planner_of(PairPlanner *both, Arm *arm) {
    return (ArmPlanner){&both->trajectories, arm->side,  &arm->trajectory, &arm->goal,
                        &arm->changes,       &arm->plan, both->now};
}

static BmlTime constellation_arrival(PairPlanner *both, Arm *arm) {
    BmlTime asked = arm->changes.durations[GOAL_CONSTELLATION];
    return asked ? both->now + asked : moves_arrival(planner_of(both, arm), GOAL_CONSTELLATION);
}

/* When the hands touch, or BML_NEVER if they are not being brought together. */
static BmlTime constellation_due(PairPlanner *both) {
    Arm *pair = both->arms->sides;
    return pair[0].in_constellation && pair[1].in_constellation
               ? later(constellation_arrival(both, &pair[0]), constellation_arrival(both, &pair[1]))
               : BML_NEVER;
}

/* Strokes that began before the constellation count towards where the hand is. Later ones move the
 * hands after they have met. */
static ConstellationArm member_of(PairPlanner *both, Arm *arm, BmlTime due) {
    ConstellationArm member = {collider_at(both->trajectories.spine, arm->side, due), &arm->goal,
                               .key_pose = arm->plan.at_place.key_pose};
    AnchoredPoint anchored = arm->goal.place.anchored;
    anchored.point = member.key_pose.position;
    member.base =
        add(anchored_position(anchored, member.collider.head),
            subtract(trajectory_strokes(&arm->trajectory, 0, due),
                     trajectory_strokes(&arm->trajectory, both->arms->constellation_begun, due)));
    return member;
}

/* A hand that is not named stays as it is, even if an earlier constellation put it there. */
static void keep_in_place(const Arm *arm, ConstellationArm *member) {
    const PlanState *plan = &arm->plan;
    member->offset = arm->changes.durations[GOAL_PLACE] ? (Vector){0} : arm->goal.constellation;
    Vector position = add(member->base, member->offset);
    if (!plan->at_place.is_current ||
        magnitude(subtract(position, member->key_pose.position)) > TINY) {
        constellation_find_key_pose(member);
    }
}

static void solve_constellation(PairPlanner *both, BmlTime due) {
    assert(due > both->now);
    const Constellation *constellation = &both->arms->constellation;
    Arm *pair[] = {&both->arms->sides[side_index(constellation->source_side)],
                   &both->arms->sides[side_index(other_side(constellation->source_side))]};
    ConstellationArm members[] = {member_of(both, pair[0], due), member_of(both, pair[1], due)};
    if (!constellation->is_mutual) {
        keep_in_place(pair[1], &members[1]);
    }
    constellation_solve(constellation, &members[0], &members[1]);
    for (int i = 0; i < 2 && pair[i]->in_constellation; i++) {
        pair[i]->goal.constellation = members[i].offset;
        pair[i]->plan.at_constellation = (CachedKeyPose){true, members[i].key_pose};
        pair[i]->changes.any = true;
        pair[i]->changes.durations[GOAL_CONSTELLATION] = due - both->now;
    }
}

/* 0 if no part of either goal has changed. */
static BmlTime longest_change(const Arms *arms) {
    BmlTime longest = 0;
    FOR_EACH_ARM(arm, arms) {
        for (GoalPart part = 0; part < GOAL_PART_COUNT; part++) {
            longest = later(longest, arm->changes.durations[part]);
        }
    }
    return longest;
}

static bool are_attached(const Arms *arms) {
    return arms->sides[0].trajectory.attachment.kind == ATTACHMENT_TO_HAND ||
           arms->sides[1].trajectory.attachment.kind == ATTACHMENT_TO_HAND;
}

static Attachment attachment_to_other_hand(const Constellation *constellation, Side side) {
    bool is_source = side == constellation->source_side;
    if (!constellation->keeps_updating || (!is_source && !constellation->is_mutual)) {
        return (Attachment){0};
    }
    const Contact *own = is_source ? constellation->sources : constellation->destinations;
    const Contact *other = is_source ? constellation->destinations : constellation->sources;
    return (Attachment){ATTACHMENT_TO_HAND, .own = {own[0], own[1]}, .other = {other[0], other[1]},
                        .place.point = is_source ? constellation->apart
                                                 : scale(mirrored(constellation->apart), -1),
                        .share = constellation->is_mutual ? 0.5F : 1};
}

/* ---- Planning ---- */

/* Both pulls are measured before either attachment ends, since each depends on the other arm. */
static void end_attachments(PairPlanner *both) {
    Arms *arms = both->arms;
    bool ends[2];
    for (int i = 0; i < 2; i++) {
        const Attachment *partner = &arms->sides[1 - i].trajectory.attachment;
        bool is_mutual = partner->kind == ATTACHMENT_TO_HAND &&
                         arms->sides[i].trajectory.attachment.kind == ATTACHMENT_TO_HAND;
        ends[i] = arm_attachment_ends(&arms->sides[i]) ||
                  (is_mutual && arm_attachment_ends(&arms->sides[1 - i]));
    }
    if (!ends[0] && !ends[1]) {
        return;
    }
    IkQueries queries = queries_of_both(both->now);
    SimdVector pulls = ik_attachment_pulls(&both->trajectories, &queries);
    for (int i = 0; i < 2; i++) {
        if (ends[i]) {
            arm_detach(&arms->sides[i], lane_vector(&pulls, i), both->now);
        }
    }
}

static void aim(PairPlanner *both) {
    Arms *arms = both->arms;
    end_attachments(both);
    FOR_EACH_ARM(arm, arms) {
        arm_solve_handshape(arm);
        moves_aim(planner_of(both, arm));
    }
    /* Attached hands are aimed again too, so that the attachment only corrects the path between. */
    BmlTime changing = longest_change(arms);
    BmlTime due = are_attached(arms) ? both->now + changing : constellation_due(both);
    if (changing && due > both->now && due != BML_NEVER) {
        solve_constellation(both, due);
    }
    FOR_EACH_ARM(arm, arms) {
        bool meets_now = arm->in_constellation && arms->constellation_is_new;
        Attachment attachment = attachment_to_other_hand(&arms->constellation, arm->side);
        arm_attach(arm, meets_now ? &attachment : NULL, both->now);
    }
    arms->constellation_is_new = false;
}

/* An attachment to the other hand would pull towards moves that are not planned yet, so its weight
 * is 0 meanwhile. */
static SpeedPeak start_moves(PairPlanner *both, Arm *arm) {
    Attachment *attachment = &arm->trajectory.attachment;
    float share = attachment->share;
    attachment->share = attachment->kind == ATTACHMENT_TO_HAND ? 0 : share;
    SpeedPeak peak = arm->changes.any ? moves_start(planner_of(both, arm)) : (SpeedPeak){0};
    attachment->share = share;
    arm->changes = (Changes){0};
    return peak;
}

/* A clearance, or an attachment to the other hand, adds speed that one arm's plan did not see. It
 * also depends on the arms staying in step, so then they are slowed together. */
static void limit_speed(PairPlanner *both, const SpeedPeak peaks[2], bool clearances_moved) {
    Arm *pair = both->arms->sides;
    const ArmPlanner planners[] = {planner_of(both, &pair[0]), planner_of(both, &pair[1])};
    if (clearances_moved || are_attached(both->arms)) {
        moves_slow_to_limit(planners, 2, moves_peak(planners, 2));
        return;
    }
    for (int i = 0; i < 2; i++) {
        moves_slow_to_limit(&planners[i], 1, peaks[i]);
    }
}

/* Whether the budget allows work now. If not, this puts off what is due until it does. */
static bool may_plan(Arms *arms, BmlTime now, bool plan_is_due) {
    BmlTime allowed = budget_next_plan(&arms->budget);
    if (allowed <= now) {
        return true;
    }
    arms->plan_due = plan_is_due ? allowed : arms->plan_due;
    FOR_EACH_ARM(arm, arms) {
        arm->plan.replan_at = later(arm->plan.replan_at, allowed);
        arm->plan.guard_at = later(arm->plan.guard_at, allowed);
    }
    return false;
}

static void plan(Arms *arms, const Spine *spine, BmlTime now) {
    PairPlanner both = {arms, arms_trajectories(arms, spine), now};
    WorkCounter counter = budget_counter(&both.trajectories, now);
    counter.work = SEARCH_WORK;
    both.trajectories.counter = &counter;
    aim(&both);
    const SpeedPeak peaks[] = {start_moves(&both, &arms->sides[0]),
                               start_moves(&both, &arms->sides[1])};
    BmlTime touching = are_attached(arms) ? now : constellation_due(&both);
    ClearanceJob job = {&both.trajectories, arms->gesture_config.dominant, now, touching};
    bool clearances_moved = false;
    arms->plan_due = clearance_plan(job, &clearances_moved);
    assert(arms->plan_due > now);
    limit_speed(&both, peaks, clearances_moved);
    FOR_EACH_ARM(arm, arms) {
        arm_delay_releases(arm, planner_of(&both, arm));
    }
    budget_charge_plan(&arms->budget, &counter, now);
}

/* Each arm's work is counted alone, so that the order of the arms cannot matter. */
static void guard(Arms *arms, Arm *arm, const Spine *spine, BmlTime now) {
    Trajectories trajectories = arms_trajectories(arms, spine);
    WorkCounter counter = budget_counter(&trajectories, now);
    trajectories.counter = &counter;
    arm->plan.guard_at = speed_guard(&trajectories, arm->side, now);
    budget_charge_work(&arms->budget, &counter, now);
}

/* Then neither the head nor the trunk can push the hand. */
static bool hangs_still(const Arm *arm, BmlTime now) {
    return goal_is_hanging(&arm->goal) && !arm->in_constellation &&
           trajectory_still_from(&arm->trajectory) <= now &&
           trajectory_curve_count(&arm->trajectory, now) == 0;
}

bool arms_plan(Arms *arms, Spine *spine, BmlTime now, bool spine_redirected) {
    bool plan_is_due = arms->plan_due <= now;
    bool guard_is_due = false;
    FOR_EACH_ARM(arm, arms) {
        arm_aim_at_target(arm, now);
        arm->changes.any |=
            arm->plan.replan_at <= now ||
            (spine_redirected && trajectory_next_arrival(&arm->trajectory, now) != BML_NEVER);
        if (spine_redirected || arm->plan.guard_at <= now) {
            arm->plan.guard_at = hangs_still(arm, now) ? BML_NEVER : now;
        }
        plan_is_due |= arm->changes.any;
        guard_is_due |= arm->plan.guard_at <= now;
    }
    if ((!plan_is_due && !guard_is_due) || !may_plan(arms, now, plan_is_due)) {
        return plan_is_due;
    }
    spine_prepare(spine, now);
    if (plan_is_due) {
        plan(arms, spine, now);
    }
    FOR_EACH_ARM(arm, arms) {
        if (arm->plan.guard_at <= now) {
            guard(arms, arm, spine, now);
        }
    }
    return true;
}
