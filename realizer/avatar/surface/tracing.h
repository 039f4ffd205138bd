/* Tracing a volume round a set of triangles, row by row. */
#pragma once

#include "realizer/avatar/surface/facets.h"
#include "realizer/rig/volume.h"

/* The outline follows the outermost layer of `body`, so a mouth's inside does not dent it. Where
 * that has a hole, as a scalp that was left out under hair, it follows the innermost of `cover`. */
typedef struct {
    Facets body, cover;
} Layers;

void layers_clear(Layers *layers);

/* Fills in the rows of a volume whose bottom, top and middle are set. Returns false if the body is
 * at none of them. */
bool volume_trace(Volume *volume, const Layers *layers);
