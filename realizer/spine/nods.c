#include "realizer/spine/nods.h"

/* Each costs time in every frame, and whenever an arm is planned. The warning in nods_start names
 * this number. */
enum { MAX_NODS = 32 };

static const float top_speed = DEGREES(450); /* radians a second */
static const BmlTime shortest_ramp = MILLISECONDS(100), shortest_swing = QUICKEST_HEAD_STROKE / 2;

typedef struct {
    LookAngles pose;  /* at `ready`, at amount 1 */
    float neck, head; /* how much of the pose each takes, in the body's space */
    bool strokes; /* it swings to the opposite pose; if not, it holds, and repeats from near rest */
} Pattern;

/* Values of a pattern's `neck` and `head`. */
#define SHARED 0.3F, 1
#define NECK_ALONE 1, 0

static const Pattern patterns[HEAD_LEXEME_COUNT] = {
    [HEAD_NOD] = {{.up = DEGREES(20)}, SHARED, true},
    [HEAD_SHAKE] = {{.left = DEGREES(30)}, SHARED, true},
    [HEAD_TILT] = {{.roll = DEGREES(10)}, SHARED, true},
    [HEAD_TILT_LEFT] = {{.roll = DEGREES(32)}, SHARED, false},
    [HEAD_TILT_RIGHT] = {{.roll = DEGREES(-32)}, SHARED, false},
    [HEAD_TILT_FORWARD] = {{.up = DEGREES(-32)}, SHARED, false},
    [HEAD_TILT_BACKWARD] = {{.up = DEGREES(32)}, SHARED, false},
    [HEAD_ROTATE_LEFT] = {{.left = DEGREES(48)}, SHARED, false},
    [HEAD_ROTATE_RIGHT] = {{.left = DEGREES(-48)}, SHARED, false},
    [HEAD_FORWARD] = {{.up = DEGREES(-32)}, NECK_ALONE, false},
    [HEAD_BACKWARD] = {{.up = DEGREES(32)}, NECK_ALONE, false},
};

/* Where a swing ends, as a multiple of the pose. */
static float far_extreme(const Pattern *pattern) {
    return pattern->strokes ? -1 : -0.15F;
}

static float size_of(const Pattern *pattern) {
    return fabsf(pattern->pose.left + pattern->pose.up + pattern->pose.roll);
}

/* The swings take equal times, unless the message gave `stroke`: then the nearest peak is moved to
 * that time. */
static void lay_out_swings(Nod *nod, const HeadMove *move, const Schedule *schedule) {
    const BmlTime *sync = schedule->sync;
    int swings = 2 * (move->repetition + 1);
    BmlTime length = sync[SYNC_STROKE_END] - sync[SYNC_STROKE_START];
    BmlTime before =
        move->stroke_pinned ? sync[SYNC_STROKE] - sync[SYNC_STROKE_START] : length / swings;
    BmlTime nearest = earlier(before * (move->repetition + 1) / later(length, 1), move->repetition);
    int slice = (int)earlier(nearest, later(before / shortest_swing - 1, 0) / 2);

    nod->swings_before = 2 * slice + 1;
    nod->swings_after = swings - nod->swings_before;
    assert(nod->swings_after > 0);
    nod->moving_swings = 2 * move->repetition + patterns[move->lexeme].strokes;
    nod->before.start = later(sync[SYNC_STROKE_START], span_end(nod->fade.rise));
    nod->before.duration = later(before, nod->swings_before * shortest_swing);
    nod->after.start = span_end(nod->before);
    nod->after.duration = later(length - before, nod->swings_after * shortest_swing);
}

static BmlTime swings_end(const Nod *nod) {
    int moving_after = nod->moving_swings - nod->swings_before;
    return nod->after.start + nod->after.duration * later(moving_after, 0) / nod->swings_after;
}

/* Quick repetitions are made smaller, so that they keep their timing within top_speed. */
static float largest_amount(const Nod *nod) {
    BmlTime swing_time = nod->before.duration / nod->swings_before;
    if (nod->moving_swings > nod->swings_before) {
        swing_time = earlier(swing_time, nod->after.duration / nod->swings_after);
    }
    const Pattern *pattern = &patterns[nod->lexeme];
    float travel = size_of(pattern) * (1 - far_extreme(pattern));
    return top_speed * (float)time_to_seconds(swing_time) / (travel * GLM_PI_2f);
}

const char *nods_start(Nods *nods, const HeadMove *move, const Schedule *schedule) {
    ARRAY_KEEP(old, *nods, fade_end(&old->fade) > schedule->sync[SYNC_START]);
    if (nods->count == MAX_NODS) {
        return "a head lexeme is ignored: it is past the limit of 32 head lexemes that play at "
               "once";
    }
    float size = size_of(&patterns[move->lexeme]) * fabsf(move->amount);
    BmlTime ramp = later(shortest_ramp, time_from_seconds(size * MINIMUM_JERK_PEAK / top_speed));
    Nod nod = {.lexeme = move->lexeme, .amount = move->amount, .fade = fade_of(schedule, ramp)};
    lay_out_swings(&nod, move, schedule);
    if (nod.moving_swings > 0) {
        nod.amount = clamp(nod.amount, -largest_amount(&nod), largest_amount(&nod));
        nod.fade.fall.start = later(nod.fade.fall.start, swings_end(&nod));
    }
    ARRAY_PUSH(*nods, nod);
    return NULL;
}

BmlTime nods_settle(const Nods *nods) {
    BmlTime time = 0;
    ARRAY_FOREACH(nod, *nods) {
        time = later(time, fade_end(&nod->fade));
    }
    return time;
}

static void add_angles(LookAngles *angles, LookAngles pose, float factor) {
    angles->left += pose.left * factor;
    angles->up += pose.up * factor;
    angles->roll += pose.roll * factor;
}

void nods_sample(const Nods *nods, BmlTime time, LookAngles *neck, LookAngles *head) {
    ARRAY_FOREACH(nod, *nods) {
        const Pattern *pattern = &patterns[nod->lexeme];
        float swings = (float)nod->swings_before * span_fraction(nod->before, time) +
                       (float)nod->swings_after * span_fraction(nod->after, time);
        float away = (1 - cosf(GLM_PIf * minimum(swings, (float)nod->moving_swings))) / 2;
        float level = nod->amount * fade_at(&nod->fade, time) * mix(1, far_extreme(pattern), away);
        add_angles(neck, pattern->pose, level * pattern->neck);
        add_angles(head, pattern->pose, level * pattern->head);
    }
}
