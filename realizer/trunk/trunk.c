#include "realizer/trunk/trunk.h"

/* Each costs time in every frame. The warning in trunk_start names this number. */
enum { MAX_MOVES = 32 };

static const float move_angle = DEGREES(15); /* at amount 1 */
static const float easy_lean = DEGREES(30), max_lean = DEGREES(45);

/* The shortest ramp is for amounts up to 1, and grows with larger ones. */
static const BmlTime shortest_ramp = MILLISECONDS(220), interrupted_return = MILLISECONDS(600);

/* Most of a bend is in the lower back. */
static const float joint_shares[TRUNK_JOINTS] = {0.5F, 0.3F, 0.2F};

/* The skin blends from one joint to the next within this many arm lengths of the joint. */
static const float skin_band = 0.12F;

static const Vector axes[] = {
    [BODY_TILT_FORWARD] = {{1, 0, 0}}, [BODY_TILT_BACKWARD] = {{-1, 0, 0}},
    [BODY_TILT_LEFT] = {{0, 0, -1}},   [BODY_TILT_RIGHT] = {{0, 0, 1}},
    [BODY_ROTATE_LEFT] = {{0, 1, 0}},  [BODY_ROTATE_RIGHT] = {{0, -1, 0}},
};

void trunk_clear(Trunk *trunk) {
    ARRAY_CLEAR(trunk->moves);
}

const char *trunk_start(Trunk *trunk, const Gesture *gesture, const Schedule *schedule) {
    ARRAY_KEEP(move, trunk->moves, fade_end(&move->fade) > schedule->sync[SYNC_START]);
    if (trunk->moves.count == MAX_MOVES) {
        return "a body movement is ignored: it is past the limit of 32 body movements that play at "
               "once";
    }
    BmlTime ramp = time_scaled(shortest_ramp, maximum(fabsf(gesture->body_amount), 1));
    ARRAY_PUSH(trunk->moves,
               (TrunkMove){scale(axes[gesture->body_movement], move_angle * gesture->body_amount),
                           fade_of(schedule, ramp)});
    return NULL;
}

void trunk_interrupt(Trunk *trunk, Interruption interruption) {
    ARRAY_FOREACH(move, trunk->moves) {
        fade_interrupt(&move->fade, interruption, interrupted_return);
    }
}

BmlTime trunk_settles(const Trunk *trunk) {
    BmlTime time = 0;
    ARRAY_FOREACH(move, trunk->moves) {
        time = later(time, fade_end(&move->fade));
    }
    return time;
}

Vector trunk_lean(const Trunk *trunk, Vector base, BmlTime time) {
    Vector lean = base;
    ARRAY_FOREACH(move, trunk->moves) {
        lean = add_scaled(lean, move->turn, fade_at(&move->fade, time));
    }
    float angle = magnitude(lean);
    return angle > easy_lean ? scale(lean, soft_limit(angle, easy_lean, max_lean) / angle) : lean;
}

TrunkBend trunk_bend(const BmlRig *rig, Vector lean) {
    const bool *lacks = &rig->anatomy.is_missing[JOINT_SPINE];
    float total = 0;
    for (int i = 0; i < TRUNK_JOINTS; i++) {
        total += lacks[i] ? 0 : joint_shares[i];
    }
    TrunkBend bend;
    for (int i = 0; i < TRUNK_JOINTS; i++) {
        float share = lacks[i] ? 0 : joint_shares[i];
        bend.joints[i] = (struct JointBend){lean, total > 0 ? share / total : joint_shares[i]};
    }
    return bend;
}

/* Undoes the rotation of each joint that is above the point. */
Transform trunk_transform(const BmlRig *rig, const TrunkBend *bend, float height) {
    Transform transform = IDENTITY_TRANSFORM;
    float band = skin_band * rig->limbs[0].length;
    for (int i = 0; i < TRUNK_JOINTS; i++) {
        Vector pivot = rig->anatomy.joints[JOINT_SPINE + i];
        float below = smooth_step(pivot.y + band, pivot.y - band, height);
        Rotation turn =
            rotation_from_vector(scale(bend->joints[i].turn, -below * bend->joints[i].share));
        transform = (Transform){compose(turn, transform.rotation),
                                add(pivot, rotate(turn, subtract(transform.translation, pivot)))};
    }
    return transform;
}
