/* What a character reports of itself and of its blocks, apart from poses and events. */
#include "realizer/status.h"

#include "base/json/numbers.h"
#include "base/json/syntax.h"
#include "realizer/character.h"

BmlQueue bml_character_queue(const BmlCharacter *character) {
    const Timeline *timeline = &character->timeline;
    return (BmlQueue){timeline->block_count, timeline->bytes + hearing_bytes(&character->hearing),
                      timeline->latest_end};
}

static const char *composition_name(const Block *block) {
    return vocabulary_name(&compositions, (int)block->composition);
}

BmlBlock bml_character_block(const BmlCharacter *character) {
    const Block *block = character->timeline.listener.block;
    return block ? (BmlBlock){block->handle, composition_name(block),
                              block_source(block)->outlasts_its_end}
                 : (BmlBlock){0};
}

char *bml_character_cues(const BmlCharacter *character) {
    const Hearing *hearing = &character->hearing;
    const float silence = 0;
    bool is_empty = hearing->activity.count == 0;
    cJSON *message = memory_checked(cJSON_CreateObject());
    cJSON_AddStringToObject(message, "type", "hear");
    cJSON_AddItemToObject(message, "activity",
                          json_floats(is_empty ? &silence : hearing->activity.items,
                                      is_empty ? 1 : (int)hearing->activity.count));
    if (hearing->was_last) {
        cJSON_AddTrueToObject(message, "last");
    }
    return json_print_and_delete(message);
}

/* ---- The status ---- */

static void add_targets(cJSON *status, const TargetTable *targets) {
    cJSON *list = cJSON_AddArrayToObject(status, "targets");
    ARRAY_FOREACH(target, targets->placed) {
        cJSON *item = cJSON_CreateObject();
        cJSON_AddStringToObject(item, "name", target->name);
        cJSON_AddItemToObject(item, "position", json_floats(target->position.metres, 3));
        cJSON_AddItemToArray(list, item);
    }
}

static void add_voice(cJSON *status, const VoiceChoice *choice) {
    if (*choice->voice) {
        cJSON_AddStringToObject(status, "voice", choice->voice);
    }
    if (*choice->lang) {
        cJSON_AddStringToObject(status, "lang", choice->lang);
    }
    if (choice->rate > 0) {
        cJSON_AddItemToObject(status, "rate", json_float(choice->rate));
    }
}

void status_describe_block(cJSON *object, const Block *block) {
    cJSON_AddStringToObject(object, "id", block->id);
    cJSON_AddNumberToObject(object, "handle", (double)block->handle);
    cJSON_AddStringToObject(object, "composition", composition_name(block));
    json_add_seconds(object, "start", block->start);
    json_add_seconds(object, "end", block->end);
}

static void add_blocks(cJSON *status, const Timeline *timeline) {
    cJSON *list = cJSON_AddArrayToObject(status, "blocks");
    const Block *block = TAILQ_FIRST(&timeline->by_age);
    for (int count = 0; block && count < BML_MAX_LISTED_BLOCKS; count++) {
        cJSON *item = cJSON_CreateObject();
        status_describe_block(item, block);
        cJSON_AddBoolToObject(item, "running", block->stage == STAGE_RUNNING);
        cJSON_AddItemToArray(list, item);
        block = TAILQ_NEXT(block, age_link);
    }
    size_t ended = timeline->finished != NULL; /* blocks that are kept only to be reported */
    TAILQ_FOREACH(block, &timeline->removed, link) {
        ended++;
    }
    cJSON_AddNumberToObject(status, "blockCount", (double)(timeline->block_count - ended));
}

static void add_settings(cJSON *status, const BmlCharacter *character) {
    BodyStatus body = body_status(&character->body);
    cJSON_AddStringToObject(status, "state", vocabulary_name(&character_states, (int)body.state));
    cJSON_AddItemToObject(status, "life", json_float(body.life));
    cJSON_AddItemToObject(status, "expressivity", json_float(character->planner.expressivity));
    cJSON_AddStringToObject(status, "dominant",
                            vocabulary_name(&dominant_sides, (int)body.dominant));
    cJSON_AddItemToObject(status, "shifts", shifts_to_json(&character->shifts));
    add_voice(status, &character->timeline.usual_voice);
}

char *bml_character_settings(const BmlCharacter *character) {
    const float neutral_mood = 50;
    float valence = clamp(shifts_valence(&character->shifts), -1, 1);
    cJSON *settings = memory_checked(cJSON_CreateObject());
    add_settings(settings, character);
    cJSON_AddStringToObject(settings, "chosenState",
                            vocabulary_name(&character_states, (int)character->body.life.chosen));
    cJSON_AddNumberToObject(settings, "mood", roundf(neutral_mood * (1 + valence)));
    return json_print_and_delete(settings);
}

char *bml_character_status(const BmlCharacter *character) {
    cJSON *status = memory_checked(cJSON_CreateObject());
    json_add_seconds(status, "t", character->now);
    add_settings(status, character);
    add_targets(status, &character->timeline.targets);
    add_blocks(status, &character->timeline);
    return json_print_and_delete(status);
}
