/* Builds an avatar's FaceMap: decides which of its targets each of the face's controls moves. */
#pragma once

#include "base/json/values.h"
#include "realizer/avatar/face/targets.h"
#include "realizer/avatar/skeleton/skeleton.h"

typedef enum {
    UNMAPPED,
    MAPPED_DIRECTLY,
    MAPPED_BY_STAND_IN,
    MAPPED_BY_USER,
    MAPPED_ELSEWHERE, /* another control or a bone shows the same thing */
} MappingKind;

/* What shows speech, or the gaze. */
typedef enum { ROUTE_AUTOMATIC, ROUTE_SHAPES, ROUTE_VISEMES, ROUTE_BONES } Route;

/* VRM's lookAt. */
typedef struct {
    bool by_expression;
    GazeRange ranges[LOOK_COUNT]; /* their outputs are radians, or weights if `by_expression` */
} LookAt;

typedef struct {
    FaceTargets *targets;
    LookAt look_at;
    FaceLinks links; /* each link's `weight` is an index into the targets */
    MappingKind kinds[CONTROL_COUNT];
    float gains[CONTROL_COUNT]; /* from the overrides, for stand-ins that are mapped later */
    Route speech, gaze;
    Optional jaw_degrees;
} FaceMapper;

/* With nothing mapped. Take the next three steps in order, and then free the links. */
FaceMapper mapper_create(FaceTargets *targets, LookAt look_at);

/* Maps each unmapped control that has a target with a known name. */
void mapper_match_names(FaceMapper *mapper);

/* Maps the stand-ins, and chooses the routes of speech and gaze. */
void mapper_complete(FaceMapper *mapper, const Skeleton *skeleton);

/* The targets in use become the map's weights, in the same order. */
FaceMap mapper_build(const FaceMapper *mapper);

/* For each mesh, whether a control moves each of its morph targets; NULL for a mesh with none. */
bool **mapper_driven_morphs(const FaceMapper *mapper, int mesh_count);
void driven_morphs_free(bool **is_driven, int mesh_count);
