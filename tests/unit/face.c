/* Lexemes, emotions and blinks. */
#include "bml/language/vocabulary.h"
#include "tests/unit/support/suite.h"

#include <stdio.h>
#include <string.h>

/* Holds a face with one more attribute, written with its value's quotes. */
static Snapshot hold(const char *key, const char *quote, const char *value) {
    player_reset();
    send("{'type':'face','%s':%s%s%s}", key, quote, value, quote);
    go(0.5);
    return snapshot();
}

static Snapshot hold_lexeme(const char *name) {
    return hold("lexeme", "'", name);
}

START_TEST(each_lexeme_moves_its_own_shape) {
    /* A name ending in * stands for the two-sided lexeme and for its _LEFT and _RIGHT. */
    static const char *const rows[][2] = {
        {"ARCH", "browInnerUp"},
        {"ARCH", "browOuterUp*"},
        {"INNER_BROW_RAISER", "browInnerUp"},
        {"OUTER_BROW_RAISER", "browOuterUp*"},
        {"BROW_RAISER*", "browOuterUp*"},
        {"BROW_LOWERER*", "browDown*"},
        {"SQUINT", "eyeSquint*"},
        {"BLINK", "eyeBlink*"},
        {"EYES_CLOSED", "eyeBlink*"},
        {"UPPER_LID_RAISER*", "eyeWide*"},
        {"LID_TIGHTENER", "eyeSquint*"},
        {"WINK_LEFT", "eyeBlinkLeft"},
        {"WINK_RIGHT", "eyeBlinkRight"},
        {"CHEEK_RAISER", "cheekSquint*"},
        {"CHEEK_SUCK*", "cheekSuck*"},
        {"CHEEK_BLOW", "cheekPuff"},
        {"CHEEK_BLOW_LEFT", "cheekPuffLeft"},
        {"CHEEK_BLOW_RIGHT", "cheekPuffRight"},
        {"NOSE_WRINKLER", "noseSneer*"},
        {"NOSTRIL_DILATOR", "nostrilDilate"},
        {"NOSTRIL_COMPRESSOR", "nostrilCompress"},
        {"LIP_CORNER_DEPRESSOR*", "mouthFrown*"},
        {"LIP_CORNER_PULLER*", "mouthSmile*"},
        {"LIP_STRETCHER", "mouthStretch*"},
        {"LIP_FUNNELER", "mouthFunnel"},
        {"LIP_TIGHTENER", "mouthTighten"},
        {"LIP_PUCKERER", "mouthPucker"},
        {"LIP_PUCKERER_LEFT", "mouthLeft"},
        {"LIP_PUCKERER_RIGHT", "mouthRight"},
        {"LIP_PRESSOR", "mouthPress*"},
        {"LIPS_PART", "mouthLowerDown*"},
        {"LIP_SUCK", "mouthRollUpper"},
        {"LIP_SUCK", "mouthRollLower"},
        {"LIP_SUCK_UPPER", "mouthRollUpper"},
        {"LIP_SUCK_LOWER", "mouthRollLower"},
        {"LOWER_LIP_DEPRESSOR*", "mouthLowerDown*"},
        {"UPPER_LIP_RAISER*", "mouthUpperUp*"},
        {"CHIN_RAISER", "mouthShrugLower"},
        {"DIMPLER*", "mouthDimple*"},
        {"LIP_BITE", "mouthRollLower"},
        {"SMILE_TEETH", "mouthSmile*"},
        {"SMILE_TEETH_WIDE", "mouthSmile*"},
        {"SMILE_CLOSED", "mouthSmile*"},
        {"ROUND_OPEN", "jawOpen"},
        {"ROUND_CLOSED", "mouthPucker"},
        {"MOUTH_STRETCH", "jawOpen"},
        {"CLOSE_TIGHT", "mouthRollUpper"},
        {"JAW_DROP", "jawOpen"},
        {"JAW_THRUST", "jawForward"},
        {"JAW_SIDEWAYS_LEFT", "jawLeft"},
        {"JAW_SIDEWAYS_RIGHT", "jawRight"},
        {"TONGUE_BULGE_LEFT", "tongueBulgeLeft"},
        {"TONGUE_BULGE_RIGHT", "tongueBulgeRight"},
        {"TONGUE_UP", "tongueUp"},
        {"TONGUE_SHOW", "tongueOut"},
        {"TONGUE_WIDE", "tongueWide"},
        {"LIP_WIPE", "tongueOut"},
        {"NECK_TIGHTENER", "neckTighten"},
    };
    static const char *const sides_of[][2] = {
        {"_LEFT", "Left"}, {"_RIGHT", "Right"}, {"", "Left"}, {"", "Right"}};
    for (size_t i = 0; i < COUNT_OF(rows) * COUNT_OF(sides_of); i++) {
        char names[2][64];
        for (size_t k = 0; k < 2; k++) {
            const char *name = rows[i / COUNT_OF(sides_of)][k];
            snprintf(names[k], sizeof names[k], "%.*s%s", (int)strcspn(name, "*"), name,
                     strchr(name, '*') ? sides_of[i % COUNT_OF(sides_of)][k] : "");
        }
        hold_lexeme(names[0]);
        EXPECT_BETWEEN(weight(names[1]), 0.3, 1);
    }
}
END_TEST

START_TEST(a_one_sided_lexeme_leaves_the_other_side_alone) {
    for (const Word *word = lexemes.words; word->name; word++) {
        const char *other = strstr(word->name, "_LEFT") ? "Right" : "Left";
        if (!strstr(word->name, "_LEFT") && !strstr(word->name, "_RIGHT")) {
            continue;
        }
        Snapshot face = hold_lexeme(word->name);
        for (int i = 0; i < bml_rig_weight_count(player_rig()); i++) {
            const char *shape = bml_rig_weight_name(player_rig(), i);
            EXPECT(!strstr(shape, other) || face.weights[i] == 0, "%s moves %s", word->name, shape);
        }
    }
}
END_TEST

START_TEST(all_lexemes_differ_but_the_two_names_of_action_unit_2) {
    static Snapshot faces[LEXEME_COUNT];
    faces[LEXEME_NONE] = snapshot();
    for (const Word *word = lexemes.words; word->name; word++) {
        faces[word->value] = hold_lexeme(word->name);
        for (int other = LEXEME_NONE; other < word->value; other++) {
            bool same = other == LEXEME_BROW_RAISER && word->value == LEXEME_OUTER_BROW_RAISER;
            EXPECT((weights_apart(&faces[other], &faces[word->value]) < 0.09) == same,
                   "%s and lexeme %d", word->name, other);
        }
    }
}
END_TEST

START_TEST(a_lexeme_rises_holds_and_falls_on_its_sync_points) {
    static const double expected[][2] = {{0.1, 0},   {0.35, 0.3}, {0.6, 0.6},
                                         {1.5, 0.6}, {1.65, 0.3}, {1.8, 0}};
    send("{'type':'face','lexeme':'ARCH','start':0.1,'attackPeak':0.6,'relax':1.5,'end':1.8,'"
         "amount':0.6}");
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        go(expected[i][0]);
        EXPECT_NEAR(weight("browInnerUp"), expected[i][1], 1e-4);
    }
}
END_TEST

START_TEST(lexemes_coexist_without_doubling) {
    send("{'type':'face','amount':0.4,'lexeme':[{'lexeme':'ARCH'},{'lexeme':'INNER_BROW_RAISER'},{'"
         "lexeme':'BLINK','amount':2}]}");
    send("{'type':'face','lexeme':[{'lexeme':'JAW_THRUST'},{'lexeme':'JAW_THRUST','amount':-0.5},{'"
         "lexeme':'DIMPLER','amount':-1}]}");
    go(0.5);
    EXPECT_NEAR(weight("browInnerUp"), 0.4, 1e-5);
    EXPECT_NEAR(weight("eyeBlinkLeft"), 1, 0);
    EXPECT_NEAR(weight("jawForward"), 0.5, 1e-5);
    EXPECT_NEAR(weight("mouthDimpleLeft"), 0, 0);
}
END_TEST

START_TEST(action_units_take_a_side) {
    send("[{'type':'faceFACS','au':12,'side':'LEFT'},{'type':'faceFACS','au':43,'side':'RIGHT'},{'"
         "type':'faceFACS','au':'4','amount':0.5}]");
    go(0.5);
    ck_assert(weight("mouthSmileLeft") == 1 && weight("mouthSmileRight") == 0);
    ck_assert(weight("eyeBlinkLeft") == 0 && weight("eyeBlinkRight") == 1);
    hold("lexeme", "'", "CHEEK_BLOW','side':'LEFT");
    ck_assert(weight("cheekPuffLeft") == 1 && weight("cheekPuff") == 0);
    send("{'type':'faceFACS','au':'4','amount':0.5}");
    go(1);
    ck_assert(weight("browDownLeft") == 0.5F && weight("browDownRight") == 0.5F);
}
END_TEST

START_TEST(a_lip_wipe_crosses_the_lips) {
    send("{'type':'face','lexeme':'LIP_WIPE','attackPeak':0.2,'relax':0.8}");
    go(0.2);
    ck_assert(weight("tongueRight") > 0.9 && weight("tongueLeft") == 0);
    go(0.8);
    ck_assert(weight("tongueLeft") > 0.9 && weight("tongueRight") == 0);
}
END_TEST

START_TEST(a_shifted_lexeme_stays_until_it_is_shifted_again) {
    send("{'type':'faceShift','lexeme':'ARCH','amount':0.6}");
    go(5);
    send("{'type':'stop'}");
    send("{'type':'face','lexeme':'ARCH'}");
    go(5.5);
    EXPECT_BETWEEN(weight("browInnerUp"), 0.8, 1);
    go(9);
    EXPECT_NEAR(weight("browInnerUp"), 0.6, 1e-5);
    send("{'type':'face','shift':true,'lexeme':'ARCH','amount':0}");
    go(10);
    EXPECT_NEAR(weight("browInnerUp"), 0, 0);
}
END_TEST

START_TEST(a_shift_that_is_stopped_on_its_way_is_undone) {
    send("[{'type':'faceShift','lexeme':'JAW_THRUST','amount':0.3,'end':0.5},{'type':'faceShift','"
         "emotion':'SADNESS','attackPeak':0.5,'end':9}]");
    go(1);
    Snapshot before = snapshot();
    send("[{'type':'faceShift','lexeme':'JAW_THRUST','end':4},{'type':'faceShift','emotion':'ANGER'"
         ",'end':4},{'type':'gazeShift','target':'DOWN'}]");
    go(2.5);
    send("{'type':'stop'}");
    go(3);
    Snapshot after = snapshot();
    EXPECT_BETWEEN(weights_apart(&before, &after), 0, 1e-5);
    EXPECT_BETWEEN(weight("mouthFrownLeft"), 0.7, 1);
}
END_TEST

START_TEST(each_emotion_shows_its_signs_and_sits_at_its_valaro) {
    static const struct {
        const char *name, *valaro, *shows[2], *hides;
    } rows[] = {
        {"HAPPINESS", "[0.95,0.23]", {"mouthSmileRight", "cheekSquintLeft"}, "browDownLeft"},
        {"SURPRISE", "[0.22,0.98]", {"browOuterUpLeft", "jawOpen"}, "browDownLeft"},
        {"FEAR", "[-0.25,0.98]", {"eyeWideLeft", "mouthStretchLeft"}, "mouthSmileLeft"},
        {"ANGER", "[-0.76,0.64]", {"browDownLeft", "eyeSquintLeft"}, "browInnerUp"},
        {"DISGUST", "[-0.96,0.23]", {"noseSneerLeft", "mouthUpperUpLeft"}, "eyeWideLeft"},
        {"CONTEMPT", "[-0.98,-0.21]", {"mouthSmileLeft", "mouthDimpleLeft"}, "mouthSmileRight"},
        {"SADNESS", "[-0.81,-0.57]", {"browInnerUp", "mouthFrownLeft"}, "mouthSmileLeft"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        Snapshot named = hold("emotion", "'", rows[i].name);
        EXPECT_BETWEEN(fminf(weight(rows[i].shows[0]), weight(rows[i].shows[1])), 0.4, 1);
        EXPECT_NEAR(weight(rows[i].hides), 0, 0);
        Snapshot placed = hold("valaro", "", rows[i].valaro);
        EXPECT_BETWEEN(weights_apart(&named, &placed), 0, 0.01);
    }
}
END_TEST

START_TEST(valaro_is_continuous_round_the_circle_and_neutral_at_its_centre) {
    Snapshot neutral = snapshot();
    Snapshot centre = hold("valaro", "", "[0,0]");
    EXPECT_NEAR(weights_apart(&neutral, &centre), 0, 0);
    Snapshot before = hold("valaro", "", "[0.7,0]");
    for (int degrees = 1; degrees <= 360; degrees++) {
        char point[64];
        snprintf(point, sizeof point, "[%f,%f]", 0.7 * cos(degrees * M_PI / 180),
                 0.7 * sin(degrees * M_PI / 180));
        Snapshot face = hold("valaro", "", point);
        EXPECT_BETWEEN(weights_apart(&face, &before), 0, 0.04);
        EXPECT_BETWEEN(weights_apart(&face, &neutral), 0.15, 0.75);
        before = face;
    }
}
END_TEST

START_TEST(an_emotion_takes_over_for_good_and_returns_to_the_shifted_one) {
    send("{'type':'faceEmotion','emotion':'SADNESS','amount':0.5,'shift':true}");
    send("{'type':'faceEmotion','emotion':'ANGER','start':1,'attackPeak':1.5,'relax':9,'end':10}");
    send("{'type':'faceVA','emotion':'HAPPINESS','start':2,'end':3}");
    go(2.5);
    ck_assert(weight("mouthSmileLeft") > 0.7 && weight("browDownLeft") == 0);
    go(4);
    EXPECT_NEAR(weight("mouthFrownLeft"), 0.4, 0.01);
    EXPECT_NEAR(weight("noseSneerLeft"), 0, 0);
}
END_TEST

START_TEST(a_slow_takeover_does_not_fling_a_quick_move_onward) {
    send("{'type':'face','emotion':'HAPPINESS','amount':0.5,'attackPeak':0.1}");
    send("{'type':'face','emotion':'NEUTRAL','start':0.05,'attackPeak':20,'end':30}");
    for (int frame = 0; frame < 300; frame++) {
        go(frame / 100.0);
        EXPECT_BETWEEN(weight("mouthSmileLeft"), 0, 0.4);
    }
}
END_TEST

/* ---- Blinks ---- */

typedef struct {
    int count;
    double closing, opening; /* seconds, over all blinks */
} Blinking;

static Blinking watch_blinks(double seconds, int fps) {
    Blinking seen = {0};
    float before = weight("eyeBlinkLeft");
    for (int frame = 1; frame <= seconds * fps; frame++) {
        go((double)frame / fps);
        float lid = weight("eyeBlinkLeft");
        seen.count += lid > 0.99 && before <= 0.99;
        seen.closing += (double)(lid > before) / fps;
        seen.opening += (double)(lid < before) / fps;
        before = lid;
    }
    return seen;
}

START_TEST(blinks_come_17_a_minute_at_rest_and_26_while_talking) {
    const double minutes = 20;
    player_reset_with((BmlOptions){.seed = 1});
    bml_character_set_life(player_character(), 0); /* or the lids would follow the eyes too */
    Blinking resting = watch_blinks(60 * minutes, 24);
    EXPECT_NEAR(resting.count / minutes, 17, 1.5);
    EXPECT_BETWEEN(resting.opening / resting.closing, 1.7, 3);

    player_reset_with((BmlOptions){.seed = 1});
    bml_character_set_life(player_character(), 0); /* or the lids would follow the eyes too */
    send("{'type':'speech','text':'a','sentT':%g}", 60 * minutes);
    Blinking talking = watch_blinks(60 * minutes, 24);
    EXPECT_NEAR(talking.count / minutes, 26, 0.5);
}
END_TEST

START_TEST(without_idle_only_forced_blinks_happen) {
    send("{'type':'blink','start':5}");
    Blinking seen = watch_blinks(30, 100);
    ck_assert_int_eq(seen.count, 1);
    EXPECT_BETWEEN(seen.opening, 1.5 * seen.closing, 0.5 - seen.closing);
}
END_TEST

START_TEST(a_blink_shuts_wide_eyes_and_gives_them_back) {
    send("[{'type':'face','emotion':'FEAR','relax':3,'end':4},{'type':'face','lexeme':'WINK_LEFT','"
         "amount':0.5,'relax':3,'end':4},{'type':'blink','start':2}]");
    go(1.9);
    Snapshot before = snapshot();
    go(2.17);
    ck_assert(weight("eyeBlinkLeft") == 1 && weight("eyeBlinkRight") == 1 &&
              weight("eyeWideRight") == 0);
    ck_assert(weight("browInnerUp") == 1);
    go(2.5);
    Snapshot after = snapshot();
    EXPECT_NEAR(weights_apart(&before, &after), 0, 0);
}
END_TEST

SUITE("face", each_lexeme_moves_its_own_shape, a_one_sided_lexeme_leaves_the_other_side_alone,
      all_lexemes_differ_but_the_two_names_of_action_unit_2,
      a_lexeme_rises_holds_and_falls_on_its_sync_points, lexemes_coexist_without_doubling,
      action_units_take_a_side, a_lip_wipe_crosses_the_lips,
      a_shift_that_is_stopped_on_its_way_is_undone,
      a_shifted_lexeme_stays_until_it_is_shifted_again,
      each_emotion_shows_its_signs_and_sits_at_its_valaro,
      valaro_is_continuous_round_the_circle_and_neutral_at_its_centre,
      an_emotion_takes_over_for_good_and_returns_to_the_shifted_one,
      a_slow_takeover_does_not_fling_a_quick_move_onward,
      blinks_come_17_a_minute_at_rest_and_26_while_talking, without_idle_only_forced_blinks_happen,
      a_blink_shuts_wide_eyes_and_gives_them_back)
