/* The `rig` message, which describes the joints, weights or layers in the frames that follow it.
 * The caller releases the packet. */
#pragma once

#include "server/protocol/packet.h"

/* `url` is where the daemon serves the model. */
Packet *reply_rig(const BmlAvatar *avatar, const char *name, const char *url);

/* `url` is where the daemon serves the art, or NULL. */
Packet *reply_face_rig(const BmlFace *face, const char *name, const char *url);
