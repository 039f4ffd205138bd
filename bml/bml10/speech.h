/* Lowers <speech>: its <text>, or the SSML of its best <description>, becomes a `say`. */
#pragma once

#include "bml/bml10/element.h"

/* Returns false, after a warning, if there is nothing to say. */
bool bml10_lower_speech(Element element);
