/* Turns changes of an arm's goal into moves on its trajectory, within the joints' speed limit. */
#include "realizer/arm/hand/handshapes.h"
#include "realizer/arm/plan/plan.h"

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

BmlTime moves_arrival(const Arm *arm, GoalPart part) {
    return track_of(part) == TRACK_ARM_ANGLES
               ? arm->orientation_due
               : span_end(arm->trajectory.tracks.all[track_of(part)].span);
}

/* ---- Aiming ---- */

/* Direction and roll have separate owners, but make one rotation of the hand. */
static BmlTime orientation_duration(const Arm *arm) {
    return later(arm->changes[GOAL_DIRECTION], arm->changes[GOAL_ROLL]);
}

/* How long the wrist has to move though its place is the same, or 0 if it stays. Its target depends
 * on the hand's shape and orientation while a contact is approaching or attached, and on the
 * orientation when there is no location at all. */
static BmlTime implied_place_duration(const Arm *arm, BmlTime now) {
    if (!arm->goal.place.given) {
        return orientation_duration(arm);
    }
    BmlTime left = later(moves_arrival(arm, GOAL_PLACE) - now, 0);
    BmlTime changing = later(orientation_duration(arm), arm->changes[GOAL_FINGERS]);
    if (arm->trajectory.attachment.kind == ATTACHMENT_TO_PLACE && changing) {
        return later(left, changing);
    }
    return arm->goal.place.contacts[0].part && changing ? left : 0;
}

/* How an arm hangs depends only on its raises and hunch, so a return to rest seldom needs a search.
 */
static IkTarget key_pose_at_place(Arm *arm) {
    Collider collider = collider_at_rest(arm->rig, arm->side);
    if (!goal_is_hanging(&arm->goal)) {
        return key_pose_for(&collider, &arm->goal);
    }
    if (!joint_offsets_are_equal(arm->hanging.joint_offsets, arm->goal.joint_offsets)) {
        arm->hanging = key_pose_for(&collider, &arm->goal);
    }
    return arm->hanging;
}

void moves_aim(Arm *arm, BmlTime now) {
    PendingHandshape *asked = &arm->goal.pending;
    if (asked->is_unsolved) {
        arm->goal.fingers =
            handshape_pose(arm->trajectory.limb, &asked->fingers, asked->bend_range);
        asked->is_unsolved = false;
    }
    BmlTime *changes = arm->changes;
    changes[GOAL_PLACE] =
        changes[GOAL_PLACE] ? changes[GOAL_PLACE] : implied_place_duration(arm, now);
    arm->at_place.is_current &= !orientation_duration(arm);
    arm->at_constellation.is_current &=
        !orientation_duration(arm) && !changes[GOAL_PLACE] && !changes[GOAL_CONSTELLATION];
    if (changes[GOAL_PLACE]) {
        arm->at_place = (CachedKeyPose){true, key_pose_at_place(arm)};
    }
}

/* ---- Adding moves ---- */

/* The key pose for where the wrist is at `time`. A hand in contact keeps the orientation with which
 * it made that contact. */
static IkTarget key_pose_when(const Plan *plan, const Arm *arm, BmlTime time) {
    const Trajectory *trajectory = &arm->trajectory;
    const CachedKeyPose *cached =
        arm->at_constellation.is_current ? &arm->at_constellation : &arm->at_place;
    ArmGoal goal = arm->goal;
    IkTarget upright = trajectory_target(trajectory, IDENTITY_TRANSFORM, time);
    goal.joint_offsets = upright.joint_offsets;
    Vector off_place = subtract(upright.position, cached->key_pose.position);
    if (cached->is_current && magnitude(off_place) < 10 * TINY &&
        joint_offsets_are_equal(goal.joint_offsets, cached->key_pose.joint_offsets)) {
        return cached->key_pose;
    }
    bool touches =
        cached->is_current && (arm->at_constellation.is_current || goal.place.nearness > 0);
    Collider collider = collider_at(plan->trajectories.spine, arm->side, time);
    return key_pose_at(&collider, &goal,
                       trajectory_target(trajectory, collider.head, time).position,
                       touches ? &cached->key_pose.hand : NULL);
}

static ArmAngles arm_angles_in(const IkBatch *batch, int lane) {
    return (ArmAngles){.swivel = batch->swivel[lane], .wrist = wrist_in(&batch->poses.wrist, lane)};
}

static void launch_arm_angles(const Plan *plan, Arm *arm, Span span, const IkTarget *key_pose) {
    const BmlTime instant = BML_MILLISECOND;
    Trajectory *trajectory = &arm->trajectory;
    Track *track = &trajectory->tracks.all[TRACK_ARM_ANGLES];
    if (angle_between(key_pose->hand, trajectory->tracks.hand) < same_orientation) {
        track_move(track, span, key_pose->arm_angles.components);
        return;
    }
    /* The locked orientation changes, so start from the angles that the old lock produces. */
    IkQueries queries = {2, {arm->side, arm->side}, {span.start, span.start + instant}};
    IkBatch batch;
    ik_begin(&batch, &plan->trajectories, &queries, IK_WITHOUT_OSCILLATIONS);
    ArmAngles from = arm_angles_in(&batch, 0);
    ArmAngles velocity = arm_angles_in(&batch, 1);
    float seconds = (float)time_to_seconds(instant);
    for (size_t i = 0; i < COUNT_OF(from.components); i++) {
        velocity.components[i] = (velocity.components[i] - from.components[i]) / seconds;
    }
    track_move_from(track, span, from.components, velocity.components,
                    key_pose->arm_angles.components);
    trajectory->tracks.hand = key_pose->hand;
}

/* The arm's angles head for the key pose at the time that the orientation is due, or else at the
 * wrist's next arrival. If the wrist goes on from there, the arm is planned again then. */
static void move_arm_angles(const Plan *plan, Arm *arm, BmlTime min_duration) {
    const Trajectory *trajectory = &arm->trajectory;
    BmlTime now = plan->now;
    BmlTime due = arm->orientation_due > now ? arm->orientation_due
                                             : trajectory_next_arrival(trajectory, now);
    arm->replan_at = BML_NEVER;
    if (due == BML_NEVER) {
        return;
    }
    Span span = {now, later(due - now, min_duration)};
    IkTarget key_pose = key_pose_when(plan, arm, span_end(span));
    launch_arm_angles(plan, arm, span, &key_pose);
    if (trajectory_next_arrival(trajectory, span_end(span)) != BML_NEVER) {
        arm->replan_at = span_end(span);
    }
}

static void move_part(Arm *arm, GoalPart part, Span span) {
    Trajectory *trajectory = &arm->trajectory;
    const ArmGoal *goal = &arm->goal;
    assert(span.duration > 0 && !goal->pending.is_unsolved);
    Track *track = &trajectory->tracks.all[track_of(part)];
    if (part == GOAL_PLACE) {
        AnchoredPoint wrist = goal->place.anchored;
        wrist.point = arm->at_place.key_pose.position;
        trajectory_move_place(trajectory, span, wrist);
    } else if (track_of(part) == TRACK_ARM_ANGLES) {
        arm->orientation_due = span.start + later(span.duration, orientation_duration(arm));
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

static void measure_pushes(const Plan *plan, const Arm *arm, Span span, Vector pushes[ARC_POINTS]) {
    for (int first = 0; first < ARC_POINTS; first += SIMD_LANES) {
        IkQueries queries = {0};
        for (int point = first; point < ARC_POINTS && queries.count < SIMD_LANES; point++) {
            queries_add(&queries, arm->side,
                        span.start + time_scaled(span.duration, arc_share(point)));
        }
        SimdVector found = ik_pushes(&plan->trajectories, &queries);
        for (int lane = 0; lane < queries.count; lane++) {
            pushes[first + lane] = lane_vector(&found, lane);
        }
    }
}

/* A hand that moves straight across the body would scrape along it. So the move arcs out by as much
 * as the body would have pushed it, beyond any push that it starts or ends with. */
static void arc_round_body(const Plan *plan, Arm *arm, TrackName name) {
    Track *track = &arm->trajectory.tracks.all[name];
    Vector pushes[ARC_POINTS];
    measure_pushes(plan, arm, track->span, pushes);
    Vector arc = {0};
    for (int point = 2; point < ARC_POINTS; point++) {
        float done = minimum_jerk(arc_share(point));
        Vector push = pushes[point];
        float needed = (magnitude(push) - mix(magnitude(pushes[0]), magnitude(pushes[1]), done)) /
                       (4 * done * (1 - done));
        arc = needed > magnitude(arc) ? scale(unit(add_scaled(unit(push), Z_AXIS, 0.5F)), needed)
                                      : arc;
    }
    float most = max_arc * arm->rig->limbs[0].length;
    track_add_arc(track, xyz_lanes(arc) * (most / maximum(magnitude(arc), most)));
}

/* A new attachment fades in over the last part of the hand's approach. */
static void engage_attachment(Arm *arm, BmlTime now) {
    const double closing_share = 0.4;
    Attachment *attachment = &arm->trajectory.attachment;
    if (attachment->kind && attachment->begun == now) {
        BmlTime arrival =
            later(moves_arrival(arm, GOAL_PLACE), moves_arrival(arm, GOAL_CONSTELLATION));
        BmlTime closing = time_scaled(arrival - now, closing_share);
        attachment->engaged = (Span){arrival - closing, closing};
    }
}

/* No move that begins now is shorter than `min_duration`. */
static void add_moves(const Plan *plan, Arm *arm, BmlTime min_duration) {
    ARRAY_FOREACH(stroke, arm->trajectory.strokes) {
        FOR_EACH_SPAN(span, stroke) {
            span->duration =
                span->start == plan->now ? later(span->duration, min_duration) : span->duration;
        }
    }
    for (GoalPart part = 0; part < GOAL_PART_COUNT; part++) {
        BmlTime duration = arm->changes[part];
        if (duration) {
            move_part(arm, part, (Span){plan->now, later(duration, min_duration)});
        }
    }
    engage_attachment(arm, plan->now);
    move_arm_angles(plan, arm, min_duration);
    if (arm->changes[GOAL_PLACE] || arm->changes[GOAL_CONSTELLATION]) {
        arc_round_body(plan, arm, arm->changes[GOAL_PLACE] ? TRACK_PLACE : TRACK_CONSTELLATION);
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

static void restore(Trajectory *trajectory, const Backup *backup) {
    trajectory->tracks = backup->tracks;
    for (size_t i = 0; i < trajectory->strokes.count; i++) {
        memcpy(trajectory->strokes.items[i].spans, backup->spans[i], sizeof backup->spans[i]);
    }
}

SpeedPeak moves_peak(const Plan *plan, Arm *arms, int count) {
    assert(count == 1 || count == 2);
    SpeedPeak highest = {.excess = -1};
    for (int i = 0; i < count; i++) {
        Arm *arm = &arms[(side_index(plan->dominant) + i) % count];
        SpeedPeak peak = speed_peak(plan, arm->side);
        arm->replan_at = earlier(arm->replan_at, peak.recheck_at);
        arm->guard_at = peak.guard_at;
        highest = peak.excess > highest.excess ? peak : highest;
    }
    return highest;
}

static void slow(Arm *arms, int count, BmlTime now, double factor) {
    for (Arm *arm = arms; arm < arms + count; arm++) {
        trajectory_slow(&arm->trajectory, now, factor);
        arm->orientation_due = time_slowed(arm->orientation_due, now, factor);
        arm->replan_at = time_slowed(arm->replan_at, now, factor);
        arm->guard_at = now;
    }
}

/* A peak that slowing does not remove comes from the head or the trunk. Then only the slowing that
 * lowered it by at least the factor's square root is kept, or every plan would slow the arm
 * further. */
void moves_slow_to_limit(const Plan *plan, Arm *arms, int count, SpeedPeak peak) {
    double total = 1;
    double best_total = 1;
    double best_score = peak.excess;
    bool is_stuck = false;
    for (int attempt = 0; peak.excess > 1 && attempt < MAX_SLOWINGS && !is_stuck; attempt++) {
        double factor = fmin(peak.excess * safety_factor, max_slowing);
        slow(arms, count, plan->now, factor);
        total *= factor;
        if (!plan_may_retry(plan)) {
            return;
        }
        SpeedPeak next = moves_peak(plan, arms, count);
        is_stuck = next.excess > peak.excess * 0.98F && llabs(next.time - peak.time) < same_peak;
        peak = next;
        if (peak.excess * sqrt(total) < best_score) {
            best_score = peak.excess * sqrt(total);
            best_total = total;
        }
    }
    if (peak.excess > 1 && best_total != total) {
        slow(arms, count, plan->now, best_total / total);
    }
}

SpeedPeak moves_start(const Plan *plan, Arm *arm) {
    Trajectory *trajectory = &arm->trajectory;
    assert(trajectory->strokes.count <= MAX_STROKES);
    Backup before;
    before.tracks = trajectory->tracks;
    for (size_t i = 0; i < trajectory->strokes.count; i++) {
        memcpy(before.spans[i], trajectory->strokes.items[i].spans, sizeof before.spans[i]);
    }
    BmlTime min_duration = SHORTEST_MOVE;
    add_moves(plan, arm, min_duration);
    SpeedPeak peak = moves_peak(plan, arm, 1);
    for (int attempt = 0; peak.excess > 1 && attempt < MAX_RETIMINGS; attempt++) {
        BmlTime shortest = shortest_new_move(trajectory, plan->now, peak.time);
        if (shortest == BML_NEVER || !plan_may_retry(plan)) {
            break;
        }
        BmlTime longer = time_scaled(shortest, peak.excess * safety_factor);
        restore(trajectory, &before);
        add_moves(plan, arm, longer);
        SpeedPeak next = moves_peak(plan, arm, 1);
        if (next.excess > maximum(sqrtf(peak.excess), 1)) {
            restore(trajectory, &before);
            add_moves(plan, arm, min_duration);
            arm->replan_at = earlier(arm->replan_at, peak.recheck_at);
            break;
        }
        min_duration = longer;
        peak = next;
    }
    return peak;
}
