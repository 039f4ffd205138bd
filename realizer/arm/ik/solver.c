#include "realizer/arm/ik/solver.h"

enum { COLLISION_ROUNDS = 2 };
enum { OFFSET_WORK = 3, OSCILLATION_WORK = 2 }; /* see WorkCounter */

/* The orientation lock fades out between these errors, before the wrist's angles become unstable.
 */
static const float lock_holds = DEGREES(25), lock_gone = DEGREES(75);
static const float lock_matters = 0.6F; /* below this its weight is negligible */
static const float least_miss_metres = 1e-5F;

/* A hand has moved clear of the body by the time that its oscillation has this much of its
 * strength. */
static const float oscillation_clear_at = 0.2F;

/* ---- Two-bone IK and hand orientation ---- */

static SimdFloat angle_apart(SimdRotation a, SimdRotation b) {
    SimdFloat cosine = simd_abs((a.x * b.x + a.y * b.y) + (a.z * b.z + a.w * b.w));
    return 2 * simd_atan2_positive(simd_sqrt(simd_positive(1 - simd_square(cosine))), cosine);
}

/* Blends the wrists' angles, by `lock`, towards those that give the orientations in `poses.hand`.
 */
static void apply_lock(IkBatch *batch, SimdFloat lock) {
    SimdArmPose *poses = &batch->poses;
    SimdWrist planned = poses->wrist;
    SimdRotation wanted = simd_relative(poses->chain.forearm, poses->hand);
    SimdFloat error = angle_apart(wanted, wrists_rotation(planned));
    SimdFloat weight = simd_square(simd_square(simd_clamp(lock, 0, 1))) *
                       simd_smooth_step(lock_gone, lock_holds, error);
    batch->is_constrained |= (error > lock_holds) & (lock > lock_matters);
    SimdWrist exact = wrists_from_rotation(wanted, planned.twist);
    poses->wrist =
        wrists_limited((SimdWrist){simd_mix(planned.twist, exact.twist, weight),
                                   simd_mix(planned.flexion, exact.flexion, weight),
                                   simd_mix(planned.deviation, exact.deviation, weight)});
    poses->hand = simd_compose(poses->chain.forearm, wrists_rotation(poses->wrist));
}

/* Solves the batch's inputs, with the wrists kept out of the body. */
static void solve_inputs(IkBatch *batch) {
    assert(batch->count > 0 && batch->count <= SIMD_LANES);
    Vector targets[SIMD_LANES];
    for (int lane = 0; lane < batch->count; lane++) {
        const IkInput *input = &batch->inputs[lane];
        targets[lane] = collider_clear_wrist(
            &input->collider, collider_leaned(&input->collider, input->aim.position));
    }
    const Vector *cleared[SIMD_LANES];
    const IkTarget *aims[SIMD_LANES];
    const Limb *limbs[SIMD_LANES];
    const JointOffsets *joint_offsets[SIMD_LANES];
    for (int lane = 0; lane < SIMD_LANES; lane++) {
        int source = lane < batch->count ? lane : 0;
        cleared[lane] = &targets[source];
        aims[lane] = &batch->inputs[source].aim;
        limbs[lane] = batch->inputs[source].collider.limb;
        joint_offsets[lane] = &aims[lane]->joint_offsets;
    }
    batch->work = 0;
    batch->arms = chain_setup(limbs, joint_offsets);
    batch->target =
        (SimdVector){SIMD_GATHER(cleared, x), SIMD_GATHER(cleared, y), SIMD_GATHER(cleared, z)};
    batch->swivel = SIMD_GATHER(aims, arm_angles.swivel);
    batch->poses.hand = SIMD_GATHER_ROTATIONS(aims, hand);
    batch->poses.wrist = (SimdWrist){SIMD_GATHER(aims, arm_angles.wrist.twist),
                                     SIMD_GATHER(aims, arm_angles.wrist.flexion),
                                     SIMD_GATHER(aims, arm_angles.wrist.deviation)};
    chains_solve(&batch->poses.chain, &batch->arms, &batch->target, batch->swivel);
    SimdVector miss = simd_subtract(batch->poses.chain.wrist, SIMD_GATHER_VECTORS(aims, position));
    batch->is_constrained = simd_dot(miss, miss) > square(least_miss_metres);
    apply_lock(batch, SIMD_GATHER(aims, arm_angles.lock));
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
        input->aim = trajectory_target(trajectory, input->collider.head, time);
        if (detail != IK_WITHOUT_OSCILLATIONS_OR_CLEARANCE) {
            input->aim.position =
                add(input->aim.position, trajectory_offset(trajectory, TRACK_CLEARANCE, time));
        }
    }
    solve_inputs(batch);
}

/* Moves the wrists by `offset` metres. Each hand keeps its orientation, locked or not. So every
 * later step depends only on the angles that solve_inputs found, and a move that starts from those
 * angles is continuous. */
static void offset_wrists(IkBatch *batch, const SimdVector *offset) {
    batch->target = simd_add(batch->target, *offset);
    batch->work += OFFSET_WORK;
    batch->is_constrained |= simd_is_nonzero(*offset);
    chains_solve(&batch->poses.chain, &batch->arms, &batch->target, batch->swivel);
    apply_lock(batch, simd_splat(1));
}

/* ---- Collision ---- */

Vector input_push(const IkInput *input, Transform hand) {
    const Collider *collider = &input->collider;
    HandSpheres spare;
    if (input->fingers) {
        hand_spheres_fit(&spare, collider->limb, input->fingers);
        return collider_push_hand(collider, &spare, hand);
    }
    if (!collider_is_near(collider, trajectory_hand_aabb(input->trajectory, input->time), &hand)) {
        return (Vector){0};
    }
    const HandSpheres *spheres = trajectory_hand_spheres(input->trajectory, input->time, &spare);
    return collider_push_hand(collider, spheres, hand);
}

/* Moves the hands out of the body. The wrist's limits may turn a hand as it is pushed, and so call
 * for another push. After the usual rounds, only a hand that is still deep inside gets more. */
static void collide(IkBatch *batch) {
    const int most_rounds = 8;
    const float shallow_metres = 0.002F;
    const float deep_metres = 0.005F;
    unsigned to_check = ~0U;
    for (int round = 0; round < most_rounds; round++) {
        SimdVector pushes = {0};
        unsigned pushed = 0;
        for (int lane = 0; lane < batch->count; lane++) {
            Vector push = to_check & 1U << lane
                              ? input_push(&batch->inputs[lane], poses_hand(&batch->poses, lane))
                              : (Vector){0};
            float metres = is_nonzero(push) ? magnitude(push) : 0;
            float share =
                round < COLLISION_ROUNDS ? 1 : smooth_step(shallow_metres, deep_metres, metres);
            if (metres * share > 0) {
                set_lane_vector(&pushes, lane, scale(push, share));
                pushed |= 1U << lane;
            }
        }
        if (!pushed) {
            return;
        }
        offset_wrists(batch, &pushes);
        to_check = pushed;
    }
}

/* ---- Attachments ---- */

static float attachment_strength(const IkInput *input) {
    const Attachment *attachment = &input->trajectory->attachment;
    return attachment->kind ? attachment->share * span_ease(attachment->engaged, input->time) : 0;
}

Skin ik_skin(const IkBatch *batch, int lane, const Contact contacts[2]) {
    assert(lane < batch->count);
    const IkInput *input = &batch->inputs[lane];
    FingerPose fingers =
        input->fingers ? *input->fingers : trajectory_fingers(input->trajectory, input->time);
    return skin_at(input->collider.limb, &batch->poses, lane, &fingers, contacts);
}

/* Where a contact would be without its hand's clearance offset, and without the strokes that began
 * at `since` or later. */
static Vector contact_origin(const IkBatch *batch, int lane, const Contact contacts[2],
                             BmlTime since) {
    const IkInput *input = &batch->inputs[lane];
    return subtract(ik_skin(batch, lane, contacts).point,
                    add(trajectory_strokes(input->trajectory, since, input->time),
                        trajectory_offset(input->trajectory, TRACK_CLEARANCE, input->time)));
}

static Vector attachment_pull(const IkBatch *own, const IkBatch *others, int lane) {
    const IkInput *input = &own->inputs[lane];
    const Attachment *attachment = &input->trajectory->attachment;
    float strength = attachment_strength(input);
    if (strength == 0) {
        return (Vector){0};
    }
    Vector anchor = anchored_position(attachment->place, input->collider.head);
    if (attachment->kind == ATTACHMENT_TO_PLACE) {
        anchor = collider_leaned(&input->collider, anchor);
    } else {
        Vector other = contact_origin(others, lane, attachment->other, attachment->begun);
        anchor = add(anchor, mirrored(other));
    }
    return scale(subtract(anchor, contact_origin(own, lane, attachment->own, attachment->begun)),
                 strength);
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
    bool is_pulled = false;
    for (const IkInput *input = batch->inputs; input < batch->inputs + batch->count; input++) {
        is_pulled |= attachment_strength(input) != 0;
    }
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
        offset_wrists(batch, &pulls);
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

/* The push that keeps the hand out of the body through an oscillation's whole cycle. One that
 * followed the cycle would make the arm bob. */
static Vector oscillation_push(const IkBatch *batch, int lane, bool plays_fingers) {
    IkInput input = batch->inputs[lane];
    SimdWrist wrists = {0};
    for (int quarter = 0; quarter < OSCILLATION_QUARTERS; quarter++) {
        put_wrist(&wrists, quarter,
                  oscillations_turn_wrist(&input.trajectory->oscillations, input.time, quarter,
                                          wrist_in(&batch->poses.wrist, lane)));
    }
    SimdRotation turns =
        simd_compose(simd_rotation(lane_rotation(&batch->poses.chain.forearm, lane)),
                     wrists_rotation(wrists_limited(wrists)));
    Vector wrist = lane_vector(&batch->poses.chain.wrist, lane);
    Vector push = {0};
    FingerPose fingers;
    for (int quarter = 0; quarter < OSCILLATION_QUARTERS; quarter++) {
        if (plays_fingers) {
            fingers = trajectory_played_fingers(input.trajectory, input.time, quarter);
            input.fingers = &fingers;
        }
        Transform hand = {lane_rotation(&turns, quarter), add(wrist, push)};
        push = add(push, input_push(&input, hand));
    }
    return push;
}

static void oscillate(IkBatch *batch, IkDetail detail) {
    SimdVector pushes = {0};
    bool any_oscillations = false;
    for (int lane = 0; lane < batch->count; lane++) {
        const IkInput *input = &batch->inputs[lane];
        OscillationSummary all = oscillations_at(&input->trajectory->oscillations, input->time);
        if (all.strength > 0) {
            Vector push = oscillation_push(batch, lane, all.plays_fingers);
            set_lane_vector(&pushes, lane,
                            scale(push, smooth_step(0, oscillation_clear_at, all.strength)));
            any_oscillations = true;
            batch->work += OSCILLATION_WORK;
        }
    }
    if (any_oscillations && simd_any(simd_is_nonzero(pushes))) {
        offset_wrists(batch, &pushes);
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
    collide(batch);
    oscillate(batch, detail);
    if (trajectories->counter) {
        trajectories->counter->work += batch->work;
    }
}

void ik_solve_held(IkBatch *batch, const Collider *collider, IkTarget aim,
                   const FingerPose *fingers) {
    batch->count = 1;
    batch->inputs[0] = (IkInput){*collider, aim, .fingers = fingers};
    solve_inputs(batch);
    collide(batch);
}

SimdVector ik_pushes(const Trajectories *trajectories, const IkQueries *queries) {
    IkBatch batch;
    ik_begin(&batch, trajectories, queries, IK_WITHOUT_OSCILLATIONS);
    SimdVector sent = batch.target;
    for (int lane = 0; lane < batch.count; lane++) {
        const Collider *collider = &batch.inputs[lane].collider;
        Vector leaned = collider_leaned(collider, batch.inputs[lane].aim.position);
        set_lane_vector(&sent, lane, collider_within_range(collider, leaned));
    }
    collide(&batch);
    return simd_subtract(batch.target, sent);
}

BmlTime ik_still_from(const Trajectories *trajectories, Side side) {
    const Trajectory *trajectory = trajectory_on(trajectories, side);
    BmlTime time = later(trajectories->posed_spine ? 0 : trajectories->spine->still_from,
                         trajectory_still_from(trajectory));
    return trajectory->attachment.kind == ATTACHMENT_TO_HAND
               ? later(time, trajectory_still_from(trajectory_on(trajectories, other_side(side))))
               : time;
}

static void cross_fade(const IkBatch *batch, SimdRotation joints[ARM_DIGITS]) {
    for (int lane = 0; lane < batch->count; lane++) {
        const CrossFade *fade = &batch->inputs[lane].trajectory->cross_fade;
        BmlTime time = batch->inputs[lane].time;
        for (ArmJoint joint = 0; time < span_end(fade->span) && joint < ARM_DIGITS; joint++) {
            SimdRotation *solved = &joints[joint];
            Rotation mixed = glms_quat_nlerp(fade->from[joint], lane_rotation(solved, lane),
                                             span_ease(fade->span, time));
            solved->x[lane] = mixed.x;
            solved->y[lane] = mixed.y;
            solved->z[lane] = mixed.z;
            solved->w[lane] = mixed.w;
        }
    }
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
    cross_fade(batch, joints);
}
