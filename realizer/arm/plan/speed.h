/* Probing an arm's coming motion for the fastest turn of any joint. */
#pragma once

#include "realizer/arm/ik/pose.h"

typedef struct {
    float excess; /* that speed over the top speed */
    BmlTime time;
    BmlTime unseen_from; /* when to look again, if the motion goes on past what was seen; or
                            BML_NEVER */
} Peak;

Peak speed_peak(const Trajectories *trajectories, Side side, BmlTime now);
