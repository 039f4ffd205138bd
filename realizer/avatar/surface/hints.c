#include "realizer/avatar/gltf/accessor.h"
#include "realizer/avatar/surface/survey.h"

/* The middle of what a shape moves, with each vertex counted by the square of how far. */
typedef struct {
    double height, aside, total;
} Movement;

static void add_patch(Gltf *gltf, const Mesh *mesh, const Patch *patch, int index,
                      Movement *movement) {
    const cJSON *target = cJSON_GetArrayItem(member(patch->json, "targets"), index);
    Values offsets = accessor_read(gltf, target, PATH_OF(gltf->meshes, patch->mesh), "POSITION", 3);
    for (size_t i = 0; i < offsets.count && i < patch->count; i++) {
        const float *offset = &offsets.values[3 * i];
        double weight = (double)offset[0] * offset[0] + (double)offset[1] * offset[1] +
                        (double)offset[2] * offset[2];
        Vector point = mesh->vertices.items[patch->first + i].point;
        movement->height += weight * point.y;
        movement->aside += weight * fabsf(point.x);
        movement->total += weight;
    }
    free(offsets.values);
}

static void add_target(Gltf *gltf, const Mesh *mesh, const FaceTarget *target, Movement *movement) {
    ARRAY_FOREACH(morph, target->morphs) {
        if (!gltf_spend(gltf, mesh->patches.count)) {
            return;
        }
        ARRAY_FOREACH(patch, mesh->patches) {
            if (patch->mesh == morph->mesh) {
                add_patch(gltf, mesh, patch, morph->index, movement);
            }
        }
    }
}

/* All zero if the control moves nothing. */
static Movement movement_of(Gltf *gltf, const Mesh *mesh, const Wiring *wiring, int control) {
    Movement sum = {0};
    ARRAY_FOREACH(link, wiring->links) {
        if (link->control == control) {
            add_target(gltf, mesh, &wiring->targets->all.items[link->weight], &sum);
        }
    }
    return sum.total > 0 ? (Movement){sum.height / sum.total, sum.aside / sum.total, sum.total}
                         : sum;
}

/* A cartoon's eye turns about a point far inside the head, so its bone has only the height right.
 */
FaceHints survey_hints(Gltf *gltf, const Mesh *mesh, const Wiring *wiring, const Anatomy *anatomy) {
    Movement lids = movement_of(gltf, mesh, wiring, SHAPE_eyeBlinkLeft);
    Movement lips = movement_of(gltf, mesh, wiring, SHAPE_mouthPucker);
    FaceHints hints = {(float)lids.height, (float)lids.aside, (float)lips.height};
    if (!anatomy->lacks[JOINT_LEFT_EYE]) {
        Vector eye = anatomy->joints[JOINT_LEFT_EYE];
        hints.eye_height = eye.y;
        hints.eye_aside = lids.total > 0 ? hints.eye_aside : fabsf(eye.x);
    }
    return hints;
}

float survey_face_height(Gltf *gltf, const Mesh *mesh, const Wiring *wiring) {
    static const int controls[] = {SHAPE_eyeBlinkLeft, SHAPE_mouthPucker, SHAPE_jawOpen};
    for (size_t i = 0; i < COUNT_OF(controls); i++) {
        Movement movement = movement_of(gltf, mesh, wiring, controls[i]);
        if (movement.total > 0) {
            return (float)movement.height;
        }
    }
    return NAN;
}
