/* A rig is one body's measurements: shared, and read-only once built. */
#pragma once

#include "realizer/face/face_map.h"
#include "realizer/rig/collision_field.h"
#include "realizer/rig/limb.h"

/* A point on the skin, in the T-pose. */
typedef struct {
    Vector point;
    Vector outward; /* unit; the direction in which a gesture's `distance` is measured */
    bool on_head;
} Landmark;

/* A body in the T-pose, in metres. Whoever builds a rig fills this in, and the rest is derived. */
typedef struct {
    Vector joints[JOINT_COUNT];
    bool is_missing[JOINT_COUNT]; /* the model has no such joint, so its position is a guess */
    Vector fingertips[2][FINGER_COUNT];
    float finger_radius;
    Volume head, trunk;

    /* Sites whose side depends on the hand (EYE, SHOULDER...) are left empty. */
    Landmark sites[SITE_COUNT][SITE_SIDE_COUNT];
} Anatomy;

struct BmlRig {
    Anatomy anatomy;
    FaceMap face;
    Limb limbs[2];
    CollisionField head_collision_field, trunk_collision_field;
    bool is_folded[JOINT_COUNT]; /* the model lacks this joint, but has one below it */
    bool has_folded_joints;
};

/* The rig takes ownership of `face`. */
BmlRig *rig_create(const Anatomy *anatomy, FaceMap face);

/* The point that a joint's rotation turns about. For a missing neck or collarbone, that is the next
 * joint's position. */
Vector rig_pivot(const BmlRig *rig, int joint);

/* Folds the rotation of each missing joint into its children, and sets its own to the identity. */
void rig_fold_missing_joints(const BmlRig *rig, Rotation joints[JOINT_COUNT]);

/* Whether the site's side depends on which hand goes to it. */
bool site_depends_on_hand(Site site);

/* The point that the hand on `side` goes to. */
Landmark rig_landmark(const BmlRig *rig, Site site, SiteSide site_side, Side side);
