/* The messages are given to a scratch character, in the order of their times. Its clock stands
 * still, so a check costs no more than reading and scheduling them. */
#include "server/engine/check.h"

#include "base/json/numbers.h"
#include "server/protocol/replies.h"

typedef struct {
    Request *request;
    BmlTime time;
    size_t place;
} Arrival;

static int compare_arrivals(const void *first, const void *second) {
    const Arrival *a = first;
    const Arrival *b = second;
    return a->time != b->time ? COMPARE(a->time, b->time) : COMPARE(a->place, b->place);
}

static void discard(Client *client, Packet *packet, Delivery delivery) {
    (void)client;
    (void)packet;
    (void)delivery;
}

/* A block may refer to the script's own blocks, which only `scratch` has, or to those that were
 * sent before, which only `real` has. So it is wrong only if both refuse it. */
static void try_block(Instance *scratch, Instance *real, Request *request) {
    if (bml_character_perform(scratch->character, request->message, 0).outcome == BML_ACCEPTED ||
        instance_would_accept(real, request->message)) {
        return;
    }
    size_t count = 0;
    const BmlIssue *issues = bml_character_issues(scratch->character, &count);
    report_copy(&request->issues, issues, count);
    request->is_refused = true;
}

/* Whether a `stop`, a `pause` or a `chunk` finds its block depends on the moment, and is left. */
static void try_message(Instance *scratch, Instance *real, Request *request) {
    RequestType type = request->type;
    if (type == REQUEST_BEHAVIOURS) {
        try_block(scratch, real, request);
    } else if (type == REQUEST_TARGET || type == REQUEST_VOICE || type == REQUEST_AVATAR) {
        instance_receive(scratch, &(Client){.deliver = discard}, request, 0);
    }
}

static void try_in_order(Instance *real, Arrival *arrivals, size_t count) {
    Instance scratch;
    instance_init(&scratch, real->engine, real->name);
    bml_character_inherit(scratch.character, real->character);
    qsort(arrivals, count, sizeof *arrivals, compare_arrivals);
    for (size_t i = 0; i < count; i++) {
        if (!arrivals[i].request->is_refused) {
            try_message(&scratch, real, arrivals[i].request);
        }
    }
    instance_clear(&scratch);
}

Packet *check_script(Instance *instance, Request *request) {
    cJSON *reply = reply_begin("checked", request->envelope.id);
    cJSON *results = cJSON_AddArrayToObject(reply, "results");
    size_t count = request->parts.count;
    Arrival *arrivals = memory_allocate_array(count, sizeof *arrivals);
    BmlTime time = 0;
    for (size_t i = 0; i < count; i++) {
        Request *part = request->parts.items[i];
        time = part->envelope.at == BML_NEVER ? time : part->envelope.at;
        arrivals[i] = (Arrival){part, time, i};
        cJSON *result = reply_begin(part->envelope.type, NULL);
        json_add_seconds(result, "at", time);
        cJSON_AddItemToArray(results, result);
    }
    try_in_order(instance, arrivals, count);
    free(arrivals);

    cJSON *result = results->child;
    for (size_t i = 0; i < count; i++, result = result->next) {
        const Request *part = request->parts.items[i];
        reply_add_issues(result, part->is_refused ? "errors" : "warnings",
                         part->issues.issues.items, part->issues.issues.count);
    }
    return reply_finish(reply);
}
