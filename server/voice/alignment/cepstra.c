#include "server/voice/alignment/cepstra.h"

#include "server/voice/alignment/activity.h"
#include "server/voice/alignment/bursts.h"

#include <sphinxbase/err.h>
#include <sphinxbase/fe.h>
#include <string.h>

enum { MODEL_HZ = 16000, STEP_SAMPLES = MODEL_HZ / 100 };

/* ---- Resampling ---- */

enum { ZERO_CROSSINGS = 8, KERNEL_STEPS = 128 /* between two crossings */ };

/* Half of a sinc in a Hann window. */
static void make_kernel(float kernel[ZERO_CROSSINGS * KERNEL_STEPS + 1]) {
    kernel[0] = 1;
    for (int i = 1; i <= ZERO_CROSSINGS * KERNEL_STEPS; i++) {
        double angle = M_PI * i / KERNEL_STEPS;
        kernel[i] = (float)(sin(angle) / angle * (1 + cos(angle / ZERO_CROSSINGS)) / 2);
    }
}

static float *resample(Sound sound, size_t count) {
    float kernel[ZERO_CROSSINGS * KERNEL_STEPS + 1];
    make_kernel(kernel);
    double ratio = (double)sound.sample_rate / MODEL_HZ;
    double crossing = fmax(ratio, 1); /* in the source's samples */
    double steps = KERNEL_STEPS / crossing;
    float *samples = memory_allocate_array(count, sizeof *samples);
    for (size_t i = 0; i < count; i++) {
        double centre = (double)i * ratio;
        double reach = ZERO_CROSSINGS * crossing;
        size_t first = centre > reach ? (size_t)(centre - reach) + 1 : 0;
        float sum = 0;
        for (size_t j = first; j < sound.count && (double)j < centre + reach; j++) {
            sum += kernel[(int)(fabs((double)j - centre) * steps)] * (float)sound.samples[j];
        }
        samples[i] = sum / (float)crossing;
    }
    return samples;
}

/* Brings the sound to a usual level, and adds faint noise: the model has never heard digital
 * silence, or a band with nothing in it. */
static int16_t *condition(const float *samples, size_t count) {
    const float peak_level = 16000;
    const float noise_level = 16;
    float peak = 100; /* anything quieter is not speech */
    for (size_t i = 0; i < count; i++) {
        peak = fmaxf(peak, fabsf(samples[i]));
    }
    int16_t *conditioned = memory_allocate_array(count, sizeof *conditioned);
    uint32_t random = 1;
    for (size_t i = 0; i < count; i++) {
        random = random * 1664525 + 1013904223;
        float noise = noise_level * ((float)random / (float)INT32_MAX - 1);
        conditioned[i] = (int16_t)(samples[i] * peak_level / peak + noise);
    }
    return conditioned;
}

/* ---- Cepstra ---- */

/* A few words do not show what a voice is like, so what is usual counts as this many frames. */
static const float prior_frames = 30;

/* The settings are those of the model's feat.params. */
static Features cepstra_of(const int16_t *samples, size_t count) {
    err_set_logfp(NULL);
    cmd_ln_t *settings = memory_checked(
        cmd_ln_init(NULL, fe_get_args(), true, "-lowerf", "130", "-upperf", "6800", "-nfilt", "25",
                    "-transform", "dct", "-lifter", "22", "-remove_silence", "no", NULL));
    fe_t *front_end = memory_checked(fe_init_auto_r(settings));
    mfcc_t **cepstra = NULL;
    int32 frames = 0;
    fe_start_stream(front_end);
    fe_start_utt(front_end);
    fe_process_utt(front_end, samples, count, &cepstra, &frames);
    Features features = {0};
    for (int32 i = 0; i < frames; i++) {
        ARRAY_PUSH(features, (FeatureFrame){0});
        memcpy(features.items[i].streams[0], cepstra[i], sizeof(float[CEPSTRA]));
    }
    fe_free_2d(cepstra);
    fe_free(front_end);
    cmd_ln_free_r(settings);
    return features;
}

/* Takes away the mean of the speech, which stands for the voice and the microphone. */
static void subtract_mean(Features features) {
    static const float usual[CEPSTRA] = {56, 5, -1, 15, -7, 2, -2, -5, -1, -3, 1, -2, 1};
    const float over_pauses = 3; /* the model's mean of loudness had pauses in it */
    for (int i = 0; i < CEPSTRA; i++) {
        float frames = prior_frames;
        float sum = usual[i] * frames;
        ARRAY_FOREACH(frame, features) {
            sum += frame->swing_db > 0 ? frame->streams[0][i] : 0;
            frames += frame->swing_db > 0 ? 1 : 0;
        }
        ARRAY_FOREACH(frame, features) {
            frame->streams[0][i] -= sum / frames - (i == 0 ? over_pauses : 0);
        }
    }
}

/* Noise fills the valleys of the spectrum, and so makes the cepstra vary less than they should. */
static void restore_variance(Features features) {
    const float usual_deviation = 14;
    const float most_gain = 1.7F;
    float frames = prior_frames;
    float sum = frames * usual_deviation * usual_deviation;
    ARRAY_FOREACH(frame, features) {
        for (int i = 1; i < CEPSTRA && frame->swing_db > 0; i++) {
            sum += frame->streams[0][i] * frame->streams[0][i] / (CEPSTRA - 1);
        }
        frames += frame->swing_db > 0 ? 1 : 0;
    }
    float gain = fminf(fmaxf(usual_deviation / sqrtf(sum / frames), 1), most_gain);
    ARRAY_FOREACH(frame, features) {
        for (int i = 0; i < CEPSTRA; i++) {
            frame->streams[0][i] *= gain;
        }
    }
}

static const float *cepstrum_at(Features features, size_t frame, int offset) {
    ptrdiff_t index = (ptrdiff_t)frame + offset;
    size_t clamped = index < 0 ? 0 : (size_t)index;
    return features.items[clamped < features.count ? clamped : features.count - 1].streams[0];
}

static void add_differences(Features features) {
    for (size_t frame = 0; frame < features.count; frame++) {
        for (int i = 0; i < CEPSTRA; i++) {
            features.items[frame].streams[1][i] =
                cepstrum_at(features, frame, 2)[i] - cepstrum_at(features, frame, -2)[i];
            features.items[frame].streams[2][i] =
                (cepstrum_at(features, frame, 3)[i] - cepstrum_at(features, frame, -1)[i]) -
                (cepstrum_at(features, frame, 1)[i] - cepstrum_at(features, frame, -3)[i]);
        }
    }
}

static void mark_speech(Features features, Sound sound) {
    static_assert((int)ACTIVITY_STEP == (int)FRAME_STEP, "a frame is a step");
    Activity activity = activity_of(sound);
    for (size_t i = 0; i < features.count && i < activity.count; i++) {
        features.items[i].swing_db = activity.items[i];
    }
    free(activity.items);
}

/* Hidden frames get cepstra that lead from the frame before them to the frame after, so that the
 * differences of those frames are sound. */
static void bridge(Features features, size_t first, size_t end) {
    const float *before = cepstrum_at(features, first > 0 ? first - 1 : end, 0);
    const float *after = end < features.count ? cepstrum_at(features, end, 0) : before;
    for (size_t frame = first; frame < end; frame++) {
        float share = (float)(frame + 1 - first) / (float)(end + 1 - first);
        for (int i = 0; i < CEPSTRA; i++) {
            features.items[frame].streams[0][i] = before[i] + share * (after[i] - before[i]);
        }
        features.items[frame].is_hidden = true;
        features.items[frame].swing_db = 0;
    }
}

/* A frame's window lies mostly on two blocks. */
static void hide_muted(Features features, const bool *is_muted) {
    for (size_t first = 0, end = 0; first < features.count; first = ++end) {
        while (end < features.count && (is_muted[end] || is_muted[end + 1])) {
            end++;
        }
        bridge(features, first, end);
    }
}

Features features_of(Sound sound) {
    enum { FEWEST_SAMPLES = 4 * STEP_SAMPLES };
    size_t count = sound.count * MODEL_HZ / (size_t)sound.sample_rate;
    if (count < FEWEST_SAMPLES) {
        return (Features){0};
    }
    float *resampled = resample(sound, count);
    size_t blocks = count / STEP_SAMPLES;
    bool *is_muted = memory_allocate_array(blocks + 1, sizeof *is_muted);
    bursts_mute(resampled, STEP_SAMPLES, blocks, is_muted);
    int16_t *samples = condition(resampled, blocks * STEP_SAMPLES);
    Features features = cepstra_of(samples, blocks * STEP_SAMPLES);
    mark_speech(features, (Sound){samples, blocks * STEP_SAMPLES, MODEL_HZ});
    hide_muted(features, is_muted);
    free(samples);
    free(is_muted);
    free(resampled);
    subtract_mean(features);
    restore_variance(features);
    add_differences(features);
    return features;
}

/* A frame's window is 25.6 ms long, and its middle 10 ms stand for it. */
BmlTime frame_start(size_t frame) {
    const BmlTime margin = 7800 /* microseconds */;
    return frame == 0 ? 0 : (BmlTime)frame * FRAME_STEP + margin;
}
