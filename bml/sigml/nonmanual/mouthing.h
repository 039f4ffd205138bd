/* SAMPA, as a speech behaviour. */
#pragma once

#include "bml/sigml/attributes.h"
#include "bml/sigml/score/score.h"

/* Seconds at an ordinary pace; 0 if there is no sound in it. */
double mouthing_seconds(const char *sampa);

/* Warns of the first character that is not SAMPA. */
void mouthing_write(Element source, const char *sampa, Stretch time);
