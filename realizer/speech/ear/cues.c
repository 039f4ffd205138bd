#include "realizer/speech/ear/cues.h"

#include "realizer/motion/curves.h"

/* Anything further below the peak is lost in a quiet recording, so it counts in none. */
static const float range_bels = 5;
static const float peak_fall_bels = 0.003F; /* in a hop */

/* The shares of the way that these go in a hop. */
static const float recent_share = 0.4F, noise_share = 0.008F, usual_share = 0.005F;

/* The filters take this long to fill, so that a steady sound seems at first to be growing. */
enum { FILLING_HOPS = 3 };

static Wide scaled(Wide bels_over_peak) {
    return wide_maximum(1 + bels_over_peak * (2 / range_bels), wide(-1));
}

void hearing_take(Hearing *hearing, const Wide levels[BAND_WIDES], Cues *cues) {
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
    Wide *past = hearing->past[hearing->hops++ % PAST_HOPS];
    for (int i = 0; i < BAND_WIDES; i++) {
        Wide level = wide_maximum(levels[i], wide(peak - range_bels));
        Wide recent = is_filling ? level : wide_mix(hearing->recent[i], level, wide(recent_share));
        Wide noise = wide_maximum(is_filling ? level : hearing->noise[i], wide(peak - range_bels));
        hearing->recent[i] = recent;
        hearing->noise[i] = wide_minimum(wide_mix(noise, recent, wide(noise_share)), recent);
        hearing->usual[i] = wide_mix(hearing->usual[i], level, wide(share));
        cues->now[i] = scaled(level - peak);
        cues->before[i] = hearing->hops > PAST_HOPS ? scaled(past[i] - peak) : cues->now[i];
        cues->usual[i] = scaled(hearing->usual[i] - peak);
        cues->over_noise[i] = wide_minimum(level - hearing->noise[i], wide(2)) * 0.5F;
        past[i] = level;
    }
}
