/* <sign_nonmanual>. Its tiers run side by side. The items of one follow each other, and share the
 * time of the sign. */
#pragma once

#include "bml/sigml/score/score.h"
#include "bml/xml/lowering.h"

/* The seconds that its longest tier needs. */
double tiers_seconds(Lowering *lowering, const XmlNode *nonmanual);

/* `time` is at least that long, once it is multiplied by the sign's `speed`. */
void tiers_write(Lowering *lowering, const XmlNode *nonmanual, Stretch time, double speed);
