/* What a message gave of a speech's voice. */
#pragma once

#include "bml/speech/voice.h"

/* What bml_context_set_synthesizer or bml_context_set_aligner was given. */
typedef struct {
    bool is_set;
    BmlVoiceWorker *function; /* or NULL */
    void *user;
} VoiceHook;

enum { MAX_VOICE_NAME_BYTES = 127, MAX_LANGUAGE_TAG_BYTES = 35 };

/* Who speaks. Each member is zero if it was not given. */
typedef struct {
    char voice[MAX_VOICE_NAME_BYTES + 1];
    char lang[MAX_LANGUAGE_TAG_BYTES + 1];
    float rate;
} VoiceChoice;

typedef struct {
    VoiceSource source;

    /* If the message had all of its audio or timings; otherwise NULL. If there is work for an
     * aligner, each playback has a voice of its own, which borrows this one's audio. */
    Voice *voice;
    Chunk chunk; /* what such a voice, or that of a text or a stream, begins with */

    size_t mark_count; /* with its words */
    bool is_stream, reports_words;
    bool has_old_rules; /* see bml_context_use_old_speech_rules */
    VoiceChoice choice;
    VoiceHook synthesizer, aligner;
} VoiceSpec;

/* Frees it and all that it owns. NULL is allowed. */
void voice_spec_destroy(VoiceSpec *spec);

/* About what it holds. */
size_t voice_spec_bytes(const VoiceSpec *spec);
