/* Calls an embedder's BmlListener, and remembers which block each call was about. */
#pragma once

#include "bml/timeline/block.h"

typedef struct {
    BmlListener callbacks;
    const Block *block; /* of the latest receipt, progress, notice or sound */
} Listener;

/* Empties `report`, which holds the notice's issues. Only BML_SCHEDULED is sent without any. */
void listener_notify(Listener *listener, const Block *block, BmlNoticeKind kind, Report *report);

/* Fills in the sound's `block`. */
void listener_play(Listener *listener, const Block *block, BmlSound sound);
