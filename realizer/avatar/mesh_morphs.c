/* What the face's targets do to the mesh's vertices. */
#include "realizer/avatar/mesh.h"

static void add_primitive(const Mesh *mesh, const Primitive *primitive, BmlMorph morph,
                          VertexOffsets *offsets) {
    Gltf *gltf = mesh->skeleton->scene->gltf;
    const cJSON *target = cJSON_GetArrayItem(member(primitive->json, "targets"), morph.index);
    AccessorValues read =
        accessor_read(gltf, target, PATH_OF(gltf->meshes, primitive->mesh), "POSITION", 3);
    for (size_t i = 0; i < read.count && i < primitive->count; i++) {
        const float *xyz = &read.values[3 * i];
        Vector by = scale(VECTOR(xyz[0], xyz[1], xyz[2]), morph.weight);
        if (is_nonzero(by) && magnitude(by) < LARGEST_MESH_VALUE) {
            ARRAY_PUSH(*offsets, (VertexOffset){(uint32_t)(primitive->first + i), by});
        }
    }
    free(read.values);
}

static void add_target(const Mesh *mesh, int target, float gain, VertexOffsets *offsets) {
    ARRAY_FOREACH(morph, mesh->mapper->targets.items[target].morphs) {
        if (!gltf_spend(mesh->skeleton->scene->gltf, mesh->primitives.count)) {
            return;
        }
        ARRAY_FOREACH(primitive, mesh->primitives) {
            if (primitive->mesh == morph->mesh) {
                add_primitive(mesh, primitive,
                              (BmlMorph){morph->mesh, morph->index, gain * morph->weight}, offsets);
            }
        }
    }
}

VertexOffsets mesh_target_offsets(const Mesh *mesh, int target) {
    VertexOffsets offsets = {0};
    add_target(mesh, target, 1, &offsets);
    return offsets;
}

VertexOffsets mesh_control_offsets(const Mesh *mesh, int control) {
    VertexOffsets offsets = {0};
    ARRAY_FOREACH(link, mesh->mapper->links) {
        if (link->control == control) {
            add_target(mesh, link->weight, link->gain, &offsets);
        }
    }
    return offsets;
}
