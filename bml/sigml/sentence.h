/* Signs in a row. Each starts from where the last left the hands. */
#pragma once

#include "bml/sigml/score/score.h"
#include "bml/xml/lowering.h"

/* Start with `lowering` and `speed` set, and the rest zero. */
typedef struct {
    Lowering *lowering;
    double speed;
    double end;                        /* of the signs so far, in seconds */
    double idle_since[SIDE_RIGHT + 1]; /* by hand; 0 until it has been used */
} Sentence;

/* Adds the behaviours of a <hamgestural_sign>, from the sentence's end. The last sign is held a
 * little longer. Returns false, after a warning, if nothing of it can be played. */
bool sentence_add(Sentence *sentence, const XmlNode *sign, bool is_last);
