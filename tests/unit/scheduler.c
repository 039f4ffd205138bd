/* The solver, under both sets of rules; conflicts over a hand; and references to ended blocks. */
#include "tests/unit/support/random_show.h"
#include "tests/unit/support/suite.h"

#include <stdio.h>
#include <string.h>

#define WORDS "'words':[{'value':'one','start':0.1,'end':0.4},{'value':'two','start':0.5,'end':2}]"
#define LINE "{'type':'speech','id':'line'," WORDS "}"
#define WAVE "'type':'gesture','lexeme':'WAVE'"
#define BML_BLOCK "'rules':'BML','data':"
#define LEFT_HANDED "'type':'gesture','config':{'dominant':'LEFT'}"

static char *progress;

/* Advances, and keeps what is reported meanwhile, as " behaviour:point@seconds" items. */
static void play(double seconds) {
    size_t size = 0;
    free(progress);
    FILE *out = memory_checked(open_memstream(&progress, &size));
    for (BmlProgress point;
         bml_character_advance(player_character(), time_from_seconds(seconds), &point);) {
        fprintf(out, " %s:%s@%.6f", point.behaviour ? point.behaviour : "", point.sync,
                time_to_seconds(point.time));
    }
    fclose(out);
    go(seconds);
}

/* When that point was reported, or -1. */
static double time_of(const char *point) {
    char wanted[64];
    snprintf(wanted, sizeof wanted, " %s@", point);
    const char *found = strstr(progress, wanted);
    return found ? strtod(found + strlen(wanted), NULL) : -1;
}

#define EXPECT_AT(point, seconds)                                                                  \
    EXPECT(fabs(time_of(point) - (seconds)) < 1e-4, "%s is at %g, not %g", point, time_of(point),  \
           (double)(seconds))

/* The last block must have had just one warning, with these words; or for NULL, none. */
static void expect_warning(const char *words) {
    size_t count = 0;
    const BmlIssue *issues = bml_character_issues(player_character(), &count);
    EXPECT(count == (words != NULL), "%zu warnings (%s) %s", count, count ? issues->message : "",
           player_context());
    EXPECT(!words || strstr(issues->message, words), "\"%s\" lacks \"%s\"", issues->message, words);
}

/* ---- Random blocks ---- */

enum { BEHAVIOURS = 5, CONSTRAINTS = 3, MOST_POINTS = 7 };

static const struct {
    const char *json;
    int count;
    const char *points[MOST_POINTS];
} kinds[] = {
    {"'type':'speech'," WORDS, 2, {"start", "end"}},
    {"'type':'blink'", 2, {"start", "end"}},
    {"'type':'wait','duration':0.7", 2, {"start", "end"}},
    {"'type':'gaze'", 4, {"start", "ready", "relax", "end"}},
    {"'type':'face','lexeme':'ARCH'", 4, {"start", "attackPeak", "relax", "end"}},
    {"'type':'head'", 7, {"start", "ready", "strokeStart", "stroke", "strokeEnd", "relax", "end"}},
    {WAVE, 7, {"start", "ready", "strokeStart", "stroke", "strokeEnd", "relax", "end"}},
};

/* A reference. */
typedef struct {
    char point[32];
    double offset;
} Term;

/* `left` is the same as `right`, before it, or after it. */
typedef struct {
    int entry; /* its index in the block */
    enum { SAME, BEFORE, AFTER } relation;
    Term left, right;
} Rule;

typedef struct {
    uint64_t random;
    int kinds[BEHAVIOURS];
    ARRAY(Rule) rules;
} Trial;

static int pick(Trial *trial, int count) {
    return (int)(random_share(&trial->random) * count) % count;
}

static Term point_of(const Trial *trial, int behaviour, int point) {
    Term term = {0};
    snprintf(term.point, sizeof term.point, "b%d:%s", behaviour,
             kinds[trial->kinds[behaviour]].points[point]);
    return term;
}

static Term write_term(Trial *trial, FILE *out) {
    int behaviour = pick(trial, BEHAVIOURS);
    Term term = point_of(trial, behaviour, pick(trial, kinds[trial->kinds[behaviour]].count));
    term.offset = pick(trial, 3) ? 0 : (pick(trial, 20) - 5) / 10.0;
    if (pick(trial, 5) == 0) {
        term = (Term){"bml:start", pick(trial, 50) / 10.0};
    }
    fprintf(out, "'%s%+g'", term.point, term.offset);
    return term;
}

static void write_block(Trial *trial, FILE *out) {
    for (int i = 0; i < BEHAVIOURS; i++) {
        trial->kinds[i] = pick(trial, COUNT_OF(kinds));
    }
    for (int i = 0; i < BEHAVIOURS; i++) {
        int count = kinds[trial->kinds[i]].count;
        fprintf(out, "{'id':'b%d',%s", i, kinds[trial->kinds[i]].json);
        for (int point = pick(trial, 2 * count); point < count;
             point += 1 + pick(trial, 2 * count)) {
            fprintf(out, ",'%s':", kinds[trial->kinds[i]].points[point]);
            Rule rule = {i, SAME, point_of(trial, i, point), write_term(trial, out)};
            ARRAY_PUSH(trial->rules, rule);
        }
        fputs("},", out);
    }
    for (int i = 0, count = pick(trial, CONSTRAINTS + 1); i < count; i++) {
        static const char *const joints[] = {
            [SAME] = ",", [BEFORE] = "],'before':", [AFTER] = "],'after':"};
        fputs("{'type':'constraint','points':[", out);
        Rule rule = {BEHAVIOURS + i, .left = write_term(trial, out)};
        rule.relation = (unsigned)pick(trial, COUNT_OF(joints));
        fputs(joints[rule.relation], out);
        rule.right = write_term(trial, out);
        fputs(rule.relation == SAME ? "]}," : "},", out);
        ARRAY_PUSH(trial->rules, rule);
    }
}

static bool was_warned_of(int entry) {
    size_t count = 0;
    const BmlIssue *issues = bml_character_issues(player_character(), &count);
    bool found = false;
    for (size_t i = 0; i < count; i++) {
        found |= strtol(issues[i].path + strlen("/data/"), NULL, 10) == entry;
    }
    return found;
}

static double time_of_term(Term term) {
    double time = strcmp(term.point, "bml:start") == 0 ? 0 : time_of(term.point);
    EXPECT(time >= 0, "%s is not played, %s", term.point, player_context());
    return time + term.offset;
}

/* Returns how many rules were checked. */
static int check_trial(const Trial *trial) {
    const double tolerance = 0.00101;
    int checked = 0;
    for (int i = 0; i < BEHAVIOURS; i++) {
        for (int point = 1; !was_warned_of(i) && point < kinds[trial->kinds[i]].count; point++) {
            EXPECT(time_of_term(point_of(trial, i, point - 1)) <=
                       time_of_term(point_of(trial, i, point)),
                   "b%d is out of order, %s", i, player_context());
        }
    }
    ARRAY_FOREACH(rule, trial->rules) {
        if (!was_warned_of(rule->entry)) {
            double lead = time_of_term(rule->left) - time_of_term(rule->right);
            EXPECT((rule->relation == AFTER || lead < tolerance) &&
                       (rule->relation == BEFORE || lead > -tolerance),
                   "%s is out by %g, %s", rule->left.point, lead, player_context());
            checked++;
        }
    }
    return checked;
}

START_TEST(what_got_no_warning_holds_and_is_in_order) {
    uint64_t trials = show_count(600);
    uint64_t checked = 0;
    for (uint64_t seed = 0; seed < trials; seed++) {
        Trial trial = {.random = seed};
        char *data = NULL;
        size_t size = 0;
        FILE *out = memory_checked(open_memstream(&data, &size));
        write_block(&trial, out);
        fclose(out);
        player_reset();
        send("{%s[%s{'type':'wait'}]}", seed % 2 ? BML_BLOCK : "'data':", data);
        play(100);
        checked += (uint64_t)check_trial(&trial);
        free(trial.rules.items);
        free(data);
    }
    ck_assert_uint_gt(checked, 2 * trials);
}
END_TEST

/* ---- Large blocks ---- */

START_TEST(a_thousand_linked_behaviours_are_solved) {
    static const struct {
        const char *pin, *previous_point, *more; /* each is pinned to the one before it */
        const char *point;
        double time;
    } cases[] = {
        {"start", "end", "", "b999:end", 1000},
        {"start", "start-0.01", "", "b0:start", 9.99},
        {"start", "attackPeak", ",'end':'b0:end+400'", "b999:attackPeak", 250},
        {"attackPeak", "attackPeak-0.01", "", "b0:attackPeak", 10.24},
    };
    for (size_t i = 0; i < 2 * COUNT_OF(cases); i++) {
        char *data = NULL;
        size_t size = 0;
        FILE *out = memory_checked(open_memstream(&data, &size));
        fputs("{'type':'face','lexeme':'ARCH','id':'b0'}", out);
        for (int n = 1; n < 1000; n++) {
            fprintf(out, ",{'type':'face','lexeme':'ARCH','id':'b%d','%s':'b%d:%s'%s}", n,
                    cases[i / 2].pin, n - 1, cases[i / 2].previous_point, cases[i / 2].more);
        }
        fclose(out);
        player_reset();
        send("{%s[%s]}", i % 2 ? BML_BLOCK : "'data':", data);
        expect_warning(NULL);
        play(1001);
        EXPECT_AT(cases[i / 2].point, cases[i / 2].time);
        free(data);
    }
}
END_TEST

START_TEST(a_point_between_two_pins_delays_what_it_can_rather_than_move) {
    send("[{'type':'gaze','id':'look','start':'bml:start+1','end':5},{'type':'head','id':'nod'},"
         "{'type':'blink','start':'look:relax','end':'nod:relax'}]");
    play(9);
    EXPECT_AT("look:relax", 5 - 2.0 / 3);
    EXPECT_AT("nod:relax", 5 - 2.0 / 3);
}
END_TEST

/* Each face starts at the peak of the one before, and all end together, so most are squeezed. */
START_TEST(a_squeezed_behaviour_does_not_squeeze_the_one_that_it_refers_to) {
    char *data = NULL;
    size_t size = 0;
    FILE *out = memory_checked(open_memstream(&data, &size));
    for (int n = 1; n < 1000; n++) {
        fprintf(out,
                ",{'type':'face','emotion':'FEAR','id':'b%d','start':'b%d:attackPeak','end':'b0:"
                "end+9'}",
                n, n - 1);
    }
    fclose(out);
    send("[{'type':'face','emotion':'FEAR','id':'b0'}%s]", data);
    expect_warning(NULL);
    play(11);
    EXPECT_AT("b36:start", 9);
    EXPECT_AT("b38:start", 9.4375);
    free(data);
}
END_TEST

/* Each fault closes a cycle through the whole chain, so together they use up the solver's budget.
 */
START_TEST(costly_faults_do_not_drop_the_behaviours_after_them) {
    TextStream stream;
    FILE *out = text_stream_open(&stream);
    for (int n = 1; n < 500; n++) {
        fprintf(out, ",{'type':'blink','id':'b%d','start':'b%d:end'}", n, n - 1);
    }
    for (int n = 0; n < 499; n++) {
        fputs(",{'type':'blink','start':'b499:end','end':'b0:start'}", out);
    }
    char *data = text_stream_close(&stream);
    send("[{'type':'blink','id':'b0'}%s,{'type':'blink','id':'z','start':'b499:end','end':'b499:"
         "end+1'}]",
         data);
    play(252);
    EXPECT_AT("z:start", 250);
    EXPECT_AT("z:end", 251);
    free(data);
}
END_TEST

/* Each sound behaviour delays all those before it, which is costly when faults come between them.
 */
START_TEST(many_faults_do_not_drop_the_costly_behaviours_between_them) {
    TextStream stream;
    FILE *out = text_stream_open(&stream);
    for (int n = 1; n < 500; n++) {
        fprintf(out, ",{'type':'blink','id':'b%d','start':'b%d:start-0.01'}", n, n - 1);
        fprintf(out, ",{'type':'blink','start':'b%d:end','end':'b%d:start'}", n, n);
    }
    char *data = text_stream_close(&stream);
    send("[{'type':'blink','id':'b0'}%s]", data);
    play(6);
    EXPECT_AT("b499:start", 0);
    EXPECT_AT("b0:start", 4.99);
    free(data);
}
END_TEST

START_TEST(a_behaviour_hurries_before_the_one_that_it_refers_to_does) {
    send("[{'type':'head','id':'nod','stroke':'bml:start+1.2'},{'type':'gaze','id':'look','ready':'"
         "nod:start'}]");
    play(9);
    EXPECT_AT("nod:start", 0.2);
    EXPECT_AT("look:ready", 0.2);
}
END_TEST

/* ---- Constraints that stretch ---- */

#define SAME_ENDS                                                                                  \
    "{'type':'constraint','points':['wave:start','nod:start']},{'type':'constraint','points':['"   \
    "wave:end','nod:end']}"

START_TEST(a_constraint_that_no_delay_satisfies_stretches_the_shorter_behaviour) {
    send("[{" WAVE ",'id':'wave'},{'type':'head','id':'nod'}," SAME_ENDS "]");
    expect_warning(NULL);
    play(9);
    EXPECT_AT("nod:start", 0);
    EXPECT_AT("wave:start", 0);
    EXPECT_AT("wave:end", 2.4);
    EXPECT_AT("nod:end", 2.4);
    EXPECT_AT("nod:stroke", 1.2);

    player_reset();
    send("[{" WAVE ",'id':'wave'},{'type':'head','id':'nod','duration':4}," SAME_ENDS "]");
    play(9);
    EXPECT_AT("wave:stroke", 0.7);
    EXPECT_AT("wave:end", 4);
}
END_TEST

START_TEST(stretching_leaves_the_points_that_were_given_as_numbers) {
    send("[{" WAVE ",'id':'wave'},{'type':'head','id':'nod','start':1,'end':2}," SAME_ENDS "]");
    expect_warning(NULL);
    play(9);
    EXPECT_AT("wave:start", 1);
    EXPECT_AT("wave:end", 2);

    player_reset();
    send("[{" WAVE ",'id':'wave'},{'type':'head','id':'nod','start':1}," SAME_ENDS "]");
    play(9);
    EXPECT_AT("nod:start", 1);
    EXPECT_AT("nod:end", 3.4);
}
END_TEST

START_TEST(a_constraint_that_still_cannot_hold_quotes_the_times_that_are_played) {
    send("[{'type':'speech','id':'wave'," WORDS
         "},{'type':'speech','id':'nod','text':'mama'}," SAME_ENDS "]");
    expect_warning("\"nod:start\" (at 1.5) cannot be at the same time as \"wave:start\" (at 0), "
                   "given the constraint at /3");
    play(9);
    EXPECT_AT("nod:start", 1.5);
    send("[{" WAVE ",'id':'wave','start':0,'end':3},{'type':'constraint','points':['wave:relax'],'"
         "after':'wave:end'}]");
    expect_warning("\"wave:relax\" (at 2.25) cannot be after \"wave:end\" (at 3)");
}
END_TEST

/* ---- Ids ---- */

START_TEST(an_id_that_is_used_twice_gets_a_warning_and_means_the_first) {
    static const char *const twins =
        "{'type':'blink','id':'a','start':1},{'type':'wait'},{'type':'head','id':'a'}";
    BmlMessage *message = parse("[%s]", twins);
    size_t count = 0;
    const BmlIssue *issues = bml_message_issues(message, &count);
    ck_assert_uint_eq(count, 1);
    ck_assert_str_eq(issues->path, "/2");
    ck_assert_str_eq(issues->message, "the behaviour at /0 has the id \"a\" too; both are played, "
                                      "and a reference means the one at /0");
    bml_message_destroy(message);
    send_leniently("[%s,{'type':'wait','id':'w','start':'a:end'}]", twins);
    play(9);
    EXPECT_AT("w:start", 1.5);
    EXPECT_AT("a:stroke", 1);
}
END_TEST

/* ---- Blocks that have ended ---- */

START_TEST(a_block_that_has_ended_can_be_referred_to) {
    static const struct {
        const char *reference;
        double time;
    } cases[] = {{"talk:end+2", 4},
                 {"talk:line:two+3", 3.5},
                 {"line:#1+4", 4.1},
                 {"plain:nod:stroke+4", 5},
                 {"plain:bml:start+6", 6}};
    for (size_t i = 0; i < 2 * COUNT_OF(cases); i++) {
        player_reset();
        send("{'id':'talk','data':[" LINE "]}");
        send("{'id':'plain','data':[{'type':'head','id':'nod'}]}");
        for (int frame = 1, frames = i % 2 ? 90 : 1; frame <= frames; frame++) {
            go(3.0 * frame / frames);
        }
        send("[{'type':'blink','id':'b','start':'%s'}]", cases[i / 2].reference);
        expect_warning(NULL);
        play(9);
        EXPECT_AT("b:start", cases[i / 2].time);
    }
}
END_TEST

START_TEST(a_time_that_has_passed_means_as_soon_as_possible) {
    send("{'id':'talk','data':[" LINE "]}");
    go(3);
    send("[{'type':'gaze','id':'look','start':'talk:end','end':'nod:end'},{'type':'head','id':'nod'"
         "},"
         "{'type':'constraint','points':['nod:start'],'after':'talk:end'}]");
    expect_warning("too late to keep to \"talk:end\" (at -1); the behaviour is 1 seconds behind");
    send("[{'type':'head','id':'late','stroke':'talk:line:two','end':'talk:end'}]");
    play(9);
    EXPECT_AT("look:start", 3);
    EXPECT_AT("look:end", 5);
    EXPECT_AT("late:stroke", 4);
    EXPECT_AT("late:end", 5.5);
}
END_TEST

START_TEST(a_stopped_block_has_only_the_points_that_it_reached) {
    send("{'id':'talk','data':[" LINE "]}");
    go(0.3);
    send("{'type':'stop'}");
    go(1);
    send("[{'type':'blink','id':'a','start':'talk:line:one+2'},{'type':'blink','id':'b','start':'"
         "talk:end+2'},{'type':'blink','start':'talk:line:two+2'}]");
    expect_warning("was never reached");
    play(9);
    EXPECT_AT("a:start", 2.1);
    EXPECT_AT("b:start", 2.3);
}
END_TEST

START_TEST(a_word_that_looks_like_an_offset_is_remembered_of_a_stopped_block) {
    send("{'id':'talk','data':[{'type':'speech','id':'line','words':[{'value':'covid-19','start':0."
         "1,'end':2}]}]}");
    go(0.3);
    send("{'type':'stop'}");
    go(1);
    send("[{'type':'blink'},{'type':'constraint','points':['bml:start'],'after':'talk:line:covid-"
         "19'}]");
    expect_warning(NULL);
}
END_TEST

START_TEST(a_later_speech_s_marks_are_remembered_before_an_earlier_one_s_words) {
    char words[200] = "";
    for (char *end = words; end + 2 < words + sizeof words;) {
        end = stpcpy(end, "a ");
    }
    send("{'id':'talk','data':[{'type':'speech','id':'long','characters':[{'value':'%s','start':0,'"
         "end':5}]},"
         "{'type':'speech','id':'line','start':6," WORDS ",'marks':[{'value':'cue','start':1}]}]}",
         words);
    expect_warning(NULL);
    go(9);
    send("[{'type':'blink','id':'a','start':'talk:line:cue+3'}]");
    expect_warning(NULL);
    play(11);
    EXPECT_AT("a:start", 10);
}
END_TEST

START_TEST(only_the_latest_blocks_and_their_first_words_are_remembered) {
    for (int i = 0; i <= 16; i++) {
        send("{'id':'b%d','composition':'APPEND','data':[{'type':'blink'}]}", i);
    }
    go(9);
    send("[{'type':'wait','start':'b1:end+9'},{'type':'wait','start':'b0:end+9'}]");
    expect_warning("\"b0:end+9\" names nothing");

    char words[200] = "";
    for (char *end = words; end + 2 < words + sizeof words;) {
        end = stpcpy(end, "a ");
    }
    send("{'id':'talk','data':[{'type':'speech','id':'line','characters':[{'value':'%s','start':0,'"
         "end':5}]}]}",
         words);
    go(20);
    send("[{'type':'wait','start':'talk:line:#30+20'},{'type':'wait','start':'talk:line:end+20'},{'"
         "type':'wait','start':'talk:line:#95+20'}]");
    expect_warning("is not among the points that are remembered");
    go(60);
    ck_assert_uint_eq(bml_character_queue(player_character()).bytes, 0);
}
END_TEST

/* ---- Hands ---- */

/* Sends a wave by the dominant hand, and then asks for the left hand too. */
static void wave_twice(const char *composition, const char *before, const char *warning) {
    send("{'composition':'%s'," BML_BLOCK "[%s{" WAVE
         ",'id':'one','hand':'DOMINANT','start':1},{" WAVE ",'hand':'LEFT','start':1}]}",
         composition, before);
    expect_warning(warning);
}

START_TEST(conflicts_go_by_the_hand_that_will_be_dominant) {
    const char *const taken = "\"one\" has the left hand";
    wave_twice("MERGE", "", NULL);
    wave_twice("APPEND", "{" LEFT_HANDED ",'start':1},", taken);
    wave_twice("APPEND", "", taken); /* queued */
    go(20);
    wave_twice("REPLACE", "", taken); /* over */

    player_reset();
    send("[{" LEFT_HANDED ",'start':2}]");
    wave_twice("MERGE", "", NULL); /* it comes too late */
    wave_twice("REPLACE", "{'type':'wait'},", NULL);

    player_reset();
    send("[{" LEFT_HANDED ",'start':0.5}]");
    wave_twice("MERGE", "", taken);  /* running */
    wave_twice("REPLACE", "", NULL); /* it is removed first */
}
END_TEST

START_TEST(a_running_gesture_keeps_the_hand_that_it_began_with) {
    send("{'id':'first','data':[{'type':'gesture','locationBodyArm':'CHIN','end':3}]}");
    go(0.2);
    send("[{" LEFT_HANDED "}]");
    go(0.4);
    send("{" BML_BLOCK "[{" WAVE ",'hand':'DOMINANT'},{" WAVE ",'hand':'NON_DOMINANT'}]}");
    expect_warning("\"first\" has the right hand");
}
END_TEST

static Snapshot pose_of(const char *before, const char *data) {
    player_reset();
    send("[%s]", before);
    send("{" BML_BLOCK "[%s]}", data);
    expect_warning(NULL);
    go(1);
    return snapshot();
}

#define POINT "'type':'pointing','target':'RIGHT'"
#define THINK "'type':'gesture','lexeme':'THINK'"

START_TEST(what_names_no_hand_moves_to_the_free_one) {
    static const char *const cases[][3] = {
        {"{" WAVE "}", "{" THINK "}", "{" THINK ",'hand':'LEFT'}"},
        {"{" WAVE "}", "{" POINT "}", "{" POINT ",'hand':'LEFT'}"},
        {"{" LEFT_HANDED "},{" WAVE "}", "{" THINK "}", "{" THINK ",'hand':'RIGHT'}"},
        {"{'type':'wait'}", "{" WAVE "},{" THINK "}", "{" WAVE "},{" THINK ",'hand':'LEFT'}"},
        {"{'type':'wait'}", "{" THINK "},{" WAVE ",'hand':'RIGHT'}",
         "{" THINK ",'hand':'LEFT'},{" WAVE ",'hand':'RIGHT'}"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Snapshot moved = pose_of(cases[i][0], cases[i][1]);
        Snapshot asked = pose_of(cases[i][0], cases[i][2]);
        ck_assert_mem_eq(moved.joints, asked.joints, sizeof moved.joints);
    }
    send("{" BML_BLOCK "[{" WAVE "}]}");
    expect_warning("has the right hand");
}
END_TEST

SUITE("scheduler", what_got_no_warning_holds_and_is_in_order,
      a_thousand_linked_behaviours_are_solved,
      a_point_between_two_pins_delays_what_it_can_rather_than_move,
      a_squeezed_behaviour_does_not_squeeze_the_one_that_it_refers_to,
      costly_faults_do_not_drop_the_behaviours_after_them,
      many_faults_do_not_drop_the_costly_behaviours_between_them,
      a_behaviour_hurries_before_the_one_that_it_refers_to_does,
      a_constraint_that_no_delay_satisfies_stretches_the_shorter_behaviour,
      stretching_leaves_the_points_that_were_given_as_numbers,
      a_constraint_that_still_cannot_hold_quotes_the_times_that_are_played,
      an_id_that_is_used_twice_gets_a_warning_and_means_the_first,
      a_block_that_has_ended_can_be_referred_to, a_time_that_has_passed_means_as_soon_as_possible,
      a_stopped_block_has_only_the_points_that_it_reached,
      a_word_that_looks_like_an_offset_is_remembered_of_a_stopped_block,
      a_later_speech_s_marks_are_remembered_before_an_earlier_one_s_words,
      only_the_latest_blocks_and_their_first_words_are_remembered,
      conflicts_go_by_the_hand_that_will_be_dominant,
      a_running_gesture_keeps_the_hand_that_it_began_with, what_names_no_hand_moves_to_the_free_one)
