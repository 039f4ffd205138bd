/* An avatar's model, with one more animation. The model's own JSON is edited, so that whatever bmld
 * does not understand is kept. */
#include "realizer/avatar/face/targets.h"
#include "realizer/export/gltf_builder.h"

#include <string.h>

/* glTF does not let a node be animated while it has a matrix. */
static void replace_matrix(const Gltf *gltf, const Scene *scene, int index) {
    cJSON *node = (cJSON *)gltf->nodes.items[index];
    if (member(node, "matrix")) {
        Trs trs = scene->nodes[index].in_file;
        cJSON_DeleteItemFromObjectCaseSensitive(node, "matrix");
        json_set(node, "translation", cJSON_CreateFloatArray(trs.position.raw, 3));
        json_set(node, "rotation", cJSON_CreateFloatArray(trs.rotation.raw, 4));
        json_set(node, "scale", cJSON_CreateFloatArray(trs.size.raw, 3));
    }
}

/* ---- Packing buffers and images ---- */

/* Where one of the model's buffers has gone. */
typedef struct {
    int buffer;
    size_t offset;
} Destination;

/* A buffer with no data is meshopt's fallback. It may have had a file for readers without meshopt.
 * That file is dropped, so the extension becomes required. */
static cJSON *copy_fallback_buffer(const cJSON *buffer, cJSON *root) {
    cJSON *copy = cJSON_Duplicate(buffer, true);
    const cJSON *packing = meshopt_extension(buffer);
    cJSON_DeleteItemFromObjectCaseSensitive(copy, "uri");
    if (!packing) {
        return copy;
    }
    cJSON *required = json_list(root, "extensionsRequired");
    const cJSON *name = NULL;
    cJSON_ArrayForEach(name, required) {
        if (cJSON_IsString(name) && strcmp(name->valuestring, packing->string) == 0) {
            return copy;
        }
    }
    cJSON_AddItemToArray(required, cJSON_CreateString(packing->string));
    return copy;
}

/* `slice` is a view, its meshopt extension, or NULL. */
static void redirect(const Gltf *gltf, const cJSON *slice, const Destination *destinations) {
    int buffer = index_below(member(slice, "buffer"), gltf->buffers.count);
    if (buffer != NONE) {
        uint64_t offset = destinations[buffer].offset + size_member(slice, "byteOffset");
        json_set((cJSON *)slice, "buffer", cJSON_CreateNumber(destinations[buffer].buffer));
        json_set((cJSON *)slice, "byteOffset", cJSON_CreateNumber((double)offset));
    }
}

static void pack_buffers(const Gltf *gltf, Builder *builder) {
    Destination *destinations =
        memory_allocate_array((size_t)gltf->buffers.count, sizeof(Destination));
    cJSON *fallbacks = cJSON_CreateArray();
    for (int i = 0; i < gltf->buffers.count; i++) {
        if (gltf->buffer_bytes[i].data) {
            destinations[i].offset = builder_add_bytes(builder, gltf->buffer_bytes[i]);
        } else {
            cJSON_AddItemToArray(fallbacks,
                                 copy_fallback_buffer(gltf->buffers.items[i], builder->root));
            destinations[i].buffer = cJSON_GetArraySize(fallbacks);
        }
    }
    for (int i = 0; i < gltf->views.count; i++) {
        redirect(gltf, gltf->views.items[i], destinations);
        redirect(gltf, meshopt_extension(gltf->views.items[i]), destinations);
    }
    json_set(builder->root, "buffers", fallbacks);
    free(destinations);
}

/* An image that cannot be read keeps its URI. Reading the avatar has warned of it. */
static void pack_image(cJSON *image, Builder *builder) {
    const char *uri = text_member(image, "uri");
    if (!uri) {
        return;
    }
    BmlBytes decoded = uri_is_data(uri) ? uri_decode_data(uri) : (BmlBytes){0};
    GltfFile file;
    BmlBytes bytes = uri_fetch(builder->job->model, uri, &file) ? decoded : file.bytes;
    const char *type = image_media_type(bytes);
    if (type) {
        cJSON_DeleteItemFromObjectCaseSensitive(image, "uri");
        json_set(image, "mimeType", cJSON_CreateString(type));
        json_set(image, "bufferView", cJSON_CreateNumber(builder_add_view(builder, bytes)));
    }
    free(file.path);
    free((char *)decoded.data);
}

/* ---- Bones ---- */

/* A node as a client poses it, after reparenting. The file keeps its own hierarchy, for its other
 * animations, so a reparented node gets keys that put it where a client would. */
typedef struct {
    int parent, joint; /* or NONE */
    Trs rest;
    bool is_reparented;
} PosedNode;

typedef struct {
    const BmlAvatar *avatar;
    PosedNode *nodes;
} PosedModel;

static Rotation rotation_from(const float numbers[4]) {
    return (Rotation){{numbers[0], numbers[1], numbers[2], numbers[3]}};
}

static PosedModel posed_model_create(const Scene *scene, const BmlAvatar *avatar) {
    PosedNode *nodes = memory_allocate_array((size_t)scene->count, sizeof(PosedNode));
    ARRAY_FOREACH(node, scene->order) {
        nodes[*node] =
            (PosedNode){scene->nodes[*node].parent, NONE, .rest = scene->nodes[*node].in_file};
    }
    size_t count = 0;
    const BmlReparenting *changes = bml_avatar_reparentings(avatar, &count);
    for (size_t i = 0; i < count; i++) {
        PosedNode *node = &nodes[changes[i].node];
        node->parent = changes[i].parent;
        node->is_reparented = true;
        node->rest.rotation = rotation_from(changes[i].rotation);
        memcpy(node->rest.position.raw, changes[i].position, sizeof(Vector));
        memcpy(node->rest.size.raw, changes[i].scale, sizeof(Vector));
    }
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        int node = bml_avatar_bone(avatar, joint).node;
        if (node != NONE) {
            nodes[node].joint = joint;
        }
    }
    return (PosedModel){avatar, nodes};
}

static Matrix posed_world(const PosedModel *model, int node, const TakeFrame *frame);

/* The hips' offset, converted from the rig's space to that of their parent node. */
static Vector hips_shift(const PosedModel *model, int parent, const TakeFrame *frame) {
    BmlPlacement placement = bml_avatar_placement(model->avatar);
    Vector in_scene =
        scale(rotate(inverse(rotation_from(placement.rotation)), frame->hips), 1 / placement.scale);
    return glms_mat4_mulv3(glms_mat4_inv(posed_world(model, parent, frame)), in_scene, 0);
}

static Trs posed(const PosedModel *model, int index, const TakeFrame *frame) {
    const PosedNode *node = &model->nodes[index];
    Trs trs = node->rest;
    if (node->joint != NONE) {
        BmlBone bone = bml_avatar_bone(model->avatar, node->joint);
        trs.rotation = compose(compose(rotation_from(bone.before), frame->joints[node->joint]),
                               rotation_from(bone.after));
    }
    if (node->joint == JOINT_HIPS) {
        trs.position = add(trs.position, hips_shift(model, node->parent, frame));
    }
    return trs;
}

/* The node's world transform; the identity for NONE. */
static Matrix posed_world(const PosedModel *model, int node, const TakeFrame *frame) {
    return node == NONE ? glms_mat4_identity()
                        : glms_mat4_mul(posed_world(model, model->nodes[node].parent, frame),
                                        trs_to_matrix(posed(model, node, frame)));
}

/* The node's transform relative to the parent that it has in the file. */
static Trs posed_in_file(const PosedModel *model, int node, const Node *original,
                         const TakeFrame *frame) {
    if (!model->nodes[node].is_reparented) {
        return posed(model, node, frame);
    }
    return trs_from_matrix(glms_mat4_mul(glms_mat4_inv(posed_world(model, original->parent, frame)),
                                         posed_world(model, node, frame)),
                           original->in_file.size);
}

static void animate_bone(const PosedModel *model, int node, const Node *original,
                         Builder *builder) {
    const ExportJob *job = builder->job;
    Rotation *rotations = memory_allocate_array(job->frame_count, sizeof(Rotation));
    Vector *positions = memory_allocate_array(job->frame_count, sizeof(Vector));
    for (size_t i = 0; i < job->frame_count; i++) {
        Trs trs = posed_in_file(model, node, original, &job->frames[i]);
        rotations[i] = trs.rotation;
        positions[i] = trs.position;
    }
    builder_animate_rotation(builder, node, rotations);
    if (model->nodes[node].is_reparented || model->nodes[node].joint == JOINT_HIPS) {
        builder_animate_position(builder, node, positions);
    } else {
        free(positions);
    }
}

static void animate_bones(const Gltf *gltf, const Scene *scene, Builder *builder) {
    PosedModel model = posed_model_create(scene, builder->job->avatar);
    ARRAY_FOREACH(node, scene->order) {
        if (model.nodes[*node].joint != NONE || model.nodes[*node].is_reparented) {
            replace_matrix(gltf, scene, *node);
            animate_bone(&model, *node, &scene->nodes[*node], builder);
        }
    }
    free(model.nodes);
}

/* ---- Morph targets ---- */

/* One of the avatar's weights, and one of the morph targets that it moves. */
typedef struct {
    int weight;
    BmlMorph morph;
} MorphLink;

typedef ARRAY(MorphLink) MorphLinks;

static int morph_count_of(const cJSON *mesh) {
    return cJSON_GetArraySize(member(cJSON_GetArrayItem(member(mesh, "primitives"), 0), "targets"));
}

/* The built-in avatar lists no morphs, because its weights are their names. */
static MorphLinks find_morph_links(const Gltf *gltf, const Scene *scene, const ExportJob *job) {
    FaceTargets targets = face_targets_read(gltf, scene);
    MorphLinks links = {0};
    for (int weight = 0; weight < bml_rig_weight_count(job->rig); weight++) {
        BmlTarget target = bml_avatar_target(job->avatar, weight);
        int namesake = face_targets_find(&targets, bml_rig_weight_name(job->rig, weight));
        if (target.morph_count == 0 && !target.expression && namesake != NONE) {
            const Morphs *morphs = &targets.all.items[namesake].morphs;
            target = (BmlTarget){morphs->items, .morph_count = morphs->count};
        }
        for (size_t i = 0; i < target.morph_count; i++) {
            ARRAY_PUSH(links, (MorphLink){weight, target.morphs[i]});
        }
    }
    face_targets_clear(&targets);
    return links;
}

/* A channel sets all of a mesh's targets, so those that no weight moves need their defaults. */
static void read_rest(const cJSON *defaults, const MorphLinks *links, float *rest, size_t count) {
    const cJSON *item = cJSON_IsArray(defaults) ? defaults->child : NULL;
    for (size_t i = 0; item && i < count; i++, item = item->next) {
        rest[i] = (float)item->valuedouble;
    }
    ARRAY_FOREACH(link, *links) {
        rest[link->morph.index] = 0;
    }
}

/* `links` are those of the node's mesh. */
static void animate_mesh(const Gltf *gltf, int node, const MorphLinks *links, Builder *builder) {
    const ExportJob *job = builder->job;
    const cJSON *mesh = gltf->meshes.items[links->items->morph.mesh];
    const cJSON *own_defaults = member(gltf->nodes.items[node], "weights");
    size_t count = (size_t)morph_count_of(mesh);
    float *keys = memory_allocate_array(job->frame_count, count * sizeof(float));
    read_rest(own_defaults ? own_defaults : member(mesh, "weights"), links, keys, count);
    for (size_t i = 1; i < job->frame_count; i++) {
        memcpy(keys + i * count, keys, count * sizeof(float));
    }
    size_t weight_count = (size_t)bml_rig_weight_count(job->rig);
    for (size_t i = 0; i < job->frame_count; i++) {
        const float *weights = job->weights + i * weight_count;
        ARRAY_FOREACH(link, *links) {
            keys[i * count + (size_t)link->morph.index] +=
                link->morph.weight * weights[link->weight];
        }
    }
    builder_animate_weights(builder, node, keys, count);
}

static void animate_morphs(const Gltf *gltf, const Scene *scene, Builder *builder) {
    MorphLinks all = find_morph_links(gltf, scene, builder->job);
    MorphLinks *by_mesh = memory_allocate_array((size_t)gltf->meshes.count, sizeof(MorphLinks));
    ARRAY_FOREACH(link, all) {
        ARRAY_PUSH(by_mesh[link->morph.mesh], *link);
    }
    ARRAY_FOREACH(node, scene->order) {
        int mesh = scene->nodes[*node].mesh;
        if (mesh != NONE && by_mesh[mesh].count > 0 && !builder->is_too_large) {
            replace_matrix(gltf, scene, *node);
            animate_mesh(gltf, *node, &by_mesh[mesh], builder);
        }
    }
    for (int mesh = 0; mesh < gltf->meshes.count; mesh++) {
        free(by_mesh[mesh].items);
    }
    free(by_mesh);
    free(all.items);
}

/* ---- The file ---- */

/* Whether the model has every node and morph target that the avatar refers to. */
static bool is_avatars_model(const Gltf *gltf, const Scene *scene, const BmlAvatar *avatar) {
    bool fits = true;
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        int node = bml_avatar_bone(avatar, joint).node;
        fits &= node == NONE || scene_has(scene, node);
    }
    size_t count = 0;
    const BmlReparenting *changes = bml_avatar_reparentings(avatar, &count);
    for (size_t i = 0; i < count; i++) {
        fits &= scene_has(scene, changes[i].node) && scene_has(scene, changes[i].parent);
    }
    for (int weight = 0; weight < bml_rig_weight_count(bml_avatar_rig(avatar)); weight++) {
        BmlTarget target = bml_avatar_target(avatar, weight);
        for (size_t i = 0; i < target.morph_count; i++) {
            BmlMorph morph = target.morphs[i];
            fits &= morph.mesh < gltf->meshes.count &&
                    morph.index < morph_count_of(gltf->meshes.items[morph.mesh]);
        }
    }
    return fits;
}

void glb_write(const ExportJob *job) {
    if (!job->model || !job->model->model.data) {
        report_add(job->errors, PATH_WHOLE("model"), "a glb needs the avatar's model");
        return;
    }
    Report report = {0};
    Gltf gltf;
    Scene scene = {0};
    if (gltf_open(&gltf, job->model, &report) && scene_read(&gltf, &scene) &&
        is_avatars_model(&gltf, &scene, job->avatar)) {
        Builder builder = builder_begin(job, gltf.root);
        pack_buffers(&gltf, &builder);
        for (int i = 0; i < gltf.images.count; i++) {
            pack_image((cJSON *)gltf.images.items[i], &builder);
        }
        animate_bones(&gltf, &scene, &builder);
        animate_morphs(&gltf, &scene, &builder);
        builder_finish(&builder);
    } else {
        report_add(job->errors, PATH_WHOLE("model"),
                   "the model is damaged, or is not the avatar's");
    }
    scene_clear(&scene);
    gltf_close(&gltf);
    report_clear(&report);
}
