#include "bml/speech/phonemes.h"

#include "base/clock.h"
#include "base/text.h"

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

Viseme phonemes_viseme(char letter) {
    for (Viseme viseme = VISEME_REST; viseme < VISEME_COUNT; viseme++) {
        if (strchr(letters_of[viseme], letter)) {
            return viseme;
        }
    }
    return VISEME_NONE;
}

/* ARPABET has no P or B, but a sentence may begin with one. */
static Viseme viseme_of_written(char letter) {
    Viseme viseme = phonemes_viseme(letter);
    viseme = viseme ? viseme : phonemes_viseme((char)toupper((unsigned char)letter));
    return viseme ? viseme : phonemes_viseme((char)tolower((unsigned char)letter));
}

/* A combining accent (U+0300 to U+036F) belongs to the character before it. */
static const char *next_character(const char *text) {
    const unsigned char *byte = (const unsigned char *)text;
    do {
        byte++;
    } while (continues_character((char)*byte) || *byte == 0xCC ||
             (*byte == 0xCD && byte[1] < 0xB0));
    return (const char *)byte;
}

/* The character as one byte: any space as ' ', and anything else that is not ASCII as non-ASCII. */
static char letter_at(const char *text) {
    if (space_length(text) > 0) {
        return ' ';
    }
    return next_character(text)[-1];
}

static bool is_common_word(const char *word, size_t length) {
    static const char *const words[] = {"and",    "are",   "can",     "good", "have", "hello",
                                        "hi",     "how",   "is",      "it",   "my",   "of",
                                        "please", "thank", "thanks",  "that", "the",  "there",
                                        "this",   "to",    "welcome", "what", "with", "you"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (strlen(words[i]) == length && strncasecmp(word, words[i], length) == 0) {
            return true;
        }
    }
    return false;
}

/* ARPABET has capitals and @ inside its words, and a sentence has common English ones. Short ones
 * are phonemes too ("it" is "eat"), so those count only in company. */
bool phonemes_look_like_prose(const char *text) {
    enum { LONG_WORD = 3, ENOUGH = 3 };
    static const char gaps[] = " .,!?;-'\t\r\n";
    size_t evidence = strpbrk(text, "!?") ? 1 : 0;
    for (const char *word = text + strspn(text, gaps); *word; word += strspn(word, gaps)) {
        size_t length = strcspn(word, gaps);
        for (size_t i = 1; i < length; i++) {
            if (word[i] == '@' || isupper((unsigned char)word[i])) {
                return false;
            }
        }
        evidence += is_common_word(word, length) ? 2U + (length >= LONG_WORD) : 0U;
        word += length;
    }
    return evidence >= ENOUGH;
}

const char *phonemes_find_unknown(const char *text) {
    for (const char *letter = text; *letter; letter = next_character(letter)) {
        if (phonemes_viseme(letter_at(letter)) == VISEME_NONE && !strchr(lengtheners, *letter)) {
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
        Viseme viseme =
            prose ? viseme_of_written(letter_at(letter)) : phonemes_viseme(letter_at(letter));
        append(&phones, viseme == VISEME_NONE ? VISEME_REST : viseme, seconds,
               (float)entry_or(&transcript->intensities, slot, transcript->intensity));
    }
    if (transcript->outro) {
        append(&phones, VISEME_REST, seconds + entry_or(&transcript->seconds, slot, usual), 0);
    }
    return phones;
}

const Phone *phones_at(const Phones *phones, BmlTime time) {
    size_t low = 0;
    for (size_t high = phones->count - 1; low < high;) {
        size_t middle = (low + high) / 2;
        if (phones->items[middle].end > time) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return &phones->items[low];
}
