#include "realizer/avatar/mesh.h"

#include <assert.h>
#include <string.h>

enum { INFLUENCES = 4, MATRIX_NUMBERS = 16, VERTEX_COST = 16, PRIMITIVE_COST = 500 };
enum { MODE_TRIANGLES = 4, MODE_STRIP, MODE_FAN };

typedef struct {
    Matrix transform;
    int node, joint;
} SkinJoint;

typedef struct {
    Gltf *gltf;
    const Scene *scene;
    int *node_joints;
    bool *is_driven;
    Mesh mesh;

    /* Of the node that is being read. */
    int mesh_index;
    const cJSON *default_weights;
    SkinJoint rigid;
    ARRAY(SkinJoint) skin;
    const cJSON *last_attributes;
} Reading;

static void read_skin(Reading *reading, int index) {
    Gltf *gltf = reading->gltf;
    const cJSON *skin = gltf->skins.items[index];
    AccessorValues binds = accessor_read(gltf, skin, PATH_OF(gltf->skins, index),
                                         "inverseBindMatrices", MATRIX_NUMBERS);
    const cJSON *joint = NULL;
    cJSON_ArrayForEach(joint, member(skin, "joints")) {
        if (!gltf_spend(gltf, MATRIX_NUMBERS)) {
            break;
        }
        Matrix bind = glms_mat4_identity();
        if (reading->skin.count < binds.count) {
            memcpy(&bind, &binds.values[reading->skin.count * MATRIX_NUMBERS], sizeof bind);
        }
        ARRAY_PUSH(reading->skin,
                   (SkinJoint){glms_mat4_mul(reading->scene->nodes[joint->valueint].world, bind),
                               joint->valueint, reading->node_joints[joint->valueint]});
    }
    free(binds.values);
}

static Vector moved_by(const Reading *reading, const SkinJoint *influence, Vector point,
                       float weight) {
    Vector moved = glms_mat4_mulv3(influence->transform, point, 1);
    NodeSkin *skin = &reading->mesh.skins[influence->node];
    if (magnitude(moved) < LARGEST_MESH_VALUE && weight < LARGEST_MESH_VALUE) {
        *skin = (NodeSkin){skin->weight + weight, skin->vertices + 1,
                           add_scaled(skin->moment, moved, weight)};
    }
    return moved;
}

/* Twist bones and the like share their limb's joint, so their weights add up. */
static Vertex skinned(const Reading *reading, Vector point, const float *bones,
                      const float *weights) {
    Vector sum = {0};
    float total = 0;
    float shares[1 + JOINT_COUNT] = {0}; /* indexed by joint + 1, for NONE */
    int strongest = NONE;
    for (int i = 0; i < INFLUENCES; i++) {
        if (weights[i] > 0 && bones[i] >= 0 && bones[i] < (float)reading->skin.count) {
            const SkinJoint *influence = &reading->skin.items[(size_t)bones[i]];
            sum = add_scaled(sum, moved_by(reading, influence, point, weights[i]), weights[i]);
            total += weights[i];
            shares[1 + influence->joint] += weights[i];
            strongest =
                shares[1 + influence->joint] > shares[1 + strongest] ? influence->joint : strongest;
        }
    }
    return (Vertex){total > 0 ? scale(sum, 1 / total) : point, .joint = strongest,
                    .is_skinned = true};
}

/* Avatar generators keep the build of the body and the face in morph targets' default weights. */
static void apply_default_weights(const Reading *reading, const cJSON *primitive, const Path *path,
                                  AccessorValues points) {
    MorphRange morphs = reading->mesh.mapper->meshes[reading->mesh_index];
    const cJSON *targets = member(primitive, "targets");
    const cJSON *target = targets ? targets->child : NULL;
    const cJSON *weight = reading->default_weights ? reading->default_weights->child : NULL;
    for (int index = 0; target && weight && gltf_spend(reading->gltf, 1);
         index++, target = target->next, weight = weight->next) {
        double amount = cJSON_GetNumberValue(weight);
        bool is_driven = index < morphs.count && reading->is_driven[morphs.first + index];
        if (!(fabs(amount) > 0 && fabs(amount) < LARGEST_MESH_VALUE) || is_driven ||
            !gltf_spend(reading->gltf, PRIMITIVE_COST)) {
            continue;
        }
        AccessorValues offsets =
            accessor_read(reading->gltf, target, PATH_INDEX(path, (size_t)index), "POSITION", 3);
        for (size_t i = 0; i < 3 * offsets.count && i < 3 * points.count; i++) {
            points.values[i] += (float)amount * offsets.values[i];
        }
        free(offsets.values);
    }
}

static void read_vertices(Reading *reading, const cJSON *primitive, const Path *primitive_path) {
    Gltf *gltf = reading->gltf;
    const cJSON *attributes = member(primitive, "attributes");
    const Path *path = PATH_KEY(primitive_path, "attributes");
    const cJSON *skinning = reading->skin.count > 0 ? attributes : NULL;
    AccessorValues points = accessor_read(gltf, attributes, path, "POSITION", 3);
    apply_default_weights(reading, primitive, PATH_KEY(primitive_path, "targets"), points);
    AccessorValues bones = accessor_read(gltf, skinning, path, "JOINTS_0", INFLUENCES);
    AccessorValues weights = accessor_read(gltf, skinning, path, "WEIGHTS_0", INFLUENCES);
    bool is_skinned = bones.count >= points.count && weights.count >= points.count;
    reading->mesh.has_more_weights |= member(skinning, "WEIGHTS_1") != NULL;
    if (!points.values && member(attributes, "POSITION")) {
        reading->mesh.unreadable_because = "it is compressed with a newer meshopt format";
    }
    for (size_t i = 0; points.values && i < points.count && gltf_spend(gltf, VERTEX_COST); i++) {
        Vector point =
            VECTOR(points.values[3 * i], points.values[3 * i + 1], points.values[3 * i + 2]);
        Vertex vertex = is_skinned ? skinned(reading, point, &bones.values[INFLUENCES * i],
                                             &weights.values[INFLUENCES * i])
                                   : (Vertex){moved_by(reading, &reading->rigid, point, 1),
                                              .joint = reading->rigid.joint};
        vertex.unskinned = point;
        ARRAY_PUSH(reading->mesh.vertices,
                   magnitude(vertex.point) < LARGEST_MESH_VALUE ? vertex : (Vertex){.joint = NONE});
    }
    free(points.values);
    free(bones.values);
    free(weights.values);
}

static void read_triangles(Reading *reading, const Primitive *range, const Path *path, int mode) {
    AccessorValues indices = accessor_read(reading->gltf, range->json, path, "indices", 1);
    size_t count = member(range->json, "indices") ? indices.count : range->count;
    for (size_t last = 2; last < count && gltf_spend(reading->gltf, 3);
         last += mode == MODE_TRIANGLES ? 3 : 1) {
        const size_t places[] = {mode == MODE_FAN ? 0 : last - 2, last - 1, last};
        IndexedTriangle triangle;
        for (int corner = 0; corner < 3; corner++) {
            double index =
                indices.values ? (double)indices.values[places[corner]] : (double)places[corner];
            if (index < 0 || index >= (double)range->count) {
                gltf_fail(reading->gltf, PATH_KEY(path, "indices"),
                          "a triangle names vertex %.0f, and there are only %zu", index,
                          range->count);
                free(indices.values);
                return;
            }
            triangle.corners[corner] = (uint32_t)(range->first + (size_t)index);
        }
        ARRAY_PUSH(reading->mesh.triangles, triangle);
    }
    free(indices.values);
}

static bool can_go_on(const Reading *reading) {
    return !reading->mesh.unreadable_because && !reading->gltf->has_failed &&
           reading->gltf->budget > 0;
}

/* Unity's exporters give every primitive of a mesh the same vertices. */
static void read_primitive(Reading *reading, const cJSON *primitive, const Path *path) {
    Mesh *mesh = &reading->mesh;
    const cJSON *attributes = member(primitive, "attributes");
    uint64_t mode = member(primitive, "mode") ? size_member(primitive, "mode") : MODE_TRIANGLES;
    if (!gltf_spend(reading->gltf, PRIMITIVE_COST) || mode < MODE_TRIANGLES || mode > MODE_FAN) {
        return;
    }
    if (member(member(primitive, "extensions"), "KHR_draco_mesh_compression")) {
        mesh->unreadable_because = "it is compressed with Draco";
        return;
    }
    if (!reading->last_attributes ||
        size_member(attributes, "POSITION") != size_member(reading->last_attributes, "POSITION")) {
        size_t first = mesh->vertices.count;
        read_vertices(reading, primitive, path);
        ARRAY_PUSH(mesh->primitives, (Primitive){reading->mesh_index, primitive, first,
                                                 mesh->vertices.count - first});
        reading->last_attributes = attributes;
    }
    Primitive range = mesh->primitives.items[mesh->primitives.count - 1];
    range.json = primitive;
    if (range.count > 0 && can_go_on(reading)) {
        read_triangles(reading, &range, path, (int)mode);
    }
}

static void read_node(Reading *reading, int index) {
    Gltf *gltf = reading->gltf;
    const Node *node = &reading->scene->nodes[index];
    const cJSON *own_weights = member(gltf->nodes.items[index], "weights");
    reading->default_weights =
        own_weights ? own_weights : member(gltf->meshes.items[node->mesh], "weights");
    reading->mesh_index = node->mesh;
    reading->rigid = (SkinJoint){node->world, index, reading->node_joints[index]};
    reading->skin.count = 0;
    reading->last_attributes = NULL;
    if (node->skin != NONE) {
        read_skin(reading, node->skin);
    }
    const Path *path = PATH_KEY(PATH_OF(gltf->meshes, node->mesh), "primitives");
    const cJSON *primitives = member(gltf->meshes.items[node->mesh], "primitives");
    size_t number = 0;
    for (const cJSON *item = primitives ? primitives->child : NULL; item && can_go_on(reading);
         item = item->next) {
        read_primitive(reading, item, PATH_INDEX(path, number++));
    }
}

Mesh mesh_read(const Skeleton *skeleton, const FaceMapper *mapper) {
    Gltf *gltf = skeleton->scene->gltf;
    Reading reading = {gltf, skeleton->scene, skeleton_node_joints(skeleton),
                       mapper_driven_morphs(mapper), .mesh = {skeleton, .mapper = mapper}};
    reading.mesh.skins = gltf_allocate(gltf, reading.scene->count, sizeof(NodeSkin));
    ARRAY_FOREACH(node, reading.scene->order) {
        if (reading.scene->nodes[*node].mesh != NONE && can_go_on(&reading)) {
            read_node(&reading, *node);
        }
    }
    free(reading.is_driven);
    free(reading.skin.items);
    const char *unreadable_because = gltf->budget == 0
                                         ? "it is past the limit of about a million vertices"
                                         : reading.mesh.unreadable_because;
    if (unreadable_because || reading.mesh.triangles.count == 0) {
        mesh_clear(&reading.mesh);
        return (Mesh){skeleton, mapper,
                      .unreadable_because =
                          unreadable_because ? unreadable_because : "it has no triangles"};
    }
    return reading.mesh;
}

Mesh mesh_preview(const Skeleton *skeleton, const FaceMapper *mapper) {
    Gltf *gltf = skeleton->scene->gltf;
    size_t budget = gltf->budget;
    Mesh mesh = mesh_read(skeleton, mapper);
    gltf->budget = budget;
    return mesh;
}

void mesh_clear(Mesh *mesh) {
    free(mesh->vertices.items);
    free(mesh->triangles.items);
    free(mesh->primitives.items);
}

Box mesh_bounds(const Mesh *mesh) {
    Box box = EMPTY_BOX;
    ARRAY_FOREACH(vertex, mesh->vertices) {
        box = box_with(box, vertex->point);
    }
    return box;
}

/* ---- Islands ---- */

/* Any order that brings equal points together will do. */
static int compare_places(const void *a, const void *b) {
    const float *first = (*(const Vertex *const *)a)->point.raw;
    const float *second = (*(const Vertex *const *)b)->point.raw;
    int axis = 0;
    while (axis < 2 && first[axis] == second[axis]) {
        axis++;
    }
    return COMPARE(first[axis], second[axis]);
}

static uint32_t root_of(uint32_t *parents, uint32_t vertex) {
    while (parents[vertex] != vertex) {
        vertex = parents[vertex] = parents[parents[vertex]];
    }
    return vertex;
}

/* Union-find. The root of a set is its first vertex. */
static void join(uint32_t *parents, uint32_t a, uint32_t b) {
    a = root_of(parents, a);
    b = root_of(parents, b);
    parents[a > b ? a : b] = a > b ? b : a;
}

void mesh_find_islands(Mesh *mesh) {
    assert(mesh->island_count == 0);
    uint32_t count = (uint32_t)mesh->vertices.count;
    Vertex *vertices = mesh->vertices.items;
    uint32_t *parents = memory_allocate_array(count, sizeof *parents);
    const Vertex **sorted = memory_allocate_array(count, sizeof(Vertex *));
    for (uint32_t i = 0; i < count; i++) {
        parents[i] = i;
        sorted[i] = &vertices[i];
    }
    qsort(sorted, count, sizeof(Vertex *), compare_places);
    for (uint32_t i = 1; i < count; i++) {
        if (compare_places(&sorted[i - 1], &sorted[i]) == 0) {
            join(parents, (uint32_t)(sorted[i - 1] - vertices), (uint32_t)(sorted[i] - vertices));
        }
    }
    ARRAY_FOREACH(triangle, mesh->triangles) {
        join(parents, triangle->corners[0], triangle->corners[1]);
        join(parents, triangle->corners[0], triangle->corners[2]);
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t root = root_of(parents, i);
        vertices[i].island = root == i ? mesh->island_count++ : vertices[root].island;
    }
    free(sorted);
    free(parents);
}

/* ---- Rays ---- */

/* In barycentric units. Rays in the plane of symmetry run along edges, and must still hit. */
static const float edge_slack = 1e-4F;

Triangles triangles_of_joints(const Mesh *mesh, JointSet joints) {
    Triangles triangles = {0};
    ARRAY_FOREACH(indexed, mesh->triangles) {
        Triangle triangle;
        bool is_wanted = false;
        for (int corner = 0; corner < 3; corner++) {
            const Vertex *vertex = &mesh->vertices.items[indexed->corners[corner]];
            is_wanted |= (joints & joint_set(vertex->joint, 1)) != 0;
            triangle.corners[corner] = vertex->point;
            triangle.island = vertex->island;
        }
        if (is_wanted) {
            ARRAY_PUSH(triangles, triangle);
        }
    }
    return triangles;
}

Box triangles_bounds(const Triangles *triangles) {
    Box box = EMPTY_BOX;
    ARRAY_FOREACH(triangle, *triangles) {
        box = box_with(box_with(box_with(box, triangle->corners[0]), triangle->corners[1]),
                       triangle->corners[2]);
    }
    return box;
}

/* Möller and Trumbore (1997). A triangle parallel to the ray gives NaN, which fails each test. */
float triangle_distance(const Triangle *triangle, Ray ray) {
    Vector first = subtract(triangle->corners[1], triangle->corners[0]);
    Vector second = subtract(triangle->corners[2], triangle->corners[0]);
    Vector offset = subtract(ray.origin, triangle->corners[0]);
    Vector normal = cross(ray.direction, second);
    float inverse_area = 1 / dot(first, normal);
    float u = dot(offset, normal) * inverse_area;
    if (!(u >= -edge_slack && u <= 1 + edge_slack)) {
        return 0;
    }
    Vector lever = cross(offset, first);
    float v = dot(ray.direction, lever) * inverse_area;
    return v >= -edge_slack && u + v <= 1 + edge_slack ? fmaxf(dot(second, lever) * inverse_area, 0)
                                                       : 0;
}

Hits triangles_hit(const Triangles *triangles, Ray ray) {
    Hits hits = {0};
    ARRAY_FOREACH(triangle, *triangles) {
        float distance = triangle_distance(triangle, ray);
        if (distance > 0) {
            hits.nearest = hits.nearest == 0 ? distance : minimum(distance, hits.nearest);
            hits.farthest = maximum(distance, hits.farthest);
        }
    }
    return hits;
}
