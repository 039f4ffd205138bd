#include "server/wire/layers.h"

#include "realizer/face2d/definition/definition.h"
#include "server/wire/writing.h"

#include <math.h>
#include <string.h>

_Static_assert(FARTHEST_PIXELS <= 9999999, "LONGEST_PROPERTY has room for it");
#define LONGEST_PROPERTY ",'rotation':-9999999.9999"

struct LayerEncoder {
    const BmlFace *face;
    size_t capacity;                  /* of the longest frame */
    char *layer_keys[BML_MAX_LAYERS]; /* quoted and escaped */
    char *frame_names[];
};

LayerEncoder *layer_encoder_create(const BmlFace *face) {
    size_t name_count = face->frame_names.count;
    LayerEncoder *encoder = memory_allocate(sizeof *encoder + name_count * sizeof(char *));
    size_t longest_name = 0;
    for (size_t i = 0; i < name_count; i++) {
        encoder->frame_names[i] = json_quote(face->frame_names.items[i]);
        size_t length = strlen(encoder->frame_names[i]);
        longest_name = length > longest_name ? length : longest_name;
    }
    encoder->face = face;
    encoder->capacity = sizeof LONGEST_FRAME_HEAD ",'layers':{}}";
    for (size_t i = 0; i < face->layers.count; i++) {
        encoder->layer_keys[i] = json_quote(face->layers.items[i].name);
        encoder->capacity += strlen(encoder->layer_keys[i]) + strlen(",:{}") + longest_name +
                             PROPERTY_COUNT * strlen(LONGEST_PROPERTY);
    }
    return encoder;
}

void layer_encoder_destroy(LayerEncoder *encoder) {
    for (size_t i = 0; i < encoder->face->frame_names.count; i++) {
        free(encoder->frame_names[i]);
    }
    for (size_t i = 0; i < encoder->face->layers.count; i++) {
        free(encoder->layer_keys[i]);
    }
    free(encoder);
}

static char *write_number(char *out, const char *key, float value) {
    return write_fixed(write_key(out, key), llrint((double)value * FRAME_STEPS), FRAME_STEPS);
}

static char *write_frame(char *out, const LayerEncoder *encoder, const Layer *definition,
                         const BmlLayer *layer) {
    out = write_key(out, "\"frame\"");
    ARRAY_FOREACH(index, definition->frames) {
        if (encoder->face->frame_names.items[*index] == layer->frame_name) {
            return stpcpy(out, encoder->frame_names[*index]);
        }
    }
    return write_fixed(out, layer->frame, 1);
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
    const BmlFace *face = encoder->face;
    Packet *packet = packet_create(encoder->capacity);
    char *out = stpcpy(write_frame_head(packet_text(packet), sequence, time), ",\"layers\":{");
    for (size_t i = 0; i < face->layers.count; i++) {
        out = stpcpy(write_key(out, encoder->layer_keys[i]), "{");
        out = write_frame(out, encoder, &face->layers.items[i], &layers[i]);
        out = stpcpy(write_placing(out, &layers[i]), "}");
    }
    packet->length = (size_t)(stpcpy(out, "}}") - packet_text(packet));
    return packet;
}
