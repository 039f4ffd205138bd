#include "server/protocol/layers.h"

#include "base/memory.h"
#include "server/protocol/writing.h"

#include <math.h>
#include <string.h>

#define LONGEST_PROPERTY ",'rotation':-." LONGEST_WHOLE

enum { PROPERTY_COUNT = 8 };

struct LayerEncoder {
    int layer_count;
    size_t capacity;                  /* of the longest frame, without its frame names */
    char *layer_keys[BML_MAX_LAYERS]; /* quoted and escaped */
};

LayerEncoder *layer_encoder_create(const BmlFace *face) {
    LayerEncoder *encoder = memory_allocate(sizeof *encoder);
    encoder->layer_count = bml_face_layer_count(face);
    encoder->capacity = sizeof LONGEST_FRAME_HEAD ",'layers':{}}";
    for (int i = 0; i < encoder->layer_count; i++) {
        encoder->layer_keys[i] = json_quote(bml_face_layer_name(face, i));
        encoder->capacity += strlen(encoder->layer_keys[i]) + strlen(",:{}") +
                             PROPERTY_COUNT * strlen(LONGEST_PROPERTY);
    }
    return encoder;
}

void layer_encoder_destroy(LayerEncoder *encoder) {
    for (int i = 0; i < encoder->layer_count; i++) {
        free(encoder->layer_keys[i]);
    }
    free(encoder);
}

static char *write_number(char *out, const char *key, float value) {
    return write_fixed(write_key(out, key), llrint((double)value * FRAME_STEPS), FRAME_STEPS);
}

static char *write_frame(char *out, const BmlLayer *layer) {
    out = write_key(out, "\"frame\"");
    return layer->frame_name ? stpcpy(write_escaped(stpcpy(out, "\""), layer->frame_name), "\"")
                             : write_fixed(out, layer->frame, 1);
}

static char *write_placing(char *out, const BmlLayer *layer) {
    out = write_number(out, "\"x\"", layer->x);
    out = write_number(out, "\"y\"", layer->y);
    out = write_number(out, "\"rotation\"", layer->rotation);
    out = write_number(out, "\"scale\"", layer->scale);
    out = layer->scale_x == 1 ? out : write_number(out, "\"scaleX\"", layer->scale_x);
    out = layer->scale_y == 1 ? out : write_number(out, "\"scaleY\"", layer->scale_y);
    return write_number(out, "\"opacity\"", layer->opacity);
}

Packet *layers_encode(const LayerEncoder *encoder, int64_t sequence, BmlTime time,
                      const BmlLayer *layers) {
    size_t capacity = encoder->capacity;
    for (int i = 0; i < encoder->layer_count; i++) {
        capacity += layers[i].frame_name ? LONGEST_ESCAPE_BYTES * strlen(layers[i].frame_name) : 0;
    }
    Packet *packet = packet_create(capacity);
    char *out = stpcpy(write_frame_head(packet_text(packet), sequence, time), ",\"layers\":{");
    for (int i = 0; i < encoder->layer_count; i++) {
        out = stpcpy(write_key(out, encoder->layer_keys[i]), "{");
        out = write_frame(out, &layers[i]);
        out = stpcpy(write_placing(out, &layers[i]), "}");
    }
    packet->length = (size_t)(stpcpy(out, "}}") - packet_text(packet));
    return packet;
}
