/* Properties of every performance. A failure names its seed, and `FIRST_SEED=N SHOWS=1` plays that
 * seed alone. */
#include "realizer/rig/joints.h"
#include "tests/unit/support/random_show.h"
#include "tests/unit/support/suite.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    Show show;
    uint64_t seed;
    size_t sent;
    bool accepted[SHOW_MESSAGES];
} Run;

static uint64_t first_seed(void) {
    const char *asked = getenv("FIRST_SEED");
    return asked ? strtoull(asked, NULL, 10) : 0;
}

static void begin(Run *run, uint64_t seed, bool shifts, bool idle) {
    *run = (Run){.seed = seed};
    show_invent(&run->show, seed, shifts);
    player_reset_with((BmlOptions){.seed = seed, .no_idle = !idle});
    /* Half of the conversations are lively, and a few of the other shows. */
    bml_character_set_expressivity(player_character(), seed % 8 == 2 || seed % 8 == 3 ? 1 : 0);
}

static void play_until(Run *run, double time) {
    for (; run->sent < SHOW_MESSAGES && run->show.messages[run->sent].arrival <= time;
         run->sent++) {
        go(run->show.messages[run->sent].arrival);
        run->accepted[run->sent] =
            send_leniently("%s", run->show.messages[run->sent].text).outcome == BML_ACCEPTED;
    }
    go(time);
}

static void expect_sane(const Run *run, const Snapshot *pose) {
    for (int i = 0; i < MOST_WEIGHTS; i++) {
        EXPECT(pose->weights[i] >= 0 && pose->weights[i] <= 1,
               "seed %" PRIu64 ": weight %d is %g %s", run->seed, i, pose->weights[i],
               player_context());
    }
    for (int i = 0; i < BML_JOINT_COUNT; i++) {
        EXPECT(fabsf(glms_quat_norm(pose->joints[i]) - 1) < 1e-4,
               "seed %" PRIu64 ": joint %d is not unit %s", run->seed, i, player_context());
    }
}

/* Degrees a second. Several head lexemes may add up, and saccades come on top of those. */
static float speed_limit(int joint) {
    bool is_eye = joint == JOINT_LEFT_EYE || joint == JOINT_RIGHT_EYE;
    return is_eye ? 2000 : 1500;
}

/* Compares frames 4 ms apart until `end` seconds, and sends the run's messages on the way. */
static void expect_no_snap(Run *run, double end) {
    const double step = 0.004;
    const float most_weight_change = 0.17F; /* a whole shape in 24 ms */
    Snapshot before = snapshot();
    for (int frame = 1; frame * step < end; frame++) {
        play_until(run, frame * step);
        Snapshot after = snapshot();
        expect_sane(run, &after);
        EXPECT(weights_apart(&before, &after) <= most_weight_change,
               "seed %" PRIu64 ": a weight jumps %g at %g s", run->seed,
               weights_apart(&before, &after), frame * step);
        for (int joint = 0; joint < BML_JOINT_COUNT; joint++) {
            double speed =
                angle_between(before.joints[joint], after.joints[joint]) / DEGREES(1) / step;
            EXPECT(speed <= speed_limit(joint),
                   "seed %" PRIu64 ": %s turns %.0f degrees a second %s", run->seed,
                   joint_table[joint].name, speed, player_context());
        }
        before = after;
    }
}

START_TEST(nothing_snaps_whatever_interrupts_what) {
    for (uint64_t seed = first_seed(); seed < first_seed() + show_count(450); seed++) {
        Run run;
        begin(&run, seed, true, true);
        expect_no_snap(&run, run.show.length);
    }
}
END_TEST

/* In the first five, slowing the arm does not remove the peak. In the others, the peak falls
 * between the planner's probes. */
START_TEST(nothing_snaps_where_the_body_pushes_a_moving_hand) {
    static const uint64_t seeds[] = {776,  2497, 6246, 7092, 7292, 5449,
                                     7454, 2466, 3760, 6765, 7322, 9169};
    for (size_t i = 0; i < COUNT_OF(seeds); i++) {
        Run run;
        begin(&run, seeds[i], true, true);
        expect_no_snap(&run, run.show.length);
    }
}
END_TEST

START_TEST(nothing_snaps_when_the_head_swings_into_a_hand_that_is_held_still) {
    static const char *const cases[][3] = {
        {"'NECK','bodyMovement':'TILT_RIGHT','amount':2", "UP_RIGHT", "SHAKE"},
        {"'CHIN'", "RIGHT", "NOD"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        player_reset();
        send("[{'type':'gesture','attackPeak':0.5,'relax':5,'end':6,'handshape':'FLAT',"
             "'extfidir':'I','displace':'IL','displaceDistance':0.2,'locationBodyArm':%s},"
             "{'type':'gaze','influence':'HEAD','target':'%s','offsetDirection':'%s',"
             "'offsetAngle':90,'start':1,'ready':1.1},"
             "{'type':'head','lexeme':'%s','amount':1,'repetition':3,'start':1,'end':2}]",
             cases[i][0], cases[i][1], cases[i][1], cases[i][2]);
        expect_no_snap(&(Run){.sent = SHOW_MESSAGES}, 3);
    }
}
END_TEST

/* In this show, plan after plan finds a peak that the head causes. */
START_TEST(an_arm_is_not_slowed_without_end_for_a_peak_that_slowing_cannot_remove) {
    Run run;
    begin(&run, 2497, true, false);
    play_until(&run, run.show.length + 15);
    ck_assert(bml_character_is_settled(player_character()));
}
END_TEST

/* In this show, a chunk moves a word that a cycle of references is waiting on. */
START_TEST(a_cycle_of_references_on_a_stream_plays_to_its_end) {
    Run run;
    begin(&run, 5215, true, true);
    expect_no_snap(&run, run.show.length);
    ck_assert_ptr_nonnull(strstr(take_progress(), "b3 end@2.44527"));
}
END_TEST

/* 24, 60 and 144 fps share an instant every twelfth of a second. */
enum { SHARED_FPS = 12, SHARED_INSTANTS = 6 * SHARED_FPS };

static void record(uint64_t seed, int fps, bool jitters, Snapshot *shared, char **progress) {
    Run run;
    begin(&run, seed, true, true);
    uint64_t state = seed;
    int frames_between = fps / SHARED_FPS;
    for (int frame = 0; frame < SHARED_INSTANTS * frames_between; frame++) {
        bool is_shared = frame % frames_between == 0;
        play_until(&run, (frame + (jitters && !is_shared ? random_share(&state) : 0)) / fps);
        if (is_shared) {
            shared[frame / frames_between] = snapshot();
        }
    }
    play_until(&run, run.show.length + SHARED_INSTANTS);
    *progress = memory_copy_text(take_progress());
}

START_TEST(output_is_the_same_at_any_frame_rate) {
    static const struct {
        int fps;
        bool jitters;
    } others[] = {{12, false}, {24, false}, {144, false}, {60, true}, {60, false}};
    static Snapshot expected[SHARED_INSTANTS];
    static Snapshot actual[SHARED_INSTANTS];
    for (uint64_t seed = first_seed(); seed < first_seed() + show_count(40); seed++) {
        char *expected_progress = NULL;
        record(seed, 60, false, expected, &expected_progress);
        for (size_t i = 0; i < COUNT_OF(others); i++) {
            char *progress = NULL;
            record(seed, others[i].fps, others[i].jitters, actual, &progress);
            ck_assert_str_eq(progress, expected_progress);
            free(progress);
            for (int k = 0; k < SHARED_INSTANTS; k++) {
                EXPECT(weights_apart(&expected[k], &actual[k]) == 0 &&
                           degrees_apart(&expected[k], &actual[k]) < 1e-4,
                       "seed %" PRIu64 " differs at %d fps, at %d/12 s", seed, others[i].fps, k);
            }
        }
        free(expected_progress);
    }
}
END_TEST

static int count_in(const char *text, const char *item) {
    int count = 0;
    for (const char *found = strstr(text, item); found; found = strstr(found + 1, item)) {
        count++;
    }
    return count;
}

START_TEST(every_accepted_block_ends_once_and_the_body_returns_to_rest) {
    Snapshot rest = snapshot();
    for (uint64_t seed = first_seed(); seed < first_seed() + show_count(300); seed++) {
        Run run;
        begin(&run, seed, false, false);
        play_until(&run, 200);
        const char *progress = take_progress();
        for (size_t i = 0; i < SHOW_MESSAGES; i++) {
            char end[32];
            snprintf(end, sizeof end, "b%zu end@", i);
            EXPECT(count_in(progress, end) == run.accepted[i], "seed %" PRIu64 ": %s", seed,
                   progress);
        }
        Snapshot last = snapshot();
        EXPECT(bml_character_is_settled(player_character()), "seed %" PRIu64 " never settles",
               seed);
        EXPECT(weights_apart(&rest, &last) == 0 && degrees_apart(&rest, &last) < 0.6,
               "seed %" PRIu64 " ends %g degrees from rest", seed, degrees_apart(&rest, &last));
    }
}
END_TEST

START_TEST(a_stop_stills_everything_within_a_second_and_a_bit) {
    for (uint64_t seed = first_seed(); seed < first_seed() + show_count(400); seed++) {
        Run run;
        begin(&run, seed, true, false);
        uint64_t state = seed;
        double time = (run.show.length - 2) * random_share(&state);
        play_until(&run, time);
        send("{'type':'stop'}");
        go(time + 1.3);
        EXPECT(bml_character_is_settled(player_character()),
               "seed %" PRIu64 " moves on after a stop at %g s", seed, time);
    }
}
END_TEST

START_TEST(no_wrist_ever_breaks) {
    for (uint64_t seed = first_seed(); seed < first_seed() + show_count(100); seed++) {
        Run run;
        begin(&run, seed, true, false);
        for (int frame = 0; frame < 30 * run.show.length; frame++) {
            play_until(&run, frame / 30.0);
            EXPECT_BETWEEN(angle_between(IDENTITY_ROTATION, local_turn("leftHand")), 0,
                           DEGREES(83));
            EXPECT_BETWEEN(angle_between(IDENTITY_ROTATION, local_turn("rightHand")), 0,
                           DEGREES(83));
        }
    }
}
END_TEST

START_TEST(a_month_old_character_moves_like_a_new_one) {
    const double month = 30 * 24 * 3600;
    for (uint64_t seed = first_seed(); seed < first_seed() + show_count(10); seed++) {
        Run run;
        begin(&run, seed, true, false);
        play_until(&run, 2.5);
        Snapshot young = snapshot();
        begin(&run, seed, true, false);
        for (size_t i = 0; i < SHOW_MESSAGES; i++) {
            run.show.messages[i].arrival =
                month + time_to_seconds(time_from_seconds(run.show.messages[i].arrival));
        }
        play_until(&run, month + 2.5);
        Snapshot old = snapshot();
        EXPECT_BETWEEN(weights_apart(&young, &old), 0, 0);
        EXPECT_BETWEEN(degrees_apart(&young, &old), 0, 1e-4);
    }
}
END_TEST

/* However a message is damaged, reading it is safe and playing it stays in range. */
START_TEST(damaged_messages_do_no_harm) {
    static const char scraps[] = "'{}[],:-.e0919\\ux\xC3\xFF\n";
    for (uint64_t seed = first_seed(); seed < first_seed() + show_count(300); seed++) {
        Run run;
        begin(&run, seed, true, true);
        uint64_t state = seed;
        for (size_t i = 0; i < SHOW_MESSAGES; i++) {
            char *text = run.show.messages[i].text;
            size_t place = (size_t)(random_share(&state) * (double)strlen(text));
            text[place] = scraps[(size_t)(random_share(&state) * sizeof scraps)];
        }
        for (int frame = 0; frame < 5 * run.show.length; frame++) {
            play_until(&run, frame / 5.0);
            Snapshot pose = snapshot();
            expect_sane(&run, &pose);
        }
    }
}
END_TEST

SUITE("properties", nothing_snaps_whatever_interrupts_what,
      nothing_snaps_where_the_body_pushes_a_moving_hand,
      nothing_snaps_when_the_head_swings_into_a_hand_that_is_held_still,
      an_arm_is_not_slowed_without_end_for_a_peak_that_slowing_cannot_remove,
      a_cycle_of_references_on_a_stream_plays_to_its_end, output_is_the_same_at_any_frame_rate,
      every_accepted_block_ends_once_and_the_body_returns_to_rest,
      a_stop_stills_everything_within_a_second_and_a_bit, no_wrist_ever_breaks,
      a_month_old_character_moves_like_a_new_one, damaged_messages_do_no_harm)
