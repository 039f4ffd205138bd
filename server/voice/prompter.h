/* Decides which sentence the voice is to make next. Characters take turns, a sentence each, and of
 * one character's sentences the one that is needed soonest goes first. */
#pragma once

#include "server/stage/actor.h"
#include "server/voice/booth.h"

/* What came of one sentence. */
typedef struct {
    Actor *actor;
    uint64_t ticket;
    BmlBytes chunk; /* as the booth gives it */
} Delivered;

typedef struct Prompter {
    Stage *stage;
    Booth booth;
    uint64_t ticket; /* of the sentence that is being made, for the stage's `prompted` actor */
    void (*on_delivered)(struct Prompter *prompter, Delivered delivered);
} Prompter;

/* A prompter must not be moved once initialised. */
void prompter_init(Prompter *prompter, uv_loop_t *loop, Stage *stage,
                   void (*on_delivered)(Prompter *, Delivered));
void prompter_close(Prompter *prompter);

/* Call it when an actor may have been given something to say. */
void prompter_go_on(Prompter *prompter);
