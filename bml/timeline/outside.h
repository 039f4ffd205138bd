/* References to the points of other blocks. */
#pragma once

#include "bml/timeline/timeline.h"

typedef struct {
    const Timeline *timeline;
    uint64_t serial; /* of the block that looks, which sees only older ones */
} Viewpoint;

/* The viewpoint must last while the result is in use. */
Outside outside_from(Viewpoint *viewpoint);
