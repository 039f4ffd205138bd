/* A model's units and origin. It is upright and in the T-pose already. */
#pragma once

#include "realizer/avatar/skeleton/skeleton.h"

/* A point of the model is at point * factor + shift in the rig's space. */
typedef struct {
    float factor;
    Vector shift;
    float size; /* of the body, after that, as a share of an ordinary adult's */
} Fit;

/* What the mesh shows, for a model with too few bones to go by. */
typedef struct {
    Box bounds;         /* may be empty */
    bool is_whole_body; /* or else it is a head */
} Outline;

/* Whether the skeleton has two joints by which to tell its size. */
bool sizing_has_measure(const Skeleton *skeleton);

/* `factor` is metres to a unit, or 0 to work it out, with a warning if the result is doubtful. */
Fit sizing_fit(const Skeleton *skeleton, Outline outline, float factor, Report *report);
