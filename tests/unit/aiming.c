/* Looking and pointing at points, and at targets that move. */
#include "tests/unit/support/suite.h"

static const Vector points[] = {{{1, 1.5F, 2}},    {{-1, 1.5F, 2}}, {{0, 1.6F, 3}},
                                {{2, 0, 2}},       {{-1.5F, 3, 2}}, {{0.3F, 0.9F, 1.2F}},
                                {{4, 1.4F, 0.8F}}, {{-20, 5, 50}}};

static float gaze_error(Vector point) {
    return fmaxf(
        degrees_between(rotate(turn("leftEye"), Z_AXIS), subtract(point, position("leftEye"))),
        degrees_between(rotate(turn("rightEye"), Z_AXIS), subtract(point, position("rightEye"))));
}

static float pointing_error(const char *side, Vector point) {
    Vector knuckle = position("%sIndexProximal", side);
    return degrees_between(subtract(fingertip(side, "Index"), knuckle), subtract(point, knuckle));
}

static void place(const char *name, Vector point) {
    ck_assert_int_eq(
        send("{'type':'target','name':'%s','position':[%g,%g,%g]}", name, point.x, point.y, point.z)
            .outcome,
        BML_DONE);
}

START_TEST(the_eyes_are_on_the_point) {
    for (size_t i = 0; i < COUNT_OF(points); i++) {
        player_reset_with((BmlOptions){.seed = i});
        Vector point = points[i];
        send("{'type':'gaze','influence':'NECK','target':[%g,%g,%g]}", point.x, point.y, point.z);
        go(1);
        EXPECT_BETWEEN(gaze_error(point), 0, 1.5);
    }
    player_reset();
    send("{'type':'gaze','influence':'EYES','target':[0.2,1.5,0.6]}");
    go(1);
    EXPECT_BETWEEN(gaze_error(VECTOR(0.2F, 1.5F, 0.6F)), 0, 0.5);
    EXPECT_NEAR(yaw("head"), 0, 0.01);
}
END_TEST

START_TEST(the_finger_is_on_the_point_and_the_nearer_hand_is_used) {
    for (size_t i = 0; i < COUNT_OF(points); i++) {
        player_reset();
        Snapshot rest = snapshot();
        Vector point = points[i];
        const char *side = point.x > 0.2F ? "left" : "right";
        place("it", point);
        send("{'type':'pointing','target':'IT'}");
        go(0.62);
        EXPECT_BETWEEN(pointing_error(side, point), 0, 4);
        EXPECT_BETWEEN(metres_between(fingertip(side, "Middle"), position("%sHand", side)), 0, 0.1);
        go(2.2);
        Snapshot after = snapshot();
        EXPECT_BETWEEN(degrees_apart(&rest, &after), 0, 0.1);
    }
}
END_TEST

START_TEST(a_hand_that_is_asked_for_points_across_and_from_a_leaning_trunk) {
    send("[{'type':'gesture','bodyMovement':'ROTATE_LEFT','attackPeak':0.4,'relax':2,'end':3},"
         "{'type':'pointing','mode':'RIGHT_HAND','target':[1,1.5,2]}]");
    go(1);
    EXPECT_BETWEEN(pointing_error("right", points[0]), 0, 4);
}
END_TEST

START_TEST(gaze_and_pointing_follow_a_target_that_walks_and_still_end_on_time) {
    static const int rates[] = {5, 20, 60};
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        player_reset();
        Vector point = VECTOR(1.8F, 1.5F, 2);
        place("cat", point);
        send("[{'type':'gaze','target':'cat','ready':0.5,'relax':3,'end':3.5},{'type':'pointing','"
             "target':'cat','relax':3,'end':3.7}]");
        for (int step = 1; step <= 5 * rates[i]; step++) {
            double time = (double)step / rates[i];
            go(time);
            if (time > 1 && time < 3) {
                EXPECT_BETWEEN(gaze_error(point), 0, 2.5);
                EXPECT_BETWEEN(pointing_error("left", point), 0, 7);
            }
            point.x = 1.8F - 0.6F * (float)time;
            place("cat", point);
        }
        EXPECT_NEAR(yaw("head"), 0, 0.01);
        EXPECT_BETWEEN(position("leftHand").y, 0, 1);
    }
}
END_TEST

START_TEST(a_shifted_gaze_stays_with_its_target_through_other_gazes) {
    place("camera", points[0]);
    send("{'type':'gazeShift','target':'camera','end':0.5}");
    go(1);
    send("{'type':'gaze','target':'DOWN'}");
    go(2);
    place("camera", points[1]);
    go(2.2);
    EXPECT_NEAR(pitch("head"), -11, 0.5);
    go(4);
    EXPECT_BETWEEN(gaze_error(points[1]), 0, 1);
    send("{'type':'target','name':'camera','remove':true}");
    go(5);
    EXPECT_BETWEEN(gaze_error(points[1]), 0, 1);
    ck_assert_int_eq(send("{'type':'target','name':'camera','remove':true}").outcome, BML_REFUSED);
}
END_TEST

START_TEST(the_eyes_converge_on_what_is_near) {
    static const double metres[] = {0.3, 1, 10};
    for (size_t i = 0; i < COUNT_OF(metres); i++) {
        player_reset();
        send("{'type':'gaze','target':[0,%g,%g]}", position("leftEye").y, metres[i]);
        go(1);
        Vector point = VECTOR(0, position("leftEye").y, (float)metres[i]);
        float wanted = degrees_between(subtract(point, position("leftEye")),
                                       subtract(point, position("rightEye")));
        EXPECT_NEAR(yaw("rightEye") - yaw("leftEye"), wanted, wanted / 10);
        EXPECT_BETWEEN(weight("eyeLookInLeft") + weight("eyeLookInRight"), i == 0 ? 0.1 : 0, 1);
    }
}
END_TEST

static void count_warnings(void *count, const BmlNotice *notice) {
    *(size_t *)count += notice->kind == BML_WARNED ? notice->issue_count : 0;
}

START_TEST(a_target_behind_turns_the_whole_body_with_a_warning_if_that_is_not_enough) {
    static const struct {
        Vector point;
        size_t warnings;
    } rows[] = {{{{2, 1.6F, -1}}, 0}, {{{-2, 1.6F, -2}}, 0}, {{{0.1F, 1.6F, -2}}, 1}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        size_t warnings = 0;
        Vector point = rows[i].point;
        player_reset();
        bml_character_listen(player_character(),
                             (BmlListener){.on_notice = count_warnings, .context = &warnings});
        send("{'type':'gaze','influence':'EYES','target':[%g,%g,%g],'ready':1,'relax':3}", point.x,
             point.y, point.z);
        go(2);
        EXPECT_BETWEEN(yaw("upperChest") * copysignf(1, point.x), 30, 45);
        EXPECT_BETWEEN(gaze_error(point), 0, rows[i].warnings ? 25 : 4);
        ck_assert_uint_eq(warnings, rows[i].warnings);
    }
}
END_TEST

START_TEST(no_point_breaks_the_body) {
    static const char *const awkward[] = {"[0,0,0]", "[0,1.65,0.08]", "[0.18,1.43,0]", "[0,1.5,-2]",
                                          "[0,1000000,0]"};
    for (size_t i = 0; i < COUNT_OF(awkward); i++) {
        player_reset();
        send("[{'type':'gaze','target':%s},{'type':'pointing','mode':'BOTH_HANDS','target':%s}]",
             awkward[i], awkward[i]);
        go(1);
        EXPECT_BETWEEN(position("leftHand").y, 0.6, 2.1);
        EXPECT_BETWEEN(
            degrees_between(rotate(turn("head"), Z_AXIS), rotate(turn("upperChest"), Z_AXIS)), 0,
            95);
    }
}
END_TEST

SUITE("aiming", the_eyes_are_on_the_point, the_finger_is_on_the_point_and_the_nearer_hand_is_used,
      a_hand_that_is_asked_for_points_across_and_from_a_leaning_trunk,
      gaze_and_pointing_follow_a_target_that_walks_and_still_end_on_time,
      a_shifted_gaze_stays_with_its_target_through_other_gazes, the_eyes_converge_on_what_is_near,
      a_target_behind_turns_the_whole_body_with_a_warning_if_that_is_not_enough,
      no_point_breaks_the_body)
