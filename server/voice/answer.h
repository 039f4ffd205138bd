/* Answers libbml's requests for speech and for alignment: reads the text, has an engine speak it,
 * and times its words. It blocks, so the daemon runs it in worker processes. */
#pragma once

#include "server/voice/aligner.h"
#include "server/voice/voices.h"

typedef struct {
    Voices *voices;
    Aligner *aligner;
} VoiceTools;

/* `flags` are as for voices_create. Nothing is loaded or started until it is needed. */
VoiceTools *voice_tools_create(const char *const *flags, size_t count);

/* NULL is allowed. */
void voice_tools_destroy(VoiceTools *tools);

/* Is given "" when an engine is asked, and then the text of each `chunk` with audio that it has
 * sent ahead of the rest. */
typedef void PartListener(const char *chunk);

/* Returns the text of the `chunk` that ends the answer; or NULL, and sets `failure`. The caller
 * frees either. With no `on_part`, that chunk is the whole answer. */
char *answer_make(VoiceTools *tools, const BmlVoiceRequest *request, PartListener *on_part,
                  char **failure);

/* The caller destroys the result. */
BmlMessage *answer_parse(const char *chunk);

/* A synthesizer and an aligner, for commands that may block. `user` is the VoiceTools. */
BmlVoiceWorker answer_here;
