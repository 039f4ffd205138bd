/* The talking mouth. */
#include "tests/unit/support/random_show.h"
#include "tests/unit/support/suite.h"

#include <stdio.h>
#include <string.h>

/* Everything that parts the lips, added up. */
static float lip_gap(void) {
    return weight("jawOpen") - weight("mouthClose") + weight("mouthFunnel") + weight("tongueOut") +
           weight("mouthUpperUpLeft") + weight("mouthLowerDownLeft");
}

static bool lips_are_shut(void) {
    return lip_gap() < 0.02 && weight("mouthPressLeft") > 0.3;
}

static bool lip_is_on_teeth(void) {
    return weight("mouthRollLower") > 0.6 && weight("mouthUpperUpLeft") > 0.25 &&
           weight("jawOpen") < 0.12 && weight("mouthLowerDownLeft") < 0.02;
}

static const char *const backgrounds[] = {
    "'emotion':'NEUTRAL'",  "'emotion':'HAPPINESS'",    "'lexeme':'SMILE_TEETH_WIDE'",
    "'emotion':'SURPRISE'", "'lexeme':'MOUTH_STRETCH'",
};

/* Speech starts at 1 s. Some frame must show the closure, near the middle of its slot. */
static void expect_closures(const char *text, double speed, int fps) {
    int frame = fps;
    for (size_t slot = 0; text[slot]; slot++) {
        bool (*is_formed)(void) = strchr("pbm", text[slot]) ? lips_are_shut : lip_is_on_teeth;
        double middle = 1 + fmax(((double)slot + 0.5) / speed, 0.07);
        double leeway = fmax(0.25 / speed, 0.5 / fps) + 0.002;
        bool seen = !strchr("pbmfv", text[slot]);
        for (frame = (int)fmax(frame, ceil((middle - leeway) * fps));
             !seen && frame <= (middle + leeway + 0.025) * fps; frame++) {
            go((double)frame / fps);
            seen = is_formed();
        }
        EXPECT(seen, "slot %zu is not formed at %d fps %s", slot, fps, player_context());
    }
}

START_TEST(closures_are_complete_at_any_speed_frame_rate_and_expression) {
    static const int rates[] = {24, 30, 60};
    for (uint64_t seed = 0; seed < show_count(300); seed++) {
        uint64_t state = seed;
        char text[] = "?s?a?u?i?o?T?";
        for (char *slot = strchr(text, '?'); slot; slot = strchr(slot, '?')) {
            *slot = "pbmfv"[(int)(5 * random_share(&state))];
        }
        double speed = round(4 + 14 * random_share(&state));
        player_reset();
        send("{'type':'face',%s,'attackPeak':0.5,'relax':9,'end':10}",
             backgrounds[seed % COUNT_OF(backgrounds)]);
        send("{'type':'speech','start':1,'text':'%s','speed':%g,'sentInt':%g}", text, speed,
             random_share(&state));
        expect_closures(text, speed, rates[seed % COUNT_OF(rates)]);
    }
}
END_TEST

START_TEST(closures_hold_in_very_fast_speech_and_side_by_side) {
    send("{'type':'speech','start':1,'text':'aaapafabavama','speed':30}");
    expect_closures("aaapafabavama", 30, 60);
    player_reset();
    send("{'type':'speech','start':1,'text':'kAmfxt Abvixs','speed':14}");
    expect_closures("kAmfxt Abvixs", 14, 60);
}
END_TEST

START_TEST(the_lips_open_again_between_quick_closures) {
    send("{'type':'speech','text':'papapapapa','speed':14}");
    go(0.05);
    ck_assert(lips_are_shut());
    go(5.5 / 14);
    EXPECT_BETWEEN(lip_gap(), 0.3, 2);
}
END_TEST

static Snapshot say_slowly(char letter, const char *more) {
    player_reset();
    send("{'type':'speech','text':'%c','speed':1%s}", letter, more);
    go(0.5);
    return snapshot();
}

START_TEST(each_row_of_letters_has_a_mouth_of_its_own) {
    static const char *const rows[] = {".",    "a@AWxYQ", "ERe", "IXiy",  "coO",
                                       "UuwH", "bpmM",    "fv",  "lLnNr", "tdDF",
                                       "T",    "szZ",     "SCJ", "kgG",   "h"};
    static Snapshot mouths[COUNT_OF(rows)];
    for (size_t row = 0; row < COUNT_OF(rows); row++) {
        mouths[row] = say_slowly(rows[row][0], "");
        for (const char *letter = rows[row]; *letter; letter++) {
            Snapshot mouth = say_slowly(*letter, "");
            EXPECT_NEAR(weights_apart(&mouth, &mouths[row]), 0, 0);
        }
        for (size_t other = 0; other < row; other++) {
            EXPECT_BETWEEN(weights_apart(&mouths[other], &mouths[row]), 0.05, 1);
        }
    }
    say_slowly('a', "");
    EXPECT_BETWEEN(weight("jawOpen"), 0.4, 0.7);
    say_slowly('u', "");
    ck_assert(weight("mouthPucker") > 0.6 && weight("mouthStretchLeft") == 0);
    say_slowly('i', "");
    ck_assert(weight("mouthPucker") == 0 && weight("mouthStretchLeft") > 0.2 &&
              weight("jawOpen") < 0.2);
    say_slowly('T', "");
    EXPECT_BETWEEN(weight("tongueOut"), 0.2, 0.5);
}
END_TEST

START_TEST(timing_comes_from_phT_then_sentT_then_speed) {
    static const struct {
        const char *attributes;
        double seconds;
    } rows[] = {
        {"", 0.5},
        {",'speed':2", 2},
        {",'speed':2,'sentT':3", 3},
        {",'sentT':4,'phT':[0.25,0.5]", 2.75},
        {",'speed':10,'phT':[1]", 1.3},
        {",'sentT':1,'delay':2", 3},
        {",'outro':true", 0.625},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        BmlReceipt receipt = send("{'type':'speech','text':'mama'%s}", rows[i].attributes);
        EXPECT_NEAR(time_to_seconds(receipt.end), rows[i].seconds, 1e-5);
    }
    player_reset();
    send("{'type':'speech','text':'ama','phT':[1,0.2,0.3]}");
    go(0.8);
    ck_assert(!lips_are_shut());
    go(1.1);
    ck_assert(lips_are_shut());
}
END_TEST

START_TEST(intensity_comes_from_phInt_then_sentInt) {
    say_slowly('a', ",'sentInt':0");
    float subdued = weight("jawOpen");
    EXPECT_BETWEEN(subdued, 0.15, 0.35);
    say_slowly('a', ",'sentInt':1");
    EXPECT_BETWEEN(weight("jawOpen"), 2 * subdued, 1);
    say_slowly('a', ",'sentInt':1,'phInt':[0]");
    EXPECT_NEAR(weight("jawOpen"), subdued, 0);
}
END_TEST

static float pucker_on_the_consonant(const char *text, const char *anticipates) {
    player_reset();
    send("{'type':'speech','text':'%s','useCoart':%s}", text, anticipates);
    go(1.5 / 8);
    return weight("mouthPucker");
}

START_TEST(a_consonant_is_rounded_by_the_vowel_to_come) {
    float before_u = pucker_on_the_consonant("atu", "true");
    EXPECT_BETWEEN(before_u, 0.3, 0.7);
    EXPECT_BETWEEN(pucker_on_the_consonant("ati", "true"), 0, 0);
    EXPECT_BETWEEN(pucker_on_the_consonant("atu", "false"), 0, before_u / 2);
}
END_TEST

START_TEST(the_mouth_eases_shut_at_the_end_and_on_a_stop) {
    send("{'type':'speech','text':'a','sentT':1}");
    go(1.03);
    EXPECT_BETWEEN(weight("jawOpen"), 0.3, 0.55);
    go(1.2);
    EXPECT_NEAR(lip_gap(), 0, 0);
    send("{'type':'speech','text':'a','sentT':9}");
    go(2);
    send("{'type':'stop'}");
    go(2.03);
    EXPECT_BETWEEN(weight("jawOpen"), 0.3, 0.55);
    go(2.2);
    EXPECT_NEAR(lip_gap(), 0, 0);
}
END_TEST

START_TEST(new_speech_cuts_off_the_old_for_good) {
    send("[{'type':'speech','text':'a','sentT':9},{'type':'speech','text':'m','start':1}]");
    go(1.1);
    ck_assert(lips_are_shut());
    go(2);
    EXPECT_NEAR(weight("jawOpen"), 0, 0);
}
END_TEST

START_TEST(a_sentence_is_mouthed_all_the_same) {
    send_leniently("{'type':'speech','text':'Put the cup down!','speed':4}");
    go(0.125);
    ck_assert(lips_are_shut());
    go(0.375);
    EXPECT_BETWEEN(weight("mouthPucker"), 0.5, 1);
}
END_TEST

/* A silent speech whose characters spell 10,000 words, and then `more`. */
static BmlMessage *parse_many_words(const char *more) {
    char *entries = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&entries, &size);
    for (int second = 0; second < 1000; second++) {
        fprintf(out, "{'value':'a a a a a a a a a a ','start':%d},", second);
    }
    fclose(out);
    BmlMessage *message =
        parse("{'type':'speech','silent':true,'characters':[%s{'value':'%s','start':1000}]}",
              entries, more);
    free(entries);
    return message;
}

START_TEST(words_spelt_past_the_limit_get_one_warning) {
    size_t count = 0;
    BmlMessage *message = parse_many_words(" ");
    bml_message_issues(message, &count);
    ck_assert_uint_eq(count, 0);
    bml_message_destroy(message);

    message = parse_many_words("one two");
    const BmlIssue *issues = bml_message_issues(message, &count);
    ck_assert(bml_message_is_valid(message));
    ck_assert_uint_eq(count, 1);
    ck_assert_str_eq(issues->message, "from \"one\" on, words are mouthed but are not sync points: "
                                      "the speech is past the limit of 10000 words and marks");
    bml_message_destroy(message);
}
END_TEST

SUITE("speech", closures_are_complete_at_any_speed_frame_rate_and_expression,
      closures_hold_in_very_fast_speech_and_side_by_side,
      the_lips_open_again_between_quick_closures, each_row_of_letters_has_a_mouth_of_its_own,
      timing_comes_from_phT_then_sentT_then_speed, intensity_comes_from_phInt_then_sentInt,
      a_consonant_is_rounded_by_the_vowel_to_come, the_mouth_eases_shut_at_the_end_and_on_a_stop,
      new_speech_cuts_off_the_old_for_good, a_sentence_is_mouthed_all_the_same,
      words_spelt_past_the_limit_get_one_warning)
