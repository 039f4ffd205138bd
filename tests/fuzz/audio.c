/* The input is a WAV file, or else three bytes that choose a format and then bare samples. What is
 * decoded must not depend on where it was cut, and lip sync must give a valid pose for it. */
#include "bml/speech/audio.h"
#include "bml/speech/signatures.h"
#include "realizer/speech/lipsync.h"
#include "tests/fuzz/support/checks.h"
#include "tests/fuzz/support/target.h"

enum { FORMAT_BYTES = 3, STEPS_OF_SILENCE = 30 };

static const float tolerance = 1e-4F;

/* The first three bytes choose the format of bare samples, unless they begin a WAV file. */
static AudioPiece open_audio(BmlBytes bytes) {
    if (bytes.length < FORMAT_BYTES || signature_of_wav(bytes) == SIGNATURE_PRESENT) {
        return (AudioPiece){.bytes = bytes};
    }
    const uint8_t *choices = (const uint8_t *)bytes.data;
    const int range = HIGHEST_SAMPLE_RATE - LOWEST_SAMPLE_RATE;
    return (AudioPiece){{LOWEST_SAMPLE_RATE + range * choices[0] / UINT8_MAX,
                         1 + choices[1] % MOST_CHANNELS,
                         (Encoding)(1 + choices[2] % (ENCODING_COUNT - 1))},
                        .bytes = {bytes.data + FORMAT_BYTES, bytes.length - FORMAT_BYTES}};
}

/* Returns false if a piece was refused. The end comes by itself, as it does in a stream. */
static bool decode(AudioPiece whole, size_t piece_bytes, Audio *audio) {
    for (size_t start = 0; start < whole.bytes.length + piece_bytes; start += piece_bytes) {
        size_t left = start < whole.bytes.length ? whole.bytes.length - start : 0;
        AudioPiece piece = {whole.format,
                            .bytes = isolate((BmlBytes){whole.bytes.data + (left ? start : 0),
                                                        left < piece_bytes ? left : piece_bytes})};
        Report refusal = {0};
        bool is_refused = !audio_accepts(audio, piece, left == 0, &refusal, NULL);
        REQUIRE(is_refused || !audio_add(audio, piece, left == 0, MAX_DECODED_SECONDS));
        free((char *)piece.bytes.data);
        report_clear(&refusal);
        if (is_refused) {
            return false;
        }
    }
    return true;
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
        frame = lipsync_step(&lipsync, (SampleWindow){(const int16_t *)given.data, 0, count});
        free((char *)given.data);
        for (int i = 0; i < ARTICULATOR_COUNT; i++) {
            REQUIRE(frame.mouth[i] >= 0 && frame.mouth[i] <= 1 + tolerance);
        }
    }
    REQUIRE(frame.mouth[MOUTH_JAW] == 0);
}

/* Any piece may begin with a header, so only pieces too short for one must give the same samples.
 */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    AudioPiece input = open_audio((BmlBytes){(const char *)data, size});
    Audio bytewise = {0};
    Audio by_threes = {0};
    Audio whole = {0};
    if (decode(input, 1, &bytewise) && decode(input, 3, &by_threes)) {
        REQUIRE(bytewise.samples.count == by_threes.samples.count);
        REQUIRE(bytewise.samples.count == 0 ||
                memcmp(bytewise.samples.items, by_threes.samples.items,
                       bytewise.samples.count * sizeof(int16_t)) == 0);
    }
    if (decode(input, size + 1, &whole) && whole.samples.count > 0) {
        REQUIRE(whole.samples.count <= size);
        check_lipsync(whole.samples, whole.sample_rate);
    }
    audio_clear(&bytewise);
    audio_clear(&by_threes);
    audio_clear(&whole);
    return 0;
}
