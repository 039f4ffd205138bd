#include "realizer/speech/lipsync/bands.h"

enum { INNER_RATE = 8000, HOP_LENGTH = INNER_RATE / HOPS_PER_SECOND };
enum {
    TAPS_AT_ONCE = 8,
    MOST_TAPS = 144,
    LONGEST_SOURCE = MOST_TAPS + 96000 / HOPS_PER_SECOND,
    KERNEL_UNIT = 1 << 14
};

static const float kernel_seconds = 0.0015F, cutoff_hertz = 3600;

/* The bands are evenly spaced on the mel scale, which is linear well below its corner. None is so
 * narrow that it could fall between two harmonics of an ordinary voice. */
static const float lowest_hertz = 200, highest_hertz = 3400, mel_corner_hertz = 700;
static const float least_width_hertz = 110, width_per_hertz = 0.085F;

/* Added to the input, so that the resonators never die away into slow denormal numbers. */
static const float bias = 1e-6F;

/* A sinc under a Hann window. */
static SimdFloat kernel_at(SimdFloat seconds) {
    seconds = simd_maximum(simd_abs(seconds), simd_splat(1e-7F));
    SimdFloat window = simd_square(sines_of_turns(seconds / (2 * kernel_seconds)).cosine);
    SimdFloat sinc = sines_of_turns(seconds * cutoff_hertz).sine / ((float)M_PI * seconds);
    return simd_where(seconds < kernel_seconds / 2, window * sinc);
}

/* Phases whose taps had different sums would turn a steady offset into a tone. */
static void even_out_phases(Bands *bands) {
    int first_sum = 0;
    for (int phase = 0; phase < bands->phase_count; phase++) {
        int16_t *taps = &bands->kernel[(size_t)phase * (size_t)bands->tap_count];
        int sum = 0;
        for (int i = 0; i < bands->tap_count; i++) {
            sum += taps[i];
        }
        first_sum = phase == 0 ? sum : first_sum;
        taps[bands->tap_count / 2] = (int16_t)(taps[bands->tap_count / 2] + first_sum - sum);
    }
}

static void design_kernel(Bands *bands) {
    float rate = (float)bands->sample_rate;
    bands->tap_count = TAPS_AT_ONCE * (int)ceilf(kernel_seconds * rate / TAPS_AT_ONCE - 1e-3F);
    bands->phase_count = bands->sample_rate % INNER_RATE ? KERNEL_ROOM / bands->tap_count : 1;
    for (int i = 0; i < bands->phase_count * bands->tap_count; i += SIMD_LANES) {
        int phase = i / bands->tap_count;
        SimdFloat age = (float)(bands->tap_count - i % bands->tap_count) - (SimdFloat){1, 2, 3, 4} +
                        (float)phase / (float)bands->phase_count;
        SimdFloat taps =
            simd_rounded(kernel_at(age / rate - kernel_seconds / 2) * (KERNEL_UNIT / rate));
        for (int lane = 0; lane < SIMD_LANES; lane++) {
            bands->kernel[i + lane] = (int16_t)taps[lane];
        }
    }
}

/* Two resonators in a row, tuned to either side of the middle, give a flat top and steep sides. */
static void design_band(Bands *bands, int band) {
    const float radians_per_hertz = 2 * (float)M_PI / INNER_RATE;
    float span = (highest_hertz + mel_corner_hertz) / (lowest_hertz + mel_corner_hertz);
    float middle = (lowest_hertz + mel_corner_hertz) * powf(span, (float)band / (BAND_COUNT - 1)) -
                   mel_corner_hertz;
    float width = least_width_hertz + width_per_hertz * middle;
    float radius = expf(-0.35F * width * radians_per_hertz);
    float amplitude = 1;
    for (int i = 0; i < RESONATORS_IN_BAND; i++) {
        float angle = (middle + (i ? 0.35F : -0.35F) * width) * radians_per_hertz;
        bands->resonators[i].gains[0][band] = 2 * radius * cosf(angle);
        bands->resonators[i].gains[1][band] = -radius * radius;
        amplitude *= (1 - radius * radius) * sinf(angle);
    }
    bands->scales[band] = amplitude * amplitude / HOP_LENGTH;
}

void bands_init(Bands *bands, int sample_rate) {
    *bands = (Bands){.sample_rate = sample_rate};
    design_kernel(bands);
    even_out_phases(bands);
    for (int band = 0; band < BAND_COUNT; band++) {
        design_band(bands, band);
    }
}

size_t bands_samples_in(const Bands *bands, int64_t hops) {
    return (size_t)(hops * bands->sample_rate / HOPS_PER_SECOND);
}

/* Four at once. The mask tells the compiler that no taps are left over after its vectors. */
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

/* The samples that the next hop reads: in place, or else in `padded`. Beyond the audio's ends its
 * outermost samples are held, so that an offset makes no click. */
static const int16_t *source_of(const Bands *bands, const int16_t *samples, int64_t count,
                                int16_t padded[LONGEST_SOURCE]) {
    int64_t first = (int64_t)bands_samples_in(bands, bands->hops) - bands->tap_count;
    if (first >= 0 && (int64_t)bands_samples_in(bands, bands->hops + 1) <= count) {
        return samples + first;
    }
    memset(padded, 0, LONGEST_SOURCE * sizeof *padded);
    int64_t end = (int64_t)bands_samples_in(bands, bands->hops + 1);
    for (int64_t i = first; count > 0 && i < end; i++) {
        int64_t index = i < count ? i : count - 1;
        padded[i - first] = samples[index < 0 ? 0 : index];
    }
    return padded;
}

/* The hop at the inner rate, as the change from each sample to the next, which has no offset. */
static void resample(Bands *bands, const int16_t *samples, size_t count, float hop[HOP_LENGTH]) {
    int16_t padded[LONGEST_SOURCE];
    const int16_t *source = source_of(bands, samples, (int64_t)count, padded);
    /* In units of 1 / INNER_RATE of a sample. */
    unsigned place = (unsigned)(bands->hops * bands->sample_rate % HOPS_PER_SECOND) * HOP_LENGTH;
    float filtrate[1 + HOP_LENGTH];
    for (int i = 0; i < HOP_LENGTH; i += SIMD_LANES) {
        const int16_t *windows[SIMD_LANES];
        const int16_t *taps[SIMD_LANES];
        for (int lane = 0; lane < SIMD_LANES; lane++) {
            place += (unsigned)bands->sample_rate;
            unsigned phase = place % INNER_RATE * (unsigned)bands->phase_count / INNER_RATE;
            windows[lane] = source + place / INNER_RATE;
            taps[lane] = &bands->kernel[(size_t)phase * (size_t)bands->tap_count];
        }
        simd_store(&filtrate[1 + i], filtered(windows, taps, bands->tap_count));
    }
    filtrate[0] = bands->hops ? bands->last_sample : filtrate[1];
    bands->last_sample = filtrate[HOP_LENGTH];
    for (int i = 0; i < HOP_LENGTH; i++) {
        hop[i] = filtrate[i + 1] - filtrate[i] + bias;
    }
}

/* The two outputs take turns at being the `newest`, so neither has to be moved. */
static SimdFloat resonate(Resonators *resonators, int band, int newest, SimdFloat input) {
    float *older = &resonators->outputs[!newest][band];
    SimdFloat output =
        input + simd_load(&resonators->gains[1][band]) * simd_load(older) +
        simd_load(&resonators->gains[0][band]) * simd_load(&resonators->outputs[newest][band]);
    simd_store(older, output);
    return output;
}

/* Within 0.002: the exponent's bits, and a parabola through the rest. */
static SimdFloat bels_of(SimdFloat power) {
    SimdMask bits = (SimdMask)power;
    SimdFloat exponent = __builtin_convertvector((bits >> 23) - 127, SimdFloat);
    SimdFloat fraction = __builtin_convertvector(bits & 0x7FFFFF, SimdFloat) * 0x1p-23F;
    return 0.30103F * (exponent + fraction * (1.3466F - 0.3466F * fraction));
}

void bands_measure(Bands *bands, const int16_t *samples, size_t count,
                   SimdFloat levels[BAND_VECTORS]) {
    float hop[HOP_LENGTH];
    resample(bands, samples, count, hop);
    bands->hops++;
    SimdFloat sums[BAND_VECTORS] = {0};
    for (int i = 0; i < HOP_LENGTH; i += 2) {
        for (int vectors = 0; vectors < BAND_VECTORS; vectors++) {
            for (int turn = 0; turn < 2; turn++) {
                SimdFloat value = resonate(&bands->resonators[0], vectors * SIMD_LANES, turn,
                                           simd_splat(hop[i + turn]));
                sums[vectors] +=
                    simd_square(resonate(&bands->resonators[1], vectors * SIMD_LANES, turn, value));
            }
        }
    }
    /* Some of the last hop is mixed in, because a hop may fall between a deep voice's pulses. */
    for (size_t i = 0; i < BAND_VECTORS; i++) {
        SimdFloat power = sums[i] * simd_load(&bands->scales[i * SIMD_LANES]);
        SimdFloat mixed =
            simd_mix(power, simd_load(&bands->last_powers[i * SIMD_LANES]), simd_splat(0.3F));
        levels[i] = simd_maximum(bels_of(mixed), simd_splat(SILENT_LEVEL));
        simd_store(&bands->last_powers[i * SIMD_LANES], power);
    }
}
