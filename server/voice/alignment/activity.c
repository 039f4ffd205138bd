#include "server/voice/alignment/activity.h"

#include "base/clock.h"

enum { SHORTEST_PAUSE = MILLISECONDS(150), SHORTEST_SPEECH = MILLISECONDS(50) };

typedef ARRAY(float) Levels; /* decibels over one unit of a sample, at each step */

static double variance(const int16_t *samples, size_t count) {
    double sum = 0;
    double squares = 0;
    for (size_t i = 0; i < count; i++) {
        sum += samples[i];
        squares += samples[i] * samples[i];
    }
    return fmax(0, squares - sum * sum / (double)count) / (double)count;
}

/* Each level is of two steps, which is longer than a low voice's period. */
static Levels levels_of(Sound sound) {
    Levels levels = {0};
    size_t length = samples_in(2 * (BmlTime)ACTIVITY_STEP, sound.sample_rate);
    for (size_t first = 0; first + length <= sound.count;
         first = samples_in((BmlTime)levels.count * ACTIVITY_STEP, sound.sample_rate)) {
        ARRAY_PUSH(levels, (float)(10 * log10(1 + variance(sound.samples + first, length))));
    }
    return levels;
}

/* The lowest or, if `sign` is 1, the highest level from `first` to `last`. */
static float extreme(Levels levels, ptrdiff_t first, ptrdiff_t last, float sign) {
    float best = -INFINITY;
    for (ptrdiff_t i = first < 0 ? 0 : first; i <= last && i < (ptrdiff_t)levels.count; i++) {
        best = sign * levels.items[i] > best ? sign * levels.items[i] : best;
    }
    return sign * best;
}

/* Speech stands above the quietest moment near it, and is not far below the loudest. */
static float swing_at(Levels levels, ptrdiff_t step, float loudest_db) {
    const ptrdiff_t near_steps = 50;
    const float quietest_db = 20;
    const float range_db = 35;
    const float rise_db = 4;
    const float rise_share = 0.2F; /* of the swing */
    const float swing_db = 8;
    float level = levels.items[step];
    float low = extreme(levels, step - near_steps, step + near_steps, -1);
    float high = extreme(levels, step - near_steps, step + near_steps, 1);
    bool is_speech = level > fmaxf(quietest_db, loudest_db - range_db) &&
                     level > low + fmaxf(rise_db, rise_share * (high - low)) &&
                     high > low + swing_db;
    return is_speech ? high - low : 0;
}

Activity activity_of(Sound sound) {
    Levels levels = levels_of(sound);
    float loudest_db = extreme(levels, 0, (ptrdiff_t)levels.count, 1);
    Activity activity = {0};
    for (ptrdiff_t step = 0; step < (ptrdiff_t)levels.count; step++) {
        ARRAY_PUSH(activity, swing_at(levels, step, loudest_db));
    }
    free(levels.items);
    return activity;
}

Spans activity_find_speech(Sound sound) {
    Activity activity = activity_of(sound);
    Spans spans = {0};
    for (size_t step = 0; step < activity.count; step++) {
        if (activity.items[step] == 0) {
            continue;
        }
        BmlTime start = (BmlTime)step * ACTIVITY_STEP + ACTIVITY_STEP / 2;
        if (spans.count == 0 || start - spans.items[spans.count - 1].end >= SHORTEST_PAUSE) {
            ARRAY_PUSH(spans, (Span){start, start});
        }
        spans.items[spans.count - 1].end = start + ACTIVITY_STEP;
    }
    ARRAY_KEEP(span, spans, span->end - span->start >= SHORTEST_SPEECH);
    free(activity.items);
    return spans;
}
