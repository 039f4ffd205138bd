/* How the cost of one character grows with what it is sent. */
#pragma once

#include "bench/repertoire.h"

/* Reports each kind of load at ten times its size, and the slowest frame that any caused. */
void scaling_measure(const Repertoire *repertoire);
