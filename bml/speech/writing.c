#include "bml/speech/writing.h"

#include "base/clock.h"
#include "base/text.h"

#include <string.h>

/* ---- Characters and words ---- */

SignKind writing_kind(uint32_t character) {
    static const struct {
        uint32_t first, last;
        SignKind kind;
    } ranges[] = {
        {0, ' ', SIGN_SPACE},
        {'0', '9', SIGN_LETTER},
        {'A', 'Z', SIGN_LETTER},
        {'a', 'z', SIGN_LETTER},
        {0xA0, 0xA0, SIGN_SPACE},
        {'!', 0xBF, SIGN_PUNCTUATION},
        {0x2000, 0x200B, SIGN_SPACE},
        {0x202F, 0x202F, SIGN_SPACE},
        {0x2000, 0x2BFF, SIGN_PUNCTUATION}, /* and symbols */
        {0x3000, 0x3000, SIGN_SPACE},
        {0x3001, 0x303F, SIGN_PUNCTUATION},
        {0x3040, 0x9FFF, SIGN_IDEOGRAPH},
        {0xFE00, 0xFE6F, SIGN_PUNCTUATION},
        {0xFEFF, 0xFF0F, SIGN_PUNCTUATION},
        {0xFF1A, 0xFF20, SIGN_PUNCTUATION},
        {0x1F000, 0x1FAFF, SIGN_PUNCTUATION}, /* emoji */
    };
    for (size_t i = 0; i < COUNT_OF(ranges); i++) {
        if (character >= ranges[i].first && character <= ranges[i].last) {
            return ranges[i].kind;
        }
    }
    return SIGN_LETTER;
}

static bool is_spoken(const char *character) {
    return writing_kind(code_point(character)) >= SIGN_LETTER;
}

bool writing_has_word(const char *text) {
    while (*text && !is_spoken(text)) {
        text += character_length(text);
    }
    return *text != '\0';
}

char writing_base_letter(uint32_t character) {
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

enum { CURLY_APOSTROPHE = 0x2019 };

char *writing_name_word(const char *word) {
    char *name = memory_allocate(strlen(word) + 1);
    char *out = name;
    char *end = name;
    for (const char *next = word; *next; next += character_length(next)) {
        if (code_point(next) == CURLY_APOSTROPHE && end > name) {
            *out++ = '\'';
        } else if (is_spoken(next) || end > name) {
            for (size_t i = 0; i < character_length(next); i++) {
                *out++ = (char)small_letter(next[i]);
            }
            end = is_spoken(next) ? out : end;
        }
    }
    *end = '\0';
    return name;
}

bool writing_suggests_stress(const char *name, BmlTime duration) {
    const BmlTime shortest_stressed = MILLISECONDS(260);
    static const char *const slight[] = {
        "a",  "an", "and", "are", "as", "at", "but", "for",  "from", "had",  "has", "have",
        "in", "is", "it",  "of",  "on", "or", "the", "that", "with", "will", "to",  "was"};
    for (size_t i = 0; i < COUNT_OF(slight); i++) {
        if (strcmp(name, slight[i]) == 0) {
            return false;
        }
    }
    return duration >= shortest_stressed;
}

/* ---- Spelling ---- */

/* The first that matches is taken. ^ and $ are the word's ends.
 * A mouth is a one-letter ARPABET phoneme for each letter, and "-" goes on with the last.
 */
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

/* Only the last so many can match a word of one letter, as each of a voice's characters is. */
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

/* Fills in a mouth for each letter of `word`, in which "?" stands for any that is not Latin. */
static void apply_rules(const char *word, char *mouths) {
    size_t count = strlen(word);
    bool is_lone_letter = count == 1;
    for (size_t at = 0, length = 0; at < count; at += length ? length : 1) {
        mouths[at] = (char)(at > 0 && word[at] == word[at - 1] ? '-' : word[at]);
        length = 0;
        for (size_t i = is_lone_letter ? COUNT_OF(rules) - LONE_RULES : 0;
             i < COUNT_OF(rules) && !length; i++) {
            length = match(rules[i][0], word, at);
            if (length > 0) {
                memcpy(mouths + at, rules[i][1], length);
            }
        }
    }
    bool has_silent_e = count > 3 && word[count - 1] == 'e' && !is_vowel(word[count - 2]) &&
                        strcspn(word, "aeiouy") < count - 1;
    if (has_silent_e) {
        mouths[count - 1] = '-';
    }
}

static bool is_accent(uint32_t character) {
    return character >= 0x300 && character <= 0x36F;
}

size_t writing_sound_out(const Letter *letters, size_t count, Phone *phones) {
    char word[MAX_WORD_BYTES + 1] = "";
    char mouths[MAX_WORD_BYTES] = "";
    const Letter *spoken[MAX_WORD_BYTES];
    size_t length = 0;
    for (const Letter *letter = letters; letter < letters + count; letter++) {
        if (writing_kind(letter->character) >= SIGN_LETTER && !is_accent(letter->character)) {
            char base = writing_base_letter(letter->character);
            spoken[length] = letter;
            word[length++] = (char)(base ? base : '?');
        }
    }
    apply_rules(word, mouths);
    size_t made = 0;
    for (size_t i = 0; i < length; i++) {
        if (mouths[i] != '-' || made == 0) {
            phones[made++] =
                (Phone){spoken[i]->start, 0, phonemes_viseme(mouths[i]), USUAL_INTENSITY};
        }
        phones[made - 1].end = spoken[i]->end;
    }
    return made;
}

/* In units of a consonant. */
static double length_of(Viseme viseme) {
    const double vowel = 1.7;
    return viseme_is_vowel(viseme) || viseme == VISEME_HEARD ? vowel : 1;
}

static size_t sound_out_untimed(const char *word, Phone *phones, double *length) {
    Letter letters[MAX_WORD_BYTES];
    size_t count = 0;
    for (const char *next = word; *next && count < MAX_WORD_BYTES; next += character_length(next)) {
        letters[count++] = (Letter){.character = code_point(next)};
    }
    size_t made = writing_sound_out(letters, count, phones);
    *length = 0;
    for (size_t i = 0; i < made; i++) {
        *length += length_of(phones[i].viseme);
    }
    return made;
}

size_t writing_sound_out_word(const char *word, BmlTime start, BmlTime end, Phone *phones) {
    double whole = 0;
    size_t made = sound_out_untimed(word, phones, &whole);
    double done = 0;
    for (size_t i = 0; i < made; i++) {
        phones[i].start = start + time_scaled(end - start, done / whole);
        done += length_of(phones[i].viseme);
        phones[i].end = start + time_scaled(end - start, done / whole);
    }
    return made;
}

BmlTime writing_usual_duration(const char *word) {
    const BmlTime consonant = MILLISECONDS(65);
    Phone phones[MAX_WORD_BYTES];
    double length = 0;
    sound_out_untimed(word, phones, &length);
    return time_scaled(consonant, length);
}
