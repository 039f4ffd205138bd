#include "server/network/network.h"

#include "server/common/log.h"
#include "server/network/http.h"
#include "server/network/websocket.h"

#include <errno.h>
#include <inttypes.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    MAX_HEADER_BYTES = 32 * 1024, /* browsers send every localhost cookie, whatever the port */
    HANDSHAKE_SECONDS = 10,
    CLOSING_SECONDS = 10,    /* for a rejected client to read the error */
    SPARE_DESCRIPTORS = 512, /* for handshakes, downloads and refusals */
    MAX_ACCEPTED_AT_ONCE = 64,
    UNSENT_BYTES = 16 * 1024, /* the kernel would keep megabytes of stale frames for each client */
};

static const BmlTime closing_timeout = BML_SECOND;
static const BmlTime pause_when_exhausted = MILLISECONDS(100);

/* ---- The listening socket ----
 *
 * libwebsockets' own listener is not used. It cannot say why a port failed, and it either spins
 * when descriptors run out or searches every socket for each event. */

/* Raises the process's limit on descriptors to suit --max-connections, or else lowers that. */
static void reserve_descriptors(void) {
    int64_t *connections = &quotas.of[LIMIT_CONNECTIONS];
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    rlim_t wanted = (rlim_t)*connections + SPARE_DESCRIPTORS;
    limit.rlim_cur = wanted < limit.rlim_max ? wanted : limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
    if (limit.rlim_cur < wanted) {
        const int64_t own_descriptors = 16;
        int64_t usable = (int64_t)limit.rlim_cur - own_descriptors;
        *connections = earlier(*connections, usable - earlier(usable / 8, SPARE_DESCRIPTORS));
        log_event("few_descriptors", "hard_limit=%ju max_connections=%" PRId64,
                  (uintmax_t)limit.rlim_max, *connections);
    }
}

static bool is_loopback(const struct sockaddr *address) {
    if (address->sa_family == AF_INET6) {
        return IN6_IS_ADDR_LOOPBACK(&((const struct sockaddr_in6 *)address)->sin6_addr);
    }
    return ntohl(((const struct sockaddr_in *)address)->sin_addr.s_addr) >> IN_CLASSA_NSHIFT ==
           IN_LOOPBACKNET;
}

/* Accepted sockets inherit the options. */
static int bind_to(const struct addrinfo *address) {
    static const struct {
        int level, name, value;
    } settings[] = {
        {SOL_SOCKET, SO_REUSEADDR, 1},
        {IPPROTO_TCP, TCP_NODELAY, 1},
        {IPPROTO_TCP, TCP_NOTSENT_LOWAT, UNSENT_BYTES},
    };
    int descriptor = socket(address->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (descriptor == NONE) {
        return NONE;
    }
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        setsockopt(descriptor, settings[i].level, settings[i].name, &settings[i].value,
                   sizeof(int));
    }
    if (bind(descriptor, address->ai_addr, address->ai_addrlen) != 0 ||
        listen(descriptor, SOMAXCONN) != 0) {
        close(descriptor);
        return NONE;
    }
    return descriptor;
}

static int listen_on(const struct addrinfo *address, const NetworkOptions *options) {
    if (!is_loopback(address->ai_addr) && !options->access.send_token &&
        !options->access.is_insecure) {
        fprintf(stderr,
                "bmld: on %s, anyone who can reach the port could drive the characters; set a "
                "token with --send-token or BMLD_SEND_TOKEN, or else pass --insecure\n",
                options->host);
        return NONE;
    }
    int listener = bind_to(address);
    if (listener == NONE) {
        fprintf(
            stderr, "bmld: cannot listen on %s, port %d: %s\n", options->host, (int)options->port,
            errno == EADDRINUSE
                ? "the port is already in use; stop the other program, or pick another with --port"
                : strerror(errno));
    }
    return listener;
}

/* Returns NONE after saying why on standard error. IPv4 is preferred for a name that has both kinds
 * of address, as "localhost" has. */
static int listener_open(const NetworkOptions *options) {
    char service[sizeof "65535"];
    snprintf(service, sizeof service, "%hu", (unsigned short)options->port);
    struct addrinfo *addresses = NULL;
    int error = getaddrinfo(options->host, service, &(struct addrinfo){.ai_socktype = SOCK_STREAM},
                            &addresses);
    if (error) {
        fprintf(stderr, "bmld: cannot listen on %s: %s\n", options->host, gai_strerror(error));
        return NONE;
    }
    const struct addrinfo *chosen = addresses;
    while (chosen->ai_family != AF_INET && chosen->ai_next) {
        chosen = chosen->ai_next;
    }
    int listener = listen_on(chosen, options);
    freeaddrinfo(addresses);
    return listener;
}

/* When descriptors run out, accepting pauses, and clients wait in the kernel's backlog. */
static EventResult listener_accept(SocketEvent event) {
    for (int i = 0; i < MAX_ACCEPTED_AT_ONCE; i++) {
        int descriptor =
            accept4(lws_get_socket_fd(event.socket), NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
        if (descriptor == NONE) {
            break;
        }
        lws_adopt_socket_vhost(lws_get_vhost(event.socket), descriptor);
        event.network->is_out_of_descriptors = false;
        errno = 0;
    }
    if (errno == EMFILE || errno == ENFILE || errno == ENOBUFS || errno == ENOMEM) {
        if (!event.network->is_out_of_descriptors) {
            log_event("not_accepting", "cause=%s", log_quote(strerror(errno)).text);
        }
        event.network->is_out_of_descriptors = true;
        lws_rx_flow_control(event.socket, 0);
        lws_set_timer_usecs(event.socket, pause_when_exhausted);
    }
    return KEEP_OPEN;
}

static EventResult listener_resume(SocketEvent event) {
    lws_rx_flow_control(event.socket, 1);
    return KEEP_OPEN;
}

/* ---- Events ---- */

static EventResult on_wake(SocketEvent event) {
    for (ConnectionUpdate update; (update = bus_take_update(event.network->bus)).connection;) {
        struct lws *socket = update.connection->socket;
        if (update.resumes_reading) {
            lws_rx_flow_control(socket, 1);
        }
        if (update.is_closing) {
            lws_set_timeout(socket, PENDING_TIMEOUT_USER_OK, CLOSING_SECONDS);
        }
        lws_callback_on_writable(socket);
    }
    if (event.network->is_closing) {
        lws_callback_on_writable_all_protocol(lws_get_context(event.socket),
                                              lws_get_protocol(event.socket));
    }
    return KEEP_OPEN;
}

static int on_event(struct lws *socket, enum lws_callback_reasons reason, void *session,
                    void *bytes, size_t length) {
    static EventResult (*const handlers[])(SocketEvent) = {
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
        (SocketEvent){socket, session, lws_context_user(lws_get_context(socket)), bytes, length});
}

static const struct lws_protocols protocols[] = {
    {.name = "bmld",
     .callback = on_event,
     .per_session_data_size = sizeof(Session),
     .tx_packet_size = MAX_SEND_BYTES},
    {0},
};

static void run(void *argument) {
    Network *network = argument;
    while (!network->must_quit && lws_service(network->bus->sockets, 0) >= 0) {
    }
}

/* ---- Starting and stopping ---- */

static struct lws_vhost *create_host(Network *network, const NetworkOptions *options) {
    uint16_t silence = (uint16_t)quotas.of[LIMIT_SILENCE];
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
        .max_http_header_data = MAX_HEADER_BYTES,
        .timeout_secs = handshake_seconds,
        .timeout_secs_ah_idle = handshake_seconds,
        .retry_and_idle_policy = &network->idle_policy,
        .user = network,
        .gid = (__typeof__(info.gid))-1, /* an int in libwebsockets 4.1, and a gid_t in 4.3 */
        .uid = (__typeof__(info.uid))-1,
    };
    lws_set_log_level(0, NULL);
    network->bus->sockets = lws_create_context(&info);
    return network->bus->sockets ? lws_create_vhost(network->bus->sockets, &info) : NULL;
}

/* Hands the listener to libwebsockets, which then closes it. */
static bool serve_listener(Network *network, const NetworkOptions *options) {
    struct lws_vhost *host = create_host(network, options);
    if (!host) {
        close(network->listener);
    }
    lws_sock_file_fd_type file = {.filefd = network->listener};
    if (host && lws_adopt_descriptor_vhost(host, LWS_ADOPT_RAW_FILE_DESC, file, "bmld", NULL)) {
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
    if (network->bus->sockets) {
        lws_context_destroy(network->bus->sockets);
    }
    free(network->asset_hashes);
    free(network);
}

Network *network_start(const NetworkOptions *options, MessageBus *bus, const Assets *assets) {
    Network *network = memory_allocate(sizeof *network);
    *network = (Network){&options->access, bus, assets, http_hash_assets(assets),
                         .is_secure = options->certificate != NULL};
    reserve_descriptors(); /* before libwebsockets sizes its tables */
    network->listener = listener_open(options);
    if (network->listener == NONE || !serve_listener(network, options)) {
        destroy(network);
        return NULL;
    }
    if (uv_thread_create(&network->thread, run, network) != 0) {
        abort();
    }
    return network;
}

void network_announce(const Network *network) {
    struct sockaddr_storage address = {0};
    socklen_t length = sizeof address;
    char host[NI_MAXHOST];
    char port[sizeof "65535"];
    getsockname(network->listener, (struct sockaddr *)&address, &length);
    getnameinfo((struct sockaddr *)&address, length, host, sizeof host, port, sizeof port,
                NI_NUMERICHOST | NI_NUMERICSERV);
    char *url = memory_format(address.ss_family == AF_INET6 ? "%s://[%s]:%s" : "%s://%s:%s",
                              network->is_secure ? "s" : "", host, port);
    printf("bmld is listening on ws%s\n", url);
    if (assets_find(network->assets, "/")) {
        printf("The viewer is at http%s/%s\n", url,
               network->access->send_token ? " (add #token=... to it)" : "");
    }
    fflush(stdout);
    free(url);
}

void network_stop(Network *network) {
    if (!network) {
        return;
    }
    network->is_closing = true;
    lws_cancel_service(network->bus->sockets);
    BmlTime deadline = uptime() + closing_timeout;
    while (metric_read(METRIC_CONNECTIONS) > 0 && uptime() < deadline) {
        uv_sleep(1);
    }
    network->must_quit = true;
    lws_cancel_service(network->bus->sockets);
    uv_thread_join(&network->thread);
    destroy(network);
}
