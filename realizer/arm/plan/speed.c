#include "realizer/arm/plan/speed.h"

#include "realizer/arm/plan/budget.h"

/* Under the promised 1,500, by enough for what probes miss and for the push of a turning head. */
static const float top_speed = DEGREES(1350); /* a second */
static const float quick_metres_a_second = 4;

static const BmlTime horizon = MILLISECONDS(2000);
static const double trusted_share = 0.75; /* of what has been seen, before looking again */

/* Sharp peaks come only in quick motion, and mostly where the arm is hindered. So the probes are
 * far apart at first, and an interval is cut in four if its mean speed is over some share of what
 * would matter. */
static const struct {
    BmlTime interval;
    float free_share, hindered_share;
} levels[] = {
    {MILLISECONDS(32), 0.55F, 0.2F},
    {MILLISECONDS(8), 0.85F, 0.55F},
    {MILLISECONDS(2), INFINITY, INFINITY},
};

/* The arm at successive instants. */
typedef struct {
    SimdRotation joints[ARM_DIGITS];
    SimdVector target;
    SimdMask is_hindered;
} Probes;

/* One slot of some probes. */
typedef struct {
    const Probes *probes;
    int lane;
    BmlTime time;
} Probe;

typedef struct {
    const Trajectories *trajectories;
    Side side;
    int most_work;
    Peak peak;
} Search;

static bool may_go_on(const Search *search) {
    return search->trajectories->meter->work < search->most_work;
}

static void probe(const Search *search, BmlTime first, BmlTime interval, Probes *probes) {
    Shots shots = {0};
    for (int lane = 0; lane < SIMD_LANES; lane++) {
        shots_add(&shots, search->side, first + lane * interval);
    }
    IkBatch batch;
    pose_solve(&batch, search->trajectories, &shots, POSE_WITHOUT_WIGGLES);
    probes->is_hindered = batch.is_hindered;
    pose_rotations(&batch, probes->joints);
    const Subject *each[] = {batch.subjects, batch.subjects + 1, batch.subjects + 2,
                             batch.subjects + 3};
    probes->target = SIMD_GATHER_VECTORS(each, aim.target);
}

/* The values at the instant before each, which for the first is a slot of `earlier`. */
static SimdFloat preceding(SimdFloat values, const SimdFloat *earlier, int lane) {
    return (SimdFloat){(*earlier)[lane], values[0], values[1], values[2]};
}

/* The sine stands in for the angle, which is larger by under 3% at the top speed. */
static SimdFloat angles_turned(const Probes *probes, Probe before, ArmJoint joint) {
    const SimdRotation *to = &probes->joints[joint];
    const SimdRotation *last = &before.probes->joints[joint];
    SimdRotation from = {
        preceding(to->x, &last->x, before.lane), preceding(to->y, &last->y, before.lane),
        preceding(to->z, &last->z, before.lane), preceding(to->w, &last->w, before.lane)};
    SimdRotation turn = simd_within(from, *to);
    return 2 * simd_magnitude((SimdVector){turn.x, turn.y, turn.z});
}

static SimdFloat metres_moved(const Probes *probes, Probe before) {
    const SimdVector *to = &probes->target;
    const SimdVector *last = &before.probes->target;
    SimdVector from = {preceding(to->x, &last->x, before.lane),
                       preceding(to->y, &last->y, before.lane),
                       preceding(to->z, &last->z, before.lane)};
    return simd_magnitude(simd_subtract(*to, from));
}

/* Wiggles cannot be slowed, so their speed is set aside for them in the joints that they turn. */
static SimdFloat seconds_needed(const Search *search, const Probes *probes, Probe before) {
    const Wiggles *wiggles = &search->trajectories->trajectories[side_index(search->side)]->wiggles;
    float set_aside = wiggles_wrist_speed(wiggles, before.time);
    SimdFloat most = {0};
    for (ArmJoint joint = 0; joint < ARM_DIGITS; joint++) {
        float allowed = top_speed - (joint >= ARM_LOWER ? set_aside : 0);
        most = simd_maximum(most, angles_turned(probes, before, joint) / allowed);
    }
    return most;
}

static void look_closer(Search *search, Probe before, int level);

/* The wrist's target counts too: beyond reach it can race while the arm is still. */
static void examine(Search *search, const Probes *probes, Probe before, int level) {
    BmlTime interval = levels[level].interval;
    float seconds = (float)time_to_seconds(interval);
    SimdFloat excess = seconds_needed(search, probes, before) / seconds;
    SimdFloat haste =
        simd_maximum(excess, metres_moved(probes, before) / (quick_metres_a_second * seconds));
    for (int lane = 0; lane < SIMD_LANES; lane++) {
        bool is_hindered = probes->is_hindered[lane] || before.probes->is_hindered[before.lane];
        float share = is_hindered ? levels[level].hindered_share : levels[level].free_share;
        if (haste[lane] > share * maximum(search->peak.excess, 1) && may_go_on(search)) {
            look_closer(search, before, level + 1);
        } else if (excess[lane] > search->peak.excess) {
            search->peak.excess = excess[lane];
            search->peak.time = before.time;
        }
        before = (Probe){probes, lane, before.time + interval};
    }
}

static void look_closer(Search *search, Probe before, int level) {
    Probes probes;
    probe(search, before.time + levels[level].interval, levels[level].interval, &probes);
    examine(search, &probes, before, level);
}

Peak speed_peak(const Trajectories *trajectories, Side side, BmlTime now) {
    const Trajectory *trajectory = trajectories->trajectories[side_index(side)];
    BmlTime last = trajectory_last_arrival(trajectory);
    if (trajectory->attachment.kind == ATTACHMENT_TO_HAND) {
        last = later(last, trajectory_last_arrival(
                               trajectories->trajectories[side_index(other_side(side))]));
    }
    Search search = {
        trajectories, side, meter_limit_of_look(trajectories->meter), {0, now, BML_NEVER}};
    Probes probes[2];
    BmlTime interval = levels[0].interval;
    Probe before = {probes, 0, now - interval}; /* the first probe is compared with itself */
    for (int turn = 0; before.time < earlier(last, now + horizon) && may_go_on(&search);
         turn = 1 - turn) {
        probe(&search, before.time + interval, interval, &probes[turn]);
        examine(&search, &probes[turn], before, 0);
        before = (Probe){&probes[turn], SIMD_LANES - 1, before.time + SIMD_LANES * interval};
    }
    BmlTime seen = earlier(before.time, now + horizon);
    if (last > seen) {
        search.peak.unseen_from = now + time_scaled(later(seen - now, interval), trusted_share);
    }
    return search.peak;
}
