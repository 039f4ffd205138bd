/* Reading the clock and the heap, and printing figures. */
#pragma once

#include <math.h>

#define NO_TARGET NAN

/* The CPU time that this thread has used. */
double gauge_microseconds(void);

/* What malloc has handed out and not had back, with its own overhead. */
double gauge_heap_bytes(void);

/* Prints one line of JSON. `measure` is a printf format, and must need no escaping. */
void gauge_report(double value, const char *unit, double target, const char *measure, ...)
    __attribute__((format(printf, 4, 5)));
