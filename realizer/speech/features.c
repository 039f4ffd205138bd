#include "realizer/speech/features.h"

#include "base/math/curves.h"

/* ---- The filter bank ---- */

enum { LOWEST_RATE = 8000, INNER_RATE = 16000, HIGHEST_RATE = 96000 };
enum { HOP_LENGTH = INNER_RATE / HOPS_PER_SECOND };
enum {
    TAPS_AT_ONCE = 8,
    VECTORS_AT_ONCE = 2,
    MOST_TAPS = 144,
    LONGEST_SOURCE = MOST_TAPS + HIGHEST_RATE / HOPS_PER_SECOND,
    KERNEL_UNIT = 1 << 14
};

static const float kernel_seconds = 0.0015F;
static const float cutoff_per_rate = 0.46F; /* of the lower of the two sample rates */

/* The bands are evenly spaced on the mel scale, which is linear well below its corner. None is so
 * narrow that it could fall between two harmonics of an ordinary voice. */
static const float lowest_hertz = 130, highest_hertz = 7000, mel_corner_hertz = 700;
static const float least_width_hertz = 100, width_per_hertz = 0.07F;

/* Added to the input, so that the resonators never decay into denormal numbers, which are slow. */
static const float bias = 1e-6F;

/* A sinc under a Hann window. */
static SimdFloat kernel_at(SimdFloat seconds, float cutoff_hertz) {
    seconds = simd_maximum(simd_abs(seconds), simd_splat(1e-7F));
    SimdFloat window = simd_square(sines_of_turns(seconds / (2 * kernel_seconds)).cosine);
    SimdFloat sinc = sines_of_turns(seconds * cutoff_hertz).sine / ((float)M_PI * seconds);
    return simd_where(seconds < kernel_seconds / 2, window * sinc);
}

/* Phases whose taps had different sums would turn a steady offset into a tone. */
static void equalize_phases(FilterBank *bank) {
    int first_sum = 0;
    for (int phase = 0; phase < bank->phase_count; phase++) {
        int16_t *taps = &bank->kernel[(size_t)phase * (size_t)bank->tap_count];
        int sum = 0;
        for (int i = 0; i < bank->tap_count; i++) {
            sum += taps[i];
        }
        first_sum = phase == 0 ? sum : first_sum;
        taps[bank->tap_count / 2] = (int16_t)(taps[bank->tap_count / 2] + first_sum - sum);
    }
}

static void design_kernel(FilterBank *bank) {
    float rate = (float)bank->sample_rate;
    bank->tap_count = TAPS_AT_ONCE * (int)ceilf(kernel_seconds * rate / TAPS_AT_ONCE - 1e-3F);
    /* An even count has the exact phases for 8 and 24 kHz. */
    int most_phases = KERNEL_CAPACITY / bank->tap_count / 2 * 2;
    bank->phase_count = bank->sample_rate % INNER_RATE ? most_phases : 1;
    float cutoff_hertz = cutoff_per_rate * minimum(rate, INNER_RATE);
    assert(bank->tap_count <= MOST_TAPS && bank->phase_count * bank->tap_count <= KERNEL_CAPACITY);
    for (int i = 0; i < bank->phase_count * bank->tap_count; i += SIMD_LANES) {
        int phase = i / bank->tap_count;
        SimdFloat age = (float)(bank->tap_count - i % bank->tap_count) - (SimdFloat){1, 2, 3, 4} +
                        (float)phase / (float)bank->phase_count;
        SimdFloat taps = simd_rounded(kernel_at(age / rate - kernel_seconds / 2, cutoff_hertz) *
                                      (KERNEL_UNIT / rate));
        for (int lane = 0; lane < SIMD_LANES; lane++) {
            bank->kernel[i + lane] = (int16_t)taps[lane];
        }
    }
}

/* Two resonators in a row, tuned to either side of the middle, give a flat top and steep sides. */
static void design_band(FilterBank *bank, int band) {
    const float radians_per_hertz = 2 * (float)M_PI / INNER_RATE;
    float span = (highest_hertz + mel_corner_hertz) / (lowest_hertz + mel_corner_hertz);
    float middle = (lowest_hertz + mel_corner_hertz) * powf(span, (float)band / (BAND_COUNT - 1)) -
                   mel_corner_hertz;
    float width = least_width_hertz + width_per_hertz * middle;
    float radius = expf(-0.35F * width * radians_per_hertz);
    float amplitude = 1;
    for (int i = 0; i < RESONATORS_IN_BAND; i++) {
        float angle = (middle + (i ? 0.35F : -0.35F) * width) * radians_per_hertz;
        SimdFloat *gains = bank->resonators[band / SIMD_LANES][i].gains;
        gains[0][band % SIMD_LANES] = 2 * radius * cosf(angle);
        gains[1][band % SIMD_LANES] = -radius * radius;
        amplitude *= (1 - radius * radius) * sinf(angle);
    }
    bank->scales[band] = amplitude * amplitude / HOP_LENGTH;
}

void filter_bank_init(FilterBank *bank, int sample_rate) {
    assert(sample_rate >= LOWEST_RATE && sample_rate <= HIGHEST_RATE);
    *bank = (FilterBank){.sample_rate = sample_rate};
    design_kernel(bank);
    equalize_phases(bank);
    for (int band = 0; band < BAND_COUNT; band++) {
        design_band(bank, band);
    }
}

size_t filter_bank_samples_in(const FilterBank *bank, int64_t hops) {
    return (size_t)(hops * bank->sample_rate / HOPS_PER_SECOND);
}

/* Four output samples at once. The mask tells the compiler that its vector loop has no
 * remainder. */
static inline SimdFloat filtered(const int16_t *const samples[SIMD_LANES],
                                 const int16_t *const taps[SIMD_LANES], int count) {
    int32_t sums[SIMD_LANES] = {0};
    for (int i = 0; i < (count & -TAPS_AT_ONCE); i++) {
        for (int lane = 0; lane < SIMD_LANES; lane++) {
            sums[lane] += samples[lane][i] * taps[lane][i];
        }
    }
    return __builtin_convertvector((SimdMask){sums[0], sums[1], sums[2], sums[3]}, SimdFloat) /
           KERNEL_UNIT;
}

/* The samples that the next hop reads, either in place or copied to `padded`. The first and last
 * samples are repeated beyond the audio's ends, so that a DC offset makes no click. */
static const int16_t *source_of(const FilterBank *bank, SampleWindow window,
                                int16_t padded[LONGEST_SOURCE]) {
    int64_t first = (int64_t)filter_bank_samples_in(bank, bank->hops) - bank->tap_count;
    int64_t count = (int64_t)window.end;
    int64_t kept = (int64_t)window.first;
    assert(kept == 0 || (kept <= first && kept < count));
    if (first >= 0 && (int64_t)filter_bank_samples_in(bank, bank->hops + 1) <= count) {
        return window.samples + (first - kept);
    }
    memset(padded, 0, LONGEST_SOURCE * sizeof *padded);
    int64_t end = (int64_t)filter_bank_samples_in(bank, bank->hops + 1);
    for (int64_t i = first; count > 0 && i < end; i++) {
        int64_t index = i < count ? i : count - 1;
        padded[i - first] = window.samples[index < 0 ? 0 : index - kept];
    }
    return padded;
}

/* Resamples the hop to INNER_RATE, and takes first differences, which remove any DC offset. */
static void resample(FilterBank *bank, SampleWindow window, float hop[HOP_LENGTH]) {
    int16_t padded[LONGEST_SOURCE];
    const int16_t *source = source_of(bank, window, padded);
    /* In units of 1 / INNER_RATE of a sample. */
    unsigned place = (unsigned)(bank->hops * bank->sample_rate % HOPS_PER_SECOND) * HOP_LENGTH;
    float resampled[1 + HOP_LENGTH];
    for (int i = 0; i < HOP_LENGTH; i += SIMD_LANES) {
        const int16_t *windows[SIMD_LANES];
        const int16_t *taps[SIMD_LANES];
        for (int lane = 0; lane < SIMD_LANES; lane++) {
            place += (unsigned)bank->sample_rate;
            unsigned phase = place % INNER_RATE * (unsigned)bank->phase_count / INNER_RATE;
            windows[lane] = source + place / INNER_RATE;
            taps[lane] = &bank->kernel[(size_t)phase * (size_t)bank->tap_count];
        }
        simd_store(&resampled[1 + i], filtered(windows, taps, bank->tap_count));
    }
    resampled[0] = bank->hops ? bank->last_sample : resampled[1];
    bank->last_sample = resampled[HOP_LENGTH];
    for (int i = 0; i < HOP_LENGTH; i++) {
        hop[i] = resampled[i + 1] - resampled[i] + bias;
    }
}

static SimdFloat resonate(Resonator *resonator, SimdFloat input) {
    SimdFloat output = input + resonator->gains[1] * resonator->outputs[1] +
                       resonator->gains[0] * resonator->outputs[0];
    resonator->outputs[1] = resonator->outputs[0];
    return resonator->outputs[0] = output;
}

/* Filters the hop through a few vectors of bands, whose state then stays in registers. */
static void add_energies(Resonator bands[VECTORS_AT_ONCE][RESONATORS_IN_BAND],
                         const float hop[HOP_LENGTH], SimdFloat energies[VECTORS_AT_ONCE]) {
    Resonator local[VECTORS_AT_ONCE][RESONATORS_IN_BAND];
    memcpy(local, bands, sizeof local);
#pragma GCC unroll 2
    for (int i = 0; i < HOP_LENGTH; i++) {
        for (int vector = 0; vector < VECTORS_AT_ONCE; vector++) {
            SimdFloat first = resonate(&local[vector][0], simd_splat(hop[i]));
            energies[vector] += simd_square(resonate(&local[vector][1], first));
        }
    }
    memcpy(bands, local, sizeof local);
}

/* log10, within 0.002: the float's exponent, plus a parabola through its mantissa. */
static SimdFloat bels_of(SimdFloat power) {
    SimdMask bits = (SimdMask)power;
    SimdFloat exponent = __builtin_convertvector((bits >> 23) - 127, SimdFloat);
    SimdFloat fraction = __builtin_convertvector(bits & 0x7FFFFF, SimdFloat) * 0x1p-23F;
    return 0.30103F * (exponent + fraction * (1.3466F - 0.3466F * fraction));
}

void filter_bank_measure(FilterBank *bank, SampleWindow window, SimdFloat levels[BAND_VECTORS]) {
    float hop[HOP_LENGTH];
    resample(bank, window, hop);
    bank->hops++;
    SimdFloat sums[BAND_VECTORS] = {0};
    for (int i = 0; i < BAND_VECTORS; i += VECTORS_AT_ONCE) {
        add_energies(&bank->resonators[i], hop, &sums[i]);
    }
    /* Some of the last hop is mixed in, because a hop may fall between a deep voice's pulses. */
    for (size_t i = 0; i < BAND_VECTORS; i++) {
        SimdFloat power = sums[i] * simd_load(&bank->scales[i * SIMD_LANES]);
        SimdFloat mixed =
            simd_mix(power, simd_load(&bank->last_powers[i * SIMD_LANES]), simd_splat(0.25F));
        levels[i] = simd_maximum(bels_of(mixed), simd_splat(SILENT_LEVEL));
        simd_store(&bank->last_powers[i * SIMD_LANES], power);
    }
}

/* ---- Features ---- */

/* A quiet recording loses anything further below the peak, so levels are clamped there in all. */
static const float range_bels = 5.5F;
static const float peak_fall_bels = 0.003F; /* in a hop */

/* The fraction of the way to the new level that each running mean goes in a hop. */
static const float recent_rate = 0.4F, noise_rate = 0.008F, mean_rate = 0.005F;

/* The filters take this many hops to fill. Until then, a steady sound seems to be growing. */
enum { FILLING_HOPS = 3 };

static SimdFloat scaled(SimdFloat bels_over_peak) {
    return simd_maximum(1 + bels_over_peak * (2 / range_bels), simd_splat(-1));
}

void features_extract(LevelStats *stats, const SimdFloat levels[BAND_VECTORS],
                      AudioFeatures *features) {
    bool is_filling = stats->hops < FILLING_HOPS;
    float loudest = loudest_of(levels);
    float peak = stats->hops ? maximum(stats->peak - peak_fall_bels, loudest) : loudest;
    /* A new peak shows that what went before was less likely to be the voice. */
    float rise = maximum(peak - stats->peak, 0);
    float weight = smooth_step(-2.5F, -0.5F, loudest - peak);
    stats->mean_weight =
        stats->mean_weight * (1 - mean_rate) / square(square(1 + rise * rise)) + weight;
    float rate = weight / maximum(stats->mean_weight, 1);
    stats->peak = peak;
    stats->loudness = loudest - peak;
    SimdFloat *past = stats->past[stats->hops++ % PAST_HOPS];
    for (int i = 0; i < BAND_VECTORS; i++) {
        SimdFloat level = simd_maximum(levels[i], simd_splat(peak - range_bels));
        SimdFloat recent =
            is_filling ? level : simd_mix(stats->recent[i], level, simd_splat(recent_rate));
        SimdFloat noise =
            simd_maximum(is_filling ? level : stats->noise[i], simd_splat(peak - range_bels));
        stats->recent[i] = recent;
        stats->noise[i] = simd_minimum(simd_mix(noise, recent, simd_splat(noise_rate)), recent);
        stats->mean[i] = simd_mix(stats->mean[i], level, simd_splat(rate));
        features->now[i] = scaled(level - peak);
        features->before[i] = stats->hops > PAST_HOPS ? scaled(past[i] - peak) : features->now[i];
        features->mean[i] = scaled(stats->mean[i] - peak);
        features->over_noise[i] = simd_minimum(level - stats->noise[i], simd_splat(2)) * 0.5F;
        past[i] = level;
    }
}
