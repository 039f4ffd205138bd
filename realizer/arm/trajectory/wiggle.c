#include "realizer/arm/trajectory/wiggle.h"

static const BmlTime shortest_ramp = MILLISECONDS(120), longest_cut = MILLISECONDS(400);

/* A second. These leave as much again for whatever else moves the joint. */
static const float most_wrist_speed = DEGREES(700), most_finger_speed = DEGREES(350);

static const float finger_stagger = DEGREES(80); /* of a cycle, from each finger to the next */
static const float most_base_flexion = DEGREES(95);

/* Radians a second for each radian of size. Fading in and out moves a joint too. */
static float haste_of(const Wave *wave, const Fade *fade) {
    BmlTime ramp = earlier(fade->rise.duration, fade->fall.duration);
    return maximum(2 * GLM_PIf * fabsf(wave->hertz),
                   MINIMUM_JERK_PEAK / (float)time_to_seconds(ramp));
}

static float wrist_speed_of(const Wiggle *wiggle) {
    Wrist size = wiggle->wave.wrist;
    return haste_of(&wiggle->wave, &wiggle->fade) *
           maximum(fabsf(size.twist), maximum(fabsf(size.flexion), fabsf(size.deviation)));
}

static void keep_within_speed(Wiggle *wiggle) {
    Wave *wave = &wiggle->wave;
    float share = most_wrist_speed / maximum(wrist_speed_of(wiggle), most_wrist_speed);
    wave->wrist = (Wrist){wave->wrist.twist * share, wave->wrist.flexion * share,
                          wave->wrist.deviation * share};
    for (int finger = 0; finger < FINGER_COUNT; finger++) {
        wave->fingers[finger] =
            minimum(wave->fingers[finger], 2 * most_finger_speed / haste_of(wave, &wiggle->fade));
    }
}

static bool is_displaced_at_once(const Wiggle *wiggle, const Wave *wave, BmlTime now) {
    return wiggle->wave.is_fingerplay == wave->is_fingerplay && wiggle->fade.rise.start == now;
}

bool wiggles_start(Wiggles *wiggles, Wave wave, const Schedule *schedule) {
    BmlTime now = schedule->sync[SYNC_START];
    ARRAY_KEEP(old, *wiggles, fade_end(&old->fade) > now && !is_displaced_at_once(old, &wave, now));
    if (wiggles->count == MOST_WIGGLES) {
        return false;
    }
    Wiggle wiggle = {wave, fade_of(schedule, shortest_ramp)};
    keep_within_speed(&wiggle);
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

/* A finger that is curled already has nowhere to go but open. */
static void play_fingers(const Wave *wave, float strength, float phase, FingerPose *fingers) {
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
