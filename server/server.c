/* The engine thread: a libuv loop that reads the network's mail and runs the characters. */
#include "server/server.h"

#include "server/cast.h"
#include "server/network/network.h"

#include <stdio.h>

static const uint64_t mail_slice_nanoseconds = 2000000;
static const int stop_signals[] = {SIGINT, SIGTERM};

typedef struct {
    uv_loop_t loop;
    uv_async_t doorbell;
    uv_prepare_t before_sleep;
    uv_signal_t signals[COUNT_OF(stop_signals)];
    Exchange exchange;
    Cast cast;
    Network *network;
} Server;

/* A burst of messages is read in slices, so that frames go out in between. */
static void on_doorbell(uv_async_t *handle) {
    Server *server = handle->loop->data;
    uint64_t deadline = uv_hrtime() + mail_slice_nanoseconds;
    for (Mail *mail = NULL; (mail = exchange_take_mail(&server->exchange));) {
        cast_handle(&server->cast, mail);
        mail_destroy(mail);
        if (uv_hrtime() > deadline) {
            uv_async_send(handle);
            return;
        }
    }
}

/* One wake-up covers all the frames of a tick. */
static void on_before_sleep(uv_prepare_t *handle) {
    Server *server = handle->loop->data;
    if (exchange_has_news(&server->exchange)) {
        network_wake(server->network);
    }
}

static void close_handles(Server *server) {
    exchange_remove_doorbell(&server->exchange);
    cast_stop(&server->cast);
    uv_close((uv_handle_t *)&server->doorbell, NULL);
    uv_close((uv_handle_t *)&server->before_sleep, NULL);
}

/* The signal handles stay open to the end, so a second signal cannot cut the closing short. */
static void on_signal(uv_signal_t *handle, int number) {
    (void)number;
    uv_stop(handle->loop);
}

static void open_handles(Server *server) {
    uv_async_init(&server->loop, &server->doorbell, on_doorbell);
    uv_prepare_init(&server->loop, &server->before_sleep);
    uv_prepare_start(&server->before_sleep, on_before_sleep);
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++) {
        uv_signal_init(&server->loop, &server->signals[i]);
        uv_signal_start(&server->signals[i], on_signal, stop_signals[i]);
    }
}

static void finish_loop(Server *server) {
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++) {
        uv_close((uv_handle_t *)&server->signals[i], NULL);
    }
    uv_run(&server->loop, UV_RUN_DEFAULT);
    uv_loop_close(&server->loop);
}

static void announce(const Network *network, const Assets *assets) {
    printf("bmld is listening on ws://%s\n", network_address(network));
    if (assets_find(assets, "/")) {
        printf("The viewer is at http://%s/\n", network_address(network));
    }
    fflush(stdout);
}

bool server_run(const ServerOptions *options, const Wardrobe *wardrobe, const Assets *assets) {
    Server server = {0};
    int error = uv_loop_init(&server.loop);
    if (error) {
        fprintf(stderr, "bmld: cannot start: %s\n", uv_strerror(error));
        return false;
    }
    server.loop.data = &server;
    open_handles(&server);
    exchange_init(&server.exchange, &server.doorbell);
    cast_init(&server.cast, &server.loop, (Stage){wardrobe, .fps = options->fps},
              options->character);

    server.network = network_start(options, &server.exchange, assets);
    bool listened = server.network != NULL;
    if (listened) {
        announce(server.network, assets);
        uv_run(&server.loop, UV_RUN_DEFAULT);
    }
    close_handles(&server);
    network_stop(server.network);
    finish_loop(&server);
    cast_clear(&server.cast);
    exchange_clear(&server.exchange);
    return listened;
}
