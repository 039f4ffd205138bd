/* Every outgoing message but rigs and frames, as JSON. The caller releases the result. */
#pragma once

#include "bml/model/lexicon.h"
#include "server/wire/packet.h"

#include <cJSON.h>

/* A message with its type, and its id unless that is NULL; and its text, which ends its life. */
cJSON *reply_begin(const char *type, const char *id);
Packet *reply_finish(cJSON *reply);

typedef struct {
    const BmlIssue *items;
    size_t count;
} Issues;

Packet *reply_accepted(BmlReceipt receipt, Issues warnings);

/* `id` is the message's own, or NULL. */
Packet *reply_error(const char *id, Issues errors);
Packet *reply_warning(const char *id, Issues warnings);

/* An error about a whole message, or about none. */
Packet *reply_refusal(const char *reason);

/* The same, when it is the last thing that a client is sent. */
Packet *reply_farewell(const char *reason);

Packet *reply_pong(const char *id, BmlTime now);
Packet *reply_progress(const BmlProgress *progress);

/* The end of a block whose voice did not finish. */
Packet *reply_cut_short(const BmlProgress *progress, BmlHeard heard);

Packet *reply_notice(const BmlNotice *notice);
Packet *reply_audio(const BmlSound *sound);

typedef struct {
    const char *character, *avatar;
} ListedCharacter;

typedef ARRAY(ListedCharacter) ListedCharacters;

Packet *reply_list(const char *id, const Names *avatars, const Names *faces, const Names *gestures,
                   const ListedCharacters *characters);
