/* Wrist motions and fingerplay: oscillations on top of the pose. A new one cross-fades with the
 * last of its kind. */
#pragma once

#include "realizer/arm/hand/fingers.h"
#include "realizer/arm/hand/wrist.h"
#include "realizer/motion/fade.h"

/* Sizes are radians either way for the wrist, and from straight to most bent for a finger. */
typedef struct {
    bool is_fingerplay;
    float hertz;
    Wrist wrist; /* its twist and deviation are a quarter of a cycle behind its flexion */
    float fingers[FINGER_COUNT];
} Wave;

typedef struct {
    Wave wave;
    Fade fade;
} Wiggle;

enum { MOST_WIGGLES = 16 };

/* A zeroed array has none. */
typedef ARRAY(Wiggle) Wiggles;

/* A wave that would be too quick for the joints keeps its rhythm, and is made smaller.
 * Returns false, and starts nothing, if MOST_WIGGLES are playing or fading out. */
bool wiggles_start(Wiggles *wiggles, Wave wave, const Schedule *schedule);
void wiggles_interrupt(Wiggles *wiggles, Interruption interruption);
BmlTime wiggles_settle(const Wiggles *wiggles);

/* How far they have faded in, from 0 to 1. */
float wiggles_strength(const Wiggles *wiggles, BmlTime time);

/* The most that they may add to the wrist's speed at `time`, in radians a second. */
float wiggles_wrist_speed(const Wiggles *wiggles, BmlTime time);

bool wiggles_play_fingers(const Wiggles *wiggles, BmlTime time);

enum { WIGGLE_QUARTERS = 4 };

/* With a `quarter` from 0 to 3 and not NONE, each wave is at that point of its cycle. */
void wiggles_bend_fingers(const Wiggles *wiggles, BmlTime time, int quarter, FingerPose *fingers);
Wrist wiggles_turn_wrist(const Wiggles *wiggles, BmlTime time, int quarter, Wrist wrist);
