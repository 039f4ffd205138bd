/* What must hold of any gesture, whichever way round it is made and wherever it is cut. */
#include "tests/unit/support/gestures.h"
#include "tests/unit/support/random_show.h"

#include <string.h>

enum { SIGN_BYTES = 2048, SIGN_FRAMES = 40 };

/* In a template, < and > are L and R, ( and ) LEFT and RIGHT, and ~ is a sign that a mirror flips.
 */
static void fill(char *out, const char *template, bool is_mirrored) {
    static const char *const meanings[][3] = {{"<", "L", "R"},
                                              {">", "R", "L"},
                                              {"(", "LEFT", "RIGHT"},
                                              {")", "RIGHT", "LEFT"},
                                              {"~", "", "-"}};
    for (; *template; template ++) {
        const char *text = (char[]){*template, '\0'};
        for (size_t i = 0; i < COUNT_OF(meanings); i++) {
            text = *template == meanings[i][0][0] ? meanings[i][1 + is_mirrored] : text;
        }
        out = stpcpy(out, text);
    }
}

#define PICK(state, ...)                                                                           \
    pick(state, (const char *[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__})))

static const char *pick(uint64_t *state, const char *const *choices, size_t count) {
    return choices[(size_t)(random_share(state) * (double)count)];
}

/* A posture, and then two more things. The caller frees it. */
static char *invent_sign(uint64_t *state) {
    const char *picks[10];
    picks[0] = PICK(state, "BOTH", "BOTH", "DOMINANT", ")");
    picks[1] = PICK(state, "true", "true", "false");
    picks[2] = PICK(state, "'CHEST','side':'>','distance':0.3", "'CHIN','srcContact':'2_TIP'",
                    "'EAR_)'", "'SHOULDER','displace':'U<','displaceDistance':0.1",
                    "'NECK','side':'>>','srcContact':'3_MID_('");
    picks[3] = PICK(state, "O", "U", "U<", "O<", "<", "I<", "D", "UI");
    picks[4] = PICK(state, "<", "D", "U", "D<", ">");
    picks[5] = PICK(state, "FLAT", "FINGER_2", "PINCH_12", "FIST");
    for (int i = 6; i < 10; i += 2) {
        picks[i] = PICK(state, "BOTH", "DOMINANT", "NON_DOMINANT");
        picks[i + 1] = PICK(state,
                            "'motion':'DIRECTED','direction':'D>','curve':'<','curveSize':0.1,'"
                            "zigzag':'<','lrSym':true",
                            "'motion':'CIRCULAR','direction':'O>','startAngle':~45,'endAngle':~400,"
                            "'ellipseAxisDirection':'U<','ellipseAxisRatio':0.5,'udSym':true",
                            "'motion':'WRIST','mode':'SWING','ioSym':true",
                            "'motion':'WRIST','mode':'ALL','speed':~3", "'motion':'FINGERPLAY'",
                            "'handConstellation':true,'srcContact':'2_PAD_)','dstContact':'HAND_"
                            "BACK','keepUpdatingContact':true",
                            "'handConstellation':true,'distance':0.2,'distanceDirection':'U>','"
                            "dstLocation':'ELBOW','dstSide':'('",
                            "'bodyMovement':'ROTATE_(','elbowRaise':0.4",
                            "'bodyMovement':'TILT_)','shoulderRaise':0.6");
    }
    return memory_format(
        "[{'type':'gesture','config':{'dominant':')'}},{'type':'gesture','attackPeak':0.4,'relax':"
        "1.4,'end':1.9,'hand':'%s','lrSym':%s,"
        "'locationBodyArm':%s,'extfidir':'%s','palmor':'%s','handshape':'%s'},"
        "{'type':'gesture','start':0.4,'attackPeak':0.8,'relax':1.4,'end':1.9,'hand':'%s',%s},"
        "{'type':'gesture','start':0.8,'attackPeak':1.2,'relax':1.4,'end':1.9,'hand':'%s',%s}]",
        picks[0], picks[1], picks[2], picks[3], picks[4], picks[5], picks[6], picks[7], picks[8],
        picks[9]);
}

static void begin_sign(uint64_t seed, bool is_mirrored) {
    char text[SIGN_BYTES];
    char *template = invent_sign(&seed);
    fill(text, template, is_mirrored);
    free(template);
    player_reset();
    send("%s", text);
}

START_TEST(a_mirrored_sign_by_a_left_hander_is_the_mirror_image) {
    static const char *const joints[] = {"LowerArm", "Hand", "ThumbDistal", "IndexDistal",
                                         "LittleDistal"};
    for (uint64_t seed = 0; seed < show_count(150); seed++) {
        Vector seen[SIGN_FRAMES][2 * COUNT_OF(joints)];
        for (int is_mirrored = 0; is_mirrored <= 1; is_mirrored++) {
            begin_sign(seed, is_mirrored);
            for (int frame = 0; frame < SIGN_FRAMES; frame++) {
                go(frame / 20.0);
                for (size_t i = 0; i < 2 * COUNT_OF(joints); i++) {
                    Vector point = position("%s%s", (int)(i % 2) == is_mirrored ? "left" : "right",
                                            joints[i / 2]);
                    seen[frame][i] = is_mirrored ? seen[frame][i] : mirrored(point);
                    EXPECT(!is_mirrored || metres_between(point, seen[frame][i]) < 0.001,
                           "seed %d is %g m off %s", (int)seed,
                           metres_between(point, seen[frame][i]), player_context());
                }
            }
        }
    }
}
END_TEST

static void expect_bounded_speed(double from, double until) {
    const double step = 0.004;
    go(from);
    Snapshot before = snapshot();
    for (int frame = 1; from + frame * step <= until; frame++) {
        go(from + frame * step);
        Snapshot after = snapshot();
        EXPECT_BETWEEN(degrees_apart(&before, &after) / step, 0, 1500);
        before = after;
    }
}

START_TEST(a_sign_that_is_cut_at_any_moment_stays_continuous) {
    for (uint64_t seed = 0; seed < show_count(150); seed++) {
        uint64_t state = ~seed;
        double moment = 1.9 * random_share(&state);
        begin_sign(seed, false);
        go(moment);
        Snapshot before = snapshot();
        send("%s",
             PICK(&state, "{'type':'stop'}", "{" IN_FRONT ",'composition':'REPLACE','palmor':'U'}",
                  "{" HELD ",'hand':'BOTH','handConstellation':true}"));
        go(moment);
        Snapshot after = snapshot();
        EXPECT_BETWEEN(degrees_apart(&before, &after), 0, 0.05);
        expect_bounded_speed(moment, moment + 0.7);
    }
}
END_TEST

START_TEST(every_pair_of_orientations_is_joined_at_a_bounded_speed) {
    static const char *const extfidirs[] = {"U", "D", "L", "R", "O", "I"};
    static const char *const palmors[] = {"U", "D", "L", "R"};
    const size_t count = COUNT_OF(extfidirs) * COUNT_OF(palmors);
    for (size_t pair = 0; pair < count * count; pair++) {
        size_t from = pair / count;
        size_t to = pair % count;
        player_reset();
        send("[{" IN_FRONT
             ",'extfidir':'%s','palmor':'%s'},{" LATER(1, 1.05) ",'extfidir':'%s','palmor':'%s'}]",
             extfidirs[from / 4], palmors[from % 4], extfidirs[to / 4], palmors[to % 4]);
        expect_bounded_speed(1, 1.6);
        EXPECT(bml_character_next_event(player_character()) == 5 * BML_SECOND,
               "it is still turning %s", player_context());
    }
}
END_TEST

SUITE("symmetry", a_mirrored_sign_by_a_left_hander_is_the_mirror_image,
      a_sign_that_is_cut_at_any_moment_stays_continuous,
      every_pair_of_orientations_is_joined_at_a_bounded_speed)
