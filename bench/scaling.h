/* How the cost of one character grows with what it is sent. */
#pragma once

#include "bench/repertoire.h"

/* What each of ten times as many may cost, against the usual number: 1 is linear, and 10 quadratic.
 */
#define LINEAR_TARGET 2.0

/* Plays each load at two sizes. Reports the worst of them, and each one too if `in_full`. */
void scaling_measure(const Repertoire *repertoire, bool in_full);
