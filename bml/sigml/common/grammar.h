/* The elements and attributes that are played, and where each may stand. The readers skip all
 * others. */
#pragma once

#include "bml/xml/lowering.h"

/* Warns of everything in a <hamgestural_sign> that is not played. */
void grammar_check(Lowering *lowering, const XmlNode *sign);

/* The first element that is played, of `node` and its later siblings; or NULL. */
const XmlNode *grammar_next(const XmlNode *node);

/* Declares `element`, each child of `owner` that is played. */
#define GRAMMAR_FOREACH(element, owner)                                                            \
    for (const XmlNode *(element) = grammar_next((owner)->child); (element);                       \
         (element) = grammar_next((element)->next))
