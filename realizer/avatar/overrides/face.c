#include "realizer/avatar/face/dialects.h"
#include "realizer/avatar/overrides/section.h"

static const double largest_gain = 10;

static Lookup look_up_control(const char *name) {
    Lookup lookup = lookup_of(name);
    for (int control = 0; control < CONTROL_COUNT; control++) {
        lookup_offer(&lookup, control_name(control), control);
    }
    return lookup;
}

static bool read_gain(Value value, float *gain) {
    double number = 0;
    bool valid = json_as_number(value.json, &number) && fabs(number) <= largest_gain;
    *gain = valid ? (float)number : 0;
    return valid || value_refuse(value, "a number from -10 to 10");
}

static bool connect_target(Value value, Wiring *wiring, int control, const char *name, float gain) {
    Lookup lookup = lookup_of(name);
    for (size_t i = 0; i < wiring->targets->all.count; i++) {
        lookup_offer(&lookup, wiring->targets->all.items[i].name, (int)i);
    }
    if (lookup.found != NONE) {
        ARRAY_PUSH(wiring->links, (FaceLink){control, lookup.found, gain});
    }
    return lookup_succeeded(&lookup, value, "morph target or expression");
}

static bool apply_shape(Value value, void *subject) {
    Wiring *wiring = subject;
    Lookup control = look_up_control(value.json->string);
    if (!lookup_succeeded(&control, value, "shape")) {
        return false;
    }
    wiring->kinds[control.found] = WIRED_BY_USER;
    ARRAY_KEEP(link, wiring->links, link->control != control.found);
    if (cJSON_IsString(value.json)) {
        return connect_target(value, wiring, control.found, value.json->valuestring, 1);
    }
    if (!cJSON_IsObject(value.json)) {
        return cJSON_IsNull(value.json) ||
               value_refuse(value, "a target's name, an object of names and gains, or null");
    }
    bool applied = true;
    for (const cJSON *item = value.json->child; item && applied; item = item->next) {
        Value term = value_element(value, item, PATH_KEY(value.path, item->string));
        float gain = 0;
        applied = read_gain(term, &gain) &&
                  connect_target(term, wiring, control.found, item->string, gain);
    }
    return applied;
}

bool overrides_apply_shapes(const Overrides *overrides, Wiring *wiring) {
    wiring->speech = overrides->speech;
    wiring->gaze = overrides->gaze;
    wiring->jaw_degrees = overrides->jaw_degrees;
    return overrides_apply_section(overrides, "shapes", apply_shape, wiring);
}

/* The key is one of our shapes, or else one of the avatar's own targets. */
static bool apply_gain(Value value, void *subject) {
    Wiring *wiring = subject;
    Lookup control = look_up_control(value.json->string);
    int target =
        control.found == NONE ? morph_targets_find(wiring->targets, value.json->string) : NONE;
    float gain = 0;
    if ((target == NONE && !lookup_succeeded(&control, value, "shape")) ||
        !read_gain(value, &gain)) {
        return false;
    }
    if (control.found != NONE) {
        wiring->gains[control.found] *= gain;
    }
    ARRAY_FOREACH(link, wiring->links) {
        link->gain *= link->control == control.found || link->weight == target ? gain : 1;
    }
    return true;
}

bool overrides_apply_gains(const Overrides *overrides, Wiring *wiring) {
    return overrides_apply_section(overrides, "gains", apply_gain, wiring);
}

static bool moves_any(const Wiring *wiring, int first_control, int count) {
    bool moves = false;
    for (int control = first_control; control < first_control + count; control++) {
        moves |= face_links_move(&wiring->links, control);
    }
    return moves;
}

bool overrides_check_routes(const Overrides *overrides, const Wiring *wiring,
                            const Skeleton *skeleton) {
    const int eye_look_count = SHAPE_eyeLookUpLeft - SHAPE_eyeLookDownLeft + 1;
    const struct {
        const char *key;
        bool is_chosen, is_possible;
        const char *need;
    } routes[] = {
        {"speech", overrides->speech == ROUTE_VISEMES,
         moves_any(wiring, CONTROL_VISEMES, VISEME_COUNT), "visemes"},
        {"speech", overrides->speech == ROUTE_SHAPES,
         moves_any(wiring, SHAPE_jawOpen, 1) || skeleton_has(skeleton, JOINT_JAW),
         "jawOpen shape or jaw bone"},
        {"gaze", overrides->gaze == ROUTE_SHAPES,
         moves_any(wiring, SHAPE_eyeLookDownLeft, eye_look_count), "eyeLook shapes"},
        {"gaze", overrides->gaze == ROUTE_BONES,
         skeleton_has(skeleton, JOINT_LEFT_EYE) || skeleton_has(skeleton, JOINT_RIGHT_EYE),
         "eye bones"},
    };
    bool valid = true;
    for (size_t i = 0; i < COUNT_OF(routes); i++) {
        if (routes[i].is_chosen && !routes[i].is_possible) {
            valid = reader_refuse(
                (Reader){overrides->report, .consequence = ""}, PATH_KEY(NULL, routes[i].key),
                "the model has no %s; name what it has under shapes or bones, or leave this out",
                routes[i].need);
        }
    }
    return valid;
}
