/* The gestures in gestures/, as a caller sees them when it asks for one by name. */
#include "tests/unit/support/gestures.h"

#include <string.h>

enum { FPS = 20, MOST_FRAMES = 50 };

/* Those that take a hand somewhere and make a stroke. */
static const char *const library[] = {
    "ADDRESS", "AHEAD",   "ASIDE",       "ASK",       "BEAT", "BEHIND", "BIG",   "BOW",     "CALM",
    "CLAP",    "COME",    "DISMISS",     "EXPLAIN",   "FALL", "FIVE",   "FOUR",  "GATHER",  "GREET",
    "HEART",   "HERE",    "HOLD",        "INSIST",    "ME",   "NOTE",   "OFFER", "OK",      "ONE",
    "PRECISE", "PRESENT", "RISE",        "ROLL",      "SELF", "SHRUG",  "SMALL", "STOP",    "SWEEP",
    "THINK",   "THREE",   "THUMBS_DOWN", "THUMBS_UP", "TWO",  "WAVE",   "WEIGH", "WELCOME", "YOU"};
static const char *const every_mode[] = {"RIGHT_HAND", "LEFT_HAND", "BOTH_HANDS"};
static const char *const hand_sides[] = {"right", "left"};

#define DOWNWARD VECTOR(0, -1, 0)

/* Seconds, as the progress reports have them. */
typedef struct {
    double ready, stroke, relax, end;
} Timing;

static void begin(const char *lexeme, const char *mode) {
    player_reset();
    send("{'id':'%s','data':[{'type':'gesture','id':'it','lexeme':'%s','mode':'%s'}]}", lexeme,
         lexeme, mode);
}

static double reported(const char *progress, const char *item) {
    const char *found = strstr(progress, item);
    EXPECT(found, "%s is not in %s, %s", item, progress, player_context());
    return strtod(found + strlen(item), NULL);
}

static Timing timing_of(const char *lexeme) {
    begin(lexeme, "RIGHT_HAND");
    go(10);
    const char *progress = take_progress();
    return (Timing){reported(progress, "it:ready@"), reported(progress, "it:stroke@"),
                    reported(progress, "it:relax@"), reported(progress, "it:end@")};
}

/* Plays it with the right hand, and returns how far its wrist went from `ready` to `stroke`. */
static Vector strike(const char *lexeme) {
    Timing timing = timing_of(lexeme);
    begin(lexeme, "RIGHT_HAND");
    go(timing.ready);
    Vector from = wrist();
    go(timing.stroke);
    return subtract(wrist(), from);
}

static Vector line_of(const char *finger) {
    return subtract(fingertip("right", finger), position("right%sProximal", finger));
}

static Vector palm_of(const char *side) {
    return scale(add(position("%sHand", side), position("%sMiddleProximal", side)), 0.5F);
}

static Vector breastbone(void) {
    return carry("upperChest", player_rig()->anatomy.sites[SITE_CHEST][SITE_SIDE_NONE].point);
}

static float thumb_gap(void) {
    return metres_between(fingertip("right", "Thumb"), fingertip("right", "Index"));
}

static float wrist_gap(void) {
    return metres_between(wrist(), position("leftHand"));
}

/* From the index finger to the little one: | is straight, o is curled, and . is either. */
static void expect_fingers(const char *shape) {
    for (int finger = 1; finger <= 4; finger++) {
        EXPECT_BETWEEN(curl_of(finger), shape[finger - 1] == 'o' ? 100 : 0,
                       shape[finger - 1] == '|' ? 35 : 180);
    }
}

/* How often a measure falls by `swing` metres or more, and so ends a beat, before `relax`. */
static int count_falls(const char *lexeme, float (*measure)(void), float swing) {
    Timing timing = timing_of(lexeme);
    begin(lexeme, "RIGHT_HAND");
    int falls = 0;
    float sign = 1;
    float furthest = -INFINITY;
    for (int frame = 0; timing.ready + frame / 100.0 <= timing.relax; frame++) {
        go(timing.ready + frame / 100.0);
        float value = sign * measure();
        furthest = fmaxf(furthest, value);
        if (furthest - value >= swing) {
            falls += sign > 0;
            sign = -sign;
            furthest = -value;
        }
    }
    return falls;
}

/* ---- What each one shows ---- */

START_TEST(a_thumb_points_up_or_down_from_a_fist) {
    strike("THUMBS_UP");
    EXPECT_BETWEEN(degrees_between(line_of("Thumb"), Y_AXIS), 0, 25);
    expect_fingers("oooo");
    strike("THUMBS_DOWN");
    EXPECT_BETWEEN(degrees_between(line_of("Thumb"), DOWNWARD), 0, 25);
    expect_fingers("oooo");
}
END_TEST

START_TEST(a_number_holds_up_that_many_fingers_to_the_viewer) {
    static const struct {
        const char *lexeme, *shape;
        bool has_thumb;
    } rows[] = {{"ONE", "|ooo", false},
                {"TWO", "||oo", false},
                {"THREE", "|||o", false},
                {"FOUR", "||||", false},
                {"FIVE", "||||", true}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        strike(rows[i].lexeme);
        expect_fingers(rows[i].shape);
        EXPECT_BETWEEN(degrees_between(line_of("Index"), Y_AXIS), 0, 35);
        EXPECT_BETWEEN(degrees_between(palm_normal("right"), Z_AXIS), 0, 30);
        float thumb_aside = fingertip("right", "Thumb").x - position("rightIndexProximal").x;
        EXPECT((thumb_aside > 0.03) == rows[i].has_thumb, "the thumb is %g m aside %s",
               (double)thumb_aside, player_context());
    }
}
END_TEST

START_TEST(OK_closes_a_ring_and_SMALL_leaves_a_gap) {
    strike("OK");
    EXPECT_BETWEEN(thumb_gap(), 0, 0.015);
    expect_fingers("..||");
    strike("SMALL");
    EXPECT_BETWEEN(thumb_gap(), 0.02, 0.045);
    expect_fingers(".ooo");
}
END_TEST

START_TEST(THINK_ME_and_HEART_touch_the_body) {
    strike("THINK");
    EXPECT_POINT(fingertip("right", "Index"), chin(), 0.025);
    EXPECT_BETWEEN(pitch("leftEye"), 8, 25);
    strike("ME");
    EXPECT_POINT(fingertip("right", "Index"), breastbone(), 0.035);
    expect_fingers(".ooo");
    strike("HEART");
    EXPECT_POINT(palm_of("right"), breastbone(), 0.05);
    EXPECT_BETWEEN(degrees_between(palm_normal("right"), VECTOR(0, 0, -1)), 0, 25);
}
END_TEST

START_TEST(YOU_STOP_and_OFFER_go_towards_the_viewer) {
    EXPECT_BETWEEN(strike("YOU").z, 0.08, 0.2);
    EXPECT_BETWEEN(degrees_between(line_of("Index"), Z_AXIS), 0, 25);
    expect_fingers("|ooo");
    EXPECT_BETWEEN(strike("STOP").z, 0.1, 0.2);
    EXPECT_BETWEEN(degrees_between(palm_normal("right"), Z_AXIS), 0, 28);
    expect_fingers("||||");
    EXPECT_BETWEEN(strike("OFFER").z, 0.08, 0.2);
    EXPECT_BETWEEN(degrees_between(palm_normal("right"), Y_AXIS), 0, 35);
}
END_TEST

START_TEST(a_BEAT_comes_down_and_stops_at_its_stroke) {
    EXPECT_BETWEEN(strike("BEAT").y, -0.15, -0.08);
    float lowest = wrist().y;
    Timing timing = timing_of("BEAT");
    begin("BEAT", "RIGHT_HAND");
    go(timing.relax);
    EXPECT_BETWEEN(wrist().y - lowest, 0.005, 0.03);
}
END_TEST

START_TEST(both_arms_open_with_the_palms_up_or_facing) {
    static const struct {
        const char *lexeme;
        float apart;
        Vector palm;
    } rows[] = {{"EXPLAIN", 0.5F, {{1, 1, 0}}},
                {"SHRUG", 0.6F, {{0, 1, 0}}},
                {"WELCOME", 0.75F, {{1, 1, 1}}},
                {"BIG", 0.8F, {{2, 0, 1}}}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        EXPECT_BETWEEN(strike(rows[i].lexeme).x, -0.25, -0.03);
        EXPECT_NEAR(wrist_gap(), rows[i].apart, 0.08);
        EXPECT_BETWEEN(degrees_between(palm_normal("right"), rows[i].palm), 0, 42);
        EXPECT_BETWEEN(degrees_between(mirrored(palm_normal("left")), rows[i].palm), 0, 42);
    }
}
END_TEST

START_TEST(a_SHRUG_lifts_the_shoulders_and_a_BOW_lowers_the_head) {
    float shoulder = position("leftUpperArm").y;
    strike("SHRUG");
    EXPECT_BETWEEN(position("leftUpperArm").y - shoulder, 0.03, 0.08);
    EXPECT_BETWEEN(position("rightUpperArm").y - shoulder, 0.03, 0.08);
    strike("BOW");
    EXPECT_BETWEEN(pitch("upperChest"), -35, -20);
    EXPECT_BETWEEN(pitch("head"), -50, -25);
}
END_TEST

START_TEST(the_palms_meet_four_times_in_a_CLAP) {
    strike("CLAP");
    EXPECT_POINT(palm_of("right"), palm_of("left"), 0.045);
    EXPECT_BETWEEN(degrees_between(palm_normal("right"), palm_normal("left")), 155, 180);
    ck_assert_int_eq(count_falls("CLAP", wrist_gap, 0.07F), 4);
}
END_TEST

static float fingers_leftward(void) {
    return fingertip("right", "Middle").x;
}

static float fingers_outward(void) {
    return fingertip("right", "Middle").z;
}

START_TEST(a_WAVE_swings_sideways_and_COME_draws_inward) {
    strike("WAVE");
    EXPECT_BETWEEN(fingertip("right", "Middle").y - position("rightUpperArm").y, 0.08, 0.3);
    EXPECT_BETWEEN(degrees_between(palm_normal("right"), Z_AXIS), 0, 30);
    expect_fingers("||||");
    ck_assert_int_eq(count_falls("WAVE", fingers_leftward, 0.07F), 3);
    strike("COME");
    EXPECT_BETWEEN(degrees_between(palm_normal("right"), VECTOR(0, 0, -1)), 0, 45);
    ck_assert_int_eq(count_falls("COME", fingers_outward, 0.15F), 2);
}
END_TEST

/* ---- What holds of them all ---- */

START_TEST(each_is_brief_and_keeps_speech_waiting_little) {
    for (size_t i = 0; i < COUNT_OF(library); i++) {
        Timing timing = timing_of(library[i]);
        EXPECT_BETWEEN(timing.stroke, 0.45, 0.76);
        EXPECT_BETWEEN(timing.end, 1.3, 2.4);
    }
}
END_TEST

START_TEST(the_left_hand_makes_the_mirror_image) {
    static const char *const joints[] = {"UpperArm",    "LowerArm",     "ThumbDistal",
                                         "IndexDistal", "LittleDistal", "Eye"};
    for (size_t i = 0; i < COUNT_OF(library); i++) {
        Vector seen[MOST_FRAMES][2 * COUNT_OF(joints)];
        for (size_t mode = 0; mode < 2; mode++) {
            begin(library[i], every_mode[mode]);
            for (int frame = 0; frame < MOST_FRAMES; frame += 3) {
                go((double)frame / FPS);
                for (size_t k = 0; k < 2 * COUNT_OF(joints); k++) {
                    Vector point = position("%s%s", hand_sides[(k + mode) % 2], joints[k / 2]);
                    seen[frame][k] = mode ? seen[frame][k] : point;
                    EXPECT_POINT(mode ? mirrored(point) : point, seen[frame][k], 0.001);
                }
            }
        }
    }
}
END_TEST

static Vector wrist_from_chest(const char *side) {
    return rotate(inverse(turn("upperChest")),
                  subtract(position("%sHand", side), position("upperChest")));
}

/* Played at a third of the speed, no joint is near its limit, so that pose is the one meant. The
 * hand's lag and the arm's drift differ between the two. */
START_TEST(each_arrives_at_its_stroke_on_time_in_every_mode) {
    for (size_t i = 0; i < COUNT_OF(library) * COUNT_OF(every_mode); i++) {
        const char *lexeme = library[i / COUNT_OF(every_mode)];
        const char *mode = every_mode[i % COUNT_OF(every_mode)];
        Timing timing = timing_of(lexeme);
        player_reset();
        send("{'type':'gesture','lexeme':'%s','mode':'%s','start':0,'stroke':%g,'end':%g}", lexeme,
             mode, 3 * timing.stroke, 3 * timing.end);
        go(3 * timing.stroke);
        const Vector meant[] = {wrist_from_chest("left"), wrist_from_chest("right")};
        Snapshot meant_pose = snapshot();
        begin(lexeme, mode);
        Snapshot rest = snapshot();
        go(timing.stroke);
        Snapshot made = snapshot();
        EXPECT_BETWEEN(degrees_apart(&made, &rest), 8, 180);
        /* A hand that hangs does not turn with the chest. */
        if (strcmp(mode, "RIGHT_HAND") != 0) {
            EXPECT_POINT(wrist_from_chest("left"), meant[0], 0.03);
        }
        if (strcmp(mode, "LEFT_HAND") != 0) {
            EXPECT_POINT(wrist_from_chest("right"), meant[1], 0.03);
        }
        EXPECT_BETWEEN(degrees_apart(&made, &meant_pose), 0, 22);
        go(timing.end);
        Snapshot after = snapshot();
        EXPECT_BETWEEN(degrees_apart(&after, &rest), 0, 1);
    }
}
END_TEST

START_TEST(a_stop_at_any_moment_has_the_arms_at_rest_promptly) {
    const double allowed_seconds = 0.6;
    const Vector rest[] = {fingertip("right", "Middle"), fingertip("left", "Middle")};
    for (size_t i = 0; i < COUNT_OF(library) * COUNT_OF(every_mode); i++) {
        const char *lexeme = library[i / COUNT_OF(every_mode)];
        /* The modes take the frames in turn. */
        for (size_t frame = i % COUNT_OF(every_mode); frame < MOST_FRAMES;
             frame += COUNT_OF(every_mode)) {
            begin(lexeme, every_mode[i % COUNT_OF(every_mode)]);
            go((double)frame / FPS);
            send("{'type':'stop','id':'%s'}", lexeme);
            go((double)frame / FPS + allowed_seconds);
            EXPECT_POINT(fingertip("right", "Middle"), rest[0], 0.005);
            EXPECT_POINT(fingertip("left", "Middle"), rest[1], 0.005);
        }
    }
}
END_TEST

SUITE("lexicon", a_thumb_points_up_or_down_from_a_fist,
      a_number_holds_up_that_many_fingers_to_the_viewer, OK_closes_a_ring_and_SMALL_leaves_a_gap,
      THINK_ME_and_HEART_touch_the_body, YOU_STOP_and_OFFER_go_towards_the_viewer,
      a_BEAT_comes_down_and_stops_at_its_stroke, both_arms_open_with_the_palms_up_or_facing,
      a_SHRUG_lifts_the_shoulders_and_a_BOW_lowers_the_head, the_palms_meet_four_times_in_a_CLAP,
      a_WAVE_swings_sideways_and_COME_draws_inward, each_is_brief_and_keeps_speech_waiting_little,
      the_left_hand_makes_the_mirror_image, each_arrives_at_its_stroke_on_time_in_every_mode,
      a_stop_at_any_moment_has_the_arms_at_rest_promptly)
