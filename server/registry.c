#include "server/registry.h"

#include "server/common/log.h"
#include "server/engine/handlers.h"
#include "server/engine/recording.h"
#include "server/protocol/writing.h"

#include <errno.h>
#include <search.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { HOUSEKEEPING_MILLISECONDS = 250, MOST_RECLAIMED_AT_ONCE = 1000 };

/* So many characters in a `cast`, or blocks in a `status`, count as one message against the rate.
 */
static const double listed_items_a_message = 10;

/* A character that has waited longer than this for its turn loses the rest from its clock. Were it
 * to catch up, each turn would take longer than the last, and stall everyone. */
static const BmlTime longest_wait = MILLISECONDS(100);

typedef struct RegistryEntry {
    char name[MAX_NAME_BYTES + 1]; /* first, so that a name can stand for a role in the tree */
    Registry *registry;
    Instance instance;
    uv_timer_t timer;
    Turn turn;
    BmlTime lag; /* of its clock, behind the daemon's */
    size_t links;
    Allowance senders_posts, watchers_posts; /* since a POST's connection does not last */
    RegistryEntries *unused;                 /* the list that it is on, or NULL */
    BmlTime unused_since;
    TAILQ_ENTRY(RegistryEntry) link;
} RegistryEntry;

/* Never the same twice, so that a recording's times also give the order of frames and messages. */
static BmlTime tick(Registry *registry) {
    registry->now = later(uptime(), registry->now + 1);
    return registry->now;
}

static BmlTime time_of(const RegistryEntry *registry_entry) {
    return registry_entry->registry->now - registry_entry->lag;
}

static void record(Registry *registry, RecordedEntry entry) {
    if (registry->recording != NONE && !recording_add(registry->recording, entry)) {
        log_event("recording_ended", "cause=%s", log_quote(strerror(errno)).text);
        metric_add(&registry->engine.quotas->metrics, METRIC_RECORDING_FAILURES, 1);
        close(registry->recording);
        registry->recording = NONE;
    }
}

/* ---- Waking ---- */

static void mark_unused(RegistryEntry *registry_entry, bool is_unused) {
    if (is_unused && !registry_entry->unused) {
        registry_entry->unused = registry_entry->instance.has_changed
                                     ? &registry_entry->registry->unused_changed
                                     : &registry_entry->registry->unused_plain;
        registry_entry->unused_since = registry_entry->registry->now;
        TAILQ_INSERT_TAIL(registry_entry->unused, registry_entry, link);
    } else if (!is_unused && registry_entry->unused) {
        TAILQ_REMOVE(registry_entry->unused, registry_entry, link);
        registry_entry->unused = NULL;
    }
}

static void on_timer(uv_timer_t *timer) {
    RegistryEntry *registry_entry = timer->data;
    run_queue_enter(&registry_entry->registry->run_queue, &registry_entry->turn);
}

/* libuv counts whole milliseconds, so each wait is worked out afresh from an absolute deadline.
 * It is never 0: libuv would run such a timer again at once, and an overloaded daemon would then
 * never read its mail. */
static void set_timer(RegistryEntry *registry_entry) {
    BmlTime deadline = instance_next_deadline(&registry_entry->instance);
    mark_unused(registry_entry, deadline == BML_NEVER && registry_entry->links == 0 &&
                                    strcmp(registry_entry->name, DEFAULT_CHARACTER) != 0);
    if (deadline == BML_NEVER) {
        uv_timer_stop(&registry_entry->timer);
        return;
    }
    BmlTime wait =
        later(deadline + registry_entry->lag - uptime_of_loop(registry_entry->registry->loop), 0) /
            BML_MILLISECOND +
        1;
    uv_timer_start(&registry_entry->timer, on_timer, (uint64_t)wait, 0);
}

static void end_wait(RegistryEntry *registry_entry) {
    BmlTime lost = run_queue_withdraw(&registry_entry->registry->run_queue, &registry_entry->turn) -
                   longest_wait;
    if (lost <= 0) {
        return;
    }
    if (registry_entry->lag == 0) {
        log_event("slowed", "character=%s", log_quote(registry_entry->name).text);
    }
    registry_entry->lag += lost;
    metric_add(&registry_entry->registry->engine.quotas->metrics, METRIC_SLOWED_TURNS, 1);
}

static void take_turn(Turn *turn) {
    RegistryEntry *registry_entry = OWNER_OF(turn, RegistryEntry, turn);
    tick(registry_entry->registry);
    metrics_note_lateness(
        &registry_entry->registry->engine.quotas->metrics,
        later(time_of(registry_entry) - instance_next_deadline(&registry_entry->instance), 0));
    end_wait(registry_entry);
    instance_advance(&registry_entry->instance, time_of(registry_entry));
    set_timer(registry_entry);
}

/* ---- Coming and going ---- */

static int compare_names(const void *a, const void *b) {
    return strcmp(a, b);
}

static void free_registry_entry(uv_handle_t *timer) {
    free(timer->data);
}

static void retire(RegistryEntry *registry_entry) {
    mark_unused(registry_entry, false);
    tdelete(registry_entry, &registry_entry->registry->by_name, compare_names);
    instance_clear(&registry_entry->instance);
    uv_close((uv_handle_t *)&registry_entry->timer, free_registry_entry);
}

static void reclaim(RegistryEntry *registry_entry) {
    Registry *registry = registry_entry->registry;
    if (registry_entry->instance.has_changed) {
        log_event("reclaimed", "character=%s", log_quote(registry_entry->name).text);
    }
    record(registry, (RecordedEntry){RECORDED_RECLAIMED, time_of(registry_entry),
                                     .character = registry_entry->name});
    metric_add(&registry->engine.quotas->metrics, METRIC_CHARACTERS_RECLAIMED, 1);
    retire(registry_entry);
}

static void reclaim_overdue(Registry *registry, RegistryEntries *unused, Limit patience) {
    BmlTime cutoff = registry->now - registry->engine.quotas->limits.of[patience] * BML_SECOND;
    for (int count = 0; count < MOST_RECLAIMED_AT_ONCE && !TAILQ_EMPTY(unused) &&
                        TAILQ_FIRST(unused)->unused_since <= cutoff;
         count++) {
        reclaim(TAILQ_FIRST(unused));
    }
}

static void on_housekeeping(uv_timer_t *timer) {
    Registry *registry = timer->data;
    registry->engine.quotas->metrics.heartbeat = tick(registry);
    reclaim_overdue(registry, &registry->unused_plain, LIMIT_UNUSED);
    reclaim_overdue(registry, &registry->unused_changed, LIMIT_UNUSED_SHIFTED);
}

/* There is always room for the default character, and a watcher never costs anyone a shift. */
static bool make_room(Registry *registry, const Connection *link) {
    const Quotas *quotas = registry->engine.quotas;
    if (metric_read(&quotas->metrics, METRIC_CHARACTERS) < quotas->limits.of[LIMIT_CHARACTERS] ||
        strcmp(link->character, DEFAULT_CHARACTER) == 0) {
        return true;
    }
    RegistryEntry *unused = TAILQ_FIRST(&registry->unused_plain);
    unused = !unused && link->may_send ? TAILQ_FIRST(&registry->unused_changed) : unused;
    if (unused) {
        reclaim(unused);
    }
    return unused != NULL;
}

static RegistryEntry *find_registry_entry(const Registry *registry, const char *name) {
    RegistryEntry *const *found = tfind(name, &registry->by_name, compare_names);
    return found ? *found : NULL;
}

static RegistryEntry *add_registry_entry(Registry *registry, const char *name) {
    RegistryEntry *registry_entry = memory_allocate(sizeof *registry_entry);
    snprintf(registry_entry->name, sizeof registry_entry->name, "%s", name);
    registry_entry->registry = registry;
    instance_init(&registry_entry->instance, &registry->engine, registry_entry->name);
    uv_timer_init(registry->loop, &registry_entry->timer);
    registry_entry->timer.data = registry_entry;
    memory_checked(tsearch(registry_entry, &registry->by_name, compare_names));
    return registry_entry;
}

/* NULL if there is no room for a new one. */
static RegistryEntry *registry_entry_for(Registry *registry, const Connection *link) {
    RegistryEntry *registry_entry = find_registry_entry(registry, link->character);
    return registry_entry || !make_room(registry, link)
               ? registry_entry
               : add_registry_entry(registry, link->character);
}

/* ---- The voice ---- */

static void on_delivered(TtsQueue *tts_queue, Delivered delivered) {
    Registry *registry = OWNER_OF(tts_queue, Registry, tts_queue);
    RegistryEntry *registry_entry = OWNER_OF(delivered.instance, RegistryEntry, instance);
    tick(registry);
    end_wait(registry_entry);
    const char *chunk = delivered.chunk.data;
    const char *failure = instance_add_sentence(
        &registry_entry->instance, delivered.ticket, chunk,
        chunk ? NULL : "the voice failed on this text, and has been started again",
        time_of(registry_entry));
    metric_add(&registry->engine.quotas->metrics,
               failure ? METRIC_VOICE_FAILURES : METRIC_SENTENCES, 1);
    if (registry->recording != NONE) {
        char *quoted = json_quote(failure ? failure : chunk);
        record(registry, (RecordedEntry){failure ? RECORDED_UNVOICED : RECORDED_VOICED,
                                         time_of(registry_entry), registry_entry->name, quoted,
                                         delivered.ticket});
        free(quoted);
    }
    set_timer(registry_entry);
}

/* ---- The whole cast ---- */

void registry_init(Registry *registry, uv_loop_t *loop, Exchange *exchange) {
    registry->loop = loop;
    registry->exchange = exchange;
    registry->recording = NONE;
    TAILQ_INIT(&registry->unused_plain);
    TAILQ_INIT(&registry->unused_changed);
    tts_queue_init(&registry->tts_queue, loop, &registry->engine, on_delivered);
    run_queue_init(&registry->run_queue, loop, take_turn);
    uv_timer_init(loop, &registry->housekeeping);
    registry->housekeeping.data = registry;
    uv_timer_start(&registry->housekeeping, on_housekeeping, 0, HOUSEKEEPING_MILLISECONDS);
}

void registry_film(Registry *registry, const char *name, Client *client) {
    RegistryEntry *registry_entry = find_registry_entry(registry, name);
    registry_entry = registry_entry ? registry_entry : add_registry_entry(registry, name);
    tick(registry);
    instance_film(&registry_entry->instance, client, time_of(registry_entry));
    set_timer(registry_entry);
}

void registry_stop(Registry *registry) {
    tick(registry);
    record(registry, (RecordedEntry){RECORDED_STOPPED, .time = registry->now});
    while (!TAILQ_EMPTY(&registry->engine.instances)) {
        RegistryEntry *registry_entry =
            OWNER_OF(TAILQ_FIRST(&registry->engine.instances), RegistryEntry, instance);
        end_wait(registry_entry);
        if (registry_entry->lag > 0) {
            record(registry, (RecordedEntry){RECORDED_STOPPED, time_of(registry_entry),
                                             .character = registry_entry->name});
        }
        instance_stop(&registry_entry->instance, time_of(registry_entry));
        retire(registry_entry);
    }
    tts_queue_close(&registry->tts_queue);
    run_queue_close(&registry->run_queue);
    uv_close((uv_handle_t *)&registry->housekeeping, NULL);
    if (registry->recording != NONE) {
        close(registry->recording);
    }
}

/* ---- Mail ---- */

static void attach(Registry *registry, Connection *link) {
    link->registry_entry = registry_entry_for(registry, link);
    if (!link->registry_entry) {
        connection_reject(
            link, quotas_refuse(registry->engine.quotas, LIMIT_CHARACTERS, link->character));
        return;
    }
    link->registry_entry->links++;
    if (!link->is_request) {
        subscribers_join(&link->registry_entry->instance.subscribers, &link->client);
    }
}

static void detach(Connection *link) {
    link->registry_entry->links--;
    if (!link->is_request) {
        subscribers_leave(&link->registry_entry->instance.subscribers, &link->client);
    }
}

/* These keep a connection in step, and cost less to handle than to refuse. */
static bool is_upkeep(const Request *request) {
    return !request->is_refused && (request->type == REQUEST_ACK || request->type == REQUEST_PING);
}

/* In messages. A long reply counts as several. */
static double cost_of(const Registry *registry, const Connection *link, const Request *request) {
    const int64_t most_listed_blocks = 1000;
    int64_t items = 0;
    if (request->type == REQUEST_LIST) {
        items = metric_read(&registry->engine.quotas->metrics, METRIC_CHARACTERS);
    } else if (request->type == REQUEST_QUERY) {
        items =
            earlier((int64_t)bml_character_queue(link->registry_entry->instance.character).blocks,
                    most_listed_blocks);
    }
    return 1 + (double)items / listed_items_a_message;
}

static Allowance *allowance_of(Connection *link) {
    if (!link->is_request) {
        return &link->allowance;
    }
    return link->may_send ? &link->registry_entry->senders_posts
                          : &link->registry_entry->watchers_posts;
}

/* Refuses a message that its sender may not send now, and returns the HTTP status that says so. */
static Status screen(Registry *registry, Connection *link, Request *request) {
    Quotas *quotas = registry->engine.quotas;
    if (!is_upkeep(request) &&
        !allowance_take(allowance_of(link), cost_of(registry, link, request),
                        (double)quotas->limits.of[LIMIT_RATE], registry->now)) {
        request_refuse(request, NULL, "%s",
                       quotas_refuse(quotas, LIMIT_RATE, link->character).text);
        return STATUS_TOO_MANY_REQUESTS;
    }
    if (request_changes_character(request) && !link->may_send) {
        metric_add(&quotas->metrics, METRIC_DENIALS, 1);
        request_refuse(request, NULL, "%s", watchers_refusal);
        return STATUS_FORBIDDEN;
    }
    return STATUS_OK;
}

static void receive(Registry *registry, Connection *link, Mail *mail) {
    Metrics *metrics = &registry->engine.quotas->metrics;
    RegistryEntry *registry_entry = link->registry_entry;
    Request *request = mail->request;
    Status status = screen(registry, link, request);
    if (request->envelope.at != BML_NEVER && !request->is_refused) {
        report_add(&request->issues, PATH_KEY(NULL, "at"),
                   "\"at\" is for bmld render; here a message takes effect when it arrives");
    }
    end_wait(registry_entry);
    bool done = instance_receive(&registry_entry->instance, &link->client, request,
                                 time_of(registry_entry));
    metric_add(metrics, METRIC_MESSAGES, 1);
    metric_add(metrics, METRIC_ERRORS, !done);
    if (status == STATUS_OK && link->may_send && !is_upkeep(request)) {
        record(registry,
               (RecordedEntry){done ? RECORDED_MESSAGE : RECORDED_REFUSED, time_of(registry_entry),
                               link->character, .message = mail->quoted});
    }
    if (link->is_request) {
        connection_answer(link, status == STATUS_OK && !done ? STATUS_BAD_REQUEST : status);
    }
}

void registry_handle(Registry *registry, Mail *mail) {
    Connection *link = mail->link;
    tick(registry);
    if (mail->kind == MAIL_OPENED) {
        attach(registry, link);
    } else if (link->registry_entry && mail->kind == MAIL_CLOSED) {
        detach(link);
    } else if (link->registry_entry && !link->is_dismissed) {
        receive(registry, link, mail);
    }
    if (link->registry_entry && !link->registry_entry->turn.rank) {
        set_timer(link->registry_entry);
    }
    tts_queue_go_on(&registry->tts_queue);
}
