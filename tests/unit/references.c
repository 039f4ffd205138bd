/* Timing by reference. Speech here is timings with no sound, so every time is known exactly. */
#include "tests/unit/support/suite.h"

#include <stdio.h>
#include <string.h>

#define WORDS                                                                                      \
    "'words':[{'value':'Look','start':0.1,'end':0.4},{'value':'there,','start':0.5,'end':0.9},"    \
    "{'value':'yes','start':1,'end':1.3},{'value':'There!','start':1.5,'end':2}]"
#define LINE "{'type':'speech','id':'line'," WORDS "}"
#define POINTING "'type':'pointing','id':'arm','target':'LEFT'"
#define OPEN_LINE "{'type':'speech','id':'line','stream':true,'silent':true}"

static char progress[4096];

static void play(double seconds) {
    go(seconds);
    snprintf(progress, sizeof progress, " %s", take_progress());
}

/* When that point was reported, or -1. */
static double time_of(const char *point) {
    char *wanted = memory_format(" %s@", point);
    const char *found = strstr(progress, wanted);
    double time = found ? strtod(found + strlen(wanted), NULL) : -1;
    free(wanted);
    return time;
}

#define EXPECT_AT(point, seconds)                                                                  \
    EXPECT(fabs(time_of(point) - (seconds)) < 1e-4, "%s is not at %g in %s", point,                \
           (double)(seconds), progress)

static void expect_issue(const char *path, const char *words) {
    size_t count = 0;
    const BmlIssue *issues = bml_character_issues(player_character(), &count);
    EXPECT(count > 0, "no issue %s", player_context());
    ck_assert_str_eq(issues->path, path);
    EXPECT(strstr(issues->message, words), "\"%s\" lacks \"%s\"", issues->message, words);
}

START_TEST(a_stroke_on_the_first_word_delays_the_speech) {
    BmlReceipt receipt = send("[{" POINTING ",'stroke':'line:look'}," LINE "]");
    play(5);
    EXPECT_AT("arm:start", 0);
    EXPECT_AT("arm:stroke", 0.6);
    EXPECT_AT("line:look", 0.6);
    EXPECT_AT("line:start", 0.5);
    EXPECT_AT("end", 2.5);
    ck_assert_int_eq(receipt.end, MILLISECONDS(2500));
}
END_TEST

START_TEST(a_stroke_on_a_late_word_waits_for_it) {
    static const char *const names[] = {"there#2", "#4", "THERE!#2", "there + 1", "end-.5"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        player_reset();
        send("[" LINE ",{" POINTING ",'stroke':'line:%s'}]", names[i]);
        play(5);
        EXPECT_AT("line:start", 0);
        EXPECT_AT("arm:start", 0.9);
        EXPECT_AT("arm:stroke", 1.5);
    }
}
END_TEST

START_TEST(speech_that_was_given_its_start_is_not_moved) {
    send("[{'type':'speech','id':'line','start':0," WORDS "},{" POINTING
         ",'stroke':'line:there'}]");
    play(5);
    EXPECT_AT("line:start", 0);
    EXPECT_AT("arm:start", 0);
    EXPECT_AT("arm:stroke", 0.5);
}
END_TEST

START_TEST(marks_are_reported_and_outrank_words) {
    send("[{'type':'speech','id':'line','say':'Look there, <sync id=\\'there\\'/> yes there <sync "
         "id=\\'last\\'/>',"
         "'marks':[{'id':'step-2','start':1.2}]," WORDS
         "},{'type':'blink','id':'a','start':'line:there'},"
         "{'type':'blink','id':'b','start':'line:there#1'},{'type':'blink','id':'c','start':'line:"
         "step-2'}]");
    play(5);
    EXPECT_AT("line:there", 1);
    EXPECT_AT("a:start", 1);
    EXPECT_AT("b:start", 0.5);
    EXPECT_AT("c:start", 1.2);
    EXPECT_AT("line:last", 2);
    EXPECT_AT("line:yes", -1);
    EXPECT(strstr(progress, "line:last@") < strstr(progress, "line:end@"), "out of order: %s",
           progress);
}
END_TEST

START_TEST(two_pins_stretch_the_hold_and_move_nothing_else) {
    send(
        "[" LINE ",{'type':'head','id':'nod','start':'line:end+3'},"
        "{'type':'gaze','id':'look','target':'LEFT','start':'line:start','end':'nod:end'},"
        "{'type':'face','id':'quick','lexeme':'ARCH','start':'line:yes','end':'quick:start+0.5'}]");
    play(9);
    EXPECT_AT("line:start", 0);
    EXPECT_AT("look:ready", 2.0 / 3);
    EXPECT_AT("look:relax", 7 - 2.0 / 3);
    EXPECT_AT("quick:attackPeak", 1.125);
    EXPECT_AT("quick:end", 1.5);
}
END_TEST

START_TEST(a_negative_offset_pushes_the_whole_chain_later) {
    send("[{'type':'blink','id':'c','start':'b:start-1'},{'type':'blink','id':'b','start':'a:end'},"
         "{'type':'blink','id':'a'},{'type':'blink','id':'free'}]");
    play(5);
    EXPECT_AT("c:start", 0);
    EXPECT_AT("a:start", 0.5);
    EXPECT_AT("free:start", 0);
}
END_TEST

START_TEST(a_plain_gesture_takes_stroke_for_its_peak) {
    send("[" LINE ",{'type':'gesture','id':'g','locationBodyArm':'CHIN','stroke':'line:yes'},"
         "{'type':'wait','id':'w','start':'g:stroke','duration':3}]");
    play(5);
    EXPECT_AT("g:attackPeak", 1);
    EXPECT_AT("w:end", 4);
}
END_TEST

START_TEST(constraints_move_what_is_free) {
    send("[" LINE ",{'type':'head','id':'nod'},{'type':'blink','id':'b'},"
         "{'type':'constraint','points':['line:yes',3]},"
         "{'type':'constraint','points':['nod:stroke'],'after':'line:end'},"
         "{'type':'constraint','points':['line:start'],'before':'b:start'}]");
    play(9);
    EXPECT_AT("line:start", 2);
    EXPECT_AT("nod:stroke", 4);
    EXPECT_AT("b:start", 2);
}
END_TEST

START_TEST(points_of_other_blocks_can_be_named) {
    send("{'id':'talk','data':[" LINE "]}");
    go(0.2);
    send("[{'type':'blink','id':'a','start':'talk:line:yes+0.1'},{'type':'blink','id':'b','start':'"
         "line:there#2'},"
         "{'type':'blink','id':'c','start':'talk:end'}]");
    send("{'composition':'APPEND','data':[{'type':'blink','id':'d','start':'talk:line:end+1'}]}");
    play(9);
    EXPECT_AT("a:start", 1.1);
    EXPECT_AT("b:start", 1.5);
    EXPECT_AT("c:start", 2);
    EXPECT_AT("d:start", 3);
}
END_TEST

START_TEST(what_cannot_be_timed_is_named_and_dropped_alone) {
    static const char *const cases[][3] = {
        {"{'type':'head','id':'a','start':'b:end'},{'type':'gaze','id':'b','end':'a:stroke'}",
         "/1/start", "cycle: a:start is \"b:end\", and b:end is \"a:stroke\""},
        {"{'type':'head','id':'a','start':'a:end'}", "/1/start", "cycle"},
        {"{'type':'head','start':'line:thar'}", "/1/start",
         "no word or mark \"thar\"; the nearest is \"there\""},
        {"{'type':'head','start':'lime:end'}", "/1/start", "the nearest id here is \"line\""},
        {"{'type':'head','start':'old:line:end'}", "/1/start", "names nothing"},
        {"{'type':'head','start':'line:yes','end':'line:look'}", "/1/end",
         "end is \"line:look\" (at 0.1), which is before its start, \"line:yes\" (at 1)"},
        {"{'type':'blink','id':'a','start':0},{'type':'head','stroke':'a:start-1'}", "/2/stroke",
         "before its block"},
        {"{'type':'constraint','points':['line:look'],'after':'line:end'}", "/1/points/0",
         "cannot be after"},
        {"{'type':'blink','id':'a'},{'type':'constraint','points':['a:start'],'after':'line:end'},"
         "{'type':'constraint','points':['line:start'],'after':'a:end'}",
         "/2/points/0", "impossible"},
        {"{'type':'gaze','target':'door'}", "/1/target", "unknown target \"door\""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        player_reset();
        ck_assert_int_eq(send("[" LINE ",%s]", cases[i][0]).outcome, BML_ACCEPTED);
        expect_issue(cases[i][1], cases[i][2]);
        play(9);
        EXPECT_BETWEEN(time_of("line:start"), 0, 0.5);
    }
}
END_TEST

START_TEST(a_block_with_nothing_left_or_without_what_is_required_changes_nothing) {
    send("{'id':'talk','data':[" LINE "]}");
    ck_assert_int_eq(
        send("{'composition':'REPLACE','data':[{'type':'head','start':'x:end'}]}").outcome,
        BML_REFUSED);
    ck_assert_int_eq(
        send("[{'type':'blink'},{'type':'head','start':'x:end','required':true}]").outcome,
        BML_REFUSED);
    ck_assert_int_eq(
        send_leniently("[{'type':'blink'},{'type':'head','lexeme':'X','required':true}]").outcome,
        BML_IGNORED);
    go(5);
    ck_assert_str_eq(take_progress(),
                     "talk start@0, talk line:start@0, talk line:end@2, talk end@2");
}
END_TEST

START_TEST(a_stream_times_what_waits_on_it_as_its_words_arrive) {
    BmlReceipt receipt =
        send("{'id':'talk','data':[" OPEN_LINE ",{" POINTING ",'stroke':'line:yes'},"
             "{'type':'gaze','id':'look','target':'LEFT','start':0,'end':'line:end+1'}]}");
    ck_assert_int_eq(receipt.end, BML_NEVER);
    ck_assert_int_eq(send("{'composition':'APPEND','type':'blink','id':'next'}").end, BML_NEVER);
    send("{'type':'head','id':'nod','start':'line:end'}");
    go(1);
    send("{'type':'chunk','id':'talk','words':[{'value':'well','start':0,'end':1.5}]}");
    go(2);
    send("{'type':'chunk','words':[{'value':'yes','start':2,'end':3}]}");
    go(3.5);
    EXPECT_BETWEEN(yaw("head"), 16, 18);
    send("{'type':'chunk','last':true}");
    play(9);
    EXPECT_AT("line:start", 1);
    EXPECT_AT("arm:stroke", 3);
    EXPECT_AT("line:end", 4);
    EXPECT_AT("nod:start", 4);
    EXPECT_AT("look:end", 5);
    EXPECT_AT("next:start", 5);
    EXPECT_NEAR(yaw("head"), 0, 0.01);
}
END_TEST

START_TEST(a_stream_that_is_left_open_ends_by_itself) {
    send("{'id':'talk','data':[" OPEN_LINE ",{'type':'head','id':'nod','start':'line:never'}]}");
    send("{'composition':'APPEND','type':'blink','id':'next'}");
    send("{'type':'chunk','words':[{'value':'well','start':0,'end':2}]}");
    play(60);
    EXPECT_AT("line:end", 12);
    EXPECT_AT("nod:start", -1);
    EXPECT_AT("next:start", 12);
    ck_assert(bml_character_is_settled(player_character()));
}
END_TEST

START_TEST(a_replace_whose_end_comes_later_removes_the_same_blocks) {
    for (int is_stream = 0; is_stream < 2; is_stream++) {
        player_reset();
        for (int i = 0; i < 3; i++) {
            send("{'composition':'APPEND','id':'q%d','data':[{'type':'wait','end':1.5}]}", i);
        }
        send("{'composition':'REPLACE','data':[{'type':'speech','silent':true,'stream':%d," WORDS
             "}]}",
             is_stream);
        go(0.3);
        send_leniently("{'type':'chunk','last':true}");
        play(9);
        EXPECT_AT("q1 start", -1);
        EXPECT_AT("q2 start", 3);
    }
}
END_TEST

START_TEST(words_of_chunks_that_move_nothing_are_reported_in_their_places) {
    send("[{'type':'speech','id':'line','stream':true,'silent':true,'reportWords':true},{'type':'"
         "blink','id':'b','start':0.75}]");
    send("{'type':'chunk','words':[{'value':'one','start':0.1,'end':0.5}]}");
    go(0.2);
    send("{'type':'chunk','words':[{'value':'two','start':0.5,'end':0.8}],'marks':[{'id':'m','"
         "start':0.5}]}");
    send("{'type':'chunk','words':[{'value':'three','start':0.8,'end':2}]}");
    play(1);
    ck_assert_str_eq(
        progress,
        " block-1 start@0.12, block-1 line:start@0.12, block-1 line:one@0.22, block-1 line:m@0.62, "
        "block-1 line:two@0.62, block-1 b:start@0.87, block-1 line:three@0.92");
}
END_TEST

START_TEST(a_block_of_only_constraints_is_refused_with_a_reason) {
    ck_assert_int_eq(send("{'type':'constraint','points':['bml:start',0]}").outcome, BML_REFUSED);
    expect_issue("", "only constraints");
}
END_TEST

/* The caller frees it. */
static char *repeated(const char *text, size_t count) {
    char *all = memory_allocate(strlen(text) * count + 1);
    for (char *end = all; count > 0; count--) {
        end = stpcpy(end, text);
    }
    return all;
}

START_TEST(what_waits_on_a_stream_is_limited_until_it_has_its_times) {
    char *nods = repeated("{'type':'head','start':'line:end'},", 999);
    for (int round = 0; round < 3; round++) {
        send(OPEN_LINE);
        int accepted = 0;
        while (accepted < 20 && send("[%s{'type':'blink'}]", nods).outcome == BML_ACCEPTED) {
            accepted++;
        }
        ck_assert_int_eq(accepted, 10);
        expect_issue("", "limit of 20000 behaviours and references");
        send(round ? "{'type':'stop'}" : "{'type':'chunk','last':true}");
    }
    free(nods);
}
END_TEST

START_TEST(the_words_of_all_a_blocks_voices_are_limited_together) {
    char *words = repeated("{'value':'a','start':0},", 9999);
    for (int is_over = 0; is_over < 2; is_over++) {
        BmlMessage *message = parse("[{'type':'speech','words':[%s{'value':'b','start':1}]},{'type'"
                                    ":'speech','words':[%s{'value':'b','start':1}]},"
                                    "{'type':'speech','say':'%s'}]",
                                    words, words, is_over ? "a" : "...");
        size_t count = 0;
        ck_assert(bml_message_is_valid(message) == !is_over);
        ck_assert(!is_over || strstr(bml_message_issues(message, &count)->message, "20000 words"));
        bml_message_destroy(message);
    }
    free(words);
}
END_TEST

START_TEST(what_holds_on_for_another_block_lets_go_when_that_is_stopped) {
    Snapshot rest = snapshot();
    send("{'id':'talk','data':[" OPEN_LINE ","
         "{'type':'head','id':'nod','start':0,'end':'line:end'}]}");
    send("{'type':'chunk','words':[{'value':'well','start':0,'end':5}]}");
    send("[{'type':'gesture','lexeme':'THUMBS_UP','start':0,'end':'talk:end'},{'type':'face','"
         "emotion':'FEAR','start':0,'end':'talk:end'}]");
    play(2);
    EXPECT_AT("nod:stroke", 1);
    EXPECT_BETWEEN(position("rightHand").y, 1, 2);
    ck_assert_int_eq(
        send("{'composition':'REPLACE','data':[{'type':'head','start':'talk:end'}]}").outcome,
        BML_REFUSED);
    expect_issue("/data/0/start", "removed before its time was known");
    send("{'type':'stop','id':'talk'}");
    go(3);
    Snapshot after = snapshot();
    ck_assert(bml_character_is_settled(player_character()));
    EXPECT_BETWEEN(degrees_apart(&rest, &after) + weights_apart(&rest, &after), 0, 0.1);
}
END_TEST

START_TEST(a_queued_stream_neither_loses_its_patience_nor_its_followers_their_place) {
    send("{'id':'talk','data':[" OPEN_LINE "]}");
    send("{'id':'gone','composition':'APPEND','data':[" OPEN_LINE "]}");
    send("{'composition':'APPEND','type':'blink','id':'next'}");
    send("{'type':'chunk','id':'talk','last':true,'words':[{'value':'well','start':0,'end':30}]}");
    send("{'type':'stop','id':'gone'}");
    send("{'type':'speech','id':'reply','stream':true,'silent':true,'start':'talk:end'," WORDS "}");
    go(25);
    ck_assert_int_eq(send("{'type':'chunk','id':'reply','last':true}").outcome, BML_DONE);
    play(40);
    EXPECT_AT("next:start", 30);
    EXPECT_AT("reply:end", 32);
}
END_TEST

START_TEST(behaviours_that_name_each_other_at_different_points_stretch) {
    send("[{'type':'speech','id':'line','start':'arm:stroke'," WORDS "},{" POINTING
         ",'end':'line:end+3'},"
         "{'type':'head','id':'a','start':'b:start'},{'type':'blink','id':'b','end':'a:end'}]");
    play(9);
    EXPECT_AT("line:start", 0.6);
    EXPECT_AT("arm:end", 5.6);
    EXPECT_AT("b:start", 0);
    EXPECT_AT("b:end", 2);
}
END_TEST

START_TEST(words_are_found_as_they_are_written_however_they_are_timed) {
    send_leniently("{'type':'speech','id':'line','stream':true,'silent':true,'reportWords':true,'"
                   "say':'Pay $25 <sync id=\\'m\\'/> now.',"
                   "'characters':[{'value':'Pay twenty five "
                   "now.','start':0,'end':2},{'value':'x','start':3,'end':2}]}");
    play(1.9);
    EXPECT_AT("line:m", 1.6);
    EXPECT_AT("line:now", 1.6);
}
END_TEST

START_TEST(a_speech_that_another_cuts_off_reports_no_more_words_and_says_what_was_heard) {
    send("{'type':'speech','id':'line','reportWords':true," WORDS "}");
    go(0.7);
    send("{'type':'speech','text':'a'}");
    play(2);
    EXPECT_AT("line:there", 0.5);
    EXPECT_AT("line:yes", -1);
    ck_assert_str_eq(bml_character_heard(player_character()).words, "Look there,");
}
END_TEST

SUITE("references", what_holds_on_for_another_block_lets_go_when_that_is_stopped,
      a_queued_stream_neither_loses_its_patience_nor_its_followers_their_place,
      behaviours_that_name_each_other_at_different_points_stretch,
      words_are_found_as_they_are_written_however_they_are_timed,
      a_speech_that_another_cuts_off_reports_no_more_words_and_says_what_was_heard,
      words_of_chunks_that_move_nothing_are_reported_in_their_places,
      a_block_of_only_constraints_is_refused_with_a_reason,
      what_waits_on_a_stream_is_limited_until_it_has_its_times,
      the_words_of_all_a_blocks_voices_are_limited_together,
      a_stroke_on_the_first_word_delays_the_speech, a_stroke_on_a_late_word_waits_for_it,
      speech_that_was_given_its_start_is_not_moved, marks_are_reported_and_outrank_words,
      two_pins_stretch_the_hold_and_move_nothing_else,
      a_negative_offset_pushes_the_whole_chain_later, a_plain_gesture_takes_stroke_for_its_peak,
      constraints_move_what_is_free, points_of_other_blocks_can_be_named,
      what_cannot_be_timed_is_named_and_dropped_alone,
      a_block_with_nothing_left_or_without_what_is_required_changes_nothing,
      a_stream_times_what_waits_on_it_as_its_words_arrive,
      a_stream_that_is_left_open_ends_by_itself,
      a_replace_whose_end_comes_later_removes_the_same_blocks)
