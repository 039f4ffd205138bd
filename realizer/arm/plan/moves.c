#include "realizer/arm/plan/moves.h"

#include "realizer/arm/plan/budget.h"

#include <assert.h>
#include <string.h>

enum { MAX_RETIMINGS = 3, MAX_SLOWINGS = 3, ARC_POINTS = 9 };

static const double safety_factor = 1.04;
static const double max_slowing = 2.5;
static const BmlTime same_peak = MILLISECONDS(3);
static const BmlTime shortest_finger_move = MILLISECONDS(180);
static const float arc_margin = 0.25F; /* of a move's time, at each end, where an arc does little */
static const float max_arc = 0.35F;    /* arm lengths */
static const float same_orientation = DEGREES(0.5F);

static bool joint_offsets_are_equal(JointOffsets a, JointOffsets b) {
    return a.angles[OFFSET_ELBOW] == b.angles[OFFSET_ELBOW] &&
           a.angles[OFFSET_SHRUG] == b.angles[OFFSET_SHRUG] &&
           a.angles[OFFSET_HUNCH] == b.angles[OFFSET_HUNCH];
}

static TrackName track_of(GoalPart part) {
    static const TrackName names[GOAL_JOINT_OFFSETS] = {[GOAL_PLACE] = TRACK_PLACE,
                                                        [GOAL_CONSTELLATION] = TRACK_CONSTELLATION,
                                                        [GOAL_DIRECTION] = TRACK_ARM_ANGLES,
                                                        [GOAL_ROLL] = TRACK_ARM_ANGLES,
                                                        [GOAL_FINGERS] = TRACK_FINGERS};
    return part < GOAL_JOINT_OFFSETS ? names[part]
                                     : TRACK_JOINT_OFFSETS + (part - GOAL_JOINT_OFFSETS);
}

BmlTime moves_arrival(ArmPlanner planner, GoalPart part) {
    return track_of(part) == TRACK_ARM_ANGLES
               ? planner.plan->orientation_due
               : span_end(planner.trajectory->tracks.all[track_of(part)].span);
}

/* ---- Aiming ---- */

/* Direction and roll have separate owners, but make one rotation of the hand. */
static BmlTime orientation_duration(ArmPlanner planner) {
    const BmlTime *durations = planner.changes->durations;
    return later(durations[GOAL_DIRECTION], durations[GOAL_ROLL]);
}

/* How long the wrist has to move, or 0 if it stays. Its target depends on the hand's shape and
 * orientation while a contact is approaching or attached, and on the orientation when there is no
 * location at all. */
static BmlTime place_duration(ArmPlanner planner) {
    const BmlTime *durations = planner.changes->durations;
    const Place *place = &planner.goal->place;
    if (durations[GOAL_PLACE]) {
        return durations[GOAL_PLACE];
    }
    if (!place->given) {
        return orientation_duration(planner);
    }
    BmlTime left = later(moves_arrival(planner, GOAL_PLACE) - planner.now, 0);
    BmlTime changing = later(orientation_duration(planner), durations[GOAL_FINGERS]);
    if (planner.trajectory->attachment.kind == ATTACHMENT_TO_PLACE && changing) {
        return later(left, changing);
    }
    return place->contacts[0].part && changing ? left : 0;
}

/* How an arm hangs depends only on its raises and hunch, so a return to rest seldom needs a search.
 */
static KeyPose key_pose_at_place(ArmPlanner planner) {
    Collider collider = collider_at_rest(planner.trajectories->spine->rig, planner.side);
    KeyPose *hanging = &planner.plan->hanging;
    if (!goal_is_hanging(planner.goal)) {
        return key_pose_for(&collider, planner.goal);
    }
    if (!joint_offsets_are_equal(hanging->joint_offsets, planner.goal->joint_offsets)) {
        *hanging = key_pose_for(&collider, planner.goal);
    }
    return *hanging;
}

void moves_aim(ArmPlanner planner) {
    BmlTime *durations = planner.changes->durations;
    PlanState *plan = planner.plan;
    durations[GOAL_PLACE] = place_duration(planner);
    plan->at_place.is_current &= !orientation_duration(planner);
    plan->at_constellation.is_current &=
        !orientation_duration(planner) && !durations[GOAL_PLACE] && !durations[GOAL_CONSTELLATION];
    if (durations[GOAL_PLACE]) {
        plan->at_place = (CachedKeyPose){true, key_pose_at_place(planner)};
    }
}

/* ---- Adding moves ---- */

/* The key pose for where the wrist is at `time`. A hand in contact keeps the orientation with which
 * it made that contact. */
static KeyPose key_pose_when(ArmPlanner planner, BmlTime time) {
    const Trajectory *trajectory = planner.trajectory;
    const PlanState *plan = planner.plan;
    const CachedKeyPose *cached =
        plan->at_constellation.is_current ? &plan->at_constellation : &plan->at_place;
    ArmGoal goal = *planner.goal;
    goal.joint_offsets = trajectory_joint_offsets(trajectory, time);
    Vector off_place =
        subtract(trajectory_wrist(trajectory, IDENTITY_TRANSFORM, time), cached->key_pose.position);
    if (cached->is_current && magnitude(off_place) < 10 * TINY &&
        joint_offsets_are_equal(goal.joint_offsets, cached->key_pose.joint_offsets)) {
        return cached->key_pose;
    }
    bool touches =
        cached->is_current && (plan->at_constellation.is_current || goal.place.nearness > 0);
    Collider collider = collider_at(planner.trajectories->spine, planner.side, time);
    return key_pose_at(&collider, &goal, trajectory_wrist(trajectory, collider.head, time),
                       touches ? &cached->key_pose.hand : NULL);
}

static ArmAngles arm_angles_in(const IkBatch *batch, int lane) {
    return (ArmAngles){.swivel = batch->swivel[lane], .wrist = wrist_in(&batch->poses.wrist, lane)};
}

static void launch_arm_angles(ArmPlanner planner, Span span, const KeyPose *key_pose) {
    const BmlTime instant = BML_MILLISECOND;
    Trajectory *trajectory = planner.trajectory;
    Track *track = &trajectory->tracks.all[TRACK_ARM_ANGLES];
    if (angle_between(key_pose->hand, trajectory->tracks.hand) < same_orientation) {
        track_move(track, span, key_pose->arm_angles.components);
        return;
    }
    /* The locked orientation changes, so start from the angles that the old lock produces. */
    IkQueries queries = {2, {planner.side, planner.side}, {span.start, span.start + instant}};
    IkBatch batch;
    ik_begin(&batch, planner.trajectories, &queries, IK_WITHOUT_OSCILLATIONS);
    ArmAngles from = arm_angles_in(&batch, 0);
    ArmAngles velocity = arm_angles_in(&batch, 1);
    for (size_t component = 0; component < COUNT_OF(from.components); component++) {
        velocity.components[component] =
            (velocity.components[component] - from.components[component]) /
            (float)time_to_seconds(instant);
    }
    track_move_from(track, span, from.components, velocity.components,
                    key_pose->arm_angles.components);
    trajectory->tracks.hand = key_pose->hand;
}

/* The arm's angles head for the key pose at the time that the orientation is due, or else at the
 * wrist's next arrival. If the wrist goes on from there, the arm is planned again then. */
static void move_arm_angles(ArmPlanner planner, BmlTime min_duration) {
    const Trajectory *trajectory = planner.trajectory;
    PlanState *plan = planner.plan;
    BmlTime now = planner.now;
    BmlTime due = plan->orientation_due > now ? plan->orientation_due
                                              : trajectory_next_arrival(trajectory, now);
    plan->replan_at = BML_NEVER;
    if (due == BML_NEVER) {
        return;
    }
    Span span = {now, later(due - now, min_duration)};
    KeyPose key_pose = key_pose_when(planner, span_end(span));
    launch_arm_angles(planner, span, &key_pose);
    if (trajectory_next_arrival(trajectory, span_end(span)) != BML_NEVER) {
        plan->replan_at = span_end(span);
    }
}

static void move_part(ArmPlanner planner, GoalPart part, Span span) {
    Trajectory *trajectory = planner.trajectory;
    const ArmGoal *goal = planner.goal;
    assert(span.duration > 0 && !goal->pending.is_unsolved);
    Track *track = &trajectory->tracks.all[track_of(part)];
    if (part == GOAL_PLACE) {
        AnchoredPoint wrist = goal->place.anchored;
        wrist.point = planner.plan->at_place.key_pose.position;
        trajectory_move_place(trajectory, span, wrist);
    } else if (track_of(part) == TRACK_ARM_ANGLES) {
        planner.plan->orientation_due =
            span.start + later(span.duration, orientation_duration(planner));
    } else if (part == GOAL_FINGERS) {
        span.duration = later(span.duration, shortest_finger_move);
        trajectory_move_fingers(trajectory, span, &goal->fingers);
    } else {
        track_move(track, span,
                   part == GOAL_CONSTELLATION
                       ? goal->constellation.raw
                       : &goal->joint_offsets.angles[part - GOAL_JOINT_OFFSETS]);
    }
}

/* The share of a move's time at which each point is sampled: the two ends, and then the steps
 * between. */
static float arc_share(int point) {
    return point < 2 ? (float)point
                     : mix(arc_margin, 1 - arc_margin, (float)(point - 2) / (ARC_POINTS - 3));
}

static void measure_pushes(ArmPlanner planner, Span span, Vector pushes[ARC_POINTS]) {
    for (int first = 0; first < ARC_POINTS; first += SIMD_LANES) {
        IkQueries queries = {0};
        for (int point = first; point < ARC_POINTS && queries.count < SIMD_LANES; point++) {
            queries_add(&queries, planner.side,
                        span.start + time_scaled(span.duration, arc_share(point)));
        }
        SimdVector found = ik_pushes(planner.trajectories, &queries);
        for (int lane = 0; lane < queries.count; lane++) {
            pushes[first + lane] = lane_vector(&found, lane);
        }
    }
}

/* A hand that moves straight across the body would scrape along it. So the move arcs out by as much
 * as the body would have pushed it, beyond any push that it starts or ends with. */
static void arc_round_body(ArmPlanner planner, TrackName name) {
    Track *track = &planner.trajectory->tracks.all[name];
    Vector pushes[ARC_POINTS];
    measure_pushes(planner, track->span, pushes);
    Vector arc = {0};
    for (int point = 2; point < ARC_POINTS; point++) {
        float done = minimum_jerk(arc_share(point));
        Vector push = pushes[point];
        float needed = (magnitude(push) - mix(magnitude(pushes[0]), magnitude(pushes[1]), done)) /
                       (4 * done * (1 - done));
        arc = needed > magnitude(arc) ? scale(unit(add_scaled(unit(push), Z_AXIS, 0.5F)), needed)
                                      : arc;
    }
    float most = max_arc * planner.trajectories->spine->rig->limbs[0].length;
    track_add_arc(track, (SimdFloat){arc.x, arc.y, arc.z} * (most / maximum(magnitude(arc), most)));
}

/* A new attachment fades in over the last part of the hand's approach. */
static void engage_attachment(ArmPlanner planner) {
    const double closing_share = 0.4;
    Attachment *attachment = &planner.trajectory->attachment;
    if (attachment->kind && attachment->begun == planner.now) {
        BmlTime arrival =
            later(moves_arrival(planner, GOAL_PLACE), moves_arrival(planner, GOAL_CONSTELLATION));
        BmlTime closing = time_scaled(arrival - planner.now, closing_share);
        attachment->engaged = (Span){arrival - closing, closing};
    }
}

/* No move that begins now is shorter than `min_duration`. */
static void add_moves(ArmPlanner planner, BmlTime min_duration) {
    ARRAY_FOREACH(stroke, planner.trajectory->strokes) {
        FOR_EACH_SPAN(span, stroke) {
            span->duration =
                span->start == planner.now ? later(span->duration, min_duration) : span->duration;
        }
    }
    for (GoalPart part = 0; part < GOAL_PART_COUNT; part++) {
        BmlTime duration = planner.changes->durations[part];
        if (duration) {
            move_part(planner, part, (Span){planner.now, later(duration, min_duration)});
        }
    }
    engage_attachment(planner);
    move_arm_angles(planner, min_duration);
    if (planner.changes->durations[GOAL_PLACE] || planner.changes->durations[GOAL_CONSTELLATION]) {
        arc_round_body(planner,
                       planner.changes->durations[GOAL_PLACE] ? TRACK_PLACE : TRACK_CONSTELLATION);
    }
}

/* ---- Speed ---- */

static BmlTime duration_if_new_at(Span span, BmlTime now, BmlTime time) {
    return span.start == now && span_end(span) > time ? span.duration : BML_NEVER;
}

/* The shortest move that began `now` and is still under way at `time`, or BML_NEVER. */
static BmlTime shortest_new_move(const Trajectory *trajectory, BmlTime now, BmlTime time) {
    BmlTime duration = BML_NEVER;
    for (TrackName name = 0; name < TRACK_COUNT; name++) {
        duration =
            earlier(duration, duration_if_new_at(trajectory->tracks.all[name].span, now, time));
    }
    ARRAY_FOREACH(stroke, trajectory->strokes) {
        FOR_EACH_SPAN(span, stroke) {
            duration = earlier(duration, duration_if_new_at(*span, now, time));
        }
    }
    return duration;
}

/* Everything that add_moves changes. */
typedef struct {
    Tracks tracks;
    Span spans[MAX_STROKES][STROKE_SPAN_COUNT];
} Backup;

static SpeedPeak peak_of(ArmPlanner planner) {
    SpeedPeak peak = speed_peak(planner.trajectories, planner.side, planner.now);
    planner.plan->replan_at = earlier(planner.plan->replan_at, peak.recheck_at);
    planner.plan->guard_at = peak.guard_at;
    return peak;
}

static void redo_moves(ArmPlanner planner, const Backup *backup, BmlTime min_duration) {
    Trajectory *trajectory = planner.trajectory;
    trajectory->tracks = backup->tracks;
    for (size_t i = 0; i < trajectory->strokes.count; i++) {
        memcpy(trajectory->strokes.items[i].spans, backup->spans[i], sizeof backup->spans[i]);
    }
    add_moves(planner, min_duration);
}

SpeedPeak moves_peak(const ArmPlanner *planners, int count) {
    assert(count == 1 || count == 2);
    SpeedPeak highest = peak_of(planners[0]);
    SpeedPeak other = count > 1 ? peak_of(planners[1]) : highest;
    return other.excess > highest.excess ? other : highest;
}

static void slow(const ArmPlanner *planners, int count, double factor) {
    for (const ArmPlanner *arm = planners; arm < planners + count; arm++) {
        trajectory_slow(arm->trajectory, arm->now, factor);
        arm->plan->orientation_due = time_slowed(arm->plan->orientation_due, arm->now, factor);
        arm->plan->replan_at = time_slowed(arm->plan->replan_at, arm->now, factor);
        arm->plan->guard_at = arm->now;
    }
}

/* A peak that slowing does not remove comes from the head or the trunk. Then only the slowing that
 * lowered it by at least the factor's square root is kept, or every plan would slow the arm
 * further. */
void moves_slow_to_limit(const ArmPlanner *planners, int count, SpeedPeak peak) {
    double total = 1;
    double best_total = 1;
    double best_score = peak.excess;
    bool is_stuck = false;
    for (int attempt = 0; peak.excess > 1 && attempt < MAX_SLOWINGS && !is_stuck; attempt++) {
        double factor = fmin(peak.excess * safety_factor, max_slowing);
        slow(planners, count, factor);
        total *= factor;
        if (!budget_allows_retry(planners->trajectories->counter)) {
            return;
        }
        SpeedPeak next = moves_peak(planners, count);
        is_stuck = next.excess > peak.excess * 0.98F && llabs(next.time - peak.time) < same_peak;
        peak = next;
        if (peak.excess * sqrt(total) < best_score) {
            best_score = peak.excess * sqrt(total);
            best_total = total;
        }
    }
    if (peak.excess > 1 && best_total != total) {
        slow(planners, count, best_total / total);
    }
}

SpeedPeak moves_start(ArmPlanner planner) {
    const Trajectory *trajectory = planner.trajectory;
    assert(trajectory->strokes.count <= MAX_STROKES);
    Backup before;
    before.tracks = trajectory->tracks;
    for (size_t i = 0; i < trajectory->strokes.count; i++) {
        memcpy(before.spans[i], trajectory->strokes.items[i].spans, sizeof before.spans[i]);
    }
    BmlTime min_duration = SHORTEST_MOVE;
    add_moves(planner, min_duration);
    SpeedPeak peak = peak_of(planner);
    for (int attempt = 0; peak.excess > 1 && attempt < MAX_RETIMINGS; attempt++) {
        BmlTime shortest = shortest_new_move(trajectory, planner.now, peak.time);
        if (shortest == BML_NEVER || !budget_allows_retry(planner.trajectories->counter)) {
            break;
        }
        BmlTime longer = time_scaled(shortest, peak.excess * safety_factor);
        redo_moves(planner, &before, longer);
        SpeedPeak next = peak_of(planner);
        if (next.excess > maximum(sqrtf(peak.excess), 1)) {
            redo_moves(planner, &before, min_duration);
            planner.plan->replan_at = earlier(planner.plan->replan_at, peak.recheck_at);
            break;
        }
        min_duration = longer;
        peak = next;
    }
    return peak;
}
