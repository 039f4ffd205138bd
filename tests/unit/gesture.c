/* Gestures, measured by forward kinematics. Lengths are metres and angles degrees. */
#include "realizer/rig/rig.h"
#include "tests/unit/support/suite.h"

#include <string.h>

#define HELD "'type':'gesture','attackPeak':0.5,'relax':5,'end':6"
#define IN_FRONT HELD ",'locationBodyArm':'CHEST','side':'R','distance':0.4"
#define STROKE "'type':'gesture','motion':'DIRECTED','start':1,'attackPeak':2,'relax':3,'end':4"

static const char *const fingers[] = {"Thumb", "Index", "Middle", "Ring", "Little"};

static Vector wrist(void) {
    return position("rightHand");
}

static Vector chin(void) {
    return carry("head", player_rig()->anatomy.sites[SITE_CHIN][FLANK_NONE].point);
}

/* Plays one behaviour on a fresh character, up to its hold. */
#define POSE(...) (player_reset(), send(__VA_ARGS__), go(0.9))

/* ---- Locations ---- */

START_TEST(at_rest_the_arms_hang_relaxed) {
    EXPECT_BETWEEN(position("rightLowerArm").y, 1.1, 1.2);
    EXPECT_BETWEEN(wrist().y, 0.9, 1);
    EXPECT_BETWEEN(hand_direction("right").y, -1, -0.7);
    EXPECT_BETWEEN(metres_between(position("leftHand"), mirrored(wrist())), 0, 1e-5);
}
END_TEST

START_TEST(a_fingertip_reaches_every_location_and_side) {
    static const char *const flank_names[FLANK_COUNT] = {"null", "'RR'", "'R'", "'L'", "'LL'"};
    for (const Word *site = sites.words; site->name; site++) {
        for (Flank flank = FLANK_NONE; flank < FLANK_COUNT; flank++) {
            POSE("{" HELD ",'locationBodyArm':'%s','side':%s,'handshape':'FINGER_2','srcFinger':2,'"
                 "srcLocation':'TIP'}",
                 site->name, flank_names[flank]);
            Landmark goal = rig_landmark(player_rig(), (Site)site->value, flank, SIDE_RIGHT);
            /* A straight finger cannot touch everything round its own shoulder. */
            bool is_cramped =
                metres_between(goal.point,
                               player_rig()->anatomy.joints[joint_index("rightUpperArm")]) < 0.17;
            double allowed = is_cramped ? 0.1 : 0.015;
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
         "extfidir':'U','palmor':'U'},"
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
    POSE("{" HELD ",'locationBodyArm':'STOMACH','srcLocation':'HAND','srcSide':'PALMAR'}");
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

/* ---- Handshapes ---- */

static float curl_of(int finger) {
    Vector line =
        subtract(fingertip("right", fingers[finger]), position("right%sProximal", fingers[finger]));
    return degrees_between(line, hand_direction("right"));
}

static float between_tips(int a, int b) {
    return metres_between(fingertip("right", fingers[a]), fingertip("right", fingers[b]));
}

START_TEST(the_twelve_handshapes_bend_the_right_fingers) {
    /* From the index finger: straight, curved or curled. Then the thumb's gap to a fingertip. */
    static const struct {
        const char *name, *curls;
        int finger;
        double least, most;
    } rows[] = {
        {"FIST", "oooo", 1, 0.02, 0.09},         {"FINGER_2", "|ooo", 2, 0, 0.06},
        {"FINGER_23", "||oo", 3, 0, 0.06},       {"FINGER_23_SPREAD", "||oo", 3, 0, 0.06},
        {"FINGER_2345", "||||", 1, 0.04, 0.08},  {"FLAT", "||||", 1, 0.04, 0.08},
        {"PINCH_12", "cooo", 1, 0, 0.01},        {"PINCH_12_OPEN", "c|||", 1, 0, 0.01},
        {"PINCH_ALL", "cccc", 2, 0, 0.01},       {"CEE_12", "cooo", 1, 0.035, 0.07},
        {"CEE_12_OPEN", "c|||", 1, 0.035, 0.07}, {"CEE_ALL", "cccc", 2, 0.035, 0.07},
    };
    static const char kinds[] = "|co";
    static const double bounds[] = {0, 30, 110, 180};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        POSE("{" HELD ",'handshape':'%s'}", rows[i].name);
        for (int finger = 1; finger < 5; finger++) {
            const double *range = &bounds[strchr(kinds, rows[i].curls[finger - 1]) - kinds];
            EXPECT_BETWEEN(curl_of(finger), range[0], range[1]);
        }
        EXPECT_BETWEEN(between_tips(0, rows[i].finger), rows[i].least, rows[i].most);
    }
}
END_TEST

START_TEST(spread_handshapes_part_their_fingers) {
    static const char *const pairs[][2] = {{"FINGER_23", "FINGER_23_SPREAD"},
                                           {"FLAT", "FINGER_2345"}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        POSE("{" HELD ",'handshape':'%s'}", pairs[i][0]);
        EXPECT_BETWEEN(between_tips(1, 2), 0.015, 0.026);
        POSE("{" HELD ",'handshape':'%s'}", pairs[i][1]);
        EXPECT_BETWEEN(between_tips(1, 2), 0.04, 0.08);
    }
}
END_TEST

START_TEST(thumbshapes_main_bends_and_second_shapes_change_the_hand) {
    POSE("{" IN_FRONT ",'extfidir':'O','palmor':'L','handshape':'FIST','thumbshape':'OUT'}");
    EXPECT_BETWEEN(fingertip("right", "Thumb").y - position("rightIndexProximal").y, 0.07, 0.11);
    POSE("{" HELD ",'handshape':'FLAT','thumbshape':'OPPOSED'}");
    EXPECT_BETWEEN(dot(subtract(fingertip("right", "Thumb"), wrist()), palm_normal("right")), 0.08,
                   0.11);
    POSE("{" HELD ",'handshape':'FLAT','thumbshape':'ACROSS'}");
    EXPECT_BETWEEN(metres_between(fingertip("right", "Thumb"), position("rightLittleProximal")), 0,
                   0.03);
    POSE("{" HELD ",'handshape':'FINGER_2','thumbshape':'TOUCH'}");
    EXPECT_BETWEEN(between_tips(0, 1), 0, 0.01);
    POSE("{" HELD ",'handshape':'FLAT','mainBend':'BENT'}");
    EXPECT_NEAR(curl_of(2), 85, 1);
    POSE("{" HELD ",'handshape':'FLAT','secondHandshape':'FLAT','secondMainBend':'BENT'}");
    EXPECT_NEAR(curl_of(2), 42.5, 1);
}
END_TEST

/* ---- Hands and symmetry ---- */

START_TEST(hand_and_dominance_choose_the_arm) {
    static const struct {
        const char *dominant, *hand;
        bool left, right;
    } rows[] = {
        {"RIGHT", "null", false, true},          {"LEFT", "null", true, false},
        {"LEFT", "'RIGHT'", false, true},        {"RIGHT", "'LEFT'", true, false},
        {"RIGHT", "'BOTH'", true, true},         {"LEFT", "'DOMINANT'", true, false},
        {"LEFT", "'NON_DOMINANT'", false, true}, {"RIGHT", "'NON_DOMINANT'", true, false},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        POSE("{'type':'gesture','config':{'dominant':'%s'}}", rows[i].dominant);
        send("{" HELD ",'composition':'REPLACE','hand':%s,'locationBodyArm':'CHEST'}",
             rows[i].hand);
        go(2);
        EXPECT((position("leftHand").y > 1.2) == rows[i].left && (wrist().y > 1.2) == rows[i].right,
               "%s", player_context());
    }
}
END_TEST

START_TEST(lrSym_makes_a_mirror_image_and_BOTH_alone_does_not) {
    static const char sign[] = "'hand':'BOTH','extfidir':'UOL','palmor':'DL','handshape':'CEE_12','"
                               "srcContact':'2_PAD_RADIAL',"
                               "'displace':'RU','displaceDistance':0.05,'motion':'DIRECTED','"
                               "direction':'R','curve':'UL','curveSize':0.2";
    send("{" IN_FRONT ",%s,'lrSym':true}", sign);
    for (int frame = 0; frame < 70; frame++) {
        go(frame / 10.0);
        EXPECT_BETWEEN(
            metres_between(fingertip("left", "Thumb"), mirrored(fingertip("right", "Thumb"))), 0,
            1e-4);
    }
    POSE("{" IN_FRONT ",%s}", sign);
    EXPECT_BETWEEN(position("leftHand").x, -0.5, -0.1);
}
END_TEST

START_TEST(udSym_and_ioSym_turn_the_non_dominant_hand_round) {
    send("[{" IN_FRONT ",'hand':'BOTH','lrSym':true},{" STROKE
         ",'hand':'BOTH','direction':'UO','distance':0.1,'udSym':true,'ioSym':true}]");
    go(1);
    Vector left = position("leftHand");
    Vector right = wrist();
    go(2);
    EXPECT_BETWEEN(degrees_between(subtract(wrist(), right), VECTOR(0, 1, 1)), 0, 1);
    EXPECT_BETWEEN(degrees_between(subtract(position("leftHand"), left), VECTOR(0, -1, -1)), 0, 1);
}
END_TEST

/* ---- Directed motion ---- */

START_TEST(a_stroke_carries_the_wrist_and_keeps_the_orientation) {
    static const struct {
        const char *attributes;
        Vector midway, end;
    } rows[] = {
        {"'direction':'U'", {{0, 0.1F, 0}}, {{0, 0.2F, 0}}},
        {"'direction':'R','distance':0.1", {{-0.05F, 0, 0}}, {{-0.1F, 0, 0}}},
        {"'direction':'D','secondDirection':'I','distance':0.1414",
         {{0, -0.05F, -0.05F}},
         {{0, -0.1F, -0.1F}}},
        {"'direction':'R','curve':'U','curveSize':0.2", {{-0.1F, 0.075F, 0}}, {{-0.2F, 0, 0}}},
        {"'direction':'U','curve':'U','curveSize':0.2,'distance':0",
         {{0, 0, -0.075F}},
         {{0, 0, 0}}},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        POSE("[{" IN_FRONT ",'extfidir':'UOO','palmor':'DL'},{" STROKE ",%s}]", rows[i].attributes);
        Vector start = wrist();
        Vector pointing = hand_direction("right");
        go(1.5);
        EXPECT_BETWEEN(metres_between(wrist(), add(start, rows[i].midway)), 0, 0.003);
        EXPECT_BETWEEN(degrees_between(hand_direction("right"), pointing), 0, 2);
        go(2.5);
        EXPECT_BETWEEN(metres_between(wrist(), add(start, rows[i].end)), 0, 0.003);
        go(4);
        EXPECT_BETWEEN(metres_between(wrist(), start), 0, 0.001);
    }
}
END_TEST

START_TEST(strokes_add_up_until_a_location_cancels_them) {
    POSE("[{" IN_FRONT "},{" STROKE ",'direction':'U','distance':0.1},{" STROKE
         ",'direction':'R','distance':0.1}]");
    Vector start = wrist();
    go(2);
    EXPECT_BETWEEN(metres_between(wrist(), add(start, VECTOR(-0.1F, 0.1F, 0))), 0, 0.002);
    send("{" IN_FRONT "}");
    go(2.5);
    EXPECT_BETWEEN(metres_between(wrist(), start), 0, 0.002);
}
END_TEST

/* ---- Time ---- */

START_TEST(a_move_that_is_too_quick_arrives_late_but_arrives) {
    POSE("{" HELD ",'locationBodyArm':'FOREHEAD'}");
    Vector goal = wrist();
    player_reset();
    send("{'type':'gesture','locationBodyArm':'FOREHEAD','attackPeak':0,'relax':0,'end':0}");
    float nearest = INFINITY;
    for (int frame = 0; frame < 100; frame++) {
        go(frame / 200.0);
        nearest = fminf(nearest, metres_between(wrist(), goal));
        EXPECT(frame > 20 || nearest > 0.05, "it is there already %s", player_context());
    }
    EXPECT_BETWEEN(nearest, 0, 0.002);
}
END_TEST

static void queue_two_signs(const char *second_hand, double second_start) {
    player_reset();
    send("{'type':'gesture','locationBodyArm':'CHIN','handshape':'FIST','attackPeak':0.4,'relax':0."
         "6,'end':1.2}");
    send("{'type':'gesture','id':'next','composition':'APPEND','hand':'%s','locationBodyArm':'"
         "CHEST','start':%g}",
         second_hand, second_start);
}

START_TEST(a_hand_waits_for_the_next_block_that_needs_it) {
    queue_two_signs("RIGHT", 0.3);
    for (int frame = 4; frame < 22; frame++) {
        go(frame / 10.0);
        EXPECT_BETWEEN(wrist().y, 1.29, 1.55);
    }
    EXPECT_BETWEEN(curl_of(1), 0, 60);

    queue_two_signs("LEFT", 0);
    go(1.2);
    EXPECT_BETWEEN(wrist().y, 0.9, 1);
    queue_two_signs("RIGHT", 10);
    go(1.2);
    EXPECT_BETWEEN(wrist().y, 0.9, 1);
}
END_TEST

START_TEST(a_hand_waits_whatever_else_the_two_blocks_hold) {
    static const char chin_block[] =
        "{'type':'gesture','locationBodyArm':'CHIN','start':0.5,'end':2}";
    static const char *const cases[][3] = {
        {"{'gloss':'-'}", "{'type':'gesture','config':{'dominant':'RIGHT'}}", "{'gloss':'-'}"},
        {"{'type':'gesture','handshape':'FIST','relax':1.6,'end':2}", "{'gloss':'-'}",
         "{'gloss':'-'}"},
        {"{'gloss':'-'}", "{'gloss':'-'}", "{'type':'gesture','handshape':'FIST'}"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        player_reset();
        send("[{'type':'gesture','locationBodyArm':'FOREHEAD'},%s]", cases[i][0]);
        send("{'composition':'APPEND','data':[%s]}", cases[i][1]);
        send("{'composition':'APPEND','data':[%s,%s]}", cases[i][2], chin_block);
        for (int frame = 4; frame < 28; frame++) {
            go(frame / 10.0);
            EXPECT_BETWEEN(wrist().y, 1.45, 1.7);
        }
    }
}
END_TEST

START_TEST(a_stop_brings_the_arm_down_promptly_whatever_it_was_doing) {
    static const char *const blocks[] = {
        "{'gesture':[{'extfidir':'U','shift':true,'attackPeak':3},{'palmor':'D','shift':true,'"
        "attackPeak':3}]}",
        "[{'type':'gesture','motion':'DIRECTED','direction':'U','distance':0.4,'attackPeak':0.3,'"
        "relax':0.5,'end':20},"
        "{'type':'gesture','locationBodyArm':'CHEST','start':0.6,'attackPeak':15}]",
        "[{'type':'gesture','start':0.95,'attackPeak':0.95,'relax':0.95,'end':1.25,'"
        "locationBodyArm':'CHIN','srcContact':'2_TIP','palmor':'L','motion':'DIRECTED','direction':"
        "'OR'},"
        "{'type':'gesture','start':0.95,'attackPeak':0.95,'relax':3,'motion':'DIRECTED','direction'"
        ":'O'}]",
        "{'type':'gesture','locationBodyArm':'HEAD','extfidir':'U','handshape':'FIST','shift':true,"
        "'attackPeak':3}",
    };
    Snapshot rest = snapshot();
    for (size_t i = 0; i < COUNT_OF(blocks); i++) {
        POSE("%s", blocks[i]);
        go(1);
        send("{'type':'stop'}");
        go(2);
        Snapshot after = snapshot();
        EXPECT_BETWEEN(degrees_apart(&rest, &after), 0, 0.6);
    }
}
END_TEST

START_TEST(a_waiting_hand_is_let_go_when_that_block_is_stopped) {
    queue_two_signs("RIGHT", 1);
    go(1);
    send("{'type':'stop','id':'next'}");
    go(1.6);
    EXPECT_BETWEEN(wrist().y, 0.9, 1);
}
END_TEST

START_TEST(a_shifted_pose_outlasts_a_stop_but_forgets_its_contact) {
    POSE("{" HELD ",'locationBodyArm':'CHEST','distance':0.3,'extfidir':'U','handshape':'FIST'}");
    Snapshot bare = snapshot();
    POSE("{" HELD ",'locationBodyArm':'CHEST','distance':0.3,'extfidir':'U','handshape':'FIST','"
         "srcContact':'2_MID','shift':true}");
    send("{'type':'stop'}");
    go(9);
    Snapshot shifted = snapshot();
    EXPECT_BETWEEN(degrees_apart(&bare, &shifted), 0, 1);
    ck_assert(bml_character_is_settled(player_character()));
}
END_TEST

SUITE("gesture", at_rest_the_arms_hang_relaxed, a_fingertip_reaches_every_location_and_side,
      locations_lie_down_the_body_in_order_and_on_their_sides,
      distance_displace_and_seconds_move_the_point, a_contact_follows_a_turning_head,
      a_contact_is_aimed_again_when_the_hand_changes_on_the_way,
      the_side_of_the_hand_that_touches_faces_the_body,
      the_hand_points_and_the_palm_faces_as_the_table_says,
      a_palmor_alone_keeps_the_running_extfidir, the_forearm_carries_the_twist_the_long_way_round,
      the_twelve_handshapes_bend_the_right_fingers, spread_handshapes_part_their_fingers,
      thumbshapes_main_bends_and_second_shapes_change_the_hand, hand_and_dominance_choose_the_arm,
      lrSym_makes_a_mirror_image_and_BOTH_alone_does_not,
      udSym_and_ioSym_turn_the_non_dominant_hand_round,
      a_stroke_carries_the_wrist_and_keeps_the_orientation,
      strokes_add_up_until_a_location_cancels_them,
      a_move_that_is_too_quick_arrives_late_but_arrives,
      a_hand_waits_for_the_next_block_that_needs_it, a_hand_waits_whatever_else_the_two_blocks_hold,
      a_stop_brings_the_arm_down_promptly_whatever_it_was_doing,
      a_waiting_hand_is_let_go_when_that_block_is_stopped,
      a_shifted_pose_outlasts_a_stop_but_forgets_its_contact)
