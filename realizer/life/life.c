#include "realizer/life/life.h"

#include "realizer/life/rhythms.h"

/* How one state looks. Angles are degrees. */
typedef struct {
    float looks_away;           /* the share of the time */
    float aside, rise, scatter; /* of a glance: up to so far aside, and so far up, give or take */
    float drift, bustle;        /* of the head: slowly, and in the rhythm of talk */
    float tilt, nod;
    float brows_raised, brows_knit;
} Demeanour;

// clang-format off
/* People look at a speaker more than at a listener, and away while they think (Argyle and Cook, 1976). */
static const Demeanour demeanours[STATE_COUNT] = {
    /*                   away   aside rise scatter drift bustle tilt nod   brows */
    [STATE_IDLE] =      {0.30F,  7,   -1,   2,     1.3F, 0,     0,   0,    0,     0},
    [STATE_LISTENING] = {0.06F,  5,   -2,   1,     0.8F, 0,     3,   3.5F, 0.16F, 0},
    [STATE_THINKING] =  {1,     17,   11,   4,     1.5F, 0,    -3,   0,    0,     0.3F},
    [STATE_SPEAKING] =  {0.22F,  8,    0,   3,     1.7F, 1.1F,  0,   0,    0.05F, 0},
};
// clang-format on

static const BmlTime amount_change = MILLISECONDS(1000), state_change = MILLISECONDS(600);
static const BmlTime hush_lengths[HUSH_COUNT] = {
    [HUSH_EYES] = MILLISECONDS(100),   [HUSH_GLANCES] = MILLISECONDS(250),
    [HUSH_HEAD] = MILLISECONDS(250),   [HUSH_BROWS] = MILLISECONDS(150),
    [HUSH_BREATH] = MILLISECONDS(250),
};
static const BmlTime revival = MILLISECONDS(900);

static const BmlTime saccade = MILLISECONDS(45), glance = MILLISECONDS(80),
                     head_follows = MILLISECONDS(550);
static const float saccade_degrees = 1.2F, head_share_of_glance = 0.3F;

static const BmlTime beat_rise = MILLISECONDS(190), beat_fall = MILLISECONDS(480),
                     beat_interval = MILLISECONDS(550);
static const float beat_degrees = 3, beat_brows = 0.32F;

static const BmlTime long_ago = -FOREVER;

/* ---- Changes ---- */

void life_init(Life *life, uint64_t seed, float amount) {
    *life = (Life){hash_mix(seed),
                   amount,
                   amount,
                   long_ago,
                   .chosen = STATE_IDLE,
                   .state = STATE_IDLE,
                   .state_changed = long_ago,
                   .beats = {long_ago, long_ago}};
    for (HushedPart part = 0; part < HUSH_COUNT; part++) {
        life->hushes[part] = (Hush){long_ago, long_ago, 0};
    }
}

static float amount_at(const Life *life, BmlTime time) {
    if (time >= life->amount_changed + amount_change) {
        return life->amount;
    }
    return mix(life->former_amount, life->amount,
               span_ease((Span){life->amount_changed, amount_change}, time));
}

void life_set_amount(Life *life, float amount, BmlTime now) {
    life->former_amount = amount_at(life, now);
    life->amount = amount;
    life->amount_changed = now;
}

static float share_of(const Life *life, State state, BmlTime time) {
    return mix(life->former_shares[state], (float)(state == life->state),
               span_ease((Span){life->state_changed, state_change}, time));
}

void life_choose(Life *life, State state) {
    life->chosen = state;
}

void life_update(Life *life, bool has_voice, BmlTime now) {
    State state = has_voice ? STATE_SPEAKING : life->chosen;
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

static float left_by_hush(const Life *life, HushedPart part, BmlTime time) {
    const Hush *hush = &life->hushes[part];
    if (time - revival >= hush->until) {
        return 1;
    }
    float left = hush->from * (1 - span_ease((Span){hush->since, hush_lengths[part]}, time));
    return hush->until == BML_NEVER ? left
                                    : mix(left, 1, span_ease((Span){hush->until, revival}, time));
}

void life_hush(Life *life, HushedPart part, BmlTime now, BmlTime until) {
    Hush *hush = &life->hushes[part];
    if (until <= now) {
        hush->until = earlier(hush->until, now);
    } else if (hush->until <= now) {
        *hush = (Hush){now, until, left_by_hush(life, part, now)};
    } else {
        hush->until = until;
    }
}

void life_beat(Life *life, BmlTime start) {
    if (start - life->beats[0] >= beat_interval) {
        life->beats[1] = life->beats[0];
        life->beats[0] = start;
    }
}

/* ---- The body ---- */

Weight life_weight(const Life *life, BmlTime time) {
    const BmlTime period = 7 * BML_SECOND;
    const BmlTime shift = MILLISECONDS(2200);
    const BmlTime sway_period = MILLISECONDS(2700);
    const float sway = 0.15F;
    Change change = rhythm_change(life->seed, RANDOM_WEIGHT, period, shift, time);
    SimdFloat stance =
        change.from + (change.to - change.from) * span_ease((Span){change.moment, shift}, time);
    SimdFloat weight =
        stance * (1 - sway) + rhythm_wander(life->seed, RANDOM_SWAY, sway_period, time) * sway;
    float amount = amount_at(life, time);
    return (Weight){weight[0] * amount, weight[1] * amount, amount};
}

/* About fourteen a minute, in quicker than out, and no two alike. */
static float breath_at(const Life *life, BmlTime time) {
    const BmlTime period = MILLISECONDS(4300);
    time += (BmlTime)(life->seed % (uint64_t)period);
    SimdFloat draws = rhythm_draw(life->seed, RANDOM_BREATH, time / period);
    float share = (float)(time % period) / (float)period;
    float full = 0.38F + 0.06F * draws[0];
    return (0.8F + 0.2F * draws[1]) * smooth_step(0, full, share) *
           smooth_step(0.9F + 0.1F * draws[2], full, share);
}

/* ---- The head and the eyes: left, up, roll, in degrees ---- */

/* A glance goes well to one side or not at all. */
static SimdFloat glance_of(const Demeanour *demeanour, SimdFloat draws) {
    if ((draws[2] + 1) / 2 > demeanour->looks_away) {
        return simd_splat(0);
    }
    return (SimdFloat){copysignf(mix(0.5F, 1, fabsf(draws[0])), draws[0]) * demeanour->aside,
                       demeanour->rise + draws[1] * demeanour->scatter};
}

/* Two small dips, the second less. */
static float nod_at(const Life *life, BmlTime time) {
    const BmlTime period = MILLISECONDS(2600);
    const BmlTime length = MILLISECONDS(950);
    Change change = rhythm_change(life->seed, RANDOM_NOD, period, length, time);
    float share = span_share((Span){change.moment, length}, time);
    float dips = square(sinf(2 * GLM_PIf * share)) * mix(1.2F, 0.3F, share);
    return change.to[0] > -0.4F ? dips * (0.8F + 0.2F * change.to[1]) : 0;
}

typedef struct {
    SimdFloat head, eyes;
    float brows_raised, brows_knit;
} Look;

static void add_state(const Life *life, State state, float share, BmlTime time, Look *look) {
    const BmlTime glance_period = MILLISECONDS(2300);
    const BmlTime drift_period = MILLISECONDS(2900);
    const BmlTime bustle_period = MILLISECONDS(640);
    const Demeanour *demeanour = &demeanours[state];
    if (share == 0) {
        return;
    }
    Change change = rhythm_change(life->seed, RANDOM_GLANCE, glance_period, head_follows, time);
    float freedom = state == STATE_THINKING ? 1 : left_by_hush(life, HUSH_GLANCES, time);
    SimdFloat from = glance_of(demeanour, change.from) * freedom;
    SimdFloat to = glance_of(demeanour, change.to) * freedom;
    SimdFloat head =
        (from + (to - from) * span_ease((Span){change.moment, head_follows}, time)) *
            head_share_of_glance +
        rhythm_wander(life->seed, RANDOM_DRIFT, drift_period, time) * demeanour->drift +
        (SimdFloat){0, demeanour->nod > 0 ? -demeanour->nod * nod_at(life, time) : 0,
                    demeanour->tilt};
    if (demeanour->bustle > 0) {
        head += rhythm_wander(life->seed, RANDOM_BUSTLE, bustle_period, time) * demeanour->bustle;
    }
    look->head += head * share;
    /* Eyes jump, so they change state in the middle of the time that the rest takes. */
    look->eyes += (from + (to - from) * span_ease((Span){change.moment, glance}, time)) *
                  smooth_step(0.3F, 0.7F, share);
    look->brows_raised += demeanour->brows_raised * share;
    look->brows_knit += demeanour->brows_knit * share;
}

/* The head dips, a little to one side, and for some words the brows rise. */
static void add_beat(const Life *life, BmlTime start, BmlTime time, Look *look) {
    float level = span_smooth_step((Span){start, beat_rise}, time) *
                  (1 - span_ease((Span){start + beat_rise, beat_fall}, time));
    if (level > 0) {
        SimdFloat draws = rhythm_draw(life->seed, RANDOM_BEAT, start / BML_MILLISECOND);
        look->head += (SimdFloat){0.4F * draws[0], 0.25F * draws[1] - 0.75F, 0.3F * draws[2]} *
                      (beat_degrees * level);
        look->brows_raised += beat_brows * level * (0.65F + 0.35F * draws[3]);
    }
}

/* Eyes that hold a face go from one of its features to another. */
static SimdFloat saccade_at(const Life *life, BmlTime time) {
    const BmlTime period = MILLISECONDS(850);
    Change change = rhythm_change(life->seed, RANDOM_SACCADE, period, 4 * saccade, time);
    SimdFloat size = {saccade_degrees, 0.6F * saccade_degrees};
    return (change.from +
            (change.to - change.from) * span_smooth_step((Span){change.moment, saccade}, time)) *
           size;
}

static LookAngles in_radians(SimdFloat degrees, float factor) {
    SimdFloat radians = degrees * DEGREES(factor);
    return (LookAngles){radians[0], radians[1], radians[2]};
}

IdleOffsets life_sample(const Life *life, BmlTime time) {
    float amount = amount_at(life, time);
    float head = amount * left_by_hush(life, HUSH_HEAD, time);
    float eyes = amount * left_by_hush(life, HUSH_EYES, time);
    float brows = amount * left_by_hush(life, HUSH_BROWS, time);
    float breath = amount * left_by_hush(life, HUSH_BREATH, time);
    Look look = {.eyes = saccade_at(life, time)};
    float changed = span_ease((Span){life->state_changed, state_change}, time);
    for (State state = STATE_IDLE; state < STATE_COUNT; state++) {
        add_state(life, state,
                  mix(life->former_shares[state], (float)(state == life->state), changed), time,
                  &look);
    }
    for (size_t i = 0; i < KEPT_BEATS && time < life->beats[i] + beat_rise + beat_fall; i++) {
        add_beat(life, life->beats[i], time, &look);
    }
    return (IdleOffsets){in_radians(look.head, head), in_radians(look.eyes, eyes),
                         brows * look.brows_raised, brows * look.brows_knit,
                         breath > 0 ? breath * breath_at(life, time) : 0};
}
