/* Gestural SiGML, as a message that signs it. */
#pragma once

#include "bml/xml/lowering.h"

/* Whether it is a <sigml>, or one sign. */
bool sigml_is_root(const XmlNode *root);

/* Whether XML that is too broken to have a root was meant for SiGML. */
bool sigml_is_mentioned(BmlBytes text);

/* Returns false if no sign of it can be played, or one is past a limit. */
bool sigml_lower(Lowering *lowering, const XmlNode *root);

/* The first of the root's signs, and the one after a sign; NULL past the last. These are all of its
 * elements, whether or not they are gestural. */
const XmlNode *sigml_first_sign(const XmlNode *root);
const XmlNode *sigml_next_sign(const XmlNode *sign);

/* Whether it is a <hamgestural_sign>. If not, it gets a warning that says what it is. */
bool sigml_is_gestural(Lowering *lowering, const XmlNode *sign);
