/* The avatars that characters may wear, and the 2D faces that they may be watched as.
 * Read-only once the daemon listens. */
#pragma once

#include "bml/memory.h"
#include "server/wire/layers.h"
#include "server/wire/poses.h"

/* An avatar, with all that is the same on the wire for everyone who wears it. */
typedef struct {
    char *name;
    BmlAvatar *avatar;
    FrameEncoder *encoder;
    Packet *rig_reply;
} Costume;

/* The same for a face. Every character has them all, in the wardrobe's order. */
typedef struct {
    char *name;
    BmlFace *face;
    LayerEncoder *encoder;
    Packet *rig_reply;
} Guise;

/* A zeroed wardrobe is empty. */
typedef struct {
    ARRAY(Costume) costumes;
    ARRAY(Guise) guises;
} Wardrobe;

/* Takes over `avatar`, which must have a rig. `path` is its model's among the assets. */
void wardrobe_add(Wardrobe *wardrobe, const char *name, BmlAvatar *avatar, const char *path);

/* Takes over `face`, which must have no errors. `path` is its art's, or NULL. */
void wardrobe_add_face(Wardrobe *wardrobe, const char *name, BmlFace *face, const char *path);
void wardrobe_clear(Wardrobe *wardrobe);

/* NULL if none has that name. */
const Costume *wardrobe_find(const Wardrobe *wardrobe, const char *name);
const Guise *wardrobe_find_face(const Wardrobe *wardrobe, const char *name);
