/* The avatars that characters may wear. Read-only once the daemon listens. */
#pragma once

#include "bml/memory.h"
#include "server/wire/frames.h"

/* An avatar, with all that is the same on the wire for everyone who wears it. */
typedef struct {
    char *name;
    BmlAvatar *avatar;
    FrameEncoder *encoder;
    Packet *rig_reply;
} Costume;

/* A zeroed wardrobe is empty. */
typedef ARRAY(Costume) Wardrobe;

/* Takes over `avatar`, which must have a rig. `path` is its model's among the assets. */
void wardrobe_add(Wardrobe *wardrobe, const char *name, BmlAvatar *avatar, const char *path);
void wardrobe_clear(Wardrobe *wardrobe);

/* NULL if none has that name. */
const Costume *wardrobe_find(const Wardrobe *wardrobe, const char *name);
