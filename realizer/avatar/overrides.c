#include "realizer/avatar/overrides.h"

#include "base/json/lookup.h"
#include "base/json/syntax.h"
#include "realizer/avatar/face_names.h"

enum { VERSION = 1, MAX_OVERRIDES_BYTES = 1024 * 1024 };

// clang-format off
static const Vocabulary speech_routes = {"route", .words = (const Word[]){{"shapes", ROUTE_SHAPES}, {"visemes", ROUTE_VISEMES}, {0}}};
static const Vocabulary gaze_routes = {"route", .words = (const Word[]){{"bones", ROUTE_BONES}, {"shapes", ROUTE_SHAPES}, {0}}};

#define AT(kind, name) .type = FIELD_##kind, .offset = offsetof(Overrides, name), .strict = true
static const Form overrides_form = {.tables = {(const Field[]){
    {.name = "version", AT(WHOLE, version), .minimum = 1, .maximum = 1000000},
    {.name = "scale", AT(NUMBER, scale), .minimum = 1e-6, .maximum = 1e6},
    {.name = "speech", AT(WORD, speech), .words = &speech_routes},
    {.name = "gaze", AT(WORD, gaze), .words = &gaze_routes},
    {.name = "jawDegrees", AT(OPTIONAL, jaw_degrees), .minimum = 0, .maximum = 60},
    {.name = "bones", .type = FIELD_ELSEWHERE}, {.name = "shapes", .type = FIELD_ELSEWHERE},
    {.name = "gains", .type = FIELD_ELSEWHERE}, {.name = "sites", .type = FIELD_ELSEWHERE},
    {.name = "$schema", .type = FIELD_LABEL},
    {0},
}}};
// clang-format on

bool overrides_read(Overrides *overrides, BmlBytes text, Report *report) {
    *overrides = (Overrides){.reader = {report, .consequence = ""}};
    Reader reader = overrides->reader;
    if (!text.data) {
        return true;
    }
    if (text.length > MAX_OVERRIDES_BYTES) {
        return reader_refuse(reader, NULL, "the file is past the limit of %d bytes",
                             MAX_OVERRIDES_BYTES);
    }
    overrides->root = json_parse_file(text, report);
    if (!cJSON_IsObject(overrides->root)) {
        return overrides->root &&
               value_refuse((Value){reader, NULL, overrides->root, NULL}, "an object");
    }
    return form_read(reader, &overrides_form, overrides->root, NULL, overrides, NULL) &&
           (overrides->version <= VERSION ||
            reader_refuse(reader, PATH_KEY(NULL, "version"),
                          "version %d is for a later bmld; this one reads version %d",
                          overrides->version, VERSION));
}

/* Goes on past a mistake, so that all of a section's are reported at once. */
static bool apply_section(const Overrides *overrides, const char *name,
                          bool (*apply)(Value, void *), void *subject) {
    const cJSON *section = overrides->root ? json_member(overrides->root, name) : NULL;
    const Path *path = PATH_KEY(NULL, section ? section->string : name);
    if (section && !cJSON_IsObject(section)) {
        return value_refuse((Value){overrides->reader, NULL, section, path}, "an object");
    }
    bool applied = true;
    for (const cJSON *item = section ? section->child : NULL;
         item && !report_is_full(overrides->reader.report); item = item->next) {
        applied &=
            apply((Value){overrides->reader, NULL, item, PATH_KEY(path, item->string)}, subject);
    }
    return applied;
}

/* ---- Bones ---- */

static bool read_node(Value value, const Scene *scene, int *node) {
    if (cJSON_IsNull(value.json)) {
        *node = NONE;
        return true;
    }
    if (!cJSON_IsString(value.json)) {
        *node = index_below(value.json, scene->count);
        return scene_has(scene, *node) ||
               value_refuse(value, "the name or the index of a node in the scene, or null");
    }
    Lookup lookup = lookup_of(value.json->valuestring);
    ARRAY_FOREACH(index, scene->order) {
        lookup_offer(&lookup, scene->nodes[*index].skin == NONE ? scene->nodes[*index].name : NULL,
                     *index);
    }
    *node = lookup.found;
    return lookup_succeeded(&lookup, value, "node");
}

static bool apply_bone(Value value, void *subject) {
    Skeleton *skeleton = subject;
    Lookup joint = lookup_of(value.json->string);
    for (int i = 0; i < JOINT_COUNT; i++) {
        lookup_offer(&joint, joint_table[i].name, i);
    }
    int node = NONE;
    if (!lookup_succeeded(&joint, value, "joint") || !read_node(value, skeleton->scene, &node)) {
        return false;
    }
    for (int other = 0; other < JOINT_COUNT; other++) {
        skeleton->nodes[other] = skeleton->nodes[other] == node ? NONE : skeleton->nodes[other];
    }
    skeleton->nodes[joint.found] = node;
    return true;
}

bool overrides_apply_bones(const Overrides *overrides, Skeleton *skeleton) {
    return apply_section(overrides, "bones", apply_bone, skeleton);
}

/* ---- The face ---- */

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

static bool connect_target(Value value, FaceMapper *mapper, int control, const char *name,
                           float gain) {
    Lookup lookup = lookup_of(name);
    for (size_t i = 0; i < mapper->targets.count; i++) {
        lookup_offer(&lookup, mapper->targets.items[i].name, (int)i);
    }
    if (lookup.found != NONE) {
        ARRAY_PUSH(mapper->links, (FaceLink){control, lookup.found, gain});
    }
    return lookup_succeeded(&lookup, value, "morph target or expression");
}

static bool apply_shape(Value value, void *subject) {
    FaceMapper *mapper = subject;
    Lookup control = look_up_control(value.json->string);
    if (!lookup_succeeded(&control, value, "shape")) {
        return false;
    }
    mapper->kinds[control.found] = MAPPED_BY_USER;
    ARRAY_KEEP(link, mapper->links, link->control != control.found);
    if (cJSON_IsString(value.json)) {
        return connect_target(value, mapper, control.found, value.json->valuestring, 1);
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
                  connect_target(term, mapper, control.found, item->string, gain);
    }
    return applied;
}

/* The key is one of our shapes, or else one of the avatar's own targets. */
static bool apply_gain(Value value, void *subject) {
    FaceMapper *mapper = subject;
    Lookup control = look_up_control(value.json->string);
    int target = control.found == NONE ? mapper_find_target(mapper, value.json->string) : NONE;
    float gain = 0;
    if ((target == NONE && !lookup_succeeded(&control, value, "shape")) ||
        !read_gain(value, &gain)) {
        return false;
    }
    if (control.found != NONE) {
        mapper->gains[control.found] *= gain;
    }
    ARRAY_FOREACH(link, mapper->links) {
        link->gain *= link->control == control.found || link->weight == target ? gain : 1;
    }
    return true;
}

bool overrides_match_shapes(const Overrides *overrides, FaceMapper *mapper) {
    mapper->speech = overrides->speech;
    mapper->gaze = overrides->gaze;
    mapper->jaw_degrees = overrides->jaw_degrees;
    if (!apply_section(overrides, "shapes", apply_shape, mapper)) {
        return false;
    }
    mapper_match_names(mapper);
    return apply_section(overrides, "gains", apply_gain, mapper);
}

static bool moves_any(const FaceMapper *mapper, int first_control, int count) {
    bool moves = false;
    for (int control = first_control; control < first_control + count; control++) {
        moves |= face_links_move(&mapper->links, control);
    }
    return moves;
}

/* Returns `has_it`, after an error if it is false. */
static bool require(const Overrides *overrides, const char *key, const char *need, bool has_it) {
    return has_it ||
           reader_refuse(
               overrides->reader, PATH_KEY(NULL, key),
               "the model has no %s; name what it has under shapes or bones, or leave this out",
               need);
}

bool overrides_check_routes(const Overrides *overrides, const FaceMapper *mapper,
                            const Skeleton *skeleton) {
    const int eye_look_count = SHAPE_eyeLookUpLeft - SHAPE_eyeLookDownLeft + 1;
    bool valid = true;
    if (overrides->speech == ROUTE_VISEMES) {
        valid &= require(overrides, "speech", "visemes",
                         moves_any(mapper, CONTROL_VISEMES, VISEME_COUNT));
    } else if (overrides->speech == ROUTE_SHAPES) {
        valid &= require(overrides, "speech", "jawOpen shape or jaw bone",
                         moves_any(mapper, SHAPE_jawOpen, 1) || skeleton_has(skeleton, JOINT_JAW));
    }
    if (overrides->gaze == ROUTE_SHAPES) {
        valid &= require(overrides, "gaze", "eyeLook shapes",
                         moves_any(mapper, SHAPE_eyeLookDownLeft, eye_look_count));
    } else if (overrides->gaze == ROUTE_BONES) {
        valid &= require(overrides, "gaze", "eye bones", skeleton_has_eyes(skeleton));
    }
    return valid;
}

/* ---- Sites ---- */

static const double farthest_metres = 10;

const char *const fingertip_names[2][FINGER_COUNT] = {
    {"leftThumbTip", "leftIndexTip", "leftMiddleTip", "leftRingTip", "leftLittleTip"},
    {"rightThumbTip", "rightIndexTip", "rightMiddleTip", "rightRingTip", "rightLittleTip"},
};

static bool read_point(Value value, Vector *point) {
    const Field metres = {.minimum = -farthest_metres, .maximum = farthest_metres, .strict = true};
    value.field = &metres;
    return value_read_floats(value, point->raw, 3, "three numbers: x, y and z in metres");
}

/* The points beside the site move with it. */
static bool move_site(Value value, Landmark landmarks[SITE_SIDE_COUNT]) {
    Vector point = {0};
    bool valid = read_point(value, &point);
    Vector shift = subtract(point, landmarks[SITE_SIDE_NONE].point);
    for (SiteSide site_side = SITE_SIDE_NONE; site_side < SITE_SIDE_COUNT; site_side++) {
        landmarks[site_side].point = add(landmarks[site_side].point, shift);
    }
    return valid;
}

static bool turn_site(Value value, Landmark landmarks[SITE_SIDE_COUNT]) {
    Vector outward = {0};
    if (!read_point(value, &outward)) {
        return false;
    }
    for (SiteSide site_side = SITE_SIDE_NONE; site_side < SITE_SIDE_COUNT; site_side++) {
        landmarks[site_side].outward = unit(outward);
    }
    return magnitude(unit(outward)) > 0 || value_refuse(value, "a direction");
}

/* Accepts what `bmld rig --json` prints for a site, so that one can be pasted in and edited. */
static bool read_site(Value value, Landmark landmarks[SITE_SIDE_COUNT]) {
    if (!cJSON_IsObject(value.json)) {
        return move_site(value, landmarks);
    }
    const cJSON *point = json_member(value.json, "point");
    bool valid =
        !point || move_site(value_element(value, point, PATH_KEY(value.path, "point")), landmarks);
    for (const cJSON *item = value.json->child; item && valid; item = item->next) {
        Value part = value_element(value, item, PATH_KEY(value.path, item->string));
        Token key = token_of(item->string);
        const Word *site_side = token_find(key, &site_sides);
        if (site_side) {
            valid = read_point(part, &landmarks[site_side->value].point);
        } else if (token_is(key, "outward")) {
            valid = turn_site(part, landmarks);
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
    for (int tip = 0; tip < 2 * FINGER_COUNT; tip++) {
        lookup_offer(&lookup, fingertip_names[tip / FINGER_COUNT][tip % FINGER_COUNT],
                     SITE_COUNT + tip);
    }
    for (const Word *site = sites.words; site->name; site++) {
        lookup_offer(&lookup, site_depends_on_hand((Site)site->value) ? NULL : site->name,
                     site->value);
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
    return apply_section(overrides, "sites", apply_site, anatomy);
}
