/* The few facts about UTF-8 that several readers need. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

/* Whether `byte` is a character's second, third or fourth. */
static inline bool continues_character(char byte) {
    return ((unsigned char)byte & 0xC0) == 0x80;
}

/* The bytes of the space that `text` begins with, or 0. Pasted text brings no-break spaces. */
static inline size_t space_length(const char *text) {
    bool is_ascii_space = text[0] == ' ' || (text[0] >= '\t' && text[0] <= '\r');
    return text[0] == '\xC2' && text[1] == '\xA0' ? 2 : is_ascii_space;
}
