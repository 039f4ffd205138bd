#include "realizer/arm/ik/skin.h"

/* In arm lengths. */
static const float forearm_radius = 0.058F, upper_arm_radius = 0.078F;

static Skin skin_of_arm(const Limb *limb, const ArmPose *pose, Contact contact) {
    /* Above the forearm, PALMAR is the front and RADIAL the outside. */
    static const Aspect quarter_turned[] = {[ASPECT_PALMAR] = ASPECT_RADIAL,
                                            [ASPECT_BACK] = ASPECT_ULNAR,
                                            [ASPECT_RADIAL] = ASPECT_BACK,
                                            [ASPECT_ULNAR] = ASPECT_PALMAR};
    const Reach *reach = &pose->reach;
    if (contact.part == PART_FOREARM) {
        Vector normal = rotate(compose(reach->forearm, about(X_AXIS, pose->wrist.twist)),
                               aspect_normal(contact.aspect));
        return (Skin){
            add_scaled(midpoint(reach->elbow, reach->wrist), normal, forearm_radius * limb->length),
            normal};
    }
    Vector facing = aspect_normal(quarter_turned[contact.aspect]);
    Vector normal = rotate(reach->upper, facing);
    if (contact.part == PART_ELBOW) {
        normal = unit(add(normal, rotate(reach->forearm, facing)));
        return (Skin){add_scaled(reach->elbow, normal, forearm_radius * limb->length), normal};
    }
    return (Skin){add_scaled(midpoint(reach->shoulder, reach->elbow), normal,
                             upper_arm_radius * limb->length),
                  normal};
}

static Skin skin_of(const Limb *limb, const ArmPose *pose, Contact contact) {
    if (contact.part >= PART_FOREARM) {
        return skin_of_arm(limb, pose, contact);
    }
    Skin skin = fingers_skin(limb, &pose->fingers, contact);
    return (Skin){add(pose->reach.wrist, rotate(pose->hand, skin.point)),
                  rotate(pose->hand, skin.normal)};
}

Skin skin_at(const Limb *limb, const ArmPose *pose, const Contact contacts[2]) {
    Skin first = skin_of(limb, pose, contacts[0]);
    Skin second = contacts[1].part ? skin_of(limb, pose, contacts[1]) : first;
    return (Skin){midpoint(first.point, second.point), midpoint(first.normal, second.normal)};
}
