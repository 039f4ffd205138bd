#include "server/network/network.h"

#include "server/network/session.h"

#include <errno.h>
#include <netdb.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    MOST_CONNECTIONS = 16384,
    SPARE_DESCRIPTORS = 24,
    MOST_HEADER_BYTES = 32 * 1024, /* browsers send every localhost cookie, whatever the port */
};

static const BmlTime closing_patience = BML_SECOND;

struct Network {
    Switchboard switchboard; /* first: it is the context's user pointer */
    struct lws_context *context;
    uv_thread_t thread;
    atomic_bool must_quit;
    char address[sizeof "[]:65535" + NI_MAXHOST];
};

/* ---- Events ---- */

static Verdict on_wake(Call call) {
    bool is_overrun = false;
    for (Link *link = NULL;
         (link = exchange_take_flagged(call.switchboard->exchange, &is_overrun));) {
        if (is_overrun) {
            fprintf(stderr, "bmld: dropped a client with over %d bytes of unread replies\n",
                    MAX_BACKLOG_BYTES);
            lws_set_timeout(link->socket, PENDING_TIMEOUT_USER_OK, LWS_TO_KILL_ASYNC);
        } else {
            lws_callback_on_writable(link->socket);
        }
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
        [LWS_CALLBACK_HTTP_CONFIRM_UPGRADE] = websocket_confirm,
        [LWS_CALLBACK_ESTABLISHED] = websocket_open,
        [LWS_CALLBACK_RECEIVE] = websocket_receive,
        [LWS_CALLBACK_SERVER_WRITEABLE] = websocket_write,
        [LWS_CALLBACK_WS_PEER_INITIATED_CLOSE] = websocket_peer_closes,
        [LWS_CALLBACK_CLOSED] = session_end,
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

/* ---- Listening ---- */

/* Out of descriptors, libwebsockets would spin on accept. Below this limit it waits instead. */
static unsigned connection_limit(void) {
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    return limit.rlim_cur > MOST_CONNECTIONS + SPARE_DESCRIPTORS
               ? MOST_CONNECTIONS
               : (unsigned)limit.rlim_cur - SPARE_DESCRIPTORS;
}

/* libwebsockets does not say why it could not bind, so this tries the same and asks the system. */
static void explain_failure(const struct addrinfo *address, const char *host, int port) {
    int probe = socket(address->ai_family, SOCK_STREAM, 0);
    int error =
        probe < 0 || bind(probe, address->ai_addr, address->ai_addrlen) != 0 ? errno : EAGAIN;
    fprintf(stderr, "bmld: cannot listen on %s, port %d: %s\n", host, port,
            error == EADDRINUSE
                ? "the port is already in use; stop the other program, or pick another with --port"
                : strerror(error));
    if (probe >= 0) {
        close(probe);
    }
}

static bool listen_on(Network *network, const struct addrinfo *address, int port) {
    char numeric[NI_MAXHOST];
    getnameinfo(address->ai_addr, address->ai_addrlen, numeric, sizeof numeric, NULL, 0,
                NI_NUMERICHOST);
    bool is_ipv6 = address->ai_family == AF_INET6;
    bool is_any = strcmp(numeric, "0.0.0.0") == 0 || strcmp(numeric, "::") == 0;

    /* Without DISABLE_IPV6, an IPv4 address means every interface. Without the other two options,
     * a port that is taken goes unnoticed. */
    struct lws_context_creation_info info = {
        .iface = is_any ? NULL : numeric,
        .port = port,
        .protocols = protocols,
        .options = LWS_SERVER_OPTION_EXPLICIT_VHOSTS | LWS_SERVER_OPTION_FAIL_UPON_UNABLE_TO_BIND |
                   (is_ipv6 ? 0 : LWS_SERVER_OPTION_DISABLE_IPV6),
        .max_http_header_data = MOST_HEADER_BYTES,
        .fd_limit_per_thread = connection_limit(),
        .user = &network->switchboard,
        .gid = -1,
        .uid = -1,
    };
    lws_set_log_level(0, NULL);
    network->context = lws_create_context(&info);
    struct lws_vhost *vhost = network->context ? lws_create_vhost(network->context, &info) : NULL;
    if (!vhost) {
        explain_failure(address, numeric, port);
        return false;
    }
    snprintf(network->address, sizeof network->address, is_ipv6 ? "[%s]:%d" : "%s:%d", numeric,
             lws_get_vhost_listen_port(vhost));
    return true;
}

/* A name with addresses of both kinds, as "localhost" has, listens on the IPv4 one. */
static bool resolve_and_listen(Network *network, const char *host, int port) {
    char service[sizeof "65535"];
    snprintf(service, sizeof service, "%hu", (unsigned short)port);
    struct addrinfo *addresses = NULL;
    int error =
        getaddrinfo(host, service, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &addresses);
    if (error) {
        fprintf(stderr, "bmld: cannot listen on %s: %s\n", host, gai_strerror(error));
        return false;
    }
    const struct addrinfo *chosen = addresses;
    while (chosen->ai_family != AF_INET && chosen->ai_next) {
        chosen = chosen->ai_next;
    }
    bool listening = listen_on(network, chosen, port);
    freeaddrinfo(addresses);
    return listening;
}

static void destroy(Network *network) {
    if (network->context) {
        lws_context_destroy(network->context);
    }
    free(network);
}

Network *network_start(const ServerOptions *options, Exchange *exchange, const Assets *assets) {
    Network *network = memory_allocate(sizeof *network);
    network->switchboard.exchange = exchange;
    network->switchboard.assets = assets;
    network->switchboard.options = options;
    if (!resolve_and_listen(network, options->host, options->port)) {
        destroy(network);
        return NULL;
    }
    if (uv_thread_create(&network->thread, run, network) != 0) {
        abort();
    }
    return network;
}

const char *network_address(const Network *network) {
    return network->address;
}

void network_wake(Network *network) {
    lws_cancel_service(network->context);
}

void network_stop(Network *network) {
    if (!network) {
        return;
    }
    network->switchboard.is_closing = true;
    network_wake(network);
    exchange_await_closing(network->switchboard.exchange, closing_patience);
    network->must_quit = true;
    network_wake(network);
    uv_thread_join(&network->thread);
    destroy(network);
}
