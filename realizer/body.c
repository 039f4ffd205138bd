#include "realizer/body.h"

#include "realizer/arm/pointing.h"
#include "realizer/arm/postures.h"
#include "realizer/face/eyes.h"
#include "realizer/life/stirring.h"

void body_init(Body *body, const BmlRig *rig, Surroundings surroundings, BmlOptions options) {
    *body = (Body){rig, .surroundings = surroundings};
    life_init(&body->life, options.seed, options.no_idle ? 0 : 1);
    expression_init(&body->expression);
    blinks_init(&body->blinks, options.seed, !options.no_idle);
    mouth_init(&body->mouth);
    host_init(&body->host, rig);
    arms_init(&body->arms, rig);
    still_arms_disturb(&body->still_arms);
}

void body_clear(Body *body) {
    expression_clear(&body->expression);
    blinks_clear(&body->blinks);
    mouth_clear(&body->mouth);
    host_clear(&body->host);
    arms_clear(&body->arms);
}

void body_enter(Body *body, BmlTime now, const Block *upcoming) {
    blinks_update(&body->blinks, now, mouth_talking(&body->mouth));
    arms_release(&body->arms, now, upcoming);
}

static void start_gesture(Body *body, const Gesture *gesture, const Schedule *schedule,
                          const Block *block) {
    if (gesture->parts & GESTURE_BODY) {
        trunk_start(&body->host.trunk, gesture, schedule);
        body->redirected = true;
    }
    arms_start(&body->arms, gesture, schedule, block);
}

/* ---- Aiming ---- */

/* From the body that stands at rest, wherever its posture is taking it. */
static Vector vector_at(const Body *body, Position position) {
    Footing footing = footing_ahead(&body->host.footing);
    return subtract(VECTOR(position.metres[0], position.metres[1], position.metres[2]),
                    footing_straddle(body->rig, &footing).hips.shift);
}

/* Its position is not given if it is only a direction. */
static PlacedTarget locate(const Body *body, const Focus *focus) {
    const PlacedTarget *placed =
        *focus->name ? world_find(body->surroundings.world, focus->name) : NULL;
    return placed ? *placed : (PlacedTarget){.position = focus->position};
}

static void start_gaze(Body *body, const Gaze *gaze, const Schedule *schedule) {
    PlacedTarget target = locate(body, &gaze->target);
    Sight sight = target.position.given
                      ? head_sight(body->rig, vector_at(body, target.position), target.number)
                      : (Sight){0};
    attention_start(&body->host.head.attention, gaze, target.position.given ? &sight : NULL,
                    schedule);
}

/* The arms are solved in the upper chest's space, which will have leant by `time`. */
static Gesture point_at(const Body *body, Hand hand, Vector point, int target, BmlTime time) {
    Carriage ground = trunk_carriage(body->rig, host_solve(&body->host, time).lean, 0);
    return pointing_gesture(hand, carried(ground, point), target);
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
    body->redirected |= attention_follow(&body->host.head.attention, &sight, now);
    Position pointed_at = point_at(body, HAND_NONE, point, target->number, now).pointed_at;
    for (int i = 0; i < 2; i++) {
        arm_follow(&body->arms.sides[i], target->number, pointed_at, now);
    }
}

/* ---- Events ---- */

static void start_speech(Body *body, const Speech *speech, const Schedule *schedule,
                         const Block *block) {
    mouth_start(&body->mouth, speech, schedule,
                speech->recital
                    ? speaker_create(speech->recital, block->id, body->surroundings.listener)
                    : NULL);
}

/* What is being looked or pointed at is then somewhere else, as the body sees it. */
static void follow_every_target(Body *body, BmlTime now) {
    ARRAY_FOREACH(target, body->surroundings.world->placed) {
        body_follow(body, target, now);
    }
}

static void start_posture(Body *body, const BodyPosture *posture, const Schedule *schedule) {
    if (posture_moves_trunk_or_legs(posture)) {
        footing_start(&body->host.footing, posture, schedule);
    }
    Footing footing = footing_ahead(&body->host.footing);
    bool is_low = footing.lanes[FOOTING_SITS] + footing.lanes[FOOTING_CROUCHES] > 0;
    for (Side side = SIDE_LEFT; side <= SIDE_RIGHT; side++) {
        LimbPose pose = posture->arms[side_index(side)];
        if (pose) {
            Gesture gesture = posture_gesture(pose, side, is_low);
            arm_assume(&body->arms.sides[side_index(side)], &gesture, body->arms.habits, schedule);
        }
    }
    follow_every_target(body, schedule->sync[SYNC_START]);
    body->redirected = true;
}

static void start_manner(Body *body, Manner manner, BmlTime now) {
    if (manner.state) {
        life_choose(&body->life, manner.state);
    }
    if (manner.life.given) {
        life_set_amount(&body->life, manner.life.value, now);
    }
}

void body_start(Body *body, const Behaviour *behaviour, const Schedule *schedule,
                const Block *block) {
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
        nods_start(&body->host.head.nods, &behaviour->head, schedule);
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
        start_manner(body, behaviour->manner, schedule->sync[SYNC_START]);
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
    attention_interrupt(&body->host.head.attention, interruption);
    nods_interrupt(&body->host.head.nods, interruption);
    channel_interrupt(&body->host.footing, interruption);
    trunk_interrupt(&body->host.trunk, interruption);
    arms_interrupt(&body->arms, interruption);
}

void body_end_block(Body *body, uint64_t block) {
    mouth_end_block(&body->mouth, block);
}

/* Life keeps off whatever a behaviour is using, and off a head that a hand is at. */
static void hush_life(Body *body, BmlTime now) {
    const Attention *attention = &body->host.head.attention;
    const Place *places[] = {&body->arms.sides[0].wish.place, &body->arms.sides[1].wish.place};
    bool is_at_head = places[0]->placing.head_share > 0 || places[1]->placing.head_share > 0;
    bool is_placed =
        (places[0]->given && !places[0]->is_casual) || (places[1]->given && !places[1]->is_casual);
    BmlTime gazing = attention_settles(attention);
    const BmlTime untils[HUSH_COUNT] = {
        [HUSH_EYES] = gazing,
        [HUSH_GLANCES] = attention_is_shifted(attention) ? BML_NEVER : 0,
        [HUSH_HEAD] = is_at_head ? BML_NEVER : later(gazing, nods_settle(&body->host.head.nods)),
        [HUSH_BROWS] = expression_settles(&body->expression),
        [HUSH_BREATH] = is_placed
                            ? BML_NEVER
                            : later(arms_settle(&body->arms), trunk_settles(&body->host.trunk)),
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
    if (channel_next_event(&body->host.footing) <= now) {
        channel_update(&body->host.footing, now);
        follow_every_target(body, now);
        body->redirected = true;
    }
    body->redirected |= attention_next_event(&body->host.head.attention) <= now;
    attention_update(&body->host.head.attention, now);
    if (body->redirected || body->interrupted) {
        host_disturb(&body->host);
        still_arms_disturb(&body->still_arms);
    }
    if (arms_plan(&body->arms, &body->host, now, body->redirected)) {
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
        host_clear(&body->host);
        arms_clear(&body->arms);
    }
    host_prepare(&body->host, now);
    Flights flights = arms_flights(&body->arms, &body->host);
    still_arms_prepare(&body->still_arms, &flights, now);
    return settles > now ? settles : BML_NEVER;
}

BmlTime body_next_event(const Body *body) {
    BmlTime time = earlier(expression_next_event(&body->expression),
                           attention_next_event(&body->host.head.attention));
    time = earlier(time, channel_next_event(&body->host.footing));
    return earlier(time, earlier(mouth_next_event(&body->mouth), arms_next_event(&body->arms)));
}

BmlTime body_settles(const Body *body) {
    BmlTime time = later(expression_settles(&body->expression), blinks_settle(&body->blinks));
    time = later(time, later(mouth_settles(&body->mouth), channel_settles(&body->host.footing)));
    time = later(time, later(attention_settles(&body->host.head.attention),
                             nods_settle(&body->host.head.nods)));
    return later(time, later(trunk_settles(&body->host.trunk), arms_settle(&body->arms)));
}

/* ---- Sampling ---- */

static void sample_face(const Body *body, const FaceMap *face, Bearing look,
                        const Stirring *stirring, BmlTime time, float *weights, Rotation *joints) {
    float controls[CONTROL_COUNT] = {0};
    expression_sample(&body->expression, face, time, controls);
    stirring_raise_brows(stirring, controls);
    look = stirring_look(stirring, look);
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

/* What every frame reads of the host and the face; see flight_prefetch. */
static void prefetch_face(const Body *body) {
    memory_prefetch(&body->life, sizeof body->life);
    memory_prefetch(&body->host, offsetof(Host, trunk));
    memory_prefetch(&body->expression, offsetof(Expression, emotion.track.terms[3]));
    memory_prefetch(&body->blinks, sizeof body->blinks);
    memory_prefetch(&body->mouth, offsetof(Mouth, remnant.terms));
}

/* Returns false if the legs are at rest. */
static bool find_straddle(const Body *body, Weight weight, BmlTime time, Straddle *straddle) {
    bool has_moved = host_straddle(&body->host, time, straddle);
    if (weight.amount > 0) {
        stirring_shift_weight(body->rig, weight, straddle);
    }
    return has_moved || weight.amount > 0;
}

/* The trunk and the head go first: the lids follow the eyes, and the hands ride on both. */
void body_sample(const Body *body, const FaceMap *face, BmlTime time, BmlPose *pose) {
    prefetch_face(body);
    Flights flights = arms_flights(&body->arms, &body->host);
    arms_prefetch(&flights, &body->still_arms, time);
    Rotation joints[JOINT_COUNT];
    for (Joint joint = 0; joint < JOINT_LEFT_ARM; joint++) {
        joints[joint] = NO_ROTATION;
    }
    HostPose host = host_at(&body->host, time);
    trunk_rotations(body->rig, host.lean, joints);
    joints[JOINT_NECK] = host.head.neck;
    joints[JOINT_HEAD] = host.head.head;
    Weight weight = life_is_on(&body->life) ? life_weight(&body->life, time) : (Weight){0};
    Stirring stirring = weight.amount > 0 ? life_sample(&body->life, time) : (Stirring){0};
    sample_face(body, face, host_look(&body->host, &host, time), &stirring, time, pose->weights,
                joints);

    arms_sample(&flights, &body->still_arms, time, joints);
    if (weight.amount > 0) {
        stirring_move(&stirring, joints);
    }
    Straddle straddle;
    if (find_straddle(body, weight, time, &straddle)) {
        legs_carry(body->rig, &straddle, joints);
    }
    rig_fold(body->rig, joints);
    /* q and -q are one rotation. Clients that interpolate naively need the same one each time. */
    for (Joint joint = 0; joint < JOINT_COUNT; joint++) {
        Wide rotation = wide_load(joints[joint].raw);
        wide_store(pose->joints[joint], wide_signed(rotation, wide(rotation[3])));
    }
}

Vector body_hips_offset(const Body *body, BmlTime time) {
    Straddle straddle;
    find_straddle(body, life_weight(&body->life, time), time, &straddle);
    return straddle.hips.shift;
}
