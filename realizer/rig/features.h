/* FaceHints is declared with the sites. */
#pragma once

#include "realizer/rig/sites.h"
