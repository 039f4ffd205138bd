/* A speech behaviour: phoneme letters to mouth, a text to say, or audio and timings. */
#pragma once

#include "bml/json/entry.h"

/* Call it when the entry's fields have been read. Returns false after saying why it is dropped. */
bool entry_finish_speech(Entry *entry);
