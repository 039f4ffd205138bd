#include "realizer/arm/ik/collider.h"

/* In arm lengths. Beside the trunk, the wrist may go further back over this distance. */
static const float side_width = 0.35F, side_depth = 0.4F;

static const float longest_reach = 1.25F; /* arm lengths */

static bool is_identity(const Transform *part) {
    return rotation_is_identity(part->rotation) && !is_nonzero(part->translation);
}

Collider collider_at_rest(const BmlRig *rig, Side side) {
    return (Collider){rig, &rig->limbs[side_index(side)], .head = IDENTITY_TRANSFORM};
}

void collider_init(Collider *collider, const BmlRig *rig, const SpinePose *spine, Side side) {
    collider->rig = rig;
    collider->limb = &rig->limbs[side_index(side)];
    collider->leans = spine->leans;
    Vector core = rig->head_collision_field.core;
    Rotation turn = spine->head.rotation;
    collider->head_travel = magnitude(subtract(transform_point(spine->head, core), core));
    collider->head_chord = 2 * magnitude(VECTOR(turn.x, turn.y, turn.z));
    collider->head = side == SIDE_LEFT ? spine->head : mirrored_transform(spine->head);
    for (int i = 0; spine->leans && i < TRUNK_JOINTS; i++) {
        struct JointBend joint = spine->bend.joints[i];
        joint.turn = side == SIDE_LEFT ? joint.turn : scale(mirrored(joint.turn), -1);
        collider->bend.joints[i] = joint;
    }
}

Collider collider_at(const Spine *spine, Side side, BmlTime time) {
    SpinePose scratch;
    Collider collider;
    collider_init(&collider, spine->rig, spine_at(spine, time, &scratch), side);
    return collider;
}

/* ---- Collision fields, each moved by the transform of its part of the body ---- */

static Transform trunk_level_with(const Collider *collider, Vector wrist) {
    return collider->leans ? trunk_transform(collider->rig, &collider->bend, wrist.y)
                           : IDENTITY_TRANSFORM;
}

static Vector push_sphere(const CollisionField *field, const Transform *part, Vector centre,
                          float radius) {
    centre = rotate(inverse(part->rotation), subtract(centre, part->translation));
    if (!aabbs_overlap(field->aabb, aabb_around(centre, radius))) {
        return (Vector){0};
    }
    return rotate(
        part->rotation,
        collision_field_push(field, &(Spheres){simd_vector(centre), simd_splat(radius)}, 1));
}

static Affine basis_within(const Transform *part, const Transform *hand) {
    return affine_of(is_identity(part) ? *hand : transform_relative(*part, *hand));
}

static Vector push_hand_spheres(const CollisionField *field, const Transform *part,
                                const HandSpheres *hand_spheres, const Transform *hand) {
    Affine basis = basis_within(part, hand);
    if (!aabbs_overlap(field->aabb, transform_aabb(&basis, hand_spheres->aabb))) {
        return (Vector){0};
    }
    Spheres placed[HAND_ROWS];
    hand_spheres_transform(hand_spheres, &basis, placed);
    Vector push = collision_field_push(field, placed, HAND_ROWS);
    return is_nonzero(push) ? rotate(part->rotation, push) : push;
}

/* Whether a box in arm space may be in the trunk or the head. The trunk must not lean. */
static bool meets_upright_body(const Collider *collider, Aabb aabb) {
    const BmlRig *rig = collider->rig;
    SimdFloat core = xyz_lanes(rig->head_collision_field.core);
    SimdFloat corner = simd_maximum(aabb.high - core, core - aabb.low);
    float travel = collider->head_travel +
                   collider->head_chord * magnitude(VECTOR(corner[0], corner[1], corner[2]));
    return aabbs_overlap(rig->trunk_collision_field.aabb, aabb) ||
           aabbs_overlap(rig->head_collision_field.aabb, aabb_grown(aabb, travel));
}

/* ---- The wrist ---- */

Vector collider_within_range(const Collider *collider, Vector target) {
    Vector reach = subtract(target, collider->limb->shoulder);
    float longest = longest_reach * collider->limb->length;
    return dot(reach, reach) > square(longest)
               ? add_scaled(collider->limb->shoulder, reach, longest / magnitude(reach))
               : target;
}

Vector collider_clear_wrist(const Collider *collider, Vector target) {
    const Limb *limb = collider->limb;
    const CollisionField *trunk = &collider->rig->trunk_collision_field;
    target = collider_within_range(collider, target);
    if (target.z < trunk->core.z + trunk->floor) {
        float beside = smooth_step(0, side_width * limb->length, target.x - trunk->aabb.high[0]);
        target.z =
            maximum(target.z, trunk->core.z + trunk->floor - beside * side_depth * limb->length);
    }
    float radius = wrist_sphere_radius(limb);
    if (!collider->leans && !meets_upright_body(collider, aabb_around(target, radius))) {
        return target;
    }
    Transform leaned = trunk_level_with(collider, target);
    target = add(target, push_sphere(trunk, &leaned, target, radius));
    return add(target,
               push_sphere(&collider->rig->head_collision_field, &collider->head, target, radius));
}

/* ---- The hand ---- */

bool collider_is_near(const Collider *collider, Aabb aabb, const Transform *hand) {
    if (!collider->leans) {
        Affine basis = affine_of(*hand);
        return meets_upright_body(collider, transform_aabb(&basis, aabb));
    }
    Transform leaned = trunk_level_with(collider, hand->translation);
    const Affine bases[] = {basis_within(&leaned, hand), basis_within(&collider->head, hand)};
    return aabbs_overlap(collider->rig->trunk_collision_field.aabb,
                         transform_aabb(&bases[0], aabb)) ||
           aabbs_overlap(collider->rig->head_collision_field.aabb, transform_aabb(&bases[1], aabb));
}

static Vector push_once(const Collider *collider, const HandSpheres *hand_spheres, Transform hand) {
    Transform leaned = trunk_level_with(collider, hand.translation);
    Vector push =
        push_hand_spheres(&collider->rig->trunk_collision_field, &leaned, hand_spheres, &hand);
    hand.translation = add(hand.translation, push);
    return add(push, push_hand_spheres(&collider->rig->head_collision_field, &collider->head,
                                       hand_spheres, &hand));
}

/* A push follows the mean of the spheres' directions out, so a second one may be needed. */
Vector collider_push_hand(const Collider *collider, const HandSpheres *hand_spheres,
                          Transform hand) {
    Vector push = push_once(collider, hand_spheres, hand);
    hand.translation = add(hand.translation, push);
    return is_nonzero(push) ? add(push, push_once(collider, hand_spheres, hand)) : push;
}
