/* Sound as the acoustic model takes it: mel cepstra and their differences, every 10 ms. */
#pragma once

#include "base/clock.h"
#include "server/voice/timing.h"

enum { FEATURE_STREAMS = 3, CEPSTRA = 13, FRAME_STEP = MILLISECONDS(10) };

typedef struct {
    float streams[FEATURE_STREAMS][CEPSTRA];
    float swing_db; /* as in an Activity: 0 if it is not speech */
    bool is_hidden; /* by static, so that it says nothing */
} FeatureFrame;

typedef ARRAY(FeatureFrame) Features;

/* The caller frees the items. A very short sound has none. */
Features features_of(Sound sound);

/* The time of the boundary between that frame and the one before. */
BmlTime frame_start(size_t frame);
