/* What happens to a voice if nothing more arrives for it, and when. */
#pragma once

#include "bml/timeline/queue.h"

typedef enum {
    DEADLINE_CUT_OFF, /* another speech has cut its stream off, which ends it */
    DEADLINE_FAILURE, /* it has played what was made before its synthesizer failed */
    DEADLINE_WORD,    /* its text has stopped after punctuation, which ends that word */
    DEADLINE_URGENT,  /* it will soon run out, and should not wait for a whole sentence */
    DEADLINE_SENDER,  /* its stream is taken to be over */
    DEADLINE_WORKER,  /* the synthesizer or the aligner is given up on */
    DEADLINE_PAUSE,   /* it has been paused for too long */
    DEADLINE_KIND_COUNT,
} DeadlineKind;

/* A stream that has had nothing to play for this long is taken to be over. */
enum { STREAM_TIMEOUT_SECONDS = 10 };

/* A worker reports its own failures. This is for one that is overloaded, and for a recording that
 * was cut short. */
enum { WORKER_TIMEOUT_SECONDS = 120 };

enum { PAUSE_TIMEOUT_SECONDS = 300 };

/* One voice of a block. */
typedef struct {
    Block *block; /* NULL if there is none */
    VoicePlayback *playback;
} BlockVoice;

typedef struct {
    BmlTime time; /* on the character's clock; it may have passed. BML_NEVER if there is none */
    DeadlineKind kind;
    BlockVoice voice;
} Deadline;

/* Among the voices of the open blocks. */
Deadline deadlines_find_first(const Timeline *timeline);
