/* The engine thread: a libuv loop that takes items from the connections' inboxes, parses their
 * messages, and passes them to the registry, which runs the characters. */
#include "server/server.h"

#include "base/json/field.h"
#include "base/xml/document.h"
#include "server/common/log.h"
#include "server/engine/recording.h"
#include "server/registry.h"

#include <errno.h>
#include <malloc.h>
#include <stdio.h>
#include <string.h>

/* A buffer this large goes back to the system when it is freed. By default, the allocator raises
 * the threshold to the size of the largest message so far. */
enum { MMAP_THRESHOLD_BYTES = 256 * 1024 };

enum { HUGE_MESSAGE_BYTES = 64 * 1024, TRIM_AFTER_BYTES = 256 * 1024 };

/* A burst of messages is read in slices, so that frames go out in between. */
static const BmlTime slice = MILLISECONDS(1);

static const int stop_signals[] = {SIGINT, SIGTERM};

/* A client that sends its character's frames to a VMC receiver. */
typedef struct {
    Client client;
    VmcSender *sender;
} VmcClient;

/* A long message takes many frames' time to parse, so it is parsed in libuv's thread pool while
 * the rest of its sender's inbox waits. Parsing one at a time bounds the memory that it takes. */
typedef struct {
    STAILQ_HEAD(, InboxItem) items; /* the first is being parsed */
    uv_work_t work;
} ParseQueue;

typedef struct {
    const ServerOptions *options;
    const Resources *resources;
    uv_loop_t loop; /* its `data` is the server */
    uv_prepare_t before_sleep;
    uv_signal_t signals[COUNT_OF(stop_signals)];
    MessageBus bus;
    ParseQueue
        long_messages; /* separate, so that a long sign does not wait for megabytes of audio */
    ParseQueue huge_messages;
    Registry registry;
    ARRAY(VmcClient) vmc_clients;
    bool is_signalled, is_stopped;
} Server;

/* ---- From the inboxes to the registry ---- */

/* The text as a JSON string, or NULL if it cannot be one. XML is decoded to UTF-8 first. */
static char *quote(BmlBytes text) {
    BmlBytes decoded = xml_begins(text) ? xml_decode_quietly(text) : (BmlBytes){0};
    text = decoded.data ? decoded : text;
    bool is_text = strlen(text.data) == text.length && text_is_utf8(text.data);
    char *quoted = is_text ? json_quote(text.data) : NULL;
    free((char *)decoded.data);
    return quoted;
}

/* Returns whether `json` had any. `key` is the nearest one above it, which may give its type. */
static bool remove_heard_sound(cJSON *json, const char *key) {
    const cJSON *type = cJSON_IsObject(json) ? json_member(json, "type") : NULL;
    bool is_hear =
        cJSON_IsObject(json) && token_is(type ? json_token(type) : token_of(key), "hear");
    cJSON *audio = is_hear ? (cJSON *)json_member(json, "audio") : NULL;
    bool had_sound = audio != NULL;
    cJSON_Delete(cJSON_DetachItemViaPointer(json, audio));
    for (cJSON *child = json->child; child; child = child->next) {
        had_sound |= remove_heard_sound(child, child->string ? child->string : key);
    }
    return had_sound;
}

/* The other person's voice is never recorded. The registry adds the cues of a `hear`. A message
 * that is refused may have been meant for one, and so may a part of a block that gets a warning. */
static char *quote_for_recording(const Request *request, BmlBytes text) {
    bool is_suspect = request->issues.issues.count > 0 && strcasestr(text.data, "audio");
    if (request->type == REQUEST_HEAR || (is_suspect && request->is_refused)) {
        return NULL;
    }
    cJSON *json = is_suspect ? cJSON_ParseWithLength(text.data, text.length) : NULL;
    char *cleaned = json && remove_heard_sound(json, "") ? cJSON_PrintUnformatted(json) : NULL;
    char *quoted = cleaned ? json_quote(cleaned) : quote(text);
    cJSON_free(cleaned);
    cJSON_Delete(json);
    return quoted;
}

static void parse(const Server *server, InboxItem *item) {
    BmlBytes text = {item->text, item->length};
    item->request = request_parse(server->resources->context, text, (TextPosition){1, 1});
    item->quoted = server->options->recording ? quote_for_recording(item->request, text) : NULL;
}

/* A JSON tree is up to forty times its text's size, and the allocator would keep that memory. */
static void on_work(uv_work_t *work) {
    InboxItem *item = work->data;
    parse(work->loop->data, item);
    if (item->length > TRIM_AFTER_BYTES) {
        malloc_trim(0);
    }
}

static void on_work_done(uv_work_t *work, int status) {
    (void)status;
    Server *server = work->loop->data;
    ParseQueue *queue = OWNER_OF(work, ParseQueue, work);
    do {
        InboxItem *item = STAILQ_FIRST(&queue->items);
        STAILQ_REMOVE_HEAD(&queue->items, next);
        if (!server->is_stopped) {
            registry_handle(&server->registry, item);
        }
        inbox_item_finish(item);
    } while (server->is_stopped && !STAILQ_EMPTY(&queue->items));
    work->data = STAILQ_FIRST(&queue->items);
    if (work->data) {
        uv_queue_work(&server->loop, work, on_work, on_work_done);
    }
}

static void dispatch(Server *server, InboxItem *item) {
    if (item->length > SHORT_MESSAGE_BYTES) {
        ParseQueue *queue =
            item->length > HUGE_MESSAGE_BYTES ? &server->huge_messages : &server->long_messages;
        STAILQ_INSERT_TAIL(&queue->items, item, next);
        if (item == STAILQ_FIRST(&queue->items)) {
            queue->work.data = item;
            uv_queue_work(&server->loop, &queue->work, on_work, on_work_done);
        }
        return;
    }
    if (item->text) {
        parse(server, item);
    }
    registry_handle(&server->registry, item);
    inbox_item_finish(item);
}

static void on_items(uv_async_t *wakeup) {
    Server *server = wakeup->loop->data;
    BmlTime deadline = uptime() + slice;
    for (InboxItem *item = NULL; (item = bus_take_item(&server->bus));) {
        dispatch(server, item);
        if (uptime() > deadline) {
            uv_async_send(wakeup);
            return;
        }
    }
}

static void on_before_sleep(uv_prepare_t *handle) {
    Server *server = handle->loop->data;
    bus_wake_network(&server->bus);
}

/* ---- Starting and stopping ---- */

/* Later signals are ignored, so they cannot cut the shutdown short. */
static void on_signal(uv_signal_t *handle, int number) {
    log_event("stopping", "signal=%s", sigabbrev_np(number));
    ((Server *)handle->loop->data)->is_signalled = true;
    uv_stop(handle->loop);
}

static void send_vmc_frame(Client *client, const AvatarEntry *entry, const BmlCharacter *character,
                           BmlTime time) {
    vmc_send(OWNER_OF(client, VmcClient, client)->sender, entry->avatar, character, time);
}

static bool open_vmc_clients(Server *server, const ServerOptions *options) {
    ARRAY_FOREACH(target, options->vmc) {
        VmcSender *sender =
            vmc_open(target, options->expressions ? options->expressions : EXPRESSIONS_BOTH);
        if (!sender) {
            return false;
        }
        ARRAY_PUSH(server->vmc_clients, (VmcClient){{.on_frame = send_vmc_frame}, sender});
    }
    for (size_t i = 0; i < server->vmc_clients.count; i++) {
        const char *name = options->vmc.items[i].character;
        registry_add_sampler(&server->registry, name ? name : DEFAULT_CHARACTER,
                             &server->vmc_clients.items[i].client);
    }
    return true;
}

static void open_engine(Server *server) {
    server->loop.data = server;
    uv_prepare_init(&server->loop, &server->before_sleep);
    uv_prepare_start(&server->before_sleep, on_before_sleep);
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++) {
        uv_signal_init(&server->loop, &server->signals[i]);
        uv_signal_start(&server->signals[i], on_signal, stop_signals[i]);
    }
    STAILQ_INIT(&server->long_messages.items);
    STAILQ_INIT(&server->huge_messages.items);
    bus_init(&server->bus, &server->loop, on_items);
    registry_init(&server->registry, &server->loop, &server->bus, server->resources,
                  (size_t)server->options->voice_workers);
}

static void close_engine(Server *server, Network *network) {
    server->is_stopped = true;
    registry_stop(&server->registry);
    uv_close((uv_handle_t *)&server->before_sleep, NULL);
    network_stop(network);
    uv_close((uv_handle_t *)&server->bus.engine_wakeup, NULL);
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++) {
        uv_close((uv_handle_t *)&server->signals[i], NULL);
        signal(stop_signals[i], SIG_IGN);
    }
    uv_run(&server->loop, UV_RUN_DEFAULT);
    uv_loop_close(&server->loop);
    ARRAY_FOREACH(vmc, server->vmc_clients) {
        vmc_close(vmc->sender);
    }
    free(server->vmc_clients.items);
    for (InboxItem *item = NULL; (item = bus_take_item(&server->bus));) {
        inbox_item_finish(item);
    }
}

/* Called after listening, so that a second daemon on the same port leaves the file alone. */
static bool begin_recording(Registry *registry, const char *path, const RunSettings *settings) {
    registry->recording = path ? recording_create(path, settings) : NONE;
    if (path && registry->recording == NONE) {
        fprintf(stderr, "bmld: cannot record to %s: %s\n", path, strerror(errno));
        return false;
    }
    return true;
}

/* Whoever started the daemon may be waiting to read its address. */
static bool is_announced(void) {
    bool has_failed = ferror(stdout);
    if (has_failed) {
        perror("bmld: cannot write standard output");
        clearerr(stdout);
    }
    return !has_failed;
}

static bool start_voices(Server *server) {
    VoicePool *pool = &server->registry.voices;
    bool has_started = pool_start(pool, &server->is_signalled);
    if (pool->start_failure) {
        fprintf(stderr, "bmld: %s\n", pool->start_failure);
    }
    server->registry.engine.voices = pool->voices;
    return has_started;
}

bool server_run(const ServerOptions *options, const Resources *resources) {
    Server server = {options, .resources = resources};
    int error = uv_loop_init(&server.loop);
    if (error) {
        fprintf(stderr, "bmld: cannot start: %s\n", uv_strerror(error));
        return false;
    }
    mallopt(M_MMAP_THRESHOLD, MMAP_THRESHOLD_BYTES);
    uptime_start();
    quotas = options->limits;
    open_engine(&server);
    Network *network = start_voices(&server) && open_vmc_clients(&server, options)
                           ? network_start(&options->network, &server.bus, &resources->assets)
                           : NULL;
    bool started =
        network && begin_recording(&server.registry, options->recording, &resources->settings);
    if (started) {
        network_announce(network);
        started = is_announced();
    }
    if (started) {
        uv_run(&server.loop, UV_RUN_DEFAULT);
    }
    close_engine(&server, network);
    return started;
}
