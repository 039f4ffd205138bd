/* From a model's bytes to its avatar, in five steps: the face, the bones, the stance, the surface,
 * and the rig that they add up to. */
#include "realizer/avatar/avatar.h"
#include "realizer/avatar/overrides/overrides.h"
#include "realizer/avatar/skeleton/completion.h"
#include "realizer/avatar/skeleton/sizing.h"
#include "realizer/avatar/skeleton/stance.h"
#include "realizer/avatar/surface/survey.h"
#include "realizer/avatar/surface/unrigged.h"
#include "realizer/rig/proportions.h"
#include "realizer/rig/sites.h"

#include <string.h>

static const float largest_body_metres = 20, smallest_arm_metres = 0.01F;

typedef struct {
    BmlAvatar *avatar;
    Overrides overrides;
    Gltf gltf;
    Vrm vrm;
    Scene scene;
    Skeleton skeleton;
    MorphTargets targets;
    Wiring wiring;
    Mesh mesh;
    float size; /* as a share of an ordinary adult's */
    Anatomy anatomy;
} Fitting;

static bool find_shapes(Fitting *fitting) {
    fitting->targets = targets_read(&fitting->gltf, &fitting->scene);
    vrm_read_expressions(fitting->vrm, &fitting->gltf, &fitting->scene, &fitting->targets);
    fitting->wiring = wiring_create(&fitting->targets);
    if (!overrides_apply_shapes(&fitting->overrides, &fitting->wiring)) {
        return false;
    }
    wiring_find(&fitting->wiring, vrm_read_look_at(fitting->vrm));
    return overrides_apply_gains(&fitting->overrides, &fitting->wiring);
}

/* Frames only turn joints, so nothing can carry such a hand anywhere. */
static void warn_of_floating_hands(const Skeleton *skeleton, Report *report) {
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

static bool find_bones(Fitting *fitting) {
    Skeleton *skeleton = &fitting->skeleton;
    *skeleton = skeleton_create(&fitting->scene);
    fitting->avatar->has_bone_map = vrm_read_bones(fitting->vrm, &fitting->gltf, skeleton);
    if (fitting->gltf.has_failed || !overrides_apply_bones(&fitting->overrides, skeleton)) {
        return false;
    }
    if (!fitting->avatar->has_bone_map) {
        bool is_head_given = skeleton_has(skeleton, JOINT_HEAD);
        skeleton_find_by_names(skeleton);
        if (!is_head_given) {
            unrigged_check_head(&fitting->gltf, skeleton, &fitting->wiring);
        }
        overrides_apply_bones(&fitting->overrides, skeleton);
    }
    if (fitting->gltf.has_failed) {
        return false;
    }
    skeleton_hang_twins(skeleton);
    skeleton_prune(skeleton, fitting->gltf.report);
    skeleton_hang_joints(skeleton, fitting->gltf.report);
    warn_of_floating_hands(skeleton, fitting->gltf.report);
    return true;
}

static bool wire_face(Fitting *fitting) {
    wiring_complete(&fitting->wiring, vrm_read_look_at(fitting->vrm), &fitting->skeleton);
    if (fitting->targets.has_unnamed && fitting->wiring.links.count == 0) {
        report_add(
            fitting->gltf.report, NULL,
            "the face cannot move, because its morph targets have no names; export it with them");
    }
    return overrides_check_routes(&fitting->overrides, &fitting->wiring, &fitting->skeleton);
}

static bool is_humanoid(Fitting *fitting) {
    const Skeleton *skeleton = &fitting->skeleton;
    if (!skeleton_has(skeleton, JOINT_HEAD) &&
        !skeleton_has(skeleton, JOINT_LEFT_ARM + ARM_UPPER) &&
        !skeleton_has(skeleton, JOINT_RIGHT_ARM + ARM_UPPER) && fitting->wiring.links.count == 0) {
        return gltf_fail(
            &fitting->gltf, NULL,
            "this is not a humanoid: it has no face shapes, and none of its %zu nodes is "
            "named as a head or an arm; if it is one, name its bones with --overrides",
            fitting->scene.order.count);
    }
    return fitting->avatar->has_bone_map || stance_is_upright(skeleton) ||
           gltf_fail(&fitting->gltf, NULL,
                     "this is not a humanoid: its spine lies across its legs, as on four feet");
}

static Fit fit_size(Fitting *fitting) {
    Gltf *gltf = &fitting->gltf;
    const Skeleton *skeleton = &fitting->skeleton;
    Outline outline = {
        mesh_bounds(&fitting->mesh),
        !sizing_has_measure(skeleton) &&
            unrigged_is_whole_body(gltf, &fitting->mesh, skeleton, &fitting->wiring)};
    if (gltf->has_failed) {
        return (Fit){.factor = 1};
    }
    Fit fit = sizing_fit(skeleton, outline, fitting->overrides.scale, gltf->report);
    mesh_place(&fitting->mesh, fit.factor, fit.shift);
    if (outline.is_whole_body) {
        unrigged_mark_body(&fitting->mesh);
        report_add(gltf->report, NULL,
                   "the body cannot move, because no node is named as one of its bones; if it has "
                   "bones, name them with --overrides");
    }
    return fit;
}

static bool stand_up(Fitting *fitting) {
    Scene *scene = &fitting->scene;
    Rotation facing = stance_facing(&fitting->skeleton, fitting->vrm.is_old ? about(Y_AXIS, GLM_PIf)
                                                                            : IDENTITY_ROTATION);
    scene_place(scene, 1, facing, (Vector){0});
    stance_straighten(&fitting->skeleton, fitting->avatar->has_bone_map);
    fitting->mesh = mesh_read(&fitting->gltf, &fitting->skeleton, &fitting->wiring);

    Fit fit = fit_size(fitting);
    scene_place(scene, fit.factor, IDENTITY_ROTATION, fit.shift);
    fitting->size = fit.size;
    BmlPlacement *placement = &fitting->avatar->placement;
    memcpy(placement->position, fit.shift.raw, sizeof placement->position);
    memcpy(placement->rotation, facing.raw, sizeof placement->rotation);
    placement->scale = fit.factor;
    return !fitting->gltf.has_failed;
}

static bool measure_surface(Fitting *fitting) {
    Anatomy *anatomy = &fitting->anatomy;
    Mesh *mesh = &fitting->mesh;
    skeleton_complete(&fitting->skeleton, fitting->size, anatomy);
    mesh_find_shells(mesh);
    FaceHints hints = survey_hints(&fitting->gltf, mesh, &fitting->wiring, anatomy);
    Surveyed surveyed = survey_volumes(mesh, hints, anatomy);
    if (!surveyed.head) {
        ordinary_head(anatomy, fitting->size);
    }
    if (!surveyed.trunk) {
        ordinary_trunk(anatomy, fitting->size);
    }
    if (mesh->excuse) {
        report_add(fitting->gltf.report, NULL,
                   "the mesh cannot be measured, because %s; places on the body are estimated from "
                   "its proportions",
                   mesh->excuse);
    }
    fitting->avatar->measured.head = surveyed.head;
    fitting->avatar->measured.trunk = surveyed.trunk;
    fitting->avatar->measured.hands = survey_fingertips(mesh, anatomy);
    sites_lay_out(anatomy, hints);
    return !fitting->gltf.has_failed && overrides_apply_sites(&fitting->overrides, anatomy);
}

/* Written so that a NaN fails. */
static bool are_within_reason(const Vector *points, size_t count) {
    bool within = true;
    for (size_t i = 0; i < count; i++) {
        within &= magnitude(points[i]) < largest_body_metres;
    }
    return within;
}

static bool is_playable(Fitting *fitting) {
    const Anatomy *anatomy = &fitting->anatomy;
    bool playable = are_within_reason(anatomy->joints, JOINT_COUNT);
    for (Side side = SIDE_LEFT; side <= SIDE_RIGHT; side++) {
        const Vector *arm = &anatomy->joints[first_arm_joint(side)];
        playable &= are_within_reason(anatomy->fingertips[side_index(side)], FINGER_COUNT) &&
                    magnitude(subtract(arm[ARM_LOWER], arm[ARM_UPPER])) > smallest_arm_metres &&
                    magnitude(subtract(arm[ARM_HAND], arm[ARM_LOWER])) > smallest_arm_metres;
    }
    for (Site site = 0; site < SITE_COUNT; site++) {
        for (Flank flank = 0; flank < FLANK_COUNT; flank++) {
            playable &= are_within_reason(&anatomy->sites[site][flank].point, 1);
        }
    }
    return playable || gltf_fail(&fitting->gltf, NULL,
                                 "this has not the proportions of a body: with %g m to its unit, a "
                                 "part of it is over "
                                 "%g m away, or an arm's bone under %g m long",
                                 (double)fitting->avatar->placement.scale,
                                 (double)largest_body_metres, (double)smallest_arm_metres);
}

/* A normalized rotation is in the rig's axes. `before` takes it to those of the node's parent. */
static void keep_bones(const Fitting *fitting) {
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        BmlBone *bone = &fitting->avatar->bones[joint];
        bone->node = fitting->skeleton.nodes[joint];
        if (bone->node != NONE) {
            const Node *node = &fitting->scene.nodes[bone->node];
            bone->node_name = memory_copy_text(node->name);
            memcpy(bone->before, glms_quat_normalize(inverse(node->outer)).raw,
                   sizeof bone->before);
            memcpy(bone->after, glms_quat_normalize(node->inner).raw, sizeof bone->after);
        }
    }
}

/* The weights are some of the targets, in the same order. */
static void keep_targets(Fitting *fitting) {
    BmlAvatar *avatar = fitting->avatar;
    const FaceMap *face = &avatar->rig->face;
    ARRAY_FOREACH(target, fitting->targets.all) {
        size_t next = avatar->drives.count;
        if (next < face->weights.count &&
            strcmp(face->weights.items[next].name, target->name) == 0) {
            ARRAY_PUSH(avatar->drives,
                       (Drive){target->morphs, memory_copy_text(target->expression)});
            target->morphs = (Morphs){0};
        } else {
            ARRAY_PUSH(avatar->unused_targets, memory_copy_text(target->name));
        }
    }
    memcpy(avatar->wiring, fitting->wiring.kinds, sizeof avatar->wiring);
}

static void fit(Fitting *fitting, const BmlAvatarFiles *files) {
    BmlAvatar *avatar = fitting->avatar;
    if (!overrides_read(&fitting->overrides, files->overrides,
                        &avatar->reports[BML_IN_OVERRIDES]) ||
        !gltf_open(&fitting->gltf, files, &avatar->reports[BML_IN_MODEL]) ||
        !scene_read(&fitting->gltf, &fitting->scene)) {
        return;
    }
    Vrm vrm = fitting->vrm = vrm_find(&fitting->gltf);
    avatar->format =
        (const char *[]){"glTF 2.0", "VRM 1.0", "VRM 0.x"}[(vrm.json != NULL) + vrm.is_old];
    if (find_shapes(fitting) && find_bones(fitting) && wire_face(fitting) && is_humanoid(fitting) &&
        stand_up(fitting) && measure_surface(fitting) && is_playable(fitting)) {
        avatar->rig =
            rig_create(&fitting->anatomy, wiring_map(&fitting->wiring, vrm_read_look_at(vrm)));
        survey_flesh(&fitting->mesh, avatar->rig);
        keep_bones(fitting);
        keep_targets(fitting);
        avatar->reparentings = fitting->scene.reparentings;
        fitting->scene.reparentings = (Reparentings){0};
        avatar->resources = fitting->gltf.resources;
        fitting->gltf.resources = (GltfResources){0};
    }
}

BmlAvatar *bml_avatar_read(const BmlAvatarFiles *files) {
    BmlAvatar *avatar = memory_allocate(sizeof *avatar);
    Fitting *fitting = memory_allocate(sizeof *fitting);
    fitting->avatar = avatar;
    fit(fitting, files);
    if (!avatar->rig) { /* the other file has only warnings, which would pass for errors */
        report_clear(&avatar->reports[fitting->gltf.has_failed ? BML_IN_OVERRIDES : BML_IN_MODEL]);
    }
    mesh_clear(&fitting->mesh);
    free(fitting->wiring.links.items);
    morph_targets_clear(&fitting->targets);
    scene_clear(&fitting->scene);
    gltf_close(&fitting->gltf);
    overrides_clear(&fitting->overrides);
    free(fitting);
    return avatar;
}
