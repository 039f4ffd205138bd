/* HTTP's chunked transfer coding (RFC 9112, section 7.1), which libwebsockets 4.1 passes on as it
 * comes. Node sends it for any body that is written before the request is ended. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Zeroed at the start of a body. */
typedef struct {
    enum {
        CHUNK_SIZE,
        CHUNK_EXTENSION,
        CHUNK_DATA,
        CHUNK_DATA_END,
        CHUNKS_OVER,
        CHUNKS_BROKEN
    } state;
    size_t size; /* of the chunk, or what is left of it */
    bool has_digit;
} Chunks;

typedef struct {
    const char *bytes;
    size_t length;
} Piece;

/* Takes some of `input`, which must not be empty, and returns the data among it, if any. */
Piece chunks_take(Chunks *chunks, Piece *input);
