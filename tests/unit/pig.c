/* The pig, and through it the engine of 2D faces. */
#include "realizer/motion/random_streams.h"
#include "tests/unit/support/suite.h"

#include <stdio.h>
#include <string.h>

enum { EYES, MOUTH, PIG_LAYERS };
typedef enum { NORMAL, BLINK, SAD, ANGRY, SURPRISED, CLOSED, OPEN, FRAME_COUNT } Frame;

static const char *const frame_names[FRAME_COUNT] = {"normal",    "blink",  "sad", "angry",
                                                     "surprised", "closed", "open"};
static const BmlTime tick = BML_SECOND / 25;

static BmlFace *read_face(const char *name) {
    static char text[1 << 16];
    char *path = memory_format("%s/%s.json", FACES_FOLDER, name);
    FILE *file = memory_checked(fopen(path, "r"));
    BmlFace *face = bml_face_read((BmlBytes){text, fread(text, 1, sizeof text, file)});
    fclose(file);
    free(path);
    return face;
}

static BmlFace *pig;

static void begin_with(BmlOptions options) {
    pig = pig ? pig : read_face("pig");
    player_reset_with(options);
    bml_character_add_face(player_character(), pig);
}

static void layers_at(int face, BmlTime time, BmlLayer *layers) {
    while (bml_character_advance(player_character(), time, &(BmlProgress){0})) {
    }
    bml_character_sample_face(player_character(), face, time, layers);
}

static Frame frame_at(int layer, BmlTime time) {
    BmlLayer layers[PIG_LAYERS];
    layers_at(0, time, layers);
    Frame frame = 0;
    while (strcmp(frame_names[frame], layers[layer].frame_name) != 0) {
        frame++;
    }
    return frame;
}

#define EXPECT_FACE(seconds, eyes, mouth)                                                          \
    EXPECT(frame_at(EYES, time_from_seconds(seconds)) == (eyes) &&                                 \
               frame_at(MOUTH, time_from_seconds(seconds)) == (mouth),                             \
           "not %s and %s at %g, %s", #eyes, #mouth, (double)(seconds), player_context())

/* ---- The pig's specification, simulated with dice ---- */

typedef struct {
    Frame frame;
    int ticks;
} Hold;

static int roll(int sides) {
    static uint64_t rolls;
    return (int)(hash_mix(rolls++) % (uint64_t)sides);
}

static Hold happy_eyes(void) {
    if (roll(8) != 0) {
        return (Hold){NORMAL, 3 + roll(4)};
    }
    return (Hold){BLINK, roll(15) == 0 ? 20 + roll(21) : 3};
}

static Hold happy_mouth(void) {
    return (Hold){roll(3) == 0 ? CLOSED : OPEN, 30};
}

static Hold sad_eyes(void) {
    return roll(10) == 0 ? (Hold){BLINK, 3} : (Hold){SAD, 5};
}

static Hold surprised_eyes(void) {
    return (Hold){roll(10) == 0 ? BLINK : SURPRISED, 5};
}

static Hold thoughtful_eyes(void) {
    if (roll(2) == 0) {
        return (Hold){SAD, 20};
    }
    return roll(2) == 0 ? (Hold){NORMAL, 20} : (Hold){BLINK, 3};
}

static Hold thoughtful_mouth(void) {
    return (Hold){roll(3) == 0 ? SAD : CLOSED, 30};
}

/* ---- Runs of one frame: consecutive holds of a frame look like one ---- */

enum { LONGEST_RUN = 200 };

typedef struct {
    double counts[FRAME_COUNT][LONGEST_RUN + 1]; /* by length; the last has all longer ones too */
    Hold open;
} Runs;

static void runs_add(Runs *runs, Hold hold) {
    if (hold.frame != runs->open.frame && runs->open.ticks > 0) {
        runs->counts[runs->open.frame][earlier(runs->open.ticks, LONGEST_RUN)]++;
        runs->open.ticks = 0;
    }
    runs->open = (Hold){hold.frame, runs->open.ticks + hold.ticks};
}

static const struct {
    const char *emotion;
    int layer;
    Hold (*specified)(void);
} random_parts[] = {
    {"HAPPINESS", EYES, happy_eyes},    {"HAPPINESS", MOUTH, happy_mouth},
    {"SADNESS", EYES, sad_eyes},        {"SURPRISE", EYES, surprised_eyes},
    {"NEUTRAL", EYES, thoughtful_eyes}, {"NEUTRAL", MOUTH, thoughtful_mouth},
};

/* Compares three hours of the face, from `from`, with a simulation sixty times as long. Each length
 * of each frame must occur as often, within five standard deviations. */
static void compare_with_simulation(size_t part, BmlTime from) {
    const int ticks = 3 * 3600 * 25;
    const int simulation_factor = 60;
    const double rare = 2; /* slack for long runs, which the simulation too may have missed */
    Runs seen = {0};
    Runs simulated = {0};
    int layer = random_parts[part].layer;
    begin_with((BmlOptions){.seed = part});
    send("{'type':'faceShift','emotion':'%s'}", random_parts[part].emotion);
    for (Frame first = frame_at(layer, from); from > 0 && frame_at(layer, from) == first;) {
        from += tick;
    }
    for (int i = 0; i < ticks; i++) {
        runs_add(&seen, (Hold){frame_at(layer, from + i * tick), 1});
    }
    for (int i = 0; i < ticks * simulation_factor;) {
        Hold hold = random_parts[part].specified();
        runs_add(&simulated, hold);
        i += hold.ticks;
    }
    for (Frame frame = 0; frame < FRAME_COUNT; frame++) {
        double count = 0;
        double expected = 0;
        for (int length = LONGEST_RUN; length > 0; length--) {
            double here = simulated.counts[frame][length] / simulation_factor;
            count += seen.counts[frame][length];
            expected += here;
            EXPECT(fabs(seen.counts[frame][length] - here) <=
                           5 * sqrt(here) + (length > 40 ? rare : 0) &&
                       fabs(count - expected) <= 5 * sqrt(expected) + rare,
                   "%s: %s for %d ticks came %g times, not %g; or longer, %g and not %g",
                   random_parts[part].emotion, frame_names[frame], length,
                   seen.counts[frame][length], here, count, expected);
        }
    }
}

START_TEST(holds_have_the_specified_odds_and_lengths) {
    for (size_t part = 0; part < COUNT_OF(random_parts); part++) {
        compare_with_simulation(part, part % 2 ? BML_SECOND * 7 * 24 * 3600 : 0);
    }
}
END_TEST

START_TEST(the_fixed_parts_never_vary) {
    static const struct {
        const char *emotion;
        int layer;
        Frame frame;
    } rows[] = {{"SADNESS", MOUTH, SURPRISED}, {"CONTEMPT", MOUTH, OPEN},
                {"FEAR", MOUTH, SURPRISED},    {"SURPRISE", MOUTH, SURPRISED},
                {"ANGER", EYES, ANGRY},        {"ANGER", MOUTH, ANGRY},
                {"DISGUST", EYES, ANGRY},      {"DISGUST", MOUTH, ANGRY}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        begin_with((BmlOptions){0});
        send("{'type':'faceShift','emotion':'%s','amount':0.1}", rows[i].emotion);
        for (BmlTime time = 0; time < 60 * BML_SECOND; time += tick) {
            EXPECT(frame_at(rows[i].layer, time) == rows[i].frame, "%s", player_context());
        }
    }
}
END_TEST

START_TEST(an_emotions_rules_restart_with_its_behaviour_and_end_with_it) {
    const BmlTime start = MILLISECONDS(1010);
    begin_with((BmlOptions){.no_idle = true});
    send("{'type':'face','emotion':'CONTEMPT','start':1.01,'end':5}");
    EXPECT_FACE(1.009, NORMAL, CLOSED);
    for (BmlTime time = start; time < 5 * BML_SECOND; time += MILLISECONDS(10)) {
        Frame expected = (time - start) / (3 * tick) % 2 ? NORMAL : ANGRY;
        EXPECT(frame_at(EYES, time) == expected && frame_at(MOUTH, time) == OPEN, "at %g",
               time_to_seconds(time));
    }
    EXPECT_FACE(5, NORMAL, CLOSED);
}
END_TEST

START_TEST(a_rule_that_stays_active_keeps_its_timing) {
    Frame alone[500];
    for (int run = 0; run < 2; run++) {
        begin_with((BmlOptions){0});
        send("[{'type':'faceShift','emotion':'SURPRISE'},"
             "{'type':'faceShift','emotion':'%s','start':1.03,'end':2}]",
             run ? "FEAR" : "SURPRISE");
        for (size_t i = 0; i < COUNT_OF(alone); i++) {
            Frame frame = frame_at(EYES, (BmlTime)i * tick);
            EXPECT(run == 0 || frame == alone[i], "tick %zu differs", i);
            EXPECT(i % 5 == 0 || frame == alone[i - 1], "tick %zu is within a hold", i);
            alone[i] = frame;
        }
    }
}
END_TEST

START_TEST(a_valaro_takes_the_nearest_emotion_and_a_shift_comes_back) {
    begin_with((BmlOptions){.no_idle = true});
    send("[{'type':'faceShift','valaro':[-0.6,-0.5],'end':0.5},"
         "{'type':'face','valaro':[-0.7,0.5],'start':1,'end':2},"
         "{'type':'face','valaro':[0.1,0.1],'start':3,'end':4},"
         "{'type':'face','emotion':'ANGER','amount':0,'start':5,'end':6},"
         "{'type':'face','valaro':[0,0.9],'start':7,'end':60}]");
    EXPECT_FACE(0.7, SAD, SURPRISED);
    EXPECT_FACE(1.5, ANGRY, ANGRY);
    EXPECT_FACE(2.5, SAD, SURPRISED);
    EXPECT_FACE(3.5, NORMAL, CLOSED);
    EXPECT_FACE(5.5, NORMAL, CLOSED);
    EXPECT_FACE(8, SURPRISED, SURPRISED);
    send("{'type':'stop'}");
    EXPECT_FACE(8.3, SAD, SURPRISED);
}
END_TEST

START_TEST(animations_force_the_face_while_they_run) {
    begin_with((BmlOptions){0});
    send("[{'type':'faceShift','emotion':'ANGER'},{'type':'blink','start':1},"
         "{'type':'speech','text':'aaaaaaaaaaaaaaaa','start':1},"
         "{'type':'animation','name':'SNEEZING','start':1,'end':3},"
         "{'type':'animation','name':'sneezing','frames':4096,'start':4,'end':6},"
         "{'type':'animation','name':'SNEEZING','frames':1000,'start':7}]");
    EXPECT_FACE(0.999, ANGRY, ANGRY);
    EXPECT_FACE(1.2, SURPRISED, SURPRISED);
    EXPECT_FACE(1.999, SURPRISED, SURPRISED);
    EXPECT_FACE(2, BLINK, CLOSED);
    EXPECT_FACE(2.999, BLINK, CLOSED);
    EXPECT_FACE(3, ANGRY, ANGRY);
    EXPECT_FACE(4.499, SURPRISED, SURPRISED);
    EXPECT_FACE(4.5, BLINK, CLOSED);
    EXPECT_FACE(8.999, SURPRISED, SURPRISED);
    EXPECT_FACE(9, ANGRY, ANGRY);
    send("{'type':'animation','id':'dance','name':'DANCING','end':60}");
    EXPECT_FACE(20, NORMAL, SURPRISED);
    send("{'type':'stop','id':'dance'}");
    EXPECT_FACE(20, ANGRY, ANGRY);
}
END_TEST

START_TEST(speech_a_blink_and_a_gaze_show) {
    BmlLayer layers[PIG_LAYERS];
    begin_with((BmlOptions){.no_idle = true});
    send("[{'type':'speech','text':'amu','phT':[0.4,0.4,0.4]},{'type':'blink','start':2},"
         "{'type':'gaze','target':'DOWN_RIGHT','start':3,'end':5}]");
    EXPECT_FACE(0.2, NORMAL, OPEN);
    EXPECT_FACE(0.6, NORMAL, CLOSED);
    EXPECT_FACE(1.0, NORMAL, SURPRISED);
    EXPECT_FACE(2.2, BLINK, CLOSED);
    layers_at(0, 4 * BML_SECOND, layers);
    EXPECT(layers[EYES].x < -3 && layers[EYES].y > 2, "the eyes are not down and to its right");
    layers_at(0, 5 * BML_SECOND, layers);
    EXPECT(layers[EYES].x == 0 && layers[EYES].y == 0, "the eyes are not back");
}
END_TEST

/* Emotions that come and go at random. Returns a digest of both faces at each whole second. */
static uint64_t digest_of_show(const BmlFace *emoji, uint64_t seed, int frames_a_second) {
    static const char *const names[] = {"HAPPINESS", "SADNESS", "FEAR", "CONTEMPT", "NEUTRAL"};
    begin_with((BmlOptions){.seed = seed});
    bml_character_add_face(player_character(), emoji);
    for (int i = 0; i < 12; i++) {
        send("{'type':'face','emotion':'%s','shift':%d,'amount':%.2f,'start':%.3f,'duration':%.3f}",
             names[hash_mix(seed + (uint64_t)i) % COUNT_OF(names)], i % 3 == 0,
             1.5 * random_unit(seed, RANDOM_PICK, i), 15 * random_unit(seed, RANDOM_PICK, 100 + i),
             4 * random_unit(seed, RANDOM_PICK, 200 + i));
    }
    uint64_t digest = 0;
    for (int frame = 0; frame <= 20 * frames_a_second; frame++) {
        BmlLayer layers[BML_MAX_LAYERS] = {0};
        layers_at(0, frame * BML_SECOND / frames_a_second, layers);
        layers_at(1, frame * BML_SECOND / frames_a_second, layers + PIG_LAYERS);
        for (int i = 0; frame % frames_a_second == 0 && i < BML_MAX_LAYERS; i++) {
            const BmlLayer *layer = &layers[i];
            double sum =
                (double)layer->frame + layer->x + layer->y + layer->rotation + layer->scale;
            digest = hash_mix(digest ^ (uintptr_t)layer->frame_name) ^
                     (uint64_t)llround(1e9 * (sum + layer->opacity));
        }
    }
    return digest;
}

START_TEST(faces_are_the_same_at_any_frame_rate) {
    BmlFace *emoji = read_face("emoji");
    for (uint64_t seed = 0; seed < 40; seed++) {
        uint64_t digest = digest_of_show(emoji, seed, 1);
        EXPECT(digest == digest_of_show(emoji, seed, 7) &&
                   digest == digest_of_show(emoji, seed, 60),
               "seed %d", (int)seed);
    }
    player_reset();
    bml_face_destroy(emoji);
}
END_TEST

SUITE("pig", holds_have_the_specified_odds_and_lengths, the_fixed_parts_never_vary,
      an_emotions_rules_restart_with_its_behaviour_and_end_with_it,
      a_rule_that_stays_active_keeps_its_timing,
      a_valaro_takes_the_nearest_emotion_and_a_shift_comes_back,
      animations_force_the_face_while_they_run, speech_a_blink_and_a_gaze_show,
      faces_are_the_same_at_any_frame_rate)
