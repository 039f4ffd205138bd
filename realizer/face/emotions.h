/* Emotions as points round the circle of valence and arousal, each with its face. */
#pragma once

#include "bml/model/behaviour.h"
#include "realizer/face/shapes.h"

/* The seven named emotions, and two that fill the calm side of the circle. */
enum { ANCHOR_COUNT = 9 };

/* How much of each anchor a face behaviour with an emotion or a `valaro` asks for. */
void emotion_shares(const Face *face, float shares[ANCHOR_COUNT]);

/* Its valence times its amount. */
float emotion_valence(const Face *face);

/* Its emotion, or the nearest to its `valaro`. NEUTRAL unless its amount is positive. */
Emotion emotion_nearest(const Face *face);

/* Takes out the shares of the emotions that an avatar has expressions for, into `wholes`. */
void emotion_take_wholes(float shares[ANCHOR_COUNT], const bool is_whole[EMOTION_COUNT],
                         float wholes[EMOTION_COUNT]);

/* Adds those shares to `blend`, as one contribution. */
void emotion_blend(const float shares[ANCHOR_COUNT], Blend *blend);
