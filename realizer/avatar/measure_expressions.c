/* Measuring how far an avatar's own emotions shut its eyes and open its mouth, and which of its
 * other morph targets are the parts of such an emotion outside the mouth. A target is taken as one
 * vector of all its vertices' offsets, so that it can be projected on another. */
#include "realizer/avatar/measure.h"

/* A smaller share of a blink or of an open mouth is a side effect of a smile or a frown. */
static const float least_share = 0.1F;

/* A target's offsets, listed and also by vertex. */
typedef struct {
    VertexOffsets offsets;
    Vector *field;
    float squared; /* its product with itself */
} Deformation;

static float product(const Vector *field, const VertexOffsets *offsets) {
    double sum = 0;
    ARRAY_FOREACH(offset, *offsets) {
        sum += (double)dot(field[offset->vertex], offset->by);
    }
    return (float)sum;
}

static void add_to(Vector *field, const VertexOffsets *offsets, float factor) {
    ARRAY_FOREACH(offset, *offsets) {
        field[offset->vertex] = add_scaled(field[offset->vertex], offset->by, factor);
    }
}

/* Takes over the offsets. */
static Deformation deformation_of(const Mesh *mesh, VertexOffsets offsets) {
    Vector *field = memory_allocate_array(mesh->vertices.count, sizeof(Vector));
    add_to(field, &offsets, 1);
    return (Deformation){offsets, field, product(field, &offsets)};
}

static void deformation_clear(Deformation *deformation) {
    free(deformation->offsets.items);
    free(deformation->field);
}

static float projection(const VertexOffsets *offsets, const Deformation *onto) {
    return onto->squared > 0 ? product(onto->field, offsets) / onto->squared : 0;
}

static bool is_linked(const FaceMapper *mapper, int target, int first_control, int control_count) {
    bool linked = false;
    ARRAY_FOREACH(link, mapper->links) {
        linked |= link->weight == target && link->control >= first_control &&
                  link->control < first_control + control_count;
    }
    return linked;
}

static bool is_emotion(const FaceMapper *mapper, int target) {
    return is_linked(mapper, target, CONTROL_EMOTIONS, EMOTION_COUNT);
}

/* ---- The mouth ---- */

typedef struct {
    int target;
    VertexOffsets offsets;
} Candidate;

typedef ARRAY(Candidate) Candidates;

/* Whether nearly all of the movement is of vertices that opening the mouth leaves still. */
static bool is_outside(const VertexOffsets *offsets, const Deformation *mouth) {
    float inside = 0;
    float all = 0;
    ARRAY_FOREACH(offset, *offsets) {
        float squared = dot(offset->by, offset->by);
        inside += is_nonzero(mouth->field[offset->vertex]) ? squared : 0;
        all += squared;
    }
    return inside < least_share * all;
}

/* The morph targets outside the mouth that nothing drives. */
static Candidates read_candidates(const Mesh *mesh, const Deformation *mouth) {
    const FaceMapper *mapper = mesh->mapper;
    Candidates candidates = {0};
    for (int target = 0; target < (int)mapper->targets.count; target++) {
        if (mapper->targets.items[target].expression ||
            is_linked(mapper, target, 0, CONTROL_COUNT)) {
            continue;
        }
        VertexOffsets offsets = mesh_target_offsets(mesh, target);
        if (is_outside(&offsets, mouth)) {
            ARRAY_PUSH(candidates, (Candidate){target, offsets});
        } else {
            free(offsets.items);
        }
    }
    return candidates;
}

typedef struct {
    float gain;
    float explained; /* of the squared offsets; 0 unless it matches wherever it moves anything */
} PartFit;

static PartFit fit_part(const Vector *field, const VertexOffsets *part) {
    const float least_match = 0.8F;
    float own = 0;
    float theirs = 0;
    ARRAY_FOREACH(offset, *part) {
        own += dot(offset->by, offset->by);
        theirs += dot(field[offset->vertex], field[offset->vertex]);
    }
    float along = product(field, part);
    float gain = clamp(along / own, 0, 1);
    float explained = gain * (2 * along - gain * own);
    return (PartFit){gain, explained > least_match * theirs ? explained : 0};
}

/* Takes the candidate that explains most of what is left of the emotion, and so on. */
static void find_parts(FaceMapper *mapper, int emotion, Deformation *left,
                       const Candidates *candidates) {
    enum { MOST_PARTS = 4 };
    const float least_explained = 0.002F;
    for (int count = 0; count < MOST_PARTS; count++) {
        const Candidate *best = NULL;
        PartFit best_fit = {.explained = least_explained * left->squared};
        ARRAY_FOREACH(candidate, *candidates) {
            PartFit fit = fit_part(left->field, &candidate->offsets);
            if (fit.explained > best_fit.explained) {
                best = candidate;
                best_fit = fit;
            }
        }
        if (!best) {
            return;
        }
        add_to(left->field, &best->offsets, -best_fit.gain);
        ARRAY_PUSH(mapper->parts, (WeightLink){emotion, best->target, best_fit.gain});
    }
}

static void measure_mouth(const Mesh *mesh, FaceMapper *mapper) {
    Deformation mouth = deformation_of(mesh, mesh_control_offsets(mesh, SHAPE_jawOpen));
    Candidates candidates = {0};
    bool has_candidates = false;
    for (int target = 0; target < (int)mapper->targets.count; target++) {
        if (!is_emotion(mapper, target)) {
            continue;
        }
        Deformation emotion = deformation_of(mesh, mesh_target_offsets(mesh, target));
        float share = projection(&emotion.offsets, &mouth);
        if (share > least_share) {
            mapper->targets.items[target].rules.opens_mouth = share;
            candidates = has_candidates ? candidates : read_candidates(mesh, &mouth);
            has_candidates = true;
            find_parts(mapper, target, &emotion, &candidates);
        }
        deformation_clear(&emotion);
    }
    ARRAY_FOREACH(candidate, candidates) {
        free(candidate->offsets.items);
    }
    free(candidates.items);
    deformation_clear(&mouth);
}

/* ---- The lids ---- */

/* A smiling eye is shut partly from below. This is how far the vertices round the place where the
 * blink's lid lands come to meet that lid, beyond what they do in the blink, as a share of its way.
 */
static float lower_lid_share(const Mesh *mesh, const VertexOffsets *offsets,
                             const Deformation *blink) {
    const float reach = 0.4F; /* as a share of the lid's way */
    VertexOffset edge = {0};
    ARRAY_FOREACH(offset, blink->offsets) {
        edge = dot(offset->by, offset->by) > dot(edge.by, edge.by) ? *offset : edge;
    }
    Vector landing = add(mesh->vertices.items[edge.vertex].unskinned, edge.by);
    float share = 0;
    ARRAY_FOREACH(offset, *offsets) {
        Vector in_blink = blink->field[offset->vertex];
        Vector shut = add(mesh->vertices.items[offset->vertex].unskinned, in_blink);
        bool is_lower = dot(in_blink, edge.by) <= 0;
        if (is_lower && magnitude(subtract(shut, landing)) < reach * magnitude(edge.by)) {
            share =
                fmaxf(share, dot(subtract(in_blink, offset->by), edge.by) / dot(edge.by, edge.by));
        }
    }
    return share;
}

/* An emotion that has the file's own rule for blinks keeps to that. */
static bool may_shut_eyes(const FaceMapper *mapper, int target) {
    return mapper_is_part(mapper, target) ||
           (is_emotion(mapper, target) &&
            !mapper->targets.items[target].rules.group_overrides[WEIGHTS_LIDS]);
}

static void measure_lid(const Mesh *mesh, FaceMapper *mapper, int blink) {
    Deformation shut = deformation_of(mesh, mesh_target_offsets(mesh, blink));
    for (int target = 0; shut.squared > 0 && target < (int)mapper->targets.count; target++) {
        if (target != blink && may_shut_eyes(mapper, target)) {
            VertexOffsets offsets = mesh_target_offsets(mesh, target);
            float share = projection(&offsets, &shut) + lower_lid_share(mesh, &offsets, &shut);
            if (share > least_share) {
                ARRAY_PUSH(mapper->lid_shares, (WeightLink){target, blink, share});
            }
            free(offsets.items);
        }
    }
    deformation_clear(&shut);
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
        if (is_linked(mapper, target, SHAPE_eyeBlinkLeft, 1) ||
            is_linked(mapper, target, SHAPE_eyeBlinkRight, 1)) {
            measure_lid(mesh, mapper, target);
        }
    }
}
