/* Where the language's locations are on a body. */
#pragma once

#include "realizer/rig/features.h"
#include "realizer/rig/rig.h"

/* Fills in the anatomy's sites from its joints and its volumes. */
void sites_lay_out(Anatomy *anatomy, FaceHints hints);
