#include "tests/fuzz/support/checks.h"

#include "base/json/syntax.h"
#include "tests/fuzz/support/target.h"

#include <math.h>

static const float squared_length_tolerance = 1e-3F;

void check_finite(const float *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        REQUIRE(isfinite(values[i]));
    }
}

void check_rotation(const float rotation[4]) {
    float squared_length = 0;
    for (int i = 0; i < 4; i++) {
        squared_length += rotation[i] * rotation[i];
    }
    REQUIRE(fabsf(squared_length - 1) < squared_length_tolerance);
}

/* Issues go out in text frames, and a browser drops the connection over one that is not UTF-8. */
void check_issues(const BmlIssue *issues, size_t count) {
    for (size_t i = 0; i < count; i++) {
        REQUIRE(text_is_utf8(issues[i].path) && text_is_utf8(issues[i].message));
    }
}

void check_pose(const BmlRig *rig, const BmlPose *pose) {
    for (int joint = 0; joint < BML_JOINT_COUNT; joint++) {
        check_rotation(pose->joints[joint]);
    }
    for (int i = 0; i < bml_rig_weight_count(rig); i++) {
        REQUIRE(pose->weights[i] >= 0 && pose->weights[i] <= 1);
    }
}

void check_layers(const BmlFace *face, const BmlLayer *layers) {
    for (const BmlLayer *layer = layers; layer < layers + bml_face_layer_count(face); layer++) {
        const float placing[] = {layer->x,     layer->y,       layer->rotation,
                                 layer->scale, layer->scale_x, layer->scale_y};
        check_finite(placing, COUNT_OF(placing));
        REQUIRE(layer->opacity >= 0 && layer->opacity <= 1);
    }
}

BmlBytes isolate(BmlBytes bytes) {
    char *copy = memory_allocate_array(bytes.length, 1);
    return (BmlBytes){memcpy(copy, bytes.data, bytes.length), bytes.length};
}
