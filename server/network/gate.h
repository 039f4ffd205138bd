/* Applies the rules of access.h to a request's headers, which last only through its handshake. */
#pragma once

#include "server/network/session.h"

typedef enum {
    ERRAND_LIBRARY, /* a script or the like, which pages of any origin may use */
    ERRAND_PAGE,    /* a page of the daemon's, which can drive it */
    ERRAND_FILE,    /* a user's file, or a preflight */
    ERRAND_METRICS,
    ERRAND_CHARACTER,
} Errand;

typedef struct {
    Status status; /* STATUS_OK to let it in */
    Cause cause;   /* if not */
    Right right;
    Origin origin; /* the request's, if it has one and that is allowed */
} Pass;

/* Counts and logs a refusal. `character` is the one that is asked for, or NULL. */
Pass gate_check(Call call, Errand errand, const char *character);

Peer gate_peer(struct lws *socket);
