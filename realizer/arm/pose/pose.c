#include "realizer/arm/pose/pose.h"

enum { WIGGLE_WORK = 2 };

/* The room that a wiggle needs is made by the time that it has this much of its strength. */
static const float room_made_at = 0.2F;

static const Flight *flight_on(const Flights *flights, Side side) {
    return flights->flights[side_index(side)];
}

void pose_begin(Draft *draft, const Flights *flights, const Shots *shots, PoseDetail detail) {
    if (flights->meter) {
        flights->meter->work += flights->meter->per_call;
    }
    draft->count = shots->count;
    for (int slot = 0; slot < shots->count; slot++) {
        Subject *subject = &draft->subjects[slot];
        const Flight *flight = subject->flight = flight_on(flights, shots->sides[slot]);
        BmlTime time = subject->time = shots->times[slot];
        subject->mount = mount_at(flights->host, shots->sides[slot], time);
        subject->fingers = NULL;
        Vector target = flight_wrist(flight, subject->mount.head, time);
        if (detail != POSE_WITHOUT_WIGGLES_OR_BERTH) {
            target = add(target, flight_offset(flight, TRACK_BERTH, time));
        }
        subject->aim = (Aim){target, flight_stance(flight, time), flight->tracks.hand,
                             flight_lifts(flight, time)};
    }
    draft_begin(draft);
}

/* ---- Tethers ---- */

static float tether_strength(const Tether *tether, BmlTime time) {
    return tether->kind ? tether->share * span_ease(tether->engaged, time) : 0;
}

/* Where a contact would be but for its berth, and the strokes that have moved it since it was made.
 */
static Vector unmoved(const Draft *draft, int slot, const Contact contacts[2], BmlTime since) {
    const Subject *subject = &draft->subjects[slot];
    ArmPose pose = draft_pose(draft, slot);
    return subtract(skin_at(subject->mount.limb, &pose, contacts).point,
                    add(flight_strokes(subject->flight, since, subject->time),
                        flight_offset(subject->flight, TRACK_BERTH, subject->time)));
}

static Vector tether_pull(const Draft *own, const Draft *others, int slot) {
    const Subject *subject = &own->subjects[slot];
    const Tether *tether = &subject->flight->tether;
    float strength = tether_strength(tether, subject->time);
    if (strength == 0) {
        return (Vector){0};
    }
    Vector anchor = placing_point(tether->place, subject->mount.head);
    anchor = tether->kind == TETHER_TO_PLACE
                 ? mount_leaned(&subject->mount, anchor)
                 : add(anchor, mirrored(unmoved(others, slot, tether->other, tether->begun)));
    return scale(subtract(anchor, unmoved(own, slot, tether->own, tether->begun)), strength);
}

static bool any_is_tethered(const Flights *flights, const Shots *shots) {
    bool is_tethered = false;
    for (int slot = 0; slot < shots->count; slot++) {
        const Tether *tether = &flight_on(flights, shots->sides[slot])->tether;
        is_tethered |= tether_strength(tether, shots->times[slot]) != 0;
    }
    return is_tethered;
}

WideVector pose_tether_pulls(const Flights *flights, const Shots *shots) {
    WideVector pulls = {0};
    Shots opposite = {0};
    for (int slot = 0; slot < shots->count; slot++) {
        shots_add(&opposite, other_side(shots->sides[slot]), shots->times[slot]);
    }
    Draft own;
    Draft others;
    pose_begin(&own, flights, shots, POSE_WITHOUT_WIGGLES);
    pose_begin(&others, flights, &opposite, POSE_WITHOUT_WIGGLES);
    for (int slot = 0; slot < shots->count; slot++) {
        put_vector(&pulls, slot, tether_pull(&own, &others, slot));
    }
    return pulls;
}

static void follow_tethers(Draft *draft, const Flights *flights, const Shots *shots) {
    bool is_pulled = any_is_tethered(flights, shots);
    WideVector pulls = is_pulled ? pose_tether_pulls(flights, shots) : (WideVector){0};
    for (int slot = 0; slot < draft->count; slot++) {
        const Subject *subject = &draft->subjects[slot];
        Vector slack = flight_offset(subject->flight, TRACK_SLACK, subject->time);
        if (is_nonzero(slack)) {
            put_vector(&pulls, slot, add(vector_in(&pulls, slot), slack));
            is_pulled = true;
        }
    }
    if (is_pulled) {
        draft_nudge(draft, &pulls);
    }
}

/* ---- Wiggles ---- */

static WideWrist wiggled_wrists(const Draft *draft) {
    WideWrist wrists = draft->poses.wrist;
    for (int slot = 0; slot < draft->count; slot++) {
        const Subject *subject = &draft->subjects[slot];
        put_wrist(&wrists, slot,
                  wiggles_turn_wrist(&subject->flight->wiggles, subject->time, NONE,
                                     wrist_in(&wrists, slot)));
    }
    return wrists_limited(wrists);
}

static Vector push_at_quarter(Subject subject, Carriage hand, int quarter) {
    FingerPose fingers;
    if (wiggles_play_fingers(&subject.flight->wiggles, subject.time)) {
        fingers = flight_fingers(subject.flight, subject.time);
        wiggles_bend_fingers(&subject.flight->wiggles, subject.time, quarter, &fingers);
        subject.fingers = &fingers;
    }
    return subject_push(&subject, hand);
}

/* The hand stands off far enough for the whole cycle, or the arm would bob with it. */
static Vector room_to_wiggle(const Draft *draft, int slot) {
    const Subject *subject = &draft->subjects[slot];
    WideWrist wrists = {0};
    for (int quarter = 0; quarter < WIGGLE_QUARTERS; quarter++) {
        put_wrist(&wrists, quarter,
                  wiggles_turn_wrist(&subject->flight->wiggles, subject->time, quarter,
                                     wrist_in(&draft->poses.wrist, slot)));
    }
    WideRotation turns = wide_compose(wide_rotation(rotation_in(&draft->poses.reach.forearm, slot)),
                                      wrists_rotation(wrists_limited(wrists)));
    Vector wrist = vector_in(&draft->poses.reach.wrist, slot);
    Vector push = {0};
    for (int quarter = 0; quarter < WIGGLE_QUARTERS; quarter++) {
        Carriage hand = {rotation_in(&turns, quarter), add(wrist, push)};
        push = add(push, push_at_quarter(*subject, hand, quarter));
    }
    return push;
}

static void wiggle(Draft *draft, PoseDetail detail) {
    WideVector pushes = {0};
    bool any_wiggles = false;
    for (int slot = 0; slot < draft->count; slot++) {
        const Subject *subject = &draft->subjects[slot];
        const Wiggles *wiggles = &subject->flight->wiggles;
        float strength = wiggles->count ? wiggles_strength(wiggles, subject->time) : 0;
        if (strength > 0) {
            put_vector(&pushes, slot,
                       scale(room_to_wiggle(draft, slot), smooth_step(0, room_made_at, strength)));
            any_wiggles = true;
            draft->work += WIGGLE_WORK;
        }
    }
    if (any_wiggles && any(wide_is_nonzero(pushes))) {
        draft_nudge(draft, &pushes);
    }
    if (any_wiggles && detail == POSE_WHOLE) {
        Poses *poses = &draft->poses;
        poses->wrist = wiggled_wrists(draft);
        poses->hand = wide_compose(poses->reach.forearm, wrists_rotation(poses->wrist));
    }
}

/* ---- The whole ---- */

void pose_solve(Draft *draft, const Flights *flights, const Shots *shots, PoseDetail detail) {
    pose_begin(draft, flights, shots, detail);
    follow_tethers(draft, flights, shots);
    draft_collide(draft);
    wiggle(draft, detail);
    if (flights->meter) {
        flights->meter->work += draft->work;
    }
}

ArmPose pose_held(const Mount *mount, Aim aim, const FingerPose *fingers) {
    Draft draft;
    draft.count = 1;
    draft.subjects[0] = (Subject){*mount, aim, .fingers = fingers};
    draft_begin(&draft);
    draft_collide(&draft);
    return draft_pose(&draft, 0);
}

WideVector pose_pushes(const Flights *flights, const Shots *shots) {
    Draft draft;
    pose_begin(&draft, flights, shots, POSE_WITHOUT_WIGGLES);
    WideVector sent = draft.target;
    for (int slot = 0; slot < draft.count; slot++) {
        const Mount *mount = &draft.subjects[slot].mount;
        put_vector(&sent, slot,
                   mount_within_range(mount, mount_leaned(mount, draft.subjects[slot].aim.target)));
    }
    draft_collide(&draft);
    return wide_subtract(draft.target, sent);
}

BmlTime pose_still_from(const Flights *flights, Side side) {
    const Flight *flight = flight_on(flights, side);
    BmlTime time = later(flights->host->still_from, flight_still_from(flight));
    return flight->tether.kind == TETHER_TO_HAND
               ? later(time, flight_still_from(flight_on(flights, other_side(side))))
               : time;
}

void pose_rotations(const Draft *draft, WideRotation joints[ARM_DIGITS]) {
    const Poses *poses = &draft->poses;
    const Limb *limbs[SLOTS];
    for (int slot = 0; slot < SLOTS; slot++) {
        limbs[slot] = draft->subjects[slot < draft->count ? slot : 0].mount.limb;
    }
    WideRotation twisted = turned_about_x(poses->reach.forearm, half_angle(poses->wrist.twist));

    /* Each bone's turn from the T-pose, and then each from its parent's. */
    const WideRotation turns[ARM_DIGITS] = {
        [ARM_SHOULDER] = poses->reach.clavicle,
        [ARM_UPPER] =
            wide_compose(poses->reach.upper, wide_inverse(WIDE_ROTATION_OF(limbs, upper_frame))),
        [ARM_LOWER] = wide_compose(twisted, wide_inverse(WIDE_ROTATION_OF(limbs, lower_frame))),
        [ARM_HAND] = wide_compose(poses->hand, wide_inverse(WIDE_ROTATION_OF(limbs, hand_frame))),
    };
    joints[ARM_SHOULDER] = turns[ARM_SHOULDER];
    for (ArmJoint joint = ARM_UPPER; joint < ARM_DIGITS; joint++) {
        joints[joint] = wide_within(turns[joint - 1], turns[joint]);
    }
}
