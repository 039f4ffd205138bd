/* Encodes `frame` messages: a body's as JSON or binary, and a 2D face's as JSON. docs/protocol.md
 * gives the formats. The caller releases each packet. */
#pragma once

#include "server/protocol/packet.h"

/* What all the frames of a rig, or of a 2D face, have in common. Read-only once made. */
typedef struct FrameEncoder FrameEncoder;

FrameEncoder *frame_encoder_create(const BmlRig *rig);
FrameEncoder *frame_encoder_create_for_face(const BmlFace *face);
void frame_encoder_destroy(FrameEncoder *encoder);

/* `hips` is their offset in metres. Numbers have four decimals. Weights that round to 0, rotations
 * that round to the identity, and hips at rest are left out. */
Packet *frame_encode_json(const FrameEncoder *encoder, int64_t sequence, BmlTime time,
                          const BmlPose *pose, const float hips[3]);
Packet *frame_encode_binary(const FrameEncoder *encoder, int64_t sequence, BmlTime time,
                            const BmlPose *pose, const float hips[3]);

/* Every layer is written, with `scaleX` and `scaleY` unless they are 1. */
Packet *frame_encode_face(const FrameEncoder *encoder, int64_t sequence, BmlTime time,
                          const BmlLayer *layers);
