/* Playing one script as a single behaviour of another, as a named gesture or a sentence of signs
 * is. */
#pragma once

#include "bml/model/script.h"

/* The sync points of the whole, at its own pace. The stroke is that of the behaviour with the id
 * "stroke", or else of the first motion, or else of the first behaviour. `script` is not empty. */
void routine_find_phases(const Script *script, BmlTime phases[SYNC_COUNT]);

/* When a routine comes to a time of its own script, from the block's start. */
BmlTime routine_time(const Behaviour *routine, BmlTime written);

/* Adds a routine's parts to `script`, with each phase stretched to the routine's own sync points.
 * They borrow from the routine's script. */
void routine_expand(const Behaviour *routine, Script *script);
