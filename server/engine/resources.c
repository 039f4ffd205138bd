#include "server/engine/resources.h"

#include "base/json/syntax.h"
#include "base/vocabulary.h"
#include "server/protocol/rigs.h"

#include <assert.h>
#include <ctype.h>
#include <string.h>

/* ---- Run settings ---- */

void settings_clear(RunSettings *settings) {
    cJSON_Delete(settings->targets);
    free(settings->gestures.items);
    free(settings->conversation.items);
    free(settings->signs.items);
    free(settings->avatars.items);
    free(settings->animations.items);
}

static BmlMessage *target_message(const char *name, const cJSON *position) {
    cJSON *json = memory_checked(cJSON_CreateObject());
    cJSON_AddStringToObject(json, "type", "target");
    cJSON_AddStringToObject(json, "name", name);
    cJSON_AddItemToObject(json, "position", cJSON_Duplicate(position, true));
    char *text = json_print_and_delete(json);
    BmlMessage *message = bml_message_parse(text, strlen(text));
    free(text);
    return message;
}

bool settings_add_target(cJSON **targets, const char *name, const cJSON *position) {
    BmlMessage *message = target_message(name, position);
    *targets = *targets ? *targets : memory_checked(cJSON_CreateObject());
    cJSON_DeleteItemFromObject(*targets, name); /* in any letter case, as targets are named */
    bool is_valid = bml_message_is_valid(message) && cJSON_GetArraySize(*targets) < BML_MAX_TARGETS;
    bml_message_destroy(message);
    return is_valid && cJSON_AddItemToObject(*targets, name, cJSON_Duplicate(position, true));
}

void settings_place_targets(const RunSettings *settings, BmlCharacter *character) {
    const cJSON *target = NULL;
    cJSON_ArrayForEach(target, settings->targets) {
        BmlMessage *message = target_message(target->string, target);
        bml_character_perform(character, message, 0);
        bml_message_destroy(message);
    }
}

/* ---- The catalog ---- */

/* The caller frees the result. */
static char *percent_encoded(const char *path) {
    char *url = memory_allocate(strlen(path) * strlen("%00") + 1);
    char *out = url;
    for (const unsigned char *byte = (const unsigned char *)path; *byte; byte++) {
        out += sprintf(out, isalnum(*byte) || strchr("/-_.", *byte) ? "%c" : "%%%02X", *byte);
    }
    return url;
}

const char *catalog_add(Catalog *catalog, const char *name, BmlAvatar *avatar, const char *path) {
    const BmlRig *rig = bml_avatar_rig(avatar);
    assert(rig);
    char *url = percent_encoded(path);
    ARRAY_PUSH(catalog->avatars,
               (AvatarEntry){memory_copy_text(name), memory_copy_text(path), avatar, rig,
                             frame_encoder_create(rig), reply_rig(avatar, name, url)});
    free(url);
    return catalog->avatars.items[catalog->avatars.count - 1].name;
}

void catalog_add_face(Catalog *catalog, const char *name, BmlFace *face, const char *path) {
    char *url = path ? percent_encoded(path) : NULL;
    ARRAY_PUSH(catalog->faces,
               (FaceEntry){memory_copy_text(name), face, frame_encoder_create_for_face(face),
                           reply_face_rig(face, name, url)});
    free(url);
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

void resources_clear(Resources *resources) {
    ARRAY_FOREACH(entry, resources->catalog.avatars) {
        packet_release(entry->rig_reply);
        frame_encoder_destroy(entry->encoder);
        bml_avatar_destroy(entry->avatar);
        free(entry->path);
        free(entry->name);
    }
    ARRAY_FOREACH(entry, resources->catalog.faces) {
        packet_release(entry->rig_reply);
        frame_encoder_destroy(entry->encoder);
        bml_face_destroy(entry->face);
        free(entry->name);
    }
    free(resources->catalog.avatars.items);
    free(resources->catalog.faces.items);
    settings_clear(&resources->settings);
    bml_context_destroy(resources->context);
    voice_tools_destroy(resources->voice_tools);
    assets_clear(&resources->assets);
    free(resources->private_folder);
}
