/* Collecting a character's voice, and writing it as a WAV file. */
#include "realizer/export/take.h"

#include <assert.h>
#include <endian.h>
#include <string.h>

enum { RATE_OF_SILENCE = 16000, BLOCK_SAMPLES = 8192, HEAD_BYTES = 44 };

static BmlTime end_of(const AudioSegment *segment) {
    return segment->start + duration_of_samples(segment->samples.count, segment->sample_rate);
}

void bml_take_add_sound(BmlTake *take, const BmlSound *sound) {
    assert(sound->sample_rate > 0);
    const BmlTime rounding = 2; /* microseconds */
    AudioSegment *segment = take->sounds.count ? &take->sounds.items[take->sounds.count - 1] : NULL;
    if (!segment || segment->sample_rate != sound->sample_rate ||
        llabs(end_of(segment) - sound->time) > rounding) {
        ARRAY_PUSH(take->sounds, (AudioSegment){sound->time, .sample_rate = sound->sample_rate});
        segment = &take->sounds.items[take->sounds.count - 1];
    }
    for (size_t i = 0; i < sound->count; i++) {
        ARRAY_PUSH(segment->samples, sound->samples[i]);
    }
    take->sound_end = later(take->sound_end, end_of(segment));
}

static double sample_at(const AudioSegment *segment, int64_t index) {
    return index >= 0 && index < (int64_t)segment->samples.count ? segment->samples.items[index]
                                                                 : 0;
}

/* A Catmull-Rom spline, which passes through the samples themselves. */
static double between_samples(const AudioSegment *segment, double position) {
    int64_t index = (int64_t)floor(position);
    double share = position - (double)index;
    double a = sample_at(segment, index - 1);
    double b = sample_at(segment, index);
    double c = sample_at(segment, index + 1);
    double d = sample_at(segment, index + 2);
    return b + share *
                   (c - a + share * (2 * a - 5 * b + 4 * c - d + share * (3 * (b - c) + d - a))) /
                   2;
}

/* Mixes `count` samples into `samples`, which is the file's data from index `first`. */
static void mix_block(const BmlTake *take, int rate, int64_t first, int64_t count,
                      uint16_t *samples) {
    assert(count <= BLOCK_SAMPLES);
    double sums[BLOCK_SAMPLES] = {0};
    ARRAY_FOREACH(segment, take->sounds) {
        int64_t start =
            llround(time_to_seconds(segment->start - take->options.from) * rate) - first;
        double step = (double)segment->sample_rate / rate;
        int64_t end = earlier(start + llround((double)segment->samples.count / step), count);
        for (int64_t i = later(start, 0); i < end; i++) {
            sums[i] += between_samples(segment, (double)(i - start) * step);
        }
    }
    /* The file starts zeroed, and a long silence takes no memory if it is never written. */
    for (int64_t i = 0; i < count; i++) {
        if (sums[i] != 0) {
            samples[i] = htole16((uint16_t)lrint(fmin(fmax(sums[i], INT16_MIN), INT16_MAX)));
        }
    }
}

static void write_head(uint32_t rate, uint32_t bytes, char *out) {
    const uint32_t one_channel_of_integers = 1 | 1 << 16;
    const uint32_t two_bytes_of_sixteen_bits = 2 | 16 << 16;
    const uint32_t format[] = {htole32(16), htole32(one_channel_of_integers), htole32(rate),
                               htole32(2 * rate), htole32(two_bytes_of_sixteen_bits)};
    out = mempcpy(stpcpy(out, "RIFF"), &(uint32_t){htole32(bytes + HEAD_BYTES - 8)}, sizeof bytes);
    out = mempcpy(stpcpy(out, "WAVEfmt "), format, sizeof format);
    memcpy(stpcpy(out, "data"), &(uint32_t){htole32(bytes)}, sizeof bytes);
}

BmlBytes wav_write(BmlTake *take) {
    int rate = take->sounds.count ? 0 : RATE_OF_SILENCE;
    ARRAY_FOREACH(segment, take->sounds) {
        rate = segment->sample_rate > rate ? segment->sample_rate : rate;
    }
    int64_t count =
        llround(time_to_seconds(later(take->options.until - take->options.from, 0)) * rate);
    if (count > (UINT32_MAX - HEAD_BYTES) / 2) {
        report_add(&take->errors, NULL, "the file would be past WAV's limit of 4 GiB");
        return (BmlBytes){0};
    }
    size_t length = HEAD_BYTES + 2 * (size_t)count;
    uint16_t *file = memory_allocate(length);
    write_head((uint32_t)rate, (uint32_t)(2 * count), (char *)file);
    for (int64_t first = 0; first < count; first += BLOCK_SAMPLES) {
        mix_block(take, rate, first, earlier(count - first, BLOCK_SAMPLES),
                  file + HEAD_BYTES / 2 + first);
    }
    return (BmlBytes){(char *)file, length};
}
