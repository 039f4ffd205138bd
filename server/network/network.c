#include "server/network/network.h"

#include "server/network/listener.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    MOST_HEADER_BYTES = 32 * 1024, /* browsers send every localhost cookie, whatever the port */
    HANDSHAKE_SECONDS = 10,
    LEAVING_SECONDS = 10, /* for a client that is dismissed to read why */
};

static const BmlTime closing_patience = BML_SECOND;

struct Network {
    Switchboard switchboard; /* first: it is the context's user pointer */
    Listener listener;
    lws_retry_bo_t idle_policy;
    struct lws_context *context;
    uv_thread_t thread;
    atomic_bool must_quit;
};

/* ---- Events ---- */

static Verdict on_wake(Call call) {
    for (News news; (news = exchange_take_news(call.switchboard->exchange)).link;) {
        struct lws *socket = news.link->socket;
        if (news.may_read_again) {
            lws_rx_flow_control(socket, 1);
        }
        if (news.is_leaving) {
            lws_set_timeout(socket, PENDING_TIMEOUT_USER_OK, LEAVING_SECONDS);
        }
        lws_callback_on_writable(socket);
    }
    if (call.switchboard->is_closing) {
        lws_callback_on_writable_all_protocol(lws_get_context(call.socket),
                                              lws_get_protocol(call.socket));
    }
    return KEEP_OPEN;
}

static int on_event(struct lws *socket, enum lws_callback_reasons reason, void *session,
                    void *bytes, size_t length) {
    static Verdict (*const handlers[])(Call) = {
        [LWS_CALLBACK_EVENT_WAIT_CANCELLED] = on_wake,
        [LWS_CALLBACK_RAW_RX_FILE] = listener_accept,
        [LWS_CALLBACK_TIMER] = listener_resume,
        [LWS_CALLBACK_HTTP_CONFIRM_UPGRADE] = websocket_confirm,
        [LWS_CALLBACK_ESTABLISHED] = websocket_open,
        [LWS_CALLBACK_RECEIVE] = websocket_receive,
        [LWS_CALLBACK_SERVER_WRITEABLE] = websocket_write,
        [LWS_CALLBACK_WS_PEER_INITIATED_CLOSE] = websocket_peer_closes,
        [LWS_CALLBACK_CLOSED] = websocket_closed,
        [LWS_CALLBACK_HTTP] = http_begin,
        [LWS_CALLBACK_HTTP_BODY] = http_receive,
        [LWS_CALLBACK_HTTP_BODY_COMPLETION] = http_complete,
        [LWS_CALLBACK_HTTP_WRITEABLE] = http_write,
        [LWS_CALLBACK_HTTP_DROP_PROTOCOL] = session_end,
        [LWS_CALLBACK_CLOSED_HTTP] = session_end,
    };
    if (reason >= COUNT_OF(handlers) || !handlers[reason]) {
        return KEEP_OPEN;
    }
    return handlers[reason](
        (Call){socket, session, lws_context_user(lws_get_context(socket)), bytes, length});
}

static const struct lws_protocols protocols[] = {
    {.name = "bmld",
     .callback = on_event,
     .per_session_data_size = sizeof(Session),
     .tx_packet_size = LARGEST_SEND_BYTES},
    {0},
};

static void run(void *argument) {
    Network *network = argument;
    while (!network->must_quit && lws_service(network->context, 0) >= 0) {
    }
}

/* Any thread may call it. */
static void wake(void *network) {
    lws_cancel_service(((Network *)network)->context);
}

/* ---- Starting and stopping ---- */

static struct lws_vhost *create_host(Network *network, const NetworkOptions *options) {
    uint16_t silence = (uint16_t)network->switchboard.exchange->quotas->limits.of[LIMIT_SILENCE];
    network->idle_policy =
        (lws_retry_bo_t){.secs_since_valid_ping = (uint16_t)later(silence / 2, 1),
                         .secs_since_valid_hangup = (uint16_t)later(silence, 2)};
    unsigned handshake_seconds = (unsigned)earlier(HANDSHAKE_SECONDS, silence);
    struct lws_context_creation_info info = {
        .port = CONTEXT_PORT_NO_LISTEN_SERVER,
        .protocols = protocols,
        .options = LWS_SERVER_OPTION_EXPLICIT_VHOSTS |
                   (options->certificate ? LWS_SERVER_OPTION_DO_SSL_GLOBAL_INIT : 0),
        .ssl_cert_filepath = options->certificate,
        .ssl_private_key_filepath = options->key,
        .alpn = "http/1.1",
        .max_http_header_data = MOST_HEADER_BYTES,
        .timeout_secs = handshake_seconds,
        .timeout_secs_ah_idle = handshake_seconds,
        .retry_and_idle_policy = &network->idle_policy,
        .user = &network->switchboard,
        .gid = -1,
        .uid = -1,
    };
    lws_set_log_level(0, NULL);
    network->context = lws_create_context(&info);
    return network->context ? lws_create_vhost(network->context, &info) : NULL;
}

/* From here on, libwebsockets closes the listener. */
static bool serve_listener(Network *network, const NetworkOptions *options) {
    struct lws_vhost *host = create_host(network, options);
    if (!host) {
        close(network->listener.descriptor);
    }
    lws_sock_file_fd_type listener = {.filefd = network->listener.descriptor};
    if (host && lws_adopt_descriptor_vhost(host, LWS_ADOPT_RAW_FILE_DESC, listener, "bmld", NULL)) {
        return true;
    }
    if (options->certificate) {
        fprintf(stderr, "bmld: %s and %s are not a certificate and its unencrypted key, as PEM\n",
                options->certificate, options->key);
    } else {
        fputs("bmld: cannot start libwebsockets\n", stderr);
    }
    return false;
}

static void destroy(Network *network) {
    if (network->context) {
        lws_context_destroy(network->context);
    }
    free(network);
}

Network *network_start(const NetworkOptions *options, Exchange *exchange, const Assets *assets) {
    Network *network = memory_allocate(sizeof *network);
    network->switchboard = (Switchboard){options, exchange, .assets = assets};
    listener_reserve_descriptors(&exchange->quotas->limits);
    network->listener = listener_open(options);
    if (network->listener.descriptor == NONE || !serve_listener(network, options)) {
        destroy(network);
        return NULL;
    }
    exchange->wake_network = wake;
    exchange->network = network;
    if (uv_thread_create(&network->thread, run, network) != 0) {
        abort();
    }
    return network;
}

const char *network_address(const Network *network) {
    return network->listener.address;
}

void network_stop(Network *network) {
    if (!network) {
        return;
    }
    network->switchboard.is_closing = true;
    wake(network);
    exchange_await_closing(network->switchboard.exchange, closing_patience);
    network->must_quit = true;
    wake(network);
    uv_thread_join(&network->thread);
    destroy(network);
}
