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

SUITE("handshape", the_twelve_handshapes_bend_the_right_fingers,
      spread_handshapes_part_their_fingers,
      thumbshapes_main_bends_and_second_shapes_change_the_hand)
