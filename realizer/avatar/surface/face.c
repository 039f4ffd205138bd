/* Locating the face by what its blendshapes move, and what that says of a model with no real bones.
 */
#include "realizer/avatar/surface/measure.h"
#include "realizer/gltf/accessor.h"

/* Of the vertices that a shape moves, each weighted by the square of its offset. */
typedef struct {
    double height, aside, total;
} Centroid;

static void add_primitive(Gltf *gltf, const Mesh *mesh, const Primitive *primitive, int index,
                          Centroid *centroid) {
    const cJSON *target = cJSON_GetArrayItem(member(primitive->json, "targets"), index);
    AccessorValues offsets =
        accessor_read(gltf, target, PATH_OF(gltf->meshes, primitive->mesh), "POSITION", 3);
    for (size_t i = 0; i < offsets.count && i < primitive->count; i++) {
        const float *offset = &offsets.values[3 * i];
        double weight = (double)offset[0] * offset[0] + (double)offset[1] * offset[1] +
                        (double)offset[2] * offset[2];
        Vector point = mesh->vertices.items[primitive->first + i].point;
        centroid->height += weight * point.y;
        centroid->aside += weight * fabsf(point.x);
        centroid->total += weight;
    }
    free(offsets.values);
}

static void add_target(Gltf *gltf, const Mesh *mesh, const FaceTarget *target, Centroid *centroid) {
    ARRAY_FOREACH(morph, target->morphs) {
        if (!gltf_spend(gltf, mesh->primitives.count)) {
            return;
        }
        ARRAY_FOREACH(primitive, mesh->primitives) {
            if (primitive->mesh == morph->mesh) {
                add_primitive(gltf, mesh, primitive, morph->index, centroid);
            }
        }
    }
}

/* All zero if the control moves nothing. */
static Centroid centroid_of(Gltf *gltf, const Mesh *mesh, const FaceMapper *mapper, int control) {
    Centroid sum = {0};
    ARRAY_FOREACH(link, mapper->links) {
        if (link->control == control) {
            add_target(gltf, mesh, &mapper->targets->all.items[link->weight], &sum);
        }
    }
    return sum.total > 0 ? (Centroid){sum.height / sum.total, sum.aside / sum.total, sum.total}
                         : sum;
}

/* A cartoon's eye pivots far inside the head, so its bone gives only the height reliably. */
FaceHints measure_face_hints(Gltf *gltf, const Mesh *mesh, const FaceMapper *mapper,
                             const Anatomy *anatomy) {
    Centroid lids = centroid_of(gltf, mesh, mapper, SHAPE_eyeBlinkLeft);
    Centroid lips = centroid_of(gltf, mesh, mapper, SHAPE_mouthPucker);
    FaceHints hints = {(float)lids.height, (float)lids.aside, (float)lips.height};
    if (!anatomy->is_missing[JOINT_LEFT_EYE]) {
        Vector eye = anatomy->joints[JOINT_LEFT_EYE];
        hints.eye_height = eye.y;
        hints.eye_aside = lids.total > 0 ? hints.eye_aside : fabsf(eye.x);
    }
    return hints;
}

/* Of the lids or else the mouth; NaN if their shapes move nothing. The mesh need only be upright.
 */
static float measure_face_height(Gltf *gltf, const Mesh *mesh, const FaceMapper *mapper) {
    static const int controls[] = {SHAPE_eyeBlinkLeft, SHAPE_mouthPucker, SHAPE_jawOpen};
    for (size_t i = 0; i < COUNT_OF(controls); i++) {
        Centroid centroid = centroid_of(gltf, mesh, mapper, controls[i]);
        if (centroid.total > 0) {
            return (float)centroid.height;
        }
    }
    return NAN;
}

/* ---- Models without bones ---- */

/* As a share of the mesh's height. A bust's eyes are below it, and a body's mouth above. */
static const float lowest_face_on_a_body = 0.8F;

/* As a share of the diagonal of the head's bounding box. */
static const float farthest_pivot = 0.5F;

static bool is_within(const Scene *scene, int node, int head) {
    return node == head || scene_is_under(scene, node, head);
}

static bool carries_a_skin_joint(const Scene *scene, int head) {
    bool carries = false;
    for (int at = scene->nodes[head].begin; at < scene->nodes[head].end; at++) {
        carries |= scene->nodes[scene->order.items[at]].is_skin_joint;
    }
    return carries;
}

static bool carries_the_face(const Gltf *gltf, const Scene *scene, int head,
                             const FaceMapper *mapper) {
    bool **is_driven = mapper_driven_morphs(mapper, gltf->meshes.count);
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

/* The mesh is read again in the T-pose, so this reading is not taken from the budget. */
static bool pivots_near_its_mesh(Gltf *gltf, const Skeleton *skeleton, const FaceMapper *mapper) {
    size_t budget = gltf->budget;
    Mesh mesh = mesh_read(gltf, skeleton, mapper);
    gltf->budget = budget;
    ARRAY_KEEP(vertex, mesh.vertices, vertex->joint >= JOINT_HEAD && vertex->joint <= JOINT_JAW);
    Box box = mesh_bounds(&mesh);
    mesh_clear(&mesh);
    Vector pivot = skeleton_position(skeleton, JOINT_HEAD);
    Vector nearest = glms_vec3_minv(glms_vec3_maxv(pivot, box.low), box.high);
    return box_is_empty(box) || magnitude(subtract(pivot, nearest)) <=
                                    farthest_pivot * magnitude(subtract(box.high, box.low));
}

static const char *fault_of_head(Gltf *gltf, const Skeleton *skeleton, const FaceMapper *mapper) {
    int head = skeleton->nodes[JOINT_HEAD];
    if (head == NONE || carries_a_skin_joint(skeleton->scene, head)) {
        return NULL;
    }
    if (!carries_the_face(gltf, skeleton->scene, head, mapper)) {
        return "it would leave part of the face behind";
    }
    return pivots_near_its_mesh(gltf, skeleton, mapper) ? NULL : "its origin is far from its mesh";
}

void unrigged_check_head(Gltf *gltf, Skeleton *skeleton, const FaceMapper *mapper) {
    const char *fault = fault_of_head(gltf, skeleton, mapper);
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
                            const FaceMapper *mapper) {
    Box bounds = mesh_bounds(mesh);
    float face = measure_face_height(gltf, mesh, mapper);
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
