/* Who may come in: the rules for Host, Origin and tokens, apart from any socket. */
#pragma once

#include "base/memory.h"

#include <stdbool.h>
#include <stdio.h>

enum { MAX_TOKEN_BYTES = 256 };

typedef struct {
    ARRAY(const char *) origins; /* allowed, beside loopback's; "*" is any */
    ARRAY(const char *) hosts;   /* names for the daemon, beside loopback's */
    char *send_token;            /* NULL if anyone may */
    char *watch_token;           /* only beside the other */
    bool is_insecure;            /* it may listen beyond loopback without one */
} Access;

/* Whether a browser could send `text` as an Origin, but for a slash at its end; or it is "*". */
bool access_is_origin(const char *text);

/* Whether `text` can stand in a header and in a query. */
bool access_is_token(const char *text);

/* `host` is a Host header. A page can point a name of its own at the daemon, and would then count
 * as the daemon's. That cannot be done with an address, and gains nothing against a token. */
bool access_allows_host(const Access *access, const char *host);

/* `origin` is an Origin header or a Referer, of a request whose `host` is allowed. */
bool access_allows_origin(const Access *access, const char *origin, const char *host);

/* The header that lets only allowed origins put a page in a frame, if any is needed. */
void access_print_framing_header(const Access *access, FILE *out);

typedef enum { RIGHT_NONE, RIGHT_WATCH, RIGHT_SEND } Right;

/* `token` is "" for none. The time taken tells nothing of the true ones. */
Right access_right(const Access *access, const char *token);

/* Where users' files are served: "", or with tokens a folder that only a rig message gives away.
 * It ends in a slash, and is the same on every daemon with those tokens. The caller frees it. */
char *access_private_folder(const Access *access);
