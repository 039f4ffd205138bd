/* UTF-8 text. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

/* Whether `byte` is a character's second, third or fourth. */
static inline bool continues_character(char byte) {
    return ((unsigned char)byte & 0xC0) == 0x80;
}

/* The bytes of the space that `text` begins with, or 0. Pasted text often has no-break spaces. */
static inline size_t space_length(const char *text) {
    bool is_ascii_space = text[0] == ' ' || (text[0] >= '\t' && text[0] <= '\r');
    return text[0] == '\xC2' && text[1] == '\xA0' ? 2 : is_ascii_space;
}

/* As tolower, which an embedding program's locale could change. */
static inline int small_letter(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

/* The bytes of the first character of `text`, which is not empty. */
static inline size_t character_length(const char *text) {
    size_t length = 1;
    while (continues_character(text[length])) {
        length++;
    }
    return length;
}

/* The first character of `text`, which is valid UTF-8. */
uint32_t code_point(const char *text);

/* How many of the first `length` bytes are valid UTF-8 with no NUL. */
size_t text_valid_length(const char *text, size_t length);

bool text_is_utf8(const char *text);

/* Adds all of `text` to the string in a buffer of `size` bytes, or returns false and adds none. */
bool text_append_whole(char *buffer, size_t size, const char *text);

/* The lower-case ASCII letter that a Latin letter is built on, or 0 for any other character. */
char text_base_letter(uint32_t character);

/* A position in a text, counted from 1. Columns count characters. */
typedef struct {
    size_t line, column;
} TextPosition;

/* The position that follows `length` bytes of `text`. */
TextPosition text_position_after(TextPosition position, const char *text, size_t length);
