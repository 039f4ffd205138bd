#include "server/protocol/binary.h"

#include <endian.h>
#include <math.h>
#include <string.h>

enum {
    VERSION = 1,
    HEAD_BYTES = 1 + 2 * sizeof(int64_t),
    ROTATION_BYTES = 3 * sizeof(int16_t),
    HIPS_BYTES = 3 * sizeof(int16_t)
};

static size_t mask_bytes(int count) {
    return ((size_t)count + 7) / 8;
}

static uint8_t *write_whole(uint8_t *out, int64_t whole) {
    return mempcpy(out, &(uint64_t){htole64((uint64_t)whole)}, sizeof whole);
}

/* Modified Rodrigues parameters. With w at or above 0 they lie in the unit ball, are about as fine
 * at every angle, and need no roots or branches either way. */
static uint8_t *write_joints(uint8_t *mask, const float joints[BML_JOINT_COUNT][4]) {
    uint8_t *out = mask + mask_bytes(BML_JOINT_COUNT);
    uint64_t present = 0;
    for (int joint = 0; joint < BML_JOINT_COUNT; joint++) {
        const float *rotation = joints[joint];
        float scale = INT16_MAX / (1 + rotation[3]);
        uint16_t parts[3];
        for (int axis = 0; axis < 3; axis++) {
            /* Shifted above zero, where truncating rounds down. */
            int shifted = (int)(rotation[axis] * scale + (INT16_MAX + 1.5F));
            parts[axis] = htole16((uint16_t)(shifted - INT16_MAX - 1));
        }
        bool is_turned = (parts[0] | parts[1] | parts[2]) != 0;
        memcpy(out, parts, ROTATION_BYTES);
        out += is_turned ? ROTATION_BYTES : 0;
        present |= (uint64_t)is_turned << joint;
    }
    memcpy(mask, &(uint64_t){htole64(present)}, mask_bytes(BML_JOINT_COUNT));
    return out;
}

static uint8_t *write_weights(uint8_t *mask, const float *weights, int count) {
    uint8_t *out = mask + mask_bytes(count);
    memset(mask, 0, mask_bytes(count));
    for (int i = 0; i < count; i++) {
        const float half_a_step = 0.5F;
        int steps = (int)(weights[i] * UINT8_MAX + half_a_step);
        if (steps > 0) {
            mask[i / 8] |= (uint8_t)(1 << i % 8);
            *out++ = (uint8_t)steps;
        }
    }
    return out;
}

static uint8_t *write_hips(uint8_t *out, const float hips[3]) {
    const float steps_a_metre = 10000;
    uint16_t parts[3];
    for (int axis = 0; axis < 3; axis++) {
        parts[axis] = htole16((uint16_t)lrintf(hips[axis] * steps_a_metre));
    }
    return (parts[0] | parts[1] | parts[2]) ? mempcpy(out, parts, HIPS_BYTES) : out;
}

Packet *binary_encode(int weight_count, int64_t sequence, BmlTime time, const BmlPose *pose,
                      const float hips[3]) {
    Packet *packet = packet_create(HEAD_BYTES + mask_bytes(BML_JOINT_COUNT) +
                                   (size_t)BML_JOINT_COUNT * ROTATION_BYTES +
                                   mask_bytes(weight_count) + (size_t)weight_count + HIPS_BYTES);
    uint8_t *start = (uint8_t *)packet_text(packet);
    *start = VERSION;
    uint8_t *out = write_whole(write_whole(start + 1, sequence), time);
    out = write_weights(write_joints(out, pose->joints), pose->weights, weight_count);
    out = write_hips(out, hips);
    packet->length = (size_t)(out - start);
    packet->is_binary = true;
    return packet;
}
