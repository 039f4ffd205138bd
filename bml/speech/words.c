#include "bml/speech/words.h"

#include "base/clock.h"
#include "base/text.h"
#include "bml/language/limits.h"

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
    for (const char *next = word; *next; next += character_length(next)) {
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

/* ---- The text of a `say` ---- */

/* A synthesizer's delay grows with the length of the sentence, so long sentences are split. */
enum { COMFORTABLE_SENTENCE_BYTES = 80, LONGEST_SENTENCE_BYTES = 200 };

static const char spaces[] = " \t\r\n";

typedef struct {
    SayText *say_text;
    Report *report;
    const Path *path;
    char word[MAX_WORD_BYTES + 1]; /* the word that is being read */
    size_t length;
} Scanner;

/* Punctuation that stands alone, such as a dash, goes with the word before it. */
static void end_word(Scanner *scanner) {
    SayText *say_text = scanner->say_text;
    scanner->word[scanner->length] = '\0';
    char **last = say_text->words.count ? &say_text->words.items[say_text->words.count - 1] : NULL;
    if (text_has_word(scanner->word)) {
        ARRAY_PUSH(say_text->words, memory_copy_text(scanner->word));
    } else if (last && scanner->length > 0 && strlen(*last) + scanner->length < MAX_WORD_BYTES) {
        char *longer = memory_format("%s %s", *last, scanner->word);
        free(*last);
        *last = longer;
    } else if (!last) {
        text_append_whole(say_text->opening, sizeof say_text->opening, scanner->word);
    }
    scanner->length = 0;
}

/* Returns false if the word is too long. */
static bool read_character(Scanner *scanner, const char *character) {
    const uint32_t em_dash = 0x2014;
    const uint32_t ellipsis = 0x2026;
    uint32_t code = code_point(character);
    CharClass kind = char_class(code);
    size_t length = kind == CHAR_SPACE ? 0 : character_length(character);
    if (scanner->length + length > MAX_WORD_BYTES) {
        return false;
    }
    memcpy(scanner->word + scanner->length, character, length);
    scanner->length += length;
    if (kind == CHAR_SPACE || kind == CHAR_IDEOGRAPH || code == em_dash || code == ellipsis) {
        end_word(scanner);
    }
    return true;
}

/* ---- Its tags ---- */

/* The length of the tag that `text` begins with, or 0 if it is only a "<". */
static size_t tag_length(const char *text) {
    const size_t longest = 2 * (size_t)MAX_ID_BYTES;
    if (*text != '<' || !text_base_letter((unsigned char)text[1 + (text[1] == '/')])) {
        return 0;
    }
    size_t length = 1;
    while (length < longest && text[length] && !strchr("<>", text[length])) {
        length++;
    }
    return text[length] == '>' ? length + 1 : 0;
}

/* The value of `key="…"` in the tag, or NULL. The caller frees it. */
static char *attribute(const char *tag, const char *key) {
    for (const char *at = strstr(tag, key); at; at = strstr(at + 1, key)) {
        const char *equals = at + strlen(key) + strspn(at + strlen(key), spaces);
        if (strchr(spaces, at[-1]) && *equals == '=') {
            const char *value = equals + 1 + strspn(equals + 1, spaces);
            bool is_quoted = *value == '"' || *value == '\'';
            size_t length = strcspn(value + is_quoted, is_quoted ? (char[]){*value, '\0'} : " />");
            return length > 0 ? memory_checked(strndup(value + is_quoted, length)) : NULL;
        }
    }
    return NULL;
}

static void read_tag(Scanner *scanner, const char *text, size_t length) {
    char *tag = memory_checked(strndup(text, length));
    const char *start = tag + 1 + (tag[1] == '/');
    Token name = {start, strcspn(start, " \t\r\n/>")};
    bool is_mark = token_is(name, "sync") || token_is(name, "mark");
    char *id = is_mark ? attribute(tag, token_is(name, "sync") ? "id" : "name") : NULL;
    if (id && strlen(id) <= MAX_ID_BYTES) {
        ARRAY_PUSH(scanner->say_text->marks, (SayTextMark){id, scanner->say_text->words.count});
    } else if (tag[1] != '/') {
        free(id);
        report_add(scanner->report, scanner->path,
                   "%s is passed over; the only markup is <sync id=\"NAME\"/>", excerpt(tag).text);
    }
    free(tag);
}

/* ---- Its sentences ---- */

static bool is_abbreviation(const char *word) {
    static const char *const usual[] = {"Mr.", "Mrs.", "Ms.", "Dr.", "Prof.", "St.", "vs."};
    for (size_t i = 0; i < COUNT_OF(usual); i++) {
        if (strcmp(word, usual[i]) == 0) {
            return true;
        }
    }
    return word[1] == '.' && word[0] != 'I' && text_base_letter((unsigned char)word[0]);
}

static bool ends_with(const char *word, const char *signs) {
    size_t length = strlen(word);
    while (length > 1 && (strchr("\"')]*", word[length - 1]) || word[length - 1] & 0x80)) {
        length--;
    }
    return strchr(signs, word[length - 1]);
}

/* The time that a byte takes to say, in letters. A digit is a word of several letters. */
static size_t cost_of(char byte) {
    const size_t letters_a_digit = 6;
    return byte >= '0' && byte <= '9' ? letters_a_digit : !continues_character(byte);
}

size_t say_text_spoken_bytes(const char *word) {
    const size_t most_letters = 120;
    size_t bytes = 0;
    for (size_t cost = 0; word[bytes] && (cost += cost_of(word[bytes])) <= most_letters;) {
        bytes++;
    }
    return bytes;
}

static void find_sentences(SayText *say_text) {
    size_t bytes = 0;
    for (size_t i = 0; i < say_text->words.count; i++) {
        const char *word = say_text->words.items[i];
        bytes++; /* for the space */
        for (const char *next = word; *next; next++) {
            bytes += cost_of(*next);
        }
        if (i + 1 == say_text->words.count || bytes >= LONGEST_SENTENCE_BYTES ||
            (ends_with(word, ".!?") && !is_abbreviation(word)) ||
            (ends_with(word, ",;:") && bytes >= COMFORTABLE_SENTENCE_BYTES)) {
            ARRAY_PUSH(say_text->sentence_ends, i + 1);
            bytes = 0;
        }
    }
}

const char *say_text_read(const char *text, SayText *say_text, Report *report, const Path *path) {
    Scanner scanner = {say_text, report, .path = path};
    while (*text && say_text->words.count + say_text->marks.count <= MAX_MARKS) {
        size_t length = tag_length(text);
        if (length > 0) {
            end_word(&scanner);
            read_tag(&scanner, text, length);
        } else if (!read_character(&scanner, text)) {
            return "a word is past the limit of 200 bytes";
        }
        text += length ? length : character_length(text);
    }
    end_word(&scanner);
    find_sentences(say_text);
    return say_text->words.count + say_text->marks.count > MAX_MARKS
               ? "this is past the limit of " MAX_MARKS_TEXT
               : NULL;
}

void say_text_clear(SayText *say_text) {
    ARRAY_FOREACH(word, say_text->words) {
        free(*word);
    }
    ARRAY_FOREACH(mark, say_text->marks) {
        free(mark->id);
    }
    ARRAY_CLEAR(say_text->words);
    ARRAY_CLEAR(say_text->sentence_ends);
    ARRAY_CLEAR(say_text->marks);
}

size_t say_text_bytes(const SayText *say_text) {
    size_t bytes = say_text->sentence_ends.capacity * sizeof(size_t);
    ARRAY_FOREACH(word, say_text->words) {
        bytes += sizeof *word + strlen(*word);
    }
    ARRAY_FOREACH(mark, say_text->marks) {
        bytes += sizeof *mark + strlen(mark->id);
    }
    return bytes;
}
