/* A take: frames and sound collected from a character, and the writers of its formats. */
#pragma once

#include "bml/speech/pcm.h"
#include "realizer/avatar/avatar.h"

/* ARKit's shapes are the first of ours. The last four of VRM's presets are the gaze's. */
enum { ARKIT_COUNT = SHAPE_tongueOut + 1, PRESET_COUNT = 15, GAZE_PRESET_COUNT = 4 };

typedef struct {
    BmlTime time;                 /* on the character's clock */
    Rotation joints[JOINT_COUNT]; /* as in a BmlPose */
    Vector hips;                  /* offset from rest, in metres */
    Rotation gaze;                /* relative to the head, before an avatar's own ranges */
    float arkit[ARKIT_COUNT], presets[PRESET_COUNT];
} TakeFrame;

/* Bits. */
typedef enum { EXPRESSIONS_PRESETS = 1, EXPRESSIONS_ARKIT = 2, EXPRESSIONS_BOTH = 3 } Expressions;

/* Continuous sound. Segments may overlap, and are then mixed. */
typedef struct {
    BmlTime start;
    int sample_rate;
    Samples samples;
} AudioSegment;

typedef struct {
    const BmlAvatarFiles *model; /* may be NULL */
    const char *name;
    Expressions expressions;
    BmlTime from, until;
} ExportOptions;

struct BmlTake {
    const BmlAvatar *avatar;
    double fps;
    FaceMap arkit, presets;  /* for programs that do not know the avatar's own weights */
    ARRAY(TakeFrame) frames; /* frame k is at k / fps */
    ARRAY(float) weights;    /* all of the avatar's, for each frame in turn */
    ARRAY(AudioSegment) sounds;
    BmlTime sound_end; /* 0 for silence */

    /* Of the latest export. Its file is dropped if a writer adds an error. */
    ExportOptions options;
    Report errors;
};

/* The take has at least one frame. */
typedef void FormatWriter(BmlTake *take, FILE *out);

FormatWriter glb_write, vrma_write, bvh_write, csv_write;

/* 16-bit mono at the highest rate of the sounds. The data is NULL after an error. */
BmlBytes wav_write(BmlTake *take);

/* With a capital first letter, as Live Link Face and "perfect sync" models have it. */
typedef struct {
    char text[24];
} ArkitName;

ArkitName arkit_name(int shape);
