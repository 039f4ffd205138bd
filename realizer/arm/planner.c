/* Decides when to plan, and runs the steps of a plan for both arms: key poses, constellations and
 * attachments, moves, clearance, and the speed limit. */
#include "realizer/arm/arms.h"
#include "realizer/arm/plan/plan.h"

static const BmlTime shortest_follow_move = MILLISECONDS(250), shortest_detach = MILLISECONDS(300);

/* ---- Attachments ---- */

static bool is_attached_to_hand(const Arm *arm) {
    return arm->trajectory.attachment.kind == ATTACHMENT_TO_HAND;
}

static bool are_attached(const Arms *arms) {
    return is_attached_to_hand(&arms->sides[0]) || is_attached_to_hand(&arms->sides[1]);
}

/* A constellation moves the hand from its place, so it ends an attachment of either kind. One
 * between the hands ends on both together. */
static bool attachment_ends(const Arm *arm, const Arm *other) {
    if (is_attached_to_hand(arm)) {
        return arm->changes[GOAL_CONSTELLATION] ||
               (is_attached_to_hand(other) && other->changes[GOAL_CONSTELLATION]);
    }
    return arm->trajectory.attachment.kind &&
           (arm->changes[GOAL_CONSTELLATION] || arm->changes[GOAL_PLACE]);
}

/* `pull`, the metres by which the attachment was moving the wrist, fades out. */
static void detach(Arm *arm, Vector pull, BmlTime now) {
    assert(arm->trajectory.attachment.kind != ATTACHMENT_NONE);
    Track *residual = &arm->trajectory.tracks.all[TRACK_DETACH];
    BmlTime duration = later(arm->changes[GOAL_PLACE], arm->changes[GOAL_CONSTELLATION]);
    track_offset(residual, xyz_lanes(pull));
    track_move(residual, (Span){now, later(duration, shortest_detach)}, (Vector){0}.raw);
    arm->trajectory.attachment = (Attachment){0};
    arm->needs_plan = true;
}

/* Both pulls are measured before either attachment ends, since each depends on the other arm. */
static void end_attachments(const Plan *plan, Arm pair[2]) {
    const bool ends[] = {attachment_ends(&pair[0], &pair[1]), attachment_ends(&pair[1], &pair[0])};
    if (!ends[0] && !ends[1]) {
        return;
    }
    IkQueries queries = {2, {pair[0].side, pair[1].side}, {plan->now, plan->now}};
    SimdVector pulls = ik_attachment_pulls(&plan->trajectories, &queries);
    for (int i = 0; i < 2; i++) {
        if (ends[i]) {
            detach(&pair[i], lane_vector(&pulls, i), plan->now);
        }
    }
}

/* Starts the attachment that a new constellation or a new location asks for, if any. */
static void attach(const Arms *arms, Arm *arm, BmlTime now) {
    const Place *place = &arm->goal.place;
    Attachment *attachment = &arm->trajectory.attachment;
    if (arm->in_constellation && arms->constellation_is_new) {
        *attachment = constellation_attachment(&arms->constellation, arm->side, now);
    } else if (!attachment->kind && !arm->in_constellation && arm->changes[GOAL_PLACE] &&
               place->keeps_updating && place->contacts[0].part) {
        *attachment =
            (Attachment){ATTACHMENT_TO_PLACE, now, .own = {place->contacts[0], place->contacts[1]},
                         .place = place->anchored, .share = 1};
    }
}

/* ---- The steps of a plan ---- */

/* When the hands touch, or BML_NEVER if they are not being brought together. */
static BmlTime constellation_due(const Arms *arms, BmlTime now) {
    BmlTime due = 0;
    FOR_EACH_ARM(arm, arms->sides) {
        BmlTime asked = arm->changes[GOAL_CONSTELLATION];
        BmlTime arrival = asked ? now + asked : moves_arrival(arm, GOAL_CONSTELLATION);
        due = later(due, arm->in_constellation ? arrival : BML_NEVER);
    }
    return due;
}

/* Finds where each hand is to go. */
static void aim(const Plan *plan, Arms *arms) {
    BmlTime now = plan->now;
    BmlTime longest_change = 0;
    end_attachments(plan, arms->sides);
    FOR_EACH_ARM(arm, arms->sides) {
        moves_aim(arm, now);
        for (GoalPart part = 0; part < GOAL_PART_COUNT; part++) {
            longest_change = later(longest_change, arm->changes[part]);
        }
    }
    /* Attached hands are aimed again too, so that the attachment only corrects the path between. */
    BmlTime due = are_attached(arms) ? now + longest_change : constellation_due(arms, now);
    if (longest_change && due > now && due != BML_NEVER) {
        constellation_solve(plan, &arms->constellation, arms->sides, due);
    }
    FOR_EACH_ARM(arm, arms->sides) {
        attach(arms, arm, now);
    }
    arms->constellation_is_new = false;
}

/* An attachment to the other hand would pull towards moves that are not planned yet, so its weight
 * is 0 meanwhile. */
static SpeedPeak start_moves(const Plan *plan, Arm *arm) {
    Attachment *attachment = &arm->trajectory.attachment;
    float share = attachment->share;
    attachment->share = is_attached_to_hand(arm) ? 0 : share;
    SpeedPeak peak = arm->needs_plan ? moves_start(plan, arm) : (SpeedPeak){0};
    attachment->share = share;
    arm->needs_plan = false;
    memset(arm->changes, 0, sizeof arm->changes);
    return peak;
}

/* Delays each release until its move has arrived, so that a late move is still made in full. */
static void delay_releases(Arm *arm) {
    for (GoalPart part = 0; part < GOAL_PART_COUNT && !arm->follow.is_aiming; part++) {
        ownership_delay_release(&arm->owners[part].ownership, moves_arrival(arm, part));
    }
    arm->follow.is_aiming = false;
    ARRAY_FOREACH(stroke, arm->trajectory.strokes) {
        ownership_delay_release(&stroke->owner.ownership,
                                earlier(span_end(stroke->spans[STROKE_OUT]), stroke->deadline));
    }
}

static void plan_both(const Plan *plan, Arms *arms) {
    Arm *pair = arms->sides;
    Arm *dominant = &pair[side_index(plan->dominant)];
    Arm *other = &pair[side_index(other_side(plan->dominant))];
    aim(plan, arms);
    SpeedPeak dominant_peak = start_moves(plan, dominant);
    SpeedPeak other_peak = start_moves(plan, other);
    BmlTime touching = are_attached(arms) ? plan->now : constellation_due(arms, plan->now);
    bool moved_apart = false;
    arms->plan_due = clearance_plan(plan, touching, &moved_apart);
    assert(arms->plan_due > plan->now);

    /* A clearance, or an attachment to the other hand, adds speed that one arm's plan did not see.
     * It also depends on the arms staying in step, so then they are slowed together. */
    if (moved_apart || are_attached(arms)) {
        moves_slow_to_limit(plan, pair, 2, moves_peak(plan, pair, 2));
    } else {
        moves_slow_to_limit(plan, dominant, 1, dominant_peak);
        moves_slow_to_limit(plan, other, 1, other_peak);
    }
    delay_releases(&pair[0]);
    delay_releases(&pair[1]);
}

/* ---- When to plan; see plan/plan.h ---- */

/* The work of a plan's searches for key poses, which do not call the solver. */
enum { SEARCH_WORK = 20 };

/* Many strokes, nods and sways at once are slow to solve, and no real performance has them. So a
 * call is charged by the square of their number, which makes the plan rougher. */
enum { SQUARED_CURVES_A_UNIT = 48, MAX_WORK_A_CALL = 96 };

/* What a plan and a unit of work add to their buckets, and the buckets' sizes. While one is full,
 * changes wait for a later plan. */
static const BmlTime plan_charge = MILLISECONDS(20), plan_credit = MILLISECONDS(500);
static const BmlTime work_charge = BML_MILLISECOND / 50, work_credit = MILLISECONDS(30);

bool arms_are_casual(const Arms *arms) {
    bool are_casual = true;
    FOR_EACH_ARM(arm, arms->sides) {
        const Place *place = &arm->goal.place;
        are_casual &=
            !place_is_exact(place) && place->anchored.head_share == 0 && !arm->in_constellation;
    }
    return are_casual;
}

/* Starts `counter` from zero, and returns a plan whose work it counts. It takes the spine to stay
 * as `fixed` is, unless that is NULL. */
static Plan begin_plan(const Arms *arms, const Spine *spine, const SpinePose *fixed, BmlTime now,
                       WorkCounter *counter) {
    int left = trajectory_curve_count(&arms->sides[0].trajectory, now);
    int right = trajectory_curve_count(&arms->sides[1].trajectory, now);
    int curves = spine_curve_count(spine, now) + (left > right ? left : right);
    int per_call = 1 + curves * curves / SQUARED_CURVES_A_UNIT;
    *counter = (WorkCounter){0, per_call < MAX_WORK_A_CALL ? per_call : MAX_WORK_A_CALL};
    Plan plan = {arms_trajectories(arms, spine), now, arms->gesture_config.dominant,
                 arms_are_casual(arms)};
    plan.trajectories.posed_spine = fixed;
    plan.trajectories.counter = counter;
    return plan;
}

static void charge_work(Arms *arms, const Plan *plan) {
    arms->work_bucket = later(arms->work_bucket, plan->now) + plan_work(plan) * work_charge;
}

/* Whether the budget allows work now. If not, this puts off what is due until it does. */
static bool may_plan(Arms *arms, BmlTime now, bool plan_is_due) {
    BmlTime allowed = later(arms->plan_bucket - plan_credit, arms->work_bucket - work_credit);
    if (allowed <= now) {
        return true;
    }
    arms->plan_due = plan_is_due ? allowed : arms->plan_due;
    FOR_EACH_ARM(arm, arms->sides) {
        arm->replan_at = later(arm->replan_at, allowed);
        arm->guard_at = later(arm->guard_at, allowed);
    }
    return false;
}

/* Updates the goal, if the target that the arm points at has moved and a new aim is due. */
static void follow_target(Arm *arm, BmlTime now) {
    TargetFollow *follow = &arm->follow;
    if (!follow->point.given || follow->next_aim > now) {
        return;
    }
    Gesture pointing = {.pointed_at = follow->point, .pointed_target = arm->goal.place.target};
    BmlTime duration = later(trajectory_last_arrival(&arm->trajectory) - now, shortest_follow_move);
    *follow =
        (TargetFollow){.next_aim = now + duration / 2, .is_aiming = pointing.pointed_target != 0};
    if (follow->is_aiming) {
        ArmGesture asked = arm_gesture(arm->rig, arm->side, arm->side, &pointing);
        arm->goal.place = goal_place(asked);
        arm->goal.orientation = goal_orientation(asked);
        arm_note_change(arm, GOAL_PLACE, duration);
        arm_note_change(arm, GOAL_DIRECTION, duration);
    }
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
    if (spine_redirected) {
        spine_prepare(spine, now);
        arms->spine_matters_until = spine->still_from;
    }
    FOR_EACH_ARM(arm, arms->sides) {
        follow_target(arm, now);
        arm->needs_plan |=
            arm->replan_at <= now ||
            (spine_redirected && trajectory_next_arrival(&arm->trajectory, now) != BML_NEVER);
        if (spine_redirected || arm->guard_at <= now) {
            arm->guard_at = hangs_still(arm, now) ? BML_NEVER : now;
        }
        plan_is_due |= arm->needs_plan;
        guard_is_due |= arm->guard_at <= now;
    }
    if ((!plan_is_due && !guard_is_due) || !may_plan(arms, now, plan_is_due)) {
        return plan_is_due;
    }
    spine_prepare(spine, now);
    SpinePose scratch;
    bool spine_matters = now < arms->spine_matters_until || !arms_are_casual(arms);
    const SpinePose *fixed = spine_matters ? NULL : spine_at(spine, now, &scratch);
    WorkCounter counter;
    if (plan_is_due) {
        Plan plan = begin_plan(arms, spine, fixed, now, &counter);
        counter.work = SEARCH_WORK;
        plan_both(&plan, arms);
        charge_work(arms, &plan);
        arms->plan_bucket = later(arms->plan_bucket, now) + plan_charge;
    }
    /* Each arm's guard is counted alone, so that the order of the arms cannot matter. */
    FOR_EACH_ARM(arm, arms->sides) {
        if (arm->guard_at <= now) {
            Plan plan = begin_plan(arms, spine, fixed, now, &counter);
            arm->guard_at = speed_guard(&plan, arm->side);
            charge_work(arms, &plan);
        }
    }
    return true;
}
