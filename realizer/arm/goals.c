#include "realizer/arm/goals.h"

#include "base/math/curves.h"
#include "realizer/arm/pointing.h"

static const float default_stroke_metres = 0.2F, default_radius_metres = 0.05F,
                   full_curve_metres = 0.375F;
static const float clear_of_skin = 0.3F; /* arm lengths */
static const float recess_share = 0.7F;
static const float wrist_radii = 3; /* in finger radii */

static const float full_wrist_wave = DEGREES(90), full_finger_wave = DEGREES(45);

Performer goal_performer(const BmlRig *rig, Side side, Side dominant, const Gesture *gesture) {
    side = gesture_is_mirrored(gesture, dominant) ? other_side(side) : side;
    return (Performer){rig, side, side == (gesture->leader ? SIDE_RIGHT : dominant)};
}

static Symmetry symmetry_for(Performer performer, const Gesture *gesture) {
    return performer.is_dominant ? (Symmetry){0} : gesture->symmetry;
}

/* Unit, or zero if it was not given. */
static Vector vector_of(Direction direction) {
    return unit(VECTOR((float)direction.left, (float)direction.up, (float)direction.out));
}

/* From the body's space, as the message has it for the dominant hand. */
static Vector for_performer(Performer performer, const Gesture *gesture, Vector vector) {
    Symmetry symmetry = symmetry_for(performer, gesture);
    return in_arm_space(VECTOR(symmetry.left_right ? -vector.x : vector.x,
                               symmetry.up_down ? -vector.y : vector.y,
                               symmetry.in_out ? -vector.z : vector.z),
                        performer.side);
}

/* Adding zero turns -0 into 0, which atan2 tells apart. */
static Vector read_direction(Performer performer, const Gesture *gesture, Direction direction) {
    return add(for_performer(performer, gesture, vector_of(direction)), (Vector){0});
}

/* Midway between a direction and its second. Opposites only reach here as palm rolls, which have
 * two midpoints: this takes the one that is more towards the body's centre and the floor. */
static Vector read_directions(Performer performer, const Gesture *gesture,
                              const Direction pair[2]) {
    Vector first = read_direction(performer, gesture, pair[0]);
    Vector sum = add(first, read_direction(performer, gesture, pair[1]));
    if (dot(sum, sum) > TINY) {
        return unit(sum);
    }
    Vector aside = cross(first, Z_AXIS);
    return scale(aside, aside.x + aside.y / 2 < 0 ? 1 : -1);
}

/* ---- Locations ---- */

static Landmark read_landmark(Performer performer, const Gesture *gesture, Site site, Flank flank) {
    static const Flank opposite[FLANK_COUNT] = {
        [FLANK_RR] = FLANK_LL, [FLANK_R] = FLANK_L, [FLANK_L] = FLANK_R, [FLANK_LL] = FLANK_RR};
    flank = symmetry_for(performer, gesture).left_right ? opposite[flank] : flank;
    Landmark landmark = rig_landmark(performer.rig, site, flank, performer.side);
    landmark.point = in_arm_space(landmark.point, performer.side);
    landmark.outward = in_arm_space(landmark.outward, performer.side);
    return landmark;
}

static Contact read_contact(Contact contact, Side side) {
    if (!contact.finger && !contact.part && !contact.aspect) {
        return contact;
    }
    /* A hand's sides are as seen with the palm down, and an upper arm's with the palm forward. */
    bool thumb_is_left = (side == SIDE_RIGHT) != (contact.part >= PART_ELBOW);
    Aspect on_right = thumb_is_left ? ASPECT_ULNAR : ASPECT_RADIAL;
    Aspect on_left = thumb_is_left ? ASPECT_RADIAL : ASPECT_ULNAR;
    const Aspect meaning[ASPECT_COUNT] = {
        [ASPECT_NONE] = ASPECT_PALMAR,   [ASPECT_PALMAR] = ASPECT_PALMAR,
        [ASPECT_FRONT] = ASPECT_PALMAR,  [ASPECT_BACK] = ASPECT_BACK,
        [ASPECT_RADIAL] = ASPECT_RADIAL, [ASPECT_ULNAR] = ASPECT_ULNAR,
        [ASPECT_RIGHT] = on_right,       [ASPECT_LEFT] = on_left,
    };
    Part usual = contact.finger ? PART_TIP : PART_HAND;
    return (Contact){contact.finger ? contact.finger : INDEX_FINGER + 1,
                     contact.part ? contact.part : usual, meaning[contact.aspect]};
}

static void add_half(Place *place, Landmark landmark) {
    place->placing.point = add_scaled(place->placing.point, landmark.point, 0.5F);
    place->outward = add(place->outward, landmark.outward);
    if (landmark.on_head) {
        place->placing.head_share += 0.5F;
        place->placing.on_head = add_scaled(place->placing.on_head, landmark.point, 0.5F);
    }
}

/* The neck and the shoulders are set back. In the air before them, a hand needs as much room as it
 * does before the chest. */
static float recess_of(const BmlRig *rig, Landmark landmark) {
    return landmark.on_head
               ? 0
               : maximum(rig->anatomy.sites[SITE_CHEST][FLANK_NONE].point.z - landmark.point.z, 0) *
                     recess_share;
}

Place goal_place(Performer performer, const Gesture *gesture) {
    if (gesture->pointed_at.given) {
        return pointing_place(performer, gesture);
    }
    const Location *location = &gesture->location;
    const Limb *limb = &performer.rig->limbs[side_index(performer.side)];
    Landmark first = read_landmark(performer, gesture, location->sites[0], location->flanks[0]);
    Landmark second = first;
    if (location->sites[1] || location->flanks[1]) {
        Site site = location->sites[1] ? location->sites[1] : location->sites[0];
        second = read_landmark(performer, gesture, site, location->flanks[1]);
    }
    Place place = {.given = true, .keeps_updating = gesture->keep_updating_contact};
    add_half(&place, first);
    add_half(&place, second);
    place.outward = unit(place.outward);
    place.contacts[0] = read_contact(gesture->sources[0], performer.side);
    place.contacts[1] = read_contact(gesture->sources[1], performer.side);

    bool is_in_the_air = location->sites[0] == SITE_NEUTRAL;
    float metres = gesture->distance.value * limb->length;
    if (!place.contacts[0].part && !is_in_the_air) {
        metres += wrist_radii * limb->finger_radius;
    }
    place.placing.point = add_scaled(place.placing.point, place.outward, metres);
    place.placing.point =
        add_scaled(place.placing.point, read_direction(performer, gesture, location->displace),
                   location->displace_metres);
    place.nearness = is_in_the_air ? 0 : smooth_step(clear_of_skin, 0, gesture->distance.value);
    float recess = (recess_of(performer.rig, first) + recess_of(performer.rig, second)) / 2;
    place.placing.point.z += is_in_the_air ? 0 : (1 - place.nearness) * recess;
    return place;
}

/* With no point named, it is the index fingertip. */
static void read_constellation_contacts(const Contact given[2], Side side, Contact contacts[2]) {
    contacts[0] = read_contact(given[0], side);
    contacts[0] = contacts[0].part ? contacts[0] : read_contact((Contact){.part = PART_TIP}, side);
    contacts[1] = read_contact(given[1], side);
}

Constellation goal_constellation(const BmlRig *rig, GestureConfig gesture_config,
                                 const Gesture *gesture) {
    Side first = goal_performer(rig, SIDE_RIGHT, gesture_config.dominant, gesture).is_dominant
                     ? SIDE_RIGHT
                     : SIDE_LEFT;
    Side source =
        hand_includes(gesture->hand, gesture_config.dominant, first) ? first : other_side(first);
    Side side = goal_performer(rig, source, gesture_config.dominant, gesture).side;
    Vector direction = in_arm_space(vector_of(gesture->distance_direction), side);
    Constellation constellation = {
        source,
        gesture->hand == HAND_BOTH,
        .apart = scale(is_nonzero(direction) ? direction : X_AXIS,
                       gesture->distance.value * rig->limbs[side_index(side)].length),
        .keeps_updating = gesture->keep_updating_contact,
    };
    read_constellation_contacts(gesture->sources, side, constellation.sources);
    read_constellation_contacts(gesture->destinations, other_side(side),
                                constellation.destinations);
    return constellation;
}

Fingers goal_fingers(Performer performer, const Gesture *gesture) {
    Fingers fingers = gesture->fingers;
    fingers.thumb_target = read_contact(fingers.thumb_target, performer.side);
    return fingers;
}

/* ---- Orientation ---- */

Facing goal_facing(Performer performer, const Gesture *gesture) {
    if (gesture->pointed_at.given) {
        return pointing_facing(performer, gesture);
    }
    return (Facing){read_directions(performer, gesture, gesture->extfidirs),
                    read_directions(performer, gesture, gesture->palmors)};
}

/* The turn that takes "out" to a unit direction: a pitch, and then a yaw. */
static Rotation turn_from_out(Vector direction) {
    bool is_vertical = hypotf(direction.x, direction.z) < TINY;
    return compose(about(Y_AXIS, is_vertical ? 0 : atan2f(direction.x, direction.z)),
                   about(X_AXIS, -asinf(clamp(direction.y, -1, 1))));
}

/* Start with the fingers out and the palm facing `roll`, and turn them to `pointing`. Yawing past
 * the side would turn left into right, so that is swapped beforehand. */
Rotation facing_frame(Facing facing) {
    Vector palm = facing.pointing.z < -TINY ? mirrored(facing.roll) : facing.roll;
    return frame_of(facing.pointing, rotate(turn_from_out(facing.pointing), scale(palm, -1)));
}

/* ---- Motions ---- */

static Course line_of(Performer performer, const Gesture *gesture) {
    const Movement *movement = &gesture->movement;
    Vector direction = read_directions(performer, gesture, movement->directions);
    Vector drawn_along = scale(Z_AXIS, direction.z < -TINY ? -1 : 1);
    Vector bulge = rotate(swing(drawn_along, direction),
                          read_directions(performer, gesture, movement->curves));
    return (Course){
        .travel = scale(direction,
                        gesture->distance.given ? gesture->distance.value : default_stroke_metres),
        .bulge = scale(bulge, movement->curve_size * full_curve_metres),
    };
}

/* A radius of the circle that is drawn round "out", squeezed into the ellipse and turned into
 * place. Symmetry comes last, so that the other hand's circle is a true mirror image. */
static Vector radius_of(Performer performer, const Gesture *gesture, Vector drawn) {
    const Movement *movement = &gesture->movement;
    Vector major =
        direction_is_given(movement->ellipse_axis) ? vector_of(movement->ellipse_axis) : X_AXIS;
    Vector squeezed = add_scaled(drawn, across(drawn, major), movement->ellipse_ratio - 1);
    Vector axis = unit(add(vector_of(movement->directions[0]), vector_of(movement->directions[1])));
    return scale(for_performer(performer, gesture, rotate(turn_from_out(axis), squeezed)),
                 gesture->distance.given ? gesture->distance.value : default_radius_metres);
}

static Course arc_of(Performer performer, const Gesture *gesture) {
    const Movement *movement = &gesture->movement;
    return (Course){
        .zero = radius_of(performer, gesture, Y_AXIS),
        .quarter = radius_of(performer, gesture, scale(X_AXIS, -1)),
        .first_angle = DEGREES(fmodf(movement->start_degrees, 360)),
        .sweep = DEGREES(movement->end_degrees - movement->start_degrees),
    };
}

Course goal_course(Performer performer, const Gesture *gesture, BmlTime duration) {
    const Movement *movement = &gesture->movement;
    Course course = (movement->kind == MOTION_CIRCULAR ? arc_of : line_of)(performer, gesture);
    if (direction_is_given(movement->zigzag)) {
        course.zigzag = scale(in_arm_space(vector_of(movement->zigzag), performer.side),
                              movement->zigzag_metres / 2);
        course.zigzag_cycles = movement->zigzag_hertz * (float)time_to_seconds(duration);
    }
    return course;
}

/* A stir is clockwise on either hand. Anything else is drawn for the dominant hand, and the other
 * goes along with it, or mirrors it if any symmetry is asked for. */
static float handedness_of(Performer performer, const Gesture *gesture) {
    const int stir = WRIST_NOD | WRIST_SWING;
    Symmetry symmetry = symmetry_for(performer, gesture);
    bool is_mirrored = symmetry.left_right || symmetry.up_down || symmetry.in_out;
    bool is_stir = (gesture->movement.wrist_mode & stir) == stir;
    bool is_as_drawn = is_stir ? performer.side == SIDE_LEFT : performer.is_dominant;
    return is_as_drawn != is_mirrored ? 1 : -1;
}

Wave goal_wave(Performer performer, const Gesture *gesture) {
    const Movement *movement = &gesture->movement;
    Wave wave = {movement->kind == MOTION_FINGERPLAY, .hertz = movement->hertz};
    if (wave.is_fingerplay) {
        unsigned playing = (movement->fingers.given ? movement->fingers.bits : ~0U) &
                           ~movement->exempted_fingers.bits;
        for (int finger = 0; finger < FINGER_COUNT; finger++) {
            wave.fingers[finger] =
                playing & 1U << finger ? movement->intensity * full_finger_wave : 0;
        }
        return wave;
    }
    int mode = movement->wrist_mode;
    float size = movement->intensity * full_wrist_wave;
    float sideways =
        size * handedness_of(performer, gesture) * (mode & WRIST_REVERSED ? -1.0F : 1.0F);
    wave.wrist = (Wrist){mode & WRIST_TWIST ? sideways : 0, mode & WRIST_NOD ? size : 0,
                         mode & WRIST_SWING ? sideways : 0};
    return wave;
}
