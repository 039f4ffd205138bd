#include "realizer/arm/goals.h"

#include "realizer/motion/curves.h"

static const float default_stroke_metres = 0.2F, full_curve_metres = 0.375F;
static const float clear_of_skin = 0.3F; /* arm lengths */
static const float wrist_radii = 3;      /* in finger radii */

static Symmetry symmetry_for(Performer performer, const Gesture *gesture) {
    return performer.is_dominant ? (Symmetry){0} : gesture->symmetry;
}

/* Unit, or zero if it was not given. */
static Vector read_direction(Performer performer, const Gesture *gesture, Direction direction) {
    Symmetry symmetry = symmetry_for(performer, gesture);
    bool flips_sideways = symmetry.left_right != (performer.side == SIDE_RIGHT);
    return unit(VECTOR((float)(flips_sideways ? -direction.left : direction.left),
                       (float)(symmetry.up_down ? -direction.up : direction.up),
                       (float)(symmetry.in_out ? -direction.out : direction.out)));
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
    Aspect on_right = side == SIDE_RIGHT ? ASPECT_ULNAR : ASPECT_RADIAL;
    Aspect on_left = side == SIDE_RIGHT ? ASPECT_RADIAL : ASPECT_ULNAR;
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
    place->point = add_scaled(place->point, landmark.point, 0.5F);
    place->outward = add(place->outward, landmark.outward);
    if (landmark.on_head) {
        place->head_share += 0.5F;
        place->head_point = add_scaled(place->head_point, landmark.point, 0.5F);
    }
}

Place goal_place(Performer performer, const Gesture *gesture) {
    const Location *location = &gesture->location;
    const Limb *limb = &performer.rig->limbs[side_index(performer.side)];
    Landmark first = read_landmark(performer, gesture, location->sites[0], location->flanks[0]);
    Landmark second = first;
    if (location->sites[1] || location->flanks[1]) {
        Site site = location->sites[1] ? location->sites[1] : location->sites[0];
        second = read_landmark(performer, gesture, site, location->flanks[1]);
    }
    Place place = {.given = true};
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
    place.point = add_scaled(place.point, place.outward, metres);
    place.point = add_scaled(place.point, read_direction(performer, gesture, location->displace),
                             location->displace_metres);
    place.nearness = is_in_the_air ? 0 : smooth_step(clear_of_skin, 0, gesture->distance.value);
    return place;
}

/* ---- Orientation ---- */

Facing goal_facing(Performer performer, const Gesture *gesture) {
    return (Facing){read_directions(performer, gesture, gesture->extfidirs),
                    read_directions(performer, gesture, gesture->palmors)};
}

/* Start with the fingers out and the palm facing `roll`; pitch, then yaw, to reach `pointing`.
 * Yawing past the side would turn left into right, so that is swapped beforehand. */
Rotation facing_frame(Facing facing) {
    Vector pointing = facing.pointing;
    bool is_inward = pointing.z < -TINY;
    bool is_vertical = hypotf(pointing.x, pointing.z) < TINY;
    Vector palm = is_inward ? mirrored(facing.roll) : facing.roll;
    Rotation pitch = about(X_AXIS, -asinf(clamp(pointing.y, -1, 1)));
    Rotation yaw = about(Y_AXIS, is_vertical ? 0 : atan2f(pointing.x, pointing.z));
    return frame_of(pointing, rotate(compose(yaw, pitch), scale(palm, -1)));
}

/* ---- Motions ---- */

Course goal_course(Performer performer, const Gesture *gesture) {
    const Movement *movement = &gesture->movement;
    Vector direction = read_directions(performer, gesture, movement->directions);
    Vector drawn_along = scale(Z_AXIS, direction.z < -TINY ? -1 : 1);
    Vector bulge = rotate(swing(drawn_along, direction),
                          read_directions(performer, gesture, movement->curves));
    return (Course){
        scale(direction, gesture->distance.given ? gesture->distance.value : default_stroke_metres),
        scale(bulge, movement->curve_size * full_curve_metres),
    };
}
