/* <rpt_motion>: copies the steps of a motion forwards, backwards, or for the other hand. */
#pragma once

#include "bml/sigml/manual/scope.h"

/* Repeats the steps from index `first` on, which take `time`, as the attributes of `node` say.
 * With `alternates`, the hands are out of phase. Returns when the last pass ends. */
double repetition_read(const Scope *scope, const XmlNode *node, size_t first, Interval time,
                       bool alternates);
