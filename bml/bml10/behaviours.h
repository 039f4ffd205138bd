/* Lowers one behaviour element of BML 1.0 to a JSON behaviour. */
#pragma once

#include "bml/bml10/element.h"

/* Adds it to the message. Returns false, after a warning, if it is dropped. */
bool bml10_lower_behaviour(Element element);
