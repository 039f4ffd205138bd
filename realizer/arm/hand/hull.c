#include "realizer/arm/hand/hull.h"

static const float snugness = 0.75F;

static float thickness_of(const Limb *limb, int part) {
    return snugness * fminf(limb->flesh[part][ASPECT_PALMAR], limb->flesh[part][ASPECT_BACK]);
}

Ball hull_wrist(const Limb *limb) {
    return (Ball){.radius = thickness_of(limb, FLESH_WRIST)};
}

Hull hull_of(const Limb *limb, const FingerPose *fingers) {
    const Digit *digits = limb->digits;
    float palm = snugness *
                 (limb->flesh[FLESH_PALM][ASPECT_PALMAR] + limb->flesh[FLESH_PALM][ASPECT_BACK]) /
                 2;
    float radius = snugness * limb->finger_radius;
    Hull hull = {{
        hull_wrist(limb),
        {scale(midpoint(digits[INDEX_FINGER].base, digits[MIDDLE_FINGER].base), 0.55F), palm},
        {scale(midpoint(digits[RING_FINGER].base, digits[LITTLE_FINGER].base), 0.55F), palm},
    }};
    Ball *next = &hull.balls[HULL_PALM_BALLS];
    for (int finger = FINGER_COUNT - 1; finger >= THUMB; finger--) {
        PosedDigit digit = digit_place(&digits[finger], fingers->digits[finger]);
        Vector last_bone = unit(subtract(digit.points[3], digit.points[2]));
        *next++ = (Ball){digit.points[1], radius};
        *next++ = (Ball){digit.points[2], radius};
        *next++ = (Ball){add_scaled(digit.points[3], last_bone, -limb->finger_radius), radius};
        if (finger != THUMB) {
            hull.balls[HULL_PALM_BALLS - finger] = (Ball){digit.points[0], (palm + radius) / 2};
        }
    }
    return hull;
}

Hull hull_carried(const Hull *hull, Carriage carriage) {
    mat3s turn = glms_quat_mat3(carriage.turn);
    Hull placed = *hull;
    for (Ball *ball = placed.balls; ball < placed.balls + HULL_BALLS; ball++) {
        ball->centre = add(glms_mat3_mulv(turn, ball->centre), carriage.shift);
    }
    return placed;
}
