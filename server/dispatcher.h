/* Takes items from the connections' inboxes, parses their messages, and passes them to the
 * registry. A long message takes many frames' time to parse, so it is parsed in libuv's thread pool
 * while the rest of its sender's inbox waits. */
#pragma once

#include "server/registry.h"

/* Messages that are parsed one at a time, which bounds the memory that parsing takes. */
typedef struct {
    struct Dispatcher *dispatcher;
    STAILQ_HEAD(, InboxItem) items; /* the first is being parsed */
    uv_work_t work;
} ParseQueue;

typedef struct Dispatcher {
    Registry *registry;
    const BmlContext *context;
    bool is_recording;
    uv_async_t wakeup;
    ParseQueue long_messages,
        huge_messages; /* two, so that a long sign does not wait for megabytes of audio */
    bool is_stopped;
} Dispatcher;

/* A dispatcher must not be moved once initialised. The registry need not be initialised until the
 * loop runs. */
void dispatcher_init(Dispatcher *dispatcher, uv_loop_t *loop, Registry *registry,
                     const BmlContext *context, bool is_recording);

/* The registry gets no more items. Run the loop afterwards, to free those that are being parsed. */
void dispatcher_stop(Dispatcher *dispatcher);
