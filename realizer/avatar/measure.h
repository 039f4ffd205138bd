/* Measuring a body on its mesh. */
#pragma once

#include "realizer/avatar/mesh.h"
#include "realizer/rig/sites.h"

/* ---- For a mesh in the rig's space and T-pose, with its islands found ---- */

/* Where the eyes and the mouth are, from the eye bones and from what the blendshapes move. */
FaceHints measure_face_hints(const Mesh *mesh, const Anatomy *anatomy);

/* Tells the mapper, which is the mesh's own, how its emotions must make room for blinks and speech.
 */
void measure_expressions(const Mesh *mesh, FaceMapper *mapper);

/* The parts that the mesh shows. The others are estimated. */
typedef struct {
    bool head, trunk, hands;
} Measured;

/* Sets each of the anatomy's volumes that the mesh shows, leaving out hair and glasses. */
Measured measure_volumes(const Mesh *mesh, FaceHints hints, Anatomy *anatomy);

/* Gives PROP_JOINT to the vertices of what the hands hold, such as weapons. */
void measure_drop_props(Mesh *mesh, const Anatomy *anatomy);

/* Moves each fingertip to the end of its finger's skin. Returns whether any was found. */
bool measure_fingertips(const Mesh *mesh, Anatomy *anatomy);

/* Replaces the estimated thickness of each part of a hand, where the mesh shows it. */
void measure_hand_thickness(const Mesh *mesh, BmlRig *rig, Side side);

/* ---- For a model that may have no real bones ---- */

/* Exporters call a face's mesh "Head", and leave its origin on the floor. Removes such a head from
 * the skeleton, with its eyes and jaw, and warns. */
void unrigged_check_head(Skeleton *skeleton, const FaceMapper *mapper);

/* Whether the face is as near the top of an upright mesh as it is on a whole body. */
bool unrigged_is_whole_body(const Mesh *mesh);
