/* Playing one script as a single behaviour of another, as a named gesture or a sentence of signs
 * is. */
#pragma once

#include "bml/model/script.h"

/* The sync points of the script as a whole, at its natural pace. The stroke is that of the
 * behaviour with the id "stroke", or else of the first motion, or else of the first behaviour.
 * `script` is not empty. */
void composite_find_phases(const Script *script, BmlTime phases[SYNC_COUNT]);

/* The hand that plays a part which was written for `written`. The script is written for the right
 * hand, and is played by the dominant hand unless another is asked for. */
Hand composite_hand(const Composite *composite, Hand written);

/* Adds a composite's parts to `script`, with each phase stretched to the composite's own sync
 * points. They borrow from the composite's script. */
void composite_expand(const Behaviour *composite, Script *script);
