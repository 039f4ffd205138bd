#include "realizer/arm/flight/mount.h"

/* In arm lengths. Beside the trunk, the wrist may go further back over this distance. */
static const float side_width = 0.35F, side_depth = 0.4F;

static const float longest_reach = 1.25F;

Instant host_at(Host host, BmlTime time) {
    Vector lean = trunk_lean(host.trunk, time);
    return (Instant){time, lean, head_solve(host.head, lean, time)};
}

Mount mount_at_rest(const BmlRig *rig, Side side) {
    return (Mount){rig, &rig->limbs[side_index(side)], .head = NO_CARRIAGE};
}

Mount mount_at(const BmlRig *rig, const Instant *instant, Side side) {
    Mount mount = mount_at_rest(rig, side);
    Carriage head = head_carriage(rig, &instant->head);
    mount.head = side == SIDE_LEFT ? head : mirrored_carriage(head);
    mount.lean = side == SIDE_LEFT ? instant->lean : scale(mirrored(instant->lean), -1);
    return mount;
}

/* `part` is where the shield has been carried to, and `hand` where the balls have. */
static Vector push_from(const Shield *shield, Carriage part, const Hull *hull, int count,
                        Carriage hand) {
    Carriage relative = carriage_within(part, hand);
    if (count == 1) {
        return rotate(part.turn,
                      shield_push(shield, &(Ball){relative.shift, hull->balls[0].radius}, 1));
    }
    Hull placed = hull_carried(hull, relative);
    return rotate(part.turn, shield_push(shield, placed.balls, count));
}

static Vector push_balls(const Mount *mount, const Hull *hull, int count, Carriage hand) {
    Carriage trunk = trunk_carriage(mount->rig, mount->lean, hand.shift.y);
    Vector push = push_from(&mount->rig->trunk_shield, trunk, hull, count, hand);
    hand.shift = add(hand.shift, push);
    return add(push, push_from(&mount->rig->head_shield, mount->head, hull, count, hand));
}

Vector mount_within_range(const Mount *mount, Vector target) {
    Vector way = subtract(target, mount->limb->shoulder);
    float stretch = magnitude(way) / mount->limb->length;
    return stretch > longest_reach ? add_scaled(mount->limb->shoulder, way, longest_reach / stretch)
                                   : target;
}

Vector mount_clear_wrist(const Mount *mount, Vector target) {
    const Limb *limb = mount->limb;
    const Shield *trunk = &mount->rig->trunk_shield;
    target = mount_within_range(mount, target);
    float beside = smooth_step(0, side_width * limb->length, target.x - trunk->widest);
    target.z = fmaxf(target.z, trunk->core.z + trunk->floor - beside * side_depth * limb->length);
    Hull wrist;
    wrist.balls[0] = hull_wrist(limb);
    return add(target, push_balls(mount, &wrist, 1, (Carriage){NO_ROTATION, target}));
}

/* One push goes along a mean of the balls' ways out, and so may leave a little for a second. */
Vector mount_push_hand(const Mount *mount, const Hull *hull, Carriage hand) {
    Vector push = push_balls(mount, hull, HULL_BALLS, hand);
    hand.shift = add(hand.shift, push);
    return is_nonzero(push) ? add(push, push_balls(mount, hull, HULL_BALLS, hand)) : push;
}
