/* A hand's collision spheres, for keeping it out of the body and out of the other hand. */
#pragma once

#include "base/math/aabb.h"
#include "realizer/arm/hand/fingers.h"

/* Rows of four spheres. The spare lane of the palm's row and the thumb's has a radius of 0. */
typedef enum {
    HULL_PALM, /* the wrist comes first */
    HULL_KNUCKLES,
    HULL_FINGERS, /* one row for each bone */
    HULL_THUMB = HULL_FINGERS + FINGER_JOINT_COUNT,
    HULL_ROWS,
} HullRow;

typedef struct {
    Aabb aabb;
    Spheres rows[HULL_ROWS];
} Hull;

/* Fits the spheres in the hand's frame, in metres. They are a little inside the skin, so that skin
 * can touch skin. */
void hull_fit(Hull *hull, const Limb *limb, const FingerPose *fingers);

float hull_wrist_radius(const Limb *limb);

void hull_carry(const Hull *hull, const Affine *basis, Spheres placed[HULL_ROWS]);
