#include "realizer/body.h"

#include "realizer/face/eyes.h"

void body_init(Body *body, const BmlRig *rig, BmlOptions options) {
    *body = (Body){.rig = rig};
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
        attention_start(&body->host.head.attention, &behaviour->gaze, schedule);
        break;
    case KIND_HEAD:
        nods_start(&body->host.head.nods, &behaviour->head, schedule);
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
    body->interrupted = true;
    expression_interrupt(&body->expression, interruption);
    mouth_interrupt(&body->mouth, interruption);
    attention_interrupt(&body->host.head.attention, interruption);
    nods_interrupt(&body->host.head.nods, interruption);
    trunk_interrupt(&body->host.trunk, interruption);
    arms_interrupt(&body->arms, interruption);
}

void body_commit(Body *body, BmlTime now) {
    expression_update(&body->expression, now);
    mouth_update(&body->mouth, now);
    body->redirected |= attention_next_event(&body->host.head.attention) <= now;
    attention_update(&body->host.head.attention, now);
    if (body->redirected || body->interrupted) {
        host_disturb(&body->host);
        still_arms_disturb(&body->still_arms);
    }
    if (arms_plan(&body->arms, &body->host, now, body->redirected)) {
        still_arms_disturb(&body->still_arms);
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
    return earlier(time, earlier(mouth_next_event(&body->mouth), arms_next_event(&body->arms)));
}

BmlTime body_settles(const Body *body) {
    BmlTime time = later(expression_settles(&body->expression), blinks_settle(&body->blinks));
    time = later(time, mouth_settles(&body->mouth));
    time = later(time, later(attention_settles(&body->host.head.attention),
                             nods_settle(&body->host.head.nods)));
    return later(time, later(trunk_settles(&body->host.trunk), arms_settle(&body->arms)));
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

/* What every frame reads of the host and the face; see flight_prefetch. */
static void prefetch_face(const Body *body) {
    memory_prefetch(&body->host, offsetof(Host, trunk));
    memory_prefetch(&body->expression, offsetof(Expression, emotion.track.terms[3]));
    memory_prefetch(&body->blinks, sizeof body->blinks);
    memory_prefetch(&body->mouth, offsetof(Mouth, remnant.terms));
}

/* The trunk and the head go first: the lids follow the eyes, and the hands ride on both. */
void body_sample(const Body *body, BmlTime time, BmlPose *pose) {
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
    sample_face(body, host_look(&body->host, &host, time), time, pose->weights, joints);

    arms_sample(&flights, &body->still_arms, time, joints);
    rig_fold(body->rig, joints);
    /* q and -q are one rotation. Clients that interpolate naively need the same one each time. */
    for (Joint joint = 0; joint < JOINT_COUNT; joint++) {
        Wide rotation = wide_load(joints[joint].raw);
        wide_store(pose->joints[joint], wide_signed(rotation, wide(rotation[3])));
    }
}
