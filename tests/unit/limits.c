/* Late warnings: what the body cannot play is reported to the block's sender. */
#include "tests/unit/support/suite.h"

#include <stdio.h>
#include <string.h>

static struct {
    int count;
    char block[32], path[32], message[256]; /* of the last one */
} warnings;

static void on_notice(void *context, const BmlNotice *notice) {
    (void)context;
    for (size_t i = 0; notice->kind == BML_WARNED && i < notice->issue_count; i++) {
        warnings.count++;
        snprintf(warnings.block, sizeof warnings.block, "%s", notice->block);
        snprintf(warnings.path, sizeof warnings.path, "%s", notice->issues[i].path);
        snprintf(warnings.message, sizeof warnings.message, "%s", notice->issues[i].message);
    }
}

static void reset_and_listen(void) {
    player_reset();
    memset(&warnings, 0, sizeof warnings);
    bml_character_listen(player_character(), (BmlListener){.on_notice = on_notice});
}

static void expect_warnings(int count, const char *phrase) {
    ck_assert_int_eq(warnings.count, count);
    EXPECT(strstr(warnings.message, phrase), "\"%s\" lacks \"%s\"", warnings.message, phrase);
}

/* Sends a block of `count` behaviours with those keys, which start `step` seconds apart and all
 * last until after 3 s. */
static void send_many(const char *id, const char *keys, int count, double step) {
    char *list = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&list, &size);
    for (int i = 0; i < count; i++) {
        fprintf(out, "%s{%s,'start':%g,'relax':3,'end':4}", i ? "," : "", keys, i * step);
    }
    fclose(out);
    send("{'id':'%s','data':[%s]}", id, list);
    free(list);
}

static const char nod[] = "'type':'head','lexeme':'TILT_LEFT','amount':0.01";

static const struct {
    const char *keys;
    int limit;
    const char *phrase;
} limits[] = {
    {"'type':'faceLexeme','lexeme':'BROW_RAISER'", 256, "256 face lexemes"},
    {nod, 32, "32 head lexemes"},
    {"'type':'gesture','bodyMovement':'TILT_LEFT'", 32, "32 body movements"},
    {"'type':'gesture','motion':'DIRECTED','direction':'U','distance':0.001", 64, "64 directed"},
    {"'type':'gesture','motion':'WRIST','mode':'NOD'", 16, "16 wrist motions"},
};

START_TEST(the_first_behaviour_past_a_limit_gets_a_warning_that_names_it) {
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        reset_and_listen();
        send_many("full", limits[i].keys, limits[i].limit, 0.001);
        go(5);
        ck_assert_int_eq(warnings.count, 0);

        send_many("over", limits[i].keys, limits[i].limit + 1, 0.001);
        go(6);
        expect_warnings(1, limits[i].phrase);
        char path[sizeof warnings.path];
        snprintf(path, sizeof path, "/data/%d", limits[i].limit);
        ck_assert_str_eq(warnings.path, path);
        ck_assert_str_eq(warnings.block, "over");
    }
}
END_TEST

START_TEST(blocks_that_run_together_are_warned_once_each) {
    reset_and_listen();
    send_many("a", nod, 1000, 0.001);
    send_many("b", nod, 1000, 0.001);
    go(2);
    expect_warnings(2, "32 head lexemes");
    send("{'type':'stop'}");
    go(3);
    send_many("a", nod, 1000, 0.001);
    go(5);
    expect_warnings(3, "32 head lexemes");
}
END_TEST

static const char *const aimers[] = {"pointing", "gaze", "gazeShift"};

static void place(const char *name) {
    send("{'type':'target','name':'%s','position':[1,1.5,2]}", name);
}

static void take_away(const char *name) {
    send("{'type':'target','name':'%s','remove':true}", name);
}

START_TEST(nothing_aims_at_a_target_that_was_removed_before_the_start) {
    for (size_t i = 0; i < COUNT_OF(aimers); i++) {
        reset_and_listen();
        send("{'type':'gazeShift','target':'UP','end':0.4}");
        place("door");
        send("[{'type':'%s','target':'door','start':1,'end':3},{'type':'%s','target':'DOOR',"
             "'start':1.5,'end':3}]",
             aimers[i], aimers[i]);
        go(0.5);
        Snapshot before = snapshot();
        take_away("door");
        go(2);
        Snapshot after = snapshot();
        EXPECT_NEAR(degrees_apart(&before, &after), 0, 1e-4);
        expect_warnings(1, "the target \"door\" has been removed");
        ck_assert_str_eq(warnings.path, "/0");
    }
}
END_TEST

START_TEST(a_removed_target_that_is_named_as_a_direction_falls_back_to_it) {
    for (size_t i = 0; i < COUNT_OF(aimers); i++) {
        Snapshot poses[2];
        for (int was_placed = 0; was_placed < 2; was_placed++) {
            reset_and_listen();
            if (was_placed) {
                place("RIGHT");
            }
            send("{'type':'%s','target':'RIGHT','start':1,'end':3}", aimers[i]);
            if (was_placed) {
                take_away("RIGHT");
            }
            go(2);
            poses[was_placed] = snapshot();
        }
        EXPECT_NEAR(degrees_apart(&poses[0], &poses[1]), 0, 1e-4);
        ck_assert_int_eq(warnings.count, 0);
    }
}
END_TEST

START_TEST(a_target_that_is_removed_midway_is_aimed_at_where_it_was) {
    for (size_t i = 0; i < COUNT_OF(aimers); i++) {
        Snapshot poses[2];
        for (int is_removed = 0; is_removed < 2; is_removed++) {
            reset_and_listen();
            place("door");
            send("{'type':'%s','target':'door','end':3}", aimers[i]);
            go(0.2);
            if (is_removed) {
                take_away("door");
            }
            go(1.5);
            poses[is_removed] = snapshot();
        }
        EXPECT_NEAR(degrees_apart(&poses[0], &poses[1]), 0, 1e-4);
        ck_assert_int_eq(warnings.count, 0);
    }
}
END_TEST

SUITE("limits", the_first_behaviour_past_a_limit_gets_a_warning_that_names_it,
      blocks_that_run_together_are_warned_once_each,
      nothing_aims_at_a_target_that_was_removed_before_the_start,
      a_removed_target_that_is_named_as_a_direction_falls_back_to_it,
      a_target_that_is_removed_midway_is_aimed_at_where_it_was)
