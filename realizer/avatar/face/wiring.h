/* Deciding which of an avatar's targets each control moves. */
#pragma once

#include "realizer/avatar/vrm.h"

typedef enum {
    WIRED_NOT,
    WIRED_DIRECTLY,
    WIRED_BY_STAND_IN,
    WIRED_BY_USER,
    WIRED_ELSEWHERE, /* not needed: what it would show is shown another way */
} WiringKind;

typedef enum { ROUTE_AUTOMATIC, ROUTE_SHAPES, ROUTE_VISEMES, ROUTE_BONES } Route;

typedef struct {
    MorphTargets *targets;
    FaceLinks links; /* their weights are indices of targets */
    WiringKind kinds[CONTROL_COUNT];
    float gains[CONTROL_COUNT]; /* the user's, for stand-ins that are yet to be wired */
    Route speech, gaze;
    Optional jaw_degrees;
} Wiring;

/* Empty, for the user's choices to go into first. The caller frees the links. */
Wiring wiring_create(MorphTargets *targets);

/* Wires the controls that the avatar has by name, unless the user has wired them. */
void wiring_find(Wiring *wiring, LookAt look_at);

/* Then wires the stand-ins, and settles the routes of speech and gaze. */
void wiring_complete(Wiring *wiring, LookAt look_at, const Skeleton *skeleton);

/* The map of a complete wiring. Only the targets in use become its weights, in the same order. */
FaceMap wiring_map(const Wiring *wiring, LookAt look_at);

/* For each mesh, whether each of its morph targets is wired; NULL for a mesh where none is. */
bool **wiring_driven_morphs(const Wiring *wiring, int mesh_count);
void driven_morphs_free(bool **is_driven, int mesh_count);
