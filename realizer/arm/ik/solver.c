#include "realizer/arm/ik/solver.h"

enum { OSCILLATION_WORK = 2 }; /* see WorkCounter */

/* A hand has moved clear of the body by the time that its oscillation has this much of its
 * strength. */
static const float oscillation_clear_at = 0.2F;

static const Trajectory *trajectory_on(const Trajectories *trajectories, Side side) {
    return trajectories->trajectories[side_index(side)];
}

void ik_begin(IkBatch *batch, const Trajectories *trajectories, const IkQueries *queries,
              IkDetail detail) {
    assert(queries->count > 0 && queries->count <= SIMD_LANES);
    if (trajectories->counter) {
        trajectories->counter->work += trajectories->counter->per_call;
    }
    batch->count = queries->count;
    for (int lane = 0; lane < queries->count; lane++) {
        IkInput *input = &batch->inputs[lane];
        const Trajectory *trajectory = input->trajectory =
            trajectory_on(trajectories, queries->sides[lane]);
        BmlTime time = input->time = queries->times[lane];
        SpinePose scratch;
        const SpinePose *spine = trajectories->posed_spine
                                     ? trajectories->posed_spine
                                     : spine_at(trajectories->spine, time, &scratch);
        collider_init(&input->collider, trajectories->spine->rig, spine, queries->sides[lane]);
        input->fingers = NULL;
        Vector target = trajectory_wrist(trajectory, input->collider.head, time);
        if (detail != IK_WITHOUT_OSCILLATIONS_OR_CLEARANCE) {
            target = add(target, trajectory_offset(trajectory, TRACK_CLEARANCE, time));
        }
        input->aim =
            (IkTarget){target, trajectory_arm_angles(trajectory, time), trajectory->tracks.hand,
                       trajectory_joint_offsets(trajectory, time)};
    }
    batch_begin(batch);
}

/* ---- Attachments ---- */

static float attachment_strength(const Attachment *attachment, BmlTime time) {
    return attachment->kind ? attachment->share * span_ease(attachment->engaged, time) : 0;
}

/* Where a contact would be without its hand's clearance offset, and without the strokes that began
 * at `since` or later. */
static Vector contact_origin(const IkBatch *batch, int lane, const Contact contacts[2],
                             BmlTime since) {
    const IkInput *input = &batch->inputs[lane];
    ArmPose pose = batch_pose(batch, lane);
    return subtract(skin_at(input->collider.limb, &pose, contacts).point,
                    add(trajectory_strokes(input->trajectory, since, input->time),
                        trajectory_offset(input->trajectory, TRACK_CLEARANCE, input->time)));
}

static Vector attachment_pull(const IkBatch *own, const IkBatch *others, int lane) {
    const IkInput *input = &own->inputs[lane];
    const Attachment *attachment = &input->trajectory->attachment;
    float strength = attachment_strength(attachment, input->time);
    if (strength == 0) {
        return (Vector){0};
    }
    Vector anchor = anchored_position(attachment->place, input->collider.head);
    anchor =
        attachment->kind == ATTACHMENT_TO_PLACE
            ? collider_leaned(&input->collider, anchor)
            : add(anchor,
                  mirrored(contact_origin(others, lane, attachment->other, attachment->begun)));
    return scale(subtract(anchor, contact_origin(own, lane, attachment->own, attachment->begun)),
                 strength);
}

static bool any_is_attached(const Trajectories *trajectories, const IkQueries *queries) {
    bool is_attached = false;
    for (int lane = 0; lane < queries->count; lane++) {
        const Attachment *attachment =
            &trajectory_on(trajectories, queries->sides[lane])->attachment;
        is_attached |= attachment_strength(attachment, queries->times[lane]) != 0;
    }
    return is_attached;
}

SimdVector ik_attachment_pulls(const Trajectories *trajectories, const IkQueries *queries) {
    SimdVector pulls = {0};
    IkQueries opposite = {0};
    for (int lane = 0; lane < queries->count; lane++) {
        queries_add(&opposite, other_side(queries->sides[lane]), queries->times[lane]);
    }
    IkBatch own;
    IkBatch others;
    ik_begin(&own, trajectories, queries, IK_WITHOUT_OSCILLATIONS);
    ik_begin(&others, trajectories, &opposite, IK_WITHOUT_OSCILLATIONS);
    for (int lane = 0; lane < queries->count; lane++) {
        set_lane_vector(&pulls, lane, attachment_pull(&own, &others, lane));
    }
    return pulls;
}

static void follow_attachments(IkBatch *batch, const Trajectories *trajectories,
                               const IkQueries *queries) {
    bool is_pulled = any_is_attached(trajectories, queries);
    SimdVector pulls = is_pulled ? ik_attachment_pulls(trajectories, queries) : (SimdVector){0};
    for (int lane = 0; lane < batch->count; lane++) {
        const IkInput *input = &batch->inputs[lane];
        Vector residual = trajectory_offset(input->trajectory, TRACK_DETACH, input->time);
        if (is_nonzero(residual)) {
            set_lane_vector(&pulls, lane, add(lane_vector(&pulls, lane), residual));
            is_pulled = true;
        }
    }
    if (is_pulled) {
        batch_offset_wrists(batch, &pulls);
    }
}

/* ---- Oscillations ---- */

static SimdWrist oscillated_wrists(const IkBatch *batch) {
    SimdWrist wrists = batch->poses.wrist;
    for (int lane = 0; lane < batch->count; lane++) {
        const IkInput *input = &batch->inputs[lane];
        put_wrist(&wrists, lane,
                  oscillations_turn_wrist(&input->trajectory->oscillations, input->time, NONE,
                                          wrist_in(&wrists, lane)));
    }
    return wrists_limited(wrists);
}

static Vector push_at_quarter(IkInput input, Transform hand, int quarter) {
    FingerPose fingers;
    if (oscillations_play_fingers(&input.trajectory->oscillations, input.time)) {
        fingers = trajectory_fingers(input.trajectory, input.time);
        oscillations_bend_fingers(&input.trajectory->oscillations, input.time, quarter, &fingers);
        input.fingers = &fingers;
    }
    return input_push(&input, hand);
}

/* The push that keeps the hand out of the body through an oscillation's whole cycle. One that
 * followed the cycle would make the arm bob. */
static Vector oscillation_push(const IkBatch *batch, int lane) {
    const IkInput *input = &batch->inputs[lane];
    SimdWrist wrists = {0};
    for (int quarter = 0; quarter < OSCILLATION_QUARTERS; quarter++) {
        put_wrist(&wrists, quarter,
                  oscillations_turn_wrist(&input->trajectory->oscillations, input->time, quarter,
                                          wrist_in(&batch->poses.wrist, lane)));
    }
    SimdRotation turns =
        simd_compose(simd_rotation(lane_rotation(&batch->poses.chain.forearm, lane)),
                     wrists_rotation(wrists_limited(wrists)));
    Vector wrist = lane_vector(&batch->poses.chain.wrist, lane);
    Vector push = {0};
    for (int quarter = 0; quarter < OSCILLATION_QUARTERS; quarter++) {
        Transform hand = {lane_rotation(&turns, quarter), add(wrist, push)};
        push = add(push, push_at_quarter(*input, hand, quarter));
    }
    return push;
}

static void oscillate(IkBatch *batch, IkDetail detail) {
    SimdVector pushes = {0};
    bool any_oscillations = false;
    for (int lane = 0; lane < batch->count; lane++) {
        const IkInput *input = &batch->inputs[lane];
        const Oscillations *oscillations = &input->trajectory->oscillations;
        float strength = oscillations->count ? oscillations_strength(oscillations, input->time) : 0;
        if (strength > 0) {
            set_lane_vector(&pushes, lane,
                            scale(oscillation_push(batch, lane),
                                  smooth_step(0, oscillation_clear_at, strength)));
            any_oscillations = true;
            batch->work += OSCILLATION_WORK;
        }
    }
    if (any_oscillations && simd_any(simd_is_nonzero(pushes))) {
        batch_offset_wrists(batch, &pushes);
    }
    if (any_oscillations && detail == IK_WHOLE) {
        SimdArmPose *poses = &batch->poses;
        poses->wrist = oscillated_wrists(batch);
        poses->hand = simd_compose(poses->chain.forearm, wrists_rotation(poses->wrist));
    }
}

/* ---- The whole solver ---- */

void ik_solve(IkBatch *batch, const Trajectories *trajectories, const IkQueries *queries,
              IkDetail detail) {
    ik_begin(batch, trajectories, queries, detail);
    follow_attachments(batch, trajectories, queries);
    batch_collide(batch);
    oscillate(batch, detail);
    if (trajectories->counter) {
        trajectories->counter->work += batch->work;
    }
}

ArmPose ik_solve_held(const Collider *collider, IkTarget aim, const FingerPose *fingers) {
    IkBatch batch;
    batch.count = 1;
    batch.inputs[0] = (IkInput){*collider, aim, .fingers = fingers};
    batch_begin(&batch);
    batch_collide(&batch);
    return batch_pose(&batch, 0);
}

SimdVector ik_pushes(const Trajectories *trajectories, const IkQueries *queries) {
    IkBatch batch;
    ik_begin(&batch, trajectories, queries, IK_WITHOUT_OSCILLATIONS);
    SimdVector sent = batch.target;
    for (int lane = 0; lane < batch.count; lane++) {
        const Collider *collider = &batch.inputs[lane].collider;
        set_lane_vector(&sent, lane,
                        collider_within_range(
                            collider, collider_leaned(collider, batch.inputs[lane].aim.target)));
    }
    batch_collide(&batch);
    return simd_subtract(batch.target, sent);
}

BmlTime ik_still_from(const Trajectories *trajectories, Side side) {
    const Trajectory *trajectory = trajectory_on(trajectories, side);
    BmlTime time = later(trajectories->spine->still_from, trajectory_still_from(trajectory));
    return trajectory->attachment.kind == ATTACHMENT_TO_HAND
               ? later(time, trajectory_still_from(trajectory_on(trajectories, other_side(side))))
               : time;
}

void ik_rotations(const IkBatch *batch, SimdRotation joints[ARM_DIGITS]) {
    const SimdArmPose *poses = &batch->poses;
    const Limb *limbs[SIMD_LANES];
    for (int lane = 0; lane < SIMD_LANES; lane++) {
        limbs[lane] = batch->inputs[lane < batch->count ? lane : 0].collider.limb;
    }
    SimdRotation twisted = rotated_about_x(poses->chain.forearm, half_angle(poses->wrist.twist));

    /* Each bone's turn from the T-pose, and then each from its parent's. */
    const SimdRotation turns[ARM_DIGITS] = {
        [ARM_SHOULDER] = poses->chain.clavicle,
        [ARM_UPPER] = simd_compose(poses->chain.upper,
                                   simd_inverse(SIMD_GATHER_ROTATIONS(limbs, upper_frame))),
        [ARM_LOWER] =
            simd_compose(twisted, simd_inverse(SIMD_GATHER_ROTATIONS(limbs, lower_frame))),
        [ARM_HAND] =
            simd_compose(poses->hand, simd_inverse(SIMD_GATHER_ROTATIONS(limbs, hand_frame))),
    };
    joints[ARM_SHOULDER] = turns[ARM_SHOULDER];
    for (ArmJoint joint = ARM_UPPER; joint < ARM_DIGITS; joint++) {
        joints[joint] = simd_relative(turns[joint - 1], turns[joint]);
    }
    batch_cross_fade(batch, joints);
}
