/* Places on the body and on the other hand or arm, and constellations of the two hands. */
#include "bml/sigml/grammar.h"
#include "bml/sigml/manual/player.h"

#include <string.h>

/* A point on the body has sites, and one on a hand or an arm has a contact. */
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
    Flank flank;
    Aspect aspect;
} side_rows[] = {
    {"right_beside", FLANK_RR, ASPECT_RIGHT}, {"right_at", FLANK_R, ASPECT_RIGHT},
    {"left_beside", FLANK_LL, ASPECT_LEFT},   {"left_at", FLANK_L, ASPECT_LEFT},
    {"front", FLANK_NONE, ASPECT_PALMAR},     {"palmar", FLANK_NONE, ASPECT_PALMAR},
    {"back", FLANK_NONE, ASPECT_BACK},        {"dorsal", FLANK_NONE, ASPECT_BACK},
    {"radial", FLANK_NONE, ASPECT_RADIAL},    {"ulnar", FLANK_NONE, ASPECT_ULNAR},
};

static const Word gap_words[] = {{"touch", GAP_TOUCH},
                                 {"interlock", GAP_TOUCH},
                                 {"cross", GAP_TOUCH},
                                 {"close", GAP_CLOSE},
                                 {"armextended", GAP_FAR}};

static const struct {
    const char *location, *side, *digits;
} point_names[2] = {{"location", "side", "digits"},
                    {"second_location", "second_side", "second_digits"}};

/* What a location element names: a locus, or else contacts, or neither. */
typedef struct {
    Locus locus;
    Contact contacts[2];
} Points;

/* ---- One element ---- */

/* Right and left are as seen with the palm down, and on the upper arm with the palm forward. They
 * become anatomical here, so that a mirror leaves them alone. */
static Aspect aspect_on(Side hand, Part part, Aspect aspect) {
    if (aspect != ASPECT_RIGHT && aspect != ASPECT_LEFT) {
        return aspect;
    }
    bool thumb_is_left = (hand == SIDE_RIGHT) != (part >= PART_ELBOW);
    return (aspect == ASPECT_LEFT) == thumb_is_left ? ASPECT_RADIAL : ASPECT_ULNAR;
}

static void place_on_body(Locus *locus, size_t index, const Landmark *landmark, Flank flank) {
    bool is_right = flank == FLANK_R || flank == FLANK_RR;
    Site twin = is_right ? landmark->on_right : landmark->on_left;
    bool is_at_twin = twin && (flank == FLANK_R || flank == FLANK_L);
    locus->sites[index] = twin && flank ? twin : landmark->site;
    locus->flanks[index] = is_at_twin ? FLANK_NONE : flank;
}

static void place_on_limb(Contact *contact, const Landmark *landmark, Aspect aspect, char digit) {
    *contact = landmark->contact;
    contact->aspect = aspect ? aspect : contact->aspect;
    if (digit && !contact->finger && contact->part <= PART_BASE) {
        contact->finger = digit - '0';
    }
}

/* The first or the second point. What the second leaves out is as in the first. */
static void read_point(Element element, size_t index, const Landmark *first, Side hand,
                       Points *points) {
    const Landmark *named = attribute_row(element, point_names[index].location, ROWS(landmarks));
    const struct SideRow *side = attribute_row(element, point_names[index].side, ROWS(side_rows));
    Digits digits = attribute_digits(element, point_names[index].digits);
    const Landmark *landmark = named ? named : first;
    if (!named && !side && !*digits.text) {
        return;
    }
    if (!landmark->site != !first->site) {
        attribute_refuse(element, "second_location",
                         "a place on the body, or on the arm, as the first is");
    } else if (landmark->site) {
        place_on_body(&points->locus, index, landmark, side ? side->flank : FLANK_NONE);
    } else {
        Aspect aspect = side ? aspect_on(hand, landmark->contact.part, side->aspect) : ASPECT_NONE;
        digits = *digits.text ? digits : attribute_digits(element, "digits");
        place_on_limb(&points->contacts[index], landmark, aspect, *digits.text);
    }
}

/* `hand` is the one that any contacts are on. Several digits give the point between the outer two.
 */
static Points read_points(Element element, Side hand) {
    Points points = {.locus.gap =
                         (Gap)attribute_word(element, "contact", ROWS(gap_words), GAP_USUAL)};
    Digits fingers = attribute_digits(element, "digits");
    size_t count = strlen(fingers.text);
    const Landmark *first = attribute_row(element, "location", ROWS(landmarks));
    if (!first && count == 0) {
        attribute_require(element, "location");
        return points;
    }
    first = first ? first : rows_find(ROWS(landmarks), "tip");
    read_point(element, 0, first, hand, &points);
    if (count > 1) {
        points.contacts[1] = points.contacts[0];
        points.contacts[1].finger = fingers.text[count - 1] - '0';
    }
    read_point(element, 1, first, hand, &points);
    return points;
}

/* `node` may be NULL. Only the hand's own parts can go anywhere. */
static void read_contacts(const Player *player, const XmlNode *node, Side hand, Part last,
                          Contact contacts[2]) {
    Points points = node ? read_points(element_of(player, node), hand) : (Points){0};
    if (points.locus.sites[0] || points.contacts[0].part > last || points.contacts[1].part > last) {
        lowering_warn(player->lowering, node, "<%s> is not played: here it names a part of a hand",
                      node->name);
    } else {
        memcpy(contacts, points.contacts, sizeof points.contacts);
    }
}

static Side leading_hand(const Player *player) {
    return player->hands == SIDE_LEFT ? SIDE_LEFT : SIDE_RIGHT;
}

/* With the part that goes there, if it names one. */
static Points read_location(const Player *player, const XmlNode *node) {
    Side hand = leading_hand(player);
    Points points = read_points(element_of(player, node), opposite_hand(hand));
    read_contacts(player, grammar_from(node->child), hand, PART_WRIST, points.locus.own);
    return points;
}

/* ---- Steps ---- */

static bool is_central(const Locus *locus) {
    static const bool has_twins[SITE_COUNT] = {
        [SITE_EYEBROW_LEFT] = true, [SITE_EYEBROW_RIGHT] = true, [SITE_EYE] = true,
        [SITE_EYE_LEFT] = true,     [SITE_EYE_RIGHT] = true,     [SITE_EAR] = true,
        [SITE_EAR_LEFT] = true,     [SITE_EAR_RIGHT] = true,     [SITE_EARLOBE] = true,
        [SITE_EARLOBE_LEFT] = true, [SITE_EARLOBE_RIGHT] = true, [SITE_CHEEK] = true,
        [SITE_CHEEK_LEFT] = true,   [SITE_CHEEK_RIGHT] = true,
    };
    return !locus->flanks[0] && !locus->flanks[1] && !has_twins[locus->sites[0]];
}

/* Two hands that go to one place stand on either side of it. */
static void add_place(const Player *player, Step step) {
    if (player->hands == SIDE_BOTH && is_central(&step.locus)) {
        step.locus.flanks[0] = FLANK_R;
        step.locus.flanks[1] = step.locus.sites[1] ? FLANK_R : FLANK_NONE;
    }
    player_add(player, step);
}

static void add_meeting(const Player *player, const XmlNode *node, Stretch time,
                        Rendezvous rendezvous) {
    time.start += time.start > player->approach.start ? MEETING_LAG_SECONDS : 0;
    score_add(player->score, (Step){STEP_MEETING, leading_hand(player), time, .source = node,
                                    .rendezvous = rendezvous});
}

static void take_points(const Player *player, const XmlNode *node, Points points, Stretch time) {
    if (points.locus.sites[0]) {
        add_place(player, (Step){STEP_PLACE, .time = time, .source = node, .locus = points.locus});
    } else if (points.contacts[0].part) {
        Gap gap = points.locus.gap == GAP_USUAL ? GAP_TOUCH : points.locus.gap;
        add_meeting(player, node, time,
                    (Rendezvous){{points.locus.own[0], points.locus.own[1]},
                                 {points.contacts[0], points.contacts[1]},
                                 .gap = gap});
    }
}

/* ---- Constellations ---- */

static const Step *held_step(const Score *score, Side hand, StepKind kind) {
    int index = score_holding(score, hand, score->steps.count).steps[kind];
    return index == NONE ? NULL : &score->steps.items[index];
}

/* Whether a bare contact is with the body: there is no other hand, or the hands were going in. */
static bool is_with_body(const Player *player) {
    const Score *score = player->score;
    if (held_step(score, SIDE_RIGHT, STEP_MEETING)) {
        return false;
    }
    const Step *last = score->steps.count ? &score->steps.items[score->steps.count - 1] : NULL;
    bool goes_in = last && last->kind == STEP_STROKE && trace_offset(&last->trace).out < 0 &&
                   last->trace.heading.left == 0;
    return goes_in || (player->hands != SIDE_BOTH &&
                       !held_step(score, opposite_hand(leading_hand(player)), STEP_SHAPE));
}

static void approach_body(const Player *player, const XmlNode *node, Stretch time, Gap gap) {
    FOR_EACH_HAND(hand) {
        const Step *held = held_step(player->score, hand, STEP_PLACE);
        Step step = {STEP_PLACE, hand, time, .source = node,
                     .locus = held ? held->locus : locus_neutral(hand)};
        step.locus.gap = gap;
        if (player->hands != opposite_hand(hand)) {
            score_add(player->score, step);
        }
    }
}

/* The pair as a whole goes there, so a place to one side is not mirrored. */
static void place_pair(const Player *player, const XmlNode *node, Stretch time, bool are_alike) {
    Points points = read_location(player, node);
    if (!points.locus.sites[0]) {
        take_points(player, node, points, time);
        return;
    }
    bool stand_apart = is_central(&points.locus);
    FOR_EACH_HAND(hand) {
        Step step = {STEP_PLACE, hand, time, .source = node, .locus = points.locus};
        Flank flank = hand == SIDE_LEFT ? FLANK_L : FLANK_R;
        if (stand_apart) {
            step.locus.flanks[0] = are_alike || hand == leading_hand(player) ? flank : FLANK_NONE;
            step.locus.flanks[1] = flank;
        }
        score_add(player->score, step);
    }
}

/* Of its two parts of hands, the first is where the dominant hand goes, on the other. */
static void take_constellation(const Player *player, const XmlNode *node, Stretch time) {
    Side hand = leading_hand(player);
    const XmlNode *parts[2] = {0};
    const XmlNode *place = NULL;
    GRAMMAR_FOREACH(child, node) {
        *(xml_is(child, "location_hand") ? &parts[parts[0] != NULL] : &place) = child;
    }
    Gap gap = (Gap)attribute_word(element_of(player, node), "contact", ROWS(gap_words), GAP_CLOSE);
    if (!parts[0] && is_with_body(player)) {
        if (place) {
            take_location(player, place, time);
        } else {
            approach_body(player, node, time, gap);
        }
        return;
    }
    const Step *former = parts[0] ? NULL : held_step(player->score, hand, STEP_MEETING);
    Rendezvous rendezvous = former && former->hand == hand ? former->rendezvous : (Rendezvous){0};
    if (parts[0]) {
        read_contacts(player, parts[0], opposite_hand(hand), PART_UPPER_ARM, rendezvous.other);
        read_contacts(player, parts[1], hand, PART_WRIST, rendezvous.own);
    }
    bool are_alike = memcmp(rendezvous.own, rendezvous.other, sizeof rendezvous.own) == 0;
    rendezvous.gap = gap;
    rendezvous.is_mutual = are_alike && (player->hands == SIDE_BOTH || place);
    if (place) {
        place_pair(player, place, time, are_alike);
    }
    add_meeting(player, node, time, rendezvous);
}

/* Where each hand names a point on the other, those two points meet. */
static void take_split(const Player *player, const XmlNode *node, Stretch time) {
    const XmlNode *children[2] = {grammar_from(node->child)};
    children[1] = children[0] ? grammar_from(children[0]->next) : NULL;
    Player branches[] = {player_of_branch(player, 0), player_of_branch(player, 1)};
    Points points[2] = {0};
    for (size_t i = 0; i < 2 && children[i]; i++) {
        points[i] = read_location(&branches[i], children[i]);
    }
    if (points[0].contacts[0].part && points[1].contacts[0].part) {
        if (!points[0].locus.own[0].part && points[1].contacts[0].part <= PART_WRIST) {
            points[0].locus.own[0] = points[1].contacts[0];
        }
        points[1] = (Points){0};
    }
    for (size_t i = 0; i < 2; i++) {
        take_points(&branches[i], children[i], points[i], time);
    }
}

void take_location(const Player *player, const XmlNode *node, Stretch time) {
    if (xml_is(node, "handconstellation")) {
        take_constellation(player, node, time);
    } else if (xml_is(node, "split_location")) {
        take_split(player, node, time);
    } else if (xml_is(node, "location_bodyarm") || xml_is(node, "location_hand")) {
        take_points(player, node, read_location(player, node), time);
    }
}
