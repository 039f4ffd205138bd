/* The names that speech services give to sounds, as mouth shapes. */
#pragma once

#include "bml/speech/phonemes.h"

/* How one phoneme looks. */
typedef struct {
    enum { SOUND_UNKNOWN, SOUND_SHAPED, SOUND_CONTINUED /* a mark of length or stress */ } kind;
    Viseme first, last; /* they differ in a diphthong or an affricate */
    bool is_weak;       /* an unstressed vowel */
} Sound;

/* IPA, or ARPABET with or without its stress digit. The two differ only in "y", which is read as
 * IPA unless it is a capital. Any usual name for silence is a rest. */
Sound sound_of_phoneme(const char *phoneme);

/* Oculus's fifteen. Their values are Visemes. */
extern const Vocabulary oculus_visemes;

Sound sound_of_viseme(const char *name);
