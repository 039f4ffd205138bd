/* What a block can see of those before it. */
#pragma once

#include "bml/timeline/timeline.h"

typedef struct {
    const Timeline *timeline;
    uint64_t serial;   /* of the block that looks, which sees only older ones */
    bool removes_them; /* so a time that is not known now never will be */
} Viewpoint;

/* What the older blocks have need of, after `time`. The caller frees the items. */
Claims outside_claims(const Viewpoint *viewpoint, BmlTime time);

/* The viewpoint must last while the result is in use. */
Outside outside_from(Viewpoint *viewpoint);
