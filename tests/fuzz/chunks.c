/* The input is a chunked body. What comes of it must not depend on how the network cut it up. */
#include "base/memory.h"
#include "server/network/http_chunked.h"
#include "tests/fuzz/support/target.h"

typedef struct {
    ChunkedDecoder decoder;
    char *bytes;
    size_t length;
} Decoded;

static void feed(Decoded *decoded, BmlBytes input) {
    while (input.length > 0 && decoded->decoder.state < CHUNKED_DONE) {
        BmlBytes before = input;
        BmlBytes data = chunked_decode(&decoded->decoder, &input);
        REQUIRE(input.length < before.length && data.length <= before.length - input.length);
        memcpy(decoded->bytes + decoded->length, data.data, data.length);
        decoded->length += data.length;
    }
}

static Decoded decode(BmlBytes body, size_t piece_bytes) {
    Decoded decoded = {.bytes = memory_allocate_array(body.length, 1)};
    for (size_t start = 0; start < body.length; start += piece_bytes) {
        size_t left = body.length - start;
        feed(&decoded, (BmlBytes){body.data + start, left < piece_bytes ? left : piece_bytes});
    }
    return decoded;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const size_t piece_bytes[] = {1, 2, 7};
    BmlBytes body = {(const char *)data, size};
    Decoded whole = decode(body, size);
    for (size_t i = 0; i < COUNT_OF(piece_bytes); i++) {
        Decoded cut = decode(body, piece_bytes[i]);
        REQUIRE(cut.decoder.state == whole.decoder.state && cut.length == whole.length);
        REQUIRE(memcmp(cut.bytes, whole.bytes, whole.length) == 0);
        free(cut.bytes);
    }
    free(whole.bytes);
    return 0;
}
