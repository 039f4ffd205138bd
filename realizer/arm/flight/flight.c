#include "realizer/arm/flight/flight.h"

/* A reach bows forward, away from the body, by this share of its length. */
static const float bow_share = 0.13F, most_bow_metres = 0.08F;

_Static_assert(sizeof(Placing) == sizeof((Placing){0}.lanes) &&
                   sizeof(Stance) == sizeof((Stance){0}.lanes),
               "the lanes cover the members");

static void prepare_fingers(Flight *flight, const FingerPose *fingers) {
    hull_fit(&flight->hull, flight->limb, fingers);
    fingers_rotations(flight->limb, fingers, flight->finger_joints);
}

void flight_init(Flight *flight, const Limb *limb, Vector wrist, Stance stance, Rotation hand,
                 const FingerPose *fingers) {
    *flight = (Flight){limb, .tracks.hand = hand};
    prepare_fingers(flight, fingers);
    Track *tracks = flight->tracks.all;
    Placing placing = {.point = wrist};
    track_init(&tracks[TRACK_PLACE], COUNT_OF(placing.lanes), placing.lanes);
    track_init(&tracks[TRACK_MEETING], COUNT_OF(wrist.raw), NULL);
    track_init(&tracks[TRACK_BERTH], COUNT_OF(wrist.raw), NULL);
    track_init(&tracks[TRACK_SLACK], COUNT_OF(wrist.raw), NULL);
    track_init(&tracks[TRACK_STANCE], COUNT_OF(stance.lanes), stance.lanes);
    track_init(&tracks[TRACK_FINGERS], FINGER_LANES, fingers->lanes);
    for (int lift = 0; lift < LIFT_COUNT; lift++) {
        track_init(&tracks[TRACK_LIFTS + lift], 1, NULL);
    }
}

void flight_clear(Flight *flight) {
    ARRAY_CLEAR(flight->strokes);
    ARRAY_CLEAR(flight->wiggles);
}

/* ---- Sampling ---- */

Vector placing_point(Placing placing, Carriage head) {
    if (is_unturned(head.turn)) {
        return add_scaled(placing.point, head.shift, placing.head_share);
    }
    Vector moved = add_scaled(rotate(head.turn, placing.on_head), head.shift, placing.head_share);
    return add(placing.point, subtract(moved, placing.on_head));
}

Vector flight_offset(const Flight *flight, TrackName name, BmlTime time) {
    Vector offset = {0};
    track_sample(&flight->tracks.all[name], time, COUNT_OF(offset.raw), offset.raw);
    return offset;
}

Lifts flight_lifts(const Flight *flight, BmlTime time) {
    Lifts lifts = {0};
    for (int lift = 0; lift < LIFT_COUNT; lift++) {
        track_sample(&flight->tracks.all[TRACK_LIFTS + lift], time, 1, &lifts.angles[lift]);
    }
    return lifts;
}

Stance flight_stance(const Flight *flight, BmlTime time) {
    Stance stance;
    track_sample(&flight->tracks.all[TRACK_STANCE], time, COUNT_OF(stance.lanes), stance.lanes);
    return stance;
}

FingerPose flight_fingers(const Flight *flight, BmlTime time) {
    FingerPose fingers;
    track_sample(&flight->tracks.all[TRACK_FINGERS], time, FINGER_LANES, fingers.lanes);
    return fingers;
}

const Hull *flight_hull(const Flight *flight, BmlTime time, Hull *spare) {
    if (track_has_arrived(&flight->tracks.all[TRACK_FINGERS], time)) {
        return &flight->hull;
    }
    FingerPose fingers = flight_fingers(flight, time);
    hull_fit(spare, flight->limb, &fingers);
    return spare;
}

void flight_finger_joints(const Flight *flight, BmlTime time, Rotation *joints) {
    if (track_has_arrived(&flight->tracks.all[TRACK_FINGERS], time) &&
        !wiggles_play_fingers(&flight->wiggles, time)) {
        memcpy(joints, flight->finger_joints, sizeof flight->finger_joints);
        return;
    }
    FingerPose fingers = flight_fingers(flight, time);
    wiggles_bend_fingers(&flight->wiggles, time, NONE, &fingers);
    fingers_rotations(flight->limb, &fingers, joints);
}

Vector flight_strokes(const Flight *flight, BmlTime since, BmlTime time) {
    Vector sum = {0};
    ARRAY_FOREACH(stroke, flight->strokes) {
        sum = stroke->begun >= since ? add(sum, stroke_offset(stroke, time)) : sum;
    }
    return sum;
}

Vector flight_wrist(const Flight *flight, Carriage head, BmlTime time) {
    Placing placing = {0};
    track_sample(&flight->tracks.all[TRACK_PLACE], time, COUNT_OF(placing.lanes), placing.lanes);
    return add(add(placing_point(placing, head), flight_offset(flight, TRACK_MEETING, time)),
               flight_strokes(flight, 0, time));
}

/* ---- Moving ---- */

void flight_move_place(Flight *flight, Span span, Placing wrist) {
    Track *track = &flight->tracks.all[TRACK_PLACE];
    track_move(track, span, wrist.lanes);
    Wide gap = track->terms[0].gap;
    track_bow(track, (Wide){0, 0, minimum(bow_share * hypotf(gap[0], gap[1]), most_bow_metres)});
}

/* The fingers are tried at nearly even steps of their way, and where the velocity that they inherit
 * has carried them furthest. Between those they stray by about their own radius at most. */
static Extent measure_sweep(const Flight *flight) {
    const Track *track = &flight->tracks.all[TRACK_FINGERS];
    BmlTime percent = track->span.duration / 100;
    const BmlTime times[] = {
        0, track->carry / 3, 28 * percent, 42 * percent, 55 * percent, 69 * percent};
    Extent sweep = flight->hull.extent;
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        Hull spare;
        sweep =
            extent_joined(sweep, flight_hull(flight, track->span.start + times[i], &spare)->extent);
    }
    return extent_grown(sweep, flight->limb->finger_radius);
}

void flight_move_fingers(Flight *flight, Span span, const FingerPose *fingers) {
    track_move(&flight->tracks.all[TRACK_FINGERS], span, fingers->lanes);
    prepare_fingers(flight, fingers);
    flight->sweep = measure_sweep(flight);
}

void flight_slow(Flight *flight, BmlTime now, double factor) {
    for (TrackName name = 0; name < TRACK_COUNT; name++) {
        track_slow(&flight->tracks.all[name], now, factor);
    }
    flight->tether.engaged = span_slowed(flight->tether.engaged, now, factor);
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

BmlTime flight_next_arrival(const Flight *flight, BmlTime now) {
    BmlTime time = BML_NEVER;
    for (TrackName name = 0; name < TRACK_BERTH; name++) {
        time = earlier(time, end_if_ahead(flight->tracks.all[name].span, now));
    }
    ARRAY_FOREACH(stroke, flight->strokes) {
        FOR_EACH_SPAN(span, stroke) {
            time = span_end(*span) <= stroke_end(stroke) ? earlier(time, end_if_ahead(*span, now))
                                                         : time;
        }
    }
    return time;
}

BmlTime flight_last_arrival(const Flight *flight) {
    BmlTime time = 0;
    for (TrackName name = 0; name < TRACK_COUNT; name++) {
        time = later(time, span_end(flight->tracks.all[name].span));
    }
    ARRAY_FOREACH(stroke, flight->strokes) {
        BmlTime gone = stroke_end(stroke);
        time = later(time, gone == BML_NEVER ? span_end(stroke->spans[STROKE_OUT]) : gone);
    }
    return time;
}

BmlTime flight_still_from(const Flight *flight) {
    return later(later(flight_last_arrival(flight), wiggles_settle(&flight->wiggles)),
                 span_end(flight->tether.engaged));
}

int flight_layers(const Flight *flight, BmlTime now) {
    int count = 0;
    ARRAY_FOREACH(stroke, flight->strokes) {
        count += stroke_end(stroke) > now;
    }
    ARRAY_FOREACH(wiggle, flight->wiggles) {
        count += fade_end(&wiggle->fade) > now ? WIGGLE_QUARTERS : 0;
    }
    return count;
}

void flight_prefetch(const Flight *flight) {
    const Track *tracks = flight->tracks.all;
    memory_prefetch(flight, offsetof(Flight, tether.own));
    for (TrackName name = 0; name < TRACK_STANCE; name++) {
        memory_prefetch(&tracks[name], offsetof(Track, terms[0].gap));
    }
    memory_prefetch(&tracks[TRACK_PLACE], offsetof(Track, terms[2]));
    memory_prefetch(&tracks[TRACK_STANCE], offsetof(Track, terms[2]));
    memory_prefetch(&tracks[TRACK_FINGERS],
                    sizeof *flight - offsetof(Flight, tracks.all[TRACK_FINGERS]));
    ARRAY_FOREACH(stroke, flight->strokes) {
        memory_prefetch(stroke, offsetof(Stroke, lease));
    }
}
