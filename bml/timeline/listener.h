/* Calls an embedder's BmlListener, and remembers which block each call was about. */
#pragma once

#include "bml/timeline/block.h"

typedef struct {
    BmlListener callbacks;
    const Block *block; /* of the latest receipt, progress, notice or sound */
} Listener;

/* Sends a notice with the issues in `report`, and empties the report. If there are none, only a
 * BML_SCHEDULED notice is sent. */
void listener_notify(Listener *listener, const Block *block, BmlNoticeKind kind, Report *report);

/* Fills in the sound's `block`. */
void listener_play(Listener *listener, const Block *block, BmlSound sound);
