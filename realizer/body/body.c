#include "realizer/body/body.h"

#include "realizer/arm/pointing.h"
#include "realizer/arm/postures.h"
#include "realizer/face/eyes.h"
#include "realizer/life/idle_offsets.h"

void body_init(Body *body, const BmlRig *rig, Surroundings surroundings, BmlOptions options) {
    *body = (Body){rig, .surroundings = surroundings};
    life_init(&body->life, options.seed, options.no_idle ? 0 : 1);
    expression_init(&body->expression);
    blinks_init(&body->blinks, options.seed, !options.no_idle);
    mouth_init(&body->mouth);
    spine_init(&body->spine, rig);
    arms_init(&body->arms, rig);
    still_arms_disturb(&body->still_arms);
}

void body_clear(Body *body) {
    expression_clear(&body->expression);
    blinks_clear(&body->blinks);
    mouth_clear(&body->mouth);
    spine_clear(&body->spine);
    arms_clear(&body->arms);
}

void body_enter(Body *body, BmlTime now, const Block *upcoming) {
    blinks_update(&body->blinks, now, mouth_talking(&body->mouth));
    arms_release(&body->arms, now, upcoming);
}

static void start_gesture(Body *body, const Gesture *gesture, const Schedule *schedule,
                          const Block *block) {
    if (gesture->parts & GESTURE_BODY) {
        trunk_start(&body->spine.trunk, gesture, schedule);
        body->redirected = true;
    }
    arms_start(&body->arms, gesture, schedule, block);
}

/* ---- Aiming ---- */

/* From the body that stands at rest, wherever its posture is taking it. */
static Vector vector_at(const Body *body, Position position) {
    Footing footing = footing_ahead(&body->spine.footing);
    return subtract(VECTOR(position.metres[0], position.metres[1], position.metres[2]),
                    footing_leg_targets(body->rig, &footing).hips.shift);
}

/* Its position is not given if it is only a direction. */
static PlacedTarget locate(const Body *body, const Focus *focus) {
    const PlacedTarget *placed =
        *focus->name ? targets_find(body->surroundings.targets, focus->name) : NULL;
    return placed ? *placed : (PlacedTarget){.position = focus->position};
}

static void start_gaze(Body *body, const Gaze *gaze, const Schedule *schedule) {
    PlacedTarget target = locate(body, &gaze->target);
    Sight sight = target.position.given
                      ? head_sight(body->rig, vector_at(body, target.position), target.number)
                      : (Sight){0};
    attention_start(&body->spine.head.attention, gaze, target.position.given ? &sight : NULL,
                    schedule);
}

/* The arms are solved in the upper chest's space, which will have leant by `time`. */
static Gesture point_at(const Body *body, Hand hand, Vector point, int target, BmlTime time) {
    Transform ground = trunk_transform(body->rig, spine_solve(&body->spine, time).lean, 0);
    return pointing_gesture(hand, transform_point(ground, point), target);
}

static void start_pointing(Body *body, const Pointing *pointing, const Schedule *schedule,
                           const Block *block) {
    PlacedTarget target = locate(body, &pointing->target);
    Vector point = target.position.given
                       ? vector_at(body, target.position)
                       : pointing_far_point(body->rig, pointing->target.direction);
    Gesture gesture =
        point_at(body, pointing->hand, point, target.number, schedule->sync[SYNC_STROKE]);
    arms_start(&body->arms, &gesture, schedule, block);
}

void body_follow(Body *body, const PlacedTarget *target, BmlTime now) {
    Vector point = vector_at(body, target->position);
    Sight sight = head_sight(body->rig, point, target->number);
    body->redirected |= attention_follow(&body->spine.head.attention, &sight, now);
    Position pointed_at = point_at(body, HAND_NONE, point, target->number, now).pointed_at;
    for (int i = 0; i < 2; i++) {
        arm_follow(&body->arms.sides[i], target->number, pointed_at, now);
    }
}

/* ---- Events ---- */

static void start_speech(Body *body, const Speech *speech, const Schedule *schedule,
                         const Block *block) {
    mouth_start(&body->mouth, speech, schedule,
                speech->playback
                    ? voice_player_create(speech->playback, block, body->surroundings.listener)
                    : NULL);
}

/* What is being looked or pointed at is then somewhere else, as the body sees it. */
static void follow_every_target(Body *body, BmlTime now) {
    ARRAY_FOREACH(target, body->surroundings.targets->placed) {
        body_follow(body, target, now);
    }
}

static void start_posture(Body *body, const BodyPosture *posture, const Schedule *schedule) {
    if (posture_moves_trunk_or_legs(posture)) {
        footing_start(&body->spine.footing, posture, schedule);
    }
    Footing footing = footing_ahead(&body->spine.footing);
    bool is_low = footing.components[FOOTING_SITS] + footing.components[FOOTING_CROUCHES] > 0;
    for (Side side = SIDE_LEFT; side <= SIDE_RIGHT; side++) {
        LimbPose pose = posture->arms[side_index(side)];
        if (pose) {
            Gesture gesture = posture_gesture(pose, side, is_low);
            arm_assume(&body->arms.sides[side_index(side)], &gesture, body->arms.gesture_config,
                       schedule);
        }
    }
    follow_every_target(body, schedule->sync[SYNC_START]);
    body->redirected = true;
}

static void start_state_change(Body *body, StateChange state_change, BmlTime now) {
    if (state_change.state) {
        life_choose(&body->life, state_change.state);
    }
    if (state_change.life.given) {
        life_set_amount(&body->life, state_change.life.value, now);
    }
}

void body_start(Body *body, const Behaviour *behaviour, const Schedule *schedule,
                const Block *block, Report *report) {
    (void)report;
    body->redirected |= behaviour->kind == KIND_GAZE || behaviour->kind == KIND_HEAD;
    switch (behaviour->kind) {
    case KIND_FACE:
        expression_start(&body->expression, &behaviour->face, schedule);
        break;
    case KIND_BLINK:
        blinks_force(&body->blinks, schedule->sync[SYNC_START]);
        break;
    case KIND_GAZE:
        start_gaze(body, &behaviour->gaze, schedule);
        break;
    case KIND_HEAD:
        nods_start(&body->spine.head.nods, &behaviour->head, schedule);
        break;
    case KIND_SPEECH:
        start_speech(body, &behaviour->speech, schedule, block);
        break;
    case KIND_GESTURE:
        start_gesture(body, &behaviour->gesture, schedule, block);
        break;
    case KIND_POINTING:
        start_pointing(body, &behaviour->pointing, schedule, block);
        break;
    case KIND_POSTURE:
        start_posture(body, &behaviour->posture, schedule);
        break;
    case KIND_STATE:
        start_state_change(body, behaviour->state_change, schedule->sync[SYNC_START]);
        break;
    case KIND_ROUTINE: /* its parts are behaviours of their own */
    case KIND_SIGN:
    case KIND_ANIMATION:
    case KIND_WAIT:
    case KIND_CONSTRAINT:
    case KIND_COUNT:
        break;
    }
}

void body_interrupt(Body *body, Interruption interruption) {
    body->interrupted = true;
    expression_interrupt(&body->expression, interruption);
    mouth_interrupt(&body->mouth, interruption);
    attention_interrupt(&body->spine.head.attention, interruption);
    nods_interrupt(&body->spine.head.nods, interruption);
    channel_interrupt(&body->spine.footing, interruption);
    trunk_interrupt(&body->spine.trunk, interruption);
    arms_interrupt(&body->arms, interruption);
}

void body_end_block(Body *body, uint64_t block) {
    mouth_end_block(&body->mouth, block);
}

/* Life keeps off whatever a behaviour is using, and off a head that a hand is at. */
static void hush_life(Body *body, BmlTime now) {
    const Attention *attention = &body->spine.head.attention;
    const Place *places[] = {&body->arms.sides[0].goal.place, &body->arms.sides[1].goal.place};
    bool is_at_head = places[0]->placing.head_share > 0 || places[1]->placing.head_share > 0;
    bool is_placed =
        (places[0]->given && !places[0]->is_casual) || (places[1]->given && !places[1]->is_casual);
    BmlTime gazing = attention_settles(attention);
    const BmlTime untils[HUSH_COUNT] = {
        [HUSH_EYES] = gazing,
        [HUSH_GLANCES] = attention_is_shifted(attention) ? BML_NEVER : 0,
        [HUSH_HEAD] = is_at_head ? BML_NEVER : later(gazing, nods_settle(&body->spine.head.nods)),
        [HUSH_BROWS] = expression_settles(&body->expression),
        [HUSH_BREATH] = is_placed
                            ? BML_NEVER
                            : later(arms_settle(&body->arms), trunk_settles(&body->spine.trunk)),
    };
    for (HushedPart part = 0; part < HUSH_COUNT; part++) {
        life_hush(&body->life, part, now, untils[part]);
    }
}

void body_commit(Body *body, BmlTime now) {
    expression_update(&body->expression, now);
    BmlTime stress = mouth_update(&body->mouth, now);
    if (stress != BML_NEVER) {
        life_beat(&body->life, stress);
    }
    life_update(&body->life, mouth_has_voice(&body->mouth), now);
    if (channel_next_event(&body->spine.footing) <= now) {
        channel_update(&body->spine.footing, now);
        follow_every_target(body, now);
        body->redirected = true;
    }
    body->redirected |= attention_next_event(&body->spine.head.attention) <= now;
    attention_update(&body->spine.head.attention, now);
    if (body->redirected || body->interrupted) {
        spine_disturb(&body->spine);
        still_arms_disturb(&body->still_arms);
    }
    if (arms_plan(&body->arms, &body->spine, now, body->redirected)) {
        still_arms_disturb(&body->still_arms);
    }
    if (life_is_on(&body->life)) {
        hush_life(body, now);
    }
    body->redirected = body->interrupted = false;
}

BmlTime body_pause(Body *body, BmlTime now) {
    expression_tidy(&body->expression, now);
    BmlTime settles = body_settles(body);
    if (settles <= now) {
        mouth_clear(&body->mouth);
        spine_clear(&body->spine);
        arms_clear(&body->arms);
    }
    spine_prepare(&body->spine, now);
    Trajectories trajectories = arms_trajectories(&body->arms, &body->spine);
    still_arms_prepare(&body->still_arms, &trajectories, now);
    return settles > now ? settles : BML_NEVER;
}

BodyStatus body_status(const Body *body) {
    return (BodyStatus){body->life.state, body->life.amount, body->arms.gesture_config.dominant};
}

BmlTime body_next_event(const Body *body) {
    BmlTime time = earlier(expression_next_event(&body->expression),
                           attention_next_event(&body->spine.head.attention));
    time = earlier(time, channel_next_event(&body->spine.footing));
    return earlier(time, earlier(mouth_next_event(&body->mouth), arms_next_event(&body->arms)));
}

BmlTime body_settles(const Body *body) {
    BmlTime time = later(expression_settles(&body->expression), blinks_settle(&body->blinks));
    time = later(time, later(mouth_settles(&body->mouth), channel_settles(&body->spine.footing)));
    time = later(time, later(attention_settles(&body->spine.head.attention),
                             nods_settle(&body->spine.head.nods)));
    return later(time, later(trunk_settles(&body->spine.trunk), arms_settle(&body->arms)));
}

/* ---- Sampling ---- */

static void sample_face(const Body *body, const FaceMap *face, LookAngles look,
                        const IdleOffsets *idle_offsets, BmlTime time, float *weights,
                        Rotation *joints) {
    float controls[CONTROL_COUNT] = {0};
    expression_sample(&body->expression, face, time, controls);
    idle_offsets_raise_brows(idle_offsets, controls);
    look = idle_offsets_look(idle_offsets, look);
    mouth_apply(&body->mouth, face->speaks_visemes, time, controls);
    eyes_look(look.left, look.up, controls);
    blinks_apply(&body->blinks, time, mouth_talking(&body->mouth), controls);
    eyes_reconcile_lids(controls);
    face_map_apply(face, controls, weights);

    joints[JOINT_JAW] = about(X_AXIS, face_map_jaw_radians(face, controls));
    if (face->turns_eyes) {
        joints[JOINT_LEFT_EYE] = head_eye_rotation(face->eye_ranges, look, SIDE_LEFT);
        joints[JOINT_RIGHT_EYE] = head_eye_rotation(face->eye_ranges, look, SIDE_RIGHT);
    }
}

/* What every frame reads of the host and the face; see trajectory_prefetch. */
static void prefetch_face(const Body *body) {
    memory_prefetch(&body->life, sizeof body->life);
    memory_prefetch(&body->spine, offsetof(Spine, trunk));
    memory_prefetch(&body->expression, offsetof(Expression, emotion.track.terms[3]));
    memory_prefetch(&body->blinks, sizeof body->blinks);
    memory_prefetch(&body->mouth, offsetof(Mouth, remnant.terms));
}

/* Returns false if the legs are at rest. */
static bool find_leg_targets(const Body *body, Weight weight, BmlTime time,
                             LegTargets *leg_targets) {
    bool has_moved = spine_leg_targets(&body->spine, time, leg_targets);
    if (weight.amount > 0) {
        idle_offsets_shift_weight(body->rig, weight, leg_targets);
    }
    return has_moved || weight.amount > 0;
}

/* The trunk and the head go first: the lids follow the eyes, and the hands ride on both. */
void body_sample(const Body *body, const FaceMap *face, BmlTime time, BmlPose *pose) {
    prefetch_face(body);
    Trajectories trajectories = arms_trajectories(&body->arms, &body->spine);
    arms_prefetch(&trajectories, &body->still_arms, time);
    Rotation joints[JOINT_COUNT];
    for (Joint joint = 0; joint < JOINT_LEFT_ARM; joint++) {
        joints[joint] = IDENTITY_ROTATION;
    }
    SpinePose spine = spine_at(&body->spine, time);
    trunk_rotations(body->rig, spine.lean, joints);
    joints[JOINT_NECK] = spine.head.neck;
    joints[JOINT_HEAD] = spine.head.head;
    Weight weight = life_is_on(&body->life) ? life_weight(&body->life, time) : (Weight){0};
    IdleOffsets idle_offsets =
        weight.amount > 0 ? life_sample(&body->life, time) : (IdleOffsets){0};
    sample_face(body, face, spine_look(&body->spine, &spine, time), &idle_offsets, time,
                pose->weights, joints);

    arms_sample(&trajectories, &body->still_arms, time, joints);
    if (weight.amount > 0) {
        idle_offsets_move(&idle_offsets, joints);
    }
    LegTargets leg_targets;
    if (find_leg_targets(body, weight, time, &leg_targets)) {
        legs_carry(body->rig, &leg_targets, joints);
    }
    rig_fold(body->rig, joints);
    /* q and -q are one rotation. Clients that interpolate naively need the same one each time. */
    for (Joint joint = 0; joint < JOINT_COUNT; joint++) {
        SimdFloat rotation = simd_load(joints[joint].raw);
        simd_store(pose->joints[joint], simd_flip_sign(rotation, simd_splat(rotation[3])));
    }
}

Vector body_hips_offset(const Body *body, BmlTime time) {
    LegTargets leg_targets;
    find_leg_targets(body, life_weight(&body->life, time), time, &leg_targets);
    return leg_targets.hips.shift;
}
