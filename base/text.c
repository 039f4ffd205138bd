#include "base/text.h"

#include <string.h>
#include <utf8proc.h>

uint32_t code_point(const char *text) {
    int32_t character = 0;
    utf8proc_iterate((const uint8_t *)text, -1, &character);
    return (uint32_t)character;
}

/* Has no early exit, so that the compiler can check many bytes at once. */
static bool is_ascii(const char *text, size_t length) {
    unsigned char bits = 0;
    for (size_t i = 0; i < length; i++) {
        bits |= (unsigned char)text[i];
    }
    return bits < 0x80;
}

size_t text_valid_length(const char *text, size_t length) {
    length = strnlen(text, length);
    size_t valid = is_ascii(text, length) ? length : 0;
    while (valid < length) {
        const uint8_t *next = (const uint8_t *)text + valid;
        ptrdiff_t bytes =
            *next < 0x80 ? 1 : utf8proc_iterate(next, (ptrdiff_t)(length - valid), &(int32_t){0});
        if (bytes < 0) {
            break;
        }
        valid += (size_t)bytes;
    }
    return valid;
}

bool text_is_utf8(const char *text) {
    size_t length = strlen(text);
    return text_valid_length(text, length) == length;
}

bool text_append_whole(char *buffer, size_t size, const char *text) {
    size_t used = strlen(buffer);
    size_t bytes = strlen(text) + 1;
    if (used + bytes > size) {
        return false;
    }
    memcpy(buffer + used, text, bytes);
    return true;
}

char text_base_letter(uint32_t character) {
    enum { FIRST_ACCENTED = 0xC0 };
    static const char bases[] = "aaaaaaaceeeeiiiidnooooo-ouuuuytsaaaaaaaceeeeiiiidnooooo-ouuuuyty"
                                "aaaaaaccccccccddddeeeeeeeeeegggggggghhhhiiiiiiiiiiiijjkkklllllll"
                                "lllnnnnnnnnnoooooooorrrrrrssssssssttttttuuuuuuuuuuuuwwyyyzzzzzzs";
    int letter = character <= 'z' ? small_letter((char)character) : 0;
    if (character >= FIRST_ACCENTED && character < FIRST_ACCENTED + strlen(bases)) {
        letter = (unsigned char)bases[character - FIRST_ACCENTED];
    }
    return (char)(letter >= 'a' && letter <= 'z' ? letter : 0);
}

TextPosition text_position_after(TextPosition position, const char *text, size_t length) {
    for (size_t i = 0; i < length; i++) {
        if (text[i] == '\n') {
            position = (TextPosition){position.line + 1, 1};
        } else {
            position.column += !continues_character(text[i]);
        }
    }
    return position;
}
