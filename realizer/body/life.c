#include "realizer/body/life.h"

#include "bml/language/timing.h"
#include "realizer/body/offsets.h"
#include "realizer/motion/noise.h"
#include "realizer/motion/random_streams.h"
#include "realizer/spine/stance.h"

/* The idle motion of one State. Angles are degrees. */
typedef struct {
    float looks_away;           /* the share of the time */
    float aside, rise, scatter; /* a glance's largest yaw, its mean pitch, and the spread of that */
    float head_share;           /* of a glance */
    float drift, jitter;        /* amplitudes of the head's slow noise and its quick noise */
    float tilt, nod, lean;      /* the trunk leans forward */
    float brows_raised, brows_knit, lips_pressed;
} StateStyle;

// clang-format off
/* People look at a speaker more than at a listener, and away while they think (Argyle and Cook, 1976). */
static const StateStyle styles[STATE_COUNT] = {
    /*                   away   aside rise scatter head   drift jitter tilt nod lean   brows         lips */
    [STATE_IDLE] =      {0.55F, 19,   -3,   3,     0.5F,  1.3F, 0,      0,  0,   0,    0,     0,     0},
    [STATE_LISTENING] = {0.04F,  5,   -2,   1,     0.3F,  0.8F, 0,      7,  6,   5,    0.28F, 0,     0},
    [STATE_THINKING] =  {1,     27,   19,   4,     0.5F,  1.5F, 0,     -6,  0,  -2,    0,     0.45F, 0.5F},
    [STATE_SPEAKING] =  {0.22F,  8,    0,   3,     0.3F,  2.2F, 1.6F,   0,  0,   0,    0.05F, 0,     0},
};
// clang-format on

static const BmlTime amount_change = MILLISECONDS(1000), state_change = MILLISECONDS(600);

/* How long a part takes to stop when it is suppressed, and to come back afterwards. */
static const BmlTime fade_out_times[LIFE_COUNT] = {
    [LIFE_EYES] = MILLISECONDS(100),  [LIFE_GLANCES] = MILLISECONDS(250),
    [LIFE_HEAD] = MILLISECONDS(250),  [LIFE_FACE] = MILLISECONDS(150),
    [LIFE_TRUNK] = MILLISECONDS(250), [LIFE_NODS] = MILLISECONDS(250),
};
static const BmlTime fade_in_time = MILLISECONDS(900);

static const BmlTime saccade = MILLISECONDS(45), glance = MILLISECONDS(80),
                     head_follows = MILLISECONDS(550);
static const float saccade_degrees = 1.2F;

static const BmlTime beat_rise = MILLISECONDS(190), beat_fall = MILLISECONDS(480),
                     beat_interval = MILLISECONDS(550);
static const float beat_degrees = 3, beat_brows = 0.32F;

/* At a full weight shift. Lengths are in leg lengths. */
static const float hip_roll = DEGREES(1.6F), shift_aside = 0.024F, shift_ahead = 0.008F;

static const BmlTime long_ago = -FOREVER;

/* ---- Changes ---- */

void life_init(Life *life, uint64_t seed, float amount) {
    assert(amount >= 0 && amount <= 1);
    *life = (Life){.seed = hash_mix(seed), .beats = {long_ago, long_ago}};
    life->amount = life->former_amount = amount;
    life->state = life->chosen = STATE_IDLE;
    life->amount_changed = life->state_changed = long_ago;
    for (LifePart part = 0; part < LIFE_COUNT; part++) {
        life->suppressions[part] = (Suppression){long_ago, long_ago, 0};
    }
}

float life_amount(const Life *life, BmlTime time) {
    if (time >= life->amount_changed + amount_change) {
        return life->amount;
    }
    return mix(life->former_amount, life->amount,
               span_ease((Span){life->amount_changed, amount_change}, time));
}

void life_set_amount(Life *life, float amount, BmlTime now) {
    assert(amount >= 0 && amount <= 1 && now >= life->amount_changed);
    life->former_amount = life_amount(life, now);
    life->amount = amount;
    life->amount_changed = now;
}

static float share_of(const Life *life, State state, BmlTime time) {
    return mix(life->former_shares[state], (float)(state == life->state),
               span_ease((Span){life->state_changed, state_change}, time));
}

void life_update(Life *life, bool has_voice, BmlTime now) {
    State state = has_voice ? STATE_SPEAKING : life->attention ? life->attention : life->chosen;
    if (state == life->state) {
        return;
    }
    if (has_voice && life->chosen == STATE_THINKING) {
        life->chosen = STATE_IDLE;
    }
    for (State other = STATE_IDLE; other < STATE_COUNT; other++) {
        life->former_shares[other] = share_of(life, other, now);
    }
    life->state = state;
    life->state_changed = now;
}

/* How much of the part's motion its suppression lets through, 0 to 1. */
static inline float gain_of(const Life *life, LifePart part, BmlTime time) {
    const Suppression *suppression = &life->suppressions[part];
    if (time - fade_in_time >= suppression->until) {
        return 1;
    }
    float fading =
        suppression->gain * (1 - span_ease((Span){suppression->since, fade_out_times[part]}, time));
    return suppression->until == BML_NEVER
               ? fading
               : mix(fading, 1, span_ease((Span){suppression->until, fade_in_time}, time));
}

void life_suppress(Life *life, LifePart part, BmlTime now, BmlTime until) {
    Suppression *suppression = &life->suppressions[part];
    if (until <= now) {
        suppression->until = earlier(suppression->until, now);
    } else if (suppression->until <= now) {
        *suppression = (Suppression){now, until, gain_of(life, part, now)};
    } else {
        suppression->until = until;
    }
}

void life_beat(Life *life, BmlTime start) {
    if (start - life->beats[0] >= beat_interval) {
        life->beats[1] = life->beats[0];
        life->beats[0] = start;
    }
}

/* ---- The body ---- */

/* Where the weight is: to the left in lane 0, and ahead in lane 1, each from -1 to 1. */
static SimdFloat balance_at(const Life *life, BmlTime time) {
    const BmlTime period = 7 * BML_SECOND;
    const BmlTime shift = MILLISECONDS(2200);
    const BmlTime sway_period = MILLISECONDS(2700);
    const float sway = 0.15F;
    NoiseStep step = step_noise(life->seed, RANDOM_WEIGHT, period, shift, time);
    SimdFloat held =
        step.from + (step.to - step.from) * span_ease((Span){step.moment, shift}, time);
    return held * (1 - sway) + smooth_noise(life->seed, RANDOM_SWAY, sway_period, time) * sway;
}

/* The hip that takes the weight rises. The hips sink by more than that, so that neither knee is
 * ever quite straight, where the least change of height would make it snap. */
void life_shift_weight(const Life *life, const BmlRig *rig, float amount, BmlTime time,
                       Pose *pose) {
    const float extra_sink = 0.0008F; /* leg lengths */
    SimdFloat balance = balance_at(life, time) * amount;
    float length = legs_length(rig);
    float half_width =
        fabsf(rig->anatomy.joints[JOINT_LEFT_LEG].x - rig->anatomy.joints[JOINT_HIPS].x);
    float standing = 1 - pose->legs.seated;
    Vector shift = VECTOR(balance[0] * shift_aside * length,
                          -amount * (hip_roll * half_width + extra_sink * length),
                          balance[1] * shift_ahead * length);
    pose->hips_offset = add_scaled(pose->hips_offset, shift, standing);
    pose->legs.pelvis =
        compose(pose->legs.pelvis, small_rotation(0, 0, standing * balance[0] * hip_roll));
}

/* 0 breathed out, to 1 breathed in. There are about fourteen breaths a minute, each a little
 * different, and breathing in is quicker than breathing out. */
static float breath_at(const Life *life, BmlTime time) {
    const BmlTime period = MILLISECONDS(4300);
    time += (BmlTime)(life->seed % (uint64_t)period);
    SimdFloat draws = noise_draw(life->seed, RANDOM_BREATH, time / period);
    float share = (float)(time % period) / (float)period;
    float full = 0.38F + 0.06F * draws[0];
    return (0.8F + 0.2F * draws[1]) * smooth_step(0, full, share) *
           smooth_step(0.9F + 0.1F * draws[2], full, share);
}

/* ---- The head and the eyes. Lanes are left, up and roll, in degrees ---- */

/* A glance goes well to one side or not at all. A thinker keeps to one side. */
static SimdFloat glance_of(const Life *life, State state, SimdFloat draws) {
    const StateStyle *style = &styles[state];
    float side = state != STATE_THINKING ? draws[0] : life_thinks_to_left(life) ? 1 : -1;
    if ((draws[2] + 1) / 2 > style->looks_away) {
        return simd_splat(0);
    }
    return (SimdFloat){copysignf(mix(0.5F, 1, fabsf(draws[0])), side) * style->aside,
                       style->rise + draws[1] * style->scatter};
}

/* A listener's nod: two small dips, of which the second is smaller. */
static float nod_at(const Life *life, BmlTime time) {
    const BmlTime period = MILLISECONDS(1900); /* so that any three seconds have one */
    const BmlTime length = MILLISECONDS(950);
    NoiseStep step = step_noise(life->seed, RANDOM_NOD, period, length, time);
    float share = span_fraction((Span){step.moment, length}, time);
    float dips = square(sinf(2 * GLM_PIf * share)) * mix(1.2F, 0.3F, share);
    return dips * (0.7F + 0.3F * step.to[1]);
}

typedef struct {
    SimdFloat head, eyes;
    float lean, brows_raised, brows_knit, lips_pressed;
} IdleMotion;

static void add_state(const Life *life, State state, float share, BmlTime time,
                      IdleMotion *motion) {
    const BmlTime glance_period = MILLISECONDS(2300);
    const BmlTime drift_period = MILLISECONDS(2900);
    const BmlTime jitter_period = MILLISECONDS(640);
    const StateStyle *style = &styles[state];
    if (share == 0) {
        return;
    }
    NoiseStep step = step_noise(life->seed, RANDOM_GLANCE, glance_period, head_follows, time);
    float gain = state == STATE_THINKING ? 1 : gain_of(life, LIFE_GLANCES, time);
    SimdFloat from = glance_of(life, state, step.from) * gain;
    SimdFloat to = glance_of(life, state, step.to) * gain;
    SimdFloat head =
        (from + (to - from) * span_ease((Span){step.moment, head_follows}, time)) *
            style->head_share +
        smooth_noise(life->seed, RANDOM_DRIFT, drift_period, time) * style->drift +
        (SimdFloat){
            0,
            style->nod > 0 ? -style->nod * nod_at(life, time) * gain_of(life, LIFE_NODS, time) : 0,
            life_thinks_to_left(life) ? style->tilt : -style->tilt};
    if (style->jitter > 0) {
        head += smooth_noise(life->seed, RANDOM_BUSTLE, jitter_period, time) * style->jitter;
    }
    motion->head += head * share;
    /* The eyes move faster than the head, so they change in the middle of the crossfade. */
    motion->eyes += (from + (to - from) * span_ease((Span){step.moment, glance}, time)) *
                    smooth_step(0.3F, 0.7F, share);
    motion->brows_raised += style->brows_raised * share;
    motion->brows_knit += style->brows_knit * share;
    motion->lips_pressed += style->lips_pressed * share;
    motion->lean += style->lean * share;
}

/* On a stressed word the head dips a little to one side, and the brows rise by a random amount. */
static void add_beat(const Life *life, BmlTime start, BmlTime time, IdleMotion *motion) {
    float level = span_smooth_step((Span){start, beat_rise}, time) *
                  (1 - span_ease((Span){start + beat_rise, beat_fall}, time));
    if (level > 0) {
        SimdFloat draws = noise_draw(life->seed, RANDOM_BEAT, start / BML_MILLISECOND);
        motion->head += (SimdFloat){0.4F * draws[0], 0.25F * draws[1] - 0.75F, 0.3F * draws[2]} *
                        (beat_degrees * level);
        motion->brows_raised += beat_brows * level * (0.65F + 0.35F * draws[3]);
    }
}

/* Eyes that look at a face jump from one of its features to another. */
static SimdFloat saccade_at(const Life *life, BmlTime time) {
    const BmlTime period = MILLISECONDS(850);
    NoiseStep step = step_noise(life->seed, RANDOM_SACCADE, period, 4 * saccade, time);
    SimdFloat size = {saccade_degrees, 0.6F * saccade_degrees};
    return (step.from +
            (step.to - step.from) * span_smooth_step((Span){step.moment, saccade}, time)) *
           size;
}

static LookAngles in_radians(SimdFloat degrees, float factor) {
    SimdFloat radians = degrees * DEGREES(factor);
    return (LookAngles){radians[0], radians[1], radians[2]};
}

static IdleMotion idle_motion_at(const Life *life, BmlTime time) {
    IdleMotion motion = {.eyes = saccade_at(life, time)};
    float changed = span_ease((Span){life->state_changed, state_change}, time);
    for (State state = STATE_IDLE; state < STATE_COUNT; state++) {
        add_state(life, state,
                  mix(life->former_shares[state], (float)(state == life->state), changed), time,
                  &motion);
    }
    for (size_t i = 0; i < KEPT_BEATS && time < life->beats[i] + beat_rise + beat_fall; i++) {
        add_beat(life, life->beats[i], time, &motion);
    }
    return motion;
}

static void move_face(const IdleMotion *motion, float amount, float *face) {
    const float inner_share = 0.8F;
    float raised = amount * motion->brows_raised;
    shape_raise(face, SHAPE_browInnerUp, inner_share * raised);
    shape_raise(face, SHAPE_browOuterUpLeft, raised);
    shape_raise(face, SHAPE_browOuterUpRight, raised);
    shape_raise(face, SHAPE_browDownLeft, amount * motion->brows_knit);
    shape_raise(face, SHAPE_browDownRight, amount * motion->brows_knit);
    shape_raise(face, SHAPE_mouthPressLeft, amount * motion->lips_pressed);
    shape_raise(face, SHAPE_mouthPressRight, amount * motion->lips_pressed);
}

/* The head stays level, and the arms go on hanging straight down. */
static void lean_forward(Pose *pose, float angle) {
    Rotation back = small_rotation(-angle, 0, 0);
    pose->joints[JOINT_SPINE] = compose(pose->joints[JOINT_SPINE], inverse(back));
    const int upright[] = {JOINT_NECK, JOINT_LEFT_ARM + ARM_UPPER, JOINT_RIGHT_ARM + ARM_UPPER};
    for (size_t i = 0; i < COUNT_OF(upright); i++) {
        pose->joints[upright[i]] = compose(back, pose->joints[upright[i]]);
    }
}

void life_apply(const Life *life, float amount, BmlTime time, Pose *pose) {
    float trunk = amount * gain_of(life, LIFE_TRUNK, time);
    float breath = trunk > 0 ? trunk * breath_at(life, time) : 0;
    if (breath > 0) {
        pose_breathe(pose, breath);
    }
    IdleMotion motion = idle_motion_at(life, time);
    if (trunk * motion.lean != 0) {
        lean_forward(pose, DEGREES(trunk * motion.lean));
    }
    LookAngles head = in_radians(motion.head, amount * gain_of(life, LIFE_HEAD, time));
    pose_turn_head(pose, head);
    /* The eyes' offset is in the body's space, so they also turn against the head's. */
    LookAngles eyes = in_radians(motion.eyes, amount * gain_of(life, LIFE_EYES, time));
    pose->look.left = pose->look.left + eyes.left - head.left;
    pose->look.up = pose->look.up + eyes.up - head.up;
    move_face(&motion, amount * gain_of(life, LIFE_FACE, time), pose->face);
}
