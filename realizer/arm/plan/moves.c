#include "realizer/arm/plan/moves.h"

#include "realizer/arm/plan/ration.h"

#include <string.h>

enum { MOST_ATTEMPTS = 3, MOST_SLOWINGS = 3, BOW_POINTS = 9 };

static const double safety_factor = 1.04;
static const double most_slowing = 2.5;
static const BmlTime same_peak = MILLISECONDS(3);
static const BmlTime shortest_finger_move = MILLISECONDS(180);
static const float bow_margin = 0.25F; /* of a reach's time, at each end, where a bow does little */
static const float most_bow = 0.35F;   /* arm lengths */
static const float same_orientation = DEGREES(0.5F);

static Flight *flight_of(Situation situation) {
    return situation.flights->flights[side_index(situation.side)];
}

static TrackName track_of(WishPart part) {
    static const TrackName names[WISH_LIFTS] = {[WISH_PLACE] = TRACK_PLACE,
                                                [WISH_MEETING] = TRACK_MEETING,
                                                [WISH_POINTING] = TRACK_STANCE,
                                                [WISH_ROLL] = TRACK_STANCE,
                                                [WISH_FINGERS] = TRACK_FINGERS};
    return part < WISH_LIFTS ? names[part] : TRACK_LIFTS + (part - WISH_LIFTS);
}

BmlTime moves_arrival(Situation situation, WishPart part) {
    return track_of(part) == TRACK_STANCE
               ? situation.outlook->facing_due
               : span_end(flight_of(situation)->tracks.all[track_of(part)].span);
}

/* ---- Aiming ---- */

/* Pointing and roll are held apart, but make one turn of the hand. */
static BmlTime facing_duration(Situation situation) {
    const BmlTime *durations = situation.changes->durations;
    return later(durations[WISH_POINTING], durations[WISH_ROLL]);
}

/* The wrist's target depends on the hand while a contact is on its way or tethered, and on the
 * orientation when there is no location at all. */
static BmlTime place_duration(Situation situation) {
    const BmlTime *durations = situation.changes->durations;
    const Place *place = &situation.wish->place;
    if (durations[WISH_PLACE]) {
        return durations[WISH_PLACE];
    }
    if (!place->given) {
        return facing_duration(situation);
    }
    BmlTime left = later(moves_arrival(situation, WISH_PLACE) - situation.now, 0);
    BmlTime changing = later(facing_duration(situation), durations[WISH_FINGERS]);
    if (flight_of(situation)->tether.kind == TETHER_TO_PLACE && changing) {
        return later(left, changing);
    }
    return place->contacts[0].part && changing ? left : 0;
}

/* How an arm hangs depends only on its lifts, so a return to rest seldom needs a search. */
static Posture posture_at_place(Situation situation) {
    Mount mount = mount_at_rest(situation.flights->host->rig, situation.side);
    Posture *hanging = &situation.outlook->hanging;
    if (!wish_is_restful(situation.wish)) {
        return posture_for(&mount, situation.wish);
    }
    if (!lifts_are_equal(hanging->lifts, situation.wish->lifts)) {
        *hanging = posture_for(&mount, situation.wish);
    }
    return *hanging;
}

void moves_aim(Situation situation) {
    BmlTime *durations = situation.changes->durations;
    Outlook *outlook = situation.outlook;
    durations[WISH_PLACE] = place_duration(situation);
    outlook->placed.is_current &= !facing_duration(situation);
    outlook->met.is_current &=
        !facing_duration(situation) && !durations[WISH_PLACE] && !durations[WISH_MEETING];
    if (durations[WISH_PLACE]) {
        outlook->placed = (Choice){true, posture_at_place(situation)};
    }
}

/* ---- Laying out ---- */

/* A hand that touches something keeps the orientation that it touched with. */
static Posture posture_when(Situation situation, BmlTime time) {
    const Flight *flight = flight_of(situation);
    const Outlook *outlook = situation.outlook;
    const Choice *choice = outlook->met.is_current ? &outlook->met : &outlook->placed;
    Wish wish = *situation.wish;
    wish.lifts = flight_lifts(flight, time);
    Vector off_place = subtract(flight_wrist(flight, NO_CARRIAGE, time), choice->posture.position);
    if (choice->is_current && magnitude(off_place) < 10 * TINY &&
        lifts_are_equal(wish.lifts, choice->posture.lifts)) {
        return choice->posture;
    }
    bool touches = choice->is_current && (outlook->met.is_current || wish.place.nearness > 0);
    Mount mount = mount_at(situation.flights->host, situation.side, time);
    return posture_at(&mount, &wish, flight_wrist(flight, mount.head, time),
                      touches ? &choice->posture.hand : NULL);
}

static Stance stance_in(const Draft *draft, int slot) {
    return (Stance){.swivel = draft->swivel[slot], .wrist = wrist_in(&draft->poses.wrist, slot)};
}

static void launch_stance(Situation situation, Span span, const Posture *posture) {
    const BmlTime instant = BML_MILLISECOND;
    Flight *flight = flight_of(situation);
    Track *track = &flight->tracks.all[TRACK_STANCE];
    if (angle_between(posture->hand, flight->tracks.hand) < same_orientation) {
        track_move(track, span, posture->stance.lanes);
        return;
    }
    /* Let go of the old orientation, and start from the angles that the lock was making. */
    Shots shots = {2, {situation.side, situation.side}, {span.start, span.start + instant}};
    Draft draft;
    pose_begin(&draft, situation.flights, &shots, POSE_WITHOUT_WIGGLES);
    Stance from = stance_in(&draft, 0);
    Stance velocity = stance_in(&draft, 1);
    for (size_t lane = 0; lane < COUNT_OF(from.lanes); lane++) {
        velocity.lanes[lane] =
            (velocity.lanes[lane] - from.lanes[lane]) / (float)time_to_seconds(instant);
    }
    track_launch(track, span, from.lanes, velocity.lanes, posture->stance.lanes);
    flight->tracks.hand = posture->hand;
}

/* The stance heads for the posture that is right when the orientation is due, or else when the
 * wrist next arrives somewhere. If the wrist goes on from there, it is planned again then. */
static void move_stance(Situation situation, BmlTime least) {
    const Flight *flight = flight_of(situation);
    Outlook *outlook = situation.outlook;
    BmlTime now = situation.now;
    BmlTime due =
        outlook->facing_due > now ? outlook->facing_due : flight_next_arrival(flight, now);
    outlook->revisit = BML_NEVER;
    if (due == BML_NEVER) {
        return;
    }
    Span span = {now, later(due - now, least)};
    Posture posture = posture_when(situation, span_end(span));
    launch_stance(situation, span, &posture);
    if (flight_next_arrival(flight, span_end(span)) != BML_NEVER) {
        outlook->revisit = span_end(span);
    }
}

static void move_part(Situation situation, WishPart part, Span span) {
    Flight *flight = flight_of(situation);
    const Wish *wish = situation.wish;
    Track *track = &flight->tracks.all[track_of(part)];
    if (part == WISH_PLACE) {
        Placing wrist = wish->place.placing;
        wrist.point = situation.outlook->placed.posture.position;
        flight_move_place(flight, span, wrist);
    } else if (track_of(part) == TRACK_STANCE) {
        situation.outlook->facing_due =
            span.start + later(span.duration, facing_duration(situation));
    } else if (part == WISH_FINGERS) {
        span.duration = later(span.duration, shortest_finger_move);
        flight_move_fingers(flight, span, &wish->fingers);
    } else {
        track_move(track, span,
                   part == WISH_MEETING ? wish->meeting.raw
                                        : &wish->lifts.angles[part - WISH_LIFTS]);
    }
}

/* The span's two ends come first, and then the steps between. */
static float bow_share(int point) {
    return point < 2 ? (float)point
                     : mix(bow_margin, 1 - bow_margin, (float)(point - 2) / (BOW_POINTS - 3));
}

static void measure_pushes(Situation situation, Span span, Vector pushes[BOW_POINTS]) {
    for (int first = 0; first < BOW_POINTS; first += SLOTS) {
        Shots shots = {0};
        for (int point = first; point < BOW_POINTS && shots.count < SLOTS; point++) {
            shots_add(&shots, situation.side,
                      span.start + time_scaled(span.duration, bow_share(point)));
        }
        WideVector found = pose_pushes(situation.flights, &shots);
        for (int slot = 0; slot < shots.count; slot++) {
            pushes[first + slot] = vector_in(&found, slot);
        }
    }
}

/* Left to itself, a hand that is sent across the body would scrape along it. So the reach bows out
 * by as much as it would have been pushed, beyond any push that it starts or ends with. */
static void bow_round_the_body(Situation situation, TrackName name) {
    Track *track = &flight_of(situation)->tracks.all[name];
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
    float most = most_bow * situation.flights->host->rig->limbs[0].length;
    track_bow(track, (Wide){bow.x, bow.y, bow.z} * (most / maximum(magnitude(bow), most)));
}

/* A new tether takes hold as the hand closes in. */
static void engage_tether(Situation situation) {
    const double closing_share = 0.4;
    Tether *tether = &flight_of(situation)->tether;
    if (tether->kind && tether->begun == situation.now) {
        BmlTime arrival =
            later(moves_arrival(situation, WISH_PLACE), moves_arrival(situation, WISH_MEETING));
        BmlTime closing = time_scaled(arrival - situation.now, closing_share);
        tether->engaged = (Span){arrival - closing, closing};
    }
}

/* No move that begins now is shorter than `least`. */
static void lay_out(Situation situation, BmlTime least) {
    ARRAY_FOREACH(stroke, flight_of(situation)->strokes) {
        FOR_EACH_SPAN(span, stroke) {
            span->duration =
                span->start == situation.now ? later(span->duration, least) : span->duration;
        }
    }
    for (WishPart part = 0; part < WISH_PART_COUNT; part++) {
        BmlTime duration = situation.changes->durations[part];
        if (duration) {
            move_part(situation, part, (Span){situation.now, later(duration, least)});
        }
    }
    engage_tether(situation);
    move_stance(situation, least);
    if (situation.changes->durations[WISH_PLACE] || situation.changes->durations[WISH_MEETING]) {
        bow_round_the_body(situation,
                           situation.changes->durations[WISH_PLACE] ? TRACK_PLACE : TRACK_MEETING);
    }
}

/* ---- Speed ---- */

static BmlTime duration_if_new_at(Span span, BmlTime now, BmlTime time) {
    return span.start == now && span_end(span) > time ? span.duration : BML_NEVER;
}

/* The shortest move that began `now` and is still under way at `time`, or BML_NEVER. */
static BmlTime quickest_new_move(const Flight *flight, BmlTime now, BmlTime time) {
    BmlTime duration = BML_NEVER;
    for (TrackName name = 0; name < TRACK_COUNT; name++) {
        duration = earlier(duration, duration_if_new_at(flight->tracks.all[name].span, now, time));
    }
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
    Span spans[MOST_STROKES][STROKE_SPAN_COUNT];
} Backup;

static Peak noted(Situation situation, Peak peak) {
    situation.outlook->revisit = earlier(situation.outlook->revisit, peak.unseen_from);
    return peak;
}

static Peak peak_of(Situation situation) {
    return noted(situation, speed_peak(situation.flights, situation.side, situation.now));
}

static void lay_out_again(Situation situation, const Backup *backup, BmlTime least) {
    Flight *flight = flight_of(situation);
    flight->tracks = backup->tracks;
    for (size_t i = 0; i < flight->strokes.count; i++) {
        memcpy(flight->strokes.items[i].spans, backup->spans[i], sizeof backup->spans[i]);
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
        flight_slow(flight_of(*arm), arm->now, factor);
        arm->outlook->facing_due = time_slowed(arm->outlook->facing_due, arm->now, factor);
        arm->outlook->revisit = time_slowed(arm->outlook->revisit, arm->now, factor);
    }
}

/* A peak that slowing does not move comes from the head or the trunk, and then it is undone. */
void moves_slow_to_limit(const Situation *situations, int count, Peak peak) {
    for (int attempt = 0; peak.excess > 1 && attempt < MOST_SLOWINGS; attempt++) {
        double factor = fmin(peak.excess * safety_factor, most_slowing);
        slow(situations, count, factor);
        if (!meter_allows_retry(situations->flights->meter)) {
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
    const Flight *flight = flight_of(situation);
    Backup before;
    before.tracks = flight->tracks;
    for (size_t i = 0; i < flight->strokes.count; i++) {
        memcpy(before.spans[i], flight->strokes.items[i].spans, sizeof before.spans[i]);
    }
    BmlTime least = SHORTEST_MOVE;
    lay_out(situation, least);
    Peak peak = peak_of(situation);
    for (int attempt = 0; peak.excess > 1 && attempt < MOST_ATTEMPTS; attempt++) {
        BmlTime culprit = quickest_new_move(flight, situation.now, peak.time);
        if (culprit == BML_NEVER || !meter_allows_retry(situation.flights->meter)) {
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
