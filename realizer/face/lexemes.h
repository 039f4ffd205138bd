/* What each face lexeme does to the shapes. */
#pragma once

#include "bml/model/behaviour.h"
#include "realizer/face/shapes.h"

/* Adds the lexeme to `blend`. `sweep` runs from 0 to 1 over the behaviour, for the lexemes that
 * travel as they go. */
void lexeme_blend(LexemeUse use, float sweep, Blend *blend);
