/* A 2D face's frames as JSON. */
#pragma once

#include "libbml.h"
#include "server/protocol/packet.h"

/* What all of a face's frames have in common. Read-only once made. */
typedef struct LayerEncoder LayerEncoder;

LayerEncoder *layer_encoder_create(const BmlFace *face);
void layer_encoder_destroy(LayerEncoder *encoder);

/* Every layer is written, with `scaleX` and `scaleY` unless they are 1. The caller releases it. */
Packet *layers_encode(const LayerEncoder *encoder, int64_t sequence, BmlTime time,
                      const BmlLayer *layers);
