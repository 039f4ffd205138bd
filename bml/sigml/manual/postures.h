/* Reads postures into steps. Each function reads the children of `owner` that are of its kind, and
 * the hands take the posture over `time`. */
#pragma once

#include "bml/sigml/manual/scope.h"

/* <handconfig> and <split_handconfig>. */
void postures_read_handconfigs(const Scope *scope, const XmlNode *owner, Interval time);

/* <location_bodyarm>, <location_hand>, <split_location> and <handconstellation>. */
void postures_read_locations(const Scope *scope, const XmlNode *owner, Interval time);
