#include "realizer/arm/plan/constellation.h"

#include "realizer/arm/ik/solver.h"

/* A key pose can jump as its wrist moves, so it is chosen only in the first rounds. */
enum { KEY_POSE_ROUNDS = 3, SOURCE_ONLY_ROUNDS = 5, MAX_ROUNDS = 14 };

static const Vector held_out = {{-0.1F, -0.5F, 0.52F}}; /* arm lengths from the shoulder */
static const float close_enough_metres = 0.0005F;

void constellation_find_key_pose(ConstellationArm *arm) {
    arm->key_pose = key_pose_at(&arm->collider, arm->goal, add(arm->base, arm->offset), NULL);
}

/* If the hand's orientation is open, this turns `contacts` to face against `outward`. */
static void choose_key_pose(ConstellationArm *arm, const Contact contacts[2], Vector outward) {
    ArmGoal goal = *arm->goal;
    goal.place = (Place){goal.place.given, .outward = outward, .nearness = 1,
                         .contacts = {contacts[0], contacts[1]}};
    arm->key_pose = key_pose_at(&arm->collider, &goal, add(arm->base, arm->offset), NULL);
}

/* Where `contacts` are. If the body pushes the hand back, the offset is moved with it, or later
 * rounds would send the hand ever deeper. */
static Skin solve_contact(ConstellationArm *arm, const Contact contacts[2]) {
    KeyPose *key_pose = &arm->key_pose;
    key_pose->position = add(arm->base, arm->offset);
    ArmPose pose = ik_solve_held(&arm->collider,
                                 (IkTarget){key_pose->position, key_pose->arm_angles,
                                            key_pose->hand, key_pose->joint_offsets},
                                 &arm->goal->fingers);
    if (!arm->collider.leans) {
        Vector unobstructed =
            chain_solve(arm->collider.limb, key_pose->position, 0, key_pose->joint_offsets).wrist;
        arm->offset = add(arm->offset, subtract(pose.chain.wrist, unobstructed));
        key_pose->position = add(arm->base, arm->offset);
    }
    return skin_at(arm->collider.limb, &pose, contacts);
}

/* A person holds a hand out to touch it, and does not reach down to where it hangs. */
static void hold_out_if_hanging(ConstellationArm *arm) {
    const Limb *limb = arm->collider.limb;
    if (goal_is_hanging(arm->goal) && !is_nonzero(arm->offset)) {
        arm->offset = subtract(add_scaled(limb->shoulder, held_out, limb->length), limb->rest);
        constellation_find_key_pose(arm);
    }
}

void constellation_solve(const Constellation *constellation, ConstellationArm *source,
                         ConstellationArm *destination) {
    hold_out_if_hanging(source);
    hold_out_if_hanging(destination);
    bool both_face_the_middle =
        constellation->is_mutual && constellation->destinations[0].part < PART_FOREARM;
    for (int round = 0; round < MAX_ROUNDS; round++) {
        if (round < KEY_POSE_ROUNDS && both_face_the_middle) {
            choose_key_pose(destination, constellation->destinations, X_AXIS);
        } else if (round < KEY_POSE_ROUNDS && constellation->is_mutual) {
            constellation_find_key_pose(destination);
        }
        Skin goal = solve_contact(destination, constellation->destinations);
        if (round < KEY_POSE_ROUNDS) {
            choose_key_pose(source, constellation->sources,
                            both_face_the_middle ? X_AXIS : unit(mirrored(goal.normal)));
        }
        Vector gap = subtract(add(mirrored(goal.point), constellation->apart),
                              solve_contact(source, constellation->sources).point);
        if (magnitude(gap) < close_enough_metres || round == MAX_ROUNDS - 1) {
            return;
        }
        float share = constellation->is_mutual || round >= SOURCE_ONLY_ROUNDS ? 0.5F : 1;
        source->offset = add_scaled(source->offset, gap, share);
        destination->offset = add_scaled(destination->offset, mirrored(gap), share - 1);
    }
}
