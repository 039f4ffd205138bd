#include "realizer/body/secondary.h"

#include "realizer/body/offsets.h"
#include "realizer/motion/noise.h"

/* What the `lead` track holds. All is zero at rest. Arrays are left, then right. */
typedef union {
    struct {
        Vector turn;     /* of the trunk, as a rotation vector */
        float hips_left; /* leg lengths */
        float shrugs[2]; /* radians */
        float drifts[2]; /* 0 to 1: how much the arm drifts and lags, and sways the trunk */
        float raised[2]; /* 1 if the arm turns with the chest, and 0 if it is at rest */
        float head_held; /* 1 if a hand is at the head, which must then turn with the chest */
        float knees;     /* 0 to 1: how far they are unlocked */
    };
    float components[12];
} Lead;

enum { MAX_MOVEMENTS = 32, LEAD_COMPONENTS = COUNT_OF(((Lead *)0)->components) };
_Static_assert(sizeof(Lead) == LEAD_COMPONENTS * sizeof(float), "the components cover the members");

/* ---- Following the hands ---- */

/* Where a hand needs no help from the trunk: in arm lengths from its shoulder, in arm space. */
static const Vector easy_place = {{0.02F, -0.62F, 0.42F}};

/* How a left hand turns the trunk, in degrees of pitch, yaw and roll for each arm length outward,
 * up and ahead. The first is for where the hand goes, and the second for the move there. */
static const Vector turn_by_place[3] = {{{-1.5F, 10, -1.5F}}, {{-2.5F, -1.5F, 3}}, {{5, -7, 0}}};
static const Vector turn_by_move[3] = {{{-1, 7, -1.5F}}, {{-4, -2, 2}}, {{5, -5, 0}}};
static const float most_turn = DEGREES(11), easy_turn = DEGREES(6);
static const float hips_by_yaw = 0.22F; /* leg lengths for each radian */
static const float shrug_by_height = DEGREES(5), shrug_by_move = DEGREES(5); /* for an arm length */
static const float longest_move = 0.45F; /* arm lengths; a longer one has no more effect */

/* The trunk takes this share of the hand's time, so it is ahead. It is too heavy to be quicker than
 * `shortest_lead`. */
static const double lead_share = 0.8;
static const BmlTime shortest_lead = MILLISECONDS(340), longest_lead = MILLISECONDS(900);

/* The bend of the wrist, for a speed of one arm length a second. */
static const float bend_by_speed = DEGREES(17), easy_bend = DEGREES(11), most_bend = DEGREES(21);
static const float curl_by_bend = 0.45F;
static const double lag_length = 2.1; /* times the move's */
static const BmlTime shortest_lagged_move = MILLISECONDS(200), longest_lag = MILLISECONDS(1100);
static const BmlTime finger_delay = MILLISECONDS(50);

/* A gesture with a smaller `amount` drifts less. */
static const float full_drift_size = 0.9F;

static const float least_move_metres = 0.004F;

void secondary_init(Secondary *secondary, uint64_t seed) {
    *secondary = (Secondary){.seed = seed};
    track_init(&secondary->lead, LEAD_COMPONENTS, NULL);
}

void secondary_clear(Secondary *secondary) {
    ARRAY_CLEAR(secondary->movements);
}

static Lead lead_at(const Secondary *secondary, BmlTime time) {
    Lead lead;
    track_sample(&secondary->lead, time, LEAD_COMPONENTS, lead.components);
    return lead;
}

static Lead lead_target(const Secondary *secondary) {
    return lead_at(secondary, span_end(secondary->lead.span));
}

static void update_settling(Secondary *secondary) {
    BmlTime time = lead_target(secondary).knees > 0 ? BML_NEVER : span_end(secondary->lead.span);
    ARRAY_FOREACH(movement, secondary->movements) {
        time = later(time, fade_end(&movement->fade));
    }
    secondary->settles = time;
}

/* A wrist's present move. */
typedef struct {
    Vector place;  /* where it ends, from easy_place, in arm lengths */
    Vector travel; /* in arm lengths; zero if it is not a new one */
    BmlTime duration;
    float freedom; /* 0 for a hand that touches something or is not loose, to 1 */
} WristMove;

static WristMove next_move(FollowedArm *followed, const Arm *arm, BmlTime now) {
    const Trajectory *trajectory = &arm->trajectory;
    const Limb *limb = trajectory->limb;
    BmlTime arrival = later(span_end(trajectory->tracks.all[TRACK_PLACE].span), now);
    ARRAY_FOREACH(stroke, trajectory->strokes) {
        FOR_EACH_SPAN(span, stroke) {
            arrival = span->start == now ? span_end(*span) : arrival;
        }
    }
    Vector from = trajectory_target(trajectory, IDENTITY_TRANSFORM, now).position;
    Vector to = trajectory_target(trajectory, IDENTITY_TRANSFORM, arrival).position;
    bool is_new =
        arrival > now && magnitude(subtract(to, followed->destination)) > least_move_metres;
    followed->destination = is_new ? to : followed->destination;
    const Place *place = &arm->goal.place;
    bool touches = arm->in_constellation || (place->contacts[0].part && place->nearness > 0.9F);
    Vector travel = scale(subtract(to, from), is_new ? 1 / limb->length : 0);
    return (WristMove){
        subtract(scale(subtract(followed->destination, limb->shoulder), 1 / limb->length),
                 easy_place),
        scale(travel, longest_move / maximum(magnitude(travel), longest_move)),
        is_new ? arrival - now : 0, place->is_loose && !touches ? 1 : 0};
}

/* The hand bends away from the way that it travels. A lag that finds no room is left out. */
static void add_lag(FollowedArm *followed, const Arm *arm, const WristMove *move, BmlTime now) {
    BmlTime duration = later(move->duration, shortest_lagged_move);
    Vector travel = rotate(inverse(arm->trajectory.tracks.hand), move->travel);
    Vector bend =
        scale(VECTOR(0, travel.z / 2, -travel.y), bend_by_speed / (float)time_to_seconds(duration));
    float angle = maximum(magnitude(bend), TINY);
    bend = scale(bend, soft_limit(angle, easy_bend, most_bend) / angle);
    for (HandLag *lag = followed->lags; lag < followed->lags + KEPT_LAGS; lag++) {
        if (lag->span.duration == 0 || span_end(lag->span) + finger_delay <= now) {
            *lag = (HandLag){{now, earlier(time_scaled(duration, lag_length), longest_lag)},
                             rotate(arm->trajectory.limb->hand_frame, bend),
                             curl_by_bend * bend.z};
            return;
        }
    }
}

static Vector turn_for(const Vector degrees[3], Vector offset) {
    Vector turn = add_scaled(scale(degrees[0], offset.x), degrees[1], offset.y);
    return scale(add_scaled(turn, degrees[2], offset.z), DEGREES(1));
}

/* A rotation vector in arm space, in the body's. */
static Vector turn_of_side(Vector turn, int index) {
    return index == 0 ? turn : VECTOR(turn.x, -turn.y, -turn.z);
}

/* It hangs, is on its way to hang, or lies on the lap. */
static bool is_at_rest(const Arm *arm) {
    const float near_metres = 0.05F;
    const Place *place = &arm->goal.place;
    return goal_is_hanging(&arm->goal) || place->is_neutral ||
           (place->is_loose &&
            magnitude(subtract(place->anchored.point, arm->trajectory.limb->rest)) < near_metres);
}

static Lead lead_for(const Arms *arms, const WristMove moves[2]) {
    Lead lead = {0};
    bool may_lead =
        !place_is_exact(&arms->sides[0].goal.place) && !place_is_exact(&arms->sides[1].goal.place);
    for (int i = 0; i < 2; i++) {
        const Arm *arm = &arms->sides[i];
        const WristMove *move = &moves[i];
        lead.raised[i] = is_at_rest(arm) ? 0 : 1;
        lead.head_held = arm->goal.place.anchored.head_share > 0 ? 1 : lead.head_held;
        if (may_lead && arm->goal.place.is_loose && lead.raised[i] > 0) {
            Vector turn =
                add(turn_for(turn_by_place, move->place), turn_for(turn_by_move, move->travel));
            lead.turn = add(lead.turn, turn_of_side(turn, i));
            lead.shrugs[i] =
                move->freedom * (shrug_by_height * move->place.y + shrug_by_move * move->travel.y);
            lead.drifts[i] = move->freedom * clamp(0.7F + magnitude(move->place), 0, 1) *
                             smooth_step(0, full_drift_size, arm->goal.place.size);
            lead.knees = 1;
        }
    }
    float angle = maximum(magnitude(lead.turn), TINY);
    lead.turn = scale(lead.turn, soft_limit(angle, easy_turn, most_turn) / angle);
    lead.hips_left = hips_by_yaw * (lead.turn.y + lead.turn.z);
    return lead;
}

static bool has_same_roles(const Lead *a, const Lead *b) {
    return a->knees == b->knees && a->head_held == b->head_held && a->raised[0] == b->raised[0] &&
           a->raised[1] == b->raised[1];
}

static void follow(Secondary *secondary, const Arms *arms, BmlTime now) {
    Lead was = lead_target(secondary);
    WristMove moves[2];
    BmlTime duration = 0;
    secondary->seed = hash_mix(secondary->seed);
    for (int i = 0; i < 2; i++) {
        FollowedArm *followed = &secondary->arms[i];
        const Arm *arm = &arms->sides[i];
        if (was.drifts[i] == 0 && lead_at(secondary, now).drifts[i] == 0) {
            /* It does not depend on the side, so that a left-handed gesture is a mirror image. */
            followed->seed = secondary->seed;
            followed->origin = now;
        }
        moves[i] = next_move(followed, arm, now);
        bool falls = was.drifts[i] > 0 && !arm->goal.place.given;
        /* A hand that trailed as it rose from the lap would dig into the thigh. */
        if (moves[i].duration && (moves[i].freedom > 0 || falls) && !followed->was_posed) {
            add_lag(followed, arm, &moves[i], now);
        }
        duration = later(duration, moves[i].duration);
    }
    Lead lead = lead_for(arms, moves);
    if (!has_same_roles(&lead, &was) || (duration && lead.knees > 0)) {
        duration = earlier(later(time_scaled(duration, lead_share), shortest_lead), longest_lead);
        track_move(&secondary->lead, (Span){now, duration}, lead.components);
    }
    update_settling(secondary);
}

void secondary_follow(Secondary *secondary, const Arms *arms, BmlTime now) {
    if (now < secondary->settles || arms->sides[0].goal.place.is_loose ||
        arms->sides[1].goal.place.is_loose) {
        follow(secondary, arms, now);
    }
    for (int i = 0; i < 2; i++) {
        secondary->arms[i].was_posed = arms->sides[i].goal.place.is_posture;
    }
}

/* ---- Shifts of weight, and breaths ---- */

static const BmlTime shortest_shift = MILLISECONDS(450), shortest_breath = MILLISECONDS(200);
static const BmlTime interrupted_return = MILLISECONDS(700);

const char *secondary_start(Secondary *secondary, const Arms *arms, const Gesture *gesture,
                            const Schedule *schedule) {
    BmlTime now = schedule->sync[SYNC_START];
    ARRAY_KEEP(movement, secondary->movements, fade_end(&movement->fade) > now);
    if (secondary->movements.count == MAX_MOVEMENTS) {
        return "a shift of weight or a breath is ignored: it is past the limit of 32 that play at "
               "once";
    }
    BodyMovement kind = gesture->body_movement;
    ARRAY_PUSH(
        secondary->movements,
        (WeightOrBreath){
            gesture->body_amount * (float)((kind == BODY_SHIFT_LEFT) - (kind == BODY_SHIFT_RIGHT)),
            kind == BODY_INHALE ? gesture->body_amount : 0,
            fade_of(schedule, kind == BODY_INHALE ? shortest_breath : shortest_shift)});
    follow(secondary, arms, now);
    return NULL;
}

void secondary_interrupt(Secondary *secondary, Interruption interruption) {
    ARRAY_FOREACH(movement, secondary->movements) {
        if (movement->fade.cut.start == BML_NEVER) {
            fade_interrupt(&movement->fade, interruption, interrupted_return);
        }
    }
    update_settling(secondary);
}

/* The sum of the movements, which stiffens beyond 1. */
static WeightOrBreath movements_at(const Secondary *secondary, BmlTime time) {
    const float most = 1.6F;
    WeightOrBreath sum = {0};
    ARRAY_FOREACH(movement, secondary->movements) {
        float weight = fade_at(&movement->fade, time);
        sum.left += weight * movement->left;
        sum.breath += weight * movement->breath;
    }
    return (WeightOrBreath){soft_limit(sum.left, 1, most),
                            .breath = soft_limit(sum.breath, 1, most)};
}

/* ---- Sampling ---- */

/* At a full shift of weight to the left. The hip that takes the weight rises, and the shoulders
 * tilt the other way. */
static const float shift_aside = 0.05F; /* leg lengths */
static const float shift_hip_roll = DEGREES(3.2F);
static const Vector shift_turn = {{0, DEGREES(-3), DEGREES(2.2F)}};
static const float breath_depth = 2.4F; /* in quiet breaths */

static const float pelvis_share = 0.4F;          /* of the trunk's yaw */
static const float thigh_clearance = DEGREES(3); /* of a hanging arm, while the hips sway */
static const float clearance_by_yaw = 0.9F; /* more, for each square radian of the trunk's yaw */
static const Vector seated_shares = {{0.35F, 0.6F, 0.25F}}; /* of the trunk's pitch, yaw and roll */

/* The head cancels this share of the turn that leads the hands, and of the trunk's other turns. The
 * first is negative: it turns further than the trunk does. */
static const float steadiness_in_lead = -0.3F, steadiness_in_sway = 0.85F;

/* Amplitudes of the noise for each arm: the trunk's, as a rotation vector, and then the arm's. */
static const SimdFloat sway_size = {DEGREES(4.6F), DEGREES(13.5F), DEGREES(4.6F)};
static const SimdFloat drift_size = {DEGREES(3), DEGREES(2), DEGREES(5), DEGREES(7)};
static const BmlTime sway_period = MILLISECONDS(740), drift_period = MILLISECONDS(610);
static const SimdFloat hips_sway_size = {0.055F, 0, 0.035F}; /* leg lengths */
static const BmlTime hips_sway_period = MILLISECONDS(1030);

/* The hips sink by the square of the movement, since a straight knee would otherwise snap. */
void secondary_move_hips(const Secondary *secondary, const BmlRig *rig, BmlTime time, Pose *pose) {
    const float unlocked_sink = 0.002F; /* leg lengths */
    const float shifted_sink = 0.007F;  /* leg lengths */
    const float sink_by_pitch = 0.025F; /* leg lengths */
    Lead lead = lead_at(secondary, time);
    float shift = movements_at(secondary, time).left;
    float standing = 1 - pose->legs.seated;
    float sink = square(lead.knees) *
                     maximum(unlocked_sink + sink_by_pitch * lead.turn.x, unlocked_sink / 2) +
                 shifted_sink * square(shift);
    SimdFloat sway = {0};
    for (int i = 0; i < 2; i++) {
        sway += spline_noise(secondary->arms[i].seed, RANDOM_HIPS_SWAY, hips_sway_period,
                             time - secondary->arms[i].origin) *
                hips_sway_size * (SimdFloat){i == 0 ? 1 : -1, 0, 1} * lead.drifts[i];
    }
    Vector offset = VECTOR(lead.hips_left + shift_aside * shift + sway[0], 0, sway[2]);
    offset.y =
        -sink - (square(offset.x) + square(offset.z)) / 2; /* the legs swing about the feet */
    pose->hips_offset = add_scaled(pose->hips_offset, offset, standing * legs_length(rig));
    pose->legs.pelvis = compose(pose->legs.pelvis,
                                small_rotation(0, standing * pelvis_share * lead.turn.y,
                                               standing * shift_hip_roll * shift * fabsf(shift)));
}

/* It rises to 1 while the hand travels, falls past 0 as it stops, and settles. */
static float lag_at(Span span, BmlTime time) {
    float u = span_fraction(span, time);
    return 316 * square(u) * (0.4F - u) * square(square(1 - u));
}

static void turn_joint(Rotation *joint, Vector turn) {
    *joint = compose(*joint, small_rotation(turn.x, turn.y, turn.z));
}

static void loosen_arm(const FollowedArm *followed, const Lead *lead, int index, BmlTime time,
                       Rotation *arm) {
    SimdFloat drift =
        spline_noise(followed->seed, RANDOM_HOLD_DRIFT, drift_period, time - followed->origin) *
        drift_size * lead->drifts[index];
    Vector bend = VECTOR(0, 0, drift[3]);
    float curl = drift[3] / 2;
    for (const HandLag *lag = followed->lags; lag < followed->lags + KEPT_LAGS; lag++) {
        if (time < span_end(lag->span) + finger_delay) {
            bend = add_scaled(bend, lag->bend, lead->drifts[index] * lag_at(lag->span, time));
            curl += lag->curl * lead->drifts[index] * lag_at(lag->span, time - finger_delay);
        }
    }
    float shrug = lead->shrugs[index];
    turn_joint(&arm[ARM_SHOULDER], turn_of_side(VECTOR(0, 0, shrug), index));
    Vector upper = turn_of_side(
        VECTOR(drift[0], 0, fabsf(drift[1]) * drift[1] / drift_size[1] - shrug), index);
    arm[ARM_UPPER] = compose(small_rotation(upper.x, upper.y, upper.z), arm[ARM_UPPER]);
    turn_joint(&arm[ARM_LOWER], turn_of_side(VECTOR(drift[2], 0, 0), index));
    turn_joint(&arm[ARM_HAND], turn_of_side(bend, index));
    Rotation knuckle = small_rotation(0, 0, index == 0 ? curl : -curl);
    for (int finger = INDEX_FINGER; finger < FINGER_COUNT; finger++) {
        arm[digit_joint(finger, 0)] = compose(arm[digit_joint(finger, 0)], knuckle);
    }
}

void secondary_apply(const Secondary *secondary, BmlTime time, Pose *pose) {
    Lead lead = lead_at(secondary, time);
    WeightOrBreath movements = movements_at(secondary, time);
    Vector turn = add_scaled(lead.turn, shift_turn, movements.left);
    /* The trunk sways as much with one hand as with two. */
    float sway_share = maximum(lead.drifts[0], lead.drifts[1]) /
                       sqrtf(square(lead.drifts[0]) + square(lead.drifts[1]) + TINY);
    for (int i = 0; i < 2; i++) {
        SimdFloat sway = spline_noise(secondary->arms[i].seed, RANDOM_TRUNK_SWAY, sway_period,
                                      time - secondary->arms[i].origin) *
                         sway_size * (sway_share * lead.drifts[i]);
        turn = add(turn, turn_of_side(VECTOR(sway[0], sway[1], sway[2]), i));
    }
    Vector shares = glms_vec3_lerp(VECTOR(1, 1, 1), seated_shares, pose->legs.seated);
    turn = glms_vec3_mul(turn, shares);
    pose->joints[JOINT_SPINE] =
        compose(small_rotation(turn.x, turn.y, turn.z), pose->joints[JOINT_SPINE]);

    Vector led = glms_vec3_mul(lead.turn, shares);
    Vector cancelled =
        scale(add_scaled(scale(led, steadiness_in_lead), subtract(turn, led), steadiness_in_sway),
              1 - lead.head_held);
    pose_turn_head(pose, (LookAngles){-cancelled.y, cancelled.x, cancelled.z});
    pose->look.left -= turn.y - cancelled.y;
    pose->look.up += turn.x - cancelled.x;

    for (int i = 0; i < 2; i++) {
        Rotation *arm = &pose->joints[i == 0 ? JOINT_LEFT_ARM : JOINT_RIGHT_ARM];
        loosen_arm(&secondary->arms[i], &lead, i, time, arm);
        /* A hanging arm stays upright, unless that would bring it towards the thigh. It keeps its
         * distance until it has risen past the thigh. */
        float hanging = 1 - lead.raised[i];
        float by_thigh = 1 - square(square(lead.raised[i]));
        float clearance = (thigh_clearance * lead.knees + clearance_by_yaw * square(turn.y)) *
                          (1 - pose->legs.seated);
        float outward = i == 0 ? maximum(-turn.z, 0) + clearance : minimum(-turn.z, 0) - clearance;
        arm[ARM_UPPER] =
            compose(small_rotation(-hanging * turn.x, 0, by_thigh * outward), arm[ARM_UPPER]);
    }
    if (movements.breath != 0) {
        pose_breathe(pose, breath_depth * movements.breath);
    }
}
