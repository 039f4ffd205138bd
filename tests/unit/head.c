/* Gaze and head lexemes. Angles are degrees, to the character's left and upward. */
#include "tests/unit/support/suite.h"

static void expect_facing(const char *joint, double left, double up) {
    EXPECT_NEAR(yaw(joint), left, 0.3);
    EXPECT_NEAR(pitch(joint), up, 0.3);
}

START_TEST(each_influence_aims_its_parts_at_each_target) {
    static const struct {
        const char *name;
        int left, up;
    } targets[] = {
        {"FRONT", 0, 0},          {"CAMERA", 0, 0},      {"LEFT", 17, 0},
        {"RIGHT", -17, 0},        {"UP", 0, 11},         {"DOWN", 0, -11},
        {"UP_LEFT", 17, 11},      {"UP_RIGHT", -17, 11}, {"DOWN_LEFT", 17, -11},
        {"DOWN_RIGHT", -17, -11},
    };
    static const char *const influences[] = {"EYES", "HEAD", "NECK"};
    static const char *const joints[] = {"leftEye", "head", "neck"};
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        for (size_t influence = 0; influence < COUNT_OF(influences); influence++) {
            player_reset();
            send("{'type':'gaze','target':'%s','influence':'%s'}", targets[i].name,
                 influences[influence]);
            go(1);
            expect_facing("rightEye", targets[i].left, targets[i].up);
            for (size_t part = 0; part < COUNT_OF(joints); part++) {
                expect_facing(joints[part], targets[i].left * (part <= influence),
                              targets[i].up * (part <= influence));
            }
            go(2);
            expect_facing("leftEye", 0, 0);
            expect_facing("head", 0, 0);
        }
    }
}
END_TEST

START_TEST(offsets_turn_the_way_that_they_are_named) {
    static const struct {
        const char *attributes;
        double left, up;
    } rows[] = {
        {"", -10, 0},
        {",'offsetDirection':'LEFT'", 10, 0},
        {",'offsetDirection':'UP'", 0, 10},
        {",'offsetDirection':'DOWN','target':'LEFT'", 17, -10},
        {",'offsetDirection':'DOWN_LEFT'", 7.07, -7.07},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        player_reset();
        send("{'type':'gaze','offsetAngle':10%s}", rows[i].attributes);
        go(1);
        expect_facing("leftEye", rows[i].left, rows[i].up);
    }
}
END_TEST

START_TEST(the_eyes_arrive_first_and_hold_the_target_through_a_turn_and_a_nod) {
    send("[{'type':'gaze','target':'LEFT','ready':0.8,'relax':3,'end':4},{'type':'head','amount':0."
         "8,'start':1,'end':2.5,'repetition':1}]");
    go(0.12);
    EXPECT_BETWEEN(yaw("head"), 0, 1);
    float lowest = 0;
    for (int frame = 12; frame < 300; frame++) {
        go(frame / 100.0);
        expect_facing("leftEye", 17, 0);
        lowest = fminf(lowest, pitch("head"));
    }
    EXPECT_BETWEEN(lowest, -17, -15);
}
END_TEST

START_TEST(head_only_leaves_the_eyes_on_their_previous_target) {
    send("[{'type':'gaze','influence':'EYES','target':'UP','relax':5,'end':6},{'type':'gaze','"
         "target':'RIGHT','headOnly':true,'start':1}]");
    go(2);
    expect_facing("head", -17, 0);
    expect_facing("leftEye", 0, 11);
}
END_TEST

START_TEST(a_shifted_gaze_is_where_later_ones_return) {
    send("{'type':'gazeShift','target':'DOWN_LEFT','end':1}");
    go(1);
    expect_facing("head", 17, -11);
    send("{'type':'gaze','target':'RIGHT','composition':'REPLACE'}");
    go(2);
    expect_facing("head", -17, 0);
    send("{'type':'stop'}");
    go(2.6);
    expect_facing("head", 17, -11);
    expect_facing("leftEye", 17, -11);
}
END_TEST

START_TEST(the_look_shapes_and_the_lids_follow_the_eyes) {
    send("[{'type':'gaze','influence':'EYES','target':'DOWN_LEFT'},{'type':'gaze','influence':'"
         "EYES','target':'UP_RIGHT','start':2},{'type':'gaze','target':'UP_RIGHT','start':4}]");
    go(1);
    ck_assert(weight("eyeLookOutLeft") > 0.4 && weight("eyeLookInRight") > 0.4 &&
              weight("eyeLookDownRight") > 0.3);
    ck_assert(weight("eyeLookInLeft") == 0 && weight("eyeLookUpLeft") == 0);
    EXPECT_BETWEEN(weight("eyeBlinkLeft"), 0.05, 0.25);
    go(3);
    ck_assert(weight("eyeLookInLeft") > 0.4 && weight("eyeLookOutRight") > 0.4 &&
              weight("eyeLookUpLeft") > 0.3);
    ck_assert(weight("eyeBlinkLeft") == 0 && weight("eyeWideLeft") > 0.05);
    go(5);
    EXPECT_NEAR(weight("eyeLookInLeft") + weight("eyeLookUpLeft"), 0, 0.001);
}
END_TEST

/* Positive when the left ear is low. */
static float roll(const char *joint) {
    return -asinf(rotate(turn("%s", joint), X_AXIS).y) / DEGREES(1);
}

START_TEST(each_head_lexeme_has_its_pose_and_its_stroke) {
    static const struct {
        const char *name;
        float (*angle)(const char *);
        const char *joint;
        double ready, stroke;
    } rows[] = {
        {"NOD", pitch, "head", 20, -20},          {"SHAKE", yaw, "head", 30, -30},
        {"TILT", roll, "head", 10, -10},          {"TILT_LEFT", roll, "head", 32, 32},
        {"TILT_RIGHT", roll, "head", -32, -32},   {"TILT_FORWARD", pitch, "head", -32, -32},
        {"TILT_BACKWARD", pitch, "head", 32, 32}, {"ROTATE_LEFT", yaw, "head", 48, 48},
        {"ROTATE_RIGHT", yaw, "head", -48, -48},  {"FORWARD", pitch, "neck", -32, -32},
        {"FORWARD", pitch, "head", 0, 0},         {"BACKWARD", pitch, "neck", 32, 32},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        player_reset();
        send("{'type':'head','lexeme':'%s','amount':1}", rows[i].name);
        go(0.5);
        EXPECT_NEAR(rows[i].angle(rows[i].joint), rows[i].ready, 0.1);
        go(1);
        EXPECT_NEAR(rows[i].angle(rows[i].joint), rows[i].stroke, 0.1);
        go(2);
        EXPECT_NEAR(rows[i].angle(rows[i].joint), 0, 0.001);
    }
}
END_TEST

typedef struct {
    int count;
    double times[8];
} Dips;

/* The moments at which the head stops going down. */
static Dips watch_dips(void) {
    Dips dips = {0};
    float before = 0;
    bool was_falling = false;
    for (int millisecond = 1; millisecond < 3000 && dips.count < 8; millisecond += 2) {
        go(millisecond / 1000.0);
        bool is_falling = pitch("head") < before;
        if (was_falling && !is_falling) {
            dips.times[dips.count++] = millisecond / 1000.0;
        }
        was_falling = is_falling;
        before = pitch("head");
    }
    return dips;
}

START_TEST(repetitions_share_the_stroke_phase) {
    send("{'type':'head','repetition':3}");
    Dips dips = watch_dips();
    ck_assert_int_eq(dips.count, 4);
    for (int i = 0; i < dips.count; i++) {
        EXPECT_NEAR(dips.times[i], 0.625 + 0.25 * i, 0.01);
    }
}
END_TEST

START_TEST(a_stroke_peaks_when_it_is_told_to) {
    send("{'type':'head','ready':0.2,'strokeStart':0.4,'stroke':1.3,'strokeEnd':1.5}");
    Dips dips = watch_dips();
    ck_assert_int_eq(dips.count, 1);
    EXPECT_NEAR(dips.times[0], 1.3, 0.01);
    player_reset();
    send("{'type':'head','stroke':0.58,'repetition':2}");
    dips = watch_dips();
    ck_assert_int_eq(dips.count, 3);
    EXPECT_NEAR(dips.times[0], 0.58, 0.01);
    player_reset();
    send("{'type':'head','amount':0.5,'stroke':0.3}");
    go(0.3);
    EXPECT_NEAR(pitch("head"), -10, 0.1);
}
END_TEST

START_TEST(nods_too_quick_for_a_neck_are_all_made_a_little_late) {
    send("{'type':'head','amount':1,'start':0.1,'ready':0.2,'strokeStart':0.3,'stroke':0.4,'"
         "strokeEnd':0.5,'relax':0.6,'end':0.7,'repetition':3}");
    Dips dips = watch_dips();
    ck_assert_int_eq(dips.count, 4);
    EXPECT_NEAR(dips.times[0], 0.4, 0.01);
    EXPECT_BETWEEN(dips.times[3], 0.5, 0.71);

    player_reset();
    send_leniently("{'type':'head','repetition':1000}");
    go(2.6);
    ck_assert(bml_character_is_settled(player_character()));
}
END_TEST

START_TEST(a_held_lexeme_repeats_by_swinging_back_past_rest) {
    send("{'type':'head','lexeme':'TILT_BACKWARD','amount':0.5,'repetition':1}");
    go(0.75);
    EXPECT_BETWEEN(pitch("head"), -4, -1);
    go(1.2);
    EXPECT_NEAR(pitch("head"), 16, 0.1);
}
END_TEST

START_TEST(head_lexemes_add_up_and_amount_0_is_still) {
    send("[{'type':'head','lexeme':'ROTATE_LEFT'},{'type':'head','lexeme':'ROTATE_LEFT'},{'type':'"
         "gaze','target':'LEFT'},{'type':'head','amount':0}]");
    go(1);
    expect_facing("head", 17 + 2 * 9.6, 0);
}
END_TEST

SUITE("head", each_influence_aims_its_parts_at_each_target,
      offsets_turn_the_way_that_they_are_named,
      the_eyes_arrive_first_and_hold_the_target_through_a_turn_and_a_nod,
      head_only_leaves_the_eyes_on_their_previous_target, a_shifted_gaze_is_where_later_ones_return,
      the_look_shapes_and_the_lids_follow_the_eyes, each_head_lexeme_has_its_pose_and_its_stroke,
      repetitions_share_the_stroke_phase, a_stroke_peaks_when_it_is_told_to,
      nods_too_quick_for_a_neck_are_all_made_a_little_late,
      a_held_lexeme_repeats_by_swinging_back_past_rest, head_lexemes_add_up_and_amount_0_is_still)
