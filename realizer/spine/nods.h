/* Head lexemes: nods, shakes and tilts. They add up, on top of the gaze. */
#pragma once

#include "bml/model/behaviour.h"
#include "realizer/motion/fade.h"
#include "realizer/pose/pose.h"

/* The stroke phase is counted in swings, each from one extreme to the other. */
typedef struct {
    HeadLexeme lexeme;
    float amount;
    Fade fade;
    Span before, after; /* the stroke phase, split at the `stroke` sync point */
    int swings_before, swings_after;
    int moving_swings; /* any after these are a hold */
} Nod;

typedef ARRAY(Nod) Nods;

/* Returns NULL, or a static warning if the lexeme is ignored because too many are playing. */
const char *nods_start(Nods *nods, const HeadMove *move, const Schedule *schedule);

/* When the last lexeme ends. */
BmlTime nods_settle(const Nods *nods);

/* Adds to the angles of the neck and the head, both in the body's space. */
void nods_sample(const Nods *nods, BmlTime time, LookAngles *neck, LookAngles *head);
