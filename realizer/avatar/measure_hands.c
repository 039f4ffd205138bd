/* Measuring the fingertips, and the thickness of the hands. */
#include "realizer/arm/hand/fingers.h"
#include "realizer/avatar/measure.h"

/* A measurement that differs from the estimate by more than this factor has hit something else: a
 * cuff, a claw, the next finger. */
static const float largest_ratio = 3;

static bool is_plausible(float measured, float guessed) {
    return measured > guessed / largest_ratio && measured < guessed * largest_ratio;
}

/* ---- Props ---- */

static const float wrist_margin = 0.25F; /* as a share of the forearm's length */

typedef struct {
    Box box;
    bool has_other_joints; /* than the hand's own */
} HandIsland;

static bool could_be_hand(const HandIsland *island, Vector wrist, float forearm) {
    Box box = island->box;
    Vector farthest = glms_vec3_maxv(subtract(box.high, wrist), subtract(wrist, box.low));
    return island->has_other_joints || (box_distance(box, wrist) < wrist_margin * forearm &&
                                        glms_vec3_max(farthest) < LONGEST_HAND_FOREARMS * forearm);
}

/* A prop is an island that follows only the hand, and is far from the wrist or too long, or is a
 * rigid mesh in a skinned hand. A robot's hand is rigid too, but no skin is beside it. */
static void drop_props(Mesh *mesh, const Anatomy *anatomy, int hand) {
    HandIsland *islands = memory_allocate_array((size_t)mesh->island_count, sizeof *islands);
    for (int i = 0; i < mesh->island_count; i++) {
        islands[i].box = EMPTY_BOX;
    }
    bool has_skin = false;
    ARRAY_FOREACH(vertex, mesh->vertices) {
        HandIsland *island = &islands[vertex->island];
        island->box = box_with(island->box, vertex->point);
        island->has_other_joints |= vertex->joint != hand;
        has_skin |= vertex->joint == hand && vertex->is_skinned;
    }
    Vector wrist = anatomy->joints[hand];
    float forearm = magnitude(subtract(wrist, anatomy->joints[hand - 1]));
    ARRAY_FOREACH(vertex, mesh->vertices) {
        if (vertex->joint == hand && ((has_skin && !vertex->is_skinned) ||
                                      !could_be_hand(&islands[vertex->island], wrist, forearm))) {
            vertex->joint = PROP_JOINT;
        }
    }
    free(islands);
}

void measure_drop_props(Mesh *mesh, const Anatomy *anatomy) {
    drop_props(mesh, anatomy, JOINT_LEFT_ARM + ARM_HAND);
    drop_props(mesh, anatomy, JOINT_RIGHT_ARM + ARM_HAND);
}

/* ---- Fingertips and thickness ---- */

/* Moves `tip` to the middle of the joint's farthest vertices, since a finger's last bone seldom
 * points at the tip. Returns false, and leaves it, if the result is implausible. */
static bool find_tip(const Mesh *mesh, int joint, Vector base, Vector *tip) {
    const float end_share = 0.85F;
    Vector guess = subtract(*tip, base);
    Vector along = unit(guess);
    float length = 0;
    ARRAY_FOREACH(vertex, mesh->vertices) {
        length = vertex->joint == joint ? fmaxf(length, dot(subtract(vertex->point, base), along))
                                        : length;
    }
    if (!is_plausible(length, magnitude(guess))) {
        return false;
    }
    Box end = EMPTY_BOX;
    ARRAY_FOREACH(vertex, mesh->vertices) {
        if (vertex->joint == joint &&
            dot(subtract(vertex->point, base), along) >= end_share * length) {
            end = box_with(end, vertex->point);
        }
    }
    *tip =
        add_scaled(add(base, project_on_plane(subtract(midpoint(end.low, end.high), base), along)),
                   along, length);
    return true;
}

/* A hand with no finger bones is a mitten, and all its fingers end where it does. */
static bool find_mitten_tips(const Mesh *mesh, Anatomy *anatomy, Side side) {
    int arm = first_arm_joint(side);
    Vector wrist = anatomy->joints[arm + ARM_HAND];
    Vector *tips = anatomy->fingertips[side_index(side)];
    Vector end = VECTOR(tips[MIDDLE_FINGER].x, wrist.y, wrist.z);
    if (!find_tip(mesh, arm + ARM_HAND, wrist, &end)) {
        return false;
    }
    float size = (end.x - wrist.x) / (tips[MIDDLE_FINGER].x - wrist.x);
    for (int joint = arm + ARM_DIGITS; joint < arm + ARM_JOINT_COUNT; joint++) {
        anatomy->joints[joint] = add_scaled(wrist, subtract(anatomy->joints[joint], wrist), size);
    }
    for (int digit = 0; digit < FINGER_COUNT; digit++) {
        tips[digit] = add_scaled(wrist, subtract(tips[digit], wrist), size);
    }
    return true;
}

bool measure_fingertips(const Mesh *mesh, Anatomy *anatomy) {
    bool found = false;
    for (Side side = SIDE_LEFT; side <= SIDE_RIGHT; side++) {
        bool is_mitten = true;
        for (int digit = 0; digit < FINGER_COUNT; digit++) {
            int base = first_arm_joint(side) + digit_joint(digit, 0);
            int last = base + FINGER_JOINT_COUNT - 1;
            int moving = last;
            while (moving > base && anatomy->is_missing[moving]) {
                moving--;
            }
            is_mitten &= anatomy->is_missing[base];
            found |= find_tip(mesh, moving, anatomy->joints[last],
                              &anatomy->fingertips[side_index(side)][digit]);
        }
        found |= is_mitten && find_mitten_tips(mesh, anatomy, side);
    }
    return found;
}

static void measure_part(BmlRig *rig, Side side, const Triangles *triangles, Contact contact) {
    Limb *limb = &rig->limbs[side_index(side)];
    Vector wrist = in_arm_space(rig->anatomy.joints[first_arm_joint(side) + ARM_HAND], side);
    for (contact.aspect = ASPECT_PALMAR; contact.aspect <= ASPECT_ULNAR; contact.aspect++) {
        Skin core = fingers_core(limb, &(FingerPose){0}, contact);
        Ray ray = {in_arm_space(add(wrist, rotate(limb->hand_frame, core.point)), side),
                   in_arm_space(rotate(limb->hand_frame, core.normal), side)};
        float *skin_offset = &limb->skin_offset[fingers_skin_offset_of(contact)][contact.aspect];
        float measured = triangles_hit(triangles, ray).nearest;
        *skin_offset = is_plausible(measured, *skin_offset) ? measured : *skin_offset;
    }
}

void measure_hand_thickness(const Mesh *mesh, BmlRig *rig, Side side) {
    static const Part whole_parts[] = {PART_THUMB_BALL, PART_HAND, PART_WRIST};
    int arm = first_arm_joint(side);
    Limb *limb = &rig->limbs[side_index(side)];
    Triangles triangles =
        triangles_of_joints(mesh, joint_set(arm + ARM_LOWER, ARM_JOINT_COUNT - ARM_LOWER));
    for (int finger = 1; finger <= FINGER_COUNT; finger++) {
        for (Part part = PART_PAD; part <= PART_BASE; part++) {
            measure_part(rig, side, &triangles, (Contact){.finger = finger, .part = part});
        }
    }
    for (size_t i = 0; i < COUNT_OF(whole_parts); i++) {
        measure_part(rig, side, &triangles, (Contact){.part = whole_parts[i]});
    }
    free(triangles.items);

    const float *index = limb->skin_offset[fingers_skin_offset_of(
        (Contact){.finger = INDEX_FINGER + 1, .part = PART_MID})];
    limb->finger_radius =
        (index[ASPECT_PALMAR] + index[ASPECT_BACK] + index[ASPECT_RADIAL] + index[ASPECT_ULNAR]) /
        4;
}
