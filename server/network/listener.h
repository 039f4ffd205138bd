/* The listening socket. It is ours rather than libwebsockets', which cannot say why a port failed,
 * and which either spins when descriptors run out or searches every socket for each event. */
#pragma once

#include "server/network/session.h"

#include <netdb.h>

typedef struct {
    int descriptor;                               /* NONE if it could not listen */
    char address[sizeof "[]:65535" + NI_MAXHOST]; /* "HOST:PORT" */
} Listener;

/* Says why on standard error if it fails. */
Listener listener_open(const NetworkOptions *options);

/* Sets the process's limit on descriptors to suit the limit on connections, or lowers the latter.
 * Call it before libwebsockets sizes its tables. */
void listener_reserve_descriptors(Limits *limits);

/* The handlers of a listener that libwebsockets has adopted as a raw file. */
Verdict listener_accept(Call call);
Verdict listener_resume(Call call);
