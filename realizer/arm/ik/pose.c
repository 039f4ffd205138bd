#include "realizer/arm/ik/pose.h"

enum { WIGGLE_WORK = 2 }; /* see Meter */

/* A hand has moved clear of the body by the time that its wiggle has this much of its strength. */
static const float wiggle_clear_at = 0.2F;

static const Trajectory *trajectory_on(const Trajectories *trajectories, Side side) {
    return trajectories->trajectories[side_index(side)];
}

void pose_begin(IkBatch *batch, const Trajectories *trajectories, const Shots *shots,
                PoseDetail detail) {
    assert(shots->count > 0 && shots->count <= SIMD_LANES);
    if (trajectories->meter) {
        trajectories->meter->work += trajectories->meter->per_call;
    }
    batch->count = shots->count;
    for (int lane = 0; lane < shots->count; lane++) {
        Subject *subject = &batch->subjects[lane];
        const Trajectory *trajectory = subject->trajectory =
            trajectory_on(trajectories, shots->sides[lane]);
        BmlTime time = subject->time = shots->times[lane];
        SpinePose scratch;
        const SpinePose *spine = trajectories->posed_spine
                                     ? trajectories->posed_spine
                                     : spine_at(trajectories->spine, time, &scratch);
        collider_init(&subject->collider, trajectories->spine->rig, spine, shots->sides[lane]);
        subject->fingers = NULL;
        Vector target = trajectory_wrist(trajectory, subject->collider.head, time);
        if (detail != POSE_WITHOUT_WIGGLES_OR_CLEARANCE) {
            target = add(target, trajectory_offset(trajectory, TRACK_CLEARANCE, time));
        }
        subject->aim = (Aim){target, trajectory_arm_angles(trajectory, time),
                             trajectory->tracks.hand, trajectory_lifts(trajectory, time)};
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
    const Subject *subject = &batch->subjects[lane];
    ArmPose pose = batch_pose(batch, lane);
    return subtract(skin_at(subject->collider.limb, &pose, contacts).point,
                    add(trajectory_strokes(subject->trajectory, since, subject->time),
                        trajectory_offset(subject->trajectory, TRACK_CLEARANCE, subject->time)));
}

static Vector attachment_pull(const IkBatch *own, const IkBatch *others, int lane) {
    const Subject *subject = &own->subjects[lane];
    const Attachment *attachment = &subject->trajectory->attachment;
    float strength = attachment_strength(attachment, subject->time);
    if (strength == 0) {
        return (Vector){0};
    }
    Vector anchor = placing_point(attachment->place, subject->collider.head);
    anchor =
        attachment->kind == ATTACHMENT_TO_PLACE
            ? collider_leaned(&subject->collider, anchor)
            : add(anchor,
                  mirrored(contact_origin(others, lane, attachment->other, attachment->begun)));
    return scale(subtract(anchor, contact_origin(own, lane, attachment->own, attachment->begun)),
                 strength);
}

static bool any_is_attached(const Trajectories *trajectories, const Shots *shots) {
    bool is_attached = false;
    for (int lane = 0; lane < shots->count; lane++) {
        const Attachment *attachment = &trajectory_on(trajectories, shots->sides[lane])->attachment;
        is_attached |= attachment_strength(attachment, shots->times[lane]) != 0;
    }
    return is_attached;
}

SimdVector pose_attachment_pulls(const Trajectories *trajectories, const Shots *shots) {
    SimdVector pulls = {0};
    Shots opposite = {0};
    for (int lane = 0; lane < shots->count; lane++) {
        shots_add(&opposite, other_side(shots->sides[lane]), shots->times[lane]);
    }
    IkBatch own;
    IkBatch others;
    pose_begin(&own, trajectories, shots, POSE_WITHOUT_WIGGLES);
    pose_begin(&others, trajectories, &opposite, POSE_WITHOUT_WIGGLES);
    for (int lane = 0; lane < shots->count; lane++) {
        put_vector(&pulls, lane, attachment_pull(&own, &others, lane));
    }
    return pulls;
}

static void follow_attachments(IkBatch *batch, const Trajectories *trajectories,
                               const Shots *shots) {
    bool is_pulled = any_is_attached(trajectories, shots);
    SimdVector pulls = is_pulled ? pose_attachment_pulls(trajectories, shots) : (SimdVector){0};
    for (int lane = 0; lane < batch->count; lane++) {
        const Subject *subject = &batch->subjects[lane];
        Vector slack = trajectory_offset(subject->trajectory, TRACK_SLACK, subject->time);
        if (is_nonzero(slack)) {
            put_vector(&pulls, lane, add(vector_in(&pulls, lane), slack));
            is_pulled = true;
        }
    }
    if (is_pulled) {
        batch_nudge(batch, &pulls);
    }
}

/* ---- Wiggles ---- */

static SimdWrist wiggled_wrists(const IkBatch *batch) {
    SimdWrist wrists = batch->poses.wrist;
    for (int lane = 0; lane < batch->count; lane++) {
        const Subject *subject = &batch->subjects[lane];
        put_wrist(&wrists, lane,
                  wiggles_turn_wrist(&subject->trajectory->wiggles, subject->time, NONE,
                                     wrist_in(&wrists, lane)));
    }
    return wrists_limited(wrists);
}

static Vector push_at_quarter(Subject subject, Transform hand, int quarter) {
    FingerPose fingers;
    if (wiggles_play_fingers(&subject.trajectory->wiggles, subject.time)) {
        fingers = trajectory_fingers(subject.trajectory, subject.time);
        wiggles_bend_fingers(&subject.trajectory->wiggles, subject.time, quarter, &fingers);
        subject.fingers = &fingers;
    }
    return subject_push(&subject, hand);
}

/* The push that keeps the hand out of the body through a wiggle's whole cycle. One that followed
 * the cycle would make the arm bob. */
static Vector wiggle_push(const IkBatch *batch, int lane) {
    const Subject *subject = &batch->subjects[lane];
    SimdWrist wrists = {0};
    for (int quarter = 0; quarter < WIGGLE_QUARTERS; quarter++) {
        put_wrist(&wrists, quarter,
                  wiggles_turn_wrist(&subject->trajectory->wiggles, subject->time, quarter,
                                     wrist_in(&batch->poses.wrist, lane)));
    }
    SimdRotation turns = simd_compose(simd_rotation(rotation_in(&batch->poses.reach.forearm, lane)),
                                      wrists_rotation(wrists_limited(wrists)));
    Vector wrist = vector_in(&batch->poses.reach.wrist, lane);
    Vector push = {0};
    for (int quarter = 0; quarter < WIGGLE_QUARTERS; quarter++) {
        Transform hand = {rotation_in(&turns, quarter), add(wrist, push)};
        push = add(push, push_at_quarter(*subject, hand, quarter));
    }
    return push;
}

static void wiggle(IkBatch *batch, PoseDetail detail) {
    SimdVector pushes = {0};
    bool any_wiggles = false;
    for (int lane = 0; lane < batch->count; lane++) {
        const Subject *subject = &batch->subjects[lane];
        const Wiggles *wiggles = &subject->trajectory->wiggles;
        float strength = wiggles->count ? wiggles_strength(wiggles, subject->time) : 0;
        if (strength > 0) {
            put_vector(&pushes, lane,
                       scale(wiggle_push(batch, lane), smooth_step(0, wiggle_clear_at, strength)));
            any_wiggles = true;
            batch->work += WIGGLE_WORK;
        }
    }
    if (any_wiggles && any(simd_is_nonzero(pushes))) {
        batch_nudge(batch, &pushes);
    }
    if (any_wiggles && detail == POSE_WHOLE) {
        Poses *poses = &batch->poses;
        poses->wrist = wiggled_wrists(batch);
        poses->hand = simd_compose(poses->reach.forearm, wrists_rotation(poses->wrist));
    }
}

/* ---- The whole solver ---- */

void pose_solve(IkBatch *batch, const Trajectories *trajectories, const Shots *shots,
                PoseDetail detail) {
    pose_begin(batch, trajectories, shots, detail);
    follow_attachments(batch, trajectories, shots);
    batch_collide(batch);
    wiggle(batch, detail);
    if (trajectories->meter) {
        trajectories->meter->work += batch->work;
    }
}

ArmPose pose_held(const Collider *collider, Aim aim, const FingerPose *fingers) {
    IkBatch batch;
    batch.count = 1;
    batch.subjects[0] = (Subject){*collider, aim, .fingers = fingers};
    batch_begin(&batch);
    batch_collide(&batch);
    return batch_pose(&batch, 0);
}

SimdVector pose_pushes(const Trajectories *trajectories, const Shots *shots) {
    IkBatch batch;
    pose_begin(&batch, trajectories, shots, POSE_WITHOUT_WIGGLES);
    SimdVector sent = batch.target;
    for (int lane = 0; lane < batch.count; lane++) {
        const Collider *collider = &batch.subjects[lane].collider;
        put_vector(&sent, lane,
                   collider_within_range(
                       collider, collider_leaned(collider, batch.subjects[lane].aim.target)));
    }
    batch_collide(&batch);
    return simd_subtract(batch.target, sent);
}

BmlTime pose_still_from(const Trajectories *trajectories, Side side) {
    const Trajectory *trajectory = trajectory_on(trajectories, side);
    BmlTime time = later(trajectories->spine->still_from, trajectory_still_from(trajectory));
    return trajectory->attachment.kind == ATTACHMENT_TO_HAND
               ? later(time, trajectory_still_from(trajectory_on(trajectories, other_side(side))))
               : time;
}

void pose_rotations(const IkBatch *batch, SimdRotation joints[ARM_DIGITS]) {
    const Poses *poses = &batch->poses;
    const Limb *limbs[SIMD_LANES];
    for (int lane = 0; lane < SIMD_LANES; lane++) {
        limbs[lane] = batch->subjects[lane < batch->count ? lane : 0].collider.limb;
    }
    SimdRotation twisted = turned_about_x(poses->reach.forearm, half_angle(poses->wrist.twist));

    /* Each bone's turn from the T-pose, and then each from its parent's. */
    const SimdRotation turns[ARM_DIGITS] = {
        [ARM_SHOULDER] = poses->reach.clavicle,
        [ARM_UPPER] = simd_compose(poses->reach.upper,
                                   simd_inverse(SIMD_GATHER_ROTATIONS(limbs, upper_frame))),
        [ARM_LOWER] =
            simd_compose(twisted, simd_inverse(SIMD_GATHER_ROTATIONS(limbs, lower_frame))),
        [ARM_HAND] =
            simd_compose(poses->hand, simd_inverse(SIMD_GATHER_ROTATIONS(limbs, hand_frame))),
    };
    joints[ARM_SHOULDER] = turns[ARM_SHOULDER];
    for (ArmJoint joint = ARM_UPPER; joint < ARM_DIGITS; joint++) {
        joints[joint] = simd_within(turns[joint - 1], turns[joint]);
    }
    batch_cross_fade(batch, joints);
}
