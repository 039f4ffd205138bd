#include "realizer/arm/pose/draft.h"

enum { COLLISION_ROUNDS = 2, NUDGE_WORK = 3 };

/* The lock lets go between these errors, before the wrist's angles become unstable. */
static const float lock_holds = DEGREES(25), lock_gone = DEGREES(75);
static const float lock_matters = 0.6F; /* below this it has next to no grip */
static const float least_miss_metres = 1e-5F;

static Wide angle_apart(WideRotation a, WideRotation b) {
    Wide cosine = wide_absolute((a.x * b.x + a.y * b.y) + (a.z * b.z + a.w * b.w));
    return 2 * wide_slope_angle(wide_root(wide_positive(1 - wide_square(cosine))), cosine);
}

/* Turns the wrists from the angles that they have towards those that give the hands. */
static void lock_on(Draft *draft, Wide lock) {
    Poses *poses = &draft->poses;
    WideWrist planned = poses->wrist;
    WideRotation wanted = wide_within(poses->reach.forearm, poses->hand);
    Wide error = angle_apart(wanted, wrists_rotation(planned));
    Wide grip = wide_square(wide_square(wide_clamp(lock, 0, 1))) *
                wide_smooth_step(lock_gone, lock_holds, error);
    draft->is_hindered |= (error > lock_holds) & (lock > lock_matters);
    WideWrist exact = wrists_from_rotation(wanted, planned.twist);
    poses->wrist = wrists_limited((WideWrist){wide_mix(planned.twist, exact.twist, grip),
                                              wide_mix(planned.flexion, exact.flexion, grip),
                                              wide_mix(planned.deviation, exact.deviation, grip)});
    poses->hand = wide_compose(poses->reach.forearm, wrists_rotation(poses->wrist));
}

void draft_begin(Draft *draft) {
    Vector targets[SLOTS];
    for (int slot = 0; slot < draft->count; slot++) {
        const Subject *subject = &draft->subjects[slot];
        targets[slot] =
            mount_clear_wrist(&subject->mount, mount_leaned(&subject->mount, subject->aim.target));
    }
    const Vector *cleared[SLOTS];
    const Aim *aims[SLOTS];
    const Limb *limbs[SLOTS];
    const Lifts *lifts[SLOTS];
    for (int slot = 0; slot < SLOTS; slot++) {
        int source = slot < draft->count ? slot : 0;
        cleared[slot] = &targets[source];
        aims[slot] = &draft->subjects[source].aim;
        limbs[slot] = draft->subjects[source].mount.limb;
        lifts[slot] = &aims[slot]->lifts;
    }
    draft->work = 0;
    draft->arms = reachers_of(limbs, lifts);
    draft->target = (WideVector){WIDE_OF(cleared, x), WIDE_OF(cleared, y), WIDE_OF(cleared, z)};
    draft->swivel = WIDE_OF(aims, stance.swivel);
    draft->poses.hand = WIDE_ROTATION_OF(aims, hand);
    draft->poses.wrist =
        (WideWrist){WIDE_OF(aims, stance.wrist.twist), WIDE_OF(aims, stance.wrist.flexion),
                    WIDE_OF(aims, stance.wrist.deviation)};
    reaches_solve(&draft->poses.reach, &draft->arms, &draft->target, draft->swivel);
    WideVector miss = wide_subtract(draft->poses.reach.wrist, WIDE_VECTOR_OF(aims, target));
    draft->is_hindered = wide_dot(miss, miss) > square(least_miss_metres);
    lock_on(draft, WIDE_OF(aims, stance.lock));
}

void draft_nudge(Draft *draft, const WideVector *offset) {
    draft->target = wide_add(draft->target, *offset);
    draft->work += NUDGE_WORK;
    draft->is_hindered |= wide_is_nonzero(*offset);
    reaches_solve(&draft->poses.reach, &draft->arms, &draft->target, draft->swivel);
    lock_on(draft, wide(1));
}

Vector subject_push(const Subject *subject, Carriage hand) {
    const Mount *mount = &subject->mount;
    Hull spare;
    if (subject->fingers) {
        hull_fit(&spare, mount->limb, subject->fingers);
        return mount_push_hand(mount, &spare, hand);
    }
    return mount_is_near(mount, flight_hand_extent(subject->flight, subject->time), &hand)
               ? mount_push_hand(mount, flight_hull(subject->flight, subject->time, &spare), hand)
               : (Vector){0};
}

/* The wrist's limits may turn a hand as it is pushed, and so call for another push. */
void draft_collide(Draft *draft) {
    unsigned suspects = ~0U;
    for (int round = 0; round < COLLISION_ROUNDS; round++) {
        WideVector pushes = {0};
        unsigned pushed = 0;
        for (int slot = 0; slot < draft->count; slot++) {
            Vector push = suspects & 1U << slot ? subject_push(&draft->subjects[slot],
                                                               poses_hand(&draft->poses, slot))
                                                : (Vector){0};
            if (is_nonzero(push)) {
                put_vector(&pushes, slot, push);
                pushed |= 1U << slot;
            }
        }
        if (!pushed) {
            return;
        }
        draft_nudge(draft, &pushes);
        suspects = pushed;
    }
}

ArmPose draft_pose(const Draft *draft, int slot) {
    const Subject *subject = &draft->subjects[slot];
    const Poses *poses = &draft->poses;
    return (ArmPose){reach_in(&poses->reach, slot), wrist_in(&poses->wrist, slot),
                     rotation_in(&poses->hand, slot),
                     subject->fingers ? *subject->fingers
                                      : flight_fingers(subject->flight, subject->time)};
}
