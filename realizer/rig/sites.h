/* Places the language's sites (CHIN, CHEST...) on a body's surface. */
#pragma once

#include "realizer/rig/rig.h"

/* What the model itself tells about its face, in metres. Each is 0 if it is unknown. */
typedef struct {
    float eye_height;
    float eye_aside; /* from the middle of the face to the middle of an eye */
    float mouth_height;
} FaceHints;

/* Fills in the anatomy's sites from its joints and its volumes. */
void sites_lay_out(Anatomy *anatomy, FaceHints hints);
