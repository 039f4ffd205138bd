/* Blinks are declared with the rest of the eyes. */
#pragma once

#include "realizer/face/eyes.h"
