/* The two legs are solved together: the left in SIMD lane 0, and the right in lane 1. */
#include "realizer/trunk/legs.h"

#include "base/math/simd_geometry.h"

static SimdVector pair_of(Vector left, Vector right) {
    return (SimdVector){{left.x, right.x, left.x, right.x},
                        {left.y, right.y, left.y, right.y},
                        {left.z, right.z, left.z, right.z}};
}

static SimdVector at_rest(const BmlRig *rig, int part) {
    return pair_of(rig->anatomy.joints[JOINT_LEFT_LEG + part],
                   rig->anatomy.joints[JOINT_RIGHT_LEG + part]);
}

static SimdVector direction_of(SimdVector vector) {
    return simd_scale(vector, 1 / simd_maximum(simd_magnitude(vector), simd_splat(TINY)));
}

/* The knee's rotation about X, from the T-pose, that puts the ankle as far from the hip as `reach`
 * is long. A knee that is modelled bent backwards counts as straight. */
static HalfAngle bend_knee(SimdVector thigh, SimdVector shin, SimdVector reach) {
    SimdVector whole = simd_add(thigh, shin);
    SimdFloat along = thigh.y * shin.y + thigh.z * shin.z;
    SimdFloat aside = -simd_positive(thigh.y * shin.z - thigh.z * shin.y);
    SimdFloat most = simd_square(along) + simd_square(aside);
    SimdFloat wanted = along + (simd_dot(reach, reach) - simd_dot(whole, whole)) / 2;
    SimdFloat rest = simd_sqrt(simd_positive(most - simd_square(wanted)));
    SimdFloat cosine = along * wanted - aside * rest;
    SimdFloat sine = aside * wanted + along * rest;
    SimdFloat halfway = cosine + simd_sqrt(simd_square(cosine) + simd_square(sine));
    SimdFloat size = simd_sqrt(simd_square(sine) + simd_square(halfway));
    return (HalfAngle){.sine = simd_where(size > 0, sine / size),
                       .cosine = simd_select(size > 0, halfway / size, simd_splat(1))};
}

void legs_solve(const BmlRig *rig, Pose *pose) {
    const LegTargets *targets = &pose->legs;
    Rotation *joints = pose->joints;
    joints[JOINT_HIPS] = rotation_is_identity(joints[JOINT_HIPS])
                             ? targets->pelvis
                             : compose(joints[JOINT_HIPS], targets->pelvis);
    joints[JOINT_SPINE] = compose(inverse(targets->pelvis), joints[JOINT_SPINE]);

    SimdRotation turn = simd_rotation(joints[JOINT_HIPS]);
    Vector pivot = rig->anatomy.joints[JOINT_HIPS];
    SimdVector top = at_rest(rig, LEG_UPPER);
    SimdVector knee = at_rest(rig, LEG_LOWER);
    SimdVector ankle = at_rest(rig, LEG_FOOT);
    SimdVector thigh = simd_subtract(knee, top);
    SimdVector shin = simd_subtract(ankle, knee);
    SimdVector hip = simd_add(simd_vector(add(pivot, pose->hips_offset)),
                              simd_rotate(turn, simd_subtract(top, simd_vector(pivot))));
    SimdVector reach = simd_subtract(
        simd_add(ankle, pair_of(targets->foot_offsets[0], targets->foot_offsets[1])), hip);
    HalfAngle bend = bend_knee(thigh, shin, reach);
    SimdRotation lower = {.x = bend.sine, .w = bend.cosine};
    SimdVector line = direction_of(reach);
    SimdRotation upper =
        simd_rotation_between(direction_of(simd_add(thigh, simd_rotate(lower, shin))), line);
    if (targets->knee_splays[0] != 0 || targets->knee_splays[1] != 0) {
        SimdFloat splays = {-targets->knee_splays[0], targets->knee_splays[1]};
        upper = simd_compose(simd_rotation_from_vector(simd_scale(line, splays)), upper);
    }
    const size_t stride = JOINT_RIGHT_LEG - JOINT_LEFT_LEG;
    Rotation *legs = &joints[JOINT_LEFT_LEG];
    store_rotations(&legs[LEG_UPPER], stride, 2, simd_relative(turn, upper));
    store_rotations(&legs[LEG_LOWER], stride, 2, lower);
    store_rotations(&legs[LEG_FOOT], stride, 2, simd_inverse(rotated_about_x(upper, bend)));
}
