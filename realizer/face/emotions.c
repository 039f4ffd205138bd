#include "realizer/face/emotions.h"

#include "base/math/curves.h"

#include <string.h>

typedef struct {
    Emotion emotion;
    float valence, arousal;
    unsigned char percent[SHAPE_COUNT];
} Anchor;

// clang-format off
#define ONE(name, amount) [SHAPE_##name] = (amount)
#define TWO(name, amount) ONE(name##Left, amount), ONE(name##Right, amount)

/* Anticlockwise from the positive valence axis. */
static const Anchor anchors[ANCHOR_COUNT] = {
    {EMOTION_HAPPINESS, 0.95F, 0.23F, {TWO(mouthSmile, 80), TWO(cheekSquint, 55), TWO(eyeSquint, 35),
        TWO(mouthDimple, 15), TWO(mouthUpperUp, 28), TWO(mouthLowerDown, 32), ONE(jawOpen, 5),
        TWO(browOuterUp, 12)}},
    {EMOTION_SURPRISE, 0.22F, 0.98F, {ONE(browInnerUp, 90), TWO(browOuterUp, 90), TWO(eyeWide, 80),
        ONE(jawOpen, 45), ONE(mouthPucker, 20), ONE(mouthFunnel, 10)}},
    {EMOTION_FEAR, -0.25F, 0.98F, {ONE(browInnerUp, 100), TWO(browDown, 30), TWO(eyeWide, 100),
        TWO(mouthStretch, 65), TWO(mouthFrown, 30), TWO(mouthLowerDown, 25), ONE(jawOpen, 22)}},
    {EMOTION_ANGER, -0.76F, 0.64F, {TWO(browDown, 100), TWO(eyeWide, 30), TWO(eyeSquint, 60),
        TWO(noseSneer, 40), TWO(mouthFrown, 40), TWO(mouthPress, 45), ONE(nostrilDilate, 50)}},
    {EMOTION_DISGUST, -0.96F, 0.23F, {TWO(browDown, 55), TWO(noseSneer, 85), TWO(mouthUpperUp, 65),
        TWO(mouthFrown, 50), TWO(mouthLowerDown, 20), TWO(eyeSquint, 65), TWO(cheekSquint, 35),
        TWO(eyeBlink, 15)}},
    {EMOTION_CONTEMPT, -0.98F, -0.21F, {ONE(mouthSmileLeft, 45), ONE(mouthDimpleLeft, 75),
        ONE(cheekSquintLeft, 25), TWO(eyeBlink, 12)}},
    {EMOTION_SADNESS, -0.81F, -0.57F, {ONE(browInnerUp, 90), TWO(browDown, 35), TWO(mouthFrown, 80),
        ONE(mouthShrugLower, 35), TWO(eyeBlink, 20)}},
    /* Without these two, calm would be half a smile and half grief. */
    {EMOTION_NONE, 0, -1, {TWO(eyeBlink, 45), ONE(jawOpen, 4)}},                       /* drowsy */
    {EMOTION_NONE, 0.71F, -0.7F, {TWO(mouthSmile, 40), TWO(cheekSquint, 20), TWO(eyeBlink, 22)}}, /* content */
};
// clang-format on

/* The anticlockwise angle from an anchor to a point: 0 to 2 pi. */
static float angle_from(const Anchor *anchor, float valence, float arousal) {
    float angle = atan2f(anchor->valence * arousal - anchor->arousal * valence,
                         anchor->valence * valence + anchor->arousal * arousal);
    return angle < 0 ? angle + 2 * (float)M_PI : angle;
}

static float radius_of(const Anchor *anchor) {
    return hypotf(anchor->valence, anchor->arousal);
}

/* Weights the two anchors on either side of a point. Towards the centre, both fade to zero. */
static void weigh_point(float valence, float arousal, float amount, float *weights) {
    int before = 0;
    for (int i = 1; i < ANCHOR_COUNT; i++) {
        if (angle_from(&anchors[i], valence, arousal) <
            angle_from(&anchors[before], valence, arousal)) {
            before = i;
        }
    }
    int after = (before + 1) % ANCHOR_COUNT;
    const Anchor *from = &anchors[before];
    const Anchor *to = &anchors[after];
    float fraction = clamp(
        angle_from(from, valence, arousal) / angle_from(from, to->valence, to->arousal), 0, 1);
    float strength =
        fminf(hypotf(valence, arousal) / mix(radius_of(from), radius_of(to), fraction), 1);
    weights[before] = amount * strength * (1 - fraction);
    weights[after] = amount * strength * fraction;
}

void emotion_weights(const Face *face, float weights[ANCHOR_COUNT]) {
    memset(weights, 0, ANCHOR_COUNT * sizeof *weights);
    if (!face->emotion) {
        weigh_point(face->valaro.values[0], face->valaro.values[1], face->amount, weights);
        return;
    }
    for (int i = 0; i < ANCHOR_COUNT; i++) {
        weights[i] = anchors[i].emotion == face->emotion ? face->amount : 0;
    }
}

float emotion_valence(const Face *face) {
    float valence = face->emotion ? 0 : face->valaro.values[0];
    for (int i = 0; face->emotion && i < ANCHOR_COUNT; i++) {
        valence = anchors[i].emotion == face->emotion ? anchors[i].valence : valence;
    }
    return valence * face->amount;
}

Emotion emotion_nearest(const Face *face) {
    if (face->amount <= 0 || face->emotion) {
        return face->amount > 0 ? face->emotion : EMOTION_NEUTRAL;
    }
    const float *point = face->valaro.values;
    Emotion nearest = EMOTION_NEUTRAL;
    float least = hypotf(point[0], point[1]);
    for (const Anchor *anchor = anchors; anchor < anchors + ANCHOR_COUNT; anchor++) {
        float distance = hypotf(point[0] - anchor->valence, point[1] - anchor->arousal);
        if (anchor->emotion && distance < least) {
            nearest = anchor->emotion;
            least = distance;
        }
    }
    return nearest;
}

void emotion_blend(const float weights[ANCHOR_COUNT], const bool has_preset[EMOTION_COUNT],
                   float presets[EMOTION_COUNT], Blend *blend) {
    float sums[SHAPE_COUNT] = {0};
    for (int i = 0; i < ANCHOR_COUNT; i++) {
        if (has_preset[anchors[i].emotion]) {
            presets[anchors[i].emotion] = weights[i];
            continue;
        }
        for (Shape shape = 0; weights[i] != 0 && shape < SHAPE_COUNT; shape++) {
            sums[shape] += weights[i] * (float)anchors[i].percent[shape] / 100;
        }
    }
    for (Shape shape = 0; shape < SHAPE_COUNT; shape++) {
        blend_add(blend, shape, sums[shape]);
    }
}
