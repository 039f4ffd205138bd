#include "realizer/body/body.h"

#include "bml/language/fault.h"
#include "bml/model/composite.h"
#include "realizer/arm/presets.h"

#include <search.h>
#include <strings.h>

/* ---- Warnings ---- */

/* A behaviour that is starting, and where its warnings go. */
typedef struct {
    const Behaviour *behaviour;
    const Schedule *schedule;
    const Block *block;
    Report *report;
} Start;

typedef struct {
    uint64_t block;
    char *message; /* in a lookup, NULL matches any */
} GivenWarning;

static int compare_warnings(const void *first, const void *second) {
    const GivenWarning *a = first;
    const GivenWarning *b = second;
    return a->block != b->block || !a->message || !b->message ? COMPARE(a->block, b->block)
                                                              : strcasecmp(a->message, b->message);
}

static void destroy_warning(void *warning) {
    free(((GivenWarning *)warning)->message);
    free(warning);
}

/* A block gets each warning once, however many of its behaviours have the same fault. `message` may
 * be NULL, which is what a part's start function returns when it has met no limit. */
static void warn(Body *body, const Start *start, Fault fault, const char *message) {
    if (!message || !start->block) {
        return;
    }
    GivenWarning wanted = {start->block->serial, (char *)message};
    if (tfind(&wanted, &body->warnings, compare_warnings)) {
        return;
    }
    GivenWarning *warning = memory_allocate(sizeof *warning);
    *warning = (GivenWarning){wanted.block, memory_copy_text(message)};
    memory_checked(tsearch(warning, &body->warnings, compare_warnings));

    const char *place = start->behaviour->place;
    Report *report = start->report;
    report->category = (int)fault;
    report->subject = start->behaviour->id;
    report_add(report, place ? PATH_WHOLE(place) : NULL, "%s (a block gets this warning only once)",
               message);
    report->category = FAULT_OTHER;
    report->subject = NULL;
}

static void forget_warnings(Body *body, uint64_t block) {
    GivenWarning any = {block, NULL};
    for (void *node; (node = tfind(&any, &body->warnings, compare_warnings));) {
        GivenWarning *warning = *(GivenWarning **)node;
        tdelete(warning, &body->warnings, compare_warnings);
        destroy_warning(warning);
    }
}

/* ---- Aiming ---- */

/* A position relative to the body, allowing for where its stance is taking the hips. */
static Vector relative_point(const Body *body, Position position) {
    Stance stance = stance_target(&body->spine.stance);
    return subtract(VECTOR(position.metres[0], position.metres[1], position.metres[2]),
                    stance_solve(&stance, body->rig, &(LegTargets){0}));
}

/* The result's position is not given if the target is only a direction. */
static PlacedTarget locate(const Body *body, const AimTarget *aim) {
    const PlacedTarget *placed =
        *aim->name ? targets_find(body->environment.targets, aim->name) : NULL;
    return placed ? *placed : (PlacedTarget){.position = aim->position};
}

/* The block was accepted with its targets in place, but one can be removed before it is used. */
static bool has_lost_target(Body *body, const Start *start) {
    const AimTarget *aim = behaviour_aim_target(start->behaviour);
    if (!aim || !*aim->name || aim->direction || locate(body, aim).position.given) {
        return false;
    }
    char *message = memory_format(
        "the target \"%s\" has been removed, so the behaviour is not played", aim->name);
    warn(body, start, FAULT_TARGET, message);
    free(message);
    return true;
}

static void start_gaze(Body *body, const Start *start) {
    const Gaze *gaze = &start->behaviour->gaze;
    PlacedTarget target = locate(body, &gaze->target);
    TargetAngles angles =
        target.position.given
            ? head_target_angles(body->rig, relative_point(body, target.position), target.number)
            : (TargetAngles){0};
    gaze_start(&body->spine.gaze, gaze, target.position.given ? &angles : NULL, start->schedule);
    if (gaze_falls_short(&angles)) {
        warn(body, start, FAULT_OTHER,
             "the target is too far behind to be seen; the character turns as far as it can");
    }
}

/* The arms are solved in the upper chest's space, so the point is moved by the trunk's bend at
 * `time`. */
static Gesture point_at(const Body *body, Hand hand, Vector point, int target, BmlTime time) {
    SpinePose spine;
    spine_solve(&body->spine, time, &spine);
    Transform ground =
        spine.leans ? trunk_transform(body->rig, &spine.bend, 0) : IDENTITY_TRANSFORM;
    return pointing_gesture(hand, transform_point(ground, point), target);
}

static void start_pointing(Body *body, const Start *start) {
    const Pointing *pointing = &start->behaviour->pointing;
    PlacedTarget target = locate(body, &pointing->target);
    Vector point = target.position.given
                       ? relative_point(body, target.position)
                       : pointing_far_point(body->rig, pointing->target.direction);
    Gesture gesture =
        point_at(body, pointing->hand, point, target.number, start->schedule->sync[SYNC_STROKE]);
    warn(body, start, FAULT_OTHER,
         arms_start(&body->arms, &gesture, start->schedule, start->block));
}

void body_follow(Body *body, const PlacedTarget *target, BmlTime now) {
    Vector point = relative_point(body, target->position);
    TargetAngles angles = head_target_angles(body->rig, point, target->number);
    body->redirected |= gaze_follow(&body->spine.gaze, &angles, now);
    Position pointed_at = point_at(body, HAND_NONE, point, target->number, now).pointed_at;
    for (int i = 0; i < 2; i++) {
        arm_follow(&body->arms.sides[i], target->number, pointed_at, now);
    }
}

/* ---- Events ---- */

void body_init(Body *body, const BmlRig *rig, Environment environment, BmlOptions options) {
    *body = (Body){rig, .environment = environment};
    life_init(&body->life, options.seed, options.no_idle ? 0 : 1);
    expression_init(&body->expression);
    body->blinks = (Blinks){options.seed, !options.no_idle, .last_automatic = BML_NEVER};
    mouth_init(&body->mouth);
    spine_init(&body->spine, rig);
    arms_init(&body->arms, rig);
    secondary_init(&body->secondary, options.seed);
    arm_cache_invalidate(&body->arm_cache);
}

void body_clear(Body *body) {
    expression_clear(&body->expression);
    free(body->blinks.forced.items);
    mouth_clear(&body->mouth);
    spine_clear(&body->spine);
    arms_clear(&body->arms);
    secondary_clear(&body->secondary);
    tdestroy(body->warnings, destroy_warning);
}

void body_enter(Body *body, BmlTime now, const Block *upcoming) {
    FOR_EACH_ARM(arm, body->arms.sides) {
        memory_prefetch(arm->owners, offsetof(Arm, at_place) - offsetof(Arm, owners));
        ARRAY_PREFETCH(arm->trajectory.strokes);
    }
    ARRAY_PREFETCH(body->spine.nods);
    memory_prefetch(&body->life, sizeof body->life);
    memory_prefetch(&body->mouth, offsetof(Mouth, residual.terms));
    blinks_update(&body->blinks, now, mouth_talking(&body->mouth));
    arms_release(&body->arms, now, upcoming);
}

static void start_gesture(Body *body, const Start *start) {
    const Gesture *gesture = &start->behaviour->gesture;
    if (gesture->parts & GESTURE_BODY && gesture->body_movement >= BODY_SHIFT_LEFT) {
        warn(body, start, FAULT_OTHER,
             secondary_start(&body->secondary, &body->arms, gesture, start->schedule));
    } else if (gesture->parts & GESTURE_BODY) {
        warn(body, start, FAULT_OTHER, trunk_start(&body->spine.trunk, gesture, start->schedule));
        body->redirected = true;
    }
    warn(body, start, FAULT_OTHER, arms_start(&body->arms, gesture, start->schedule, start->block));
}

/* A change of stance moves every target relative to the body. */
static void after_stance_change(Body *body, BmlTime now) {
    ARRAY_FOREACH(target, body->environment.targets->placed) {
        body_follow(body, target, now);
    }
    body->redirected = true;
}

static void start_posture(Body *body, const BodyPosture *posture, const Schedule *schedule) {
    if (posture_moves_trunk_or_legs(posture)) {
        stance_start(&body->spine.stance, posture, schedule);
    }
    bool is_low = body_is_low(body);
    for (Side side = SIDE_LEFT; side <= SIDE_RIGHT; side++) {
        LimbPose pose = posture->arms[side_index(side)];
        if (pose) {
            Gesture gesture = posture_gesture(pose, side, is_low);
            arm_start_posture(&body->arms.sides[side_index(side)], &gesture, pose == LIMB_NEUTRAL,
                              body->arms.gesture_config, schedule);
        }
    }
    after_stance_change(body, schedule->sync[SYNC_START]);
}

static void start_state_change(Body *body, StateChange state_change, BmlTime now) {
    if (state_change.state) {
        body->life.chosen = state_change.state;
        life_attend(&body->life, STATE_NONE);
    }
    if (state_change.life.given) {
        life_set_amount(&body->life, state_change.life.value, now);
    }
}

/* Whether a gaze or a head lexeme moves the head too little to push a hand that is not at it. */
static bool is_slight(const Behaviour *behaviour) {
    const float slight_amount = 0.5F;
    const Gaze *gaze = &behaviour->gaze;
    if (behaviour->priority != PRIORITY_LOW) {
        return false;
    }
    return behaviour->kind == KIND_HEAD
               ? fabsf(behaviour->head.amount) <= slight_amount
               : gaze->influence == INFLUENCE_EYES && !gaze->head_only && gaze->target.direction;
}

bool body_start(Body *body, const Behaviour *behaviour, const Schedule *schedule,
                const Block *block, Report *report) {
    Behaviour mirrored_part;
    if (behaviour->follows_dominant && body->arms.gesture_config.dominant == SIDE_LEFT) {
        mirrored_part = *behaviour;
        composite_mirror_part(&mirrored_part);
        behaviour = &mirrored_part;
    }
    const Start start = {behaviour, schedule, block, report};
    if (has_lost_target(body, &start)) {
        return false;
    }
    if (behaviour->kind == KIND_GAZE || behaviour->kind == KIND_HEAD) {
        body->spine_changed = true;
        body->redirected |= !is_slight(behaviour) || !arms_are_casual(&body->arms);
    }
    switch (behaviour->kind) {
    case KIND_FACE:
        warn(body, &start, FAULT_OTHER,
             expression_start(&body->expression, &behaviour->face, schedule));
        break;
    case KIND_BLINK:
        blinks_force(&body->blinks, schedule->sync[SYNC_START]);
        break;
    case KIND_GAZE:
        start_gaze(body, &start);
        break;
    case KIND_HEAD:
        warn(body, &start, FAULT_OTHER, nods_start(&body->spine.nods, &behaviour->head, schedule));
        break;
    case KIND_SPEECH:
        mouth_start(&body->mouth, &behaviour->speech, schedule, block, body->environment.listener);
        break;
    case KIND_GESTURE:
        start_gesture(body, &start);
        break;
    case KIND_POINTING:
        start_pointing(body, &start);
        break;
    case KIND_POSTURE:
        start_posture(body, &behaviour->posture, schedule);
        break;
    case KIND_STATE:
        start_state_change(body, behaviour->state_change, schedule->sync[SYNC_START]);
        break;
    case KIND_NAMED_GESTURE: /* its parts are behaviours of their own */
    case KIND_SIGN:
    case KIND_ANIMATION:
    case KIND_WAIT:
    case KIND_CONSTRAINT:
    case KIND_COUNT:
        break;
    }
    return true;
}

void body_interrupt(Body *body, Interruption interruption, BodyParts parts) {
    body->spine_changed = true;
    if (parts & USES_FACE) {
        expression_interrupt(&body->expression, interruption);
    }
    if (parts & (USES_HEAD | USES_GAZE | USES_TRUNK)) {
        spine_interrupt(&body->spine, interruption);
        secondary_interrupt(&body->secondary, interruption);
    }
    FOR_EACH_ARM(arm, body->arms.sides) {
        if (parts & uses_arm(arm->side)) {
            arm_interrupt(arm, interruption);
        }
    }
    mouth_interrupt(&body->mouth, interruption);
    forget_warnings(body, interruption.block);
}

BodyParts body_shifted_parts(const Body *body) {
    BodyParts parts = gaze_is_shifted(&body->spine.gaze) ? USES_GAZE : 0;
    parts |= expression_is_shifted(&body->expression) ? USES_EMOTION : 0;
    FOR_EACH_ARM(arm, body->arms.sides) {
        parts |= arm_is_posed(arm) ? uses_arm(arm->side) : 0;
    }
    return parts;
}

void body_end_block(Body *body, uint64_t block) {
    mouth_end_block(&body->mouth, block);
    forget_warnings(body, block);
}

/* Stops the idle motion of each part that a behaviour is using, and of a head that a hand is at. A
 * signer does not look about. */
static void suppress_life(Body *body, BmlTime now) {
    const GazeController *gaze = &body->spine.gaze;
    const Place *places[] = {&body->arms.sides[0].goal.place, &body->arms.sides[1].goal.place};
    bool is_at_head = places[0]->anchored.head_share > 0 || places[1]->anchored.head_share > 0;
    bool is_placed = (places[0]->given && !places[0]->is_posture) ||
                     (places[1]->given && !places[1]->is_posture);
    bool is_exact = place_is_exact(places[0]) || place_is_exact(places[1]);
    BmlTime gazing = gaze_settles(gaze);
    const BmlTime untils[LIFE_COUNT] = {
        [LIFE_EYES] = gazing,
        [LIFE_GLANCES] = gaze_is_shifted(gaze) || is_exact ? BML_NEVER : 0,
        [LIFE_HEAD] = is_at_head ? BML_NEVER : later(gazing, nods_settle(&body->spine.nods)),
        [LIFE_NODS] = body->life.attention ? BML_NEVER : 0,
        [LIFE_FACE] = expression_settles(&body->expression),
        [LIFE_TRUNK] = is_placed
                           ? BML_NEVER
                           : later(arms_settle(&body->arms), trunk_settles(&body->spine.trunk)),
    };
    for (LifePart part = 0; part < LIFE_COUNT; part++) {
        life_suppress(&body->life, part, now, untils[part]);
    }
}

void body_commit(Body *body, BmlTime now) {
    channel_update(&body->expression.emotion, now);
    BmlTime stress = mouth_update(&body->mouth, now);
    if (stress != BML_NEVER) {
        life_beat(&body->life, stress);
    }
    life_update(&body->life, mouth_has_voice(&body->mouth), now);
    if (channel_next_event(&body->spine.stance) <= now) {
        channel_update(&body->spine.stance, now);
        after_stance_change(body, now);
    }
    body->spine_changed |= gaze_next_event(&body->spine.gaze) <= now;
    body->redirected |= gaze_turns_head_at(&body->spine.gaze, now);
    gaze_update(&body->spine.gaze, now);
    if (body->redirected || body->spine_changed) {
        body->spine.still_from = BML_NEVER;
        arm_cache_invalidate(&body->arm_cache);
    }
    if (arms_plan(&body->arms, &body->spine, now, body->redirected)) {
        arm_cache_invalidate(&body->arm_cache);
        secondary_follow(&body->secondary, &body->arms, now);
    }
    if (body->life.amount > 0 || body->life.former_amount > 0) {
        suppress_life(body, now);
    }
    body->redirected = body->spine_changed = false;
}

BmlTime body_pause(Body *body, BmlTime now) {
    expression_prune(&body->expression, now);
    BmlTime settles = body_settles(body);
    if (settles <= now) {
        mouth_clear(&body->mouth);
        spine_clear(&body->spine);
        arms_clear(&body->arms);
        secondary_clear(&body->secondary);
    }
    spine_prepare(&body->spine, now);
    Trajectories trajectories = arms_trajectories(&body->arms, &body->spine);
    arm_cache_prepare(&body->arm_cache, &trajectories, now);
    return settles > now ? settles : BML_NEVER;
}

bool body_is_low(const Body *body) {
    Stance stance = stance_target(&body->spine.stance);
    return stance.sitting + stance.crouching > 0;
}

BodyStatus body_status(const Body *body) {
    return (BodyStatus){body->life.state, body->life.amount, body->arms.gesture_config.dominant};
}

BmlTime body_next_event(const Body *body) {
    BmlTime time =
        earlier(channel_next_event(&body->expression.emotion), gaze_next_event(&body->spine.gaze));
    time = earlier(time, channel_next_event(&body->spine.stance));
    return earlier(time, earlier(mouth_next_event(&body->mouth), arms_next_event(&body->arms)));
}

BmlTime body_settles(const Body *body) {
    BmlTime time = later(expression_settles(&body->expression), blinks_settles(&body->blinks));
    time = later(time, later(mouth_settles(&body->mouth), channel_settles(&body->spine.stance)));
    time = later(time, later(gaze_settles(&body->spine.gaze), nods_settle(&body->spine.nods)));
    time = later(time, body->secondary.settles);
    return later(time, later(trunk_settles(&body->spine.trunk), arms_settle(&body->arms)));
}
