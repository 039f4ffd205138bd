/* A character's 2D faces, and the inputs that they share. */
#pragma once

#include "realizer/body/body.h"
#include "realizer/face2d/player.h"

typedef struct {
    BmlOptions options;
    StateInputs state;
    BmlTime state_event; /* when `state` next changes */
    BmlTime next_event;  /* that, or a player's next change */
    ARRAY(FacePlayer) players;
} FaceSet;

void face_set_init(FaceSet *face_set, BmlOptions options);
void face_set_clear(FaceSet *face_set);

/* Returns the index of the face's player. */
int face_set_add(FaceSet *face_set, const BmlFace *face, BmlTime now);

/* At an instant, call these two for each event, and then commit. Commit at `next_event` too. */
void face_set_start(FaceSet *face_set, const Behaviour *behaviour, const Schedule *schedule);
void face_set_interrupt(FaceSet *face_set, Interruption interruption);
void face_set_commit(FaceSet *face_set, BmlTime now);

/* The inputs for speech, gaze and `blink` behaviours are read from the body. */
void face_set_sample(const FaceSet *face_set, int player, const Body *body, BmlTime time,
                     BmlLayer *layers);
