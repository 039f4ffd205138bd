#include "realizer/face/blink.h"

#include "base/math/random.h"
#include "realizer/face/shapes.h"

enum { TALKING_BLINKS_A_MINUTE = 26, RESTING_BLINKS_A_MINUTE = 17 };

static const BmlTime slot_length = 60 * BML_SECOND / TALKING_BLINKS_A_MINUTE;

/* The end of each slot is kept free, so that a blink is over before the next can begin. */
static const BmlTime shortest_interval = MILLISECONDS(600);

/* Forced blinks that are closer than this look like one. */
static const BmlTime same_blink = MILLISECONDS(20);

/* The lids stay shut for longer than a frame at 24 fps, so every frame rate shows it. */
typedef struct {
    BmlTime closing, shut, opening;
} Profile;

static const Profile spontaneous = {MILLISECONDS(100), MILLISECONDS(42), MILLISECONDS(230)};
static const Profile deliberate = {MILLISECONDS(135), MILLISECONDS(65), MILLISECONDS(300)};

static BmlTime length_of(const Profile *profile) {
    return profile->closing + profile->shut + profile->opening;
}

/* 0 open, 1 shut. The lids reopen quickly at first, and then creep the rest of the way. */
static float closure(const Profile *profile, BmlTime start, BmlTime time) {
    if (time < start) {
        return 0;
    }
    float closed = span_smooth_step((Span){start, profile->closing}, time);
    float u = span_share((Span){start + profile->closing + profile->shut, profile->opening}, time);
    return closed * square(1 - u) * (1 - u) * (1 + 3 * u);
}

void blinks_init(Blinks *blinks, uint64_t seed, bool automatic) {
    *blinks = (Blinks){.seed = seed, .automatic = automatic, .last_automatic = BML_NEVER};
}

void blinks_clear(Blinks *blinks) {
    free(blinks->forced.items);
}

void blinks_force(Blinks *blinks, BmlTime now) {
    size_t count = blinks->forced.count;
    if (count == 0 || now - blinks->forced.items[count - 1] >= same_blink) {
        ARRAY_PUSH(blinks->forced, now);
    }
}

BmlTime blinks_settle(const Blinks *blinks) {
    size_t count = blinks->forced.count;
    return count ? blinks->forced.items[count - 1] + length_of(&deliberate) : 0;
}

static BmlTime latest_automatic(const Blinks *blinks, BmlTime time, Span talking) {
    int64_t slot = time / slot_length;
    BmlTime moment =
        slot * slot_length + time_scaled(slot_length - shortest_interval,
                                         random_unit(blinks->seed, RANDOM_BLINK_MOMENT, slot));
    bool undecided = blinks->automatic && moment > blinks->decided && moment <= time;
    if (!undecided || moment < blinks_settle(blinks)) {
        return blinks->last_automatic;
    }
    bool is_talking = moment >= talking.start && moment < span_end(talking);
    bool anyway = random_unit(blinks->seed, RANDOM_BLINK_AT_REST, slot) * TALKING_BLINKS_A_MINUTE <
                  RESTING_BLINKS_A_MINUTE;
    return is_talking || anyway ? moment : blinks->last_automatic;
}

void blinks_update(Blinks *blinks, BmlTime now, Span talking) {
    blinks->last_automatic = latest_automatic(blinks, now, talking);
    blinks->decided = now;
    ARRAY_KEEP(start, blinks->forced, *start + length_of(&deliberate) > now);
}

float blinks_deliberate(const Blinks *blinks, BmlTime time) {
    float shut = 0;
    ARRAY_FOREACH(start, blinks->forced) {
        shut = maximum(shut, closure(&deliberate, *start, time));
    }
    return shut;
}

void blinks_apply(const Blinks *blinks, BmlTime time, Span talking, float *weights) {
    float shut = maximum(closure(&spontaneous, latest_automatic(blinks, time, talking), time),
                         blinks_deliberate(blinks, time));
    shape_raise(weights, SHAPE_eyeBlinkLeft, shut);
    shape_raise(weights, SHAPE_eyeBlinkRight, shut);
}
