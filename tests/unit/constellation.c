/* The hands meeting each other, and contacts that are kept up. */
#include "tests/unit/support/gestures.h"

#define BOTH_READY                                                                                 \
    HELD ",'hand':'BOTH','lrSym':true,'locationBodyArm':'CHEST','side':'RR','distance':0.4,'"      \
         "extfidir':'OL','palmor':'L','handshape':'FINGER_2'"
#define MEET LATER(1, 1.5) ",'handConstellation':true"

static Vector tips_apart(void) {
    return subtract(fingertip("right", "Index"), fingertip("left", "Index"));
}

START_TEST(the_named_hand_goes_to_the_other_or_both_go_halfway) {
    static const struct {
        const char *hand;
        float right_share;
    } rows[] = {{"RIGHT", 1}, {"LEFT", 0}, {"NON_DOMINANT", 0}, {"BOTH", 0.5F}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        POSE("[{" BOTH_READY "},{" MEET ",'hand':'%s'}]", rows[i].hand);
        Vector expected = glms_vec3_lerp(fingertip("right", "Index"), fingertip("left", "Index"),
                                         rows[i].right_share);
        go(1.5);
        EXPECT_BETWEEN(magnitude(tips_apart()), 0, 0.002);
        EXPECT_POINT(fingertip("right", "Index"), expected, 0.03);
    }
}
END_TEST

START_TEST(a_fingertip_lands_on_each_part_and_side_of_the_other_arm) {
    static const struct {
        const char *keys, *from, *to;
        float along;
        Vector side; /* in the T-pose */
    } rows[] = {
        {"'dstFinger':2,'dstLocation':'BASE','dstSide':'RADIAL'",
         "IndexProximal",
         "IndexIntermediate",
         0.5F,
         {{0, 0, 1}}},
        {"'dstContact':'2_MID_BACK'", "IndexIntermediate", "IndexDistal", 0.5F, {{0, 1, 0}}},
        {"'dstContact':'2_BASE_BACK','secondDstContact':'2_MID_BACK'",
         "IndexProximal",
         "IndexDistal",
         0.55F,
         {{0, 1, 0}}},
        {"'dstLocation':'HAND','dstSide':'BACK'", "Hand", "MiddleProximal", 0.55F, {{0, 1, 0}}},
        {"'dstLocation':'WRIST','dstSide':'BACK'", "Hand", "Hand", 0, {{0, 1, 0}}},
        {"'dstLocation':'WRIST','dstSide':'RIGHT'", "Hand", "Hand", 0, {{0, 0, 1}}},
        {"'dstLocation':'FOREARM','dstSide':'RADIAL'", "LowerArm", "Hand", 0.5F, {{0, 0, 1}}},
        {"'dstLocation':'UPPER_ARM','dstSide':'FRONT'", "UpperArm", "LowerArm", 0.5F, {{0, 0, 1}}},
        {"'dstLocation':'ELBOW','dstSide':'RIGHT'", "UpperArm", "LowerArm", 1, {{0, -1, 0}}},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        POSE("[{" HELD ",'hand':'LEFT','locationBodyArm':'CHEST','side':'L','distance':0.5,'"
             "extfidir':'OR','palmor':'D','handshape':'FLAT'},"
             "{" HELD ",'handshape':'FINGER_2','handConstellation':true,'srcFinger':2,'srcLocation'"
             ":'TIP',%s}]",
             rows[i].keys);
        Vector bone = glms_vec3_lerp(position("left%s", rows[i].from),
                                     position("left%s", rows[i].to), rows[i].along);
        Vector offset = subtract(fingertip("right", "Index"), bone);
        EXPECT_BETWEEN(magnitude(offset), 0.006, 0.048);
        EXPECT_BETWEEN(degrees_between(offset, rotate(turn("left%s", rows[i].from), rows[i].side)),
                       0, 40);
    }
}
END_TEST

START_TEST(the_source_may_be_any_part_or_midway_between_two) {
    POSE("[{" BOTH_READY "},{" MEET ",'srcFinger':1,'srcLocation':'TIP','secondSrcFinger':2,'"
         "secondSrcLocation':'TIP','handshape':'CEE_12'}]");
    go(1.5);
    EXPECT_POINT(midpoint(fingertip("right", "Thumb"), fingertip("right", "Index")),
                 fingertip("left", "Index"), 0.003);

    POSE("{" HELD ",'hand':'BOTH','handshape':'FLAT','handConstellation':true,'srcContact':'HAND_"
         "PALMAR','dstContact':'HAND_PALMAR'}");
    EXPECT_BETWEEN(degrees_between(palm_normal("right"), X_AXIS), 0, 10);
    EXPECT_NEAR(metres_between(position("leftMiddleProximal"), position("rightMiddleProximal")),
                0.03, 0.012);
    EXPECT_BETWEEN(wrist().z, 0.17, 0.5);
}
END_TEST

START_TEST(distance_holds_the_points_apart_along_a_direction) {
    const float arm = player_rig()->limbs[0].length;
    static const struct {
        const char *keys;
        Vector apart;
    } rows[] = {
        {"'distance':0.2", {{-0.2F, 0, 0}}},
        {"'distance':0.2,'hand':'BOTH'", {{-0.2F, 0, 0}}},
        {"'distance':0.1,'hand':'LEFT'", {{-0.1F, 0, 0}}},
        {"'distance':0.2,'distanceDirection':'U'", {{0, 0.2F, 0}}},
        {"'distance':-0.2,'distanceDirection':'U'", {{0, -0.2F, 0}}},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        POSE("[{" BOTH_READY "},{" MEET ",%s}]", rows[i].keys);
        go(1.5);
        EXPECT_POINT(tips_apart(), scale(rows[i].apart, arm), 0.002);
    }
}
END_TEST

START_TEST(a_later_location_ends_it_and_one_that_starts_with_it_does_not) {
    POSE("[{" HELD ",'hand':'BOTH','handConstellation':true},{" BOTH_READY "},"
         "{" LATER(1, 1.5) ",'locationBodyArm':'CHEST','side':'RR','distance':0.4}]");
    EXPECT_BETWEEN(magnitude(tips_apart()), 0, 0.002);
    Vector left = position("leftHand");
    go(1.5);
    EXPECT_BETWEEN(wrist().x, -0.3, -0.2);
    EXPECT_POINT(position("leftHand"), left, 0.001);
}
END_TEST

START_TEST(motions_add_to_it_and_those_before_it_do_not_spoil_it) {
#define UP "'motion':'DIRECTED','direction':'U','distance':0.08"
    send("[{" BOTH_READY "},{" LATER(0.5, 0.9) "," UP "},{" MEET "},{" LATER(2, 2.5) "," UP "}]");
    go(1.5);
    EXPECT_BETWEEN(magnitude(tips_apart()), 0, 0.002);
    go(2.5);
    EXPECT_POINT(tips_apart(), VECTOR(0, 0.08F, 0), 0.005);
}
END_TEST

START_TEST(it_is_aimed_again_when_a_hand_changes_on_the_way) {
    send("[{" BOTH_READY "},{" MEET
         "},{" LATER(1.2, 1.5) ",'hand':'LEFT','extfidir':'U','palmor':'R'}]");
    go(1.55);
    EXPECT_BETWEEN(magnitude(tips_apart()), 0, 0.003);
}
END_TEST

/* The largest gap while the hand changes, from 2 to 3 seconds. */
static float largest_gap(Vector (*goal)(void)) {
    float largest = 0;
    for (int step = 0; step <= 30; step++) {
        go(2 + step / 30.0);
        largest = fmaxf(largest, metres_between(fingertip("right", "Index"), goal()));
    }
    return largest;
}

static Vector left_tip(void) {
    return fingertip("left", "Index");
}

static Vector before_chin(void) {
    return add_scaled(chin(), Z_AXIS, 0.2F * player_rig()->limbs[0].length);
}

START_TEST(keepUpdatingContact_holds_a_contact_while_the_hands_change) {
#define BEND LATER(2, 2.8) ",'handshape':'FINGER_2','mainBend':'BENT'"
    for (int keeps = 0; keeps <= 1; keeps++) {
        const char *flag = keeps ? "true" : "false";
        float least = keeps ? 0 : 0.05F;
        float most = keeps ? 0.004F : 1;
        POSE("[{" HELD
             ",'locationBodyArm':'CHIN','distance':0.2,'srcContact':'2_TIP','handshape':'FINGER_2',"
             "'extfidir':'U','palmor':'L','keepUpdatingContact':%s},{" BEND "}]",
             flag);
        float gap = largest_gap(before_chin);
        EXPECT_BETWEEN(gap, least, most);

        POSE("[{" BOTH_READY "},{" MEET ",'hand':'BOTH','keepUpdatingContact':%s},{" BEND "}]",
             flag);
        gap = largest_gap(left_tip);
        EXPECT_BETWEEN(gap, least, most);

        POSE(
            "[{" BOTH_READY "},{" MEET ",'keepUpdatingContact':%s},"
            "{" LATER(2, 2.8) ",'hand':'LEFT','locationBodyArm':'NECK','side':'L','distance':0.4}]",
            flag);
        gap = largest_gap(left_tip);
        EXPECT_BETWEEN(gap, least, most);
    }
}
END_TEST

START_TEST(the_hands_stay_together_until_the_next_sign_moves_them) {
    send("{'type':'gesture','hand':'BOTH','handConstellation':true,'handshape':'FINGER_2','"
         "attackPeak':0.4,'relax':1,'end':1.5}");
    send("{" BOTH_READY ",'composition':'APPEND'}");
    go(1.49);
    EXPECT_BETWEEN(magnitude(tips_apart()), 0, 0.003);
    go(2);
    EXPECT_BETWEEN(magnitude(tips_apart()), 0.1, 1);
}
END_TEST

START_TEST(a_kept_constellation_is_on_time_while_either_hand_travels) {
    static const char *const pairs[][2] = {
        {"LEFT", "RIGHT"}, {"RIGHT", "LEFT"}, {"LEFT", "BOTH"}, {"RIGHT", "BOTH"}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        POSE("[{" HELD ",'hand':'%s','locationBodyArm':'CHIN','distance':0.2},"
             "{" HELD ",'hand':'%s','handConstellation':true,'keepUpdatingContact':true}]",
             pairs[i][0], pairs[i][1]);
        EXPECT_BETWEEN(magnitude(tips_apart()), 0, 0.01);
    }
}
END_TEST

START_TEST(the_touched_hand_waits_for_a_queued_constellation) {
#define TOUCH "'type':'gesture','handConstellation':true,'attackPeak':0.6,'relax':1,'end':1.7"
    POSE("{" TOUCH "}");
    send("{" TOUCH ",'composition':'APPEND'}");
    Vector held = position("leftHand");
    for (int step = 10; step <= 25; step++) {
        go(step / 10.0);
        EXPECT_POINT(position("leftHand"), held, 0.01);
    }
}
END_TEST

START_TEST(the_last_of_a_flood_of_constellations_is_made_and_kept) {
    for (int i = 0; i < 300; i++) {
        go(i / 1000.0);
        send("{" HELD ",'hand':'BOTH','handConstellation':true,'dstFinger':%d}", 3 + i % 3);
    }
    send("[{" HELD ",'hand':'BOTH','handConstellation':true,'keepUpdatingContact':true},{" BEND
         "}]");
    go(4);
    EXPECT_BETWEEN(magnitude(tips_apart()), 0, 0.004);
    go(8);
    EXPECT_BETWEEN(magnitude(tips_apart()), 0.2, 1);
}
END_TEST

SUITE("constellation", the_named_hand_goes_to_the_other_or_both_go_halfway,
      a_fingertip_lands_on_each_part_and_side_of_the_other_arm,
      the_source_may_be_any_part_or_midway_between_two,
      distance_holds_the_points_apart_along_a_direction,
      a_later_location_ends_it_and_one_that_starts_with_it_does_not,
      motions_add_to_it_and_those_before_it_do_not_spoil_it,
      it_is_aimed_again_when_a_hand_changes_on_the_way,
      keepUpdatingContact_holds_a_contact_while_the_hands_change,
      the_hands_stay_together_until_the_next_sign_moves_them,
      a_kept_constellation_is_on_time_while_either_hand_travels,
      the_touched_hand_waits_for_a_queued_constellation,
      the_last_of_a_flood_of_constellations_is_made_and_kept)
