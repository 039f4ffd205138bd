#include "server/stage/wardrobe.h"

#include "bml/json/fields/spelling.h"
#include "server/wire/rigs.h"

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

void wardrobe_add(Wardrobe *wardrobe, const char *name, BmlAvatar *avatar, const char *path) {
    char *url = percent_encoded(path);
    ARRAY_PUSH(wardrobe->costumes, (Costume){memory_copy_text(name), avatar,
                                             frame_encoder_create(bml_avatar_rig(avatar)),
                                             reply_rig(avatar, name, url)});
    free(url);
}

void wardrobe_add_face(Wardrobe *wardrobe, const char *name, BmlFace *face, const char *path) {
    char *url = path ? percent_encoded(path) : NULL;
    ARRAY_PUSH(wardrobe->guises, (Guise){memory_copy_text(name), face, layer_encoder_create(face),
                                         reply_face_rig(face, name, url)});
    free(url);
}

void wardrobe_clear(Wardrobe *wardrobe) {
    ARRAY_FOREACH(costume, wardrobe->costumes) {
        packet_release(costume->rig_reply);
        frame_encoder_destroy(costume->encoder);
        bml_avatar_destroy(costume->avatar);
        free(costume->name);
    }
    ARRAY_FOREACH(guise, wardrobe->guises) {
        packet_release(guise->rig_reply);
        layer_encoder_destroy(guise->encoder);
        bml_face_destroy(guise->face);
        free(guise->name);
    }
    free(wardrobe->costumes.items);
    free(wardrobe->guises.items);
}

const Costume *wardrobe_find(const Wardrobe *wardrobe, const char *name) {
    ARRAY_FOREACH(costume, wardrobe->costumes) {
        if (strcmp(costume->name, name) == 0) {
            return costume;
        }
    }
    return NULL;
}

const Guise *wardrobe_find_face(const Wardrobe *wardrobe, const char *name) {
    ARRAY_FOREACH(guise, wardrobe->guises) {
        if (token_is(token_of(name), guise->name)) {
            return guise;
        }
    }
    return NULL;
}
