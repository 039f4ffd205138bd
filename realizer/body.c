#include "realizer/body.h"

#include "realizer/face/eyes.h"

void body_init(Body *body, const BmlRig *rig, BmlOptions options) {
    *body = (Body){.rig = rig};
    expression_init(&body->expression);
    blinks_init(&body->blinks, options.seed, !options.no_idle);
    mouth_init(&body->mouth);
    attention_init(&body->head.attention);
    arms_init(&body->arms, rig);
}

void body_clear(Body *body) {
    expression_clear(&body->expression);
    blinks_clear(&body->blinks);
    mouth_clear(&body->mouth);
    nods_clear(&body->head.nods);
    trunk_clear(&body->trunk);
    arms_clear(&body->arms);
}

static Host host_of(const Body *body) {
    return (Host){body->rig, &body->trunk, &body->head};
}

void body_enter(Body *body, BmlTime now, const Block *upcoming) {
    blinks_update(&body->blinks, now, mouth_talking(&body->mouth));
    nods_update(&body->head.nods, now);
    arms_release(&body->arms, now, upcoming);
}

static void start_gesture(Body *body, const Gesture *gesture, const Schedule *schedule,
                          const Block *block) {
    if (gesture->parts & GESTURE_BODY) {
        trunk_start(&body->trunk, gesture, schedule);
        body->redirected = true;
    }
    arms_start(&body->arms, gesture, schedule, block);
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
        attention_start(&body->head.attention, &behaviour->gaze, schedule);
        break;
    case KIND_HEAD:
        nods_start(&body->head.nods, &behaviour->head, schedule);
        break;
    case KIND_SPEECH:
        mouth_start(&body->mouth, &behaviour->speech, schedule);
        break;
    case KIND_GESTURE:
        start_gesture(body, &behaviour->gesture, schedule, block);
        break;
    case KIND_ANIMATION:
    case KIND_COUNT:
        break;
    }
}

void body_interrupt(Body *body, Interruption interruption) {
    expression_interrupt(&body->expression, interruption);
    mouth_interrupt(&body->mouth, interruption);
    attention_interrupt(&body->head.attention, interruption);
    nods_interrupt(&body->head.nods, interruption);
    trunk_interrupt(&body->trunk, interruption);
    arms_interrupt(&body->arms, interruption);
}

void body_commit(Body *body, BmlTime now) {
    expression_update(&body->expression, now);
    body->redirected |= attention_next_event(&body->head.attention) <= now;
    attention_update(&body->head.attention, now);
    arms_plan(&body->arms, host_of(body), now, body->redirected);
    body->redirected = false;
}

BmlTime body_next_event(const Body *body) {
    BmlTime time = earlier(expression_next_event(&body->expression),
                           attention_next_event(&body->head.attention));
    return earlier(time, arms_next_event(&body->arms));
}

BmlTime body_settles(const Body *body) {
    BmlTime time = later(expression_settles(&body->expression), blinks_settle(&body->blinks));
    time = later(time, mouth_settles(&body->mouth));
    time =
        later(time, later(attention_settles(&body->head.attention), nods_settle(&body->head.nods)));
    return later(time, later(trunk_settles(&body->trunk), arms_settle(&body->arms)));
}

static void sample_face(const Body *body, Bearing look, BmlTime time, float *weights,
                        Rotation *joints) {
    const FaceMap *face = &body->rig->face;
    float controls[CONTROL_COUNT] = {0};
    expression_sample(&body->expression, face, time, controls);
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

/* The trunk and the head go first: the lids follow the eyes, and the hands ride on both. */
void body_sample(const Body *body, BmlTime time, BmlPose *pose) {
    Rotation joints[JOINT_COUNT];
    for (Joint joint = 0; joint < JOINT_LEFT_ARM; joint++) {
        joints[joint] = NO_ROTATION;
    }
    Instant instant = host_at(host_of(body), time);
    trunk_rotations(body->rig, instant.lean, joints);
    joints[JOINT_NECK] = instant.head.neck;
    joints[JOINT_HEAD] = instant.head.head;
    sample_face(body, instant.head.look, time, pose->weights, joints);

    arms_sample(&body->arms, host_of(body), &instant, joints);
    rig_fold(body->rig, joints);
    /* q and -q are one rotation. Clients that interpolate naively need the same one each time. */
    for (Joint joint = 0; joint < JOINT_COUNT; joint++) {
        glm_vec4_scale(joints[joint].raw, copysignf(1, joints[joint].w), pose->joints[joint]);
    }
}
