#include "realizer/arm/plan/speed.h"

/* Under the promised 1,500, by enough for what probes miss and for the push of a turning head. */
static const float top_speed = DEGREES(1350); /* a second */
static const float quick_metres_a_second = 4;

static const BmlTime closest_probes = MILLISECONDS(2), widest_probes = MILLISECONDS(8);
static const BmlTime horizon = MILLISECONDS(2000), look_again = MILLISECONDS(1500);

typedef struct {
    Rotation joints[ARM_DIGITS];
    Vector target;
} Probe;

static Probe probe_at(const Flights *flights, Side side, BmlTime time) {
    Instant instant = host_at(flights->host, time);
    ArmPose pose = pose_at(flights, side, &instant, POSE_WITHOUT_WIGGLES);
    Probe probe = {.target = flight_wrist(flights->flights[side_index(side)], NO_CARRIAGE, time)};
    pose_rotations(&flights->host.rig->limbs[side_index(side)], &pose, probe.joints);
    return probe;
}

/* Wiggles cannot be slowed, so their speed is set aside for them in the joints that they turn. */
static float largest_share(const Probe *before, const Probe *after, float set_aside) {
    float most = 0;
    for (ArmJoint joint = 0; joint < ARM_DIGITS; joint++) {
        float allowed = top_speed - (joint >= ARM_LOWER ? set_aside : 0);
        most = fmaxf(most, angle_between(before->joints[joint], after->joints[joint]) / allowed);
    }
    return most;
}

/* Sharp peaks come only in quick motion, so that is where the probes are close together. The
 * wrist's target counts too: beyond reach it can race while the arm is still. */
Peak speed_peak(const Flights *flights, Side side, BmlTime now) {
    const Flight *flight = flights->flights[side_index(side)];
    BmlTime last = flight_last_arrival(flight);
    if (flight->tether.kind == TETHER_TO_HAND) {
        last = later(last, flight_last_arrival(flights->flights[side_index(other_side(side))]));
    }
    Peak peak = {0, now, last > now + horizon ? now + look_again : BML_NEVER};
    Probe before = probe_at(flights, side, now);
    BmlTime interval = closest_probes;
    for (BmlTime time = now; time < earlier(last, now + horizon);) {
        Probe after = probe_at(flights, side, time + interval);
        float seconds = (float)time_to_seconds(interval);
        float excess =
            largest_share(&before, &after, wiggles_wrist_speed(&flight->wiggles, time)) / seconds;
        if (excess > peak.excess) {
            peak.excess = excess;
            peak.time = time;
        }
        float haste = fmaxf(excess, magnitude(subtract(after.target, before.target)) /
                                        (quick_metres_a_second * seconds));
        time += interval;
        interval = time_scaled(widest_probes, square(1 - fminf(haste, 1))) + closest_probes;
        before = after;
    }
    return peak;
}
