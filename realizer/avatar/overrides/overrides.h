/* A user's corrections to what is found in an avatar. docs/avatars.md has the format.
 * Each step returns false after adding errors to the report. */
#pragma once

#include "realizer/avatar/face/wiring.h"
#include "realizer/rig/rig.h"

typedef struct {
    cJSON *root; /* NULL if there are none */
    Report *report;
    int version;
    float scale; /* 0 if it is not given */
    Route speech, gaze;
    Optional jaw_degrees;
} Overrides;

/* Clear them even if this fails. */
bool overrides_read(Overrides *overrides, BmlBytes text, Report *report);
void overrides_clear(Overrides *overrides);

/* Apply it both before the search, so that the search builds on it, and after, to take joints away.
 */
bool overrides_apply_bones(const Overrides *overrides, Skeleton *skeleton);

/* Shapes go before wiring_find, and gains after it, so that stand-ins borrow them too. */
bool overrides_apply_shapes(const Overrides *overrides, Wiring *wiring);
bool overrides_apply_gains(const Overrides *overrides, Wiring *wiring);

/* Refuses a route that the complete wiring has nothing for. */
bool overrides_check_routes(const Overrides *overrides, const Wiring *wiring,
                            const Skeleton *skeleton);

bool overrides_apply_sites(const Overrides *overrides, Anatomy *anatomy);

/* What overrides and reports call a fingertip: "leftIndexTip". */
typedef struct {
    char text[sizeof "rightMiddleTip"];
} TipName;

TipName fingertip_name(Side side, int digit);
