#include "realizer/export/wav.h"

#include "base/clock.h"

#include <assert.h>
#include <endian.h>
#include <string.h>

enum { RATE_OF_SILENCE = 16000, BLOCK_SAMPLES = 8192, HEAD_BYTES = 44 };

static BmlTime end_of(const AudioSegment *segment) {
    return segment->start + duration_of_samples(segment->samples.count, segment->sample_rate);
}

void audio_track_add(AudioTrack *track, const BmlSound *sound) {
    assert(sound->sample_rate > 0);
    const BmlTime rounding = 2; /* microseconds */
    AudioSegment *segment =
        track->segments.count ? &track->segments.items[track->segments.count - 1] : NULL;
    if (!segment || segment->sample_rate != sound->sample_rate ||
        llabs(end_of(segment) - sound->time) > rounding) {
        ARRAY_PUSH(track->segments, (AudioSegment){sound->time, .sample_rate = sound->sample_rate});
        segment = &track->segments.items[track->segments.count - 1];
    }
    for (size_t i = 0; i < sound->count; i++) {
        ARRAY_PUSH(segment->samples, sound->samples[i]);
    }
}

void audio_track_clear(AudioTrack *track) {
    ARRAY_FOREACH(segment, track->segments) {
        free(segment->samples.items);
    }
    ARRAY_CLEAR(track->segments);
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

/* `count` samples of the file from index `first`. Sample 0 is at the time `origin`. */
typedef struct {
    BmlTime origin;
    int sample_rate;
    int64_t first, count;
} Block;

static void mix_block(const AudioTrack *track, Block block, uint16_t *samples) {
    assert(block.count <= BLOCK_SAMPLES);
    double sums[BLOCK_SAMPLES] = {0};
    ARRAY_FOREACH(segment, track->segments) {
        int64_t start =
            llround(time_to_seconds(segment->start - block.origin) * block.sample_rate) -
            block.first;
        double step = (double)segment->sample_rate / block.sample_rate;
        int64_t end = earlier(start + llround((double)segment->samples.count / step), block.count);
        for (int64_t i = later(start, 0); i < end; i++) {
            sums[i] += between_samples(segment, (double)(i - start) * step);
        }
    }
    /* The file starts zeroed, and a long silence takes no memory if it is never written. */
    for (int64_t i = 0; i < block.count; i++) {
        if (sums[i] != 0) {
            samples[i] = htole16((uint16_t)lrint(fmin(fmax(sums[i], INT16_MIN), INT16_MAX)));
        }
    }
}

BmlTime audio_track_end(const AudioTrack *track) {
    BmlTime end = 0;
    ARRAY_FOREACH(segment, track->segments) {
        end = later(end, end_of(segment));
    }
    return end;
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

BmlBytes audio_track_write(const AudioTrack *track, BmlTime from, BmlTime until, Report *errors) {
    int rate = track->segments.count ? 0 : RATE_OF_SILENCE;
    ARRAY_FOREACH(segment, track->segments) {
        rate = segment->sample_rate > rate ? segment->sample_rate : rate;
    }
    int64_t count = llround(time_to_seconds(later(until - from, 0)) * rate);
    if (count > (UINT32_MAX - HEAD_BYTES) / 2) {
        report_add(errors, NULL, "the file would be past WAV's limit of 4 GiB");
        return (BmlBytes){0};
    }
    size_t length = HEAD_BYTES + 2 * (size_t)count;
    uint16_t *file = memory_allocate(length);
    write_head((uint32_t)rate, (uint32_t)(2 * count), (char *)file);
    for (int64_t first = 0; first < count; first += BLOCK_SAMPLES) {
        mix_block(track, (Block){from, rate, first, earlier(count - first, BLOCK_SAMPLES)},
                  file + HEAD_BYTES / 2 + first);
    }
    return (BmlBytes){(char *)file, length};
}
