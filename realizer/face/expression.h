/* The face's expression: one emotion, any number of lexemes, and the lexemes that were shifted. */
#pragma once

#include "bml/language/behaviour.h"
#include "realizer/face/face_map.h"
#include "realizer/motion/channel.h"
#include "realizer/motion/fade.h"

typedef struct {
    LexemeUse use;
    Fade fade;
} LexemeLayer;

/* A shifted lexeme stays until it is shifted again, so there is at most one of each. */
typedef struct {
    Lexeme lexeme;
    Side side;
    Channel amount;
} LexemeBaseline;

typedef struct {
    Channel emotion;
    ARRAY(LexemeLayer) layers;
    ARRAY(LexemeBaseline) baselines;
} Expression;

void expression_init(Expression *expression);
void expression_clear(Expression *expression);

void expression_start(Expression *expression, const Face *face, const Schedule *schedule);
void expression_interrupt(Expression *expression, Interruption interruption);

/* Handles what is due and forgets what is over. Call it at expression_next_event. */
void expression_update(Expression *expression, BmlTime now);
BmlTime expression_next_event(const Expression *expression);
BmlTime expression_settles(const Expression *expression);

/* Fills in the shapes, each 0..1, and the emotions that `face` shows whole. */
void expression_sample(const Expression *expression, const FaceMap *face, BmlTime time,
                       float controls[CONTROL_COUNT]);
