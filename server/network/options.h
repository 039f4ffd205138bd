/* Where the daemon listens, and whom it lets in. */
#pragma once

#include "server/network/access.h"

typedef struct {
    const char *host;              /* a name or an address */
    int port;                      /* 0 picks a free one */
    const char *certificate, *key; /* PEM files; both NULL without TLS */
    Access access;
} NetworkOptions;
