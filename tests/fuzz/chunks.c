/* The input is a chunked body. What comes of it must not depend on how the network cut it up. */
#include "server/network/chunks.h"
#include "base/memory.h"
#include "tests/fuzz/support/target.h"

typedef struct {
    Chunks chunks;
    char *bytes;
    size_t length;
} Decoded;

static void feed(Decoded *decoded, Piece input) {
    while (input.length > 0 && decoded->chunks.state < CHUNKS_OVER) {
        Piece before = input;
        Piece data = chunks_take(&decoded->chunks, &input);
        REQUIRE(input.length < before.length && data.length <= before.length - input.length);
        memcpy(decoded->bytes + decoded->length, data.bytes, data.length);
        decoded->length += data.length;
    }
}

static Decoded decode(Piece body, size_t piece_bytes) {
    Decoded decoded = {.bytes = memory_allocate_array(body.length, 1)};
    for (size_t start = 0; start < body.length; start += piece_bytes) {
        size_t left = body.length - start;
        feed(&decoded, (Piece){body.bytes + start, left < piece_bytes ? left : piece_bytes});
    }
    return decoded;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const size_t piece_bytes[] = {1, 2, 7};
    Piece body = {(const char *)data, size};
    Decoded whole = decode(body, size);
    for (size_t i = 0; i < COUNT_OF(piece_bytes); i++) {
        Decoded cut = decode(body, piece_bytes[i]);
        REQUIRE(cut.chunks.state == whole.chunks.state && cut.length == whole.length);
        REQUIRE(memcmp(cut.bytes, whole.bytes, whole.length) == 0);
        free(cut.bytes);
    }
    free(whole.bytes);
    return 0;
}
