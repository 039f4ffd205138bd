#include "server/voice/alignment/dictionary.h"

#include "base/text.h"
#include "server/voice/alignment/mapped_file.h"

#include <ctype.h>
#include <flite/flite.h>
#include <utf8proc.h>

/* flite has no header for its lexicons. */
cst_lexicon *cmu_lex_init(void);

enum { LONGEST_PART = 40, LONGEST_ACRONYM = 6, MOST_VARIANTS = 4, PREFIXES = 32 * 32 };

/* Each line of the file is a word, with "(2)" after it for a second variant, and its phonemes. */
struct Dictionary {
    BmlBytes file;
    BmlBytes sections[PREFIXES]; /* each holds all the lines that begin with two given letters */
};

static size_t prefix_of(const char *word) {
    return (size_t)(word[0] & 31) * 32 +
           (islower((unsigned char)word[1]) ? (size_t)(word[1] & 31) : 0);
}

Dictionary *dictionary_open(const char *folder) {
    Dictionary *dictionary = memory_allocate(sizeof *dictionary);
    BmlBytes file = dictionary->file = file_map(folder, "cmudict-en-us.dict");
    const char *newline = file.data ? memchr(file.data, '\n', file.length) : NULL;
    for (const char *next = NULL; newline; newline = next) {
        next = memchr(newline + 1, '\n', (size_t)(file.data + file.length - newline - 1));
        if (next && islower((unsigned char)newline[1])) {
            BmlBytes *section = &dictionary->sections[prefix_of(newline + 1)];
            section->data = section->data ? section->data : newline;
            section->length = (size_t)(next + 1 - section->data);
        }
    }
    return dictionary;
}

void dictionary_close(Dictionary *dictionary) {
    file_unmap(dictionary->file);
    free(dictionary);
}

/* Appends the phonemes of that variant, counted from 0. Returns false if there is none. */
static bool look_up(const Dictionary *dictionary, const char *word, int variant,
                    Pronunciation *phonemes) {
    char key[LONGEST_PART + sizeof "\n(2147483648) "];
    size_t length = (size_t)(variant ? sprintf(key, "\n%s(%d) ", word, variant + 1)
                                     : sprintf(key, "\n%s ", word));
    BmlBytes section = dictionary->sections[prefix_of(word)];
    const char *line = section.data ? memmem(section.data, section.length, key, length) : NULL;
    size_t count = phonemes->count;
    for (const char *next = line ? line + length - 1 : ""; *next == ' ';) {
        Phoneme phoneme = {0};
        size_t letters = strcspn(++next, " \n");
        memcpy(phoneme.name, next, letters <= 2 ? letters : 0);
        ARRAY_PUSH(*phonemes, phoneme);
        next += letters;
    }
    return phonemes->count > count;
}

/* flite's lexicon has stress, and rules for the words that it lacks. It is given only letters. */
static Pronunciation ask_flite(const char *word) {
    char letters[LONGEST_PART + 1] = "";
    for (char *end = letters; *word; word++) {
        *end = (char)(*word == '\'' ? '\0' : *word);
        end += *end != '\0';
    }
    Pronunciation phonemes = {0};
    cst_val *phones = lex_lookup(cmu_lex_init(), letters, NULL, NULL);
    for (const cst_val *rest = phones; rest; rest = val_cdr(rest)) {
        const char *name = val_string(val_car(rest));
        name = strncmp(name, "ax", 2) == 0 ? "ah0" : name;
        Phoneme phoneme = {0};
        for (size_t i = 0; name[i] && i + 1 < sizeof phoneme.name; i++) {
            phoneme.name[i] = (char)toupper((unsigned char)name[i]);
        }
        ARRAY_PUSH(phonemes, phoneme);
    }
    delete_val(phones);
    return phonemes;
}

static bool is_vowel(const Phoneme *phoneme) {
    return phoneme->name[0] && strchr("AEIOU", phoneme->name[0]);
}

static size_t count_vowels(Pronunciation phonemes) {
    size_t count = 0;
    ARRAY_FOREACH(phoneme, phonemes) {
        count += is_vowel(phoneme);
    }
    return count;
}

/* A vowel takes the stress of the same vowel in the same syllable of `stressed`. */
static void copy_stress(Pronunciation phonemes, Pronunciation stressed) {
    if (count_vowels(phonemes) != count_vowels(stressed)) {
        return;
    }
    size_t index = 0;
    ARRAY_FOREACH(phoneme, phonemes) {
        while (index < stressed.count && !is_vowel(&stressed.items[index])) {
            index++;
        }
        if (is_vowel(phoneme) && index < stressed.count) {
            const Phoneme *other = &stressed.items[index++];
            *phoneme = memcmp(phoneme->name, other->name, 2) == 0 ? *other : *phoneme;
        }
    }
}

static Pronunciation spell(const Dictionary *dictionary, const char *word) {
    Pronunciation phonemes = {0};
    for (; *word; word++) {
        look_up(dictionary, (const char[]){*word, '.', '\0'}, 0, &phonemes);
    }
    return phonemes;
}

static void add_variant(WordPart *part, Pronunciation phonemes) {
    if (phonemes.count > 0) {
        ARRAY_PUSH(part->variants, phonemes);
    }
}

static void pronounce_letters(const Dictionary *dictionary, const char *word, bool is_capitals,
                              WordPart *part) {
    Pronunciation guess = ask_flite(word);
    for (int variant = 0; variant < MOST_VARIANTS; variant++) {
        Pronunciation phonemes = {0};
        if (!look_up(dictionary, word, variant, &phonemes)) {
            break;
        }
        copy_stress(phonemes, guess);
        add_variant(part, phonemes);
    }
    bool is_known = part->variants.count > 0;
    if (is_known) {
        free(guess.items);
    } else {
        add_variant(part, guess);
    }
    if (strlen(word) <= LONGEST_ACRONYM && (is_capitals || !is_known)) {
        add_variant(part, spell(dictionary, word));
    }
}

static bool is_apostrophe(uint32_t character) {
    return character == '\'' || character == 0x2019;
}

static bool is_in_categories(uint32_t character, utf8proc_category_t first,
                             utf8proc_category_t last) {
    utf8proc_category_t category = utf8proc_category((utf8proc_int32_t)character);
    return category >= first && category <= last;
}

/* Reads Latin letters, and the apostrophes between them. Returns what follows. */
static const char *read_letters(const char *text, char word[LONGEST_PART + 1], bool *is_capitals) {
    size_t length = 0;
    for (; *text && length < LONGEST_PART; text += character_length(text)) {
        uint32_t character = code_point(text);
        const char *next = text + character_length(text);
        if (text_base_letter(character)) {
            word[length++] = text_base_letter(character);
            *is_capitals &= !utf8proc_islower((utf8proc_int32_t)character);
        } else if (is_apostrophe(character) && *next && text_base_letter(code_point(next))) {
            word[length++] = '\'';
        } else if (!is_in_categories(character, UTF8PROC_CATEGORY_MN, UTF8PROC_CATEGORY_ME)) {
            break;
        }
    }
    word[length] = '\0';
    return text;
}

void dictionary_pronounce(const Dictionary *dictionary, const char *text, size_t word,
                          WordParts *parts) {
    while (*text) {
        WordPart part = {.word = word};
        uint32_t character = code_point(text);
        if (text_base_letter(character)) {
            char letters[LONGEST_PART + 1];
            bool is_capitals = true;
            text = read_letters(text, letters, &is_capitals);
            pronounce_letters(dictionary, letters, is_capitals, &part);
        } else {
            text += character_length(text);
        }
        if (part.variants.count == 0 &&
            (is_in_categories(character, UTF8PROC_CATEGORY_LU, UTF8PROC_CATEGORY_LO) ||
             is_in_categories(character, UTF8PROC_CATEGORY_ND, UTF8PROC_CATEGORY_NO))) {
            enum { UNKNOWN_SOUNDS = 2 };
            add_variant(&part,
                        (Pronunciation){memory_allocate_array(UNKNOWN_SOUNDS, sizeof(Phoneme)),
                                        UNKNOWN_SOUNDS, UNKNOWN_SOUNDS});
        }
        if (part.variants.count > 0) {
            ARRAY_PUSH(*parts, part);
        }
    }
}

void word_parts_clear(WordParts *parts) {
    ARRAY_FOREACH(part, *parts) {
        ARRAY_FOREACH(variant, part->variants) {
            free(variant->items);
        }
        free(part->variants.items);
    }
    ARRAY_CLEAR(*parts);
}
