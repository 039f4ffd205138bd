#include "server/engine/catalog.h"

#include "base/vocabulary.h"
#include "server/protocol/rigs.h"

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
    char *url = percent_encoded(path);
    ARRAY_PUSH(catalog->avatars, (AvatarEntry){memory_copy_text(name), avatar,
                                               frame_encoder_create(bml_avatar_rig(avatar)),
                                               reply_rig(avatar, name, url)});
    free(url);
}

void catalog_add_face(Catalog *catalog, const char *name, BmlFace *face, const char *path) {
    char *url = path ? percent_encoded(path) : NULL;
    ARRAY_PUSH(catalog->faces, (FaceEntry){memory_copy_text(name), face, layer_encoder_create(face),
                                           reply_face_rig(face, name, url)});
    free(url);
}

void catalog_clear(Catalog *catalog) {
    ARRAY_FOREACH(avatar_entry, catalog->avatars) {
        packet_release(avatar_entry->rig_reply);
        frame_encoder_destroy(avatar_entry->encoder);
        bml_avatar_destroy(avatar_entry->avatar);
        free(avatar_entry->name);
    }
    ARRAY_FOREACH(face_entry, catalog->faces) {
        packet_release(face_entry->rig_reply);
        layer_encoder_destroy(face_entry->encoder);
        bml_face_destroy(face_entry->face);
        free(face_entry->name);
    }
    free(catalog->avatars.items);
    free(catalog->faces.items);
}

const AvatarEntry *catalog_find(const Catalog *catalog, const char *name) {
    ARRAY_FOREACH(avatar_entry, catalog->avatars) {
        if (strcmp(avatar_entry->name, name) == 0) {
            return avatar_entry;
        }
    }
    return NULL;
}

const FaceEntry *catalog_find_face(const Catalog *catalog, const char *name) {
    ARRAY_FOREACH(face_entry, catalog->faces) {
        if (token_is(token_of(name), face_entry->name)) {
            return face_entry;
        }
    }
    return NULL;
}
