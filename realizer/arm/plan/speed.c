/* Finds where an arm's planned motion turns a joint too fast.
 *
 * The planner's remedy is to slow the arm's moves (see moves.c). That cannot help when a turning
 * head or trunk pushes the hand, so speed_guard is the last resort.
 */
#include "realizer/arm/plan/plan.h"

/* Below the documented 1,500 degrees a second, with a margin for what probes miss. */
static const float top_speed = DEGREES(1350); /* radians a second */
static const float quick_metres_a_second = 4;

static const BmlTime horizon = MILLISECONDS(2000);
static const double trusted_share = 0.75; /* of a partial scan's time, until the next scan */

/* The excess at which the guard steps in, how long beforehand, and for how long. At that lead, the
 * solver's weight in the cross-fade is under 4%. */
static const float guarded_excess = 1.05F;
static const BmlTime guard_lead = MILLISECONDS(40), cross_fade_time = MILLISECONDS(250);

/* Sharp peaks come only in fast motion, and mostly where the arm is constrained. So the probes are
 * far apart at first, and an interval is cut in four if its mean speed is over a share of the
 * limit, or of the highest peak so far. */
static const struct {
    BmlTime interval;
    float free_share, constrained_share;
} levels[] = {
    {MILLISECONDS(128), 0.2F, 0}, /* only for a casual plan */
    {MILLISECONDS(32), 0.5F, 0.2F},
    {MILLISECONDS(8), 0.85F, 0.4F},
    {MILLISECONDS(2), INFINITY, INFINITY},
};

enum { CASUAL_LEVEL, USUAL_LEVEL, FINEST_LEVEL = COUNT_OF(levels) - 1 };

/* The documented limit is on the mean speed over this time. */
static const BmlTime limit_window = MILLISECONDS(4);

/* The body's push is rough enough that the finest probes can miss two fifths of a peak. */
static const float rough_excess = 0.6F;

/* The arm at four successive instants. */
typedef struct {
    union {
        struct {
            SimdRotation joints[ARM_DIGITS];
            SimdVector target;
        };
        SimdFloat components[4 * ARM_DIGITS + 3];
    };
    SimdMask is_constrained;
    bool is_pushed; /* in any lane */
} Probes;

/* One lane of some probes. */
typedef struct {
    const Probes *probes;
    int lane;
    BmlTime time;
} Probe;

typedef struct {
    const Plan *plan;
    Side side;
    int most_work;
    bool is_guard; /* a plan leaves the finest checks to the guard */
    SpeedPeak peak;
    BmlTime first_guarded; /* the first time that needs the guard, or BML_NEVER */
    BmlTime reached;
} Scan;

static bool has_budget(const Scan *scan) {
    return plan_work(scan->plan) < scan->most_work;
}

static void probe(const Scan *scan, BmlTime first, BmlTime interval, Probes *probes) {
    IkQueries queries = {0};
    for (int lane = 0; lane < SIMD_LANES; lane++) {
        queries_add(&queries, scan->side, first + lane * interval);
    }
    IkBatch batch;
    ik_solve(&batch, &scan->plan->trajectories, &queries, IK_WITHOUT_OSCILLATIONS);
    probes->is_constrained = batch.is_constrained;
    probes->is_pushed = batch.work > 0;
    ik_rotations(&batch, probes->joints);
    const IkInput *each[] = {batch.inputs, batch.inputs + 1, batch.inputs + 2, batch.inputs + 3};
    probes->target = SIMD_GATHER_VECTORS(each, aim.position);
}

/* The arm at the instant before each lane of `to`. For the first lane, that is `before`. */
static void find_preceding(Probes *from, const Probes *to, Probe before) {
    for (size_t i = 0; i < COUNT_OF(to->components); i++) {
        SimdFloat values = to->components[i];
        from->components[i] =
            (SimdFloat){before.probes->components[i][before.lane], values[0], values[1], values[2]};
    }
}

/* The speed of the fastest joint over `span`, divided by its limit. Oscillations cannot be slowed,
 * so their speed is reserved in the joints that they turn. The sine stands in for the angle, which
 * is larger by under 3% at the top speed. */
static SimdFloat excess_between(const Scan *scan, const Probes *from, const Probes *to, Span span) {
    const Trajectory *trajectory = trajectory_on(&scan->plan->trajectories, scan->side);
    float reserved = oscillations_at(&trajectory->oscillations, span.start).wrist_speed;
    SimdFloat seconds = {0};
    for (ArmJoint joint = 0; joint < ARM_DIGITS; joint++) {
        SimdRotation turn = simd_relative(from->joints[joint], to->joints[joint]);
        SimdFloat angle = 2 * simd_magnitude((SimdVector){turn.x, turn.y, turn.z});
        seconds = simd_maximum(seconds, angle / (top_speed - (joint >= ARM_LOWER ? reserved : 0)));
    }
    return seconds / (float)time_to_seconds(span.duration);
}

/* Measures the windows that begin midway between the four finest probes from `time`. */
static void examine_between(Scan *scan, BmlTime time) {
    BmlTime interval = levels[FINEST_LEVEL].interval;
    BmlTime first = later(time - interval / 2, scan->plan->now);
    if (!scan->is_guard) {
        scan->first_guarded = first;
        return;
    }
    Probes from;
    Probes to;
    probe(scan, first, interval, &from);
    probe(scan, first + limit_window, interval, &to);
    if (simd_any(excess_between(scan, &from, &to, (Span){first, limit_window}) > guarded_excess)) {
        scan->first_guarded = earlier(scan->first_guarded, first);
    }
}

/* Fills in the four probes that follow `before`, and records their peak or looks closer. The
 * wrist's target counts too: out of reach, it can move fast while the arm is still. */
static void examine(Scan *scan, Probes *probes, Probe before, int level) {
    BmlTime interval = levels[level].interval;
    probe(scan, before.time + interval, interval, probes);
    Probes from;
    find_preceding(&from, probes, before);
    SimdFloat excess = excess_between(scan, &from, probes, (Span){before.time, interval});
    SimdFloat metres = simd_magnitude(simd_subtract(probes->target, from.target));
    SimdFloat urgency =
        simd_maximum(excess, metres / (quick_metres_a_second * (float)time_to_seconds(interval)));
    if (level == FINEST_LEVEL && probes->is_pushed && scan->first_guarded == BML_NEVER &&
        simd_any(excess > rough_excess)) {
        examine_between(scan, before.time);
    }
    for (int lane = 0; lane < SIMD_LANES; lane++) {
        bool is_constrained =
            probes->is_constrained[lane] || before.probes->is_constrained[before.lane];
        float share = is_constrained ? levels[level].constrained_share : levels[level].free_share;
        if (urgency[lane] > share * maximum(scan->peak.excess, 1) && has_budget(scan)) {
            Probes finer;
            examine(scan, &finer, before, level + 1);
        } else if (excess[lane] > scan->peak.excess) {
            scan->peak.excess = excess[lane];
            scan->peak.time = before.time;
            if (excess[lane] > guarded_excess) {
                scan->first_guarded = earlier(scan->first_guarded, before.time);
            }
        }
        before = (Probe){probes, lane, before.time + interval};
    }
}

static Scan scan_until(const Plan *plan, Side side, BmlTime end, bool is_guard) {
    Scan scan = {plan,
                 side,
                 plan_scan_limit(plan),
                 is_guard,
                 .peak.time = plan->now,
                 .first_guarded = BML_NEVER};
    Probes probes[2];
    int level = plan->is_casual ? CASUAL_LEVEL : USUAL_LEVEL;
    BmlTime interval = levels[level].interval;
    Probe before = {probes, 0, plan->now - interval}; /* the first is compared with itself */
    for (int turn = 0; before.time < end && has_budget(&scan); turn = 1 - turn) {
        examine(&scan, &probes[turn], before, level);
        before = (Probe){&probes[turn], SIMD_LANES - 1, before.time + SIMD_LANES * interval};
    }
    scan.reached = before.time;
    return scan;
}

SpeedPeak speed_peak(const Plan *plan, Side side) {
    const Trajectories *trajectories = &plan->trajectories;
    BmlTime now = plan->now;
    BmlTime last = trajectory_last_arrival(trajectory_on(trajectories, side));
    if (trajectory_on(trajectories, side)->attachment.kind == ATTACHMENT_TO_HAND) {
        last = later(last, trajectory_last_arrival(trajectory_on(trajectories, other_side(side))));
    }
    Scan scan = scan_until(plan, side, earlier(last, now + horizon), false);
    BmlTime scanned = earlier(scan.reached, now + horizon);
    scan.peak.recheck_at =
        last > scanned
            ? now + time_scaled(later(scanned - now, levels[USUAL_LEVEL].interval), trusted_share)
            : BML_NEVER;
    BmlTime safe_until =
        scan.peak.excess > 1 || !has_budget(&scan) ? now : earlier(scanned, scan.first_guarded);
    scan.peak.guard_at = safe_until < ik_still_from(trajectories, side)
                             ? later(safe_until - guard_lead, now)
                             : BML_NEVER;
    return scan.peak;
}

static void start_cross_fade(const Trajectories *trajectories, Side side, BmlTime now) {
    IkBatch batch;
    ik_solve(&batch, trajectories, &(IkQueries){1, {side}, {now}}, IK_WHOLE);
    SimdRotation joints[ARM_DIGITS];
    ik_rotations(&batch, joints);
    CrossFade *fade = &trajectory_on(trajectories, side)->cross_fade;
    fade->span = (Span){now, cross_fade_time};
    for (ArmJoint joint = 0; joint < ARM_DIGITS; joint++) {
        fade->from[joint] = lane_rotation(&joints[joint], 0);
    }
}

BmlTime speed_guard(const Plan *plan, Side side) {
    BmlTime now = plan->now;
    BmlTime still_from = ik_still_from(&plan->trajectories, side);
    Scan scan = scan_until(plan, side, earlier(still_from, now + cross_fade_time), true);
    if (scan.first_guarded < now + 2 * guard_lead) {
        start_cross_fade(&plan->trajectories, side, now);
        return now + guard_lead;
    }
    BmlTime safe_until = earlier(scan.first_guarded, scan.reached);
    return safe_until < still_from ? later(safe_until - guard_lead, now + guard_lead) : BML_NEVER;
}
