#include "realizer/skeleton/name_words.h"

#include "base/vocabulary.h"

#include <assert.h>
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static bool is_letter(char byte) {
    return isalpha((unsigned char)byte) || (unsigned char)byte >= 0x80;
}

static const char *tail_of(const char *text) {
    size_t length = strlen(text);
    return length > MAX_MODEL_NAME_BYTES ? text + length - MAX_MODEL_NAME_BYTES : text;
}

bool name_has_boundary_at(const char *text, size_t offset) {
    return offset == 0 || !is_letter(text[offset - 1]) || !is_letter(text[offset]) ||
           (islower((unsigned char)text[offset - 1]) && isupper((unsigned char)text[offset]));
}

/* The first word at or after `text`; empty at the end. */
static Token next_word(const char *text) {
    while (*text && !is_letter(*text)) {
        text++;
    }
    size_t length = *text != '\0';
    while (!name_has_boundary_at(text, length)) {
        length++;
    }
    return (Token){text, length};
}

static void append(Name *name, Token word) {
    assert((size_t)name->length + word.length < MAX_NAME_LETTERS);
    for (size_t i = 0; i < word.length; i++) {
        name->begins_word[name->length] = i == 0;
        name->letters[name->length++] = (char)tolower((unsigned char)word.text[i]);
    }
    name->begins_word[name->length] = true;
}

static Side side_of(Token word) {
    if (token_is(word, "l") || token_is(word, "left") || token_is(word, "左")) {
        return SIDE_LEFT;
    }
    return token_is(word, "r") || token_is(word, "right") || token_is(word, "右") ? SIDE_RIGHT
                                                                                  : SIDE_NONE;
}

static bool is_noise(Token word) {
    return (word.length == 1 && isalpha((unsigned char)*word.text)) || token_is(word, "armature") ||
           token_is(word, "bone") || token_is(word, "joint") || token_is(word, "jnt") ||
           token_is(word, "bind") || token_is(word, "bn");
}

static void read_number_after(Token word, Name *name) {
    const char *next = word.text + word.length;
    next += strspn(next, "._- ");
    bool has_number = isdigit((unsigned char)*next);
    name->number = has_number ? (int)(strtoul(next, NULL, 10) % 10000) : -1;
    name->first_digit = has_number ? *next - '0' : -1;
}

static Token next_bone_word(const char *text) {
    Token word = next_word(text);
    size_t kanji = strlen("左");
    if (strncmp(word.text, "左", kanji) == 0 || strncmp(word.text, "右", kanji) == 0) {
        return (Token){word.text, kanji};
    }
    bool has_initial = word.length > 2 && isupper((unsigned char)word.text[1]) &&
                       islower((unsigned char)word.text[2]);
    return has_initial ? (Token){word.text, 1} : word;
}

Name name_of_bone(const char *text) {
    Name name = {.number = -1, .first_digit = -1};
    for (Token word = next_bone_word(text ? tail_of(text) : ""); word.length > 0;
         word = next_bone_word(word.text + word.length)) {
        if (side_of(word)) {
            name.side = side_of(word);
        } else if (!is_noise(word)) {
            append(&name, word);
            read_number_after(word, &name);
        }
    }
    return name;
}

Name name_of_shape(const char *text) {
    Name name = {0};
    for (Token word = next_word(tail_of(text)); word.length > 0;) {
        Token next = next_word(word.text + word.length);
        Side side = next.length == 0 ? side_of(word) : SIDE_NONE;
        append(&name, side ? token_of(side == SIDE_LEFT ? "left" : "right") : word);
        word = next;
    }
    return name;
}

bool name_has_at(const Name *name, int start, const char *letters) {
    int length = (int)strlen(letters);
    return start >= 0 && start + length <= name->length && name->begins_word[start] &&
           name->begins_word[start + length] &&
           memcmp(name->letters + start, letters, (size_t)length) == 0;
}

bool name_ends_with(const Name *name, const char *letters) {
    return name_has_at(name, name->length - (int)strlen(letters), letters);
}

bool name_contains(const Name *name, const char *letters) {
    for (int start = 0; start < name->length; start++) {
        if (name_has_at(name, start, letters)) {
            return true;
        }
    }
    return false;
}
