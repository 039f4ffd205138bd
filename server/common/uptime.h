/* The clock of every character, so that their frames fall due together. */
#pragma once

#include "base/clock.h"

#include <uv.h>

enum { NANOSECONDS_A_MICROSECOND = 1000 }; /* libuv's unit, and ours */

/* Call it once, before there are threads. */
void uptime_start(void);

BmlTime uptime(void);

/* The time from which the loop's timers count, which is its last turn's, to the millisecond. */
BmlTime uptime_of_loop(const uv_loop_t *loop);
