/* Head lexemes: nods, shakes and tilts. They add up, on top of the gaze. */
#pragma once

#include "realizer/head/attention.h"
#include "realizer/motion/fade.h"

/* The stroke phase is counted in swings, each from one extreme to the other. */
typedef struct {
    HeadLexeme lexeme;
    float amount;
    Fade fade;
    Span before, after; /* the stroke phase, either side of the pinned stroke */
    int swings_before, swings_after;
    int moving_swings; /* any after these are a hold */
} Nod;

typedef struct {
    ARRAY(Nod) layers;
} Nods;

/* A zeroed Nods is empty, and so is a cleared one. */
void nods_clear(Nods *nods);

void nods_start(Nods *nods, const HeadMove *move, const Schedule *schedule);
void nods_interrupt(Nods *nods, Interruption interruption);
BmlTime nods_settle(const Nods *nods);

/* Adds to the bearings of the neck and the head, both in the body's space. */
void nods_sample(const Nods *nods, BmlTime time, LookAngles *neck, LookAngles *head);
