#include "server/voice/reading/characters.h"

#include "base/memory.h"
#include "base/text.h"

#include <strings.h>
#include <unicode/uchar.h>
#include <unicode/uscript.h>

enum { ZERO_WIDTH_SPACE = 0x200B, ZERO_WIDTH_NON_JOINER = 0x200C };

static bool is_ascii(const char *at) {
    return (unsigned char)*at < 0x80;
}

static UChar32 character_at(const char *at) {
    return is_ascii(at) ? *at : (UChar32)code_point(at);
}

bool is_letter(const char *at) {
    if (is_ascii(at)) {
        return is_alphanumeric(*at) && !is_digit(*at);
    }
    UChar32 character = character_at(at);
    return character == ZERO_WIDTH_NON_JOINER ||
           ((U_GET_GC_MASK(character) & (U_GC_L_MASK | U_GC_M_MASK)) && !is_emoji(at));
}

bool is_lower(const char *at) {
    return u_islower(character_at(at));
}

bool is_upper(const char *at) {
    return u_isupper(character_at(at));
}

bool is_blank(const char *at) {
    UChar32 character = character_at(at);
    return u_isUWhiteSpace(character) || u_charType(character) == U_CONTROL_CHAR ||
           character == ZERO_WIDTH_SPACE;
}

/* The non-joiner is a part of Persian's spelling. */
bool is_invisible(const char *at) {
    return !is_ascii(at) && character_at(at) != ZERO_WIDTH_NON_JOINER &&
           u_hasBinaryProperty(character_at(at), UCHAR_DEFAULT_IGNORABLE_CODE_POINT);
}

bool is_emoji(const char *at) {
    return !is_ascii(at) && (u_hasBinaryProperty(character_at(at), UCHAR_EXTENDED_PICTOGRAPHIC) ||
                             u_hasBinaryProperty(character_at(at), UCHAR_EMOJI_COMPONENT));
}

bool is_unspaced(const char *at) {
    static const UScriptCode scripts[] = {USCRIPT_HAN,    USCRIPT_HIRAGANA, USCRIPT_KATAKANA,
                                          USCRIPT_THAI,   USCRIPT_LAO,      USCRIPT_KHMER,
                                          USCRIPT_MYANMAR};
    for (size_t i = 0; !is_ascii(at) && i < COUNT_OF(scripts); i++) {
        if (uscript_hasScript(character_at(at), scripts[i])) {
            return is_letter(at);
        }
    }
    return false;
}

bool character_is_in(const char *at, const char *characters) {
    return *at && memmem(characters, strlen(characters), at, character_length(at));
}

const char *previous_character(const char *at) {
    do {
        at--;
    } while (continues_character(*at));
    return at;
}

const char *digits_end(const char *at) {
    while (is_digit(*at)) {
        at++;
    }
    return at;
}

const char *letters_end(const char *at) {
    while (is_letter(at) && !is_unspaced(at)) {
        at += character_length(at);
    }
    return at;
}

const char *word_end(const char *at) {
    return at + strcspn(at, " \n");
}

const char *previous_word(const char *at) {
    at -= at[-1] == ' ';
    while (is_letter(previous_character(at))) {
        at = previous_character(at);
    }
    return at;
}

const char *after_word(const char *at, const char *word) {
    const char *end = after_prefix(at, word);
    return end && !is_letter_or_digit(end) ? end : NULL;
}

bool word_is_in(const char *at, const char *list) {
    size_t length = (size_t)(letters_end(at) - at);
    for (; *list; list = skip_space(word_end(list))) {
        if (word_end(list) == list + length && strncasecmp(at, list, length) == 0) {
            return true;
        }
    }
    return false;
}
