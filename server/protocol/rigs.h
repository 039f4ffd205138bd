/* The `rig` message, which says what the frames after it are about. The caller releases it. */
#pragma once

#include "libbml.h"
#include "server/protocol/packet.h"

/* `url` is where the daemon serves the model. */
Packet *reply_rig(const BmlAvatar *avatar, const char *name, const char *url);

/* `url` is where it serves the art, or NULL. */
Packet *reply_face_rig(const BmlFace *face, const char *name, const char *url);
