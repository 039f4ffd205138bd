/* Circles, zigzags, wrist motions and fingerplay, and how strokes follow each other. */
#include "tests/unit/support/gestures.h"

#define HANDSHAKE                                                                                  \
    "'locationBodyArm':'CHEST','distance':0.35,'extfidir':'O','palmor':'L','handshape':'FLAT'"
#define CLEAR HELD "," HANDSHAKE ",'side':'R'"
#define PATH "'type':'gesture','start':1,'attackPeak':3,'relax':4,'end':5"
#define OSCILLATION "'type':'gesture','start':1,'attackPeak':1.5,'relax':4,'end':4.5"

enum { STEPS = 240 };

typedef struct {
    Box box; /* of the wrist, from where it started */
    Vector end;
    float length;
    Vector area; /* swept, by the right-hand rule */
} Trace;

static Trace trace(const char *hand, double from, double until) {
    go(from);
    Vector start = position("%sHand", hand);
    Trace trace = {.box = EMPTY_BOX};
    for (int step = 1; step <= STEPS; step++) {
        go(from + (until - from) * step / STEPS);
        Vector here = subtract(position("%sHand", hand), start);
        trace.length += metres_between(here, trace.end);
        trace.area = add_scaled(trace.area, cross(trace.end, here), 0.5F);
        trace.box = box_with(trace.box, here);
        trace.end = here;
    }
    return trace;
}

static Trace trace_path(const char *attributes) {
    player_reset();
    send("[{" CLEAR "},{" PATH ",%s}]", attributes);
    return trace("right", 1, 3);
}

START_TEST(a_circle_starts_at_its_top_and_turns_clockwise_about_its_direction) {
    static const struct {
        const char *keys;
        Vector axis, centre;
    } rows[] = {
        {"'direction':'O'", {{0, 0, 1}}, {{0, -1, 0}}},
        {"'direction':'I'", {{0, 0, -1}}, {{0, -1, 0}}},
        {"'direction':'L'", {{1, 0, 0}}, {{0, -1, 0}}},
        {"'direction':'U'", {{0, 1, 0}}, {{0, 0, 1}}},
        {"'direction':'D'", {{0, -1, 0}}, {{0, 0, -1}}},
        {"'direction':'O','secondDirection':'R'", {{-1, 0, 1}}, {{0, -1, 0}}},
        {"'direction':'O','startAngle':90,'endAngle':450", {{0, 0, 1}}, {{1, 0, 0}}},
        {"'direction':'O','endAngle':-360", {{0, 0, -1}}, {{0, -1, 0}}},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        char *keys = memory_format("'motion':'CIRCULAR',%s", rows[i].keys);
        Trace circle = trace_path(keys);
        free(keys);
        EXPECT_NEAR(circle.length, 2 * M_PI * 0.05, 0.004);
        EXPECT_POINT(circle.end, (Vector){0}, 0.001);
        EXPECT_POINT(midpoint(circle.box.low, circle.box.high), scale(rows[i].centre, 0.05F),
                     0.002);
        EXPECT_BETWEEN(degrees_between(circle.area, rows[i].axis), 0, 2);
    }
}
END_TEST

START_TEST(an_arc_stays_where_it_ends_and_an_ellipse_is_squeezed) {
    Trace arc = trace_path("'motion':'CIRCULAR','direction':'O','distance':0.08,'endAngle':90");
    EXPECT_POINT(arc.end, VECTOR(-0.08F, -0.08F, 0), 0.001);
    EXPECT_BETWEEN(trace("right", 3, 4).length, 0, 0.001);

    Trace simd_splat = trace_path("'motion':'CIRCULAR','direction':'O','ellipseAxisRatio':0.4");
    EXPECT_POINT(subtract(simd_splat.box.high, simd_splat.box.low), VECTOR(0.1F, 0.04F, 0), 0.002);
    Trace tall = trace_path(
        "'motion':'CIRCULAR','direction':'O','ellipseAxisRatio':0.4,'ellipseAxisDirection':'U'");
    EXPECT_POINT(subtract(tall.box.high, tall.box.low), VECTOR(0.04F, 0.1F, 0), 0.002);
}
END_TEST

START_TEST(a_circle_with_no_peak_takes_nearly_all_its_time) {
    send("[{" CLEAR "},{'type':'gesture','motion':'CIRCULAR','direction':'O','start':1,'end':3}]");
    EXPECT_BETWEEN(trace("right", 1, 2).length / (2 * M_PI * 0.05), 0.5, 0.7);
    EXPECT_BETWEEN(trace("right", 2, 2.7).length / (2 * M_PI * 0.05), 0.3, 0.5);
}
END_TEST

START_TEST(several_turns_go_at_an_even_speed) {
    send("[{" CLEAR "},{" PATH ",'motion':'CIRCULAR','direction':'O','endAngle':1440}]");
    float early = trace("right", 1.3, 1.5).length;
    EXPECT_NEAR(trace("right", 1.9, 2.1).length, early, 0.002);
}
END_TEST

START_TEST(a_zigzag_crosses_its_path_as_wide_and_as_often_as_asked) {
    static const char *const paths[] = {"'DIRECTED','direction':'R','distance':0.1",
                                        "'CIRCULAR','direction':'U'"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        player_reset();
        send("[{" CLEAR "},{" PATH ",'motion':%s,'zigzag':'U','zigzagSize':0.04,'zigzagSpeed':3}]",
             paths[i]);
        go(1);
        float level = wrist().y;
        float highest = 0;
        int crests = 0;
        for (int step = 0, was_high = 0; step <= STEPS; step++) {
            go(1 + 2.0 * step / STEPS);
            int is_high = wrist().y > level + 0.005;
            crests += is_high && !was_high;
            was_high = is_high;
            highest = fmaxf(highest, wrist().y - level);
        }
        ck_assert_int_eq(crests, 6);
        EXPECT_NEAR(highest, 0.02, 0.001);
        EXPECT_NEAR(wrist().y, level, 0.001);
    }
}
END_TEST

START_TEST(circles_add_to_strokes_and_a_location_cancels_both) {
    send("[{" CLEAR "},{" PATH ",'motion':'CIRCULAR','direction':'O','endAngle':180},"
         "{" PATH
         ",'motion':'DIRECTED','direction':'R','distance':0.1},{" LATER(3.2, 3.6) "," HANDSHAKE
                                                                                  ",'side':'R'}]");
    EXPECT_POINT(trace("right", 1, 3).end, VECTOR(-0.1F, -0.1F, 0), 0.001);
    EXPECT_POINT(trace("right", 3, 3.6).end, VECTOR(0.1F, 0.1F, 0), 0.001);
}
END_TEST

static float speed_at(double time) {
    return trace("right", time - 0.005, time + 0.005).length / 0.01F;
}

#define LEG(direction, start, peak)                                                                \
    ",{'type':'gesture','motion':'DIRECTED','direction':'" direction                               \
    "','distance':0.1,'start':" #start ",'attackPeak':" #peak ",'relax':4,'end':5}"

START_TEST(a_reach_has_a_bell_shaped_speed_and_a_slight_arc) {
    send("[{" CLEAR "},{" LATER(1, 2) "," HANDSHAKE ",'side':'RR'}]");
    float early = speed_at(1.25);
    float middle = speed_at(1.5);
    Vector halfway = wrist();
    EXPECT_NEAR(speed_at(1.75), early, 0.011);
    EXPECT_BETWEEN(middle / early, 1.5, 1.9);
    go(2);
    EXPECT_BETWEEN(halfway.z - wrist().z, 0.01, 0.06);
}
END_TEST

START_TEST(strokes_flow_into_each_other_unless_they_turn_back) {
    send("[{" CLEAR "}" LEG("R", 1, 1.3) LEG("D", 1.3, 1.6) LEG("U", 1.6, 1.9) "]");
    go(1);
    Vector start = wrist();
    float fastest = speed_at(1.2);
    for (int step = 0; step < 10; step++) {
        EXPECT_BETWEEN(speed_at(1.26 + step * 0.012), 0.3 * fastest, 2 * fastest);
    }
    go(1.6);
    EXPECT_POINT(subtract(wrist(), start), VECTOR(-0.1F, -0.1F, 0), 0.001);
}
END_TEST

/* ---- Wrist motions and fingerplay ---- */

typedef struct {
    Box pointing, palm;
    float circling; /* of the fingers about the forward axis; positive is clockwise from behind */
} Sweep;

static Sweep sweep(const char *hand, double from, double until) {
    Sweep sweep = {EMPTY_BOX, EMPTY_BOX, 0};
    go(from);
    Vector before = unit(hand_direction(hand));
    for (int step = 1; step <= STEPS; step++) {
        go(from + (until - from) * step / STEPS);
        Vector pointing = unit(hand_direction(hand));
        sweep.pointing = box_with(sweep.pointing, pointing);
        sweep.palm = box_with(sweep.palm, unit(palm_normal(hand)));
        sweep.circling += cross(before, pointing).z;
        before = pointing;
    }
    return sweep;
}

static float spread(Box box, int axis) {
    return asinf((box.high.raw[axis] - box.low.raw[axis]) / 2) / DEGREES(1);
}

START_TEST(the_wrist_nods_swings_and_twists_by_its_intensity) {
    static const struct {
        const char *mode;
        float sideways, upward, roll;
    } rows[] = {{"'NOD'", 18, 0, 0},
                {"'SWING'", 0, 18, 0},
                {"'TWIST'", 0, 0, 18},
                {"6", 18, 18, 0},
                {"'ALL'", 18, 18, 18}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        player_reset();
        send("[{" CLEAR "},{" OSCILLATION ",'motion':'WRIST','mode':%s,'intensity':0.2}]",
             rows[i].mode);
        Sweep seen = sweep("right", 2, 3);
        /* A twist is about the forearm, so it swings the fingers of a bent wrist a little. */
        EXPECT_NEAR(spread(seen.pointing, 0), rows[i].sideways, 10);
        EXPECT_NEAR(spread(seen.pointing, 1), rows[i].upward, 10);
        EXPECT_NEAR(spread(seen.palm, 1), rows[i].roll, 8);
        EXPECT_BETWEEN(trace("right", 3, 3.5).length, 0, 0.001);
    }
}
END_TEST

START_TEST(a_stir_is_clockwise_on_either_hand_at_its_speed) {
    static const struct {
        const char *hand, *keys;
        float turns;
    } rows[] = {
        {"right", "'mode':'STIR_CW'", 3},
        {"left", "'mode':'STIR_CW'", 3},
        {"right", "'mode':'STIR_CCW'", -3},
        {"right", "'mode':6,'speed':-2", -2},
        {"left", "'mode':'STIR_CW','lrSym':true", -3},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        player_reset();
        send("[{" HELD "," HANDSHAKE ",'hand':'BOTH','side':'RR','lrSym':true},{" OSCILLATION
             ",'hand':'BOTH','motion':'WRIST','intensity':0.15,%s}]",
             rows[i].keys);
        float one_turn = 2 * GLM_PIf * sinf(DEGREES(13.5F)) * sinf(DEGREES(13.5F));
        EXPECT_NEAR(sweep(rows[i].hand, 2, 3).circling / one_turn, rows[i].turns, 0.3);
    }
}
END_TEST

START_TEST(a_new_wrist_motion_replaces_the_last_and_a_location_does_not) {
    send("[{" CLEAR "},{" OSCILLATION ",'motion':'WRIST','mode':'NOD'},{" LATER(
        1.6, 1.8) "," HANDSHAKE ",'side':'R'},"
                  "{'type':'gesture','start':2.5,'attackPeak':2.8,'relax':4,'end':4.5,'motion':'"
                  "WRIST','mode':'SWING','intensity':0.2}]");
    EXPECT_NEAR(spread(sweep("right", 2, 2.5).pointing, 0), 27, 4);
    EXPECT_BETWEEN(spread(sweep("right", 3, 4).pointing, 0), 0, 6);
    EXPECT_BETWEEN(spread(sweep("right", 4.5, 4.9).pointing, 1), 0, 0.01);
}
END_TEST

START_TEST(fingerplay_bends_the_chosen_fingers_in_turn) {
    static const struct {
        const char *keys;
        float degrees[FINGER_COUNT];
    } rows[] = {
        {"'intensity':0.6", {27, 27, 27, 27, 27}},
        {"'fingers':'25'", {0, 13.5F, 0, 0, 13.5F}},
        {"'exemptedFingers':'13','speed':2", {0, 13.5F, 0, 13.5F, 13.5F}},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        POSE("[{" CLEAR "},{" OSCILLATION ",'motion':'FINGERPLAY',%s}]", rows[i].keys);
        Snapshot still = snapshot();
        float most[FINGER_COUNT] = {0};
        int when[FINGER_COUNT] = {0};
        for (int step = 0; step < STEPS; step++) {
            go(2 + 0.5 * step / STEPS);
            for (int finger = 0; finger < FINGER_COUNT; finger++) {
                int joint =
                    joint_index("right%s%s", fingers[finger], finger ? "Proximal" : "Metacarpal");
                float degrees =
                    angle_between(still.joints[joint], snapshot().joints[joint]) / DEGREES(1);
                when[finger] = degrees > most[finger] ? step : when[finger];
                most[finger] = fmaxf(most[finger], degrees);
            }
        }
        for (int finger = 0; finger < FINGER_COUNT; finger++) {
            EXPECT_NEAR(most[finger], rows[i].degrees[finger], 1.5);
        }
        EXPECT(abs(when[1] - when[4]) > STEPS / 10, "the fingers move together");
    }
}
END_TEST

START_TEST(a_circle_that_cannot_be_finished_ends_soon_after_its_block) {
    go(0);
    Vector rest = wrist();
    send("{" PATH ",'motion':'CIRCULAR','direction':'O','endAngle':36000}");
    for (int step = 0; step < 5; step++) {
        go(6.1 + step * 0.03);
        EXPECT_POINT(wrist(), rest, 0.001);
    }
}
END_TEST

START_TEST(strokes_flow_however_their_hand_is_named) {
    send("[{" CLEAR "}" LEG("R", 1, 1.3) ",{" LATER(
        1.3, 1.6) ",'hand':'RIGHT','motion':'DIRECTED','direction':'D','distance':0.1}]");
    float fastest = speed_at(1.2);
    EXPECT_BETWEEN(speed_at(1.3), 0.3 * fastest, 2 * fastest);
}
END_TEST

SUITE("motion", a_circle_starts_at_its_top_and_turns_clockwise_about_its_direction,
      an_arc_stays_where_it_ends_and_an_ellipse_is_squeezed,
      a_circle_with_no_peak_takes_nearly_all_its_time, several_turns_go_at_an_even_speed,
      a_zigzag_crosses_its_path_as_wide_and_as_often_as_asked,
      circles_add_to_strokes_and_a_location_cancels_both,
      a_reach_has_a_bell_shaped_speed_and_a_slight_arc,
      strokes_flow_into_each_other_unless_they_turn_back,
      the_wrist_nods_swings_and_twists_by_its_intensity,
      a_stir_is_clockwise_on_either_hand_at_its_speed,
      a_new_wrist_motion_replaces_the_last_and_a_location_does_not,
      fingerplay_bends_the_chosen_fingers_in_turn,
      a_circle_that_cannot_be_finished_ends_soon_after_its_block,
      strokes_flow_however_their_hand_is_named)
