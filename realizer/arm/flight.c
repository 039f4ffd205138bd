#include "realizer/arm/flight.h"

#include "realizer/arm/reach.h"

typedef struct {
    Vector wrist, head_point;
    float head_share;
} Placing;

typedef struct {
    float swivel;
    Wrist wrist;
    float lock;
} Stance;

enum {
    PLACE_LANES = sizeof(Placing) / sizeof(float),
    STANCE_LANES = sizeof(Stance) / sizeof(float)
};

typedef union {
    Placing is;
    float lanes[PLACE_LANES];
} PlaceLanes;

typedef union {
    Stance is;
    float lanes[STANCE_LANES];
} StanceLanes;

/* A reach bows forward, away from the body, by this share of its length. */
static const float bow_share = 0.13F, most_bow_metres = 0.08F;

/* The lock lets go between these errors, before the wrist's angles become unstable. */
static const float lock_holds = DEGREES(20), lock_gone = DEGREES(70);

static const float same_orientation = DEGREES(0.5F);

void flight_init(Flight *flight, const Posture *posture, const FingerPose *fingers) {
    PlaceLanes place = {.is = {.wrist = posture->position}};
    StanceLanes stance = {.is = {posture->swivel, posture->wrist, .lock = 1}};
    *flight = (Flight){.tracks.hand = posture->hand};
    track_init(&flight->tracks.place, PLACE_LANES, place.lanes);
    track_init(&flight->tracks.stance, STANCE_LANES, stance.lanes);
    track_init(&flight->tracks.fingers, FINGER_LANES, fingers->lanes);
}

void flight_clear(Flight *flight) {
    free(flight->strokes.items);
}

/* ---- Sampling ---- */

static Vector stroke_offset(const Stroke *stroke, BmlTime time) {
    float done = span_ease(stroke->spans[STROKE_OUT], time);
    Vector offset =
        add_scaled(scale(stroke->course.travel, done), stroke->course.bulge, 4 * done * (1 - done));
    for (StrokeSpan fade = STROKE_RELAXED; fade < STROKE_SPAN_COUNT; fade++) {
        offset = scale(offset, 1 - span_ease(stroke->spans[fade], time));
    }
    return offset;
}

Vector flight_wrist(const Flight *flight, Carriage head, BmlTime time) {
    PlaceLanes place = {0};
    track_sample(&flight->tracks.place, time, place.lanes);
    Vector carried =
        add_scaled(rotate(head.turn, place.is.head_point), head.shift, place.is.head_share);
    Vector wrist = add(place.is.wrist, subtract(carried, place.is.head_point));
    ARRAY_FOREACH(stroke, flight->strokes) {
        wrist = add(wrist, stroke_offset(stroke, time));
    }
    return wrist;
}

bool flight_rides_on_head(const Flight *flight, BmlTime now) {
    const Track *track = &flight->tracks.place;
    size_t lane = offsetof(Placing, head_share) / sizeof(float);
    return track->target[lane] != 0 || (span_end(track->span) > now && track->gap[lane] != 0);
}

static Wrist lock_on(Stance stance, Rotation forearm, Rotation hand) {
    Wrist planned = stance.wrist;
    Rotation wanted = compose(inverse(forearm), hand);
    float grip = square(square(clamp(stance.lock, 0, 1))) *
                 smooth_step(lock_gone, lock_holds, angle_between(wanted, wrist_rotation(planned)));
    Wrist exact = wrist_from_rotation(wanted, planned.twist);
    return wrist_limited((Wrist){mix(planned.twist, exact.twist, grip),
                                 mix(planned.flexion, exact.flexion, grip),
                                 mix(planned.deviation, exact.deviation, grip)});
}

/* The stance as it is after the lock has had its say. */
static Stance solve(const Flight *flight, const Limb *limb, Carriage head, BmlTime time,
                    Reach *reach) {
    StanceLanes stance = {0};
    track_sample(&flight->tracks.stance, time, stance.lanes);
    *reach = reach_solve(limb, flight_wrist(flight, head, time), stance.is.swivel);
    return (Stance){stance.is.swivel, lock_on(stance.is, reach->forearm, flight->tracks.hand),
                    .lock = 0};
}

void flight_sample_arm(const Flight *flight, const Limb *limb, Carriage head, BmlTime time,
                       Rotation joints[ARM_DIGITS]) {
    Reach reach;
    Wrist wrist = solve(flight, limb, head, time, &reach).wrist;
    Rotation twisted = compose(reach.forearm, about(X_AXIS, wrist.twist));

    /* Each bone's turn from the T-pose, and then each from its parent's. */
    const Rotation turns[ARM_DIGITS] = {
        [ARM_SHOULDER] = reach.clavicle,
        [ARM_UPPER] = compose(reach.upper, inverse(limb->upper_frame)),
        [ARM_LOWER] = compose(twisted, inverse(limb->lower_frame)),
        [ARM_HAND] = compose(compose(twisted, wrist_bend(wrist)), inverse(limb->hand_frame)),
    };
    joints[ARM_SHOULDER] = turns[ARM_SHOULDER];
    for (ArmJoint joint = ARM_UPPER; joint < ARM_DIGITS; joint++) {
        joints[joint] = compose(inverse(turns[joint - 1]), turns[joint]);
    }
}

/* ---- Moving ---- */

void flight_move_place(Flight *flight, Span span, Vector wrist, const Place *place) {
    Track *track = &flight->tracks.place;
    PlaceLanes from = {0};
    track_sample(track, span.start, from.lanes);
    track_move(track, span,
               (PlaceLanes){.is = {wrist, place->head_point, place->head_share}}.lanes);
    Vector way = across(subtract(wrist, from.is.wrist), Z_AXIS);
    track->arc[offsetof(Placing, wrist.z) / sizeof(float)] =
        fminf(bow_share * magnitude(way), most_bow_metres);
}

void flight_move_stance(Flight *flight, const Limb *limb, Carriage head, Span span,
                        const Posture *posture) {
    Tracks *tracks = &flight->tracks;
    StanceLanes target = {.is = {posture->swivel, posture->wrist, .lock = 1}};
    if (angle_between(posture->hand, tracks->hand) < same_orientation) {
        track_move(&tracks->stance, span, target.lanes);
        return;
    }
    /* Let go of the old orientation, and start from the angles that the lock was making. */
    const BmlTime instant = BML_MILLISECOND;
    Reach reach;
    StanceLanes from = {.is = solve(flight, limb, head, span.start, &reach)};
    StanceLanes velocity = {.is = solve(flight, limb, head, span.start + instant, &reach)};
    for (int lane = 0; lane < STANCE_LANES; lane++) {
        velocity.lanes[lane] =
            (velocity.lanes[lane] - from.lanes[lane]) / (float)time_to_seconds(instant);
    }
    track_launch(&tracks->stance, span, from.lanes, velocity.lanes, target.lanes);
    tracks->hand = posture->hand;
}

void flight_slow(Flight *flight, BmlTime now, double factor) {
    track_slow(&flight->tracks.place, now, factor);
    track_slow(&flight->tracks.stance, now, factor);
    ARRAY_FOREACH(stroke, flight->strokes) {
        FOR_EACH_SPAN(span, stroke) {
            *span = span_slowed(*span, now, factor);
        }
    }
}

/* ---- Arrivals ---- */

static BmlTime end_if_ahead(Span span, BmlTime now) {
    return span_end(span) > now ? span_end(span) : BML_NEVER;
}

BmlTime stroke_end(const Stroke *stroke) {
    BmlTime time = BML_NEVER;
    for (StrokeSpan fade = STROKE_RELAXED; fade < STROKE_SPAN_COUNT; fade++) {
        time = earlier(time, span_end(stroke->spans[fade]));
    }
    return time;
}

BmlTime flight_next_arrival(const Flight *flight, BmlTime now) {
    BmlTime time = end_if_ahead(flight->tracks.place.span, now);
    ARRAY_FOREACH(stroke, flight->strokes) {
        if (stroke_end(stroke) <= now) {
            continue;
        }
        FOR_EACH_SPAN(span, stroke) {
            time = earlier(time, end_if_ahead(*span, now));
        }
    }
    return time;
}

BmlTime flight_last_arrival(const Flight *flight) {
    const Tracks *tracks = &flight->tracks;
    BmlTime time = later(span_end(tracks->place.span),
                         later(span_end(tracks->stance.span), span_end(tracks->fingers.span)));
    ARRAY_FOREACH(stroke, flight->strokes) {
        BmlTime gone = stroke_end(stroke);
        time = later(time, gone == BML_NEVER ? span_end(stroke->spans[STROKE_OUT]) : gone);
    }
    return time;
}
