#include "realizer/speech/ear/ear.h"

#include "realizer/motion/curves.h"

enum { HOPS_AHEAD = 5, STEPS_BETWEEN_STRESSES = 70 };

void ear_init(Ear *ear, int sample_rate) {
    *ear = (Ear){.floor = 10, .last_stress = -STEPS_BETWEEN_STRESSES};
    bands_init(&ear->bands, sample_rate);
}

size_t ear_samples_needed(const Ear *ear) {
    return bands_samples_in(&ear->bands, ear->steps + HOPS_AHEAD);
}

Heard ear_step(Ear *ear, const int16_t *samples, size_t count) {
    while (ear->bands.hops < ear->steps + HOPS_AHEAD) {
        Wide levels[BAND_WIDES];
        bands_measure(&ear->bands, samples, count, levels);
        float low = wide_most(levels[1]);
        float high = wide_most(levels[3]);
        float level = maximum(low, high);
        ear->peak = maximum(ear->peak - 0.003F, level);
        ear->floor = minimum(ear->floor + 0.01F, level);
        float sounding = smooth_step(0.8F, 1.5F, level - ear->floor);
        ear->open = mix(ear->open, sounding * smooth_step(-2.2F, 0.3F, low - ear->peak), 0.2F);
        ear->spread = mix(ear->spread, sounding * smooth_step(-2.5F, 0.5F, high - ear->peak), 0.2F);
    }
    float open = maximum(ear->open - 0.01F, 0);
    float spread = maximum(ear->spread - 0.01F, 0) * (1 - open);
    Heard heard = {{[MOUTH_JAW] = 0.52F * open + 0.13F * spread,
                    [MOUTH_SPREAD] = 0.08F * open + 0.55F * spread,
                    [MOUTH_TEETH] = 0.25F * open + 0.45F * spread,
                    [MOUTH_VISEMES + VISEME_OPEN] = open,
                    [MOUTH_VISEMES + VISEME_CLOSE] = spread},
                   open > 0.6F && ear->steps >= ear->last_stress + STEPS_BETWEEN_STRESSES};
    ear->last_stress = heard.is_stressed ? ear->steps : ear->last_stress;
    ear->steps++;
    return heard;
}
