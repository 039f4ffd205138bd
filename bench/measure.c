#include "bench/measure.h"

#include <malloc.h>
#include <stdarg.h>
#include <stdio.h>
#include <time.h>

double cpu_microseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

double heap_bytes(void) {
    struct mallinfo2 heap = mallinfo2();
    return (double)(heap.uordblks + heap.hblkhd);
}

void print_figure(double value, const char *unit, double target, const char *measure, ...) {
    va_list arguments;
    va_start(arguments, measure);
    printf("{\"measure\":\"");
    vprintf(measure, arguments);
    va_end(arguments);
    printf("\",\"value\":%.2f,\"unit\":\"%s\"", value, unit);
    if (!isnan(target)) {
        printf(",\"target\":%g", target);
    }
    printf("}\n");
    fflush(stdout);
}
