/* An avatar's model, with one more animation. The model's own JSON is edited, so that whatever bmld
 * does not understand is kept. */
#include "realizer/export/gltf_builder.h"

#include <string.h>

/* glTF does not let a node be animated while it has a matrix. */
static void replace_matrix(const Scene *scene, int index) {
    cJSON *node = (cJSON *)scene->gltf->nodes.items[index];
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

static void forget_meshopt(cJSON *root, const char *list) {
    cJSON *names = cJSON_GetObjectItemCaseSensitive(root, list);
    for (int i = cJSON_GetArraySize(names) - 1; i >= 0; i--) {
        const char *name = cJSON_GetStringValue(cJSON_GetArrayItem(names, i));
        if (name && strstr(name, "_meshopt_compression")) {
            cJSON_DeleteItemFromArray(names, i);
        }
    }
    if (cJSON_GetArraySize(names) == 0) {
        cJSON_DeleteItemFromObjectCaseSensitive(root, list);
    }
}

static bool can_decompress(Gltf *gltf) {
    bool can = true;
    for (int i = 0; can && i < gltf->views.count; i++) {
        can = !meshopt_extension(gltf->views.items[i]) || view_read(gltf, i).data;
    }
    return can;
}

/* `can_decompress` has read the view. */
static void decompress(Gltf *gltf, int index, Builder *builder) {
    cJSON *view = (cJSON *)gltf->views.items[index];
    BmlBytes bytes = view_read(gltf, index);
    json_set(view, "buffer", cJSON_CreateNumber(0));
    json_set(view, "byteOffset", cJSON_CreateNumber((double)builder_add_bytes(builder, bytes)));
    json_set(view, "byteLength", cJSON_CreateNumber((double)bytes.length));
    cJSON *extensions = cJSON_GetObjectItemCaseSensitive(view, "extensions");
    cJSON_Delete(cJSON_DetachItemViaPointer(extensions, (cJSON *)meshopt_extension(view)));
}

/* Blender refuses meshopt's compression, so it is undone, unless it is in a newer format. */
static void pack_buffers(Gltf *gltf, Builder *builder) {
    Destination *destinations = gltf_allocate(gltf, gltf->buffers.count, sizeof(Destination));
    cJSON *fallbacks = cJSON_CreateArray();
    bool decompresses = can_decompress(gltf);
    for (int i = 0; i < gltf->buffers.count; i++) {
        if (gltf->buffer_bytes[i].data) {
            destinations[i].offset = builder_add_bytes(builder, gltf->buffer_bytes[i]);
        } else if (!decompresses) {
            cJSON_AddItemToArray(fallbacks,
                                 copy_fallback_buffer(gltf->buffers.items[i], builder->root));
            destinations[i].buffer = cJSON_GetArraySize(fallbacks);
        }
    }
    for (int i = 0; i < gltf->views.count; i++) {
        const cJSON *packing = meshopt_extension(gltf->views.items[i]);
        if (packing && decompresses) {
            decompress(gltf, i, builder);
        } else {
            redirect(gltf, gltf->views.items[i], destinations);
            redirect(gltf, packing, destinations);
        }
    }
    if (decompresses) {
        forget_meshopt(builder->root, "extensionsUsed");
        forget_meshopt(builder->root, "extensionsRequired");
    }
    json_set(builder->root, "buffers", fallbacks);
}

/* An image that cannot be read keeps its URI. Reading the avatar has warned of it. */
static void pack_images(Gltf *gltf, Builder *builder) {
    for (int i = 0; i < gltf->images.count; i++) {
        cJSON *image = (cJSON *)gltf->images.items[i];
        const char *uri = text_member(image, "uri");
        GltfFile file;
        if (uri && !gltf_fetch(gltf, uri, &file) && image_media_type(file.bytes)) {
            cJSON_DeleteItemFromObjectCaseSensitive(image, "uri");
            json_set(image, "mimeType", cJSON_CreateString(image_media_type(file.bytes)));
            json_set(image, "bufferView",
                     cJSON_CreateNumber(builder_add_view(builder, file.bytes)));
        }
    }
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

static PosedModel posed_model_create(const Scene *scene, const BmlAvatar *avatar) {
    PosedNode *nodes = gltf_allocate(scene->gltf, scene->count, sizeof(PosedNode));
    ARRAY_FOREACH(node, scene->order) {
        nodes[*node] =
            (PosedNode){scene->nodes[*node].parent, NONE, .rest = scene->nodes[*node].in_file};
    }
    ARRAY_FOREACH(change, avatar->reparentings) {
        Trs rest = {.rotation = rotation_from(change->rotation)};
        memcpy(rest.position.raw, change->position, sizeof(Vector));
        memcpy(rest.size.raw, change->scale, sizeof(Vector));
        nodes[change->node] = (PosedNode){change->parent, NONE, rest, .is_reparented = true};
    }
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        if (avatar->bones[joint].node != NONE) {
            nodes[avatar->bones[joint].node].joint = joint;
        }
    }
    return (PosedModel){avatar, nodes};
}

static Matrix posed_world(const PosedModel *model, int node, const TakeFrame *frame);

/* The hips' offset, converted from the rig's space to that of their parent node. */
static Vector hips_shift(const PosedModel *model, int parent, const TakeFrame *frame) {
    BmlPlacement placement = model->avatar->placement;
    Vector in_scene =
        scale(rotate(inverse(rotation_from(placement.rotation)), frame->hips), 1 / placement.scale);
    return glms_mat4_mulv3(glms_mat4_inv(posed_world(model, parent, frame)), in_scene, 0);
}

static Trs posed(const PosedModel *model, int index, const TakeFrame *frame) {
    const PosedNode *node = &model->nodes[index];
    Trs trs = node->rest;
    if (node->joint != NONE) {
        BmlBone bone = model->avatar->bones[node->joint];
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

static void animate_bones(const Scene *scene, Builder *builder) {
    const BmlTake *take = builder->take;
    PosedModel model = posed_model_create(scene, take->avatar);
    ARRAY_FOREACH(index, scene->order) {
        const PosedNode *node = &model.nodes[*index];
        if (node->joint == NONE && !node->is_reparented) {
            continue;
        }
        for (size_t i = 0; i < take->frames.count; i++) {
            Trs trs = posed_in_file(&model, *index, &scene->nodes[*index], &take->frames.items[i]);
            builder->rotations[i] = trs.rotation;
            builder->positions[i] = trs.position;
        }
        replace_matrix(scene, *index);
        builder_animate_rotation(builder, *index);
        if (node->is_reparented || node->joint == JOINT_HIPS) {
            builder_animate_position(builder, *index);
        }
    }
}

/* ---- Morph targets ---- */

/* One of the avatar's weights, and one of the morph targets that it moves. */
typedef struct {
    size_t weight;
    BmlMorph morph;
} MorphLink;

typedef ARRAY(MorphLink) MorphLinks;

/* The built-in avatar lists no targets, because its weights have the morph targets' names. */
static void link_by_names(Gltf *gltf, int mesh, const FaceMap *face, MorphLinks *links) {
    int count = morph_count_of(gltf->meshes.items[mesh]);
    const char **names = morph_names_of(gltf, mesh, count);
    for (int index = 0; index < count; index++) {
        for (size_t weight = 0; names[index] && weight < face->weights.count; weight++) {
            if (strcmp(names[index], face->weights.items[weight].name) == 0) {
                ARRAY_PUSH(*links, (MorphLink){weight, {mesh, index, 1}});
            }
        }
    }
}

/* `links` are those of the node's mesh. A channel sets all of a mesh's morph targets, so those that
 * no weight moves get their defaults. */
static void animate_mesh(const Gltf *gltf, int node, const MorphLinks *links, Builder *builder) {
    const BmlTake *take = builder->take;
    const cJSON *mesh = gltf->meshes.items[links->items->morph.mesh];
    const cJSON *defaults = member(gltf->nodes.items[node], "weights");
    defaults = defaults ? defaults : member(mesh, "weights");
    size_t count = (size_t)morph_count_of(mesh);
    float *keys = memory_allocate_array(take->frames.count, count * sizeof(float));
    const cJSON *item = cJSON_IsArray(defaults) ? defaults->child : NULL;
    for (size_t i = 0; item && i < count; i++, item = item->next) {
        keys[i] = (float)item->valuedouble;
    }
    ARRAY_FOREACH(link, *links) {
        keys[link->morph.index] = 0;
    }
    for (size_t i = 1; i < take->frames.count; i++) {
        memcpy(keys + i * count, keys, count * sizeof(float));
    }
    for (size_t i = 0; i < take->frames.count; i++) {
        const float *weights = take->weights.items + i * take->avatar->rig->face.weights.count;
        ARRAY_FOREACH(link, *links) {
            keys[i * count + (size_t)link->morph.index] +=
                link->morph.weight * weights[link->weight];
        }
    }
    builder_animate_weights(builder, node, keys, count);
    free(keys);
}

static void animate_morphs(const Scene *scene, Builder *builder) {
    Gltf *gltf = scene->gltf;
    const BmlAvatar *avatar = builder->take->avatar;
    MorphLinks *by_mesh = gltf_allocate(gltf, gltf->meshes.count, sizeof(MorphLinks));
    for (size_t weight = 0; weight < avatar->targets.count; weight++) {
        BmlTarget target = avatar->targets.items[weight];
        for (size_t i = 0; i < target.morph_count; i++) {
            ARRAY_PUSH(by_mesh[target.morphs[i].mesh], (MorphLink){weight, target.morphs[i]});
        }
    }
    for (int mesh = 0; mesh < gltf->meshes.count; mesh++) {
        if (avatar->targets.count == 0) {
            link_by_names(gltf, mesh, &avatar->rig->face, &by_mesh[mesh]);
        }
        pool_add(&gltf->pool, by_mesh[mesh].items);
    }
    ARRAY_FOREACH(node, scene->order) {
        int mesh = scene->nodes[*node].mesh;
        if (mesh != NONE && by_mesh[mesh].count > 0 && !builder->is_too_large) {
            replace_matrix(scene, *node);
            animate_mesh(gltf, *node, &by_mesh[mesh], builder);
        }
    }
}

/* ---- The file ---- */

/* Whether the model has every node and morph target that the avatar refers to. */
static bool is_avatars_model(const Scene *scene, const BmlAvatar *avatar) {
    const GltfList *meshes = &scene->gltf->meshes;
    bool fits = true;
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        fits &= avatar->bones[joint].node == NONE || scene_has(scene, avatar->bones[joint].node);
    }
    ARRAY_FOREACH(change, avatar->reparentings) {
        fits &= scene_has(scene, change->node) && scene_has(scene, change->parent);
    }
    ARRAY_FOREACH(target, avatar->targets) {
        for (size_t i = 0; i < target->morph_count; i++) {
            BmlMorph morph = target->morphs[i];
            fits &= morph.mesh < meshes->count &&
                    morph.index < morph_count_of(meshes->items[morph.mesh]);
        }
    }
    return fits;
}

void glb_write(BmlTake *take, FILE *out) {
    if (!take->options.model || !take->options.model->model.data) {
        report_add(&take->errors, PATH_WHOLE("model"), "a glb needs the avatar's model");
        return;
    }
    Report report = {0};
    Gltf gltf;
    Scene scene = {0};
    if (gltf_open(&gltf, take->options.model, &report) && scene_read(&gltf, &scene) &&
        is_avatars_model(&scene, take->avatar)) {
        Builder builder = builder_begin(take, gltf.root);
        pack_buffers(&gltf, &builder);
        pack_images(&gltf, &builder);
        animate_bones(&scene, &builder);
        animate_morphs(&scene, &builder);
        builder_finish(&builder, out);
    } else {
        report_add(&take->errors, PATH_WHOLE("model"),
                   "the model is damaged, or is not the avatar's");
    }
    scene_clear(&scene);
    gltf_close(&gltf);
    report_clear(&report);
}
