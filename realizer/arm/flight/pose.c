#include "realizer/arm/flight/pose.h"

enum { COLLISION_ROUNDS = 2 };

/* The lock lets go between these errors, before the wrist's angles become unstable. */
static const float lock_holds = DEGREES(25), lock_gone = DEGREES(75);

/* In arm lengths. */
static const float forearm_radius = 0.058F, upper_arm_radius = 0.078F;

/* An arm part of the way through being solved. */
typedef struct {
    ArmPose pose;
    Vector target;
    Vector clearing; /* how far the target was moved to get the wrist itself out of the body */
    float swivel;
    Lifts lifts;
} Draft;

static void set_wrist(ArmPose *pose, Wrist wrist) {
    pose->wrist = wrist_limited(wrist);
    pose->hand = compose(pose->reach.forearm, wrist_rotation(pose->wrist));
}

/* Turns the wrist from the `planned` angles towards those that give `hand`. */
static void lock_on(ArmPose *pose, Wrist planned, Rotation hand, float lock) {
    Rotation wanted = compose(inverse(pose->reach.forearm), hand);
    float grip = square(square(clamp(lock, 0, 1))) *
                 smooth_step(lock_gone, lock_holds, angle_between(wanted, wrist_rotation(planned)));
    Wrist exact = wrist_from_rotation(wanted, planned.twist);
    set_wrist(pose, (Wrist){mix(planned.twist, exact.twist, grip),
                            mix(planned.flexion, exact.flexion, grip),
                            mix(planned.deviation, exact.deviation, grip)});
}

static Draft draft_of(const Mount *mount, Vector target, Stance stance, Rotation hand,
                      Lifts lifts) {
    target = carried(trunk_carriage(mount->rig, mount->lean, target.y), target);
    Draft draft = {
        .target = mount_clear_wrist(mount, target), .swivel = stance.swivel, .lifts = lifts};
    draft.clearing = subtract(draft.target, mount_within_range(mount, target));
    draft.pose.reach = reach_solve(mount->limb, draft.target, stance.swivel, lifts);
    lock_on(&draft.pose, stance.wrist, hand, stance.lock);
    return draft;
}

static Draft draft_at(const Flight *flight, const Mount *mount, BmlTime time, PoseDetail detail) {
    Stance stance = {0};
    track_sample(&flight->tracks.all[TRACK_STANCE], time, stance.lanes);
    Vector target = flight_wrist(flight, mount->head, time);
    if (detail != POSE_WITHOUT_WIGGLES_OR_BERTH) {
        target = add(target, flight_offset(flight, TRACK_BERTH, time));
    }
    Draft draft = draft_of(mount, target, stance, flight->tracks.hand, flight_lifts(flight, time));
    track_sample(&flight->tracks.all[TRACK_FINGERS], time, draft.pose.fingers.lanes);
    return draft;
}

/* The hand keeps its orientation, locked or not. So all that follows a draft depends on its angles
 * alone, and a move that starts from those angles is continuous. */
static void nudge(const Mount *mount, Draft *draft, Vector offset) {
    ArmPose *pose = &draft->pose;
    draft->target = add(draft->target, offset);
    pose->reach = reach_solve(mount->limb, draft->target, draft->swivel, draft->lifts);
    lock_on(pose, pose->wrist, pose->hand, 1);
}

/* The wrist's limits may turn the hand as it is pushed, and so call for another push. */
static void collide(const Mount *mount, Draft *draft) {
    Hull hull = hull_of(mount->limb, &draft->pose.fingers);
    for (int round = 0; round < COLLISION_ROUNDS; round++) {
        Vector push =
            mount_push_hand(mount, &hull, (Carriage){draft->pose.hand, draft->pose.reach.wrist});
        if (!is_nonzero(push)) {
            return;
        }
        nudge(mount, draft, push);
    }
}

static ArmPose wiggled(ArmPose pose, const Wiggles *wiggles, BmlTime time, int quarter) {
    Wrist wrist = pose.wrist;
    wiggles_apply(wiggles, time, quarter, &wrist, &pose.fingers);
    set_wrist(&pose, wrist);
    return pose;
}

/* The hand stands off far enough for the whole cycle, or the arm would bob with it. */
static void make_room_to_wiggle(const Mount *mount, const Wiggles *wiggles, BmlTime time,
                                Draft *draft) {
    Vector push = {0};
    for (int quarter = 0; quarter < 4; quarter++) {
        ArmPose pose = wiggled(draft->pose, wiggles, time, quarter);
        Hull hull = hull_of(mount->limb, &pose.fingers);
        push = add(push, mount_push_hand(mount, &hull,
                                         (Carriage){pose.hand, add(pose.reach.wrist, push)}));
    }
    if (is_nonzero(push)) {
        nudge(mount, draft, scale(push, smooth_step(0, 0.2F, wiggles_strength(wiggles, time))));
    }
}

/* ---- Contacts ---- */

static Skin skin_of_arm(const Limb *limb, const ArmPose *pose, Contact contact) {
    /* Above the forearm, PALMAR is the front and RADIAL the outside. */
    static const Aspect quarter_turned[] = {[ASPECT_PALMAR] = ASPECT_RADIAL,
                                            [ASPECT_BACK] = ASPECT_ULNAR,
                                            [ASPECT_RADIAL] = ASPECT_BACK,
                                            [ASPECT_ULNAR] = ASPECT_PALMAR};
    const Reach *reach = &pose->reach;
    if (contact.part == PART_FOREARM) {
        Vector normal = rotate(compose(reach->forearm, about(X_AXIS, pose->wrist.twist)),
                               aspect_normal(contact.aspect));
        return (Skin){
            add_scaled(midpoint(reach->elbow, reach->wrist), normal, forearm_radius * limb->length),
            normal};
    }
    Vector facing = aspect_normal(quarter_turned[contact.aspect]);
    Vector normal = rotate(reach->upper, facing);
    if (contact.part == PART_ELBOW) {
        normal = unit(add(normal, rotate(reach->forearm, facing)));
        return (Skin){add_scaled(reach->elbow, normal, forearm_radius * limb->length), normal};
    }
    return (Skin){add_scaled(midpoint(reach->shoulder, reach->elbow), normal,
                             upper_arm_radius * limb->length),
                  normal};
}

static Skin skin_of(const Limb *limb, const ArmPose *pose, Contact contact) {
    if (contact.part >= PART_FOREARM) {
        return skin_of_arm(limb, pose, contact);
    }
    Skin skin = fingers_skin(limb, &pose->fingers, contact);
    return (Skin){add(pose->reach.wrist, rotate(pose->hand, skin.point)),
                  rotate(pose->hand, skin.normal)};
}

Skin pose_skin(const Limb *limb, const ArmPose *pose, const Contact contacts[2]) {
    Skin first = skin_of(limb, pose, contacts[0]);
    Skin second = contacts[1].part ? skin_of(limb, pose, contacts[1]) : first;
    return (Skin){midpoint(first.point, second.point), midpoint(first.normal, second.normal)};
}

/* Where a contact would be but for its berth, and the strokes that have moved it since it was made.
 */
static Vector unmoved(const Flight *flight, const Mount *mount, BmlTime time,
                      const Contact contacts[2], BmlTime since) {
    Draft draft = draft_at(flight, mount, time, POSE_WITHOUT_WIGGLES);
    return subtract(
        pose_skin(mount->limb, &draft.pose, contacts).point,
        add(flight_strokes(flight, since, time), flight_offset(flight, TRACK_BERTH, time)));
}

Vector pose_tether_pull(const Flights *flights, Side side, const Instant *instant) {
    const BmlRig *rig = flights->host.rig;
    const Flight *flight = flights->flights[side_index(side)];
    const Tether *tether = &flight->tether;
    float strength = tether->kind ? tether->share * span_ease(tether->engaged, instant->time) : 0;
    if (strength == 0) {
        return (Vector){0};
    }
    Mount mount = mount_at(rig, instant, side);
    Vector anchor = placing_point(tether->place, mount.head);
    if (tether->kind == TETHER_TO_PLACE) {
        anchor = carried(trunk_carriage(rig, mount.lean, anchor.y), anchor);
    } else {
        Mount other = mount_at(rig, instant, other_side(side));
        anchor =
            add(anchor, mirrored(unmoved(flights->flights[side_index(other_side(side))], &other,
                                         instant->time, tether->other, tether->begun)));
    }
    return scale(
        subtract(anchor, unmoved(flight, &mount, instant->time, tether->own, tether->begun)),
        strength);
}

/* ---- The whole ---- */

ArmPose pose_at(const Flights *flights, Side side, const Instant *instant, PoseDetail detail) {
    const Flight *flight = flights->flights[side_index(side)];
    Mount mount = mount_at(flights->host.rig, instant, side);
    Draft draft = draft_at(flight, &mount, instant->time, detail);
    Vector pull = add(pose_tether_pull(flights, side, instant),
                      flight_offset(flight, TRACK_SLACK, instant->time));
    if (is_nonzero(pull)) {
        nudge(&mount, &draft, pull);
    }
    collide(&mount, &draft);
    if (wiggles_strength(&flight->wiggles, instant->time) == 0) {
        return draft.pose;
    }
    make_room_to_wiggle(&mount, &flight->wiggles, instant->time, &draft);
    return detail == POSE_WHOLE ? wiggled(draft.pose, &flight->wiggles, instant->time, NONE)
                                : draft.pose;
}

ArmPose pose_held(const Mount *mount, Vector target, Stance stance, Rotation hand, Lifts lifts,
                  const FingerPose *fingers) {
    Draft draft = draft_of(mount, target, stance, hand, lifts);
    draft.pose.fingers = *fingers;
    collide(mount, &draft);
    return draft.pose;
}

Vector pose_push(const Flight *flight, const Mount *mount, BmlTime time) {
    Draft draft = draft_at(flight, mount, time, POSE_WITHOUT_WIGGLES);
    Vector sent = subtract(draft.target, draft.clearing);
    collide(mount, &draft);
    return subtract(draft.target, sent);
}

Stance pose_stance(const Flight *flight, const Mount *mount, BmlTime time) {
    Draft draft = draft_at(flight, mount, time, POSE_WITHOUT_WIGGLES);
    return (Stance){.swivel = draft.swivel, .wrist = draft.pose.wrist};
}

void pose_rotations(const Limb *limb, const ArmPose *pose, Rotation joints[ARM_DIGITS]) {
    Rotation twisted = compose(pose->reach.forearm, about(X_AXIS, pose->wrist.twist));

    /* Each bone's turn from the T-pose, and then each from its parent's. */
    const Rotation turns[ARM_DIGITS] = {
        [ARM_SHOULDER] = pose->reach.clavicle,
        [ARM_UPPER] = compose(pose->reach.upper, inverse(limb->upper_frame)),
        [ARM_LOWER] = compose(twisted, inverse(limb->lower_frame)),
        [ARM_HAND] = compose(pose->hand, inverse(limb->hand_frame)),
    };
    joints[ARM_SHOULDER] = turns[ARM_SHOULDER];
    for (ArmJoint joint = ARM_UPPER; joint < ARM_DIGITS; joint++) {
        joints[joint] = compose(inverse(turns[joint - 1]), turns[joint]);
    }
}
