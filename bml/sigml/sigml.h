/* Lowers a SiGML document to a JSON message. A sign goes through these stages:
 *
 *     common/grammar   warns of what is not played
 *     manual/          reads the hands into a list of steps
 *     steps/           writes the steps as gestures
 *     nonmanual/       writes the face, the head and the trunk */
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
