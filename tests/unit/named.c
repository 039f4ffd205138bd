/* What any named gesture does besides what its file says: its size, its repetitions, and the motion
 * of the rest of the body. */
#include "tests/unit/support/gestures.h"

#define NAMED(lexeme) "'type':'gesture','lexeme':'" lexeme "'"

static float stroke_length(const char *keys) {
    player_reset();
    send("{" NAMED("ADDRESS") ",'ready':0.5,'stroke':1%s}", keys);
    go(0.5);
    Vector from = wrist();
    go(1);
    return metres_between(from, wrist());
}

START_TEST(amount_scales_the_stroke_and_height_and_width_move_it) {
    float usual = stroke_length("");
    Vector place = wrist();
    EXPECT_BETWEEN(stroke_length(",'amount':0.4") / usual, 0.3, 0.75);
    EXPECT_BETWEEN(stroke_length(",'amount':1.5") / usual, 1.15, 1.7);
    stroke_length(",'height':0.3");
    EXPECT_NEAR(wrist().y - place.y, 0.17, 0.03);
    stroke_length(",'width':0.2");
    EXPECT_NEAR(place.x - wrist().x, 0.12, 0.04);
    POSE("{" NAMED("HEART") ",'amount':2,'height':0.4}");
    float gap = metres_between(wrist(), position("upperChest"));
    POSE("{" NAMED("HEART") "}");
    EXPECT_NEAR(metres_between(wrist(), position("upperChest")), gap, 0.005);
}
END_TEST

START_TEST(repetition_adds_strokes) {
    for (int repetition = 0; repetition < 4; repetition++) {
        player_reset();
        double end = time_to_seconds(send("{" NAMED("BEAT") ",'repetition':%d}", repetition).end);
        int strokes = 0;
        float top = 0;
        for (int frame = 0; frame < 100 * (end - 0.7); frame++) {
            go(frame / 100.0);
            bool has_fallen = top - wrist().y > 0.06F;
            strokes += has_fallen;
            top = has_fallen ? 0 : fmaxf(top, wrist().y);
        }
        ck_assert_int_eq(strokes, repetition + 1);
    }
}
END_TEST

START_TEST(a_left_handed_one_mirrors_its_head_and_its_eyes) {
    static const char *const left_handed[] = {
        "{" NAMED("THINK") ",'hand':'LEFT'}", "{" NAMED("THINK") ",'hand':'NON_DOMINANT'}",
        "[{'type':'gesture','config':{'dominant':'LEFT'}},{" NAMED("THINK") "}]"};
    POSE("{" NAMED("THINK") "}");
    Vector up = mirrored(rotate(turn("head"), Y_AXIS));
    float eyes = yaw("leftEye");
    EXPECT_BETWEEN(fabsf(up.x), 0.03, 1);
    for (size_t i = 0; i < COUNT_OF(left_handed); i++) {
        POSE("%s", left_handed[i]);
        EXPECT_NEAR(degrees_between(rotate(turn("head"), Y_AXIS), up), 0, 0.5);
        EXPECT_NEAR(yaw("rightEye"), -eyes, 0.5);
    }
}
END_TEST

START_TEST(a_left_handed_one_mirrors_its_face) {
    static const char wink[] = "[{\"type\":\"faceLexeme\",\"lexeme\":\"WINK_LEFT\",\"attackPeak\":"
                               "0.3,\"relax\":1.5,\"end\":2}]";
    BmlContext *context = bml_context_create(NULL);
    BmlMessage *message = bml_context_parse(context, wink, strlen(wink));
    ck_assert(bml_context_add_gesture(context, "WINK", message));
    bml_message_destroy(message);
    static const char left[] = "{\"type\":\"gesture\",\"lexeme\":\"WINK\",\"hand\":\"LEFT\"}";
    message = bml_context_parse(context, left, strlen(left));
    bml_character_perform(player_character(), message, 0);
    go(1);
    EXPECT_NEAR(weight("eyeBlinkRight") - weight("eyeBlinkLeft"), 1, 0.1);
    bml_message_destroy(message);
    bml_context_destroy(context);
}
END_TEST

START_TEST(the_trunk_and_the_hips_join_in_and_a_hold_drifts) {
    send("{" NAMED("ASIDE") ",'stroke':0.7,'relax':6}");
    Vector foot = position("leftToes");
    go(0.7);
    EXPECT_BETWEEN(degrees_between(rotate(turn("upperChest"), Z_AXIS), Z_AXIS), 1.5, 15);
    EXPECT_BETWEEN(magnitude(snapshot().hips), 0.004, 0.08);
    go(2);
    float travel = 0;
    for (int step = 1; step <= 30; step++) {
        Vector before = wrist();
        go(2 + step / 10.0);
        travel += metres_between(before, wrist());
        EXPECT_POINT(position("leftToes"), foot, 0.002);
    }
    EXPECT_BETWEEN(travel / 3, 0.015, 0.12);
}
END_TEST

START_TEST(a_written_out_gesture_stays_exact) {
    POSE("{" IN_FRONT "}");
    Snapshot held = snapshot();
    go(4);
    Snapshot later_on = snapshot();
    EXPECT_NEAR(degrees_apart(&held, &later_on) + magnitude(later_on.hips), 0, 1e-4);
    EXPECT_NEAR(yaw("upperChest"), 0, 0);
}
END_TEST

START_TEST(a_thumb_that_is_down_lets_go_before_the_praise) {
    send_leniently("[{'type':'speech','id':'s','say':'The coach is bad.'},{" NAMED(
        "THUMBS_DOWN") ",'stroke':'s:bad'}]");
    BmlReceipt praise = send_leniently(
        "{'composition':'APPEND','data':[{'type':'speech','id':'s','say':'But the train is truly "
        "wonderful and you will love it.'},{" NAMED("THUMBS_UP") ",'stroke':'s:love'}]}");
    for (int step = 1; step < 15; step++) {
        go(time_to_seconds(praise.start) + step / 10.0);
        Vector thumb = subtract(fingertip("right", "Thumb"), position("rightThumbProximal"));
        EXPECT_BETWEEN(degrees_between(thumb, Y_AXIS), 0, 125);
        EXPECT_BETWEEN(curl_of(1), 0, 80);
        EXPECT_BETWEEN(wrist().y, 1, 1.5);
    }
}
END_TEST

SUITE("named", amount_scales_the_stroke_and_height_and_width_move_it, repetition_adds_strokes,
      a_left_handed_one_mirrors_its_head_and_its_eyes, a_left_handed_one_mirrors_its_face,
      the_trunk_and_the_hips_join_in_and_a_hold_drifts, a_written_out_gesture_stays_exact,
      a_thumb_that_is_down_lets_go_before_the_praise)
