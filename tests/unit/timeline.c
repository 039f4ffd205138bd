/* Composition and progress. */
#include "bml/model/message.h"
#include "tests/unit/support/suite.h"

#define WORD "'silent':true,'words':[{'value':'well','start':0,'end':1}]"
#define LINE "{'type':'speech'," WORD "}"

static BmlReceipt block(const char *id, const char *composition, double seconds) {
    return send("{'id':'%s','composition':'%s','data':[{'type':'gaze','end':%g}]}", id, composition,
                seconds);
}

static void expect_progress(double until, const char *expected) {
    go(until);
    const char *progress = take_progress();
    ck_assert_str_eq(progress, expected);
}

START_TEST(merge_starts_on_arrival_and_leaves_the_others) {
    block("a", "MERGE", 3);
    go(1);
    BmlReceipt receipt = block("b", "MERGE", 1);
    ck_assert(receipt.start == BML_SECOND && receipt.end == 2 * BML_SECOND);
    expect_progress(9, "a start@0, b start@1, b end@2, a end@3");
}
END_TEST

START_TEST(append_waits_for_every_running_and_queued_block) {
    block("a", "MERGE", 1);
    send("{'id':'b','data':[{'type':'speech','text':'abcd','speed':2,'end':0.5}]}");
    block("c", "APPEND", 1);
    block("d", "APPEND", 1);
    expect_progress(
        9, "a start@0, b start@0, a end@1, b end@2, c start@2, c end@3, d start@3, d end@4");
    block("e", "APPEND", 1);
    expect_progress(20, "e start@9, e end@10");
}
END_TEST

/* A second of speech, and a gaze that lasts `seconds`. */
static BmlReceipt sentence(const char *id, const char *composition, double seconds) {
    return send("{'id':'%s','composition':'%s','data':[" LINE ",{'type':'gaze','end':%g}]}", id,
                composition, seconds);
}

/* A stream with a second of speech so far, and a gaze that lasts `seconds`. */
static BmlReceipt open_sentence(const char *id, const char *composition, double seconds) {
    return send("{'id':'%s','composition':'%s','data':[{'type':'speech','stream':true," WORD
                "},{'type':'gaze','end':%g}]}",
                id, composition, seconds);
}

static void close_sentence(const char *id) {
    send("{'type':'chunk','id':'%s','last':true}", id);
}

START_TEST(continue_follows_every_speech_and_a_later_append_waits_for_everything) {
    sentence("a", "CONTINUE", 5);
    BmlReceipt receipt = sentence("b", "CONTINUE", 2);
    ck_assert(receipt.start == BML_SECOND && receipt.end == 3 * BML_SECOND);
    sentence("c", "APPEND", 2);
    sentence("d", "CONTINUE", 0);
    expect_progress(6.5, "a start@0, b start@1, b end@3, a end@5, c start@5, d start@6");
    go(8);
    ck_assert_int_eq(sentence("e", "CONTINUE", 0).start, 8 * BML_SECOND);
}
END_TEST

START_TEST(continue_lets_a_block_make_its_point_and_no_more) {
    static const struct {
        const char *data;
        double start;
    } cases[] = {
        {"{'type':'gesture','palmor':'u','relax':2,'end':3}", 2},
        {"{'type':'gesture','lexeme':'BOW','start':0,'relax':2,'end':3}", 2},
        {"{'type':'head','relax':2,'end':3}", 2},
        {"{'type':'wait','end':3}", 3},
        {"{'type':'face','lexeme':'ARCH','attackPeak':0.5,'end':60}", 0.5},
        {"{'type':'gaze','ready':0.5,'end':60}", 0.5},
        {"{'type':'state','state':'listening'}", 0},
        {"{'type':'speech','text':'mama'},{'type':'gesture','palmor':'u','relax':2,'end':3}", 2},
        {LINE ",{'type':'gesture','palmor':'u','relax':2,'end':3}", 1},
        {LINE ",{'type':'wait','end':1.5},{'type':'head','end':3}", 1.5},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        player_reset();
        send("[%s]", cases[i].data);
        double start = time_to_seconds(sentence("next", "CONTINUE", 0).start);
        ck_assert_msg(start == cases[i].start, "%g after %s", start, cases[i].data);
    }
}
END_TEST

START_TEST(blocks_behind_a_stream_keep_both_kinds_of_turn) {
    open_sentence("a", "MERGE", 9);
    ck_assert_int_eq(sentence("b", "CONTINUE", 2).end, BML_NEVER);
    open_sentence("c", "CONTINUE", 3);
    sentence("d", "APPEND", 2);
    sentence("e", "CONTINUE", 2);
    go(0.5);
    close_sentence("a");
    go(2.5);
    close_sentence("c");
    expect_progress(20, "a start@0, b start@1, c start@2, b end@3, c end@5, a end@9, d start@9, "
                        "e start@10, d end@11, e end@12");
}
END_TEST

START_TEST(continue_does_not_wait_for_what_was_removed_or_came_later) {
    send("{'id':'pause','data':[{'type':'wait','end':7}]}");
    open_sentence("a", "MERGE", 5);
    sentence("dropped", "APPEND", 1);
    sentence("b", "CONTINUE", 1);
    go(0);
    send("{'type':'stop','id':'pause'}");
    send("{'type':'stop','id':'dropped'}");
    close_sentence("a");
    expect_progress(9, "pause start@0, a start@0, pause end@0!, dropped end@0!, b start@1, "
                       "b end@2, a end@5");
    open_sentence("c", "MERGE", 1);
    sentence("d", "CONTINUE", 1);
    block("later", "MERGE", 9);
    close_sentence("c");
    expect_progress(10.5, "c start@9, later start@9, c end@10, d start@10");
}
END_TEST

START_TEST(continue_follows_the_speech_of_a_replace) {
    sentence("a", "MERGE", 9);
    sentence("b", "CONTINUE", 9);
    go(0.5);
    sentence("r", "REPLACE", 3);
    sentence("c", "CONTINUE", 1);
    expect_progress(9, "a start@0, a end@0.5!, b end@0.5!, r start@0.5, c start@1.5, c end@2.5, "
                       "r end@3.5");
}
END_TEST

START_TEST(continue_takes_over_a_hand_that_is_on_its_way_down) {
    const double step = 0.01;
    const float most_acceleration = 20; /* metres a second squared */
    send("{'id':'a','data':[" LINE ",{'type':'gesture','locationBodyArm':'CHIN','attackPeak':0.5,"
         "'relax':0.6,'end':1.8}]}");
    go(0.6);
    float held = position("rightHand").y;
    float height = held;
    float lowest = held;
    float rise = 0;
    for (int frame = 61; frame < 300; frame++) {
        go(frame * step);
        if (frame == 90) { /* had it come before the relax, the hand would have waited */
            send("{'composition':'CONTINUE','data':[{'type':'gesture','locationBodyArm':'CHIN',"
                 "'attackPeak':0.6,'relax':3,'end':4}]}");
        }
        float next_rise = position("rightHand").y - height;
        EXPECT_BETWEEN(fabsf(next_rise - rise) / (step * step), 0, most_acceleration);
        rise = next_rise;
        height += rise;
        lowest = fminf(lowest, height);
    }
    EXPECT_BETWEEN(held - lowest, 0.02, 0.3);
    EXPECT_BETWEEN(height - held, -0.01, 0.01);
}
END_TEST

/* A line with `beside` it, and then a CONTINUE that holds a hand out in front of the chest. */
static void hold_hand_after(const char *beside) {
    player_reset();
    send("[" LINE "%s]", beside);
    send("{'composition':'CONTINUE','data':[{'type':'gesture','locationBodyArm':'CHEST',"
         "'distance':0.5,'extfidir':'O','palmor':'L','attackPeak':0.5,'relax':5,'end':6}]}");
    go(2);
}

START_TEST(a_named_gesture_does_not_take_its_hand_back_from_a_continue) {
    hold_hand_after("");
    Vector place = position("rightHand");
    Vector direction = hand_direction("right");
    hold_hand_after(",{'type':'gesture','lexeme':'WAVE','stroke':0.9}");
    EXPECT_BETWEEN(metres_between(position("rightHand"), place), 0, 0.01);
    EXPECT_BETWEEN(degrees_between(hand_direction("right"), direction), 0, 5);
}
END_TEST

START_TEST(replace_removes_what_it_overlaps_and_later_blocks_keep_their_times) {
    block("a", "MERGE", 2);
    block("b", "APPEND", 2);
    block("c", "APPEND", 2);
    go(1);
    block("r", "REPLACE", 3);
    ck_assert_int_eq(block("d", "APPEND", 1).start, 6 * BML_SECOND);
    expect_progress(9, "a start@0, a end@1!, b end@1!, r start@1, r end@4, c start@4, c end@6, d "
                       "start@6, d end@7");
}
END_TEST

START_TEST(an_empty_replace_is_a_stop) {
    block("a", "MERGE", 2);
    block("b", "APPEND", 2);
    go(1);
    send("{'id':'r','composition':'REPLACE','data':[]}");
    expect_progress(9, "a start@0, a end@1!, b end@1!, r start@1, r end@1");
    block("c", "MERGE", 2);
    go(10);
    send("{'type':'behaviours','id':'r','composition':'REPLACE'}");
    expect_progress(20, "c start@9, c end@10!, r start@10, r end@10");
}
END_TEST

START_TEST(a_replace_that_cannot_be_played_removes_nothing) {
    block("a", "MERGE", 2);
    ck_assert_int_eq(send_leniently("{'composition':'REPLACE','data':[{'type':'nope'}]}").outcome,
                     BML_IGNORED);
    expect_progress(9, "a start@0, a end@2");
}
END_TEST

START_TEST(stop_removes_one_block_or_all) {
    block("a", "MERGE", 2);
    block("b", "APPEND", 2);
    block("c", "APPEND", 2);
    block("d", "APPEND", 2);
    go(1);
    ck_assert_int_eq(send("{'type':'stop','id':'b'}").outcome, BML_STOPPED);
    ck_assert_int_eq(send("{'type':'stop','id':'b'}").outcome, BML_NO_SUCH_BLOCK);
    expect_progress(5, "a start@0, b end@1!, a end@2, c start@4");
    send("{'type':'stop'}");
    block("e", "APPEND", 1);
    expect_progress(9, "c end@5!, d end@5!, e start@5, e end@6");
}
END_TEST

START_TEST(a_handle_stops_one_of_the_blocks_that_share_an_id) {
    block("a", "APPEND", 2);
    block("a", "APPEND", 2);
    unsigned long long handle = bml_character_block(player_character()).handle;
    block("a", "APPEND", 2);
    go(1);
    ck_assert_int_eq(send("{'type':'stop','id':'b','handle':%llu}", handle).outcome,
                     BML_NO_SUCH_BLOCK);
    ck_assert_int_eq(send("{'type':'stop','handle':%llu}", handle).outcome, BML_STOPPED);
    ck_assert_int_eq(send("{'type':'stop','handle':%llu}", handle).outcome, BML_NO_SUCH_BLOCK);
    expect_progress(9, "a start@0, a end@1!, a end@2, a start@4, a end@6");
}
END_TEST

START_TEST(named_behaviours_report_their_points_with_the_defaults) {
    static const char *const cases[][2] = {
        {"'type':'face','lexeme':'ARCH'",
         "x:start@0, b x:attackPeak@0.25, b x:relax@0.625, b x:end@1, b end@1"},
        {"'type':'face','lexeme':'ARCH','attackPeak':3",
         "x:start@0, b x:attackPeak@3, b x:relax@3.25, b x:end@3.5, b end@3.5"},
        {"'type':'gesture','palmor':'u','start':1",
         "x:start@1, b x:attackPeak@1.375, b x:relax@1.9375, b x:end@2.5, b end@2.5"},
        {"'type':'gaze','end':3", "x:start@0, b x:ready@1, b x:relax@2, b x:end@3, b end@3"},
        {"'type':'gaze','ready':0,'end':0",
         "x:start@0, b x:ready@0, b x:relax@0, b x:end@0, b end@0"},
        {"'type':'head'", "x:start@0, b x:ready@0.5, b x:strokeStart@0.5, b x:stroke@1, b "
                          "x:strokeEnd@1.5, b x:relax@1.5, b x:end@2, b end@2"},
        {"'type':'head','strokeStart':0.2,'strokeEnd':1",
         "x:start@0, b x:ready@0.2, b x:strokeStart@0.2, b x:stroke@0.6, b x:strokeEnd@1, b "
         "x:relax@1, b x:end@2, b end@2"},
        {"'type':'blink','start':1", "x:start@1, b x:end@1.5, b end@1.5"},
        {"'type':'speech','text':'mama','start':1", "x:start@1, b x:end@1.5, b end@1.5"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        player_reset();
        send("{'id':'b','data':[{'id':'x',%s}]}", cases[i][0]);
        go(9);
        const char *progress = take_progress() + sizeof "b start@0, b";
        ck_assert_str_eq(progress, cases[i][1]);
    }
}
END_TEST

START_TEST(a_config_takes_no_time_and_blocks_are_named_for_their_sender) {
    send("{'type':'gesture','config':{'dominant':'LEFT'}}");
    send("{'id':7,'data':[]}");
    expect_progress(0, "block-1 start@0, block-1 end@0, 7 start@0, 7 end@0");
}
END_TEST

START_TEST(finished_and_removed_blocks_are_freed) {
    BmlMessage *message = parse("{'composition':'APPEND','data':[{'type':'blink'}]}");
    for (int i = 0; i < 1000; i++) {
        bml_character_perform(player_character(), message, 0);
    }
    ck_assert_uint_eq(message->script->references, 1 + 1000);
    go(100);
    ck_assert_uint_eq(message->script->references, 1 + 800);
    send("{'type':'stop'}");
    go(100);
    ck_assert_uint_eq(message->script->references, 1);
    bml_message_destroy(message);
}
END_TEST

START_TEST(many_merged_blocks_end_in_order_of_time) {
    enum { BLOCKS = 200, STRIDE = 77 };
    for (int i = 0; i < BLOCKS; i++) {
        block(i % 3 ? "kept" : "stopped", "MERGE", 1 + i * STRIDE % BLOCKS);
    }
    go(0.5);
    send("{'type':'stop','id':'stopped'}");
    BmlProgress progress;
    int ends = 0;
    for (BmlTime last = 0; bml_character_advance(player_character(), 999 * BML_SECOND, &progress);
         ends++) {
        ck_assert_int_ge(progress.time, last);
        last = progress.time;
    }
    ck_assert_int_eq(ends, BLOCKS);
}
END_TEST

SUITE("timeline", merge_starts_on_arrival_and_leaves_the_others,
      append_waits_for_every_running_and_queued_block,
      continue_follows_every_speech_and_a_later_append_waits_for_everything,
      continue_lets_a_block_make_its_point_and_no_more,
      blocks_behind_a_stream_keep_both_kinds_of_turn,
      continue_does_not_wait_for_what_was_removed_or_came_later,
      continue_follows_the_speech_of_a_replace, continue_takes_over_a_hand_that_is_on_its_way_down,
      a_named_gesture_does_not_take_its_hand_back_from_a_continue,
      replace_removes_what_it_overlaps_and_later_blocks_keep_their_times,
      an_empty_replace_is_a_stop, a_replace_that_cannot_be_played_removes_nothing,
      stop_removes_one_block_or_all, a_handle_stops_one_of_the_blocks_that_share_an_id,
      named_behaviours_report_their_points_with_the_defaults,
      a_config_takes_no_time_and_blocks_are_named_for_their_sender,
      finished_and_removed_blocks_are_freed, many_merged_blocks_end_in_order_of_time)
