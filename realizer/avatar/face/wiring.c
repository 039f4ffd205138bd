#include "realizer/avatar/face/wiring.h"

#include "realizer/avatar/face/dialects.h"
#include "realizer/face/eyes.h"

#include <string.h>

static const float usual_jaw_degrees = 22;

static bool is_open(const Wiring *wiring, int control) {
    return wiring->kinds[control] == WIRED_NOT;
}

static bool moves(const Wiring *wiring, int control) {
    ARRAY_FOREACH(link, wiring->links) {
        if (link->control == control) {
            return true;
        }
    }
    return false;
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

/* Each mesh may have the name under a prefix of its own. One mesh may have it twice, and then only
 * one is used. Returns whether any target has the name. */
static bool connect_named(Wiring *wiring, int control, const char *name, float gain) {
    enum { MOST_MATCHES = 64 };
    Name wanted = name_of_shape(name);
    const FaceTarget *matches[MOST_MATCHES];
    size_t count = 0;
    ARRAY_FOREACH(target, wiring->targets->all) {
        if (count < MOST_MATCHES && name_ends_with(&target->words, wanted.letters)) {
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
            connect(wiring, control, (int)(matches[i] - wiring->targets->all.items), gain);
        }
    }
    return count > 0;
}

static void wire_by_names(Wiring *wiring) {
    for (const PresetRow *row = preset_rows; row->control != NONE; row++) {
        int target = preset_named(wiring, row->preset);
        if (target != NONE && is_open(wiring, row->control)) {
            connect(wiring, row->control, target, 1);
        }
    }
    for (int control = 0; control < CONTROL_EMOTIONS; control++) {
        if (is_open(wiring, control) && control_name(control)) {
            connect_named(wiring, control, control_name(control), 1);
        }
    }
    for (const SpellingRow *row = spelling_rows; row->control != NONE; row++) {
        bool applies = is_open(wiring, row->control);
        for (int i = 0; applies && i < MAX_SPELLING_TERMS && row->terms[i].name; i++) {
            const struct SpellingTerm *term = &row->terms[i];
            applies = connect_named(wiring, row->control, term->name, (float)term->percent / 100) ||
                      i > 0;
        }
    }
}

/* A lender's loans count too, so that stand-ins can build on earlier ones. */
static void wire_stand_ins(Wiring *wiring) {
    for (const StandInRow *row = stand_in_rows; row->control != NONE; row++) {
        if (!is_open(wiring, row->control) || !moves(wiring, row->loans[0].lender)) {
            continue;
        }
        wiring->kinds[row->control] = WIRED_BY_STAND_IN;
        for (const struct Loan *loan = row->loans; loan < row->loans + 2 && loan->percent; loan++) {
            for (size_t i = 0, count = wiring->links.count; i < count; i++) {
                FaceLink link = wiring->links.items[i];
                if (link.control == loan->lender) {
                    ARRAY_PUSH(wiring->links, (FaceLink){row->control, link.weight,
                                                         link.gain * (float)loan->percent / 100});
                }
            }
        }
    }
}

/* ---- One route for each thing that has two ---- */

/* A full set of visemes is the artist's own speech. Five vowels are poorer than ARKit's mouth. */
static Route speech_route(const Wiring *wiring) {
    bool has_vowels = moves(wiring, CONTROL_VISEMES + VISEME_OPEN);
    bool has_consonants = moves(wiring, CONTROL_VISEMES + VISEME_LIPS_SHUT);
    bool has_lips = moves(wiring, SHAPE_jawOpen) && moves(wiring, SHAPE_mouthPucker);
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
    bool has_shapes = moves(wiring, SHAPE_eyeLookOutLeft);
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
        if (control < CONTROL_EMOTIONS ? wiring->speech != ROUTE_VISEMES
                                       : has_own_expressions || !moves(wiring, control)) {
            disconnect(wiring, control);
        }
    }
}

void wiring_complete(Wiring *wiring, LookAt look_at, const Skeleton *skeleton) {
    wire_look_presets(wiring, look_at);
    wire_by_names(wiring);
    wiring->speech = wiring->speech ? wiring->speech : speech_route(wiring);
    wiring->gaze = wiring->gaze ? wiring->gaze : gaze_route(wiring, look_at, skeleton);
    bool has_own_expressions =
        moves(wiring, SHAPE_mouthSmileLeft) && moves(wiring, SHAPE_browDownLeft);
    wire_stand_ins(wiring);
    drop_unused_routes(wiring, has_own_expressions);
    if (!wiring->jaw_degrees.given && skeleton_has(skeleton, JOINT_JAW) &&
        is_open(wiring, SHAPE_jawOpen)) {
        wiring->jaw_degrees.value = usual_jaw_degrees;
        wiring->kinds[SHAPE_jawOpen] = WIRED_ELSEWHERE;
    }
}

FaceMap wiring_map(const Wiring *wiring, LookAt look_at) {
    FaceMap map = {
        .speaks_visemes = wiring->speech == ROUTE_VISEMES,
        .jaw_radians = DEGREES(wiring->jaw_degrees.value),
        .turns_eyes = wiring->gaze == ROUTE_BONES,
    };
    memcpy(map.eye_ranges, (look_at.by_expression ? vrm_read_look_at((Vrm){0}) : look_at).ranges,
           sizeof map.eye_ranges);
    for (Emotion emotion = 0; emotion < EMOTION_COUNT; emotion++) {
        map.shows_whole[emotion] = moves(wiring, CONTROL_EMOTIONS + (int)emotion);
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
