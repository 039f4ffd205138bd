/* The face's expression: one emotion, the lexemes that are playing, and those that were shifted. */
#pragma once

#include "bml/model/behaviour.h"
#include "realizer/face/face_map.h"
#include "realizer/motion/channel.h"
#include "realizer/motion/fade.h"

typedef struct {
    LexemeUse use;
    Fade fade;
    float overshoot; /* added at the peak, as a fraction of the amount */
} PlayingLexeme;

/* A shifted lexeme stays until it is shifted again. There is at most one for a lexeme and side. */
typedef struct {
    Lexeme lexeme;
    Side side;
    Channel amount;
} LexemeBaseline;

typedef struct {
    ARRAY(PlayingLexeme) playing;
    ARRAY(LexemeBaseline) baselines;
    BmlTime first_end; /* no playing lexeme ends before this */
    Channel emotion;   /* the anchors' weights; the owner calls channel_update */
} Expression;

void expression_init(Expression *expression);
void expression_clear(Expression *expression);

/* Returns NULL, or a static warning that names the limit for which part of `face` is ignored. */
const char *expression_start(Expression *expression, const Face *face, const Schedule *schedule);
void expression_interrupt(Expression *expression, Interruption interruption);

/* Whether a shift has given the face a rest other than the neutral one. */
bool expression_is_shifted(const Expression *expression);

/* Frees the lexemes and baselines that have ended. This changes no sample. */
void expression_prune(Expression *expression, BmlTime now);

/* When the expression stops changing, or BML_NEVER while an emotion's release is to come. */
BmlTime expression_settles(const Expression *expression);

/* Fills in the shapes, each 0..1, and the emotions that `face` has presets for. `controls` must be
 * zeroed. */
void expression_sample(const Expression *expression, const FaceMap *face, BmlTime time,
                       float controls[CONTROL_COUNT]);
