#include "server/protocol/poses.h"

#include "base/memory.h"
#include "server/protocol/writing.h"

#include <math.h>
#include <string.h>

#define LONGEST_NUMBER "-0.0000"

struct FrameEncoder {
    size_t capacity; /* of the longest frame */
    int weight_count;
    char *joint_keys[BML_JOINT_COUNT]; /* quoted and escaped */
    char *weight_keys[];
};

FrameEncoder *frame_encoder_create(const BmlRig *rig) {
    int count = bml_rig_weight_count(rig);
    FrameEncoder *encoder = memory_allocate(sizeof *encoder + (size_t)count * sizeof(char *));
    encoder->weight_count = count;
    encoder->capacity = sizeof LONGEST_FRAME_HEAD ",'weights':{},'joints':{},'hips':[,,]}" +
                        3 * strlen(LONGEST_NUMBER);
    for (int i = 0; i < count; i++) {
        encoder->weight_keys[i] = json_quote(bml_rig_weight_name(rig, i));
        encoder->capacity += strlen(encoder->weight_keys[i]) + strlen(",:" LONGEST_NUMBER);
    }
    for (int i = 0; i < BML_JOINT_COUNT; i++) {
        encoder->joint_keys[i] = json_quote(bml_rig_joint(rig, i).name);
        encoder->capacity +=
            strlen(encoder->joint_keys[i]) + strlen(",:]") + 4 * strlen("," LONGEST_NUMBER);
    }
    return encoder;
}

void frame_encoder_destroy(FrameEncoder *encoder) {
    for (int i = 0; i < encoder->weight_count; i++) {
        free(encoder->weight_keys[i]);
    }
    for (int i = 0; i < BML_JOINT_COUNT; i++) {
        free(encoder->joint_keys[i]);
    }
    free(encoder);
}

/* The clamp is what makes `capacity` hold, whatever the pose. */
static int64_t to_steps(float value) {
    return lrintf(fminf(fmaxf(value, -1), 1) * FRAME_STEPS);
}

/* A rotation or an offset, unless its x, y and z are all 0. */
static char *write_numbers(char *out, const char *key, const float *numbers, int count) {
    if (!to_steps(numbers[0]) && !to_steps(numbers[1]) && !to_steps(numbers[2])) {
        return out;
    }
    out = write_key(out, key);
    for (int i = 0; i < count; i++) {
        *out++ = i == 0 ? '[' : ',';
        out = write_fixed(out, to_steps(numbers[i]), FRAME_STEPS);
    }
    *out++ = ']';
    return out;
}

Packet *frame_encode(const FrameEncoder *encoder, int64_t sequence, BmlTime time,
                     const BmlPose *pose, const float hips[3]) {
    Packet *packet = packet_create(encoder->capacity);
    char *out = write_frame_head(packet_text(packet), sequence, time);
    out = stpcpy(out, ",\"weights\":{");
    for (int i = 0; i < encoder->weight_count; i++) {
        int64_t steps = to_steps(pose->weights[i]);
        if (steps != 0) {
            out = write_fixed(write_key(out, encoder->weight_keys[i]), steps, FRAME_STEPS);
        }
    }
    out = stpcpy(out, "},\"joints\":{");
    for (int i = 0; i < BML_JOINT_COUNT; i++) {
        out = write_numbers(out, encoder->joint_keys[i], pose->joints[i], 4);
    }
    out = write_numbers(stpcpy(out, "}"), "\"hips\"", hips, 3);
    packet->length = (size_t)(stpcpy(out, "}") - packet_text(packet));
    return packet;
}
