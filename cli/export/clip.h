/* A whole performance in memory, and the writers of other programs' formats. */
#pragma once

#include "server/portable/snapshot.h"
#include "server/server.h"

#include <stdio.h>

typedef struct {
    const char *name; /* UTF-8 */
    const Belongings *belongings;
    const Costume *costume;
    Expressions expressions; /* for a .vrma */
    double fps;
    ARRAY(Snapshot) frames; /* at least one; frame k is at k / fps */
    ARRAY(float) weights;   /* all of the avatar's own, for each frame in turn */
} Clip;

static inline const BmlRig *clip_rig(const Clip *clip) {
    return bml_avatar_rig(clip->costume->avatar);
}

/* Returns false after saying why on standard error. Errors of `out` are left for the caller. */
typedef bool ClipWriter(const Clip *clip, FILE *out);

/* The avatar's model with one more animation. The model must be among the belongings' assets. */
ClipWriter glb_write;
ClipWriter vrma_write;
ClipWriter bvh_write;
ClipWriter csv_write;
