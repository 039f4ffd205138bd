#include "realizer/trunk/legs.h"

#include "realizer/motion/curves.h"

/* The bend about X, from the T-pose, that brings the ankle to `reach` from the hip. A knee that is
 * modelled bent backwards is taken for straight. */
static Rotation bend_knee(Vector thigh, Vector shin, Vector reach) {
    Vector whole = add(thigh, shin);
    float along = thigh.y * shin.y + thigh.z * shin.z;
    float aside = minimum(thigh.z * shin.y - thigh.y * shin.z, 0);
    float most = square(along) + square(aside);
    float wanted = along + (dot(reach, reach) - dot(whole, whole)) / 2;
    float rest = sqrtf(maximum(most - square(wanted), 0));
    float cosine = along * wanted - aside * rest;
    float sine = aside * wanted + along * rest;
    float halfway = cosine + sqrtf(square(cosine) + square(sine));
    float size = sqrtf(square(sine) + square(halfway));
    return size > 0 ? (Rotation){{sine / size, 0, 0, halfway / size}} : NO_ROTATION;
}

void legs_carry(const BmlRig *rig, const Straddle *straddle, Rotation joints[JOINT_COUNT]) {
    Carriage hips = straddle->hips;
    Vector pivot = rig->anatomy.joints[JOINT_HIPS];
    for (Side side = SIDE_LEFT; side <= SIDE_RIGHT; side++) {
        const Vector *rest = &rig->anatomy.joints[first_leg_joint(side)];
        Rotation *leg = &joints[first_leg_joint(side)];
        Vector thigh = subtract(rest[LEG_LOWER], rest[LEG_UPPER]);
        Vector shin = subtract(rest[LEG_FOOT], rest[LEG_LOWER]);
        Vector hip = add(pivot, carried(hips, subtract(rest[LEG_UPPER], pivot)));
        Vector reach = subtract(add(rest[LEG_FOOT], straddle->steps[side_index(side)]), hip);
        float splay = straddle->splays[side_index(side)];
        leg[LEG_LOWER] = bend_knee(thigh, shin, reach);
        Rotation upper = swing(unit(add(thigh, rotate(leg[LEG_LOWER], shin))), unit(reach));
        if (splay != 0) {
            upper = compose(about(unit(reach), side == SIDE_LEFT ? -splay : splay), upper);
        }
        leg[LEG_UPPER] = compose(inverse(hips.turn), upper);
        leg[LEG_FOOT] = inverse(compose(upper, leg[LEG_LOWER]));
    }
    joints[JOINT_HIPS] = hips.turn;
    joints[JOINT_SPINE] = compose(inverse(hips.turn), joints[JOINT_SPINE]);
}
