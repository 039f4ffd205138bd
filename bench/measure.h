/* Reading the clock and the heap, and printing figures. */
#pragma once

#include <math.h>

#define NO_TARGET NAN

/* The CPU time that this thread has used. */
double cpu_microseconds(void);

/* The bytes that are allocated and not yet freed, with malloc's own overhead. */
double heap_bytes(void);

/* Prints one line of JSON. `measure` is a printf format, and must need no escaping. */
void print_figure(double value, const char *unit, double target, const char *measure, ...)
    __attribute__((format(printf, 4, 5)));
