#pragma once

#include "realizer/arm/presets.h"
