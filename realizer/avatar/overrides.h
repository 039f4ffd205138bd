/* A user's corrections to what is found in an avatar. docs/avatars.md has the format.
 * Each step returns false after adding errors to the report. */
#pragma once

#include "base/json/field.h"
#include "realizer/avatar/face/mapper.h"
#include "realizer/rig/rig.h"

typedef struct {
    cJSON *root; /* NULL if there are none */
    Reader reader;
    int version;
    float scale; /* 0 if it is not given */
    Route speech, gaze;
    Optional jaw_degrees;
} Overrides;

/* Clear them even if this fails. */
bool overrides_read(Overrides *overrides, BmlBytes text, Report *report);
void overrides_clear(Overrides *overrides);

/* Call it before the search for bones, which builds on these, and again after, to remove joints. */
bool overrides_apply_bones(const Overrides *overrides, Skeleton *skeleton);

/* Apply shapes before mapper_match_names, and gains after it, so that stand-ins inherit them. */
bool overrides_apply_shapes(const Overrides *overrides, FaceMapper *mapper);
bool overrides_apply_gains(const Overrides *overrides, FaceMapper *mapper);

/* Refuses a route that the completed mapper has no target or bone for. */
bool overrides_check_routes(const Overrides *overrides, const FaceMapper *mapper,
                            const Skeleton *skeleton);

bool overrides_apply_sites(const Overrides *overrides, Anatomy *anatomy);

/* What overrides and reports call a fingertip: "leftIndexTip". */
typedef struct {
    char text[sizeof "rightMiddleTip"];
} TipName;

TipName fingertip_name(Side side, int digit);
