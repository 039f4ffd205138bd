/* A performance in memory, and the writers of other programs' formats. */
#pragma once

#include "base/report.h"
#include "libbml_export.h"
#include "realizer/export/snapshot.h"
#include "realizer/export/wav.h"

#include <stdio.h>

/* Bits. */
typedef enum { EXPRESSIONS_PRESETS = 1, EXPRESSIONS_ARKIT = 2, EXPRESSIONS_BOTH = 3 } Expressions;

typedef struct BmlTake {
    const BmlAvatar *avatar;
    double fps;
    StandardFaces *faces;
    ARRAY(Snapshot) frames; /* frame k is at k / fps */
    ARRAY(float) weights;   /* all of the avatar's own, for each frame in turn */
    Soundtrack soundtrack;
    Report errors;

    /* The options of the export in progress. */
    const char *name;
    Expressions expressions;
    const BmlAvatarFiles *model;
    BmlTime from, until;
} Take;

static inline const BmlRig *take_rig(const Take *take) {
    return bml_avatar_rig(take->avatar);
}

/* The take has at least one frame. A writer fails by adding to `errors`. */
typedef void TakeWriter(const Take *take, FILE *out, Report *errors);

TakeWriter glb_write;
TakeWriter vrma_write;
TakeWriter bvh_write;
TakeWriter csv_write;
