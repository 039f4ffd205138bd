/* The two legs are solved together: the left in slot 0, and the right in slot 1. */
#include "realizer/trunk/legs.h"

#include "realizer/motion/wide_geometry.h"

static WideVector pair_of(Vector left, Vector right) {
    return (WideVector){{left.x, right.x, left.x, right.x},
                        {left.y, right.y, left.y, right.y},
                        {left.z, right.z, left.z, right.z}};
}

static WideVector at_rest(const BmlRig *rig, int part) {
    return pair_of(rig->anatomy.joints[JOINT_LEFT_LEG + part],
                   rig->anatomy.joints[JOINT_RIGHT_LEG + part]);
}

static WideVector direction_of(WideVector vector) {
    return wide_scale(vector, 1 / wide_maximum(wide_magnitude(vector), wide(TINY)));
}

/* The bend about X, from the T-pose, that brings the ankle to `reach` from the hip. A knee that is
 * modelled bent backwards is taken for straight. */
static HalfAngle bend_knee(WideVector thigh, WideVector shin, WideVector reach) {
    WideVector whole = wide_add(thigh, shin);
    Wide along = thigh.y * shin.y + thigh.z * shin.z;
    Wide aside = -wide_positive(thigh.y * shin.z - thigh.z * shin.y);
    Wide most = wide_square(along) + wide_square(aside);
    Wide wanted = along + (wide_dot(reach, reach) - wide_dot(whole, whole)) / 2;
    Wide rest = wide_root(wide_positive(most - wide_square(wanted)));
    Wide cosine = along * wanted - aside * rest;
    Wide sine = aside * wanted + along * rest;
    Wide halfway = cosine + wide_root(wide_square(cosine) + wide_square(sine));
    Wide size = wide_root(wide_square(sine) + wide_square(halfway));
    return (HalfAngle){.sine = wide_where(size > 0, sine / size),
                       .cosine = wide_select(size > 0, halfway / size, wide(1))};
}

void legs_carry(const BmlRig *rig, const Straddle *straddle, Rotation joints[JOINT_COUNT]) {
    Carriage hips = straddle->hips;
    WideRotation turn = wide_rotation(hips.turn);
    Vector pivot = rig->anatomy.joints[JOINT_HIPS];
    WideVector top = at_rest(rig, LEG_UPPER);
    WideVector knee = at_rest(rig, LEG_LOWER);
    WideVector ankle = at_rest(rig, LEG_FOOT);
    WideVector thigh = wide_subtract(knee, top);
    WideVector shin = wide_subtract(ankle, knee);
    WideVector hip = wide_add(wide_vector(add(pivot, hips.shift)),
                              wide_rotate(turn, wide_subtract(top, wide_vector(pivot))));
    WideVector reach =
        wide_subtract(wide_add(ankle, pair_of(straddle->steps[0], straddle->steps[1])), hip);
    HalfAngle bend = bend_knee(thigh, shin, reach);
    WideRotation lower = {.x = bend.sine, .w = bend.cosine};
    WideVector line = direction_of(reach);
    WideRotation upper = wide_swing(direction_of(wide_add(thigh, wide_rotate(lower, shin))), line);
    if (straddle->splays[0] != 0 || straddle->splays[1] != 0) {
        Wide splays = {-straddle->splays[0], straddle->splays[1]};
        upper = wide_compose(wide_rotation_from_vector(wide_scale(line, splays)), upper);
    }
    const size_t stride = JOINT_RIGHT_LEG - JOINT_LEFT_LEG;
    Rotation *legs = &joints[JOINT_LEFT_LEG];
    store_rotations(&legs[LEG_UPPER], stride, 2, wide_within(turn, upper));
    store_rotations(&legs[LEG_LOWER], stride, 2, lower);
    store_rotations(&legs[LEG_FOOT], stride, 2, wide_inverse(turned_about_x(upper, bend)));
    joints[JOINT_HIPS] = hips.turn;
    joints[JOINT_SPINE] = compose(inverse(hips.turn), joints[JOINT_SPINE]);
}
