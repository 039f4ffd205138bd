#include "server/wire/replies.h"

#include "base/base64.h"
#include "base/clock.h"
#include "server/wire/writing.h"

#include <endian.h>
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
    cJSON_AddItemToObject(reply, "end",
                          receipt.end == BML_NEVER
                              ? cJSON_CreateNull()
                              : cJSON_CreateNumber(time_to_seconds(receipt.end)));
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
    char text[3 * sizeof(char[MAX_ID_BYTES][LONGEST_ESCAPE_BYTES]) +
              sizeof "{'type':'progress','id':'','sync':':strokeStart','t':." LONGEST_WHOLE
                     ",'interrupted':true}"];
    char *out = write_escaped(stpcpy(text, "{\"type\":\"progress\",\"id\":\""), progress->block);
    out = stpcpy(out, "\",\"sync\":\"");
    if (progress->behaviour) {
        out = stpcpy(write_escaped(out, progress->behaviour), ":");
    }
    out = write_fixed(stpcpy(write_escaped(out, progress->sync), "\",\"t\":"), progress->time,
                      BML_SECOND);
    stpcpy(out, progress->interrupted ? ",\"interrupted\":true}" : "}");
    return packet_of_text(text);
}

Packet *reply_cut_short(const BmlProgress *progress, BmlHeard heard) {
    cJSON *reply = reply_begin("progress", progress->block);
    cJSON_AddStringToObject(reply, "sync", progress->sync);
    cJSON_AddNumberToObject(reply, "t", time_to_seconds(progress->time));
    if (progress->interrupted) {
        cJSON_AddTrueToObject(reply, "interrupted");
    }
    cJSON_AddNumberToObject(reply, "spoken", time_to_seconds(heard.spoken));
    if (heard.word) {
        cJSON_AddStringToObject(reply, "word", heard.word);
        cJSON_AddNumberToObject(reply, "wordIndex", (double)heard.word_count - 1);
        cJSON_AddStringToObject(reply, "heard", heard.words);
    }
    return reply_finish(reply);
}

Packet *reply_notice(const BmlNotice *notice) {
    if (notice->kind == BML_SCHEDULED) {
        cJSON *reply = reply_begin("scheduled", notice->block);
        cJSON_AddNumberToObject(reply, "start", time_to_seconds(notice->start));
        cJSON_AddNumberToObject(reply, "end", time_to_seconds(notice->end));
        return reply_finish(reply);
    }
    bool is_error = notice->kind == BML_FAILED;
    cJSON *reply = reply_begin(is_error ? "error" : "warning", notice->block);
    cJSON_AddTrueToObject(reply, "late");
    return reply_finish(with_issues(reply, is_error ? "errors" : "warnings",
                                    (Issues){notice->issues, notice->issue_count}));
}

Packet *reply_audio(const BmlSound *sound) {
    uint16_t *samples = memory_allocate_array(sound->count, sizeof *samples);
    for (size_t i = 0; i < sound->count; i++) {
        samples[i] = htole16((uint16_t)sound->samples[i]);
    }
    BmlBytes bytes = {(char *)samples, sound->count * sizeof *samples};
    Packet *packet = packet_create(
        sizeof "{'type':'audio','id':'','t':." LONGEST_WHOLE ",'sampleRate':96000,'pcm':''}" +
        strlen(sound->block) * LONGEST_ESCAPE_BYTES + base64_length(bytes.length));
    char *out =
        write_escaped(stpcpy(packet_text(packet), "{\"type\":\"audio\",\"id\":\""), sound->block);
    out = write_fixed(stpcpy(out, "\",\"t\":"), sound->time, BML_SECOND);
    out = write_fixed(stpcpy(out, ",\"sampleRate\":"), sound->sample_rate, 1);
    out = stpcpy(bytes_to_base64(stpcpy(out, ",\"pcm\":\""), bytes), "\"}");
    packet->length = (size_t)(out - packet_text(packet));
    free(samples);
    return packet;
}

Packet *reply_list(const char *id, const Names *avatars, const Names *faces, const Names *gestures,
                   const ListedCharacters *characters) {
    cJSON *reply = reply_begin("cast", id);
    cJSON_AddItemToObject(reply, "avatars",
                          cJSON_CreateStringArray(avatars->items, (int)avatars->count));
    cJSON_AddItemToObject(reply, "faces", cJSON_CreateStringArray(faces->items, (int)faces->count));
    cJSON_AddItemToObject(reply, "gestures",
                          cJSON_CreateStringArray(gestures->items, (int)gestures->count));
    cJSON *list = cJSON_AddArrayToObject(reply, "characters");
    ARRAY_FOREACH(listed, *characters) {
        cJSON *character = cJSON_CreateObject();
        cJSON_AddStringToObject(character, "name", listed->character);
        cJSON_AddStringToObject(character, "avatar", listed->avatar);
        cJSON_AddItemToArray(list, character);
    }
    return reply_finish(reply);
}
