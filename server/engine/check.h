/* The `check` message: what a character would make of a script, which is not played. */
#pragma once

#include "server/engine/instance.h"

/* The `checked` reply to `request`, whose parts get their issues. The instance does not change. */
Packet *check_script(Instance *instance, Request *request);
