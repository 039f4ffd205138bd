/* Kept for tests/fuzz/faces.c. */
#pragma once

#include "server/protocol/frames.h"
