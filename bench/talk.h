/* What a voice agent sends. The sound is a buzz that swells with each word: nothing that is
 * measured depends on its being speech. */
#pragma once

#include "bench/workload.h"

typedef enum {
    TALK_PHONEMES, /* audio with phonemes and words */
    TALK_WORDS,
    TALK_AUDIO,
    TALK_GESTURES, /* as TALK_PHONEMES, with a named gesture, pointing and a nod on its words */
    TALK_LIVELY,   /* as TALK_PHONEMES, with an expressivity of 1 */
    TALK_NOTHING,
} Talk;

/* Sentences of six to ten words on the rig of `signing`, which must outlive the result. */
Workload talk_workload(const Workload *signing, Talk talk);

/* A ten-word `say` with three behaviours on its words. */
extern const char talk_turn[];

/* A chunk of 100 ms at 24 kHz, with its characters. The caller frees it. */
char *talk_chunk(size_t index);
