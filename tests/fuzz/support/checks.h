/* What must hold of the library's output, whatever the input was. Each aborts if it does not. */
#pragma once

#include "libbml.h"

void check_finite(const float *values, size_t count);
void check_rotation(const float rotation[4]);
void check_issues(const BmlIssue *issues, size_t count);
void check_pose(const BmlRig *rig, const BmlPose *pose);
void check_layers(const BmlFace *face, const BmlLayer *layers);

/* A copy in an allocation of its own size, so that ASan sees a read past its end. Free its data. */
BmlBytes isolate(BmlBytes bytes);
