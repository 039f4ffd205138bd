/* What one message may ask for. docs/operating.md lists these for users. */
#pragma once

#include "base/limits.h"
#include "libbml.h"

/* Unless a BmlDialect says otherwise. */
enum { MAX_MESSAGE_BYTES = BML_DEFAULT_MAX_BYTES, MAX_BEHAVIOURS = BML_DEFAULT_MAX_BEHAVIOURS };

enum {
    MAX_SYNC_SECONDS = 24 * 60 * 60,
    MAX_ARRIVAL_SECONDS = 366 * 24 * 60 * 60,
    MAX_METRES = 1000000,

    /* In one speech. */
    MAX_SPEECH_SECONDS = 60 * 60,
    MAX_STREAM_SECONDS = MAX_SYNC_SECONDS,
    MAX_MARKS = 10000,   /* and words, that are yet to be played */
    MAX_SOUNDS = 100000, /* the same */

    /* In one block. */
    MAX_SCHEDULED = 1000,    /* behaviours, if it has references, voices or named gestures */
    MAX_BLOCK_MARKS = 20000, /* and words */

    /* On one character. */
    MAX_OPEN_BLOCKS = 100,            /* that may start, but whose ends are not known */
    MAX_BLOCKS_AWAITING_AUDIO = 1000, /* that await audio */
    MAX_UNSCHEDULED = 20000, /* behaviours and references in blocks whose ends are not known */
    MAX_TARGETS = BML_MAX_TARGETS,
};

#define MAX_MARKS_TEXT "10000 words and marks"
