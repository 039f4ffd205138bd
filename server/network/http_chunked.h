/* Decodes HTTP's chunked transfer coding (RFC 9112, section 7.1), which libwebsockets 4.1 passes on
 * undecoded. Node uses it for any body that is written before the request is ended. */
#pragma once

#include "libbml.h"

/* Zeroed at the start of a body. */
typedef struct {
    enum {
        CHUNKED_SIZE,
        CHUNKED_EXTENSION,
        CHUNKED_DATA,
        CHUNKED_DATA_END,
        CHUNKED_DONE,
        CHUNKED_MALFORMED
    } state;
    size_t size; /* bytes of the chunk that are still to come */
    bool has_digit;
} ChunkedDecoder;

/* Consumes at least one byte of `input`, which must not be empty. Returns the part of what it
 * consumed that is body data, which may be none. */
BmlBytes chunked_decode(ChunkedDecoder *decoder, BmlBytes *input);
