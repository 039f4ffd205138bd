/* Behaviours of LOW priority. */
#include "tests/unit/support/gestures.h"

#define LOW "'priority':'LOW'"
#define LOW_HOLD                                                                                   \
    "{'type':'gesture','lexeme':'HOLD','hand':'BOTH'," LOW ",'stroke':0.6,'relax':8,'end':9}"

static bool is_up(const char *side) {
    return position("%sHand", side).y > 1;
}

START_TEST(its_block_lasts_until_it_has_started_and_it_plays_on) {
    BmlReceipt receipt =
        send("{'type':'gesture','lexeme':'HOLD'," LOW ",'start':1,'stroke':1.6,'relax':4}");
    ck_assert_int_eq(receipt.end, BML_SECOND);
    go(3);
    ck_assert(is_up("right"));
    go(6);
    ck_assert(!is_up("right") && bml_character_is_settled(player_character()));
}
END_TEST

START_TEST(it_gives_up_only_the_hand_that_a_named_gesture_wants) {
    send(LOW_HOLD);
    go(1);
    send("{'type':'gesture','lexeme':'WAVE'}");
    go(2);
    EXPECT_BETWEEN(wrist().y, 1.25, 1.6);
    go(5);
    ck_assert(is_up("left") && !is_up("right"));
}
END_TEST

START_TEST(it_never_takes_a_part_that_is_in_use_or_shifted) {
    send("[{'type':'faceEmotion','emotion':'SADNESS','shift':true,'end':0.2},{'type':'gaze','"
         "target':'LEFT','ready':0.3,'relax':5},"
         "{'type':'postureShift','arms':'CROSSED','end':0.6}]");
    go(1);
    Snapshot before = snapshot();
    send("[" LOW_HOLD ",{'type':'faceEmotion','emotion':'HAPPINESS'," LOW
         ",'end':3},{'type':'gaze','target':'RIGHT'," LOW "},{'type':'head'," LOW "}]");
    go(2);
    Snapshot after = snapshot();
    EXPECT_NEAR(degrees_apart(&before, &after) + weights_apart(&before, &after), 0, 1e-4);
}
END_TEST

START_TEST(it_has_cleared_the_way_when_a_sign_begins) {
    send("[" LOW_HOLD ",{'type':'gesture','locationBodyArm':'CHIN','start':4,'end':6}]");
    go(2);
    ck_assert(is_up("left"));
    go(4);
    ck_assert(!is_up("left"));
    EXPECT_NEAR(yaw("upperChest"), 0, 0.01);
}
END_TEST

START_TEST(a_stop_or_a_REPLACE_ends_it_after_its_block_is_over) {
    static const char *const enders[] = {"{'type':'stop'}",
                                         "{'type':'blink','composition':'REPLACE'}"};
    for (size_t i = 0; i < COUNT_OF(enders); i++) {
        player_reset();
        send(LOW_HOLD);
        go(2);
        send("%s", enders[i]);
        go(3);
        ck_assert(!is_up("right") && bml_character_is_settled(player_character()));
    }
}
END_TEST

START_TEST(what_others_could_depend_on_is_refused) {
    static const char *const rows[][2] = {
        {"'type':'gaze','target':'LEFT','shift':true", "cannot be a shift"},
        {"'type':'head','required':true", "cannot be required"},
        {"'type':'gaze','target':'door'", "cannot name a target"},
        {"'type':'head','stroke':'line:no'", "takes its times as numbers"},
        {"'type':'head','id':'nod'", "reports no progress"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        BmlMessage *message = parse("{%s," LOW "}", rows[i][0]);
        size_t count = 0;
        const BmlIssue *issues = bml_message_issues(message, &count);
        EXPECT(count > 0 && strstr(issues->message, rows[i][1]), "%s", rows[i][1]);
        bml_message_destroy(message);
    }
}
END_TEST

SUITE("priority", its_block_lasts_until_it_has_started_and_it_plays_on,
      it_gives_up_only_the_hand_that_a_named_gesture_wants,
      it_never_takes_a_part_that_is_in_use_or_shifted, it_has_cleared_the_way_when_a_sign_begins,
      a_stop_or_a_REPLACE_ends_it_after_its_block_is_over, what_others_could_depend_on_is_refused)
