#include "bml/sigml/gestures.h"

static const double return_seconds = 0.55; /* from `relax` to `end` */
static const double oscillation_fade_seconds = 0.12, most_hertz = 8;
static const double full_curve_metres = 0.375; /* the bulge of a curveSize of 1 */
static const double zigzags_per_stroke = 3;

/* By Proximity, in arm lengths: from the skin to the palm, and to any named part of the hand. */
static const double palm_distances[PROXIMITY_COUNT] = {0, 0.3, 0.4, 0.6};
static const double part_distances[PROXIMITY_COUNT] = {0, 0.15, 0.3, 0.6};

/* A hand after the steps so far. SiGML may leave out which part of a hand touches, and never says
 * in which direction "close" is. Both follow from this. */
typedef struct {
    Side side;
    ShapeContacts shape;
    Vec3d extfidir; /* unit, in the signer's axes */
    Vec3d palmor;   /* unit, in the plane of palmor_basis */
} HandPose;

/* `pair` has the letter for a positive count, and then for a negative. Returns the new end. */
static char *repeat_letter(char *end, double count, const char pair[2]) {
    size_t length = (size_t)fabs(count);
    return (char *)memset(end, pair[count < 0], length) + length;
}

/* Adds the fewest direction letters that come within 1.5° of the vector, unless it is zero. */
static void add_letters(cJSON *gesture, const char *key, Vec3d vector) {
    enum { MOST_REPEATS = 12 }; /* of each letter */
    const double least_cosine = 0.9997;
    if (!vec3d_is_nonzero(vector)) {
        return;
    }
    double largest = fmax(fabs(vector.left), fmax(fabs(vector.up), fabs(vector.out)));
    Vec3d counts = {0};
    for (int repeats = 1; repeats <= MOST_REPEATS &&
                          vec3d_dot(vec3d_unit(counts), vec3d_unit(vector)) < least_cosine;
         repeats++) {
        Vec3d exact = vec3d_scale(vector, repeats / largest);
        counts = (Vec3d){round(exact.left), round(exact.up), round(exact.out)};
    }
    char letters[3 * MOST_REPEATS + 1] = "";
    char *end = repeat_letter(letters, counts.up, "UD");
    repeat_letter(repeat_letter(end, counts.out, "OI"), counts.left, "LR");
    cJSON_AddStringToObject(gesture, key, letters);
}

/* ---- Orientation ---- */

/* A palmor keeps its left and right when the fingers point inward. */
static Basis palmor_basis(const HandPose *pose) {
    Basis basis = basis_by_yaw(pose->extfidir);
    basis.left = vec3d_scale(basis.left, pose->extfidir.out < -VEC3D_EPSILON ? -1 : 1);
    return basis;
}

/* A palmor's I and O name a direction for the palm to face. This turns them into U, D, L and R. */
static Vec3d flatten_palmor(const HandPose *pose, Vec3d palmor) {
    Vec3d depth = vec3d_unit(basis_to_local(palmor_basis(pose), (Vec3d){.out = palmor.out}));
    return vec3d_add((Vec3d){palmor.left, palmor.up, 0}, depth, fabs(palmor.out));
}

static void write_palmor(Lowering *lowering, const Step *step, HandPose *pose, cJSON *gesture) {
    Vec3d first = flatten_palmor(pose, step->directions[0]);
    Vec3d second = flatten_palmor(pose, step->directions[1]);
    if (!vec3d_is_nonzero(first)) {
        lowering_warn(lowering, step->source,
                      "this palmor is ignored: a palm cannot face along its own fingers");
        first = pose->palmor;
    }
    add_letters(gesture, "palmor", first);
    add_letters(gesture, "secondPalmor", second);
    pose->palmor = vec3d_bisect(first, second);
}

/* ---- Points of the hand ---- */

/* The direction in which a point of the hand faces, in the signer's axes. */
static Vec3d normal_of(const HandPose *pose, Contact contact) {
    Vec3d palm = basis_to_signer(palmor_basis(pose), pose->palmor);
    Vec3d thumb = vec3d_scale(vec3d_cross(pose->extfidir, palm), pose->side == SIDE_LEFT ? -1 : 1);
    const Vec3d normals[ASPECT_COUNT] = {
        [ASPECT_NONE] = contact.part == PART_TIP && contact.finger > 1 ? pose->extfidir : palm,
        [ASPECT_PALMAR] = palm,
        [ASPECT_BACK] = vec3d_scale(palm, -1),
        [ASPECT_RADIAL] = thumb,
        [ASPECT_ULNAR] = vec3d_scale(thumb, -1),
    };
    assert(contact.aspect <= ASPECT_ULNAR);
    return normals[contact.aspect];
}

static Contact part_facing(const HandPose *pose, Vec3d direction) {
    /* The fingers weigh double: a hand that slants towards something reaches it with them. */
    const struct {
        Contact contact, side;
        double weight;
    } choices[] = {
        {pose->shape.front, {0, PART_HAND, ASPECT_PALMAR}, 1},
        {pose->shape.end, {2, PART_TIP, ASPECT_NONE}, 2},
        {{2, PART_BASE, ASPECT_RADIAL}, {0, PART_HAND, ASPECT_RADIAL}, 1},
        {{5, PART_BASE, ASPECT_ULNAR}, {0, PART_HAND, ASPECT_ULNAR}, 1},
        {{0, PART_HAND, ASPECT_BACK}, {0, PART_HAND, ASPECT_BACK}, 1},
    };
    size_t best = 0;
    double most = -INFINITY;
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        double facing = vec3d_dot(normal_of(pose, choices[i].side), direction) * choices[i].weight;
        best = facing > most + VEC3D_EPSILON ? i : best;
        most = fmax(most, facing);
    }
    return choices[best].contact;
}

/* The default finger is the handshape's main one, and a forearm's default side is its top. */
static Contact with_defaults(Contact contact, const HandPose *pose) {
    if (contact.part >= PART_TIP && contact.part <= PART_BASE && !contact.finger) {
        contact.finger = pose->shape.main_finger;
    }
    if (contact.part == PART_FOREARM && !contact.aspect) {
        contact.aspect = normal_of(pose, contact).up > 0 ? ASPECT_PALMAR : ASPECT_BACK;
    }
    return contact;
}

typedef const char *const ContactKeys[2][3];

static ContactKeys source_keys = {{"srcFinger", "srcLocation", "srcSide"},
                                  {"secondSrcFinger", "secondSrcLocation", "secondSrcSide"}};
static ContactKeys destination_keys = {{"dstFinger", "dstLocation", "dstSide"},
                                       {"secondDstFinger", "secondDstLocation", "secondDstSide"}};

static void write_contacts(const Contact contacts[2], ContactKeys keys, cJSON *gesture) {
    for (size_t i = 0; i < 2; i++) {
        if (contacts[i].finger) {
            cJSON_AddNumberToObject(gesture, keys[i][0], contacts[i].finger);
        }
        set_word(gesture, keys[i][1], &arm_parts, (int)contacts[i].part);
        set_word(gesture, keys[i][2], &aspects, (int)contacts[i].aspect);
    }
}

/* ---- Locations and constellations ---- */

static Vec3d direction_to_skin(Site site, Side hand) {
    const Vec3d directions[SITE_COUNT] = {
        [SITE_HEAD_TOP] = {.up = -1},
        [SITE_UNDER_CHIN] = {.up = 1},
        [SITE_EAR] = {.left = hand == SIDE_LEFT ? -1 : 1},
        [SITE_EARLOBE] = {.left = hand == SIDE_LEFT ? -1 : 1},
        [SITE_EAR_LEFT] = {.left = -1},
        [SITE_EARLOBE_LEFT] = {.left = -1},
        [SITE_EAR_RIGHT] = {.left = 1},
        [SITE_EARLOBE_RIGHT] = {.left = 1},
    };
    return vec3d_is_nonzero(directions[site]) ? directions[site] : (Vec3d){.out = -1};
}

/* Returns no part for a hand that is in the air, which is placed by its palm. */
static Contact default_part(const StepLocation *location, const HandPose *pose) {
    Vec3d to_skin = direction_to_skin(location->sites[0], pose->side);
    bool is_on_face = location->sites[0] > SITE_HEAD && location->sites[0] < SITE_NECK;
    bool touches = location->proximity == PROXIMITY_TOUCH;
    bool points_away = vec3d_dot(pose->extfidir, to_skin) < -0.5;
    if (pose->shape.is_pointed && !points_away && (is_on_face || touches)) {
        return pose->shape.end;
    }
    return touches ? part_facing(pose, to_skin) : (Contact){0};
}

static void write_location(const StepLocation *location, const HandPose *pose, cJSON *gesture) {
    Contact own[] = {with_defaults(location->own[0], pose), with_defaults(location->own[1], pose)};
    own[0] = own[0].part ? own[0] : default_part(location, pose);
    set_word(gesture, "locationBodyArm", &sites, (int)location->sites[0]);
    set_word(gesture, "side", &site_sides, (int)location->site_sides[0]);
    set_word(gesture, "secondLocationBodyArm", &sites, (int)location->sites[1]);
    set_word(gesture, "secondSide", &site_sides, (int)location->site_sides[1]);
    add_rounded(gesture, "distance",
                (own[0].part ? part_distances : palm_distances)[location->proximity]);
    own[0] = own[0].part ? own[0] : flat_hand_contacts.front;
    write_contacts(own, source_keys, gesture);
}

static void write_constellation(const StepConstellation *constellation, const HandPose *own,
                                const HandPose *other, cJSON *gesture) {
    Vec3d to_own_side = {.left = own->side == SIDE_LEFT ? 1 : -1};
    Contact sources[] = {with_defaults(constellation->own[0], own),
                         with_defaults(constellation->own[1], own)};
    Contact destinations[] = {with_defaults(constellation->other[0], other),
                              with_defaults(constellation->other[1], other)};
    Vec3d normal = destinations[0].part ? normal_of(other, destinations[0]) : to_own_side;
    destinations[0] = destinations[0].part ? destinations[0] : part_facing(other, to_own_side);
    sources[0] = sources[0].part ? sources[0] : part_facing(own, vec3d_scale(normal, -1));

    cJSON_AddTrueToObject(gesture, "handConstellation");
    write_contacts(sources, source_keys, gesture);
    write_contacts(destinations, destination_keys, gesture);
    add_rounded(gesture, "distance", part_distances[constellation->proximity]);

    bool are_alike = memcmp(sources, destinations, sizeof sources) == 0;
    Vec3d apart = vec3d_add(normal, normal_of(own, sources[0]), -1);
    if (constellation->proximity != PROXIMITY_TOUCH && !are_alike && constellation->other[0].part &&
        vec3d_length(apart) > 1) {
        add_letters(gesture, "distanceDirection", apart);
    }
    /* With BOTH, the source is on whichever hand is dominant, so the two points must be alike. */
    if (constellation->is_mutual && are_alike) {
        cJSON_ReplaceItemInObject(gesture, "hand", cJSON_CreateString("BOTH"));
    }
}

/* ---- Motions ---- */

static void write_circle(const StepStroke *circle, cJSON *gesture) {
    Basis basis = basis_by_yaw(circle->direction);
    double start_degrees = clock_degrees(basis_to_local(basis, circle->radial));
    add_rounded(gesture, "startAngle", start_degrees);
    add_rounded(gesture, "endAngle", start_degrees + circle->sweep_degrees);
    if (vec3d_is_nonzero(circle->major_axis)) {
        add_letters(gesture, "ellipseAxisDirection", basis_to_local(basis, circle->major_axis));
        add_rounded(gesture, "ellipseAxisRatio", circle->axis_ratio);
    }
}

static void write_stroke(const StepStroke *stroke, double seconds, cJSON *gesture) {
    set_text(gesture, "motion", stroke->sweep_degrees != 0 ? "CIRCULAR" : "DIRECTED");
    add_letters(gesture, "direction", stroke->direction);
    add_rounded(gesture, "distance", stroke->metres);
    if (stroke->sweep_degrees != 0) {
        write_circle(stroke, gesture);
    }
    if (vec3d_is_nonzero(stroke->bulge)) {
        Basis basis = basis_by_swing(stroke->direction);
        add_letters(gesture, "curve", basis_to_local(basis, stroke->bulge));
        add_rounded(gesture, "curveSize", vec3d_length(stroke->bulge) / full_curve_metres);
    }
    if (vec3d_is_nonzero(stroke->zigzag)) {
        add_letters(gesture, "zigzag", stroke->zigzag);
        add_rounded(gesture, "zigzagSize", vec3d_length(stroke->zigzag));
        add_rounded(gesture, "zigzagSpeed", fmin(zigzags_per_stroke / seconds, most_hertz));
    }
}

/* A swing, a twist or a stir goes the same way on both hands, and a negative speed mirrors it. */
static void write_oscillation(const StepOscillation *oscillation, cJSON *gesture) {
    double hertz = fmin(oscillation->hertz, most_hertz);
    set_text(gesture, "motion", oscillation->wrist_mode ? "WRIST" : "FINGERPLAY");
    set_word(gesture, "mode", &wrist_modes, oscillation->wrist_mode);
    set_text(gesture, "fingers", oscillation->fingers.text);
    set_text(gesture, "exemptedFingers", oscillation->exempted.text);
    add_rounded(gesture, "intensity", fmin(oscillation->intensity, 1));
    add_rounded(gesture, "speed", oscillation->is_reversed ? -hertz : hertz);
}

/* ---- Any step ---- */

static void write_times(const Step *step, cJSON *gesture) {
    Interval time = step->time;
    double fade = fmin(oscillation_fade_seconds, interval_seconds(time) / 2);
    bool fades = step->kind == STEP_OSCILLATION;
    add_rounded(gesture, "start", time.start);
    add_rounded(gesture, "attackPeak", fades ? time.start + fade : time.end);
    add_rounded(gesture, "relax", fades ? time.end - fade : step->relax);
    add_rounded(gesture, "end", fades ? time.end : step->relax + return_seconds);
}

/* `poses` is indexed by Side, and is brought up to date. */
static void write_step(Lowering *lowering, const Step *step, HandPose *poses) {
    HandPose *pose = &poses[step->hand];
    cJSON *gesture = lowering_add(lowering, step->source, "gesture");
    set_word(gesture, "hand", &sides, (int)step->hand);
    switch (step->kind) {
    case STEP_HANDSHAPE:
        pose->shape = handshape_write(lowering, step, gesture);
        break;
    case STEP_EXTFIDIR:
        add_letters(gesture, "extfidir", step->directions[0]);
        add_letters(gesture, "secondExtfidir", step->directions[1]);
        pose->extfidir = vec3d_bisect(step->directions[0], step->directions[1]);
        break;
    case STEP_PALMOR:
        write_palmor(lowering, step, pose, gesture);
        break;
    case STEP_LOCATION:
        write_location(&step->location, pose, gesture);
        break;
    case STEP_CONSTELLATION:
        write_constellation(&step->constellation, pose, &poses[opposite_hand(step->hand)], gesture);
        break;
    case STEP_STROKE:
        write_stroke(&step->stroke, interval_seconds(step->time), gesture);
        break;
    case STEP_OSCILLATION:
        write_oscillation(&step->oscillation, gesture);
        break;
    }
    write_times(step, gesture);
}

static int compare_steps(const void *first, const void *second) {
    const Step *a = *(const Step *const *)first;
    const Step *b = *(const Step *const *)second;
    const double grain_seconds = 1e-6;
    int order = COMPARE(round(a->time.start / grain_seconds), round(b->time.start / grain_seconds));
    order = order ? order : COMPARE(a->kind, b->kind);
    return order ? order : COMPARE(a, b);
}

static bool is_empty_stroke(const Step *step) {
    return step->kind == STEP_STROKE && step->stroke.metres == 0 &&
           !vec3d_is_nonzero(step->stroke.bulge) && !vec3d_is_nonzero(step->stroke.zigzag);
}

void gestures_write(Lowering *lowering, const StepList *steps) {
    /* Until a sign says otherwise, the hands are flat, point outward and face each other. */
    HandPose poses[] = {[SIDE_LEFT] = {SIDE_LEFT, flat_hand_contacts, OUTWARD, {.left = -1}},
                        [SIDE_RIGHT] = {SIDE_RIGHT, flat_hand_contacts, OUTWARD, {.left = 1}}};
    const Step **order = memory_allocate_array(steps->count, sizeof(const Step *));
    size_t count = 0;
    ARRAY_FOREACH(step, *steps) {
        assert(step->relax > 0);
        order[count] = step;
        count += !is_empty_stroke(step);
    }
    qsort(order, count, sizeof(const Step *), compare_steps);
    for (size_t i = 0; i < count; i++) {
        write_step(lowering, order[i], poses);
    }
    free(order);
}
