/* The writers of animation formats, and what they are given. */
#pragma once

#include "base/report.h"
#include "realizer/export/standard_faces.h"

#include <stdio.h>

typedef struct {
    BmlTime time;                 /* on the character's clock */
    Rotation joints[JOINT_COUNT]; /* as in a BmlPose */
    Vector hips;                  /* offset from rest, in metres */
    Rotation gaze;                /* relative to the head, before an avatar's own ranges */
    float arkit[ARKIT_COUNT], presets[PRESET_COUNT];
} TakeFrame;

/* Bits. */
typedef enum { EXPRESSIONS_PRESETS = 1, EXPRESSIONS_ARKIT = 2, EXPRESSIONS_BOTH = 3 } Expressions;

/* One call of bml_take_export. */
typedef struct {
    const BmlAvatar *avatar;
    const BmlRig *rig;           /* the avatar's */
    const BmlAvatarFiles *model; /* may be NULL */
    double fps;
    const TakeFrame *frames; /* frame k is at k / fps */
    size_t frame_count;
    const float *weights; /* all of the rig's, for each frame in turn */

    /* The options. */
    const char *name;
    Expressions expressions;
    BmlTime from, until;

    FILE *out;      /* in memory */
    Report *errors; /* the output is dropped if a writer adds one */
} ExportJob;

/* The job has at least one frame. */
typedef void FormatWriter(const ExportJob *job);

FormatWriter glb_write, vrma_write, bvh_write, csv_write;

/* A joint's position relative to its parent in the T-pose, or to the ground for the hips. */
static inline Vector rest_offset(const BmlRig *rig, int joint) {
    const Vector *joints = rig->anatomy.joints;
    int parent = joint_table[joint].parent;
    return parent == NONE ? joints[joint] : subtract(joints[joint], joints[parent]);
}
