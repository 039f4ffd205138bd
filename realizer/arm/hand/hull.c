#include "realizer/arm/hand/hull.h"

#include "realizer/motion/curves.h"

static const float snugness = 0.75F;
static const float palm_share = 0.55F; /* of the way from the wrist to the knuckles */

float hull_wrist_radius(const Limb *limb) {
    const float *flesh = limb->flesh[FLESH_WRIST];
    return snugness * minimum(flesh[ASPECT_PALMAR], flesh[ASPECT_BACK]);
}

static float palm_radius(const Limb *limb) {
    const float *flesh = limb->flesh[FLESH_PALM];
    return snugness * (flesh[ASPECT_PALMAR] + flesh[ASPECT_BACK]) / 2;
}

/* The wrist, a ball behind each pair of knuckles, and the spare point. */
static Wide palm_row(Wide knuckles) {
    return (Wide){0, knuckles[0] + knuckles[1], knuckles[2] + knuckles[3], 0} * (palm_share / 2);
}

/* The last ball of a digit lies within its tip. */
static WideVector behind_tip(const Limb *limb, const PosedDigits *digits) {
    WideVector bone = wide_subtract(digits->points[3], digits->points[2]);
    return wide_add_scaled(digits->points[3], bone,
                           -limb->finger_radius / wide_maximum(wide_magnitude(bone), wide(TINY)));
}

static Wide thumb_row(Wide first, Wide second, Wide last) {
    return (Wide){first[0], second[0], last[0], first[0]};
}

void hull_fit(Hull *hull, const Limb *limb, const FingerPose *fingers) {
    float palm = palm_radius(limb);
    float radius = snugness * limb->finger_radius;
    WideVector knuckles = limb->fingers.base;
    hull->rows[HULL_PALM] =
        (Balls){{palm_row(knuckles.x), palm_row(knuckles.y), palm_row(knuckles.z)},
                {hull_wrist_radius(limb), palm, palm, 0}};
    hull->rows[HULL_KNUCKLES] = (Balls){knuckles, wide((palm + radius) / 2)};

    PosedDigits four = fingers_place(limb, fingers);
    hull->rows[HULL_FINGERS] = (Balls){four.points[1], wide(radius)};
    hull->rows[HULL_FINGERS + 1] = (Balls){four.points[2], wide(radius)};
    hull->rows[HULL_FINGERS + 2] = (Balls){behind_tip(limb, &four), wide(radius)};

    PosedDigits thumb = thumb_place(limb, fingers->digits[THUMB]);
    const WideVector *joints = &thumb.points[1];
    WideVector last = behind_tip(limb, &thumb);
    hull->rows[HULL_THUMB] = (Balls){{thumb_row(joints[0].x, joints[1].x, last.x),
                                      thumb_row(joints[0].y, joints[1].y, last.y),
                                      thumb_row(joints[0].z, joints[1].z, last.z)},
                                     {radius, radius, radius, 0}};
    hull->extent = extent_of_balls(hull->rows, HULL_ROWS);
}

void hull_carry(const Hull *hull, const Basis *basis, Balls placed[HULL_ROWS]) {
    const Basis copy = *basis; /* which `placed` cannot alias, so it stays in registers */
    for (HullRow row = 0; row < HULL_ROWS; row++) {
        placed[row] =
            (Balls){points_carried(&copy, hull->rows[row].centre), hull->rows[row].radius};
    }
}
