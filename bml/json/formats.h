/* The XML formats that are read, by their root element. */
#pragma once

#include "bml/xml/lowering.h"

/* Fills in the lowering's message. Returns false after reporting why the document is refused. */
bool formats_lower(Lowering *lowering, const XmlNode *root);
