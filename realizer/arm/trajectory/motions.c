#include "realizer/arm/trajectory/motions.h"

#include <assert.h>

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

Vector stroke_offset(const Stroke *stroke, BmlTime time) {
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

static bool is_replaced_unplayed(const Oscillation *oscillation, const Waveform *wave,
                                 BmlTime now) {
    return oscillation->wave.is_fingerplay == wave->is_fingerplay &&
           oscillation->fade.rise.start == now;
}

bool oscillations_start(Oscillations *oscillations, Waveform wave, const Schedule *schedule) {
    BmlTime now = schedule->sync[SYNC_START];
    ARRAY_KEEP(old, *oscillations,
               fade_end(&old->fade) > now && !is_replaced_unplayed(old, &wave, now));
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

BmlTime oscillations_settle(const Oscillations *oscillations) {
    BmlTime time = 0;
    ARRAY_FOREACH(oscillation, *oscillations) {
        time = later(time, fade_end(&oscillation->fade));
    }
    return time;
}

float oscillations_strength(const Oscillations *oscillations, BmlTime time) {
    float sum = 0;
    ARRAY_FOREACH(oscillation, *oscillations) {
        sum += fade_at(&oscillation->fade, time);
    }
    return minimum(sum, 1);
}

float oscillations_wrist_speed(const Oscillations *oscillations, BmlTime time) {
    float most = 0;
    ARRAY_FOREACH(oscillation, *oscillations) {
        most =
            fade_end(&oscillation->fade) > time ? maximum(most, wrist_speed_of(oscillation)) : most;
    }
    return most;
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

bool oscillations_play_fingers(const Oscillations *oscillations, BmlTime time) {
    bool plays = false;
    ARRAY_FOREACH(oscillation, *oscillations) {
        plays |= is_playing(oscillation, true, time);
    }
    return plays;
}

static float phase_of(const Oscillation *oscillation, BmlTime time, int quarter) {
    assert(quarter == NONE || (quarter >= 0 && quarter < OSCILLATION_QUARTERS));
    float hertz = oscillation->wave.hertz;
    double cycles = quarter != NONE ? copysign(quarter / 4.0, hertz)
                                    : hertz * time_to_seconds(time - oscillation->fade.rise.start);
    return 2 * GLM_PIf * (float)(cycles - floor(cycles));
}

void oscillations_bend_fingers(const Oscillations *oscillations, BmlTime time, int quarter,
                               FingerPose *fingers) {
    ARRAY_FOREACH(oscillation, *oscillations) {
        if (is_playing(oscillation, true, time)) {
            play_fingers(&oscillation->wave, fade_at(&oscillation->fade, time),
                         phase_of(oscillation, time, quarter), fingers);
        }
    }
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
