/* The subcommands that have files of their own. Each returns the exit status. */
#pragma once

#include "cli/options/options.h"

int command_render(const Options *options);
int command_check(const Options *options, Resources *resources);
int command_plan(const Options *options, Resources *resources);
int command_rig(const Options *options);
