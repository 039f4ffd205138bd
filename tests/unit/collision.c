/* Hands stay out of the body and out of each other. The body here is the rig's traced volumes, and
 * not the collision fields that the realizer makes from them. */
#include "tests/unit/support/gestures.h"
#include "tests/unit/support/random_show.h"

static const char *const both_sides[] = {"left", "right"};

/* Whether all of a small sphere round the point is inside. */
static bool is_buried(const Volume *volume, const char *joint, Vector point, float metres) {
    Vector rest = player_rig()->anatomy.joints[joint_index("%s", joint)];
    point = add(rest, rotate(inverse(turn("%s", joint)), subtract(point, position("%s", joint))));
    for (int i = 0; i < 6; i++) {
        Vector near = point;
        near.raw[i / 2] += i % 2 ? metres : -metres;
        if (near.y < volume->bottom || near.y > volume->top || !volume_surrounds(volume, near)) {
            return false;
        }
    }
    return true;
}

static bool is_in_body(Vector point, float metres) {
    const Anatomy *anatomy = &player_rig()->anatomy;
    return is_buried(&anatomy->head, "head", point, metres) ||
           is_buried(&anatomy->trunk, "chest", point, metres);
}

static bool has_a_hand_in_body(float metres) {
    bool inside = false;
    for (size_t side = 0; side < 2; side++) {
        inside |= is_in_body(position("%sHand", both_sides[side]), metres);
        for (int finger = 0; finger < FINGER_COUNT; finger++) {
            inside |= is_in_body(fingertip(both_sides[side], fingers[finger]), metres);
        }
    }
    return inside;
}

static void expect_hands_outside(double until) {
    for (int frame = 0; frame <= until * 60; frame++) {
        go(frame / 60.0);
        EXPECT(!has_a_hand_in_body(0.008F), "a hand is in the body %s", player_context());
    }
}

START_TEST(the_measure_tells_inside_from_outside) {
    ck_assert(is_in_body(VECTOR(0, 1.3F, 0.09F), 0.008F) &&
              is_in_body(VECTOR(0, 1.65F, 0.08F), 0.008F));
    ck_assert(!is_in_body(VECTOR(0, 1.3F, 0.12F), 0.008F));
}
END_TEST

START_TEST(a_hand_goes_round_the_body_between_any_two_places) {
    static const char *const places[] = {
        "'EAR_LEFT'",      "'EAR_RIGHT'",           "'HEAD_TOP'",          "'UNDER_CHIN'",
        "'SHOULDER_LEFT'", "'STOMACH','side':'LL'", "'CHEST','side':'RR'", "'NEUTRAL'"};
    for (size_t from = 0; from < COUNT_OF(places); from++) {
        for (size_t to = 0; to < COUNT_OF(places); to++) {
            player_reset();
            send("[{" HELD ",'handshape':'FLAT','srcContact':'3_TIP','locationBodyArm':%s},"
                 "{" LATER(0.7, 1.2) ",'srcContact':'3_TIP','locationBodyArm':%s}]",
                 places[from], places[to]);
            expect_hands_outside(1.5);
        }
    }
}
END_TEST

START_TEST(a_stroke_into_the_body_slides_along_it) {
    send("[{" IN_FRONT ",'handshape':'FLAT','extfidir':'L','palmor':'L'},{" STROKE
         ",'direction':'IID','distance':0.45}]");
    expect_hands_outside(2);
    EXPECT_BETWEEN(wrist().y, 1.05, 1.15);
    EXPECT_BETWEEN(position("rightMiddleProximal").z, 0.1, 0.17);

    static const char *const places[] = {"NOSE", "MOUTH", "CHIN", "CHEST"};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        player_reset();
        send("[{" HELD
             ",'locationBodyArm':'%s','distance':0.3,'handshape':'FINGER_2','srcContact':'2_TIP'},"
             "{" STROKE ",'direction':'I','distance':3}]",
             places[i]);
        expect_hands_outside(4);
    }
}
END_TEST

START_TEST(a_head_that_moves_and_a_wrist_that_nods_do_not_bury_a_hand) {
    send("[{" HELD ",'locationBodyArm':'NECK','handshape':'FLAT','extfidir':'U','palmor':'U'},"
         "{'type':'head','lexeme':'NOD','amount':1,'start':1},{" LATER(
             2, 2.3) ",'motion':'WRIST','mode':'NOD'}]");
    expect_hands_outside(4);
}
END_TEST

/* These shows ask for the impossible, such as a stroke through the head from its far side. */
START_TEST(under_one_frame_in_a_thousand_has_a_hand_deep_in_the_body) {
    int frames = 0;
    int buried = 0;
    for (uint64_t seed = 0; seed < show_count(60); seed++) {
        Show show;
        show_invent(&show, seed, true);
        player_reset();
        size_t sent = 0;
        for (int frame = 0; frame < 30 * show.length; frame++) {
            for (; sent < SHOW_MESSAGES && show.messages[sent].arrival <= frame / 30.0; sent++) {
                go(show.messages[sent].arrival);
                send_leniently("%s", show.messages[sent].text);
            }
            go(frame / 30.0);
            frames++;
            buried += has_a_hand_in_body(0.02F);
        }
    }
    EXPECT(buried * 1000 < frames, "a hand is in the body in %d of %d frames", buried, frames);
}
END_TEST

/* ---- Each other ---- */

enum { BONE_POINTS = 7, HAND_POINTS = (FINGER_COUNT - 1) * BONE_POINTS };

/* Along the bones of flat fingers, from the wrist to their tips. */
static void trace_hand(const char *side, Vector points[HAND_POINTS]) {
    for (int finger = 1; finger < FINGER_COUNT; finger++) {
        Vector tip = fingertip(side, fingers[finger]);
        for (int i = 0; i < BONE_POINTS; i++) {
            *points++ = glms_vec3_lerp(position("%sHand", side), tip, (float)i / BONE_POINTS);
        }
    }
}

static float hands_apart(void) {
    Vector left[HAND_POINTS];
    Vector right[HAND_POINTS];
    trace_hand("left", left);
    trace_hand("right", right);
    float least = INFINITY;
    for (int i = 0; i < HAND_POINTS * HAND_POINTS; i++) {
        least = fminf(least, metres_between(left[i / HAND_POINTS], right[i % HAND_POINTS]));
    }
    return least;
}

START_TEST(hands_that_are_sent_through_each_other_pass_by) {
#define TWO_FLAT HELD ",'hand':'BOTH','lrSym':true,'handshape':'FLAT','srcContact':'HAND_PALMAR'"
    static const char *const signs[] = {
        "{" TWO_FLAT ",'locationBodyArm':'CHEST','distance':0.4,'extfidir':'O','palmor':'D'}",
        "{" TWO_FLAT ",'locationBodyArm':'CHEST'}",
        "{" TWO_FLAT ",'locationBodyArm':'SHOULDER_LINE','side':'LL','distance':0.3,'extfidir':'UL'"
        ",'palmor':'L'}",
        "[{" TWO_FLAT
        ",'locationBodyArm':'CHEST','side':'RR','distance':0.4,'extfidir':'OL','palmor':'D'},"
        "{" STROKE ",'hand':'BOTH','lrSym':true,'direction':'L','distance':0.35}]",
        "[{" TWO_FLAT
        ",'locationBodyArm':'CHEST','side':'R','distance':0.4,'extfidir':'L','palmor':'L'},"
        "{" LATER(1, 3) ",'motion':'CIRCULAR','direction':'L','endAngle':720}]",
    };
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        player_reset();
        send("%s", signs[i]);
        for (int frame = 0; frame < 6 * 30; frame++) {
            go(frame / 30.0);
            EXPECT_BETWEEN(hands_apart(), 0.013, 2);
        }
    }
}
END_TEST

START_TEST(two_hands_in_one_place_lie_together) {
    POSE("{" TWO_FLAT ",'locationBodyArm':'CHEST'}");
    EXPECT_BETWEEN(hands_apart(), 0.013, 0.04);
}
END_TEST

START_TEST(two_hands_on_one_place_of_the_skin_do_not_cross) {
    static const char *const places[] = {"NECK", "CHIN", "FOREHEAD", "EAR_LEFT", "STOMACH"};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        POSE("{" HELD ",'hand':'BOTH','locationBodyArm':'%s','srcContact':'HAND'}", places[i]);
        go(2);
        EXPECT_BETWEEN(hands_apart(), 0.013, 0.15);
    }
}
END_TEST

SUITE("collision", the_measure_tells_inside_from_outside,
      a_hand_goes_round_the_body_between_any_two_places, a_stroke_into_the_body_slides_along_it,
      a_head_that_moves_and_a_wrist_that_nods_do_not_bury_a_hand,
      under_one_frame_in_a_thousand_has_a_hand_deep_in_the_body,
      hands_that_are_sent_through_each_other_pass_by, two_hands_in_one_place_lie_together,
      two_hands_on_one_place_of_the_skin_do_not_cross)
