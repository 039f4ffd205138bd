#include "base/base64.h"

#include "base/memory.h"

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

/* Decodes whole groups of four digits until something else comes, and returns how many. */
static size_t decode_groups(const uint8_t *values, const uint8_t *text, size_t length,
                            uint8_t *out) {
    size_t count = 0;
    for (; count < length / 4; count++, text += 4, out += 3) {
        unsigned digits[] = {values[text[0]], values[text[1]], values[text[2]], values[text[3]]};
        if ((digits[0] | digits[1] | digits[2] | digits[3]) >= DIGIT_COUNT) {
            break;
        }
        unsigned bits = digits[0] << 3 * DIGIT_BITS | digits[1] << 2 * DIGIT_BITS |
                        digits[2] << DIGIT_BITS | digits[3];
        out[0] = (uint8_t)(bits >> 16);
        out[1] = (uint8_t)(bits >> 8);
        out[2] = (uint8_t)bits;
    }
    return count;
}

BmlBytes bytes_from_base64(const char *text, size_t *fault) {
    uint8_t values[UINT8_MAX + 1];
    tabulate(values);
    size_t text_length = strlen(text);
    uint8_t *bytes = memory_checked(malloc(text_length / 4 * 3 + 3));
    size_t groups = decode_groups(values, (const uint8_t *)text, text_length, bytes);
    size_t length = 3 * groups;
    unsigned bits = 0;
    unsigned bit_count = 0;
    for (size_t i = 4 * groups; text[i]; i++) {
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
