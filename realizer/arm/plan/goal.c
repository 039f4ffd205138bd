#include "realizer/arm/plan/goal.h"

static const float default_stroke_metres = 0.2F, default_radius_metres = 0.05F,
                   full_curve_metres = 0.375F;
static const float clear_distance = 0.3F;      /* arm lengths from the skin, where nearness is 0 */
static const float least_free_distance = 0.1F; /* arm lengths; a nearer place is not varied */
static const float usual_arm_metres = 0.53F;
static const float recess_share = 0.7F; /* see recess_of */
static const float wrist_radii = 3;     /* finger radii from the skin to a wrist that rests on it */

static const float full_wrist_wave = DEGREES(90), full_finger_wave = DEGREES(45);

ArmGesture arm_gesture(const BmlRig *rig, Side side, Side dominant, const Gesture *gesture) {
    assert(side != SIDE_NONE && dominant != SIDE_NONE);
    side = gesture_is_mirrored(gesture, dominant) ? other_side(side) : side;
    bool is_dominant = side == (gesture->main_hand ? SIDE_RIGHT : dominant);
    Symmetry symmetry = is_dominant ? (Symmetry){0} : gesture->symmetry;
    return (ArmGesture){gesture, rig, &rig->limbs[side_index(side)], side, is_dominant, symmetry};
}

/* A unit vector, or zero if the direction was not given. */
static Vector vector_of(Direction direction) {
    return unit(VECTOR((float)direction.left, (float)direction.up, (float)direction.out));
}

/* Converts a vector that the gesture gives for the dominant hand, in the body's space. */
static Vector to_arm_space(ArmGesture asked, Vector vector) {
    Symmetry symmetry = asked.symmetry;
    return in_arm_space(VECTOR(symmetry.left_right ? -vector.x : vector.x,
                               symmetry.up_down ? -vector.y : vector.y,
                               symmetry.in_out ? -vector.z : vector.z),
                        asked.side);
}

/* Adding zero turns -0 into 0, which atan2 tells apart. */
static Vector read_direction(ArmGesture asked, Direction direction) {
    return add(to_arm_space(asked, vector_of(direction)), (Vector){0});
}

/* Midway between a direction and its second. Only palm rolls can be opposites, which have two
 * midpoints: this takes the one nearer to the body's centre and the floor. */
static Vector read_directions(ArmGesture asked, const Direction pair[2]) {
    Vector first = read_direction(asked, pair[0]);
    Vector sum = add(first, read_direction(asked, pair[1]));
    if (dot(sum, sum) > TINY) {
        return unit(sum);
    }
    Vector aside = cross(first, Z_AXIS);
    return scale(aside, aside.x + aside.y / 2 < 0 ? 1 : -1);
}

/* What a metre of the gesture is on this arm. A named gesture is scaled to the body. */
static float metre_of(ArmGesture asked) {
    return asked.gesture->manner == MANNER_LOOSE ? asked.limb->length / usual_arm_metres : 1;
}

/* ---- Pointing ---- */

static const float furthest_out = DEGREES(89), furthest_across = DEGREES(55),
                   steepest = DEGREES(75);

/* In arm lengths. The elbow stays a little bent, and the hand below the line of sight. */
static const float longest_reach = 0.86F, shortest_reach = 0.4F, hand_room = 0.45F, sag = 0.14F;

/* The point that is pointed at, in arm space, rotated about the shoulder into the arm's range. */
static Vector reachable_point(ArmGesture asked) {
    const Limb *limb = asked.limb;
    const float *metres = asked.gesture->pointed_at.metres;
    Vector away =
        subtract(in_arm_space(VECTOR(metres[0], metres[1], metres[2]), asked.side), limb->shoulder);
    float out = clamp(atan2f(away.x, away.z), -furthest_across, furthest_out);
    float up = clamp(atan2f(away.y, hypotf(away.x, away.z)), -steepest, steepest);
    float distance = maximum(magnitude(away), (shortest_reach + hand_room) * limb->length);
    return add_scaled(limb->shoulder, VECTOR(sinf(out) * cosf(up), sinf(up), cosf(out) * cosf(up)),
                      distance);
}

static Vector pointing_wrist(const Limb *limb, Vector point) {
    Vector away = subtract(point, limb->shoulder);
    float reach = minimum(longest_reach * limb->length, magnitude(away) - hand_room * limb->length);
    Vector below = project_on_plane(scale(Y_AXIS, -sag * limb->length), unit(away));
    return add(add_scaled(limb->shoulder, unit(away), reach), below);
}

/* Aims from the index knuckle, which lies beside the line from the wrist to the knuckles. */
static Orientation pointing_orientation(ArmGesture asked) {
    const Limb *limb = asked.limb;
    Vector point = reachable_point(asked);
    Vector wrist = pointing_wrist(limb, point);
    Orientation orientation = {unit(subtract(point, wrist)), unit(VECTOR(-0.6F, -1, 0))};
    Vector knuckle =
        add(wrist, rotate(orientation_frame(orientation), limb->digits[INDEX_FINGER].base));
    orientation.direction = unit(subtract(point, knuckle));
    orientation.direction.z = maximum(orientation.direction.z, 0);
    return orientation;
}

/* ---- Locations ---- */

static Landmark read_landmark(ArmGesture asked, Site site, SiteSide site_side) {
    static const SiteSide opposite[SITE_SIDE_COUNT] = {[SITE_SIDE_RR] = SITE_SIDE_LL,
                                                       [SITE_SIDE_R] = SITE_SIDE_L,
                                                       [SITE_SIDE_L] = SITE_SIDE_R,
                                                       [SITE_SIDE_LL] = SITE_SIDE_RR};
    site_side = asked.symmetry.left_right ? opposite[site_side] : site_side;
    Landmark landmark = rig_landmark(asked.rig, site, site_side, asked.side);
    landmark.point = in_arm_space(landmark.point, asked.side);
    landmark.outward = in_arm_space(landmark.outward, asked.side);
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

static void add_half_of_landmark(Place *place, Landmark landmark) {
    place->anchored.point = add_scaled(place->anchored.point, landmark.point, 0.5F);
    place->outward = add(place->outward, landmark.outward);
    if (landmark.on_head) {
        place->anchored.head_share += 0.5F;
        place->anchored.on_head = add_scaled(place->anchored.on_head, landmark.point, 0.5F);
    }
}

/* Metres to move a place forward. The neck and the shoulders are further back than the chest, but a
 * hand in the air before them needs as much room as it does before the chest. */
static float recess_of(const BmlRig *rig, Landmark landmark) {
    float chest = rig->anatomy.sites[SITE_CHEST][SITE_SIDE_NONE].point.z;
    return landmark.on_head ? 0 : maximum(chest - landmark.point.z, 0) * recess_share;
}

/* A smaller gesture is made nearer to where hands are held ready, in front of the stomach. */
static Vector varied_point(ArmGesture asked, Vector point) {
    const Vector ready_from_stomach = {{0.3F, 0, 0.2F}}; /* arm lengths */
    const float place_share = 0.6F;                      /* of the change in size */
    Variation variation = asked.gesture->variation;
    float length = asked.limb->length;
    Vector stomach = asked.rig->anatomy.sites[SITE_STOMACH][SITE_SIDE_NONE].point;
    Vector from_ready = subtract(point, add_scaled(stomach, ready_from_stomach, length));
    point = add_scaled(point, from_ready, place_share * variation.size_change);
    return add_scaled(point, VECTOR(variation.width, variation.height, 0), length);
}

Place goal_place(ArmGesture asked) {
    const Gesture *gesture = asked.gesture;
    const Limb *limb = asked.limb;
    if (gesture->pointed_at.given) {
        Vector wrist = pointing_wrist(limb, reachable_point(asked));
        return (Place){true, .anchored.point = wrist, .outward = Z_AXIS,
                       .target = gesture->pointed_target};
    }
    const Location *location = &gesture->location;
    Landmark first = read_landmark(asked, location->sites[0], location->site_sides[0]);
    Landmark second = first;
    if (location->sites[1] || location->site_sides[1]) {
        Site site = location->sites[1] ? location->sites[1] : location->sites[0];
        second = read_landmark(asked, site, location->site_sides[1]);
    }
    Place place = {.given = true, .keeps_updating = gesture->keep_updating_contact};
    add_half_of_landmark(&place, first);
    add_half_of_landmark(&place, second);
    place.outward = unit(place.outward);
    place.contacts[0] = read_contact(gesture->sources[0], asked.side);
    place.contacts[1] = read_contact(gesture->sources[1], asked.side);

    bool is_in_the_air = location->sites[0] == SITE_NEUTRAL;
    float metres = gesture->distance.value * limb->length;
    if (!place.contacts[0].part && !is_in_the_air) {
        metres += wrist_radii * limb->finger_radius;
    }
    place.anchored.point = add_scaled(place.anchored.point, place.outward, metres);
    place.anchored.point =
        add_scaled(place.anchored.point, read_direction(asked, location->displace),
                   location->displace_metres * metre_of(asked));
    place.nearness = is_in_the_air ? 0 : smooth_step(clear_distance, 0, gesture->distance.value);
    float recess = (recess_of(asked.rig, first) + recess_of(asked.rig, second)) / 2;
    place.anchored.point.z += is_in_the_air ? 0 : (1 - place.nearness) * recess;
    place.is_loose = gesture->manner == MANNER_LOOSE;
    place.size = 1 + gesture->variation.size_change;
    if (place.is_loose && gesture->distance.value >= least_free_distance) {
        place.anchored.point = varied_point(asked, place.anchored.point);
    }
    return place;
}

/* A contact that is not given is the index fingertip. */
static void read_constellation_contacts(const Contact given[2], Side side, Contact contacts[2]) {
    contacts[0] = read_contact(given[0], side);
    contacts[0] = contacts[0].part ? contacts[0] : read_contact((Contact){.part = PART_TIP}, side);
    contacts[1] = read_contact(given[1], side);
}

Constellation goal_constellation(const BmlRig *rig, Side dominant, const Gesture *gesture) {
    Side first =
        arm_gesture(rig, SIDE_RIGHT, dominant, gesture).is_dominant ? SIDE_RIGHT : SIDE_LEFT;
    Side source = hand_includes(gesture->hand, dominant, first) ? first : other_side(first);
    Side side = arm_gesture(rig, source, dominant, gesture).side;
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

PendingHandshape goal_handshape(ArmGesture asked, float bend_range) {
    PendingHandshape pending = {true, bend_range, asked.gesture->fingers};
    pending.fingers.thumb_target = read_contact(asked.gesture->fingers.thumb_target, asked.side);
    return pending;
}

/* ---- Orientation ---- */

Orientation goal_orientation(ArmGesture asked) {
    if (asked.gesture->pointed_at.given) {
        return pointing_orientation(asked);
    }
    return (Orientation){read_directions(asked, asked.gesture->extfidirs),
                         read_directions(asked, asked.gesture->palmors)};
}

/* The rotation from +Z to a unit direction: a pitch, and then a yaw. */
static Rotation rotation_from_out(Vector direction) {
    bool is_vertical = hypotf(direction.x, direction.z) < TINY;
    return compose(rotation_about(Y_AXIS, is_vertical ? 0 : atan2f(direction.x, direction.z)),
                   rotation_about(X_AXIS, -asinf(clamp(direction.y, -1, 1))));
}

/* Starts with the fingers out and the palm facing `roll`, and rotates them to `direction`. A yaw of
 * over 90 degrees would turn left into right, so those are swapped beforehand. */
Rotation orientation_frame(Orientation orientation) {
    assert(is_nonzero(orientation.direction) && is_nonzero(orientation.roll));
    Vector palm = orientation.direction.z < -TINY ? mirrored(orientation.roll) : orientation.roll;
    return rotation_from_axes(orientation.direction,
                              rotate(rotation_from_out(orientation.direction), scale(palm, -1)));
}

/* ---- Motions ---- */

static StrokePath line_path(ArmGesture asked, float metres) {
    const Movement *movement = &asked.gesture->movement;
    Vector direction = read_directions(asked, movement->directions);
    Vector drawn_along = scale(Z_AXIS, direction.z < -TINY ? -1 : 1);
    Vector bulge =
        rotate(rotation_between(drawn_along, direction), read_directions(asked, movement->curves));
    return (StrokePath){.travel = scale(direction, metres),
                        .bulge = scale(bulge, movement->curve_size * full_curve_metres)};
}

/* Takes a unit radius of a circle about +Z, squeezes it into the ellipse, and rotates it to the
 * motion's axis. Symmetry comes last, so that the other hand's circle is a true mirror image. */
static Vector circle_radius(ArmGesture asked, Vector drawn) {
    const Movement *movement = &asked.gesture->movement;
    Vector major =
        direction_is_given(movement->ellipse_axis) ? vector_of(movement->ellipse_axis) : X_AXIS;
    Vector squeezed =
        add_scaled(drawn, project_on_plane(drawn, major), movement->ellipse_ratio - 1);
    Vector axis = unit(add(vector_of(movement->directions[0]), vector_of(movement->directions[1])));
    return to_arm_space(asked, rotate(rotation_from_out(axis), squeezed));
}

static StrokePath arc_path(ArmGesture asked, float radius) {
    const Movement *movement = &asked.gesture->movement;
    return (StrokePath){
        .zero = scale(circle_radius(asked, Y_AXIS), radius),
        .quarter = scale(circle_radius(asked, scale(X_AXIS, -1)), radius),
        .first_angle = DEGREES(fmodf(movement->start_degrees, 360)),
        .sweep = DEGREES(movement->end_degrees - movement->start_degrees),
    };
}

StrokePath goal_stroke_path(ArmGesture asked, BmlTime duration) {
    const Movement *movement = &asked.gesture->movement;
    Optional size = asked.gesture->distance;
    StrokePath path = movement->kind == MOTION_CIRCULAR
                          ? arc_path(asked, size.given ? size.value : default_radius_metres)
                          : line_path(asked, size.given ? size.value : default_stroke_metres);
    float factor = metre_of(asked) * (1 + asked.gesture->variation.size_change);
    Vector *const lengths[] = {&path.travel, &path.bulge, &path.zero, &path.quarter};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        *lengths[i] = scale(*lengths[i], factor);
    }
    if (direction_is_given(movement->zigzag)) {
        path.zigzag = scale(in_arm_space(vector_of(movement->zigzag), asked.side),
                            factor * movement->zigzag_metres / 2);
        path.zigzag_cycles = movement->zigzag_hertz * (float)time_to_seconds(duration);
    }
    return path;
}

/* A stir is clockwise on either hand. Any other motion is given for the dominant hand: the other
 * hand moves parallel to it, or mirrors it if any symmetry is asked for. */
static float wrist_motion_sign(ArmGesture asked) {
    const int stir = WRIST_NOD | WRIST_SWING;
    bool is_mirrored = asked.symmetry.left_right || asked.symmetry.up_down || asked.symmetry.in_out;
    bool is_stir = (asked.gesture->movement.wrist_mode & stir) == stir;
    bool is_as_drawn = is_stir ? asked.side == SIDE_LEFT : asked.is_dominant;
    return is_as_drawn != is_mirrored ? 1 : -1;
}

Waveform goal_waveform(ArmGesture asked) {
    const Movement *movement = &asked.gesture->movement;
    Waveform wave = {movement->kind == MOTION_FINGERPLAY, .hertz = movement->hertz};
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
    float sideways = size * wrist_motion_sign(asked) * (mode & WRIST_REVERSED ? -1.0F : 1.0F);
    wave.wrist = (Wrist){mode & WRIST_TWIST ? sideways : 0, mode & WRIST_NOD ? size : 0,
                         mode & WRIST_SWING ? sideways : 0};
    return wave;
}
