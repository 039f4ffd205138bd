/* Plays a character's 2D faces. For each it keeps only when each rule became active or inactive.
 * That changes only at events, so a frame is the same at any frame rate. */
#pragma once

#include "realizer/body/body.h"
#include "realizer/face2d/definition.h"

typedef struct {
    BmlOptions options;
    Channel channel; /* of the valence */
    Emotion emotion; /* from its behaviour's start until it has eased out */
    Animation animation;
    Span animated; /* unscheduled when none is running */
    uint64_t animation_block;
    BmlTime state_event; /* when any of those next changes */
    BmlTime next_event;  /* that, or a player's next change */
    ARRAY(struct FacePlayer) players;
} FaceSet;

void face_set_init(FaceSet *set, BmlOptions options);
void face_set_clear(FaceSet *set);

/* Returns the index of the face's player. */
int face_set_add(FaceSet *set, const BmlFace *face, BmlTime now);

/* At an instant, call these two for each event, and then commit. Commit at `next_event` too. */
void face_set_start(FaceSet *set, const Behaviour *behaviour, const Schedule *schedule);
void face_set_interrupt(FaceSet *set, Interruption interruption);
void face_set_commit(FaceSet *set, BmlTime now);

/* The inputs for speech, gaze and `blink` behaviours are read from the body. */
void face_set_sample(const FaceSet *set, int player, const Body *body, BmlTime time,
                     BmlLayer *layers);
