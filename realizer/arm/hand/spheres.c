#include "realizer/arm/hand/spheres.h"

#include "base/math/curves.h"

static const float radius_share = 0.75F; /* of the distance from the bone to the skin */
static const float palm_share = 0.55F;   /* of the way from the wrist to the knuckles */

float wrist_sphere_radius(const Limb *limb) {
    const float *skin_offset = limb->skin_offset[SKIN_OFFSET_WRIST];
    return radius_share * minimum(skin_offset[ASPECT_PALMAR], skin_offset[ASPECT_BACK]);
}

static float palm_radius(const Limb *limb) {
    const float *skin_offset = limb->skin_offset[SKIN_OFFSET_PALM];
    return radius_share * (skin_offset[ASPECT_PALMAR] + skin_offset[ASPECT_BACK]) / 2;
}

/* One coordinate of the wrist, of a sphere behind each pair of knuckles, and of the spare lane. */
static SimdFloat palm_row(SimdFloat knuckles) {
    return (SimdFloat){0, knuckles[0] + knuckles[1], knuckles[2] + knuckles[3], 0} *
           (palm_share / 2);
}

/* The last sphere of a digit lies within its tip. */
static SimdVector behind_tip(const Limb *limb, const PosedDigits *digits) {
    SimdVector bone = simd_subtract(digits->points[3], digits->points[2]);
    return simd_add_scaled(digits->points[3], bone,
                           -limb->finger_radius /
                               simd_maximum(simd_magnitude(bone), simd_splat(TINY)));
}

static SimdFloat thumb_row(SimdFloat first, SimdFloat second, SimdFloat last) {
    return (SimdFloat){first[0], second[0], last[0], first[0]};
}

void hand_spheres_fit(HandSpheres *hand_spheres, const Limb *limb, const FingerPose *fingers) {
    float palm = palm_radius(limb);
    float radius = radius_share * limb->finger_radius;
    SimdVector knuckles = limb->fingers.base;
    hand_spheres->rows[ROW_PALM] =
        (Spheres){{palm_row(knuckles.x), palm_row(knuckles.y), palm_row(knuckles.z)},
                  {wrist_sphere_radius(limb), palm, palm, 0}};
    hand_spheres->rows[ROW_KNUCKLES] = (Spheres){knuckles, simd_splat((palm + radius) / 2)};

    PosedDigits four = fingers_place(limb, fingers);
    hand_spheres->rows[ROW_FINGERS] = (Spheres){four.points[1], simd_splat(radius)};
    hand_spheres->rows[ROW_FINGERS + 1] = (Spheres){four.points[2], simd_splat(radius)};
    hand_spheres->rows[ROW_FINGERS + 2] = (Spheres){behind_tip(limb, &four), simd_splat(radius)};

    PosedDigits thumb = thumb_place(limb, fingers->digits[THUMB]);
    const SimdVector *joints = &thumb.points[1];
    SimdVector last = behind_tip(limb, &thumb);
    hand_spheres->rows[ROW_THUMB] = (Spheres){{thumb_row(joints[0].x, joints[1].x, last.x),
                                               thumb_row(joints[0].y, joints[1].y, last.y),
                                               thumb_row(joints[0].z, joints[1].z, last.z)},
                                              {radius, radius, radius, 0}};
    hand_spheres->aabb = aabb_of_spheres(hand_spheres->rows, HAND_ROWS);
}

void hand_spheres_transform(const HandSpheres *hand_spheres, const Affine *basis,
                            Spheres placed[HAND_ROWS]) {
    const Affine copy = *basis; /* which `placed` cannot alias, so it stays in registers */
    for (HandRow row = 0; row < HAND_ROWS; row++) {
        placed[row] = (Spheres){transform_points(&copy, hand_spheres->rows[row].centre),
                                hand_spheres->rows[row].radius};
    }
}
