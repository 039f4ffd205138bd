/* Lowers a block of BML 1.0, the XML standard, to a JSON message with "rules":"BML". */
#pragma once

#include "bml/xml/lowering.h"

bool bml10_is_root(const XmlNode *root);

/* Returns false, after reporting why, if the whole block is refused: its id or its namespace is
 * wrong, it is too large, or something that it requires cannot be played. */
bool bml10_lower(Lowering *lowering, const XmlNode *root);
