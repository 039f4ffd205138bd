/* Every outgoing message but the frame, as JSON. The caller releases the result. */
#pragma once

#include "bml/memory.h"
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

typedef struct {
    const char *character, *avatar;
} Casting;

typedef ARRAY(const char *) Names;
typedef ARRAY(Casting) Castings;

Packet *reply_cast(const char *id, const Names *avatars, const Castings *characters);

/* `url` is where the daemon serves the model. */
Packet *reply_rig(const BmlAvatar *avatar, const char *name, const char *url);
