/* A user's corrections to what is found in an avatar. docs/avatars.md has the format.
 * Each step returns false after adding errors to the report. */
#pragma once

#include "base/json/field.h"
#include "realizer/avatar/face_mapper.h"

typedef struct {
    cJSON *root; /* NULL if there are none. The caller deletes it, even after an error */
    Reader reader;
    int version;
    float scale; /* 0 if it is not given */
    Route speech, gaze;
    Optional jaw_degrees;
} Overrides;

bool overrides_read(Overrides *overrides, BmlBytes text, Report *report);

/* Call it before the search for bones, which builds on these, and again after, to remove joints. */
bool overrides_apply_bones(const Overrides *overrides, Skeleton *skeleton);

/* Maps the given shapes, then the rest by mapper_match_names, and then applies the gains. */
bool overrides_match_shapes(const Overrides *overrides, FaceMapper *mapper);

/* Refuses a route that the completed mapper has no target or bone for. */
bool overrides_check_routes(const Overrides *overrides, const FaceMapper *mapper,
                            const Skeleton *skeleton);

bool overrides_apply_sites(const Overrides *overrides, Anatomy *anatomy);

/* What overrides and reports call the fingertips, by side_index and digit. */
extern const char *const fingertip_names[2][FINGER_COUNT];
