#include "server/wardrobe.h"

#include "server/wire/replies.h"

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
    ARRAY_PUSH(*wardrobe, (Costume){memory_copy_text(name), avatar,
                                    frame_encoder_create(bml_avatar_rig(avatar)),
                                    reply_rig(avatar, name, url)});
    free(url);
}

void wardrobe_clear(Wardrobe *wardrobe) {
    ARRAY_FOREACH(costume, *wardrobe) {
        packet_release(costume->rig_reply);
        frame_encoder_destroy(costume->encoder);
        bml_avatar_destroy(costume->avatar);
        free(costume->name);
    }
    free(wardrobe->items);
}

const Costume *wardrobe_find(const Wardrobe *wardrobe, const char *name) {
    ARRAY_FOREACH(costume, *wardrobe) {
        if (strcmp(costume->name, name) == 0) {
            return costume;
        }
    }
    return NULL;
}
