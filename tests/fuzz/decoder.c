/* The input is a stream of compressed audio. What is decoded, and whether it ends in an error,
 * must not depend on where it was cut. */
#include "server/audio/decoder.h"
#include "base/memory.h"
#include "tests/fuzz/support/target.h"

enum { MOST_SECONDS = 2 };

typedef struct {
    ARRAY(int16_t) samples;
    int sample_rate;
    bool has_failed;
} Result;

static const char *format_of(BmlBytes bytes) {
    static const char *const formats[][2] = {
        {"OggS", "Ogg"}, {"fLaC", "FLAC"}, {"RIF", "WAV"}, {"FORM", "AIFF"}, {"caff", "CAF"}};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        size_t length = strlen(formats[i][0]);
        if (bytes.length >= length && memcmp(bytes.data, formats[i][0], length) == 0) {
            return formats[i][1];
        }
    }
    return "MP3";
}

static bool is_too_long(const Result *result) {
    return result->samples.count > (size_t)result->sample_rate * MOST_SECONDS;
}

static Result decode(BmlBytes bytes, size_t piece_bytes) {
    Result result = {0};
    void *stream = audio_decoder.open(format_of(bytes));
    for (size_t start = 0; start < bytes.length && !result.has_failed && !is_too_long(&result);
         start += piece_bytes) {
        size_t left = bytes.length - start;
        BmlBytes piece = {bytes.data + start, left < piece_bytes ? left : piece_bytes};
        BmlDecoded decoded = audio_decoder.decode(stream, piece, left <= piece_bytes, MOST_SECONDS);
        REQUIRE(!result.sample_rate || decoded.sample_rate == result.sample_rate);
        REQUIRE(!decoded.count || (decoded.sample_rate >= 8000 && decoded.sample_rate <= 96000));
        for (size_t i = 0; i < decoded.count; i++) {
            ARRAY_PUSH(result.samples, decoded.samples[i]);
        }
        result.sample_rate = decoded.sample_rate;
        result.has_failed = decoded.error != NULL;
    }
    audio_decoder.close(stream);
    return result;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const size_t piece_bytes[] = {1, 100};
    BmlBytes bytes = {(const char *)data, size};
    Result whole = decode(bytes, size);
    REQUIRE(size == 0 || whole.has_failed || whole.samples.count > 0);
    for (size_t i = 0; i < COUNT_OF(piece_bytes) && !is_too_long(&whole); i++) {
        Result cut = decode(bytes, piece_bytes[i]);
        REQUIRE(cut.has_failed == whole.has_failed && cut.samples.count == whole.samples.count);
        REQUIRE(!cut.samples.items || memcmp(cut.samples.items, whole.samples.items,
                                             cut.samples.count * sizeof(int16_t)) == 0);
        free(cut.samples.items);
    }
    free(whole.samples.items);
    return 0;
}
