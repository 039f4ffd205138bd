#include "server/network/access.h"
#include "server/common/log.h"

#include <arpa/inet.h>
#include <assert.h>
#include <libwebsockets.h>
#include <string.h>

enum { MAX_HOST_BYTES = 255, DIGEST_BYTES = 20 };

/* ---- Hosts and origins ---- */

typedef struct {
    char text[MAX_HOST_BYTES + 1];
} HostName;

/* The host in "NAME:PORT" or "[ADDRESS]:PORT", without brackets. Empty if it is malformed. */
static HostName name_of(const char *authority) {
    HostName name = {""};
    bool is_bracketed = *authority == '[';
    const char *start = authority + is_bracketed;
    size_t length = strcspn(start, is_bracketed ? "]" : ":/");
    const char *rest = start + length + (is_bracketed && start[length] == ']');
    rest += *rest == ':' ? 1 + strspn(rest + 1, "0123456789") : 0;
    if (length <= MAX_HOST_BYTES && (*rest == '\0' || *rest == '/')) {
        memcpy(name.text, start, length);
    }
    return name;
}

/* What follows an origin's scheme, or "". */
static const char *authority_of(const char *origin) {
    const char *colon = strchr(origin, ':');
    return colon && strncmp(colon, "://", strlen("://")) == 0 ? colon + strlen("://") : "";
}

static bool is_address(const char *name) {
    struct in6_addr address;
    return inet_pton(AF_INET, name, &address) == 1 || inet_pton(AF_INET6, name, &address) == 1;
}

static bool is_loopback(const char *name) {
    const char *last_label = strrchr(name, '.');
    return strcasecmp(last_label ? last_label + 1 : name, "localhost") == 0 ||
           strcmp(name, "::1") == 0 || (is_address(name) && strncmp(name, "127.", 4) == 0);
}

/* Compares two URLs up to the first slash at or after the offset `from`. */
static bool is_same_up_to_path(const char *a, const char *b, size_t from) {
    size_t length = from + strcspn(a + from, "/");
    return strncasecmp(a, b, length) == 0 && (b[length] == '\0' || b[length] == '/');
}

/* For a page that was opened from a file, browsers send "null", and some web views "file://". */
static bool is_of_file(const char *origin) {
    return strcmp(origin, "null") == 0 || strcmp(origin, "file://") == 0;
}

bool access_is_origin(const char *text) {
    const char *authority = authority_of(text);
    const char *path = strchr(authority, '/');
    return strcmp(text, "*") == 0 || is_of_file(text) ||
           (*name_of(authority).text && !strchr(text, '*') && (!path || path[1] == '\0'));
}

static bool is_listed(const Access *access, const char *origin) {
    ARRAY_FOREACH(allowed, access->origins) {
        const char *authority = authority_of(*allowed);
        if (strcmp(*allowed, "*") == 0 ||
            is_same_up_to_path(*allowed, origin, *authority ? (size_t)(authority - *allowed) : 0)) {
            return true;
        }
    }
    return false;
}

/* This stops DNS rebinding, in which a page points a name of its own at the daemon. The attack
 * cannot use an IP address, and gains nothing once there is a token. */
static bool allows_host(const Access *access, const char *host) {
    HostName name = name_of(host);
    bool allowed = !*host || access->send_token || is_loopback(name.text) || is_address(name.text);
    ARRAY_FOREACH(own, access->hosts) {
        allowed |= strcmp(*own, "*") == 0 ||
                   (*name.text && strcasecmp(name_of(*own).text, name.text) == 0);
    }
    return allowed;
}

/* `origin` is an Origin header or a Referer, of a request whose `host` is allowed. */
static bool allows_origin(const Access *access, const char *origin, const char *host) {
    const char *authority = authority_of(origin);
    return is_loopback(name_of(authority).text) || is_listed(access, origin) ||
           (*authority && is_same_up_to_path(authority, host, 0));
}

void access_print_framing_header(const Access *access, FILE *out) {
    if (is_listed(access, "*")) {
        return;
    }
    fputs("Content-Security-Policy: frame-ancestors 'self' http://localhost:* http://*.localhost:* "
          "http://127.0.0.1:*",
          out);
    ARRAY_FOREACH(origin, access->origins) {
        fprintf(out, " %s", is_of_file(*origin) ? "file:" : *origin);
    }
    fputs("\r\n", out);
}

/* ---- Tokens ---- */

bool access_is_token(const char *text) {
    size_t length = 0;
    while (text[length] > ' ' && text[length] <= '~') {
        length++;
    }
    return length > 0 && length <= MAX_TOKEN_BYTES && text[length] == '\0';
}

/* Takes constant time. Both are padded, so that the time does not reveal the length either. */
static bool is_token(const char *token, const char *given) {
    char padded[2][MAX_TOKEN_BYTES + 2] = {"", ""};
    memcpy(padded[0], token, strnlen(token, sizeof padded[0] - 1));
    memcpy(padded[1], given, strnlen(given, sizeof padded[1] - 1));
    return lws_timingsafe_bcmp(padded[0], padded[1], sizeof padded[0]) == 0;
}

/* Hashes the watch token if there is one, so that a watcher learns nothing about the send token. */
char *access_private_folder(const Access *access) {
    const char *token = access->watch_token ? access->watch_token : access->send_token;
    char *folder = memory_allocate(DIGEST_BYTES * strlen("ff") + sizeof "/");
    if (token) {
        unsigned char digest[DIGEST_BYTES];
        char *salted = memory_format("bmld's files:%s", token);
        lws_SHA1((unsigned char *)salted, strlen(salted), digest);
        free(salted);
        for (size_t i = 0; i < DIGEST_BYTES; i++) {
            sprintf(folder + 2 * i, "%02x", digest[i]);
        }
        folder[strlen(folder)] = '/';
    }
    return folder;
}

/* ---- Checking a request ---- */

static const Refusal wrong_host = {
    STATUS_FORBIDDEN, {"this Host is not one of the daemon's names; see --allow-host"}};
static const Refusal wrong_origin = {
    STATUS_FORBIDDEN, {"pages of this Origin may not use the daemon; see --allow-origin"}};
static const Refusal wrong_token = {
    STATUS_UNAUTHORIZED,
    {"the token is missing or wrong; give it as ?token=... or as Authorization: Bearer"}};

typedef struct {
    char text[MAX_TOKEN_BYTES + 256];
} Header;

Peer access_peer(struct lws *socket) {
    Peer peer = {""};
    lws_get_peer_simple(socket, peer.text, sizeof peer.text);
    return peer;
}

/* A header that is too long must not be taken as absent. */
static Header header_of(struct lws *socket, enum lws_token_indexes index) {
    Header header = {""};
    return lws_hdr_copy(socket, header.text, sizeof header.text, index) < 0 ? (Header){"(too long)"}
                                                                            : header;
}

static bool header_is(struct lws *socket, const char *name_and_colon, const char *value) {
    Header header = {""};
    return lws_hdr_custom_copy(socket, header.text, sizeof header.text, name_and_colon,
                               (int)strlen(name_and_colon)) > 0 &&
           strcmp(header.text + strspn(header.text, " "), value) == 0;
}

/* Also looks in the query, because a browser cannot add a header to a WebSocket. */
static Header token_of_request(struct lws *socket) {
    static const char scheme[] = "Bearer ";
    static const char key[] = "token=";
    Header token = {""};
    Header given = header_of(socket, WSI_TOKEN_HTTP_AUTHORIZATION);
    if (strncasecmp(given.text, scheme, strlen(scheme)) == 0) {
        snprintf(token.text, sizeof token.text, "%s", given.text + strlen(scheme));
    }
    for (int i = 0; !*token.text && lws_hdr_fragment_length(socket, WSI_TOKEN_HTTP_URI_ARGS, i);
         i++) {
        if (lws_hdr_copy_fragment(socket, given.text, sizeof given.text, WSI_TOKEN_HTTP_URI_ARGS,
                                  i) > 0 &&
            strncmp(given.text, key, strlen(key)) == 0) {
            snprintf(token.text, sizeof token.text, "%s", given.text + strlen(key));
        }
    }
    for (char *space = strchr(token.text, ' '); space; space = strchr(space, ' ')) {
        *space = '+'; /* undoes the decoding of the query */
    }
    return token;
}

/* Another site can link to the viewer with a query, and so act through it. Such a request has no
 * Origin header, so its Referer is used instead. */
static Header origin_of(struct lws *socket, Endpoint endpoint) {
    Header referrer = header_of(socket, WSI_TOKEN_HTTP_REFERER);
    bool may_be_from_elsewhere = *referrer.text ||
                                 header_is(socket, "sec-fetch-site:", "cross-site") ||
                                 header_is(socket, "sec-fetch-site:", "same-site");
    if (endpoint != ENDPOINT_PAGE || !may_be_from_elsewhere ||
        lws_hdr_total_length(socket, WSI_TOKEN_HTTP_URI_ARGS) == 0) {
        return header_of(socket, WSI_TOKEN_ORIGIN);
    }
    char *authority = strstr(referrer.text, "://");
    if (!authority) {
        return (Header){"null"};
    }
    *strchrnul(authority + strlen("://"), '/') = '\0';
    return referrer;
}

static Refusal deny(struct lws *socket, const char *key, const char *value, Refusal refusal) {
    metric_add(METRIC_DENIALS, 1);
    log_event("denied", "peer=%s %s=%s", access_peer(socket).text, key, log_quote(value).text);
    return refusal;
}

static AccessResult check_host_and_origin(const Access *access, struct lws *socket,
                                          Endpoint endpoint) {
    Header host = header_of(socket, WSI_TOKEN_HOST);
    Header origin = origin_of(socket, endpoint);
    AccessResult result = {.refusal.status = STATUS_OK};
    if (!allows_host(access, host.text)) {
        result.refusal = deny(socket, "host", host.text, wrong_host);
    } else if (*origin.text && strlen(origin.text) < sizeof result.origin.text &&
               allows_origin(access, origin.text, host.text)) {
        memcpy(result.origin.text, origin.text, strlen(origin.text));
    } else if (*origin.text && endpoint != ENDPOINT_SCRIPT) {
        result.refusal = deny(socket, "origin", origin.text, wrong_origin);
    }
    return result;
}

/* The last sixteenth of the connections is reserved for senders. */
static bool is_full(bool may_send) {
    int64_t limit = quotas.of[LIMIT_CONNECTIONS];
    int64_t reserved = may_send ? 0 : limit / 16;
    return metric_read(METRIC_CONNECTIONS) >= limit - reserved;
}

AccessResult access_check(const Access *access, struct lws *socket, Endpoint endpoint,
                          const char *character) {
    assert((endpoint == ENDPOINT_CHARACTER) == (character != NULL));
    AccessResult result = check_host_and_origin(access, socket, endpoint);
    if (result.refusal.status != STATUS_OK || endpoint < ENDPOINT_METRICS) {
        return result;
    }
    Header token = token_of_request(socket);
    bool may_watch = access->watch_token && is_token(access->watch_token, token.text);
    result.may_send = !access->send_token || is_token(access->send_token, token.text);
    if (!result.may_send && !may_watch) {
        result.refusal = deny(socket, "token", *token.text ? "wrong" : "missing", wrong_token);
    } else if (endpoint == ENDPOINT_CHARACTER && is_full(result.may_send)) {
        result.refusal = (Refusal){STATUS_UNAVAILABLE, quotas_refuse(LIMIT_CONNECTIONS, character)};
    }
    return result;
}
