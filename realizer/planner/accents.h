/* Turns a speech, as far as it has arrived, into accents: one for each word, at its most prominent
 * syllable, or one for each syllable where there are no words. The syllables come from the phones
 * if those are timed, and otherwise from the sound. */
#pragma once

#include "bml/model/behaviour.h"
#include "bml/speech/prosody.h"
#include "realizer/planner/meaning.h"

/* Times are on the character's clock. */
typedef struct {
    BmlTime start, end; /* of the word or the syllable */
    BmlTime time;       /* at which its stressed vowel begins */
    BmlTime pause;      /* the silence before it */
    Boundary before;
    float strength;               /* 0 to 1; about a half is usual */
    const ConversationRule *rule; /* or NULL */
    Mood mood;
    BmlTime mood_end; /* as far as that is known */
} Accent;

enum { MAX_SYLLABLES = 16 };

/* A syllable on the voice's clock. */
typedef struct {
    BmlTime onset, peak;
    float strength;
} Nucleus;

typedef struct {
    const struct VoicePlayback *playback; /* NULL for a speech in phoneme letters */
    Phones letters;                       /* borrowed */
    const Repertoire *repertoire;
    BmlTime start; /* of the speech, on the character's clock */

    Nucleus nuclei[MAX_SYLLABLES]; /* found and not yet used, in order */
    size_t nucleus_count;
    BmlTime searched; /* how far that search has got, on the voice's clock */
    bool has_timed_vowels;
    size_t samples_read;
    BmlTime sound_start; /* where `prosody` began to read */
    Prosody prosody;

    size_t next_word;
    Sentence sentence;
    bool precedes_bad_news;
    BmlTime last_end; /* of the last accent, or 0 */
    Boundary last_boundary;
} AccentReader;

/* For a speech that starts `now`, or goes on after a pause. Its voice or its letters, and the
 * repertoire, must outlive the reader. */
AccentReader accents_begin(const Speech *speech, const Repertoire *repertoire, BmlTime now);

/* Gives the next accent, if there is one that starts before `until`. */
bool accents_read(AccentReader *reader, BmlTime until, Accent *accent);

/* When the part of the speech that has arrived will have been played. */
BmlTime accents_known_end(const AccentReader *reader);
