/* A character's 2D faces, and what they all watch of it. */
#pragma once

#include "realizer/body/body.h"
#include "realizer/face2d/portrait.h"

typedef struct {
    BmlOptions options;
    Temper temper;
    BmlTime temper_event; /* the next time that the temper has changed or will */
    BmlTime next_event;   /* that, or a portrait's next change */
    ARRAY(Portrait) portraits;
} FaceSet;

void face_set_init(FaceSet *face_set, BmlOptions options);
void face_set_clear(FaceSet *face_set);

/* Returns the portrait's index. */
int face_set_add(FaceSet *face_set, const BmlFace *face, BmlTime now);

/* As for a body: starts and interruptions, and then the commit. Commit at `next_event` too. */
void face_set_start(FaceSet *face_set, const Behaviour *behaviour, const Schedule *schedule);
void face_set_interrupt(FaceSet *face_set, Interruption interruption);
void face_set_commit(FaceSet *face_set, BmlTime now);

/* Speech, gaze and deliberate blinks are read off the body. */
void face_set_sample(const FaceSet *face_set, int portrait, const Body *body, BmlTime time,
                     BmlLayer *layers);
