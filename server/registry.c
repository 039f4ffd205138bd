#include "server/registry.h"

#include "server/common/log.h"
#include "server/engine/recording.h"

#include <assert.h>
#include <errno.h>
#include <search.h>
#include <string.h>
#include <unistd.h>

enum { HOUSEKEEPING_MILLISECONDS = 250, MAX_RECLAIMED_AT_ONCE = 1000 };

/* This many characters in a `cast`, or blocks in a `status`, cost one message of --max-rate. */
static const double listed_items_per_message = 10;

/* If a character waits longer than this to run, its clock is set back by the excess. If it caught
 * up instead, each run would take longer than the last, and stall every character. */
static const BmlTime longest_wait = MILLISECONDS(100);

typedef struct RegistryEntry {
    char name[MAX_NAME_BYTES + 1]; /* first, so that the tree can compare a name with an entry */
    Registry *registry;
    Instance instance;
    uv_timer_t timer;
    Task task;
    BmlTime lag; /* how far its clock is behind the daemon's */
    size_t connection_count;
    TokenBucket sender_post_bucket, watcher_post_bucket; /* POSTs have no lasting connection */
    RegistryEntries *unused;                             /* the list that it is on, or NULL */
    BmlTime unused_since;
    TAILQ_ENTRY(RegistryEntry) unused_link;
    Requester requester;
} RegistryEntry;

/* Updates `now`. It always increases, so a recording's times order its frames and messages. */
static BmlTime tick(Registry *registry) {
    registry->now = later(uptime(), registry->now + 1);
    return registry->now;
}

/* The present time on that character's clock. */
static BmlTime time_of(const RegistryEntry *entry) {
    return entry->registry->now - entry->lag;
}

static void record(Registry *registry, RecordedEntry entry) {
    if (registry->recording != NONE && !recording_add(registry->recording, entry)) {
        log_event("recording_ended", "cause=%s", log_quote(strerror(errno)).text);
        metric_add(METRIC_RECORDING_FAILURES, 1);
        close(registry->recording);
        registry->recording = NONE;
    }
}

/* ---- Waking ---- */

static void mark_unused(RegistryEntry *entry, bool is_unused) {
    Registry *registry = entry->registry;
    if (is_unused && !entry->unused) {
        entry->unused =
            entry->instance.has_changed ? &registry->unused_changed : &registry->unused_plain;
        entry->unused_since = registry->now;
        TAILQ_INSERT_TAIL(entry->unused, entry, unused_link);
    } else if (!is_unused && entry->unused) {
        TAILQ_REMOVE(entry->unused, entry, unused_link);
        entry->unused = NULL;
    }
}

static void on_timer(uv_timer_t *timer) {
    RegistryEntry *entry = timer->data;
    run_queue_add(&entry->registry->run_queue, &entry->task);
}

/* libuv counts whole milliseconds, so each wait is computed from an absolute deadline. It is never
 * 0: libuv would run such a timer again at once, and an overloaded daemon would never read
 * messages. */
static void set_timer(RegistryEntry *entry) {
    BmlTime deadline = instance_next_deadline(&entry->instance);
    mark_unused(entry, deadline == BML_NEVER && entry->connection_count == 0 &&
                           strcmp(entry->name, DEFAULT_CHARACTER) != 0);
    if (deadline == BML_NEVER) {
        uv_timer_stop(&entry->timer);
        return;
    }
    BmlTime wait = later(deadline + entry->lag - uptime_of_loop(entry->registry->loop), 0);
    uv_timer_start(&entry->timer, on_timer, (uint64_t)(wait / BML_MILLISECOND) + 1, 0);
}

static void note_request(RegistryEntry *entry) {
    BmlTime due = bml_character_request_due(entry->instance.character);
    pool_set_due(&entry->registry->voices, &entry->requester,
                 due == BML_NEVER ? due : due + entry->lag);
}

static void leave_run_queue(RegistryEntry *entry) {
    BmlTime lost = run_queue_remove(&entry->registry->run_queue, &entry->task) - longest_wait;
    if (lost <= 0) {
        return;
    }
    if (entry->lag == 0) {
        log_event("slowed", "character=%s", log_quote(entry->name).text);
    }
    entry->lag += lost;
    metric_add(METRIC_SLOWED_TURNS, 1);
}

static void run_character(Task *task) {
    RegistryEntry *entry = OWNER_OF(task, RegistryEntry, task);
    tick(entry->registry);
    BmlTime lateness = later(time_of(entry) - instance_next_deadline(&entry->instance), 0);
    metrics_note_lateness(lateness);
    leave_run_queue(entry);
    instance_advance(&entry->instance, time_of(entry));
    set_timer(entry);
    note_request(entry);
}

/* ---- The voice workers ---- */

static bool take_request(Requester *requester, BmlVoiceRequest *request) {
    RegistryEntry *entry = OWNER_OF(requester, RegistryEntry, requester);
    bool has_request = bml_character_take_request(entry->instance.character, request);
    note_request(entry);
    return has_request;
}

static void give_answer(Requester *requester, uint64_t ticket, const char *chunk,
                        const char *failure) {
    RegistryEntry *entry = OWNER_OF(requester, RegistryEntry, requester);
    Registry *registry = entry->registry;
    tick(registry);
    leave_run_queue(entry);
    failure = instance_answer(&entry->instance, ticket, chunk, failure, time_of(entry));
    metric_add(METRIC_VOICE_FAILURES, failure != NULL);
    if (registry->recording != NONE) {
        char *quoted = json_quote(failure ? failure : chunk);
        record(registry, (RecordedEntry){failure ? RECORDED_UNVOICED : RECORDED_VOICED,
                                         time_of(entry), entry->name, quoted, ticket});
        free(quoted);
    }
    set_timer(entry);
    note_request(entry);
}

/* ---- Creating and reclaiming ---- */

static int compare_names(const void *a, const void *b) {
    return strcmp(a, b);
}

static void free_entry(uv_handle_t *timer) {
    free(timer->data);
}

static void remove_entry(RegistryEntry *entry) {
    mark_unused(entry, false);
    pool_forget(&entry->registry->voices, &entry->requester);
    tdelete(entry, &entry->registry->by_name, compare_names);
    instance_clear(&entry->instance);
    uv_close((uv_handle_t *)&entry->timer, free_entry);
}

static void reclaim(RegistryEntry *entry) {
    assert(entry->connection_count == 0 && !entry->task.level);
    Registry *registry = entry->registry;
    if (entry->instance.has_changed) {
        log_event("reclaimed", "character=%s", log_quote(entry->name).text);
    }
    record(registry, (RecordedEntry){RECORDED_RECLAIMED, time_of(entry), .character = entry->name});
    metric_add(METRIC_CHARACTERS_RECLAIMED, 1);
    remove_entry(entry);
}

static void reclaim_expired(Registry *registry, RegistryEntries *unused, Limit timeout) {
    BmlTime cutoff = registry->now - quotas.of[timeout] * BML_SECOND;
    for (int count = 0; count < MAX_RECLAIMED_AT_ONCE && !TAILQ_EMPTY(unused) &&
                        TAILQ_FIRST(unused)->unused_since <= cutoff;
         count++) {
        reclaim(TAILQ_FIRST(unused));
    }
}

static void on_housekeeping(uv_timer_t *timer) {
    Registry *registry = timer->data;
    registry->bus->heartbeat = tick(registry);
    reclaim_expired(registry, &registry->unused_plain, LIMIT_UNUSED);
    reclaim_expired(registry, &registry->unused_changed, LIMIT_UNUSED_SHIFTED);
}

/* Reclaims an unused character if a new one needs its place. There is always room for the default
 * character. A watcher can displace only a character that has nothing to lose. */
static bool make_room(Registry *registry, const Connection *connection) {
    if (metric_read(METRIC_CHARACTERS) < quotas.of[LIMIT_CHARACTERS] ||
        strcmp(connection->character, DEFAULT_CHARACTER) == 0 ||
        tfind(connection->character, &registry->by_name, compare_names)) {
        return true;
    }
    RegistryEntry *unused = TAILQ_FIRST(&registry->unused_plain);
    unused = !unused && connection->may_send ? TAILQ_FIRST(&registry->unused_changed) : unused;
    if (unused) {
        reclaim(unused);
    }
    return unused != NULL;
}

/* Creates the entry if there is none. */
static RegistryEntry *entry_named(Registry *registry, const char *name) {
    RegistryEntry *const *found = tfind(name, &registry->by_name, compare_names);
    if (found) {
        return *found;
    }
    RegistryEntry *entry = memory_allocate(sizeof *entry);
    snprintf(entry->name, sizeof entry->name, "%s", name);
    entry->registry = registry;
    instance_init(&entry->instance, &registry->engine, entry->name);
    uv_timeval64_t date;
    uv_gettimeofday(&date);
    entry->instance.updates.created = date.tv_sec * BML_SECOND + date.tv_usec;
    uv_timer_init(registry->loop, &entry->timer);
    entry->timer.data = entry;
    memory_checked(tsearch(entry, &registry->by_name, compare_names));
    return entry;
}

/* ---- Starting and stopping ---- */

void registry_init(Registry *registry, uv_loop_t *loop, MessageBus *bus, const Resources *resources,
                   size_t max_voice_workers) {
    *registry = (Registry){loop, bus, .engine.resources = resources, .recording = NONE};
    TAILQ_INIT(&registry->engine.instances);
    TAILQ_INIT(&registry->unused_plain);
    TAILQ_INIT(&registry->unused_changed);
    pool_init(&registry->voices, loop,
              (PoolOptions){resources->voice_flags.items, resources->voice_flags.count,
                            max_voice_workers, take_request, give_answer});
    run_queue_init(&registry->run_queue, loop, run_character);
    uv_timer_init(loop, &registry->housekeeping);
    registry->housekeeping.data = registry;
    uv_timer_start(&registry->housekeeping, on_housekeeping, 0, HOUSEKEEPING_MILLISECONDS);
}

void registry_add_sampler(Registry *registry, const char *name, Client *client) {
    RegistryEntry *entry = entry_named(registry, name);
    tick(registry);
    instance_add_sampler(&entry->instance, client, time_of(entry));
    set_timer(entry);
}

void registry_stop(Registry *registry) {
    tick(registry);
    record(registry, (RecordedEntry){RECORDED_STOPPED, .time = registry->now});
    while (!TAILQ_EMPTY(&registry->engine.instances)) {
        RegistryEntry *entry =
            OWNER_OF(TAILQ_FIRST(&registry->engine.instances), RegistryEntry, instance);
        leave_run_queue(entry);
        if (entry->lag > 0) {
            record(registry,
                   (RecordedEntry){RECORDED_STOPPED, time_of(entry), .character = entry->name});
        }
        instance_stop(&entry->instance, time_of(entry));
        remove_entry(entry);
    }
    free(registry->engine.due_frames.items);
    pool_close(&registry->voices);
    run_queue_close(&registry->run_queue);
    uv_close((uv_handle_t *)&registry->housekeeping, NULL);
    if (registry->recording != NONE) {
        close(registry->recording);
    }
}

/* ---- Connections and messages ---- */

static void attach(Registry *registry, Connection *connection) {
    if (!make_room(registry, connection)) {
        connection_reject(connection, LIMIT_CHARACTERS);
        return;
    }
    connection->entry = entry_named(registry, connection->character);
    connection->entry->connection_count++;
    connection->client.is_watcher = !connection->may_send;
    if (!connection->is_http) {
        subscribers_add(&connection->entry->instance.subscribers, &connection->client);
    }
}

static void detach(Connection *connection) {
    assert(connection->entry->connection_count > 0);
    connection->entry->connection_count--;
    if (!connection->is_http) {
        subscribers_remove(&connection->entry->instance.subscribers, &connection->client);
    }
}

/* `ack` and `ping` are exempt from --max-rate: they cost less to handle than to refuse. */
static bool is_keepalive(const Request *request) {
    return !request->is_refused && (request->type == REQUEST_ACK || request->type == REQUEST_PING);
}

/* The cost against --max-rate, in messages. A long reply counts as several. */
static double cost_of(const Connection *connection, const Request *request) {
    int64_t items = 0;
    if (request->type == REQUEST_LIST) {
        items = metric_read(METRIC_CHARACTERS);
    } else if (request->type == REQUEST_QUERY || request->subscription.outlines) {
        items = earlier((int64_t)bml_character_queue(connection->entry->instance.character).blocks,
                        BML_MAX_LISTED_BLOCKS);
    } else if (request->type == REQUEST_CHECK) {
        items = (int64_t)request->parts.count;
    }
    return 1 + (double)items / listed_items_per_message;
}

static TokenBucket *bucket_of(Connection *connection) {
    if (!connection->is_http) {
        return &connection->bucket;
    }
    return connection->may_send ? &connection->entry->sender_post_bucket
                                : &connection->entry->watcher_post_bucket;
}

/* Refuses a request that is past the rate or not allowed. Returns the HTTP status. */
static HttpStatus check_sender(Registry *registry, Connection *connection, Request *request) {
    if (!is_keepalive(request) &&
        !token_bucket_take(bucket_of(connection), cost_of(connection, request),
                           (double)quotas.of[LIMIT_RATE], registry->now)) {
        request_refuse(request, NULL, "%s", quotas_refuse(LIMIT_RATE, connection->character).text);
        return STATUS_TOO_MANY_REQUESTS;
    }
    if ((request_changes_character(request) || request->type == REQUEST_CHECK) &&
        !connection->may_send) {
        metric_add(METRIC_DENIALS, 1);
        request_refuse(request, NULL, "%s", WATCH_ONLY_ERROR);
        return STATUS_FORBIDDEN;
    }
    return STATUS_OK;
}

static void receive(Registry *registry, Connection *connection, InboxItem *item) {
    RegistryEntry *entry = connection->entry;
    Request *request = item->request;
    assert(request);
    HttpStatus status = check_sender(registry, connection, request);
    if (request->envelope.at != BML_NEVER && !request->is_refused) {
        report_add(&request->issues, PATH_KEY(NULL, "at"),
                   "\"at\" is for bmld render; here a message takes effect when it arrives");
    }
    leave_run_queue(entry);
    const AvatarEntry *avatar = entry->instance.avatar;
    bool done = instance_receive(&entry->instance, &connection->client, request, time_of(entry));
    if (entry->instance.avatar != avatar) {
        pool_forget(&registry->voices, &entry->requester);
    }
    metric_add(METRIC_MESSAGES, 1);
    metric_add(METRIC_ERRORS, !done);
    if (done && request->type == REQUEST_HEAR && registry->recording != NONE) {
        char *cues = bml_character_cues(entry->instance.character);
        item->quoted = json_quote(cues);
        free(cues);
    }
    if (status == STATUS_OK && connection->may_send && !is_keepalive(request) &&
        request->type != REQUEST_CHECK) {
        record(registry, (RecordedEntry){done ? RECORDED_MESSAGE : RECORDED_REFUSED, time_of(entry),
                                         connection->character, .message = item->quoted});
    }
    if (connection->is_http) {
        connection_answer(connection, status == STATUS_OK && !done ? STATUS_BAD_REQUEST : status);
    }
}

void registry_handle(Registry *registry, InboxItem *item) {
    Connection *connection = item->connection;
    tick(registry);
    if (item->kind == INBOX_OPENED) {
        attach(registry, connection);
    } else if (connection->entry && item->kind == INBOX_CLOSED) {
        detach(connection);
    } else if (connection->entry && connection->close_code == CLOSE_NONE) {
        receive(registry, connection, item);
    }
    if (connection->entry && !connection->entry->task.level) {
        set_timer(connection->entry);
    }
    if (connection->entry) {
        note_request(connection->entry);
    }
}
