#include "realizer/avatar/surface/unrigged.h"

#include "realizer/avatar/surface/survey.h"

/* As a share of the mesh's height. A bust's eyes are below it, and a body's mouth above. */
static const float lowest_face_on_a_body = 0.8F;

/* As a share of the diagonal of what the node carries. */
static const float farthest_pivot = 0.5F;

static bool is_within(const Scene *scene, int node, int head) {
    return node == head || scene_is_under(scene, node, head);
}

static bool carries_a_skin_joint(const Scene *scene, int head) {
    bool carries = false;
    for (int place = scene->nodes[head].place; place < scene->nodes[head].end; place++) {
        carries |= scene->nodes[scene->order.items[place]].is_skin_joint;
    }
    return carries;
}

static bool carries_the_face(const Gltf *gltf, const Scene *scene, int head, const Wiring *wiring) {
    bool **is_driven = wiring_driven_morphs(wiring, gltf->meshes.count);
    bool carries = true;
    ARRAY_FOREACH(index, scene->order) {
        const Node *node = &scene->nodes[*index];
        if (node->mesh != NONE && is_driven[node->mesh]) {
            carries &= node->skin == NONE && is_within(scene, *index, head);
        }
    }
    driven_morphs_free(is_driven, gltf->meshes.count);
    return carries;
}

/* The mesh is read again once it is in the T-pose, so this reading is not counted against it. */
static bool pivots_near_its_mesh(Gltf *gltf, const Skeleton *skeleton, const Wiring *wiring) {
    size_t effort_left = gltf->effort_left;
    Mesh mesh = mesh_read(gltf, skeleton, wiring);
    gltf->effort_left = effort_left;
    ARRAY_KEEP(vertex, mesh.vertices, vertex->joint >= JOINT_HEAD && vertex->joint <= JOINT_JAW);
    Box box = mesh_bounds(&mesh);
    mesh_clear(&mesh);
    Vector pivot = skeleton_position(skeleton, JOINT_HEAD);
    Vector nearest = glms_vec3_minv(glms_vec3_maxv(pivot, box.low), box.high);
    return box_is_empty(box) || magnitude(subtract(pivot, nearest)) <=
                                    farthest_pivot * magnitude(subtract(box.high, box.low));
}

static const char *fault_of_head(Gltf *gltf, const Skeleton *skeleton, const Wiring *wiring) {
    int head = skeleton->nodes[JOINT_HEAD];
    if (head == NONE || carries_a_skin_joint(skeleton->scene, head)) {
        return NULL;
    }
    if (!carries_the_face(gltf, skeleton->scene, head, wiring)) {
        return "it would leave part of the face behind";
    }
    return pivots_near_its_mesh(gltf, skeleton, wiring) ? NULL : "its origin is far from its mesh";
}

void unrigged_check_head(Gltf *gltf, Skeleton *skeleton, const Wiring *wiring) {
    const char *fault = fault_of_head(gltf, skeleton, wiring);
    if (!fault || gltf->has_failed) {
        return;
    }
    report_add(gltf->report, PATH_OF(gltf->nodes, skeleton->nodes[JOINT_HEAD]),
               "this node is not used as head: it is no bone, and %s", fault);
    for (int joint = JOINT_HEAD; joint <= JOINT_JAW; joint++) {
        skeleton->nodes[joint] = NONE;
    }
}

bool unrigged_is_whole_body(Gltf *gltf, const Mesh *mesh, const Skeleton *skeleton,
                            const Wiring *wiring) {
    Box bounds = mesh_bounds(mesh);
    float face = survey_face_height(gltf, mesh, wiring);
    if (isnan(face) && skeleton_has(skeleton, JOINT_HEAD)) {
        face = skeleton_position(skeleton, JOINT_HEAD).y;
    }
    return face - bounds.low.y > lowest_face_on_a_body * (bounds.high.y - bounds.low.y) &&
           !box_is_empty(bounds);
}

void unrigged_mark_body(Mesh *mesh) {
    ARRAY_FOREACH(vertex, mesh->vertices) {
        vertex->joint = vertex->joint == NONE ? JOINT_HIPS : vertex->joint;
    }
}
