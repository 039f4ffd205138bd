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

/* One part of the composite's script, with each phase stretched to the composite's own sync points.
 * It borrows from that script. */
Behaviour composite_part(const Behaviour *composite, const Behaviour *written);

/* Adds all of them to `script`. */
void composite_expand(const Behaviour *composite, Script *script);

/* Swaps left and right in a part that accompanies the hands: a face, a head lexeme, a gaze, a
 * pointing or a movement of the trunk. */
void composite_mirror_part(Behaviour *part);

/* Replaces the composite's script and phases by ones that make the stroke `count` more times. */
void composite_repeat(Composite *composite, int count);

/* Moves the `sync` points, which give the natural pace, to those of `points` that are given. Spare
 * time goes to the hold, or else to the preparation or the return. */
void composite_fit(const TimeValue points[SYNC_COUNT], BmlTime sync[SYNC_COUNT]);
