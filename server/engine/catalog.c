#include "server/engine/catalog.h"

#include "base/vocabulary.h"
#include "server/protocol/rigs.h"

#include <assert.h>
#include <ctype.h>
#include <stdio.h>
#include <string.h>

/* The caller frees the result. */
static char *percent_encoded(const char *path) {
    char *url = memory_allocate(strlen(path) * strlen("%00") + 1);
    char *out = url;
    for (const unsigned char *byte = (const unsigned char *)path; *byte; byte++) {
        out += sprintf(out, isalnum(*byte) || strchr("/-_.", *byte) ? "%c" : "%%%02X", *byte);
    }
    return url;
}

void catalog_add(Catalog *catalog, const char *name, BmlAvatar *avatar, const char *path) {
    const BmlRig *rig = bml_avatar_rig(avatar);
    assert(rig);
    char *url = percent_encoded(path);
    ARRAY_PUSH(catalog->avatars,
               (AvatarEntry){memory_copy_text(name), memory_copy_text(path), avatar, rig,
                             frame_encoder_create(rig), reply_rig(avatar, name, url)});
    free(url);
}

void catalog_add_face(Catalog *catalog, const char *name, BmlFace *face, const char *path) {
    char *url = path ? percent_encoded(path) : NULL;
    ARRAY_PUSH(catalog->faces, (FaceEntry){memory_copy_text(name), face, layer_encoder_create(face),
                                           reply_face_rig(face, name, url)});
    free(url);
}

void catalog_clear(Catalog *catalog) {
    ARRAY_FOREACH(entry, catalog->avatars) {
        packet_release(entry->rig_reply);
        frame_encoder_destroy(entry->encoder);
        bml_avatar_destroy(entry->avatar);
        free(entry->path);
        free(entry->name);
    }
    ARRAY_FOREACH(entry, catalog->faces) {
        packet_release(entry->rig_reply);
        layer_encoder_destroy(entry->encoder);
        bml_face_destroy(entry->face);
        free(entry->name);
    }
    free(catalog->avatars.items);
    free(catalog->faces.items);
}

const AvatarEntry *catalog_find(const Catalog *catalog, const char *name) {
    ARRAY_FOREACH(entry, catalog->avatars) {
        if (strcmp(entry->name, name) == 0) {
            return entry;
        }
    }
    return NULL;
}

const FaceEntry *catalog_find_face(const Catalog *catalog, const char *name) {
    ARRAY_FOREACH(entry, catalog->faces) {
        if (token_is(token_of(name), entry->name)) {
            return entry;
        }
    }
    return NULL;
}
