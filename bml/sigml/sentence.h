/* Signs in a row. Each starts from where the last left the hands. */
#pragma once

#include "bml/sigml/score/score.h"
#include "bml/xml/lowering.h"

/* Start with `speed` set, and the rest zero. */
typedef struct {
    double speed;
    double ready;                      /* when the hands reach the first sign */
    double end;                        /* of the signs so far, in seconds */
    double idle_since[SIDE_RIGHT + 1]; /* by hand; 0 until it has been used */
} Sentence;

/* Adds the behaviours of a <hamgestural_sign>, from the sentence's end. The last sign is held a
 * little longer. Returns false, after a warning, if nothing of it can be played. */
bool sentence_add(Sentence *sentence, Lowering *lowering, const XmlNode *sign, bool is_last);
