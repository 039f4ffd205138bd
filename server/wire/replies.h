/* Every outgoing message but the frame, as JSON. The caller releases the result. */
#pragma once

#include "libbml.h"
#include "server/wire/packet.h"

typedef struct {
    const BmlIssue *items;
    size_t count;
} Issues;

Packet *reply_accepted(BmlReceipt receipt, Issues warnings);

/* `id` is the message's own, or NULL. */
Packet *reply_error(const char *id, Issues errors);
Packet *reply_warning(const char *id, Issues warnings);

Packet *reply_progress(const BmlProgress *progress);
Packet *reply_rig(const BmlRig *rig);
