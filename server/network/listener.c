#include "server/network/listener.h"

#include "server/common/log.h"

#include <errno.h>
#include <inttypes.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    SPARE_DESCRIPTORS = 512, /* for handshakes, downloads and being told that there is no room */
    MOST_ACCEPTED_AT_ONCE = 64,
    UNSENT_BYTES = 16 * 1024, /* the kernel would keep megabytes of stale frames for each client */
};

static const BmlTime rest_when_exhausted = MILLISECONDS(100);

void listener_reserve_descriptors(Limits *limits) {
    int64_t *connections = &limits->of[LIMIT_CONNECTIONS];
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

static void describe(Listener *listener) {
    struct sockaddr_storage address = {0};
    socklen_t length = sizeof address;
    char host[NI_MAXHOST];
    char port[sizeof "65535"];
    getsockname(listener->descriptor, (struct sockaddr *)&address, &length);
    getnameinfo((struct sockaddr *)&address, length, host, sizeof host, port, sizeof port,
                NI_NUMERICHOST | NI_NUMERICSERV);
    snprintf(listener->address, sizeof listener->address,
             address.ss_family == AF_INET6 ? "[%s]:%s" : "%s:%s", host, port);
}

static Listener listen_on(const struct addrinfo *address, const NetworkOptions *options) {
    Listener listener = {.descriptor = NONE};
    if (!is_loopback(address->ai_addr) && !options->access.send_token &&
        !options->access.is_insecure) {
        fprintf(stderr,
                "bmld: on %s, anyone who can reach the port could drive the characters; set a "
                "token with --send-token or BMLD_SEND_TOKEN, or else pass --insecure\n",
                options->host);
        return listener;
    }
    listener.descriptor = bind_to(address);
    if (listener.descriptor != NONE) {
        describe(&listener);
        return listener;
    }
    fprintf(stderr, "bmld: cannot listen on %s, port %d: %s\n", options->host, options->port,
            errno == EADDRINUSE
                ? "the port is already in use; stop the other program, or pick another with --port"
                : strerror(errno));
    return listener;
}

/* A name with addresses of both kinds, as "localhost" has, listens on the IPv4 one. */
Listener listener_open(const NetworkOptions *options) {
    char service[sizeof "65535"];
    snprintf(service, sizeof service, "%hu", (unsigned short)options->port);
    struct addrinfo *addresses = NULL;
    int error = getaddrinfo(options->host, service, &(struct addrinfo){.ai_socktype = SOCK_STREAM},
                            &addresses);
    if (error) {
        fprintf(stderr, "bmld: cannot listen on %s: %s\n", options->host, gai_strerror(error));
        return (Listener){.descriptor = NONE};
    }
    const struct addrinfo *chosen = addresses;
    while (chosen->ai_family != AF_INET && chosen->ai_next) {
        chosen = chosen->ai_next;
    }
    Listener listener = listen_on(chosen, options);
    freeaddrinfo(addresses);
    return listener;
}

/* With no descriptor to give them, callers wait in the kernel's queue. */
Verdict listener_accept(Call call) {
    for (int i = 0; i < MOST_ACCEPTED_AT_ONCE; i++) {
        int descriptor =
            accept4(lws_get_socket_fd(call.socket), NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
        if (descriptor == NONE) {
            break;
        }
        lws_adopt_socket_vhost(lws_get_vhost(call.socket), descriptor);
        call.switchboard->is_exhausted = false;
        errno = 0;
    }
    if (errno == EMFILE || errno == ENFILE || errno == ENOBUFS || errno == ENOMEM) {
        if (!call.switchboard->is_exhausted) {
            log_event("not_accepting", "cause=%s", log_quote(strerror(errno)).text);
        }
        call.switchboard->is_exhausted = true;
        lws_rx_flow_control(call.socket, 0);
        lws_set_timer_usecs(call.socket, rest_when_exhausted);
    }
    return KEEP_OPEN;
}

Verdict listener_resume(Call call) {
    lws_rx_flow_control(call.socket, 1);
    return KEEP_OPEN;
}
