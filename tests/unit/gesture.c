/* Which arm moves, its strokes, and how gestures follow one another. */
#include "tests/unit/support/gestures.h"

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
    send(
        "[{" HELD
        ",'locationBodyArm':'CHEST','side':'RR','distance':0.4,'hand':'BOTH','lrSym':true},{" STROKE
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
        /* The hand gives a little to spare the wrist. */
        EXPECT_BETWEEN(degrees_between(hand_direction("right"), pointing), 0, 5);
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
        EXPECT_BETWEEN(wrist().y, 1.275, 1.55);
    }
    EXPECT_BETWEEN(curl_of(1), 0, 60);

    queue_two_signs("LEFT", 0);
    go(1.2);
    EXPECT_BETWEEN(wrist().y, 0.85, 0.95);
    queue_two_signs("RIGHT", 10);
    go(1.2);
    EXPECT_BETWEEN(wrist().y, 0.85, 0.95);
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
    EXPECT_BETWEEN(wrist().y, 0.85, 0.95);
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

START_TEST(a_short_roll_or_pointing_leaves_the_other_running) {
#define BRIEF "'type':'gesture','attackPeak':0.4,'relax':1,'end':1.5"
    POSE("[{" IN_FRONT ",'extfidir':'U'},{" BRIEF ",'palmor':'L'}]");
    go(3);
    EXPECT_BETWEEN(degrees_between(hand_direction("right"), Y_AXIS), 0, 20);
    POSE("[{" IN_FRONT ",'palmor':'U'},{" BRIEF ",'extfidir':'O'}]");
    go(3);
    EXPECT_BETWEEN(degrees_between(palm_normal("right"), Y_AXIS), 0, 45);
}
END_TEST

START_TEST(a_hand_with_no_location_is_raised_before_the_chest) {
    static const char *const facings[] = {"'U'", "'U','palmor':'R'", "'U','palmor':'U'",
                                          "'I','palmor':'R'", "'UL','palmor':'D'"};
    for (size_t i = 0; i < COUNT_OF(facings); i++) {
        POSE("{" HELD ",'extfidir':%s}", facings[i]);
        EXPECT_BETWEEN(wrist().z - position("rightUpperArm").z, 0.15, 0.5);
        EXPECT_BETWEEN(wrist().x, -0.6, position("leftUpperArm").x);
    }
}
END_TEST

SUITE("gesture", hand_and_dominance_choose_the_arm,
      lrSym_makes_a_mirror_image_and_BOTH_alone_does_not,
      udSym_and_ioSym_turn_the_non_dominant_hand_round,
      a_stroke_carries_the_wrist_and_keeps_the_orientation,
      strokes_add_up_until_a_location_cancels_them,
      a_move_that_is_too_quick_arrives_late_but_arrives,
      a_hand_waits_for_the_next_block_that_needs_it, a_hand_waits_whatever_else_the_two_blocks_hold,
      a_stop_brings_the_arm_down_promptly_whatever_it_was_doing,
      a_waiting_hand_is_let_go_when_that_block_is_stopped,
      a_shifted_pose_outlasts_a_stop_but_forgets_its_contact,
      a_short_roll_or_pointing_leaves_the_other_running,
      a_hand_with_no_location_is_raised_before_the_chest)
