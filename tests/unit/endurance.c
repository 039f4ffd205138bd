/* A character that is worked hard, or for long. How quick it stays is for bench/ to say. */
#include "tests/unit/support/random_show.h"
#include "tests/unit/support/suite.h"

#include <malloc.h>
#include <stdio.h>

enum { FRAMES = 60, DAYS = 30, MOST_BYTES_AT_REST = 32 * 1024 };

static const double day_seconds = 24 * 60 * 60, frame_seconds = 0.125;

/* glibc counts the chunks in its per-thread cache as in use, so that cache is filled before each
 * measurement. Always 0 under the sanitizers, which have an allocator of their own. */
static double heap_bytes(void) {
    enum { LARGEST_CACHED = 1032, SIZE_STEP = 16, CHUNKS = 32 };
    for (size_t size = LARGEST_CACHED; size > SIZE_STEP; size -= SIZE_STEP) {
        void *volatile chunks[CHUNKS];
        for (int i = 0; i < CHUNKS; i++) {
            chunks[i] = malloc(size);
        }
        for (int i = 0; i < CHUNKS; i++) {
            free(chunks[i]);
        }
    }
    struct mallinfo2 heap = mallinfo2();
    return (double)(heap.uordblks + heap.hblkhd);
}

static void play_show(const Show *show, double start, Snapshot frames[FRAMES]) {
    size_t sent = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        double time = frame + 1 < FRAMES ? frame * frame_seconds : day_seconds / 2;
        for (; sent < SHOW_MESSAGES && show->messages[sent].arrival <= time; sent++) {
            go(start + time_to_seconds(time_from_seconds(show->messages[sent].arrival)));
            send_leniently("%s", show->messages[sent].text);
        }
        go(start + time);
        frames[frame] = snapshot();
    }
    take_progress();
}

START_TEST(a_month_of_daily_shows_loses_no_precision_and_gains_no_memory) {
    static Show show;
    static Snapshot first[FRAMES];
    static Snapshot last[FRAMES];
    show_invent(&show, 1, false);
    play_show(&show, 0, last); /* which leaves the dominant hand as every later day finds it */
    play_show(&show, day_seconds, first);
    double bytes = 0;
    for (int day = 2; day <= DAYS + 1; day++) {
        bytes = day <= DAYS / 2 ? heap_bytes() : bytes;
        play_show(&show, day * day_seconds, last);
    }
    EXPECT(heap_bytes() - bytes < 1024, "it grew by %g bytes", heap_bytes() - bytes);
    for (int frame = 0; frame < FRAMES; frame++) {
        EXPECT_BETWEEN(weights_apart(&first[frame], &last[frame]), 0, 0);
        EXPECT_BETWEEN(degrees_apart(&first[frame], &last[frame]), 0, 1e-4);
    }
}
END_TEST

/* A block of `count` behaviours that cycle through `forms`, each starting `step` after the last. */
static void send_many(const char *const *forms, size_t form_count, size_t count, double step) {
    char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    for (size_t i = 0; i < count; i++) {
        fprintf(stream, "%c{%s,'start':%f}", i ? ',' : '[', forms[i % form_count],
                (double)i * step);
    }
    fclose(stream);
    send("%s]", text);
    free(text);
}

static const char *const heap_of_behaviours[] = {
    "'type':'face','lexeme':'ARCH'",
    "'type':'head'",
    "'type':'blink'",
    "'type':'speech','text':'mama'",
    "'type':'gesture','bodyMovement':'TILT_LEFT'",
    "'type':'gesture','hand':'BOTH','motion':'CIRCULAR','direction':'U'",
    "'type':'gesture','hand':'BOTH','motion':'FINGERPLAY'",
    "'type':'gesture','locationBodyArm':'CHIN','attackPeak':0,'relax':0,'duration':1",
};

/* Plans have to wait here, so some moves are let go before they have been planned. */
START_TEST(a_heap_of_behaviours_plays_out_and_leaves_nothing_behind) {
    Snapshot rest = snapshot();
    send_many(heap_of_behaviours, COUNT_OF(heap_of_behaviours), 2400, 1e-4);
    go(20);
    Snapshot last = snapshot();
    ck_assert(bml_character_is_settled(player_character()));
    EXPECT_BETWEEN(degrees_apart(&rest, &last), 0, 0.6);
    send("{'type':'stop'}"); /* the player keeps the text of the last message */
    double bytes = heap_bytes();
    player_clear();
    EXPECT_BETWEEN(bytes - heap_bytes(), 0, MOST_BYTES_AT_REST);
}
END_TEST

START_TEST(lexemes_past_the_most_are_ignored_until_there_is_room) {
    send_many(heap_of_behaviours, 1, 300, 0);
    send("{'type':'face','lexeme':'JAW_DROP'}");
    go(0.6);
    EXPECT_BETWEEN(weight("browInnerUp"), 0.3, 1);
    EXPECT_BETWEEN(weight("jawOpen"), 0, 0);
    go(5);
    send("{'type':'face','lexeme':'JAW_DROP'}");
    go(5.6);
    EXPECT_BETWEEN(weight("jawOpen"), 0.3, 1);
}
END_TEST

/* It is compiled in stretches, and the joins must not show. */
START_TEST(a_long_speech_is_mouthed_alike_all_the_way_through) {
    enum { WORDS = 700, FRAMES_A_WORD = 10 };
    static const char word[] = "mafo";
    static char text[WORDS * sizeof word];
    for (size_t i = 0; i < WORDS * strlen(word); i++) {
        text[i] = word[i % strlen(word)];
    }
    send("{'type':'speech','speed':8,'text':'%s'}", text);
    Snapshot first[FRAMES_A_WORD];
    for (int frame = 0; frame < (WORDS - 2) * FRAMES_A_WORD; frame++) {
        go(0.5 + frame * 0.05);
        Snapshot now = snapshot();
        if (frame < FRAMES_A_WORD) {
            first[frame] = now;
        }
        EXPECT_BETWEEN(weights_apart(&first[frame % FRAMES_A_WORD], &now), 0, 1e-5);
    }
}
END_TEST

SUITE("endurance", a_month_of_daily_shows_loses_no_precision_and_gains_no_memory,
      a_heap_of_behaviours_plays_out_and_leaves_nothing_behind,
      lexemes_past_the_most_are_ignored_until_there_is_room,
      a_long_speech_is_mouthed_alike_all_the_way_through)
