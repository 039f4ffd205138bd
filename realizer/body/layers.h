/* Sampling a body: the layers that a frame's pose passes through, from the rest pose on. */
#pragma once

#include "realizer/body/body.h"

/* In the order in which they are applied. */
typedef enum {
    LAYER_STANCE,
    LAYER_TRUNK,
    LAYER_HEAD,
    LAYER_EYES,
    LAYER_ARMS,
    LAYER_SECONDARY,
    LAYER_SECONDARY_HIPS,
    LAYER_LIFE,
    LAYER_WEIGHT_SHIFT,
    LAYER_LEGS,
    LAYER_FACE,
    BODY_LAYER_COUNT,
} BodyLayer;

extern const PoseLayer body_layers[BODY_LAYER_COUNT];

struct LayerContext {
    const Body *body;
    const FaceMap *face;
    BmlTime time;

    /* What spine_at gives at `time`: the motion that the trunk's and the head's layers add. It is
     * NULL when only the layers of MASK_STANCE are run. */
    const SpinePose *spine;
};
