/* From a model's bytes to a BmlAvatar: match the blendshapes, find the bones, bring the model to
 * the rig's space, measure its surface, and build the rig. */
#include "realizer/avatar/avatar.h"
#include "realizer/avatar/overrides.h"
#include "realizer/avatar/vrm.h"
#include "realizer/rig/proportions.h"

#include <assert.h>
#include <string.h>

static const float largest_body_metres = 20, smallest_arm_metres = 0.01F;

typedef struct {
    BmlAvatar *avatar;
    Overrides overrides;
    Gltf gltf;
    Vrm vrm;
    Scene scene;
    Skeleton skeleton;
    FaceMapper mapper;
    Mesh mesh;
    float size; /* relative to an ordinary adult */
    Anatomy anatomy;
} Importer;

static bool find_shapes(Importer *importer) {
    importer->mapper = mapper_create(&importer->scene);
    vrm_read_face(importer->vrm, &importer->scene, &importer->mapper);
    return overrides_match_shapes(&importer->overrides, &importer->mapper);
}

/* The turn that the file's format implies, to face +Z. */
static Rotation usual_facing(const Importer *importer) {
    return importer->vrm.is_v0 ? rotation_about(Y_AXIS, GLM_PIf) : IDENTITY_ROTATION;
}

static bool find_bones(Importer *importer) {
    Skeleton *skeleton = &importer->skeleton;
    *skeleton = skeleton_create(&importer->scene);
    importer->avatar->has_bone_map = vrm_read_bones(importer->vrm, skeleton);
    if (importer->gltf.has_failed || !overrides_apply_bones(&importer->overrides, skeleton)) {
        return false;
    }
    if (!importer->avatar->has_bone_map) {
        bool is_head_given = skeleton_has(skeleton, JOINT_HEAD);
        Mesh mesh = mesh_preview(skeleton, &importer->mapper);
        skeleton->skins = mesh.skins;
        mesh_clear(&mesh);
        if (importer->gltf.has_failed) {
            return false;
        }
        skeleton_search(skeleton, rotate(usual_facing(importer), Z_AXIS));
        if (!is_head_given) {
            unrigged_check_head(skeleton, &importer->mapper);
        }
        overrides_apply_bones(&importer->overrides, skeleton);
    }
    if (importer->gltf.has_failed) {
        return false;
    }
    skeleton_repair(skeleton);
    return true;
}

static bool map_face(Importer *importer) {
    mapper_complete(&importer->mapper, &importer->skeleton);
    if (importer->mapper.morph_count > 0 && importer->mapper.links.count == 0 &&
        !importer->mapper.passed_limits) {
        report_add(
            importer->gltf.report, NULL, "the face cannot move, because its morph targets %s",
            importer->mapper.targets.count == 0
                ? "have no names; export it with them"
                : "have no known names; `bmld rig` lists them, and --overrides can map them");
    }
    return overrides_check_routes(&importer->overrides, &importer->mapper, &importer->skeleton);
}

static bool is_humanoid(Importer *importer) {
    const Skeleton *skeleton = &importer->skeleton;
    if (!skeleton_has(skeleton, JOINT_HEAD) &&
        !skeleton_has(skeleton, JOINT_LEFT_ARM + ARM_UPPER) &&
        !skeleton_has(skeleton, JOINT_RIGHT_ARM + ARM_UPPER) && importer->mapper.links.count == 0) {
        return gltf_fail(
            &importer->gltf, NULL,
            "this is not a humanoid: it has no face shapes, and its %zu nodes have neither the "
            "shape of a body nor the name of a head or an arm; if it is one, name its bones with "
            "--overrides",
            importer->scene.order.count);
    }
    return importer->avatar->has_bone_map || skeleton_is_upright(skeleton) ||
           gltf_fail(&importer->gltf, NULL,
                     "this is not a humanoid: its spine lies across its legs, as on four feet");
}

/* Scales the mesh too. The vertices of a body with no bones go to the hips, since those that follow
 * no joint count as the head. */
static ModelScale find_scale(Importer *importer) {
    Mesh *mesh = &importer->mesh;
    bool is_boneless_body = skeleton_size(mesh->skeleton) == 0 && unrigged_is_whole_body(mesh);
    if (importer->gltf.has_failed) {
        return (ModelScale){.factor = 1};
    }
    ModelScale scaling = skeleton_find_scale(mesh->skeleton, importer->overrides.scale,
                                             mesh_bounds(mesh), is_boneless_body);
    ARRAY_FOREACH(vertex, mesh->vertices) {
        vertex->point = add_scaled(scaling.shift, vertex->point, scaling.factor);
        vertex->joint = is_boneless_body && vertex->joint == NONE ? JOINT_HIPS : vertex->joint;
    }
    if (is_boneless_body) {
        report_add(
            importer->gltf.report, NULL,
            "the body cannot move, because its nodes have neither the shape nor the names of "
            "a skeleton; if it has bones, name them with --overrides");
    }
    return scaling;
}

static bool move_to_rig_space(Importer *importer) {
    Scene *scene = &importer->scene;
    Rotation facing = skeleton_facing(&importer->skeleton, usual_facing(importer));
    scene_transform(scene, 1, facing, (Vector){0});
    skeleton_set_t_pose(&importer->skeleton, importer->avatar->has_bone_map);
    importer->mesh = mesh_read(&importer->skeleton, &importer->mapper);

    ModelScale scaling = find_scale(importer);
    scene_transform(scene, scaling.factor, IDENTITY_ROTATION, scaling.shift);
    importer->size = scaling.size;
    BmlPlacement *placement = &importer->avatar->placement;
    memcpy(placement->position, scaling.shift.raw, sizeof placement->position);
    memcpy(placement->rotation, facing.raw, sizeof placement->rotation);
    placement->scale = scaling.factor;
    return !importer->gltf.has_failed;
}

static void warn_of_unread_mesh(const Mesh *mesh, const Gltf *gltf) {
    if (mesh->unreadable_because) {
        report_add(gltf->report, NULL,
                   "the mesh cannot be measured, because %s; places on the body are estimated from "
                   "its proportions",
                   mesh->unreadable_because);
    } else if (gltf->budget == 0) {
        report_add(gltf->report, NULL,
                   "morph targets past the limit of about a million vertices are ignored in "
                   "measuring the face");
    }
    if (mesh->has_more_weights) {
        report_add(
            gltf->report, NULL,
            "skin weights past the limit of 4 for each vertex are ignored in measuring the mesh");
    }
}

static bool measure_surface(Importer *importer) {
    Anatomy *anatomy = &importer->anatomy;
    Mesh *mesh = &importer->mesh;
    Measured *measured = &importer->avatar->measured;
    skeleton_fill_missing(&importer->skeleton, importer->size, anatomy);
    mesh_find_islands(mesh);
    measure_drop_props(mesh, anatomy);
    FaceHints hints = measure_face_hints(mesh, anatomy);
    measure_expressions(mesh, &importer->mapper);
    *measured = measure_volumes(mesh, hints, anatomy);
    if (!measured->head) {
        fit_default_head(anatomy, importer->size);
    }
    if (!measured->trunk) {
        fit_default_trunk(anatomy, importer->size);
    }
    measured->hands = measure_fingertips(mesh, anatomy);
    sites_lay_out(anatomy, hints);
    if (importer->gltf.has_failed) {
        return false;
    }
    warn_of_unread_mesh(mesh, &importer->gltf);
    return overrides_apply_sites(&importer->overrides, anatomy);
}

/* Written so that NaN is out of range. */
static bool are_in_range(const Vector *points, size_t count) {
    bool within = true;
    for (size_t i = 0; i < count; i++) {
        within &= magnitude(points[i]) < largest_body_metres;
    }
    return within;
}

static bool is_playable(Importer *importer) {
    const Anatomy *anatomy = &importer->anatomy;
    bool playable = are_in_range(anatomy->joints, JOINT_COUNT);
    for (Side side = SIDE_LEFT; side <= SIDE_RIGHT; side++) {
        const Vector *arm = &anatomy->joints[first_arm_joint(side)];
        playable &= are_in_range(anatomy->fingertips[side_index(side)], FINGER_COUNT) &&
                    magnitude(subtract(arm[ARM_LOWER], arm[ARM_UPPER])) > smallest_arm_metres &&
                    magnitude(subtract(arm[ARM_HAND], arm[ARM_LOWER])) > smallest_arm_metres;
    }
    for (Site site = 0; site < SITE_COUNT; site++) {
        for (SiteSide site_side = 0; site_side < SITE_SIDE_COUNT; site_side++) {
            playable &= are_in_range(&anatomy->sites[site][site_side].point, 1);
        }
    }
    return playable || gltf_fail(&importer->gltf, NULL,
                                 "this has not the proportions of a body: with %g m to its unit, a "
                                 "part of it is over %g m away, or an arm's bone under %g m long",
                                 (double)importer->avatar->placement.scale,
                                 (double)largest_body_metres, (double)smallest_arm_metres);
}

static const char *keep_text(BmlAvatar *avatar, const char *text) {
    return pool_add(&avatar->pool, memory_copy_text(text));
}

/* A pose's rotations are in the rig's axes. `before` converts them to the parent node's. */
static void keep_bones(const Importer *importer) {
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        BmlBone *bone = &importer->avatar->bones[joint];
        bone->node = importer->skeleton.nodes[joint];
        if (bone->node != NONE) {
            const Node *node = &importer->scene.nodes[bone->node];
            bone->node_name = keep_text(importer->avatar, node->name);
            memcpy(bone->before, glms_quat_normalize(inverse(node->parent_rotation)).raw,
                   sizeof bone->before);
            memcpy(bone->after, glms_quat_normalize(node->world_rotation).raw, sizeof bone->after);
            importer->avatar->translations[joint] = node->in_file.position;
        }
    }
    if (skeleton_has(&importer->skeleton, JOINT_HIPS)) {
        const Node *hips = &importer->scene.nodes[importer->skeleton.nodes[JOINT_HIPS]];
        importer->avatar->rig_to_hips_parent = glms_mat4_pick3(
            glms_mat4_mul(trs_to_matrix(hips->in_file), glms_mat4_inv(hips->world)));
    }
}

/* The rig's weights are a subsequence of the targets. */
static void keep_targets(Importer *importer) {
    BmlAvatar *avatar = importer->avatar;
    const FaceMap *face = &avatar->rig->face;
    ARRAY_FOREACH(target, importer->mapper.targets) {
        size_t next = avatar->targets.count;
        if (next < face->weights.count &&
            strcmp(face->weights.items[next].name, target->name) == 0) {
            ARRAY_PUSH(avatar->targets, (BmlTarget){target->morphs.items, target->morphs.count,
                                                    keep_text(avatar, target->expression)});
            pool_add(&avatar->pool, target->morphs.items);
            target->morphs.items = NULL;
        } else {
            ARRAY_PUSH(avatar->unused_targets, keep_text(avatar, target->name));
        }
    }
    assert(avatar->targets.count == face->weights.count);
    memcpy(avatar->mappings, importer->mapper.kinds, sizeof avatar->mappings);
}

static void import(Importer *importer, const BmlAvatarFiles *files) {
    BmlAvatar *avatar = importer->avatar;
    if (!overrides_read(&importer->overrides, files->overrides,
                        &avatar->reports[BML_IN_OVERRIDES]) ||
        !gltf_open(&importer->gltf, files, &avatar->reports[BML_IN_MODEL]) ||
        !scene_read(&importer->gltf, &importer->scene)) {
        return;
    }
    Vrm vrm = importer->vrm = vrm_find(&importer->gltf);
    avatar->format =
        (const char *[]){"glTF 2.0", "VRM 1.0", "VRM 0.x"}[(vrm.json != NULL) + vrm.is_v0];
    if (find_shapes(importer) && find_bones(importer) && map_face(importer) &&
        is_humanoid(importer) && move_to_rig_space(importer) && measure_surface(importer) &&
        is_playable(importer)) {
        avatar->rig = rig_create(&importer->anatomy, mapper_build(&importer->mapper));
        measure_hand_thickness(&importer->mesh, avatar->rig, SIDE_LEFT);
        measure_hand_thickness(&importer->mesh, avatar->rig, SIDE_RIGHT);
        keep_bones(importer);
        keep_targets(importer);
        avatar->reparentings = importer->scene.reparentings;
        importer->scene.reparentings = (Reparentings){0};
        ARRAY_FOREACH(file, importer->gltf.external_files) {
            ARRAY_PUSH(avatar->external_files,
                       (GltfFile){keep_text(avatar, file->path), file->bytes});
        }
    }
}

BmlAvatar *bml_avatar_read(const BmlAvatarFiles *files) {
    BmlAvatar *avatar = memory_allocate(sizeof *avatar);
    Importer *importer = memory_allocate(sizeof *importer);
    importer->avatar = avatar;
    import(importer, files);
    if (!avatar->rig) { /* the other file's warnings would be read as errors */
        report_clear(&avatar->reports[importer->gltf.has_failed ? BML_IN_OVERRIDES : BML_IN_MODEL]);
    }
    assert(avatar->rig || avatar->reports[0].issues.count + avatar->reports[1].issues.count > 0);
    mesh_clear(&importer->mesh);
    mapper_clear(&importer->mapper);
    scene_clear(&importer->scene);
    gltf_close(&importer->gltf);
    cJSON_Delete(importer->overrides.root);
    free(importer);
    return avatar;
}
