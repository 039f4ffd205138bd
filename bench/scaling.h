/* How the cost of one character grows with what it is sent. */
#pragma once

#include "bench/workload.h"

/* How much the cost per item may grow when there are ten times as many: 1 is linear, and 10
 * quadratic.
 */
#define LINEAR_TARGET 2.0

/* Plays each load at two sizes. Reports the worst of them, and each one too if `reports_each`. */
void scaling_measure(const Workload *workload, bool reports_each);
