/* The fingers and the thumb. */
#include "tests/unit/support/gestures.h"

#include <string.h>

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

static float pinch_gap(const char *finger) {
    return metres_between(fingertip("right", "Thumb"), fingertip("right", finger));
}

static float joint_degrees(const char *joint) {
    return angle_between(IDENTITY_ROTATION, local_turn("right%s", joint)) / DEGREES(1);
}

START_TEST(tco_opens_and_closes_the_gap) {
    static const char *const shapes[] = {"'CEE_12','tco':-1", "'CEE_12','tco':-0.4", "'CEE_12'",
                                         "'CEE_12','tco':0.4", "'CEE_12','tco':1"};
    float last = -1;
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        POSE("{" IN_FRONT ",'handshape':%s}", shapes[i]);
        EXPECT_BETWEEN(pinch_gap("Index"), last + 0.008, i == 0 ? 0.01 : 0.2);
        last = pinch_gap("Index");
    }
    POSE("{" IN_FRONT ",'handshape':'PINCH_12','tco':0.4}");
    float whole = pinch_gap("Index");
    POSE("{" IN_FRONT ",'handshape':'PINCH_12','secondHandshape':'PINCH_12','secondtco':0.4}");
    EXPECT_BETWEEN(pinch_gap("Index"), 0.35 * whole, 0.7 * whole);
    EXPECT_BETWEEN(whole, 0.03, 0.08);
}
END_TEST

START_TEST(the_thumb_touches_in_every_kind_of_pinch) {
    static const char *const rows[][2] = {
        {"'PINCH_12','mainBend':'BENT'", "Index"},
        {"'PINCH_ALL','mainBend':'HALF_BENT'", "Middle"},
        {"'PINCH_12','secondHandshape':'PINCH_12','secondMainBend':'BENT'", "Index"},
        {"'PINCH_12_OPEN','specialFingers':'4'", "Ring"},
        {"'PINCH_12','specialFingers':'5'", "Little"},
        {"'PINCH_12','bend2':'643'", "Index"},
        {"'FLAT','mainBend':'ROUND','thumbTarget':'3_TIP'", "Middle"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        POSE("{" IN_FRONT ",'handshape':%s}", rows[i][0]);
        EXPECT_BETWEEN(pinch_gap(rows[i][1]), 0, 0.01);
    }
}
END_TEST

START_TEST(the_keys_of_thumbTarget_move_the_thumb_about_it) {
#define ON_MIDDLE IN_FRONT ",'handshape':'FLAT','mainBend':'ROUND','thumbTarget':'3_TIP'"
    POSE("{" ON_MIDDLE ",'thumbSource':'PAD'}");
    EXPECT_BETWEEN(pinch_gap("Middle"), 0.006, 0.025);
    POSE("{" ON_MIDDLE ",'thumbDistance':0.3}");
    EXPECT_BETWEEN(pinch_gap("Middle"), 0.02, 0.04);
    POSE("{" IN_FRONT ",'handshape':'FIST','thumbTarget':'2_MID_RADIAL'}");
    Vector knuckle = position("rightThumbDistal");
    Vector tip = fingertip("right", "Thumb");
    POSE("{" IN_FRONT ",'handshape':'FIST','thumbTarget':'2_MID_RADIAL','thumbSplay':1}");
    EXPECT_POINT(fingertip("right", "Thumb"), tip, 0.002);
    EXPECT_BETWEEN(metres_between(position("rightThumbDistal"), knuckle), 0.003, 0.03);
}
END_TEST

START_TEST(specialFingers_moves_the_selection) {
    static const char *const rows[][2] = {
        {"'FINGER_2','specialFingers':'5'", "ccc|"},
        {"'FINGER_23_SPREAD','specialFingers':25", "|cc|"},
        {"'FLAT','specialFingers':'345'", "c|||"},
        {"'FIST','specialFingers':'2'", "c|||"},
        {"'FINGER_2','specialFingers':'34','mainBend':'STRAIGHT'", "c||c"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        POSE("{" IN_FRONT ",'handshape':%s}", rows[i][0]);
        for (int finger = 1; finger < FINGER_COUNT; finger++) {
            bool is_straight = rows[i][1][finger - 1] == '|';
            EXPECT_BETWEEN(curl_of(finger), is_straight ? 0 : 100, is_straight ? 30 : 180);
        }
    }
}
END_TEST

START_TEST(each_bend_sets_its_own_finger_by_name_digits_or_fractions) {
    static const struct {
        const char *before, *bend;
        float base, middle, tip;
    } rows[] = {
        {"", "'900'", 90, 0, 0},
        {"", "'099'", 0, 105, 80},
        {"", "'333'", 30, 35, 27},
        {"", "'HALF_BENT'", 45, 0, 0},
        {"", "[0.5,0,1]", 45, 0, 80},
        {"{'type':'gesture','config':{'handshapeBendRange':4}},", "'249'", 45, 105, 80},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        for (int finger = 1; finger < FINGER_COUNT; finger++) {
            POSE("[%s{" IN_FRONT ",'handshape':'FLAT','bend%d':%s}]", rows[i].before, finger + 1,
                 rows[i].bend);
            EXPECT_NEAR(
                angle_between(IDENTITY_ROTATION, local_turn("right%sProximal", fingers[finger])) /
                    DEGREES(1),
                rows[i].base, 2.5);
            EXPECT_NEAR(angle_between(IDENTITY_ROTATION,
                                      local_turn("right%sIntermediate", fingers[finger])) /
                            DEGREES(1),
                        rows[i].middle, 1);
            EXPECT_NEAR(
                angle_between(IDENTITY_ROTATION, local_turn("right%sDistal", fingers[finger])) /
                    DEGREES(1),
                rows[i].tip, 1);
            EXPECT_BETWEEN(curl_of(finger % 4 + 1), 0, 5);
        }
    }
    POSE("{" IN_FRONT ",'handshape':'FLAT','bend1':'099'}");
    EXPECT_NEAR(joint_degrees("ThumbProximal") + joint_degrees("ThumbDistal"), 125, 2);
    POSE("{" IN_FRONT ",'handshape':'FLAT','bend1':'000'}");
    float out = pinch_gap("Little");
    POSE("{" IN_FRONT ",'handshape':'FLAT','bend1':'900'}");
    EXPECT_BETWEEN(pinch_gap("Little"), 0, out - 0.03);
}
END_TEST

START_TEST(splay_spreads_straight_fingers_and_fades_as_they_bend) {
    static const struct {
        const char *keys;
        float degrees[FINGER_COUNT]; /* towards the thumb */
    } rows[] = {
        {"'mainSplay':1", {0, 20, 0, -20, -40}},
        {"'splay1':1", {20, 0, 0, 0, 0}},
        {"'splay2':-0.5", {0, -10, 0, 0, 0}},
        {"'splay3':1", {0, 0, 20, 0, 0}},
        {"'splay4':0.5", {0, 0, 0, -10, -10}},
        {"'mainSplay':0.5,'splay5':0", {0, 10, 0, -10, -10}},
    };
    float plain[FINGER_COUNT];
    for (size_t i = 0; i <= COUNT_OF(rows); i++) {
        POSE("{" IN_FRONT ",'handshape':'FLAT','thumbshape':'OUT',%s}",
             i ? rows[i - 1].keys : "'mainSplay':0");
        for (int finger = 0; finger < FINGER_COUNT; finger++) {
            Vector bone = subtract(
                fingertip("right", fingers[finger]),
                position("right%s%s", fingers[finger], finger ? "Proximal" : "Metacarpal"));
            bone = rotate(inverse(turn("rightHand")), bone);
            float degrees = atan2f(bone.z, -bone.x) / DEGREES(1);
            plain[finger] = i ? plain[finger] : degrees;
            EXPECT_NEAR(degrees - plain[finger], i ? rows[i - 1].degrees[finger] : 0, 1);
        }
    }
    POSE("{" IN_FRONT ",'handshape':'FLAT','mainBend':'BENT'}");
    Vector tip = fingertip("right", "Index");
    POSE("{" IN_FRONT ",'handshape':'FLAT','mainBend':'BENT','mainSplay':1}");
    EXPECT_POINT(fingertip("right", "Index"), tip, 0.003);
}
END_TEST

SUITE("handshape", tco_opens_and_closes_the_gap, the_thumb_touches_in_every_kind_of_pinch,
      the_keys_of_thumbTarget_move_the_thumb_about_it, specialFingers_moves_the_selection,
      each_bend_sets_its_own_finger_by_name_digits_or_fractions,
      splay_spreads_straight_fingers_and_fades_as_they_bend,
      the_twelve_handshapes_bend_the_right_fingers, spread_handshapes_part_their_fingers,
      thumbshapes_main_bends_and_second_shapes_change_the_hand)
