/* Lowers SiGML to a JSON message. A sign goes through these stages:
 *
 *     element.c     warns of what is not played
 *     manual.c      reads the hands into a list of steps
 *     gestures.c    writes the steps as gestures
 *     nonmanual.c   writes the face, the head and the trunk */
#pragma once

#include "bml/xml/lowering.h"

/* Whether `root` is a <sigml>, or one sign. */
bool sigml_is_root(const XmlNode *root);

/* Whether XML that is too broken to have a root seems meant as SiGML. */
bool sigml_is_mentioned(BmlBytes text);

/* Returns false if no sign can be played, or one is past a limit. */
bool sigml_lower(Lowering *lowering, const XmlNode *root);

/* The root's first sign, and the one after a sign; NULL past the last. Every child element of
 * <sigml> counts as a sign, whatever its name. */
const XmlNode *sigml_first_sign(const XmlNode *root);
const XmlNode *sigml_next_sign(const XmlNode *sign);

/* Signs in a row, each starting from where the last left the hands. Start with `speed` set and the
 * rest zero. Times are seconds from the sentence's start. */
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
