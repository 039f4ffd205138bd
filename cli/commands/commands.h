/* The subcommands that work on files. Each returns the process's exit status. */
#pragma once

#include "cli/options/options.h"

int command_render(const Options *options);
int command_check(const Options *options);
int command_convert(const Options *options);
int command_rig(const Options *options);
