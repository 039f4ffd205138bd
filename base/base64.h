/* Base64, as in RFC 4648. */
#pragma once

#include "libbml.h"

/* Takes either alphabet, with or without padding and line breaks, and texts that were joined end to
 * end. The caller frees the bytes. They are NULL if the text has any other character, and `fault`
 * is then its offset. */
BmlBytes bytes_from_base64(const char *text, size_t *fault);

static inline size_t base64_length(size_t bytes) {
    return (bytes + 2) / 3 * 4;
}

/* Writes base64_length characters and no NUL, and returns their end. */
char *bytes_to_base64(char *out, BmlBytes bytes);
