/* Plays one 2D face for one character. It keeps only when each rule became active or inactive. That
 * changes only at events, so frames do not depend on the frame rate or on when watching began. */
#pragma once

#include "realizer/face2d/state_inputs.h"

/* A rule is active while the StateInputs match one of its conditions. */
typedef struct {
    BmlTime began;   /* its loop or its holds count from here */
    BmlTime changed; /* when `is_active` last changed */
    float fade_then; /* how far it had faded in by then, from 0 to 1 */
    bool is_active;
} RuleState;

typedef struct {
    const BmlFace *face;
    BmlOptions options;
    RuleState *states;   /* one for each rule */
    BmlTime next_change; /* when the mood next crosses one of the rules' bounds */
} FacePlayer;

/* `face` must have no errors, and outlive the player. */
FacePlayer face_player_create(const BmlFace *face, BmlOptions options, const StateInputs *state,
                              BmlTime now);
void face_player_clear(FacePlayer *player);

/* Call it whenever `state` changes, and at `next_change`. */
void face_player_update(FacePlayer *player, const StateInputs *state, BmlTime now);

/* Fills in one layer for each of the face's. */
void face_player_sample(const FacePlayer *player, const StateInputs *state,
                        const float inputs[INPUT_COUNT], BmlTime time, BmlLayer *layers);
