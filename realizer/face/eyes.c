#include "realizer/face/eyes.h"

#include "realizer/face/shapes.h"
#include "realizer/motion/random_streams.h"

/* ---- Blinks ---- */

enum { TALKING_BLINKS_A_MINUTE = 26, RESTING_BLINKS_A_MINUTE = 17 };

static const BmlTime slot_length = 60 * BML_SECOND / TALKING_BLINKS_A_MINUTE;

/* The end of each slot is kept free, so that a blink is over before the next can begin. */
static const BmlTime shortest_interval = MILLISECONDS(600);

/* Forced blinks that start closer together than this count as one. */
static const BmlTime same_blink = MILLISECONDS(20);

/* The lids stay shut for longer than a frame at 24 fps, so every frame rate shows it. */
typedef struct {
    BmlTime closing, shut, opening;
} BlinkProfile;

static const BlinkProfile automatic_blink = {MILLISECONDS(100), MILLISECONDS(42),
                                             MILLISECONDS(230)};
static const BlinkProfile forced_blink = {MILLISECONDS(135), MILLISECONDS(65), MILLISECONDS(300)};

static BmlTime length_of(const BlinkProfile *profile) {
    return profile->closing + profile->shut + profile->opening;
}

/* 0 is open and 1 shut. The lids reopen quickly at first, and then slowly. */
static float closure(const BlinkProfile *profile, BmlTime start, BmlTime time) {
    if (time < start) {
        return 0;
    }
    float closed = span_smooth_step((Span){start, profile->closing}, time);
    float u =
        span_fraction((Span){start + profile->closing + profile->shut, profile->opening}, time);
    return closed * square(1 - u) * (1 - u) * (1 + 3 * u);
}

void blinks_force(Blinks *blinks, BmlTime now) {
    size_t count = blinks->forced.count;
    assert(count == 0 || now >= blinks->forced.items[count - 1]);
    if (count == 0 || now - blinks->forced.items[count - 1] >= same_blink) {
        ARRAY_PUSH(blinks->forced, now);
    }
}

BmlTime blinks_settles(const Blinks *blinks) {
    size_t count = blinks->forced.count;
    return count ? blinks->forced.items[count - 1] + length_of(&forced_blink) : 0;
}

/* The start of the last automatic blink up to `time`. While talking, every slot has one. */
static BmlTime latest_automatic(const Blinks *blinks, BmlTime time, Span talking) {
    int64_t slot = time / slot_length;
    BmlTime moment =
        slot * slot_length + time_scaled(slot_length - shortest_interval,
                                         random_unit(blinks->seed, RANDOM_BLINK_MOMENT, slot));
    bool undecided = blinks->automatic && moment > blinks->decided && moment <= time;
    if (!undecided || moment < blinks_settles(blinks)) {
        return blinks->last_automatic;
    }
    bool is_talking = moment >= talking.start && moment < span_end(talking);
    bool blinks_at_rest =
        random_unit(blinks->seed, RANDOM_BLINK_AT_REST, slot) * TALKING_BLINKS_A_MINUTE <
        RESTING_BLINKS_A_MINUTE;
    return is_talking || blinks_at_rest ? moment : blinks->last_automatic;
}

void blinks_update(Blinks *blinks, BmlTime now, Span talking) {
    assert(now >= blinks->decided);
    blinks->last_automatic = latest_automatic(blinks, now, talking);
    blinks->decided = now;
    ARRAY_KEEP(start, blinks->forced, *start + length_of(&forced_blink) > now);
}

float blinks_forced_closure(const Blinks *blinks, BmlTime time) {
    float shut = 0;
    ARRAY_FOREACH(start, blinks->forced) {
        shut = maximum(shut, closure(&forced_blink, *start, time));
    }
    return shut;
}

/* ---- Shapes that follow the gaze and the lids ---- */

/* eyeBlink at a full look down, eyeWide at a full look up, and the eyeSquint that a blink
 * cancels. */
static const float lid_drop = 0.42F, lid_lift = 0.3F, squint_lost_when_shut = 0.5F;

typedef struct {
    Shape to_left, to_right, up, down, blink, wide, squint;
} Eye;

static const Eye eyes[] = {
    {SHAPE_eyeLookOutLeft, SHAPE_eyeLookInLeft, SHAPE_eyeLookUpLeft, SHAPE_eyeLookDownLeft,
     SHAPE_eyeBlinkLeft, SHAPE_eyeWideLeft, SHAPE_eyeSquintLeft},
    {SHAPE_eyeLookInRight, SHAPE_eyeLookOutRight, SHAPE_eyeLookUpRight, SHAPE_eyeLookDownRight,
     SHAPE_eyeBlinkRight, SHAPE_eyeWideRight, SHAPE_eyeSquintRight},
};

void eyes_apply(const Blinks *blinks, BmlTime time, Span talking, float left, float up,
                float vergence, float *weights) {
    float shut = maximum(closure(&automatic_blink, latest_automatic(blinks, time, talking), time),
                         blinks_forced_closure(blinks, time));
    for (const Eye *eye = eyes; eye < eyes + 2; eye++) {
        float yaw = eye == eyes ? left - vergence : left + vergence;
        weights[eye->to_left] = clamp(yaw / FULL_LOOK_SIDEWAYS, 0, 1);
        weights[eye->to_right] = clamp(-yaw / FULL_LOOK_SIDEWAYS, 0, 1);
        weights[eye->up] = clamp(up / FULL_LOOK_VERTICAL, 0, 1);
        weights[eye->down] = clamp(-up / FULL_LOOK_VERTICAL, 0, 1);
        shape_raise(weights, eye->blink, lid_drop * weights[eye->down]);
        shape_raise(weights, eye->wide, lid_lift * weights[eye->up]);
        shape_raise(weights, eye->blink, shut);
        weights[eye->wide] *= 1 - weights[eye->blink];
        weights[eye->squint] *= 1 - squint_lost_when_shut * square(weights[eye->blink]);
    }
}
