/* The blendshapes of each face lexeme and each emotion, and how several of those are mixed. */
#pragma once

#include "bml/model/behaviour.h"
#include "realizer/face/shapes.h"

/* Contributions to a shape are averaged, each weighted by its own size. So two equal ones do not
 * double, a faint one barely dilutes a strong one, and a negative one subtracts. */
typedef struct {
    float weighted[SHAPE_COUNT], total[SHAPE_COUNT];
} Blend;

/* Fills SHAPE_COUNT weights, each 0..1. */
void blend_resolve(const Blend *blend, float *weights);

/* Adds the lexeme to `blend`. `sweep` runs from 0 to 1 over the behaviour, and moves LIP_WIPE's
 * tongue from one side to the other. */
void lexeme_blend(LexemeUse use, float sweep, Blend *blend);

/* An anchor is a point near the rim of the circumplex of valence and arousal, with a set of
 * blendshapes. Any other point is a mixture of the two anchors beside it. There are the seven named
 * emotions, and two that fill the calm side of the circle. */
enum { ANCHOR_COUNT = 9 };

/* The weight of each anchor in a face behaviour that has an emotion or a `valaro`. */
void emotion_weights(const Face *face, float weights[ANCHOR_COUNT]);

/* The behaviour's valence times its amount. */
float emotion_valence(const Face *face);

/* The behaviour's emotion, or the nearest to its `valaro`. NEUTRAL unless its amount is
 * positive. */
Emotion emotion_nearest(const Face *face);

/* Shows the weighted anchors. An emotion that the avatar has a preset for goes into `presets`. The
 * others' blendshapes are added to `blend`, as one contribution. */
void emotion_blend(const float weights[ANCHOR_COUNT], const bool has_preset[EMOTION_COUNT],
                   float presets[EMOTION_COUNT], Blend *blend);
