/* The face's expression: one emotion, many lexemes, and the lexemes that were shifted. */
#pragma once

#include "bml/model/behaviour.h"
#include "realizer/face/face_map.h"
#include "realizer/motion/channel.h"
#include "realizer/motion/fade.h"

typedef struct {
    LexemeUse use;
    Fade fade;
    float overshoot;
} LexemeLayer;

/* A shifted lexeme stays until it is shifted again, so there is at most one of each. */
typedef struct {
    Lexeme lexeme;
    Side side;
    Channel amount;
} LexemeBaseline;

typedef struct {
    ARRAY(LexemeLayer) layers;
    ARRAY(LexemeBaseline) baselines;
    BmlTime first_end; /* no layer is over before this */
    Channel emotion;
} Expression;

void expression_init(Expression *expression);
void expression_clear(Expression *expression);

/* Returns NULL, or a static warning that names the limit for which part of `face` is ignored. */
const char *expression_start(Expression *expression, const Face *face, const Schedule *schedule);
void expression_interrupt(Expression *expression, Interruption interruption);

/* Frees what is over. */
void expression_tidy(Expression *expression, BmlTime now);

/* Handles what is due. Call it at expression_next_event. */
void expression_update(Expression *expression, BmlTime now);
BmlTime expression_next_event(const Expression *expression);
BmlTime expression_settles(const Expression *expression);

/* Fills in the shapes, each 0..1, and the emotions that `face` shows whole. `controls` must be
 * zero. */
void expression_sample(const Expression *expression, const FaceMap *face, BmlTime time,
                       float controls[CONTROL_COUNT]);
