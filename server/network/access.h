/* Access control: the checks of a request's Host, Origin and token. */
#pragma once

#include "server/network/connection.h"

#include <netinet/in.h>
#include <stdio.h>

enum { MAX_TOKEN_BYTES = 256 };

typedef struct {
    Strings origins;   /* allowed, beside loopback's; "*" is any */
    Strings hosts;     /* names for the daemon, beside loopback's */
    char *send_token;  /* NULL if anyone may send */
    char *watch_token; /* NULL unless there is a send token too */
    bool is_insecure;  /* the daemon may listen beyond loopback without a token */
} Access;

/* Whether `text` is "*", or an Origin that a browser could send, perhaps with a trailing slash. */
bool access_is_origin(const char *text);

/* Whether `text` can be sent as a token, both in a header and in a query. */
bool access_is_token(const char *text);

/* Prints the header that lets only allowed origins embed a page, unless all are allowed. */
void access_print_framing_header(const Access *access, FILE *out);

/* The folder in which users' files are served, with a trailing slash; "" if there are no tokens.
 * It is a hash of a token, and clients learn it only from a `rig` message. The caller frees it. */
char *access_private_folder(const Access *access);

/* ---- Checking a request ---- */

/* What a request is for. Those from ENDPOINT_METRICS on need a token, if one is set. */
typedef enum {
    ENDPOINT_SCRIPT, /* one of the daemon's files that is not a page; any origin may use it */
    ENDPOINT_PAGE,   /* one of the daemon's pages, which can send it messages */
    ENDPOINT_FILE,   /* a user's file, or a CORS preflight */
    ENDPOINT_METRICS,
    ENDPOINT_CHARACTER,
} Endpoint;

typedef struct {
    char text[128];
} Origin;

typedef struct {
    Refusal refusal;
    bool may_send;
    Origin origin; /* the request's, if it has one and that is allowed; or else "" */
} AccessResult;

/* Reads the request's headers, which libwebsockets keeps only during the handshake. Counts and logs
 * a refusal. `character` is the name that is asked for, or NULL for any other endpoint. */
AccessResult access_check(const Access *access, struct lws *socket, Endpoint endpoint,
                          const char *character);

/* A client's IP address, for the log. */
typedef struct {
    char text[INET6_ADDRSTRLEN];
} Peer;

Peer access_peer(struct lws *socket);
