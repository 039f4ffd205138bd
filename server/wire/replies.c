#include "server/wire/replies.h"

#include "bml/bounds.h"
#include "bml/clock.h"
#include "server/wire/writing.h"

#include <string.h>

cJSON *reply_begin(const char *type, const char *id) {
    cJSON *reply = memory_checked(cJSON_CreateObject());
    cJSON_AddStringToObject(reply, "type", type);
    if (id) {
        cJSON_AddStringToObject(reply, "id", id);
    }
    return reply;
}

Packet *reply_finish(cJSON *reply) {
    char *text = memory_checked(cJSON_PrintUnformatted(reply));
    Packet *packet = packet_of_text(text);
    free(text);
    cJSON_Delete(reply);
    return packet;
}

static cJSON *with_issues(cJSON *reply, const char *key, Issues issues) {
    cJSON *list = cJSON_AddArrayToObject(reply, key);
    for (size_t i = 0; i < issues.count; i++) {
        cJSON *issue = cJSON_CreateObject();
        cJSON_AddStringToObject(issue, "path", issues.items[i].path);
        cJSON_AddStringToObject(issue, "message", issues.items[i].message);
        cJSON_AddItemToArray(list, issue);
    }
    return reply;
}

Packet *reply_accepted(BmlReceipt receipt, Issues warnings) {
    cJSON *reply = reply_begin("accepted", receipt.id);
    cJSON_AddNumberToObject(reply, "start", time_to_seconds(receipt.start));
    cJSON_AddNumberToObject(reply, "end", time_to_seconds(receipt.end));
    return reply_finish(with_issues(reply, "warnings", warnings));
}

Packet *reply_error(const char *id, Issues errors) {
    return reply_finish(with_issues(reply_begin("error", id), "errors", errors));
}

Packet *reply_warning(const char *id, Issues warnings) {
    return reply_finish(with_issues(reply_begin("warning", id), "warnings", warnings));
}

Packet *reply_refusal(const char *reason) {
    return reply_error(NULL, (Issues){&(BmlIssue){"", reason}, 1});
}

Packet *reply_farewell(const char *reason) {
    cJSON *reply = reply_begin("error", NULL);
    cJSON_AddTrueToObject(reply, "closing");
    return reply_finish(with_issues(reply, "errors", (Issues){&(BmlIssue){"", reason}, 1}));
}

Packet *reply_pong(const char *id, BmlTime now) {
    cJSON *reply = reply_begin("pong", id);
    cJSON_AddNumberToObject(reply, "t", time_to_seconds(now));
    return reply_finish(reply);
}

/* One block can have a hundred thousand of these fall due at once. */
Packet *reply_progress(const BmlProgress *progress) {
    char text[2 * sizeof(char[MAX_ID_BYTES][LONGEST_ESCAPE_BYTES]) +
              sizeof "{'type':'progress','id':'','sync':':strokeStart','t':." LONGEST_WHOLE
                     ",'interrupted':true}"];
    char *out = write_escaped(stpcpy(text, "{\"type\":\"progress\",\"id\":\""), progress->block);
    out = stpcpy(out, "\",\"sync\":\"");
    if (progress->behaviour) {
        out = stpcpy(write_escaped(out, progress->behaviour), ":");
    }
    out = write_fixed(stpcpy(stpcpy(out, progress->sync), "\",\"t\":"), progress->time, BML_SECOND);
    stpcpy(out, progress->interrupted ? ",\"interrupted\":true}" : "}");
    return packet_of_text(text);
}

Packet *reply_cast(const char *id, const Names *avatars, const Names *faces,
                   const Castings *characters) {
    cJSON *reply = reply_begin("cast", id);
    cJSON_AddItemToObject(reply, "avatars",
                          cJSON_CreateStringArray(avatars->items, (int)avatars->count));
    cJSON_AddItemToObject(reply, "faces", cJSON_CreateStringArray(faces->items, (int)faces->count));
    cJSON *list = cJSON_AddArrayToObject(reply, "characters");
    ARRAY_FOREACH(casting, *characters) {
        cJSON *character = cJSON_CreateObject();
        cJSON_AddStringToObject(character, "name", casting->character);
        cJSON_AddStringToObject(character, "avatar", casting->avatar);
        cJSON_AddItemToArray(list, character);
    }
    return reply_finish(reply);
}
