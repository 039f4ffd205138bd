/* The blendshapes of each face lexeme. */
#pragma once

#include "bml/model/behaviour.h"
#include "realizer/face/shapes.h"

/* Adds the lexeme to `blend`. `sweep` runs from 0 to 1 over the behaviour, and moves LIP_WIPE's
 * tongue from one side to the other. */
void lexeme_blend(LexemeUse use, float sweep, Blend *blend);
