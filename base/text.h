/* The few facts about UTF-8 that several readers need. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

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

/* Not tolower, which an embedding program's locale could change. */
static inline int small_letter(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

/* The bytes of the character that `text` begins with, which is not its NUL. */
static inline size_t character_length(const char *text) {
    size_t length = 1;
    while (continues_character(text[length])) {
        length++;
    }
    return length;
}

/* That character's number. */
static inline uint32_t code_point(const char *text) {
    size_t length = character_length(text);
    uint32_t code = (unsigned char)text[0] & (length == 1 ? 0xFFU : 0xFFU >> (length & 7));
    for (size_t i = 1; i < length; i++) {
        code = code << 6 | ((unsigned char)text[i] & 0x3FU);
    }
    return code;
}

/* A position in a text, counted from 1. Columns count characters. */
typedef struct {
    size_t line, column;
} TextPosition;
