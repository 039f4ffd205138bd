/* A block's outline: its behaviours and their sync points, as they are scheduled at present. */
#include "base/json/numbers.h"
#include "base/json/syntax.h"
#include "bml/json/forms.h"
#include "realizer/character.h"
#include "realizer/status.h"

#include <assert.h>

/* These bound an outline's length, and the work of making it. */
enum { MAX_OUTLINED_BEHAVIOURS = 64, MAX_SEARCHED_CUES = 1024 };

static void add_point(cJSON *points, const char *name, BmlTime time) {
    cJSON *point = cJSON_CreateObject();
    cJSON_AddStringToObject(point, "sync", name);
    json_add_seconds(point, "offset", time);
    cJSON_AddItemToArray(points, point);
}

static cJSON *outline_behaviour(const Script *script, const Behaviour *behaviour) {
    BehaviourKind type = behaviour->kind == KIND_NAMED_GESTURE ? KIND_GESTURE : behaviour->kind;
    cJSON *outline = cJSON_CreateObject();
    cJSON_AddStringToObject(outline, "type", vocabulary_name(&behaviour_types, (int)type));
    if (behaviour->id) {
        cJSON_AddStringToObject(outline, "id", behaviour->id);
    }
    if (type == KIND_SPEECH && behaviour->speech.playback) {
        cJSON_AddTrueToObject(outline, "voiced");
    }
    cJSON *points = cJSON_AddArrayToObject(outline, "points");
    for (Sync sync = SYNC_START; sync < SYNC_COUNT; sync++) {
        if (script_has_point(script, behaviour, sync) && time_is_known(behaviour->sync[sync])) {
            add_point(points, sync_name(behaviour->kind, sync), behaviour->sync[sync]);
        }
    }
    cJSON *marks = cJSON_AddArrayToObject(outline, "marks");
    for (size_t i = 0; i < script->cues.count && i < MAX_SEARCHED_CUES; i++) {
        const Cue *cue = &script->cues.items[i];
        if (cue->mark && cue->behaviour == behaviour && time_is_known(cue->time)) {
            add_point(marks, cue->mark->name, cue->time);
        }
    }
    return outline;
}

static cJSON *outline_block(const Block *block) {
    cJSON *outline = memory_checked(cJSON_CreateObject());
    status_describe_block(outline, block);
    cJSON *behaviours = cJSON_AddArrayToObject(outline, "behaviours");
    int count = 0;
    ARRAY_FOREACH(behaviour, block->script->behaviours) {
        bool is_written = behaviour->place && behaviour->kind != KIND_CONSTRAINT;
        if (is_written && ++count <= MAX_OUTLINED_BEHAVIOURS) {
            cJSON_AddItemToArray(behaviours, outline_behaviour(block->script, behaviour));
        }
    }
    cJSON_AddNumberToObject(outline, "behaviourCount", count);
    return outline;
}

char *bml_character_outline(const BmlCharacter *character) {
    assert(character->timeline.listener.block);
    return json_print_and_delete(outline_block(character->timeline.listener.block));
}

char *bml_character_outlines(const BmlCharacter *character, size_t most) {
    cJSON *outlines = memory_checked(cJSON_CreateArray());
    const Block *block = TAILQ_FIRST(&character->timeline.by_age);
    for (size_t count = 0; block && count < most; count++) {
        cJSON_AddItemToArray(outlines, outline_block(block));
        block = TAILQ_NEXT(block, age_link);
    }
    return json_print_and_delete(outlines);
}
