#include "server/audio/mixer.h"

#include <assert.h>
#include <math.h>

enum { LOWEST_HZ = 8000, HIGHEST_HZ = 96000, HIGHEST_SOURCE_HZ = 768000 };

void mixer_set_rate(Mixer *mixer, long source_rate) {
    if (source_rate < LOWEST_HZ) {
        mixer->error = "has a sample rate under 8,000 Hz";
    } else if (source_rate > HIGHEST_SOURCE_HZ) {
        mixer->error = "has a sample rate over 768,000 Hz";
    } else if (mixer->source_rate && source_rate != mixer->source_rate) {
        mixer->error = "changes its sample rate";
    } else {
        /* Averaging is filter enough, since only ultrasound can alias. */
        mixer->source_rate = source_rate;
        mixer->decimation = (int)((source_rate + HIGHEST_HZ - 1) / HIGHEST_HZ);
        mixer->sample_rate = (int)(source_rate / mixer->decimation);
    }
}

void mixer_add(Mixer *mixer, float mean) {
    if (mixer->error) {
        return;
    }
    assert(mixer->decimation > 0);
    mixer->sum += isfinite(mean) ? mean : 0;
    if (++mixer->summed == mixer->decimation) {
        float sample = mixer->sum / (float)mixer->decimation * -INT16_MIN;
        sample = sample < INT16_MIN ? INT16_MIN : sample;
        ARRAY_PUSH(mixer->samples, (int16_t)lrintf(sample > INT16_MAX ? INT16_MAX : sample));
        mixer->sum = 0;
        mixer->summed = 0;
    }
}

void mixer_add_interleaved(Mixer *mixer, const float *samples, size_t frames, int channels) {
    for (size_t frame = 0; frame < frames; frame++) {
        float sum = 0;
        for (int channel = 0; channel < channels; channel++) {
            sum += *samples++;
        }
        mixer_add(mixer, sum / (float)channels);
    }
}
