#include "realizer/avatar/overrides/section.h"

#include <stdio.h>

static const double farthest_metres = 10;

TipName fingertip_name(Side side, int digit) {
    static const char *const digits[FINGER_COUNT] = {"Thumb", "Index", "Middle", "Ring", "Little"};
    TipName name;
    snprintf(name.text, sizeof name.text, "%s%sTip", side == SIDE_LEFT ? "left" : "right",
             digits[digit]);
    return name;
}

static bool read_point(Value value, Vector *point) {
    const Field metres = {.minimum = -farthest_metres, .maximum = farthest_metres, .strict = true};
    value.field = &metres;
    return value_read_floats(value, point->raw, 3, "three numbers: x, y and z in metres");
}

/* The flanks go along. */
static bool move_site(Value value, Landmark flanked[FLANK_COUNT]) {
    Vector point = {0};
    bool valid = read_point(value, &point);
    Vector shift = subtract(point, flanked[FLANK_NONE].point);
    for (Flank flank = FLANK_NONE; flank < FLANK_COUNT; flank++) {
        flanked[flank].point = add(flanked[flank].point, shift);
    }
    return valid;
}

static bool turn_site(Value value, Landmark flanked[FLANK_COUNT]) {
    Vector outward = {0};
    if (!read_point(value, &outward)) {
        return false;
    }
    for (Flank flank = FLANK_NONE; flank < FLANK_COUNT; flank++) {
        flanked[flank].outward = unit(outward);
    }
    return magnitude(unit(outward)) > 0 || value_refuse(value, "a direction");
}

/* It takes what `bmld rig --json` prints for a site, so that one can be pasted in and corrected. */
static bool read_site(Value value, Landmark flanked[FLANK_COUNT]) {
    if (!cJSON_IsObject(value.json)) {
        return move_site(value, flanked);
    }
    const cJSON *point = json_member(value.json, "point");
    bool valid =
        !point || move_site(value_element(value, point, PATH_KEY(value.path, "point")), flanked);
    for (const cJSON *item = value.json->child; item && valid; item = item->next) {
        Value part = value_element(value, item, PATH_KEY(value.path, item->string));
        Token key = token_of(item->string);
        const Word *flank = token_find(key, &flanks);
        if (flank) {
            valid = read_point(part, &flanked[flank->value].point);
        } else if (token_is(key, "outward")) {
            valid = turn_site(part, flanked);
        } else if (!token_is(key, "point") && !token_is(key, "joint")) {
            valid = reader_refuse(part.reader, part.path,
                                  "a site takes point, outward, L, LL, R and RR");
        }
    }
    return valid;
}

static bool apply_site(Value value, void *subject) {
    Anatomy *anatomy = subject;
    Lookup lookup = lookup_of(value.json->string);
    TipName tips[2 * FINGER_COUNT];
    for (int tip = 0; tip < 2 * FINGER_COUNT; tip++) {
        tips[tip] = fingertip_name(tip < FINGER_COUNT ? SIDE_LEFT : SIDE_RIGHT, tip % FINGER_COUNT);
        lookup_offer(&lookup, tips[tip].text, SITE_COUNT + tip);
    }
    for (const Word *site = sites.words; site->name; site++) {
        lookup_offer(&lookup, site_is_by_hand((Site)site->value) ? NULL : site->name, site->value);
    }
    if (!lookup_succeeded(&lookup, value, "site")) {
        return false;
    }
    int tip = lookup.found - SITE_COUNT;
    return tip < 0
               ? read_site(value, anatomy->sites[lookup.found])
               : read_point(value, &anatomy->fingertips[tip / FINGER_COUNT][tip % FINGER_COUNT]);
}

bool overrides_apply_sites(const Overrides *overrides, Anatomy *anatomy) {
    return overrides_apply_section(overrides, "sites", apply_site, anatomy);
}
