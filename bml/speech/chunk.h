/* What one message brings of an utterance: some sound, some timings, or both. */
#pragma once

#include "bml/speech/pcm.h"

/* The kinds of timing. From words on, each says more of the lips than the one before. */
typedef enum {
    TIER_MARKS,
    TIER_WORDS,
    TIER_CHARACTERS,
    TIER_VISEMES,
    TIER_PHONEMES,
    TIER_COUNT,
} Tier;

typedef enum { STRESS_UNKNOWN, STRESS_NONE, STRESS_GIVEN } Stress;

typedef struct {
    char *text;
    BmlTime start;
    BmlTime end; /* BML_NEVER if it was not given */
    Stress stress;
} Timed;

typedef ARRAY(Timed) Timings;

/* It owns what it points to. A zeroed clip is empty. */
typedef struct {
    PcmFormat format;
    BmlBytes audio;            /* bare samples */
    Timings tiers[TIER_COUNT]; /* all but characters in order of start */
    bool is_relative;          /* its times count from its own audio, not the utterance's */
    bool is_last;
} Chunk;

void chunk_clear(Chunk *chunk);
size_t chunk_bytes(const Chunk *chunk);
bool chunk_has_timings(const Chunk *chunk);
