#include "server/network/http_chunked.h"

#include <assert.h>
#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>

static void read_size_line(ChunkedDecoder *decoder, char letter) {
    if (letter == '\n' && decoder->has_digit) {
        decoder->state = decoder->size > 0 ? CHUNKED_DATA : CHUNKED_DONE;
    } else if (decoder->state == CHUNKED_SIZE && isxdigit((unsigned char)letter) &&
               decoder->size < SIZE_MAX / 16) {
        decoder->size = 16 * decoder->size + strtoul((char[]){letter, '\0'}, NULL, 16);
        decoder->has_digit = true;
    } else {
        decoder->state = decoder->has_digit ? CHUNKED_EXTENSION : CHUNKED_MALFORMED;
    }
}

BmlBytes chunked_decode(ChunkedDecoder *decoder, BmlBytes *input) {
    assert(input->length > 0);
    BmlBytes data = {input->data, 0};
    if (decoder->state == CHUNKED_DATA) {
        data.length = input->length < decoder->size ? input->length : decoder->size;
        decoder->size -= data.length;
        decoder->state = decoder->size > 0 ? CHUNKED_DATA : CHUNKED_DATA_END;
    } else if (decoder->state == CHUNKED_DATA_END && *data.data != '\r') {
        *decoder = (ChunkedDecoder){.state = *data.data == '\n' ? CHUNKED_SIZE : CHUNKED_MALFORMED};
    } else if (decoder->state < CHUNKED_DATA) {
        read_size_line(decoder, *data.data);
    }
    size_t taken = data.length ? data.length : 1;
    *input = (BmlBytes){input->data + taken, input->length - taken};
    return data;
}
