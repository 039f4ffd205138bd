#include "realizer/body.h"

#include "realizer/face/eyes.h"

#define FOR_EACH_ARM(arm, body)                                                                    \
    for (__typeof__((body)->arms[0]) *(arm) = (body)->arms; (arm) < (body)->arms + 2; (arm)++)

void body_init(Body *body, const BmlRig *rig, BmlOptions options) {
    *body = (Body){.rig = rig, .dominant = SIDE_RIGHT};
    expression_init(&body->expression);
    blinks_init(&body->blinks, options.seed, !options.no_idle);
    mouth_init(&body->mouth);
    attention_init(&body->head.attention);
    for (Side side = SIDE_LEFT; side <= SIDE_RIGHT; side++) {
        arm_init(&body->arms[side_index(side)], rig, side);
    }
}

void body_clear(Body *body) {
    expression_clear(&body->expression);
    blinks_clear(&body->blinks);
    mouth_clear(&body->mouth);
    nods_clear(&body->head.nods);
    FOR_EACH_ARM(arm, body) {
        arm_clear(arm);
    }
}

/* Blocks that take no time, such as a lone `config`, do not come between two others. */
static Handover handover_to(const Block *block, Side dominant, Side side) {
    for (; block && block->script->length == 0; block = TAILQ_NEXT(block, link)) {
        dominant = block->script->dominant ? block->script->dominant : dominant;
    }
    if (!block) {
        return NO_HANDOVER;
    }
    HandUse use = script_hand_use(block->script, block->start, dominant, side);
    return (Handover){block->serial, use.first_start,
                      use.first_location == BML_NEVER ? use.first_start : use.first_location};
}

void body_enter(Body *body, BmlTime now, const Block *upcoming) {
    blinks_update(&body->blinks, now, mouth_talking(&body->mouth));
    nods_update(&body->head.nods, now);
    FOR_EACH_ARM(arm, body) {
        if (arm_next_event(arm) <= now) {
            arm_release(arm, now, handover_to(upcoming, body->dominant, arm->side));
        }
    }
}

static void start_gesture(Body *body, const Gesture *gesture, const Schedule *schedule,
                          const Block *block) {
    if (gesture->config.dominant) {
        body->dominant = gesture->config.dominant;
    }
    FOR_EACH_ARM(arm, body) {
        if (hand_includes(gesture->hand, body->dominant, arm->side)) {
            HandUse use = script_hand_use(block->script, block->start, body->dominant, arm->side);
            arm_start(arm, gesture, schedule, arm->side == body->dominant, use);
        }
    }
}

void body_start(Body *body, const Behaviour *behaviour, const Block *block) {
    Schedule schedule = {.block = block->serial, .shift = behaviour->shift};
    for (Sync sync = SYNC_START; sync < SYNC_COUNT; sync++) {
        schedule.sync[sync] = block->start + behaviour->sync[sync];
    }
    body->head_redirected |= behaviour->kind == KIND_GAZE || behaviour->kind == KIND_HEAD;
    switch (behaviour->kind) {
    case KIND_FACE:
        expression_start(&body->expression, &behaviour->face, &schedule);
        break;
    case KIND_BLINK:
        blinks_force(&body->blinks, schedule.sync[SYNC_START]);
        break;
    case KIND_GAZE:
        attention_start(&body->head.attention, &behaviour->gaze, &schedule);
        break;
    case KIND_HEAD:
        nods_start(&body->head.nods, &behaviour->head, &schedule);
        break;
    case KIND_SPEECH:
        mouth_start(&body->mouth, &behaviour->speech, &schedule);
        break;
    case KIND_GESTURE:
        start_gesture(body, &behaviour->gesture, &schedule, block);
        break;
    case KIND_COUNT:
        break;
    }
}

void body_interrupt(Body *body, Interruption interruption) {
    expression_interrupt(&body->expression, interruption);
    mouth_interrupt(&body->mouth, interruption);
    attention_interrupt(&body->head.attention, interruption);
    nods_interrupt(&body->head.nods, interruption);
    FOR_EACH_ARM(arm, body) {
        arm_interrupt(arm, interruption);
    }
}

void body_commit(Body *body, BmlTime now) {
    expression_update(&body->expression, now);
    body->head_redirected |= attention_next_event(&body->head.attention) <= now;
    attention_update(&body->head.attention, now);
    FOR_EACH_ARM(arm, body) {
        arm_plan(arm, now, &body->head, body->head_redirected);
    }
    body->head_redirected = false;
}

BmlTime body_next_event(const Body *body) {
    BmlTime time = earlier(expression_next_event(&body->expression),
                           attention_next_event(&body->head.attention));
    FOR_EACH_ARM(arm, body) {
        time = earlier(time, arm_next_event(arm));
    }
    return time;
}

BmlTime body_settles(const Body *body) {
    BmlTime time = later(expression_settles(&body->expression), blinks_settle(&body->blinks));
    time = later(time, mouth_settles(&body->mouth));
    time =
        later(time, later(attention_settles(&body->head.attention), nods_settle(&body->head.nods)));
    FOR_EACH_ARM(arm, body) {
        time = later(time, arm_settles(arm));
    }
    return time;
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

    joints[JOINT_JAW] = about(X_AXIS, face->jaw_radians * controls[SHAPE_jawOpen]);
    if (face->turns_eyes) {
        joints[JOINT_LEFT_EYE] = head_eye_rotation(face->eye_ranges, look, SIDE_LEFT);
        joints[JOINT_RIGHT_EYE] = head_eye_rotation(face->eye_ranges, look, SIDE_RIGHT);
    }
}

/* The head goes first: the lids follow the eyes, and places on the face ride on it. */
void body_sample(const Body *body, BmlTime time, BmlPose *pose) {
    Rotation joints[JOINT_COUNT];
    for (Joint joint = 0; joint < JOINT_LEFT_ARM; joint++) {
        joints[joint] = NO_ROTATION;
    }
    HeadPose head = head_solve(&body->head, time);
    joints[JOINT_NECK] = head.neck;
    joints[JOINT_HEAD] = head.head;
    sample_face(body, head.look, time, pose->weights, joints);

    FOR_EACH_ARM(arm, body) {
        arm_sample(arm, &head, time, &joints[first_arm_joint(arm->side)]);
    }
    rig_fold(body->rig, joints);
    /* q and -q are one rotation. Clients that interpolate naively need the same one each time. */
    for (Joint joint = 0; joint < JOINT_COUNT; joint++) {
        glm_vec4_scale(joints[joint].raw, copysignf(1, joints[joint].w), pose->joints[joint]);
    }
}
