#include "bml/speech/words.h"

#include "base/clock.h"
#include "base/text.h"

#include <assert.h>
#include <string.h>

/* ---- Characters and words ---- */

CharClass char_class(uint32_t character) {
    static const struct {
        uint32_t first, last;
        CharClass kind;
    } ranges[] = {
        {0, ' ', CHAR_SPACE},
        {'0', '9', CHAR_LETTER},
        {'A', 'Z', CHAR_LETTER},
        {'a', 'z', CHAR_LETTER},
        {0xA0, 0xA0, CHAR_SPACE},
        {'!', 0xBF, CHAR_PUNCTUATION},
        {0x2000, 0x200B, CHAR_SPACE},
        {0x202F, 0x202F, CHAR_SPACE},
        {0x2000, 0x2BFF, CHAR_PUNCTUATION}, /* and symbols */
        {0x3000, 0x3000, CHAR_SPACE},
        {0x3001, 0x303F, CHAR_PUNCTUATION},
        {0x3040, 0x9FFF, CHAR_IDEOGRAPH},
        {0xFE00, 0xFE6F, CHAR_PUNCTUATION},
        {0xFEFF, 0xFF0F, CHAR_PUNCTUATION},
        {0xFF1A, 0xFF20, CHAR_PUNCTUATION},
        {0x1F000, 0x1FAFF, CHAR_PUNCTUATION}, /* emoji */
    };
    for (size_t i = 0; i < COUNT_OF(ranges); i++) {
        if (character >= ranges[i].first && character <= ranges[i].last) {
            return ranges[i].kind;
        }
    }
    return CHAR_LETTER;
}

bool char_is_unspaced(uint32_t character) {
    static const uint32_t ranges[][2] = {
        {0x0E00, 0x109F}, /* Thai, Lao, Tibetan and Burmese */
        {0x1780, 0x17FF}, /* Khmer */
        {0x3040, 0x9FFF}, {0xF900, 0xFAFF},
        {0xFF66, 0xFF9F}, {0x20000, 0x3FFFF}, /* Chinese and Japanese */
    };
    for (size_t i = 0; i < COUNT_OF(ranges) && character >= ranges[i][0]; i++) {
        if (character <= ranges[i][1]) {
            return true;
        }
    }
    return false;
}

bool text_is_unspaced(const char *text) {
    while (*text && !char_is_unspaced(code_point(text))) {
        text += character_length(text);
    }
    return *text != '\0';
}

static bool is_spoken(const char *character) {
    return char_class(code_point(character)) >= CHAR_LETTER;
}

bool text_has_word(const char *text) {
    while (*text && !is_spoken(text)) {
        text += character_length(text);
    }
    return *text != '\0';
}

enum { CURLY_APOSTROPHE = 0x2019 };

char *word_key(const char *word) {
    char *key = memory_allocate(strlen(word) + 1);
    char *out = key;
    char *end = key;
    const char *address = strstr(word, "](");
    for (const char *next = word; *next && (next != address || end == key);
         next += character_length(next)) {
        if (code_point(next) == CURLY_APOSTROPHE && end > key) {
            *out++ = '\'';
        } else if (is_spoken(next) || end > key) {
            for (size_t i = 0; i < character_length(next); i++) {
                *out++ = (char)small_letter(next[i]);
            }
            end = is_spoken(next) ? out : end;
        }
    }
    *end = '\0';
    return key;
}

bool word_seems_stressed(const char *key, BmlTime duration) {
    const BmlTime shortest_stressed = MILLISECONDS(260);
    static const char *const function_words[] = {
        "a",  "an", "and", "are", "as", "at", "but", "for",  "from", "had",  "has", "have",
        "in", "is", "it",  "of",  "on", "or", "the", "that", "with", "will", "to",  "was"};
    for (size_t i = 0; i < COUNT_OF(function_words); i++) {
        if (strcmp(key, function_words[i]) == 0) {
            return false;
        }
    }
    return duration >= shortest_stressed;
}

/* ---- Spelling ---- */

/* Each rule is a pattern, in which ^ and $ are the word's ends, and a one-letter ARPABET phoneme
 * for each of its letters. "-" continues the phoneme before. The first rule that matches is
 * used. */
// clang-format off
static const char *const rules[][2] = {
    {"^one$", "wan"}, {"^the$", "T-E"}, {"^to$", "tu"}, {"^do$", "du"}, {"^who", "hu-"}, {"^you", "iu-"},
    {"^kn", "n-"}, {"^wr", "r-"}, {"^ps", "s-"}, {"mb$", "m-"}, {"mn$", "m-"},
    {"tion", "S-En"}, {"sion", "S-En"}, {"igh", "a-i"}, {"sch", "S--"}, {"tch", "S--"}, {"^gh", "g-"},
    {"gh", "--"}, {"th", "T-"}, {"sh", "S-"}, {"ch", "S-"}, {"ph", "f-"}, {"wh", "w-"}, {"ck", "k-"},
    {"ng", "k-"}, {"qu", "kw"}, {"ce", "sE"}, {"ci", "si"},
    {"oo", "u-"}, {"ee", "i-"}, {"ea", "i-"}, {"ie", "i-"}, {"ou", "au"}, {"ow", "ou"}, {"oa", "o-"},
    {"ai", "Ei"}, {"ay", "Ei"}, {"ew", "iu"}, {"aw", "o-"}, {"au", "o-"}, {"ue$", "u-"},
    {"^i$", "a"}, {"c", "k"}, {"e", "E"}, {"j", "S"}, {"q", "k"}, {"x", "s"},
};
// clang-format on

/* Only this many rules, at the end, can match a word of one letter. Character timings give many. */
enum { LONE_RULES = 6 };

static bool is_vowel(char letter) {
    return letter && strchr("aeiouy", letter);
}

/* How many letters from `at` the pattern covers, or 0. */
static size_t match(const char *pattern, const char *word, size_t at) {
    if (*pattern == '^' && at > 0) {
        return 0;
    }
    pattern += *pattern == '^';
    size_t length = 0;
    while (pattern[length] && pattern[length] == word[at + length]) {
        length++;
    }
    return !pattern[length] || (pattern[length] == '$' && !word[at + length]) ? length : 0;
}

/* Fills in a phoneme for each letter of `word`, in which "?" stands for a letter that is not
 * Latin. */
static void apply_rules(const char *word, char *phonemes) {
    size_t count = strlen(word);
    bool is_lone_letter = count == 1;
    for (size_t at = 0, length = 0; at < count; at += length ? length : 1) {
        phonemes[at] = (char)(at > 0 && word[at] == word[at - 1] ? '-' : word[at]);
        length = 0;
        for (size_t i = is_lone_letter ? COUNT_OF(rules) - LONE_RULES : 0;
             i < COUNT_OF(rules) && !length; i++) {
            length = match(rules[i][0], word, at);
            if (length > 0) {
                memcpy(phonemes + at, rules[i][1], length);
            }
        }
    }
    bool has_silent_e = count > 3 && word[count - 1] == 'e' && !is_vowel(word[count - 2]) &&
                        strcspn(word, "aeiouy") < count - 1;
    if (has_silent_e) {
        phonemes[count - 1] = '-';
    }
}

size_t letters_to_phones(const Letter *letters, size_t count, Phone *phones) {
    assert(count <= MAX_WORD_BYTES);
    char word[MAX_WORD_BYTES + 1] = "";
    char phonemes[MAX_WORD_BYTES] = "";
    const Letter *spoken[MAX_WORD_BYTES];
    size_t length = 0;
    for (const Letter *letter = letters; letter < letters + count; letter++) {
        if (char_class(letter->character) >= CHAR_LETTER &&
            !is_combining_accent(letter->character)) {
            char base = text_base_letter(letter->character);
            spoken[length] = letter;
            word[length++] = (char)(base ? base : '?');
        }
    }
    apply_rules(word, phonemes);
    size_t made = 0;
    for (size_t i = 0; i < length; i++) {
        if (phonemes[i] != '-' || made == 0) {
            phones[made++] =
                (Phone){spoken[i]->start, 0, viseme_of_letter(phonemes[i]), DEFAULT_INTENSITY};
        }
        phones[made - 1].end = spoken[i]->end;
    }
    return made;
}

/* A phone's duration, where a consonant's is 1. */
static double length_of(Viseme viseme) {
    const double vowel = 1.7;
    return viseme_is_vowel(viseme) || viseme == VISEME_FROM_AUDIO ? vowel : 1;
}

static size_t untimed_phones(const char *word, Phone *phones, double *length) {
    Letter letters[MAX_WORD_BYTES];
    size_t count = 0;
    for (const char *next = word; *next && count < MAX_WORD_BYTES; next += character_length(next)) {
        letters[count++] = (Letter){.character = code_point(next)};
    }
    size_t made = letters_to_phones(letters, count, phones);
    *length = 0;
    for (size_t i = 0; i < made; i++) {
        *length += length_of(phones[i].viseme);
    }
    return made;
}

size_t word_to_phones(const char *word, BmlTime start, BmlTime end, Phone *phones) {
    double whole = 0;
    size_t made = untimed_phones(word, phones, &whole);
    double done = 0;
    for (size_t i = 0; i < made; i++) {
        phones[i].start = start + time_scaled(end - start, done / whole);
        done += length_of(phones[i].viseme);
        phones[i].end = start + time_scaled(end - start, done / whole);
    }
    return made;
}

BmlTime word_usual_duration(const char *word) {
    const BmlTime consonant = MILLISECONDS(65);
    Phone phones[MAX_WORD_BYTES];
    double length = 0;
    untimed_phones(word, phones, &length);
    return time_scaled(consonant, length);
}
