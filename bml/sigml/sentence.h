/* Lowers signs one after another. Each starts from where the last left the hands. */
#pragma once

#include "bml/xml/lowering.h"

/* Start with `speed` set and the rest zero. Times are seconds from the sentence's start. */
typedef struct {
    double speed;
    double ready;                      /* when the hands reach the first sign's posture */
    double end;                        /* of the signs so far */
    double idle_since[SIDE_RIGHT + 1]; /* by hand; 0 until the hand has been used */
    bool is_past_limit;                /* a sign had too many moves or seconds, and was left out */
} Sentence;

/* Adds the behaviours of one sign, from the sentence's end. The last sign is held a little longer.
 * Returns false, after a warning, if nothing of the sign can be played.
 *
 * Every sign of a document or a dictionary enters here, whatever its notation. Only
 * <hamgestural_sign> is played. A reader of another notation would be called from here, to build
 * that element with its own source's positions. */
bool sentence_add(Sentence *sentence, Lowering *lowering, const XmlNode *sign, bool is_last);
