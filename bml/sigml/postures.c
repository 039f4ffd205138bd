/* Reads handconfigs, locations and constellations into steps. */
#include "bml/sigml/manual.h"

#include "bml/sigml/gestures.h"

/* ---- Handconfigs ---- */

static void read_orientation(const Scope *scope, Step step, const char *name,
                             const char *second_name) {
    step.directions[0] = attribute_direction(element_of(scope, step.source), name);
    step.directions[1] = attribute_direction(element_of(scope, step.source), second_name);
    if (vec3d_is_nonzero(step.directions[0])) {
        scope_add(scope, step);
    }
}

/* Whether any of its attributes shapes the fingers. */
static bool shapes_fingers(Element element) {
    for (const XmlAttribute *given = element.node->attributes; given->name; given++) {
        if (!strstr(given->name, "extfidir") && !strstr(given->name, "palmor") &&
            !strstr(given->name, "locname") && attribute_text(element, given->name)) {
            return true;
        }
    }
    return false;
}

/* A thumb or a bend with no handshape alters the shape that the hand already has. */
static void read_handshape(const Scope *scope, const XmlNode *node, Interval time) {
    bool is_named = handshape_is_named(element_of(scope, node));
    FOR_EACH_HAND(hand) {
        if (scope->hands == opposite_hand(hand)) {
            continue;
        }
        const Step *held = is_named ? NULL : steps_held(scope->steps, hand, STEP_HANDSHAPE);
        if (is_named || held) {
            steps_add(scope->steps, (Step){STEP_HANDSHAPE, hand, time, .source = node,
                                           .handshape = held ? held->handshape : node});
        } else {
            lowering_warn(scope->lowering, node,
                          "these fingers are not played: no \"handshape\" is known for them");
        }
    }
}

static void read_handconfig(const Scope *scope, const XmlNode *node, Interval time) {
    if (xml_is(node, "split_handconfig")) {
        size_t index = 0;
        GRAMMAR_FOREACH(child, node) {
            Scope one_hand = scope_of_split(scope, index++);
            read_handconfig(&one_hand, child, time);
        }
    } else if (xml_is(node, "handconfig")) {
        if (shapes_fingers(element_of(scope, node))) {
            read_handshape(scope, node, time);
        }
        read_orientation(scope, (Step){STEP_EXTFIDIR, .time = time, .source = node}, "extfidir",
                         "second_extfidir");
        read_orientation(scope, (Step){STEP_PALMOR, .time = time, .source = node}, "palmor",
                         "second_palmor");
    }
}

void postures_read_handconfigs(const Scope *scope, const XmlNode *owner, Interval time) {
    GRAMMAR_FOREACH(child, owner) {
        read_handconfig(scope, child, time);
    }
}

/* ---- The points that a location element names ---- */

/* A landmark of the head or trunk has sites, and one of a hand or an arm has a contact. */
typedef struct {
    const char *name;
    Site site, on_right, on_left;
    Contact contact;
} Landmark;

// clang-format off
#define ONE(name) .site = SITE_##name
#define PAIR(middle, name) SITE_##middle, SITE_##name##_RIGHT, SITE_##name##_LEFT, {0}
#define ON(finger, part, aspect) .contact = {finger, PART_##part, ASPECT_##aspect}

static const Landmark landmarks[] = {
    {"head", ONE(HEAD)}, {"headtop", ONE(HEAD_TOP)}, {"forehead", ONE(FOREHEAD)},
    {"eyebrows", PAIR(EYEBROWS_LINE, EYEBROW)}, {"eyes", PAIR(EYES_LINE, EYE)},
    {"uppereyelid", PAIR(EYE, EYE)}, {"lowereyelid", PAIR(EYE, EYE)},
    {"ear", PAIR(EAR, EAR)}, {"earlobe", PAIR(EARLOBE, EARLOBE)}, {"cheek", PAIR(CHEEK, CHEEK)},
    {"nose", ONE(NOSE)}, {"nostrils", ONE(BELOW_NOSE)},
    {"lips", ONE(MOUTH)}, {"upperlip", ONE(MOUTH)}, {"lowerlip", ONE(MOUTH)}, {"tongue", ONE(MOUTH)},
    {"teeth", ONE(MOUTH)}, {"upperteeth", ONE(MOUTH)}, {"lowerteeth", ONE(MOUTH)},
    {"chin", ONE(CHIN)}, {"underchin", ONE(UNDER_CHIN)}, {"neck", ONE(NECK)},
    {"shouldertop", ONE(SHOULDER_TOP)}, {"shoulders", ONE(SHOULDER_LINE)}, {"chest", ONE(CHEST)},
    {"stomach", ONE(STOMACH)}, {"belowstomach", ONE(BELOW_STOMACH)},

    {"upperarm", ON(0, UPPER_ARM, PALMAR)}, {"elbow", ON(0, ELBOW, BACK)},
    {"elbowinside", ON(0, ELBOW, PALMAR)}, {"lowerarm", ON(0, FOREARM, NONE)},
    {"wristback", ON(0, WRIST, BACK)}, {"wristpulse", ON(0, WRIST, PALMAR)},
    {"thumbball", ON(0, THUMB_BALL, PALMAR)}, {"palm", ON(0, HAND, PALMAR)},
    {"handback", ON(0, HAND, BACK)}, {"thumbside", ON(2, BASE, RADIAL)},
    {"pinkyside", ON(5, BASE, ULNAR)},
    {"tip", ON(0, TIP, NONE)}, {"nail", ON(0, PAD, BACK)}, {"pad", ON(0, PAD, PALMAR)},
    {"midjoint", ON(0, MID, PALMAR)}, {"base", ON(0, BASE, PALMAR)}, {"side", ON(0, MID, RADIAL)},
};
// clang-format on

static const struct SideRow {
    const char *name;
    SiteSide site_side; /* its meaning on the head or trunk */
    Aspect aspect;      /* and on a hand or an arm */
} side_rows[] = {
    {"right_beside", SITE_SIDE_RR, ASPECT_RIGHT}, {"right_at", SITE_SIDE_R, ASPECT_RIGHT},
    {"left_beside", SITE_SIDE_LL, ASPECT_LEFT},   {"left_at", SITE_SIDE_L, ASPECT_LEFT},
    {"front", SITE_SIDE_NONE, ASPECT_PALMAR},     {"palmar", SITE_SIDE_NONE, ASPECT_PALMAR},
    {"back", SITE_SIDE_NONE, ASPECT_BACK},        {"dorsal", SITE_SIDE_NONE, ASPECT_BACK},
    {"radial", SITE_SIDE_NONE, ASPECT_RADIAL},    {"ulnar", SITE_SIDE_NONE, ASPECT_ULNAR},
};

static const Word proximities[] = {{"touch", PROXIMITY_TOUCH},
                                   {"interlock", PROXIMITY_TOUCH},
                                   {"cross", PROXIMITY_TOUCH},
                                   {"close", PROXIMITY_CLOSE},
                                   {"armextended", PROXIMITY_FAR}};

/* At most one of `location.sites` and `contacts` is set. */
typedef struct {
    StepLocation location;
    Contact contacts[2];
} Points;

/* SiGML's right and left are as seen with the palm down, or on the upper arm with the palm forward.
 * They become radial and ulnar here, so that mirroring leaves them alone. */
static Aspect anatomical_aspect(Side hand, Part part, Aspect aspect) {
    if (aspect != ASPECT_RIGHT && aspect != ASPECT_LEFT) {
        return aspect;
    }
    bool thumb_is_left = (hand == SIDE_RIGHT) != (part >= PART_ELBOW);
    return (aspect == ASPECT_LEFT) == thumb_is_left ? ASPECT_RADIAL : ASPECT_ULNAR;
}

/* Of a paired landmark such as the eyes, "right_at" is the right one itself. */
static void set_site(StepLocation *location, size_t index, const Landmark *landmark,
                     SiteSide site_side) {
    Site paired = site_side == SITE_SIDE_R || site_side == SITE_SIDE_RR ? landmark->on_right
                                                                        : landmark->on_left;
    location->sites[index] = paired && site_side ? paired : landmark->site;
    location->site_sides[index] = paired && (site_side == SITE_SIDE_R || site_side == SITE_SIDE_L)
                                      ? SITE_SIDE_NONE
                                      : site_side;
}

/* Reads point 0 or 1. The second takes what it leaves out from the first. */
static void read_point(Element element, size_t index, const Landmark *first, Side hand,
                       Points *points) {
    const Landmark *named =
        attribute_row(element, index ? "second_location" : "location", TABLE(landmarks));
    const struct SideRow *side =
        attribute_row(element, index ? "second_side" : "side", TABLE(side_rows));
    Digits digits = attribute_digits(element, index ? "second_digits" : "digits");
    const Landmark *landmark = named ? named : first;
    if (!named && !side && !*digits.text) {
        return;
    }
    if (!landmark->site != !first->site) {
        attribute_refuse(element, "second_location",
                         "a place on the body, or on the arm, as the first is");
    } else if (landmark->site) {
        set_site(&points->location, index, landmark, side ? side->site_side : SITE_SIDE_NONE);
    } else {
        Contact contact = landmark->contact;
        digits = *digits.text ? digits : attribute_digits(element, "digits");
        if (*digits.text && !contact.finger && contact.part <= PART_BASE) {
            contact.finger = *digits.text - '0';
        }
        contact.aspect =
            side ? anatomical_aspect(hand, contact.part, side->aspect) : contact.aspect;
        points->contacts[index] = contact;
    }
}

/* Any contacts are on `hand`. Several digits mean the point between the first and the last. */
static Points read_points(Element element, Side hand) {
    int proximity = attribute_word(element, "contact", TABLE(proximities), PROXIMITY_NORMAL);
    Points points = {.location.proximity = (Proximity)proximity};
    Digits fingers = attribute_digits(element, "digits");
    size_t count = strlen(fingers.text);
    const Landmark *first = attribute_row(element, "location", TABLE(landmarks));
    if (!first && count == 0) {
        attribute_require(element, "location");
        return points;
    }
    first = first ? first : name_table_find(TABLE(landmarks), "tip");
    read_point(element, 0, first, hand, &points);
    if (count > 1) {
        points.contacts[1] = points.contacts[0];
        points.contacts[1].finger = fingers.text[count - 1] - '0';
    }
    read_point(element, 1, first, hand, &points);
    return points;
}

/* Reads points on `hand`, from its fingertips up to the `last` part. A NULL `node` gives none. */
static void read_contacts(const Scope *scope, const XmlNode *node, Side hand, Part last,
                          Contact contacts[2]) {
    Points points = node ? read_points(element_of(scope, node), hand) : (Points){0};
    if (points.location.sites[0] || points.contacts[0].part > last ||
        points.contacts[1].part > last) {
        lowering_warn(scope->lowering, node, "<%s> is not played: here it names a part of a hand",
                      node->name);
    } else {
        memcpy(contacts, points.contacts, sizeof points.contacts);
    }
}

/* Where the main hand goes, and from any child element, which of its parts goes there. */
static Points read_destination(const Scope *scope, const XmlNode *node) {
    Side hand = scope_main_hand(scope);
    Points points = read_points(element_of(scope, node), opposite_hand(hand));
    read_contacts(scope, grammar_next(node->child), hand, PART_WRIST, points.location.own);
    return points;
}

/* ---- Locations ---- */

static bool is_on_midline(const StepLocation *location) {
    /* Each site from EYEBROW to CHEEK_RIGHT is one of a pair, except EYES_LINE. */
    Site site = location->sites[0];
    bool is_paired = site >= SITE_EYEBROW && site <= SITE_CHEEK_RIGHT && site != SITE_EYES_LINE;
    return !location->site_sides[0] && !location->site_sides[1] && !is_paired;
}

static void add_constellation(const Scope *scope, const XmlNode *node, Interval time,
                              StepConstellation constellation) {
    time.start += time.start > scope->approach.start ? CONSTELLATION_LAG_SECONDS : 0;
    steps_add(scope->steps, (Step){STEP_CONSTELLATION, scope_main_hand(scope), time, .source = node,
                                   .constellation = constellation});
}

static void add_destination(const Scope *scope, const XmlNode *node, Points points, Interval time) {
    StepLocation location = points.location;
    if (location.sites[0]) {
        /* Two hands that go to one place stand on either side of it. */
        if (scope->hands == SIDE_BOTH && is_on_midline(&location)) {
            location.site_sides[0] = SITE_SIDE_R;
            location.site_sides[1] = location.sites[1] ? SITE_SIDE_R : SITE_SIDE_NONE;
        }
        scope_add(scope, (Step){STEP_LOCATION, .time = time, .source = node, .location = location});
    } else if (points.contacts[0].part) {
        bool is_unsaid = location.proximity == PROXIMITY_NORMAL;
        StepConstellation constellation = {{location.own[0], location.own[1]},
                                           {points.contacts[0], points.contacts[1]},
                                           .proximity =
                                               is_unsaid ? PROXIMITY_TOUCH : location.proximity};
        add_constellation(scope, node, time, constellation);
    }
}

/* If each hand names a point on the other, those two points meet. */
static void read_split_location(const Scope *scope, const XmlNode *node, Interval time) {
    const XmlNode *children[2] = {grammar_next(node->child)};
    children[1] = children[0] ? grammar_next(children[0]->next) : NULL;
    Scope scopes[] = {scope_of_split(scope, 0), scope_of_split(scope, 1)};
    Points points[2] = {0};
    for (size_t i = 0; i < 2 && children[i]; i++) {
        points[i] = read_destination(&scopes[i], children[i]);
    }
    if (points[0].contacts[0].part && points[1].contacts[0].part) {
        if (!points[0].location.own[0].part && points[1].contacts[0].part <= PART_WRIST) {
            points[0].location.own[0] = points[1].contacts[0];
        }
        points[1] = (Points){0};
    }
    for (size_t i = 0; i < 2; i++) {
        add_destination(&scopes[i], children[i], points[i], time);
    }
}

/* ---- Constellations ---- */

/* A constellation that names no part of a hand means contact with the body if the hands were moving
 * inward, or if the other hand is not in the sign. */
static bool means_body_contact(const Scope *scope) {
    const StepList *steps = scope->steps;
    if (steps_held(steps, SIDE_RIGHT, STEP_CONSTELLATION)) {
        return false;
    }
    const Step *last = steps->count ? &steps->items[steps->count - 1] : NULL;
    bool goes_in = last && last->kind == STEP_STROKE && step_stroke_offset(&last->stroke).out < 0 &&
                   last->stroke.direction.left == 0;
    return goes_in || (scope->hands != SIDE_BOTH &&
                       !steps_held(steps, opposite_hand(scope->hands), STEP_HANDSHAPE));
}

/* Each hand keeps its location, at a new distance from the body. */
static void add_body_contact(const Scope *scope, const XmlNode *node, Interval time,
                             Proximity proximity) {
    FOR_EACH_HAND(hand) {
        const Step *held = steps_held(scope->steps, hand, STEP_LOCATION);
        Step step = step_to_neutral_space(hand, time, node);
        step.location = held ? held->location : step.location;
        step.location.proximity = proximity;
        if (scope->hands != opposite_hand(hand)) {
            steps_add(scope->steps, step);
        }
    }
}

/* The two hands go there as a pair, so a location to one side is not mirrored. */
static void locate_pair(const Scope *scope, const XmlNode *node, Interval time, bool are_alike) {
    Points points = read_destination(scope, node);
    if (!points.location.sites[0]) {
        add_destination(scope, node, points, time);
        return;
    }
    FOR_EACH_HAND(hand) {
        Step step = {STEP_LOCATION, hand, time, .source = node, .location = points.location};
        if (is_on_midline(&points.location)) {
            bool is_fully_aside = are_alike || hand == scope_main_hand(scope);
            step.location.site_sides[0] = is_fully_aside ? site_side_of_hand(hand) : SITE_SIDE_NONE;
            step.location.site_sides[1] = site_side_of_hand(hand);
        }
        steps_add(scope->steps, step);
    }
}

/* The first <location_hand> is on the other hand, and the second is on the main hand. */
static void read_constellation(const Scope *scope, const XmlNode *node, Interval time) {
    Side hand = scope_main_hand(scope);
    const XmlNode *parts[2] = {0};
    const XmlNode *location = NULL;
    GRAMMAR_FOREACH(child, node) {
        *(xml_is(child, "location_hand") ? &parts[parts[0] != NULL] : &location) = child;
    }
    Proximity proximity = (Proximity)attribute_word(element_of(scope, node), "contact",
                                                    TABLE(proximities), PROXIMITY_CLOSE);
    if (!parts[0] && means_body_contact(scope)) {
        if (location) {
            add_destination(scope, location, read_destination(scope, location), time);
        } else {
            add_body_contact(scope, node, time, proximity);
        }
        return;
    }
    const Step *held = steps_held(scope->steps, hand, STEP_CONSTELLATION);
    StepConstellation pair = {0};
    if (parts[0]) {
        read_contacts(scope, parts[0], opposite_hand(hand), PART_UPPER_ARM, pair.other);
        read_contacts(scope, parts[1], hand, PART_WRIST, pair.own);
    } else if (held && held->hand == hand) {
        pair = held->constellation;
    }
    bool are_alike = memcmp(pair.own, pair.other, sizeof pair.own) == 0;
    pair.proximity = proximity;
    pair.is_mutual = are_alike && (scope->hands == SIDE_BOTH || location);
    if (location) {
        locate_pair(scope, location, time, are_alike);
    }
    add_constellation(scope, node, time, pair);
}

void postures_read_locations(const Scope *scope, const XmlNode *owner, Interval time) {
    GRAMMAR_FOREACH(node, owner) {
        if (xml_is(node, "handconstellation")) {
            read_constellation(scope, node, time);
        } else if (xml_is(node, "split_location")) {
            read_split_location(scope, node, time);
        } else if (xml_is(node, "location_bodyarm") || xml_is(node, "location_hand")) {
            add_destination(scope, node, read_destination(scope, node), time);
        }
    }
}
