/* A whole performance in memory, and the writers of other programs' formats. */
#pragma once

#include "server/portable/snapshot.h"
#include "server/server.h"

#include <stdio.h>

enum { MAX_TAKE_FRAMES = 216000 }; /* an hour at the usual rate, in some 300 MB */

typedef struct {
    const char *name; /* UTF-8 */
    const Resources *resources;
    const AvatarEntry *avatar_entry; /* that of the first frame */
    bool changes_avatar_entry;       /* and then `weights` stop short */
    Expressions expressions;         /* for a .vrma */
    double fps;
    ARRAY(Snapshot) frames; /* frame k is at k / fps */
    ARRAY(float) weights;   /* all of the avatar's own, for each frame in turn */
} Take;

static inline const BmlRig *take_rig(const Take *take) {
    return bml_avatar_rig(take->avatar_entry->avatar);
}

void take_add(Take *take, const AvatarEntry *avatar_entry, const Snapshot *snapshot,
              const float *weights);
void take_clear(Take *take);

/* The take has at least one frame. Returns false after saying why on standard error. Errors of
 * `out` are left for the caller. */
typedef bool TakeWriter(const Take *take, FILE *out);

/* The avatar's model with one more animation. The model must be among the belongings' assets. */
TakeWriter glb_write;
TakeWriter vrma_write;
TakeWriter bvh_write;
TakeWriter csv_write;
