/* One-letter ARPABET to timed mouth shapes. */
#pragma once

#include "base/memory.h"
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
    VISEME_HEARD = VISEME_NONE, /* in a phone: whatever the sound itself suggests */
} Viseme;

static inline bool viseme_is_vowel(Viseme viseme) {
    return viseme >= VISEME_OPEN && viseme <= VISEME_PURSED;
}

#define USUAL_INTENSITY 0.5F

typedef struct {
    BmlTime start, end; /* from the behaviour's start; each starts where the last one ended */
    Viseme viseme;
    float intensity; /* 0..1 */
} Phone;

typedef ARRAY(Phone) Phones;

/* The first that ends after `time`, or else the last. There must be one. */
const Phone *phones_at(const Phones *phones, BmlTime time);

/* A speech behaviour as written. */
typedef struct {
    const char *text;             /* UTF-8; each character is one time slot */
    Numbers seconds, intensities; /* per slot, as far as they go */
    Optional sentence_seconds;
    float letters_per_second, intensity, delay_seconds;
    bool outro;
} Transcript;

/* VISEME_NONE if it is not in the alphabet. */
Viseme phonemes_viseme(char letter);

/* Whether `text` is plainly ordinary writing rather than phonemes. */
bool phonemes_look_like_prose(const char *text);

/* The first character of `text` that is not in the alphabet, or NULL. */
const char *phonemes_find_unknown(const char *text);

/* The caller frees the result's items. The transcript's text must not be empty. */
Phones phonemes_lower(const Transcript *transcript);
