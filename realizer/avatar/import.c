/* From a model's bytes to a BmlAvatar: match the blendshapes, find the bones, bring the model to
 * the rig's space, measure its surface, and build the rig. */
#include "realizer/avatar/avatar.h"
#include "realizer/avatar/overrides.h"
#include "realizer/avatar/skeleton/missing_joints.h"
#include "realizer/avatar/skeleton/rest_pose.h"
#include "realizer/avatar/surface/measure.h"
#include "realizer/avatar/vrm.h"
#include "realizer/rig/proportions.h"
#include "realizer/rig/sites.h"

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
    FaceTargets targets;
    FaceMapper mapper;
    Mesh mesh;
    float size; /* relative to an ordinary adult */
    Anatomy anatomy;
} Importer;

static bool find_shapes(Importer *importer) {
    importer->targets = face_targets_read(&importer->gltf, &importer->scene);
    vrm_read_expressions(importer->vrm, &importer->gltf, &importer->scene, &importer->targets);
    importer->mapper = mapper_create(&importer->targets, vrm_read_look_at(importer->vrm));
    if (!overrides_apply_shapes(&importer->overrides, &importer->mapper)) {
        return false;
    }
    mapper_match_names(&importer->mapper);
    return overrides_apply_gains(&importer->overrides, &importer->mapper);
}

/* A pose only rotates joints, so a hand without an arm cannot be moved to a place. */
static void warn_of_armless_hands(const Skeleton *skeleton, Report *report) {
    for (Side side = SIDE_LEFT; side <= SIDE_RIGHT; side++) {
        int arm = first_arm_joint(side);
        int lacking = arm + (skeleton_has(skeleton, arm + ARM_UPPER) ? ARM_LOWER : ARM_UPPER);
        if (skeleton_has(skeleton, arm + ARM_HAND) && !skeleton_has(skeleton, lacking)) {
            report_add(report, NULL,
                       "%s will not reach where gestures send it, because there is no %s; if the "
                       "model has one, name it with --overrides",
                       joint_table[arm + ARM_HAND].name, joint_table[lacking].name);
        }
    }
}

static bool find_bones(Importer *importer) {
    Skeleton *skeleton = &importer->skeleton;
    *skeleton = skeleton_create(&importer->scene);
    importer->avatar->has_bone_map = vrm_read_bones(importer->vrm, &importer->gltf, skeleton);
    if (importer->gltf.has_failed || !overrides_apply_bones(&importer->overrides, skeleton)) {
        return false;
    }
    if (!importer->avatar->has_bone_map) {
        bool is_head_given = skeleton_has(skeleton, JOINT_HEAD);
        skeleton_find_by_names(skeleton);
        if (!is_head_given) {
            unrigged_check_head(&importer->gltf, skeleton, &importer->mapper);
        }
        overrides_apply_bones(&importer->overrides, skeleton);
    }
    if (importer->gltf.has_failed) {
        return false;
    }
    skeleton_reparent_twins(skeleton);
    skeleton_prune(skeleton, importer->gltf.report);
    skeleton_reparent_joints(skeleton, importer->gltf.report);
    warn_of_armless_hands(skeleton, importer->gltf.report);
    return true;
}

static bool map_face(Importer *importer) {
    mapper_complete(&importer->mapper, &importer->skeleton);
    if (importer->targets.has_unnamed && importer->mapper.links.count == 0) {
        report_add(
            importer->gltf.report, NULL,
            "the face cannot move, because its morph targets have no names; export it with them");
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
            "this is not a humanoid: it has no face shapes, and none of its %zu nodes is "
            "named as a head or an arm; if it is one, name its bones with --overrides",
            importer->scene.order.count);
    }
    return importer->avatar->has_bone_map || skeleton_is_upright(skeleton) ||
           gltf_fail(&importer->gltf, NULL,
                     "this is not a humanoid: its spine lies across its legs, as on four feet");
}

static ModelScale find_scale(Importer *importer) {
    Gltf *gltf = &importer->gltf;
    const Skeleton *skeleton = &importer->skeleton;
    MeshExtent extent = {
        mesh_bounds(&importer->mesh),
        !skeleton_has_size(skeleton) &&
            unrigged_is_whole_body(gltf, &importer->mesh, skeleton, &importer->mapper)};
    if (gltf->has_failed) {
        return (ModelScale){.factor = 1};
    }
    ModelScale scaling =
        skeleton_find_scale(skeleton, extent, importer->overrides.scale, gltf->report);
    mesh_place(&importer->mesh, scaling.factor, scaling.shift);
    if (extent.is_whole_body) {
        unrigged_mark_body(&importer->mesh);
        report_add(gltf->report, NULL,
                   "the body cannot move, because no node is named as one of its bones; if it has "
                   "bones, name them with --overrides");
    }
    return scaling;
}

static bool move_to_rig_space(Importer *importer) {
    Scene *scene = &importer->scene;
    Rotation facing =
        skeleton_facing(&importer->skeleton,
                        importer->vrm.is_v0 ? rotation_about(Y_AXIS, GLM_PIf) : IDENTITY_ROTATION);
    scene_transform(scene, 1, facing, (Vector){0});
    skeleton_set_t_pose(&importer->skeleton, importer->avatar->has_bone_map);
    importer->mesh = mesh_read(&importer->gltf, &importer->skeleton, &importer->mapper);

    ModelScale scaling = find_scale(importer);
    scene_transform(scene, scaling.factor, IDENTITY_ROTATION, scaling.shift);
    importer->size = scaling.size;
    BmlPlacement *placement = &importer->avatar->placement;
    memcpy(placement->position, scaling.shift.raw, sizeof placement->position);
    memcpy(placement->rotation, facing.raw, sizeof placement->rotation);
    placement->scale = scaling.factor;
    return !importer->gltf.has_failed;
}

static bool measure_surface(Importer *importer) {
    Anatomy *anatomy = &importer->anatomy;
    Mesh *mesh = &importer->mesh;
    skeleton_complete(&importer->skeleton, importer->size, anatomy);
    mesh_find_islands(mesh);
    FaceHints hints = measure_face_hints(&importer->gltf, mesh, &importer->mapper, anatomy);
    MeasuredVolumes measured = measure_volumes(mesh, hints, anatomy);
    if (!measured.head) {
        fit_default_head(anatomy, importer->size);
    }
    if (!measured.trunk) {
        fit_default_trunk(anatomy, importer->size);
    }
    if (mesh->unreadable_because) {
        report_add(importer->gltf.report, NULL,
                   "the mesh cannot be measured, because %s; places on the body are estimated from "
                   "its proportions",
                   mesh->unreadable_because);
    }
    importer->avatar->measured.head = measured.head;
    importer->avatar->measured.trunk = measured.trunk;
    importer->avatar->measured.hands = measure_fingertips(mesh, anatomy);
    sites_lay_out(anatomy, hints);
    return !importer->gltf.has_failed && overrides_apply_sites(&importer->overrides, anatomy);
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

/* A pose's rotations are in the rig's axes. `before` converts them to those of the node's parent.
 */
static void keep_bones(const Importer *importer) {
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        BmlBone *bone = &importer->avatar->bones[joint];
        bone->node = importer->skeleton.nodes[joint];
        if (bone->node != NONE) {
            const Node *node = &importer->scene.nodes[bone->node];
            bone->node_name = memory_copy_text(node->name);
            memcpy(bone->before, glms_quat_normalize(inverse(node->parent_rotation)).raw,
                   sizeof bone->before);
            memcpy(bone->after, glms_quat_normalize(node->world_rotation).raw, sizeof bone->after);
        }
    }
}

/* The rig's weights are a subsequence of the targets. */
static void keep_targets(Importer *importer) {
    BmlAvatar *avatar = importer->avatar;
    const FaceMap *face = &avatar->rig->face;
    ARRAY_FOREACH(target, importer->targets.all) {
        size_t next = avatar->targets.count;
        if (next < face->weights.count &&
            strcmp(face->weights.items[next].name, target->name) == 0) {
            ARRAY_PUSH(avatar->targets, (BmlTarget){target->morphs.items, target->morphs.count,
                                                    memory_copy_text(target->expression)});
            target->morphs = (Morphs){0};
        } else {
            ARRAY_PUSH(avatar->unused_targets, memory_copy_text(target->name));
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
        measure_hand_thickness(&importer->mesh, avatar->rig);
        keep_bones(importer);
        keep_targets(importer);
        avatar->reparentings = importer->scene.reparentings;
        importer->scene.reparentings = (Reparentings){0};
        avatar->external_files = importer->gltf.external_files;
        importer->gltf.external_files = (GltfFiles){0};
    }
}

BmlAvatar *bml_avatar_read(const BmlAvatarFiles *files) {
    BmlAvatar *avatar = memory_allocate(sizeof *avatar);
    Importer *importer = memory_allocate(sizeof *importer);
    importer->avatar = avatar;
    import(importer, files);
    if (!avatar->rig) { /* only one file has errors; the other's warnings would be read as errors
                           too */
        report_clear(&avatar->reports[importer->gltf.has_failed ? BML_IN_OVERRIDES : BML_IN_MODEL]);
    }
    assert(avatar->rig || avatar->reports[0].issues.count + avatar->reports[1].issues.count > 0);
    mesh_clear(&importer->mesh);
    free(importer->mapper.links.items);
    face_targets_clear(&importer->targets);
    scene_clear(&importer->scene);
    gltf_close(&importer->gltf);
    overrides_clear(&importer->overrides);
    free(importer);
    return avatar;
}
