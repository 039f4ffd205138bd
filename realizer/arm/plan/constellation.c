/* Solves a hand constellation: the offsets that bring a point on one hand to a point on the other
 * arm. */
#include "realizer/arm/plan/plan.h"

/* A key pose can jump as its wrist moves, so it is chosen only in the first rounds. */
enum { KEY_POSE_ROUNDS = 3, SOURCE_ONLY_ROUNDS = 5, MAX_ROUNDS = 14 };

static const Vector held_out = {{-0.1F, -0.5F, 0.52F}}; /* arm lengths from the shoulder */
static const float close_enough_metres = 0.0005F;

/* One of the two arms, in its own space and in metres. */
typedef struct {
    Arm *arm;
    const Contact *contacts; /* a pair */
    Collider collider;
    Vector base;       /* where the wrist would be without the constellation */
    Vector offset;     /* from `base`: a first guess, and then the result */
    IkTarget key_pose; /* likewise */
} Member;

static const Contact *contacts_on(const Constellation *constellation, Side side) {
    return side == constellation->source_side ? constellation->sources
                                              : constellation->destinations;
}

/* Strokes that began before the constellation count towards where the hand is. Later ones move the
 * hands after they have met. */
static Member member_of(const Plan *plan, const Constellation *constellation, Arm *arm,
                        BmlTime due) {
    Member member = {arm, contacts_on(constellation, arm->side),
                     collider_at(plan->trajectories.spine, arm->side, due),
                     .key_pose = arm->at_place.key_pose};
    AnchoredPoint anchored = arm->goal.place.anchored;
    anchored.point = member.key_pose.position;
    member.base = add(anchored_position(anchored, member.collider.head),
                      subtract(trajectory_strokes(&arm->trajectory, 0, due),
                               trajectory_strokes(&arm->trajectory, constellation->begun, due)));
    return member;
}

static Vector wrist_of(const Member *member) {
    return add(member->base, member->offset);
}

static void find_key_pose(Member *member) {
    member->key_pose = key_pose_at(&member->collider, &member->arm->goal, wrist_of(member), NULL);
}

/* The same, but a hand whose orientation is open turns its contacts to face against `outward`. */
static void find_key_pose_facing(Member *member, Vector outward) {
    ArmGoal goal = member->arm->goal;
    goal.place = (Place){goal.place.given, .outward = outward, .nearness = 1,
                         .contacts = {member->contacts[0], member->contacts[1]}};
    member->key_pose = key_pose_at(&member->collider, &goal, wrist_of(member), NULL);
}

/* A hand that is not named stays as it is, even if an earlier constellation put it there. */
static void keep_in_place(Member *member) {
    const Arm *arm = member->arm;
    member->offset = arm->changes[GOAL_PLACE] ? (Vector){0} : arm->goal.constellation;
    if (!arm->at_place.is_current ||
        magnitude(subtract(wrist_of(member), member->key_pose.position)) > TINY) {
        find_key_pose(member);
    }
}

/* A person holds a hand out to touch it, and does not reach down to where it hangs. */
static void hold_out_if_hanging(Member *member) {
    const Limb *limb = member->collider.limb;
    if (goal_is_hanging(&member->arm->goal) && !is_nonzero(member->offset)) {
        member->offset = subtract(add_scaled(limb->shoulder, held_out, limb->length), limb->rest);
        find_key_pose(member);
    }
}

/* Where the contacts are. If the body pushes the hand back, the offset is moved with it, or later
 * rounds would send the hand ever deeper. */
static Skin solve_contact(Member *member) {
    IkTarget *key_pose = &member->key_pose;
    key_pose->position = wrist_of(member);
    IkBatch held;
    ik_solve_held(&held, &member->collider, *key_pose, &member->arm->goal.fingers);
    if (!member->collider.leans) {
        SimdVector target = simd_vector(key_pose->position);
        SimdArmChain unobstructed;
        chains_solve(&unobstructed, &held.arms, &target, simd_splat(0));
        SimdVector push = simd_subtract(held.poses.chain.wrist, unobstructed.wrist);
        member->offset = add(member->offset, lane_vector(&push, 0));
        key_pose->position = wrist_of(member);
    }
    return ik_skin(&held, 0, member->contacts);
}

static void bring_together(const Constellation *constellation, Member *source,
                           Member *destination) {
    bool both_face_the_middle =
        constellation->is_mutual && constellation->destinations[0].part < PART_FOREARM;
    for (int round = 0; round < MAX_ROUNDS; round++) {
        if (round < KEY_POSE_ROUNDS && both_face_the_middle) {
            find_key_pose_facing(destination, X_AXIS);
        } else if (round < KEY_POSE_ROUNDS && constellation->is_mutual) {
            find_key_pose(destination);
        }
        Skin goal = solve_contact(destination);
        if (round < KEY_POSE_ROUNDS) {
            find_key_pose_facing(source,
                                 both_face_the_middle ? X_AXIS : unit(mirrored(goal.normal)));
        }
        Vector gap =
            subtract(add(mirrored(goal.point), constellation->apart), solve_contact(source).point);
        if (magnitude(gap) < close_enough_metres || round == MAX_ROUNDS - 1) {
            return;
        }
        float share = constellation->is_mutual || round >= SOURCE_ONLY_ROUNDS ? 0.5F : 1;
        source->offset = add_scaled(source->offset, gap, share);
        destination->offset = add_scaled(destination->offset, mirrored(gap), share - 1);
    }
}

void constellation_solve(const Plan *plan, const Constellation *constellation, Arm pair[2],
                         BmlTime due) {
    assert(due > plan->now);
    int source = side_index(constellation->source_side);
    Member members[] = {member_of(plan, constellation, &pair[source], due),
                        member_of(plan, constellation, &pair[1 - source], due)};
    if (!constellation->is_mutual) {
        keep_in_place(&members[1]);
    }
    hold_out_if_hanging(&members[0]);
    hold_out_if_hanging(&members[1]);
    bring_together(constellation, &members[0], &members[1]);
    for (int i = 0; i < 2 && members[i].arm->in_constellation; i++) {
        Arm *arm = members[i].arm;
        arm->goal.constellation = members[i].offset;
        arm->at_constellation = (CachedKeyPose){true, members[i].key_pose};
        arm_note_change(arm, GOAL_CONSTELLATION, due - plan->now);
    }
}

Attachment constellation_attachment(const Constellation *constellation, Side side, BmlTime now) {
    bool is_source = side == constellation->source_side;
    if (!constellation->keeps_updating || (!is_source && !constellation->is_mutual)) {
        return (Attachment){0};
    }
    const Contact *own = contacts_on(constellation, side);
    const Contact *other = contacts_on(constellation, other_side(side));
    Vector apart = is_source ? constellation->apart : scale(mirrored(constellation->apart), -1);
    return (Attachment){ATTACHMENT_TO_HAND,      now,
                        .own = {own[0], own[1]}, .other = {other[0], other[1]},
                        .place.point = apart,    .share = constellation->is_mutual ? 0.5F : 1};
}
