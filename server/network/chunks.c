#include "server/network/chunks.h"

#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>

static void take_size_letter(Chunks *chunks, char letter) {
    if (letter == '\n' && chunks->has_digit) {
        chunks->state = chunks->size > 0 ? CHUNK_DATA : CHUNKS_OVER;
    } else if (chunks->state == CHUNK_SIZE && isxdigit((unsigned char)letter) &&
               chunks->size < SIZE_MAX / 16) {
        chunks->size = 16 * chunks->size + strtoul((char[]){letter, '\0'}, NULL, 16);
        chunks->has_digit = true;
    } else {
        chunks->state = chunks->has_digit ? CHUNK_EXTENSION : CHUNKS_BROKEN;
    }
}

Piece chunks_take(Chunks *chunks, Piece *input) {
    Piece data = {input->bytes, 0};
    if (chunks->state == CHUNK_DATA) {
        data.length = input->length < chunks->size ? input->length : chunks->size;
        chunks->size -= data.length;
        chunks->state = chunks->size > 0 ? CHUNK_DATA : CHUNK_DATA_END;
    } else if (chunks->state == CHUNK_DATA_END && *data.bytes != '\r') {
        *chunks = (Chunks){.state = *data.bytes == '\n' ? CHUNK_SIZE : CHUNKS_BROKEN};
    } else if (chunks->state < CHUNK_DATA) {
        take_size_letter(chunks, *data.bytes);
    }
    size_t taken = data.length ? data.length : 1;
    *input = (Piece){input->bytes + taken, input->length - taken};
    return data;
}
