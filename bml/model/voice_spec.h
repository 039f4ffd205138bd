/* What a message gave of a speech's voice. */
#pragma once

#include "bml/speech/voice.h"

/* A synthesizer's answer for one sentence. It owns the chunk and the text. */
typedef struct {
    bool comes_later;
    char *failure; /* why there is no chunk, or NULL */
    Chunk chunk;
} Synthesis;

/* What bml_context_set_synthesizer was given. If it is zero, a text is mouthed in silence. */
typedef struct Synthesizer {
    Synthesis (*call)(const struct Synthesizer *synthesizer, const BmlSentence *sentence);
    BmlSynthesizer *hook;
    void *user;
} Synthesizer;

typedef struct {
    VoiceSource source;
    SayText say_text;
    Voice *voice;            /* if the message had all of it; otherwise NULL */
    Chunk chunk;             /* the beginning of a stream */
    Synthesizer synthesizer; /* for SOURCE_TEXT */
    bool reports_words;
} VoiceSpec;

/* Frees it and all that it owns. NULL is allowed. */
void voice_spec_destroy(VoiceSpec *spec);

/* About what it holds. */
size_t voice_spec_bytes(const VoiceSpec *spec);
