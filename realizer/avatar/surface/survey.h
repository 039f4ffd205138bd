/* Measuring a body on its mesh. The mesh is in the rig's space and T-pose, and has its shells. */
#pragma once

#include "realizer/avatar/face/wiring.h"
#include "realizer/avatar/surface/mesh.h"
#include "realizer/rig/features.h"
#include "realizer/rig/rig.h"

/* Where the eyes and the mouth are, from the bones and from what their shapes move (hints.c). */
FaceHints survey_hints(Gltf *gltf, const Mesh *mesh, const Wiring *wiring, const Anatomy *anatomy);

/* The height of the lids or else the mouth, by what their shapes move; NaN if they move nothing.
 * The mesh need only be upright. */
float survey_face_height(Gltf *gltf, const Mesh *mesh, const Wiring *wiring);

typedef struct {
    bool head, trunk;
} Surveyed;

/* Sets whichever of the anatomy's volumes the mesh shows, leaving out hair and glasses (volumes.c).
 */
Surveyed survey_volumes(const Mesh *mesh, FaceHints hints, Anatomy *anatomy);

/* Moves each fingertip to the end of its finger's skin (hands.c). Returns whether any was found. */
bool survey_fingertips(const Mesh *mesh, Anatomy *anatomy);

/* Replaces the guessed thickness of the hands' parts, where the mesh shows it. */
void survey_flesh(const Mesh *mesh, BmlRig *rig);
