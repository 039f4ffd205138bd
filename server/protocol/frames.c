#include "server/protocol/frames.h"

#include "base/decimal.h"
#include "base/memory.h"
#include "server/protocol/replies.h"

#include <assert.h>
#include <endian.h>
#include <math.h>
#include <string.h>

/* ---- JSON ----
 *
 * It is written directly, because cJSON takes a hundred times as long. Each writer needs room at
 * `out`, and returns the end of what it wrote. */

enum { FRAME_STEPS = 10000 }; /* per unit: numbers have four decimals */

#define LONGEST_FRAME_HEAD "{'type':'frame','seq':" LONGEST_WHOLE ",'t':." LONGEST_WHOLE
#define LONGEST_NUMBER "-0.0000"
#define LONGEST_PROPERTY ",'rotation':-." LONGEST_WHOLE

/* A comma if one is needed, `key`, which is already quoted, and a colon. */
static char *write_key(char *out, const char *key) {
    if (out[-1] != '{') {
        *out++ = ',';
    }
    out = stpcpy(out, key);
    *out++ = ':';
    return out;
}

static char *write_frame_head(char *out, int64_t sequence, BmlTime time) {
    out = write_fixed(stpcpy(out, "{\"type\":\"frame\",\"seq\":"), sequence, 1);
    return write_fixed(stpcpy(out, ",\"t\":"), time, BML_SECOND);
}

enum { PROPERTY_COUNT = 8 }; /* of a layer */

struct FrameEncoder {
    size_t capacity; /* in bytes, of the longest frame, without the `frame` names of layers */
    int weight_count;
    ARRAY(char *)
    keys; /* quoted and escaped: of the weights and then the joints, or of the layers */
};

static void add_key(FrameEncoder *encoder, const char *name, size_t longest_value) {
    char *key = json_quote(name);
    ARRAY_PUSH(encoder->keys, key);
    encoder->capacity += strlen(key) + strlen(",:") + longest_value;
}

FrameEncoder *frame_encoder_create(const BmlRig *rig) {
    FrameEncoder *encoder = memory_allocate(sizeof *encoder);
    encoder->weight_count = bml_rig_weight_count(rig);
    encoder->capacity = sizeof LONGEST_FRAME_HEAD ",'weights':{},'joints':{},'hips':[,,]}" +
                        3 * strlen(LONGEST_NUMBER);
    for (int i = 0; i < encoder->weight_count; i++) {
        add_key(encoder, bml_rig_weight_name(rig, i), strlen(LONGEST_NUMBER));
    }
    for (int i = 0; i < BML_JOINT_COUNT; i++) {
        add_key(encoder, bml_rig_joint(rig, i).name, strlen("[,,,]") + 4 * strlen(LONGEST_NUMBER));
    }
    return encoder;
}

FrameEncoder *frame_encoder_create_for_face(const BmlFace *face) {
    FrameEncoder *encoder = memory_allocate(sizeof *encoder);
    encoder->capacity = sizeof LONGEST_FRAME_HEAD ",'layers':{}}";
    for (int i = 0; i < bml_face_layer_count(face); i++) {
        add_key(encoder, bml_face_layer_name(face, i),
                strlen("{}") + PROPERTY_COUNT * strlen(LONGEST_PROPERTY));
    }
    return encoder;
}

void frame_encoder_destroy(FrameEncoder *encoder) {
    ARRAY_FOREACH(key, encoder->keys) {
        free(*key);
    }
    free(encoder->keys.items);
    free(encoder);
}

/* ---- A body as JSON ---- */

/* The clamp keeps any pose within `capacity`. */
static int64_t to_steps(float value) {
    return lrintf(fminf(fmaxf(value, -1), 1) * FRAME_STEPS);
}

/* Writes a rotation or an offset, unless its x, y and z all round to 0. */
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

Packet *frame_encode_json(const FrameEncoder *encoder, int64_t sequence, BmlTime time,
                          const BmlPose *pose, const float hips[3]) {
    Packet *packet = packet_create(encoder->capacity);
    char *out = write_frame_head(packet_text(packet), sequence, time);
    out = stpcpy(out, ",\"weights\":{");
    for (int i = 0; i < encoder->weight_count; i++) {
        int64_t steps = to_steps(pose->weights[i]);
        if (steps != 0) {
            out = write_fixed(write_key(out, encoder->keys.items[i]), steps, FRAME_STEPS);
        }
    }
    out = stpcpy(out, "},\"joints\":{");
    char *const *joint_keys = encoder->keys.items + encoder->weight_count;
    for (int i = 0; i < BML_JOINT_COUNT; i++) {
        out = write_numbers(out, joint_keys[i], pose->joints[i], 4);
    }
    out = write_numbers(stpcpy(out, "}"), "\"hips\"", hips, 3);
    packet->length = (size_t)(stpcpy(out, "}") - packet_text(packet));
    assert(packet->length < encoder->capacity);
    return packet;
}

/* ---- A body in binary ---- */

enum {
    BINARY_VERSION = 1,
    HEAD_BYTES = 1 + 2 * sizeof(int64_t),
    ROTATION_BYTES = 3 * sizeof(int16_t),
    HIPS_BYTES = 3 * sizeof(int16_t)
};

static size_t mask_bytes(int count) {
    return ((size_t)count + 7) / 8;
}

static uint8_t *write_int64(uint8_t *out, int64_t whole) {
    return mempcpy(out, &(uint64_t){htole64((uint64_t)whole)}, sizeof whole);
}

/* Writes modified Rodrigues parameters. For w >= 0 they lie in the unit ball, have nearly the same
 * precision at every angle, and need no square root to encode or decode. */
static uint8_t *write_joints(uint8_t *mask, const float joints[BML_JOINT_COUNT][4]) {
    uint8_t *out = mask + mask_bytes(BML_JOINT_COUNT);
    uint64_t present = 0;
    for (int joint = 0; joint < BML_JOINT_COUNT; joint++) {
        const float *rotation = joints[joint];
        assert(rotation[3] >= 0);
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
    const float steps_per_metre = 10000;
    uint16_t parts[3];
    for (int axis = 0; axis < 3; axis++) {
        parts[axis] = htole16((uint16_t)lrintf(hips[axis] * steps_per_metre));
    }
    return (parts[0] | parts[1] | parts[2]) ? mempcpy(out, parts, HIPS_BYTES) : out;
}

Packet *frame_encode_binary(const FrameEncoder *encoder, int64_t sequence, BmlTime time,
                            const BmlPose *pose, const float hips[3]) {
    int weight_count = encoder->weight_count;
    Packet *packet = packet_create(HEAD_BYTES + mask_bytes(BML_JOINT_COUNT) +
                                   (size_t)BML_JOINT_COUNT * ROTATION_BYTES +
                                   mask_bytes(weight_count) + (size_t)weight_count + HIPS_BYTES);
    uint8_t *start = (uint8_t *)packet_text(packet);
    *start = BINARY_VERSION;
    uint8_t *out = write_int64(write_int64(start + 1, sequence), time);
    out = write_weights(write_joints(out, pose->joints), pose->weights, weight_count);
    out = write_hips(out, hips);
    packet->length = (size_t)(out - start);
    packet->is_binary = true;
    return packet;
}

/* ---- A 2D face ---- */

static char *write_property(char *out, const char *key, float value) {
    return write_fixed(write_key(out, key), llrint((double)value * FRAME_STEPS), FRAME_STEPS);
}

static char *write_layer(char *out, const BmlLayer *layer) {
    out = write_key(out, "\"frame\"");
    out = layer->frame_name ? stpcpy(write_escaped(stpcpy(out, "\""), layer->frame_name), "\"")
                            : write_fixed(out, layer->frame, 1);
    out = write_property(out, "\"x\"", layer->x);
    out = write_property(out, "\"y\"", layer->y);
    out = write_property(out, "\"rotation\"", layer->rotation);
    out = write_property(out, "\"scale\"", layer->scale);
    out = layer->scale_x == 1 ? out : write_property(out, "\"scaleX\"", layer->scale_x);
    out = layer->scale_y == 1 ? out : write_property(out, "\"scaleY\"", layer->scale_y);
    return write_property(out, "\"opacity\"", layer->opacity);
}

Packet *frame_encode_face(const FrameEncoder *encoder, int64_t sequence, BmlTime time,
                          const BmlLayer *layers) {
    size_t capacity = encoder->capacity;
    for (size_t i = 0; i < encoder->keys.count; i++) {
        capacity += layers[i].frame_name ? LONGEST_ESCAPE_BYTES * strlen(layers[i].frame_name) : 0;
    }
    Packet *packet = packet_create(capacity);
    char *out = stpcpy(write_frame_head(packet_text(packet), sequence, time), ",\"layers\":{");
    for (size_t i = 0; i < encoder->keys.count; i++) {
        out = stpcpy(write_key(out, encoder->keys.items[i]), "{");
        out = stpcpy(write_layer(out, &layers[i]), "}");
    }
    packet->length = (size_t)(stpcpy(out, "}}") - packet_text(packet));
    assert(packet->length < capacity);
    return packet;
}
