/* Takes the network's mail to the cast, parsing it on the way. A long message takes many frames'
 * time to parse, so those go to a worker while their senders' other mail waits. */
#pragma once

#include "server/registry.h"

/* Messages of like length, parsed one at a time, which bounds the memory that parsing takes. */
typedef struct {
    struct Intake *intake;
    STAILQ_HEAD(, Mail) mail; /* the worker has the first */
    uv_work_t work;
} Lane;

typedef struct Intake {
    Registry *registry;
    const BmlContext *context;
    bool quotes; /* for a recording */
    uv_async_t doorbell;
    Lane long_lane, huge_lane; /* so that a long sign does not wait for somebody's megabytes */
    bool is_stopped;
} Intake;

/* An intake must not be moved once initialised. The cast need only be ready when the loop runs. */
void intake_init(Intake *intake, uv_loop_t *loop, Registry *registry, const BmlContext *context,
                 bool quotes);

/* The cast gets no more mail. Let the loop finish afterwards. */
void intake_stop(Intake *intake);
