/* Plays messages on a character, checking its every sample and its progress. */
#pragma once

#include "libbml.h"

typedef struct {
    const BmlRig *rig;
    const BmlFace *const *faces;
    int face_count;
    BmlDialect dialect;
    bool is_one_message; /* whatever its lines */

    /* Optional. Gets every sample of every face. */
    void (*watch_face)(void *context, BmlTime time, const BmlLayer *layers);
    void *context;
} Show;

/* `lines` has a message on each line. They arrive at their "at", as for `bmld render`. */
void show_play(const Show *show, BmlBytes lines);
