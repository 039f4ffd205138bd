#include "realizer/arm/plan.h"

enum { MOST_ATTEMPTS = 3 };

/* Under the promised 1,500, by enough for what probes miss and for the push of a turning head. */
static const float top_speed = DEGREES(1350); /* a second */
static const float quick_metres_a_second = 4;
static const double safety_factor = 1.04;

static const BmlTime shortest_move = MILLISECONDS(100), shortest_finger_move = MILLISECONDS(160);
static const BmlTime closest_probes = MILLISECONDS(2), widest_probes = MILLISECONDS(8);
static const BmlTime probe_horizon = MILLISECONDS(2000);

static const Carriage still_head = {.turn = {{0, 0, 0, 1}}};

/* The moves that begin now. A duration of 0 means that the track goes on as it was. */
typedef struct {
    BmlTime place, facing;
    Posture posture; /* at the place */
} Orders;

/* The wrist's target depends on the hand while a contact is on its way, and on the orientation
 * when there is no location at all. */
static BmlTime place_duration(Situation situation, const Changes *changes, const Flight *flight) {
    const Place *place = &situation.wish->place;
    bool hand_changed = changes->durations[WISH_FACING] || changes->durations[WISH_FINGERS];
    if (changes->durations[WISH_PLACE]) {
        return changes->durations[WISH_PLACE];
    }
    if (!place->given) {
        return changes->durations[WISH_FACING];
    }
    BmlTime left = later(span_end(flight->tracks.place.span) - situation.now, 0);
    return place->contacts[0].part && hand_changed ? left : 0;
}

static Carriage head_at(Situation situation, const Flight *flight, BmlTime time) {
    if (!flight_rides_on_head(flight, situation.now)) {
        return still_head;
    }
    HeadPose pose = head_solve(situation.head, time);
    return head_carriage(situation.rig, &pose, situation.side);
}

/* A contact lands only with the very orientation that its place was worked out for. */
static Posture posture_when(Situation situation, const Orders *orders, const Flight *flight,
                            BmlTime time) {
    Vector off_place = subtract(flight_wrist(flight, still_head, time), orders->posture.position);
    if (orders->place && magnitude(off_place) < TINY) {
        return orders->posture;
    }
    return posture_at(situation.limb, situation.wish,
                      flight_wrist(flight, head_at(situation, flight, time), time));
}

/* The stance heads for the posture that is right when the orientation is due, or else when the
 * wrist next arrives somewhere. If the wrist goes on from there, it is planned again then. */
static void move_stance(Situation situation, const Orders *orders, BmlTime least, Flight *flight,
                        Outlook *outlook) {
    BmlTime now = situation.now;
    BmlTime due =
        outlook->facing_due > now ? outlook->facing_due : flight_next_arrival(flight, now);
    outlook->revisit = BML_NEVER;
    if (due == BML_NEVER) {
        return;
    }
    Span span = {now, later(due - now, least)};
    Posture posture = posture_when(situation, orders, flight, span_end(span));
    flight_move_stance(flight, situation.limb, head_at(situation, flight, now), span, &posture);
    if (flight_next_arrival(flight, span_end(span)) != BML_NEVER) {
        outlook->revisit = span_end(span);
    }
}

static void lay_out(Situation situation, const Orders *orders, BmlTime least, Flight *flight,
                    Outlook *outlook) {
    BmlTime now = situation.now;
    ARRAY_FOREACH(stroke, flight->strokes) {
        FOR_EACH_SPAN(span, stroke) {
            span->duration = span->start == now ? later(span->duration, least) : span->duration;
        }
    }
    if (orders->place) {
        Span span = {now, later(orders->place, least)};
        flight_move_place(flight, span, orders->posture.position, &situation.wish->place);
    }
    if (orders->facing) {
        outlook->facing_due = now + later(orders->facing, least);
    }
    move_stance(situation, orders, least, flight, outlook);
}

/* ---- Speed ---- */

typedef struct {
    float excess; /* the fastest joint's speed over the top speed */
    BmlTime time;
} Peak;

/* The fastest joint's speed over the top speed, from `pose` to `interval` after `time`, where it
 * leaves `pose`. */
static float probe(Situation situation, const Flight *flight, BmlTime time, BmlTime interval,
                   Rotation pose[ARM_DIGITS]) {
    Rotation after[ARM_DIGITS];
    BmlTime then = time + interval;
    flight_sample_arm(flight, situation.limb, head_at(situation, flight, then), then, after);
    float most = 0;
    for (ArmJoint joint = ARM_UPPER; joint < ARM_DIGITS; joint++) {
        most = fmaxf(most, angle_between(pose[joint], after[joint]));
        pose[joint] = after[joint];
    }
    return most / (top_speed * (float)time_to_seconds(interval));
}

static float wrist_speed(const Flight *flight, BmlTime time, BmlTime interval) {
    Vector step = subtract(flight_wrist(flight, still_head, time + interval),
                           flight_wrist(flight, still_head, time));
    return magnitude(step) / (float)time_to_seconds(interval);
}

/* Sharp peaks come only in quick motion, so that is where the probes are close together. The
 * wrist's target counts too: beyond reach it can race while the arm is still. */
static Peak find_peak(Situation situation, const Flight *flight) {
    BmlTime now = situation.now;
    BmlTime until = earlier(flight_last_arrival(flight), now + probe_horizon);
    Peak peak = {0, now};
    Rotation pose[ARM_DIGITS];
    flight_sample_arm(flight, situation.limb, head_at(situation, flight, now), now, pose);
    BmlTime interval = closest_probes;
    for (BmlTime time = now; time < until;) {
        float excess = probe(situation, flight, time, interval, pose);
        peak = excess > peak.excess ? (Peak){excess, time} : peak;
        float haste = fmaxf(excess, wrist_speed(flight, time, interval) / quick_metres_a_second);
        time += interval;
        interval = time_scaled(widest_probes, square(1 - fminf(haste, 1))) + closest_probes;
    }
    return peak;
}

static BmlTime duration_if_new_at(Span span, BmlTime now, BmlTime time) {
    return span.start == now && span_end(span) > time ? span.duration : BML_NEVER;
}

/* The shortest move that began `now` and is still under way at `time`, or BML_NEVER. */
static BmlTime quickest_new_move(const Flight *flight, BmlTime now, BmlTime time) {
    BmlTime duration = earlier(duration_if_new_at(flight->tracks.place.span, now, time),
                               duration_if_new_at(flight->tracks.stance.span, now, time));
    ARRAY_FOREACH(stroke, flight->strokes) {
        FOR_EACH_SPAN(span, stroke) {
            duration = earlier(duration, duration_if_new_at(*span, now, time));
        }
    }
    return duration;
}

/* Everything that lay_out changes. */
typedef struct {
    Tracks tracks;
    Stroke strokes[MOST_STROKES];
} Backup;

static void restore(Flight *flight, const Backup *backup) {
    flight->tracks = backup->tracks;
    for (size_t i = 0; i < flight->strokes.count; i++) {
        flight->strokes.items[i] = backup->strokes[i];
    }
}

/* Lengthens the new moves that are to blame, so that the others keep their timing, for as long as
 * that helps. Returns the excess that is left. */
static float lay_out_within_speed(Situation situation, const Orders *orders, Flight *flight,
                                  Outlook *outlook) {
    Backup before;
    before.tracks = flight->tracks;
    for (size_t i = 0; i < flight->strokes.count; i++) {
        before.strokes[i] = flight->strokes.items[i];
    }
    BmlTime least = shortest_move;
    lay_out(situation, orders, least, flight, outlook);
    Peak peak = find_peak(situation, flight);
    for (int attempt = 0; peak.excess > 1 && attempt < MOST_ATTEMPTS; attempt++) {
        BmlTime culprit = quickest_new_move(flight, situation.now, peak.time);
        if (culprit == BML_NEVER) {
            break;
        }
        BmlTime longer = time_scaled(culprit, peak.excess * safety_factor);
        restore(flight, &before);
        lay_out(situation, orders, longer, flight, outlook);
        Peak next = find_peak(situation, flight);
        if (next.excess > fmaxf(sqrtf(peak.excess), 1)) {
            restore(flight, &before);
            lay_out(situation, orders, least, flight, outlook);
            break;
        }
        least = longer;
        peak = next;
    }
    return peak.excess;
}

void plan_moves(Situation situation, const Changes *changes, Flight *flight, Outlook *outlook) {
    BmlTime now = situation.now;
    if (changes->durations[WISH_FINGERS]) {
        Span span = {now, later(changes->durations[WISH_FINGERS], shortest_finger_move)};
        track_move(&flight->tracks.fingers, span, situation.wish->fingers.lanes);
    }
    Orders orders = {.place = place_duration(situation, changes, flight),
                     .facing = changes->durations[WISH_FACING]};
    if (orders.place) {
        orders.posture = posture_for(situation.limb, situation.wish);
    }
    float excess = lay_out_within_speed(situation, &orders, flight, outlook);
    if (excess > 1) {
        flight_slow(flight, now, excess);
        outlook->facing_due = time_slowed(outlook->facing_due, now, excess);
        outlook->revisit = time_slowed(outlook->revisit, now, excess);
    }
}
