/* Errors, warnings and blocks' messages, as JSON. The caller releases each packet. */
#pragma once

#include "base/report.h"
#include "server/protocol/packet.h"

#include <cJSON.h>

/* An object with its type, and its id unless that is NULL. reply_finish prints and deletes it. */
cJSON *reply_begin(const char *type, const char *id);
Packet *reply_finish(cJSON *reply);

void reply_add_issues(cJSON *object, const char *key, const BmlIssue *issues, size_t count);

/* A copy of `reply` with a "tag", which is given as JSON. For a NULL tag, another reference. */
Packet *reply_with_tag(Packet *reply, const char *tag);

/* ---- Answers to a request. `id` is the request's own, or NULL. ---- */

Packet *reply_accepted(BmlReceipt receipt, BmlBlock block, const Report *warnings);
Packet *reply_error(const char *id, const Report *errors);
Packet *reply_warning(const char *id, const Report *warnings);

/* An error that answers no parsed message. `is_closing` says that nothing is sent after it. */
Packet *reply_refusal(const char *reason, bool is_closing);

/* ---- Events of the block with that handle ---- */

/* `heard` is zero except at the end of a block whose speech was cut off. */
Packet *reply_progress(const BmlProgress *progress, uint64_t handle, BmlHeard heard);
Packet *reply_notice(const BmlNotice *notice, uint64_t handle);
Packet *reply_audio(const BmlSound *sound, uint64_t handle);

/* ---- JSON strings, without cJSON ---- */

enum { LONGEST_ESCAPE_BYTES = 6 }; /* for one byte of text */

/* `text` in quotes. The caller frees it. */
char *json_quote(const char *text);

/* Writes `text` with no quotes and no NUL, and returns the end of what it wrote. */
char *write_escaped(char *out, const char *text);
