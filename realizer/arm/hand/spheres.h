/* A hand's collision spheres, for keeping it out of the body and out of the other hand. */
#pragma once

#include "base/math/aabb.h"
#include "realizer/arm/hand/fingers.h"

/* Rows of four spheres. The spare lane of the palm's row and the thumb's has a radius of 0. */
typedef enum {
    ROW_PALM, /* the wrist comes first */
    ROW_KNUCKLES,
    ROW_FINGERS, /* one row for each bone */
    ROW_THUMB = ROW_FINGERS + FINGER_JOINT_COUNT,
    HAND_ROWS,
} HandRow;

typedef struct {
    Aabb aabb;
    Spheres rows[HAND_ROWS];
} HandSpheres;

/* Fits the spheres in the hand's frame, in metres. They are a little inside the skin, so that skin
 * can touch skin. */
void hand_spheres_fit(HandSpheres *hand_spheres, const Limb *limb, const FingerPose *fingers);

float wrist_sphere_radius(const Limb *limb);

void hand_spheres_transform(const HandSpheres *hand_spheres, const Affine *basis,
                            Spheres placed[HAND_ROWS]);
