/* Finding the chin, the mouth, the nose and the eyes on a head's profile. */
#pragma once

#include "realizer/rig/volume.h"

/* What is known from elsewhere. 0 where nothing is. */
typedef struct {
    float eye_height, eye_aside, mouth_height;
} FaceHints;

/* Heights, in rising order. */
typedef struct {
    float under_chin, chin, mouth, nose, eyes;
    float eye_aside; /* from the middle of the face to that of an eye */
} Features;

Features features_find(const Volume *head, FaceHints hints);
