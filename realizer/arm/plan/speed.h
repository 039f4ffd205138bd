/* Scans an arm's planned motion for the highest angular speed of any joint. */
#pragma once

#include "realizer/arm/ik/pose.h"

typedef struct {
    float excess; /* the speed divided by the limit, so over 1 is too fast */
    BmlTime time;
    BmlTime recheck_at; /* if the motion goes on past the scan, when to scan again; or BML_NEVER */
} SpeedPeak;

/* Scans from `now`, as far as the plan's budget allows. */
SpeedPeak speed_peak(const Trajectories *trajectories, Side side, BmlTime now);
