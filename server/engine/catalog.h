/* The avatars that characters may use, and the 2D faces that they may be watched as. Read-only
 * once the daemon listens. */
#pragma once

#include "base/memory.h"
#include "server/protocol/frames.h"

/* An avatar, with the encoder and the `rig` message that all its characters share. */
typedef struct {
    char *name;
    char *path; /* of its model among the assets */
    BmlAvatar *avatar;
    const BmlRig *rig; /* the avatar owns it */
    FrameEncoder *encoder;
    Packet *rig_reply;
} AvatarEntry;

/* The same for a face. Every character has all the faces, numbered in the catalog's order. */
typedef struct {
    char *name;
    BmlFace *face;
    LayerEncoder *encoder;
    Packet *rig_reply;
} FaceEntry;

/* A zeroed catalog is empty. */
typedef struct {
    ARRAY(AvatarEntry) avatars;
    ARRAY(FaceEntry) faces;
} Catalog;

/* Takes over `avatar`, which must have a rig. `path` is the URL path of its model, not encoded. */
void catalog_add(Catalog *catalog, const char *name, BmlAvatar *avatar, const char *path);

/* Takes over `face`, which must have no errors. `path` is that of its art, or NULL. */
void catalog_add_face(Catalog *catalog, const char *name, BmlFace *face, const char *path);
void catalog_clear(Catalog *catalog);

/* NULL if none has that name. */
const AvatarEntry *catalog_find(const Catalog *catalog, const char *name);
const FaceEntry *catalog_find_face(const Catalog *catalog, const char *name);
