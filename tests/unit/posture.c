/* Standing, sitting and crouching; the poses of the limbs; and a gaze that turns the trunk. */
#include "tests/unit/support/suite.h"

static void assume(const char *keys) {
    player_reset();
    send("{'type':'postureShift','end':1.5,%s}", keys);
    go(2);
}

START_TEST(the_feet_stay_flat_on_the_ground_through_every_change) {
    static const char *const stances[] = {"STANDING", "SITTING", "CROUCHING"};
    static const char *const legs[] = {"NEUTRAL", "OPEN", "CROSSED"};
    const size_t count = COUNT_OF(stances) * COUNT_OF(legs);
    Vector rest = position("leftFoot");
    player_reset_with((BmlOptions){.seed = 2});
    for (size_t step = 0; step < 2 * count * count; step++) {
        size_t index = step % 2 ? step / 2 % count : step / 2 / count;
        send("{'type':'postureShift','end':1,'stance':'%s','legs':'%s'}", stances[index % 3],
             legs[index / 3]);
        for (int frame = 1; frame <= 8; frame++) {
            go((double)step + frame / 8.0);
            EXPECT_NEAR(position("leftFoot").y, rest.y, 0.012);
            EXPECT_NEAR(position("rightFoot").y, rest.y, 0.012);
            EXPECT_BETWEEN(angle_between(turn("leftFoot"), IDENTITY_ROTATION), 0, DEGREES(0.1F));
        }
    }
}
END_TEST

START_TEST(one_who_sits_has_level_thighs_with_the_hands_on_them) {
    Vector foot = position("leftFoot");
    assume("'stance':'SITTING'");
    Vector knee = position("leftLowerLeg");
    EXPECT_BETWEEN(degrees_between(subtract(knee, position("leftUpperLeg")), Z_AXIS), 0, 10);
    EXPECT_BETWEEN(degrees_between(subtract(knee, position("leftFoot")), Y_AXIS), 0, 10);
    EXPECT_BETWEEN(metres_between(position("leftFoot"), foot), 0, 0.001);
    EXPECT_BETWEEN(position("leftMiddleProximal").y - knee.y, 0.06, 0.17);
    EXPECT_NEAR(pitch("upperChest"), 0, 1);
}
END_TEST

START_TEST(one_who_crouches_or_leans_still_looks_ahead) {
    float height = position("hips").y;
    assume("'stance':'CROUCHING'");
    EXPECT_BETWEEN(position("hips").y / height, 0.5, 0.7);
    EXPECT_BETWEEN(pitch("upperChest"), -40, -25);
    EXPECT_BETWEEN(pitch("head"), -10, 0);
    assume("'lean':'FORWARD'");
    EXPECT_BETWEEN(pitch("upperChest"), -20, -12);
    EXPECT_NEAR(pitch("leftEye"), 0, 1);
    assume("'lean':'BACKWARD'");
    EXPECT_BETWEEN(pitch("upperChest"), 6, 14);
}
END_TEST

START_TEST(limbs_are_crossed_open_or_akimbo) {
    float elbow = position("leftLowerArm").x;
    float foot = position("leftFoot").x;
    assume("'arms':'CROSSED','legs':'CROSSED'");
    EXPECT(fingertip("left", "Middle").x < -0.08F && fingertip("right", "Middle").x > 0.08F,
           "the arms are not crossed");
    EXPECT_BETWEEN(position("rightFoot").x - position("leftFoot").x, 0.01, 0.1);
    assume("'leftArm':'AKIMBO','rightArm':'OPEN','legs':'OPEN'");
    EXPECT_BETWEEN(position("leftLowerArm").x - elbow, 0.1, 0.3);
    EXPECT_BETWEEN(metres_between(fingertip("left", "Middle"), position("leftUpperLeg")), 0.03,
                   0.16);
    EXPECT_BETWEEN(degrees_between(palm_normal("right"), Y_AXIS), 0, 45);
    EXPECT_BETWEEN(position("leftFoot").x - foot, 0.08, 0.15);
}
END_TEST

START_TEST(gestures_and_passing_postures_return_to_the_shifted_one) {
    Snapshot standing = snapshot();
    assume("'stance':'SITTING','arms':'CROSSED'");
    Vector hand = position("rightHand");
    send("[{'type':'gesture','lexeme':'WAVE'},{'type':'posture','stance':'STANDING','end':3}]");
    go(3.2);
    EXPECT_BETWEEN(position("rightHand").y, 1.3, 1.7);
    go(6);
    EXPECT_BETWEEN(metres_between(position("rightHand"), hand), 0, 0.005);
    send("{'rules':'BML','composition':'REPLACE','data':[]}");
    go(8);
    Snapshot after = snapshot();
    EXPECT_BETWEEN(degrees_apart(&standing, &after) + magnitude(after.hips), 0, 0.6);
}
END_TEST

START_TEST(a_target_is_kept_in_view_while_the_body_sits_down_and_turns) {
    static const char *const reaches[] = {"NECK", "SHOULDER", "WAIST", "WHOLE"};
    const Vector point = {{2, 1.5F, 2}};
    float last_turn = -1;
    for (size_t i = 0; i < COUNT_OF(reaches); i++) {
        player_reset();
        send("{'type':'target','name':'it','position':[2,1.5,2]}");
        send("[{'type':'gazeShift','target':'it','influence':'%s','end':1},{'type':'postureShift','"
             "stance':'SITTING','start':2,'end':3}]",
             reaches[i]);
        for (int second = 2; second <= 4; second += 2) {
            go(second);
            Vector away = subtract(point, midpoint(position("leftEye"), position("rightEye")));
            EXPECT_BETWEEN(degrees_between(rotate(turn("leftEye"), Z_AXIS), away), 0, 1.5);
            EXPECT_BETWEEN(degrees_between(rotate(turn("head"), Z_AXIS), away), 0, 3);
        }
        EXPECT_BETWEEN(yaw("upperChest"), last_turn + 0.5F, 42);
        last_turn = yaw("upperChest");
    }
}
END_TEST

SUITE("posture", the_feet_stay_flat_on_the_ground_through_every_change,
      one_who_sits_has_level_thighs_with_the_hands_on_them,
      one_who_crouches_or_leans_still_looks_ahead, limbs_are_crossed_open_or_akimbo,
      gestures_and_passing_postures_return_to_the_shifted_one,
      a_target_is_kept_in_view_while_the_body_sits_down_and_turns)
