#include "realizer/avatar/face_mapper.h"

#include "realizer/avatar/face_names.h"
#include "realizer/face/eyes.h"

#include <assert.h>
#include <string.h>

/* ---- Targets ---- */

enum { MAX_TARGETS = 2000, MAX_MORPHS = 100000, MAX_MATCHES = 64 };

typedef enum { LIMIT_NAMES, LIMIT_NAME_BYTES, LIMIT_IN_MESH, LIMIT_IN_ALL, LIMIT_MATCHES } Limit;

/* Whether `count` is within the limit. The first time that it is not, warns of `name`, which may be
 * NULL, at `path`. */
static bool is_within(FaceMapper *mapper, Limit limit, size_t count, const Path *path,
                      const char *name) {
    static const struct {
        size_t most;
        const char *unit;
    } limits[] = {
        [LIMIT_NAMES] = {MAX_TARGETS, "names"},
        [LIMIT_NAME_BYTES] = {MAX_MODEL_NAME_BYTES, "bytes in a name"},
        [LIMIT_IN_MESH] = {MAX_TARGETS, "morph targets in a mesh"},
        [LIMIT_IN_ALL] = {MAX_MORPHS, "morph targets in all meshes"},
        [LIMIT_MATCHES] = {MAX_MATCHES, "matches of one shape's name"},
    };
    if (count > limits[limit].most && !(mapper->passed_limits >> limit & 1)) {
        mapper->passed_limits |= 1U << limit;
        report_add(mapper->report, path, "face targets past the limit of %zu %s are ignored%s%s",
                   limits[limit].most, limits[limit].unit, name ? ", starting with " : "",
                   name ? excerpt(name).text : "");
    }
    return count <= limits[limit].most;
}

int mapper_find_target(const FaceMapper *mapper, const char *name) {
    ARRAY_FOREACH(target, mapper->targets) {
        if (strcmp(target->name, name) == 0) {
            return (int)(target - mapper->targets.items);
        }
    }
    return NONE;
}

/* Adds the target if it is new. NULL past the limits. */
static FaceTarget *target_named(FaceMapper *mapper, const char *name, const Path *path) {
    int index = mapper_find_target(mapper, name);
    if (index != NONE) {
        return &mapper->targets.items[index];
    }
    if (!is_within(mapper, LIMIT_NAMES, mapper->targets.count + 1, path, name) ||
        !is_within(mapper, LIMIT_NAME_BYTES, strlen(name), path, name)) {
        return NULL;
    }
    ARRAY_PUSH(mapper->targets, (FaceTarget){name, .words = name_of_shape(name), .rules.max = 1});
    return &mapper->targets.items[mapper->targets.count - 1];
}

void mapper_add_expression(FaceMapper *mapper, FaceTarget expression) {
    assert(expression.name && expression.expression);
    FaceTarget *target = target_named(mapper, expression.name, NULL);
    free(target ? target->morphs.items : expression.morphs.items);
    if (target) {
        expression.words = target->words;
        *target = expression;
    }
}

/* A mesh that begins within MAX_MORPHS is read to its end. */
static void read_mesh(FaceMapper *mapper, Gltf *gltf, int mesh) {
    const Path *path = PATH_OF(gltf->meshes, mesh);
    int count = morph_count_of(gltf->meshes.items[mesh]);
    if (count == 0 ||
        !is_within(mapper, LIMIT_IN_ALL, (size_t)mapper->morph_count + 1, path, NULL)) {
        return;
    }
    count = is_within(mapper, LIMIT_IN_MESH, (size_t)count, path, NULL) ? count : MAX_TARGETS;
    mapper->meshes[mesh] = (MorphRange){mapper->morph_count, count};
    mapper->morph_count += count;
    const char **names = morph_names_of(gltf, mesh, count);
    for (int index = 0; index < count; index++) {
        FaceTarget *target = names[index] ? target_named(mapper, names[index], path) : NULL;
        if (target) {
            ARRAY_PUSH(target->morphs, (BmlMorph){mesh, index, 1});
        }
    }
}

static void read_meshes(FaceMapper *mapper, const Scene *scene) {
    Gltf *gltf = scene->gltf;
    mapper->report = gltf->report;
    mapper->meshes = gltf_allocate(gltf, gltf->meshes.count, sizeof(MorphRange));
    bool *is_drawn = gltf_allocate(gltf, gltf->meshes.count, sizeof(bool));
    ARRAY_FOREACH(node, scene->order) {
        if (scene->nodes[*node].mesh != NONE) {
            is_drawn[scene->nodes[*node].mesh] = true;
        }
    }
    for (int mesh = 0; mesh < gltf->meshes.count; mesh++) {
        if (is_drawn[mesh]) {
            read_mesh(mapper, gltf, mesh);
        }
    }
}

/* ---- Matching names ---- */

static bool is_unmapped(const FaceMapper *mapper, int control) {
    return mapper->kinds[control] == UNMAPPED;
}

static void connect(FaceMapper *mapper, int control, int target, float gain) {
    assert(is_unmapped(mapper, control) || mapper->kinds[control] == MAPPED_DIRECTLY);
    ARRAY_PUSH(mapper->links, (FaceLink){control, target, gain});
    mapper->kinds[control] = MAPPED_DIRECTLY;
}

/* A control that the overrides mapped stays mapped. */
static void disconnect(FaceMapper *mapper, int control) {
    if (mapper->kinds[control] != MAPPED_BY_USER) {
        ARRAY_KEEP(link, mapper->links, link->control != control);
        mapper->kinds[control] = MAPPED_ELSEWHERE;
    }
}

static int preset_named(const FaceMapper *mapper, const char *preset) {
    for (size_t i = 0; i < mapper->targets.count; i++) {
        const char *expression = mapper->targets.items[i].expression;
        if (expression && strcasecmp(expression, preset) == 0) {
            return (int)i;
        }
    }
    return NONE;
}

static bool share_a_mesh(const FaceTarget *a, const FaceTarget *b) {
    ARRAY_FOREACH(first, a->morphs) {
        if (b->morphs.count > 0 && first->mesh == b->morphs.items[0].mesh) {
            return true;
        }
    }
    return false;
}

/* An expression is preferred to a morph target, and then a short name to a long one. */
static bool is_preferred(const FaceTarget *a, const FaceTarget *b) {
    if ((a->expression != NULL) != (b->expression != NULL)) {
        return a->expression != NULL;
    }
    return a->words.length != b->words.length ? a->words.length < b->words.length : a < b;
}

static bool is_called(const FaceTarget *target, const SpellingRow *row, const char *name,
                      const Name *words) {
    if (row->matching == AS_WHOLE_NAME) {
        return strcasecmp(target->name, name) == 0;
    }
    return name_ends_with(&target->words, words->letters) &&
           (row->matching == UNDER_ANY_PREFIX ||
            !is_of_another_part(&target->words, words->length, row->control));
}

/* Links every target with the name, since each mesh may have it under its own prefix; but only one
 * target in each mesh. Returns whether any target has the name. */
static bool connect_named(FaceMapper *mapper, const SpellingRow *row, struct SpellingTerm term) {
    Name wanted = name_of_shape(term.name);
    const FaceTarget *matches[MAX_MATCHES];
    size_t count = 0;
    ARRAY_FOREACH(target, mapper->targets) {
        if (is_called(target, row, term.name, &wanted) &&
            is_within(mapper, LIMIT_MATCHES, count + 1, NULL, target->name)) {
            matches[count++] = target;
        }
    }
    for (size_t i = 0; i < count; i++) {
        bool is_best = true;
        for (size_t j = 0; j < count; j++) {
            is_best &=
                !is_preferred(matches[j], matches[i]) || !share_a_mesh(matches[j], matches[i]);
        }
        if (is_best) {
            connect(mapper, row->control, (int)(matches[i] - mapper->targets.items),
                    (float)term.percent / 100);
        }
    }
    return count > 0;
}

static void map_spelling(FaceMapper *mapper, const SpellingRow *row) {
    bool applies = is_unmapped(mapper, row->control);
    for (int i = 0; applies && i < MAX_SPELLING_TERMS && row->terms[i].name; i++) {
        applies = connect_named(mapper, row, row->terms[i]) || i > 0;
    }
}

/* ---- Stand-ins ---- */

/* Such an expression is never a stand-in: the least weight of it would stop speech or blinking. */
static bool silences_others(const WeightRules *rules) {
    bool silences = false;
    for (WeightGroup group = 0; group < WEIGHT_GROUP_COUNT; group++) {
        silences |= rules->group_overrides[group] == OVERRIDE_BLOCK ||
                    (rules->group_overrides[group] == OVERRIDE_BLEND && rules->is_binary);
    }
    return silences;
}

/* Gives `control` the links of the term's source. Returns whether there were any. */
static bool copy_links(FaceMapper *mapper, int control, struct StandInTerm term) {
    size_t count = mapper->links.count;
    float share = mapper->gains[control] * (float)term.percent / 100;
    for (size_t i = 0; term.percent && i < count; i++) {
        FaceLink link = mapper->links.items[i];
        if (link.control == term.source &&
            !silences_others(&mapper->targets.items[link.weight].rules)) {
            ARRAY_PUSH(mapper->links, (FaceLink){control, link.weight, link.gain * share});
        }
    }
    return mapper->links.count > count;
}

/* A source may itself be an earlier stand-in. */
static void map_stand_ins(FaceMapper *mapper) {
    for (const StandInRow *row = stand_in_rows; row->control != NONE; row++) {
        if (is_unmapped(mapper, row->control) && copy_links(mapper, row->control, row->terms[0])) {
            copy_links(mapper, row->control, row->terms[1]);
            mapper->kinds[row->control] = MAPPED_BY_STAND_IN;
        }
    }
}

/* ---- Speech and gaze ---- */

/* Visemes with consonants are the artist's own speech. Five vowels alone are poorer than ARKit's
 * mouth. */
static Route speech_route(const FaceMapper *mapper) {
    bool has_vowels = face_links_move(&mapper->links, CONTROL_VISEMES + VISEME_OPEN);
    bool has_consonants = face_links_move(&mapper->links, CONTROL_VISEMES + VISEME_LIPS_SHUT);
    bool has_lips = face_links_move(&mapper->links, SHAPE_jawOpen) &&
                    face_links_move(&mapper->links, SHAPE_mouthPucker);
    return has_vowels && (has_consonants || !has_lips) ? ROUTE_VISEMES : ROUTE_SHAPES;
}

typedef struct {
    const char *preset;
    Look look;
    int shape, other_eye;
    float full_radians;
} LookRow;

static const LookRow look_rows[] = {
    {"lookLeft", LOOK_OUT, SHAPE_eyeLookOutLeft, SHAPE_eyeLookInRight, FULL_LOOK_SIDEWAYS},
    {"lookRight", LOOK_OUT, SHAPE_eyeLookOutRight, SHAPE_eyeLookInLeft, FULL_LOOK_SIDEWAYS},
    {"lookUp", LOOK_UP, SHAPE_eyeLookUpLeft, SHAPE_eyeLookUpRight, FULL_LOOK_VERTICAL},
    {"lookDown", LOOK_DOWN, SHAPE_eyeLookDownLeft, SHAPE_eyeLookDownRight, FULL_LOOK_VERTICAL},
};

/* A VRM's expression moves both eyes, so one eye's shape is enough to drive it. */
static void map_look_presets(FaceMapper *mapper) {
    for (const LookRow *row = look_rows; row < look_rows + COUNT_OF(look_rows); row++) {
        int target = preset_named(mapper, row->preset);
        if (target == NONE || !is_unmapped(mapper, row->shape)) {
            continue;
        }
        GazeRange range = mapper->looks_by_expression ? mapper->look_ranges[row->look]
                                                      : (GazeRange){row->full_radians, 1};
        mapper->targets.items[target].rules.max = fminf(range.output, 1);
        connect(mapper, row->shape, target, row->full_radians * range.output / range.input);
        disconnect(mapper, row->other_eye);
    }
}

static Route gaze_route(const FaceMapper *mapper, const Skeleton *skeleton) {
    bool has_shapes = face_links_move(&mapper->links, SHAPE_eyeLookOutLeft);
    bool wants_shapes =
        mapper->looks_by_expression || mapper->kinds[SHAPE_eyeLookOutLeft] == MAPPED_BY_USER;
    return has_shapes && (wants_shapes || !skeleton_has_eyes(skeleton)) ? ROUTE_SHAPES
                                                                        : ROUTE_BONES;
}

static void drop_unused_routes(FaceMapper *mapper, bool has_own_expressions) {
    for (size_t i = 0; mapper->gaze == ROUTE_BONES && i < COUNT_OF(look_rows); i++) {
        disconnect(mapper, look_rows[i].shape);
        disconnect(mapper, look_rows[i].other_eye);
    }
    for (int control = CONTROL_VISEMES; control < CONTROL_COUNT; control++) {
        if (control < CONTROL_EMOTIONS
                ? mapper->speech != ROUTE_VISEMES
                : has_own_expressions || !face_links_move(&mapper->links, control)) {
            disconnect(mapper, control);
        }
    }
}

/* ---- The jaw bone ---- */

/* The bone turns if there is no shape. Character Creator's shape moves only the skin, and its teeth
 * and tongue follow its JawRoot bone. */
static void map_jaw_bone(FaceMapper *mapper, const Skeleton *skeleton) {
    const float usual_degrees = 22;
    if (mapper->jaw_degrees.given || !skeleton_has(skeleton, JOINT_JAW)) {
        return;
    }
    Name name = name_of_bone(skeleton->scene->nodes[skeleton->nodes[JOINT_JAW]].name);
    if (is_unmapped(mapper, SHAPE_jawOpen)) {
        mapper->jaw_degrees.value = usual_degrees;
        mapper->kinds[SHAPE_jawOpen] = MAPPED_ELSEWHERE;
    } else if (name_ends_with(&name, "jawroot")) {
        mapper->jaw_degrees.value = usual_degrees;
    }
}

/* How far a control moves jawOpen's first target, as a share of how far jawOpen does. */
static float jaw_share_of(const FaceMapper *mapper, int control) {
    const FaceLink *jaw = NULL;
    ARRAY_FOREACH(link, mapper->links) {
        jaw = !jaw && link->control == SHAPE_jawOpen && link->gain > TINY ? link : jaw;
    }
    float share = 0;
    ARRAY_FOREACH(link, mapper->links) {
        share += jaw && link->control == control && link->weight == jaw->weight
                     ? link->gain / jaw->gain
                     : 0;
    }
    return share;
}

/* ---- The steps ---- */

FaceMapper mapper_create(const Scene *scene) {
    FaceMapper mapper = {0};
    for (int control = 0; control < CONTROL_COUNT; control++) {
        mapper.gains[control] = 1;
    }
    if (scene) {
        read_meshes(&mapper, scene);
    }
    return mapper;
}

void mapper_clear(FaceMapper *mapper) {
    ARRAY_FOREACH(target, mapper->targets) {
        free(target->morphs.items);
    }
    free(mapper->targets.items);
    free(mapper->links.items);
    free(mapper->parts.items);
    free(mapper->lid_shares.items);
}

void mapper_match_names(FaceMapper *mapper) {
    map_look_presets(mapper);
    for (const PresetRow *row = preset_rows; row->control != NONE; row++) {
        int target = preset_named(mapper, row->preset);
        if (target != NONE && is_unmapped(mapper, row->control)) {
            connect(mapper, row->control, target, 1);
        }
    }
    for (int control = 0; control < CONTROL_EMOTIONS; control++) {
        map_spelling(mapper, &(SpellingRow){control, .terms = {{control_name(control), 100}}});
    }
    for (const SpellingRow *row = spelling_rows; row->control != NONE; row++) {
        map_spelling(mapper, row);
    }
}

void mapper_complete(FaceMapper *mapper, const Skeleton *skeleton) {
    mapper->speech = mapper->speech ? mapper->speech : speech_route(mapper);
    mapper->gaze = mapper->gaze ? mapper->gaze : gaze_route(mapper, skeleton);
    bool has_own_expressions = face_links_move(&mapper->links, SHAPE_mouthSmileLeft) &&
                               face_links_move(&mapper->links, SHAPE_browDownLeft);
    map_stand_ins(mapper);
    drop_unused_routes(mapper, has_own_expressions);
    map_jaw_bone(mapper, skeleton);
}

bool mapper_is_part(const FaceMapper *mapper, int target) {
    bool is_part = false;
    ARRAY_FOREACH(part, mapper->parts) {
        is_part |= part->to == target;
    }
    return is_part;
}

static WeightLinks renumbered(const WeightLinks *links, const int *weights) {
    WeightLinks result = {0};
    ARRAY_FOREACH(link, *links) {
        ARRAY_PUSH(result, (WeightLink){weights[link->from], weights[link->to], link->gain});
    }
    return result;
}

static void add_weights(const FaceMapper *mapper, FaceMap *map) {
    int *weights = memory_allocate_array(mapper->targets.count, sizeof(int)); /* for each target */
    for (int i = 0; i < (int)mapper->targets.count; i++) {
        const FaceTarget *target = &mapper->targets.items[i];
        weights[i] = (int)map->weights.count;
        bool is_used = mapper_is_part(mapper, i);
        ARRAY_FOREACH(link, mapper->links) {
            if (link->weight == i) {
                ARRAY_PUSH(map->links, (FaceLink){link->control, weights[i], link->gain});
                is_used = true;
            }
        }
        if (is_used) {
            ARRAY_PUSH(map->weights, (FaceWeight){memory_copy_text(target->name), target->rules});
            map->has_rules |= target->expression || target->rules.opens_mouth > 0;
        }
    }
    map->parts = renumbered(&mapper->parts, weights);
    map->lid_shares = renumbered(&mapper->lid_shares, weights);
    map->has_rules |= map->lid_shares.count > 0;
    free(weights);
}

FaceMap mapper_build(const FaceMapper *mapper) {
    assert(mapper->speech != ROUTE_AUTOMATIC && mapper->gaze != ROUTE_AUTOMATIC);
    FaceMap map = {
        .uses_visemes = mapper->speech == ROUTE_VISEMES,
        .jaw_radians = DEGREES(mapper->jaw_degrees.value),
        .turns_eyes = mapper->gaze == ROUTE_BONES,
    };
    for (Look look = 0; look < LOOK_COUNT; look++) {
        const GazeRange unchanged = {DEGREES(90), DEGREES(90)};
        map.eye_ranges[look] = mapper->looks_by_expression ? unchanged : mapper->look_ranges[look];
    }
    for (Viseme viseme = 0; viseme < VISEME_COUNT; viseme++) {
        map.jaw_shares[viseme] = jaw_share_of(mapper, CONTROL_VISEMES + (int)viseme);
    }
    for (Emotion emotion = 0; emotion < EMOTION_COUNT; emotion++) {
        map.has_emotion_preset[emotion] =
            face_links_move(&mapper->links, CONTROL_EMOTIONS + (int)emotion);
    }
    add_weights(mapper, &map);
    return map;
}

bool *mapper_driven_morphs(const FaceMapper *mapper) {
    bool *is_driven = memory_allocate_array((size_t)mapper->morph_count, sizeof(bool));
    ARRAY_FOREACH(link, mapper->links) {
        ARRAY_FOREACH(morph, mapper->targets.items[link->weight].morphs) {
            assert(morph->index < mapper->meshes[morph->mesh].count);
            is_driven[mapper->meshes[morph->mesh].first + morph->index] = true;
        }
    }
    return is_driven;
}
