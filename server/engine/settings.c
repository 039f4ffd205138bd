#include "server/engine/settings.h"

#include "base/json/syntax.h"

#include <string.h>

static void clear_paths(Paths *paths) {
    ARRAY_FOREACH(path, *paths) {
        free(*path);
    }
    free(paths->items);
}

void settings_clear(RunSettings *settings) {
    ARRAY_FOREACH(avatar, settings->avatars) {
        free(avatar->name);
        free(avatar->file);
        free(avatar->overrides);
    }
    clear_paths(&settings->animations);
    clear_paths(&settings->gestures);
    clear_paths(&settings->signs);
    cJSON_Delete(settings->targets);
    free(settings->avatars.items);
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
