#include "realizer/arm/arms.h"

#include "realizer/arm/plan/constellation.h"
#include "realizer/arm/plan/spacing.h"

#define FOR_EACH_ARM(arm, arms)                                                                    \
    for (__typeof__((arms)->sides[0]) *(arm) = (arms)->sides; (arm) < (arms)->sides + 2; (arm)++)

static const float usual_bend_range = 9;

void arms_init(Arms *arms, const BmlRig *rig) {
    *arms = (Arms){.gesture_config = {SIDE_RIGHT, usual_bend_range}, .plan_due = BML_NEVER};
    for (Side side = SIDE_LEFT; side <= SIDE_RIGHT; side++) {
        arm_init(&arms->sides[side_index(side)], rig, side);
    }
}

void arms_clear(Arms *arms) {
    FOR_EACH_ARM(arm, arms) {
        arm_clear(arm);
    }
}

/* ---- Events ---- */

/* Blocks that take no time, such as a lone `config`, do not come between two others. */
static Handover handover_to(const Block *block, Side dominant, Side side) {
    const int most_passed_over = 64;
    for (int i = 0; i < most_passed_over && block && block->script->length == 0; i++) {
        dominant = block->script->dominant ? block->script->dominant : dominant;
        block = TAILQ_NEXT(block, link);
    }
    if (!block) {
        return NO_HANDOVER;
    }
    HandUse use = script_hand_use(block->script, block->start, dominant, side);
    return (Handover){block->serial, use.first_start,
                      use.first_location == BML_NEVER ? use.first_start : use.first_location};
}

void arms_release(Arms *arms, BmlTime now, const Block *upcoming) {
    FOR_EACH_ARM(arm, arms) {
        if (arm_next_event(arm) <= now) {
            arm_release(arm, now, handover_to(upcoming, arms->gesture_config.dominant, arm->side));
        }
    }
}

const char *arms_start(Arms *arms, const Gesture *gesture, const Schedule *schedule,
                       const Block *block) {
    GestureConfig *gesture_config = &arms->gesture_config;
    gesture_config->dominant =
        gesture->config.dominant ? gesture->config.dominant : gesture_config->dominant;
    gesture_config->bend_range = gesture->config.bend_range.given ? gesture->config.bend_range.value
                                                                  : gesture_config->bend_range;
    if (gesture->parts & GESTURE_CONSTELLATION) {
        arms->constellation = goal_constellation(arms->sides->rig, *gesture_config, gesture);
        arms->constellation_begun = schedule->sync[SYNC_START];
        arms->constellation_is_new = true;
    }
    const char *ignored = NULL;
    FOR_EACH_ARM(arm, arms) {
        bool is_named = hand_includes(gesture->hand, gesture_config->dominant, arm->side);
        unsigned parts =
            gesture->parts & (is_named ? GESTURE_PLAYED_BY_ARM : GESTURE_CONSTELLATION);
        if (parts) {
            HandUse use =
                script_hand_use(block->script, block->start, gesture_config->dominant, arm->side);
            const char *reason =
                arm_start(arm, &(Assignment){gesture, parts, *gesture_config, schedule, use});
            ignored = reason ? reason : ignored;
        }
    }
    return ignored;
}

void arms_interrupt(Arms *arms, Interruption interruption) {
    FOR_EACH_ARM(arm, arms) {
        arm_interrupt(arm, interruption);
    }
}

BmlTime arms_next_event(const Arms *arms) {
    return earlier(arms->plan_due,
                   earlier(arm_next_event(&arms->sides[0]), arm_next_event(&arms->sides[1])));
}

BmlTime arms_settle(const Arms *arms) {
    return arms->plan_due == BML_NEVER
               ? later(arm_settles(&arms->sides[0]), arm_settles(&arms->sides[1]))
               : BML_NEVER;
}

/* ---- Constellations ---- */

typedef struct {
    Arms *arms;
    Trajectories trajectories;
    BmlTime now;
} Planning;

static Situation situation_of(Planning *planning, Arm *arm) {
    return (Situation){&planning->trajectories, arm->side,     &arm->goal,
                       &arm->changes,           &arm->outlook, planning->now};
}

static BmlTime constellation_arrival(Planning *planning, Arm *arm) {
    BmlTime asked = arm->changes.durations[GOAL_CONSTELLATION];
    return asked ? planning->now + asked
                 : moves_arrival(situation_of(planning, arm), GOAL_CONSTELLATION);
}

/* When the hands touch, or BML_NEVER if they are not being brought together. */
static BmlTime constellation_due(Planning *planning) {
    Arm *pair = planning->arms->sides;
    return pair[0].is_constellation && pair[1].is_constellation
               ? later(constellation_arrival(planning, &pair[0]),
                       constellation_arrival(planning, &pair[1]))
               : BML_NEVER;
}

/* Strokes that began earlier are part of where the hands are. The others move the contact. */
static Party party_of(Planning *planning, Arm *arm, BmlTime due) {
    Party party = {collider_at(planning->trajectories.spine, arm->side, due), &arm->goal,
                   .posture = arm->outlook.placed.posture};
    Placing placing = arm->goal.place.placing;
    placing.point = party.posture.position;
    party.base = add(
        placing_point(placing, party.collider.head),
        subtract(trajectory_strokes(&arm->trajectory, 0, due),
                 trajectory_strokes(&arm->trajectory, planning->arms->constellation_begun, due)));
    return party;
}

/* A hand that is not named stays as it is, even if an earlier constellation put it there. */
static void keep_still(const Arm *arm, Party *party) {
    const Outlook *outlook = &arm->outlook;
    party->offset = arm->changes.durations[GOAL_PLACE] ? (Vector){0} : arm->goal.constellation;
    Vector position = add(party->base, party->offset);
    if (!outlook->placed.is_current ||
        magnitude(subtract(position, party->posture.position)) > TINY) {
        party->posture = posture_at(&party->collider, party->goal, position, NULL);
    }
}

static void solve_constellation(Planning *planning, BmlTime due) {
    const Constellation *constellation = &planning->arms->constellation;
    Arm *pair[] = {&planning->arms->sides[side_index(constellation->source_side)],
                   &planning->arms->sides[side_index(other_side(constellation->source_side))]};
    Party parties[] = {party_of(planning, pair[0], due), party_of(planning, pair[1], due)};
    if (!constellation->is_mutual) {
        keep_still(pair[1], &parties[1]);
    }
    constellation_solve(constellation, &parties[0], &parties[1]);
    for (int i = 0; i < 2 && pair[i]->is_constellation; i++) {
        pair[i]->goal.constellation = parties[i].offset;
        pair[i]->outlook.met = (Choice){true, parties[i].posture};
        pair[i]->changes.any = true;
        pair[i]->changes.durations[GOAL_CONSTELLATION] = due - planning->now;
    }
}

/* 0 if no part of either wish has changed. */
static BmlTime longest_change(const Arms *arms) {
    BmlTime longest = 0;
    FOR_EACH_ARM(arm, arms) {
        for (GoalPart part = 0; part < GOAL_PART_COUNT; part++) {
            longest = later(longest, arm->changes.durations[part]);
        }
    }
    return longest;
}

static bool are_tied(const Arms *arms) {
    return arms->sides[0].trajectory.attachment.kind == ATTACHMENT_TO_HAND ||
           arms->sides[1].trajectory.attachment.kind == ATTACHMENT_TO_HAND;
}

static Attachment attachment_to_other_hand(const Constellation *constellation, Side side) {
    bool is_source = side == constellation->source_side;
    if (!constellation->keeps_updating || (!is_source && !constellation->is_mutual)) {
        return (Attachment){0};
    }
    const Contact *own = is_source ? constellation->sources : constellation->destinations;
    const Contact *other = is_source ? constellation->destinations : constellation->sources;
    return (Attachment){ATTACHMENT_TO_HAND, .own = {own[0], own[1]}, .other = {other[0], other[1]},
                        .place.point = is_source ? constellation->apart
                                                 : scale(mirrored(constellation->apart), -1),
                        .share = constellation->is_mutual ? 0.5F : 1};
}

/* ---- Planning ---- */

/* Both pulls are measured before either is let go, since each depends on the other arm. */
static void let_go_of_tethers(Planning *planning) {
    Arms *arms = planning->arms;
    bool lapses[2];
    for (int i = 0; i < 2; i++) {
        const Attachment *partner = &arms->sides[1 - i].trajectory.attachment;
        bool is_mutual = partner->kind == ATTACHMENT_TO_HAND &&
                         arms->sides[i].trajectory.attachment.kind == ATTACHMENT_TO_HAND;
        lapses[i] = arm_attachment_lapses(&arms->sides[i]) ||
                    (is_mutual && arm_attachment_lapses(&arms->sides[1 - i]));
    }
    if (!lapses[0] && !lapses[1]) {
        return;
    }
    Shots both = shots_of_both(planning->now);
    SimdVector pulls = pose_attachment_pulls(&planning->trajectories, &both);
    for (int i = 0; i < 2; i++) {
        if (lapses[i]) {
            arm_let_go_of_attachment(&arms->sides[i], vector_in(&pulls, i), planning->now);
        }
    }
}

static void aim(Planning *planning) {
    Arms *arms = planning->arms;
    let_go_of_tethers(planning);
    FOR_EACH_ARM(arm, arms) {
        arm_shape_hand(arm);
        moves_aim(situation_of(planning, arm));
    }
    /* Tethered hands are aimed again too, which leaves the tether only what happens in between. */
    BmlTime changing = longest_change(arms);
    BmlTime due = are_tied(arms) ? planning->now + changing : constellation_due(planning);
    if (changing && due > planning->now && due != BML_NEVER) {
        solve_constellation(planning, due);
    }
    FOR_EACH_ARM(arm, arms) {
        bool meets_now = arm->is_constellation && arms->constellation_is_new;
        Attachment attachment = attachment_to_other_hand(&arms->constellation, arm->side);
        arm_tie(arm, meets_now ? &attachment : NULL, planning->now);
    }
    arms->constellation_is_new = false;
}

/* A tether to the other hand would pull towards moves that are not laid out yet, so it is slack
 * meanwhile. */
static Peak start_moves(Planning *planning, Arm *arm) {
    Attachment *attachment = &arm->trajectory.attachment;
    float share = attachment->share;
    attachment->share = attachment->kind == ATTACHMENT_TO_HAND ? 0 : share;
    Peak peak = arm->changes.any ? moves_start(situation_of(planning, arm)) : (Peak){0};
    attachment->share = share;
    arm->changes = (Changes){0};
    return peak;
}

/* A berth, or a tether to the other hand, adds speed that an arm's own planning did not see. It
 * also depends on the two arms keeping time with each other. */
static void keep_to_speed(Planning *planning, const Peak peaks[2], bool clearances_moved) {
    Arm *pair = planning->arms->sides;
    const Situation both[] = {situation_of(planning, &pair[0]), situation_of(planning, &pair[1])};
    if (clearances_moved || are_tied(planning->arms)) {
        moves_slow_to_limit(both, 2, moves_peak(both, 2));
        return;
    }
    for (int i = 0; i < 2; i++) {
        moves_slow_to_limit(&both[i], 1, peaks[i]);
    }
}

/* Returns whether a plan may be made now. If not, one falls due as soon as it may. */
static bool afford_plan(Arms *arms, BmlTime now) {
    if (budget_next_plan(&arms->budget) <= now) {
        return true;
    }
    arms->plan_due = budget_next_plan(&arms->budget);
    FOR_EACH_ARM(arm, arms) {
        arm->outlook.revisit = later(arm->outlook.revisit, arms->plan_due);
    }
    return false;
}

bool arms_plan(Arms *arms, Spine *spine, BmlTime now, bool spine_redirected) {
    bool is_due = arms->plan_due <= now;
    FOR_EACH_ARM(arm, arms) {
        arm_pursue(arm, now);
        arm->changes.any |=
            arm->outlook.revisit <= now ||
            (spine_redirected && trajectory_next_arrival(&arm->trajectory, now) != BML_NEVER);
        is_due |= arm->changes.any;
    }
    if (!is_due || !afford_plan(arms, now)) {
        return is_due;
    }
    spine_prepare(spine, now);
    Planning planning = {arms, arms_trajectories(arms, spine), now};
    Meter meter = meter_for(&planning.trajectories, now);
    planning.trajectories.meter = &meter;
    aim(&planning);
    const Peak peaks[] = {start_moves(&planning, &arms->sides[0]),
                          start_moves(&planning, &arms->sides[1])};
    bool clearances_moved = false;
    arms->plan_due =
        spacing_plan((Spacing){&planning.trajectories, arms->gesture_config.dominant, now,
                               are_tied(arms) ? now : constellation_due(&planning)},
                     &clearances_moved);
    keep_to_speed(&planning, peaks, clearances_moved);
    FOR_EACH_ARM(arm, arms) {
        arm_await(arm, situation_of(&planning, arm));
    }
    budget_charge(&arms->budget, &meter, now);
    return true;
}
