/* A sync point that is given as another: "wave:stroke", "line:there-0.1", "intro:line:end+0.2". */
#pragma once

#include "bml/language/timing.h"

/* It owns its strings. A zeroed one names nothing. */
typedef struct {
    char *text;  /* as written */
    char *block; /* NULL if it was left out */
    char *behaviour, *point;
    BmlTime offset;
    char *whole_point; /* with what looks like an offset: "covid-19" may be a word */
} Reference;

/* Returns false, and leaves nothing to clear, if `text` does not have that form. */
bool reference_read(const char *text, Reference *reference);
void reference_clear(Reference *reference);

/* A sync point that must equal a time, or another point. */
typedef struct {
    Sync sync;
    Reference reference;
    BmlTime time; /* from the block's start, if there is no reference */
    char *place;  /* in the message; owned */
} Pin;

typedef ARRAY(Pin) Pins;

void pins_clear(Pins *pins);
size_t pins_bytes(const Pins *pins);
