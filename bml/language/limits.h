/* What one message may ask for. docs/operating.md lists these for users. */
#pragma once

#include "base/limits.h"
#include "libbml.h"

/* Unless a BmlDialect says otherwise. */
enum { MAX_MESSAGE_BYTES = BML_DEFAULT_MAX_BYTES, MAX_BEHAVIOURS = BML_DEFAULT_MAX_BEHAVIOURS };

enum {
    MAX_SYNC_SECONDS = 24 * 60 * 60,
    MAX_ARRIVAL_SECONDS = 366 * 24 * 60 * 60,
    MAX_SPEECH_SECONDS = 60 * 60,
    MAX_MARKS = 10000,     /* and words, in one speech */
    MAX_SOUNDS = 100000,   /* in one speech */
    MAX_SCHEDULED = 1000,  /* behaviours in a block that has references, voices or named gestures */
    MAX_OPEN_BLOCKS = 100, /* on a character: those whose turn has come, but not all their times */
    MAX_UNHEARD_BLOCKS = 1000, /* on a character: those that await audio */
    MAX_UNSCHEDULED =
        20000, /* on a character: scheduler_size of the blocks whose ends are not known */
    MAX_BLOCK_MARKS = 20000, /* and words, in all the voices of one block */
    MAX_TARGETS = BML_MAX_TARGETS,
    MAX_METRES = 1000000,
};

#define MAX_MARKS_TEXT "10000 words and marks"
