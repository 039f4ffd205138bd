/* The engine thread: a libuv loop that handles messages and runs the characters. */
#include "server/server.h"

#include "server/common/log.h"
#include "server/dispatcher.h"
#include "server/engine/recording.h"

#include <errno.h>
#include <malloc.h>
#include <stdio.h>
#include <string.h>

/* A buffer this large goes back to the system when it is freed. By default, the allocator raises
 * the threshold to the size of the largest message so far. */
enum { MMAP_THRESHOLD_BYTES = 256 * 1024 };

static const int stop_signals[] = {SIGINT, SIGTERM};

/* A client that sends its character's frames to a VMC receiver. */
typedef struct {
    Client client;
    VmcSender *sender;
} VmcClient;

typedef struct {
    uv_loop_t loop;
    uv_prepare_t before_sleep;
    uv_signal_t signals[COUNT_OF(stop_signals)];
    Quotas quotas;
    MessageBus bus;
    Dispatcher dispatcher;
    Registry registry;
    ARRAY(VmcClient) vmc_clients;
} Server;

static void on_before_sleep(uv_prepare_t *handle) {
    Server *server = handle->loop->data;
    bus_wake_network(&server->bus);
}

/* Later signals are ignored, so they cannot cut the shutdown short. */
static void on_signal(uv_signal_t *handle, int number) {
    log_event("stopping", "signal=%s", sigabbrev_np(number));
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

static void open_engine(Server *server, const ServerOptions *options, const Resources *resources) {
    server->loop.data = server;
    server->quotas.limits = options->limits;
    uv_prepare_init(&server->loop, &server->before_sleep);
    uv_prepare_start(&server->before_sleep, on_before_sleep);
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++) {
        uv_signal_init(&server->loop, &server->signals[i]);
        uv_signal_start(&server->signals[i], on_signal, stop_signals[i]);
    }
    dispatcher_init(&server->dispatcher, &server->loop, &server->registry, resources->context,
                    options->recording != NULL);
    bus_init(&server->bus, &server->quotas, &server->dispatcher.wakeup);
    engine_init(&server->registry.engine, &resources->catalog, resources->context,
                &resources->settings, &server->quotas);
    registry_init(&server->registry, &server->loop, &server->bus);
}

static void close_engine(Server *server, Network *network) {
    dispatcher_stop(&server->dispatcher);
    registry_stop(&server->registry);
    uv_close((uv_handle_t *)&server->before_sleep, NULL);
    network_stop(network);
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
    engine_clear(&server->registry.engine);
    bus_clear(&server->bus);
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
    mallopt(M_MMAP_THRESHOLD, MMAP_THRESHOLD_BYTES);
    uptime_start();
    open_engine(&server, options, resources);
    Network *network = open_vmc_clients(&server, options)
                           ? network_start(&options->network, &server.bus, &resources->assets)
                           : NULL;
    bool started =
        network && begin_recording(&server.registry, options->recording, &resources->settings);
    if (started) {
        announce(network, &options->network, &resources->assets);
        uv_run(&server.loop, UV_RUN_DEFAULT);
    }
    close_engine(&server, network);
    return started;
}
