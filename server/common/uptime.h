/* The daemon's monotonic clock. All characters share it, so that their frames fall due together. */
#pragma once

#include "base/clock.h"

#include <uv.h>

/* Sets the uptime to 0. Call it once, before there are threads. */
void uptime_start(void);

BmlTime uptime(void);

/* The uptime from which the loop's timers count: that of its last iteration, to the millisecond. */
BmlTime uptime_of_loop(const uv_loop_t *loop);
