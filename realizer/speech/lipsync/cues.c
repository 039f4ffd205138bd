#include "realizer/speech/lipsync/cues.h"

#include "base/math/curves.h"

/* Anything further below the peak is lost in a quiet recording, so it counts in none. */
static const float range_bels = 5;
static const float peak_fall_bels = 0.003F; /* in a hop */

/* The shares of the way that these go in a hop. */
static const float recent_share = 0.4F, noise_share = 0.008F, usual_share = 0.005F;

/* The filters take this long to fill, so that a steady sound seems at first to be growing. */
enum { FILLING_HOPS = 3 };

static SimdFloat scaled(SimdFloat bels_over_peak) {
    return simd_maximum(1 + bels_over_peak * (2 / range_bels), simd_splat(-1));
}

void hearing_take(Hearing *hearing, const SimdFloat levels[BAND_VECTORS], Cues *cues) {
    bool is_filling = hearing->hops < FILLING_HOPS;
    float loudest = loudest_of(levels);
    float peak = hearing->hops ? maximum(hearing->peak - peak_fall_bels, loudest) : loudest;
    /* A new peak shows that what went before was less likely to be the voice. */
    float rise = maximum(peak - hearing->peak, 0);
    float weight = smooth_step(-2.5F, -0.5F, loudest - peak);
    hearing->usual_weight =
        hearing->usual_weight * (1 - usual_share) / square(square(1 + rise * rise)) + weight;
    float share = weight / maximum(hearing->usual_weight, 1);
    hearing->peak = peak;
    hearing->loudness = loudest - peak;
    SimdFloat *past = hearing->past[hearing->hops++ % PAST_HOPS];
    for (int i = 0; i < BAND_VECTORS; i++) {
        SimdFloat level = simd_maximum(levels[i], simd_splat(peak - range_bels));
        SimdFloat recent =
            is_filling ? level : simd_mix(hearing->recent[i], level, simd_splat(recent_share));
        SimdFloat noise =
            simd_maximum(is_filling ? level : hearing->noise[i], simd_splat(peak - range_bels));
        hearing->recent[i] = recent;
        hearing->noise[i] = simd_minimum(simd_mix(noise, recent, simd_splat(noise_share)), recent);
        hearing->usual[i] = simd_mix(hearing->usual[i], level, simd_splat(share));
        cues->now[i] = scaled(level - peak);
        cues->before[i] = hearing->hops > PAST_HOPS ? scaled(past[i] - peak) : cues->now[i];
        cues->usual[i] = scaled(hearing->usual[i] - peak);
        cues->over_noise[i] = simd_minimum(level - hearing->noise[i], simd_splat(2)) * 0.5F;
        past[i] = level;
    }
}
