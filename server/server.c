/* The engine thread: a libuv loop that reads the network's mail and runs the characters. */
#include "server/server.h"

#include "server/common/log.h"
#include "server/intake.h"
#include "server/network/network.h"

#include <errno.h>
#include <malloc.h>
#include <stdio.h>
#include <string.h>

/* A buffer this large goes back to the system when it is freed. Left alone, the allocator raises
 * this size to that of the largest message so far. */
enum { RETURNED_BYTES = 256 * 1024 };

static const int stop_signals[] = {SIGINT, SIGTERM};

/* A client that passes its character on to a VMC receiver. */
typedef struct {
    Client client;
    VmcSender *sender;
} Relay;

typedef struct {
    uv_loop_t loop;
    uv_prepare_t before_sleep;
    uv_signal_t signals[COUNT_OF(stop_signals)];
    Quotas quotas;
    Exchange exchange;
    Intake intake;
    Registry registry;
    ARRAY(Relay) relays;
} Server;

static void on_before_sleep(uv_prepare_t *handle) {
    Server *server = handle->loop->data;
    exchange_dispatch(&server->exchange);
}

/* A second signal does nothing, so it cannot cut the closing short. */
static void on_signal(uv_signal_t *handle, int number) {
    log_event("stopping", "signal=%s", sigabbrev_np(number));
    uv_stop(handle->loop);
}

static void relay_pose(Client *client, const AvatarEntry *avatar_entry,
                       const BmlCharacter *character, BmlTime time) {
    vmc_send(OWNER_OF(client, Relay, client)->sender, avatar_entry->avatar, character, time);
}

static bool open_relays(Server *server, const ServerOptions *options) {
    ARRAY_FOREACH(target, options->vmc) {
        VmcSender *sender =
            vmc_open(target, options->expressions ? options->expressions : EXPRESSIONS_BOTH);
        if (!sender) {
            return false;
        }
        ARRAY_PUSH(server->relays, (Relay){{.film = relay_pose}, sender});
    }
    for (size_t i = 0; i < server->relays.count; i++) {
        const char *name = options->vmc.items[i].character;
        registry_film(&server->registry, name ? name : DEFAULT_CHARACTER,
                      &server->relays.items[i].client);
    }
    return true;
}

static void open_engine(Server *server, const ServerOptions *options, const Resources *resources) {
    server->loop.data = server;
    server->quotas.limits = options->limits;
    uv_prepare_init(&server->loop, &server->before_sleep);
    uv_prepare_start(&server->before_sleep, on_before_sleep);
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++) {
        uv_signal_init(&server->loop, &server->signals[i]);
        uv_signal_start(&server->signals[i], on_signal, stop_signals[i]);
    }
    intake_init(&server->intake, &server->loop, &server->registry, resources->context,
                options->recording != NULL);
    exchange_init(&server->exchange, &server->quotas, &server->intake.doorbell);
    engine_init(&server->registry.engine, &resources->catalog, resources->context,
                &resources->setup, &server->quotas);
    registry_init(&server->registry, &server->loop, &server->exchange);
}

static void close_engine(Server *server, Network *network) {
    intake_stop(&server->intake);
    registry_stop(&server->registry);
    uv_close((uv_handle_t *)&server->before_sleep, NULL);
    network_stop(network);
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++) {
        uv_close((uv_handle_t *)&server->signals[i], NULL);
        signal(stop_signals[i], SIG_IGN);
    }
    uv_run(&server->loop, UV_RUN_DEFAULT);
    uv_loop_close(&server->loop);
    ARRAY_FOREACH(relay, server->relays) {
        vmc_close(relay->sender);
    }
    free(server->relays.items);
    engine_clear(&server->registry.engine);
    exchange_clear(&server->exchange);
}

/* Only once it listens, so that a second daemon on a taken port leaves the first one's file alone.
 */
static bool begin_recording(Registry *registry, const char *path, const Setup *setup) {
    registry->recording = path ? recording_create(path, setup) : NONE;
    if (path && registry->recording == NONE) {
        fprintf(stderr, "bmld: cannot record to %s: %s\n", path, strerror(errno));
        return false;
    }
    return true;
}

static void announce(const Network *network, const NetworkOptions *options, const Assets *assets) {
    const char *secure = options->certificate ? "s" : "";
    printf("bmld is listening on ws%s://%s\n", secure, network_address(network));
    if (assets_find(assets, "/")) {
        printf("The viewer is at http%s://%s/%s\n", secure, network_address(network),
               options->access.send_token ? " (add #token=... to it)" : "");
    }
    fflush(stdout);
}

bool server_run(const ServerOptions *options, const Resources *resources) {
    Server server = {0};
    int error = uv_loop_init(&server.loop);
    if (error) {
        fprintf(stderr, "bmld: cannot start: %s\n", uv_strerror(error));
        return false;
    }
    signal(SIGXFSZ, SIG_IGN); /* a recording that outgrows `ulimit -f` fails like any other */
    mallopt(M_MMAP_THRESHOLD, RETURNED_BYTES);
    uptime_start();
    open_engine(&server, options, resources);
    Network *network = open_relays(&server, options)
                           ? network_start(&options->network, &server.exchange, &resources->assets)
                           : NULL;
    bool started =
        network && begin_recording(&server.registry, options->recording, &resources->setup);
    if (started) {
        announce(network, &options->network, &resources->assets);
        uv_run(&server.loop, UV_RUN_DEFAULT);
    }
    close_engine(&server, network);
    return started;
}
