/* Turns a block's pins and constraints into times. */
#pragma once

#include "bml/scheduler/task.h"

/* Gives every task its times, as far as they can be known. `start` and `now` are as for
 * scheduler_solve. What cannot hold fails, with a warning. */
void solve(Scheduler *scheduler, BmlTime start, BmlTime now, Report *report);
