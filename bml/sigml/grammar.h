/* Which elements and attributes are played, and where. The readers pass over all others. */
#pragma once

#include "bml/xml/lowering.h"

/* Warns of everything in a <hamgestural_sign> that is not played. */
void grammar_check(Lowering *lowering, const XmlNode *sign);

/* Whether the element is played where it stands. */
bool grammar_allows(const XmlNode *element);

/* `node` or the first after it that is played, or NULL. */
const XmlNode *grammar_from(const XmlNode *node);

/* Declares `element`, each child of `owner` that is played. */
#define GRAMMAR_FOREACH(element, owner)                                                            \
    for (const XmlNode *(element) = grammar_from((owner)->child); (element);                       \
         (element) = grammar_from((element)->next))
