#include "bml/language/phonemes.h"

#include "bml/clock.h"

#include <ctype.h>
#include <string.h>

/* ARPABET, then the SAMPA letters that sign dictionaries leave untranslated. */
static const char *const letters_of[VISEME_COUNT] = {
    [VISEME_REST] = ".",
    [VISEME_PAUSE] = " _",
    [VISEME_OPEN] = "a@AWxYQ"
                    "V",
    [VISEME_MID] = "ERe",
    [VISEME_CLOSE] = "IXiy"
                     "j",
    [VISEME_ROUNDED] = "coO"
                       "90",
    [VISEME_PURSED] = "UuwH"
                      "2",
    [VISEME_LIPS_SHUT] = "bpmM",
    [VISEME_LIP_TO_TEETH] = "fv",
    [VISEME_TONGUE_RAISED] = "lLnNr"
                             "K5",
    [VISEME_TONGUE_STOP] = "tdDF"
                           "4",
    [VISEME_TONGUE_OUT] = "T",
    [VISEME_HISS] = "szZ",
    [VISEME_HUSH] = "SCJ",
    [VISEME_BACK] = "kgG",
    [VISEME_BREATH] = "h",
};
static const char lengtheners[] = ":~";

static Viseme viseme_of(char letter) {
    for (Viseme viseme = VISEME_REST; viseme < VISEME_COUNT; viseme++) {
        if (strchr(letters_of[viseme], letter)) {
            return viseme;
        }
    }
    return VISEME_NONE;
}

/* In prose, capitals mean nothing, and a few letters stand for other sounds than in ARPABET. */
static Viseme viseme_of_written(char letter) {
    char small = (char)tolower((unsigned char)letter);
    if (strchr("cqx", small)) {
        return VISEME_BACK;
    }
    if (small == 'j') {
        return VISEME_HUSH;
    }
    if (small == '\'' || !isascii(small)) {
        return VISEME_BREATH;
    }
    return viseme_of(small);
}

/* A combining accent (U+0300 to U+036F) belongs to the character before it. */
static const char *next_character(const char *text) {
    const unsigned char *byte = (const unsigned char *)text;
    do {
        byte++;
    } while ((*byte & 0xC0) == 0x80 || *byte == 0xCC || (*byte == 0xCD && byte[1] < 0xB0));
    return (const char *)byte;
}

/* The character as one byte: any space as ' ', and anything else that is not ASCII as non-ASCII. */
static char letter_at(const char *text) {
    if (isspace((unsigned char)*text) || strncmp(text, "\u00A0", strlen("\u00A0")) == 0) {
        return ' ';
    }
    return next_character(text)[-1];
}

static size_t count_words(const char *text) {
    size_t count = 0;
    char before = ' ';
    for (const char *letter = text; *letter; letter = next_character(letter)) {
        count += before == ' ' && letter_at(letter) != ' ';
        before = letter_at(letter);
    }
    return count;
}

static bool has_english_spelling(const char *text) {
    static const char *const spellings[] = {"th", "Th", "sh",  "ch", "wh", "Wh", "ck", "qu",
                                            "ee", "oo", "ing", "ou", "ea", "oa", "ay", "llo"};
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        if (strstr(text, spellings[i])) {
            return true;
        }
    }
    return false;
}

/* ARPABET has capitals all through; a sentence has one at the front. */
static bool is_capitalised(const char *text) {
    return isupper((unsigned char)text[0]) && !strpbrk(text + 1, "@AEIOUWY");
}

bool phonemes_look_like_prose(const char *text) {
    size_t words = count_words(text);
    return strpbrk(text, "!?") || strncasecmp(text, "hello", strlen("hello")) == 0 ||
           (words >= 2 && (strpbrk(text, ",'") || has_english_spelling(text))) ||
           (words >= 3 && is_capitalised(text));
}

const char *phonemes_find_unknown(const char *text) {
    for (const char *letter = text; *letter; letter = next_character(letter)) {
        if (viseme_of(letter_at(letter)) == VISEME_NONE && !strchr(lengtheners, *letter)) {
            return letter;
        }
    }
    return NULL;
}

static double usual_slot_seconds(const Transcript *transcript) {
    if (!transcript->sentence_seconds.given) {
        return 1.0 / transcript->letters_per_second;
    }
    size_t slots = transcript->outro;
    for (const char *letter = transcript->text; *letter; letter = next_character(letter)) {
        slots++;
    }
    return transcript->sentence_seconds.value / (double)slots;
}

static double entry_or(const Numbers *numbers, size_t index, double otherwise) {
    return index < numbers->count ? numbers->items[index] : otherwise;
}

static void append(Phones *phones, Viseme viseme, double end_seconds, float intensity) {
    BmlTime start = phones->count ? phones->items[phones->count - 1].end : 0;
    ARRAY_PUSH(*phones, (Phone){start, time_from_seconds(end_seconds), viseme, intensity});
}

Phones phonemes_lower(const Transcript *transcript) {
    bool prose = phonemes_look_like_prose(transcript->text);
    double usual = usual_slot_seconds(transcript);
    double seconds = transcript->delay_seconds;
    Phones phones = {0};
    if (seconds > 0) {
        append(&phones, VISEME_REST, seconds, 0);
    }
    size_t slot = 0;
    for (const char *letter = transcript->text; *letter; letter = next_character(letter), slot++) {
        seconds += entry_or(&transcript->seconds, slot, usual);
        if (strchr(lengtheners, *letter) && phones.count > 0) {
            phones.items[phones.count - 1].end = time_from_seconds(seconds);
            continue;
        }
        Viseme viseme = prose ? viseme_of_written(letter_at(letter)) : viseme_of(letter_at(letter));
        append(&phones, viseme == VISEME_NONE ? VISEME_REST : viseme, seconds,
               (float)entry_or(&transcript->intensities, slot, transcript->intensity));
    }
    if (transcript->outro) {
        append(&phones, VISEME_REST, seconds + entry_or(&transcript->seconds, slot, usual), 0);
    }
    return phones;
}
