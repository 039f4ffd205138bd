/* Sound, and the times of its words and phonemes, as the parts of a voice worker pass them on. */
#pragma once

#include "base/memory.h"
#include "libbml.h"

/* One channel. The samples are borrowed. */
typedef struct {
    const int16_t *samples;
    size_t count;
    int sample_rate; /* 8,000 to 96,000 */
} Sound;

typedef enum { EMPHASIS_UNKNOWN, EMPHASIS_NONE, EMPHASIS_STRESSED } Emphasis;

/* Times count from the sound's start. */
typedef struct {
    char *text; /* owned */
    BmlTime start, end;
    Emphasis emphasis; /* of a word */
} Timing;

typedef ARRAY(Timing) TimingList;

static inline void timings_clear(TimingList *timings) {
    ARRAY_FOREACH(timing, *timings) {
        free(timing->text);
    }
    ARRAY_CLEAR(*timings);
}
