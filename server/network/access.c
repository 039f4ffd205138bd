#include "server/network/access.h"

#include <arpa/inet.h>
#include <libwebsockets.h>
#include <string.h>

enum { MAX_HOST_BYTES = 255, DIGEST_BYTES = 20 };

/* ---- Hosts and origins ---- */

typedef struct {
    char text[MAX_HOST_BYTES + 1];
} HostName;

/* Of "NAME:PORT" or "[ADDRESS]:PORT", without the brackets. Empty if that is not what it is. */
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

/* Either may go on with a path. */
static bool is_same_up_to_path(const char *a, const char *b, size_t from) {
    size_t length = from + strcspn(a + from, "/");
    return strncasecmp(a, b, length) == 0 && (b[length] == '\0' || b[length] == '/');
}

/* Browsers send the first for a page that was opened from a file, and other shells the second. */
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

bool access_allows_host(const Access *access, const char *host) {
    HostName name = name_of(host);
    bool allowed = !*host || access->send_token || is_loopback(name.text) || is_address(name.text);
    ARRAY_FOREACH(own, access->hosts) {
        allowed |= strcmp(*own, "*") == 0 ||
                   (*name.text && strcasecmp(name_of(*own).text, name.text) == 0);
    }
    return allowed;
}

bool access_allows_origin(const Access *access, const char *origin, const char *host) {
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

/* Both are padded to one length, so that not even that shows. */
static bool is_token(const char *token, const char *given) {
    char padded[2][MAX_TOKEN_BYTES + 2] = {"", ""};
    strncpy(padded[0], token, sizeof padded[0] - 1);
    strncpy(padded[1], given, sizeof padded[1] - 1);
    return lws_timingsafe_bcmp(padded[0], padded[1], sizeof padded[0]) == 0;
}

Right access_right(const Access *access, const char *token) {
    bool may_send = !access->send_token || is_token(access->send_token, token);
    bool may_watch = access->watch_token && is_token(access->watch_token, token);
    if (may_send) {
        return RIGHT_SEND;
    }
    return may_watch ? RIGHT_WATCH : RIGHT_NONE;
}

/* From the lesser token, so that a watcher learns nothing that helps to guess the other. */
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
