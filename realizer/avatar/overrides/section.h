/* What the sections of an overrides file share: the walk over one. */
#pragma once

#include "base/json/lookup.h"
#include "realizer/avatar/overrides/overrides.h"

/* Calls `apply` for each member of a section, so that all its mistakes are told at once. */
bool overrides_apply_section(const Overrides *overrides, const char *name,
                             bool (*apply)(Value, void *), void *subject);
