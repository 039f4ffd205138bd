#include "realizer/arm/arm.h"

#include "realizer/arm/hand/handshapes.h"

static const BmlTime interrupted_return = MILLISECONDS(550);

/* A person drops a hand that has nothing to do for longer than this. */
static const BmlTime longest_wait = 3 * BML_SECOND;

/* Past its `relax`, a stroke that had to be slowed is given this long to finish. */
static const BmlTime longest_overrun = BML_SECOND;

static const BmlTime pursuit_length = MILLISECONDS(250);
static const BmlTime shortest_slackening = MILLISECONDS(300);

static const float full_lifts[LIFT_COUNT] = {
    [LIFT_ELBOW] = DEGREES(90), [LIFT_SHRUG] = DEGREES(30), [LIFT_HUNCH] = DEGREES(30)};

static const Limb *limb_of(const Arm *arm) {
    return &arm->rig->limbs[side_index(arm->side)];
}

void arm_init(Arm *arm, const BmlRig *rig, Side side) {
    *arm = (Arm){.rig = rig, .side = side, .outlook.revisit = BML_NEVER};
    arm->rest.fingers = handshape_relaxed(limb_of(arm));
    arm->goal = arm->rest;
    for (GoalPart part = 0; part < GOAL_PART_COUNT; part++) {
        arm->leases[part].ownership = VACANT;
    }
    Collider collider = collider_at_rest(rig, side);
    Posture posture = posture_for(&collider, &arm->rest);
    arm->outlook.placed = (Choice){true, posture};
    arm->outlook.hanging = posture;
    trajectory_init(&arm->trajectory, collider.limb, posture.position, posture.arm_angles,
                    posture.hand, &arm->rest.fingers);
}

void arm_clear(Arm *arm) {
    trajectory_clear(&arm->trajectory);
}

static void note_change(Arm *arm, GoalPart part, BmlTime duration) {
    arm->changes.any = true;
    arm->changes.durations[part] = duration;
}

static void copy_part(ArmGoal *to, const ArmGoal *from, GoalPart part) {
    if (part == GOAL_PLACE) {
        to->place = from->place;
    } else if (part == GOAL_POINTING) {
        to->facing.pointing = from->facing.pointing;
    } else if (part == GOAL_ROLL) {
        to->facing.roll = from->facing.roll;
    } else if (part == GOAL_FINGERS) {
        to->fingers = from->fingers;
        to->handshaping = from->handshaping;
    } else if (part == GOAL_CONSTELLATION) {
        to->constellation = from->constellation;
    } else {
        to->lifts.angles[part - GOAL_LIFTS] = from->lifts.angles[part - GOAL_LIFTS];
    }
}

/* A stroke moves the hand from the instant that it is given a span, even if its plan has to wait.
 */
static void schedule_stroke(Stroke *stroke, StrokeSpan which, Span span) {
    stroke->spans[which] = (Span){span.start, later(span.duration, SHORTEST_MOVE)};
}

static void forget_spent_strokes(Arm *arm, BmlTime now) {
    if (arm->strokes_swept < now) {
        ARRAY_KEEP(stroke, arm->trajectory.strokes, stroke_end(stroke) > now);
        arm->strokes_swept = now;
    }
}

/* ---- Starting ---- */

typedef struct {
    Performer performer;
    const Gesture *gesture;
    const Schedule *schedule;
    GestureConfig gesture_config;
    Span attack;
    Lease lease;
    bool is_last_location; /* of its block, for this hand */
    bool shift;
} Order;

/* Call it before shifting the part's rest. Shifts that one block makes together are undone
 * together. */
static void take(Arm *arm, GoalPart part, const Order *order) {
    Interruption now = {order->lease.ownership.block, order->attack.start};
    if (!ownership_loses_shift(&arm->leases[part].ownership, now)) {
        copy_part(&arm->former_rest, &arm->rest, part);
    }
    arm->leases[part] = order->lease;
    note_change(arm, part, order->attack.duration);
}

/* A shifted location forgets its contact, and a shift to NEUTRAL frees the hand again. */
static Place resting_place(const Arm *arm, const Order *order) {
    Gesture bare = *order->gesture;
    bare.sources[0] = bare.sources[1] = (Contact){0};
    Place place = goal_place(order->performer, &bare);
    return magnitude(subtract(place.placing.point, limb_of(arm)->rest)) < TINY ? (Place){0} : place;
}

/* The hand goes back from the other over `duration`. */
static void leave_constellation(Arm *arm, BmlTime duration) {
    arm->is_constellation = false;
    arm->goal.constellation = (Vector){0};
    arm->leases[GOAL_CONSTELLATION].ownership.release = UNSCHEDULED;
    note_change(arm, GOAL_CONSTELLATION, duration);
}

/* It ends the motions and the constellation that began before it. */
static void start_location(Arm *arm, const Order *order) {
    arm->goal.place = goal_place(order->performer, order->gesture);
    take(arm, GOAL_PLACE, order);
    arm->pursuit = (Pursuit){.next_aim = order->attack.start + order->attack.duration / 2};
    arm->leases[GOAL_PLACE].ends_block = order->is_last_location;
    if (order->shift) {
        arm->rest.place = resting_place(arm, order);
    }
    ARRAY_FOREACH(stroke, arm->trajectory.strokes) {
        if (stroke->begun < order->attack.start &&
            stroke->spans[STROKE_CANCELLED].start == BML_NEVER) {
            schedule_stroke(stroke, STROKE_CANCELLED, order->attack);
        }
    }
    bool is_leaving = !arm->is_constellation && arm->changes.durations[GOAL_CONSTELLATION];
    if (is_leaving || (arm->is_constellation && arm->constellation_begun < order->attack.start)) {
        leave_constellation(arm, order->attack.duration);
        arm->leases[GOAL_CONSTELLATION].ownership.block = order->lease.ownership.block;
    }
}

/* The offset is found later, for both arms at once. */
static void start_constellation(Arm *arm, const Order *order) {
    take(arm, GOAL_CONSTELLATION, order);
    arm->is_constellation = true;
    arm->constellation_begun = order->attack.start;
}

static Vector *facing_part(Facing *facing, GoalPart part) {
    return part == GOAL_ROLL ? &facing->roll : &facing->pointing;
}

/* Giving one of pointing and roll keeps the other running for at least as long. */
static void start_orientation(Arm *arm, const Order *order) {
    Facing asked = goal_facing(order->performer, order->gesture);
    for (GoalPart part = GOAL_POINTING; part <= GOAL_ROLL; part++) {
        if (order->gesture->parts & (part == GOAL_ROLL ? GESTURE_PALMOR : GESTURE_EXTFIDIR)) {
            *facing_part(&arm->goal.facing, part) = *facing_part(&asked, part);
            take(arm, part, order);
            copy_part(&arm->rest, order->shift ? &arm->goal : &arm->rest, part);
        } else if (arm->leases[part].ownership.release.start <
                   order->lease.ownership.release.start) {
            take(arm, part, order);
        }
    }
}

static void start_handshape(Arm *arm, const Order *order) {
    arm->goal.handshaping = (Handshaping){true, order->gesture_config.bend_range,
                                          goal_fingers(order->performer, order->gesture)};
    take(arm, GOAL_FINGERS, order);
    if (order->shift) {
        copy_part(&arm->rest, &arm->goal, GOAL_FINGERS);
    }
}

static void start_lifts(Arm *arm, const Order *order) {
    const Gesture *gesture = order->gesture;
    const Optional amounts[LIFT_COUNT] = {[LIFT_ELBOW] = gesture->elbow_raise,
                                          [LIFT_SHRUG] = gesture->shoulder_raise,
                                          [LIFT_HUNCH] = gesture->shoulder_hunch};
    for (Lift lift = 0; lift < LIFT_COUNT; lift++) {
        if (amounts[lift].given) {
            arm->goal.lifts.angles[lift] = amounts[lift].value * full_lifts[lift];
            take(arm, GOAL_LIFTS + lift, order);
            copy_part(&arm->rest, order->shift ? &arm->goal : &arm->rest, GOAL_LIFTS + lift);
        }
    }
}

_Static_assert(MOST_STROKES == 64 && MOST_WIGGLES == 16, "the warnings give these limits");

static const char *start_stroke(Arm *arm, const Order *order) {
    BmlTime now = order->attack.start;
    forget_spent_strokes(arm, now);
    if (arm->trajectory.strokes.count == MOST_STROKES) {
        return "a hand follows at most 64 directed or circular motions at once, so this one is "
               "ignored";
    }
    Course course = goal_course(order->performer, order->gesture, order->attack.duration);
    BmlTime duration =
        course_duration(&course, order->attack.duration,
                        order->gesture->movement.leads_on[order->gesture_config.dominant]);
    Span out = {now, later(duration, SHORTEST_MOVE)};
    ARRAY_PUSH(arm->trajectory.strokes,
               (Stroke){course,
                        now,
                        {out, UNSCHEDULED, UNSCHEDULED, UNSCHEDULED},
                        order->lease,
                        order->schedule->sync[SYNC_RELAX] + longest_overrun});
    arm->changes.any = true;
    return NULL;
}

static const char *start_wiggle(Arm *arm, const Order *order) {
    arm->changes.any = true;
    return wiggles_start(&arm->trajectory.wiggles, goal_wave(order->performer, order->gesture),
                         order->schedule)
               ? NULL
               : "a hand blends at most 16 wrist motions or fingerplays at once, so this one is "
                 "ignored";
}

const char *arm_start(Arm *arm, const Assignment *assignment) {
    static const struct {
        unsigned parts;
        void (*start)(Arm *, const Order *);
    } starters[] = {
        {GESTURE_LOCATION, start_location},
        {GESTURE_CONSTELLATION, start_constellation},
        {GESTURE_EXTFIDIR | GESTURE_PALMOR, start_orientation},
        {GESTURE_HANDSHAPE, start_handshape},
        {GESTURE_ELBOW | GESTURE_SHOULDER, start_lifts},
    };
    const Schedule *schedule = assignment->schedule;
    const BmlTime *sync = schedule->sync;
    HandUse use = assignment->use;
    Order order = {
        .performer = goal_performer(arm->rig, arm->side, assignment->gesture_config.dominant,
                                    assignment->gesture),
        .gesture = assignment->gesture,
        .schedule = schedule,
        .gesture_config = assignment->gesture_config,
        .attack = {sync[SYNC_START], schedule_attack(schedule)},
        .lease = {ownership_of(schedule), .ends_block = sync[SYNC_END] > use.last_relax ||
                                                        sync[SYNC_RELAX] == use.last_relax},
        .is_last_location = sync[SYNC_START] == use.last_location,
        .shift = schedule->shift,
    };
    for (size_t i = 0; i < COUNT_OF(starters); i++) {
        if (assignment->parts & starters[i].parts) {
            starters[i].start(arm, &order);
        }
    }
    if (assignment->parts & (GESTURE_DIRECTED | GESTURE_CIRCULAR)) {
        return start_stroke(arm, &order);
    }
    return assignment->parts & (GESTURE_WRIST | GESTURE_FINGERPLAY) ? start_wiggle(arm, &order)
                                                                    : NULL;
}

static ArmGoal whole_goal(const Arm *arm, const Gesture *gesture, GestureConfig gesture_config) {
    ArmGoal goal = {.fingers = handshape_relaxed(limb_of(arm))};
    if (gesture->parts) {
        Performer performer = goal_performer(arm->rig, arm->side, gesture_config.dominant, gesture);
        goal.place = goal_place(performer, gesture);
        goal.place.is_casual = true;
        goal.facing = goal_facing(performer, gesture);
        goal.handshaping =
            (Handshaping){true, gesture_config.bend_range, goal_fingers(performer, gesture)};
        goal.lifts.angles[LIFT_ELBOW] = gesture->elbow_raise.value * full_lifts[LIFT_ELBOW];
    }
    return goal;
}

void arm_assume(Arm *arm, const Gesture *gesture, GestureConfig gesture_config,
                const Schedule *schedule) {
    ArmGoal goal = whole_goal(arm, gesture, gesture_config);
    Order order = {.attack = {schedule->sync[SYNC_START], schedule_attack(schedule)},
                   .lease = {.ownership = ownership_of(schedule)}};
    for (GoalPart part = 0; part < GOAL_PART_COUNT; part++) {
        const Lease *lease = &arm->leases[part];
        if (part != GOAL_CONSTELLATION &&
            (lease->ownership.release.start == BML_NEVER || lease->is_posture)) {
            take(arm, part, &order);
            copy_part(&arm->goal, &goal, part);
            arm->leases[part].is_posture = true;
        }
        if (schedule->shift) {
            copy_part(&arm->rest, &goal, part);
        }
    }
}

void arm_follow(Arm *arm, int target, Position point, BmlTime now) {
    if (arm->goal.place.target == target) {
        arm->pursuit.point = point;
        arm->pursuit.next_aim = later(arm->pursuit.next_aim, now);
    }
}

void arm_pursue(Arm *arm, BmlTime now) {
    Pursuit *pursuit = &arm->pursuit;
    if (!pursuit->point.given || pursuit->next_aim > now) {
        return;
    }
    Gesture pointing = {.pointed_at = pursuit->point, .pointed_target = arm->goal.place.target};
    BmlTime duration = later(trajectory_last_arrival(&arm->trajectory) - now, pursuit_length);
    *pursuit = (Pursuit){.next_aim = now + duration / 2, .is_aiming = pointing.pointed_target != 0};
    if (pursuit->is_aiming) {
        Performer performer = {arm->rig, arm->side, true};
        arm->goal.place = goal_place(performer, &pointing);
        arm->goal.facing = goal_facing(performer, &pointing);
        note_change(arm, GOAL_PLACE, duration);
        note_change(arm, GOAL_POINTING, duration);
    }
}

/* ---- Letting go ---- */

/* Whether the lease runs out now, and if so over what `release`. A hand that the next block needs
 * soon waits for it instead, and becomes that block's to answer for. */
static bool lapses(Lease *lease, BmlTime now, uint64_t next_block, BmlTime needed, Span *release) {
    Ownership *ownership = &lease->ownership;
    if (ownership->release.start > now) {
        return false;
    }
    if (lease->ends_block && needed > now &&
        needed - span_end(ownership->release) <= longest_wait) {
        *lease = (Lease){
            .ownership = {.block = next_block, .release = {needed, ownership->release.duration}}};
        return false;
    }
    *release = ownership->release;
    ownership->release = UNSCHEDULED;
    return true;
}

void arm_release(Arm *arm, BmlTime now, Handover handover) {
    Span release;
    for (GoalPart part = 0; part < GOAL_PART_COUNT; part++) {
        BmlTime needed = part <= GOAL_CONSTELLATION ? handover.place_time : handover.time;
        if (lapses(&arm->leases[part], now, handover.block, needed, &release)) {
            copy_part(&arm->goal, &arm->rest, part);
            note_change(arm, part, release.duration);
            arm->is_constellation &= part != GOAL_CONSTELLATION;
        }
    }
    forget_spent_strokes(arm, now);
    ARRAY_FOREACH(stroke, arm->trajectory.strokes) {
        if (lapses(&stroke->lease, now, handover.block, handover.place_time, &release)) {
            schedule_stroke(stroke, STROKE_RELAXED, release);
            arm->changes.any = true;
        }
    }
}

void arm_interrupt(Arm *arm, Interruption interruption) {
    for (GoalPart part = 0; part < GOAL_PART_COUNT; part++) {
        Lease *lease = &arm->leases[part];
        if (ownership_loses_shift(&lease->ownership, interruption)) {
            copy_part(&arm->rest, &arm->former_rest, part);
        }
        ownership_interrupt(&lease->ownership, interruption, interrupted_return);
    }
    ARRAY_FOREACH(stroke, arm->trajectory.strokes) {
        if (stroke->lease.ownership.block == interruption.block) {
            stroke->spans[STROKE_STOPPED] = (Span){interruption.time, interrupted_return};
            stroke->lease.ownership = VACANT;
            arm->changes.any = true;
        }
    }
    Track *slack = &arm->trajectory.tracks.all[TRACK_SLACK];
    if (span_end(slack->span) > interruption.time + interrupted_return) {
        track_move(slack, (Span){interruption.time, interrupted_return}, (Vector){0}.raw);
    }
    wiggles_interrupt(&arm->trajectory.wiggles, interruption);
    arm_release(arm, interruption.time, NO_HANDOVER);
}

BmlTime arm_next_event(const Arm *arm) {
    BmlTime time =
        earlier(arm->outlook.revisit, arm->pursuit.point.given ? arm->pursuit.next_aim : BML_NEVER);
    for (GoalPart part = 0; part < GOAL_PART_COUNT; part++) {
        time = earlier(time, arm->leases[part].ownership.release.start);
    }
    ARRAY_FOREACH(stroke, arm->trajectory.strokes) {
        time = earlier(time, stroke->lease.ownership.release.start);
    }
    return time;
}

BmlTime arm_settles(const Arm *arm) {
    return arm_next_event(arm) == BML_NEVER ? later(trajectory_last_arrival(&arm->trajectory),
                                                    wiggles_settle(&arm->trajectory.wiggles))
                                            : BML_NEVER;
}

/* ---- Planning ---- */

void arm_shape_hand(Arm *arm) {
    Handshaping *asked = &arm->goal.handshaping;
    if (asked->is_unsolved) {
        arm->goal.fingers = handshape_pose(limb_of(arm), &asked->fingers, asked->bend_range);
        asked->is_unsolved = false;
    }
}

/* A constellation moves the hand from its place, so it ends a tether of either kind. */
bool arm_attachment_lapses(const Arm *arm) {
    const BmlTime *durations = arm->changes.durations;
    return arm->trajectory.attachment.kind &&
           (durations[GOAL_CONSTELLATION] ||
            (durations[GOAL_PLACE] && arm->trajectory.attachment.kind == ATTACHMENT_TO_PLACE));
}

void arm_let_go_of_attachment(Arm *arm, Vector pull, BmlTime now) {
    Track *slack = &arm->trajectory.tracks.all[TRACK_SLACK];
    BmlTime duration =
        later(arm->changes.durations[GOAL_PLACE], arm->changes.durations[GOAL_CONSTELLATION]);
    track_shift(slack, (SimdFloat){pull.x, pull.y, pull.z});
    track_move(slack, (Span){now, later(duration, shortest_slackening)}, (Vector){0}.raw);
    arm->trajectory.attachment = (Attachment){0};
    arm->changes.any = true;
}

void arm_tie(Arm *arm, const Attachment *to_other_hand, BmlTime now) {
    const Place *place = &arm->goal.place;
    Attachment *attachment = &arm->trajectory.attachment;
    if (to_other_hand) {
        *attachment = *to_other_hand;
    } else if (!attachment->kind && !arm->is_constellation && arm->changes.durations[GOAL_PLACE] &&
               place->keeps_updating && place->contacts[0].part) {
        *attachment =
            (Attachment){ATTACHMENT_TO_PLACE, .own = {place->contacts[0], place->contacts[1]},
                         .place = place->placing, .share = 1};
    } else {
        return;
    }
    attachment->begun = now;
}

void arm_await(Arm *arm, Situation situation) {
    bool is_following = arm->pursuit.is_aiming;
    arm->pursuit.is_aiming = false;
    for (GoalPart part = 0; part < GOAL_PART_COUNT && !is_following; part++) {
        ownership_await(&arm->leases[part].ownership, moves_arrival(situation, part));
    }
    ARRAY_FOREACH(stroke, arm->trajectory.strokes) {
        ownership_await(&stroke->lease.ownership,
                        earlier(span_end(stroke->spans[STROKE_OUT]), stroke->deadline));
    }
}
