/* Idle motion: breathing, weight shifts and glances. */
#include "tests/unit/support/suite.h"

enum { FPS = 30 };

typedef struct {
    float contact;     /* the share of the time that the eyes are on whoever is in front */
    float head_travel; /* degrees a second, up and down */
    float brows_raised, brows_knit;
    float hips_range;        /* metres */
    float saccades, breaths; /* a minute */
    float foot_slip;
} Watched;

static float off_front(void) {
    return degrees_between(rotate(turn("leftEye"), Z_AXIS), Z_AXIS);
}

static Watched watch(double from, double seconds) {
    Watched watched = {0};
    go(from);
    Vector feet[] = {position("leftToes"), position("rightToes")};
    Vector look = rotate(turn("leftEye"), Z_AXIS);
    float last_pitch = pitch("head");
    float hips[] = {1, -1};
    bool was_quick = false;
    bool was_full = false;
    float frames = (float)(seconds * FPS);
    for (int frame = 1; frame <= seconds * FPS; frame++) {
        go(from + (double)frame / FPS);
        Vector next = rotate(turn("leftEye"), Z_AXIS);
        bool is_quick = degrees_between(look, next) > 0.25F;
        bool is_full = pitch("upperChest") > 0.4F;
        watched.contact += (float)(off_front() < 2.5F) / frames;
        watched.head_travel += fabsf(pitch("head") - last_pitch) / (float)seconds;
        watched.brows_raised += weight("browOuterUpLeft") / frames;
        watched.brows_knit += weight("browDownLeft") / frames;
        watched.saccades += (float)((is_quick && !was_quick) * 60 / seconds);
        watched.breaths += (float)((is_full && !was_full) * 60 / seconds);
        watched.foot_slip =
            fmaxf(watched.foot_slip, fmaxf(metres_between(feet[0], position("leftToes")),
                                           metres_between(feet[1], position("rightToes"))));
        hips[0] = fminf(hips[0], position("hips").x);
        hips[1] = fmaxf(hips[1], position("hips").x);
        look = next;
        last_pitch = pitch("head");
        was_quick = is_quick;
        was_full = is_full;
    }
    watched.hips_range = hips[1] - hips[0];
    return watched;
}

static Watched watch_state(const char *state) {
    player_reset_with((BmlOptions){.seed = 3});
    send("{'type':'state','state':'%s'}", state);
    return watch(1, 120);
}

START_TEST(left_alone_it_breathes_shifts_its_weight_and_looks_about) {
    Watched idle = watch_state("idle");
    EXPECT_BETWEEN(idle.breaths, 12, 16);
    EXPECT_BETWEEN(idle.saccades, 40, 110);
    EXPECT_BETWEEN(idle.hips_range, 0.015, 0.05);
    EXPECT_BETWEEN(idle.foot_slip, 0, 0.001);
    ck_assert(bml_character_is_settled(player_character()));
    ck_assert_int_eq(bml_character_next_event(player_character()), BML_NEVER);
}
END_TEST

START_TEST(states_differ_in_eye_contact_nods_and_brows) {
    Watched idle = watch_state("idle");
    Watched listening = watch_state("listening");
    Watched thinking = watch_state("thinking");
    Watched speaking = watch_state("speaking");
    EXPECT_BETWEEN(listening.contact, 0.85, 1.01);
    EXPECT_BETWEEN(speaking.contact, idle.contact, listening.contact);
    EXPECT_BETWEEN(idle.contact, 0.3, 0.6);
    EXPECT_BETWEEN(thinking.contact, 0, 0.05);
    EXPECT_BETWEEN(listening.head_travel, 2 * idle.head_travel, 12);
    EXPECT_BETWEEN(listening.brows_raised, 0.1, 0.3);
    EXPECT_BETWEEN(thinking.brows_knit, 0.2, 0.5);
    EXPECT_NEAR(idle.brows_raised + idle.brows_knit, 0, 0.001);
}
END_TEST

/* What a stranger would go by: a listener leans in and nods, and a thinker looks up and away. */
static const char *guess_state(double from) {
    float lean = 0;
    float rise = 0;
    float bows[] = {90, -90};
    for (int frame = 0; frame < 3 * FPS; frame++) {
        go(from + (double)frame / FPS);
        lean -= pitch("upperChest") / (3 * FPS);
        rise += pitch("leftEye") / (3 * FPS);
        bows[0] = fminf(bows[0], pitch("head"));
        bows[1] = fmaxf(bows[1], pitch("head"));
    }
    bool nods = bows[1] - bows[0] > 2;
    return lean > 3 && nods && fabsf(rise) < 4 ? "listening" : rise > 10 ? "thinking" : "idle";
}

START_TEST(any_three_seconds_tell_idle_listening_and_thinking_apart) {
    static const char *const states[] = {"idle", "listening", "thinking"};
    for (size_t i = 0; i < 4 * COUNT_OF(states); i++) {
        player_reset_with((BmlOptions){.seed = i});
        send("{'type':'state','state':'%s'}", states[i % COUNT_OF(states)]);
        for (int start = 1; start < 60; start += 3) {
            ck_assert_str_eq(guess_state(start), states[i % COUNT_OF(states)]);
        }
    }
}
END_TEST

START_TEST(a_stressed_word_gets_a_dip_of_the_head_and_a_lift_of_the_brows) {
    float pitches[2];
    float brows[2];
    for (int is_stressed = 0; is_stressed < 2; is_stressed++) {
        player_reset_with((BmlOptions){.seed = 3});
        send("{'type':'state','state':'thinking'}");
        send("{'type':'speech','words':[{'value':'so','start':0,'end':0.2},{'value':'big','start':"
             "1,'end':1.4,'stressed':%d}]}",
             is_stressed);
        go(1.12);
        pitches[is_stressed] = pitch("head");
        brows[is_stressed] = weight("browOuterUpLeft");
    }
    EXPECT_BETWEEN(pitches[false] - pitches[true], 1.2, 3.5);
    EXPECT_BETWEEN(brows[true] - brows[false], 0.08, 0.35);
    EXPECT_NEAR(watch(3, 10).brows_knit, 0, 0.001); /* speaking has ended the thinking state */
}
END_TEST

START_TEST(one_setting_scales_it_down_to_nothing) {
    Snapshot still = snapshot();
    float ranges[2];
    for (int i = 0; i < 2; i++) {
        player_reset_with((BmlOptions){.seed = 3});
        bml_character_set_life(player_character(), i ? 0.5F : 1);
        ranges[i] = watch(0, 30).hips_range;
    }
    EXPECT_NEAR(ranges[1] / ranges[0], 0.5, 0.01);
    send("{'type':'state','life':0,'state':'listening'}");
    go(32);
    Snapshot after = snapshot();
    EXPECT_NEAR(degrees_apart(&still, &after), 0, 1e-4);
    EXPECT_NEAR(magnitude(after.hips), 0, 0);
}
END_TEST

/* Near its end, the easing of a change can round to just outside 0 to 1. */
START_TEST(a_change_of_amount_ends_smoothly) {
    for (int amount = 1; amount >= 0; amount--) {
        double start = 1 - amount;
        send("{'type':'state','life':%d}", amount);
        go(start + 0.99);
        for (int step = 1; step <= 1000; step++) {
            Snapshot before = snapshot();
            go(start + 0.99 + step * 1e-5);
            Snapshot after = snapshot();
            EXPECT_NEAR(degrees_apart(&before, &after), 0, 0.2);
        }
    }
}
END_TEST

static float chin_gap(void) {
    return metres_between(fingertip("right", "Index"), carry("head", VECTOR(0, 1.52F, 0.09F)));
}

static float belly_gap(void) {
    return metres_between(fingertip("right", "Index"), carry("spine", VECTOR(0, 1.05F, 0.1F)));
}

static float hands_gap(void) {
    return metres_between(fingertip("right", "Index"), fingertip("left", "Index"));
}

static float eye_yaw(void) {
    return yaw("leftEye");
}

static float head_pitch(void) {
    return pitch("head");
}

static float brow_weight(void) {
    return weight("browInnerUp");
}

START_TEST(it_disturbs_no_contact_and_no_behaviour) {
    static const struct {
        const char *behaviour;
        float (*measure)(void);
        float tolerance;
    } cases[] = {
        {"'type':'gesture','locationBodyArm':'CHIN','srcContact':'2_TIP'", chin_gap, 1e-5F},
        {"'type':'gesture','locationBodyArm':'CHIN','shift':true", chin_gap, 1e-5F},
        {"'type':'gesture','locationBodyArm':'STOMACH','srcContact':'2_TIP'", belly_gap, 1e-5F},
        {"'type':'gesture','hand':'BOTH','locationBodyArm':'CHEST','handConstellation':true",
         hands_gap, 1e-5F},
        {"'type':'gaze','target':'LEFT'", eye_yaw, 0.01F},
        {"'type':'head','lexeme':'NOD'", head_pitch, 0.01F},
        {"'type':'face','emotion':'SADNESS'", brow_weight, 1e-5F},
    };
    static const char *const states[] = {"idle", "listening", "thinking", "speaking"};
    for (size_t i = 0; i < COUNT_OF(cases) * COUNT_OF(states); i++) {
        float measures[2][4];
        for (int lives = 0; lives < 2; lives++) {
            player_reset_with((BmlOptions){i, .no_idle = !lives});
            send("{'type':'state','state':'%s'}", states[i / COUNT_OF(cases)]);
            go(5);
            send("{%s,'ready':0.4,'relax':4,'end':4.5}", cases[i % COUNT_OF(cases)].behaviour);
            for (int k = 0; k < 4; k++) {
                go(5.4 + k);
                measures[lives][k] = cases[i % COUNT_OF(cases)].measure();
            }
        }
        for (int k = 0; k < 4; k++) {
            EXPECT_NEAR(measures[true][k], measures[false][k],
                        cases[i % COUNT_OF(cases)].tolerance);
        }
    }
}
END_TEST

START_TEST(a_shifted_gaze_is_kept_but_for_small_saccades) {
    player_reset_with((BmlOptions){.seed = 3});
    send("{'type':'gazeShift','target':'LEFT','end':0.5}");
    for (int step = 0; step < 300; step++) {
        go(1 + step / 5.0);
        EXPECT_NEAR(yaw("leftEye"), 17, 1.5);
    }
}
END_TEST

SUITE("life", left_alone_it_breathes_shifts_its_weight_and_looks_about,
      states_differ_in_eye_contact_nods_and_brows,
      any_three_seconds_tell_idle_listening_and_thinking_apart,
      a_stressed_word_gets_a_dip_of_the_head_and_a_lift_of_the_brows,
      one_setting_scales_it_down_to_nothing, a_change_of_amount_ends_smoothly,
      it_disturbs_no_contact_and_no_behaviour, a_shifted_gaze_is_kept_but_for_small_saccades)
