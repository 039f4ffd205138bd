/* Locating the face by what its blendshapes move, and judging a model that has no real bones. */
#include "realizer/avatar/measure.h"

#include <string.h>

/* Of the vertices that a shape moves, each weighted by the square of its offset. */
typedef struct {
    double height, aside, total;
} Centroid;

/* All zero if the control moves nothing. */
static Centroid centroid_of(const Mesh *mesh, int control) {
    Centroid sum = {0};
    VertexOffsets offsets = mesh_control_offsets(mesh, control);
    ARRAY_FOREACH(offset, offsets) {
        double weight = dot(offset->by, offset->by);
        Vector point = mesh->vertices.items[offset->vertex].point;
        sum.height += weight * point.y;
        sum.aside += weight * fabsf(point.x);
        sum.total += weight;
    }
    free(offsets.items);
    return sum.total > 0 ? (Centroid){sum.height / sum.total, sum.aside / sum.total, sum.total}
                         : sum;
}

/* A cartoon's eye pivots far inside the head, so its bone gives only the height reliably. */
FaceHints measure_face_hints(const Mesh *mesh, const Anatomy *anatomy) {
    Centroid lids = centroid_of(mesh, SHAPE_eyeBlinkLeft);
    Centroid lips = centroid_of(mesh, SHAPE_mouthPucker);
    FaceHints hints = {(float)lids.height, (float)lids.aside, (float)lips.height};
    if (!anatomy->is_missing[JOINT_LEFT_EYE]) {
        Vector eye = anatomy->joints[JOINT_LEFT_EYE];
        hints.eye_height = eye.y;
        hints.eye_aside = lids.total > 0 ? hints.eye_aside : fabsf(eye.x);
    }
    return hints;
}

/* ---- Models without bones ---- */

/* As a share of the mesh's height. A bust's eyes are below it, and a body's mouth above. */
static const float lowest_face_on_a_body = 0.8F;

/* As a share of the diagonal of the head's bounding box. */
static const float farthest_pivot = 0.5F;

static bool carries_a_skin_joint(const Scene *scene, int head) {
    bool carries = false;
    for (int at = scene->nodes[head].begin; at < scene->nodes[head].end; at++) {
        carries |= scene->nodes[scene->order.items[at]].is_skin_joint;
    }
    return carries;
}

static bool carries_the_face(const Scene *scene, int head, const FaceMapper *mapper) {
    bool *is_driven = mapper_driven_morphs(mapper);
    bool carries = true;
    ARRAY_FOREACH(index, scene->order) {
        const Node *node = &scene->nodes[*index];
        MorphRange morphs = node->mesh == NONE ? (MorphRange){0} : mapper->meshes[node->mesh];
        if (memchr(is_driven + morphs.first, true, (size_t)morphs.count)) {
            carries &=
                node->skin == NONE && (*index == head || scene_is_under(scene, *index, head));
        }
    }
    free(is_driven);
    return carries;
}

static bool pivots_near_its_mesh(const Skeleton *skeleton, const FaceMapper *mapper) {
    Mesh mesh = mesh_preview(skeleton, mapper);
    ARRAY_KEEP(vertex, mesh.vertices, vertex->joint >= JOINT_HEAD && vertex->joint <= JOINT_JAW);
    Box box = mesh_bounds(&mesh);
    mesh_clear(&mesh);
    Vector pivot = skeleton_position(skeleton, JOINT_HEAD);
    return box_is_empty(box) ||
           box_distance(box, pivot) <= farthest_pivot * magnitude(subtract(box.high, box.low));
}

void unrigged_check_head(Skeleton *skeleton, const FaceMapper *mapper) {
    const Gltf *gltf = skeleton->scene->gltf;
    int head = skeleton->nodes[JOINT_HEAD];
    if (head == NONE || carries_a_skin_joint(skeleton->scene, head)) {
        return;
    }
    bool has_face = carries_the_face(skeleton->scene, head, mapper);
    if ((has_face && pivots_near_its_mesh(skeleton, mapper)) || gltf->has_failed) {
        return;
    }
    report_add(gltf->report, PATH_OF(gltf->nodes, head),
               "this node is not used as head: it is no bone, and %s",
               has_face ? "its origin is far from its mesh"
                        : "it would leave part of the face behind");
    for (int joint = JOINT_HEAD; joint <= JOINT_JAW; joint++) {
        skeleton->nodes[joint] = NONE;
    }
}

/* The face's height is that of the lids, or else of the mouth, or else of the head's joint. */
bool unrigged_is_whole_body(const Mesh *mesh) {
    static const int controls[] = {SHAPE_eyeBlinkLeft, SHAPE_mouthPucker, SHAPE_jawOpen};
    const Skeleton *skeleton = mesh->skeleton;
    float face =
        skeleton_has(skeleton, JOINT_HEAD) ? skeleton_position(skeleton, JOINT_HEAD).y : NAN;
    Centroid centroid = {0};
    for (size_t i = 0; i < COUNT_OF(controls) && centroid.total == 0; i++) {
        centroid = centroid_of(mesh, controls[i]);
    }
    face = centroid.total > 0 ? (float)centroid.height : face;
    Box bounds = mesh_bounds(mesh);
    return face - bounds.low.y > lowest_face_on_a_body * (bounds.high.y - bounds.low.y) &&
           !box_is_empty(bounds);
}
