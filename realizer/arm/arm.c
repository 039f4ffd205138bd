#include "realizer/arm/arm.h"

#include "realizer/arm/handshapes.h"

/* Each running stroke is paid for on every frame. Real signs have a handful. */
enum { MOST_STROKES = 64 };

static const BmlTime interrupted_return = MILLISECONDS(550);

/* A person drops a hand that has nothing to do for longer than this. */
static const BmlTime longest_wait = 3 * BML_SECOND;

static const Handover no_handover = {0, BML_NEVER};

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

/* ---- Starting ---- */

typedef struct {
    Performer performer;
    const Gesture *gesture;
    Span attack;
    Lease lease;
    bool shift;
} Order;

static void take(Arm *arm, WishPart part, const Order *order) {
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
    if (order->shift) {
        arm->rest.place = resting_place(arm, order);
    }
    take(arm, WISH_PLACE, order);
    ARRAY_FOREACH(stroke, arm->flight.strokes) {
        if (stroke->out.start < order->attack.start && stroke->cut.start == BML_NEVER) {
            stroke->cut = order->attack;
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
    if (order->shift) {
        overlay(&arm->rest.facing, facing, order->gesture->parts);
    }
    take(arm, WISH_FACING, order);
}

static void start_handshape(Arm *arm, const Order *order) {
    arm->wish.fingers = handshape_pose(limb_of(arm), &order->gesture->fingers);
    if (order->shift) {
        arm->rest.fingers = arm->wish.fingers;
    }
    take(arm, WISH_FINGERS, order);
}

static void start_stroke(Arm *arm, const Order *order) {
    ARRAY_KEEP(stroke, arm->flight.strokes, stroke_end(stroke) > order->attack.start);
    if (arm->flight.strokes.count < MOST_STROKES) {
        Course course = goal_course(order->performer, order->gesture);
        ARRAY_PUSH(arm->flight.strokes,
                   (Stroke){course, order->attack, UNSCHEDULED, UNSCHEDULED, order->lease});
        arm->changes.any = true;
    }
}

void arm_start(Arm *arm, const Gesture *gesture, const Schedule *schedule, bool is_dominant,
               BmlTime last_relax) {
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
                  sync[SYNC_END] > last_relax || sync[SYNC_RELAX] == last_relax},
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
static bool lapses(Lease *lease, BmlTime now, Handover handover, Span *release) {
    Tenure *tenure = &lease->tenure;
    if (tenure->release.start > now) {
        return false;
    }
    if (lease->ends_block && handover.time > now &&
        handover.time - span_end(tenure->release) <= longest_wait) {
        *lease = (Lease){{handover.block, {handover.time, tenure->release.duration}}, false};
        return false;
    }
    *release = tenure->release;
    tenure->release = UNSCHEDULED;
    return true;
}

static void return_to_rest(Arm *arm, WishPart part, BmlTime duration) {
    if (part == WISH_PLACE) {
        arm->wish.place = arm->rest.place;
    } else if (part == WISH_FACING) {
        arm->wish.facing = arm->rest.facing;
    } else {
        arm->wish.fingers = arm->rest.fingers;
    }
    note_change(arm, part, duration);
}

void arm_release(Arm *arm, BmlTime now, Handover handover) {
    Span release;
    for (WishPart part = 0; part < WISH_PART_COUNT; part++) {
        if (lapses(&arm->leases[part], now, handover, &release)) {
            return_to_rest(arm, part, release.duration);
        }
    }
    ARRAY_KEEP(stroke, arm->flight.strokes, stroke_end(stroke) > now);
    ARRAY_FOREACH(stroke, arm->flight.strokes) {
        if (lapses(&stroke->lease, now, handover, &release)) {
            /* A fade that has begun cannot be retimed smoothly, so a second one is laid over it. */
            Span *fade = stroke->back.start == BML_NEVER ? &stroke->back : &stroke->cut;
            *fade = fade->start == BML_NEVER ? release : *fade;
            arm->changes.any = true;
        }
    }
}

void arm_interrupt(Arm *arm, Interruption interruption) {
    for (WishPart part = 0; part < WISH_PART_COUNT; part++) {
        tenure_interrupt(&arm->leases[part].tenure, interruption, interrupted_return);
    }
    ARRAY_FOREACH(stroke, arm->flight.strokes) {
        tenure_interrupt(&stroke->lease.tenure, interruption, interrupted_return);
    }
    arm_release(arm, interruption.time, no_handover);
}

/* ---- Planning and sampling ---- */

void arm_plan(Arm *arm, BmlTime now, const Head *head, bool head_redirected) {
    bool is_swayed = head_redirected && flight_rides_on_head(&arm->flight, now) &&
                     flight_next_arrival(&arm->flight, now) != BML_NEVER;
    if (!arm->changes.any && arm->outlook.revisit > now && !is_swayed) {
        return;
    }
    Situation situation = {arm->rig, arm->side, limb_of(arm), &arm->wish, head, now};
    plan_moves(situation, &arm->changes, &arm->flight, &arm->outlook);
    tenure_await(&arm->leases[WISH_PLACE].tenure, span_end(arm->flight.tracks.place.span));
    tenure_await(&arm->leases[WISH_FACING].tenure, arm->outlook.facing_due);
    tenure_await(&arm->leases[WISH_FINGERS].tenure, span_end(arm->flight.tracks.fingers.span));
    ARRAY_FOREACH(stroke, arm->flight.strokes) {
        tenure_await(&stroke->lease.tenure, span_end(stroke->out));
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
