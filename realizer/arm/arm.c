#include "realizer/arm/arm.h"

#include "realizer/arm/hand/handshapes.h"

static const BmlTime interrupted_return = MILLISECONDS(550);

/* A person drops a hand that has nothing to do for longer than this. */
static const BmlTime longest_wait = 3 * BML_SECOND;

static const Limb *limb_of(const Arm *arm) {
    return &arm->rig->limbs[side_index(arm->side)];
}

void arm_init(Arm *arm, const BmlRig *rig, Side side) {
    *arm = (Arm){.rig = rig, .side = side, .outlook.revisit = BML_NEVER};
    arm->rest.fingers = handshape_relaxed(limb_of(arm));
    arm->wish = arm->rest;
    for (WishPart part = 0; part < WISH_PART_COUNT; part++) {
        arm->leases[part].tenure = VACANT;
    }
    Posture posture = posture_for(limb_of(arm), &arm->rest);
    flight_init(&arm->flight, &posture, &arm->rest.fingers);
}

void arm_clear(Arm *arm) {
    flight_clear(&arm->flight);
}

static void note_change(Arm *arm, WishPart part, BmlTime duration) {
    arm->changes.any = true;
    arm->changes.durations[part] = duration;
}

static void copy_part(Wish *to, const Wish *from, WishPart part) {
    if (part == WISH_PLACE) {
        to->place = from->place;
    } else if (part == WISH_FACING) {
        to->facing = from->facing;
    } else {
        to->fingers = from->fingers;
    }
}

static void forget_spent_strokes(Arm *arm, BmlTime now) {
    ARRAY_KEEP(stroke, arm->flight.strokes, stroke_end(stroke) > now);
}

/* ---- Starting ---- */

typedef struct {
    Performer performer;
    const Gesture *gesture;
    Span attack;
    Lease lease;
    bool is_last_location; /* of its block, for this hand */
    bool shift;
} Order;

/* Call it before shifting the part's rest. Shifts that one block makes together, as of extfidir and
 * palmor, are undone together. */
static void take(Arm *arm, WishPart part, const Order *order) {
    Interruption now = {order->lease.tenure.block, order->attack.start};
    if (!tenure_loses_shift(&arm->leases[part].tenure, now)) {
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
    return magnitude(subtract(place.point, limb_of(arm)->rest)) < TINY ? (Place){0} : place;
}

static void start_location(Arm *arm, const Order *order) {
    arm->wish.place = goal_place(order->performer, order->gesture);
    take(arm, WISH_PLACE, order);
    arm->leases[WISH_PLACE].ends_block = order->is_last_location;
    if (order->shift) {
        arm->rest.place = resting_place(arm, order);
    }
    ARRAY_FOREACH(stroke, arm->flight.strokes) {
        Span *spans = stroke->spans;
        if (spans[STROKE_OUT].start < order->attack.start &&
            spans[STROKE_CANCELLED].start == BML_NEVER) {
            spans[STROKE_CANCELLED] = order->attack;
        }
    }
}

static void overlay(Facing *facing, Facing given, unsigned parts) {
    facing->pointing = parts & GESTURE_EXTFIDIR ? given.pointing : facing->pointing;
    facing->roll = parts & GESTURE_PALMOR ? given.roll : facing->roll;
}

static void start_orientation(Arm *arm, const Order *order) {
    Facing facing = goal_facing(order->performer, order->gesture);
    overlay(&arm->wish.facing, facing, order->gesture->parts);
    take(arm, WISH_FACING, order);
    if (order->shift) {
        overlay(&arm->rest.facing, facing, order->gesture->parts);
    }
}

static void start_handshape(Arm *arm, const Order *order) {
    arm->wish.fingers = handshape_pose(limb_of(arm), &order->gesture->fingers);
    take(arm, WISH_FINGERS, order);
    if (order->shift) {
        arm->rest.fingers = arm->wish.fingers;
    }
}

static void start_stroke(Arm *arm, const Order *order) {
    forget_spent_strokes(arm, order->attack.start);
    if (arm->flight.strokes.count < MOST_STROKES) {
        Course course = goal_course(order->performer, order->gesture);
        ARRAY_PUSH(
            arm->flight.strokes,
            (Stroke){course, {order->attack, UNSCHEDULED, UNSCHEDULED, UNSCHEDULED}, order->lease});
        arm->changes.any = true;
    }
}

void arm_start(Arm *arm, const Gesture *gesture, const Schedule *schedule, bool is_dominant,
               HandUse use) {
    static const struct {
        unsigned parts;
        void (*start)(Arm *, const Order *);
    } starters[] = {
        {GESTURE_LOCATION, start_location},
        {GESTURE_EXTFIDIR | GESTURE_PALMOR, start_orientation},
        {GESTURE_HANDSHAPE, start_handshape},
        {GESTURE_DIRECTED, start_stroke},
    };
    const BmlTime *sync = schedule->sync;
    Order order = {
        .performer = {arm->rig, arm->side, is_dominant},
        .gesture = gesture,
        .attack = {sync[SYNC_START], schedule_attack(schedule)},
        .lease = {tenure_of(schedule),
                  sync[SYNC_END] > use.last_relax || sync[SYNC_RELAX] == use.last_relax},
        .is_last_location = sync[SYNC_START] == use.last_location,
        .shift = schedule->shift,
    };
    for (size_t i = 0; i < COUNT_OF(starters); i++) {
        if (gesture->parts & starters[i].parts) {
            starters[i].start(arm, &order);
        }
    }
}

/* ---- Letting go ---- */

/* Whether the lease runs out now, and if so over what `release`. A hand that the next block needs
 * soon waits for it instead, and becomes that block's to answer for. */
static bool lapses(Lease *lease, BmlTime now, uint64_t next_block, BmlTime needed, Span *release) {
    Tenure *tenure = &lease->tenure;
    if (tenure->release.start > now) {
        return false;
    }
    if (lease->ends_block && needed > now && needed - span_end(tenure->release) <= longest_wait) {
        *lease =
            (Lease){.tenure = {.block = next_block, .release = {needed, tenure->release.duration}}};
        return false;
    }
    *release = tenure->release;
    tenure->release = UNSCHEDULED;
    return true;
}

void arm_release(Arm *arm, BmlTime now, Handover handover) {
    Span release;
    for (WishPart part = 0; part < WISH_PART_COUNT; part++) {
        BmlTime needed = part == WISH_PLACE ? handover.place_time : handover.time;
        if (lapses(&arm->leases[part], now, handover.block, needed, &release)) {
            copy_part(&arm->wish, &arm->rest, part);
            note_change(arm, part, release.duration);
        }
    }
    forget_spent_strokes(arm, now);
    ARRAY_FOREACH(stroke, arm->flight.strokes) {
        if (lapses(&stroke->lease, now, handover.block, handover.place_time, &release)) {
            stroke->spans[STROKE_RELAXED] = release;
            arm->changes.any = true;
        }
    }
}

void arm_interrupt(Arm *arm, Interruption interruption) {
    for (WishPart part = 0; part < WISH_PART_COUNT; part++) {
        Lease *lease = &arm->leases[part];
        if (tenure_loses_shift(&lease->tenure, interruption)) {
            copy_part(&arm->rest, &arm->former_rest, part);
        }
        tenure_interrupt(&lease->tenure, interruption, interrupted_return);
    }
    ARRAY_FOREACH(stroke, arm->flight.strokes) {
        if (stroke->lease.tenure.block == interruption.block) {
            stroke->spans[STROKE_STOPPED] = (Span){interruption.time, interrupted_return};
            stroke->lease.tenure = VACANT;
            arm->changes.any = true;
        }
    }
    arm_release(arm, interruption.time, NO_HANDOVER);
}

/* ---- Planning and sampling ---- */

void arm_plan(Arm *arm, BmlTime now, const Head *head, bool head_redirected) {
    bool is_swayed = head_redirected && flight_rides_on_head(&arm->flight, now) &&
                     flight_next_arrival(&arm->flight, now) != BML_NEVER;
    if (!arm->changes.any && arm->outlook.revisit > now && !is_swayed) {
        return;
    }
    forget_spent_strokes(arm, now);
    Situation situation = {arm->rig, arm->side, limb_of(arm), &arm->wish, head, now};
    plan_moves(situation, &arm->changes, &arm->flight, &arm->outlook);
    tenure_await(&arm->leases[WISH_PLACE].tenure, span_end(arm->flight.tracks.place.span));
    tenure_await(&arm->leases[WISH_FACING].tenure, arm->outlook.facing_due);
    tenure_await(&arm->leases[WISH_FINGERS].tenure, span_end(arm->flight.tracks.fingers.span));
    ARRAY_FOREACH(stroke, arm->flight.strokes) {
        tenure_await(&stroke->lease.tenure, span_end(stroke->spans[STROKE_OUT]));
    }
    arm->changes = (Changes){0};
}

BmlTime arm_next_event(const Arm *arm) {
    BmlTime time = arm->outlook.revisit;
    for (WishPart part = 0; part < WISH_PART_COUNT; part++) {
        time = earlier(time, arm->leases[part].tenure.release.start);
    }
    ARRAY_FOREACH(stroke, arm->flight.strokes) {
        time = earlier(time, stroke->lease.tenure.release.start);
    }
    return time;
}

BmlTime arm_settles(const Arm *arm) {
    return arm_next_event(arm) == BML_NEVER ? flight_last_arrival(&arm->flight) : BML_NEVER;
}

void arm_sample(const Arm *arm, const HeadPose *head, BmlTime time,
                Rotation joints[ARM_JOINT_COUNT]) {
    FingerPose fingers = {0};
    track_sample(&arm->flight.tracks.fingers, time, fingers.lanes);
    fingers_rotations(limb_of(arm), &fingers, &joints[ARM_DIGITS]);
    flight_sample_arm(&arm->flight, limb_of(arm), head_carriage(arm->rig, head, arm->side), time,
                      joints);
    for (int joint = 0; arm->side == SIDE_RIGHT && joint < ARM_JOINT_COUNT; joint++) {
        joints[joint] = mirrored_rotation(joints[joint]);
    }
}
