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

BmlTime stroke_duration(const StrokePath *path, BmlTime duration, bool leads_on) {
    float radius = maximum(magnitude(path->zero), magnitude(path->quarter));
    float metres =
        fabsf(path->sweep) * radius + 4 * fabsf(path->zigzag_cycles) * magnitude(path->zigzag);
    float seconds = maximum(cycles_of(path) / max_hertz, metres / max_metres_a_second);
    duration = later(duration, time_from_seconds(seconds));
    float ramp = cycles_of(path) > 0 ? ramp_of(path) : line_ramp;
    return leads_on ? time_scaled(duration, 1 + overlap * ramp) : duration;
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
    return left == 0 ? (Vector){0}
                     : scale(along_path(&stroke->path, span_share(stroke->spans[STROKE_OUT], time)),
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

static float wrist_speed_of(const Wiggle *wiggle) {
    Wrist size = wiggle->wave.wrist;
    return peak_rate(&wiggle->wave, &wiggle->fade) *
           maximum(fabsf(size.twist), maximum(fabsf(size.flexion), fabsf(size.deviation)));
}

static void limit_amplitude(Wiggle *wiggle) {
    Waveform *wave = &wiggle->wave;
    float share = most_wrist_speed / maximum(wrist_speed_of(wiggle), most_wrist_speed);
    wave->wrist = (Wrist){wave->wrist.twist * share, wave->wrist.flexion * share,
                          wave->wrist.deviation * share};
    for (int finger = 0; finger < FINGER_COUNT; finger++) {
        wave->fingers[finger] =
            minimum(wave->fingers[finger], 2 * most_finger_speed / peak_rate(wave, &wiggle->fade));
    }
}

static bool is_replaced_unplayed(const Wiggle *wiggle, const Waveform *wave, BmlTime now) {
    return wiggle->wave.is_fingerplay == wave->is_fingerplay && wiggle->fade.rise.start == now;
}

bool wiggles_start(Wiggles *wiggles, Waveform wave, const Schedule *schedule) {
    BmlTime now = schedule->sync[SYNC_START];
    ARRAY_KEEP(old, *wiggles, fade_end(&old->fade) > now && !is_replaced_unplayed(old, &wave, now));
    if (wiggles->count == MAX_OSCILLATIONS) {
        return false;
    }
    Wiggle wiggle = {wave, fade_of(schedule, shortest_ramp)};
    limit_amplitude(&wiggle);
    ARRAY_FOREACH(old, *wiggles) {
        if (old->wave.is_fingerplay == wave.is_fingerplay && old->fade.cut.start == BML_NEVER) {
            old->fade.cut = (Span){now, earlier(wiggle.fade.rise.duration, longest_cut)};
        }
    }
    ARRAY_PUSH(*wiggles, wiggle);
    return true;
}

void wiggles_interrupt(Wiggles *wiggles, Interruption interruption) {
    ARRAY_FOREACH(wiggle, *wiggles) {
        if (wiggle->fade.cut.start == BML_NEVER) {
            fade_interrupt(&wiggle->fade, interruption, longest_cut);
        }
    }
}

BmlTime wiggles_settle(const Wiggles *wiggles) {
    BmlTime time = 0;
    ARRAY_FOREACH(wiggle, *wiggles) {
        time = later(time, fade_end(&wiggle->fade));
    }
    return time;
}

float wiggles_strength(const Wiggles *wiggles, BmlTime time) {
    float sum = 0;
    ARRAY_FOREACH(wiggle, *wiggles) {
        sum += fade_at(&wiggle->fade, time);
    }
    return minimum(sum, 1);
}

float wiggles_wrist_speed(const Wiggles *wiggles, BmlTime time) {
    float most = 0;
    ARRAY_FOREACH(wiggle, *wiggles) {
        most = fade_end(&wiggle->fade) > time ? maximum(most, wrist_speed_of(wiggle)) : most;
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

static bool is_playing(const Wiggle *wiggle, bool is_fingerplay, BmlTime time) {
    return wiggle->wave.is_fingerplay == is_fingerplay && fade_end(&wiggle->fade) > time;
}

bool wiggles_play_fingers(const Wiggles *wiggles, BmlTime time) {
    bool plays = false;
    ARRAY_FOREACH(wiggle, *wiggles) {
        plays |= is_playing(wiggle, true, time);
    }
    return plays;
}

static float phase_of(const Wiggle *wiggle, BmlTime time, int quarter) {
    assert(quarter == NONE || (quarter >= 0 && quarter < WIGGLE_QUARTERS));
    float hertz = wiggle->wave.hertz;
    double cycles = quarter != NONE ? copysign(quarter / 4.0, hertz)
                                    : hertz * time_to_seconds(time - wiggle->fade.rise.start);
    return 2 * GLM_PIf * (float)(cycles - floor(cycles));
}

void wiggles_bend_fingers(const Wiggles *wiggles, BmlTime time, int quarter, FingerPose *fingers) {
    ARRAY_FOREACH(wiggle, *wiggles) {
        if (is_playing(wiggle, true, time)) {
            play_fingers(&wiggle->wave, fade_at(&wiggle->fade, time),
                         phase_of(wiggle, time, quarter), fingers);
        }
    }
}

Wrist wiggles_turn_wrist(const Wiggles *wiggles, BmlTime time, int quarter, Wrist wrist) {
    ARRAY_FOREACH(wiggle, *wiggles) {
        if (is_playing(wiggle, false, time)) {
            const Wrist *size = &wiggle->wave.wrist;
            float strength = fade_at(&wiggle->fade, time);
            float phase = phase_of(wiggle, time, quarter);
            wrist.flexion -= strength * size->flexion * cosf(phase);
            wrist.deviation += strength * size->deviation * sinf(phase);
            wrist.twist += strength * size->twist * sinf(phase);
        }
    }
    return wrist;
}
