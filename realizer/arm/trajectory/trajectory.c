#include "realizer/arm/trajectory/trajectory.h"

#include <assert.h>

/* A move to a place arcs forward, away from the body, by this share of its length. */
static const float arc_share = 0.13F, max_arc_metres = 0.08F;

_Static_assert(sizeof(AnchoredPoint) == sizeof((AnchoredPoint){0}.components) &&
                   sizeof(ArmAngles) == sizeof((ArmAngles){0}.components),
               "the components cover the members");

static void cache_fingers(Trajectory *trajectory, const FingerPose *fingers) {
    hand_spheres_fit(&trajectory->hand_spheres, trajectory->limb, fingers);
    fingers_rotations(trajectory->limb, fingers, trajectory->finger_joints);
}

void trajectory_init(Trajectory *trajectory, const Limb *limb, Vector wrist, ArmAngles arm_angles,
                     Rotation hand, const FingerPose *fingers) {
    *trajectory = (Trajectory){limb, .tracks.hand = hand};
    cache_fingers(trajectory, fingers);
    Track *tracks = trajectory->tracks.all;
    AnchoredPoint anchored = {.point = wrist};
    track_init(&tracks[TRACK_PLACE], COUNT_OF(anchored.components), anchored.components);
    track_init(&tracks[TRACK_CONSTELLATION], COUNT_OF(wrist.raw), NULL);
    track_init(&tracks[TRACK_CLEARANCE], COUNT_OF(wrist.raw), NULL);
    track_init(&tracks[TRACK_DETACH], COUNT_OF(wrist.raw), NULL);
    track_init(&tracks[TRACK_ARM_ANGLES], COUNT_OF(arm_angles.components), arm_angles.components);
    track_init(&tracks[TRACK_FINGERS], FINGER_COMPONENTS, fingers->components);
    for (int offset = 0; offset < OFFSET_COUNT; offset++) {
        track_init(&tracks[TRACK_JOINT_OFFSETS + offset], 1, NULL);
    }
}

void trajectory_clear(Trajectory *trajectory) {
    ARRAY_CLEAR(trajectory->strokes);
    ARRAY_CLEAR(trajectory->oscillations);
}

/* ---- Sampling ---- */

Vector anchored_position(AnchoredPoint anchored, Transform head) {
    if (rotation_is_identity(head.rotation)) {
        return add_scaled(anchored.point, head.translation, anchored.head_share);
    }
    Vector moved =
        add_scaled(rotate(head.rotation, anchored.on_head), head.translation, anchored.head_share);
    return add(anchored.point, subtract(moved, anchored.on_head));
}

Vector trajectory_offset(const Trajectory *trajectory, TrackName name, BmlTime time) {
    assert(name == TRACK_CONSTELLATION || name == TRACK_CLEARANCE || name == TRACK_DETACH);
    Vector offset = {0};
    track_sample(&trajectory->tracks.all[name], time, COUNT_OF(offset.raw), offset.raw);
    return offset;
}

JointOffsets trajectory_joint_offsets(const Trajectory *trajectory, BmlTime time) {
    JointOffsets joint_offsets = {0};
    for (int offset = 0; offset < OFFSET_COUNT; offset++) {
        track_sample(&trajectory->tracks.all[TRACK_JOINT_OFFSETS + offset], time, 1,
                     &joint_offsets.angles[offset]);
    }
    return joint_offsets;
}

ArmAngles trajectory_arm_angles(const Trajectory *trajectory, BmlTime time) {
    ArmAngles arm_angles;
    track_sample(&trajectory->tracks.all[TRACK_ARM_ANGLES], time, COUNT_OF(arm_angles.components),
                 arm_angles.components);
    return arm_angles;
}

FingerPose trajectory_fingers(const Trajectory *trajectory, BmlTime time) {
    FingerPose fingers;
    track_sample(&trajectory->tracks.all[TRACK_FINGERS], time, FINGER_COMPONENTS,
                 fingers.components);
    return fingers;
}

const HandSpheres *trajectory_hand_spheres(const Trajectory *trajectory, BmlTime time,
                                           HandSpheres *spare) {
    if (track_has_arrived(&trajectory->tracks.all[TRACK_FINGERS], time)) {
        return &trajectory->hand_spheres;
    }
    FingerPose fingers = trajectory_fingers(trajectory, time);
    hand_spheres_fit(spare, trajectory->limb, &fingers);
    return spare;
}

void trajectory_finger_joints(const Trajectory *trajectory, BmlTime time, Rotation *joints) {
    if (track_has_arrived(&trajectory->tracks.all[TRACK_FINGERS], time) &&
        !oscillations_play_fingers(&trajectory->oscillations, time)) {
        memcpy(joints, trajectory->finger_joints, sizeof trajectory->finger_joints);
        return;
    }
    FingerPose fingers = trajectory_fingers(trajectory, time);
    oscillations_bend_fingers(&trajectory->oscillations, time, NONE, &fingers);
    fingers_rotations(trajectory->limb, &fingers, joints);
}

Vector trajectory_strokes(const Trajectory *trajectory, BmlTime since, BmlTime time) {
    Vector sum = {0};
    ARRAY_FOREACH(stroke, trajectory->strokes) {
        sum = stroke->begun >= since ? add(sum, stroke_offset(stroke, time)) : sum;
    }
    return sum;
}

Vector trajectory_wrist(const Trajectory *trajectory, Transform head, BmlTime time) {
    AnchoredPoint anchored = {0};
    track_sample(&trajectory->tracks.all[TRACK_PLACE], time, COUNT_OF(anchored.components),
                 anchored.components);
    return add(add(anchored_position(anchored, head),
                   trajectory_offset(trajectory, TRACK_CONSTELLATION, time)),
               trajectory_strokes(trajectory, 0, time));
}

/* ---- Moving ---- */

void trajectory_move_place(Trajectory *trajectory, Span span, AnchoredPoint wrist) {
    Track *track = &trajectory->tracks.all[TRACK_PLACE];
    track_move(track, span, wrist.components);
    SimdFloat gap = track->terms[0].gap;
    track_add_arc(track,
                  (SimdFloat){0, 0, minimum(arc_share * hypotf(gap[0], gap[1]), max_arc_metres)});
}

/* Samples the fingers at nearly even steps of their move, and where their inherited velocity has
 * carried them furthest. Between samples they stray by about their own radius at most. */
static Aabb measure_sweep(const Trajectory *trajectory) {
    const Track *track = &trajectory->tracks.all[TRACK_FINGERS];
    BmlTime percent = track->span.duration / 100;
    const BmlTime times[] = {
        0, track->carry / 3, 28 * percent, 42 * percent, 55 * percent, 69 * percent};
    Aabb sweep = trajectory->hand_spheres.aabb;
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        HandSpheres spare;
        sweep = aabb_union(
            sweep, trajectory_hand_spheres(trajectory, track->span.start + times[i], &spare)->aabb);
    }
    return aabb_grown(sweep, trajectory->limb->finger_radius);
}

void trajectory_move_fingers(Trajectory *trajectory, Span span, const FingerPose *fingers) {
    track_move(&trajectory->tracks.all[TRACK_FINGERS], span, fingers->components);
    cache_fingers(trajectory, fingers);
    trajectory->sweep = measure_sweep(trajectory);
}

void trajectory_slow(Trajectory *trajectory, BmlTime now, double factor) {
    assert(factor > 0 && isfinite(factor));
    for (TrackName name = 0; name < TRACK_COUNT; name++) {
        track_slow(&trajectory->tracks.all[name], now, factor);
    }
    trajectory->attachment.engaged = span_slowed(trajectory->attachment.engaged, now, factor);
    ARRAY_FOREACH(stroke, trajectory->strokes) {
        FOR_EACH_SPAN(span, stroke) {
            *span = span_slowed(*span, now, factor);
        }
    }
}

/* ---- Arrivals ---- */

static BmlTime end_if_ahead(Span span, BmlTime now) {
    return span_end(span) > now ? span_end(span) : BML_NEVER;
}

BmlTime trajectory_next_arrival(const Trajectory *trajectory, BmlTime now) {
    BmlTime time = BML_NEVER;
    for (TrackName name = 0; name < TRACK_CLEARANCE; name++) {
        time = earlier(time, end_if_ahead(trajectory->tracks.all[name].span, now));
    }
    ARRAY_FOREACH(stroke, trajectory->strokes) {
        FOR_EACH_SPAN(span, stroke) {
            time = span_end(*span) <= stroke_end(stroke) ? earlier(time, end_if_ahead(*span, now))
                                                         : time;
        }
    }
    return time;
}

BmlTime trajectory_last_arrival(const Trajectory *trajectory) {
    BmlTime time = span_end(trajectory->cross_fade.span);
    for (TrackName name = 0; name < TRACK_COUNT; name++) {
        time = later(time, span_end(trajectory->tracks.all[name].span));
    }
    ARRAY_FOREACH(stroke, trajectory->strokes) {
        BmlTime gone = stroke_end(stroke);
        time = later(time, gone == BML_NEVER ? span_end(stroke->spans[STROKE_OUT]) : gone);
    }
    return time;
}

BmlTime trajectory_still_from(const Trajectory *trajectory) {
    return later(
        later(trajectory_last_arrival(trajectory), oscillations_settle(&trajectory->oscillations)),
        span_end(trajectory->attachment.engaged));
}

int trajectory_curve_count(const Trajectory *trajectory, BmlTime now) {
    int count = 0;
    ARRAY_FOREACH(stroke, trajectory->strokes) {
        count += stroke_end(stroke) > now;
    }
    ARRAY_FOREACH(oscillation, trajectory->oscillations) {
        count += fade_end(&oscillation->fade) > now ? OSCILLATION_QUARTERS : 0;
    }
    return count;
}

void trajectory_prefetch(const Trajectory *trajectory) {
    const Track *tracks = trajectory->tracks.all;
    memory_prefetch(trajectory, offsetof(Trajectory, attachment.own));
    for (TrackName name = 0; name < TRACK_ARM_ANGLES; name++) {
        memory_prefetch(&tracks[name], offsetof(Track, terms[0].gap));
    }
    memory_prefetch(&tracks[TRACK_PLACE], offsetof(Track, terms[2]));
    memory_prefetch(&tracks[TRACK_ARM_ANGLES], offsetof(Track, terms[2]));
    memory_prefetch(&tracks[TRACK_FINGERS],
                    sizeof *trajectory - offsetof(Trajectory, tracks.all[TRACK_FINGERS]));
    ARRAY_FOREACH(stroke, trajectory->strokes) {
        memory_prefetch(stroke, offsetof(Stroke, owner));
    }
}
