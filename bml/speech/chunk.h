/* The part of a speech that one message brings: audio, timings, or both. */
#pragma once

#include "bml/speech/pcm.h"

/* A tier is one kind of timed annotation of the audio. From TIER_WORDS on, each gives the mouth's
 * shape more exactly than the one before. */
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
} TimedText;

typedef ARRAY(TimedText) Timings;

/* A chunk owns what it points to. A zeroed chunk is empty. */
typedef struct {
    PcmFormat format;
    BmlBytes audio;            /* samples, with no file header */
    Timings tiers[TIER_COUNT]; /* each sorted by start, except the characters */
    bool is_relative;          /* its times count from its own audio's start, not the speech's */
    bool is_last;
} Chunk;

void chunk_clear(Chunk *chunk);
/* About how much memory the chunk owns. */
size_t chunk_bytes(const Chunk *chunk);
bool chunk_has_timings(const Chunk *chunk);
