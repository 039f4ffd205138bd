#include "realizer/arm/pose/mount.h"

/* In arm lengths. Beside the trunk, the wrist may go further back over this distance. */
static const float side_width = 0.35F, side_depth = 0.4F;

static const float longest_reach = 1.25F;

static bool is_uncarried(const Carriage *part) {
    return is_unturned(part->turn) && !is_nonzero(part->shift);
}

Mount mount_at_rest(const BmlRig *rig, Side side) {
    return (Mount){rig, &rig->limbs[side_index(side)], .is_upright = true, .head = NO_CARRIAGE};
}

Mount mount_on(const BmlRig *rig, const HostPose *host, Side side) {
    const Limb *limb = &rig->limbs[side_index(side)];
    bool leans = is_nonzero(host->lean);
    bool is_upright = !leans && is_uncarried(&host->head.carriage);
    return side == SIDE_LEFT
               ? (Mount){rig, limb, leans, is_upright, host->lean, host->head.carriage}
               : (Mount){rig,
                         limb,
                         leans,
                         is_upright,
                         scale(mirrored(host->lean), -1),
                         mirrored_carriage(host->head.carriage)};
}

Mount mount_at(const Host *host, Side side, BmlTime time) {
    HostPose pose = host_at(host, time);
    return mount_on(host->rig, &pose, side);
}

/* ---- The two shields, wherever they have been carried to ---- */

static Carriage trunk_beside(const Mount *mount, Vector wrist) {
    return mount->leans ? trunk_carriage(mount->rig, mount->lean, wrist.y) : NO_CARRIAGE;
}

static Vector push_ball(const Shield *shield, const Carriage *part, Vector centre, float radius) {
    centre = rotate(inverse(part->turn), subtract(centre, part->shift));
    if (!extents_meet(shield->extent, extent_around(centre, radius))) {
        return (Vector){0};
    }
    return rotate(part->turn, shield_push(shield, &(Balls){wide_vector(centre), wide(radius)}, 1));
}

static Basis basis_within(const Carriage *part, const Carriage *hand) {
    return basis_of(is_uncarried(part) ? *hand : carriage_within(*part, *hand));
}

static Vector push_hull(const Shield *shield, const Carriage *part, const Hull *hull,
                        const Carriage *hand) {
    Basis basis = basis_within(part, hand);
    if (!extents_meet(shield->extent, extent_carried(&basis, hull->extent))) {
        return (Vector){0};
    }
    Balls placed[HULL_ROWS];
    hull_carry(hull, &basis, placed);
    Vector push = shield_push(shield, placed, HULL_ROWS);
    return is_nonzero(push) ? rotate(part->turn, push) : push;
}

/* Whether a box in arm space may be in the trunk or the head, while they stand straight. */
static bool meets_upright_body(const BmlRig *rig, Extent extent) {
    return extents_meet(rig->trunk_shield.extent, extent) ||
           extents_meet(rig->head_shield.extent, extent);
}

/* ---- The wrist ---- */

Vector mount_within_range(const Mount *mount, Vector target) {
    Vector way = subtract(target, mount->limb->shoulder);
    float longest = longest_reach * mount->limb->length;
    return dot(way, way) > square(longest)
               ? add_scaled(mount->limb->shoulder, way, longest / magnitude(way))
               : target;
}

Vector mount_clear_wrist(const Mount *mount, Vector target) {
    const Limb *limb = mount->limb;
    const Shield *trunk = &mount->rig->trunk_shield;
    target = mount_within_range(mount, target);
    if (target.z < trunk->core.z + trunk->floor) {
        float beside = smooth_step(0, side_width * limb->length, target.x - trunk->extent.high[0]);
        target.z =
            maximum(target.z, trunk->core.z + trunk->floor - beside * side_depth * limb->length);
    }
    float radius = hull_wrist_radius(limb);
    if (mount->is_upright && !meets_upright_body(mount->rig, extent_around(target, radius))) {
        return target;
    }
    Carriage leaned = trunk_beside(mount, target);
    target = add(target, push_ball(trunk, &leaned, target, radius));
    return add(target, push_ball(&mount->rig->head_shield, &mount->head, target, radius));
}

/* ---- The hand ---- */

bool mount_is_near(const Mount *mount, Extent extent, const Carriage *hand) {
    if (mount->is_upright) {
        Basis basis = basis_of(*hand);
        return meets_upright_body(mount->rig, extent_carried(&basis, extent));
    }
    Carriage leaned = trunk_beside(mount, hand->shift);
    const Basis bases[] = {basis_within(&leaned, hand), basis_within(&mount->head, hand)};
    return extents_meet(mount->rig->trunk_shield.extent, extent_carried(&bases[0], extent)) ||
           extents_meet(mount->rig->head_shield.extent, extent_carried(&bases[1], extent));
}

static Vector push_once(const Mount *mount, const Hull *hull, Carriage hand) {
    Carriage leaned = trunk_beside(mount, hand.shift);
    Vector push = push_hull(&mount->rig->trunk_shield, &leaned, hull, &hand);
    hand.shift = add(hand.shift, push);
    return add(push, push_hull(&mount->rig->head_shield, &mount->head, hull, &hand));
}

/* One push goes along a mean of the balls' ways out, and so may leave a little for a second. */
Vector mount_push_hand(const Mount *mount, const Hull *hull, Carriage hand) {
    Vector push = push_once(mount, hull, hand);
    hand.shift = add(hand.shift, push);
    return is_nonzero(push) ? add(push, push_once(mount, hull, hand)) : push;
}
