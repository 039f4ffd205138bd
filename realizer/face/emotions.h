/* Emotions on the circumplex of valence and arousal. Each anchor is a point near its rim with a set
 * of blendshapes, and any other point is a mixture of the two anchors beside it. */
#pragma once

#include "bml/model/behaviour.h"
#include "realizer/face/shapes.h"

/* The seven named emotions, and two that fill the calm side of the circle. */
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
