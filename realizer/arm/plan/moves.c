#include "realizer/arm/plan/moves.h"

#include "realizer/arm/plan/budget.h"

#include <string.h>

enum { MOST_ATTEMPTS = 3, MOST_SLOWINGS = 3, BOW_POINTS = 9 };

static const double safety_factor = 1.04;
static const double most_slowing = 2.5;
static const BmlTime same_peak = MILLISECONDS(3);
static const BmlTime shortest_finger_move = MILLISECONDS(180);
static const float bow_margin = 0.25F; /* of a reach's time, at each end, where a bow does little */
static const float most_bow = 0.35F;   /* arm lengths */
static const float same_orientation = DEGREES(0.5F);

static Trajectory *trajectory_of(Situation situation) {
    return situation.trajectories->trajectories[side_index(situation.side)];
}

static TrackName track_of(GoalPart part) {
    static const TrackName names[GOAL_LIFTS] = {[GOAL_PLACE] = TRACK_PLACE,
                                                [GOAL_CONSTELLATION] = TRACK_CONSTELLATION,
                                                [GOAL_POINTING] = TRACK_ARM_ANGLES,
                                                [GOAL_ROLL] = TRACK_ARM_ANGLES,
                                                [GOAL_FINGERS] = TRACK_FINGERS};
    return part < GOAL_LIFTS ? names[part] : TRACK_LIFTS + (part - GOAL_LIFTS);
}

BmlTime moves_arrival(Situation situation, GoalPart part) {
    return track_of(part) == TRACK_ARM_ANGLES
               ? situation.outlook->facing_due
               : span_end(trajectory_of(situation)->tracks.all[track_of(part)].span);
}

/* ---- Aiming ---- */

/* Pointing and roll are held apart, but make one turn of the hand. */
static BmlTime facing_duration(Situation situation) {
    const BmlTime *durations = situation.changes->durations;
    return later(durations[GOAL_POINTING], durations[GOAL_ROLL]);
}

/* The wrist's target depends on the hand while a contact is on its way or tethered, and on the
 * orientation when there is no location at all. */
static BmlTime place_duration(Situation situation) {
    const BmlTime *durations = situation.changes->durations;
    const Place *place = &situation.goal->place;
    if (durations[GOAL_PLACE]) {
        return durations[GOAL_PLACE];
    }
    if (!place->given) {
        return facing_duration(situation);
    }
    BmlTime left = later(moves_arrival(situation, GOAL_PLACE) - situation.now, 0);
    BmlTime changing = later(facing_duration(situation), durations[GOAL_FINGERS]);
    if (trajectory_of(situation)->attachment.kind == ATTACHMENT_TO_PLACE && changing) {
        return later(left, changing);
    }
    return place->contacts[0].part && changing ? left : 0;
}

/* How an arm hangs depends only on its lifts, so a return to rest seldom needs a search. */
static Posture posture_at_place(Situation situation) {
    Collider collider = collider_at_rest(situation.trajectories->spine->rig, situation.side);
    Posture *hanging = &situation.outlook->hanging;
    if (!goal_is_restful(situation.goal)) {
        return posture_for(&collider, situation.goal);
    }
    if (!lifts_are_equal(hanging->lifts, situation.goal->lifts)) {
        *hanging = posture_for(&collider, situation.goal);
    }
    return *hanging;
}

void moves_aim(Situation situation) {
    BmlTime *durations = situation.changes->durations;
    Outlook *outlook = situation.outlook;
    durations[GOAL_PLACE] = place_duration(situation);
    outlook->placed.is_current &= !facing_duration(situation);
    outlook->met.is_current &=
        !facing_duration(situation) && !durations[GOAL_PLACE] && !durations[GOAL_CONSTELLATION];
    if (durations[GOAL_PLACE]) {
        outlook->placed = (Choice){true, posture_at_place(situation)};
    }
}

/* ---- Laying out ---- */

/* A hand that touches something keeps the orientation that it touched with. */
static Posture posture_when(Situation situation, BmlTime time) {
    const Trajectory *trajectory = trajectory_of(situation);
    const Outlook *outlook = situation.outlook;
    const Choice *choice = outlook->met.is_current ? &outlook->met : &outlook->placed;
    ArmGoal goal = *situation.goal;
    goal.lifts = trajectory_lifts(trajectory, time);
    Vector off_place =
        subtract(trajectory_wrist(trajectory, IDENTITY_TRANSFORM, time), choice->posture.position);
    if (choice->is_current && magnitude(off_place) < 10 * TINY &&
        lifts_are_equal(goal.lifts, choice->posture.lifts)) {
        return choice->posture;
    }
    bool touches = choice->is_current && (outlook->met.is_current || goal.place.nearness > 0);
    Collider collider = collider_at(situation.trajectories->spine, situation.side, time);
    return posture_at(&collider, &goal, trajectory_wrist(trajectory, collider.head, time),
                      touches ? &choice->posture.hand : NULL);
}

static ArmAngles arm_angles_in(const IkBatch *batch, int lane) {
    return (ArmAngles){.swivel = batch->swivel[lane], .wrist = wrist_in(&batch->poses.wrist, lane)};
}

static void launch_arm_angles(Situation situation, Span span, const Posture *posture) {
    const BmlTime instant = BML_MILLISECOND;
    Trajectory *trajectory = trajectory_of(situation);
    Track *track = &trajectory->tracks.all[TRACK_ARM_ANGLES];
    if (angle_between(posture->hand, trajectory->tracks.hand) < same_orientation) {
        track_move(track, span, posture->arm_angles.components);
        return;
    }
    /* Let go of the old orientation, and start from the angles that the lock was making. */
    Shots shots = {2, {situation.side, situation.side}, {span.start, span.start + instant}};
    IkBatch batch;
    pose_begin(&batch, situation.trajectories, &shots, POSE_WITHOUT_WIGGLES);
    ArmAngles from = arm_angles_in(&batch, 0);
    ArmAngles velocity = arm_angles_in(&batch, 1);
    for (size_t component = 0; component < COUNT_OF(from.components); component++) {
        velocity.components[component] =
            (velocity.components[component] - from.components[component]) /
            (float)time_to_seconds(instant);
    }
    track_launch(track, span, from.components, velocity.components, posture->arm_angles.components);
    trajectory->tracks.hand = posture->hand;
}

/* The stance heads for the posture that is right when the orientation is due, or else when the
 * wrist next arrives somewhere. If the wrist goes on from there, it is planned again then. */
static void move_arm_angles(Situation situation, BmlTime least) {
    const Trajectory *trajectory = trajectory_of(situation);
    Outlook *outlook = situation.outlook;
    BmlTime now = situation.now;
    BmlTime due =
        outlook->facing_due > now ? outlook->facing_due : trajectory_next_arrival(trajectory, now);
    outlook->revisit = BML_NEVER;
    if (due == BML_NEVER) {
        return;
    }
    Span span = {now, later(due - now, least)};
    Posture posture = posture_when(situation, span_end(span));
    launch_arm_angles(situation, span, &posture);
    if (trajectory_next_arrival(trajectory, span_end(span)) != BML_NEVER) {
        outlook->revisit = span_end(span);
    }
}

static void move_part(Situation situation, GoalPart part, Span span) {
    Trajectory *trajectory = trajectory_of(situation);
    const ArmGoal *goal = situation.goal;
    Track *track = &trajectory->tracks.all[track_of(part)];
    if (part == GOAL_PLACE) {
        Placing wrist = goal->place.placing;
        wrist.point = situation.outlook->placed.posture.position;
        trajectory_move_place(trajectory, span, wrist);
    } else if (track_of(part) == TRACK_ARM_ANGLES) {
        situation.outlook->facing_due =
            span.start + later(span.duration, facing_duration(situation));
    } else if (part == GOAL_FINGERS) {
        span.duration = later(span.duration, shortest_finger_move);
        trajectory_move_fingers(trajectory, span, &goal->fingers);
    } else {
        track_move(track, span,
                   part == GOAL_CONSTELLATION ? goal->constellation.raw
                                              : &goal->lifts.angles[part - GOAL_LIFTS]);
    }
}

/* The span's two ends come first, and then the steps between. */
static float bow_share(int point) {
    return point < 2 ? (float)point
                     : mix(bow_margin, 1 - bow_margin, (float)(point - 2) / (BOW_POINTS - 3));
}

static void measure_pushes(Situation situation, Span span, Vector pushes[BOW_POINTS]) {
    for (int first = 0; first < BOW_POINTS; first += SIMD_LANES) {
        Shots shots = {0};
        for (int point = first; point < BOW_POINTS && shots.count < SIMD_LANES; point++) {
            shots_add(&shots, situation.side,
                      span.start + time_scaled(span.duration, bow_share(point)));
        }
        SimdVector found = pose_pushes(situation.trajectories, &shots);
        for (int lane = 0; lane < shots.count; lane++) {
            pushes[first + lane] = vector_in(&found, lane);
        }
    }
}

/* Left to itself, a hand that is sent across the body would scrape along it. So the reach bows out
 * by as much as it would have been pushed, beyond any push that it starts or ends with. */
static void bow_round_the_body(Situation situation, TrackName name) {
    Track *track = &trajectory_of(situation)->tracks.all[name];
    Vector pushes[BOW_POINTS];
    measure_pushes(situation, track->span, pushes);
    Vector bow = {0};
    for (int point = 2; point < BOW_POINTS; point++) {
        float done = minimum_jerk(bow_share(point));
        Vector push = pushes[point];
        float needed = (magnitude(push) - mix(magnitude(pushes[0]), magnitude(pushes[1]), done)) /
                       (4 * done * (1 - done));
        bow = needed > magnitude(bow) ? scale(unit(add_scaled(unit(push), Z_AXIS, 0.5F)), needed)
                                      : bow;
    }
    float most = most_bow * situation.trajectories->spine->rig->limbs[0].length;
    track_bow(track, (SimdFloat){bow.x, bow.y, bow.z} * (most / maximum(magnitude(bow), most)));
}

/* A new tether takes hold as the hand closes in. */
static void engage_attachment(Situation situation) {
    const double closing_share = 0.4;
    Attachment *attachment = &trajectory_of(situation)->attachment;
    if (attachment->kind && attachment->begun == situation.now) {
        BmlTime arrival = later(moves_arrival(situation, GOAL_PLACE),
                                moves_arrival(situation, GOAL_CONSTELLATION));
        BmlTime closing = time_scaled(arrival - situation.now, closing_share);
        attachment->engaged = (Span){arrival - closing, closing};
    }
}

/* No move that begins now is shorter than `least`. */
static void lay_out(Situation situation, BmlTime least) {
    ARRAY_FOREACH(stroke, trajectory_of(situation)->strokes) {
        FOR_EACH_SPAN(span, stroke) {
            span->duration =
                span->start == situation.now ? later(span->duration, least) : span->duration;
        }
    }
    for (GoalPart part = 0; part < GOAL_PART_COUNT; part++) {
        BmlTime duration = situation.changes->durations[part];
        if (duration) {
            move_part(situation, part, (Span){situation.now, later(duration, least)});
        }
    }
    engage_attachment(situation);
    move_arm_angles(situation, least);
    if (situation.changes->durations[GOAL_PLACE] ||
        situation.changes->durations[GOAL_CONSTELLATION]) {
        bow_round_the_body(situation, situation.changes->durations[GOAL_PLACE]
                                          ? TRACK_PLACE
                                          : TRACK_CONSTELLATION);
    }
}

/* ---- Speed ---- */

static BmlTime duration_if_new_at(Span span, BmlTime now, BmlTime time) {
    return span.start == now && span_end(span) > time ? span.duration : BML_NEVER;
}

/* The shortest move that began `now` and is still under way at `time`, or BML_NEVER. */
static BmlTime quickest_new_move(const Trajectory *trajectory, BmlTime now, BmlTime time) {
    BmlTime duration = BML_NEVER;
    for (TrackName name = 0; name < TRACK_COUNT; name++) {
        duration =
            earlier(duration, duration_if_new_at(trajectory->tracks.all[name].span, now, time));
    }
    ARRAY_FOREACH(stroke, trajectory->strokes) {
        FOR_EACH_SPAN(span, stroke) {
            duration = earlier(duration, duration_if_new_at(*span, now, time));
        }
    }
    return duration;
}

/* Everything that lay_out changes. */
typedef struct {
    Tracks tracks;
    Span spans[MOST_STROKES][STROKE_SPAN_COUNT];
} Backup;

static Peak noted(Situation situation, Peak peak) {
    situation.outlook->revisit = earlier(situation.outlook->revisit, peak.unseen_from);
    return peak;
}

static Peak peak_of(Situation situation) {
    return noted(situation, speed_peak(situation.trajectories, situation.side, situation.now));
}

static void lay_out_again(Situation situation, const Backup *backup, BmlTime least) {
    Trajectory *trajectory = trajectory_of(situation);
    trajectory->tracks = backup->tracks;
    for (size_t i = 0; i < trajectory->strokes.count; i++) {
        memcpy(trajectory->strokes.items[i].spans, backup->spans[i], sizeof backup->spans[i]);
    }
    lay_out(situation, least);
}

Peak moves_peak(const Situation *situations, int count) {
    Peak highest = peak_of(situations[0]);
    Peak other = count > 1 ? peak_of(situations[1]) : highest;
    return other.excess > highest.excess ? other : highest;
}

static void slow(const Situation *situations, int count, double factor) {
    for (const Situation *arm = situations; arm < situations + count; arm++) {
        trajectory_slow(trajectory_of(*arm), arm->now, factor);
        arm->outlook->facing_due = time_slowed(arm->outlook->facing_due, arm->now, factor);
        arm->outlook->revisit = time_slowed(arm->outlook->revisit, arm->now, factor);
    }
}

/* A peak that slowing does not move comes from the head or the trunk, and then it is undone. */
void moves_slow_to_limit(const Situation *situations, int count, Peak peak) {
    for (int attempt = 0; peak.excess > 1 && attempt < MOST_SLOWINGS; attempt++) {
        double factor = fmin(peak.excess * safety_factor, most_slowing);
        slow(situations, count, factor);
        if (!meter_allows_retry(situations->trajectories->meter)) {
            return;
        }
        Peak next = moves_peak(situations, count);
        if (next.excess > peak.excess * 0.98F && llabs(next.time - peak.time) < same_peak) {
            slow(situations, count, 1 / factor);
            return;
        }
        peak = next;
    }
}

Peak moves_start(Situation situation) {
    const Trajectory *trajectory = trajectory_of(situation);
    Backup before;
    before.tracks = trajectory->tracks;
    for (size_t i = 0; i < trajectory->strokes.count; i++) {
        memcpy(before.spans[i], trajectory->strokes.items[i].spans, sizeof before.spans[i]);
    }
    BmlTime least = SHORTEST_MOVE;
    lay_out(situation, least);
    Peak peak = peak_of(situation);
    for (int attempt = 0; peak.excess > 1 && attempt < MOST_ATTEMPTS; attempt++) {
        BmlTime culprit = quickest_new_move(trajectory, situation.now, peak.time);
        if (culprit == BML_NEVER || !meter_allows_retry(situation.trajectories->meter)) {
            break;
        }
        BmlTime longer = time_scaled(culprit, peak.excess * safety_factor);
        lay_out_again(situation, &before, longer);
        Peak next = peak_of(situation);
        if (next.excess > maximum(sqrtf(peak.excess), 1)) {
            lay_out_again(situation, &before, least);
            return noted(situation, peak);
        }
        least = longer;
        peak = next;
    }
    return peak;
}
