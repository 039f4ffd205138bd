/* A character's 2D faces, and what they all watch of it. */
#pragma once

#include "realizer/body.h"
#include "realizer/flat/portrait.h"

typedef struct {
    BmlOptions options;
    Temper temper;
    BmlTime temper_event; /* the next time that the temper has changed or will */
    BmlTime next_event;   /* that, or a portrait's next change */
    ARRAY(Portrait) portraits;
} Gallery;

void gallery_init(Gallery *gallery, BmlOptions options);
void gallery_clear(Gallery *gallery);

/* Returns the portrait's index. */
int gallery_add(Gallery *gallery, const BmlFace *face, BmlTime now);

/* As for a body: starts and interruptions, and then the commit. Commit at `next_event` too. */
void gallery_start(Gallery *gallery, const Behaviour *behaviour, const Schedule *schedule);
void gallery_interrupt(Gallery *gallery, Interruption interruption);
void gallery_commit(Gallery *gallery, BmlTime now);

/* Speech, gaze and deliberate blinks are read off the body. */
void gallery_sample(const Gallery *gallery, int portrait, const Body *body, BmlTime time,
                    BmlLayer *layers);
