/* Measuring how far an avatar's own emotions shut its eyes and open its mouth, and which of its other
 * morph targets show such an emotion with the mouth left alone. A target is taken as a vector of all
 * its vertices' offsets, and "how far" is its projection on the blink or the open mouth. */
#include "realizer/avatar/measure.h"

enum { MOST_PARTS = 4 };

/* A smaller projection is a side effect of a smile or a frown. */
static const float least_share = 0.1F;

/* A part must explain this share of the emotion's squared offsets. */
static const float least_explained = 0.01F;

static bool is_linked(const FaceMapper *mapper, int target, int first_control, int control_count) {
    bool linked = false;
    ARRAY_FOREACH(link, mapper->links) {
        linked |= link->weight == target && link->control >= first_control &&
                  link->control < first_control + control_count;
    }
    return linked;
}

/* `field` has an offset for each of the mesh's vertices. */
static void add_to(Vector *field, const VertexOffsets *offsets, float factor) {
    ARRAY_FOREACH(offset, *offsets) {
        field[offset->vertex] = add_scaled(field[offset->vertex], offset->by, factor);
    }
}

static float product(const Vector *field, const VertexOffsets *offsets) {
    double sum = 0;
    ARRAY_FOREACH(offset, *offsets) {
        sum += (double)dot(field[offset->vertex], offset->by);
    }
    return (float)sum;
}

/* Offsets for all the vertices, to project others on. */
typedef struct {
    Vector *field;
    float squared;
} OffsetField;

static OffsetField field_of(const Mesh *mesh, const VertexOffsets *offsets) {
    OffsetField onto = {memory_allocate_array(mesh->vertices.count, sizeof(Vector)), 0};
    add_to(onto.field, offsets, 1);
    onto.squared = product(onto.field, offsets);
    return onto;
}

/* 0 for a share that is too small to count. */
static float share_of(const OffsetField *onto, const VertexOffsets *offsets) {
    float share = product(onto->field, offsets) / onto->squared;
    return isfinite(share) && share > least_share ? share : 0;
}

/* ---- The mouth ---- */

typedef struct {
    int target;
    VertexOffsets offsets;
    float squared;
} Candidate;

typedef ARRAY(Candidate) Candidates;

/* The morph targets that nothing drives, and that do not open the mouth. */
static Candidates read_candidates(const Mesh *mesh, const OffsetField *open_mouth) {
    const FaceMapper *mapper = mesh->mapper;
    Candidates candidates = {0};
    Vector *field = memory_allocate_array(mesh->vertices.count, sizeof(Vector));
    for (int target = 0; target < (int)mapper->targets.count; target++) {
        if (mapper->targets.items[target].expression || is_linked(mapper, target, 0, CONTROL_COUNT)) {
            continue;
        }
        Candidate candidate = {target, mesh_target_offsets(mesh, target), 0};
        add_to(field, &candidate.offsets, 1);
        candidate.squared = product(field, &candidate.offsets);
        ARRAY_FOREACH(offset, candidate.offsets) {
            field[offset->vertex] = (Vector){0};
        }
        if (candidate.squared > 0 && share_of(open_mouth, &candidate.offsets) == 0) {
            ARRAY_PUSH(candidates, candidate);
        } else {
            free(candidate.offsets.items);
        }
    }
    free(field);
    return candidates;
}

/* Matching pursuit: takes the candidate that explains most of what is left of the emotion. */
static void find_parts(FaceMapper *mapper, int emotion, OffsetField *left, const Candidates *candidates) {
    for (int count = 0; count < MOST_PARTS; count++) {
        const Candidate *best = NULL;
        float best_gain = 0;
        float most = least_explained * left->squared;
        ARRAY_FOREACH(candidate, *candidates) {
            float along = product(left->field, &candidate->offsets);
            float gain = clamp(along / candidate->squared, 0, 1);
            float explained = gain * (2 * along - gain * candidate->squared);
            if (explained > most) {
                best = candidate;
                best_gain = gain;
                most = explained;
            }
        }
        if (!best) {
            return;
        }
        add_to(left->field, &best->offsets, -best_gain);
        ARRAY_PUSH(mapper->parts, (WeightLink){emotion, best->target, best_gain});
    }
}

static void measure_mouth(const Mesh *mesh, FaceMapper *mapper) {
    VertexOffsets opening = mesh_control_offsets(mesh, SHAPE_jawOpen);
    OffsetField open_mouth = field_of(mesh, &opening);
    Candidates candidates = {0};
    bool has_candidates = false;
    for (int target = 0; target < (int)mapper->targets.count; target++) {
        if (!is_linked(mapper, target, CONTROL_EMOTIONS, EMOTION_COUNT)) {
            continue;
        }
        VertexOffsets offsets = mesh_target_offsets(mesh, target);
        float opens = mapper->targets.items[target].rules.opens_mouth = share_of(&open_mouth, &offsets);
        if (opens > 0) {
            candidates = has_candidates ? candidates : read_candidates(mesh, &open_mouth);
            has_candidates = true;
            OffsetField emotion = field_of(mesh, &offsets);
            find_parts(mapper, target, &emotion, &candidates);
            free(emotion.field);
        }
        free(offsets.items);
    }
    ARRAY_FOREACH(candidate, candidates) {
        free(candidate->offsets.items);
    }
    free(candidates.items);
    free(open_mouth.field);
    free(opening.items);
}

/* ---- The lids ---- */

/* An emotion that has the file's own rule for blinks keeps to that. */
static bool may_shut_eyes(const FaceMapper *mapper, int target) {
    bool is_part = false;
    ARRAY_FOREACH(part, mapper->parts) {
        is_part |= part->to == target;
    }
    return is_part || (is_linked(mapper, target, CONTROL_EMOTIONS, EMOTION_COUNT) &&
                       !mapper->targets.items[target].rules.group_overrides[WEIGHTS_LIDS]);
}

static void measure_lid(const Mesh *mesh, FaceMapper *mapper, int blink) {
    VertexOffsets closing = mesh_target_offsets(mesh, blink);
    OffsetField shut = field_of(mesh, &closing);
    for (int target = 0; target < (int)mapper->targets.count; target++) {
        if (target != blink && may_shut_eyes(mapper, target)) {
            VertexOffsets offsets = mesh_target_offsets(mesh, target);
            float share = share_of(&shut, &offsets);
            if (share > 0) {
                ARRAY_PUSH(mapper->lid_shares, (WeightLink){target, blink, share});
            }
            free(offsets.items);
        }
    }
    free(shut.field);
    free(closing.items);
}

void measure_expressions(const Mesh *mesh, FaceMapper *mapper) {
    bool has_emotions = false;
    for (Emotion emotion = 0; emotion < EMOTION_COUNT; emotion++) {
        has_emotions |= face_links_move(&mapper->links, CONTROL_EMOTIONS + (int)emotion);
    }
    if (!has_emotions) {
        return;
    }
    measure_mouth(mesh, mapper);
    for (int target = 0; target < (int)mapper->targets.count; target++) {
        if (is_linked(mapper, target, SHAPE_eyeBlinkLeft, 1) || is_linked(mapper, target, SHAPE_eyeBlinkRight, 1)) {
            measure_lid(mesh, mapper, target);
        }
    }
}
