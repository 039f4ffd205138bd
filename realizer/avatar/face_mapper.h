/* Builds an avatar's FaceMap: decides which targets each of the face's controls moves. A target is
 * a VRM expression, or the morph targets of one name in all meshes. */
#pragma once

#include "base/json/values.h"
#include "realizer/skeleton/name_words.h"
#include "realizer/skeleton/skeleton.h"

typedef struct {
    const char *name;       /* borrowed from the document */
    const char *expression; /* its VRM 1.0 name, or NULL for a morph target */
    Name words;
    ARRAY(BmlMorph) morphs;
    WeightRules rules;
} FaceTarget;

typedef enum {
    UNMAPPED,
    MAPPED_DIRECTLY,
    MAPPED_BY_STAND_IN,
    MAPPED_BY_USER,
    MAPPED_ELSEWHERE, /* another control or a bone shows the same thing */
} MappingKind;

/* What shows speech, or the gaze. */
typedef enum { ROUTE_AUTOMATIC, ROUTE_SHAPES, ROUTE_VISEMES, ROUTE_BONES } Route;

/* A mesh's morph targets. They are numbered from `first` among those of all meshes. */
typedef struct {
    int first, count;
} MorphRange;

typedef struct {
    Report *report;
    unsigned passed_limits;    /* a bit for each that has had its warning */
    ARRAY(FaceTarget) targets; /* no two have the same name */
    MorphRange *meshes;        /* empty for a mesh outside the scene */
    int morph_count;           /* in all meshes */

    /* VRM's lookAt. The ranges' outputs are radians, or weights if it is by expression. */
    bool looks_by_expression;
    GazeRange look_ranges[LOOK_COUNT];

    FaceLinks links; /* each link's `weight` is an index into the targets */
    MappingKind kinds[CONTROL_COUNT];
    float gains[CONTROL_COUNT]; /* from the overrides, for stand-ins that are mapped later */
    Route speech, gaze;
    Optional jaw_degrees;
    WeightLinks parts, lid_shares; /* as in FaceMap, but between targets */
} FaceMapper;

/* With the scene's morph targets, or with none for NULL, and nothing mapped. */
FaceMapper mapper_create(const Scene *scene);
void mapper_clear(FaceMapper *mapper);

/* An index into the targets, or NONE. */
int mapper_find_target(const FaceMapper *mapper, const char *name);

/* Whether the target takes over from an emotion during speech. */
bool mapper_is_part(const FaceMapper *mapper, int target);

/* For each morph target, by its number, whether a control moves it. The caller frees them. */
bool *mapper_driven_morphs(const FaceMapper *mapper);

/* ---- The steps, in order ---- */

/* Takes over the expression's morphs. The expression replaces a morph target of the same name. */
void mapper_add_expression(FaceMapper *mapper, FaceTarget expression);

/* Maps each unmapped control that has a target with a known name. */
void mapper_match_names(FaceMapper *mapper);

/* Maps the stand-ins, and chooses the routes of speech and gaze. */
void mapper_complete(FaceMapper *mapper, const Skeleton *skeleton);

/* The targets in use become the map's weights, in the same order. */
FaceMap mapper_build(const FaceMapper *mapper);
