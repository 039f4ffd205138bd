/* A body's frames in the binary format, which docs/protocol.md lays out. */
#pragma once

#include "libbml.h"
#include "server/protocol/packet.h"

/* The caller releases the result. */
Packet *binary_encode(int weight_count, int64_t sequence, BmlTime time, const BmlPose *pose,
                      const float hips[3]);
