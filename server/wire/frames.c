#include "server/wire/frames.h"

#include "bml/memory.h"

#include <cJSON.h>
#include <math.h>
#include <string.h>

enum { STEPS = 10000 };

#define LONGEST_NUMBER "-0.0000"
#define LONGEST_WHOLE "9223372036854775807"

struct FrameEncoder {
    size_t capacity; /* of the longest frame */
    int weight_count;
    char *joint_keys[BML_JOINT_COUNT]; /* quoted and escaped */
    char *weight_keys[];
};

static char *quote(const char *name) {
    cJSON *string = cJSON_CreateStringReference(name);
    char *quoted = memory_checked(cJSON_PrintUnformatted(string));
    cJSON_Delete(string);
    return quoted;
}

FrameEncoder *frame_encoder_create(const BmlRig *rig) {
    int count = bml_rig_weight_count(rig);
    FrameEncoder *encoder = memory_allocate(sizeof *encoder + (size_t)count * sizeof(char *));
    encoder->weight_count = count;
    encoder->capacity = sizeof "{'type':'frame','seq':" LONGEST_WHOLE ",'t':." LONGEST_WHOLE
                               ",'weights':{},'joints':{}}";
    for (int i = 0; i < count; i++) {
        encoder->weight_keys[i] = quote(bml_rig_weight_name(rig, i));
        encoder->capacity += strlen(encoder->weight_keys[i]) + strlen(",:" LONGEST_NUMBER);
    }
    for (int i = 0; i < BML_JOINT_COUNT; i++) {
        encoder->joint_keys[i] = quote(bml_rig_joint(rig, i).name);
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

/* Each writer returns the end of what it wrote. */
static char *write_whole(char *out, int64_t whole) {
    if (whole >= 10) {
        out = write_whole(out, whole / 10);
    }
    *out++ = (char)('0' + whole % 10);
    return out;
}

/* count / one, where `one` is a power of ten, without trailing zeros. */
static char *write_fixed(char *out, int64_t count, int64_t one) {
    if (count < 0) {
        *out++ = '-';
        count = -count;
    }
    out = write_whole(out, count / one);
    count %= one;
    if (count > 0) {
        *out++ = '.';
    }
    for (int64_t place = one / 10; count > 0; count %= place, place /= 10) {
        *out++ = (char)('0' + count / place);
    }
    return out;
}

static char *write_key(char *out, const char *key) {
    if (out[-1] != '{') {
        *out++ = ',';
    }
    out = stpcpy(out, key);
    *out++ = ':';
    return out;
}

/* The clamp is what makes `capacity` hold, whatever the pose. */
static int64_t to_steps(float value) {
    return lrintf(fminf(fmaxf(value, -1), 1) * STEPS);
}

static char *write_rotation(char *out, const char *key, const float rotation[4]) {
    if (!to_steps(rotation[0]) && !to_steps(rotation[1]) && !to_steps(rotation[2])) {
        return out;
    }
    out = write_key(out, key);
    for (int i = 0; i < 4; i++) {
        *out++ = i == 0 ? '[' : ',';
        out = write_fixed(out, to_steps(rotation[i]), STEPS);
    }
    *out++ = ']';
    return out;
}

Packet *frame_encode(const FrameEncoder *encoder, int64_t sequence, BmlTime time,
                     const BmlPose *pose) {
    Packet *packet = packet_create(encoder->capacity);
    char *out = write_whole(stpcpy(packet_text(packet), "{\"type\":\"frame\",\"seq\":"), sequence);
    out = write_fixed(stpcpy(out, ",\"t\":"), time, BML_SECOND);
    out = stpcpy(out, ",\"weights\":{");
    for (int i = 0; i < encoder->weight_count; i++) {
        int64_t steps = to_steps(pose->weights[i]);
        if (steps != 0) {
            out = write_fixed(write_key(out, encoder->weight_keys[i]), steps, STEPS);
        }
    }
    out = stpcpy(out, "},\"joints\":{");
    for (int i = 0; i < BML_JOINT_COUNT; i++) {
        out = write_rotation(out, encoder->joint_keys[i], pose->joints[i]);
    }
    packet->length = (size_t)(stpcpy(out, "}}") - packet_text(packet));
    return packet;
}
