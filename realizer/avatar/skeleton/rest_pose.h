/* Bringing a model to the rig's space: upright, facing +Z, in a T-pose, in metres, on the origin.
 */
#pragma once

#include "realizer/avatar/skeleton/skeleton.h"

/* Whether the spine continues the line of the legs, as a quadruped's does not. */
bool skeleton_is_upright(const Skeleton *skeleton);

/* The rotation that stands the model up and faces it to +Z. `usual` is the one that its file format
 * implies, and counts where the bones do not show the facing. */
Rotation skeleton_facing(const Skeleton *skeleton, Rotation usual);

/* Rotates the limbs of an upright, forward-facing model into the T-pose. With `has_tolerance`, a
 * bone that is nearly there is left alone, so that a VRM keeps its own T-pose. */
void skeleton_set_t_pose(const Skeleton *skeleton, bool has_tolerance);

/* A point of the model is at point * factor + shift in the rig's space. */
typedef struct {
    float factor;
    Vector shift; /* metres */
    float size;   /* of the scaled body, relative to an ordinary adult */
} ModelScale;

/* Gives the size of a model that has too few bones. */
typedef struct {
    Box bounds;         /* in the model's units; may be empty */
    bool is_whole_body; /* or else it is a head */
} MeshExtent;

/* Whether the skeleton has a pair of joints that show its size. */
bool skeleton_has_size(const Skeleton *skeleton);

/* For a model in the T-pose. `factor` is metres per unit, or 0 to guess it, with a warning if the
 * guess is doubtful. */
ModelScale skeleton_find_scale(const Skeleton *skeleton, MeshExtent extent, float factor,
                               Report *report);
