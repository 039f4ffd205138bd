#include "realizer/arm/ik/trajectory.h"

/* ---- Strokes ---- */

/* These limits hold wherever the arm is. Planning finds the others by probing. */
static const float max_hertz = 6, max_metres_a_second = 3;

/* A circle accelerates, and a zigzag grows, over this share of one cycle's time. */
static const float turn_ramp = 0.35F;

/* The share of a line's time in which it decelerates, and how much of that the next may overlap. */
static const float line_ramp = 0.5F, overlap = 0.6F;

static float cycles_of(const StrokePath *path) {
    return maximum(fabsf(path->sweep) / (2 * GLM_PIf), fabsf(path->zigzag_cycles));
}

static float ramp_of(const StrokePath *path) {
    return turn_ramp / maximum(cycles_of(path), 1);
}

BmlTime stroke_duration(const StrokePath *path, BmlTime duration, bool chains_to_next) {
    float radius = maximum(magnitude(path->zero), magnitude(path->quarter));
    float metres =
        fabsf(path->sweep) * radius + 4 * fabsf(path->zigzag_cycles) * magnitude(path->zigzag);
    float seconds = maximum(cycles_of(path) / max_hertz, metres / max_metres_a_second);
    duration = later(duration, time_from_seconds(seconds));
    float ramp = cycles_of(path) > 0 ? ramp_of(path) : line_ramp;
    return chains_to_next ? time_scaled(duration, 1 + overlap * ramp) : duration;
}

/* Progress from 0 to 1, at a constant speed between two ramps. Cyclic motion needs this, where a
 * single line has a bell-shaped speed. */
static float constant_speed_progress(float u, float ramp) {
    assert(ramp > 0 && ramp <= 0.5F);
    float from_end = minimum(u, 1 - u);
    float rising = minimum(from_end / ramp, 1);
    float done = (ramp * square(rising) * rising * (1 - rising / 2) + maximum(from_end - ramp, 0)) /
                 (1 - ramp);
    return u < 0.5F ? done : 1 - done;
}

static Vector along_line(const StrokePath *path, float done) {
    return add_scaled(scale(path->travel, done), path->bulge, 4 * done * (1 - done));
}

static Vector along_path(const StrokePath *path, float u) {
    if (path->sweep == 0 && path->zigzag_cycles == 0) {
        return along_line(path, minimum_jerk(u));
    }
    enum { FIRST, PRESENT, WEAVE };
    const float turn = 2 * GLM_PIf;
    float ramp = ramp_of(path);
    float done = constant_speed_progress(u, ramp);
    Sines at = sines_of_turns((SimdFloat){path->first_angle / turn,
                                          (path->first_angle + done * path->sweep) / turn,
                                          path->zigzag_cycles * u});
    Vector offset =
        add_scaled(along_line(path, done), path->zero, at.cosine[PRESENT] - at.cosine[FIRST]);
    offset = add_scaled(offset, path->quarter, at.sine[PRESENT] - at.sine[FIRST]);
    float size = smooth_step(0, ramp, minimum(u, 1 - u));
    return add_scaled(offset, path->zigzag, size * at.sine[WEAVE]);
}

static Vector stroke_offset(const Stroke *stroke, BmlTime time) {
    float left = 1;
    for (StrokeSpan fade = STROKE_RELAXED; fade < STROKE_SPAN_COUNT; fade++) {
        left *= time > stroke->spans[fade].start ? 1 - span_ease(stroke->spans[fade], time) : 1;
    }
    return left == 0
               ? (Vector){0}
               : scale(along_path(&stroke->path, span_fraction(stroke->spans[STROKE_OUT], time)),
                       left);
}

/* ---- Oscillations ---- */

static const BmlTime shortest_ramp = MILLISECONDS(120), longest_cut = MILLISECONDS(400);

/* Radians a second. They leave as much again for whatever else moves the joint. */
static const float most_wrist_speed = DEGREES(700), most_finger_speed = DEGREES(350);

static const float finger_stagger = DEGREES(80); /* of phase, between neighbouring fingers */
static const float most_base_flexion = DEGREES(95);

/* Radians a second for each radian of amplitude. Fading in and out moves a joint too. */
static float peak_rate(const Waveform *wave, const Fade *fade) {
    BmlTime ramp = earlier(fade->rise.duration, fade->fall.duration);
    return maximum(2 * GLM_PIf * fabsf(wave->hertz),
                   MINIMUM_JERK_PEAK / (float)time_to_seconds(ramp));
}

static float wrist_speed_of(const Oscillation *oscillation) {
    Wrist size = oscillation->wave.wrist;
    return peak_rate(&oscillation->wave, &oscillation->fade) *
           maximum(fabsf(size.twist), maximum(fabsf(size.flexion), fabsf(size.deviation)));
}

static void limit_amplitude(Oscillation *oscillation) {
    Waveform *wave = &oscillation->wave;
    float share = most_wrist_speed / maximum(wrist_speed_of(oscillation), most_wrist_speed);
    wave->wrist = (Wrist){wave->wrist.twist * share, wave->wrist.flexion * share,
                          wave->wrist.deviation * share};
    for (int finger = 0; finger < FINGER_COUNT; finger++) {
        wave->fingers[finger] = minimum(
            wave->fingers[finger], 2 * most_finger_speed / peak_rate(wave, &oscillation->fade));
    }
}

bool oscillations_start(Oscillations *oscillations, Waveform wave, const Schedule *schedule) {
    BmlTime now = schedule->sync[SYNC_START];
    /* One of the same kind that began at this instant is replaced before it plays. */
    ARRAY_KEEP(old, *oscillations,
               fade_end(&old->fade) > now &&
                   (old->wave.is_fingerplay != wave.is_fingerplay || old->fade.rise.start != now));
    if (oscillations->count == MAX_OSCILLATIONS) {
        return false;
    }
    Oscillation oscillation = {wave, fade_of(schedule, shortest_ramp)};
    limit_amplitude(&oscillation);
    ARRAY_FOREACH(old, *oscillations) {
        if (old->wave.is_fingerplay == wave.is_fingerplay && old->fade.cut.start == BML_NEVER) {
            old->fade.cut = (Span){now, earlier(oscillation.fade.rise.duration, longest_cut)};
        }
    }
    ARRAY_PUSH(*oscillations, oscillation);
    return true;
}

void oscillations_interrupt(Oscillations *oscillations, Interruption interruption) {
    ARRAY_FOREACH(oscillation, *oscillations) {
        if (oscillation->fade.cut.start == BML_NEVER) {
            fade_interrupt(&oscillation->fade, interruption, longest_cut);
        }
    }
}

OscillationSummary oscillations_at(const Oscillations *oscillations, BmlTime time) {
    OscillationSummary all = {0};
    ARRAY_FOREACH(oscillation, *oscillations) {
        if (fade_end(&oscillation->fade) > time) {
            all.strength += fade_at(&oscillation->fade, time);
            all.wrist_speed = maximum(all.wrist_speed, wrist_speed_of(oscillation));
            all.plays_fingers |= oscillation->wave.is_fingerplay;
        }
    }
    return all;
}

/* A finger that is curled already cannot bend further, so it opens instead. */
static void play_fingers(const Waveform *wave, float strength, float phase, FingerPose *fingers) {
    for (int finger = 0; finger < FINGER_COUNT; finger++) {
        float *base = &fingers->digits[finger].base.z;
        float size = wave->fingers[finger];
        float lift = clamp(size - *base - most_base_flexion, 0, size);
        *base += strength * (lift - size * (1 - cosf(phase + finger_stagger * (float)finger)) / 2);
    }
}

static bool is_playing(const Oscillation *oscillation, bool is_fingerplay, BmlTime time) {
    return oscillation->wave.is_fingerplay == is_fingerplay && fade_end(&oscillation->fade) > time;
}

static float phase_of(const Oscillation *oscillation, BmlTime time, int quarter) {
    assert(quarter == NONE || (quarter >= 0 && quarter < OSCILLATION_QUARTERS));
    float hertz = oscillation->wave.hertz;
    double cycles = quarter != NONE ? copysign(quarter / 4.0, hertz)
                                    : hertz * time_to_seconds(time - oscillation->fade.rise.start);
    /* Towards zero, so that a reversed oscillation is an exact mirror image. */
    return 2 * GLM_PIf * (float)(cycles - trunc(cycles));
}

FingerPose trajectory_played_fingers(const Trajectory *trajectory, BmlTime time, int quarter) {
    FingerPose fingers = trajectory_fingers(trajectory, time);
    ARRAY_FOREACH(oscillation, trajectory->oscillations) {
        if (is_playing(oscillation, true, time)) {
            play_fingers(&oscillation->wave, fade_at(&oscillation->fade, time),
                         phase_of(oscillation, time, quarter), &fingers);
        }
    }
    return fingers;
}

Wrist oscillations_turn_wrist(const Oscillations *oscillations, BmlTime time, int quarter,
                              Wrist wrist) {
    ARRAY_FOREACH(oscillation, *oscillations) {
        if (is_playing(oscillation, false, time)) {
            const Wrist *size = &oscillation->wave.wrist;
            float strength = fade_at(&oscillation->fade, time);
            float phase = phase_of(oscillation, time, quarter);
            wrist.flexion -= strength * size->flexion * cosf(phase);
            wrist.deviation += strength * size->deviation * sinf(phase);
            wrist.twist += strength * size->twist * sinf(phase);
        }
    }
    return wrist;
}

/* ---- Setting up ---- */

_Static_assert(sizeof(AnchoredPoint) == sizeof((AnchoredPoint){0}.components) &&
                   sizeof(ArmAngles) == sizeof((ArmAngles){0}.components),
               "the components cover the members");

static void cache_fingers(Trajectory *trajectory, const FingerPose *fingers) {
    hand_spheres_fit(&trajectory->hand_spheres, trajectory->limb, fingers);
    fingers_rotations(trajectory->limb, fingers, trajectory->finger_joints);
}

void trajectory_init(Trajectory *trajectory, const Limb *limb, IkTarget at,
                     const FingerPose *fingers) {
    *trajectory = (Trajectory){limb, .tracks.hand = at.hand};
    cache_fingers(trajectory, fingers);
    Track *tracks = trajectory->tracks.all;
    AnchoredPoint anchored = {.point = at.position};
    track_init(&tracks[TRACK_PLACE], COUNT_OF(anchored.components), anchored.components);
    track_init(&tracks[TRACK_CONSTELLATION], COUNT_OF(at.position.raw), NULL);
    track_init(&tracks[TRACK_CLEARANCE], COUNT_OF(at.position.raw), NULL);
    track_init(&tracks[TRACK_DETACH], COUNT_OF(at.position.raw), NULL);
    track_init(&tracks[TRACK_ARM_ANGLES], COUNT_OF(at.arm_angles.components),
               at.arm_angles.components);
    track_init(&tracks[TRACK_FINGERS], FINGER_COMPONENTS, fingers->components);
    for (int offset = 0; offset < OFFSET_COUNT; offset++) {
        track_init(&tracks[TRACK_JOINT_OFFSETS + offset], 1, NULL);
    }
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
        !oscillations_at(&trajectory->oscillations, time).plays_fingers) {
        memcpy(joints, trajectory->finger_joints, sizeof trajectory->finger_joints);
        return;
    }
    FingerPose fingers = trajectory_played_fingers(trajectory, time, NONE);
    fingers_rotations(trajectory->limb, &fingers, joints);
}

Vector trajectory_strokes(const Trajectory *trajectory, BmlTime since, BmlTime time) {
    Vector sum = {0};
    ARRAY_FOREACH(stroke, trajectory->strokes) {
        sum = stroke->begun >= since ? add(sum, stroke_offset(stroke, time)) : sum;
    }
    return sum;
}

IkTarget trajectory_target(const Trajectory *trajectory, Transform head, BmlTime time) {
    const Track *tracks = trajectory->tracks.all;
    AnchoredPoint anchored = {0};
    track_sample(&tracks[TRACK_PLACE], time, COUNT_OF(anchored.components), anchored.components);
    Vector met = add(anchored_position(anchored, head),
                     trajectory_offset(trajectory, TRACK_CONSTELLATION, time));
    IkTarget target = {add(met, trajectory_strokes(trajectory, 0, time)),
                       .hand = trajectory->tracks.hand};
    track_sample(&tracks[TRACK_ARM_ANGLES], time, COUNT_OF(target.arm_angles.components),
                 target.arm_angles.components);
    for (int offset = 0; offset < OFFSET_COUNT; offset++) {
        track_sample(&tracks[TRACK_JOINT_OFFSETS + offset], time, 1,
                     &target.joint_offsets.angles[offset]);
    }
    return target;
}

/* ---- Moving ---- */

/* A move to a place arcs forward, away from the body, by this share of its length. */
static const float arc_share = 0.13F, max_arc_metres = 0.08F;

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

BmlTime trajectory_settles(const Trajectory *trajectory) {
    BmlTime time = trajectory_last_arrival(trajectory);
    ARRAY_FOREACH(oscillation, trajectory->oscillations) {
        time = later(time, fade_end(&oscillation->fade));
    }
    return time;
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
