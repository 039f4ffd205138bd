/* Visemes, and the alphabets that name them: one-letter ARPABET, ARPABET, IPA and Oculus's. */
#pragma once

#include "base/memory.h"
#include "base/vocabulary.h"
#include "bml/language/values.h"
#include "libbml.h"

typedef enum {
    VISEME_NONE, /* not a letter of the alphabet */
    VISEME_REST,
    VISEME_PAUSE, /* between words: the mouth is already on its way to the next sound */
    VISEME_OPEN,
    VISEME_MID,
    VISEME_CLOSE,
    VISEME_ROUNDED,
    VISEME_PURSED,
    VISEME_LIPS_SHUT,
    VISEME_LIP_TO_TEETH,
    VISEME_TONGUE_RAISED,
    VISEME_TONGUE_STOP,
    VISEME_TONGUE_OUT,
    VISEME_HISS,
    VISEME_HUSH,
    VISEME_BACK,
    VISEME_BREATH,
    VISEME_COUNT,
    VISEME_FROM_AUDIO = VISEME_NONE, /* in a phone: estimate the pose from the audio */
} Viseme;

static inline bool viseme_is_vowel(Viseme viseme) {
    return viseme >= VISEME_OPEN && viseme <= VISEME_PURSED;
}

#define DEFAULT_INTENSITY 0.5F

/* A viseme with its time. */
typedef struct {
    BmlTime start, end; /* from the behaviour's start; each starts where the last one ended */
    Viseme viseme;
    float intensity; /* 0..1 */
} Phone;

typedef ARRAY(Phone) Phones;

/* The first phone that ends after `time`, or else the last. `phones` must not be empty. */
const Phone *phones_at(const Phones *phones, BmlTime time);

/* ---- One-letter ARPABET, in a speech's `text` ---- */

typedef struct {
    const char *text;             /* UTF-8; each character is one time slot */
    Numbers seconds, intensities; /* for each slot; they may be shorter than the text */
    Optional sentence_seconds;
    float letters_per_second, intensity, delay_seconds;
    bool outro; /* adds a slot of rest at the end */
} Transcript;

/* VISEME_NONE if `letter` is not in the alphabet. */
Viseme viseme_of_letter(char letter);

/* Whether `text` is plainly ordinary writing rather than phonemes. */
bool phonemes_look_like_prose(const char *text);

/* The first character of `text` that is not in the alphabet, or NULL. */
const char *phonemes_find_unknown(const char *text);

/* The caller frees the result's items. The transcript's text must not be empty. */
Phones phonemes_lower(const Transcript *transcript);

static inline bool is_combining_accent(uint32_t character) {
    return character >= 0x300 && character <= 0x36F;
}

/* ---- The names in a speech service's timings ---- */

/* The visemes of one phoneme. */
typedef struct {
    enum {
        ARTICULATION_UNKNOWN,
        ARTICULATION_KNOWN,
        ARTICULATION_CONTINUED /* a mark of length or stress */
    } kind;
    Viseme first, last; /* they differ in a diphthong or an affricate */
    bool is_weak;       /* an unstressed vowel */
} Articulation;

/* Reads IPA, or ARPABET with or without its stress digit. The two conflict only in "y", which is
 * read as IPA unless it is a capital. The usual names for silence give VISEME_REST. */
Articulation articulation_of_phoneme(const char *phoneme);

/* Oculus's fifteen visemes. The words' values are Visemes. */
extern const Vocabulary oculus_visemes;

Articulation articulation_of_viseme(const char *name);
