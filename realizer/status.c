/* What a character reports of itself and of its blocks, apart from poses and events. */
#include "base/json/numbers.h"
#include "base/json/syntax.h"
#include "bml/feedback/feedback.h"
#include "realizer/character.h"

#include <assert.h>

enum { MAX_LISTED_BLOCKS = 1000 };

BmlQueue bml_character_queue(const BmlCharacter *character) {
    const Timeline *timeline = &character->timeline;
    return (BmlQueue){timeline->block_count, timeline->bytes, timeline->latest_end};
}

static const Block *latest_block(const BmlCharacter *character) {
    assert(character->timeline.listener.block);
    return character->timeline.listener.block;
}

static const char *composition_name(const Block *block) {
    return vocabulary_name(&compositions, (int)block->composition);
}

BmlBlock bml_character_block(const BmlCharacter *character) {
    const Block *block = latest_block(character);
    return (BmlBlock){block->handle, composition_name(block),
                      (block->scheduler ? block->script->source : block->script)->outlasts_its_end};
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

static void add_blocks(cJSON *status, const Timeline *timeline) {
    cJSON *list = cJSON_AddArrayToObject(status, "blocks");
    const Block *block = TAILQ_FIRST(&timeline->by_age);
    for (int count = 0; block && count < MAX_LISTED_BLOCKS; count++) {
        cJSON *item = cJSON_CreateObject();
        cJSON_AddStringToObject(item, "id", block->id);
        cJSON_AddNumberToObject(item, "handle", (double)block->handle);
        cJSON_AddStringToObject(item, "composition", composition_name(block));
        json_add_seconds(item, "start", block->start);
        json_add_seconds(item, "end", block->end);
        cJSON_AddBoolToObject(item, "running", block->stage == STAGE_RUNNING);
        cJSON_AddItemToArray(list, item);
        block = TAILQ_NEXT(block, age_link);
    }
    cJSON_AddNumberToObject(status, "blockCount", (double)timeline->block_count);
}

char *bml_character_status(const BmlCharacter *character) {
    BodyStatus body = body_status(&character->body);
    cJSON *status = memory_checked(cJSON_CreateObject());
    json_add_seconds(status, "t", character->now);
    cJSON_AddStringToObject(status, "state", vocabulary_name(&character_states, (int)body.state));
    cJSON_AddItemToObject(status, "life", json_float(body.life));
    cJSON_AddStringToObject(status, "dominant",
                            vocabulary_name(&dominant_sides, (int)body.dominant));
    cJSON_AddItemToObject(status, "shifts", shifts_to_json(&character->shifts));
    add_targets(status, &character->timeline.targets);
    add_blocks(status, &character->timeline);
    return json_print_and_delete(status);
}

/* ---- BML 1.0's feedback ---- */

char *bml_feedback_receipt(const BmlCharacter *character, const BmlMessage *message) {
    return feedback_of_receipt(message, &character->issues, character->timeline.listener.block);
}

char *bml_feedback_progress(const BmlCharacter *character, const BmlProgress *progress) {
    return feedback_of_progress(latest_block(character), progress);
}

char *bml_feedback_notice(const BmlCharacter *character, const BmlNotice *notice) {
    return feedback_of_notice(latest_block(character), notice);
}
