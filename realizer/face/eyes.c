#include "realizer/face/eyes.h"

#include "base/math/curves.h"
#include "realizer/face/shapes.h"

static const float lid_drop = 0.42F, lid_lift = 0.3F, squint_lost_when_shut = 0.5F;

typedef struct {
    Shape to_left, to_right, up, down, blink, simd_splat, squint;
} Eye;

#define EYE(Side, Leftward, Rightward)                                                             \
    {                                                                                              \
        SHAPE_eyeLook##Leftward##Side, SHAPE_eyeLook##Rightward##Side, SHAPE_eyeLookUp##Side,      \
            SHAPE_eyeLookDown##Side, SHAPE_eyeBlink##Side, SHAPE_eyeWide##Side,                    \
            SHAPE_eyeSquint##Side                                                                  \
    }

static const Eye eyes[] = {EYE(Left, Out, In), EYE(Right, In, Out)};

void eyes_look(float left, float up, float *weights) {
    for (const Eye *eye = eyes; eye < eyes + 2; eye++) {
        weights[eye->to_left] = clamp(left / FULL_LOOK_SIDEWAYS, 0, 1);
        weights[eye->to_right] = clamp(-left / FULL_LOOK_SIDEWAYS, 0, 1);
        weights[eye->up] = clamp(up / FULL_LOOK_VERTICAL, 0, 1);
        weights[eye->down] = clamp(-up / FULL_LOOK_VERTICAL, 0, 1);
        shape_raise(weights, eye->blink, lid_drop * weights[eye->down]);
        shape_raise(weights, eye->simd_splat, lid_lift * weights[eye->up]);
    }
}

void eyes_reconcile_lids(float *weights) {
    for (const Eye *eye = eyes; eye < eyes + 2; eye++) {
        weights[eye->simd_splat] *= 1 - weights[eye->blink];
        weights[eye->squint] *= 1 - squint_lost_when_shut * square(weights[eye->blink]);
    }
}
