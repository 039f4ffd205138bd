#include "bml/sigml/score/contacts.h"

#include <math.h>
#include <string.h>

/* Arm lengths from the skin: to the palm, and to a named part, which is the nearest. */
static const double palm_gaps[GAP_COUNT] = {0, 0.3, 0.4, 0.6};
static const double part_gaps[GAP_COUNT] = {0, 0.15, 0.3, 0.6};
static const double meeting_gaps[GAP_COUNT] = {0, 0.15, 0.3, 0.6};

HandPose hand_pose_usual(Side side) {
    return (HandPose){side, flat_profile, OUTWARD, {.left = side == SIDE_LEFT ? -1 : 1}};
}

/* A roll keeps its left and right when the fingers point inward. */
static Frame roll_frame(const HandPose *pose) {
    Frame frame = frame_by_yaw(pose->pointing);
    frame.left = bearing_scaled(frame.left, pose->pointing.out < -1e-6 ? -1 : 1);
    return frame;
}

Bearing hand_pose_flatten(const HandPose *pose, Bearing roll) {
    Bearing depth = bearing_unit(frame_draw(roll_frame(pose), (Bearing){.out = roll.out}));
    return bearing_add((Bearing){roll.left, roll.up, 0}, depth, fabs(roll.out));
}

/* The way that a point of the hand faces. */
static Bearing normal_of(const HandPose *pose, Contact contact) {
    Bearing palm = frame_place(roll_frame(pose), pose->roll);
    Bearing thumb =
        bearing_scaled(bearing_cross(pose->pointing, palm), pose->side == SIDE_LEFT ? -1 : 1);
    const Bearing normals[ASPECT_COUNT] = {
        [ASPECT_NONE] = contact.part == PART_TIP && contact.finger > 1 ? pose->pointing : palm,
        [ASPECT_PALMAR] = palm,
        [ASPECT_BACK] = bearing_scaled(palm, -1),
        [ASPECT_RADIAL] = thumb,
        [ASPECT_ULNAR] = bearing_scaled(thumb, -1),
    };
    return normals[contact.aspect];
}

static Contact part_facing(const HandPose *pose, Bearing way) {
    const struct {
        Contact contact, side;
    } choices[] = {
        {pose->profile.front, {0, PART_HAND, ASPECT_PALMAR}},
        {pose->profile.end, {2, PART_TIP, ASPECT_NONE}},
        {{2, PART_BASE, ASPECT_RADIAL}, {0, PART_HAND, ASPECT_RADIAL}},
        {{5, PART_BASE, ASPECT_ULNAR}, {0, PART_HAND, ASPECT_ULNAR}},
        {{0, PART_HAND, ASPECT_BACK}, {0, PART_HAND, ASPECT_BACK}},
    };
    /* A hand that slants towards something reaches it with its fingers first. */
    const double reach_of_fingers = 2;
    const double tie = 1e-6;
    size_t best = 0;
    double most = -INFINITY;
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        double facing = bearing_dot(normal_of(pose, choices[i].side), way) *
                        (choices[i].side.part == PART_TIP ? reach_of_fingers : 1);
        best = facing > most + tie ? i : best;
        most = fmax(most, facing);
    }
    return choices[best].contact;
}

/* A finger's part with no finger is the leading one's; a forearm with no side is its top. */
static Contact completed(Contact contact, const HandPose *pose) {
    if (contact.part >= PART_TIP && contact.part <= PART_BASE && !contact.finger) {
        contact.finger = pose->profile.finger;
    }
    if (contact.part == PART_FOREARM && !contact.aspect) {
        contact.aspect = normal_of(pose, contact).up > 0 ? ASPECT_PALMAR : ASPECT_BACK;
    }
    return contact;
}

static void add_word(cJSON *gesture, const char *key, const Vocabulary *vocabulary, int value) {
    if (value) {
        cJSON_AddStringToObject(gesture, key, vocabulary_name(vocabulary, value));
    }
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
        add_word(gesture, keys[i][1], &arm_parts, (int)contacts[i].part);
        add_word(gesture, keys[i][2], &aspects, (int)contacts[i].aspect);
    }
}

/* ---- Places ---- */

static Bearing way_to_skin(Site site, Side hand) {
    const Bearing ways[SITE_COUNT] = {
        [SITE_HEAD_TOP] = {.up = -1},
        [SITE_UNDER_CHIN] = {.up = 1},
        [SITE_EAR] = {.left = hand == SIDE_LEFT ? -1 : 1},
        [SITE_EARLOBE] = {.left = hand == SIDE_LEFT ? -1 : 1},
        [SITE_EAR_LEFT] = {.left = -1},
        [SITE_EARLOBE_LEFT] = {.left = -1},
        [SITE_EAR_RIGHT] = {.left = 1},
        [SITE_EARLOBE_RIGHT] = {.left = 1},
    };
    return bearing_is_given(ways[site]) ? ways[site] : (Bearing){.out = -1};
}

/* No part, for a hand that is held in the air by its palm. */
static Contact usual_part(const Locus *locus, const HandPose *pose) {
    Bearing way = way_to_skin(locus->sites[0], pose->side);
    bool is_feature = locus->sites[0] > SITE_HEAD && locus->sites[0] < SITE_NECK;
    bool points_away = bearing_dot(pose->pointing, way) < -0.5;
    if (pose->profile.has_point && !points_away && (is_feature || locus->gap == GAP_TOUCH)) {
        return pose->profile.end;
    }
    return locus->gap == GAP_TOUCH ? part_facing(pose, way) : (Contact){0};
}

void contacts_write_place(const Locus *locus, const HandPose *pose, cJSON *gesture) {
    Contact own[] = {locus->own[0].part ? completed(locus->own[0], pose) : usual_part(locus, pose),
                     completed(locus->own[1], pose)};
    add_word(gesture, "locationBodyArm", &sites, (int)locus->sites[0]);
    add_word(gesture, "side", &flanks, (int)locus->flanks[0]);
    add_word(gesture, "secondLocationBodyArm", &sites, (int)locus->sites[1]);
    add_word(gesture, "secondSide", &flanks, (int)locus->flanks[1]);
    add_rounded(gesture, "distance", (own[0].part ? part_gaps : palm_gaps)[locus->gap]);
    own[0] = own[0].part ? own[0] : flat_profile.front;
    write_contacts(own, source_keys, gesture);
}

/* ---- Meetings ---- */

bool contacts_write_meeting(const Rendezvous *rendezvous, const HandPose *own,
                            const HandPose *other, cJSON *gesture) {
    Bearing aside = {.left = own->side == SIDE_LEFT ? 1 : -1};
    Contact sources[] = {completed(rendezvous->own[0], own), completed(rendezvous->own[1], own)};
    Contact destinations[] = {completed(rendezvous->other[0], other),
                              completed(rendezvous->other[1], other)};
    Bearing way = destinations[0].part ? normal_of(other, destinations[0]) : aside;
    destinations[0] = destinations[0].part ? destinations[0] : part_facing(other, aside);
    sources[0] = sources[0].part ? sources[0] : part_facing(own, bearing_scaled(way, -1));

    cJSON_AddTrueToObject(gesture, "handConstellation");
    write_contacts(sources, source_keys, gesture);
    write_contacts(destinations, destination_keys, gesture);
    add_rounded(gesture, "distance", meeting_gaps[rendezvous->gap]);

    /* With BOTH, the source is on whichever hand is dominant, so the two must be alike. */
    bool are_alike = memcmp(sources, destinations, sizeof sources) == 0;
    Bearing apart = bearing_add(way, normal_of(own, sources[0]), -1);
    if (rendezvous->gap != GAP_TOUCH && !are_alike && rendezvous->other[0].part &&
        bearing_length(apart) > 1) {
        cJSON_AddStringToObject(gesture, "distanceDirection", bearing_letters(apart).text);
    }
    return rendezvous->is_mutual && are_alike;
}
