/* Turns a block's pins and constraints into times. */
#pragma once

#include "bml/scheduler/task.h"

/* Gives every task its times, as far as they can be known, for a block that starts at `start` on
 * the character's clock. Points that are not fixed come no earlier than `floor`, from that start.
 * What cannot hold fails, with a warning. */
void solve(Scheduler *scheduler, BmlTime start, BmlTime floor, bool is_running, Report *report);
