#include "realizer/arm/arm.h"

#include "realizer/arm/hand/handshapes.h"

#include <assert.h>

static const BmlTime interrupted_return = MILLISECONDS(550);

/* A hand returns to rest if the next block will not use it for longer than this. */
static const BmlTime longest_wait = 3 * BML_SECOND;

/* Past its `relax`, a stroke that had to be slowed is given this long to finish. */
static const BmlTime longest_overrun = BML_SECOND;

static const BmlTime shortest_follow_move = MILLISECONDS(250);
static const BmlTime shortest_detach = MILLISECONDS(300);

static const float max_joint_offsets[OFFSET_COUNT] = {
    [OFFSET_ELBOW] = DEGREES(90), [OFFSET_SHRUG] = DEGREES(30), [OFFSET_HUNCH] = DEGREES(30)};

static const Limb *limb_of(const Arm *arm) {
    return &arm->rig->limbs[side_index(arm->side)];
}

void arm_init(Arm *arm, const BmlRig *rig, Side side) {
    *arm = (Arm){.rig = rig, .side = side, .plan = {.replan_at = BML_NEVER, .guard_at = BML_NEVER}};
    arm->rest.fingers = handshape_relaxed(limb_of(arm));
    arm->goal = arm->rest;
    for (GoalPart part = 0; part < GOAL_PART_COUNT; part++) {
        arm->owners[part].ownership = UNOWNED;
    }
    Collider collider = collider_at_rest(rig, side);
    KeyPose key_pose = key_pose_for(&collider, &arm->rest);
    arm->plan.at_place = (CachedKeyPose){true, key_pose};
    arm->plan.hanging = key_pose;
    trajectory_init(&arm->trajectory, collider.limb, key_pose.position, key_pose.arm_angles,
                    key_pose.hand, &arm->rest.fingers);
}

static void note_change(Arm *arm, GoalPart part, BmlTime duration) {
    assert(duration > 0);
    arm->changes.any = true;
    arm->changes.durations[part] = duration;
}

static void copy_part(ArmGoal *to, const ArmGoal *from, GoalPart part) {
    if (part == GOAL_PLACE) {
        to->place = from->place;
    } else if (part == GOAL_DIRECTION) {
        to->orientation.direction = from->orientation.direction;
    } else if (part == GOAL_ROLL) {
        to->orientation.roll = from->orientation.roll;
    } else if (part == GOAL_FINGERS) {
        to->fingers = from->fingers;
        to->pending = from->pending;
    } else if (part == GOAL_CONSTELLATION) {
        to->constellation = from->constellation;
    } else {
        to->joint_offsets.angles[part - GOAL_JOINT_OFFSETS] =
            from->joint_offsets.angles[part - GOAL_JOINT_OFFSETS];
    }
}

/* A span takes effect at once, even if the budget delays the plan, so it must not be too short. */
static void schedule_stroke(Stroke *stroke, StrokeSpan which, Span span) {
    stroke->spans[which] = (Span){span.start, later(span.duration, SHORTEST_MOVE)};
}

static void prune_strokes(Arm *arm, BmlTime now) {
    if (arm->strokes_pruned < now) {
        ARRAY_KEEP(stroke, arm->trajectory.strokes, stroke_end(stroke) > now);
        arm->strokes_pruned = now;
    }
}

/* ---- Starting ---- */

/* A gesture or a posture that is starting on this arm. */
typedef struct {
    ArmContext context;
    const Gesture *gesture;
    const Schedule *schedule;
    GestureConfig config;
    Span attack;
    Owner owner;
    bool is_last_location; /* of its block, for this hand */
} Command;

/* Makes the command the part's owner. Call it before shifting the part's rest. Shifts that one
 * block makes together are undone together. */
static void take_over(Arm *arm, GoalPart part, const Command *command) {
    Interruption now = {command->owner.ownership.block, command->attack.start};
    if (!ownership_loses_shift(&arm->owners[part].ownership, now)) {
        copy_part(&arm->former_rest, &arm->rest, part);
    }
    arm->owners[part] = command->owner;
    note_change(arm, part, command->attack.duration);
}

/* For a part that has just been set in the goal. A shift makes it the new rest as well. */
static void take_over_and_shift(Arm *arm, GoalPart part, const Command *command) {
    take_over(arm, part, command);
    if (command->schedule->shift) {
        copy_part(&arm->rest, &arm->goal, part);
    }
}

/* A shifted location drops its contact, and a shift to NEUTRAL lets the arm hang again. */
static Place resting_place(const Arm *arm, const Command *command) {
    Gesture bare = *command->gesture;
    bare.sources[0] = bare.sources[1] = (Contact){0};
    Place place = goal_place(command->context, &bare);
    return magnitude(subtract(place.anchored.point, limb_of(arm)->rest)) < TINY ? (Place){0}
                                                                                : place;
}

/* A location ends the strokes and the constellation that began before it. */
static void start_location(Arm *arm, const Command *command) {
    arm->goal.place = goal_place(command->context, command->gesture);
    take_over(arm, GOAL_PLACE, command);
    arm->follow = (TargetFollow){.next_aim = command->attack.start + command->attack.duration / 2};
    arm->owners[GOAL_PLACE].ends_block = command->is_last_location;
    if (command->schedule->shift) {
        arm->rest.place = resting_place(arm, command);
    }
    ARRAY_FOREACH(stroke, arm->trajectory.strokes) {
        if (stroke->begun < command->attack.start &&
            stroke->spans[STROKE_CANCELLED].start == BML_NEVER) {
            schedule_stroke(stroke, STROKE_CANCELLED, command->attack);
        }
    }
    bool is_leaving = !arm->in_constellation && arm->changes.durations[GOAL_CONSTELLATION];
    if (is_leaving || (arm->in_constellation && arm->constellation_begun < command->attack.start)) {
        arm->in_constellation = false;
        arm->goal.constellation = (Vector){0};
        arm->owners[GOAL_CONSTELLATION].ownership.release = UNSCHEDULED;
        arm->owners[GOAL_CONSTELLATION].ownership.block = command->owner.ownership.block;
        note_change(arm, GOAL_CONSTELLATION, command->attack.duration);
    }
}

/* The offset is found later, for both arms at once. */
static void start_constellation(Arm *arm, const Command *command) {
    take_over(arm, GOAL_CONSTELLATION, command);
    arm->in_constellation = true;
    arm->constellation_begun = command->attack.start;
}

/* Giving only the direction or only the roll keeps the other for at least as long. */
static void start_orientation(Arm *arm, const Command *command) {
    ArmGoal asked = {.orientation = goal_orientation(command->context, command->gesture)};
    for (GoalPart part = GOAL_DIRECTION; part <= GOAL_ROLL; part++) {
        if (command->gesture->parts & (part == GOAL_ROLL ? GESTURE_PALMOR : GESTURE_EXTFIDIR)) {
            copy_part(&arm->goal, &asked, part);
            take_over_and_shift(arm, part, command);
        } else if (arm->owners[part].ownership.release.start <
                   command->owner.ownership.release.start) {
            take_over(arm, part, command);
        }
    }
}

static void start_handshape(Arm *arm, const Command *command) {
    arm->goal.pending =
        goal_handshape(command->context, command->gesture, command->config.bend_range);
    take_over_and_shift(arm, GOAL_FINGERS, command);
}

static void start_joint_offsets(Arm *arm, const Command *command) {
    const Gesture *gesture = command->gesture;
    const Optional amounts[OFFSET_COUNT] = {[OFFSET_ELBOW] = gesture->elbow_raise,
                                            [OFFSET_SHRUG] = gesture->shoulder_raise,
                                            [OFFSET_HUNCH] = gesture->shoulder_hunch};
    for (JointOffset offset = 0; offset < OFFSET_COUNT; offset++) {
        if (amounts[offset].given) {
            arm->goal.joint_offsets.angles[offset] =
                amounts[offset].value * max_joint_offsets[offset];
            take_over_and_shift(arm, GOAL_JOINT_OFFSETS + offset, command);
        }
    }
}

_Static_assert(MAX_STROKES == 64 && MAX_OSCILLATIONS == 16, "the warnings give these limits");

static const char *start_stroke(Arm *arm, const Command *command) {
    BmlTime now = command->attack.start;
    prune_strokes(arm, now);
    if (arm->trajectory.strokes.count == MAX_STROKES) {
        return "a hand follows at most 64 directed or circular motions at once, so this one is "
               "ignored";
    }
    StrokePath path =
        goal_stroke_path(command->context, command->gesture, command->attack.duration);
    BmlTime duration =
        stroke_duration(&path, command->attack.duration,
                        command->gesture->movement.chains_to_next[command->config.dominant]);
    Span out = {now, later(duration, SHORTEST_MOVE)};
    BmlTime deadline = command->schedule->sync[SYNC_RELAX] + longest_overrun;
    Stroke stroke = {
        path, now, {out, UNSCHEDULED, UNSCHEDULED, UNSCHEDULED}, command->owner, deadline};
    ARRAY_PUSH(arm->trajectory.strokes, stroke);
    arm->changes.any = true;
    return NULL;
}

static const char *start_oscillation(Arm *arm, const Command *command) {
    arm->changes.any = true;
    return oscillations_start(&arm->trajectory.oscillations,
                              goal_waveform(command->context, command->gesture), command->schedule)
               ? NULL
               : "a hand blends at most 16 wrist motions or fingerplays at once, so this one is "
                 "ignored";
}

const char *arm_start(Arm *arm, const Gesture *gesture, unsigned parts, GestureConfig config,
                      const Schedule *schedule, HandUse use) {
    static const struct {
        unsigned parts;
        void (*start)(Arm *, const Command *);
    } starters[] = {
        {GESTURE_LOCATION, start_location},
        {GESTURE_CONSTELLATION, start_constellation},
        {GESTURE_EXTFIDIR | GESTURE_PALMOR, start_orientation},
        {GESTURE_HANDSHAPE, start_handshape},
        {GESTURE_ELBOW | GESTURE_SHOULDER, start_joint_offsets},
    };
    const BmlTime *sync = schedule->sync;
    Command command = {
        goal_context(arm->rig, arm->side, config.dominant, gesture),
        gesture,
        schedule,
        config,
        .attack = {sync[SYNC_START], schedule_attack(schedule)},
        .owner = {ownership_of(schedule), .ends_block = sync[SYNC_END] > use.last_relax ||
                                                        sync[SYNC_RELAX] == use.last_relax},
        .is_last_location = sync[SYNC_START] == use.last_location,
    };
    for (size_t i = 0; i < COUNT_OF(starters); i++) {
        if (parts & starters[i].parts) {
            starters[i].start(arm, &command);
        }
    }
    if (parts & (GESTURE_DIRECTED | GESTURE_CIRCULAR)) {
        return start_stroke(arm, &command);
    }
    return parts & (GESTURE_WRIST | GESTURE_FINGERPLAY) ? start_oscillation(arm, &command) : NULL;
}

static ArmGoal whole_goal(const Arm *arm, const Gesture *gesture, GestureConfig config) {
    ArmGoal goal = {.fingers = handshape_relaxed(limb_of(arm))};
    if (gesture->parts) {
        ArmContext context = goal_context(arm->rig, arm->side, config.dominant, gesture);
        goal.place = goal_place(context, gesture);
        goal.place.is_posture = true;
        goal.orientation = goal_orientation(context, gesture);
        goal.pending = goal_handshape(context, gesture, config.bend_range);
        goal.joint_offsets.angles[OFFSET_ELBOW] =
            gesture->elbow_raise.value * max_joint_offsets[OFFSET_ELBOW];
    }
    return goal;
}

void arm_start_posture(Arm *arm, const Gesture *gesture, GestureConfig config,
                       const Schedule *schedule) {
    ArmGoal goal = whole_goal(arm, gesture, config);
    Command command = {.attack = {schedule->sync[SYNC_START], schedule_attack(schedule)},
                       .owner = {.ownership = ownership_of(schedule)}};
    for (GoalPart part = 0; part < GOAL_PART_COUNT; part++) {
        const Owner *owner = &arm->owners[part];
        if (part != GOAL_CONSTELLATION &&
            (owner->ownership.release.start == BML_NEVER || owner->is_posture)) {
            take_over(arm, part, &command);
            copy_part(&arm->goal, &goal, part);
            arm->owners[part].is_posture = true;
        }
        if (schedule->shift) {
            copy_part(&arm->rest, &goal, part);
        }
    }
}

void arm_follow(Arm *arm, int target, Position point, BmlTime now) {
    if (arm->goal.place.target == target) {
        arm->follow.point = point;
        arm->follow.next_aim = later(arm->follow.next_aim, now);
    }
}

void arm_aim_at_target(Arm *arm, BmlTime now) {
    TargetFollow *follow = &arm->follow;
    if (!follow->point.given || follow->next_aim > now) {
        return;
    }
    Gesture pointing = {.pointed_at = follow->point, .pointed_target = arm->goal.place.target};
    BmlTime duration = later(trajectory_last_arrival(&arm->trajectory) - now, shortest_follow_move);
    *follow =
        (TargetFollow){.next_aim = now + duration / 2, .is_aiming = pointing.pointed_target != 0};
    if (follow->is_aiming) {
        ArmContext context = {arm->rig, arm->side, true};
        arm->goal.place = goal_place(context, &pointing);
        arm->goal.orientation = goal_orientation(context, &pointing);
        note_change(arm, GOAL_PLACE, duration);
        note_change(arm, GOAL_DIRECTION, duration);
    }
}

/* ---- Releasing ---- */

/* Whether the owner's release is due now, and if so over what span. A hand that the next block
 * needs soon stays where it is instead, and that block becomes the owner. */
static bool is_released(Owner *owner, BmlTime now, uint64_t next_block, BmlTime needed,
                        Span *release) {
    Ownership *ownership = &owner->ownership;
    if (ownership->release.start > now) {
        return false;
    }
    if (owner->ends_block && needed > now &&
        needed - span_end(ownership->release) <= longest_wait) {
        *owner = (Owner){
            .ownership = {.block = next_block, .release = {needed, ownership->release.duration}}};
        return false;
    }
    assert(ownership->release.duration > 0);
    *release = ownership->release;
    ownership->release = UNSCHEDULED;
    return true;
}

void arm_release(Arm *arm, BmlTime now, NextUse next_use) {
    Span release;
    for (GoalPart part = 0; part < GOAL_PART_COUNT; part++) {
        BmlTime needed = part <= GOAL_CONSTELLATION ? next_use.place_time : next_use.time;
        if (is_released(&arm->owners[part], now, next_use.block, needed, &release)) {
            copy_part(&arm->goal, &arm->rest, part);
            note_change(arm, part, release.duration);
            arm->in_constellation &= part != GOAL_CONSTELLATION;
        }
    }
    prune_strokes(arm, now);
    ARRAY_FOREACH(stroke, arm->trajectory.strokes) {
        if (is_released(&stroke->owner, now, next_use.block, next_use.place_time, &release)) {
            schedule_stroke(stroke, STROKE_RELAXED, release);
            arm->changes.any = true;
        }
    }
}

void arm_interrupt(Arm *arm, Interruption interruption) {
    for (GoalPart part = 0; part < GOAL_PART_COUNT; part++) {
        Owner *owner = &arm->owners[part];
        if (ownership_loses_shift(&owner->ownership, interruption)) {
            copy_part(&arm->rest, &arm->former_rest, part);
        }
        ownership_interrupt(&owner->ownership, interruption, interrupted_return);
    }
    ARRAY_FOREACH(stroke, arm->trajectory.strokes) {
        if (stroke->owner.ownership.block == interruption.block) {
            stroke->spans[STROKE_STOPPED] = (Span){interruption.time, interrupted_return};
            stroke->owner.ownership = UNOWNED;
            arm->changes.any = true;
        }
    }
    Track *residual = &arm->trajectory.tracks.all[TRACK_DETACH];
    if (span_end(residual->span) > interruption.time + interrupted_return) {
        track_move(residual, (Span){interruption.time, interrupted_return}, (Vector){0}.raw);
    }
    oscillations_interrupt(&arm->trajectory.oscillations, interruption);
    arm_release(arm, interruption.time, NO_NEXT_USE);
}

BmlTime arm_next_event(const Arm *arm) {
    BmlTime time =
        earlier(arm->plan.replan_at, arm->follow.point.given ? arm->follow.next_aim : BML_NEVER);
    for (GoalPart part = 0; part < GOAL_PART_COUNT; part++) {
        time = earlier(time, arm->owners[part].ownership.release.start);
    }
    ARRAY_FOREACH(stroke, arm->trajectory.strokes) {
        time = earlier(time, stroke->owner.ownership.release.start);
    }
    return time;
}

BmlTime arm_settles(const Arm *arm) {
    return arm_next_event(arm) == BML_NEVER
               ? later(trajectory_last_arrival(&arm->trajectory),
                       oscillations_settle(&arm->trajectory.oscillations))
               : BML_NEVER;
}

/* ---- Planning ---- */

void arm_solve_handshape(Arm *arm) {
    PendingHandshape *asked = &arm->goal.pending;
    if (asked->is_unsolved) {
        arm->goal.fingers = handshape_pose(limb_of(arm), &asked->fingers, asked->bend_range);
        asked->is_unsolved = false;
    }
}

/* A constellation moves the hand from its place, so it ends an attachment of either kind. */
bool arm_attachment_ends(const Arm *arm) {
    const BmlTime *durations = arm->changes.durations;
    return arm->trajectory.attachment.kind &&
           (durations[GOAL_CONSTELLATION] ||
            (durations[GOAL_PLACE] && arm->trajectory.attachment.kind == ATTACHMENT_TO_PLACE));
}

void arm_detach(Arm *arm, Vector pull, BmlTime now) {
    assert(arm->trajectory.attachment.kind != ATTACHMENT_NONE);
    Track *residual = &arm->trajectory.tracks.all[TRACK_DETACH];
    BmlTime duration =
        later(arm->changes.durations[GOAL_PLACE], arm->changes.durations[GOAL_CONSTELLATION]);
    track_offset(residual, (SimdFloat){pull.x, pull.y, pull.z});
    track_move(residual, (Span){now, later(duration, shortest_detach)}, (Vector){0}.raw);
    arm->trajectory.attachment = (Attachment){0};
    arm->changes.any = true;
}

void arm_attach(Arm *arm, const Attachment *to_other_hand, BmlTime now) {
    const Place *place = &arm->goal.place;
    Attachment *attachment = &arm->trajectory.attachment;
    if (to_other_hand) {
        *attachment = *to_other_hand;
    } else if (!attachment->kind && !arm->in_constellation && arm->changes.durations[GOAL_PLACE] &&
               place->keeps_updating && place->contacts[0].part) {
        *attachment =
            (Attachment){ATTACHMENT_TO_PLACE, .own = {place->contacts[0], place->contacts[1]},
                         .place = place->anchored, .share = 1};
    } else {
        return;
    }
    attachment->begun = now;
}

void arm_delay_releases(Arm *arm, ArmPlanner planner) {
    bool is_following = arm->follow.is_aiming;
    arm->follow.is_aiming = false;
    for (GoalPart part = 0; part < GOAL_PART_COUNT && !is_following; part++) {
        ownership_delay_release(&arm->owners[part].ownership, moves_arrival(planner, part));
    }
    ARRAY_FOREACH(stroke, arm->trajectory.strokes) {
        ownership_delay_release(&stroke->owner.ownership,
                                earlier(span_end(stroke->spans[STROKE_OUT]), stroke->deadline));
    }
}
