/* The avatars that characters may wear, and the 2D faces that they may be watched as.
 * Read-only once the daemon listens. */
#pragma once

#include "base/memory.h"
#include "server/protocol/layers.h"
#include "server/protocol/poses.h"

/* An avatar, with all that is the same on the wire for everyone who wears it. */
typedef struct {
    char *name;
    BmlAvatar *avatar;
    FrameEncoder *encoder;
    Packet *rig_reply;
} AvatarEntry;

/* The same for a face. Every character has them all, in the wardrobe's order. */
typedef struct {
    char *name;
    BmlFace *face;
    LayerEncoder *encoder;
    Packet *rig_reply;
} FaceEntry;

/* A zeroed wardrobe is empty. */
typedef struct {
    ARRAY(AvatarEntry) avatars;
    ARRAY(FaceEntry) faces;
} Catalog;

/* Takes over `avatar`, which must have a rig. `path` is its model's among the assets. */
void catalog_add(Catalog *catalog, const char *name, BmlAvatar *avatar, const char *path);

/* Takes over `face`, which must have no errors. `path` is its art's, or NULL. */
void catalog_add_face(Catalog *catalog, const char *name, BmlFace *face, const char *path);
void catalog_clear(Catalog *catalog);

/* NULL if none has that name. */
const AvatarEntry *catalog_find(const Catalog *catalog, const char *name);
const FaceEntry *catalog_find_face(const Catalog *catalog, const char *name);
