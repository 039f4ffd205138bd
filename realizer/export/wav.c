#include "realizer/export/wav.h"

#include "base/clock.h"

#include <endian.h>
#include <string.h>

enum { RATE_OF_SILENCE = 16000, BLOCK_SAMPLES = 8192, HEAD_BYTES = 44 };

static BmlTime end_of(const Run *run) {
    return run->start + pcm_duration(run->samples.count, run->sample_rate);
}

void soundtrack_add(Soundtrack *track, const BmlSound *sound) {
    const BmlTime rounding = 2;
    Run *run = track->runs.count ? &track->runs.items[track->runs.count - 1] : NULL;
    if (!run || run->sample_rate != sound->sample_rate ||
        llabs(end_of(run) - sound->time) > rounding) {
        ARRAY_PUSH(track->runs, (Run){sound->time, .sample_rate = sound->sample_rate});
        run = &track->runs.items[track->runs.count - 1];
    }
    for (size_t i = 0; i < sound->count; i++) {
        ARRAY_PUSH(run->samples, sound->samples[i]);
    }
}

void soundtrack_clear(Soundtrack *track) {
    ARRAY_FOREACH(run, track->runs) {
        free(run->samples.items);
    }
    ARRAY_CLEAR(track->runs);
}

static double sample_at(const Run *run, int64_t index) {
    return index >= 0 && index < (int64_t)run->samples.count ? run->samples.items[index] : 0;
}

/* A Catmull-Rom spline, which passes through the samples themselves. */
static double between_samples(const Run *run, double position) {
    int64_t index = (int64_t)floor(position);
    double share = position - (double)index;
    double a = sample_at(run, index - 1);
    double b = sample_at(run, index);
    double c = sample_at(run, index + 1);
    double d = sample_at(run, index + 2);
    return b + share *
                   (c - a + share * (2 * a - 5 * b + 4 * c - d + share * (3 * (b - c) + d - a))) /
                   2;
}

/* Of the file. */
typedef struct {
    BmlTime origin;
    int sample_rate;
    int64_t first, count;
} Stretch;

static void write_stretch(const Soundtrack *track, Stretch stretch, uint16_t *samples) {
    double sums[BLOCK_SAMPLES] = {0};
    ARRAY_FOREACH(run, track->runs) {
        int64_t start =
            llround(time_to_seconds(run->start - stretch.origin) * stretch.sample_rate) -
            stretch.first;
        double step = (double)run->sample_rate / stretch.sample_rate;
        int64_t end = earlier(start + llround((double)run->samples.count / step), stretch.count);
        for (int64_t i = later(start, 0); i < end; i++) {
            sums[i] += between_samples(run, (double)(i - start) * step);
        }
    }
    /* The file starts zeroed, and a long silence takes no memory if it is never written. */
    for (int64_t i = 0; i < stretch.count; i++) {
        if (sums[i] != 0) {
            samples[i] = htole16((uint16_t)lrint(fmin(fmax(sums[i], INT16_MIN), INT16_MAX)));
        }
    }
}

BmlTime soundtrack_end(const Soundtrack *track) {
    BmlTime end = 0;
    ARRAY_FOREACH(run, track->runs) {
        end = later(end, end_of(run));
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

BmlBytes soundtrack_write(const Soundtrack *track, BmlTime from, BmlTime until, Report *errors) {
    int rate = track->runs.count ? 0 : RATE_OF_SILENCE;
    ARRAY_FOREACH(run, track->runs) {
        rate = run->sample_rate > rate ? run->sample_rate : rate;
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
        write_stretch(track, (Stretch){from, rate, first, earlier(count - first, BLOCK_SAMPLES)},
                      file + HEAD_BYTES / 2 + first);
    }
    return (BmlBytes){(char *)file, length};
}
