/* Reads motions into steps. */
#pragma once

#include "bml/sigml/manual/scope.h"

/* Reads the motions among the children of `owner`, one after another from `start` seconds. Returns
 * when the last ends. */
double motions_read_sequence(const Scope *scope, const XmlNode *owner, double start);
