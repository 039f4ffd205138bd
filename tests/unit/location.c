/* Where the hand goes, and which way it faces. */
#include "tests/unit/support/gestures.h"

/* ---- Locations ---- */

START_TEST(at_rest_the_arms_hang_relaxed) {
    EXPECT_BETWEEN(position("rightLowerArm").y, 1.075, 1.175);
    EXPECT_BETWEEN(wrist().y, 0.85, 0.95);
    EXPECT_BETWEEN(palm_normal("right").x, 0.85, 1);
    EXPECT_BETWEEN(hand_direction("right").y, -1, -0.7);
    EXPECT_BETWEEN(metres_between(position("leftHand"), mirrored(wrist())), 0, 1e-5);
}
END_TEST

START_TEST(a_fingertip_reaches_every_location_and_side) {
    static const char *const site_side_names[SITE_SIDE_COUNT] = {"null", "'RR'", "'R'", "'L'",
                                                                 "'LL'"};
    for (const Word *site = sites.words; site->name; site++) {
        for (SiteSide site_side = SITE_SIDE_NONE; site_side < SITE_SIDE_COUNT; site_side++) {
            POSE("{" HELD ",'locationBodyArm':'%s','side':%s,'handshape':'FINGER_2','srcFinger':2,'"
                 "srcLocation':'TIP'}",
                 site->name, site_side_names[site_side]);
            Landmark goal = rig_landmark(player_rig(), (Site)site->value, site_side, SIDE_RIGHT);
            /* A straight finger cannot touch everything round its own shoulder. */
            bool is_cramped =
                metres_between(goal.point,
                               player_rig()->anatomy.joints[joint_index("rightUpperArm")]) < 0.17;
            bool is_by_other_hand = site->value == SITE_NEUTRAL && goal.point.x > 0;
            double allowed = is_cramped ? 0.05 : 0.015;
            if (is_by_other_hand) {
                continue;
            }
            EXPECT_BETWEEN(metres_between(fingertip("right", "Index"), goal.point), 0, allowed);
        }
    }
}
END_TEST

START_TEST(locations_lie_down_the_body_in_order_and_on_their_sides) {
    static const char *const downward[] = {
        "HEAD_TOP",      "FOREHEAD", "EYEBROWS_LINE", "EYES_LINE",    "NOSE",
        "BELOW_NOSE",    "MOUTH",    "CHIN",          "UNDER_CHIN",   "NECK",
        "SHOULDER_LINE", "CHEST",    "STOMACH",       "BELOW_STOMACH"};
    static const char *const leftward[] = {
        "'CHEST','side':'RR'", "'CHEST','side':'R'", "'CHEEK'",        "'EYE_RIGHT'", "'CHEST'",
        "'EYE_LEFT'",          "'CHEST','side':'L'", "'SHOULDER_LEFT'"};
    float last = INFINITY;
    for (size_t i = 0; i < COUNT_OF(downward); i++) {
        POSE("{" HELD ",'locationBodyArm':'%s'}", downward[i]);
        EXPECT_BETWEEN(wrist().y, 0.9, last - 0.005);
        last = wrist().y;
    }
    last = -INFINITY;
    for (size_t i = 0; i < COUNT_OF(leftward); i++) {
        POSE("{" HELD ",'locationBodyArm':%s}", leftward[i]);
        EXPECT_BETWEEN(wrist().x, last + 0.005, 0.3);
        last = wrist().x;
    }
}
END_TEST

START_TEST(distance_displace_and_seconds_move_the_point) {
    const float arm = metres_between(wrist(), position("rightLowerArm")) +
                      metres_between(position("rightUpperArm"), position("rightLowerArm"));
    POSE("{" HELD ",'locationBodyArm':'STOMACH'}");
    Vector stomach = wrist();
    POSE("{" HELD ",'locationBodyArm':'CHEST'}");
    Vector chest = wrist();
    POSE("{" HELD
         ",'locationBodyArm':'CHEST','distance':0.4,'displace':'R','displaceDistance':0.1}");
    EXPECT_BETWEEN(metres_between(wrist(), add(chest, VECTOR(-0.1F, 0, 0.4F * arm))), 0, 0.002);
    POSE("{" HELD ",'locationBodyArm':'CHEST','secondLocationBodyArm':'STOMACH'}");
    EXPECT_BETWEEN(metres_between(wrist(), midpoint(chest, stomach)), 0, 0.002);
    POSE("{" HELD ",'locationBodyArm':'CHEST','distance':10}");
    EXPECT_BETWEEN(metres_between(wrist(), position("rightUpperArm")), 0.97 * arm, arm);
}
END_TEST

START_TEST(a_contact_follows_a_turning_head) {
    send("[{" HELD ",'locationBodyArm':'CHIN','srcContact':'2_TIP','handshape':'FINGER_2','"
         "extfidir':'UUI','palmor':'D'},"
         "{'type':'head','lexeme':'SHAKE','amount':0.8,'start':1},{'type':'head','amount':0.5,'"
         "start':2}]");
    for (int frame = 15; frame < 120; frame++) {
        go(frame / 30.0);
        EXPECT_BETWEEN(metres_between(fingertip("right", "Index"), chin()), 0, 0.012);
    }
}
END_TEST

START_TEST(a_contact_is_aimed_again_when_the_hand_changes_on_the_way) {
    send("[{" HELD ",'locationBodyArm':'CHIN','srcContact':'2_TIP'},"
         "{" HELD ",'start':0.2,'handshape':'FINGER_2','extfidir':'UL','palmor':'L'}]");
    go(0.5);
    EXPECT_BETWEEN(metres_between(fingertip("right", "Index"), chin()), 0, 0.008);
}
END_TEST

START_TEST(the_side_of_the_hand_that_touches_faces_the_body) {
    POSE(
        "{" HELD
        ",'locationBodyArm':'STOMACH','handshape':'FLAT','srcLocation':'HAND','srcSide':'PALMAR'}");
    EXPECT_BETWEEN(degrees_between(palm_normal("right"), VECTOR(0, 0, -1)), 0, 10);
    POSE("{" HELD ",'locationBodyArm':'FOREHEAD','srcLocation':'HAND','srcSide':'BACK'}");
    EXPECT_BETWEEN(degrees_between(palm_normal("right"), Z_AXIS), 0, 25);
}
END_TEST

/* ---- Orientation ---- */

START_TEST(the_hand_points_and_the_palm_faces_as_the_table_says) {
    static const struct {
        const char *hand, *extfidir, *palmor;
        Vector pointing, palm;
    } rows[] = {
        {"right", "O", "D", {{0, 0, 1}}, {{0, -1, 0}}},
        {"right", "O", "U", {{0, 0, 1}}, {{0, 1, 0}}},
        {"right", "O", "L", {{0, 0, 1}}, {{1, 0, 0}}},
        {"left", "O", "R", {{0, 0, 1}}, {{-1, 0, 0}}},
        {"right", "U", "D", {{0, 1, 0}}, {{0, 0, 1}}},
        {"right", "U", "U", {{0, 1, 0}}, {{0, 0, -1}}},
        {"right", "U", "L", {{0, 1, 0}}, {{1, 0, 0}}},
        {"right", "L", "L", {{1, 0, 0}}, {{0, 0, -1}}},
        {"right", "L", "D", {{1, 0, 0}}, {{0, -1, 0}}},
        {"left", "R", "R", {{-1, 0, 0}}, {{0, 0, -1}}},
        {"right", "D", "D", {{0, -1, 0}}, {{0, 0, -1}}},
        {"right", "UI", "D", {{0, 1, -1}}, {{0, -1, -1}}},
        {"right", "IL", "R", {{1, 0, -1}}, {{-1, 0, -1}}},
        {"right", "UUL", "L", {{1, 2, 0}}, {{0, 0, -1}}},
        {"right", "O", "DL", {{0, 0, 1}}, {{1, -1, 0}}},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        POSE("{" HELD ",'hand':'%s','extfidir':'%s','palmor':'%s'}", rows[i].hand, rows[i].extfidir,
             rows[i].palmor);
        EXPECT_BETWEEN(degrees_between(hand_direction(rows[i].hand), rows[i].pointing), 0, 10);
        EXPECT_BETWEEN(degrees_between(palm_normal(rows[i].hand), rows[i].palm), 0, 15);
    }
}
END_TEST

START_TEST(a_palmor_alone_keeps_the_running_extfidir) {
    send("[{" IN_FRONT ",'extfidir':'OL','palmor':'D'},{'type':'gesture','start':1,'attackPeak':1."
         "5,'palmor':'U','secondPalmor':'L'}]");
    go(1.5);
    EXPECT_BETWEEN(degrees_between(hand_direction("right"), VECTOR(1, 0, 1)), 0, 2);
    EXPECT_BETWEEN(degrees_between(palm_normal("right"), VECTOR(1, sqrtf(2), -1)), 0, 2);
}
END_TEST

START_TEST(the_forearm_carries_the_twist_the_long_way_round) {
    send("[{" IN_FRONT ",'extfidir':'O','palmor':'DDR'},{'type':'gesture','start':1,'attackPeak':2,"
         "'palmor':'U'}]");
    go(1.5);
    EXPECT_BETWEEN(palm_normal("right").x, 0.7, 1);
    EXPECT_NEAR(local_turn("rightHand").x, 0, 1e-4);
}
END_TEST

SUITE("location", at_rest_the_arms_hang_relaxed, a_fingertip_reaches_every_location_and_side,
      locations_lie_down_the_body_in_order_and_on_their_sides,
      distance_displace_and_seconds_move_the_point, a_contact_follows_a_turning_head,
      a_contact_is_aimed_again_when_the_hand_changes_on_the_way,
      the_side_of_the_hand_that_touches_faces_the_body,
      the_hand_points_and_the_palm_faces_as_the_table_says,
      a_palmor_alone_keeps_the_running_extfidir, the_forearm_carries_the_twist_the_long_way_round)
