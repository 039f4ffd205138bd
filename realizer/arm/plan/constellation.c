#include "realizer/arm/plan/constellation.h"

#include "realizer/arm/ik/pose.h"

/* A posture can change by a step as its wrist moves, so the last rounds keep to one. */
enum { CHOOSING_ROUNDS = 3, LONE_ROUNDS = 5, MOST_ROUNDS = 14 };

static const Vector presented = {{-0.1F, -0.5F, 0.52F}}; /* arm lengths from the shoulder */
static const float close_enough_metres = 0.0005F;

/* If its orientation is open, the hand turns `contacts` against the direction `outward`. */
static void choose_posture(Party *party, const Contact contacts[2], Vector outward) {
    ArmGoal goal = *party->goal;
    goal.place = (Place){goal.place.given, .outward = outward, .nearness = 1,
                         .contacts = {contacts[0], contacts[1]}};
    party->posture = posture_at(&party->collider, &goal, add(party->base, party->offset), NULL);
}

/* A hand that the body pushes back stays where it was pushed to, or it would be sent ever deeper.
 */
static Skin skin_of(Party *party, const Contact contacts[2]) {
    Posture *posture = &party->posture;
    posture->position = add(party->base, party->offset);
    ArmPose pose =
        pose_held(&party->collider,
                  (Aim){posture->position, posture->arm_angles, posture->hand, posture->lifts},
                  &party->goal->fingers);
    if (!party->collider.leans) {
        Vector unhindered =
            reach_solve(party->collider.limb, posture->position, 0, posture->lifts).wrist;
        party->offset = add(party->offset, subtract(pose.reach.wrist, unhindered));
        posture->position = add(party->base, party->offset);
    }
    return skin_at(party->collider.limb, &pose, contacts);
}

/* Nobody reaches down for a hand that hangs at their side. They hold it out. */
static void present(Party *party) {
    const Limb *limb = party->collider.limb;
    if (!party->goal->place.given && !facing_is_asked(party->goal->facing) &&
        !is_nonzero(party->offset)) {
        party->offset = subtract(add_scaled(limb->shoulder, presented, limb->length), limb->rest);
        party->posture =
            posture_at(&party->collider, party->goal, add(party->base, party->offset), NULL);
    }
}

void constellation_solve(const Constellation *constellation, Party *source, Party *destination) {
    present(source);
    present(destination);
    bool both_face_the_middle =
        constellation->is_mutual && constellation->destinations[0].part < PART_FOREARM;
    for (int round = 0; round < MOST_ROUNDS; round++) {
        if (round < CHOOSING_ROUNDS && both_face_the_middle) {
            choose_posture(destination, constellation->destinations, X_AXIS);
        } else if (round < CHOOSING_ROUNDS && constellation->is_mutual) {
            destination->posture = posture_at(&destination->collider, destination->goal,
                                              add(destination->base, destination->offset), NULL);
        }
        Skin goal = skin_of(destination, constellation->destinations);
        if (round < CHOOSING_ROUNDS) {
            choose_posture(source, constellation->sources,
                           both_face_the_middle ? X_AXIS : unit(mirrored(goal.normal)));
        }
        Vector gap = subtract(add(mirrored(goal.point), constellation->apart),
                              skin_of(source, constellation->sources).point);
        if (magnitude(gap) < close_enough_metres || round == MOST_ROUNDS - 1) {
            return;
        }
        float share = constellation->is_mutual || round >= LONE_ROUNDS ? 0.5F : 1;
        source->offset = add_scaled(source->offset, gap, share);
        destination->offset = add_scaled(destination->offset, mirrored(gap), share - 1);
    }
}
