/* The trunk, the shoulders and the elbows. */
#include "tests/unit/support/gestures.h"

#define POINTING IN_FRONT ",'extfidir':'OL','palmor':'D'"

static Vector chest_turn(void) {
    return scale(rotation_to_vector(turn("upperChest")), 1 / DEGREES(1));
}

START_TEST(the_trunk_tilts_and_turns_fifteen_degrees_for_each_amount) {
    static const struct {
        const char *keys;
        Vector degrees;
    } rows[] = {
        {"'TILT_FORWARD'", {{15, 0, 0}}},
        {"'TILT_BACKWARD'", {{-15, 0, 0}}},
        {"'TILT_LEFT'", {{0, 0, -15}}},
        {"'TILT_RIGHT'", {{0, 0, 15}}},
        {"'ROTATE_LEFT'", {{0, 15, 0}}},
        {"'ROTATE_RIGHT','amount':0.4", {{0, -6, 0}}},
        {"'TILT_LEFT','hand':'BOTH','lrSym':true", {{0, 0, -15}}},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        POSE("{" HELD ",'bodyMovement':%s}", rows[i].keys);
        EXPECT_POINT(chest_turn(), rows[i].degrees, 0.01);
        EXPECT_BETWEEN(angle_between(local_turn("spine"), IDENTITY_ROTATION), DEGREES(2),
                       DEGREES(9));
    }
    POSE("{" HELD ",'bodyMovement':'TILT_LEFT'}");
    EXPECT_BETWEEN(position("head").x, 0.08, 0.15);
}
END_TEST

START_TEST(body_movements_add_up_within_the_spines_range_and_the_eyes_keep_their_target) {
    POSE("[{" HELD ",'bodyMovement':'TILT_FORWARD'},{" HELD ",'bodyMovement':'ROTATE_LEFT'},{" HELD
         ",'bodyMovement':'ROTATE_LEFT','amount':0.5}]");
    EXPECT_POINT(chest_turn(), VECTOR(15, 22.5F, 0), 0.01);
    EXPECT_BETWEEN(degrees_between(rotate(turn("leftEye"), Z_AXIS), Z_AXIS), 0, 1);
    POSE("[{" HELD ",'bodyMovement':'TILT_FORWARD','amount':4},{" HELD
         ",'bodyMovement':'TILT_FORWARD','amount':4}]");
    EXPECT_BETWEEN(chest_turn().x, 35, 45);
}
END_TEST

START_TEST(contacts_follow_a_leaning_trunk) {
    static const struct {
        Site site;
        const char *joint;
    } rows[] = {{SITE_CHIN, "head"},
                {SITE_SHOULDER_LINE, "upperChest"},
                {SITE_STOMACH, "spine"},
                {SITE_BELOW_STOMACH, "hips"}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        POSE("[{" HELD ",'locationBodyArm':'%s','handshape':'FINGER_2','srcContact':'2_TIP'},"
             "{" LATER(1, 2) ",'bodyMovement':'TILT_FORWARD'},{" LATER(
                 1, 2) ",'bodyMovement':'ROTATE_RIGHT'}]",
             vocabulary_name(&sites, (int)rows[i].site));
        for (int step = 0; step <= 10; step++) {
            go(1 + step / 10.0);
            EXPECT_POINT(fingertip("right", "Index"),
                         carry(rows[i].joint,
                               player_rig()->anatomy.sites[rows[i].site][SITE_SIDE_NONE].point),
                         0.025);
        }
    }
}
END_TEST

/* Degrees that the elbow is round the line from the shoulder to the wrist, from straight below. */
static float swivel(void) {
    Vector line = unit(subtract(wrist(), position("rightUpperArm")));
    return degrees_between(project_on_plane(subtract(position("rightLowerArm"), wrist()), line),
                           project_on_plane(VECTOR(0, -1, 0), line));
}

START_TEST(elbowRaise_lifts_the_elbow_and_leaves_the_hand) {
    POSE("[{" POINTING "},{" LATER(1, 1.5) ",'elbowRaise':0.5}]");
    float before = swivel();
    Vector place = wrist();
    Rotation hand = turn("rightHand");
    go(1.5);
    EXPECT_NEAR(swivel() - before, 45, 3);
    EXPECT_POINT(wrist(), place, 0.001);
    EXPECT_BETWEEN(angle_between(turn("rightHand"), hand), 0, DEGREES(6));

    POSE("{" POINTING ",'elbowRaise':-0.2}");
    EXPECT_NEAR(swivel() - before, -18, 3);
}
END_TEST

static Vector collarbone(const char *side) {
    return unit(subtract(position("%sUpperArm", side), position("%sShoulder", side)));
}

START_TEST(the_shoulder_rises_and_hunches_on_top_of_its_own_motion) {
    float hanging = asinf(collarbone("right").y) / DEGREES(1);
    POSE("{" HELD ",'shoulderRaise':1}");
    EXPECT_NEAR(asinf(collarbone("right").y) / DEGREES(1), hanging + 30, 0.5);
    EXPECT_NEAR(asinf(collarbone("left").y) / DEGREES(1), hanging, 0.01);
    POSE("{" HELD ",'hand':'BOTH','shoulderHunch':0.5,'shoulderRaise':-0.3}");
    EXPECT_NEAR(atan2f(collarbone("left").z, collarbone("left").x) / DEGREES(1), 15, 0.5);
    EXPECT_NEAR(asinf(collarbone("right").y) / DEGREES(1), hanging - 9, 0.5);

    POSE("[{" HELD ",'locationBodyArm':'FOREHEAD','side':'RR','distance':0.3},{" LATER(
        1, 1.5) ",'shoulderRaise':0.5}]");
    float own = asinf(collarbone("right").y) / DEGREES(1);
    Vector place = wrist();
    go(1.5);
    EXPECT_BETWEEN(own, 5, 25);
    EXPECT_NEAR(asinf(collarbone("right").y) / DEGREES(1), own + 15, 0.5);
    EXPECT_POINT(wrist(), place, 0.001);
}
END_TEST

START_TEST(each_of_them_returns_to_rest_unless_it_is_shifted) {
    static const char *const keys[] = {"elbowRaise", "shoulderRaise", "shoulderHunch"};
    Snapshot rest = snapshot();
    for (size_t i = 0; i < 2 * COUNT_OF(keys); i++) {
        POSE("{" HELD ",'%s':0.6,'shift':%s}", keys[i / 2], i % 2 ? "true" : "false");
        Snapshot held = snapshot();
        send("{'type':'gesture','start':7,'%s':-0.1}", keys[i / 2]);
        go(20);
        Snapshot last = snapshot();
        EXPECT_BETWEEN(degrees_apart(&held, &rest), 15, 90);
        EXPECT_BETWEEN(degrees_apart(i % 2 ? &held : &rest, &last), 0, 0.6);
    }
}
END_TEST

SUITE("shoulders", the_trunk_tilts_and_turns_fifteen_degrees_for_each_amount,
      body_movements_add_up_within_the_spines_range_and_the_eyes_keep_their_target,
      contacts_follow_a_leaning_trunk, elbowRaise_lifts_the_elbow_and_leaves_the_hand,
      the_shoulder_rises_and_hunches_on_top_of_its_own_motion,
      each_of_them_returns_to_rest_unless_it_is_shifted)
