/* Blinks, forced and automatic. Time is cut into slots with one chance of a blink each, so a
 * character that has been left alone for a month has no blinks to catch up on. */
#pragma once

#include "base/math/curves.h"
#include "base/memory.h"

typedef struct {
    uint64_t seed;
    bool automatic;
    BmlTime decided;        /* chances up to this time have been taken or passed over */
    BmlTime last_automatic; /* its start, or BML_NEVER */
    ARRAY(BmlTime) forced;  /* the starts of those in progress */
} Blinks;

void blinks_init(Blinks *blinks, uint64_t seed, bool automatic);
void blinks_clear(Blinks *blinks);

void blinks_force(Blinks *blinks, BmlTime now);

/* Call it before `talking`, the span of the current utterance, changes. */
void blinks_update(Blinks *blinks, BmlTime now, Span talking);

/* When the last forced blink is over. */
BmlTime blinks_settle(const Blinks *blinks);

/* How far the forced blinks alone have shut the lids, from 0 to 1. */
float blinks_deliberate(const Blinks *blinks, BmlTime time);

/* Closes the lids in `weights` from wherever the expression has them. */
void blinks_apply(const Blinks *blinks, BmlTime time, Span talking, float *weights);
