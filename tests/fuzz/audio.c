/* The input is a WAV file, or else three bytes that choose a format and then bare samples. What is
 * decoded must not depend on where it was cut, and lip sync must give a valid pose for it. */
#include "bml/speech/pcm.h"
#include "realizer/speech/lipsync.h"
#include "tests/fuzz/support/checks.h"
#include "tests/fuzz/support/target.h"

enum { FORMAT_BYTES = 3, STEPS_OF_SILENCE = 30 };

static const float tolerance = 1e-4F;

static bool open_audio(BmlBytes *bytes, PcmFormat *format) {
    if (pcm_is_wav(*bytes)) {
        return !pcm_open_wav(bytes, format);
    }
    if (pcm_foreign_format(*bytes) || bytes->length < FORMAT_BYTES) {
        return false;
    }
    const uint8_t *choices = (const uint8_t *)bytes->data;
    const int range = HIGHEST_SAMPLE_RATE - LOWEST_SAMPLE_RATE;
    *format = (PcmFormat){LOWEST_SAMPLE_RATE + range * choices[0] / UINT8_MAX,
                          1 + choices[1] % MOST_CHANNELS,
                          (Encoding)(1 + choices[2] % (ENCODING_COUNT - 1))};
    *bytes = (BmlBytes){bytes->data + FORMAT_BYTES, bytes->length - FORMAT_BYTES};
    return true;
}

static Samples decode(PcmFormat format, BmlBytes bytes, size_t piece_bytes) {
    PcmDecoder decoder = {.format = format};
    Samples samples = {0};
    for (size_t start = 0; start < bytes.length; start += piece_bytes) {
        size_t left = bytes.length - start;
        pcm_decode(&decoder,
                   (BmlBytes){bytes.data + start, left < piece_bytes ? left : piece_bytes},
                   &samples);
    }
    return samples;
}

/* Lip sync gets only the samples that it asks for, so ASan catches it reading further ahead. */
static void check_lipsync(Samples samples, int sample_rate) {
    LipSync lipsync;
    lipsync_init(&lipsync, sample_rate);
    LipSyncFrame frame = {0};
    BmlTime steps =
        duration_of_samples(samples.count, sample_rate) / LIPSYNC_STEP + STEPS_OF_SILENCE;
    for (BmlTime step = 0; step < steps; step++) {
        size_t needed = lipsync_samples_needed(&lipsync);
        size_t count = needed < samples.count ? needed : samples.count;
        BmlBytes given = isolate((BmlBytes){(const char *)samples.items, count * sizeof(int16_t)});
        frame = lipsync_step(&lipsync, (const int16_t *)given.data, count);
        free((char *)given.data);
        for (int i = 0; i < ARTICULATOR_COUNT; i++) {
            REQUIRE(frame.mouth[i] >= 0 && frame.mouth[i] <= 1 + tolerance);
        }
    }
    REQUIRE(frame.mouth[MOUTH_JAW] == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const size_t piece_bytes[] = {1, 7, 100};
    BmlBytes bytes = {(const char *)data, size};
    PcmFormat format = {0};
    if (!open_audio(&bytes, &format)) {
        return 0;
    }
    Samples whole = decode(format, bytes, size);
    REQUIRE(whole.count <= pcm_sample_count(format, bytes.length));
    for (size_t i = 0; i < COUNT_OF(piece_bytes) && whole.count > 0; i++) {
        Samples cut = decode(format, bytes, piece_bytes[i]);
        REQUIRE(cut.count == whole.count);
        REQUIRE(memcmp(cut.items, whole.items, whole.count * sizeof(int16_t)) == 0);
        free(cut.items);
    }
    if (whole.count > 0) {
        check_lipsync(whole, format.sample_rate);
    }
    free(whole.items);
    return 0;
}
