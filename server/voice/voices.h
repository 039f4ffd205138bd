/* The voices that a process may use, and the engine processes that speak in them. docs/voices.md
 * gives the protocol of an engine. Everything here blocks. */
#pragma once

#include "server/voice/timing.h"

#include <cJSON.h>

typedef struct Voices Voices;

/* `flags` are the values of --voice, and must outlive the result. The first is the default voice.
 * No engine is started until it is needed. */
Voices *voices_create(const char *const *flags, size_t count);

/* Ends the engines' processes. NULL is allowed. */
void voices_destroy(Voices *voices);

/* Starts the engines, and checks the flags. Returns an array of {"name":"ENGINE:NAME","lang":TAG}
 * with the default first, which the caller deletes; or NULL, and sets `error`, which the caller
 * frees. Only the engines that the flags name, or else the default one, are left running. */
cJSON *voices_list(Voices *voices, char **error);

/* It is valid as long as its Voices. */
typedef struct {
    struct VoiceEngine *engine;
    const char *name; /* within the engine */
    const char *lang; /* a BCP 47 tag: what was asked for, or else the voice's own, or "*" */
} ChosenVoice;

/* The voice for a speech's `voice` and `lang`, either of which may be NULL. Both must outlive the
 * choice. Returns NULL, or why there is none, which the caller frees. */
char *voices_choose(Voices *voices, const char *voice, const char *lang, ChosenVoice *chosen);

/* What an engine made of one text. It owns all that it points to. */
typedef struct {
    ARRAY(int16_t) samples;
    int sample_rate;
    TimingList words;    /* one for each word that was asked for, or none */
    TimingList phonemes; /* IPA or ARPABET, or none */
    char *error;         /* why the engine failed, or NULL */
    char *warning;       /* what it could not say, or NULL */
} Utterance;

void utterance_clear(Utterance *utterance);

typedef struct {
    const char *text;         /* plain, on one line */
    const char *const *words; /* the same text, as its words with their punctuation */
    size_t word_count;
    double rate; /* of speaking, 0.5 to 2; 1 is the voice's own */

    /* Optional. Is called each time that the samples have grown and more are still to come.
     * The timings are given only at the end. */
    void (*on_progress)(void *user, const Utterance *so_far);
    void *user;
} Phrase;

/* An engine that dies, stalls or breaks the protocol gives an error, and is started again for the
 * next phrase. */
Utterance voices_speak(ChosenVoice voice, const Phrase *phrase);

/* The main loop of the flite engine's process, `bmld flite`. It returns when its input ends. */
#define FLITE_COMMAND "flite"
void flite_engine_run(void);
