#include "realizer/arm/arms.h"

#include "realizer/arm/hand/handshapes.h"
#include "realizer/arm/plan/plan.h"

static const BmlTime interrupted_return = MILLISECONDS(550);

/* A hand returns to rest if the next block will not use it for longer than this. */
static const BmlTime longest_wait = 3 * BML_SECOND;

/* Past its `relax`, a stroke that had to be slowed is given this long to finish. */
static const BmlTime longest_overrun = BML_SECOND;

/* In a named gesture, the fingers take this much longer than the wrist. */
static const BmlTime finger_lag = MILLISECONDS(60);

static const float usual_bend_range = 9;

static const float max_joint_offsets[OFFSET_COUNT] = {
    [OFFSET_ELBOW] = DEGREES(90), [OFFSET_SHRUG] = DEGREES(30), [OFFSET_HUNCH] = DEGREES(30)};

void arms_init(Arms *arms, const BmlRig *rig) {
    *arms = (Arms){.gesture_config = {SIDE_RIGHT, usual_bend_range}, .plan_due = BML_NEVER};
    for (Side side = SIDE_LEFT; side <= SIDE_RIGHT; side++) {
        Arm *arm = &arms->sides[side_index(side)];
        Collider collider = collider_at_rest(rig, side);
        *arm = (Arm){rig, side, .replan_at = BML_NEVER, .guard_at = BML_NEVER};
        arm->rest.fingers = handshape_relaxed(collider.limb);
        arm->goal = arm->rest;
        for (GoalPart part = 0; part < GOAL_PART_COUNT; part++) {
            arm->owners[part].ownership = UNOWNED;
        }
        arm->hanging = key_pose_for(&collider, &arm->rest);
        arm->at_place = (CachedKeyPose){true, arm->hanging};
        trajectory_init(&arm->trajectory, collider.limb, arm->hanging, &arm->rest.fingers);
    }
}

void arms_clear(Arms *arms) {
    FOR_EACH_ARM(arm, arms->sides) {
        ARRAY_CLEAR(arm->trajectory.strokes);
        ARRAY_CLEAR(arm->trajectory.oscillations);
    }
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
    ArmGesture asked;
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
    arm_note_change(arm, part, command->attack.duration);
}

/* For a part that has just been set in the goal. A shift makes it the new rest as well. */
static void take_over_and_shift(Arm *arm, GoalPart part, const Command *command) {
    take_over(arm, part, command);
    if (command->schedule->shift) {
        copy_part(&arm->rest, &arm->goal, part);
    }
}

/* A shifted location drops its contact, and a shift to NEUTRAL lets the arm hang again. */
static Place resting_place(const Arm *arm, ArmGesture asked) {
    Gesture bare = *asked.gesture;
    bare.sources[0] = bare.sources[1] = (Contact){0};
    asked.gesture = &bare;
    Place place = goal_place(asked);
    Vector from_hanging = subtract(place.anchored.point, arm->trajectory.limb->rest);
    return magnitude(from_hanging) < TINY ? (Place){0} : place;
}

/* A location ends the strokes and the constellation that began before it. */
static void start_location(Arm *arm, const Command *command) {
    arm->goal.place = goal_place(command->asked);
    take_over(arm, GOAL_PLACE, command);
    arm->follow = (TargetFollow){.next_aim = command->attack.start + command->attack.duration / 2};
    arm->owners[GOAL_PLACE].ends_block = command->is_last_location;
    if (command->schedule->shift) {
        arm->rest.place = resting_place(arm, command->asked);
    }
    ARRAY_FOREACH(stroke, arm->trajectory.strokes) {
        if (stroke->begun < command->attack.start &&
            stroke->spans[STROKE_CANCELLED].start == BML_NEVER) {
            schedule_stroke(stroke, STROKE_CANCELLED, command->attack);
        }
    }
    bool is_leaving = !arm->in_constellation && arm->changes[GOAL_CONSTELLATION];
    if (is_leaving || (arm->in_constellation && arm->constellation_begun < command->attack.start)) {
        arm->in_constellation = false;
        arm->goal.constellation = (Vector){0};
        arm->owners[GOAL_CONSTELLATION].ownership.release = UNSCHEDULED;
        arm->owners[GOAL_CONSTELLATION].ownership.block = command->owner.ownership.block;
        arm_note_change(arm, GOAL_CONSTELLATION, command->attack.duration);
    }
}

/* Giving only the direction or only the roll keeps the other for at least as long. */
static void start_orientation(Arm *arm, const Command *command) {
    ArmGoal goal = {.orientation = goal_orientation(command->asked)};
    for (GoalPart part = GOAL_DIRECTION; part <= GOAL_ROLL; part++) {
        if (command->asked.gesture->parts &
            (part == GOAL_ROLL ? GESTURE_PALMOR : GESTURE_EXTFIDIR)) {
            copy_part(&arm->goal, &goal, part);
            take_over_and_shift(arm, part, command);
        } else if (arm->owners[part].ownership.release.start <
                   command->owner.ownership.release.start) {
            take_over(arm, part, command);
        }
    }
}

static void start_joint_offsets(Arm *arm, const Command *command) {
    const Gesture *gesture = command->asked.gesture;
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
    StrokePath path = goal_stroke_path(command->asked, command->attack.duration);
    BmlTime duration =
        stroke_duration(&path, command->attack.duration,
                        command->asked.gesture->movement.chains_to_next[command->config.dominant]);
    Span out = {now, later(duration, SHORTEST_MOVE)};
    BmlTime deadline = command->schedule->sync[SYNC_RELAX] + longest_overrun;
    Stroke stroke = {
        path, now, {out, UNSCHEDULED, UNSCHEDULED, UNSCHEDULED}, command->owner, deadline};
    ARRAY_PUSH(arm->trajectory.strokes, stroke);
    arm->needs_plan = true;
    return NULL;
}

static const char *start_oscillation(Arm *arm, const Command *command) {
    arm->needs_plan = true;
    return oscillations_start(&arm->trajectory.oscillations, goal_waveform(command->asked),
                              command->schedule)
               ? NULL
               : "a hand blends at most 16 wrist motions or fingerplays at once, so this one is "
                 "ignored";
}

/* Starts these `parts` of the gesture, and returns what arms_start does. */
static const char *start_parts(Arm *arm, const Command *command, unsigned parts) {
    if (parts & GESTURE_LOCATION) {
        start_location(arm, command);
    }
    if (parts & GESTURE_CONSTELLATION) { /* its offset is found later, for both arms at once */
        take_over(arm, GOAL_CONSTELLATION, command);
        arm->in_constellation = true;
        arm->constellation_begun = command->attack.start;
    }
    if (parts & (GESTURE_EXTFIDIR | GESTURE_PALMOR)) {
        start_orientation(arm, command);
    }
    if (parts & GESTURE_HANDSHAPE) {
        arm->goal.pending = goal_handshape(command->asked, command->config.bend_range);
        take_over_and_shift(arm, GOAL_FINGERS, command);
        arm->changes[GOAL_FINGERS] +=
            command->asked.gesture->manner == MANNER_LOOSE ? finger_lag : 0;
    }
    if (parts & (GESTURE_ELBOW | GESTURE_SHOULDER)) {
        start_joint_offsets(arm, command);
    }
    if (parts & (GESTURE_DIRECTED | GESTURE_CIRCULAR)) {
        return start_stroke(arm, command);
    }
    return parts & (GESTURE_WRIST | GESTURE_FINGERPLAY) ? start_oscillation(arm, command) : NULL;
}

static Command command_of(const Arm *arm, const Gesture *gesture, GestureConfig config,
                          const Schedule *schedule) {
    return (Command){arm_gesture(arm->rig, arm->side, config.dominant, gesture), schedule, config,
                     .attack = {schedule->sync[SYNC_START], schedule_attack(schedule)},
                     .owner.ownership = ownership_of(schedule)};
}

static void note_place_in_block(Command *command, const Block *block, Side side) {
    const BmlTime *sync = command->schedule->sync;
    HandUse use = script_hand_use(block->script, block->start, command->config.dominant, side);
    command->owner.ends_block =
        sync[SYNC_END] > use.last_relax || sync[SYNC_RELAX] == use.last_relax;
    command->is_last_location = sync[SYNC_START] == use.last_location;
}

const char *arms_start(Arms *arms, const Gesture *gesture, const Schedule *schedule,
                       const Block *block) {
    const BmlTime *sync = schedule->sync;
    GestureConfig *config = &arms->gesture_config;
    config->dominant = gesture->config.dominant ? gesture->config.dominant : config->dominant;
    if (gesture->config.bend_range.given) {
        config->bend_range = gesture->config.bend_range.value;
    }
    if (gesture->parts & GESTURE_CONSTELLATION) {
        arms->constellation = goal_constellation(arms->sides->rig, config->dominant, gesture);
        arms->constellation.begun = sync[SYNC_START];
        arms->constellation_is_new = true;
    }
    const char *ignored = NULL;
    FOR_EACH_ARM(arm, arms->sides) {
        bool is_named = hand_includes(gesture->hand, config->dominant, arm->side);
        unsigned parts =
            gesture->parts & (is_named ? GESTURE_PLAYED_BY_ARM : GESTURE_CONSTELLATION);
        if (parts) {
            Command command = command_of(arm, gesture, *config, schedule);
            if (block) {
                note_place_in_block(&command, block, arm->side);
            }
            const char *reason = start_parts(arm, &command, parts);
            ignored = reason ? reason : ignored;
        }
    }
    return ignored;
}

void arm_start_posture(Arm *arm, const Gesture *gesture, bool is_neutral, GestureConfig config,
                       const Schedule *schedule) {
    Command command = command_of(arm, gesture, config, schedule);
    ArmGoal goal = {.fingers = handshape_relaxed(arm->trajectory.limb)};
    if (gesture->parts) {
        goal.place = goal_place(command.asked);
        goal.place.is_posture = true;
        goal.place.is_neutral = is_neutral;
        goal.orientation = goal_orientation(command.asked);
        goal.pending = goal_handshape(command.asked, config.bend_range);
        goal.joint_offsets.angles[OFFSET_ELBOW] =
            gesture->elbow_raise.value * max_joint_offsets[OFFSET_ELBOW];
    }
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

/* ---- Releasing ---- */

/* When the next queued block first uses an arm. */
typedef struct {
    uint64_t block;
    BmlTime time;       /* BML_NEVER if it does not */
    BmlTime place_time; /* of its first location, or else the same as `time` */
} NextUse;

static const NextUse no_next_use = {0, BML_NEVER, BML_NEVER};

/* Skips blocks that take no time, such as a lone `config`, but only so many, to bound the cost. */
static NextUse next_use_of(const Block *block, Side dominant, Side side) {
    const int max_empty_blocks = 64;
    for (int i = 0; i < max_empty_blocks && block && block->script->length == 0; i++) {
        dominant = block->script->dominant ? block->script->dominant : dominant;
        block = TAILQ_NEXT(block, link);
    }
    if (!block) {
        return no_next_use;
    }
    HandUse use = script_hand_use(block->script, block->start, dominant, side);
    return (NextUse){block->serial, use.first_start,
                     use.first_location == BML_NEVER ? use.first_start : use.first_location};
}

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

/* Until when a part of the goal waits for the next block, or BML_NEVER if it does not. A shape that
 * is held over other words changes their meaning, so only the place waits for long. The hand keeps
 * its orientation if it has no time to turn back. */
static BmlTime waits_until(const Arm *arm, GoalPart part, NextUse next_use) {
    if (part <= GOAL_CONSTELLATION) {
        return next_use.place_time;
    }
    Span release = arm->owners[part].ownership.release;
    bool is_needed_at_once = next_use.time - release.duration - ROUNDING_SLACK <= release.start;
    bool lets_go = part == GOAL_FINGERS && arm->goal.place.is_loose;
    return !lets_go && is_needed_at_once ? next_use.time : BML_NEVER;
}

static void release_due(Arm *arm, BmlTime now, NextUse next_use) {
    Span release;
    for (GoalPart part = 0; part < GOAL_PART_COUNT; part++) {
        BmlTime needed = waits_until(arm, part, next_use);
        if (is_released(&arm->owners[part], now, next_use.block, needed, &release)) {
            copy_part(&arm->goal, &arm->rest, part);
            arm_note_change(arm, part, release.duration);
            arm->in_constellation &= part != GOAL_CONSTELLATION;
        }
    }
    prune_strokes(arm, now);
    ARRAY_FOREACH(stroke, arm->trajectory.strokes) {
        if (is_released(&stroke->owner, now, next_use.block, next_use.place_time, &release)) {
            schedule_stroke(stroke, STROKE_RELAXED, release);
            arm->needs_plan = true;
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
            arm->needs_plan = true;
        }
    }
    Track *residual = &arm->trajectory.tracks.all[TRACK_DETACH];
    if (span_end(residual->span) > interruption.time + interrupted_return) {
        track_move(residual, (Span){interruption.time, interrupted_return}, (Vector){0}.raw);
    }
    oscillations_interrupt(&arm->trajectory.oscillations, interruption);
    release_due(arm, interruption.time, no_next_use);
    arm->guard_at = interruption.time; /* the head or the trunk may change course */
}

bool arm_is_posed(const Arm *arm) {
    const ArmGoal *rest = &arm->rest;
    return !rest->place.is_neutral && (!goal_is_hanging(rest) || rest->pending.is_unsolved);
}

static BmlTime next_event(const Arm *arm) {
    BmlTime time =
        earlier(arm->replan_at, arm->follow.point.given ? arm->follow.next_aim : BML_NEVER);
    for (GoalPart part = 0; part < GOAL_PART_COUNT; part++) {
        time = earlier(time, arm->owners[part].ownership.release.start);
    }
    ARRAY_FOREACH(stroke, arm->trajectory.strokes) {
        time = earlier(time, stroke->owner.ownership.release.start);
    }
    return time;
}

void arms_release(Arms *arms, BmlTime now, const Block *upcoming) {
    FOR_EACH_ARM(arm, arms->sides) {
        if (next_event(arm) <= now) {
            release_due(arm, now, next_use_of(upcoming, arms->gesture_config.dominant, arm->side));
        }
    }
}

BmlTime arms_next_event(const Arms *arms) {
    BmlTime time = arms->plan_due;
    FOR_EACH_ARM(arm, arms->sides) {
        time = earlier(time, earlier(next_event(arm), arm->guard_at));
    }
    return time;
}

BmlTime arms_settle(const Arms *arms) {
    BmlTime time = 0;
    FOR_EACH_ARM(arm, arms->sides) {
        if (earlier(arms->plan_due, next_event(arm)) != BML_NEVER) {
            return BML_NEVER;
        }
        time = later(time, trajectory_settles(&arm->trajectory));
    }
    return time;
}
