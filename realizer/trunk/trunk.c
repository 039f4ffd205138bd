#include "realizer/trunk/trunk.h"

enum { MOST_SWAYS = 32, SPINE_JOINTS = JOINT_UPPER_CHEST - JOINT_SPINE + 1 };

static const float unit_sway = DEGREES(15), easy_lean = DEGREES(30), most_lean = DEGREES(45);

/* A trunk is heavy. */
static const BmlTime quickest_unit_sway = MILLISECONDS(220), interrupted_return = MILLISECONDS(600);

/* Most of a bend is in the small of the back. */
static const float spine_shares[SPINE_JOINTS] = {0.5F, 0.3F, 0.2F};

/* The skin passes from one joint to the next within this many arm lengths of it. */
static const float skin_band = 0.12F;

static const Vector axes[] = {
    [BODY_TILT_FORWARD] = {{1, 0, 0}}, [BODY_TILT_BACKWARD] = {{-1, 0, 0}},
    [BODY_TILT_LEFT] = {{0, 0, -1}},   [BODY_TILT_RIGHT] = {{0, 0, 1}},
    [BODY_ROTATE_LEFT] = {{0, 1, 0}},  [BODY_ROTATE_RIGHT] = {{0, -1, 0}},
};

void trunk_clear(Trunk *trunk) {
    ARRAY_CLEAR(trunk->sways);
}

void trunk_start(Trunk *trunk, const Gesture *gesture, const Schedule *schedule) {
    ARRAY_KEEP(sway, trunk->sways, fade_end(&sway->fade) > schedule->sync[SYNC_START]);
    if (trunk->sways.count < MOST_SWAYS) {
        BmlTime least = time_scaled(quickest_unit_sway, maximum(fabsf(gesture->body_amount), 1));
        ARRAY_PUSH(trunk->sways,
                   (Sway){scale(axes[gesture->body_movement], unit_sway * gesture->body_amount),
                          fade_of(schedule, least)});
    }
}

void trunk_interrupt(Trunk *trunk, Interruption interruption) {
    ARRAY_FOREACH(sway, trunk->sways) {
        fade_interrupt(&sway->fade, interruption, interrupted_return);
    }
}

BmlTime trunk_settles(const Trunk *trunk) {
    BmlTime time = 0;
    ARRAY_FOREACH(sway, trunk->sways) {
        time = later(time, fade_end(&sway->fade));
    }
    return time;
}

Vector trunk_lean(const Trunk *trunk, Vector base, BmlTime time) {
    Vector lean = base;
    ARRAY_FOREACH(sway, trunk->sways) {
        lean = add_scaled(lean, sway->turn, fade_at(&sway->fade, time));
    }
    float angle = magnitude(lean);
    return angle > easy_lean ? scale(lean, soft_limit(angle, easy_lean, most_lean) / angle) : lean;
}

/* The joints that the body has make up for those that it lacks. */
static float share_of(const BmlRig *rig, int index) {
    const bool *lacks = &rig->anatomy.lacks[JOINT_SPINE];
    float total = 0;
    for (int i = 0; i < SPINE_JOINTS; i++) {
        total += lacks[i] ? 0 : spine_shares[i];
    }
    if (total == 0) {
        return spine_shares[index];
    }
    return lacks[index] ? 0 : spine_shares[index] / total;
}

void trunk_rotations(const BmlRig *rig, Vector lean, Rotation joints[JOINT_COUNT]) {
    for (int i = 0; is_nonzero(lean) && i < SPINE_JOINTS; i++) {
        joints[JOINT_SPINE + i] = rotation_from_vector(scale(lean, share_of(rig, i)));
    }
}

Transform trunk_transform(const BmlRig *rig, Vector lean, float height) {
    Transform transform = IDENTITY_TRANSFORM;
    float band = skin_band * rig->limbs[0].length;
    for (int i = 0; is_nonzero(lean) && i < SPINE_JOINTS; i++) {
        Vector pivot = rig->anatomy.joints[JOINT_SPINE + i];
        float left_behind = smooth_step(pivot.y + band, pivot.y - band, height);
        Rotation turn = rotation_from_vector(scale(lean, -left_behind * share_of(rig, i)));
        transform = (Transform){compose(turn, transform.turn),
                                add(pivot, rotate(turn, subtract(transform.shift, pivot)))};
    }
    return transform;
}
