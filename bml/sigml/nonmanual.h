/* Lowers a sign's <sign_nonmanual>. Its tiers run side by side. The items of one tier follow each
 * other, and share the time of the sign. */
#pragma once

#include "bml/sigml/element.h"
#include "bml/sigml/output.h"

/* The seconds that the sign's longest tier needs at speed 1; 0 if it has none. */
double tiers_seconds(Element sign);

/* Adds the tiers' behaviours over `time`, which lasts at least tiers_seconds over `speed`. */
void tiers_write(Element sign, Interval time, double speed);
