#include "bml/base64.h"

#include "bml/memory.h"

#include <string.h>

static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

enum { DIGIT_BITS = 6, DIGIT_COUNT = 1 << DIGIT_BITS, PADDING = DIGIT_COUNT, SPACE, FOREIGN };

static void tabulate(uint8_t values[UINT8_MAX + 1]) {
    memset(values, FOREIGN, UINT8_MAX + 1);
    for (int value = 0; value < DIGIT_COUNT; value++) {
        values[(uint8_t)alphabet[value]] = (uint8_t)value;
    }
    values['-'] = values['+'];
    values['_'] = values['/'];
    values['='] = PADDING;
    values[' '] = values['\t'] = values['\r'] = values['\n'] = SPACE;
}

BmlBytes bytes_from_base64(const char *text, size_t *fault) {
    uint8_t values[UINT8_MAX + 1];
    tabulate(values);
    uint8_t *bytes = memory_allocate(strlen(text) / 4 * 3 + 3);
    size_t length = 0;
    unsigned bits = 0;
    unsigned bit_count = 0;
    for (size_t i = 0; text[i]; i++) {
        uint8_t value = values[(uint8_t)text[i]];
        if (value < DIGIT_COUNT) {
            bits = bits << DIGIT_BITS | value;
            bit_count += DIGIT_BITS;
            bytes[length] = (uint8_t)(bits >> bit_count % 8);
            length += bit_count / 8;
            bit_count %= 8;
        } else if (value == PADDING) {
            bit_count = 0;
        } else if (value == FOREIGN) {
            free(bytes);
            *fault = i;
            return (BmlBytes){0};
        }
    }
    bytes[length] = '\0';
    return (BmlBytes){(char *)bytes, length};
}

char *bytes_to_base64(char *out, BmlBytes bytes) {
    for (size_t i = 0; i < bytes.length; i += 3) {
        size_t left = bytes.length - i;
        unsigned bits = 0;
        for (size_t k = 0; k < 3; k++) {
            bits = bits << 8 | (k < left ? (uint8_t)bytes.data[i + k] : 0U);
        }
        for (size_t k = 0; k < 4; k++) {
            *out++ =
                (char)(k <= left ? alphabet[(bits >> DIGIT_BITS * (3 - k)) % DIGIT_COUNT] : '=');
        }
    }
    return out;
}
