/* What was found in an avatar, as JSON. Both forms of `bmld rig`'s report are printed from it. */
#pragma once

#include "realizer/avatar/avatar.h"

/* The avatar must have a rig. The caller deletes the result. */
cJSON *findings_of(const BmlAvatar *avatar);
