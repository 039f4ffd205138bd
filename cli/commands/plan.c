/* `bmld plan`: plays the input with no frames, and prints each message with the behaviours that the
 * planner added to it, and without the `expressivity` that asked for them. */
#include "base/json/field.h"
#include "base/json/syntax.h"
#include "cli/commands/commands.h"
#include "cli/io/print.h"
#include "cli/loading/input.h"
#include "server/engine/instance.h"

/* ---- Playing ---- */

/* `plans` has an array of behaviours for each entry, in the file's order. Each entry is sent under
 * its place there, counted from 1. */
static void keep_behaviour(void *plans, uint64_t sender, const char *behaviour) {
    cJSON_AddItemToArray(((cJSON **)plans)[(sender >> 1) - 1], cJSON_CreateRaw(behaviour));
}

static void ignore_packet(Client *client, Packet *packet, Delivery delivery) {
    (void)client;
    (void)packet;
    (void)delivery;
}

/* It plays on the Instance that `render` would, so that the seed and the avatar are the same.
 * Returns false if a block failed after it was accepted. */
static bool play(Input *input, const Resources *resources, const char *name, cJSON **plans) {
    Engine engine = {resources, .instances = TAILQ_HEAD_INITIALIZER(engine.instances)};
    Instance instance;
    instance_init(&instance, &engine, name);
    input_sort_by_time(input);
    ARRAY_FOREACH(entry, input->entries) {
        Client client = {ignore_packet, .number = entry->order, .is_file = true};
        /* An `avatar` message makes a new character. */
        bml_character_listen_to_planner(instance.character, keep_behaviour, (void *)plans);
        if (request_changes_character(entry->request)) {
            instance_receive(&instance, &client, entry->request, entry->time);
        }
    }
    while (bml_character_queue(instance.character).blocks > 0) {
        instance_advance(&instance, bml_character_next_event(instance.character));
    }
    input_sort_by_place(input);
    instance_clear(&instance);
    free(engine.due_frames.items);
    return !instance.has_failed;
}

/* ---- Rewriting a message ---- */

static cJSON *detach(cJSON *object, const char *key) {
    cJSON *member = (cJSON *)json_member(object, key);
    return member ? cJSON_DetachItemViaPointer(object, member) : NULL;
}

static bool is_given(const cJSON *object, const char *key) {
    const cJSON *member = json_member(object, key);
    return member && !json_is_blank(member);
}

/* A state that has nothing else to set becomes a wait, which keeps its id and its start. `key` is
 * the nearest one above `json`, which may give the type. A zero is needed still if it outranks
 * --expressivity. */
static void remove_expressivity(cJSON *json, const char *key, bool keeps_zero) {
    for (cJSON *child = json->child; child; child = child->next) {
        remove_expressivity(child, child->string ? child->string : key, keeps_zero);
    }
    double amount = 0;
    const cJSON *given = cJSON_IsObject(json) ? json_member(json, "expressivity") : NULL;
    bool is_kept = !given || (keeps_zero && json_as_number(given, &amount) && amount <= 0);
    cJSON *removed = is_kept ? NULL : detach(json, "expressivity");
    const cJSON *type = removed ? json_member(json, "type") : NULL;
    if (removed && token_is(type ? json_token(type) : token_of(key), "state") &&
        !is_given(json, "state") && !is_given(json, "life")) {
        static const char *const unused[] = {"type", "end", "duration"};
        for (size_t i = 0; i < COUNT_OF(unused); i++) {
            cJSON_Delete(detach(json, unused[i]));
        }
        cJSON_AddStringToObject(json, "type", "wait");
    }
    cJSON_Delete(removed);
}

static bool is_lone_behaviour(const cJSON *message) {
    const cJSON *type = cJSON_IsObject(message) ? json_member(message, "type") : NULL;
    return type && !token_is(json_token(type), "behaviours") &&
           !token_is(json_token(type), "behaviors");
}

/* A lone behaviour's id names its block too. */
static cJSON *wrap_in_block(cJSON *behaviour) {
    static const char *const envelope_keys[] = {"at", "composition", "tag"};
    cJSON *block = memory_checked(cJSON_CreateObject());
    cJSON_AddStringToObject(block, "type", "behaviours");
    cJSON_AddItemToObject(block, "id", cJSON_Duplicate(json_member(behaviour, "id"), true));
    for (size_t i = 0; i < COUNT_OF(envelope_keys); i++) {
        cJSON_AddItemToObject(block, envelope_keys[i], detach(behaviour, envelope_keys[i]));
    }
    cJSON_AddItemToArray(cJSON_AddArrayToObject(block, "data"), behaviour);
    return block;
}

/* The block's array of behaviours, which is added if it has none. NULL if every key for one is
 * taken by an object. */
static cJSON *list_of(cJSON *block) {
    static const char *const keys[] = {"data", "behaviours", "behaviors"};
    const char *free_key = NULL;
    for (size_t i = 0; i < COUNT_OF(keys) && !cJSON_IsArray(block); i++) {
        cJSON *member = (cJSON *)json_member(block, keys[i]);
        if (cJSON_IsArray(member)) {
            return member;
        }
        free_key = free_key || member ? free_key : keys[i];
    }
    return cJSON_IsArray(block) ? block : cJSON_AddArrayToObject(block, free_key);
}

/* Empties `plan`. Returns false if the message has no room for it. */
static bool print_message(const Resources *resources, const InputEntry *entry, cJSON *plan) {
    char *text = bml_context_convert(resources->context, entry->source.data, entry->source.length);
    cJSON *message = memory_checked(cJSON_Parse(text));
    free(text);
    remove_expressivity(message, "", resources->settings.expressivity > 0);
    message = plan->child && is_lone_behaviour(message) ? wrap_in_block(message) : message;
    cJSON *list = plan->child ? list_of(message) : NULL;
    while (list && plan->child) {
        cJSON_AddItemToArray(list, cJSON_DetachItemFromArray(plan, 0));
    }
    text = json_print_and_delete(message);
    puts(text);
    free(text);
    return !plan->child;
}

/* ---- The command ---- */

static bool plan_input(Input *input, const Resources *resources, const char *name) {
    cJSON **plans = (cJSON **)memory_allocate_array(input->entries.count, sizeof(cJSON *));
    for (size_t i = 0; i < input->entries.count; i++) {
        plans[i] = memory_checked(cJSON_CreateArray());
    }
    bool is_clean = play(input, resources, name, plans);
    if (!is_clean) {
        print_error("%s: error: a block could not be played; bmld check says why", input->name);
    }
    for (size_t i = 0; i < input->entries.count; i++) {
        const InputEntry *entry = &input->entries.items[i];
        if (!entry->request->is_refused && !print_message(resources, entry, plans[i])) {
            request_refuse(entry->request, "data",
                           "the plan is left out, since \"data\" is not an array");
        }
        input_print_issues(stderr, input, entry);
        is_clean &= !entry->request->is_refused;
        cJSON_Delete(plans[i]);
    }
    free((void *)plans);
    return is_clean;
}

int command_plan(const Options *options, Resources *resources) {
    Input input;
    quotas = limits_highest(); /* there are no other clients to protect */
    bool planned = input_open_messages(&input, options->operands[0], resources) &&
                   plan_input(&input, resources, options->character);
    input_clear(&input);
    return planned ? EXIT_SUCCESS : EXIT_FAILURE;
}
