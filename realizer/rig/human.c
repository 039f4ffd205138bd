#include "realizer/rig/proportions.h"
#include "realizer/rig/sites.h"

BmlRig *bml_rig_create_human(void) {
    Anatomy anatomy = {.finger_radius = ORDINARY_FINGER_RADIUS_METRES};
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        anatomy.joints[joint] = ordinary_joint(joint);
    }
    for (int digit = 0; digit < FINGER_COUNT; digit++) {
        anatomy.fingertips[0][digit] = ordinary_fingertip(SIDE_LEFT, digit);
        anatomy.fingertips[1][digit] = ordinary_fingertip(SIDE_RIGHT, digit);
    }
    ordinary_head(&anatomy, 1);
    ordinary_trunk(&anatomy, 1);
    sites_lay_out(&anatomy, (FaceHints){1.615F, 0.032F, 1.543F});
    return rig_create(&anatomy, face_map_of_shapes());
}
