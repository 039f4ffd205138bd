#include "realizer/export/gltf/model.h"

#include <string.h>

static void write_animated(const Gltf *gltf, const Scene *scene, const BmlAvatarFiles *files,
                           const Take *take, FILE *out, Report *errors) {
    Builder builder = {.root = gltf->root};
    model_pack(gltf, files, &builder);
    Animator animator = animator_begin(&builder, take);
    model_animate_bones(gltf, scene, take, &animator);
    model_animate_morphs(gltf, scene, take, &animator);
    animator_end(&animator);
    builder_finish(&builder, out, errors);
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

void glb_write(const Take *take, FILE *out, Report *errors) {
    if (!take->model || !take->model->model.data) {
        report_add(errors, PATH_WHOLE("model"), "a glb needs the avatar's model");
        return;
    }
    Report report = {0};
    Gltf gltf;
    Scene scene = {0};
    if (gltf_open(&gltf, take->model, &report) && scene_read(&gltf, &scene) &&
        has_bones(&scene, take->avatar)) {
        write_animated(&gltf, &scene, take->model, take, out, errors);
    } else {
        report_add(errors, PATH_WHOLE("model"), "the model is damaged, or is not the avatar's");
    }
    scene_clear(&scene);
    gltf_close(&gltf);
    report_clear(&report);
}
