/* Judging by the mesh where a model has no real bones to go by. */
#pragma once

#include "realizer/avatar/surface/mesh.h"

/* Exporters call a face's mesh "Head", and leave its origin on the floor. Takes such a head away
 * from the skeleton, with its eyes and jaw, and warns. */
void unrigged_check_head(Gltf *gltf, Skeleton *skeleton, const Wiring *wiring);

/* Whether the face is as near the top of an upright mesh as it is on a whole body. */
bool unrigged_is_whole_body(Gltf *gltf, const Mesh *mesh, const Skeleton *skeleton,
                            const Wiring *wiring);

/* Gives the hips the vertices that follow no joint, or they would all count as the head's. */
void unrigged_mark_body(Mesh *mesh);
