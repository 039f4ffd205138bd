/* Timings of any kind, laid end to end as mouth shapes. Where they say nothing, the shapes are
 * VISEME_HEARD. */
#pragma once

#include "bml/speech/alphabets.h"
#include "bml/speech/chunk.h"

/* Zeroed, it is empty. */
typedef struct {
    Phones phones;
    Tier tier;     /* the best that has been given; lesser ones are passed over */
    BmlTime timed; /* the end of what timings have said; the phones may run on past it */
    bool is_open;  /* the last of those had no end, so the next will give it one */
} Lips;

/* Returns whether timings of that tier are to be used, which from then on rules out lesser ones. */
bool lips_admit(Lips *lips, Tier tier);

/* Each of these replaces whatever was known from its start on. */
void lips_add_phones(Lips *lips, const Phone *phones, size_t count);

/* An `end` of BML_NEVER is left open. */
void lips_add_sound(Lips *lips, Sound sound, BmlTime start, BmlTime end);

/* Makes the phones last at least until `length`. */
void lips_cover(Lips *lips, BmlTime length);
