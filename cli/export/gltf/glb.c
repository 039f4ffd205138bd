#include "cli/export/gltf/model.h"

#include <string.h>

/* A model's files, as they were when its rig was made. */
typedef struct {
    const Assets *assets;
    const Asset *model;
} Source;

static bool ends_with(const char *text, const char *end) {
    return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

/* A user's model is the asset /avatars/NAME/FILE, perhaps with a private folder before NAME. */
static const Asset *find_model(const Resources *resources, const AvatarEntry *avatar_entry) {
    size_t index = (size_t)(avatar_entry - resources->catalog.avatars.items);
    if (index >= resources->setup.avatars.count) {
        return assets_find(&resources->assets, "/character.glb");
    }
    char *end = memory_format("/%s/%s", avatar_entry->name,
                              basename(resources->setup.avatars.items[index].file));
    const Asset *found = NULL;
    ARRAY_FOREACH(asset, resources->assets) {
        found = !found && ends_with(asset->path, end) ? asset : found;
    }
    free(end);
    return found;
}

static BmlBytes fetch(void *context, const char *relative) {
    const Source *source = context;
    const char *model = source->model->path;
    char *path = memory_format("%.*s%s", (int)(basename(model) - model), model, relative);
    const Asset *asset = assets_find(source->assets, path);
    free(path);
    return asset ? asset->bytes : (BmlBytes){0};
}

static bool write_animated(const Gltf *gltf, const Scene *scene, const BmlAvatarFiles *files,
                           const Take *take, FILE *out) {
    Builder builder = {.root = gltf->root};
    model_pack(gltf, files, &builder);
    Animator animator = animator_begin(&builder, take);
    model_animate_bones(gltf, scene, take, &animator);
    model_animate_morphs(gltf, scene, take, &animator);
    animator_end(&animator);
    return builder_finish(&builder, out);
}

/* Only the built-in model can fail this, since its rig was not made from it. */
static bool has_bones(const Scene *scene, const BmlAvatar *avatar) {
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        int node = bml_avatar_bone(avatar, joint).node;
        if (node != NONE && (node >= scene->count || scene->nodes[node].end == 0)) {
            return false;
        }
    }
    return true;
}

static bool explain_absence(void) {
    fputs("bmld: the built-in character's model, character.glb, is missing from the pages or "
          "damaged; build them with scripts/build-web, or give --avatar\n",
          stderr);
    return false;
}

bool glb_write(const Take *take, FILE *out) {
    Source source = {&take->resources->assets, find_model(take->resources, take->avatar_entry)};
    if (!source.model) {
        return explain_absence();
    }
    BmlAvatarFiles files = {source.model->bytes, .fetch = fetch, .context = &source};
    Report report = {0};
    Gltf gltf;
    Scene scene = {0};
    bool is_sound = gltf_open(&gltf, &files, &report) && scene_read(&gltf, &scene) &&
                    has_bones(&scene, take->avatar_entry->avatar);
    bool written = is_sound ? write_animated(&gltf, &scene, &files, take, out) : explain_absence();
    scene_clear(&scene);
    gltf_close(&gltf);
    report_clear(&report);
    return written;
}
