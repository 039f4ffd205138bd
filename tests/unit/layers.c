/* Poses and their layers: weights, masks, and the body's own layers with one more among them. */
#include "realizer/body/layers.h"
#include "bml/model/message.h"
#include "tests/unit/support/suite.h"

/* ---- Weights and masks ---- */

static float yaw_of(Rotation rotation) {
    return rotation_to_vector(rotation).y / DEGREES(1);
}

/* Sets one value in each kind of part. */
static void set_parts(Pose *pose, float degrees, float number) {
    pose->joints[JOINT_NECK] = pose->joints[JOINT_HEAD] = rotation_about(Y_AXIS, DEGREES(degrees));
    pose->root = (Transform){rotation_about(Y_AXIS, DEGREES(degrees)), VECTOR(number, 0, 0)};
    pose->legs.pelvis = rotation_about(Y_AXIS, DEGREES(degrees));
    pose->hips_offset.z = pose->legs.foot_offsets[1].x = pose->look.up = number;
    pose->face[SHAPE_jawOpen] = number;
}

static const PoseMask test_parts[] = {
    MASK_JOINT(JOINT_NECK), MASK_JOINT(JOINT_HEAD), MASK_ROOT, MASK_STANCE, MASK_LOOK, MASK_FACE};

static void expect_part(const Pose *pose, PoseMask part, float degrees, float number) {
    const struct {
        PoseMask part;
        float value, expected;
    } checks[] = {
        {MASK_JOINT(JOINT_NECK), yaw_of(pose->joints[JOINT_NECK]), degrees},
        {MASK_JOINT(JOINT_HEAD), yaw_of(pose->joints[JOINT_HEAD]), degrees},
        {MASK_ROOT, yaw_of(pose->root.rotation), degrees},
        {MASK_ROOT, pose->root.translation.x, number},
        {MASK_STANCE, yaw_of(pose->legs.pelvis), degrees},
        {MASK_STANCE, pose->hips_offset.z, number},
        {MASK_STANCE, pose->legs.foot_offsets[1].x, number},
        {MASK_LOOK, pose->look.up, number},
        {MASK_FACE, pose->face[SHAPE_jawOpen], number},
    };
    for (size_t i = 0; i < COUNT_OF(checks); i++) {
        if (checks[i].part == part) {
            EXPECT_NEAR(checks[i].value, checks[i].expected, 0.005F * checks[i].expected);
        }
    }
}

static LayerMix test_mix;

static LayerMix give_test_mix(const LayerContext *context, const Pose *pose) {
    (void)context;
    (void)pose;
    return test_mix;
}

static void set_whole(const LayerContext *context, Pose *pose) {
    (void)context;
    set_parts(pose, 30, 0.6F);
}

static void set_scaled(const LayerContext *context, float amount, Pose *pose) {
    (void)context;
    set_parts(pose, 30 * amount, 0.6F * amount);
}

START_TEST(a_layer_changes_the_parts_in_its_mask_by_its_weight) {
    static const PoseLayer override = {MASK_ALL, give_test_mix, .override = set_whole};
    static const PoseLayer additive = {MASK_ALL, give_test_mix, .additive = set_whole};
    static const PoseLayer scaled = {MASK_ALL, give_test_mix, .scaled = set_scaled};
    /* The incoming pose has 10 degrees and 0.2. */
    static const struct {
        const PoseLayer *layer;
        float weight, degrees, number;
    } rows[] = {
        {&override, 0, 10, 0.2F}, {&override, 0.25F, 15, 0.3F}, {&override, 1, 30, 0.6F},
        {&additive, 0, 10, 0.2F}, {&additive, 0.5F, 25, 0.5F},  {&additive, 1, 40, 0.8F},
        {&scaled, 0, 10, 0.2F},   {&scaled, 0.5F, 15, 0.3F},    {&scaled, 1, 30, 0.6F},
    };
    for (size_t row = 0; row < COUNT_OF(rows); row++) {
        for (size_t masked = 0; masked <= COUNT_OF(test_parts); masked++) {
            test_mix = (LayerMix){rows[row].weight,
                                  masked < COUNT_OF(test_parts) ? test_parts[masked] : MASK_ALL};
            Pose pose;
            pose_reset(&pose);
            set_parts(&pose, 10, 0.2F);
            pose.written = MASK_ALL;
            layer_apply(rows[row].layer, NULL, &pose);
            for (size_t i = 0; i < COUNT_OF(test_parts); i++) {
                bool is_changed = test_mix.mask & test_parts[i];
                expect_part(&pose, test_parts[i], is_changed ? rows[row].degrees : 10,
                            is_changed ? rows[row].number : 0.2F);
            }
        }
    }
}
END_TEST

START_TEST(blends_take_the_short_way_and_keep_the_face_in_range) {
    Pose pose;
    Pose other;
    pose_reset(&pose);
    pose_reset(&other);
    set_parts(&other, 340, 0.7F);
    pose_blend(&pose, &other, 0.5F, MASK_ALL);
    EXPECT_NEAR(yaw_of(pose.joints[JOINT_HEAD]), -10, 0.01);
    pose_add(&pose, &other, 1, MASK_FACE);
    EXPECT_NEAR(pose.face[SHAPE_jawOpen], 1, 0);
}
END_TEST

/* ---- The body's layers ---- */

static Body body;

/* Plays a message on `body` up to `now`, and fills its caches. Its behaviours all start at 0. */
static void play(const char *behaviours, BmlOptions options, BmlTime now) {
    static const TargetTable no_targets;
    BmlMessage *message = parse("[%s]", behaviours);
    const Block block = {.serial = 1, .script = message->script};
    body_init(&body, player_rig(), (Environment){&no_targets, NULL}, options);
    body_enter(&body, 0, NULL);
    ARRAY_FOREACH(behaviour, message->script->behaviours) {
        Schedule schedule = {.block = block.serial, .shift = behaviour->shift};
        memcpy(schedule.sync, behaviour->sync, sizeof schedule.sync);
        body_start(&body, behaviour, &schedule, &block, &(Report){0});
    }
    body_commit(&body, 0);
    BmlTime last = 0;
    while (body_next_event(&body) <= now) {
        last = body_next_event(&body);
        body_enter(&body, last, NULL);
        body_commit(&body, last);
    }
    body_pause(&body, last);
    bml_message_destroy(message);
}

/* What the test's own layer adds. */
static Pose extra;

static void add_extra(const LayerContext *context, Pose *offset) {
    (void)context;
    pose_blend(offset, &extra, 1, extra.written);
}

/* Runs the body's layers, with `extra` added just before `place`, and makes that the last sample.
 */
static void show(BodyLayer place, BmlTime time) {
    const PoseLayer inserted = {extra.written, .additive = add_extra};
    SpinePose scratch;
    LayerContext context = {&body, &body.rig->face, time, spine_at(&body.spine, time, &scratch)};
    Pose pose;
    pose_reset(&pose);
    for (BodyLayer layer = 0; layer < BODY_LAYER_COUNT; layer++) {
        if (layer == place) {
            layer_apply(&inserted, &context, &pose);
        }
        layer_apply(&body_layers[layer], &context, &pose);
    }
    Snapshot shown = {.hips = pose.hips_offset};
    BmlPose exported = {.weights = shown.weights};
    pose_export(&pose, body.rig, context.face, &exported);
    memcpy(shown.joints, exported.joints, sizeof shown.joints);
    player_show(&shown);
}

static void show_unchanged(BmlTime time) {
    show(BODY_LAYER_COUNT, time);
}

static void turn_extra(Joint joint, Vector degrees) {
    extra.joints[joint] = rotation_from_vector(scale(degrees, DEGREES(1)));
    extra.written |= MASK_JOINT(joint);
}

static const BmlOptions still = {.no_idle = true};
static const BmlTime held = 2 * BML_SECOND;

#define HOLD ",'ready':0.5,'relax':5,'end':6}"
#define AT_CHIN "{'type':'gesture','locationBodyArm':'CHIN','srcContact':'2_TIP'" HOLD

static const char everything[] =
    AT_CHIN ",{'type':'posture','stance':'CROUCHING','legs':'OPEN'" HOLD
            ",{'type':'gaze','target':'UP_LEFT','influence':'WHOLE'" HOLD
            ",{'type':'gesture','bodyMovement':'INHALE'" HOLD
            ",{'type':'gesture','bodyMovement':'SHIFT_LEFT'" HOLD
            ",{'type':'face','emotion':'HAPPINESS'" HOLD;

/* Every member of a pose before `written` is made of floats. */
static bool are_same(const Pose *a, const Pose *b) {
    float numbers[2][(offsetof(Pose, face) + sizeof a->face) / sizeof(float)];
    memcpy(numbers[0], a, sizeof numbers[0]);
    memcpy(numbers[1], b, sizeof numbers[1]);
    bool is_same = true;
    for (size_t i = 0; i < COUNT_OF(numbers[0]); i++) {
        is_same &= numbers[0][i] == numbers[1][i];
    }
    return is_same;
}

START_TEST(each_layer_changes_only_what_it_says_and_together_they_are_the_sample) {
    const BmlTime time = MILLISECONDS(100); /* before the idle motion is suppressed */
    play(everything, (BmlOptions){.seed = 3}, time);
    SpinePose scratch;
    LayerContext context = {&body, &body.rig->face, time, spine_at(&body.spine, time, &scratch)};
    Pose pose;
    pose_reset(&pose);
    for (BodyLayer layer = 0; layer < BODY_LAYER_COUNT; layer++) {
        Pose before = pose;
        layer_apply(&body_layers[layer], &context, &pose);
        Pose restored = pose;
        pose_blend(&restored, &before, 1, body_layers[layer].writes);
        EXPECT(!are_same(&pose, &before), "layer %d does nothing", layer);
        EXPECT(are_same(&restored, &before), "layer %d writes outside its mask", layer);
    }
    show_unchanged(time);
    Snapshot shown = snapshot();
    Snapshot sampled = {0};
    BmlPose exported = {.weights = sampled.weights};
    sampled.hips = body_sample(&body, context.face, time, &exported);
    ck_assert_mem_eq(exported.joints, shown.joints, sizeof shown.joints);
    EXPECT_NEAR(weights_apart(&shown, &sampled), 0, 0);
    EXPECT_NEAR(metres_between(shown.hips, sampled.hips), 0, 0);
    EXPECT_NEAR(metres_between(shown.hips, body_hips_offset(&body, time)), 0, 0);
    body_clear(&body);
}
END_TEST

/* The right index fingertip, in the T-pose space of the joint that it touches. */
static Vector fingertip_on(const char *joint) {
    Vector away = subtract(fingertip("right", "Index"), carry(joint, (Vector){0}));
    return rotate(inverse(turn("%s", joint)), away);
}

START_TEST(a_fingertip_stays_on_the_body_when_an_earlier_layer_turns_it) {
    static const char at_belly[] =
        "{'type':'gesture','locationBodyArm':'STOMACH','srcContact':'2_TIP',"
        "'keepUpdatingContact':true" HOLD;
    static const char nodding[] = AT_CHIN ",{'type':'head','repetition':4" HOLD;
    static const char tracking[] =
        "{'type':'gesture','locationBodyArm':'CHIN','srcContact':'2_TIP',"
        "'keepUpdatingContact':true" HOLD;
    static const struct {
        const char *behaviours, *touched;
        Joint turned;
        Vector degrees;
        bool is_cached;
        float tolerance; /* metres */
    } rows[] = {
        {AT_CHIN, "head", JOINT_SPINE, {{15, 10, 5}}, true, 0.001F},
        {AT_CHIN, "head", JOINT_HIPS, {{0, 20, 5}}, true, 0.001F},
        {AT_CHIN, "head", JOINT_HEAD, {{0, 20, 0}}, true, 0.001F},
        {AT_CHIN, "head", JOINT_NECK, {{10, 0, 0}}, true, 0.001F},
        {tracking, "head", JOINT_NECK, {{-10, 15, 5}}, true, 0.001F},
        {nodding, "head", JOINT_NECK, {{0, 20, 0}}, false, 0.001F},
        {at_belly, "spine", JOINT_UPPER_CHEST, {{0, 20, 0}}, true, 0.001F},
        /* The solver is less exact for turns towards the hand, whatever makes them. */
        {AT_CHIN, "head", JOINT_NECK, {{-10, -15, 5}}, true, 0.01F},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        play(rows[i].behaviours, still, held);
        ck_assert_int_eq(body.arm_cache.from[1] <= held, rows[i].is_cached);
        show_unchanged(held);
        Vector before = fingertip_on(rows[i].touched);
        pose_reset(&extra);
        turn_extra(rows[i].turned, rows[i].degrees);
        show(LAYER_ARMS, held);
        EXPECT_NEAR(metres_between(fingertip_on(rows[i].touched), before), 0, rows[i].tolerance);
        if (rows[i].turned > JOINT_SPINE) { /* the same turn after the arms loses the contact */
            show(LAYER_LIFE, held);
            EXPECT_BETWEEN(metres_between(fingertip_on(rows[i].touched), before), 0.02, 0.05);
        }
        body_clear(&body);
    }
}
END_TEST

/* The least turn makes the eyes and the arms measure the trunk and the head from the joints. */
START_TEST(a_trunk_that_is_measured_from_the_pose_gives_the_same_arms_and_eyes) {
    play(everything, still, held);
    show_unchanged(held);
    Snapshot solved = snapshot();
    pose_reset(&extra);
    turn_extra(JOINT_CHEST, VECTOR(0.001F, 0, 0));
    show(LAYER_EYES, held);
    Snapshot measured = snapshot();
    EXPECT_BETWEEN(degrees_apart(&solved, &measured), 0.0005, 0.05);
    body_clear(&body);
}
END_TEST

START_TEST(the_eyes_keep_their_target_when_an_earlier_layer_turns_the_head) {
    play("{'type':'gaze','target':'UP_LEFT','influence':'EYES'" HOLD, still, held);
    pose_reset(&extra);
    turn_extra(JOINT_HIPS, VECTOR(0, 10, 0));
    turn_extra(JOINT_CHEST, VECTOR(0, 8, 0));
    turn_extra(JOINT_HEAD, VECTOR(0, 12, 0));
    show(LAYER_EYES, held);
    EXPECT_NEAR(yaw("head"), 30, 0.1);
    EXPECT_NEAR(yaw("leftEye"), 17, 0.3);
    EXPECT_NEAR(pitch("leftEye"), 11, 0.3);
    body_clear(&body);
}
END_TEST

START_TEST(the_feet_stay_planted_when_an_earlier_layer_moves_the_hips) {
    static const char *const postures[] = {AT_CHIN, "{'type':'posture','stance':'CROUCHING'" HOLD};
    for (size_t i = 0; i < 2 * COUNT_OF(postures); i++) {
        play(postures[i / 2], (BmlOptions){.no_idle = i % 2}, held);
        show_unchanged(held);
        Vector hips = position("hips");
        Vector toes[] = {position("leftToes"), position("rightToes")};
        pose_reset(&extra);
        turn_extra(JOINT_HIPS, VECTOR(5, 20, 5));
        extra.hips_offset = VECTOR(0.06F, -0.08F, 0);
        extra.written |= MASK_STANCE;
        show(LAYER_ARMS, held);
        EXPECT_NEAR(metres_between(position("hips"), hips), 0.1, 0.001);
        EXPECT_NEAR(yaw("hips"), 20, 1);
        EXPECT_NEAR(metres_between(position("leftToes"), toes[0]), 0, 0.001);
        EXPECT_NEAR(metres_between(position("rightToes"), toes[1]), 0, 0.001);
        body_clear(&body);
    }
}
END_TEST

START_TEST(behaviours_play_on_top_of_a_first_layer) {
    play("{'type':'gesture','bodyMovement':'ROTATE_LEFT'" HOLD
         ",{'type':'head','lexeme':'ROTATE_LEFT','amount':0.25" HOLD
         ",{'type':'face','lexeme':'BROW_RAISER','amount':0.5" HOLD,
         still, held);
    show_unchanged(held);
    float brow = weight("browOuterUpLeft");
    pose_reset(&extra);
    turn_extra(JOINT_SPINE, VECTOR(0, 5, 0));
    turn_extra(JOINT_HEAD, VECTOR(0, 3, 0));
    extra.face[SHAPE_browOuterUpLeft] = extra.face[SHAPE_cheekPuff] = 0.5F;
    extra.written |= MASK_FACE;
    show(LAYER_STANCE, held);
    EXPECT_NEAR(yaw("upperChest"), 5 + 15, 0.1);
    EXPECT_NEAR(yaw("head"), 5 + 15 + 3 + 12, 0.1);
    EXPECT_NEAR(weight("cheekPuff"), 0.5, 1e-6);
    EXPECT_BETWEEN(brow, 0.1, 0.9);
    EXPECT_NEAR(weight("browOuterUpLeft"), (1 + brow) / 2, 1e-6);
    body_clear(&body);
}
END_TEST

SUITE("layers", a_layer_changes_the_parts_in_its_mask_by_its_weight,
      blends_take_the_short_way_and_keep_the_face_in_range,
      each_layer_changes_only_what_it_says_and_together_they_are_the_sample,
      a_fingertip_stays_on_the_body_when_an_earlier_layer_turns_it,
      a_trunk_that_is_measured_from_the_pose_gives_the_same_arms_and_eyes,
      the_eyes_keep_their_target_when_an_earlier_layer_turns_the_head,
      the_feet_stay_planted_when_an_earlier_layer_moves_the_hips,
      behaviours_play_on_top_of_a_first_layer)
