/* The part of a speech that one message brings: text, audio, timings, or any of them together. */
#pragma once

#include "bml/speech/alignment.h"
#include "bml/speech/audio.h"

typedef enum { STRESS_UNKNOWN, STRESS_NONE, STRESS_GIVEN } Stress;

typedef struct {
    char *text;
    BmlTime start;
    BmlTime end; /* BML_NEVER if it was not given */
    Stress stress;
} TimedText;

typedef ARRAY(TimedText) Timings;

/* The ranges of UTF-16's surrogates. */
enum { FIRST_HALF = 0xD800, SECOND_HALF = 0xDC00, PAST_HALVES = 0xE000 };

/* The halves of surrogate pairs that came before and after a piece of text; 0 for none. */
typedef struct {
    uint16_t leading, trailing;
} CutPair;

/* It owns what it points to. A zeroed chunk is empty. */
typedef struct {
    char *say; /* or NULL */
    CutPair halves;
    AudioPiece audio;
    Timings tiers[TIER_COUNT]; /* each sorted by start, except the characters */
    ARRAY(char *) warnings;    /* from a synthesizer or an aligner */
    bool is_relative;          /* its times count from its own audio's start, not the speech's */
    bool is_last;
} Chunk;

void chunk_clear(Chunk *chunk);

/* About how much memory the chunk owns. */
size_t chunk_bytes(const Chunk *chunk);
bool chunk_has_timings(const Chunk *chunk);
