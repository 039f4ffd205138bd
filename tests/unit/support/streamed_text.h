/* Gives a text to reading_next as a voice worker would: in written words, as they arrive. */
#pragma once

#include "server/voice/reading/reading.h"

typedef struct {
    const char *lang;
    bool is_urgent;
    bool is_open;         /* the text's end is not announced */
    bool is_transcript;   /* it goes to reading_all */
    size_t largest_piece; /* in characters; 0 for the whole text at once */
    uint64_t seed;        /* for the pieces' sizes, and the stalls between them */
} Delivery;

typedef ARRAY(Reading) Parts;

/* The parts that were taken. Aborts if one breaks the contract in reading.h. */
Parts deliver_text(const char *text, Delivery delivery);

/* Their words, with `between` after each part but the last. The caller frees it. */
char *parts_text(const Parts *parts, const char *between);

void parts_clear(Parts *parts);
