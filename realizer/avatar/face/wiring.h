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

/* Start with `targets` set and the rest zero, and then apply the user's choices. */
typedef struct {
    Targets *targets;
    ARRAY(FaceLink) links; /* their weights are indices of targets */
    WiringKind kinds[CONTROL_COUNT];
    Route speech, gaze;
    Optional jaw_degrees;
} Wiring;

/* Wires every control that the user has not, and settles the routes of speech and gaze. */
void wiring_complete(Wiring *wiring, LookAt look_at, const Skeleton *skeleton);

/* The map of a complete wiring. Only the targets in use become its weights, in the same order. */
FaceMap wiring_map(const Wiring *wiring, LookAt look_at);
