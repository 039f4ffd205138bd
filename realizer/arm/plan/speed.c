#include "realizer/arm/plan/speed.h"

#include "realizer/arm/plan/budget.h"

/* Below the documented 1,500 degrees a second, with a margin for what probes miss and for the push
 * of a turning head. */
static const float top_speed = DEGREES(1350); /* radians a second */
static const float quick_metres_a_second = 4;

static const BmlTime horizon = MILLISECONDS(2000);
static const double trusted_share = 0.75; /* of a partial scan's time, until the next scan */

/* Sharp peaks come only in fast motion, and mostly where the arm is constrained. So the probes are
 * far apart at first, and an interval is cut in four if its mean speed is over a share of the
 * limit, or of the highest peak so far. */
static const struct {
    BmlTime interval;
    float free_share, constrained_share;
} levels[] = {
    {MILLISECONDS(32), 0.55F, 0.2F},
    {MILLISECONDS(8), 0.85F, 0.55F},
    {MILLISECONDS(2), INFINITY, INFINITY},
};

/* The arm at four successive instants. */
typedef struct {
    SimdRotation joints[ARM_DIGITS];
    SimdVector target;
    SimdMask is_constrained;
} Probes;

/* One lane of some probes. */
typedef struct {
    const Probes *probes;
    int lane;
    BmlTime time;
} Probe;

typedef struct {
    const Trajectories *trajectories;
    Side side;
    int most_work;
    SpeedPeak peak;
} Scan;

static bool has_budget(const Scan *scan) {
    return scan->trajectories->meter->work < scan->most_work;
}

static void probe(const Scan *scan, BmlTime first, BmlTime interval, Probes *probes) {
    Shots shots = {0};
    for (int lane = 0; lane < SIMD_LANES; lane++) {
        shots_add(&shots, scan->side, first + lane * interval);
    }
    IkBatch batch;
    pose_solve(&batch, scan->trajectories, &shots, POSE_WITHOUT_WIGGLES);
    probes->is_constrained = batch.is_constrained;
    pose_rotations(&batch, probes->joints);
    const Subject *each[] = {batch.subjects, batch.subjects + 1, batch.subjects + 2,
                             batch.subjects + 3};
    probes->target = SIMD_GATHER_VECTORS(each, aim.target);
}

/* The values at the instant before each lane's. For the first, that is a lane of `earlier`. */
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

/* The least time in which the joints may turn as far as they did. Oscillations cannot be slowed, so
 * their speed is reserved in the joints that they turn. */
static SimdFloat seconds_needed(const Scan *scan, const Probes *probes, Probe before) {
    const Wiggles *wiggles = &scan->trajectories->trajectories[side_index(scan->side)]->wiggles;
    float reserved = wiggles_wrist_speed(wiggles, before.time);
    SimdFloat most = {0};
    for (ArmJoint joint = 0; joint < ARM_DIGITS; joint++) {
        float allowed = top_speed - (joint >= ARM_LOWER ? reserved : 0);
        most = simd_maximum(most, angles_turned(probes, before, joint) / allowed);
    }
    return most;
}

static void subdivide(Scan *scan, Probe before, int level);

/* The wrist's target counts too: out of reach, it can move fast while the arm is still. */
static void examine(Scan *scan, const Probes *probes, Probe before, int level) {
    BmlTime interval = levels[level].interval;
    float seconds = (float)time_to_seconds(interval);
    SimdFloat excess = seconds_needed(scan, probes, before) / seconds;
    SimdFloat urgency =
        simd_maximum(excess, metres_moved(probes, before) / (quick_metres_a_second * seconds));
    for (int lane = 0; lane < SIMD_LANES; lane++) {
        bool is_constrained =
            probes->is_constrained[lane] || before.probes->is_constrained[before.lane];
        float share = is_constrained ? levels[level].constrained_share : levels[level].free_share;
        if (urgency[lane] > share * maximum(scan->peak.excess, 1) && has_budget(scan)) {
            subdivide(scan, before, level + 1);
        } else if (excess[lane] > scan->peak.excess) {
            scan->peak.excess = excess[lane];
            scan->peak.time = before.time;
        }
        before = (Probe){probes, lane, before.time + interval};
    }
}

static void subdivide(Scan *scan, Probe before, int level) {
    Probes probes;
    probe(scan, before.time + levels[level].interval, levels[level].interval, &probes);
    examine(scan, &probes, before, level);
}

SpeedPeak speed_peak(const Trajectories *trajectories, Side side, BmlTime now) {
    const Trajectory *trajectory = trajectories->trajectories[side_index(side)];
    BmlTime last = trajectory_last_arrival(trajectory);
    if (trajectory->attachment.kind == ATTACHMENT_TO_HAND) {
        last = later(last, trajectory_last_arrival(
                               trajectories->trajectories[side_index(other_side(side))]));
    }
    Scan scan = {trajectories, side, budget_scan_limit(trajectories->meter), {0, now, BML_NEVER}};
    Probes probes[2];
    BmlTime interval = levels[0].interval;
    Probe before = {probes, 0, now - interval}; /* the first probe is compared with itself */
    for (int turn = 0; before.time < earlier(last, now + horizon) && has_budget(&scan);
         turn = 1 - turn) {
        probe(&scan, before.time + interval, interval, &probes[turn]);
        examine(&scan, &probes[turn], before, 0);
        before = (Probe){&probes[turn], SIMD_LANES - 1, before.time + SIMD_LANES * interval};
    }
    BmlTime scanned = earlier(before.time, now + horizon);
    if (last > scanned) {
        scan.peak.recheck_at = now + time_scaled(later(scanned - now, interval), trusted_share);
    }
    return scan.peak;
}
