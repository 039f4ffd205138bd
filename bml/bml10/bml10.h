/* BML 1.0, the XML standard, lowered to a message with "rules":"BML". */
#pragma once

#include "bml/xml/lowering.h"

#define BML10_NAMESPACE "http://www.bml-initiative.org/bml/bml-1.0"

bool bml10_is_root(const XmlNode *root);

/* Returns false if the block has no id, or something that it requires cannot be played. */
bool bml10_lower(Lowering *lowering, const XmlNode *root);
