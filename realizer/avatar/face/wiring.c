#include "realizer/avatar/face/wiring.h"

#include "realizer/avatar/face/dialects.h"
#include "realizer/face/eyes.h"

#include <string.h>

static const float usual_jaw_degrees = 22;

static bool is_open(const Wiring *wiring, int control) {
    return wiring->kinds[control] == WIRED_NOT;
}

static void connect(Wiring *wiring, int control, int target, float gain) {
    ARRAY_PUSH(wiring->links, (FaceLink){control, target, gain});
    wiring->kinds[control] = WIRED_DIRECTLY;
}

/* What the user wired stays. */
static void disconnect(Wiring *wiring, int control) {
    if (wiring->kinds[control] != WIRED_BY_USER) {
        ARRAY_KEEP(link, wiring->links, link->control != control);
        wiring->kinds[control] = WIRED_ELSEWHERE;
    }
}

/* ---- By name ---- */

static int preset_named(const Wiring *wiring, const char *preset) {
    for (size_t i = 0; i < wiring->targets->all.count; i++) {
        const char *expression = wiring->targets->all.items[i].expression;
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

/* An expression comes before the morphs that it is made of, and a short prefix before a long one.
 */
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

/* Each mesh may have the name under a prefix of its own. One mesh may have it twice, and then only
 * one is used. Returns whether any target has the name. */
static bool connect_named(Wiring *wiring, const SpellingRow *row, struct SpellingTerm term) {
    enum { MOST_MATCHES = 64 };
    Name wanted = name_of_shape(term.name);
    const FaceTarget *matches[MOST_MATCHES];
    size_t count = 0;
    ARRAY_FOREACH(target, wiring->targets->all) {
        if (count < MOST_MATCHES && is_called(target, row, term.name, &wanted)) {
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
            connect(wiring, row->control, (int)(matches[i] - wiring->targets->all.items),
                    (float)term.percent / 100);
        }
    }
    return count > 0;
}

static void wire_spelling(Wiring *wiring, const SpellingRow *row) {
    bool applies = is_open(wiring, row->control);
    for (int i = 0; applies && i < MAX_SPELLING_TERMS && row->terms[i].name; i++) {
        applies = connect_named(wiring, row, row->terms[i]) || i > 0;
    }
}

static void wire_by_names(Wiring *wiring) {
    for (const PresetRow *row = preset_rows; row->control != NONE; row++) {
        int target = preset_named(wiring, row->preset);
        if (target != NONE && is_open(wiring, row->control)) {
            connect(wiring, row->control, target, 1);
        }
    }
    for (int control = 0; control < CONTROL_EMOTIONS; control++) {
        wire_spelling(wiring, &(SpellingRow){control, .terms = {{control_name(control), 100}}});
    }
    for (const SpellingRow *row = spelling_rows; row->control != NONE; row++) {
        wire_spelling(wiring, row);
    }
}

/* ---- Stand-ins ---- */

/* A trace of such an expression, borrowed for a raised brow, would stop all speech or blinking. */
static bool silences_others(const WeightRules *rules) {
    bool silences = false;
    for (WeightGroup group = 0; group < WEIGHT_GROUP_COUNT; group++) {
        silences |= rules->overrules[group] == OVERRULE_BLOCK ||
                    (rules->overrules[group] == OVERRULE_BLEND && rules->is_binary);
    }
    return silences;
}

/* Returns whether the lender had anything to lend. */
static bool borrow(Wiring *wiring, int control, struct Loan loan) {
    size_t count = wiring->links.count;
    float share = wiring->gains[control] * (float)loan.percent / 100;
    for (size_t i = 0; loan.percent && i < count; i++) {
        FaceLink link = wiring->links.items[i];
        if (link.control == loan.lender &&
            !silences_others(&wiring->targets->all.items[link.weight].rules)) {
            ARRAY_PUSH(wiring->links, (FaceLink){control, link.weight, link.gain * share});
        }
    }
    return wiring->links.count > count;
}

/* A lender's loans count too, so that stand-ins can build on earlier ones. */
static void wire_stand_ins(Wiring *wiring) {
    for (const StandInRow *row = stand_in_rows; row->control != NONE; row++) {
        if (is_open(wiring, row->control) && borrow(wiring, row->control, row->loans[0])) {
            borrow(wiring, row->control, row->loans[1]);
            wiring->kinds[row->control] = WIRED_BY_STAND_IN;
        }
    }
}

/* ---- One route for each thing that has two ---- */

/* A full set of visemes is the artist's own speech. Five vowels are poorer than ARKit's mouth. */
static Route speech_route(const Wiring *wiring) {
    bool has_vowels = face_links_move(&wiring->links, CONTROL_VISEMES + VISEME_OPEN);
    bool has_consonants = face_links_move(&wiring->links, CONTROL_VISEMES + VISEME_LIPS_SHUT);
    bool has_lips = face_links_move(&wiring->links, SHAPE_jawOpen) &&
                    face_links_move(&wiring->links, SHAPE_mouthPucker);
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
static void wire_look_presets(Wiring *wiring, LookAt look_at) {
    for (const LookRow *row = look_rows; row < look_rows + COUNT_OF(look_rows); row++) {
        int target = preset_named(wiring, row->preset);
        if (target == NONE || !is_open(wiring, row->shape)) {
            continue;
        }
        GazeRange range =
            look_at.by_expression ? look_at.ranges[row->look] : (GazeRange){row->full_radians, 1};
        wiring->targets->all.items[target].rules.most = fminf(range.output, 1);
        connect(wiring, row->shape, target, row->full_radians * range.output / range.input);
        disconnect(wiring, row->other_eye);
    }
}

static Route gaze_route(const Wiring *wiring, LookAt look_at, const Skeleton *skeleton) {
    bool has_bones =
        skeleton_has(skeleton, JOINT_LEFT_EYE) || skeleton_has(skeleton, JOINT_RIGHT_EYE);
    bool has_shapes = face_links_move(&wiring->links, SHAPE_eyeLookOutLeft);
    bool wants_shapes =
        look_at.by_expression || wiring->kinds[SHAPE_eyeLookOutLeft] == WIRED_BY_USER;
    return has_shapes && (wants_shapes || !has_bones) ? ROUTE_SHAPES : ROUTE_BONES;
}

static void drop_unused_routes(Wiring *wiring, bool has_own_expressions) {
    for (size_t i = 0; wiring->gaze == ROUTE_BONES && i < COUNT_OF(look_rows); i++) {
        disconnect(wiring, look_rows[i].shape);
        disconnect(wiring, look_rows[i].other_eye);
    }
    for (int control = CONTROL_VISEMES; control < CONTROL_COUNT; control++) {
        if (control < CONTROL_EMOTIONS
                ? wiring->speech != ROUTE_VISEMES
                : has_own_expressions || !face_links_move(&wiring->links, control)) {
            disconnect(wiring, control);
        }
    }
}

/* ---- The jaw bone ---- */

/* Character Creator's shape opens the skin alone, and the teeth and the tongue ride on its bone. */
static bool carries_the_teeth(const Skeleton *skeleton) {
    Name name = name_of_bone(skeleton->scene->nodes[skeleton->nodes[JOINT_JAW]].name);
    return name_ends_with(&name, "jawroot");
}

static void wire_jaw_bone(Wiring *wiring, const Skeleton *skeleton) {
    if (wiring->jaw_degrees.given || !skeleton_has(skeleton, JOINT_JAW)) {
        return;
    }
    if (is_open(wiring, SHAPE_jawOpen)) {
        wiring->jaw_degrees.value = usual_jaw_degrees;
        wiring->kinds[SHAPE_jawOpen] = WIRED_ELSEWHERE;
    } else if (carries_the_teeth(skeleton)) {
        wiring->jaw_degrees.value = usual_jaw_degrees;
    }
}

/* How far a control moves jawOpen's first target, as a share of how far jawOpen does. */
static float jaw_share_of(const Wiring *wiring, int control) {
    const FaceLink *jaw = NULL;
    ARRAY_FOREACH(link, wiring->links) {
        jaw = !jaw && link->control == SHAPE_jawOpen && link->gain > TINY ? link : jaw;
    }
    float share = 0;
    ARRAY_FOREACH(link, wiring->links) {
        share += jaw && link->control == control && link->weight == jaw->weight
                     ? link->gain / jaw->gain
                     : 0;
    }
    return share;
}

/* ---- The whole ---- */

Wiring wiring_create(MorphTargets *targets) {
    Wiring wiring = {.targets = targets};
    for (int control = 0; control < CONTROL_COUNT; control++) {
        wiring.gains[control] = 1;
    }
    return wiring;
}

void wiring_find(Wiring *wiring, LookAt look_at) {
    wire_look_presets(wiring, look_at);
    wire_by_names(wiring);
}

void wiring_complete(Wiring *wiring, LookAt look_at, const Skeleton *skeleton) {
    wiring->speech = wiring->speech ? wiring->speech : speech_route(wiring);
    wiring->gaze = wiring->gaze ? wiring->gaze : gaze_route(wiring, look_at, skeleton);
    bool has_own_expressions = face_links_move(&wiring->links, SHAPE_mouthSmileLeft) &&
                               face_links_move(&wiring->links, SHAPE_browDownLeft);
    wire_stand_ins(wiring);
    drop_unused_routes(wiring, has_own_expressions);
    wire_jaw_bone(wiring, skeleton);
}

FaceMap wiring_map(const Wiring *wiring, LookAt look_at) {
    FaceMap map = {
        .speaks_visemes = wiring->speech == ROUTE_VISEMES,
        .jaw_radians = DEGREES(wiring->jaw_degrees.value),
        .turns_eyes = wiring->gaze == ROUTE_BONES,
    };
    memcpy(map.eye_ranges, (look_at.by_expression ? vrm_read_look_at((Vrm){0}) : look_at).ranges,
           sizeof map.eye_ranges);
    for (Viseme viseme = 0; viseme < VISEME_COUNT; viseme++) {
        map.jaw_shares[viseme] = jaw_share_of(wiring, CONTROL_VISEMES + (int)viseme);
    }
    for (Emotion emotion = 0; emotion < EMOTION_COUNT; emotion++) {
        map.shows_whole[emotion] = face_links_move(&wiring->links, CONTROL_EMOTIONS + (int)emotion);
    }
    for (size_t i = 0; i < wiring->targets->all.count; i++) {
        const FaceTarget *target = &wiring->targets->all.items[i];
        size_t links_before = map.links.count;
        ARRAY_FOREACH(link, wiring->links) {
            if (link->weight == (int)i) {
                ARRAY_PUSH(map.links,
                           (FaceLink){link->control, (int)map.weights.count, link->gain});
            }
        }
        if (map.links.count > links_before) {
            ARRAY_PUSH(map.weights, (FaceWeight){memory_copy_text(target->name), target->rules});
            map.has_rules |= target->expression != NULL;
        }
    }
    return map;
}

bool **wiring_driven_morphs(const Wiring *wiring, int mesh_count) {
    bool **is_driven = memory_allocate_array((size_t)mesh_count, sizeof(bool *));
    ARRAY_FOREACH(link, wiring->links) {
        ARRAY_FOREACH(morph, wiring->targets->all.items[link->weight].morphs) {
            size_t count = (size_t)wiring->targets->counts[morph->mesh];
            bool **flags = &is_driven[morph->mesh];
            *flags = *flags ? *flags : memory_allocate_array(count, sizeof(bool));
            (*flags)[morph->index] = true;
        }
    }
    return is_driven;
}

void driven_morphs_free(bool **is_driven, int mesh_count) {
    for (int mesh = 0; mesh < mesh_count; mesh++) {
        free(is_driven[mesh]);
    }
    free(is_driven);
}
