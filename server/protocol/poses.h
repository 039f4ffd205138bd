/* A body's frames as JSON. */
#pragma once

#include "libbml.h"
#include "server/protocol/packet.h"

/* What all of a rig's frames have in common. Read-only once made. */
typedef struct FrameEncoder FrameEncoder;

FrameEncoder *frame_encoder_create(const BmlRig *rig);
void frame_encoder_destroy(FrameEncoder *encoder);

/* Numbers have four decimals. Weights that round to 0, and rotations that round to the identity,
 * and hips at rest, are left out. The caller releases the result. */
Packet *frame_encode(const FrameEncoder *encoder, int64_t sequence, BmlTime time,
                     const BmlPose *pose, const float hips[3]);
